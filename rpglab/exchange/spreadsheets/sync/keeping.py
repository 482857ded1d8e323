"""What was written by hand, laid over a fresh import."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from rpglab.arguments import glimpse
from rpglab.exchange.spreadsheets.headings import as_id
from rpglab.exchange.spreadsheets.remarks import Remarks
from rpglab.exchange.spreadsheets.sync.history import ImportHistory
from rpglab.exchange.spreadsheets.sync.merging import Clash, Merger, in_merged_order
from rpglab.exchange.spreadsheets.sync.records import Data, changed_entries, made_by, places_of, with_values
from rpglab.schema.models.imports import ImportRecord
from rpglab.schema.readers.shapes import value_at
from rpglab.text import first_of_many, fold

# Sections whose entries one file makes and others then use, so that they outlast their file's need of them.
_SHARED = ("stats", "abilities", "functions")


def _words(value: Any) -> Iterator[str]:
    """Every key and text, and what a text begins by calling."""
    if isinstance(value, dict):
        yield from map(str, value)
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _words(inner)
    elif isinstance(value, str):
        yield value.partition("(")[0]


def _still_in_use(current: Data, result: Data) -> dict[tuple[str, ...], Any]:
    """The shared entries that the import would drop, although what remains names them."""
    dropped = {
        (section, name): entry
        for section in _SHARED
        for name, entry in (current.get(section) or {}).items()
        if name not in (result.get(section) or {})
    }
    if not dropped:
        return {}
    entries = (
        entry
        for section, part in result.items()
        if section != "tables" and isinstance(part, dict)
        for entry in part.values()
    )
    named = {fold(word) for entry in entries for word in _words(entry)}
    return {path: entry for path, entry in dropped.items() if fold(path[1]) in named}


def _value_text(value: Any) -> str:
    return "nothing" if value is None else f"`{value if isinstance(value, str) else glimpse(value)}`"


def clash_text(clash: Clash, winner: str) -> str:
    """Tells of a place that a file has changed in vain. `winner` is as in "you wrote"."""
    path = f"`{'.'.join(map(str, clash.path))}`"
    if clash.kept is None:
        return f"{path} has changed in the file, but it stays deleted."
    return f"{path} stays {_value_text(clash.kept)}, as {winner}. The file now has {_value_text(clash.passed_over)}."


def with_hand_work(history: ImportHistory, fresh: Data, warnings: Remarks) -> Data:
    """The fresh import, with all that was changed by hand since the last. `warnings` hears where the two disagree."""
    current = history.current
    merger = Merger()
    by_hand = {}
    for path, imported, now in changed_entries(history.as_imported, current):
        by_hand[path] = merger.merged(imported, now, value_at(fresh, path), path)
    result = with_values(fresh, by_hand)
    for clash in merger.clashes:
        warnings.add(clash_text(clash, "you wrote it"))
    if merger.leftovers:
        names = first_of_many([f"`{'.'.join(path)}`" for path in merger.leftovers], most=8)
        warnings.add(
            f"The file no longer has {names}. What you wrote there is kept, but without the file's part it may "
            "count for nothing, or have only default numbers. Move it to its new place, or delete it."
        )
    in_use = _still_in_use(current, result)
    if in_use:
        names = first_of_many([f"`{'.'.join(path)}`" for path in in_use], most=8)
        warnings.add(f"The file no longer has {names}, but other rules do, so that stays.")
    return with_values(result, in_use)


def warn_of_new_links(history: ImportHistory, result: Data, warnings: Remarks) -> None:
    """A table that is not read now may have a column or a cell for something that the rules have only now gained."""
    gained = {
        name
        for section in ("stats", "abilities")
        for name in result.get(section) or ()
        if name not in (history.current.get(section) or ())
    }
    for record in history.kept if gained else ():
        # Enemies keep what they could not use: such columns in their table, and such moves as `unmodelled`.
        unused = [
            [entry.get("columns"), entry.get("unmodelled")]
            for path, _, entry in places_of(record)
            if isinstance(entry, dict) and (path[0] != "tables" or not record.levels)
        ]
        names = sorted(gained.intersection(map(as_id, _words(unused))))
        if names:
            shown = first_of_many([f"`{name}`" for name in names])
            warnings.add(f"{record.file} was read before the rules had {shown}. Import it again to use that.")


def in_files_order(result: Data, current: Data, records: Sequence[ImportRecord]) -> Data:
    """Imported entries stand in the order of their rows, and those written by hand stay where they are."""
    ordered = dict(result)
    for section, entries in result.items():
        made = list(dict.fromkeys(made_by(records, section)))
        if made and isinstance(entries, dict) and current.get(section):
            earlier = current[section]
            others = [name for name in entries if name not in earlier and name not in made]
            order = in_merged_order(entries, [*earlier, *others], made)
            ordered[section] = {name: entries[name] for name in order}
    return ordered


def edits_between(current: Data, result: Data) -> dict[tuple[str, ...], Any]:
    """As `Ruleset.edit` takes them. A section goes whole only if it has emptied or its order has changed."""
    edits = {path: now for path, _, now in changed_entries(current, result)}
    for section, entries in result.items():
        earlier = current.get(section)
        if not (isinstance(entries, dict) and earlier) or entries is earlier:
            continue
        after_edits = [name for name in earlier | entries if name in entries]
        if not entries or after_edits != list(entries):
            edits = {path: value for path, value in edits.items() if path[0] != section}
            edits[section,] = entries or None
    return edits
