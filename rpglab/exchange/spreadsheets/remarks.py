"""Problems and warnings, of which all that are alike make one message."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from rpglab.text import counted, first_of_many

# What differs between two remarks of one kind: what they quote, their numbers, and a hint at a near name.
_PARTICULARS = re.compile(r" Did you mean .*|`[^`]*`|[\d.,]*\d")


class _Remark(NamedTuple):
    place: str
    column: str
    message: str

    def __str__(self) -> str:
        where = f"{self.place}, column {self.column}" if self.column else self.place
        return f"{where}: {self.message}" if where else self.message


def _summed_up(remarks: list[_Remark]) -> str:
    first, *others = remarks
    if not others:
        return str(first)
    lines = list(dict.fromkeys(remark.place.rpartition(", ")[2] for remark in others))
    columns = list(dict.fromkeys(remark.column for remark in remarks))
    under = f", under {first_of_many([f'`{name}`' for name in columns])}" if len(columns) > 1 else ""
    if all(remark.place == first.place and not remark.column for remark in others):
        return f"{first} The same goes for {len(others):,} more."
    more = counted(len(others), "more cell" if first.column else "more row")
    return f"{first} The same goes for {more}{under}: {first_of_many(lines)}."


@dataclass
class Remarks:
    """Messages in the order in which they first came up."""

    _by_kind: dict[tuple[str, str], dict[_Remark, None]] = field(default_factory=dict)

    def add(self, message: str) -> None:
        """A message that stands alone."""
        self._by_kind["", message] = {_Remark("", "", message): None}

    def add_at(self, place: str, message: str, column: str = "") -> None:
        """A message about one row or cell. `place` is as in "enemies.csv, line 4"."""
        table = place.rpartition(", ")[0]
        kind = table, _PARTICULARS.sub("", message)
        self._by_kind.setdefault(kind, {})[_Remark(place, column, message)] = None

    def __bool__(self) -> bool:
        return bool(self._by_kind)

    def texts(self) -> list[str]:
        return [_summed_up(list(remarks)) for remarks in self._by_kind.values()]
