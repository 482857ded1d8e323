"""A character's choices as `build` and `change` are given them."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias, TypedDict, TypeVar

from rpglab.arguments import glimpse
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.errors import BuildError
from rpglab.schema.character_files import character_from
from rpglab.schema.models.characters import Character
from rpglab.schema.readers.shapes import shape_of
from rpglab.text import loose

F = TypeVar("F", bound=Callable[..., Any])
# One name, or several. An entry that has more to say than its name is a dict.
NamedEntries: TypeAlias = str | Iterable[str | Mapping[str, Any]]

# A change to these is laid over the old value, name by name.
_MERGING = ("stats", "conditions")
_GUESSES = {
    **dict.fromkeys(("race", "species", "ancestry"), "Write `people=`."),
    "subclass": "Name it in the path, in brackets after its class.",
}


class BuildChoices(TypedDict, total=False):
    """The keywords of `Ruleset.build`, whose docstring explains them. They are the keys of a character file."""

    level: int | None
    stats: Mapping[str, float | str | None] | None
    people: str | None
    estate: str | None
    gear: NamedEntries | None
    bonuses: Iterable[Mapping[str, Any]] | None
    improve: str | Mapping[str, int] | Iterable[str | Mapping[str, int]] | None
    skills: str | Iterable[str] | None
    picks: NamedEntries | None
    abilities: str | Iterable[str] | None
    modifiers: Iterable[Mapping[str, Any]] | None
    traits: str | Iterable[str] | None
    later_traits: str | Iterable[str] | None
    budget: str | float | None
    conditions: Mapping[str, int | None] | Iterable[str] | None
    experience: float | None
    spent: Mapping[str, float] | None
    tactics: Iterable[str | Mapping[str, Any]] | Mapping[str, Any] | None
    unmodelled: str | Iterable[str] | None
    seed: int | None
    name: str | None
    description: str | None
    sample: bool | None


class ChangedChoices(BuildChoices, total=False):
    """The keywords of `Build.change`."""

    path: str | Mapping[str, int] | None


def showing_keywords(choices: type) -> Callable[[F], F]:
    """Lists a TypedDict's keys in a function's signature, where Shift+Tab and tab completion look for them.

    They cannot be real parameters, since leaving a choice out keeps it and None takes it back.
    """

    def decorate(function: F) -> F:
        signature = inspect.signature(function)
        *named, rest = signature.parameters.values()
        keywords = [
            inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None)
            for key in choices.__annotations__
        ]
        function.__signature__ = signature.replace(parameters=[*named, *keywords, rest])  # type: ignore[attr-defined]
        return function

    return decorate


def _in_one_spelling(compiled: CompiledRules, choices: Mapping[str, Any]) -> dict[str, Any]:
    given = {}
    for typed, value in choices.items():
        key = shape_of(Character).key(typed)
        if key is None and compiled.names.index["stats"].get(typed):
            raise BuildError(f'`{typed}` is a stat. Write `stats={{"{typed}": {glimpse(value)}}}`.')
        if key is None and loose(typed) in _GUESSES:
            raise BuildError(f"A build has no `{typed}`. {_GUESSES[loose(typed)]}")
        # An unknown or repeated key stays as typed, for validation to refuse.
        given[key if key and key not in given else typed] = value
    return given


def read_choices(
    compiled: CompiledRules, choices: Mapping[str, Any], over: Character | None = None
) -> Character:
    """A character from choices, laid over another's. Scores and conditions merge, and None takes a choice back."""
    given = _in_one_spelling(compiled, choices)
    taken_back = {}
    for key in _MERGING:
        if isinstance(given.get(key), Mapping):
            taken_back[key] = [name for name, value in given[key].items() if value is None]
            given[key] = {name: value for name, value in given[key].items() if value is not None}
    new = character_from(given)
    if over is None:
        return new

    fields = {key: getattr(new, key) for key in new.model_fields_set}
    for key in fields.keys() & set(_MERGING):
        find = compiled.names.index[key].find
        replaced = {find(name) for name in (*fields[key], *taken_back.get(key, ()))}
        staying = {name: value for name, value in getattr(over, key).items() if find(name) not in replaced}
        fields[key] = staying | fields[key]
    kept = {key: getattr(over, key) for key in over.model_fields_set if given.get(key, True) is not None}
    return Character.model_construct(**kept | fields)
