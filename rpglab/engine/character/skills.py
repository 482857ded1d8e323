"""Matches the skills that a build chose to what its classes offer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rpglab.engine.character.matching import Matching
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.keys import EntityId
from rpglab.engine.model.problems import Problem, ProblemKind, SkillOffer
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.text import fold


def find_skill(compiled: CompiledRules, typed: str) -> str:
    index = compiled.names.index["skills"]
    return index.get(f"skill_{typed}") or index.find(typed)


def _skill_offers(compiled: CompiledRules, resolved: ResolvedBuild) -> tuple[SkillOffer, ...]:
    classes = compiled.classes
    offers = []
    for rank, name in enumerate(resolved.classes()):
        level = resolved.level_of(name) or 1
        skills = classes[name].entry.skills
        gives_in_full = level <= classes.start.level and not (rank and "skills" in classes.multi.first_only)
        amount = skills.count if gives_in_full else skills.later_count
        if amount:
            offers.append(SkillOffer(name, level, amount, tuple(classes[name].skill_options)))
    return tuple(offers)


def skills_on_offer(compiled: CompiledRules, resolved: ResolvedBuild) -> list[str]:
    """The skills that a build's classes list and that it has not chosen, whether or not it has a choice left."""
    chosen = {skill for skill, _ in resolved.skills}
    listed = (skill for name in resolved.classes() for skill in compiled.classes[name].skill_options)
    return [skill for skill in dict.fromkeys(listed) if fold(skill) not in chosen]


def with_skills(
    compiled: CompiledRules, resolved: ResolvedBuild, typed: Sequence[str]
) -> tuple[ResolvedBuild, list[Problem]]:
    """The build with the skills that fit, and why the others do not. With no class, any skill fits."""
    if not typed:
        return resolved, []
    offers = _skill_offers(compiled, resolved)
    skills = [find_skill(compiled, name) for name in typed]
    slots = [offer for offer in offers for _ in range(min(offer.amount, len(skills)))]
    matching = Matching()
    problems = []
    for choice, skill in enumerate(skills):
        subject = EntityId("stats", skill)
        fitting = [slot for slot, offer in enumerate(slots) if skill in offer.options]
        if skill in skills[:choice]:
            problems.append(Problem(ProblemKind.SKILL_REPEATED, subject))
        elif resolved.path and not matching.place(choice, fitting):
            kind = ProblemKind.SKILLS_SPENT if fitting else ProblemKind.SKILL_NOT_OFFERED
            problems.append(Problem(kind, subject, offers=offers))
    if resolved.path:
        placed = [
            (fold(skills[choice]), slots[slot].level) for choice, slot in sorted(matching.slot_of.items())
        ]
    else:
        placed = [(fold(skill), 1) for skill in skills]
    return replace(resolved, skills=tuple(placed)), problems
