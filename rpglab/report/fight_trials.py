"""Which encounters are fought at which levels, so that a long game takes seconds and not hours.

Each encounter is first fought at one level. Some are then followed to the level at which they become safe, and through
the levels around that at which the outcome is open.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import pairwise

import numpy as np

from rpglab.combat.encounter import Encounter
from rpglab.combat.encounter_table import SAFE_WIN, EncounterRow, default_levels, encounter_row
from rpglab.combat.fighters import FighterCache
from rpglab.combat.sides import FoeReader, party_at, party_of
from rpglab.combat.simulation.runs import Setup
from rpglab.combat.tactics import read_overrides
from rpglab.engine import Build, Ruleset, compiled_of
from rpglab.errors import Error
from rpglab.report.parts import evenly_spaced

RUNS, ROUNDS = 400, 100
# So many encounters are fought at all, and so many of those at further levels, of which there are about so many.
_MOST_FOUGHT, _MOST_FOLLOWED, _MOST_LEVELS = 100, 20, 14
# Two of those levels differ by at least this factor.
_LEAST_STEP = 1.12
# Below the level at which the party wins less often than this, a fight is not followed.
_HOPELESS = 0.25


def _ladder(reachable: list[int], meant_for: set[int]) -> list[int]:
    """The levels at which to fight. They lie closer together at the start, where one level changes more."""
    if len(reachable) <= _MOST_LEVELS:
        return sorted({*reachable, *meant_for})
    levels = {reachable[0], reachable[-1], *meant_for}
    for ideal in np.geomspace(reachable[0], reachable[-1], _MOST_LEVELS):
        nearest = reachable[int(np.abs(np.array(reachable) - ideal).argmin())]
        if all(max(nearest, level) >= _LEAST_STEP * min(nearest, level) for level in levels):
            levels.add(nearest)
    return sorted(levels)


class FightTrials:
    """The ruleset's own party against its encounters."""

    def __init__(self, rules: Ruleset) -> None:
        self.party = party_of(rules)
        self._foes = FoeReader(rules, len(self.party))
        # By level, the party and all that has been worked out about it, which its fights share.
        self._parties: dict[int, dict[str, Build]] = {}
        self._fighters: dict[int, FighterCache] = defaultdict(FighterCache)
        reachable = default_levels(self.party, is_the_games_own=True)
        self.fought = evenly_spaced(rules.encounters, _MOST_FOUGHT)
        stated = {name: compiled_of(rules).spec.encounters[name].level for name in self.fought}
        self.meant_for = {
            name: level for name, level in stated.items() if level and reachable[0] <= level <= reachable[-1]
        }
        # Those that the party can have, until `run` has chosen among them.
        self.levels = reachable
        # By encounter and level, the row of `encounter_table`; and by encounter, why it could not be fought.
        self.rows: dict[str, dict[int, EncounterRow]] = {name: {} for name in self.fought}
        self.faults: dict[str, str] = {}
        self.followed: list[str] = []

    def first_level(self, name: str) -> int:
        """The level that an encounter is meant for, or else the highest."""
        return self.meant_for.get(name, self.levels[-1])

    def safe_level(self, name: str) -> int | None:
        """The lowest level at which it was fought and is safe. That goes by the chance as the page prints it."""
        return min(
            (level for level, row in self.rows[name].items() if round(row.win, 2) >= SAFE_WIN), default=None
        )

    def run(self) -> None:
        for name in self.fought:
            self._fight(name, self.first_level(name))
        self.followed = evenly_spaced(
            [name for name in self.fought if name not in self.faults], _MOST_FOLLOWED
        )
        stated = {self.meant_for[name] for name in self.followed if name in self.meant_for}
        self.levels = _ladder(self.levels, stated)
        for name in self.followed:
            level = self._next_level(name)
            while level and name not in self.faults:
                self._fight(name, level)
                level = self._next_level(name)

    def _next_level(self, name: str) -> int | None:
        rows = self.rows[name]
        safe = self.safe_level(name)
        up_to_safe = [level for level in self.levels if safe is None or level <= safe]
        unsafe = max((level for level in up_to_safe if level in rows and level != safe), default=0)
        between = [level for level in up_to_safe if level > unsafe and level != safe]
        if between and name in self.meant_for and len(rows) == 1:
            # The turning point is mostly beside the level that the designer had in mind.
            return between[0] if safe is None else between[-1]
        if between and safe is None and rows[unsafe].win >= _HOPELESS:
            return between[0]
        if between:
            return between[len(between) // 2]
        for lower, higher in pairwise(up_to_safe):
            if lower not in rows and higher in rows and rows[higher].win >= _HOPELESS:
                return lower
        return None

    def _fight(self, name: str, level: int) -> None:
        """A fault is kept, so that one encounter does not hide the others."""
        try:
            if level not in self._parties:
                self._parties[level] = party_at(self.party, level)
            members = self._parties[level]
            setup = Setup(members, self._foes.stages(name), read_overrides(None, list(members)), 0, ROUNDS)
            fight = Encounter(setup, name, RUNS, self._fighters[level])
            self.rows[name][level] = encounter_row(name, level, members, fight)
        except Error as problem:
            self.faults[name] = str(problem)
