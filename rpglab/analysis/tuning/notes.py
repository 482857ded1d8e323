"""The sentences under a table of `tune`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from rpglab.analysis.tuning.conflicts import Obstacles
from rpglab.analysis.tuning.dials import Dial, DialSet
from rpglab.analysis.tuning.ranges import DialValue, Span, from_decimal, number_in
from rpglab.analysis.wording import signed
from rpglab.text import first_of_many, joined

_MOST_RANGES = 3


def _percentage(value: object) -> str:
    number = number_in(value)
    return f"{signed(number)}%" if number else "0%"


def _move_text(dial: Dial, value: DialValue) -> str:
    if dial.scaled:
        was = "" if dial.is_new else f"{_percentage(dial.current)} → "
        return f"{dial.column.removesuffix('%')}{was}{_percentage(value)}"
    # A formula would run together with the path before it.
    is_formula = isinstance(dial.current, str) and not re.fullmatch(r"[-+\d.]+", dial.current)
    return f"{dial.column}{':' if is_formula else ''} {dial.current} → {value}"


def moves_text(dials: Sequence[Dial], values: Mapping[int, DialValue]) -> str:
    """What a candidate changes. It is empty if that is nothing."""
    moves = ((dials[index], value) for index, value in values.items())
    return joined(_move_text(dial, value) for dial, value in moves if dial.change(value))


def obstacles_text(found: Obstacles, goal_ids: Sequence[str]) -> str:
    sentences = []
    if found.out_of_reach:
        names = joined((goal_ids[goal] for goal in found.out_of_reach), "or")
        sentences.append(f"Nothing that was tried meets {names}. Tune other numbers, or allow wider ranges.")
    if found.at_odds:
        names = joined(goal_ids[goal] for goal in found.at_odds)
        sentences.append(f"The goals {names} pull against each other: each can be met, but not all at once.")
    return " ".join(sentences)


def _span_text(name: str, span: Span) -> str:
    low, high, step = map(from_decimal, span)
    return f"{name} from {low} to {high} by {step}"


def _assumed_ranges_text(dials: Sequence[Dial]) -> str:
    ranges = [_span_text(dial.column, dial.assumed) for dial in dials if dial.assumed and not dial.scaled]
    if len(ranges) <= _MOST_RANGES:
        return f"With no range given, it tried {joined(ranges)}." if ranges else ""
    return (
        f"With no range given, {len(ranges)} numbers went from a quarter of their values to four times them, "
        f"as {ranges[0]}."
    )


def left_out_text(paths: Sequence[str]) -> str:
    return f"Left out, as no plain number: {first_of_many(paths)}." if paths else ""


def idle_text(names: Sequence[str]) -> str:
    return f"No goal depends on {first_of_many(names, 'or')}, at any value tried." if names else ""


def remarks(dial_set: DialSet, idle: Sequence[int]) -> list[str]:
    """What a user should know of the dials themselves. Some of the lines may be empty."""
    dials = dial_set.dials
    return [
        _assumed_ranges_text(dials),
        left_out_text(dial_set.left_out),
        idle_text([dials[index].column for index in idle]),
    ]
