"""Who wins a fight between two builds, and how fast."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
import pandas as pd

from rpglab.arguments import require_whole
from rpglab.combat.fighters import Fighter
from rpglab.combat.solvers import Round, chain, race
from rpglab.engine import Build, Builds, named_builds
from rpglab.errors import BuildError, Error, LimitError, suggest
from rpglab.markup import rendered
from rpglab.text import aligned_rows, counted, percent_text

First: TypeAlias = Literal["coin", "a", "b", "together"]
MAX_ROUNDS = 100_000
# Once the chance that a fight goes on is below this, floats beside 1 no longer show it.
_NEGLIGIBLE = 1e-15
_MOST_BARS = 40


class Duel:
    """The chances of a fight, as its first fighter sees them. `rpglab.duel` makes one."""

    def __init__(self, names: tuple[str, str], rounds: Sequence[Round], start: int = 1) -> None:
        self._names = names if names[0] != names[1] else (f"{names[0]} (a)", f"{names[1]} (b)")
        self._table = np.array(rounds, dtype=float)
        self._numbers = np.arange(start, start + len(rounds))
        # Rounding may carry a sum a hair past 1.
        self._totals = Round(*np.minimum(self._table.sum(axis=0), 1).tolist())

    @property
    def win(self) -> float:
        return self._totals.win

    @property
    def lose(self) -> float:
        return self._totals.lose

    @property
    def draw(self) -> float:
        """The chance that both fall at once, or that neither can hurt the other."""
        return self._totals.both + self._totals.stalled

    @property
    def unresolved(self) -> float:
        """The chance that the fight is still going when the rounds stop."""
        return min(float(self._table[-1, -1]), 1.0)

    @property
    def mean_rounds(self) -> float:
        """The mean length of the fights in which someone falls, or NaN if there are none."""
        falls = self._table[:, :3].sum(axis=1)
        return float(falls @ self._numbers / falls.sum()) if falls.any() else float("nan")

    @property
    def rounds(self) -> pd.DataFrame:
        """By round, the chance that the fight ends then in a `win`, a `lose` or a `draw`."""
        win, lose, both, stalled, _ = self._table.T
        result = pd.DataFrame(
            {"win": win, "lose": lose, "draw": both + stalled}, index=pd.Index(self._numbers, name="round")
        )
        a, b = self._names
        result.attrs["labels"] = {"round": "Round", "win": f"{a} wins", "lose": f"{b} wins", "draw": "Draw"}
        return result

    def _shares(self) -> list[tuple[str, str, float]]:
        labels = self.rounds.attrs["labels"]
        labels["unresolved"] = f"Unresolved after {counted(self._numbers[-1], 'round')}"
        if self._totals.stalled and not self._totals.both:
            labels["draw"] = "Draw (neither can hurt the other)"
        shares = ((key, labels[key], getattr(self, key)) for key in ("win", "draw", "unresolved", "lose"))
        return [share for share in shares if share[0] in ("win", "lose") or share[2] >= _NEGLIGIBLE]

    def _length(self) -> str:
        if np.isnan(mean := self.mean_rounds):
            return "Nobody falls."
        which = "Someone falls" if self.unresolved < _NEGLIGIBLE else "Where a fight ends in time, it does so"
        return f"{which} after {counted(round(mean, 1), 'round')} on average."

    def __repr__(self) -> str:
        rows = [(label, f"{percent_text(chance, 1):>6}") for _, label, chance in self._shares()]
        return "\n".join([*aligned_rows(rows, right_from=1), self._length()])

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        shown = likely_rounds(self.rounds)
        size = -(-len(shown) // _MOST_BARS)
        bars = shown.groupby((shown.index - shown.index[0]) // size * size + shown.index[0]).sum()
        tallest = bars.sum(axis=1).max()
        return rendered(
            "duel.html",
            shares=[
                (key, label, percent_text(chance, 1), f"{chance:.4f}")
                for key, label, chance in self._shares()
            ],
            length=self._length(),
            bars=(64 * bars / tallest).round(1).to_dict("index") if self.mean_rounds > 0 else {},
            every=-(-len(bars) // 20),
        )


def likely_rounds(rounds: pd.DataFrame) -> pd.DataFrame:
    """The rounds worth drawing: all but the thin tails, with a round to spare on each side."""
    share = rounds.sum(axis=1).to_numpy().cumsum()
    first, last = np.searchsorted(share, np.array([0.0005, 0.9995]) * share[-1])
    return rounds.iloc[max(first - 1, 0) : last + 2]


def _fought(a: Fighter, b: Fighter, first: First, max_rounds: int) -> Duel:
    ways = get_args(First)
    if not isinstance(first, str) or first not in ways:
        raise Error(f"`first` says who strikes first, and cannot be {first!r}.{suggest(str(first), ways)}")
    require_whole("max_rounds", max_rounds, least=1)
    if max_rounds > MAX_ROUNDS:
        raise LimitError(f"`max_rounds` is {max_rounds:,}, and the limit is {MAX_ROUNDS:,}.")
    if bool(a.combat.contest) != bool(b.combat.contest):
        raise BuildError(
            f"{a.name} and {b.name} fight by different rules: only one ruleset has a `combat.contest`. "
            "Build both in the same game."
        )
    names, a_down, b_down = (a.name, b.name), a.health(b) <= 0, b.health(a) <= 0
    if a_down or b_down:
        return Duel(names, [Round(not a_down, not b_down, a_down and b_down)], start=0)
    solver = chain if a.combat.contest or a.condition or b.condition else race
    rounds = []
    for each in islice(solver(a, b, first), max_rounds):
        rounds.append(each)
        if each.going < _NEGLIGIBLE:
            break
    return Duel(names, rounds)


def duel(
    a: Build, b: Build, *, first: First = "coin", level: int | None = None, max_rounds: int = 1000
) -> Duel:
    """The chances that `a` wins, loses and draws against `b`, and the distribution of rounds.

    The fight follows the ruleset's `combat` and bound stats. `first` is who strikes first in every round: "a", "b",
    whoever wins one "coin" toss, or both "together". `level` looks at both builds at an earlier level.
    """
    return _fought(Fighter(a, level), Fighter(b, level), first, max_rounds)


def duel_matrix(
    builds: Builds, *, first: First = "coin", level: int | None = None, max_rounds: int = 1000
) -> pd.DataFrame:
    """A row for each `build` against each `foe`, with `win`, `lose`, `draw`, `unresolved` and `mean_rounds`.

    `builds` is a list, a dict by name, or a ruleset for its default builds. The options are those of `duel`.
    """
    fighters = {name: Fighter(build, level) for name, build in named_builds(builds).items()}
    figures = ("win", "lose", "draw", "unresolved", "mean_rounds")
    rows = [
        (name, foe, *(getattr(fight, figure) for figure in figures))
        for name, a in fighters.items()
        for foe, b in fighters.items()
        for fight in [_fought(a, b, first, max_rounds)]
    ]
    result = pd.DataFrame(rows, columns=["build", "foe", *figures])
    result.attrs["labels"] = {"win": "Chance that the build wins", "mean_rounds": "Mean rounds"}
    return result
