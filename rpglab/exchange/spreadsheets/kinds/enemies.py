"""Enemies, with a row for each; or what an enemy has at each level or challenge rating."""

from __future__ import annotations

from typing import Any, NamedTuple

from rpglab.exchange.spreadsheets.headings import as_formula_name, as_id, meaning
from rpglab.exchange.spreadsheets.kinds.enemy_tables import store_table
from rpglab.exchange.spreadsheets.kinds.growth import fight_with_mean_health, has_growth
from rpglab.exchange.spreadsheets.kinds.links import read_links
from rpglab.exchange.spreadsheets.mapping import MappedTable, NumberColumn, Role, TableKind
from rpglab.exchange.spreadsheets.tables import SourceColumn
from rpglab.formula.notation import spelt
from rpglab.schema.models.fields import number_or_none
from rpglab.schema.models.ruleset import MAX_LEVEL
from rpglab.text import first_of_many, fold, joined

# What a stat can bind, with the key of `combat` that would take its place and the headings that mean it.
_BINDINGS = {
    "health": ("health", ("health",)),
    "attack": ("damage", ("attack", "damage")),
    "defence": ("damage", ("defence",)),
}
# The keys of an enemy that a column with this meaning gives.
_OWN_KEYS = {
    "level": "the enemy's level",
    "experience": "the experience that it gives",
    "money": "the money that it gives",
}


class _StoredTable(NamedTuple):
    """The enemies as they now stand in the ruleset's `tables`."""

    id: str
    keys: list[Any]
    # What each column that is kept is called there.
    names: dict[SourceColumn, str]
    numbers: list[NumberColumn]

    def cell(self, column: SourceColumn) -> str:
        """How an entry of `enemies` reads a column."""
        return spelt(f"row.{self.names[column]}")

    def lookup(self, column: NumberColumn, key: str) -> str:
        return f"{spelt(f'{self.id}.{self.names[column.source]}')}({key})"


def _column_name(heading: str, identifier: str) -> str:
    """A column, unlike a stat, may have a reserved name such as `level`."""
    return "level" if meaning(heading) == "level" else identifier.removeprefix("col_") or identifier


def _is_by_level(source: MappedTable) -> bool:
    return source.key.meaning in ("level", "challenge") and any(map(number_or_none, source.key.cells))


def _keys(source: MappedTable) -> list[Any]:
    """What each row is looked up by: numbers if the rows go by level or all have one, and otherwise names."""
    column = source.key
    numbers = list(map(number_or_none, column.cells))
    by_number = _is_by_level(source) or None not in numbers
    keys: list[Any] = list(numbers if by_number else column.cells)
    first_rows: dict[object, int] = {}
    for row, key in enumerate(keys):
        if key is None:
            wanted = "a number" if by_number else "a name"
            source.refuse(
                row, column, f"This row needs {wanted}. Give it one, or leave it out with `skip_rows`."
            )
            continue
        first = first_rows.setdefault(key if by_number else fold(key), row)
        if first != row:
            source.refuse_twin(row, first, column)
    return keys


def _own_key(column: NumberColumn) -> str | None:
    """The key of an enemy that a column gives. A level must be a whole one in every row."""
    meant = column.source.meaning
    are_levels = all(isinstance(value, int) and 1 <= value <= MAX_LEVEL for value in column.values)
    return meant if meant in _OWN_KEYS and (meant != "level" or are_levels) else None


def _binding(column: NumberColumn) -> str | None:
    return next((role for role, (_, words) in _BINDINGS.items() if column.source.meaning in words), None)


def _is_rolled_health(column: NumberColumn) -> bool:
    return _binding(column) == "health" and any(isinstance(value, str) for value in column.values)


def _stats(source: MappedTable, columns: list[NumberColumn]) -> dict[str, NumberColumn]:
    """By stat, the column that gives it. With no game to go into, the columns make the stats."""
    into = source.into
    stats = {}
    for column, matched in zip(columns, source.matched_by_meaning(columns), strict=True):
        rivals = [each for each in columns if _binding(each) == _binding(column)]
        bound = into.bound_stat(_binding(column) or "none") if len(rivals) == 1 else None
        stat = matched.id if matched.is_stat else bound
        # A default of 0 in place of an empty cell would mislead, except that a fight needs its stats.
        can_be_new = into.is_alone and (None not in column.values or _binding(column))
        # Classes that have no defence have none, whereas enemies would lose theirs without a stat for it.
        is_only_theirs = into.is_new and not into.is_alone and _binding(column) == "defence" and not stat
        can_be_new = can_be_new or (is_only_theirs and "attack" in map(_binding, columns))
        if _own_key(column) == "level" or not (stat or can_be_new) or stat in stats:
            continue
        source.says(column.source, "the stat" if stat else "a new stat", stat or column.id)
        if not stat and not _is_by_level(source):
            into.add_stat(column.id, column.label)
            into.put(("stats", column.id, "hidden"), is_only_theirs or None)
        stats[stat or column.id] = column
    return stats


def _bind(source: MappedTable, stats: dict[str, NumberColumn]) -> None:
    """Where the ruleset does not say how fights go, the headings do."""
    into = source.into
    assumed: list[str] = []
    for role, (combat_key, _) in _BINDINGS.items():
        candidates = [stat for stat, column in stats.items() if _binding(column) == role]
        is_settled = into.bound_stat(role) or into.get("combat", combat_key) or into.get("combat", "contest")
        is_idle = role == "defence" and "attack" not in assumed
        if len(candidates) == 1 and not (is_settled or is_idle or into.get("stats", candidates[0], "binds")):
            into.put(("stats", candidates[0], "binds"), role)
            assumed.append(role)
    if "health" in assumed and has_growth(into):
        fight_with_mean_health(source, str(into.bound_stat("health")))
    if "attack" in assumed:
        less = f" less the foe's `{into.bound_stat('defence')}`" if "defence" in assumed else ""
        source.notes.append(
            f"In a fight, each hit deals `{into.bound_stat('attack')}`{less}. `combat.damage` can say otherwise."
        )
    lacking = [
        f"`{role.title()}`"
        for role, (combat_key, _) in _BINDINGS.items()
        if role != "defence" and not into.get("combat", combat_key) and into.bound_stat(role) not in stats
    ]
    if lacking and not into.get("combat", "contest"):
        source.notes.append(
            f"To fight with numbers of their own, they need {joined(lacking)}. Add that, or `rename` a column."
        )


def _warn_of_gaps(source: MappedTable, table: _StoredTable, stats: dict[str, NumberColumn]) -> None:
    for column in stats.values():
        lacking = [str(key) for key, value in zip(table.keys, column.values, strict=True) if value is None]
        if lacking:
            source.into.warnings.add_at(
                source.table.place,
                f"`{column.source.title}` is empty for `{first_of_many(lacking)}`, who cannot fight without it.",
            )


def _add_as_foes(source: MappedTable, table: _StoredTable, stats: dict[str, NumberColumn]) -> None:
    into = source.into
    entry = ("enemies", table.id)
    into.put((*entry, "table"), table.id)
    for key, becomes in _OWN_KEYS.items():
        column = next((each for each in table.numbers if _own_key(each) == key), None)
        if column and None not in column.values:
            into.put((*entry, key), table.cell(column.source))
            source.says(column.source, becomes)
    for key in ("name", "description"):
        if key in source.roles:
            into.put((*entry, key), f"row.{table.names[source.roles[key]]}")
    for stat, column in stats.items():
        cell = table.cell(column.source)
        if _is_rolled_health(column):
            source.notes.append(f"Where `{column.source.title}` is a roll, the enemy has its mean.")
            cell = f"round(mean({cell}))"
        into.put((*entry, "stats", stat), cell)
    for name, links in zip(table.keys, read_links(source, "move", "abilities"), strict=True):
        into.extend(("enemies", str(name), "abilities"), links.ids)
        into.extend(("enemies", str(name), "unmodelled"), links.unknown)
    _bind(source, stats)
    _warn_of_gaps(source, table, stats)


def _key_in_formula(key: object) -> str | None:
    """A key as a formula writes it. None if it has both kinds of quote."""
    if not isinstance(key, str):
        return str(key)
    return next((f"{sign}{key}{sign}" for sign in "'\"" if sign not in key), None)


def _add_as_builds(source: MappedTable, table: _StoredTable, stats: dict[str, NumberColumn]) -> None:
    """With no game to go into, the enemies themselves are what there is to compare.

    Builds that have their names already are made to read the table too, so that each number stands once.
    """
    into = source.into
    levels = next((column.values for column in table.numbers if _own_key(column) == "level"), None)
    for row, (key, own_name) in enumerate(zip(table.keys, source.texts("name"), strict=True)):
        name = key if isinstance(key, str) else f"{own_name or source.key.heading} {key}"
        is_wanted = into.is_alone or into.get("builds", as_id(name), "stats")
        if not (is_wanted and as_id(name)) or any(column.values[row] is None for column in stats.values()):
            continue
        build = into.entry("builds", name, source.places[row])
        quoted = _key_in_formula(key)
        for stat, column in stats.items():
            into.put(
                ("builds", build, "stats", stat),
                table.lookup(column, quoted) if quoted else column.values[row],
            )
        if levels and into.is_alone:
            into.put(("builds", build, "level"), levels[row])
            into.top_level = max(into.top_level, int(levels[row] or 1))


def _add_as_curve(source: MappedTable, table: _StoredTable) -> None:
    into = source.into
    if min(table.keys) <= 1 <= max(table.keys) <= MAX_LEVEL:
        for stat, column in _stats(source, table.numbers).items():
            into.add_stat(stat, column.label, table.lookup(column, "level"))
        into.top_level = int(max(table.keys))
        build = into.entry("builds", source.options.name or table.id, source.table.place)
        into.put(("builds", build, "level"), into.top_level)


def _column_names(source: MappedTable, columns: list[NumberColumn]) -> dict[SourceColumn, str]:
    """What each column that is kept is called in the table: the key, the numbers, and then the words."""
    names = {source.key: _column_name(source.key.heading, as_id(source.key.heading)) or "key"}
    for column in columns:
        typed = as_formula_name(column.source.heading)
        name = _column_name(column.source.heading, typed if column.is_stat else column.id)
        names[column.source] = name if name not in names.values() else f"{name}_{column.source.number}"
    for other, use in source.uses.items():
        name = as_id(other.heading)
        has_role = other in (source.roles.get("name"), source.roles.get("description"))
        is_kept = has_role or (use.is_notable and not other.faults)
        if is_kept and name and other not in names:
            names[other] = name if name not in names.values() else f"{name}_{other.number}"
    return names


def _apply(source: MappedTable) -> None:
    into = source.into
    keys = _keys(source)

    def is_needed(column: NumberColumn) -> bool:
        return (
            into.is_alone or column.is_stat or bool(_binding(column) or into.stat_like(column.source.heading))
        )

    columns = source.rest(is_needed=is_needed)
    names = _column_names(source, columns)
    values = {column.source: column.values for column in columns} | {source.key: keys}
    for column, name in names.items():
        if column is not source.key and column not in source.roles.values():
            source.says(column, "the table's column", name)
    if None in keys:
        return
    rows = [list(row) for row in zip(*(values.get(column, column.cells) for column in names), strict=True)]
    match = "step" if _is_by_level(source) else "exact"
    identifier = store_table(source, {"match": match, "columns": list(names.values()), "rows": rows})
    table = _StoredTable(identifier, keys, names, columns)
    if _is_by_level(source):
        if columns:
            source.notes.append(f"Formulas read it as in `{table.lookup(columns[0], 'level')}`.")
        if into.is_alone:
            _add_as_curve(source, table)
        return
    stats = _stats(source, columns)
    _add_as_builds(source, table, stats)
    if stats:
        _add_as_foes(source, table, stats)
    else:
        source.notes.append(
            "They cannot fight, since no column is a stat of this ruleset. `rename` those that are."
        )


ENEMIES = TableKind(
    noun="enemies",
    keys=("enemy", "name", "id", "challenge", "level"),
    key_becomes="the enemy",
    roles={
        "name": Role("the enemy's `name`", "words", ("enemy", "name")),
        "description": Role("the enemy's `description`", "words"),
        "move": Role("the enemy's abilities", "words", ("move", "features")),
    },
    apply=_apply,
    rank=5,
)
