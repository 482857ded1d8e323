"""What a new entry or value starts as."""

from __future__ import annotations

from statistics import mode
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from rpglab.engine import Ruleset, compiled_of
from rpglab.schema.models import fields as kinds
from rpglab.schema.models.fields import Model
from rpglab.schema.readers.shapes import KeyPath

# These sections have no harmless blank that their types show, so a new entry is an example to change.
_EXAMPLES: dict[str, dict[str, Any]] = {
    "checks": {
        "roll": "1d20 + rating",
        "inputs": {"difficulty": 10},
        "outcomes": {"success": "roll >= difficulty"},
    },
    "tables": {"columns": ["level", "value"], "rows": [[1, 0]]},
    "traits": {"cost": 0},
    "suffixes": {"formula": "value"},
    "functions": {"of": ["x"], "formula": "x"},
    "phrases": {"say": ["grit {number}"], "sets": {"values.grit": "{number}"}},
}


def keys_of(model: type[Model]) -> dict[str, FieldInfo]:
    """A model's fields, by their keys in a file."""
    model.model_rebuild()
    return {info.alias or name: info for name, info in model.model_fields.items()}


def bare(annotation: Any) -> Any:
    """A type without the validators that `Annotated` adds."""
    return get_args(annotation)[0] if get_origin(annotation) is Annotated else annotation


def blank_entry(model: type[Model], section: str = "") -> dict[str, Any]:
    """A new entry, with the needed keys that have a harmless value."""
    harmless: dict[Any, Any] = {int: 1, float: 0, tuple: []}
    entry = {}
    for key, info in keys_of(model).items():
        kind = get_origin(info.annotation) or info.annotation
        if info.is_required() and (kind in harmless or info.rebuild_annotation() == kinds.Condition):
            entry[key] = harmless.get(kind, True)
    return entry | _EXAMPLES.get(section, {})


def starting_part(rules: Ruleset, path: KeyPath) -> dict[str, Any] | None:
    """An example for a part that has no harmless blank, made from the game's own scores. None for any other."""
    if path != ("point_buy",):
        return None
    stats = compiled_of(rules).spec.stats.items()
    scores = {name: stat.default for name, stat in stats if stat.formula is None and stat.default.isdecimal()}
    usual = [name for name in scores if name in rules.stats and scores[name] == mode(scores.values())]
    if not usual:
        return None
    least = int(scores[usual[0]])
    return {"stats": usual, "budget": len(usual), "costs": {str(least + rise): rise for rise in range(4)}}


def blank_value(annotation: Any) -> Any:
    """A value for a new name in a mapping, which the format accepts."""
    kind = bare(annotation)
    origin = get_origin(kind)
    if origin in (tuple, dict):
        return [] if origin is tuple else {}
    if origin is Literal:
        return get_args(kind)[0]
    if kinds.is_words(annotation):
        return ""
    return 1 if kind is int else 0
