"""What an import can be told about its tables."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import TypeAlias

from rpglab.arguments import as_list, glimpse, require_flag
from rpglab.errors import RulesetError, suggest
from rpglab.text import loose

# A heading, or a column's number from 1.
ColumnName: TypeAlias = str | int
LAYOUTS = ("long", "wide")


def _text(option: str, given: object) -> str | None:
    if given is None or (isinstance(given, str) and given.strip()):
        return given
    raise RulesetError(f"`{option}` takes a name in quotes, not {glimpse(given)}.")


def _choice(option: str, given: object, known: Iterable[str]) -> str | None:
    typed = _text(option, given)
    found = next((each for each in known if typed and loose(each) == loose(typed)), None)
    if typed and not found:
        raise RulesetError(f"There is no {option} `{typed}`.{suggest(typed, known)}")
    return found


def _names(option: str, given: object, wanted: str) -> tuple[str, ...]:
    """Texts and numbers alike, since a command line cannot tell them apart."""
    names = [] if given is None else as_list(given)
    for name in names:
        is_number = isinstance(name, Integral) and not isinstance(name, bool)
        if not (is_number or (isinstance(name, str) and name.strip())):
            raise RulesetError(f"`{option}` takes {wanted}, not {glimpse(name)}.")
    return tuple(str(name).strip() for name in names)


def _columns(option: str, given: object) -> tuple[str, ...]:
    return _names(option, given, "headings, or columns' numbers from 1")


@dataclass(frozen=True)
class ImportOptions:
    """The keywords of `import_table`, checked. Each holds for every table of the import."""

    kind: str | None = None
    name: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    key: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    rename: Mapping[str, str] = field(default_factory=dict)
    skip_rows: tuple[str, ...] = ()
    layout: str | None = None
    growth: bool = False

    @classmethod
    def checked(cls, given: Mapping[str, object], kinds: Iterable[str]) -> ImportOptions:
        """The options from the keywords as a caller gave them."""
        require_flag("growth", given["growth"])
        rename = {} if given["rename"] is None else given["rename"]
        if not isinstance(rename, Mapping):
            raise RulesetError(
                f'`rename` takes old and new headings, as in `{{"Might": "Attack"}}`, not {glimpse(rename)}.'
            )
        return cls(
            kind=_choice("kind", given["kind"], list(kinds)),
            name=_text("name", given["name"]),
            sheet=_text("sheet", given["sheet"]),
            encoding=_text("encoding", given["encoding"]),
            key=_columns("key", given["key"]),
            columns=_columns("columns", given["columns"]),
            skip=_columns("skip", given["skip"]),
            rename=dict(
                zip(_columns("rename", list(rename)), _columns("rename", rename.values()), strict=True)
            ),
            skip_rows=_names("skip_rows", given["skip_rows"], "rows' numbers, or what their cells say"),
            layout=_choice("layout", given["layout"], LAYOUTS),
            growth=bool(given["growth"]),
        )

    def named_columns(self) -> list[tuple[str, str]]:
        """Each column that an option names, with that option."""
        by_option = {"key": self.key, "columns": self.columns, "skip": self.skip, "rename": self.rename}
        return [(option, name) for option, names in by_option.items() for name in names]


def row_numbers(typed: str) -> range | None:
    """The rows that `7`, `7-9` or `7-` stands for. None for anything else."""
    found = re.fullmatch(r"(\d{1,9})(?: ?([-–]) ?(\d{1,9})?)?", typed)
    if not found:
        return None
    first, dash, last = found.groups()
    return range(int(first), int(last or (10**9 if dash else first)) + 1)
