"""One build's levels, as DataFrames."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

import numpy as np
import pandas as pd

from rpglab.engine.character.resolving import evaluator_at
from rpglab.engine.evaluation.evaluator import View
from rpglab.engine.evaluation.results import Query, numbers, queries, reported, table
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.engine.views.abilities import HeldAbility, gains, held_abilities
from rpglab.formula.rolls import distribution_of
from rpglab.formula.values import item


def levels_of(compiled: CompiledRules, resolved: ResolvedBuild, last: int | None = None) -> range:
    """The levels at which a character exists."""
    last = last or resolved.level
    return range(min(compiled.rules.class_rules.start.level, last), last + 1)


def progression(
    compiled: CompiledRules, resolved: ResolvedBuild, columns: str | Iterable[str] | None
) -> pd.DataFrame:
    levels = levels_of(compiled, resolved)
    evaluator, story = evaluator_at(compiled, resolved, levels), {}
    if columns is None:
        gained: dict[int, list[str]] = {level: [] for level in levels}
        for gain in gains(compiled, resolved, evaluator):
            gained[gain.level].append(compiled.name(*gain.what))
        story = {
            "class": [resolved.path[level - 1] if level <= len(resolved.path) else "" for level in levels],
            "gained": [", ".join(dict.fromkeys(names)) for names in gained.values()],
        }
    result = table(evaluator, queries(compiled, columns), story)
    result.index = pd.RangeIndex(levels.start, levels.stop, name="level")
    result.attrs["build"] = resolved.name
    return result


def abilities(compiled: CompiledRules, resolved: ResolvedBuild, level: int) -> pd.DataFrame:
    gained = gains(compiled, resolved, evaluator_at(compiled, resolved, levels_of(compiled, resolved, level)))
    held = held_abilities(compiled, evaluator_at(compiled, resolved, [level]), gained)
    return pd.DataFrame(held, columns=list(HeldAbility._fields)).astype({"uses": float})


def spread(compiled: CompiledRules, resolved: ResolvedBuild, wanted: Query) -> pd.DataFrame:
    levels = levels_of(compiled, resolved)
    evaluator = evaluator_at(compiled, resolved, levels)
    undrawn = wanted._replace(work=lambda at: wanted.work(at.seen_as(View(drawn=False))))
    means = np.full(len(levels), numbers(evaluator, undrawn.work, wanted.name))
    column = evaluator.result(undrawn.work, wanted.name)
    rolls = [distribution_of(item(column, row)) for row in range(len(levels))]
    shares = {"p10": Fraction(1, 10), "median": Fraction(1, 2), "p90": Fraction(9, 10)}
    result = pd.DataFrame(
        {
            "drawn": reported(evaluator, wanted),
            "mean": means,
            "deviation": [roll.deviation() for roll in rolls],
            "min": [float(roll.min()) for roll in rolls],
            **{name: [float(roll.quantile(share)) for roll in rolls] for name, share in shares.items()},
            "max": [float(roll.max()) for roll in rolls],
        },
        index=pd.RangeIndex(levels.start, levels.stop, name="level"),
    )
    result.attrs["labels"] = {"drawn": wanted.label}
    return result
