"""The places in a ruleset that a user names for tuning: by a knob's name, by a path, or by a path with `*` in it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from rpglab.analysis.changes.rule_changes import dotted, inherited
from rpglab.analysis.tuning.ranges import number_in
from rpglab.engine import Ruleset, compiled_of
from rpglab.errors import RulesetError, suggest
from rpglab.schema.models.ruleset import Knob
from rpglab.schema.readers.shapes import KeyPath, matching
from rpglab.schema.table_paths import KeyedRows, by_name

EVERY = "*"


class Target(NamedTuple):
    """One value of a ruleset."""

    # Its path as the ruleset's data has it, and as people would write it. They differ for a table's cell.
    keys: KeyPath
    named: KeyPath
    current: Any
    knob: Knob | None
    # None unless it is a number. As it is written, so that `1.0` is not `1`.
    number: float | None

    @property
    def text(self) -> str:
        return dotted(self.named)

    def name_for(self, typed: Any) -> str:
        """What a result calls it: as it was typed, unless that was a tuple or stood for many."""
        if stands_for_many(typed):
            return str(self.keys[1]) if self.knob else self.text
        return typed if isinstance(typed, str) else self.text


def typed_keys(typed: Any) -> KeyPath:
    if isinstance(typed, str):
        return tuple(typed.split("."))
    return typed if isinstance(typed, tuple) else ()


def stands_for_many(typed: Any) -> bool:
    return EVERY in typed_keys(typed)


class Targets:
    """Finds the values of one ruleset."""

    def __init__(self, rules: Ruleset) -> None:
        self._rules = rules
        self._compiled = compiled_of(rules)
        self._document = self._compiled.document

    def find(self, typed: Any) -> list[Target]:
        """The one value at a path, or all that there are at a path with `*` in it."""
        if not stands_for_many(typed):
            keys = self._keys_of(typed)
            return [self._target(keys, by_name(self._document.data, keys))]
        found = list(self._all_at((), typed_keys(typed)))
        if not found:
            raise RulesetError(f"There is nothing at `{dotted(typed_keys(typed))}` to tune.")
        return found

    def _keys_of(self, typed: Any) -> KeyPath:
        """A knob's path is the same however it is typed: by its name, with its section, or down to its `value`."""
        knobs = self._compiled.names.index["knobs"]
        if isinstance(typed, str):
            if knob := knobs.get(typed):
                return "knobs", knob
            if "." not in typed:
                raise RulesetError(
                    f'{knobs.complaint(typed)} Any other number needs its whole path, as in "stats.hp.default".'
                )
        path = self._document.resolved(typed)
        return path[:2] if path[0] == "knobs" and path[2:] == ("value",) else path

    def _target(self, keys: KeyPath, named: KeyPath) -> Target:
        is_knob = keys[0] == "knobs" and len(keys) == 2
        knob = self._compiled.spec.knobs.get(str(keys[1])) if is_knob else None
        if knob:
            return Target(keys, named, knob.value, knob, number_in(self._document.get((*keys, "value"))))
        current = self._current_value(keys)
        return Target(keys, named, current, None, number_in(current))

    def _current_value(self, keys: KeyPath) -> Any:
        """What the ruleset says at a path; or else what a class inherits there; or else the format's default."""
        value = self._document.get(keys)
        if value is None:
            value = inherited(self._rules, keys)
        if value is None:
            value = self._default_at(keys)
        if isinstance(value, dict | list | tuple):
            where = dotted(keys)
            first = next(iter(value), "") if isinstance(value, dict) else 0
            raise RulesetError(f"`{where}` holds more than one value. Name one, as in `{where}.{first}`.")
        return value

    @cached_property
    def _with_defaults(self) -> Any:
        return self._compiled.spec.model_dump(by_alias=True)

    def _default_at(self, keys: KeyPath) -> Any:
        """A path to nothing is refused: `edit` would make a misspelt class or value, and no candidate would matter."""
        value = self._with_defaults
        for depth, typed in enumerate(keys):
            inside: Any = dict(enumerate(value)) if isinstance(value, list | tuple) else value
            inside = inside if isinstance(inside, dict) else {}
            key = matching(inside, typed) if isinstance(typed, str) else typed
            if key not in inside:
                known = list(inside)
                if keys[2:depth] == ("values",):
                    known += self._compiled.class_values
                raise RulesetError(
                    f"There is nothing at `{dotted(keys[: depth + 1])}` to tune."
                    f"{suggest(str(key), map(str, known))} To tune something new, first add it with `edit`."
                )
            value = inside[key]
        return value

    def _all_at(self, head: KeyPath, rest: KeyPath) -> Iterator[Target]:
        """All that `rest` stands for inside `head`. Where none of the entries has it, the first one's error says so."""
        if EVERY not in rest:
            yield from self._if_its_own(self._keys_of((*head, *rest)))
            return
        star = rest.index(EVERY)
        before, after = (*head, *rest[:star]), rest[star + 1 :]
        if not before:
            raise RulesetError("A path cannot start with `*`. Name a section first, as in `knobs.*`.")
        section = self._document.resolved(before[:1])
        if section == ("tables",) and len(before) in (2, 3) and before[2:] != ("rows",):
            yield from self._cells(self._document.resolved(before[:2]), (*before[2:], EVERY, *after))
            return
        inside = self._document.get(before)
        if not isinstance(inside, dict | list):
            self._current_value(self._document.resolved(before))
            return
        refusals = []
        entries = range(len(inside)) if isinstance(inside, list) else list(inside)
        for key in entries:
            try:
                yield from list(self._all_at((*before, key), after))
            except RulesetError as refusal:
                refusals.append(refusal)
        if refusals and len(refusals) == len(entries):
            raise refusals[0]

    def _if_its_own(self, keys: KeyPath) -> Iterator[Target]:
        """A subclass follows its class, unless it has a value of its own."""
        target = self._target(keys, by_name(self._document.data, keys))
        is_subclass = keys[0] == "classes" and keys[1] in self._compiled.classes.parents
        if target.current is not None and not (is_subclass and self._document.get(keys) is None):
            yield target

    def _cells(self, table: KeyPath, typed: KeyPath) -> Iterator[Target]:
        """The cells that a row and a column stand for, of which one or both are `*`."""
        row, column = (*typed, EVERY)[:2]
        rows = KeyedRows.of(self._document.get(table))
        if file := self._document.get((*table, "file")):
            raise RulesetError(
                f"The table `{table[1]}` has its rows in {Path(file).name}, so they cannot be tuned. "
                "`safe_range` says what each of them may be."
            )
        if rows is None or row != EVERY:
            # This refuses a table or a row that is not there.
            place = int(self._document.resolved((*table, row))[3])
        assert rows is not None
        columns = [column] if column != EVERY else [name for name in rows.columns if name != rows.key]
        names = rows.keys
        are_nameable = rows.are_nameable
        for at in range(len(names)) if row == EVERY else [place]:
            for name in columns:
                inside = rows.cell_path(at, [name], table)
                heading = rows.columns[inside[2]] if isinstance(inside[2], int) else inside[2]
                keys = (*table, *inside)
                named = (*table, names[at], heading) if are_nameable and heading != rows.key else keys
                cell = self._document.get(keys)
                yield Target(keys, named, cell, None, number_in(cell))


def with_rows_written_out(rules: Ruleset, typed: Any) -> Ruleset:
    """The rules with the rows of a table's file in the table itself, if the path is to one of its cells."""
    document = compiled_of(rules).document
    keys = typed_keys(typed)
    with suppress(RulesetError):
        table = document.resolved(keys[:2])
        if len(keys) > 2 and table[0] == "tables" and (file := document.get((*table, "file"))):
            written = document.in_place_of_file(file)
            return rules.edit({(*table, key): value for key, value in written.items()})
    return rules
