"""The kinds of value that a ruleset holds, read as people type them."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Mapping
from datetime import date
from numbers import Number, Real
from typing import Annotated, Any, ClassVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

from rpglab.arguments import glimpse
from rpglab.formula import tree
from rpglab.formula.notation import plain_signs
from rpglab.formula.parse import parse_or_none
from rpglab.schema.models.references import NO_ENTRY, Form, RefersTo
from rpglab.text import encodable


def read_number(text: str) -> int | float | None:
    """The number in `+2`, `−1`, `0,5`, `1/2`, `1½` or `1st`; None for anything else. `1,000` raises ValueError."""
    plain = plain_signs(text).strip().replace("\u066b", ".")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+", plain):
        raise ValueError(
            f"`{text}` could be thousands or decimals. Write {plain.replace(',', '')} or {plain.replace(',', '.', 1)}."
        )
    if found := re.fullmatch(r"(?i)([+-]?\d{1,18})(?:st|nd|rd|th)?", plain):
        return int(found[1])
    if re.fullmatch(r"[+-]?\d{0,30}[.,]?\d{1,30}([eE][+-]?\d{1,2})?", plain):
        return float(plain.replace(",", "."))
    if found := re.fullmatch(r"([+-]?\d{1,18})/([1-9]\d{0,18})", plain):
        return int(found[1]) / int(found[2])
    if found := re.fullmatch(r"([+-]?)(\d{0,18}) ?([¼-¾⅐-⅞])", plain):
        return (int(found[2] or 0) + unicodedata.numeric(found[3])) * (-1 if found[1] == "-" else 1)
    return None


def number_or_none(text: str | None) -> int | float | None:
    """As `read_number`, but None for a doubtful number too, and for no text."""
    try:
        return read_number(text or "")
    except ValueError:
        return None


def is_random(formula: object) -> bool:
    """Whether a formula has dice, `rand` or `chance` of its own. A broken one has none."""
    parsed = parse_or_none(formula)
    if parsed is None:
        return False
    random_ops = (tree.DICE, tree.FACES, "rand", "chance")
    return any(isinstance(node, tree.Op) and node.name in random_ops for node in tree.walk(parsed.tree))


def _number(value: object) -> int | float:
    """A finite number, as an int if it is whole and a float holds it exactly."""
    number = read_number(value) if isinstance(value, str) else value
    if isinstance(number, bool) or not isinstance(number, Real):
        raise ValueError(f"This must be a number, and is {described(value)}.")
    if not -1e300 < number < 1e300 or math.isnan(number):  # type: ignore[operator]
        raise ValueError("This number is too large, or is not a number at all.")
    return int(float(number)) if float(number).is_integer() and abs(float(number)) < 2**53 else float(number)


def _whole(value: object) -> int:
    number = _number(value)
    if not isinstance(number, int):
        raise ValueError(f"This must be a whole number, and is {value}.")
    return number


def formula_text(value: object) -> str:
    """A number or a formula as the text of a formula. Anything else raises ValueError."""
    if isinstance(value, str):
        # A lone number may have a decimal comma. Anywhere else a comma separates arguments.
        number = read_number(value) if re.search("[,\u066b¼-¾⅐-⅞]", value) else None
        return value if number is None else repr(number)
    if isinstance(value, Real) and not isinstance(value, bool):
        return repr(_number(value))
    raise ValueError(f"This must be a number or a formula, and is {described(value)}.")


def _rank_cost(value: object) -> float | str:
    if not isinstance(value, str):
        return _number(value)
    number = read_number(value)
    if number is not None:
        return _number(number)
    # As a formula, `1/2/4` would quietly be an eighth of a point.
    parts = re.split(r"\s*[/;|]\s*|,\s*", plain_signs(value).strip())
    is_division = len(parts) == 2 and "/" in value
    if len(parts) > 1 and not is_division and all(re.fullmatch(r"[+-]?[\d.]+", part) for part in parts):
        raise ValueError(f"To give each rank a cost, write a list: `[{', '.join(parts)}]`.")
    return value


def _card_cost(value: object) -> float | str | tuple[float | str, ...]:
    if not isinstance(value, list | tuple):
        return _rank_cost(value)
    if not value:
        raise ValueError("This list is empty. Give a cost for each rank, as in `[1, 2, 4]`.")
    costs = []
    for rank, cost in enumerate(value, 1):
        try:
            costs.append(_rank_cost(cost))
        except ValueError as problem:
            raise ValueError(f"Rank {rank}: {problem}") from None
    return tuple(costs)


def _condition(value: object) -> str:
    return str(int(value)) if isinstance(value, bool) else formula_text(value)


def _text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(
            f"This must be text, and is {described(value)}. If it is meant as text, put it in quotes."
        )
    return str(value)


def _path(value: object) -> str:
    """A path as text, or as `{fighter: 3, wizard: 2}`, or `{class: fighter, level: 3}`, or a list of these."""
    if isinstance(value, dict):
        keys = {str(key).lower(): entry for key, entry in value.items()}
        naming_keys = keys.keys() & {"id", "class", "name"}
        if len(keys) == 2 and "level" in keys and naming_keys:
            value = {keys[naming_keys.pop()]: keys["level"]}
        return " / ".join(f"{_text(name)} {_whole(levels)}" for name, levels in value.items())
    return " / ".join(map(_path, value)) if isinstance(value, list) else _text(value)


def _setting(value: object) -> bool | int | float | str:
    if isinstance(value, bool) or (isinstance(value, str) and read_number(value) is None):
        return value
    return _number(value)


def _word(value: object) -> object:
    return value.strip().lower().replace("defense", "defence") if isinstance(value, str) else value


def described(value: object) -> str:
    """A value as a message names it, after "and is"."""
    if isinstance(value, bool):
        return f"`{str(value).lower()}`"
    if isinstance(value, dict | list | tuple):
        return "a mapping of keys to values" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and abs(value) > 10**60:
        return "a huge number"
    if not isinstance(value, str | Number | date | None):
        return glimpse(value)
    return "empty" if value is None else f"`{encodable(str(value)[:60])}`"


_FORMULA = RefersTo(None, Form.FORMULA)
_TRIMMED = BeforeValidator(lambda value: _text(value).strip())

# A formula, or a number, kept as text for the engine to compile.
FormulaText = Annotated[
    str, BeforeValidator(formula_text), WithJsonSchema({"type": ["string", "number"]}), _FORMULA
]
# A formula that is true or false. It may be written as `true` or `false`.
Condition = Annotated[
    str, BeforeValidator(_condition), WithJsonSchema({"type": ["string", "number", "boolean"]}), _FORMULA
]
# What a card costs: a number or a formula, or a list with one for each rank. Unlike other lists, one cost stays
# without brackets in the data, as it was before cards had ranks.
CardCost = Annotated[
    float | str | tuple[float | str, ...],
    BeforeValidator(_card_cost),
    WithJsonSchema({"type": ["number", "string", "array"], "items": {"type": ["number", "string"]}}),
    _FORMULA,
]
# Text for people. A number counts, since YAML reads `name: 1984` as one.
Words = Annotated[str, BeforeValidator(_text), WithJsonSchema({"type": ["string", "number"]})]
# Classes and their levels, as in "fighter 3 / wizard 2".
PathText = Annotated[
    str,
    BeforeValidator(_path),
    WithJsonSchema({"type": ["string", "object", "array"]}),
    RefersTo(None, Form.PATH),
]
# An id, without spaces around it. A field also says what it is the id of, with `RefersTo`.
Id = Annotated[str, _TRIMMED]
StatId = Annotated[Id, RefersTo("stats")]
ActionId = Annotated[Id, RefersTo("actions")]
ClassId = Annotated[Id, RefersTo("classes")]
AbilityId = Annotated[Id, RefersTo("abilities")]
PeopleId = Annotated[Id, RefersTo("peoples")]
# Names the stats that are in the group.
GroupId = Annotated[Id, RefersTo(None, Form.GROUP)]
# A word that names no entry, such as a tag, a slot or a column.
Label = Annotated[Id, NO_ENTRY]
# The keys of a mapping: one that names a stat, and one that the designer makes up.
StatKey = Annotated[str, RefersTo("stats")]
OwnKey = Annotated[str, NO_ENTRY]
# The id of a budget, or a number of points.
Budget = Annotated[FormulaText, RefersTo("budgets", Form.BUDGET)]
# A number, in any form that `read_number` reads.
Amount = Annotated[float, BeforeValidator(_number)]
# A number from 0 up.
NonNegative = Annotated[float, Field(ge=0), BeforeValidator(_number)]
# A whole number.
Whole = Annotated[int, BeforeValidator(_whole)]
# A whole number from 0 up.
Count = Annotated[int, Field(ge=0), BeforeValidator(_whole)]
# A whole number from 1 up.
Level = Annotated[int, Field(ge=1), BeforeValidator(_whole)]
# A knob's value: a truth value, a number, or text that is no number.
Setting = Annotated[bool | int | float | str, BeforeValidator(_setting)]
# Lets a `Literal` be typed in any letter case, and "defence" as "defense".
Keyword = BeforeValidator(_word)


def is_words(annotation: object) -> bool:
    """Whether a type is `Words` with no further check, whatever it refers to."""
    return [part for part in get_args(annotation) if not isinstance(part, RefersTo)] == list(get_args(Words))


def is_id(annotation: object) -> bool:
    """Whether a type is `Id`, whatever it refers to."""
    return _TRIMMED in get_args(annotation)


class Model(BaseModel):
    """The base of every part of a ruleset: it cannot be changed, and refuses unknown keys.

    The docstrings of its subclasses and of their fields are written for designers, who see them in their editor
    through the JSON Schema. The studio shows those of the fields too.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, defer_build=True)

    # Other names for keys.
    synonyms: ClassVar[dict[str, str]] = {}
    # The key that a lone value stands for, so that `wood_sword` means `{name: wood_sword}`.
    main_key: ClassVar[str | None] = None

    @classmethod
    def spelt_out(cls, value: object) -> dict[str, Any] | None:
        """The keys that a lone value stands for, or None if this model has no such short form."""
        return {cls.main_key: value} if cls.main_key else None

    @classmethod
    def respelt(cls, data: Mapping[Any, Any]) -> Mapping[Any, Any]:
        """The data, with any other shapes that this model accepts put into its own."""
        return data
