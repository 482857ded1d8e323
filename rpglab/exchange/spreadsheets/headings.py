"""What the columns of a spreadsheet are called, and how a name becomes an id."""

from __future__ import annotations

import re
import unicodedata
from functools import cache
from importlib.resources import files

from rpglab.engine import RESERVED
from rpglab.formula.notation import spelt
from rpglab.schema.readers.parsing import parse_text
from rpglab.text import fold, loose, titled

# The meanings that say what a table's rows are.
SUBJECTS = ("class", "enemy", "card", "item", "move", "character")


def vocabulary() -> dict[str, dict[str, list[str]]]:
    """By language and meaning, the words for it."""
    text = (files(__package__) / "headings.yaml").read_text(encoding="utf-8")
    return dict(parse_text(text, "headings.yaml").data)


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
    signs = re.sub("['’ʼ]", "", fold(name))
    # Letters, marks and numbers stay. `\w` would drop the marks, which many scripts spell their vowels with.
    kept = "".join(sign if unicodedata.category(sign)[0] in "LMN" else " " for sign in signs)
    return "_".join(kept.split())


def as_formula_name(name: str) -> str:
    """An id that a formula can read with no backticks."""
    plain = as_id(name)
    return plain if plain and spelt(plain) == plain and plain not in RESERVED else f"col_{plain}"


def name_key(identifier: str, name: str) -> dict[str, object]:
    """The `name` key of an entry, unless its id says as much."""
    return {} if name in (identifier, titled(identifier)) else {"name": name}


def split_list(cell: str, separators: str = ",;|\n、،") -> list[str]:
    """The entries of a list in one cell. What stands in brackets is not split."""
    found = re.findall(rf"(?:\([^()]*\)|[^{separators}])+", cell)
    return [" ".join(part.split()) for part in found if part.strip()]
