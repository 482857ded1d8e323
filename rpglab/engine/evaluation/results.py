"""From a frame's columns to what users are told: checked, rounded where the ruleset rounds, and tidy."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from rpglab.engine.evaluation.evaluator import Evaluator, Work
from rpglab.engine.model.ad_hoc import ad_hoc_formula
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.records import BoundFormula
from rpglab.engine.model.references import reference
from rpglab.errors import BuildError
from rpglab.formula.evaluate import mean
from rpglab.formula.functions import LARGEST_EXACT, Numbers, every, tidy
from rpglab.formula.tree import ZERO, Name, Text, is_condition
from rpglab.formula.values import Coded, Column, rounded
from rpglab.text import fold

Reported: TypeAlias = int | float | str


class Query(NamedTuple):
    """A stat or a formula to report."""

    name: str
    label: str
    work: Work
    # The formula, unless it is one stat.
    site: BoundFormula | None = None


def stat_query(compiled: CompiledRules, stat: str, kind: str = "stat") -> Query:
    def work(evaluator: Evaluator) -> Column:
        column = evaluator.get((kind, stat))
        return rounded(column) if compiled.settings.round else column

    return Query(stat, compiled.name("stats", stat), work)


def query(compiled: CompiledRules, typed: str) -> Query:
    """A stat by any of its names, or else a formula."""
    stats = compiled.index["stats"]
    stat = stats.get(typed) if isinstance(typed, str) else None
    # `hit-points` may be a subtraction, and a knob's id may be a stat's display name.
    if stat and (fold(typed) == fold(stat) or not ("-" in typed or reference(compiled, fold(typed)))):
        return stat_query(compiled, stat)
    site = ad_hoc_formula(compiled, typed)
    tree = site.formula.tree
    tested = isinstance(tree, Name) or is_condition(tree)
    return Query(str(typed), str(typed), lambda evaluator: evaluator.evaluate(site, rounded=tested), site)


def queries(compiled: CompiledRules, columns: str | Iterable[str] | None) -> list[Query]:
    if columns is None:
        return [stat_query(compiled, stat) for stat in compiled.shown_stats]
    if not isinstance(columns, Iterable):
        raise BuildError(f"`columns` takes stats or formulas, as in `columns=['hp']`, not {columns!r}.")
    found = [query(compiled, typed) for typed in ([columns] if isinstance(columns, str) else columns)]
    return list({entry.name: entry for entry in found}.values())


def numbers(evaluator: Evaluator, work: Work, subject: str) -> Numbers:
    """A result as numbers, with each roll's mean. It is one number if all rows agree."""
    return evaluator.result(lambda at: mean(work(at), strict=at.strict), subject)


def reported(evaluator: Evaluator, wanted: Query) -> Any:
    """A value for each row: integers if all are whole, else floats, or objects where there is text."""
    size, texts = evaluator.rows.size, None
    column = evaluator.result(wanted.work, wanted.name)
    if isinstance(column, Coded):
        if any(isinstance(item, Text) for item in column.items):
            texts = np.array([i.value if isinstance(i, Text) else None for i in column.items], object)[
                column.codes
            ]
        column = numbers(evaluator, lambda at: _without_text(wanted.work(at)), wanted.name)
    whole = every(column == np.rint(column))
    if not whole:
        whole = ((column := tidy(column)) == np.rint(column)).all()
    values = np.full(
        size, column, dtype=np.int64 if whole and np.abs(column).max() < LARGEST_EXACT else float
    )
    if texts is None or not (is_text := np.full(size, np.not_equal(texts, None))).any():  # type: ignore[call-overload]
        return values
    return np.where(is_text, np.full(size, texts, object), values.astype(object))


def _without_text(column: Column) -> Column:
    if not isinstance(column, Coded):
        return column
    return Coded(column.codes, tuple(ZERO if isinstance(item, Text) else item for item in column.items))


def one(evaluator: Evaluator, wanted: Query) -> Reported:
    value: Reported = reported(evaluator, wanted).tolist()[0]
    return value


def number(evaluator: Evaluator, wanted: Query) -> float:
    if isinstance(value := one(evaluator, wanted), str):
        raise BuildError(f"`{wanted.name}` is the text '{value}', and a number is needed here.")
    return value


def table(
    evaluator: Evaluator, wanted: Sequence[Query], leading: dict[str, Any] | None = None
) -> pd.DataFrame:
    """A row for each of the frame's. `attrs["labels"]` has the columns' display names, for plots."""
    leading = leading or {}
    columns = {entry.name: reported(evaluator, entry) for entry in wanted if entry.name not in leading}
    result = pd.DataFrame(leading | columns, index=pd.RangeIndex(evaluator.rows.size), copy=False)
    result.attrs["labels"] = {entry.name: entry.label for entry in wanted}
    return result
