"""The total of the highest, the lowest or the middle dice, without listing the ways that they can fall."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from math import comb, log2, prod
from operator import add, sub

from rpglab.dice import limits, polynomial
from rpglab.dice.modifiers import ModifierStages
from rpglab.dice.numbers import Outcome
from rpglab.dice.table import ZERO, WeightTable, from_dense, map_table, repeat_table, stride, tabulate

KindCounts = tuple[int, ...]
"""How many dice there are of each kind."""

_DealState = tuple[KindCounts, int, int]
"""The dice that have no face yet, and the slice of them that will be kept."""

_Deal = tuple[_DealState, int, int, KindCounts, _DealState]
"""One way to deal a face: the state, the dice dealt, those of them kept, the rest, and the next state."""

_DONE: _DealState = ((), 0, 0)
"""The state in which every kept die has its face."""


def keep_alike(die: WeightTable, count: int, stages: ModifierStages) -> WeightTable:
    """The score of the dice that `stages` keeps, out of `count` of one kind."""
    low, high = stages.window(count)
    if low == high:
        return ZERO
    if high - low == count:
        return repeat_table(map_table(die, stages.score) if stages.scoring else die, count)
    if low > 0 and high < count:
        return keep_mixed([die], {(count,): 1}, stages)
    faces = [(stages.score(face), weight) for face, weight in die.items()]
    return _keep_best(faces if low == 0 else faces[::-1], count, high - low)


def _keep_best(faces: Sequence[tuple[Outcome, int]], count: int, kept: int) -> WeightTable:
    """`faces` holds scores and weights, best first.

    Take each face in turn as that of the worst kept die. Some dice beat it, and the other kept dice tie it,
    so the total is a polynomial in the die made of the better faces, which Horner's rule works out.
    """
    total = sum([weight for _, weight in faces])
    bits = count * log2(total)
    if kept == 1:
        limits.check_size(len(faces), bits, len(faces) * limits.multiply_steps(bits / 2, bits / 2))
        return _best_one(faces, count, total)
    scores = [score for score, _ in faces]
    base = min(scores)
    step = stride(scores)
    places = [(score - base) // step for score in scores]
    length = kept * max(places) + 1
    limits.check_size(length, bits)
    whole_die = [0] * (max(places) + 1)
    for place, (_, weight) in zip(places, faces, strict=True):
        whole_die[place] += weight
    passes = len(faces) * kept * (len(_edges(whole_die)) + 1)
    steps_each = limits.LOOP_STEPS / 2 + limits.multiply_steps(bits, log2(max(whole_die))) / 2
    limits.check_size(length, bits, passes * (length / 4 + 20) * steps_each)

    result = [0] * length
    better = [0] * len(whole_die)
    first = last = places[0]
    worse = total
    for place, (_, weight) in zip(places, faces, strict=True):
        worse -= weight
        first, last = min(first, place), max(last, place)
        edges = _edges(better[first : last + 1])
        ways: list[int] = []
        for ties, factor in enumerate(_tie_factors(count, kept, weight, worse)):
            ways = _multiply(ways, edges, last - first) if ties else [0]
            ways[ties * (place - first)] += factor
        start = place + (kept - 1) * first
        result[start : start + len(ways)] = map(add, result[start : start + len(ways)], ways)
        better[place] += weight
    return from_dense(base * kept, step, result)


def _best_one(faces: Sequence[tuple[Outcome, int]], count: int, total: int) -> WeightTable:
    """The score of the best die: the rolls with no better face, less those in which all are worse."""
    result: dict[Outcome, int] = {}
    no_better = total**count
    for score, weight in faces:
        total -= weight
        worse = total**count
        result[score] = result.get(score, 0) + no_better - worse
        no_better = worse
    return tabulate(result)


def _tie_factors(count: int, kept: int, weight: int, worse: int) -> Iterator[int]:
    """For 1, 2, ... kept dice that tie: the ways to place the better dice and to roll all the others."""
    dropped = count - kept
    ways = (weight + worse) ** dropped
    overflow = worse ** (dropped + 1)
    placings = comb(count, kept)
    for ties in range(kept):
        # One more die among the others, less the rolls in which too many of them are now worse.
        ways = ways * (weight + worse) - overflow
        overflow = overflow * weight * (dropped + ties + 1) // (ties + 1)
        placings = placings * (kept - ties) // (dropped + ties + 1)
        yield placings * ways


def _edges(weights: list[int]) -> list[tuple[int, int]]:
    """Where the weights change, and by how much. A fair die has just two edges, whatever its size."""
    return [
        (place, weight - before)
        for place, (before, weight) in enumerate(pairwise([0, *weights, 0]))
        if before != weight
    ]


def _multiply(ways: list[int], edges: list[tuple[int, int]], degree: int) -> list[int]:
    """Multiply by the polynomial that has these edges."""
    changes = [0] * (len(ways) + degree + 1)
    for place, jump in edges:
        span = slice(place, place + len(ways))
        multiples = ways if abs(jump) == 1 else map(abs(jump).__mul__, ways)
        changes[span] = map(add if jump > 0 else sub, changes[span], multiples)
    changes.pop()
    return list(accumulate(changes))


def keep_mixed(
    kinds: Sequence[WeightTable], hands: Mapping[KindCounts, int], stages: ModifierStages
) -> WeightTable:
    """The score of the dice that `stages` keeps, out of a hand that is chosen by weight.

    Faces are dealt from the highest down, to any number of the dice that have none yet. The deals are listed
    first, which is cheap and gives the cost, and only then carried out on packed weights.
    """
    faces = sorted(
        [(face, kind, weight) for kind, die in enumerate(kinds) for face, weight in die.items()], reverse=True
    )
    limits.check(len(faces) + len(hands), limits.MAX_CASES, "cases")
    windows = {hand: stages.window(sum(hand)) for hand in hands}
    kept_counts = [high - low for low, high in windows.values()]
    fewest, most = min(kept_counts), max(kept_counts)
    scores = [stages.score(face) for face, _, _ in faces]
    base = min(scores)
    # Where the number of kept dice varies, places must be counted from a multiple of the step.
    step = stride(scores if fewest == most else [0, *scores])
    start = min(base * fewest, base * most)
    length = (max(max(scores) * fewest, max(scores) * most) - start) // step + 1
    longest = [max(column) for column in zip(*hands, strict=True)]
    bits = log2(sum(hands.values())) + sum(
        die.bits * count for die, count in zip(kinds, longest, strict=True)
    )
    limits.check_size(length, bits)

    scale = prod(die.total**count for die, count in zip(kinds, longest, strict=True))
    slot = polynomial.slot_bytes(scale * sum(hands.values()))
    opening = {hand: (hand, low, high) if low < high else _DONE for hand, (low, high) in windows.items()}
    steps_each = 3 * limits.multiply_steps(4 * slot * length, 30)
    rounds = _list_deals(kinds, faces, set(opening.values()), steps_each)

    # For each state, the weights of the scores so far, packed. Adding to a score shifts them by whole slots.
    totals: dict[_DealState, int] = {}
    for hand, state in opening.items():
        low, high = windows[hand]
        rolls = _ways_to_roll(hand, [die.total for die in kinds])
        weight = hands[hand] * (scale if state is _DONE else scale // rolls)
        place = (base * (high - low) - start) // step
        totals[state] = totals.get(state, 0) + (weight << 8 * slot * place)
    undealt = [die.total for die in kinds]
    for (_, kind, weight), score, deals in zip(faces, scores, rounds, strict=True):
        undealt[kind] -= weight
        shift = 8 * slot * ((score - base) // step)
        after = {_DONE: totals.get(_DONE, 0)}
        for state, dealt, kept, rest, target in deals:
            ways = comb(state[0][kind], dealt) * weight**dealt
            if target is _DONE:  # The dice that are left are all dropped, whatever they show.
                ways *= _ways_to_roll(rest, undealt)
            after[target] = after.get(target, 0) + (totals[state] * ways << shift * kept)
        totals = after
    return from_dense(start, step, polynomial.unpack(totals[_DONE], slot, length))


def _ways_to_roll(hand: KindCounts, totals: Sequence[int]) -> int:
    """The weight of all the rolls of a hand, given that of one die of each kind."""
    return prod(map(pow, totals, hand))


def _list_deals(
    kinds: Sequence[WeightTable],
    faces: Sequence[tuple[Outcome, int, int]],
    states: set[_DealState],
    steps_each: float,
) -> list[list[_Deal]]:
    """For each face in turn, every way to deal it from the states that the earlier faces can leave."""
    rounds = []
    cases = 0
    for face, kind, _ in faces:
        states.discard(_DONE)
        is_last = face == kinds[kind].outcomes[0]
        cases += sum([1 if is_last else hand[kind] + 1 for hand, _, _ in states]) * (1 + len(kinds) // 16)
        limits.check(cases, limits.MAX_CASES, "cases or more")
        limits.check(cases * steps_each, limits.MAX_STEPS, "steps of work or more")
        deals = []
        for state in states:
            hand, low, high = state
            size = sum(hand)
            for dealt in range(hand[kind] if is_last else 0, hand[kind] + 1):
                rest = (*hand[:kind], hand[kind] - dealt, *hand[kind + 1 :])
                top = max(low, min(high, size - dealt))
                deals.append((state, dealt, high - top, rest, (rest, low, top) if top > low else _DONE))
        rounds.append(deals)
        states = {deal[-1] for deal in deals}
    return rounds
