"""Damage as video games roll it: a few cases chosen by `chance`, each a number with a `rand` or two added.

Such a roll can have millions of outcomes, and a table of fights meets thousands of different ones. Its mean and its
draws need only the cases, so they never wait for the exact distribution.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple, TypeAlias

from rpglab.formula import tree
from rpglab.formula.tree import Node, Number, Op

MOST_WIDTHS = 2
_MOST_CASES = 16


class Spread(NamedTuple):
    """One case of a roll. For each of its `widths`, a whole number from 0 to that width is added to `least`."""

    chance: float
    least: float
    widths: tuple[int, ...] = ()


_Cases: TypeAlias = list[Spread] | None


def _numbers_in(node: Node, name: str) -> list[float] | None:
    """The arguments of a call of the named function, if they are all plain numbers."""
    if not isinstance(node, Op) or node.name != name:
        return None
    numbers = [arg.value for arg in node.args if isinstance(arg, Number)]
    return numbers if len(numbers) == len(node.args) else None


def _of_choice(test: Node, yes: Node, no: Node) -> _Cases:
    percent = _numbers_in(test, "chance")
    if percent is None or percent[0] != percent[0]:
        return None
    chance = min(max(percent[0] / 100, 0), 1)
    cases = []
    for share, branch in ((chance, yes), (1 - chance, no)):
        inside = _cases(branch) if share else []
        if inside is None:
            return None
        cases += [Spread(share * case.chance, case.least, case.widths) for case in inside]
    return cases


def _of_sum(node: Op) -> _Cases:
    cases = [Spread(1, 0)]
    for sign, term in zip(("+", *node.words), node.args, strict=True):
        if sign == "-" and not isinstance(term, Number):
            return None
        added = [Spread(1, -term.value)] if sign == "-" and isinstance(term, Number) else _cases(term)
        if added is None or len(cases) * len(added) > _MOST_CASES:
            return None
        cases = [
            Spread(one.chance * other.chance, one.least + other.least, one.widths + other.widths)
            for one in cases
            for other in added
        ]
    return cases


def _cases(node: Node) -> _Cases:
    if isinstance(node, Number):
        return [Spread(1, node.value)]
    if not isinstance(node, Op):
        return None
    if node.name == tree.CHOOSE and len(node.args) == 3:
        return _of_choice(*node.args)
    if node.name == tree.SUM:
        return _of_sum(node)
    ends = _numbers_in(node, "rand")
    if ends and all(end.is_integer() for end in ends) and ends[0] <= ends[1]:
        return [Spread(1, ends[0], (int(ends[1] - ends[0]),))]
    return None


@lru_cache(maxsize=16384)
def spreads_of(node: Node) -> tuple[Spread, ...]:
    """The cases of a roll that has this form and is never below 0. Any other roll has none.

    So has one with a single `rand`, whose distribution is quickly made.
    """
    cases = _cases(node)
    if not cases or not all(case.least >= 0 for case in cases):
        return ()
    return tuple(cases) if max(len(case.widths) for case in cases) == MOST_WIDTHS else ()


def mean_of_spreads(spreads: tuple[Spread, ...]) -> float:
    return sum(case.chance * (case.least + sum(case.widths) / 2) for case in spreads)
