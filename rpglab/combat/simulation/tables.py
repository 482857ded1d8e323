"""The engine's numbers for each user, move, target and state that occurs, ready to be looked up for whole arrays."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from rpglab.combat.fighters import FighterState, higher_total
from rpglab.combat.simulation.lookups import Memo, Moment, RollBank, Volley, require_numberable
from rpglab.engine import (
    DAMAGE_JUST_TAKEN,
    MOMENT_NAMES,
    BoundFormula,
    CompiledMove,
    CompiledRules,
    EntityId,
    Facing,
    Use,
    amount_getting_through,
)
from rpglab.formula.blows import hit_figure
from rpglab.formula.functions import Numbers, some
from rpglab.formula.tree import Number
from rpglab.formula.values import Coded, Integers, Mask, coded, item

_MOST_DAMAGE_TESTED = 2**20 - 1


class Pairs(NamedTuple):
    """The states of some users and of their targets. `moment` is called only for a formula that reads it."""

    own: Integers
    foe: Integers
    moment: Callable[[], Moment]


class Tables:
    """States, marks and uses go by number here. A *mark* is a condition, or an ability that is going on."""

    def __init__(self, compiled: CompiledRules, marks: Sequence[EntityId]) -> None:
        self.compiled = compiled
        self.marks = list(marks)
        self.states: list[FighterState] = []
        self._state_numbers: dict[FighterState, int] = {}
        self.uses: list[Use] = []
        self._use_numbers: dict[Use, int] = {}
        self.rolls = RollBank()
        self.tolls = list(compiled.fights.tolls.values())
        self._initiative_totals: set[float] = set()
        self._memos: dict[object, Memo] = {}
        self._moment_names = {*MOMENT_NAMES, *compiled.fights.pools_left}
        self._is_of_the_moment = cache(lambda move: any(map(self._reads_the_moment, move.formulas.values())))
        self._moment_is_read = cache(
            lambda uses: any(self._is_of_the_moment(self.uses[n].move) for n in uses)
        )

    def _reads_the_moment(self, formula: BoundFormula) -> bool:
        return not formula.locals.isdisjoint(self._moment_names)

    def _memo(self, work: Callable[..., Any], *leading: object) -> Memo:
        key = (work.__name__, *leading)
        if key not in self._memos:
            self._memos[key] = Memo(partial(work, *leading))
        return self._memos[key]

    def number_of_use(self, use: Use) -> int:
        if use not in self._use_numbers:
            self._use_numbers[use] = len(self.uses)
            self.uses.append(use)
        return self._use_numbers[use]

    # States.

    def number_of_state(self, state: FighterState) -> int:
        if state not in self._state_numbers:
            require_numberable(len(self.states))
            self._state_numbers[state] = len(self.states)
            self.states.append(state)
        return self._state_numbers[state]

    def _with_mark(self, mark: int, is_on: bool, state: int, _: None) -> list[int]:
        old = self.states[state]
        source = self.marks[mark]
        if source.section == "abilities" and not self.compiled.fights.moves[source.id].has_effects:
            return [state]
        marks = old.marks | {source} if is_on else old.marks - {source}
        return [self.number_of_state(old._replace(marks=marks))]

    def with_mark(self, states: Integers, mark: int, *, is_on: bool = True) -> Integers:
        return self._memo(self._with_mark, mark, is_on)(states)[:, 0].astype(np.intp)

    def _with_wounds(self, state: int, wounds: int, _: None) -> list[int]:
        old = self.states[state]
        return [self.number_of_state(old._replace(wounds=wounds - int(old.fighter.health_gone)))]

    def with_wounds(self, states: Integers, wounds: Integers) -> Integers:
        """`wounds` are all that a fighter has, with those from before the fight."""
        return self._memo(self._with_wounds)(states, wounds)[:, 0].astype(np.intp)

    def _conditions(self, state: int) -> set[str]:
        fighter, wounds, marks = self.states[state]
        held = {*fighter.resolved.conditions(), *(mark.id for mark in marks if mark.section == "conditions")}
        return held | {fighter.condition.id} if fighter.condition and wounds > 0 else held

    def _afflictions(self, state: int, _: None) -> list[bool]:
        held = self._conditions(state)
        is_stunned = any(self.compiled.spec.conditions[name].stuns for name in held)
        return [is_stunned, *(toll.source is not None and toll.source.id in held for toll in self.tolls)]

    def are_stunned(self, states: Integers) -> Mask:
        return self._memo(self._afflictions)(states)[:, 0] > 0

    def tolls_held(self, states: Integers) -> Mask:
        """For each state, and each condition of `tolls`, whether it has that."""
        return self._memo(self._afflictions)(states)[:, 1:] > 0

    def _facing(self, own: int, foe: int, moment: Moment | None = None) -> Facing:
        facing = self.states[own].facing(self.states[foe])
        return Facing(facing.user, facing.foe, moment) if moment else facing

    # Means.

    def _figures(
        self, uses: tuple[int, ...], key: str, own: int, foe: int, moment: Moment | None
    ) -> Iterator[Any]:
        facing = self._facing(own, foe, moment)
        for use in (self.uses[number] for number in uses):
            is_allowed = np.True_ if use.is_again else facing.figure(use, "when") != 0
            if not some(is_allowed):
                yield np.nan
            elif key == "when":
                yield np.where(is_allowed, 1.0, np.nan)
            else:
                yield np.where(is_allowed, facing.using(use.move).figure(use, key, is_allowed), np.nan)

    def figures(self, uses: tuple[int, ...], key: str, pairs: Pairs) -> Numbers:
        """The mean of one key of a move, for each pair and each of some uses. It is NaN where `when` fails."""
        moment = pairs.moment() if self._moment_is_read(uses) else None
        return self._memo(self._figures, uses, key)(pairs.own, pairs.foe, moment=moment)

    def _figure(self, key: str, use: int, own: int, foe: int, moment: Moment | None) -> list[Numbers]:
        return [self._facing(own, foe, moment).figure(self.uses[use], key)]

    def figure(self, move: CompiledMove, uses: Integers, key: str, pairs: Pairs) -> Numbers:
        """As `figures`, where each pair has a use of its own of one move, which is under way."""
        moment = pairs.moment() if self._is_of_the_moment(move) else None
        return self._memo(self._figure, key)(uses, pairs.own, pairs.foe, moment=moment)[:, 0]

    def _formula(self, formula: BoundFormula, own: int, foe: int, moment: Moment | None) -> list[Numbers]:
        return [self._facing(own, foe, moment).mean(formula)]

    def formula(self, formula: BoundFormula, pairs: Pairs) -> Numbers:
        """The mean of any formula of a fight."""
        moment = pairs.moment() if self._reads_the_moment(formula) else None
        return self._memo(self._formula, formula)(pairs.own, pairs.foe, moment=moment)[:, 0]

    def _steady_damage(self, own: int, foe: int, _: None) -> list[float]:
        mine, theirs = self.states[own], self.states[foe]
        if self._afflictions(own, None)[0]:
            return [0.0]
        facing = mine.facing(theirs)
        plain = float(facing.figure(mine.fighter.plain_attack, "damage"))
        if self.compiled.fights.contest:
            totals = mine.fighter.contest(mine, theirs), theirs.fighter.contest(theirs, mine)
            plain *= higher_total(*totals)[0]
        free = (use for use in mine.fighter.free_attacks if facing.figure(use, "when"))
        return [max([plain, *(float(facing.using(use.move).figure(use, "damage")) for use in free)])]

    def steady_damage(self, own: Integers, foe: Integers) -> Numbers:
        """What a turn deals with nothing spent. Tactics take it for the worth of a fighter's turn."""
        return self._memo(self._steady_damage)(own, foe)[:, 0]

    def _plain_hits(self, own: int, foe: int, moment: Moment | None) -> list[Numbers]:
        facing = self._facing(own, foe, moment)
        plain = self.states[own].fighter.plain_attack
        return [hit_figure(facing.damage(plain), figure, facing.share(plain)) for figure in ("hits", "any")]

    def plain_hits(self, pairs: Pairs) -> Numbers:
        """For each pair: the mean number of the plain attack's blows that land, and the chance that any does."""
        moment = pairs.moment() if self._is_of_the_moment(self.compiled.fights.plain) else None
        return self._memo(self._plain_hits)(pairs.own, pairs.foe, moment=moment)

    def _toll_taken(self, state: int, _: None) -> list[float]:
        alone = self.states[state].alone()
        held = self._afflictions(state, None)[1:]
        tolls = (toll for toll, is_held in zip(self.tolls, held, strict=True) if is_held)
        return [sum(float(alone.figure(Use(toll), "damage")) for toll in tolls)]

    def toll_taken(self, states: Integers) -> Numbers:
        """What its conditions deal to a fighter in a turn."""
        return self._memo(self._toll_taken)(states)[:, 0]

    def _keeps_concentration(self, state: int, damage: int, _: None) -> list[Numbers]:
        formula = self.compiled.fights.concentration
        assert formula
        return [self.states[state].alone().mean(formula, **{DAMAGE_JUST_TAKEN: np.float64(damage)})]

    def keeps_concentration(self, states: Integers, damage: Numbers) -> Numbers:
        """The chance of it. A fraction of damage counts as a whole point."""
        points = np.minimum(np.ceil(damage), _MOST_DAMAGE_TESTED).astype(np.intp)
        return self._memo(self._keeps_concentration)(states, points)[:, 0]

    # Rolls.

    def _volley(self, key: str, variant: int, own: int, foe: int, moment: Moment | None) -> Sequence[Any]:
        use = self.uses[variant // 2]
        is_critical = bool(variant % 2)
        facing = self._facing(own, foe, moment)
        share = np.float64(1)
        if key == "damage":
            roll = facing.damage(use, is_critical=is_critical)
            share = facing.share(use)
            if facing.fights.wound and use.move.source is None:
                self.states[own].fighter.damage(self.states[own], self.states[foe])  # It refuses a fraction.
        else:
            roll = facing.roll(use, key, is_critical=is_critical)
        if not isinstance(roll, Coded):
            return self.rolls.fixed_volley(amount_getting_through(roll, share))

        def volley_of(node: Any) -> Volley:
            if isinstance(node, Number):
                return self.rolls.fixed_volley(amount_getting_through(np.float64(node.value), share))
            return facing.rolled(use.move.formulas[key], partial(self.rolls.volley, node, float(share)))

        rolls = coded(roll)
        if not np.ndim(rolls.codes):
            return volley_of(item(roll))
        return list(np.array([volley_of(node) for node in rolls.items])[rolls.codes].T)

    def volleys(
        self, move: CompiledMove, uses: Integers, key: str, pairs: Pairs, are_critical: Mask = False
    ) -> Volley:
        """The roll of one key of a move, for each pair. A rider's may depend on whether its hit was critical."""
        moment = pairs.moment() if self._is_of_the_moment(move) else None
        found = self._memo(self._volley, key)(2 * uses + are_critical, pairs.own, pairs.foe, moment=moment)
        return Volley(found[:, 0].astype(np.intp), found[:, 1].astype(np.intp), found[:, 2])

    def _initiative(self, state: int, _: None) -> list[int]:
        formula = self.compiled.fights.initiative
        assert formula
        alone = self.states[state].alone()
        odds = self.states[state].fighter.odds(alone, formula, item(alone.column(formula)))
        self._initiative_totals.update(float(total) for total, _ in odds)
        return [self.rolls.add(odds)]

    def least_initiative_gap(self) -> float:
        """Between any two totals that could have been rolled so far."""
        return float(np.diff(sorted(self._initiative_totals)).min(initial=1))

    def initiative(self, states: Integers, luck: Numbers) -> Numbers:
        rolls = self._memo(self._initiative)(states)[:, 0]
        return self.rolls.draw(rolls, luck)[0]

    def _contest(self, own: int, foe: int, _: None) -> list[int]:
        odds = self.states[own].fighter.contest(self.states[own], self.states[foe])
        return [self.rolls.add(odds or [(-np.inf, 1.0)])]

    def contest_totals(self, own: Integers, foe: Integers, luck: Numbers) -> Numbers:
        rolls = self._memo(self._contest)(own, foe)[:, 0]
        return self.rolls.draw(rolls, luck)[0]
