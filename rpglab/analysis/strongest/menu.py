"""Which choices a search need look at: those that the objective, the condition or a gate can read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from rpglab.engine import (
    BoundFormula,
    CompiledRules,
    EntityId,
    Quantity,
    ResolvedBuild,
    card_id,
    depends_on_holdings,
    reached_from,
    reads_of,
    stat_edges,
    training_for,
    ways_to_take,
)
from rpglab.text import fold

# The kinds of quantity whose value at one level depends on which classes came before.
_ABOUT_THE_WAY = {"level", "classlevel", "classes", "mastered", "learned", "improvements", "trained", "own"}


def _pick_formulas(compiled: CompiledRules) -> Iterator[BoundFormula | None]:
    growth = compiled.growth
    for learning in (growth.learning, *(each.learning for each in compiled.classes.by_id.values())):
        yield learning.max_level
        yield from (rule.amount for rule in learning.picks or ())
    yield from (rule.amount for rules in growth.people_picks.values() for rule in rules)
    yield growth.class_picks.amount if growth.class_picks else None


class SearchMenu:
    """The options of each kind that can matter. A kind that the caller has given is left empty.

    A choice matters if a number reads it, or if the gate, the price or the training of a choice that matters does.
    """

    def __init__(
        self, compiled: CompiledRules, given: ResolvedBuild, closed: set[str], reads: Iterable[Quantity]
    ) -> None:
        self._compiled = compiled
        self._closed = closed
        gates = [
            gate for each in compiled.classes.by_id.values() for gate in (each.requires, each.multiclass)
        ]
        self._read_by_gates = self._reach(gates)
        own_stats = {*given.stats, *given.improve, *(stat for stat, _ in given.modifiers)}
        own = [edge.reads for stat in own_stats for edge in stat_edges(compiled, stat, given)]
        self.read = reached_from(compiled, [*reads, *own, *self._risky_kit()]) | self._read_by_gates
        self._held = [each.source for each in given.holdings if each.source in compiled.entities]
        while more := self._read_to_allow() - self.read:
            self.read |= more

        self.abilities, self.items, self.cards = self._abilities(), self._items(), self._cards()
        self.peoples = self._peoples()
        self.skills = self._skills()
        self.improvable = self._open("improve", self._stats_among(compiled.growth.improvable))
        self.scores = [
            stat for stat in self._stats_among(compiled.growth.bought_scores) if stat not in given.stats
        ]

    def _risky_kit(self) -> Iterator[Quantity]:
        """Starting gear that not everyone may wear. It can make a build illegal, even if no number reads it."""
        compiled = self._compiled
        for entity in () if "gear" in self._closed else compiled.entities.values():
            for each in entity.gear:
                item = compiled.items[each.gear.name]
                if item.entry.classes or any(
                    read.kind != "has" for read in reads_of(compiled, item.requires)
                ):
                    yield EntityId("items", each.gear.name).held

    def _reach(self, formulas: Iterable[BoundFormula | None]) -> set[Quantity]:
        compiled = self._compiled
        reads = []
        for formula in filter(None, formulas):
            # A rule for all classes is worked out for each in turn.
            owners = [None, *compiled.classes.roots] if formula.in_class and not formula.source else [None]
            reads += [read for owner in owners for read in reads_of(compiled, formula, owner=owner)]
        return reached_from(compiled, reads)

    def _open(self, kind: str, options: Iterable[str]) -> list[str]:
        return [] if kind in self._closed else list(options)

    def _stats_among(self, stats: Sequence[str]) -> list[str]:
        return [stat for stat in stats if Quantity("stat", stat) in self.read]

    def _is_read(self, section: str, name: str) -> bool:
        is_learned = section == "abilities" and Quantity("learned", name) in self.read
        return is_learned or EntityId(section, name).held in self.read

    def _abilities(self) -> list[str]:
        return self._open(
            "picks", (name for name in self._compiled.spec.abilities if self._is_read("abilities", name))
        )

    def _items(self) -> list[str]:
        return self._open("gear", (name for name in self._compiled.items if self._is_read("items", name)))

    def _cards(self) -> list[str]:
        compiled = self._compiled
        cards = compiled.cards

        def is_wanted(taken: str) -> bool:
            card = card_id(compiled, taken)
            brought = (each.gear.name for each in cards[card].gear)
            is_read = self._is_read("traits", card) or self._is_read("traits", taken)
            return is_read or any(self._is_read("items", item) for item in brought)

        def may_pay(taken: str) -> bool:
            costs = cards[card_id(compiled, taken)].costs
            return any(isinstance(cost, BoundFormula) or cost < 0 for cost in costs)

        ways = self._open("traits", (taken for name in cards for taken in ways_to_take(compiled, name)))
        if not any(map(is_wanted, ways)):
            return []
        return [taken for taken in ways if is_wanted(taken) or may_pay(taken)]

    def _skills(self) -> list[str]:
        skills = self._compiled.names.index["skills"].by_fold.values()
        return self._open("skills", (name for name in skills if Quantity("trained", fold(name)) in self.read))

    def _peoples(self) -> list[str]:
        def is_wanted(name: str) -> bool:
            entry = self._compiled.spec.peoples[name]
            gives_choices = (entry.picks and self._abilities()) or (entry.skills.count and self._skills())
            return self._is_read("peoples", name) or bool(gives_choices)

        return self._open("people", filter(is_wanted, self._compiled.spec.peoples))

    def _read_to_allow(self) -> set[Quantity]:
        """All that decides whether the choices that matter so far may be made."""
        compiled = self._compiled
        chosen = [
            *self._held,
            *(EntityId("abilities", name) for name in self._abilities()),
            *(EntityId("items", name) for name in self._items()),
            *(EntityId("traits", card_id(compiled, taken)) for taken in self._cards()),
            *(EntityId("peoples", name) for name in self._peoples()),
        ]
        formulas = [compiled.entity(source).requires for source in chosen]
        reads = []
        for section, name in chosen:
            if section == "abilities":
                reads += [Quantity("learned", needed) for needed in compiled.abilities[name].needs]
            elif section == "items":
                reads += training_for(compiled, name)
                formulas.append(compiled.growth.wealth)
            elif section == "traits":
                formulas += [cost for cost in compiled.cards[name].costs if isinstance(cost, BoundFormula)]
        if self._abilities() or "picks" in self._closed:
            formulas += _pick_formulas(compiled)
        return self._reach(formulas) | reached_from(compiled, reads)

    def is_read_by_pick_rules(self, *kinds: str) -> bool:
        """Whether the number of picks and improvements, or how high a pick may be, can depend on such quantities."""
        formulas = [*_pick_formulas(self._compiled), self._compiled.growth.improvement_points]
        return any(read.kind in kinds or read.owner in kinds for read in self._reach(formulas))

    def timing_matters(self) -> bool:
        """Whether a build's number or its legality can depend on when it made a choice, and not just on which."""
        compiled = self._compiled
        classes = compiled.classes
        has_limits = classes.multi.max_open or classes.start.level > 1
        has_gated_picks = any(depends_on_holdings(compiled, name) for name in self.abilities)
        limits_read_others = bool(self.abilities) and self.is_read_by_pick_rules("stat", "learned", "class")
        has_growing_scores = any(
            compiled.stats[stat].bases or compiled.stats[stat].base.names for stat in self.improvable
        )
        gates_watch = any(read.kind in _ABOUT_THE_WAY for read in self._read_by_gates)
        return bool(has_limits or has_gated_picks or limits_read_others or has_growing_scores or gates_watch)
