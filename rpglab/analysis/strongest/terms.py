"""The terms of one search: what the caller has fixed, what is on offer, and whether a candidate keeps to them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from math import ceil, inf
from typing import Any, NamedTuple

from rpglab.analysis.strongest.candidate import Candidate, Picked, Scores
from rpglab.analysis.strongest.menu import SearchMenu
from rpglab.engine import (
    Build,
    EntityId,
    Holding,
    PickSlot,
    Quantity,
    ResolvedBuild,
    Rows,
    Ruleset,
    build_from,
    card_id,
    compiled_of,
    evaluator_at,
    highest_pick_level,
    improvement_points,
    is_on_offer,
    is_trained_in,
    legal_rows,
    numbers,
    path_by_id,
    price_of,
    resolve_scores,
    resolved_of,
    slots_of,
    state_of,
    wealth_of,
)
from rpglab.errors import Error
from rpglab.formula.functions import TOLERANCE
from rpglab.schema.models.characters import Character
from rpglab.schema.models.entities import Gear, Pick
from rpglab.schema.models.fields import read_number
from rpglab.text import number_text

# What `sample=True` decides.
_SAMPLED = {"people", "skills", "improve", "picks", "gear"}


@dataclass(frozen=True)
class Request:
    """A call's arguments, checked."""

    rules: Ruleset
    # The caller's choices with the level, and the build that they alone make.
    given: Character
    start: ResolvedBuild
    # The levels over which the objective is averaged. The last is the build's own.
    levels: range
    classes: Sequence[str]
    # Classes or subclasses that every build must have.
    included: Sequence[str]
    max_classes: int


class Opening(NamedTuple):
    """A pick that a build gets, with the highest level of ability that it may take."""

    slot: PickSlot
    highest: float


class Terms:
    """It remembers what it works out about a candidate, since a search meets the same ones again and again."""

    def __init__(self, request: Request, reads: Iterable[Quantity]) -> None:
        self.request = request
        self.compiled = compiled = compiled_of(request.rules)
        self.given = request.given
        self.level = request.levels[-1]
        self.has_own_path = bool(request.start.path)
        closed = {key for key in self.given.model_fields_set if getattr(self.given, key) is not None}
        self.closed = closed | (_SAMPLED if self.given.sample else set())
        self.menu = SearchMenu(compiled, request.start, self.closed, reads)
        self.is_scored_early = len(request.levels) > 1
        # Where a build is scored along its way, the order of all its choices matters.
        self.is_timed = self.is_scored_early or self.menu.timing_matters()
        self.score_costs = {number_text(score): cost for score, cost in compiled.growth.score_costs.items()}
        self.scores = [] if self.given.sample else self.menu.scores
        self._rules_read_choices = self.menu.is_read_by_pick_rules("stat", "traits", "items", "trained")
        self._bare = cache(self._bare_of)
        self._openings = cache(self._openings_of)
        self._points = cache(self._improvement_points_of)
        self._own_scores = cache(lambda scores: resolve_scores(compiled, dict(scores)))
        self.is_legal = cache(self._is_legal)
        self.with_picks_placed = cache(self._with_picks_placed)

    # Scores.

    @cached_property
    def given_scores_cost(self) -> float:
        """A score that is not for sale costs as much as the dearest one below it."""
        costs = self.compiled.growth.score_costs
        total = 0.0
        for stat in self.compiled.growth.bought_scores:
            if stat in self.request.start.stats:
                score = read_number(self.request.start.stats[stat].text) or 0
                total += max(
                    (cost for each, cost in costs.items() if each <= score), default=min(costs.values())
                )
        return total

    @cached_property
    def cheapest_scores(self) -> Scores:
        bought = [] if self.given.sample else self.compiled.growth.bought_scores
        return tuple(
            (stat, next(iter(self.score_costs))) for stat in bought if stat not in self.request.start.stats
        )

    @cached_property
    def score_budget(self) -> float:
        """What is left after the given scores. It always pays for the cheapest of the others."""
        point_buy = self.compiled.spec.point_buy
        left = point_buy.budget - self.given_scores_cost if point_buy else 0
        return max(left, self.cost_of_scores(self.cheapest_scores))

    def cost_of_scores(self, scores: Scores) -> float:
        return sum(self.score_costs[text] for _, text in scores) if self.score_costs else 0

    @cached_property
    def score_sets(self) -> list[Scores]:
        """In a game with no point buy: the default scores, and those of each class's sample."""
        compiled = self.compiled
        found: list[Scores] = [()]
        for entry in () if self.score_costs or self.given.sample else compiled.spec.classes.values():
            scores = {compiled.names.index["stats"].find(typed): text for typed, text in entry.sample.items()}
            is_read = any(Quantity("stat", stat) in self.menu.read for stat in scores)
            own = self.request.start.stats
            found.append(tuple((stat, text) for stat, text in scores.items() if is_read and stat not in own))
        return list(dict.fromkeys(found))

    # Gear and cards.

    @cached_property
    def card_gear(self) -> dict[str, set[str]]:
        """By item that has no price, the cards that bring it. Such an item can be had in no other way."""
        bringers: dict[str, set[str]] = {}
        for name, card in self.compiled.cards.items():
            for each in card.gear:
                if self.compiled.items[each.gear.name].entry.price is None:
                    bringers.setdefault(each.gear.name, set()).add(name)
        return bringers

    @cached_property
    def items(self) -> list[str]:
        """Those that are searched. With none, every build has its starting kit."""
        return self.menu.items if set(self.menu.items) - self.card_gear.keys() else []

    def searched_gear_of(self, resolved: ResolvedBuild) -> tuple[str, ...]:
        """Those of a build's equipped items that are searched, each once."""
        worn = (each.name for each in resolved.gear if each.equipped and each.name in self.items)
        return tuple(dict.fromkeys(worn))

    def gear_on_offer(self, candidate: Candidate) -> tuple[list[str], float]:
        """The items that a build may take, and its wealth. Both are as at the first level that is scored."""
        resolved = self.resolved(candidate._replace(gear=()))
        if resolved is None or not self.items:
            return [], 0
        evaluator = evaluator_at(self.compiled, resolved, self.request.levels[:1])
        cards = {card_id(self.compiled, taken) for taken in resolved.cards}
        return [
            item
            for item in self.items
            if (item not in self.card_gear or cards & self.card_gear[item]) and is_trained_in(evaluator, item)
        ], wealth_of(evaluator) + TOLERANCE

    def cost_of_cards(self, cards: Sequence[str]) -> float:
        """A cost that is a formula counts as endlessly low, so that no hand is ruled out by this alone."""
        total = 0.0
        for taken, ranks in Counter(cards).items():
            costs = self.compiled.cards[card_id(self.compiled, taken)].costs
            for rank in range(ranks):
                cost = costs[min(rank, len(costs) - 1)]
                total += cost if isinstance(cost, int | float) else -inf
        return total

    def is_affordable(self, candidate: Candidate) -> bool:
        """A quick test of scores, cards and classes, which spares a search most illegal builds."""
        request = self.request
        budget = inf if request.start.budget is None or not self.menu.cards else request.start.budget
        return (
            self.cost_of_scores(candidate.scores) <= self.score_budget + TOLERANCE
            and self.cost_of_cards(candidate.cards) <= budget + TOLERANCE
            and self.has_its_classes(candidate)
        )

    # Classes.

    def has_its_classes(self, candidate: Candidate) -> bool:
        """Whether it has all that are to be included, and not too many."""
        request, classes = self.request, self.compiled.classes
        if len(set(candidate.path)) > request.max_classes:
            return False
        if not request.included:
            return True
        subclasses = classes.default_subclasses | {classes.root(name): name for name in candidate.subclasses}
        return set(request.included) <= {
            *candidate.path,
            *classes.begun(subclasses, candidate.classes).values(),
        }

    def subclass_options(self, name: str, levels: int) -> list[str | None]:
        """What a class with so many levels may be given. None leaves it with its default, if it has one."""
        classes = self.compiled.classes
        fixed = [*self.request.start.named_subclasses.values(), *self.request.included]
        begun = [each for each in classes.subclasses[name] if classes.begins_at(each) <= levels]
        default = classes.default_subclasses.get(name)
        if own := [each for each in begun if each in fixed]:
            return [None if own[0] == default else own[0]]
        return [None, *(each for each in begun if each != default)]

    def choices(self, candidate: Candidate) -> dict[str, Any]:
        """The fields of a `Character` that a candidate adds to the given ones, apart from its picks."""
        subclasses = {self.compiled.classes.root(name): name for name in candidate.subclasses}
        fields: dict[str, Any] = {
            "path": path_by_id(candidate.path, {**self.request.start.named_subclasses, **subclasses}),
            "people": candidate.people,
            "stats": dict(candidate.scores) | self.given.stats,
            "improve": tuple(f"{stat} +{points}" for stat, points in candidate.improve),
            "skills": candidate.skills,
            "traits": candidate.cards,
        }
        fields = {key: value for key, value in fields.items() if value}
        if candidate.gear is not None:
            fields["gear"] = tuple(Gear(name=item) for item in candidate.gear)
        return fields

    def _made(self, candidate: Candidate, picks: Iterable[Mapping[str, Any]] = ()) -> Build:
        fields = self.choices(candidate)
        if listed := tuple(map(Pick.model_validate, picks)):
            fields["picks"] = listed
        return build_from(self.request.rules, self.given.model_copy(update=fields))

    def build(self, candidate: Candidate) -> Build:
        picks = (
            {"ability": each.ability, "level": each.level, "class": each.owner} for each in candidate.picks
        )
        return self._made(candidate, ({key: value for key, value in pick.items() if value} for pick in picks))

    def _with_picks_placed(self, candidate: Candidate, wanted: tuple[tuple[str, str], ...]) -> Candidate:
        """The candidate with as many as fit of some picks, each given as its class and its ability."""
        picks = [{"ability": ability, "class": owner or None} for owner, ability in wanted]
        return candidate._replace(picks=picks_of(resolved_of(self._made(candidate, picks))) if picks else ())

    def _bare_of(self, candidate: Candidate) -> ResolvedBuild | None:
        state = state_of(self._made(candidate))
        return None if state.misfits else state.resolved

    def resolved(self, candidate: Candidate) -> ResolvedBuild | None:
        """A candidate as the evaluator takes it; or None, if a skill or a given pick does not fit."""
        if "picks" in self.closed:
            return self._bare(candidate)
        bare = self._bare(candidate._replace(scores=(), picks=()))
        if bare is None:
            return None
        picks = (
            Holding(EntityId("abilities", each.ability), 1, each.level, each.owner)
            for each in candidate.picks
        )
        stats = {**bare.stats, **self._own_scores(candidate.scores)}
        return replace(bare, stats=stats, holdings=(*bare.holdings, *picks))

    def _is_legal(self, candidate: Candidate) -> bool:
        resolved = self.resolved(candidate)
        if resolved is None or not self.is_affordable(candidate):
            return False
        # A build whose gates cannot even be worked out is none that a player could have.
        with suppress(Error):
            return bool(legal_rows(self.compiled, Rows.of(resolved))[0]) and self._can_buy_gear(candidate)
        return False

    def _can_buy_gear(self, candidate: Candidate) -> bool:
        if not candidate.gear:
            return True
        on_offer, wealth = self.gear_on_offer(candidate)
        return set(candidate.gear) <= set(on_offer) and price_of(self.compiled, candidate.gear) <= wealth

    # What the levels give.

    def _what_rules_read(self, candidate: Candidate) -> Candidate:
        if self._rules_read_choices or "picks" in self.closed:
            return candidate._replace(picks=())
        return Candidate(candidate.path, candidate.subclasses, candidate.people)

    def _openings_of(self, candidate: Candidate) -> tuple[Opening, ...]:
        resolved = self.resolved(candidate)
        if resolved is None:
            return ()
        slots = slots_of(self.compiled, resolved)
        evaluator = evaluator_at(self.compiled, resolved, range(1, self.level + 1))
        owners = {slot.owner for slot in slots} if self._has_known_limits else ()
        highest = {owner: highest_pick_level(evaluator, owner) for owner in owners}
        return tuple(Opening(slot, highest[slot.owner][slot.level - 1] if highest else inf) for slot in slots)

    @cached_property
    def _has_known_limits(self) -> bool:
        """False where one pick may raise the limit on the next. The engine then has the last word alone."""
        has_levels = any(self.compiled.abilities[name].entry.level for name in self.menu.abilities)
        return has_levels and not self.menu.is_read_by_pick_rules("learned")

    def openings(self, candidate: Candidate) -> tuple[Opening, ...]:
        return self._openings(self._what_rules_read(candidate)) if self.menu.abilities else ()

    def fits(self, ability: str, opening: Opening) -> bool:
        level = self.compiled.abilities[ability].entry.level
        is_low_enough = not level or level <= opening.highest + TOLERANCE
        return is_low_enough and is_on_offer(self.compiled, opening.slot, ability)

    def _improvement_points_of(self, candidate: Candidate) -> int:
        resolved = self.resolved(candidate)
        if resolved is None:
            return 0
        evaluator = evaluator_at(self.compiled, resolved, [self.level])
        return max(ceil(float(numbers(evaluator, improvement_points, "improvements"))), 0)

    def all_improvement_points(self, candidate: Candidate) -> int:
        return self._points(self._what_rules_read(candidate)._replace(improve=()))

    def improvement_points(self, candidate: Candidate) -> int:
        """Those that are worth spending."""
        return self.all_improvement_points(candidate) if self.menu.improvable else 0


def picks_of(resolved: ResolvedBuild) -> tuple[Picked, ...]:
    picks = (each for each in resolved.holdings if each.is_pick)
    return tuple(sorted(Picked(each.from_level, each.through, each.source.id) for each in picks))
