"""Matches the skills that a build chose to what its classes offer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rpglab.engine.character.matching import Matching
from rpglab.engine.model.compiled_rules import Book
from rpglab.engine.model.name_index import Index
from rpglab.engine.model.resolved_build import Plan
from rpglab.text import counted, fold, joined


class Offer(NamedTuple):
    owner: str
    level: int
    amount: int
    options: list[str]


def skill_index(book: Book) -> Index:
    if "skills" not in book.caches:
        options = (skill for offered in book.skill_options.values() for skill in offered)
        book.caches["skills"] = Index("skill to choose", options, lambda skill: book.name("stats", skill))
    found: Index = book.caches["skills"]
    return found


def skill_named(book: Book, typed: str) -> str:
    index = skill_index(book)
    return index.get(f"skill_{typed}") or index.find(typed)


def skill_offers(book: Book, plan: Plan) -> list[Offer]:
    """What each class lets the build choose, and from which level."""
    offers = []
    for rank, name in enumerate(plan.classes()):
        level, skills = plan.level_of(name) or 1, book.class_entry(name).skills
        at_creation = level <= book.rules.class_rules.start.level and not (
            rank and "skills" in book.multi.first_only
        )
        if amount := skills.count if at_creation else skills.later_count:
            offers.append(Offer(name, level, amount, book.skill_options[name]))
    return offers


def with_skills(book: Book, plan: Plan, typed: Sequence[str]) -> tuple[Plan, list[str]]:
    """The plan with the skills that fit, and why the others do not. With no class, any skill fits."""
    if not typed:
        return plan, []
    index, offers = skill_index(book), skill_offers(book, plan)
    skills = [skill_named(book, name) for name in typed]
    slots = [offer for offer in offers for _ in range(min(offer.amount, len(skills)))]
    matching, problems = Matching(), []
    for choice, skill in enumerate(skills):
        fitting = [slot for slot, offer in enumerate(slots) if skill in offer.options]
        if skill in skills[:choice]:
            problems.append(f"The skill {index.display(skill)} is chosen twice. Choose another.")
        elif plan.path and not matching.place(choice, fitting):
            offered = "; ".join(
                f"{book.name('classes', o.owner)} gives {counted(o.amount, 'skill')} at level {o.level}, "
                f"from {joined(map(index.display, o.options), 'or')}"
                for o in offers
            )
            reason = "is one too many" if fitting else "is not on offer"
            problems.append(
                f"The skill {index.display(skill)} {reason}. {offered or 'This build has no skills to choose'}."
            )
    levels = {choice: slots[slot].level for choice, slot in matching.slot_of.items()}
    placed = [
        (fold(skill), levels.get(i, 1)) for i, skill in enumerate(skills) if i in levels or not plan.path
    ]
    return replace(plan, skills=tuple(placed)), problems
