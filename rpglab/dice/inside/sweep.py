"""The joint odds of some questions, from one pass over the faces."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import groupby, product
from math import comb, prod
from operator import sub
from typing import NamedTuple, TypeAlias

from rpglab.dice import limits
from rpglab.dice.inside.pools import Cancelled, Highest, Pool, Rolled, dice_showing, parts_of
from rpglab.dice.inside.questions import PoolQuestion
from rpglab.dice.inside.sources import ALL_DEALT, DiceSource, Undealt
from rpglab.dice.numbers import Outcome

# What each question remembers, and the weight of each such combination.
_Memories: TypeAlias = tuple[Hashable, ...]
_Weights: TypeAlias = dict[_Memories, int]

# The limit is in updates of one weight. Other work counts as so many of those.
_UPDATES_PER_DEAL = 25
_UPDATES_PER_HEARING = 3
_STEPS_PER_UPDATE = 4 * limits.LOOP_STEPS
_ADVICE = "Use fewer dice or fewer faces, or ask fewer things of them."


class _Stage(NamedTuple):
    """How far the dealing has come: what is left of each roll, and how many dice each `Highest` pool has taken."""

    undealt: tuple[Undealt, ...]
    taken: tuple[int, ...]


# One way to deal a face to a source: the dice that are left, how many kept dice show the face, and its weight.
_Deal: TypeAlias = tuple[Undealt, int, int]


class _Band:
    """Neighbouring faces that are dealt as one, for the dice of one source."""

    def __init__(self, weights: Sequence[int], below: Sequence[int]) -> None:
        # For each kind of die, the weight of these faces and of all the lower ones.
        self._weights = weights
        self._below = below
        self._deals: dict[Undealt, list[_Deal]] = {}

    def _choices(self, undealt: Undealt) -> list[range]:
        """For each kind, how many of its dice may show this face."""
        return [
            range(0 if below else count, (count if weight else 0) + 1)
            for count, weight, below in zip(undealt.counts, self._weights, self._below, strict=False)
        ]

    def deal_count(self, undealt: Undealt) -> int:
        return prod(map(len, self._choices(undealt)))

    def ways_to_finish(self, undealt: Undealt) -> int:
        """The weight of all the ways in which these dice can show lower faces."""
        return prod([below**count for count, below in zip(undealt.counts, self._below, strict=False)])

    def deals(self, undealt: Undealt) -> list[_Deal]:
        if undealt not in self._deals:
            self._deals[undealt] = self._list_deals(undealt)
        return self._deals[undealt]

    def _list_deals(self, undealt: Undealt) -> list[_Deal]:
        counts, skip, keep = undealt
        found: list[_Deal] = []
        # Once the last kept die has its face, it makes no difference which dice are left.
        ways_to_keep_all = 0
        for dealt in product(*self._choices(undealt)):
            ways = prod(map(comb, counts, dealt)) * prod(map(pow, self._weights, dealt))
            showing = sum(dealt)
            skipped = min(showing, skip)
            kept = showing - skipped
            left = Undealt(tuple(map(sub, counts, dealt)), skip - skipped, keep - kept)
            if kept < keep:
                found.append((left, kept, ways))
            else:
                ways_to_keep_all += ways * self.ways_to_finish(left)
        return [*found, (ALL_DEALT, keep, ways_to_keep_all)] if ways_to_keep_all else found


class _Hearing(dict[_Memories, _Memories]):
    """What the questions remember after a face is shown by certain numbers of dice, by what they did before."""

    def __init__(
        self, questions: Sequence[PoolQuestion], face: Outcome, counts: tuple[tuple[int, ...], ...]
    ) -> None:
        self._face = face
        self._listeners = list(zip([question.hear for question in questions], counts, strict=True))

    def __missing__(self, before: _Memories) -> _Memories:
        face = self._face
        after = self[before] = tuple(
            [
                hear(memory, face, counts)
                for (hear, counts), memory in zip(self._listeners, before, strict=True)
            ]
        )
        return after


class _Sweep:
    def __init__(self, questions: Sequence[PoolQuestion]) -> None:
        self.questions = questions
        asked = [pool for question in questions for pool in question.pools]
        parts = list(dict.fromkeys(part for pool in asked for part in parts_of(pool)))
        self._rolls = [part for part in parts if isinstance(part, Rolled)]
        self._made = [part for part in parts if not isinstance(part, Rolled)]
        self._place: dict[Pool, int] = {pool: at for at, pool in enumerate([*self._rolls, *self._made])}
        self._places_asked = [[self._place[pool] for pool in question.pools] for question in questions]
        self._answers: Counter[tuple[Outcome, ...]] = Counter()
        self._updates = 0.0
        bits = sum(rolled.source.bits for rolled in self._rolls)
        limits.check_size(1, bits)
        # Long weights take longer to multiply.
        self._cost_of_update = 1 + bits / 500

    def _runs_of_faces(self) -> list[list[Outcome]]:
        faces = sorted({face for rolled in self._rolls for face in rolled.source.faces}, reverse=True)
        if any(isinstance(pool, Cancelled) for pool in self._made):
            return [[face] for face in faces]
        runs = groupby(faces, lambda face: [question.sees(face) for question in self.questions])
        return [list(run) for _, run in runs]

    def _bands(self, source: DiceSource, runs: Sequence[Sequence[Outcome]]) -> Iterator[_Band]:
        weight_of = [dict(kind.items()) for kind in source.kinds]
        below = [kind.total for kind in source.kinds]
        for run in runs:
            weights = [sum(kind.get(face, 0) for face in run) for kind in weight_of]
            below = [rest - weight for rest, weight in zip(below, weights, strict=True)]
            yield _Band(weights, below)

    def _first_stages(self) -> dict[_Stage, _Weights]:
        starts = [rolled.source.starts for rolled in self._rolls]
        self._spend(prod(map(len, starts)) * _UPDATES_PER_DEAL)
        memories = tuple(question.first_memory for question in self.questions)
        stages = {}
        for undealt in product(*starts):
            weight = prod(weights[start] for weights, start in zip(starts, undealt, strict=True))
            stages[_Stage(undealt, (0,) * len(self._made))] = {memories: weight}
        return stages

    def _spend(self, updates: float, times: int = 1) -> None:
        """Counts work that is about to be done, and refuses it if doing that much `times` over would be too much."""
        updates *= self._cost_of_update
        limits.check(
            self._updates + updates * times, limits.MAX_POOL_STEPS, "steps to look inside it", _ADVICE
        )
        limits.spend(updates * _STEPS_PER_UPDATE)
        self._updates += updates

    def _showing_in_pools(
        self, kept: tuple[int, ...], taken_before: tuple[int, ...]
    ) -> tuple[tuple[tuple[int, ...], ...], tuple[int, ...]]:
        """From how many dice of each roll show a face: the counts that each question hears, and the next `taken`."""
        showing = list(kept)
        taken = []
        for pool, higher in zip(self._made, taken_before, strict=True):
            showing.append(dice_showing(pool, lambda part: showing[self._place[part]], higher))
            taken.append(higher + showing[-1] if isinstance(pool, Highest) else 0)
        counts = tuple([tuple([showing[place] for place in places]) for places in self._places_asked])
        return counts, tuple(taken)

    def _deal_face(
        self, stages: dict[_Stage, _Weights], face: Outcome, bands: Sequence[_Band]
    ) -> dict[_Stage, _Weights]:
        next_stages: dict[_Stage, _Weights] = defaultdict(dict)
        hearings: dict[object, _Hearing] = {}
        showing_in_pools = cache(self._showing_in_pools)
        for stage, weights in stages.items():
            for deals in product(*map(_Band.deals, bands, stage.undealt)):
                left, kept, ways_of_rolls = zip(*deals, strict=True)
                counts, taken = showing_in_pools(kept, stage.taken)
                if counts not in hearings:
                    hearings[counts] = _Hearing(self.questions, face, counts)
                heard = hearings[counts]
                ways = prod(ways_of_rolls)
                next_weights = next_stages[_Stage(left, taken)]
                for memories, weight in weights.items():
                    after = heard[memories]
                    next_weights[after] = next_weights.get(after, 0) + weight * ways
        self._spend(sum(map(len, hearings.values())) * len(self.questions) * _UPDATES_PER_HEARING)
        return next_stages

    def _record(self, memories: _Memories, weight: int) -> None:
        pairs = zip(self.questions, memories, strict=True)
        self._answers[tuple([question.answer(memory) for question, memory in pairs])] += weight

    def _without_settled(
        self, stages: dict[_Stage, _Weights], bands: Sequence[_Band]
    ) -> dict[_Stage, _Weights]:
        """Records the rolls whose lower dice no longer matter, and gives the others."""
        if not all(question.can_settle for question in self.questions):
            return stages
        for stage, weights in stages.items():
            for memories in list(weights):
                pairs = zip(self.questions, memories, strict=True)
                if all(question.is_settled(memory) for question, memory in pairs):
                    ways = prod(map(_Band.ways_to_finish, bands, stage.undealt))
                    self._record(memories, weights.pop(memories) * ways)
        return {stage: weights for stage, weights in stages.items() if weights}

    def run(self) -> Counter[tuple[Outcome, ...]]:
        runs = self._runs_of_faces()
        stages = self._first_stages()
        bands_by_roll = [self._bands(rolled.source, runs) for rolled in self._rolls]
        for place, (run, *bands) in enumerate(zip(runs, *bands_by_roll, strict=True)):
            updates = sum(
                prod(map(_Band.deal_count, bands, stage.undealt)) * (len(weights) + _UPDATES_PER_DEAL)
                for stage, weights in stages.items()
            )
            # The work seldom shrinks before the last face, so a pool that is too large is known early.
            self._spend(updates, times=max(1, len(runs) - 1 - place))
            stages = self._without_settled(self._deal_face(stages, run[0], bands), bands)
        for weights in stages.values():
            for memories, weight in weights.items():
                self._record(memories, weight)
        return self._answers


def joint_weights(questions: Sequence[PoolQuestion]) -> Counter[tuple[Outcome, ...]]:
    """Each combination of answers that the questions can get from one roll of their pools, with its weight."""
    return _Sweep(questions).run()
