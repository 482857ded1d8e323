"""A party's way through its fights and rests, many times over, in batches that keep memory bounded."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rpglab.combat.fighters import FighterCache
from rpglab.combat.sides import Stage
from rpglab.combat.simulation import resting
from rpglab.combat.simulation.draws import cell_keys
from rpglab.combat.simulation.field import ENEMIES, PARTY, Battlefield, Entrant
from rpglab.combat.simulation.fighting import Fight
from rpglab.combat.simulation.kits import Kit, marks_of
from rpglab.combat.simulation.ledger import Combatant, Ledger
from rpglab.combat.simulation.tables import Tables
from rpglab.combat.solvers import UNRESOLVED, WIN
from rpglab.combat.tactics import Overrides, conduct_of
from rpglab.engine import Build
from rpglab.errors import RulesetError
from rpglab.formula.functions import Numbers
from rpglab.formula.values import Integers

_MOST_RUNS_AT_ONCE = 20_000
# How many numbers a batch's state may have, and how many outcomes the rolls may have before they are made afresh.
_MOST_NUMBERS = 12_000_000
_MOST_OUTCOMES = 2_000_000


class Setup(NamedTuple):
    """All that decides how a run goes, apart from its number."""

    party: Mapping[str, Build]
    stages: Sequence[Stage]
    tactics: Overrides
    seed: int
    max_rounds: int


class Totals:
    """Sums over all runs. Those by member are for the end of a run, however far it got."""

    def __init__(self, setup: Setup, ledger: Ledger) -> None:
        self.ledger = ledger
        # By the rounds that a run took, and by how it ended.
        self.endings: Counter[tuple[int, int]] = Counter()
        self.first_run_ending: dict[int, int] = {}
        self.falls = np.zeros(len(setup.party))
        self.health_left = np.zeros(len(setup.party))
        self.stocks_left: Numbers = 0
        # By stage: the runs that reached it, those that won it, their rounds in it, and the health left of those.
        self.by_stage = np.zeros((len(setup.stages), 4))

    def close(
        self, field: Battlefield, fights: Integers, runs: Integers, endings: Integers, lengths: Integers
    ) -> None:
        """Takes in some runs that are over."""
        party = field.around(fights * field.width, PARTY)
        self.falls += field.has_fallen[party].sum(axis=0)
        self.health_left += field.health[party].sum(axis=0)
        width = max(len(field.entrants[place].kit.stocks) for place in field.sides[PARTY].tolist())
        self.stocks_left = self.stocks_left + field.stock[party, :width].sum(axis=0)
        counts = np.bincount(lengths * (UNRESOLVED + 1) + endings)
        for key in np.flatnonzero(counts).tolist():
            self.endings[divmod(key, UNRESOLVED + 1)] += int(counts[key])
        for ending in np.flatnonzero(np.bincount(endings)).tolist():
            first = int(runs[endings == ending].min())
            self.first_run_ending[ending] = min(first, self.first_run_ending.get(ending, first))


class Simulation:
    """Simulations with the same `fighters` share all that the engine has worked out for those."""

    def __init__(self, setup: Setup, fighters: FighterCache) -> None:
        self.setup = setup
        builds = [*setup.party.values(), *(foe.build for stage in setup.stages for foe in stage.foes)]
        self.fighters = {id(build): fighters.of(build) for build in builds}
        self._prepare()

    def _prepare(self) -> None:
        fighters = self.fighters.values()
        self.tables = Tables(next(iter(fighters)).compiled, marks_of(fighters))
        self._kits: dict[object, Kit] = {}
        stages = self.setup.stages
        foes = [foe.build for stage in stages for foe in stage.foes]
        party = self.setup.party
        self.party = [
            self._entrant(name, Combatant(True, name), build, foes) for name, build in party.items()
        ]
        self.enemies = [
            [
                self._entrant(foe.name, Combatant(False, foe.kind), foe.build, list(party.values()))
                for foe in stage.foes
            ]
            for stage in stages
        ]

    def _entrant(self, name: str, combatant: Combatant, build: Build, foes: Sequence[Build]) -> Entrant:
        fighter = self.fighters[id(build)]
        conduct = conduct_of(fighter, combatant.name, self.setup.tactics, is_in_party=combatant.is_in_party)
        if (fighter, conduct) not in self._kits:
            self._kits[fighter, conduct] = Kit(fighter, conduct, self.tables)
        formula = fighter.fights.health
        assert formula
        healths = {
            fighter.whole_health(self.fighters[id(foe)]) for foe in (foes if formula.locals else foes[:1])
        }
        if len(healths) > 1:
            message = (
                f"{name} would have another health against each foe, and in an encounter it has just one."
            )
            raise RulesetError(fighter.compiled.document.located(formula.path, message))
        return Entrant(name, combatant, self._kits[fighter, conduct], healths.pop())

    def _batches(self, runs: range) -> Iterator[Integers]:
        width = len(self.party) + max(map(len, self.enemies))
        for_each = 8 + 2 * len(self.tables.marks) + max(len(kit.stocks) for kit in self._kits.values())
        for_a_turn = max(len(kit.uses) for kit in self._kits.values()) * 4
        size = min(max(_MOST_NUMBERS // (width * for_each + for_a_turn), 1), _MOST_RUNS_AT_ONCE)
        for start in range(runs.start, runs.stop, size):
            yield np.arange(start, min(start + size, runs.stop))

    def _play_batch(self, runs: Integers, totals: Totals) -> None:
        setup = self.setup
        field: Battlefield | None = None
        # The fights of the last field that go on, and the rounds that each has taken so far.
        fights = np.arange(len(runs))
        lengths = np.zeros(len(runs), dtype=np.intp)
        is_fresh = True
        for number, (stage, enemies) in enumerate(zip(setup.stages, self.enemies, strict=True)):
            entrants = [*self.party, *enemies]
            earlier = field
            keys = cell_keys(setup.seed, number, runs, len(entrants))
            field = Battlefield(stage.title, entrants, self.tables, totals.ledger, keys)
            if earlier:
                field.take_party_from(earlier, fights)
            fights = np.arange(len(runs))
            endings = np.full(len(runs), WIN)
            if stage.foes:
                resting.make_ready(field, [PARTY, ENEMIES] if is_fresh else [ENEMIES])
                endings, rounds = Fight(field).play(setup.max_rounds)
                resting.after_fight(field)
                lengths += rounds
                totals.by_stage[number, 2] += rounds.sum()
            elif stage.is_long_rest:
                resting.long_rest(field)
            else:
                resting.short_rest(field)
            is_fresh = stage.is_long_rest or (is_fresh and not stage.foes)
            totals.ledger.close_stage([entrant.combatant for entrant in entrants])

            is_won = endings == WIN
            health = field.health[field.around(fights[is_won] * field.width, PARTY)].sum()
            totals.by_stage[number] += len(runs), is_won.sum(), 0, health
            is_over = ~is_won | (number == len(setup.stages) - 1)
            totals.close(field, fights[is_over], runs[is_over], endings[is_over], lengths[is_over])
            fights, runs, lengths = fights[~is_over], runs[~is_over], lengths[~is_over]
            if not len(runs):
                return

    def play(self, runs: range, *, tells_story: bool = False) -> Totals:
        totals = Totals(self.setup, Ledger(tells_story=tells_story))
        for batch in self._batches(runs):
            # Rolls that read present health can differ in every fight, and would pile up.
            if self.tables.rolls.size > _MOST_OUTCOMES:
                self._prepare()
            self._play_batch(batch, totals)
        return totals
