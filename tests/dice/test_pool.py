"""Pools and groups, against hand arithmetic, a listing of every roll, and icepool."""

import operator
import random
from collections import Counter
from fractions import Fraction as F
from itertools import product
from math import prod, sqrt

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rpglab.dice import PoolModifier as M
from rpglab.dice import (
    constant,
    draw_group,
    draw_pool,
    from_weights,
    group,
    half_step,
    pool,
    uniform,
    weights,
)
from rpglab.errors import DiceError

quick = settings(max_examples=100)
D6 = uniform(1, 6)
TESTS = {
    None: operator.eq,
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def odds(roll):
    pairs = list(roll.items()) if hasattr(roll, "items") else weights(roll)
    total = sum(weight for _, weight in pairs)
    return {outcome: F(weight) / total for outcome, weight in pairs if weight}


def matches(m, face, die=None):
    return TESTS[m.compare](face, max(die) if m.value is None else m.value)


def chains(face, m, die, depth):
    if depth == 0 or not matches(m, face, die):
        return [((face,), 1)]
    return [((face, *rest), p * q) for new, p in die.items() for rest, q in chains(new, m, die, depth - 1)]


def becomes(face, m, die, depth):
    """Every list of dice that one die can turn into, with its chance."""
    if m.name in ("min", "max"):
        return [(((max if m.name == "min" else min)(face, m.value),), 1)]
    if m.name in ("!", "!!"):
        return [(chain if m.name == "!" else (sum(chain),), p) for chain, p in chains(face, m, die, depth)]
    if not matches(m, face):
        return [((face,), 1)]
    allowed = {new: p for new, p in die.items() if m.name == "ro" or not matches(m, new)}
    return [((new,), p) for new, p in odds(allowed).items()]


def scored(hand, counts):
    if not counts:
        return sum(hand)
    are = {m.name: [matches(m, face) for face in hand] for m in counts}
    if "cs" not in are:
        return sum(are["cf"])
    return sum(are["cs"]) + sum(map(operator.and_, are["cs"], are.get("cd", []))) - sum(are.get("cf", []))


def brute_force(dice, modifiers, depth=0):
    """Apply each modifier in turn to every possible handful of dice."""
    hands = Counter()
    for roll in product(*[die.items() for die in dice]):
        hands[tuple(sorted(face for face, _ in roll))] += prod(p for _, p in roll)
    counts = [m for m in modifiers if m.name in ("cs", "cf", "cd")]
    for m in [m for m in modifiers if m not in counts]:
        before, hands = hands, Counter()
        for hand, chance in before.items():
            if m.name in ("kh", "kl", "dh", "dl"):
                n = 1 if m.value is None else m.value
                kept = {"kh": hand[::-1][:n], "kl": hand[:n], "dh": hand[::-1][n:], "dl": hand[n:]}[m.name]
                hands[tuple(sorted(kept))] += chance
                continue
            for parts in product(*[becomes(face, m, dice[0], depth) for face in hand]):
                hands[tuple(sorted(f for part, _ in parts for f in part))] += chance * prod(
                    p for _, p in parts
                )
    result = Counter()
    for hand, chance in hands.items():
        result[scored(hand, counts)] += chance
    return odds(result)


def conditions(*names):
    return st.builds(M, st.sampled_from(names), st.sampled_from(list(TESTS)), st.integers(0, 4))


faces = st.sampled_from([-2, -1, 0, 1, 2, 3, 4, 10, F(1, 2), F(-3, 2)])
small_dice = st.one_of(
    st.integers(2, 4).map(lambda n: uniform(1, n)),
    st.dictionaries(faces, st.integers(1, 3), min_size=1, max_size=3).map(from_weights),
)
clamps = st.builds(M, st.sampled_from(["min", "max"]), st.none(), st.sampled_from([0, 2, 3, F(3, 2)]))
keeps = st.builds(M, st.sampled_from(["kh", "kl", "dh", "dl"]), st.none(), st.sampled_from([None, 2, 3, 0]))
changes = st.lists(clamps | conditions("ro", "rr"), max_size=2, unique_by=lambda m: m.name)
explosions = conditions("!", "!!") | st.sampled_from([M("!"), M("!!")])
counting = st.one_of(
    st.just(()),
    st.tuples(conditions("cs", "cf")),
    st.tuples(conditions("cs"), conditions("cf", "cd")),
    st.tuples(conditions("cd"), conditions("cf"), conditions("cs")),
)
endings = st.builds(lambda a, b: (*a, *b), st.lists(keeps | keeps | clamps, max_size=3), counting)


def check_pool(count, die, modifiers, depth=0):
    plain = odds(die)
    if any(m.name in ("rr", "!", "!!") and all(matches(m, f, plain) for f in plain) for m in modifiers):
        with pytest.raises(DiceError, match="never ends"):
            pool(count, die, modifiers, depth=depth)
    else:
        assert odds(pool(count, die, modifiers, depth=depth)) == brute_force(
            [plain] * count, modifiers, depth
        )


@quick
@given(st.integers(0, 5), small_dice, changes, endings)
def test_pools_match_brute_force(count, die, first, last):
    check_pool(count, die, (*first, *last))


@quick
@given(st.integers(0, 2), small_dice, changes, st.integers(0, 2), explosions, endings, st.integers(0, 2))
def test_exploding_pools_match_brute_force(count, die, first, at, explosion, last, depth):
    check_pool(count, die, (*first[:at], explosion, *first[at:], *last), depth)


@pytest.mark.parametrize("keep", [[M("kh", None, 2)], [M("kl", None, 2)], [M("dl")], [M("dl"), M("dh")]])
@pytest.mark.parametrize("first", [[M("!")], [M("!", "=", 2)], [M("ro", None, 1), M("!", ">=", 2)]])
def test_keeping_among_exploded_dice(first, keep):
    check_pool(3, uniform(1, 3), (*first, *keep), depth=2)


@quick
@given(st.lists(small_dice, max_size=4), endings, st.randoms(use_true_random=False))
def test_groups_match_brute_force(members, modifiers, rng):
    assert odds(group(members, modifiers)) == brute_force([odds(m) for m in members], modifiers)
    values = [rng.choice(list(odds(member))) for member in members]
    assert {draw_group(values, modifiers): 1} == brute_force([{value: 1} for value in values], modifiers)


@settings(quick, max_examples=40)
@given(
    st.integers(0, 12),
    st.lists(st.integers(-3, 9), min_size=1, max_size=8),
    st.integers(0, 9),
    st.integers(0, 3),
)
def test_larger_keeps_match_icepool(count, sides, keep, drop):
    ours, theirs = from_weights(Counter(sides)), icepool.Die(sides).pool(count)
    assert odds(pool(count, ours, (M("kh", None, keep),))) == odds(theirs.highest(keep).sum())
    both = (M("dl", None, drop), M("kl", None, keep))
    assert odds(pool(count, ours, both)) == odds(theirs.lowest(keep, drop).sum())


def test_large_pools_match_icepool():
    assert odds(pool(40, D6)) == odds(40 @ icepool.d6)
    assert odds(pool(30, uniform(1, 10), (M("kh", None, 14),))) == odds(icepool.d10.highest(30, 14))
    assert odds(pool(8, D6, (M("!"),), depth=6)) == odds(8 @ icepool.d6.explode(depth=6))
    compounding = pool(6, uniform(1, 10), (M("!!"), M("kh", None, 3)), depth=2)
    assert odds(compounding) == odds(icepool.d10.explode(depth=2).highest(6, 3))
    separate = icepool.d6.explode_to_pool(4, depth=3).highest(3).sum()
    assert odds(pool(4, D6, (M("!"), M("kh", None, 3)), depth=3)) == odds(separate)
    wild = group([pool(1, uniform(1, n), (M("!"),), depth=5) for n in (8, 6)], (M("kh"),))
    assert odds(wild) == odds(icepool.highest(icepool.d8.explode(depth=5), icepool.d6.explode(depth=5)))


@pytest.mark.parametrize(
    ("count", "sides", "modifiers", "mean"),
    [
        (4, 6, [M("dl")], F(15869, 1296)),
        (4, 6, [M("kh", None, 3)], F(15869, 1296)),
        (2, 20, [M("kh")], F(553, 40)),
        (0, 6, [], 0),
        (2, 6, [M("ro", "<=", 2)], F(25, 3)),
        (2, 6, [M("ro", "<", 2)], F(47, 6)),
        (3, 6, [M("cs", ">", 3)], F(3, 2)),
        (2, 6, [M("min", None, 3)], 8),
        (1, 6, [M("!")], F(21, 5) * (1 - F(1, 6**11))),
        (10, 10, [M("cs", ">=", 7), M("cd", None, 10), M("cf", None, 1)], 4),
        (1000, 6, [], 3500),
        (100, 100, [], 5050),
    ],
)
def test_known_means(count, sides, modifiers, mean):
    assert pool(count, uniform(1, sides), tuple(modifiers)).mean() == mean


def test_the_two_halves_of_a_large_pool_make_the_whole():
    high, low = (pool(100, uniform(1, 20), (M(name, None, 50),)) for name in ("kh", "kl"))
    assert high.mean() + low.mean() == 1050
    assert high.probability(50) == F(1, 20**100)


def test_cut_off_is_the_chance_that_a_die_would_have_gone_on():
    assert pool(1, D6, (M("!"),), depth=2).cut_off == F(1, 216)
    assert pool(2, D6, (M("!!", ">=", 5), M("kh")), depth=1).cut_off == 1 - F(8, 9) ** 2
    assert pool(1, D6, (M("rr", "<", 5), M("!")), depth=1).cut_off == F(1, 12)
    assert pool(0, D6, (M("!"),)).cut_off == 0
    assert group([pool(1, D6, (M("!"),), depth=0)] * 2, (M("kh"),)).cut_off == F(11, 36)


@pytest.mark.parametrize(
    ("count", "sides", "modifiers", "message"),
    [
        (-1, 6, [], "whole number, 0 or more"),
        (F(3, 2), 6, [], "whole number, 0 or more"),
        (1, 1, [M("!")], "never ends"),
        (1, 6, [M("rr", "<=", 6)], "never ends"),
        (4, 6, [M("kh", None, 3), M("ro", None, 1)], "write `ro1kh3`"),
        (4, 6, [M("kh", None, 3), M("!")], "write `!kh3`"),
        (4, 6, [M("cs", ">=", 5), M("kh", None, 3)], "write `kh3cs>=5`"),
        (4, 6, [M("cs", ">=", 5), M("min", None, 2)], "write `min2cs>=5`"),
        (4, 6, [M("rr", None, 1), M("rr", None, 2)], "`rr<=2`"),
        (4, 6, [M("!"), M("!!", None, 5)], "Use one of them"),
        (4, 6, [M("cd", None, 6)], "say what a success is"),
        (4, 6, [M("ro")], "needs a number"),
        (4, 6, [M("kh", ">", 2)], "plain number"),
        (4, 6, [M("kh", None, -1)], "whole number"),
        (4, 6, [M("keep")], "not a dice modifier"),
    ],
)
def test_refusals(count, sides, modifiers, message):
    with pytest.raises(DiceError, match=message):
        pool(count, uniform(1, sides), tuple(modifiers))
    with pytest.raises(DiceError, match=message):
        draw_pool(count, uniform(1, sides), tuple(modifiers), stream=random.Random)


def test_a_group_cannot_explode():
    with pytest.raises(DiceError, match="dice inside"):
        group([D6, D6], (M("!"),))


def test_half_steps():
    rules = ["extra_die", "d3", "pip", "reroll"]
    assert [half_step(2, D6, rule).mean() for rule in rules[:3]] == [F(203, 24), 9, 8]
    assert [half_step(0, D6, rule) for rule in rules] == [
        constant(0),
        uniform(1, 3),
        constant(1),
        constant(0),
    ]
    with pytest.raises(DiceError, match="Did you mean `extra_die`"):
        half_step(2, D6, "extra")


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("sides", [[1, 2, 3, 4, 5, 6], [1, 2, 3], [-1, 0, 0, F(7, 2)], [4]])
def test_the_reroll_half_step_matches_brute_force(count, sides):
    totals = Counter(
        sum(roll) + (again - min(roll) if min(roll) * len(sides) < sum(sides) else 0)
        for *roll, again in product(sides, repeat=count + 1)
    )
    assert odds(half_step(count, from_weights(Counter(sides)), "reroll")) == odds(totals)


@pytest.mark.parametrize(
    "modifiers",
    [
        (),
        (M("ro", None, 1), M("kh", None, 3), M("min", None, 4)),
        (M("rr", "<", 3), M("!!", ">=", 5), M("dl"), M("dh")),
        (M("!", ">=", 4), M("ro", None, 1), M("kl", None, 3)),
        (M("!"), M("cs", ">=", 5), M("cf", None, 1), M("cd", None, 6)),
    ],
)
def test_real_rolls_follow_the_exact_odds(modifiers):
    rng, rolls = random.Random(1), 2000
    seen = Counter(draw_pool(4, D6, modifiers, depth=1, stream=lambda _: rng) for _ in range(rolls))
    exact = pool(4, D6, modifiers, depth=1)
    assert all(exact.probability(total) for total in seen)
    gaps = [abs(sum(n for x, n in seen.items() if x <= t) / rolls - exact.at_most(t)) for t in odds(exact)]
    assert max(gaps) < 1.95 / sqrt(rolls)  # Kolmogorov's test, at one chance in a thousand


def test_adding_a_die_never_rerolls_the_others():
    modifiers = (M("ro", None, 1), M("!"))
    alone = [draw_pool(1, D6, modifiers, stream=lambda _, i=i: random.Random(i)) for i in range(30)]
    together = [draw_pool(count, D6, modifiers, stream=random.Random) for count in range(31)]
    assert together == [sum(alone[:count]) for count in range(31)]
