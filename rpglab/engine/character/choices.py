"""A character's choices as `build` and `change` are given them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rpglab.engine.character import experience as progress
from rpglab.engine.character.levelling import path_at
from rpglab.engine.character.resolving import planned
from rpglab.engine.model.class_paths import read_path
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.errors import BuildError
from rpglab.schema.character_files import character_from
from rpglab.schema.models.entities import Character
from rpglab.schema.readers.shapes import shape_of
from rpglab.text import loose

_MERGING = ("stats", "conditions")
_GUESSES = {
    **dict.fromkeys(("race", "species", "ancestry"), "Write `people=`."),
    "subclass": "Name it in the path, in brackets after its class.",
}


def chosen(compiled: CompiledRules, choices: Mapping[str, Any], over: Character | None = None) -> Character:
    """A character from choices, laid over another's. Scores and conditions merge, and None takes a choice back."""
    given = {}
    for typed, value in choices.items():
        if (key := shape_of(Character).key(typed)) is None and compiled.index["stats"].get(typed):
            raise BuildError(f'`{typed}` is a stat. Write `stats={{"{typed}": {value!r}}}`.')
        if key is None and loose(typed) in _GUESSES:
            raise BuildError(f"A build has no `{typed}`. {_GUESSES[loose(typed)]}")
        given[key if key and key not in given else typed] = value
    dropped = {
        key: [n for n, v in given[key].items() if v is None]
        for key in _MERGING
        if isinstance(given.get(key), Mapping)
    }
    for key, names in dropped.items():
        given[key] = {name: value for name, value in given[key].items() if name not in names}
    new = character_from(given)
    fields = {key: getattr(new, key) for key in new.model_fields_set}
    if over is None:
        return new
    for key in fields.keys() & set(_MERGING):
        replaced = {compiled.index[key].find(name) for name in (*fields[key], *dropped.get(key, ()))}
        fields[key] = {
            n: v for n, v in getattr(over, key).items() if compiled.index[key].find(n) not in replaced
        } | fields[key]
    kept = {key: getattr(over, key) for key in over.model_fields_set if given.get(key, True) is not None}
    return Character.model_construct(**kept | fields)


def states_its_level(compiled: CompiledRules, character: Character) -> bool:
    typed = read_path(compiled, character.path)
    return bool(character.level or typed.waiting or any(levels for _, levels in typed.steps))


def at_earned_level(compiled: CompiledRules, character: Character) -> Character:
    """A character that states no level, at the one that its experience brings; with none, at the start."""
    resolved = planned(
        compiled, character.model_copy(update={"level": compiled.rules.class_rules.start.level})
    )
    level = progress.level_for(compiled, replace(resolved, experience=None), character.experience or 0)
    if resolved.path:
        resolved = replace(resolved, path=resolved.path[:1] * level, level=level)
    return character.model_copy(update={"path": path_at(compiled, resolved, level), "level": level})
