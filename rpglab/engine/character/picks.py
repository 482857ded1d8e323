"""One build's picks, each fitted to a slot. pick_rules.py has the rules that they must keep."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from rpglab.engine.character.gates import Breach, with_figures
from rpglab.engine.character.matching import Matching
from rpglab.engine.character.pick_rules import (
    depends_on_holdings,
    highest_pick_level,
    is_above,
    is_on_offer,
    level_limit_reads_picks,
    pick_breaches,
    slot_counts,
)
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.quantities import evaluator_at
from rpglab.engine.evaluation.rows import Rows
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.dependencies import reached_by
from rpglab.engine.model.keys import EntityId, Quantity
from rpglab.engine.model.problems import PickSlot, Problem, ProblemKind
from rpglab.engine.model.resolved_build import Holding, ResolvedBuild
from rpglab.formula.functions import Numbers
from rpglab.formula.values import take
from rpglab.schema.models.entities import Pick
from rpglab.text import fold

# A slot is tried against these first, in this order. The one that gets furthest explains a refusal.
_FIRST_HURDLES = (ProblemKind.NOT_ON_LIST, ProblemKind.ABOVE_PICK_LEVEL)


def slots_of(compiled: CompiledRules, resolved: ResolvedBuild) -> list[PickSlot]:
    """A slot for each pick that a build gets, in the order of `slot_counts`."""
    return [slot for slot, counts in slot_counts(compiled, Rows.of(resolved)) for _ in range(int(counts[0]))]


def _every_level(compiled: CompiledRules, resolved: ResolvedBuild) -> Evaluator:
    return evaluator_at(compiled, resolved, range(1, resolved.level + 1))


class _Candidate:
    """An ability that is to be picked beside those placed so far. It can say what stands against each slot."""

    def __init__(self, picking: Picking, name: str) -> None:
        self.picking = picking
        self.compiled = picking.compiled
        self.subject = EntityId("abilities", name)
        self._needed = self.compiled.abilities[name].entry.level
        # By class: whether it is above what that may pick, at each character level from 1.
        self._is_above: dict[str, list[bool]] = {}

    @cached_property
    def _breaches(self) -> list[Breach]:
        """With a row for each level."""
        if not depends_on_holdings(self.compiled, self.subject.id):
            return []
        return list(pick_breaches(_every_level(self.compiled, self.picking.resolved), self.subject.id))

    def _is_too_high(self, owner: str, level: int) -> bool:
        if not self._needed:
            return False
        if owner not in self._is_above:
            self._is_above[owner] = is_above(self._needed, self.picking.highest_levels(owner)).tolist()
        return self._is_above[owner][level - 1]

    def fits(self, slot: PickSlot, level: int) -> bool:
        """Whether there is no `obstacle`. Most slots have one, and making each into a `Problem` would be slow."""
        return (
            is_on_offer(self.compiled, slot, self.subject.id)
            and not self._is_too_high(slot.owner, level)
            and not any(take(breach.rows, level - 1) for breach in self._breaches)
        )

    def obstacle(self, slot: PickSlot, level: int) -> Problem | None:
        """The first rule that is broken by taking it with a slot at a level."""
        if not is_on_offer(self.compiled, slot, self.subject.id):
            return Problem(ProblemKind.NOT_ON_LIST, self.subject, level, slots=(slot,))
        if self._is_too_high(slot.owner, level):
            highest = self.picking.highest_levels(slot.owner)[level - 1]
            return Problem(
                ProblemKind.ABOVE_PICK_LEVEL, self.subject, level, self._needed, highest, slots=(slot,)
            )
        for breach in self._breaches:
            if take(breach.rows, level - 1):
                return replace(breach.problem, level=level)
        return None

    def refusal(self, slots: Sequence[PickSlot], level: int | None) -> Problem:
        """Why none of the slots takes it."""
        if not slots:
            return Problem(ProblemKind.NO_PICK, self.subject, level or self.picking.resolved.level)
        obstacles = [self.obstacle(slot, level or slot.level) for slot in slots]
        fitting = tuple(slot for slot, obstacle in zip(slots, obstacles, strict=True) if obstacle is None)
        if fitting:
            return Problem(ProblemKind.PICKS_SPENT, self.subject, level or fitting[-1].level, slots=fitting)
        closest = max(filter(None, obstacles), key=_closeness)
        if closest.gate and closest.level:
            then = evaluator_at(self.compiled, self.picking.resolved, [closest.level])
            return replace(closest, gate=with_figures(closest.gate, then))
        return closest


def _closeness(obstacle: Problem) -> tuple[int, int | None, list[str]]:
    """How far a slot got, and then how late it is. The label only makes the choice a steady one."""
    hurdle = _FIRST_HURDLES.index(obstacle.kind) if obstacle.kind in _FIRST_HURDLES else len(_FIRST_HURDLES)
    return hurdle, obstacle.level, [slot.label for slot in obstacle.slots]


class Picking:
    """A build's slots, with its picks placed in them. Picks go into the earliest slots that they fit."""

    def __init__(self, compiled: CompiledRules, bare: ResolvedBuild, picks: Sequence[Pick]) -> None:
        self.compiled = compiled
        self._bare = bare
        # By class, and by the placed picks if its limit can see them.
        self._highest_levels: dict[tuple[str, tuple[Holding, ...]], Numbers] = {}
        self.slots = slots_of(compiled, bare)
        self.picks = [self._with_ids(pick) for pick in picks]

        order = range(len(self.picks))
        left = self._place_all(order)
        needed = {name for pick in self.picks for name in compiled.abilities[pick.ability].needs}
        if left and needed:
            left = self._place_all(sorted(order, key=lambda choice: self.picks[choice].ability not in needed))
        # By the pick's place in the list.
        self.refusals = {choice: self._refusal(self.picks[choice]) for choice in sorted(left)}

    @property
    def resolved(self) -> ResolvedBuild:
        """The build, holding the picks that are placed."""
        holdings = []
        for choice, place in sorted(self._matching.slot_of.items()):
            pick, slot = self.picks[choice], self.slots[place]
            holdings.append(
                Holding(EntityId("abilities", pick.ability), 1, pick.level or slot.level, slot.owner)
            )
        return replace(self._bare, holdings=(*self._bare.holdings, *holdings))

    def highest_levels(self, owner: str) -> Numbers:
        """The highest ability level that a class may pick, at each character level from 1."""
        seen = self.resolved if level_limit_reads_picks(self.compiled, self._bare, owner) else self._bare
        if (owner, seen.holdings) not in self._highest_levels:
            self._highest_levels[owner, seen.holdings] = highest_pick_level(
                _every_level(self.compiled, seen), owner
            )
        return self._highest_levels[owner, seen.holdings]

    def taken_with(self, slot: int) -> Pick | None:
        choice = self._matching.choice_in.get(slot)
        return None if choice is None else self.picks[choice]

    def until(self, level: int) -> list[Pick]:
        """The picks, without those taken after a level."""
        levels = {choice: self.slots[slot].level for choice, slot in self._matching.slot_of.items()}
        return [
            pick for choice, pick in enumerate(self.picks) if (pick.level or levels.get(choice, 0)) <= level
        ]

    def waiting(self) -> dict[int, list[str]]:
        """For each slot that is not spent, the abilities that it could take."""
        options: dict[int, list[str]] = {
            place: [] for place in range(len(self.slots)) if not self.taken_with(place)
        }
        if options:
            for name in self.compiled.spec.abilities:
                for place in self._fitting(Pick(ability=name)):
                    if place in options:
                        options[place].append(name)
        return options

    def _with_ids(self, pick: Pick) -> Pick:
        compiled = self.compiled
        index = compiled.names.index["abilities"]
        namesakes = index.matches(pick.ability)
        if len(namesakes) > 1:
            # Of abilities with one display name, the one that this build could pick is meant.
            lists = {fold(name) for slot in self.slots for name in slot.lists}
            namesakes = [
                name for name in namesakes if lists & set(map(fold, compiled.abilities[name].entry.lists))
            ]
        ability = namesakes[0] if len(namesakes) == 1 else index.find(pick.ability)
        through = pick.through and compiled.classes.root(compiled.names.index["classes"].find(pick.through))
        return pick.model_copy(update={"ability": ability, "through": through})

    def _place_all(self, choices: Iterable[int]) -> list[int]:
        """Places what it can, in that order, going round again for picks that needed later ones. It gives the rest."""
        self._matching = Matching()
        waiting = list(choices)
        while True:
            left = [choice for choice in waiting if not self._place(choice)]
            if left == waiting:
                return left
            waiting = left

    def _place(self, choice: int) -> bool:
        pick = self.picks[choice]
        ability = self.compiled.abilities[pick.ability]
        read = reached_by(self.compiled, ability.requires) if ability.requires else frozenset()
        # What this pick leans on may not move to a later level from now on. One that states its level never does.
        for other, place in self._matching.slot_of.items():
            earlier = self.picks[other]
            is_leant_on = earlier.ability in ability.needs or Quantity("learned", earlier.ability) in read
            if is_leant_on and earlier.level is None:
                latest = self.slots[place].level
                self._matching.narrow(
                    other, [at for at, slot in enumerate(self.slots) if slot.level <= latest]
                )
        return self._matching.place(choice, self._fitting(pick))

    def _open_to(self, pick: Pick) -> list[int]:
        """The slots of the pick's class that have come by its level, the most suitable first."""
        last = pick.level or self._bare.level
        if last > self._bare.level:
            return []
        places = [
            at
            for at, slot in enumerate(self.slots)
            if slot.level <= last and pick.through in (None, slot.owner)
        ]
        # A pick of a stated level leaves the earlier slots to others.
        direction = -1 if pick.level else 1
        return sorted(places, key=lambda at: direction * self.slots[at].level)

    def _repetition(self, pick: Pick) -> Problem | None:
        subject = EntityId("abilities", pick.ability)
        level = pick.level or self._bare.level
        if pick.ability in self._bare.held("abilities"):
            return Problem(ProblemKind.ABILITY_OWN, subject, level)
        ranks = self.compiled.abilities[pick.ability].entry.max_ranks
        if sum(self.picks[choice].ability == pick.ability for choice in self._matching.slot_of) < ranks:
            return None
        return Problem(
            ProblemKind.ABILITY_HELD if ranks == 1 else ProblemKind.TOO_MANY_RANKS,
            subject,
            level,
            limit=ranks,
        )

    def _fitting(self, pick: Pick) -> list[int]:
        """The slots, spent or not, with which one more pick could be taken."""
        if self._repetition(pick):
            return []
        candidate = _Candidate(self, pick.ability)
        return [
            at
            for at in self._open_to(pick)
            if candidate.fits(self.slots[at], pick.level or self.slots[at].level)
        ]

    def _refusal(self, pick: Pick) -> Problem:
        slots = [self.slots[at] for at in self._open_to(pick)]
        return self._repetition(pick) or _Candidate(self, pick.ability).refusal(slots, pick.level)
