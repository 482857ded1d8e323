"""The character and the pins: how they follow the rules, and how they are kept in them as named builds."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

from rpglab.engine import (
    Build,
    EntityId,
    Ruleset,
    build_from,
    character_without_missing,
    compiled_of,
    default_builds_by_entry,
    named_builds,
    own_path,
    resolved_of,
    state_of,
)
from rpglab.errors import BuildError, Error
from rpglab.schema.models.characters import Character
from rpglab.schema.saving.characters import character_data
from rpglab.text import fold, titled
from rpglab.widgets.work.ids import free_id
from rpglab.widgets.work.steps import EditStep, Pin


def character_of(build: Build) -> Character:
    """A build's choices, with its classes by id, so that another display name cannot lose them."""
    return state_of(build).asked.model_copy(
        update={"path": own_path(resolved_of(build)), "level": build.level}
    )


def title_of(rules: Ruleset, character: Character) -> str:
    """What a character is called on the screen, even if it no longer fits the rules."""
    with suppress(Error):
        return build_from(rules, character).name
    return character.name or character.path or "with no name"


def has_choices(character: Character) -> bool:
    return bool(character_data(character).keys() - {"level"})


def same_choices(one: Character, other: Character) -> bool:
    return character_data(one) == character_data(other)


def with_each_character(step: EditStep, change: Callable[[Character], Character]) -> EditStep:
    pins = tuple(Pin(pin.key, change(pin.character)) for pin in step.pins)
    return replace(step, character=change(step.character), pins=pins)


def fitted(step: EditStep, earlier: Ruleset) -> tuple[EditStep, list[str]]:
    """The step with no character holding what the earlier rules had and its own lack; and what they lost."""
    lost: list[str] = []

    def fit(character: Character) -> Character:
        kept, dropped = character_without_missing(
            compiled_of(step.rules), character, earlier=compiled_of(earlier)
        )
        lost.extend(dropped)
        return kept

    changed = with_each_character(step, fit)
    return (changed if lost else step), list(dict.fromkeys(lost))


def named_character(rules: Ruleset, build_id: str) -> Character:
    """The choices of one of the ruleset's named builds, under the name that it shows with."""
    compiled = compiled_of(rules)
    return compiled.spec.builds[build_id].model_copy(update={"name": compiled.names.of("builds", build_id)})


def namesake(rules: Ruleset, name: str) -> str | None:
    """The id of the named build that shows with a name."""
    compiled = compiled_of(rules)
    return next(
        (each for each in compiled.spec.builds if fold(compiled.names.of("builds", each)) == fold(name)), None
    )


def is_kept(rules: Ruleset, character: Character) -> bool:
    """Whether the rules have a named build with just this name and these choices."""
    build_id = namesake(rules, character.name)
    return build_id is not None and same_choices(named_character(rules, build_id), character)


def name_to_keep(rules: Ruleset, character: Character) -> str:
    """The character's name. One that has none must not be called by its path, which it would then stand in for."""
    return character.name or f"My {title_of(rules, character)}"


def unused_name(rules: Ruleset, name: str) -> str:
    """The name, numbered if a named build has it."""
    options = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(option for option in options if namesake(rules, option) is None)


def _is_a_path(rules: Ruleset, name: str) -> bool:
    with suppress(Error):
        return not resolved_of(rules.build(name, check=False)).is_named
    return False


def _entry(rules: Ruleset, character: Character) -> dict[str, Any]:
    """A character as a named build's keys, with any samples filled in, so that it stays as it is now."""
    build = build_from(rules, character)
    resolved = resolved_of(build)
    path_tells_level = len(resolved.path) == build.level
    stated = {"name": "", "path": own_path(resolved), "level": None if path_tells_level else build.level}
    return character_data(state_of(build).character.model_copy(update=stated))


def kept_as(rules: Ruleset, character: Character, name: str) -> tuple[Ruleset, Character]:
    """The rules with a character as a named build, in place of any of that name; and the character as it is there."""
    if _is_a_path(rules, name):
        raise BuildError(f"A goal that says `{name}` would take that for a path. Type another name.")
    taken = {*compiled_of(rules).spec.builds, *compiled_of(rules).spec.classes}
    build_id = namesake(rules, name) or free_id(name, taken)
    entry = _entry(rules, character)
    changed = rules.edit(
        {("builds", build_id): entry if titled(build_id) == name else {"name": name} | entry}
    )
    return changed, named_character(changed, build_id)


def entries_by_name(rules: Ruleset) -> dict[str, EntityId]:
    """By the name that each default build has in tables and plots, the class or named build that it stands for."""
    return dict(zip(named_builds(rules), default_builds_by_entry(rules), strict=True))
