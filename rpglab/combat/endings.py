"""How a fight ends and when: what a duel and an encounter have in common."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rpglab.arguments import require_whole
from rpglab.combat.solvers import Round
from rpglab.errors import LimitError
from rpglab.markup import rendered
from rpglab.text import aligned_rows, counted, percent_text

MAX_ROUNDS = 100_000
# Once the chance that a fight goes on is below this, floats beside 1 no longer show it.
NEGLIGIBLE = 1e-15
_MOST_BARS = 40
_MOST_BAR_LABELS = 20
_BAR_PIXELS = 64


def require_rounds(max_rounds: int) -> None:
    require_whole("max_rounds", max_rounds, least=1)
    if max_rounds > MAX_ROUNDS:
        raise LimitError(f"`max_rounds` is {max_rounds:,}, and the limit is {MAX_ROUNDS:,}.")


class _Ending(NamedTuple):
    """One way for a fight to end, as a result displays it."""

    # The name of the property of `FightOdds`.
    key: str
    label: str
    chance: float


class FightOdds:
    """The chances of a fight, as its first side sees them."""

    def __init__(self, victories: tuple[str, str], rounds: Sequence[Round], start: int = 1) -> None:
        # What a win and a loss are called.
        self._victories = victories
        # A row for each round, and a column for each field of `Round`.
        self._table = np.array(rounds, dtype=float)
        self._round_numbers = np.arange(start, start + len(rounds))
        # Rounding may carry a sum a hair past 1.
        self._totals = Round(*np.minimum(self._table.sum(axis=0), 1).tolist())

    @property
    def win(self) -> float:
        """The chance that the first side fells the second, and still stands."""
        return self._totals.win

    @property
    def lose(self) -> float:
        """The chance that the second side fells the first, and still stands."""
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
        win, lose, both, _, _ = self._table.T
        falls = win + lose + both
        return float(falls @ self._round_numbers / falls.sum()) if falls.any() else float("nan")

    @property
    def rounds(self) -> pd.DataFrame:
        """By round, the chance that the fight ends then in a `win`, a `lose` or a `draw`."""
        win, lose, both, stalled, _ = self._table.T
        result = pd.DataFrame(
            {"win": win, "lose": lose, "draw": both + stalled},
            index=pd.Index(self._round_numbers, name="round"),
        )
        won, lost = self._victories
        result.attrs["labels"] = {"round": "Round", "win": won, "lose": lost, "draw": "Draw"}
        return result

    def _endings(self) -> list[_Ending]:
        """A win and a loss, and between them the other endings if they can happen."""
        labels = self.rounds.attrs["labels"]
        endings = [_Ending("win", labels["win"], self.win)]
        if self.draw >= NEGLIGIBLE:
            is_stalemate = self._totals.stalled and not self._totals.both
            label = "Draw (neither can hurt the other)" if is_stalemate else labels["draw"]
            endings.append(_Ending("draw", label, self.draw))
        if self.unresolved >= NEGLIGIBLE:
            label = f"Unresolved after {counted(self._round_numbers[-1], 'round')}"
            endings.append(_Ending("unresolved", label, self.unresolved))
        return [*endings, _Ending("lose", labels["lose"], self.lose)]

    def _length_text(self) -> str:
        mean = self.mean_rounds
        if np.isnan(mean):
            return "Nobody falls."
        which = "Someone falls" if self.unresolved < NEGLIGIBLE else "Where a fight ends in time, it does so"
        return f"{which} after {counted(round(mean, 1), 'round')} on average."

    def __repr__(self) -> str:
        rows = [(label, f"{percent_text(chance, 1):>6}") for _, label, chance in self._endings()]
        return "\n".join([*aligned_rows(rows, right_from=1), self._length_text()])

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        shown = likely_rounds(self.rounds)
        rounds_per_bar = ceil(len(shown) / _MOST_BARS)
        first_round_of_bar = shown.index - (shown.index - shown.index[0]) % rounds_per_bar
        bars = shown.groupby(first_round_of_bar).sum()
        tallest = bars.sum(axis=1).max()
        return rendered(
            "duel.html",
            shares=[
                (key, label, percent_text(chance, 1), f"{chance:.4f}")
                for key, label, chance in self._endings()
            ],
            length=self._length_text(),
            bars=(_BAR_PIXELS * bars / tallest).round(1).to_dict("index") if self.mean_rounds > 0 else {},
            every=ceil(len(bars) / _MOST_BAR_LABELS),
        )


def likely_rounds(rounds: pd.DataFrame) -> pd.DataFrame:
    """The rounds worth drawing: all but the thin tails, with a round to spare on each side."""
    share = rounds.sum(axis=1).to_numpy().cumsum()
    first, last = np.searchsorted(share, np.array([0.0005, 0.9995]) * share[-1])
    return rounds.iloc[max(first - 1, 0) : last + 2]
