"""The sample scores and choices that make a class a real character in default comparisons."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rpglab.engine.build import Build
from rpglab.engine.character.gates import passes
from rpglab.engine.character.resolving import default_subclasses, evaluator_at, own_stats
from rpglab.engine.character.skills import skill_named
from rpglab.engine.model.class_paths import read_path
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.dependencies import reads_of
from rpglab.engine.model.records import EntityId
from rpglab.schema.models.entities import Character
from rpglab.text import fold

if TYPE_CHECKING:
    from rpglab.engine.ruleset import Ruleset


def default_classes(compiled: CompiledRules) -> list[str]:
    """Each class that may stand alone; in place of one with several subclasses, each of those."""
    if compiled.rules.class_rules.start.min_classes > 1:
        return []
    return [
        name
        for root, subclasses in compiled.subclasses.items()
        for name in (subclasses if subclasses[1:] else [root])
    ]


def may_stand_alone(build: Build) -> bool:
    """False for a class whose gate asks for earlier levels, and so cannot be met by a first class."""
    compiled, resolved = build._compiled, build._resolved
    if (gate := compiled.formulas[EntityId("classes", resolved.path[0])].get(("requires",))) is None:
        return True
    asks_for_levels = any(
        key[0] in ("level", "classlevel", "classes", "mastered") for key in reads_of(compiled, gate)
    )
    return not asks_for_levels or passes(evaluator_at(compiled, resolved, [0]), gate)


def with_samples(rules: Ruleset, character: Character) -> Build:
    """The first class's sample, under the character's own choices; and every class's picks, where they fit."""
    compiled, typed = rules._compiled, read_path(rules._compiled, character.path)
    subclasses = default_subclasses(compiled, classes := dict(typed.steps)) | typed.subclasses
    families = [[compiled.class_entry(n) for n in (name, subclasses.get(name)) if n] for name in classes]
    stats: dict[str, str] = {}
    sample: dict[str, Any] = {}
    for entry in families[0] if families else ():
        stats |= {
            stat: text for name, text in entry.sample.items() if (stat := compiled.index["stats"].get(name))
        }
        sample |= {key: getattr(entry.sample_choices, key) for key in entry.sample_choices.model_fields_set}
    own = {stat: site.formula.text for stat, site in own_stats(compiled, character.stats).items()}
    sample["picks"] = tuple(
        pick for family in families for entry in family for pick in entry.sample_choices.picks
    )
    sample = {key: value for key, value in sample.items() if key not in character.model_fields_set}
    build = Build(rules, character.model_copy(update=sample | {"stats": stats | own, "sample": False}))
    # What does not fit yet, at a low level for example, is left out.
    if build._choice_problems and ("picks" in sample or "skills" in sample):
        fitting: dict[str, Any] = {}
        if "skills" in sample:
            placed = {skill for skill, _ in build._resolved.skills}
            fitting["skills"] = tuple(
                name for name in sample["skills"] if fold(skill_named(compiled, name)) in placed
            )
        if sample.get("picks"):
            fitting["picks"] = tuple(
                p for i, p in enumerate(sample["picks"]) if i not in build._picking.refusals
            )
        build = Build(rules, build._character.model_copy(update=fitting))
    build._asked = character
    return build
