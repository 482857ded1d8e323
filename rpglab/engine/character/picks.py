"""The picks that a build has, and which of them each chosen ability is taken with."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from rpglab.engine.character.gates import need
from rpglab.engine.character.matching import Matching
from rpglab.engine.character.resolving import evaluator_at
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.results import numbers
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.dependencies import reached_by
from rpglab.engine.model.records import NO_CLASS, BoundFormula, EntityId
from rpglab.engine.model.resolved_build import Holding, ResolvedBuild
from rpglab.errors import BuildError, LimitError
from rpglab.formula.functions import Numbers, floor, order
from rpglab.schema.models.entities import Pick, Picks
from rpglab.text import fold, joined, number_text

MAX_PICKS = 10_000


class Slot(NamedTuple):
    owner: str
    level: int
    class_level: int
    label: str
    lists: tuple[str, ...]


def _setters(
    compiled: CompiledRules, resolved: ResolvedBuild, owner: str
) -> list[tuple[EntityId | None, int]]:
    """Who may say how a class learns, each from a class level on: its subclass, itself, the ruleset."""
    names = [name for name in (resolved.subclasses.get(owner), owner) if name]
    return [*((EntityId("classes", name), compiled.class_entry(name).at_level) for name in names), (None, 1)]


def _offers(
    compiled: CompiledRules, resolved: ResolvedBuild, owner: str
) -> Iterator[tuple[Picks, BoundFormula, int]]:
    """Each rule that gives a class picks, with its count and the class level from which it holds."""
    own = compiled.class_entry(owner).learning.picks if owner else None
    if owner and compiled.multi.picks and own != ():
        yield compiled.multi.picks, compiled.formulas[None]["picks",], 1
    for source, first in reversed(_setters(compiled, resolved, owner)):
        learning = compiled.class_entry(source.id).learning if source else compiled.rules.learning
        for place, picks in enumerate(learning.picks or () if source or own is None else ()):
            yield picks, compiled.formulas[source]["learning", "picks", place, "count"], first


def _by_level(evaluator: Evaluator, site: BoundFormula, owner: str, wanted: Numbers) -> Numbers:
    """A class's formula in the frame's rows at the wanted levels."""

    def work(at: Evaluator) -> Numbers:
        return at.evaluate(site, np.isin(at.rows.level, wanted)[()], owner=owner, by_class_level=True)

    return np.full(evaluator.rows.size, numbers(evaluator, work, site.formula.text))


def slots_of(compiled: CompiledRules, resolved: ResolvedBuild) -> list[Slot]:
    """Class by class in the order taken, then level by level."""
    evaluator, slots = evaluator_at(compiled, resolved, range(1, resolved.level + 1)), list[Slot]()
    for owner in resolved.classes() or [NO_CLASS]:
        levels = [at for at, name in enumerate(resolved.path, 1) if name == owner] or list(
            range(1, resolved.level + 1)
        )
        setters = [
            (compiled.class_entry(s.id).lists, first) for s, first in _setters(compiled, resolved, owner) if s
        ]
        found: list[Slot] = []
        for picks, site, first in _offers(compiled, resolved, owner):
            at_levels = range(resolved.level + 1) if picks.at_levels is None else picks.at_levels
            due = [(own, at) for own, at in enumerate(levels, 1) if own >= first and own in at_levels]
            counts = _by_level(evaluator, site, owner, [at for _, at in due])
            label = f"{compiled.name('classes', owner)}: " * bool(owner) + compiled.translated(picks.label)
            for own, level in due:
                if order(count := counts[level - 1], floor(count)) or count < 0:
                    message = f"At level {own} this gives {number_text(count)} picks. Make it whole, and at least 0."
                    raise BuildError(compiled.document.located(site.path, message))
                if len(slots) + len(found) + count > MAX_PICKS:
                    raise LimitError(f"This build has more picks than the limit of {MAX_PICKS:,}.")
                lists = picks.lists or tuple(
                    name for names, since in reversed(setters) if own >= since for name in names
                )
                found += [Slot(owner, level, own, label, lists)] * int(floor(count))
        slots += sorted(found, key=lambda slot: slot.level)
    return slots


@dataclass
class _Placing:
    """What stands between one ability and each slot, given the plan's other picks."""

    compiled: CompiledRules
    resolved: ResolvedBuild
    ability: str
    ceilings: dict[str, Numbers]

    @cached_property
    def evaluator(self) -> Evaluator:
        return evaluator_at(self.compiled, self.resolved, range(1, self.resolved.level + 1))

    def column(self, work: partial[Numbers]) -> Numbers:
        return np.full(self.resolved.level, numbers(self.evaluator, work, self.ability))

    def ceiling(self, owner: str) -> Numbers:
        """The highest ability level that a class may pick, by character level."""
        if owner not in self.ceilings:
            compiled, resolved = self.compiled, self.resolved
            highest = self.ceilings[owner] = np.full(resolved.level, np.inf)
            for source, first in reversed(_setters(compiled, resolved, owner)):
                site = compiled.formulas[source].get(("learning", "max_level"))
                if site and (since := resolved.level_of(owner, first) if owner else 1):
                    highest[since - 1 :] = _by_level(
                        self.evaluator, site, owner, range(since, resolved.level + 1)
                    )[since - 1 :]
        return self.ceilings[owner]

    @cached_property
    def obstacles(self) -> list[tuple[Numbers, str]]:
        """For each rule that does not depend on the slot's class: the levels at which it is broken, and how."""
        compiled, source, shown = (
            self.compiled,
            EntityId("abilities", self.ability),
            self.compiled.name("abilities", self.ability),
        )
        found = [
            (
                self.column(partial(Evaluator.holds, source=other)) > 0,
                f"{compiled.name(*other)} can never have {shown}.",
            )
            for other in compiled.forbidders.get(self.ability, ())
        ]
        for other in compiled.needs[self.ability]:
            lacking = self.column(partial(Evaluator.get, key=("learned", other))) == 0
            found.append((lacking, f"{shown} needs {compiled.name('abilities', other)} first."))
        if compiled.grants.get(self.ability):
            ranks = self.column(partial(Evaluator.get, key=("learned", self.ability)))
            found.append(
                (ranks >= compiled.rules.abilities[self.ability].max_ranks, f"{shown} is held already.")
            )
        if gate := compiled.formulas[source].get(("requires",)):
            found.append((self.column(partial(Evaluator.test, site=gate)) == 0, ""))
        return found

    def obstacle(self, slot: Slot, level: int) -> tuple[int, str] | None:
        """The first rule that a slot breaks, with how far the slot got. An empty text stands for the gate."""
        compiled, entry = self.compiled, self.compiled.rules.abilities[self.ability]
        shown = compiled.name("abilities", self.ability)
        if (slot.lists or slot.owner) and not {*map(fold, entry.lists)} & {*map(fold, slot.lists)}:
            lists = (
                f"the list {joined((f'`{name}`' for name in slot.lists), 'or')}" if slot.lists else "no list"
            )
            return 0, f'{shown} is not on offer: "{slot.label}" takes from {lists}.'
        if entry.level and order(entry.level, highest := self.ceiling(slot.owner)[level - 1]) > 0:
            return (
                1,
                f'{shown} is of level {entry.level}, and "{slot.label}" reaches level {number_text(highest)}.',
            )
        return next(((2, text) for broken, text in self.obstacles if broken[level - 1]), None)

    def refusal(self, slots: Sequence[Slot], level: int | None) -> str:
        """Why no slot fits, from the slot that came closest."""
        shown = self.compiled.name("abilities", self.ability)
        tried = [(self.obstacle(slot, level or slot.level), level or slot.level, slot) for slot in slots]
        if not tried:
            return f"Level {level or self.resolved.level}: There is no pick to take {shown} with."
        if fitting := [(at, slot.label) for obstacle, at, slot in tried if obstacle is None]:
            labels = joined(dict.fromkeys(f'"{label}"' for _, label in fitting))
            return f"Level {fitting[-1][0]}: {shown} is one pick too many. All of {labels} that it fits are spent."
        _, at, text = max((obstacle[0], at, obstacle[1]) for obstacle, at, _ in tried if obstacle)
        if not text:
            gate = self.compiled.formulas[EntityId("abilities", self.ability)]["requires",]
            text = f"{shown} {need(evaluator_at(self.compiled, self.resolved, [at]), gate)}."
        return f"Level {at}: {text}"


class Picking:
    """A plan's slots, with its picks placed in them. Picks go into the earliest slots that they fit."""

    def __init__(self, compiled: CompiledRules, resolved: ResolvedBuild, picks: Sequence[Pick]) -> None:
        self.compiled, self._bare, self.slots = compiled, resolved, slots_of(compiled, resolved)
        self.picks = [self._resolved(pick) for pick in picks]
        self._ceilings: dict[str, Numbers] = {}
        left = self._place_all(range(len(self.picks)))
        needed = {name for pick in self.picks for name in compiled.needs[pick.ability]}
        if left and needed:
            left = self._place_all(
                sorted(range(len(self.picks)), key=lambda i: self.picks[i].ability not in needed)
            )
        self.refusals = {choice: self.refusal(self.picks[choice]) for choice in sorted(left)}

    def _place_all(self, choices: Iterable[int]) -> list[int]:
        """Places what it can, in that order, going round again for picks that needed later ones."""
        self._matching, waiting = Matching(), list(choices)
        while waiting != (left := [choice for choice in waiting if not self._place(choice)]):
            waiting = left
        return left

    def _resolved(self, pick: Pick) -> Pick:
        compiled, index = self.compiled, self.compiled.index["abilities"]
        if len(namesakes := index.matches(pick.ability)) > 1:
            lists = {fold(name) for slot in self.slots for name in slot.lists}
            namesakes = [
                n for n in namesakes if not lists.isdisjoint(map(fold, compiled.rules.abilities[n].lists))
            ]
        ability = namesakes[0] if len(namesakes) == 1 else index.find(pick.ability)
        through = pick.through and compiled.root(compiled.index["classes"].find(pick.through))
        return pick.model_copy(update={"ability": ability, "through": through})

    def until(self, level: int) -> list[Pick]:
        """The picks, without those taken after a level."""
        levels = {choice: self.slots[slot].level for choice, slot in self._matching.slot_of.items()}
        return [
            pick for choice, pick in enumerate(self.picks) if (pick.level or levels.get(choice, 0)) <= level
        ]

    @property
    def resolved(self) -> ResolvedBuild:
        taken = (
            (self.picks[choice], self.slots[slot]) for choice, slot in sorted(self._matching.slot_of.items())
        )
        holdings = (
            Holding(EntityId("abilities", p.ability), 1, p.level or s.level, s.owner) for p, s in taken
        )
        return replace(self._bare, holdings=(*self._bare.holdings, *holdings))

    def taken_with(self, slot: int) -> Pick | None:
        return self.picks[self._matching.choice_in[slot]] if slot in self._matching.choice_in else None

    def _open_to(self, pick: Pick) -> list[int]:
        last = self._bare.level if pick.level is None else pick.level * (pick.level <= self._bare.level)
        slots = [
            i
            for i, slot in enumerate(self.slots)
            if slot.level <= last and pick.through in (None, slot.owner)
        ]
        # A pick of a stated level leaves the earlier slots to others.
        return sorted(slots, key=lambda i: self.slots[i].level * (-1 if pick.level else 1))

    def _repeated(self, pick: Pick) -> str | None:
        compiled, resolved, name = self.compiled, self._bare, pick.ability
        shown, ranks = compiled.name("abilities", name), compiled.rules.abilities[name].max_ranks
        if name in resolved.held("abilities"):
            return f"{shown} is one of the character's own abilities, so no pick can buy it."
        held = Counter(self.picks[choice].ability for choice in self._matching.slot_of)[name]
        if held >= ranks:
            return f"{shown} is held already." if ranks == 1 else f"{shown} has at most {ranks} ranks."
        return None

    def _placing(self, pick: Pick) -> _Placing:
        compiled, name = self.compiled, pick.ability
        depends = (
            compiled.needs[name]
            or compiled.grants.get(name)
            or name in compiled.forbidders
            or ("requires",) in compiled.formulas[EntityId("abilities", name)]
        )
        return _Placing(compiled, self.resolved if depends else self._bare, name, self._ceilings)

    def fitting(self, pick: Pick) -> list[int]:
        """The slots, spent or not, with which one more pick could be taken."""
        if self._repeated(pick):
            return []
        placing = self._placing(pick)
        return [
            i
            for i in self._open_to(pick)
            if not placing.obstacle(self.slots[i], pick.level or self.slots[i].level)
        ]

    def refusal(self, pick: Pick) -> str:
        if repeated := self._repeated(pick):
            return f"Level {pick.level or self._bare.level}: {repeated}"
        return self._placing(pick).refusal([self.slots[i] for i in self._open_to(pick)], pick.level)

    def _place(self, choice: int) -> bool:
        compiled, pick, matching = self.compiled, self.picks[choice], self._matching
        gate = compiled.formulas[EntityId("abilities", pick.ability)].get(("requires",))
        read = reached_by(compiled, gate) if gate else frozenset()
        # What this pick leans on may not move to a later level from now on.
        for other, slot in list(matching.slot_of.items()):
            name = self.picks[other].ability
            if name in compiled.needs[pick.ability] or ("learned", name) in read:
                matching.narrow(
                    other, [i for i, s in enumerate(self.slots) if s.level <= self.slots[slot].level]
                )
        return matching.place(choice, self.fitting(pick))
