import tracemalloc

import pytest

from rpglab.dice import PoolModifier as M
from rpglab.dice import Strike, constant, draw_pool, group, pool, turn, uniform
from rpglab.errors import LimitError

D6, D20, D100, D1000 = (uniform(1, sides) for sides in (6, 20, 100, 1000))


@pytest.mark.parametrize(
    ("work", "unit"),
    [
        (lambda: uniform(1, 10**9), "outcomes"),
        (lambda: uniform(1, 10**999), "outcomes"),
        (lambda: pool(999_999, D6), "dice"),
        (lambda: draw_pool(10**9, D6, stream=None), "dice"),
        (lambda: pool(10_000, D6), "digits"),
        (lambda: pool(1000, D1000), "outcomes"),
        (lambda: pool(2000, D100), "digits|megabytes"),
        (lambda: D1000 * D1000, "outcomes"),
        (lambda: D1000 * 1000 + D1000, "outcomes"),
        (lambda: pool(1000, D20, (M("kh", None, 500),)), "steps"),
        (lambda: pool(300, D20, (M("dh"), M("dl"))), "steps"),
        (lambda: pool(1, D6, (M("!"),), depth=10**6), "explosions"),
        (lambda: pool(1, D100, (M("!!", ">", 1),), depth=200), "steps"),
        (lambda: pool(1000, D6, (M("!"), M("kh"))), "digits"),
        (lambda: group([uniform(1, sides) for sides in range(4, 300)]), "steps"),
        (lambda: turn([Strike(constant(0), D6, D6, 10**6)], defence=10), "attacks"),
        (lambda: turn([Strike(constant(0), D1000, D1000, 100)], defence=10, once=(D6, D6)), "steps"),
        (lambda: D6.sample(10**9), "samples"),
    ],
)
def test_too_much_is_refused_by_name_before_any_large_allocation(work, unit):
    tracemalloc.start()
    try:
        with pytest.raises(LimitError, match=rf"({unit}).*, and the limit is \d"):
            work()
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_outcomes_stay_within_reach_of_floats():
    with pytest.raises(LimitError, match="limit for an outcome"):
        D6 * 10**200
