import operator
import pickle
from collections import Counter
from fractions import Fraction as F

import icepool
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rpglab.dice import (
    Distribution,
    PoolModifier,
    combine,
    compare,
    constant,
    from_weights,
    highest,
    lowest,
    mixture,
    pool,
    uniform,
    weights,
)
from rpglab.errors import DiceError

quick = settings(max_examples=50)
D6 = uniform(1, 6)
tables = st.dictionaries(
    st.integers(-4, 8) | st.sampled_from([F(1, 2), F(-7, 3), F(3, 2), 1000, 10**12]),
    st.sampled_from([1, 2, 3, 10**25]),
    min_size=1,
    max_size=6,
)


def odds(roll):
    pairs = list(roll.items()) if hasattr(roll, "items") else weights(roll)
    total = sum(weight for _, weight in pairs)
    return {outcome: F(weight, total) for outcome, weight in pairs if weight}


def every_pair(a, b, fn):
    result = Counter()
    for x, weight in a.items():
        for y, other in b.items():
            result[fn(x, y)] += weight * other
    return result


def check(roll, expected):
    assert list(odds(roll).items()) == sorted(odds(expected).items())
    assert all(type(x) is (int if x.denominator == 1 else F) for x, _ in weights(roll))
    assert roll == from_weights(expected)


@quick
@given(tables, tables)
def test_two_rolls_match_every_pair(a, b):
    left, right = from_weights(a), from_weights(b)
    for fn in (operator.add, operator.sub, operator.mul):
        check(fn(left, right), every_pair(a, b, fn))
    if 0 not in b:
        check(left / right, every_pair(a, b, F))
        check(left // right, every_pair(a, b, operator.floordiv))
    check(highest(left, right, left), every_pair(every_pair(a, b, max), a, max))
    check(lowest(left, right), every_pair(a, b, min))
    check(combine(left, right, lambda x, y: abs(x - y)), every_pair(a, b, lambda x, y: abs(x - y)))
    for op, name in {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}.items():
        check(compare(op, left, right), every_pair(a, b, getattr(operator, name)))


@quick
@given(tables, st.integers(0, 6))
def test_repeat_matches_adding_one_at_a_time(table, count):
    expected = {0: 1}
    for _ in range(count):
        expected = every_pair(expected, table, operator.add)
    check(from_weights(table).repeat(count), expected)


@pytest.mark.parametrize("faces", [[1, 2], [1, 2, 3], [-1, -1, 0, 3, 4, 4, 4], [F(1, 2), 1, 1, 2]])
@pytest.mark.parametrize("count", [2, 3, 61])
def test_repeat_matches_icepool(faces, count):
    sixths = count @ icepool.Die([int(6 * face) for face in faces])
    check(from_weights(Counter(faces)).repeat(count) * 6, dict(sixths.items()))


def test_wide_sums_use_a_stride():
    assert (D6 * 1000).repeat(500) == D6.repeat(500) * 1000
    assert D6.repeat(200) * 1000 + D6.repeat(100) * 1000 == D6.repeat(300) * 1000
    assert (D6 * 10**9 + D6).probability(3 * 10**9 + 2) == F(1, 36)


def test_numbers_on_either_side():
    assert [x for x, _ in weights(2 * D6)] == [2, 4, 6, 8, 10, 12]
    assert 7 - D6 == D6 == np.int64(7) - D6 == sum([D6])
    assert (D6 * 0.1).max() == F(3, 5)
    assert (6 / D6).probability(1.2) == (6 // D6).probability(6) == F(1, 6)
    assert constant(0) == D6 * 0


def test_statistics():
    two = D6 + D6
    assert (two.mean(), two.variance(), two.min(), two.max(), two.median()) == (7, F(35, 6), 2, 12, 7)
    assert two.deviation() == pytest.approx(2.41523, abs=1e-5)
    assert [D6.quantile(q) for q in (0, 0.5, 0.51, 1)] == [1, 3, 4, 6]
    assert uniform(1, 10).quantile(0.1) == 1
    assert (D6.at_least(2.5), D6.at_most(2.5), D6.probability(2.5)) == (F(2, 3), F(1, 3), 0)
    assert (D6.at_least(-9), D6.at_least(7), D6.at_most(6)) == (1, 0, 1)
    assert (D6 / 10).at_least(0.1) == 1
    assert ((D6 / 4).mean(), (D6 / 4).variance()) == (F(7, 8), F(35, 192))


def test_the_frame_is_right_where_weights_overflow_floats():
    frame = D6.repeat(400).to_frame().set_index("outcome")
    assert list(frame.columns) == ["probability", "at_least", "at_most"]
    assert frame.probability.sum() == pytest.approx(1)
    assert frame.at_least[400] == frame.at_most[2400] == 1
    assert frame.at_least[2399] == frame.at_most[401] == 401 / 6**400 > 0
    assert list((D6 / 2).to_frame().outcome) == [0.5, 1, 1.5, 2, 2.5, 3]


def test_samples_are_seeded_and_follow_the_weights():
    loaded = Distribution({1: 0.75, 2: 0.25})
    rolls = loaded.sample(4000, seed=3)
    assert rolls == loaded.sample(4000, seed=3) != loaded.sample(4000, seed=4)
    assert set(rolls) == {1, 2}
    assert rolls.count(2) == pytest.approx(1000, abs=100)
    assert loaded.sample(seed=3) == rolls[0]


def test_a_distribution_is_a_value():
    named = pool(1, D6, (PoolModifier("!"),), depth=0).named("axe")
    copy = pickle.loads(pickle.dumps(named))
    assert (copy.label, copy.cut_off) == ("axe", F(1, 6))
    assert len({copy, D6, from_weights(dict.fromkeys(range(1, 7), F(2, 7)))}) == 1
    assert uniform(1, 8) != D6
    with pytest.raises(AttributeError):
        named.label = "sword"


def test_mixtures_weigh_parts_whatever_their_totals():
    check(mixture([(F(1, 2), uniform(1, 2)), (1, uniform(2, 4)), (0, constant(9))]), {1: 3, 2: 7, 3: 4, 4: 4})


def test_cut_off_is_carried():
    cut = pool(1, D6, (PoolModifier("!"),), depth=0)
    for once in (cut + 1, -cut, cut // 2, cut.map(abs), compare("<", D6, cut), mixture([(1, D6)], after=cut)):
        assert once.cut_off == F(1, 6)
    for twice in (cut - cut, cut * cut, cut.repeat(2), lowest(cut, cut), mixture([(1, cut)], after=cut)):
        assert twice.cut_off == F(11, 36)
    assert mixture([(1, cut), (2, D6)]).cut_off == F(1, 18)


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda: D6 / (D6 - 1), "divides by zero"),
        (lambda: D6 // 0, "divides by zero"),
        (lambda: D6 + "2", "needs a number"),
        (lambda: D6 >= 4, "at_least"),
        (lambda: D6 < 4, "at_least"),
        (lambda: D6.map(str), "needs a number"),
        (lambda: D6.at_least(float("nan")), "finite"),
        (lambda: D6.quantile(90), "from 0 to 1"),
        (lambda: D6.repeat(-1), "0 or more"),
        (lambda: D6.sample(1.5), "whole number"),
        (lambda: uniform(1, 0), "at least 1"),
        (lambda: from_weights({}), "at least one outcome"),
        (lambda: from_weights({1: 2, 2: -1}), "below 0"),
        (lambda: Distribution([1, 2]), "outcomes and their weights"),
        (lambda: highest(), "at least one"),
    ],
)
def test_refusals(work, message):
    with pytest.raises(DiceError, match=message):
        work()


def test_the_sum_of_two_wide_rolls_is_one_wider_roll():
    d100 = uniform(1, 100)
    assert d100.repeat(30) + d100.repeat(40) == d100.repeat(70)
    loaded = from_weights({0: 1, 2: 50, 3: 7, 9: 1000})
    assert loaded.repeat(70) + loaded.repeat(80) == loaded.repeat(150)
