"""The sentences under a table of `tune`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from rpglab.analysis.tuning.conflicts import Obstacles
from rpglab.analysis.tuning.dials import Dial, DialSet, changed_values
from rpglab.analysis.tuning.ranges import DialValue, Span, from_decimal, number_in
from rpglab.analysis.tuning.scores import Scores
from rpglab.analysis.tuning.trials import Trials
from rpglab.analysis.wording import signed
from rpglab.engine import compiled_of
from rpglab.text import first_of_many, fold, joined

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
    return joined(_move_text(dials[index], value) for index, value in changed_values(dials, values).items())


def obstacles_text(found: Obstacles, goal_ids: Sequence[str]) -> str:
    sentences = []
    if found.out_of_reach:
        names = joined((goal_ids[goal] for goal in found.out_of_reach), "or")
        sentences.append(
            f"Nothing that was tried meets {names}. Tune other numbers, or allow wider ranges or finer steps."
        )
    if found.at_odds:
        names = joined(goal_ids[goal] for goal in found.at_odds)
        sentences.append(f"The goals {names} pull against each other: each was met, but never all at once.")
    return " ".join(sentences)


def _span_text(name: str, span: Span) -> str:
    low, high, step = map(from_decimal, span)
    return f"{name} from {low} to {high} by {step}"


def _assumed_ranges_text(dials: Sequence[Dial]) -> str:
    ranges = [_span_text(dial.column, dial.assumed) for dial in dials if dial.assumed and not dial.scaled]
    if len(ranges) <= _MOST_RANGES:
        return f"With no range given, it tried {joined(ranges)}." if ranges else ""
    return f"With no range given, {len(ranges)} numbers each got one round its value, such as {ranges[0]}."


def left_out_text(paths: Sequence[str]) -> str:
    return f"Left out, as no plain number: {first_of_many(paths)}." if paths else ""


def idle_text(names: Sequence[str], goals: list[str] | None) -> str:
    subject = "No goal" if goals is None else "No goal that was named"
    return f"{subject} depends on {first_of_many(names, 'or')}, at any value tried." if names else ""


def _dropped_cases_text(dial_set: DialSet, trials: Trials, scores: Scores) -> str:
    """A goal can be met by moving what fails it out of its `where`."""
    goals = compiled_of(dial_set.rules).spec.goals
    if not any(goals[goal].where for goal in trials.goal_ids[:-1]) or scores["faults"].any():
        return ""
    counts = zip(trials.goal_ids, trials.singly({})[0]["cases"], scores["cases"], strict=True)
    return " ".join(
        f"With this, {goal} tests only {now:.0f} of the {before:.0f} cases that it did, because of its `where`."
        for goal, before, now in counts
        if now < before
    )


def _copied_tables_text(dial_set: DialSet, values: Mapping[int, DialValue]) -> str:
    """A list is replaced whole, so one cell of an extended ruleset's table takes all its rows along."""
    document = compiled_of(dial_set.rules).document
    tables: list[str] = []
    for index in changed_values(dial_set.dials, values):
        match dial_set.dials[index].keys:
            case ("tables", str(table), "rows", *_) if table not in tables:
                tables.append(table)
    own = {
        fold(name)
        for name, table in (document.own.data.get("tables") or {}).items()
        if "rows" in (table or {})
    }
    copied = [
        f"`{name}`"
        for name in tables
        if name in (document.base.get("tables") or {}) and fold(name) not in own
    ]
    if not copied:
        return ""
    return (
        f"Once saved, this ruleset has its own copy of all rows of {joined(copied)}, and no longer follows "
        "the ruleset that it extends in them. To keep following it, make these changes there."
    )


def remarks(
    dial_set: DialSet, trials: Trials, values: Mapping[int, DialValue], scores: Scores, idle: Sequence[int]
) -> list[str]:
    """What else a user should know of the best candidate, and of the dials. Some of the lines may be empty."""
    dials = dial_set.dials
    return [
        _dropped_cases_text(dial_set, trials, scores),
        _copied_tables_text(dial_set, values),
        _assumed_ranges_text(dials),
        left_out_text(dial_set.left_out),
        idle_text([dials[index].column for index in idle], trials.goals),
    ]
