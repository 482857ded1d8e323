"""A character sheet: a mapping of stats that displays as the whole sheet."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.results import Reported, one_value, stat_query
from rpglab.engine.views.sheet_page import PageWriter, SheetPage
from rpglab.errors import BuildError
from rpglab.markup import rendered


class NoSuchStat(BuildError, KeyError):
    """A sheet is asked for a stat that the game lacks. It is also a KeyError, as a mapping's callers expect."""

    __str__ = BuildError.__str__


class Sheet(Mapping[str, Reported]):
    """A build's stats at one level. `Build.sheet` makes one, and it displays as a character sheet.

    It is a read-only mapping from ids to values, in which a roll counts as its mean. A stat can also be asked for by
    its display name. Hidden stats can be read, but are not listed.

    Example:
        >>> import rpglab
        >>> sheet = rpglab.load("srd51").build("fighter 2", stats={"con": 14}).sheet()
        >>> sheet["hp"], sheet["Hit points"]
        (20, 20)
    """

    def __init__(self, evaluator: Evaluator, problems: Sequence[str] = (), locale: str | None = None) -> None:
        self._evaluator = evaluator
        self._problems = problems
        self._values = {stat: self._value_of(stat) for stat in evaluator.compiled.shown_stats}
        self._writer = PageWriter(evaluator, self._values, locale)

    def _value_of(self, stat: str) -> Reported:
        return one_value(self._evaluator, stat_query(self._evaluator.compiled, stat))

    def __getitem__(self, stat: str) -> Reported:
        index = self._evaluator.compiled.names.index["stats"]
        found = index.get(stat) if isinstance(stat, str) else None
        if found is None:
            raise NoSuchStat(index.complaint(str(stat)))
        return self._values[found] if found in self._values else self._value_of(found)

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    @cached_property
    def _page(self) -> SheetPage:
        return self._writer.page(self._problems)

    def __repr__(self) -> str:
        return self._page.as_text()

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        return rendered("sheet.html", page=self._page)


def page_of(sheet: Sheet) -> SheetPage:
    """All that a sheet shows, for laying it out inside something else."""
    return sheet._page  # noqa: SLF001


def remark_on(sheet: Sheet, stat: str) -> str:
    """What a sheet says beside a stat's number, such as its dice."""
    return sheet._writer.line(stat).remark  # noqa: SLF001
