"""The columns of a class table that the ruleset's phrases know, such as those of its slots."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

from rpglab.analysis.wording import levels_text
from rpglab.engine import CompiledRules, FormulaPart, FoundPhrase, PhraseText, filled_path
from rpglab.exchange.class_pages.reading import ClassReading, Doubt, numbers_by_level, phrases_in
from rpglab.exchange.class_pages.tables import LevelColumn, set_while_alone
from rpglab.exchange.column_use import ColumnUse
from rpglab.formula.notation import spelt
from rpglab.schema.models.phrases import TABLE_BLANKS, Phrase
from rpglab.text import joined


class KnownColumn(NamedTuple):
    found: FoundPhrase
    # The stat that it shows, if its phrase has `stats`.
    stat: str = ""


def known_column(compiled: CompiledRules, heading: str) -> KnownColumn | None:
    """The first of the ruleset's phrases that knows a heading."""
    phrases = phrases_in(compiled, "column")
    text = PhraseText(compiled, heading, is_page=True)
    find_stat = compiled.names.index["stats"].get
    for phrase in phrases:
        blanks = text.as_a_whole(phrase.say, phrase.group)
        if blanks is not None and not phrase.stats:
            return KnownColumn(FoundPhrase(phrase, blanks))
        # A column may also have the very name of one of the stats.
        number = None if blanks is None else blanks.get("{number}", 1)
        for place, stat in enumerate(map(find_stat, phrase.stats), 1):
            if stat and (place == number or stat == find_stat(heading)):
                return KnownColumn(FoundPhrase(phrase, {"{number}": place}), stat)
    return None


def _looked_up(reading: ClassReading, column: str, values: Sequence[float]) -> str:
    """Puts a column into the class's table, and returns the name by which formulas read it."""
    table = reading.table
    path = ("tables", table.table_id)
    empty = {"match": "step", "columns": ["level"], "rows": [[levels[0]] for levels in table.levels]}
    entry = reading.get(*path) or empty
    if [row[:1] for row in entry["rows"]] != empty["rows"]:
        entry = empty
    # A table that was there may have this column, and its numbers are then replaced.
    kept = [index for index, name in enumerate(entry["columns"]) if name != column]
    rows = zip(entry["rows"], values, strict=True)
    reading.changes[path] = entry | {
        "columns": [*(entry["columns"][index] for index in kept), column],
        "rows": [[*(row[index] for index in kept), value] for row, value in rows],
    }
    return f"{table.table_id}.{spelt(column)}"


class _Fit(NamedTuple):
    """How far the ruleset's numbers are from a table's."""

    distance: float
    # By stat, the levels at which the two differ.
    levels: dict[str, list[int]]


def _fit(reading: ClassReading, rules: CompiledRules, name: str, wanted: dict[str, list[float]]) -> _Fit:
    distance = 0.0
    differing = {}
    for stat, numbers in wanted.items():
        given = numbers_by_level(rules, name, reading.table.last_level, spelt(stat)) or []
        distance += sum(abs(mine - theirs) for mine, theirs in zip(numbers, given, strict=False))
        # The table may go on beyond the game's last level.
        if levels := [at + 1 for at, number in enumerate(numbers) if given[at : at + 1] != [number]]:
            differing[stat] = levels
    return _Fit(distance, differing)


def _closest(reading: ClassReading, phrase: Phrase, wanted: dict[str, list[float]]) -> Phrase | None:
    """Of the phrases that this one `tries`, that which fits best. None if the class fits as well without any."""
    find_phrase = reading.compiled.names.index["phrases"].get
    options = [reading.compiled.spec.phrases[name] for name in map(find_phrase, phrase.tries) if name]
    if not options:
        return None
    # Each is tried on a class of its own, so that the rules are compiled only once.
    names = [f"{reading.table.id}_trial_{count}" for count in range(len(options))]
    trials: dict[tuple[str, ...], Any] = {}
    for name, option in zip(names, options, strict=True):
        trials |= {
            ("classes", name, *filled_path(dotted, {})): value for dotted, value in option.sets.items()
        }
    rules = reading.on_trial(trials)
    distances = [_fit(reading, rules, name, wanted).distance for name in (reading.table.id, *names)]
    if distances[0] and reading.table.is_new:
        # A new class's default may be to have none of this, which would say nothing of how it mixes with others.
        distances[0] = inf
    return [None, *options][distances.index(min(distances))]


def _doubt(reading: ClassReading, phrase: Phrase, closest: Phrase | None, fit: _Fit) -> Doubt:
    levels = levels_text(sorted({level for levels in fit.levels.values() for level in levels}))
    nearest = f"“{closest.say[0]}”" if closest else "the ruleset's default"
    paths = [reading.own(*filled_path(dotted, {})) for dotted in (closest.sets if closest else ())]
    answer = f" To answer, change {joined(f'`{text}`' for text in map('.'.join, paths))}." if paths else ""
    return Doubt(
        f"{phrase.asks} Its table matches nothing that the ruleset knows. The closest is {nearest}, which differs at "
        f"{levels}. Alone it has the table's numbers, and beside other classes it counts as {nearest}.{answer}",
        {path: reading.get(*path) for path in paths},
    )


def _read_stats(reading: ClassReading, phrase: Phrase, columns: dict[str, LevelColumn]) -> None:
    """Leaves each stat to the ruleset if that can give the table's numbers, and takes the others from the table."""
    table = reading.table
    stats = list(map(reading.compiled.names.index["stats"].get, phrase.stats))
    # A stat of the set that has no column is one that the class never gets.
    by_row = {
        stat: columns[stat].values if stat in columns else [0] * len(table.levels) for stat in stats if stat
    }
    wanted = {stat: table.by_level(values) for stat, values in by_row.items()}
    closest = _closest(reading, phrase, wanted)
    if closest:
        reading.apply(FoundPhrase(closest, {}))
    fit = _fit(reading, reading.on_trial(), table.id, wanted)
    for stat in fit.levels:
        lookup = _looked_up(reading, stat, by_row[stat])
        reading.add(("modifiers",), [set_while_alone(stat, f"{lookup}(classlevel)")])
    for stat, column in columns.items():
        if stat in fit.levels:
            use = ColumnUse(True, "while it is the only class, the stat", stat)
        elif closest:
            use = ColumnUse(True, f"“{closest.say[0]}”, which has the same numbers for", stat)
        else:
            use = ColumnUse(False, f"the ruleset's `{stat}` has the same numbers")
        reading.columns[column.heading] = use
    # The phrase's own changes may read any of the stats.
    if fit.levels and all(stats):
        reading.apply(FoundPhrase(phrase, {}))
    elif columns:
        reading.found.append(phrase)
    if fit.levels and phrase.asks:
        reading.doubts.append(_doubt(reading, phrase, closest, fit))
    elif fit.levels:
        named = joined(
            f"{reading.compiled.names.of('stats', stat)} at {levels_text(levels)}"
            for stat, levels in fit.levels.items()
        )
        reading.cautions.append(
            f"Its table differs from the ruleset in {named}. The table counts only while it is the only class."
        )
    elif closest and columns:
        reading.notes.append(
            f"Its table matches “{closest.say[0]}”, and it counts as that beside other classes."
        )


def _read_value(reading: ClassReading, found: FoundPhrase, column: LevelColumn) -> None:
    lookup = FormulaPart(_looked_up(reading, column.id, column.values))
    changed = reading.apply(found._replace(blanks=found.blanks | {TABLE_BLANKS["column"]: lookup}))
    keys = changed[0] if changed else ()
    if keys[:1] == ("values",):
        reading.columns[column.heading] = ColumnUse(True, "the class value", keys[-1])
    elif keys:
        reading.columns[column.heading] = ColumnUse(True, "the class's", ".".join(keys))
    else:
        reading.columns[column.heading] = ColumnUse(False, "another column says the same thing")


def read_columns(reading: ClassReading) -> None:
    """Reads the known columns, in the order of the ruleset's phrases."""
    table = reading.table
    known = [(column, known_column(reading.compiled, column.heading)) for column in table.columns]
    for phrase in phrases_in(reading.compiled, "column"):
        own = [(column, each) for column, each in known if each and each.found.phrase is phrase]
        if not phrase.stats:
            for column, each in own:
                _read_value(reading, each.found, column)
        # A page has all of its class's columns, so there the lack of any says something too.
        elif own or (phrase.tries and table.page and table.is_new):
            _read_stats(reading, phrase, {each.stat: column for column, each in own})
