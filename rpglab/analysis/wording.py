"""Amounts and levels, as a sentence about them reads best."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby

from rpglab.text import brief, joined


def signed(number: float) -> str:
    return f"{'+' if number > 0 else '−'}{brief(abs(number))}"


def levels_text(levels: Iterable[int]) -> str:
    """`level 3`, `levels 1–4 and 7`."""
    ordered = sorted(set(levels))
    runs = ([level for _, level in run] for _, run in groupby(enumerate(ordered), lambda at: at[1] - at[0]))
    spans = joined(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"level{'s' * (len(ordered) > 1)} {spans}"
