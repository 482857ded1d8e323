"""Which rules differ between two rulesets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, NamedTuple

from rpglab.engine import Ruleset, compiled_of
from rpglab.schema.document import Document
from rpglab.schema.merge import same
from rpglab.schema.readers.shapes import KeyPath, matching
from rpglab.schema.table_paths import KeyedRows


class Difference(NamedTuple):
    """One place at which two rulesets differ. `before` is None for what was added, and `after` for what was removed."""

    keys: KeyPath
    before: Any
    after: Any


class RuleChange(NamedTuple):
    """A `Difference` as users are shown it, under a dotted path."""

    path: str
    before: Any
    after: Any


def dotted(keys: KeyPath) -> str:
    return ".".join(map(str, keys))


def _list_differences(before: list[Any], after: list[Any], path: KeyPath) -> Iterator[Difference]:
    """An entry put into a list is one change, however many it moves along."""
    matcher = SequenceMatcher(None, [repr(entry) for entry in before], [repr(entry) for entry in after])
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        for was, now in zip_longest(range(start, end), range(new_start, new_end)):
            pair = None if was is None else before[was], None if now is None else after[now]
            yield from _differences(*pair, (*path, was if now is None else now))


def _row_differences(before: Any, after: Any, path: KeyPath) -> Iterator[Difference]:
    """Two tables' rows, matched by key. Nothing, if their keys cannot name them."""
    old, new = KeyedRows.of(before), KeyedRows.of(after)
    if not (old and new and old.are_nameable and new.are_nameable):
        return
    was, now = (dict(zip(rows.keys, rows.rows, strict=True)) for rows in (old, new))
    for key in was | now:
        if key in was and key in now:
            yield from _differences(old.cells(was[key]), new.cells(now[key]), (*path, key))
        else:
            yield Difference((*path, key), was.get(key), now.get(key))


def _differences(before: Any, after: Any, path: KeyPath) -> Iterator[Difference]:
    if same(before, after):
        return
    is_table = len(path) == 2 and path[0] == "tables"
    rows = list(_row_differences(before, after, path)) if is_table else []
    if rows:
        yield from _differences(before | {"rows": None}, after | {"rows": None}, path)
        yield from rows
        return
    # A class, a goal or a list's entry comes or goes as a whole. Anything else is told key by key.
    is_entry = bool(path) and (len(path) == 2 or isinstance(path[-1], int))
    # Inside an entry an empty mapping may mean something, as a goal's `hands: {}` does.
    given = after if before is None else before
    if not is_entry and None in (before, after) and isinstance(given, dict) and (given or len(path) == 1):
        before, after = before or {}, after or {}
    if isinstance(before, dict) and isinstance(after, dict):
        for key in dict.fromkeys([*before, *(matching(before, key) for key in after)]):
            yield from _differences(before.get(key), after.get(matching(after, key)), (*path, key))
    # A card's costs are told whole, since each belongs to its rank and none moves along.
    elif isinstance(before, list) and isinstance(after, list) and path[::2] != ("traits", "cost"):
        yield from _list_differences(before, after, path)
    elif str(before) != str(after) or None in (before, after):
        yield Difference(path, before, after)


def _comparable_data(document: Document, other: Document) -> dict[str, Any]:
    """A table's file counts by what is in it, not by where it is. The record of imports is no rule."""
    tables = dict(document.data.get("tables") or {})
    others = other.data.get("tables") or {}
    for name, table in tables.items():
        # An edit shares the tables that it leaves alone, and the cells that were read from their files.
        is_shared = table is others.get(name) and document.grids is other.grids
        file = table.get("file")
        if file and not is_shared:
            tables[name] = table | document.in_place_of_file(file)
    return document.data | {"tables": tables, "format": None, "imports": None}


def document_differences(old: Document, new: Document) -> list[Difference]:
    return list(_differences(_comparable_data(old, new), _comparable_data(new, old), ()))


def rule_differences(old: Ruleset, new: Ruleset) -> list[Difference]:
    return document_differences(compiled_of(old).document, compiled_of(new).document)


def rule_changes(old: Ruleset, new: Ruleset) -> list[RuleChange]:
    return [RuleChange(dotted(keys), before, after) for keys, before, after in rule_differences(old, new)]


def inherited(rules: Ruleset, path: Sequence[str | int]) -> Any:
    """What a class's value is while the class does not give it. None for any other path."""
    compiled = compiled_of(rules)
    if len(path) != 4 or (path[0], path[2]) != ("classes", "values") or path[1] not in compiled.spec.classes:
        return None
    given = rules.get(("classes", compiled.classes.root(str(path[1])), *path[2:]))
    return rules.get(("class_rules", *path[2:])) if given is None else given
