"""A pack's entries as their files have them, with the place of every value, and all that is wrong with them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rpglab.schema.readers.parsing import Parsed
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import first_of_many, loose


def value_of(data: Any, key: str) -> Any:
    """The value of a key, however it is spelt. None if it is missing, or if the data is no mapping."""
    if not isinstance(data, Mapping):
        return None
    return next((value for typed, value in data.items() if loose(typed) == key), None)


def listed_values(value: Any) -> list[Any]:
    """A list of one may be written without brackets."""
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


@dataclass(frozen=True)
class Placed:
    """A value with its file and line. So are the parts of a mapping or a list, since patches mix several files."""

    value: Any
    file: str
    line: int

    @classmethod
    def of(cls, value: Any, file: str, parsed: Parsed, at: KeyPath) -> Placed:
        """The value that stands at `at` in a file."""
        if isinstance(value, dict):
            value = {key: cls.of(inner, file, parsed, (*at, key)) for key, inner in value.items()}
        elif isinstance(value, list):
            value = [cls.of(inner, file, parsed, (*at, index)) for index, inner in enumerate(value)]
        return cls(value, file, parsed.lines.get(at, 1))

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: inner.plain() for key, inner in self.value.items()}
        return [inner.plain() for inner in self.value] if isinstance(self.value, list) else self.value

    def at(self, path: KeyPath) -> Placed:
        return self.value[path[0]].at(path[1:]) if path else self


@dataclass
class PackEntry:
    """One stat, class, item, slot, action, state or character."""

    # As it was first spelt.
    identifier: str
    # The folder of the pack that last gave it.
    home: Path
    body: Placed

    def get(self, key: str) -> Any:
        """The value of a key in its loose spelling. An editor writes out the fields that it leaves empty."""
        found = value_of(self.body.value, key)
        return None if found is None or found.value == "" else found.plain()

    def place_of(self, key: str) -> str:
        found: Placed = value_of(self.body.value, key) or self.body
        return found.place


@dataclass
class PackRemarks:
    """What a pack's reader has to say. Only `problems` stop the load."""

    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # What was left out, and the files in which it stands.
    skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def skip(self, what: str, file: str) -> None:
        self.skipped[what].append(file)

    def skipped_lines(self) -> str:
        """A line of a message for each thing that was left out."""
        return "".join(
            f"\n- {what}: {first_of_many(list(dict.fromkeys(files)), most=4)}"
            for what, files in self.skipped.items()
        )


@dataclass
class Pack:
    """A folder's entries, and the ruleset's data that has been made of them so far."""

    remarks: PackRemarks = field(default_factory=PackRemarks)
    # By the loose spelling of the `Kind`, and then by folded id.
    entries: dict[str, dict[str, PackEntry]] = field(default_factory=lambda: defaultdict(dict))
    data: dict[str, Any] = field(default_factory=lambda: defaultdict(dict))
    # "file, line N" for key paths of `data`.
    places: dict[KeyPath, str] = field(default_factory=dict)

    def of_kind(self, kind: str) -> list[PackEntry]:
        return list(self.entries[kind].values())

    def section(self, name: str) -> dict[str, Any]:
        """A section of the data, to be read. Unlike `data[name]`, this does not add an empty one."""
        found: dict[str, Any] = self.data.get(name, {})
        return found
