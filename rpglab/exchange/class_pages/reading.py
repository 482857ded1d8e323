"""The edits that one class's table and page come to, while they are being gathered."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from rpglab.engine import (
    CompiledRules,
    FoundPhrase,
    ResolvedBuild,
    compile_on_trial,
    evaluator_at,
    filled,
    filled_path,
    number_column,
    query,
    resolve_choices,
)
from rpglab.errors import Error
from rpglab.exchange.class_pages.tables import ClassTable
from rpglab.exchange.column_use import ColumnUse
from rpglab.schema.models.characters import Character
from rpglab.schema.models.phrases import Phrase
from rpglab.schema.readers.shapes import folded, value_at

# A place in the ruleset, or in a class.
Keys = tuple[str, ...]
PICKS = ("learning", "picks")


class Doubt(NamedTuple):
    """A question that stands for as long as the class has the values that were assumed."""

    text: str
    assumed: dict[Keys, Any]


def phrases_in(compiled: CompiledRules, *places: str) -> list[Phrase]:
    """The ruleset's phrases that are looked for in any of these places, in its order."""
    return [phrase for phrase in compiled.spec.phrases.values() if phrase.found_in in places]


def compiled_with(
    compiled: CompiledRules, data: Mapping[str, Any], changes: Mapping[Keys, Any]
) -> CompiledRules:
    """Some data with changes, compiled on trial. `compiled` is of much the same data."""
    document = compiled.document
    # With `before`, only the entries that differ are validated again.
    before = None if document.problems else (document.data, compiled.spec)
    current = replace(document, data=dict(data), before=before)
    return compile_on_trial(current.edit(changes) if changes else current, compiled)


def is_bundled(compiled: CompiledRules, section: str, name: str) -> bool:
    """Whether an entry comes from a bundled game, whatever has been changed in it since."""
    return folded((section, name)) in compiled.document.bundled_keys


def lone_build(compiled: CompiledRules, name: str, last_level: int) -> ResolvedBuild:
    """The class alone, up to its last level or the game's."""
    level = min(last_level, compiled.classes.top_level(name))
    return resolve_choices(compiled, Character.model_validate({"path": {name: level}}))


def numbers_by_level(compiled: CompiledRules, name: str, last_level: int, formula: str) -> list[float] | None:
    """A stat or a formula for the class alone, from level 1 on. None if it cannot be worked out."""
    try:
        build = lone_build(compiled, name, last_level)
        evaluator = evaluator_at(compiled, build, range(1, build.level + 1))
        return list(number_column(evaluator, query(compiled, formula).work, formula))
    except Error:
        return None


def counts_for(compiled: CompiledRules, table: ClassTable, phrase: Phrase) -> bool:
    """Whether a phrase's `when` holds. One that reads something which the game has deleted does not."""
    if phrase.when is None:
        return True
    numbers = numbers_by_level(compiled, table.id, table.last_level, phrase.when)
    return bool(numbers and numbers[-1])


@dataclass
class ClassReading:
    """What has been read of one class so far.

    `data` is the ruleset that the class goes into, and is never changed here. `compiled` is that
    ruleset from before the table's classes were filled in, and serves to find entries by name.
    """

    compiled: CompiledRules
    data: Mapping[str, Any]
    table: ClassTable
    # The result: new values by path.
    changes: dict[Keys, Any] = field(default_factory=dict)
    # By heading.
    columns: dict[str, ColumnUse] = field(default_factory=dict)
    # The phrases that were found, and the places in the class that its page has filled.
    found: list[Phrase] = field(default_factory=list)
    from_page: list[Keys] = field(default_factory=list)
    # What was read, and what was assumed or left out.
    notes: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)

    def own(self, *keys: str) -> Keys:
        """A path inside the class."""
        return ("classes", self.table.id, *keys)

    def get(self, *path: str) -> Any:
        """What stands at a path by now, or None."""
        return self.changes[path] if path in self.changes else self.earlier(*path)

    def earlier(self, *path: str) -> Any:
        """What stood at a path before the changes, or None."""
        return value_at(self.data, path)

    def on_trial(self, more: Mapping[Keys, Any] | None = None) -> CompiledRules:
        """The rules with the changes so far, and with some more."""
        return compiled_with(self.compiled, self.data, {**self.changes, **(more or {})})

    def _is_possible(self, entry: Any) -> bool:
        """False for a modifier of a stat, or a pick from lists, that the game has deleted."""
        if not isinstance(entry, dict):
            return True
        has_stat = "stat" not in entry or self.compiled.names.index["stats"].get(entry["stat"])
        return bool(has_stat) and self._has_options(entry.get("lists"))

    def _has_options(self, lists: Any) -> bool:
        labels = [lists] if isinstance(lists, str) else lists or []
        return all(self.compiled.abilities_called(label) for label in labels)

    def add(self, keys: Keys, entries: list[Any]) -> None:
        """Appends to a list in the class. Of two picks with one label, the earlier stays."""
        present = list(self.get(*self.own(*keys)) or ())
        for entry in filter(self._is_possible, entries):
            labels = [each.get("label") for each in present] if keys == PICKS else []
            if entry not in present and not (labels and entry.get("label") in labels):
                present.append(entry)
        self.changes[self.own(*keys)] = present

    def _changes_of(self, found: FoundPhrase) -> Iterator[Keys]:
        phrase, blanks = found
        for dotted, template in phrase.sets.items():
            keys = filled_path(dotted, blanks)
            value = filled(template, blanks)
            is_possible = keys != ("lists",) or self._has_options(value)
            # A column that names a class value outright says more than any phrase.
            is_taken = self.own(*keys) in self.changes or (
                self.table.is_new and self.get(*self.own(*keys)) is not None
            )
            if is_possible and not is_taken:
                self.changes[self.own(*keys)] = value
                yield keys
        for dotted, template in phrase.adds.items():
            keys = filled_path(dotted, blanks)
            value = filled(template, blanks)
            self.add(keys, value if isinstance(value, list) else [value])
            yield keys

    def apply(self, found: FoundPhrase) -> list[Keys]:
        """Makes a phrase's changes, but for what an earlier phrase has set. It returns their places in the class."""
        changed = list(self._changes_of(found))
        self.found.append(found.phrase)
        if found.phrase.note and found.phrase.note not in self.cautions:
            self.cautions.append(found.phrase.note)
        return changed
