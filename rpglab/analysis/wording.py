"""Amounts and levels, as a sentence about them reads best."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby

from rpglab.text import brief, counted, joined


def signed(number: float) -> str:
    """`+2`, `−0.5`."""
    return f"{'+' if number > 0 else '−'}{brief(abs(number))}"


def tone_of(better: str, *, is_rise: bool) -> str:
    """Whether a change is "good", "bad" or neither (""), by what its stat says is `better`."""
    if better == "neither":
        return ""
    return "good" if is_rise == (better == "higher") else "bad"


def builds_text(names: Sequence[str], most: int) -> str:
    """`Bard and Monk`; or, of more than so many, `5 builds`."""
    return joined(names) if len(names) <= most else counted(len(names), "build")


def levels_text(levels: Iterable[int]) -> str:
    """`level 3`, `levels 1–4 and 7`."""
    ordered = sorted(set(levels))
    spans = []
    # Within a run of consecutive levels, each is the same distance from its place in the list.
    for _, entries in groupby(enumerate(ordered), lambda entry: entry[1] - entry[0]):
        run = [level for _, level in entries]
        spans.append(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]))
    return f"{'levels' if len(ordered) > 1 else 'level'} {joined(spans)}"
