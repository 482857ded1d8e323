"""What the columns of a spreadsheet are called, and how a name becomes an id."""

from __future__ import annotations

import re
from functools import cache

from rpglab.engine import RESERVED
from rpglab.formula.notation import spelt
from rpglab.schema.readers.parsing import packaged_data
from rpglab.text import fold, loose, one_line, underscored

# The meanings that say what a table's rows are.
SUBJECTS = ("class", "enemy", "card", "item", "move", "character")


def vocabulary() -> dict[str, dict[str, list[str]]]:
    """By language and meaning, the words for it."""
    return dict(packaged_data(__package__, "headings.yaml"))


@cache
def _meanings() -> dict[str, str]:
    languages = vocabulary().values()
    return {
        loose(word): meant for language in languages for meant, words in language.items() for word in words
    }


def meaning(heading: str) -> str:
    """`level` for `Lvl.` or `Уровень`. Any other heading is only put into the form of `text.loose`."""
    key = loose(heading).rstrip(".:")
    # `Class name` and `MonsterID` name the rows, as `Class` and `Monster` do.
    subject = _meanings().get(re.sub("(name|id)$", "", key))
    return _meanings().get(key) or (subject if subject in SUBJECTS else key)


def has_meaning(heading: str) -> bool:
    return meaning(heading) in _meanings().values()


def words_of(title: str) -> list[str]:
    """`Enemy`, `Data` and `2` for `EnemyData_2`."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title))


def as_id(name: str) -> str:
    """`hunters_mark` for "Hunter's Mark", in any script."""
    return underscored(re.sub("['’ʼ]", "", fold(name)))


def as_formula_name(name: str) -> str:
    """An id that a formula can read with no backticks."""
    plain = as_id(name)
    return plain if plain and spelt(plain) == plain and plain not in RESERVED else f"col_{plain}"


def split_list(cell: str, separators: str = ",;|\n、،") -> list[str]:
    """The entries of a list in one cell. What stands in brackets is not split."""
    found = re.findall(rf"(?:\([^()]*\)|[^{separators}])+", cell)
    return [one_line(part) for part in found if part.strip()]
