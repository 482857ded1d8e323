"""Two stores that whole arrays are looked up in, and that fill as they are asked."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from rpglab.combat.fighters import odds_of
from rpglab.combat.simulation import draws
from rpglab.dice import Blow
from rpglab.errors import LimitError
from rpglab.formula.blows import blows_of
from rpglab.formula.functions import Numbers
from rpglab.formula.rolling.spreads import MOST_WIDTHS, Spread, spreads_of
from rpglab.formula.tree import ONE, Node
from rpglab.formula.values import Integers

# By name, a column for `health_left` and the like.
Moment: TypeAlias = Mapping[str, Numbers]
# How a blow turns out.
MISS, HIT, CRITICAL_HIT = range(3)
# The result of an outcome whose amount has yet to be drawn.
_HIT_UNLESS_0 = -1

_BITS = 20
# An odd number whose products scatter neighbouring keys, and the size of the largest hash table.
_SCATTER = np.int64(0x5851F42D4C957F2D)
_MOST_SLOT_BITS = 18
# How many equal stretches of luck each roll has a signpost for.
_SIGNPOSTS = 256


def _packed(parts: Sequence[Integers]) -> Integers:
    keys = parts[0]
    for part in parts[1:]:
        keys = (keys << _BITS) | part
    return keys


class Memo:
    """The rows of numbers that `work` gives for up to three whole numbers, each below 2 ** 20.

    `work` takes those numbers and a `Moment` or None. It gives some columns, or single numbers. The rows are found
    through a hash table, since a binary search for each cell would take a good part of a fight's time.
    """

    def __init__(self, work: Callable[..., Iterable[Any]]) -> None:
        self._work = work
        self._places: dict[int, int] = {}
        self._rows: Numbers = None
        self._lay_out()

    def _slots(self, keys: Integers) -> Integers:
        return ((keys * _SCATTER).view(np.uint64) >> self._shift).view(np.int64)

    def _lay_out(self) -> None:
        """Makes the hash table afresh. It is roomy, so that few keys lose their slot to another."""
        bits = min(max(2 * len(self._places).bit_length(), 8), _MOST_SLOT_BITS)
        self._shift = np.uint64(64 - bits)
        self._key_in_slot = np.full(2**bits, -1)
        self._place_in_slot = np.zeros(2**bits, dtype=np.intp)
        self._file(list(self._places))

    def _file(self, keys: list[int]) -> None:
        slots = self._slots(np.array(keys, dtype=np.int64))
        self._key_in_slot[slots] = keys
        self._place_in_slot[slots] = [self._places[key] for key in self._key_in_slot[slots].tolist()]

    def _worked_out(self, key: int, count: int, moment: Moment | None) -> Numbers:
        parts = [key >> (_BITS * place) & (2**_BITS - 1) for place in reversed(range(count))]
        columns = list(self._work(*parts, moment))
        return np.stack(np.broadcast_arrays(*columns), axis=-1) if moment else np.array(columns, dtype=float)

    def _find_slowly(self, keys: Integers, count: int) -> Integers:
        """The places of keys that are new, or that share a slot."""
        which, distinct = pd.factorize(keys, sort=True)
        new = [key for key in distinct.tolist() if key not in self._places]
        if new:
            rows = np.array([self._worked_out(key, count, None) for key in new])
            self._rows = rows if self._rows is None else np.concatenate([self._rows, rows])
            before = len(self._places)
            self._places.update(zip(new, range(before, len(self._rows)), strict=True))
            if len(self._places).bit_length() > before.bit_length():
                self._lay_out()
            self._file(new)
        return np.array([self._places[key] for key in distinct.tolist()])[which]

    def __call__(self, *parts: Integers, moment: Moment | None = None) -> Numbers:
        """A row for each entry of the parts. With a `moment`, each row is different and nothing is remembered."""
        keys = _packed(parts)
        if moment:
            return self._of_moment(keys, len(parts), moment)
        slots = self._slots(keys)
        places = self._place_in_slot.take(slots)
        is_missed = self._key_in_slot.take(slots) != keys
        if np.count_nonzero(is_missed):
            places[is_missed] = self._find_slowly(keys[is_missed], len(parts))
        return self._rows.take(places, axis=0)

    def _of_moment(self, keys: Integers, count: int, moment: Moment) -> Numbers:
        result = None
        for key in np.unique(keys).tolist():
            rows = np.flatnonzero(keys == key)
            found = self._worked_out(key, count, {name: column[rows] for name, column in moment.items()})
            if result is None:
                result = np.zeros((len(keys), found.shape[-1]))
            result[rows] = found
        return result


def require_numberable(count: int) -> None:
    if count >= 2**_BITS:
        raise LimitError("These fighters can be in over a million states. Give them fewer conditions.")


class Volley(NamedTuple):
    """A roll of damage as `count` blows of a `RollBank` from `start` on, with each amount times `scale`."""

    start: Any
    count: Any
    scale: Any


class RollBank:
    """Rolls by number, laid end to end so that one look-up draws from a different roll for each cell.

    Roll n has the stretch from n to n + 1, which is shared among its outcomes by their chances. A signpost says where
    the search for an outcome can start, and that is mostly where it ends.
    """

    def __init__(self) -> None:
        self._ends: list[Numbers] = []
        self._amounts: list[Numbers] = []
        self._results: list[Integers] = []
        self._signposts: list[Integers] = []
        # Some outcomes stand for a whole `Spread`, and have its widths here. Those of the others are 0.
        self._widths: list[Numbers] = []
        self._has_spreads = False
        # For each blow: its roll, its roll if it is the first of its run to land, and whether it starts a run.
        self._blows: list[tuple[int, int, bool]] = []
        self._volleys: dict[tuple[Node, float], Volley] = {}
        self._laid_out: list[Any] = []
        self.size = 0

    def add(self, outcomes: Sequence[tuple[Any, float]], results: Sequence[int] | None = None) -> int:
        """The number of a new roll, given as amounts with their chances."""
        amounts, chances = np.array(outcomes, dtype=float).T
        ends = np.minimum(chances.cumsum(), 1)
        ends[-1] = 1
        self._signposts.append(
            self.size + ends.searchsorted(np.arange(_SIGNPOSTS) / _SIGNPOSTS, side="right")
        )
        self._ends.append(len(self._ends) + ends)
        self._amounts.append(amounts)
        self._results.append(np.array(results or [HIT] * len(outcomes)))
        self._widths.append(np.zeros((len(outcomes), MOST_WIDTHS)))
        self._laid_out = []
        self.size += len(outcomes)
        return len(self._ends) - 1

    def _add_blow(self, blow: Blow, *, is_first: bool) -> int:
        hit, critical = blow.first_damage if is_first else blow.damage
        outcomes: list[tuple[Any, float]] = [(0, 1 - blow.chance)]
        results = [MISS]
        for result, share, damage in (
            (HIT, blow.chance - blow.critical_chance, hit),
            (CRITICAL_HIT, blow.critical_chance, critical),
        ):
            odds = odds_of(damage) if share else []
            outcomes += [(amount, share * chance) for amount, chance in odds]
            results += [result] * len(odds)
        return self.add(outcomes, results)

    def _add_spreads(self, spreads: Sequence[Spread]) -> Volley:
        roll = self.add([(case.least, case.chance) for case in spreads], [_HIT_UNLESS_0] * len(spreads))
        for place, case in enumerate(spreads):
            self._widths[roll][place, : len(case.widths)] = case.widths
        self._has_spreads = True
        self._blows.append((roll, roll, True))
        return Volley(len(self._blows) - 1, 1, 1.0)

    def volley(self, roll: Node, share: float = 1) -> Volley:
        if (roll, share) not in self._volleys and share == 1 and spreads_of(roll):
            self._volleys[roll, share] = self._add_spreads(spreads_of(roll))
        if (roll, share) not in self._volleys:
            start = len(self._blows)
            for blow in blows_of(roll, share):
                usual = self._add_blow(blow, is_first=False)
                first = usual if blow.first_damage == blow.damage else self._add_blow(blow, is_first=True)
                self._blows.append((usual, first, blow.starts_run))
            # A turn of no attacks is one blow that deals nothing.
            is_empty = len(self._blows) == start
            found = self.fixed_volley(0.0) if is_empty else Volley(start, len(self._blows) - start, 1.0)
            self._volleys[roll, share] = found
        return self._volleys[roll, share]

    def fixed_volley(self, amount: Numbers) -> Volley:
        """Plain numbers share one roll, however many different ones there are."""
        return self.volley(ONE)._replace(scale=amount)

    def _arrays(self) -> list[Any]:
        if not self._laid_out:
            outcomes = map(
                np.concatenate, (self._ends, self._amounts, self._results, self._signposts, self._widths)
            )
            self._laid_out = [*outcomes, np.array(self._blows, dtype=np.intp).reshape(-1, 3).T.copy()]
        return self._laid_out

    def draw(self, rolls: Integers, luck: Numbers) -> tuple[Numbers, Integers]:
        """What each roll comes up as, and whether that is a miss, a hit or a critical hit."""
        ends, amounts, results, signposts, widths, _ = self._arrays()
        # The sum of the two is rounded, and must not be rounded up into the next roll.
        points = rolls + luck * (1 - 1e-9)
        places = signposts.take((points * _SIGNPOSTS).astype(np.intp))
        (further,) = (ends.take(places) <= points).nonzero()
        if len(further):
            places[further] = ends.searchsorted(points.take(further), side="right")
        drawn, drawn_results = amounts.take(places), results.take(places)
        if self._has_spreads:
            keys = (luck * 2.0**53).astype(np.uint64)
            for nth, width in enumerate(widths.take(places, axis=0).T):
                drawn += np.floor(draws.uniform(keys, ("spread", nth)) * (width + 1))
            is_spread = drawn_results == _HIT_UNLESS_0
            drawn_results[is_spread] = np.where(drawn[is_spread] > 0, HIT, MISS)
        return drawn, drawn_results

    def blows(self, places: Integers) -> Integers:
        """The three things that `_blows` has for each, as three arrays."""
        return self._arrays()[-1].take(places, axis=1)
