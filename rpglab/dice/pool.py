"""Pools and groups of dice with their modifiers.

Modifiers act in the order typed, each on the dice that are on the table by then. A die that a modifier rolls
is a plain one: in `d6ro1!` an added die that shows 1 stands, and in `d6!ro1` a reroll to 6 does not explode.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from math import comb
from operator import add

from rpglab.dice import limits, polynomial
from rpglab.dice.distribution import (
    Distribution,
    constant,
    cut_off_among,
    cut_off_in,
    from_table,
    uniform,
)
from rpglab.dice.keep import KindCounts, keep_alike, keep_mixed
from rpglab.dice.limits import DEFAULT_DEPTH
from rpglab.dice.modifiers import (
    CLAMPS,
    EXPLOSIONS,
    CheckedModifier,
    ModifierStages,
    PoolModifier,
    check_pool,
    make_plan,
)
from rpglab.dice.order import highest, lowest
from rpglab.dice.table import (
    ZERO,
    WeightTable,
    added,
    check_sum,
    in_order,
    mapped,
    mixed,
    repeated,
    scaled,
    stride,
    tabulate,
)
from rpglab.errors import DiceError, suggest

HALF_STEP_RULES = ("extra_die", "d3", "pip", "reroll")

_Part = tuple[int, WeightTable]
"""Some faces of a die, and their weight in it. Where that is 0 the table is a placeholder."""


def pool(
    count: int, die: Distribution, modifiers: tuple[PoolModifier, ...] = (), *, depth: int = DEFAULT_DEPTH
) -> Distribution:
    """The odds of `count` dice. One die explodes at most `depth` times, and then the last roll stands."""
    count, depth = check_pool(count, depth)
    if not modifiers:
        return die.repeat(count)
    plan, plain = make_plan(modifiers, die), die._table
    if count == 0:
        return constant(0)
    at = next((at for at, step in enumerate(plan.changes) if step.name in EXPLOSIONS), len(plan.changes))
    first = _changed(plain, plan.changes[:at], plain)
    if at == len(plan.changes):
        return from_table(keep_alike(first, count, plan), cut_off_among(count, die.cut_off))

    explosion, later = plan.changes[at], plan.changes[at + 1 :]
    opening, following = _split(first, explosion), _split(plain, explosion)
    if opening[0][0]:
        limits.check_size(1, count * (first.bits + depth * plain.bits))
    if explosion.name == "!!":
        table = keep_alike(_changed(_chain(opening, following, depth), later, plain), count, plan)
    else:
        parts = [(weight, _changed(part, later, plain)) for weight, part in (*opening, *following)]
        table = _separate_dice(count, parts, plan, depth)
    cut = Fraction(opening[0][0], first.total) * Fraction(following[0][0], plain.total) ** depth
    return from_table(table, cut_off_among(count, 1 - (1 - cut) * (1 - die.cut_off)))


def _split(die: WeightTable, step: CheckedModifier) -> list[_Part]:
    """The faces that match, and those that do not."""
    matching = [weight if step.matches(face) else 0 for face, weight in die.items()]
    others = [weight - match for weight, match in zip(die.weights, matching, strict=True)]
    return [(sum(part), in_order(die.outcomes, part) if any(part) else ZERO) for part in (matching, others)]


def _either(*parts: _Part) -> WeightTable:
    return mixed([part for part in parts if part[0]])


def _changed(die: WeightTable, steps: Sequence[CheckedModifier], plain: WeightTable) -> WeightTable:
    """One die after rerolls, `min` and `max`."""
    for step in steps:
        if step.name in CLAMPS:
            die = mapped(die, step.clamp)
        else:
            (rerolled, _), standing = _split(die, step)
            die = _either((rerolled, reroll_source(plain, step)), standing)
    return die


def reroll_source(plain: WeightTable, step: CheckedModifier) -> WeightTable:
    """What a rerolled die ends on: any face for `ro`, and for `rr` one that does not match."""
    return plain if step.name == "ro" else _split(plain, step)[1][1]


def _chain(opening: Sequence[_Part], following: Sequence[_Part], depth: int) -> WeightTable:
    """The total of one die and all that it sets off. Each pair is the faces that explode, then the rest."""
    if opening[0][0] and following[0][0] and depth:
        _check_chain(following, depth)
    total = ZERO
    for (weight, exploding), standing in [following] * (depth if opening[0][0] else 0) + [opening]:
        total = _either((weight, added(exploding, total) if weight else ZERO), standing)
    return total


def _check_chain(parts: Sequence[_Part], depth: int) -> None:
    die, exploding = _either(*parts), parts[0][1]
    step = stride([0, *die.outcomes])
    reach = (max(0, exploding.outcomes[-1]) - min(0, exploding.outcomes[0])) // step
    sums = comb(depth + len(exploding.outcomes), depth)
    length, bits = min(depth * reach + die.length(step), sums * len(die.outcomes)), die.bits * (depth + 1)
    limits.check_size(length, bits)
    each = 8 * limits.LOOP_STEPS if die.is_whole else 4 * limits.FRACTION_STEPS
    packed = polynomial.product_steps(length // 2, min(length, exploding.length(step)), bits / 2)
    pairs = length * len(exploding.outcomes) * (limits.LOOP_STEPS + bits / 30)
    # One die gets a small share of the limit, so that a pool too large for it is still refused at once.
    limits.check_size(length, bits, 5 * depth * (length * each / 2 + min(packed, pairs)))


def _separate_dice(count: int, parts: Sequence[_Part], plan: ModifierStages, depth: int) -> WeightTable:
    """A pool with `!`. `parts` are a first die that explodes or stands, then an added die that does."""
    if not plan.keeps:
        scored = [(weight, mapped(part, plan.score)) for weight, part in parts]
        return repeated(_chain(scored[:2], scored[2:], depth), count)
    # Given how many dice explode and how many stand, they are independent: a mixed pool of a few kinds.
    kinds = list(dict.fromkeys(part for weight, part in parts if weight))
    chains: Counter[KindCounts] = Counter()
    going, chance = [0] * len(kinds), Fraction(1)
    ends: list[tuple[KindCounts, Fraction]] = []
    for (weight, exploding), (rest, standing) in [parts[:2]] + [parts[2:]] * depth:
        if rest:
            stopped = [n + (kind == standing) for n, kind in zip(going, kinds, strict=True)]
            ends.append((tuple(stopped), chance * rest / (weight + rest)))
        if not weight:
            break
        going[kinds.index(exploding)] += 1
        chance *= Fraction(weight, weight + rest)
    else:
        ends.append((tuple(going), chance))
    for (hand, _), weight in zip(ends, scaled([chance for _, chance in ends])[0], strict=True):
        chains[hand] += weight
    return keep_mixed(kinds, _hands(chains, count), plan)


def _hands(chains: dict[KindCounts, int], count: int) -> dict[KindCounts, int]:
    """The dice on the table once each of `count` dice has ended in one of these chains."""
    hands, cases = chains, 0
    for _ in range(count - 1):
        cases += len(hands) * len(chains)
        limits.check(cases, limits.MAX_CASES, "cases or more")
        grown: dict[KindCounts, int] = {}
        for hand, weight in hands.items():
            for chain, other in chains.items():
                both = tuple(map(add, hand, chain))
                grown[both] = grown.get(both, 0) + weight * other
        hands = grown
    return hands


def group(members: Sequence[Distribution], modifiers: tuple[PoolModifier, ...] = ()) -> Distribution:
    """Keep, drop, clamp or count the totals of several rolls, as in `{d8!, d6!}kh1`."""
    plan = make_plan(modifiers, None)
    limits.check(len(members), limits.MAX_DICE, "dice")
    lo, hi = plan.window(len(members))
    kinds = Counter(_changed(member._table, plan.changes, ZERO) for member in members)
    if lo == hi:
        table = ZERO
    elif len(kinds) == 1:
        table = keep_alike(next(iter(kinds)), len(members), plan)
    elif hi - lo == len(members):
        check_sum(list(kinds.items()), len(kinds) - 1)
        table = reduce(added, [repeated(mapped(die, plan.score), n) for die, n in kinds.items()])
    elif hi == 1 or lo == len(members) - 1:
        best = (lowest if hi == 1 else highest)(*map(from_table, kinds.elements()))
        table = mapped(best._table, plan.score)
    else:
        table = keep_mixed(list(kinds), {tuple(kinds.values()): 1}, plan)
    return from_table(table, cut_off_in(*members))


def half_step(count: int, die: Distribution, rule: str) -> Distribution:
    """A pool half-way between `count` dice and one more, as in `2d6+`."""
    count, _ = check_pool(count, 0)
    if rule not in HALF_STEP_RULES:
        raise DiceError(f"`{rule}` is not a rule for half steps.{suggest(str(rule), HALF_STEP_RULES)}")
    if rule == "extra_die":
        return pool(count + 1, die, (PoolModifier("dl"),))
    if rule == "reroll":
        return _reroll_lowest(count, die) if count else constant(0)
    return die.repeat(count) + (uniform(1, 3) if rule == "d3" else 1)


def _reroll_lowest(count: int, die: Distribution) -> Distribution:
    """The lowest die is rerolled once, if it is under the mean."""
    (low, _), (high, good) = _split(die._table, CheckedModifier("ro", "<", die.mean()))
    if not low:
        return die.repeat(count)
    drop = make_plan([PoolModifier("dl")], die)
    every, lucky = keep_alike(die._table, count, drop), keep_alike(good, count, drop)
    rolls, lucky_rolls = die._table.total**count, high**count
    # The dice beside a low one are those of every roll, less those of the rolls with no low die.
    others = {outcome: weight * (rolls // every.total) for outcome, weight in every.items()}
    for outcome, weight in lucky.items():
        others[outcome] -= weight * (lucky_rolls // lucky.total)
    rerolled = added(tabulate(others), die._table)
    table = _either((rolls - lucky_rolls, rerolled), (lucky_rolls, repeated(good, count)))
    return from_table(table, cut_off_among(count, die.cut_off))
