"""What the columns of a spreadsheet are called, and how a name becomes an id."""

from __future__ import annotations

import re
import unicodedata

from rpglab.engine import RESERVED
from rpglab.formula.notation import spelt
from rpglab.text import fold, loose, titled

# By what a column means, the headings that designers give it.
_HEADINGS = {
    "level": "level lvl lv classlevel уровень ур stufe niveau nivel nível livello レベル 等级 레벨 المستوى مستوى",
    "class": "class build archetype playbook career класс klasse classe clase クラス 職業 职业 직업 الفئة فئة",
    "features": "features feature classfeatures abilities умения способности merkmale capacités rasgos 特徴 الميزات",
    "enemy": "enemy monster creature foe враг противник монстр gegner ennemi monstre enemigo 敵 モンスター العدو",
    "challenge": "cr challenge challengerating",
    "card": "card trait карта черта karte carte carta カード البطاقة",
    "cost": "cost points price цена стоимость kosten coût coste costo コスト التكلفة",
    "name": "name имя название nom nombre nome 名前 الاسم",
    "description": "description notes note text описание beschreibung descripción 説明 الوصف",
    "effect": "effect effects modifiers эффект effekt effet efecto 効果 التأثير",
    "total": "total totals sum average итого всего summe gesamt 合計 المجموع",
    "add": "add bonus change amount",
}
_MEANINGS = {loose(word): meaning for meaning, words in _HEADINGS.items() for word in words.split()}


def meaning(heading: str) -> str:
    """`level` for `Lvl.` or `Уровень`. Any other heading is only put into the form of `text.loose`."""
    key = loose(heading).rstrip(".:")
    return _MEANINGS.get(key, key)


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
