"""Growth rates: for each stat, the chance that a level raises it by one."""

from __future__ import annotations

from typing import NamedTuple

from rpglab.exchange.spreadsheets.headings import as_formula_name, meaning, words_of
from rpglab.exchange.spreadsheets.mapping import MappedTable
from rpglab.exchange.spreadsheets.tables import SourceColumn
from rpglab.exchange.spreadsheets.target import Import
from rpglab.formula.notation import spelt
from rpglab.text import first_of_many, fold

_FUNCTION_ID = "level_gains"
_FUNCTION = {
    "description": "What so many levels add at a growth rate. Each full 100% is a sure point, and the rest a chance.",
    "of": ["rate", "levels"],
    "formula": "levels * floor(rate / 100) + count((levels)d200 <= 2 * (rate - 100 * floor(rate / 100)))",
}
# Words beside a stat's name that only say which of its two columns this is.
_RATE_WORDS = ("rate", "rates", "gr", "grow")
_BASE_WORDS = ("base", "bases", "starting")
# Where no rate is above this and some have decimals, they are shares: 0.8 is 80%.
_HIGHEST_SHARE = 2


class Rates(NamedTuple):
    """A column of growth rates, and the heading of the stat that they raise."""

    source: SourceColumn
    stat_heading: str


def _is_rate_word(word: str) -> bool:
    return meaning(word) == "growth" or fold(word) in _RATE_WORDS


def _rated_heading(column: SourceColumn, numbers: list[SourceColumn]) -> str | None:
    """The heading of the stat whose growth a column gives. None if nothing marks it as a rate."""
    words = [*words_of(column.heading), *words_of(column.group), column.group]
    if "%" in column.heading or column.read().unit == "%" or any(map(_is_rate_word, words)):
        return _bare_heading(column.heading)
    # `GHP` beside `HP`.
    return next((other.heading for other in numbers if column.heading == f"G{other.heading}"), None)


def _bare_heading(heading: str) -> str:
    """`HP` for `HP%`, `HP growth` and `Base HP`."""
    words = [word for word in words_of(heading) if not _is_rate_word(word) and fold(word) not in _BASE_WORDS]
    return " ".join(words) or heading


def take_rates(source: MappedTable) -> list[Rates]:
    """With the option `growth`, the columns of rates."""
    numbers = [column for column in source.free_columns() if column.read().is_numbers]
    rates = [Rates(column, heading) for column in numbers if (heading := _rated_heading(column, numbers))]
    bases = [column for column in numbers if column not in (each.source for each in rates)]
    if not source.options.growth:
        headings = {fold(_bare_heading(column.heading)) for column in bases}
        if any(fold(each.stat_heading) in headings for each in rates):
            source.notes.append("If it holds bases and growth rates, say so with `growth`.")
        return []
    if not rates and any(map(_is_rate_word, words_of(source.table.own_name))):
        rates, bases = [Rates(column, _bare_heading(column.heading)) for column in bases], []
    if not rates:
        source.notes.append(
            "It has only bases. A rate needs `%` or `Growth` in its heading, or in its table's name."
        )
    for column in bases:
        source.read_as(column, _bare_heading(column.heading))
    for each in rates:
        source.says(each.source, "a growth rate")
    return rates


def _percentages(source: MappedTable, rates: list[Rates]) -> list[list[float]]:
    """Each column's rates, with 0 for an empty cell."""
    columns = [source.values_of(each.source) for each in rates]
    numbers = [value for values in columns for value in values if isinstance(value, int | float)]
    has_signs = any("%" in (cell or "") for each in rates for cell in each.source.cells)
    are_shares = not has_signs and any(value % 1 for value in numbers) and max(numbers) <= _HIGHEST_SHARE
    if are_shares:
        source.notes.append("The growth rates are read as shares, so 0.8 is 80%.")
    percentages = []
    for each, values in zip(rates, columns, strict=True):
        own = [
            0.0 if isinstance(value, str) else round((value or 0) * (100 if are_shares else 1), 6)
            for value in values
        ]
        for row, rate in enumerate(own):
            if isinstance(values[row], str) or rate % 0.5:
                fix = "Write a percentage in steps of a half, such as 80 or 42.5."
                source.refuse(row, each.source, f"`{each.source.cells[row]}` is not a growth rate. {fix}")
        percentages.append(own)
    return percentages


def has_growth(into: Import) -> bool:
    return bool(into.get("functions", _FUNCTION_ID))


def fight_with_mean_health(source: MappedTable, stat: str) -> None:
    """Health that is a roll cannot be spent, and a fight needs one number for it."""
    into = source.into
    into.put(("stats", stat, "binds"), None)
    if not into.get("combat", "health"):
        into.put(("combat", "health"), f"round(mean({spelt(stat)}))")
        source.notes.append(f"In a fight, everyone has the mean of `{stat}`.")


def add_growth(
    source: MappedTable, rates: list[Rates], section: str, names: list[str], levels_gained: list[str]
) -> None:
    """Gives each class or build a modifier for each rate, so that its bases can come from another table.

    Args:
        source: The table.
        rates: Its columns of rates.
        section: "classes" or "builds".
        names: The entry of each row.
        levels_gained: For each row, a formula for the number of levels that have raised its stats.
    """
    into = source.into
    baseless = [
        name for name in names if not any(into.get(section, name, key) for key in ("stats", "values", "path"))
    ]
    if rates and 0 < len(baseless) < len(names):
        shown = first_of_many([f"`{name}`" for name in baseless])
        into.warnings.add_at(
            source.table.place, f"No table gives bases for {shown}. Check how the names are spelt."
        )
    if rates and not has_growth(into):
        into.put(("functions", _FUNCTION_ID), _FUNCTION)
    for each, percentages in zip(rates, _percentages(source, rates), strict=True):
        stat = into.stat_like(each.stat_heading)
        if not stat:
            stat = as_formula_name(each.stat_heading)
            into.add_stat(stat, each.stat_heading)
            into.warnings.add_at(
                source.table.place,
                f"The growth rate `{each.source.title}` has no base, so its stat starts at 0.",
            )
        source.says(each.source, "the growth rate of the stat", stat)
        if stat == into.bound_stat("health"):
            fight_with_mean_health(source, stat)
        for name, rate, levels in zip(names, percentages, levels_gained, strict=True):
            path = (section, name, "modifiers")
            others = [
                modifier
                for modifier in into.get(*path) or []
                if modifier["stat"] != stat or not str(modifier.get("add")).startswith(_FUNCTION_ID)
            ]
            own = [{"stat": stat, "add": f"{_FUNCTION_ID}({rate:g}, {levels})"}] if rate else []
            into.put(path, others + own or None)
