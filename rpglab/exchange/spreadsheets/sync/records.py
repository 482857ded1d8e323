"""What an import wrote, kept so that it can be taken out and laid on again."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from rpglab.exchange.spreadsheets.sync.merging import Merger
from rpglab.schema.merge import same
from rpglab.schema.models.imports import ImportRecord
from rpglab.schema.readers.layers import with_table_files
from rpglab.schema.readers.shapes import value_at

Data = dict[str, Any]
# A place that an import wrote, what stood there before, and what it wrote. None stands for nothing.
Written = tuple[tuple[str, ...], Any, Any]


def _are_both_mappings(path: tuple[str, ...], before: Any, after: Any) -> bool:
    """Whether a change is told key by key. A table goes whole, since its rows mean nothing without its columns."""
    return isinstance(before, dict) and isinstance(after, dict) and (len(path), path[0]) != (2, "tables")


def _pruned(path: tuple[str, ...], before: Any, after: Any) -> tuple[Any, Any]:
    """Both values, less the keys in which they agree."""
    if not _are_both_mappings(path, before, after):
        return before, after
    changed = [key for key in before | after if not same(before.get(key), after.get(key))]
    pairs = {key: _pruned((*path, key), before.get(key), after.get(key)) for key in changed}
    was = {key: pair[0] for key, pair in pairs.items() if pair[0] is not None}
    return was, {key: pair[1] for key, pair in pairs.items() if pair[1] is not None}


def changed_entries(before: Data, after: Data) -> Iterator[Written]:
    """Each entry that differs, or each key of a part such as `settings`, or the ruleset's own `name`."""
    for section in before | after:
        was, now = before.get(section), after.get(section)
        if was is now:
            continue
        if not isinstance(was or now, dict):
            if not same(was or None, now or None):
                yield (section,), was, now
            continue
        was, now = was or {}, now or {}
        yield from (
            ((section, key), was.get(key), now.get(key))
            for key in was | now
            if not same(was.get(key), now.get(key))
        )


def recorded(about: ImportRecord, before: Data, after: Data) -> ImportRecord:
    """The record with what turned one state of the data into the other."""
    # A table's file is named as it was typed, and not by where it lies on this computer.
    before = with_table_files(before, lambda file: getattr(file, "typed", file))
    after = with_table_files(after, lambda file: getattr(file, "typed", file))
    texts: tuple[dict[str, str], dict[str, str]] = ({}, {})
    for path, was, now in changed_entries(before, after):
        for by_path, value in zip(texts, _pruned(path, was, now), strict=True):
            if value is not None:
                by_path[".".join(path)] = json.dumps(value, ensure_ascii=False)
    return about.model_copy(update={"replaced": texts[0], "wrote": texts[1]})


def _places(path: tuple[str, ...], before: Any, after: Any) -> Iterator[Written]:
    if not _are_both_mappings(path, before, after):
        yield path, before, after
        return
    for key in before | after:
        yield from _places((*path, key), before.get(key), after.get(key))


def places_of(record: ImportRecord) -> Iterator[Written]:
    """Each place that an import wrote."""
    for key in record.wrote | record.replaced:
        before, after = (json.loads(texts.get(key, "null")) for texts in (record.replaced, record.wrote))
        yield from _places(tuple(key.split(".", 1)), before, after)


def made_by(records: Iterable[ImportRecord], section: str) -> list[str]:
    """The ids of the entries of a section that some imports made, in order."""
    prefix = f"{section}."
    return [
        key.removeprefix(prefix)
        for record in records
        for key in record.wrote
        if key.startswith(prefix) and key not in record.replaced
    ]


def with_values(data: Data, values: Mapping[tuple[str, ...], Any]) -> Data:
    """A copy with each value at its path. None deletes."""
    changed = dict(data)
    deeper: dict[str, dict[tuple[str, ...], Any]] = {}
    for (key, *rest), value in values.items():
        if rest:
            deeper.setdefault(key, {})[tuple(rest)] = value
        elif value is None:
            changed.pop(key, None)
        else:
            changed[key] = value
    for key, inner in deeper.items():
        if isinstance(data.get(key), dict):
            changed[key] = with_values(data[key], inner)
        elif made := with_values({}, inner):
            changed[key] = made
    return changed


def taken_out(data: Data, record: ImportRecord) -> Data:
    """The data as it was before an import, at each place that the import wrote."""
    return with_values(data, {path: before for path, before, _ in places_of(record)})


def lost_entries(data: Data, record: ImportRecord) -> list[str]:
    """The entries that an import only added to, and that the data no longer has."""
    paths = (tuple(key.split(".", 1)) for key in record.replaced if record.replaced[key].startswith("{"))
    return [".".join(path) for path in paths if path[0] != "tables" and value_at(data, path) is None]


def laid_on(data: Data, record: ImportRecord, merger: Merger | None = None) -> Data:
    """The data with an import's changes made again, without its file. It does not bring a lost entry back."""
    merger = merger or Merger()
    lost = lost_entries(data, record)
    places = (place for place in places_of(record) if ".".join(place[0][:2]) not in lost)
    return with_values(
        data,
        {path: merger.merged(before, after, value_at(data, path), path) for path, before, after in places},
    )
