"""Characters, with a row for each: a named build with its class, level, scores and gear."""

from __future__ import annotations

import re

from rpglab.errors import did_you_mean
from rpglab.exchange.spreadsheets.kinds.growth import add_growth, take_rates
from rpglab.exchange.spreadsheets.kinds.levels import own_levels
from rpglab.exchange.spreadsheets.kinds.links import read_known_links, read_links
from rpglab.exchange.spreadsheets.mapping import MappedTable, NumberColumn, Role, TableKind
from rpglab.exchange.spreadsheets.target import Import
from rpglab.schema.models.ruleset import Settings

_ONE_CLASS = re.compile(r"^([^/]+) (\d+)$")


def _level_of(into: Import, name: str) -> int:
    """The level at which a build's bases hold, if another table has given them."""
    in_path = _ONE_CLASS.match(into.get("builds", name, "path") or "")
    return int(into.get("builds", name, "level") or (in_path[2] if in_path else 1))


def _read_choices(source: MappedTable, names: list[str], levels: list[int | None]) -> None:
    into = source.into
    for row, classes in enumerate(read_known_links(source, "class", "classes")):
        if len(classes) > 1:
            source.refuse(
                row, source.roles["class"], "A row has one class. Write other builds in the ruleset."
            )
        elif classes:
            into.claim(
                ("builds", names[row], "path"),
                f"{classes[0]} {levels[row]}" if levels[row] else classes[0],
            )
        elif levels[row]:
            into.claim(("builds", names[row], "level"), levels[row])
    for key, role, section in (("gear", "item", "items"), ("traits", "card", "traits")):
        for name, ids in zip(names, read_known_links(source, role, section), strict=True):
            if ids:
                into.claim(("builds", name, key), ids)
    for name, links in zip(names, read_links(source, "move", "abilities"), strict=True):
        for key, value in {"abilities": links.ids, "unmodelled": links.unknown}.items():
            if value:
                into.claim(("builds", name, key), value)
    source.write_texts("builds", names, "name", "description")


def _read_scores(source: MappedTable, names: list[str]) -> None:
    into = source.into
    # Beside classes, a new stat would be 0 for each of them.
    may_add = into.is_alone or (into.is_new and not into.entries("classes"))

    def is_score(column: NumberColumn) -> bool:
        return may_add or column.is_stat or bool(into.stat_like(column.source.heading))

    for column in source.matched_by_meaning(source.rest(formulas=True, is_needed=is_score)):
        if not (column.is_stat or may_add):
            hint = did_you_mean(column.id, into.entries("stats")).removesuffix("?")
            reason = "the ruleset has no such stat"
            source.leave_out(column.source, f"{reason}.{hint}" if hint else reason)
            continue
        into.add_stat(column.id, column.label)
        source.says(column.source, "the stat" if column.is_stat else "a new stat", column.id)
        into.claim_each("builds", names, ("stats", column.id), column.values)
        if None in column.values:
            into.warnings.add_at(
                source.table.place, f"Where `{column.source.title}` is empty, the stat keeps its default."
            )


def _apply(source: MappedTable) -> None:
    into = source.into
    names = source.ids("builds", source.key)
    levels = own_levels(source)
    rates = take_rates(source)
    _read_choices(source, names, levels)
    _read_scores(source, names)
    starts = [level or _level_of(into, name) for name, level in zip(names, levels, strict=True)]
    add_growth(source, rates, "builds", names, [f"max(0, level - {start})" for start in starts])
    into.top_level = max(*starts, Settings().max_level if rates and into.is_new else 1)
    if rates:
        # A build's curves end at its level, and growth is about the levels to come.
        top = into.top_level if into.is_new else into.compiled.settings.max_level
        for name in names:
            path = into.get("builds", name, "path")
            into.put(("builds", name, "level"), None if path else top)
            into.put(("builds", name, "path"), path and _ONE_CLASS.sub(r"\1", path))
        source.notes.append("Each character has its bases until the level in its row, and grows from there.")


ROSTER = TableKind(
    noun="a roster of characters",
    keys=("character", "name", "id"),
    key_becomes="the named build",
    roles={
        "name": Role("the build's `name`", "words", ("name", "character")),
        "description": Role("the build's `description`"),
        "class": Role("the class", "words"),
        "level": Role("the level"),
        "item": Role("the gear", "words"),
        "card": Role("the trait cards", "words"),
        "move": Role("the abilities", "words", ("features", "move")),
    },
    apply=_apply,
    rank=4,
)
