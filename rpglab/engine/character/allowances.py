"""What a search may spend for a character: points on scores, and wealth on the gear that it is trained in.

These bound searches and samples, and show on a sheet. A build that goes beyond them breaks no rule.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from math import inf

from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.results import numbers, numbers_of
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.keys import Quantity
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.schema.models.fields import read_number
from rpglab.text import fold


def points_on_scores(compiled: CompiledRules, resolved: ResolvedBuild) -> float | None:
    """What a build's scores cost. It is None if it has set none of them, or if one is not for sale."""
    growth = compiled.growth
    if resolved.stats.keys().isdisjoint(growth.bought_scores):
        return None
    total = 0.0
    for stat in growth.bought_scores:
        score = read_number(resolved.stats.get(stat, compiled.stats[stat].base).text)
        if score is None or score not in growth.score_costs:
            return None
        total += growth.score_costs[score]
    return total


def wealth_of(evaluator: Evaluator) -> float:
    """What the evaluator's only row may spend on gear."""
    formula = evaluator.compiled.growth.wealth
    if formula is None:
        return inf
    return float(numbers(evaluator, partial(Evaluator.evaluate, formula=formula), "wealth"))


def price_of(compiled: CompiledRules, items: Iterable[str]) -> float:
    """Of some items together. One with no price is free."""
    return sum(compiled.items[item].entry.price or 0 for item in items)


def training_for(compiled: CompiledRules, item: str) -> list[Quantity]:
    """An item's id and tags, as far as anyone is trained in them. Its user needs one of these, if there are any."""
    words = map(fold, (item, *compiled.items[item].entry.tags))
    return [Quantity("trained", word) for word in words if word in compiled.trainers]


def is_trained_in(evaluator: Evaluator, item: str) -> bool:
    """Of the evaluator's only row."""
    needed = training_for(evaluator.compiled, item)
    return not needed or any(numbers_of(evaluator, each) for each in needed)
