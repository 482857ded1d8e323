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
from rpglab.engine.evaluation.evaluator import Frame, Work
from rpglab.engine.evaluation.results import numbers
from rpglab.engine.evaluation.rows import Rows
from rpglab.engine.model.records import Key, Source
from rpglab.engine.model.references import slot_items
from rpglab.engine.model.resolved_build import Holding, Plan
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
    if not deck._book.rules.traits:
        raise BuildError("This ruleset has no cards. Add some under `traits`, or load one that has them.")
    start = deck if isinstance(deck, Build) else deck.build(check=False)
    if start._plan.held("traits"):
        raise BuildError(f"{start.name} has cards already. Start from a build with none.")
    return start


class Cards:
    """Every card that can be taken. One that names an action counts once for each: `experienced:melee`."""

    def __init__(self, start: Build) -> None:
        self.start, self.book = start, start._book
        book = self.book
        self.names = [
            taken
            for name in book.rules.traits
            for taken in (
                [f"{name}:{a}" for a in book.rules.actions] if name in book.cards_with_choice else [name]
            )
        ]
        self.ids = [card_id(book, taken) for taken in self.names]
        self.costs = [book.rules.traits[name].cost for name in self.ids]
        self.flaws = union(1 << card for card, cost in enumerate(self.costs) if cost < 0)
        self._holdings = [
            tuple(Holding(Source("traits", name)) for name in dict.fromkeys(pair))
            for pair in zip(self.ids, self.names, strict=True)
        ]
        # The cards that are, or bring, each source.
        self.bringers: dict[Source, Hand] = defaultdict(int)
        self._with_gear = 0
        for card, holdings in enumerate(self._holdings):
            for holding in holdings:
                self.bringers[holding.source] |= 1 << card
            for gear, _ in book.gear.get(holdings[0].source, ()):
                self.bringers[Source("items", gear.name)] |= 1 << card
                self._with_gear |= 1 << card
        self.excludes = [
            union(
                self.bringers[Source("traits", other)]
                for other in book.exclusions.get(name, ())
                if other != name
            )
            for name in self.ids
        ]
        self._geared: dict[Hand, Plan] = {}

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
        return union(self.bringers[Source("items", item)] for item in slot_items(self.book, fold(slot)))

    def rivals(self, source: Source) -> Hand:
        """The cards whose gear may crowd an item out of its slot."""
        slot = self.book.rules.items[source.id].slot if source.section == "items" else None
        return self._in_slot(slot) if slot and slot_size(self.book, slot) else 0

    def behind(self, key: Key) -> Hand:
        """The cards on which a quantity depends directly."""
        if key[0] == "held":
            return self.bringers[source := Source(*key[1:])] | self.rivals(source)
        return self._in_slot(key[1]) if key[0] == "gear" else 0

    def plan(self, hand: Hand) -> Plan:
        """The starting character with these cards, legal or not."""
        if (geared := hand & self._with_gear) not in self._geared:
            start = self.start
            plan = with_holdings(self.book, replace(start._plan, cards=self.named(geared)), start._character)
            picks = tuple(h for h in start._plan.holdings if h not in start._unpicked.holdings)
            self._geared[geared] = replace(plan, holdings=plan.holdings + picks)
        plan = self._geared[geared]
        others = tuple(holding for card in members(hand ^ geared) for holding in self._holdings[card])
        return replace(plan, name=", ".join(self.named(hand)) or plan.name, holdings=plan.holdings + others)

    def frame(self, plans: Iterable[Plan]) -> Frame:
        return Frame(self.book, Rows.along([(plan, [plan.level]) for plan in plans]))

    def allowed(self, source: Source, plans: Sequence[Plan]) -> NDArray[np.bool_]:
        """Whether each plan meets what a card or an item asks, or does not hold it."""
        book, result = self.book, np.ones(len(plans), dtype=bool)
        holding = [row for row, plan in enumerate(plans) if any(h.source == source for h in plan.holdings)]
        classes = book.rules.items[source.id].classes if source.section == "items" else ()
        taken = {*self.start._plan.path, *self.start._plan.subclasses.values()}
        if classes and taken.isdisjoint(map(book.index["classes"].get, classes)):
            result[holding] = False
        elif holding and (gate := book.formulas[source].get(("requires",))):
            # A gate is met without the help of what it guards.
            without = (
                replace(plans[row], holdings=tuple(h for h in plans[row].holdings if h.source != source))
                for row in holding
            )
            result[holding] = column(self.frame(without), partial(Frame.test, site=gate), source.id) > 0
        return result

    def build(self, hand: Hand, budget: str | float | None) -> Build:
        """The hand as the engine builds it, with every rule checked."""
        if budget is None or budget == np.inf:
            # With no limit asked for, a hand that is over the usual budget brings its own.
            points = round(sum(self.costs[card] for card in members(hand)), 9)
            usual = self.start._plan.budget
            budget = points if usual is not None and points > usual else self.start._character.budget
        return self.start.change(traits=self.named(hand), budget=budget)

    def budgets(self, given: object) -> dict[str, float]:
        """Points by name. By default the ruleset's own budgets, or else the one that a build would have."""
        known = self.book.rules.budgets
        if given is None:
            return dict(known) or self.usual_budget()
        found = {}
        for typed in as_list(given):
            if (points := budget_points(self.book, str(typed))) is not None:
                found[next((n for n in known if loose(n) == loose(str(typed))), number_text(points))] = points
        if not found:
            raise BuildError("`budgets` is empty. Give names or numbers, or leave it out.")
        return found

    def usual_budget(self) -> dict[str, float]:
        points = self.start._plan.budget
        return {"unlimited": np.inf} if points is None else {number_text(points): points}

    def actions(self, given: object = None) -> dict[str, float]:
        """Weights by id. By default every action, or else every stat that a check rolls."""
        book = self.book
        if given is None:
            names = list(book.rules.actions or book.check_of)
        else:
            names = [book.index["stats"].find(typed) for typed in as_list(given)]
        if not names:
            raise BuildError("There is no action to rate. Name some, or add `actions` to the ruleset.")
        return {name: book.rules.actions[name].weight if name in book.rules.actions else 1 for name in names}


def column(frame: Frame, work: Work, subject: str) -> Floats:
    """A number for each row, even where all rows agree."""
    return np.full(frame.rows.size, numbers(frame, work, subject), dtype=float)
