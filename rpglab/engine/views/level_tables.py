"""One build's levels, as DataFrames."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

import numpy as np
import pandas as pd

from rpglab.engine.character.resolving import frame_at
from rpglab.engine.evaluation.evaluator import View
from rpglab.engine.evaluation.results import Query, numbers, queries, reported, table
from rpglab.engine.model.compiled_rules import Book
from rpglab.engine.model.resolved_build import Plan
from rpglab.engine.views.abilities import HeldAbility, gains, held_abilities
from rpglab.formula.rolls import distribution_of
from rpglab.formula.values import item


def levels_of(book: Book, plan: Plan, last: int | None = None) -> range:
    """The levels at which a character exists."""
    last = last or plan.level
    return range(min(book.rules.class_rules.start.level, last), last + 1)


def progression(book: Book, plan: Plan, columns: str | Iterable[str] | None) -> pd.DataFrame:
    levels = levels_of(book, plan)
    frame, story = frame_at(book, plan, levels), {}
    if columns is None:
        gained: dict[int, list[str]] = {level: [] for level in levels}
        for gain in gains(book, plan, frame):
            gained[gain.level].append(book.name(*gain.what))
        story = {
            "class": [plan.path[level - 1] if level <= len(plan.path) else "" for level in levels],
            "gained": [", ".join(dict.fromkeys(names)) for names in gained.values()],
        }
    result = table(frame, queries(book, columns), story)
    result.index = pd.RangeIndex(levels.start, levels.stop, name="level")
    result.attrs["build"] = plan.name
    return result


def abilities(book: Book, plan: Plan, level: int) -> pd.DataFrame:
    gained = gains(book, plan, frame_at(book, plan, levels_of(book, plan, level)))
    held = held_abilities(book, frame_at(book, plan, [level]), gained)
    return pd.DataFrame(held, columns=list(HeldAbility._fields)).astype({"uses": float})


def spread(book: Book, plan: Plan, wanted: Query) -> pd.DataFrame:
    levels = levels_of(book, plan)
    frame = frame_at(book, plan, levels)
    undrawn = wanted._replace(work=lambda at: wanted.work(at.seen_as(View(drawn=False))))
    means = np.full(len(levels), numbers(frame, undrawn.work, wanted.name))
    column = frame.result(undrawn.work, wanted.name)
    rolls = [distribution_of(item(column, row)) for row in range(len(levels))]
    shares = {"p10": Fraction(1, 10), "median": Fraction(1, 2), "p90": Fraction(9, 10)}
    result = pd.DataFrame(
        {
            "drawn": reported(frame, wanted),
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
