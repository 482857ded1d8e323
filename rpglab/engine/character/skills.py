"""Matches the skills that a build chose to what its classes offer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rpglab.engine.character.matching import Matching
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.name_index import NameIndex
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.text import counted, fold, joined


class Offer(NamedTuple):
    owner: str
    level: int
    amount: int
    options: list[str]


def skill_index(compiled: CompiledRules) -> NameIndex:
    if "skills" not in compiled.caches:
        options = (skill for offered in compiled.skill_options.values() for skill in offered)
        compiled.caches["skills"] = NameIndex(
            "skill to choose", options, lambda skill: compiled.name("stats", skill)
        )
    found: NameIndex = compiled.caches["skills"]
    return found


def skill_named(compiled: CompiledRules, typed: str) -> str:
    index = skill_index(compiled)
    return index.get(f"skill_{typed}") or index.find(typed)


def skill_offers(compiled: CompiledRules, resolved: ResolvedBuild) -> list[Offer]:
    """What each class lets the build choose, and from which level."""
    offers = []
    for rank, name in enumerate(resolved.classes()):
        level, skills = resolved.level_of(name) or 1, compiled.class_entry(name).skills
        at_creation = level <= compiled.rules.class_rules.start.level and not (
            rank and "skills" in compiled.multi.first_only
        )
        if amount := skills.count if at_creation else skills.later_count:
            offers.append(Offer(name, level, amount, compiled.skill_options[name]))
    return offers


def with_skills(
    compiled: CompiledRules, resolved: ResolvedBuild, typed: Sequence[str]
) -> tuple[ResolvedBuild, list[str]]:
    """The plan with the skills that fit, and why the others do not. With no class, any skill fits."""
    if not typed:
        return resolved, []
    index, offers = skill_index(compiled), skill_offers(compiled, resolved)
    skills = [skill_named(compiled, name) for name in typed]
    slots = [offer for offer in offers for _ in range(min(offer.amount, len(skills)))]
    matching, problems = Matching(), []
    for choice, skill in enumerate(skills):
        fitting = [slot for slot, offer in enumerate(slots) if skill in offer.options]
        if skill in skills[:choice]:
            problems.append(f"The skill {index.display(skill)} is chosen twice. Choose another.")
        elif resolved.path and not matching.place(choice, fitting):
            offered = "; ".join(
                f"{compiled.name('classes', o.owner)} gives {counted(o.amount, 'skill')} at level {o.level}, "
                f"from {joined(map(index.display, o.options), 'or')}"
                for o in offers
            )
            reason = "is one too many" if fitting else "is not on offer"
            problems.append(
                f"The skill {index.display(skill)} {reason}. {offered or 'This build has no skills to choose'}."
            )
    levels = {choice: slots[slot].level for choice, slot in matching.slot_of.items()}
    placed = [
        (fold(skill), levels.get(i, 1)) for i, skill in enumerate(skills) if i in levels or not resolved.path
    ]
    return replace(resolved, skills=tuple(placed)), problems
