"""The rules that an import writes into, as data."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import reduce
from typing import Any

from rpglab.engine import CompiledRules, Ruleset
from rpglab.exchange.spreadsheets.headings import as_id, meaning
from rpglab.exchange.spreadsheets.remarks import Remarks
from rpglab.schema.merge import merged, same
from rpglab.schema.models.entities import name_key
from rpglab.schema.readers.layers import RULES, located
from rpglab.schema.readers.shapes import DataFault, KeyPath, Shape, Speller, folded, matching
from rpglab.text import fold, loose


@dataclass
class Import:
    """What the tables of one import read and write.

    `data` is the ruleset without what these files wrote last time, so that a second import goes just as a first
    would. `compiled` still has all of that. It serves to find an entry by its display name and to work formulas out,
    but only `data` says what is there.
    """

    compiled: CompiledRules
    data: dict[str, Any]
    # Whether the tables make the ruleset, rather than go into one; and whether, besides, there is only one table.
    is_new: bool = False
    is_alone: bool = False
    has_several_files: bool = False
    # Faults are noted and not raised, so that a designer learns of them all at once.
    problems: Remarks = field(default_factory=Remarks)
    warnings: Remarks = field(default_factory=Remarks)
    # What the import says last, such as the work that is left to do.
    closing_notes: list[str] = field(default_factory=list)
    # Each is called with the finished rules, for what can be said only once the designer's own work is in them.
    conclusions: list[Callable[[Ruleset], None]] = field(default_factory=list)

    # Of the table that is being read: its label, each class's last level or 0 for none, and its highest level.
    label: str = ""
    levels: dict[str, int] = field(default_factory=dict)
    top_level: int = 0
    # The data as it was before that table.
    before: dict[str, Any] = field(default_factory=dict)
    # By folded path, the table that has set it in this import, and to what.
    _claims: dict[KeyPath, tuple[str, Any]] = field(default_factory=dict)
    # The sections and entries that `data` no longer shares with `before`.
    _copied: set[KeyPath] = field(default_factory=set)

    def begin(self, label: str) -> None:
        """Turns to the next table."""
        self.label = label
        self.levels = {}
        self.top_level = 0
        self.before = self.data
        self.data = dict(self.data)
        self._copied = set()

    def get(self, *path: str) -> Any:
        """What stands at a path, or None. It must not be changed in place."""
        found: Any = self.data
        for key in path:
            found = found.get(matching(found, key)) if isinstance(found, dict) else None
        return found

    def had(self, *path: str) -> bool:
        """Whether these files wrote this last time. Later hand work must not keep it from being written again."""
        return self.get(*path) is None and self.compiled.document.get(path) is not None

    def entries(self, section: str) -> dict[str, Any]:
        return self.data.get(section) or {}

    def put(self, path: tuple[str, ...], value: Any) -> None:
        """Writes a value in any of the format's spellings, over whatever is there. None deletes."""
        if value is None and self.get(*path) is None:
            return
        shape = reduce(Shape.child, path, RULES)
        faults: list[DataFault] = []
        value = merged(None, Speller(faults).spell(value, shape, path), shape, faults, path)
        for fault in faults:
            self.problems.add(f"{self.label}: {located({}, *fault)}")
        inside = self.data
        for depth, typed in enumerate(path[:-1], 1):
            key = matching(inside, typed)
            if depth <= 2 and path[:depth] not in self._copied:
                self._copied.add(path[:depth])
                inside[key] = dict(inside.get(key) or {}) if depth == 1 else deepcopy(inside.get(key) or {})
            inside = inside.setdefault(key, {})
        if value is None:
            del inside[matching(inside, path[-1])]
        else:
            inside[matching(inside, path[-1])] = value

    def claim(self, path: tuple[str, ...], value: Any) -> None:
        """As `put`, but it is a problem if another table of this import says otherwise."""
        label, claimed = self._claims.setdefault(folded(path), (self.label, value))
        if label != self.label and not same(claimed, value):
            is_short = not isinstance(value, dict | list) and not isinstance(claimed, dict | list)
            values = (
                f" is `{claimed}` in one and `{value}` in the other" if is_short else " differs between them"
            )
            self.problems.add_at(
                f"{label} and {self.label}, `{'.'.join(path)}`",
                f"This{values}. Keep one, or give the two columns different headings.",
            )
        self.put(path, value)

    def claim_each(
        self, section: str, names: list[str], keys: tuple[str, ...], values: Sequence[Any]
    ) -> None:
        """Claims the same keys inside each named entry, for its own value. None leaves an entry as it is."""
        for name, value in zip(names, values, strict=True):
            if value is not None:
                self.claim((section, name, *keys), value)

    def is_claimed(self, path: tuple[str, ...]) -> bool:
        """Whether a table of this import has set a path."""
        return folded(path) in self._claims

    def extend(self, path: tuple[str, ...], entries: list[Any]) -> None:
        """Adds to a list those of the entries that it lacks."""
        present = self.get(*path) or []
        if new := [entry for entry in entries if entry not in present]:
            self.put(path, [*present, *new])

    def find(self, section: str, name: str) -> str | None:
        """The id of the entry that a name means, if there is one."""
        known = self.compiled.names.index[section].get(name)
        is_action = section == "stats" and known in self.entries("actions")
        if known and (is_action or known in self.entries(section)):
            return known
        return next((each for each in (name, as_id(name)) if each in self.entries(section)), None)

    def check_name(self, name: str, place: str) -> None:
        """Notes a name of which no id can be made."""
        if not as_id(name):
            self.problems.add_at(place, f"`{name}` cannot be a name. Use a letter or a digit in it.")

    def entry(self, section: str, name: str, place: str) -> str:
        """The id of the entry that a cell names. It is made if the ruleset has none."""
        if found := self.find(section, name):
            return found
        self.check_name(name, place)
        identifier = as_id(name) or "_"
        self.put((section, identifier), name_key(identifier, name))
        return identifier

    def class_values(self) -> set[str]:
        """The names that formulas read as `class.<name>`, folded."""
        holders = [self.entries("class_rules"), *self.entries("classes").values()]
        return {fold(name) for holder in holders for name in holder.get("values") or ()}

    def stat_like(self, heading: str) -> str | None:
        """The stat that a heading names: by its id, its name or its short name, or as a word of the same meaning."""
        if found := self.find("stats", heading):
            return found
        meant = meaning(heading)
        alike = [
            name
            for name, stat in self.entries("stats").items()
            if meant in (meaning(name), meaning(str(stat.get("name", ""))), loose(str(stat.get("short", ""))))
        ]
        return alike[0] if meant and len(alike) == 1 else None

    def bound_stat(self, role: str) -> str | None:
        """The stat that binds health, attack or defence."""
        stats = self.entries("stats").items()
        return next((name for name, stat in stats if meaning(stat.get("binds") or "") == role), None)

    def add_stat(
        self, identifier: str, label: str, formula: str | None = None, *, hints: bool = True
    ) -> None:
        """Adds a stat unless it is there. With `hints`, it warns if the ruleset seems to have it under another name."""
        if identifier in self.entries("stats"):
            return
        known = [] if self.is_new or not hints else [*self.compiled.class_values, *self.compiled.stats]
        near = get_close_matches(identifier, known, cutoff=0.75) or [
            name for name in known if identifier.startswith(f"{name}_")
        ]
        if near and identifier not in known:
            self.warnings.add(
                f"The column `{label}` is a new stat. If it is the ruleset's `{near[0]}`, call it that."
            )
        definition = {"default": 0} if formula is None else {"formula": formula}
        self.put(("stats", identifier), name_key(identifier, label) | definition)
