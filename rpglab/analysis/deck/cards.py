"""A ruleset's cards, numbered so that a hand is a set of bits, and the engine's view of such hands."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rpglab.arguments import as_list
from rpglab.engine.build import Build
from rpglab.engine.character.resolving import budget_points, card_id, slot_size, with_holdings
from rpglab.engine.evaluation.evaluator import Evaluator, Work
from rpglab.engine.evaluation.results import numbers
from rpglab.engine.evaluation.rows import Rows
from rpglab.engine.model.records import EntityId, Key
from rpglab.engine.model.references import slot_items
from rpglab.engine.model.resolved_build import Holding, ResolvedBuild
from rpglab.engine.ruleset import Ruleset
from rpglab.errors import BuildError, listed
from rpglab.text import fold, loose, number_text

# A set of cards. Bit n stands for `Cards.names[n]`.
Hand: TypeAlias = int
Deck: TypeAlias = Ruleset | Build
Floats: TypeAlias = NDArray[np.float64]
TOLERANCE = 1e-9


def members(hand: Hand) -> Iterator[int]:
    while hand:
        yield (lowest := hand & -hand).bit_length() - 1
        hand ^= lowest


def union(hands: Iterable[Hand]) -> Hand:
    total = 0
    for hand in hands:
        total |= hand
    return total


def starting_build(deck: Deck) -> Build:
    """The character to which cards are added."""
    if not isinstance(deck, Ruleset | Build):
        raise BuildError(
            f"Give a ruleset from `rpglab.load(...)`, or a build with no cards, not {deck!r:.60}."
        )
    if not deck._compiled.rules.traits:
        raise BuildError("This ruleset has no cards. Add some under `traits`, or load one that has them.")
    start = deck if isinstance(deck, Build) else deck.build(check=False)
    if start._resolved.held("traits"):
        raise BuildError(f"{start.name} has cards already. Start from a build with none.")
    return start


class Cards:
    """Every card that can be taken. One that names an action counts once for each: `experienced:melee`."""

    def __init__(self, start: Build) -> None:
        self.start, self.compiled = start, start._compiled
        compiled = self.compiled
        self.names = [
            taken
            for name in compiled.rules.traits
            for taken in (
                [f"{name}:{a}" for a in compiled.rules.actions]
                if name in compiled.cards_with_choice
                else [name]
            )
        ]
        self.ids = [card_id(compiled, taken) for taken in self.names]
        self.costs = [compiled.rules.traits[name].cost for name in self.ids]
        self.flaws = union(1 << card for card, cost in enumerate(self.costs) if cost < 0)
        self._holdings = [
            tuple(Holding(EntityId("traits", name)) for name in dict.fromkeys(pair))
            for pair in zip(self.ids, self.names, strict=True)
        ]
        # The cards that are, or bring, each source.
        self.bringers: dict[EntityId, Hand] = defaultdict(int)
        self._with_gear = 0
        for card, holdings in enumerate(self._holdings):
            for holding in holdings:
                self.bringers[holding.source] |= 1 << card
            for gear, _ in compiled.gear.get(holdings[0].source, ()):
                self.bringers[EntityId("items", gear.name)] |= 1 << card
                self._with_gear |= 1 << card
        self.excludes = [
            union(
                self.bringers[EntityId("traits", other)]
                for other in compiled.exclusions.get(name, ())
                if other != name
            )
            for name in self.ids
        ]
        self._geared: dict[Hand, ResolvedBuild] = {}

    @classmethod
    def of(cls, deck: Deck) -> Cards:
        start = starting_build(deck)
        if problems := start.change(budget=0, check=False).problems:
            raise BuildError(
                f"{listed(problems)}\nCards are added to a legal character: "
                "pass one, made with `rules.build(...)`, in place of the ruleset."
            )
        return cls(start)

    def named(self, hand: Hand) -> tuple[str, ...]:
        return tuple(self.names[card] for card in members(hand))

    def _in_slot(self, slot: str) -> Hand:
        return union(self.bringers[EntityId("items", item)] for item in slot_items(self.compiled, fold(slot)))

    def rivals(self, source: EntityId) -> Hand:
        """The cards whose gear may crowd an item out of its slot."""
        slot = self.compiled.rules.items[source.id].slot if source.section == "items" else None
        return self._in_slot(slot) if slot and slot_size(self.compiled, slot) else 0

    def behind(self, key: Key) -> Hand:
        """The cards on which a quantity depends directly."""
        if key[0] == "held":
            return self.bringers[source := EntityId(*key[1:])] | self.rivals(source)
        return self._in_slot(key[1]) if key[0] == "gear" else 0

    def resolved(self, hand: Hand) -> ResolvedBuild:
        """The starting character with these cards, legal or not."""
        if (geared := hand & self._with_gear) not in self._geared:
            start = self.start
            resolved = with_holdings(
                self.compiled, replace(start._resolved, cards=self.named(geared)), start._character
            )
            picks = tuple(h for h in start._resolved.holdings if h not in start._unpicked.holdings)
            self._geared[geared] = replace(resolved, holdings=resolved.holdings + picks)
        resolved = self._geared[geared]
        others = tuple(holding for card in members(hand ^ geared) for holding in self._holdings[card])
        return replace(
            resolved, name=", ".join(self.named(hand)) or resolved.name, holdings=resolved.holdings + others
        )

    def evaluator(self, plans: Iterable[ResolvedBuild]) -> Evaluator:
        return Evaluator(self.compiled, Rows.along([(resolved, [resolved.level]) for resolved in plans]))

    def allowed(self, source: EntityId, plans: Sequence[ResolvedBuild]) -> NDArray[np.bool_]:
        """Whether each plan meets what a card or an item asks, or does not hold it."""
        compiled, result = self.compiled, np.ones(len(plans), dtype=bool)
        holding = [
            row for row, resolved in enumerate(plans) if any(h.source == source for h in resolved.holdings)
        ]
        classes = compiled.rules.items[source.id].classes if source.section == "items" else ()
        taken = {*self.start._resolved.path, *self.start._resolved.subclasses.values()}
        if classes and taken.isdisjoint(map(compiled.index["classes"].get, classes)):
            result[holding] = False
        elif holding and (gate := compiled.formulas[source].get(("requires",))):
            # A gate is met without the help of what it guards.
            without = (
                replace(plans[row], holdings=tuple(h for h in plans[row].holdings if h.source != source))
                for row in holding
            )
            result[holding] = (
                column(self.evaluator(without), partial(Evaluator.test, site=gate), source.id) > 0
            )
        return result

    def build(self, hand: Hand, budget: str | float | None) -> Build:
        """The hand as the engine builds it, with every rule checked."""
        if budget is None or budget == np.inf:
            # With no limit asked for, a hand that is over the usual budget brings its own.
            points = round(sum(self.costs[card] for card in members(hand)), 9)
            usual = self.start._resolved.budget
            budget = points if usual is not None and points > usual else self.start._character.budget
        return self.start.change(traits=self.named(hand), budget=budget)

    def budgets(self, given: object) -> dict[str, float]:
        """Points by name. By default the ruleset's own budgets, or else the one that a build would have."""
        known = self.compiled.rules.budgets
        if given is None:
            return dict(known) or self.usual_budget()
        found = {}
        for typed in as_list(given):
            if (points := budget_points(self.compiled, str(typed))) is not None:
                found[next((n for n in known if loose(n) == loose(str(typed))), number_text(points))] = points
        if not found:
            raise BuildError("`budgets` is empty. Give names or numbers, or leave it out.")
        return found

    def usual_budget(self) -> dict[str, float]:
        points = self.start._resolved.budget
        return {"unlimited": np.inf} if points is None else {number_text(points): points}

    def actions(self, given: object = None) -> dict[str, float]:
        """Weights by id. By default every action, or else every stat that a check rolls."""
        compiled = self.compiled
        if given is None:
            names = list(compiled.rules.actions or compiled.check_of)
        else:
            names = [compiled.index["stats"].find(typed) for typed in as_list(given)]
        if not names:
            raise BuildError("There is no action to rate. Name some, or add `actions` to the ruleset.")
        return {
            name: compiled.rules.actions[name].weight if name in compiled.rules.actions else 1
            for name in names
        }


def column(evaluator: Evaluator, work: Work, subject: str) -> Floats:
    """A number for each row, even where all rows agree."""
    return np.full(evaluator.rows.size, numbers(evaluator, work, subject), dtype=float)
