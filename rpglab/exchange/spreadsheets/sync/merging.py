"""Two sets of changes to one ruleset's data, put together."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from typing import Any, NamedTuple

from rpglab.schema.merge import same
from rpglab.schema.models.entities import MODIFIER_KINDS
from rpglab.schema.table_paths import KeyedRows
from rpglab.text import fold, loose


class Clash(NamedTuple):
    """A place that both sides have changed. None stands for what is not there."""

    path: tuple[str, ...]
    kept: Any
    passed_over: Any


def in_merged_order(keys: Iterable[Any], kept: Sequence[Any], new: Sequence[Any]) -> list[Any]:
    """The keys in the order of `kept`, except that those of `new` take its order among themselves."""
    present = set(keys)
    block = [key for key in new if key in present]
    staying = present.difference(block)
    order = []
    end = None
    waiting = iter(block)
    for key in kept:
        if key in staying:
            order.append(key)
        else:
            # A key of `new` takes this place, whichever key had it.
            order += islice(waiting, 1)
            end = len(order)
    end = len(order) if end is None else end
    return [*order[:end], *waiting, *order[end:]]


def _keyed(entries: Sequence[Any], old: dict[Any, Any]) -> dict[Any, Any]:
    """A list's entries by what they are about. One that is as it was keeps its key, wherever it has moved to."""
    free = dict(old)
    keys = []
    for entry in entries:
        key = next((key for key, was in free.items() if same(was, entry)), None)
        keys.append(key)
        free.pop(key, None)
    for at, entry in enumerate(entries):
        numbered = ((_about(entry), number) for number in count())
        keys[at] = keys[at] or next(key for key in numbered if key not in keys)
    return dict(zip(keys, entries, strict=True))


def _about(entry: Any) -> object:
    """A modifier is still the same one with another amount, and so is a feature at another level."""
    if isinstance(entry, dict) and "ability" in entry:
        return fold(str(entry["ability"]))
    if isinstance(entry, dict) and "stat" in entry:
        return fold(str(entry["stat"])), *(kind for kind in MODIFIER_KINDS if kind in entry)
    return fold(repr(entry))


def _granted(features: list[dict[str, Any]] | None) -> list[dict[str, Any]]:
    return [
        {"ability": name, "level": feature["level"]}
        for feature in features or ()
        for name in feature["abilities"]
    ]


def _settings(table: dict[str, Any] | None) -> dict[str, Any]:
    return {key: value for key, value in (table or {}).items() if key not in ("columns", "rows")}


def _cells(table: KeyedRows | None) -> dict[str, dict[str, Any]]:
    """By row and column, in forms that ignore how they are spelt."""
    if table is None:
        return {}
    rows = (table.cells(row) for row in table.rows)
    return {fold(str(row[table.key])): {loose(name): cell for name, cell in row.items()} for row in rows}


@dataclass
class Merger:
    """Finds what one side has changed since `old`, and makes those changes to `new`. That side wins a clash."""

    clashes: list[Clash] = field(default_factory=list)
    # The entries and rows that `new` no longer has, and that stay for the sake of what the winning side put in them.
    leftovers: list[tuple[str, ...]] = field(default_factory=list)

    def merged(self, old: Any, kept: Any, new: Any, path: tuple[str, ...] = ()) -> Any:
        """None stands for what is not there, in the arguments and in the result."""
        if same(old, kept):
            return new
        if same(old, new) or same(kept, new):
            return kept
        is_gone = new is None and old is not None and kept is not None
        if is_gone and len(path) == 2:
            self.leftovers.append(path)
            # Half a table or a card with no cost would not load.
            if path[0] in ("tables", "traits"):
                return kept
        if len(path) == 2 and path[0] == "tables":
            table = self._merged_table(old, kept, new, path)
            if table is not None:
                return table
        elif _are_all(dict, old, kept, new) and (kept is not None or len(path) != 2):
            return self._merged_mapping(old or {}, kept or {}, new or {}, path) or (
                None if None in (kept, new) else {}
            )
        elif _are_all(list, old, kept, new) and path[-1] != "cost":
            merge = self._merged_features if path[-1] == "features" else self._merged_list
            return merge(old, kept, new, path) or None
        self.clashes.append(Clash(path, kept, new))
        return kept

    def _merged_mapping(
        self, old: dict[Any, Any], kept: dict[Any, Any], new: dict[Any, Any], path: tuple[str, ...]
    ) -> dict[Any, Any]:
        values = {
            key: self.merged(old.get(key), kept.get(key), new.get(key), (*path, key)) for key in kept | new
        }
        present = [key for key, value in values.items() if value is not None]
        return {key: values[key] for key in in_merged_order(present, list(kept), list(new))}

    def _merged_whole(self, old: Any, kept: Any, new: Any, path: tuple[str, ...]) -> Any:
        """As `merged`, for a value that is not taken apart."""
        if same(old, kept):
            return new
        if not (same(old, new) or same(kept, new)):
            self.clashes.append(Clash(path, kept, new))
        return kept

    def _merged_list(self, old: Any, kept: Any, new: Any, path: tuple[str, ...]) -> list[Any]:
        was = _keyed(old or (), {})
        ours = _keyed(kept or (), was)
        theirs = _keyed(new or (), was)
        values = {
            key: self._merged_whole(was.get(key), ours.get(key), theirs.get(key), path)
            for key in ours | theirs
        }
        present = [key for key, value in values.items() if value is not None]
        return [values[key] for key in in_merged_order(present, list(ours), list(theirs))]

    def _merged_features(self, old: Any, kept: Any, new: Any, path: tuple[str, ...]) -> list[Any]:
        was, ours, theirs = map(_granted, (old, kept, new))
        by_level: dict[Any, list[Any]] = {}
        for feature in self._merged_list(was, ours, theirs, path):
            by_level.setdefault(int(feature["level"]), []).append(feature["ability"])
        return [{"level": level, "abilities": by_level[level]} for level in sorted(by_level)]

    def _merged_table(self, old: Any, kept: Any, new: Any, path: tuple[str, ...]) -> dict[str, Any] | None:
        """Cell by cell. None unless each side holds its own rows."""
        was, ours, theirs = map(KeyedRows.of, (old, kept, new))
        if ours is None or theirs is None:
            return None
        columns = self._merged_list(was.columns if was else None, ours.columns, theirs.columns, path)
        old_rows, our_rows, their_rows = map(_cells, (was, ours, theirs))
        for name in ours.columns:
            cells = ((old_rows.get(key), row) for key, row in our_rows.items())
            is_changed = any(row and not same(row.get(loose(name)), own[loose(name)]) for row, own in cells)
            if is_changed and name not in columns and name != ours.key:
                self.leftovers.append((*path, name))
                columns.append(name)
                for key in old_rows.keys() & their_rows.keys():
                    their_rows[key][loose(name)] = old_rows[key].get(loose(name))
        key_column = loose(theirs.key)
        for rows, table in ((old_rows, was), (our_rows, ours)):
            # The key column may have got another heading.
            for row in rows.values():
                row[key_column] = row[loose(table.key)] if table else None
        merged = {
            key: self._merged_row(
                old_rows.get(key), our_rows.get(key), their_rows.get(key), columns, path, key_column
            )
            for key in our_rows | their_rows
        }
        present = [key for key, row in merged.items() if row is not None]
        order = in_merged_order(present, list(our_rows), list(their_rows))
        settings = self._merged_mapping(_settings(old), _settings(kept), _settings(new), path)
        return settings | {"columns": columns, "rows": [merged[key] for key in order]}

    def _merged_row(
        self, old: Any, kept: Any, new: Any, columns: Collection[str], path: tuple[str, ...], key_column: str
    ) -> list[Any] | None:
        place = (*path, str((kept or new)[key_column]))
        if kept is None and old is not None:
            if not same(old, new):
                self.clashes.append(Clash(place, None, list(new.values())))
            return None
        if new is None and old is not None:
            if all(same(old.get(name), cell) for name, cell in kept.items()):
                return None
            self.leftovers.append(place)
        if kept is None or new is None:
            return [(kept or new).get(loose(name)) for name in columns]
        return [
            self._merged_whole(
                (old or {}).get(loose(name)), kept.get(loose(name)), new.get(loose(name)), (*place, name)
            )
            for name in columns
        ]


def _are_all(kind: type, *values: Any) -> bool:
    return all(value is None or isinstance(value, kind) for value in values)
