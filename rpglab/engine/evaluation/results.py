"""From a frame's columns to what users are told: checked, rounded where the ruleset rounds, and tidy."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from rpglab.engine.evaluation.evaluator import Frame, Work
from rpglab.engine.model.ad_hoc import typed_site
from rpglab.engine.model.compiled_rules import Book
from rpglab.engine.model.records import Site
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
    site: Site | None = None


def stat_query(book: Book, stat: str, kind: str = "stat") -> Query:
    def work(frame: Frame) -> Column:
        column = frame.get((kind, stat))
        return rounded(column) if book.settings.round else column

    return Query(stat, book.name("stats", stat), work)


def query(book: Book, typed: str) -> Query:
    """A stat by any of its names, or else a formula."""
    stats = book.index["stats"]
    stat = stats.get(typed) if isinstance(typed, str) else None
    # `hit-points` may be a subtraction, and a knob's id may be a stat's display name.
    if stat and (fold(typed) == fold(stat) or not ("-" in typed or reference(book, fold(typed)))):
        return stat_query(book, stat)
    site = typed_site(book, typed)
    tree = site.formula.tree
    tested = isinstance(tree, Name) or is_condition(tree)
    return Query(str(typed), str(typed), lambda frame: frame.evaluate(site, rounded=tested), site)


def queries(book: Book, columns: str | Iterable[str] | None) -> list[Query]:
    if columns is None:
        return [stat_query(book, stat) for stat in book.shown_stats]
    if not isinstance(columns, Iterable):
        raise BuildError(f"`columns` takes stats or formulas, as in `columns=['hp']`, not {columns!r}.")
    found = [query(book, typed) for typed in ([columns] if isinstance(columns, str) else columns)]
    return list({entry.name: entry for entry in found}.values())


def numbers(frame: Frame, work: Work, subject: str) -> Numbers:
    """A result as numbers, with each roll's mean. It is one number if all rows agree."""
    return frame.result(lambda at: mean(work(at), strict=at.strict), subject)


def reported(frame: Frame, wanted: Query) -> Any:
    """A value for each row: integers if all are whole, else floats, or objects where there is text."""
    size, texts = frame.rows.size, None
    column = frame.result(wanted.work, wanted.name)
    if isinstance(column, Coded):
        if any(isinstance(item, Text) for item in column.items):
            texts = np.array([i.value if isinstance(i, Text) else None for i in column.items], object)[
                column.codes
            ]
        column = numbers(frame, lambda at: _without_text(wanted.work(at)), wanted.name)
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


def one(frame: Frame, wanted: Query) -> Reported:
    value: Reported = reported(frame, wanted).tolist()[0]
    return value


def number(frame: Frame, wanted: Query) -> float:
    if isinstance(value := one(frame, wanted), str):
        raise BuildError(f"`{wanted.name}` is the text '{value}', and a number is needed here.")
    return value


def table(frame: Frame, wanted: Sequence[Query], leading: dict[str, Any] | None = None) -> pd.DataFrame:
    """A row for each of the frame's. `attrs["labels"]` has the columns' display names, for plots."""
    leading = leading or {}
    columns = {entry.name: reported(frame, entry) for entry in wanted if entry.name not in leading}
    result = pd.DataFrame(leading | columns, index=pd.RangeIndex(frame.rows.size), copy=False)
    result.attrs["labels"] = {entry.name: entry.label for entry in wanted}
    return result
