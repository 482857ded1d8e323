"""Which kind of table this is, where its headings or its name leave no doubt."""

from __future__ import annotations

from rpglab.audience import advice
from rpglab.exchange.spreadsheets.headings import has_meaning, meaning, words_of
from rpglab.exchange.spreadsheets.kinds import KINDS
from rpglab.exchange.spreadsheets.kinds.levels import levels_in
from rpglab.exchange.spreadsheets.options import ImportOptions
from rpglab.exchange.spreadsheets.tables import SourceTable
from rpglab.exchange.spreadsheets.values import read_number_or_roll
from rpglab.text import joined

# The words that say what the rows are.
_SUBJECTS = {"enemy": "enemies", "card": "deck", "item": "items", "move": "moves", "character": "roster"}
_EXPERIENCE = {"experience", "to_next"}


def _meanings_in_name(table: SourceTable) -> set[str]:
    return {meaning(word) for word in [table.own_name, *words_of(table.own_name)]}


def _kind_in_name(table: SourceTable) -> str | None:
    """By the sheet's or the file's name. `monster_skills` names two kinds, and so none."""
    meanings = _meanings_in_name(table)
    kinds = [kind for word, kind in (_SUBJECTS | {"class": "class_list"}).items() if word in meanings]
    return kinds[0] if len(kinds) == 1 else None


def _subject(table: SourceTable, options: ImportOptions) -> str:
    """What the first column that could name the rows means. Further on, `Skill` or `Move` is more often a stat."""
    chosen = table.named(options.key[0]) if options.key else []
    first, *others = [*chosen, *table.columns]
    for column in (first, *others):
        is_subject = column.meaning in _SUBJECTS and (column is first or not column.read().is_numbers)
        if is_subject or column.meaning in ("name", "class", "level"):
            return column.meaning
    return ""


def _kind_by_level(table: SourceTable, has: set[str]) -> str | None:
    numbers = {column.meaning for column in table.columns if column.read().is_numbers}
    is_only_experience = numbers <= {"level", *_EXPERIENCE} or "experience" in _meanings_in_name(table)
    if has & _EXPERIENCE and is_only_experience and not has & {"class", "features"}:
        return "experience"
    classes = table.meaning_one_of("class")
    levels = table.meaning_one_of("level")
    # A row for each class, with the level at which it starts.
    starts_later = levels and not all(1 in levels_in(cell) for cell in levels.cells)
    if classes and classes.is_unique and len(table.places) > 2 and starts_later:
        return "class_list"
    # By their headings, enemies by level look just like a class.
    return None if "class" not in has and _kind_in_name(table) == "enemies" else "class_table"


def _lacks_headings(table: SourceTable) -> bool:
    headings = [column.heading for column in table.columns]
    numbers = sum(read_number_or_roll(heading) is not None for heading in headings)
    return 3 * numbers >= len(headings) and not any(map(has_meaning, headings))


def doubt_about(table: SourceTable) -> str:
    """What to tell the designer of a table whose kind cannot be guessed."""
    headings = ", ".join(column.title for column in table.columns[:8])
    if _lacks_headings(table):
        return f"This row ({headings}) seems to be data. Put a row of headings above it."
    kinds = joined((f'"{each}"' for each in KINDS), "or")
    fix = advice(python=f"Say so with `kind`: {kinds}.", screen="Choose its `kind`.")
    return f"The headings ({headings}) do not show what this table is. {fix}"


def guess_kind(table: SourceTable, options: ImportOptions) -> str | None:
    """The id of a kind, or None if there is doubt."""
    has = {column.meaning for column in table.columns}
    subject = _subject(table, options)
    has_cost = bool(has & {"cost", "price"})
    if "challenge" in has and table.columns[0].meaning not in _SUBJECTS:
        return "enemies"
    if subject in _SUBJECTS and (subject != "card" or has_cost):
        return _SUBJECTS[subject]
    subjects = [column for column in table.columns if column.meaning in _SUBJECTS]
    naming = {column.meaning for column in subjects if not column.read().is_numbers}
    if "enemy" in naming or "challenge" in has:
        return "enemies"
    if "card" in naming and has_cost:
        return "deck"
    if _lacks_headings(table):
        return None
    if not has & {"name", "id"}:
        # Under a heading that is not known, the first column of `weapons.csv` names weapons.
        is_named_otherwise = (
            table.columns[0].meaning != subject and _kind_in_name(table) in _SUBJECTS.values()
        )
        if "level" in has and not is_named_otherwise:
            return _kind_by_level(table, has)
        if subject == "class" and not is_named_otherwise:
            return "class_list"
    named = _kind_in_name(table)
    # A list of skills with nothing but costs and effects is a deck.
    is_deck = "cost" in has and "level" not in has and not has & {"damage", "heal", "mana", "target"}
    if named and not (named == "moves" and is_deck):
        return named
    if not has & {"name", "id"}:
        return None
    if "price" in has:
        return "items"
    if "cost" in has and not has & {"level", "class"}:
        return "deck"
    if subject == "class":
        return None if "level" in has else "class_list"
    return "roster" if "class" in has else None
