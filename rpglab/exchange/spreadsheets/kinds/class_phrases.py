"""Hands a class table, with its page, to the reader that goes by the ruleset's phrases, and writes what that finds."""

from __future__ import annotations

from functools import partial

from rpglab.engine import Ruleset
from rpglab.exchange.class_pages.classes import has_words_for_classes
from rpglab.exchange.class_pages.columns import known_column
from rpglab.exchange.class_pages.pages import bare_name
from rpglab.exchange.class_pages.reading import ClassReading, is_bundled
from rpglab.exchange.class_pages.remarks import closing_lines, questions
from rpglab.exchange.class_pages.tables import ListedFeature
from rpglab.exchange.column_use import ColumnUse
from rpglab.exchange.spreadsheets.headings import as_id
from rpglab.exchange.spreadsheets.mapping import MappedTable, NumberColumn
from rpglab.text import fold


def lone_class(source: MappedTable) -> str:
    """The id of the class of a table with no `class` column.

    A page is a whole class. Laid over a bundled one of its name, it would keep features that its author has dropped.
    """
    into = source.into
    name = source.name
    namesake = into.find("classes", name)
    is_taken = namesake and is_bundled(into.compiled, "classes", namesake)
    if is_taken and source.table.page and not source.options.name:
        name = f"Homebrew {name}"
        into.warnings.add(
            f"{source.table.place}: The ruleset has `{namesake}` already, so this class is {name}, "
            f"`{as_id(name)}`. To call it something else, or to change that one, give a `name`."
        )
    return into.entry("classes", name, source.table.place)


def _set_namesakes_apart(source: MappedTable) -> None:
    """On a page, `Speed` or `Damage` is the class's own column, and would be a wrong number as the ruleset's stat.

    A class value, or a counter that is 0 for most classes, is there to be set.
    """
    into = source.into
    if not (source.table.page and has_words_for_classes(into.compiled)):
        return
    for column in source.free_columns():
        stat = into.find("stats", column.heading)
        if not (stat and is_bundled(into.compiled, "stats", stat)):
            continue
        is_there_to_be_set = into.get("stats", stat, "hide_zero") or fold(stat) in into.class_values()
        if not (is_there_to_be_set or known_column(into.compiled, column.heading)):
            source.read_as(column, f"{source.name} {column.heading}")


def number_columns(source: MappedTable) -> list[NumberColumn]:
    """A page is written for readers, so there a word among numbers only leaves its column out.

    It does stop the import in a column of a set, such as that of the slots, whose lack would count as zeros.
    """
    _set_namesakes_apart(source)

    def is_needed(column: NumberColumn) -> bool:
        known = known_column(source.into.compiled, column.source.heading)
        return not source.table.page or bool(known and len(known.found.phrase.stats) > 1)

    return source.rest(is_needed=is_needed)


def known_columns(source: MappedTable, columns: list[NumberColumn]) -> list[NumberColumn]:
    """Those of plain numbers that a phrase knows. Of two for one stat, only the first."""
    known: dict[str, NumberColumn] = {}
    for column in columns:
        found = known_column(source.into.compiled, column.source.heading)
        if found and not any(isinstance(value, str) for value in column.values):
            known.setdefault(found.stat or column.id, column)
    return list(known.values())


def listed_feature(source: MappedTable, class_id: str, name: str, level: int, row: int) -> ListedFeature:
    """A table only names its features, which may be the ruleset's. A page describes its own."""
    into = source.into
    into.check_name(name, source.places[row])
    if source.table.page and has_words_for_classes(into.compiled):
        return ListedFeature(level, name, as_id(f"{class_id} {bare_name(name)}"))
    shown = bare_name(name) if source.table.page else name
    return ListedFeature(level, name, into.find("abilities", shown) or as_id(shown) or "_")


def _conclude(source: MappedTable, reading: ClassReading, place: str, rules: Ruleset) -> None:
    into = source.into
    name = reading.table.name
    for caution in reading.cautions:
        into.warnings.add(f"{name}: {caution}")
    for question in questions(reading, rules):
        if "class" in source.roles and question.is_common:
            into.warnings.add_at(place, question.text)
        else:
            into.warnings.add(f"{name}: {question.text}")
    into.closing_notes += closing_lines(reading, rules)


def write_reading(
    source: MappedTable, reading: ClassReading, columns: list[NumberColumn], place: str
) -> None:
    """Writes a class's edits, and says what its known columns have become. `place` is that of its first row."""
    into = source.into
    for path, value in reading.changes.items():
        write = into.put if isinstance(value, list | dict) else into.claim
        write(path, value)
    for column in columns:
        use = reading.columns[column.source.heading]
        earlier = source.uses.get(column.source)
        if earlier and earlier != use and (earlier.is_used or use.is_used):
            use = ColumnUse(True, "as far as each class needs it, the stat", earlier.target or use.target)
        source.uses[column.source] = use
    if has_words_for_classes(into.compiled):
        into.conclusions.append(partial(_conclude, source, reading, place))
