"""Two stores that whole arrays are looked up in, and that fill as they are asked."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from rpglab.combat.fighters import odds_of
from rpglab.dice import Blow
from rpglab.errors import LimitError
from rpglab.formula.blows import blows_of
from rpglab.formula.functions import Numbers
from rpglab.formula.tree import ONE, Node
from rpglab.formula.values import Integers

# By name, a column for `health_left` and the like.
Moment: TypeAlias = Mapping[str, Numbers]
# How a blow turns out.
MISS, HIT, CRITICAL_HIT = range(3)

_BITS = 20
_END = np.iinfo(np.int64).max


def _packed(parts: Sequence[Integers]) -> Integers:
    keys = parts[0]
    for part in parts[1:]:
        keys = (keys << _BITS) | part
    return keys


class Memo:
    """The rows of numbers that `work` gives for up to three whole numbers, each below 2 ** 20.

    `work` takes those numbers and a `Moment` or None. It gives some columns, or single numbers.
    """

    def __init__(self, work: Callable[..., Iterable[Any]]) -> None:
        self._work = work
        # In rising order, and then one that is above all others.
        self._keys = np.array([_END])
        self._rows: Numbers = None

    def _worked_out(self, key: int, count: int, moment: Moment | None) -> Numbers:
        parts = [key >> (_BITS * place) & (2**_BITS - 1) for place in reversed(range(count))]
        columns = list(self._work(*parts, moment))
        return np.stack(np.broadcast_arrays(*columns), axis=-1) if moment else np.array(columns, dtype=float)

    def __call__(self, *parts: Integers, moment: Moment | None = None) -> Numbers:
        """A row for each entry of the parts. With a `moment`, each row is different and nothing is remembered."""
        keys = _packed(parts)
        if moment:
            return self._of_moment(keys, len(parts), moment)
        places = self._keys.searchsorted(keys)
        is_new = self._keys.take(places) != keys
        if is_new.any():
            new = np.unique(keys[is_new])
            rows = np.array([self._worked_out(key, len(parts), None) for key in new.tolist()])
            at = self._keys.searchsorted(new)
            self._rows = rows if self._rows is None else np.insert(self._rows, at, rows, axis=0)
            self._keys = np.insert(self._keys, at, new)
            places = self._keys.searchsorted(keys)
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
    """Rolls by number, laid end to end so that one search draws from a different roll for each cell.

    Roll n has the stretch from n to n + 1, which is shared among its outcomes by their chances.
    """

    def __init__(self) -> None:
        self._ends: list[Numbers] = []
        self._amounts: list[Numbers] = []
        self._results: list[Integers] = []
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
        self._ends.append(len(self._ends) + ends)
        self._amounts.append(amounts)
        self._results.append(np.array(results or [HIT] * len(outcomes)))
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

    def volley(self, roll: Node, share: float = 1) -> Volley:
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
            outcomes = map(np.concatenate, (self._ends, self._amounts, self._results))
            self._laid_out = [*outcomes, np.array(self._blows, dtype=np.intp).reshape(-1, 3).T.copy()]
        return self._laid_out

    def draw(self, rolls: Integers, luck: Numbers) -> tuple[Numbers, Integers]:
        """What each roll comes up as, and whether that is a miss, a hit or a critical hit."""
        ends, amounts, results, _ = self._arrays()
        # The sum of the two is rounded, and must not be rounded up into the next roll.
        places = ends.searchsorted(rolls + luck * (1 - 1e-9), side="right")
        return amounts.take(places), results.take(places)

    def blows(self, places: Integers) -> Integers:
        """The three things that `_blows` has for each, as three arrays."""
        return self._arrays()[-1].take(places, axis=1)
