"""The sample scores and choices that make a class a real character in default comparisons."""

from __future__ import annotations

from typing import Any

from rpglab.engine.build_state import BuildState
from rpglab.engine.character.resolving import default_subclasses, resolve_scores
from rpglab.engine.character.skills import find_skill
from rpglab.engine.evaluation.quantities import evaluator_at
from rpglab.engine.evaluation.results import passes
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.dependencies import reads_of
from rpglab.engine.model.path_reading import read_path
from rpglab.engine.model.records import BoundFormula
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.schema.models.characters import Character
from rpglab.text import fold


def default_classes(compiled: CompiledRules) -> list[str]:
    """Each class that may stand alone; in place of one with several subclasses, each of those."""
    if compiled.classes.start.min_classes > 1:
        return []
    names = []
    for root, subclasses in compiled.classes.subclasses.items():
        names += subclasses if len(subclasses) > 1 else [root]
    return names


def asks_for_earlier_levels(compiled: CompiledRules, gate: BoundFormula) -> bool:
    kinds_read = {quantity.kind for quantity in reads_of(compiled, gate)}
    return not kinds_read.isdisjoint({"level", "classlevel", "classes", "mastered"})


def may_stand_alone(compiled: CompiledRules, resolved: ResolvedBuild) -> bool:
    """False for a class whose gate asks for earlier levels, and so cannot be met by a first class."""
    gate = compiled.classes[resolved.path[0]].requires
    if gate is None or not asks_for_earlier_levels(compiled, gate):
        return True
    return bool(passes(evaluator_at(compiled, resolved, [0]), gate))


def _sample_choices(compiled: CompiledRules, character: Character) -> tuple[dict[str, str], dict[str, Any]]:
    """The first class's sample scores; and its other choices, with the picks of every class."""
    typed = read_path(compiled, character.path)
    classes = dict(typed.steps)
    subclasses = default_subclasses(compiled, classes) | typed.subclasses
    # Each class, and then its subclass, which goes over it.
    families = [
        [compiled.classes[each].entry for each in (name, subclasses.get(name)) if each] for name in classes
    ]
    scores: dict[str, str] = {}
    choices: dict[str, Any] = {}
    for entry in next(iter(families), []):
        for name, text in entry.sample.items():
            if stat := compiled.names.index["stats"].get(name):
                scores[stat] = text
        choices |= {key: getattr(entry.sample_choices, key) for key in entry.sample_choices.model_fields_set}
    picks = (pick for family in families for entry in family for pick in entry.sample_choices.picks)
    choices["picks"] = tuple(
        pick for pick in picks if compiled.names.index["abilities"].matches(pick.ability)
    )
    if choices.get("people") and not compiled.names.index["peoples"].matches(choices["people"]):
        del choices["people"]
    return scores, choices


def with_samples(compiled: CompiledRules, character: Character) -> BuildState:
    """The character with its classes' samples under its own choices, as far as they fit."""
    scores, choices = _sample_choices(compiled, character)
    scores |= {stat: formula.text for stat, formula in resolve_scores(compiled, character.stats).items()}
    choices = {key: value for key, value in choices.items() if key not in character.model_fields_set}
    filled = character.model_copy(update=choices | {"stats": scores, "sample": False})
    state = BuildState(compiled, filled, character)
    if not state.misfits:
        return state

    # What does not fit yet, at a low level for example, is left out.
    fitting: dict[str, Any] = {}
    if "skills" in choices:
        placed = {skill for skill, _ in state.resolved.skills}
        fitting["skills"] = tuple(
            name for name in filled.skills if fold(find_skill(compiled, name)) in placed
        )
    if choices.get("picks"):
        refused = state.picking.refusals
        fitting["picks"] = tuple(pick for choice, pick in enumerate(filled.picks) if choice not in refused)
    return BuildState(compiled, filled.model_copy(update=fitting), character) if fitting else state
