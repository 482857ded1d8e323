"""How far each number may move, the others held, before a goal fails."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from itertools import compress
from math import inf, nan
from typing import Any

import numpy as np
import pandas as pd

from rpglab.analysis.tuning import notes
from rpglab.analysis.tuning.batched_rules import scores_singly
from rpglab.analysis.tuning.dials import Dial
from rpglab.analysis.tuning.ranges import as_decimal, from_decimal, own_step
from rpglab.analysis.tuning.scores import Scores, differ, is_met, missed_goals
from rpglab.analysis.tuning.targets import Target, Targets, stands_for_many, with_rows_written_out
from rpglab.analysis.tuning.trials import DialColumns, Trials, goals_to_meet, progress_bar
from rpglab.analysis.tuning.walking import CAREFUL, HASTY, Pace, walk
from rpglab.arguments import as_list, glimpse, is_number
from rpglab.engine import Ruleset, require_ruleset
from rpglab.errors import Error, RulesetError
from rpglab.executors import require_executor
from rpglab.formula.functions import plain
from rpglab.noted_frame import with_note
from rpglab.text import first_of_many, joined

COLUMNS = {
    "path": str,
    "value": float,
    "low": float,
    "high": float,
    "step": float,
    "below": str,
    "above": str,
}
# With no `min` or `max`, a walk goes so many times the size of the number, or of ten steps if that is more.
REACH = 100
# So many numbers are walked side by side.
_ABREAST = 16
_NO_RULESET = "cannot be worked out"


@dataclass
class _Ladder:
    """One number's steps, counted from its present value, with what has been found on them."""

    name: str
    value: Decimal
    step: Decimal
    # The values of a knob that may have no others, in rising order.
    choices: list[float]
    lowest: int
    highest: int
    # Whether the ruleset itself says that it goes no lower, and no higher.
    is_bounded: tuple[bool, bool]
    # By step, the goals that fail there.
    failing: dict[int, str] = field(default_factory=dict)
    is_felt: bool = False
    # The steps that pass while some goal tests fewer cases than it does now.
    evading: set[int] = field(default_factory=set)
    ends: tuple[int, int] | None = None

    def at(self, step: int) -> float:
        return (
            self.choices[step - self.lowest] if self.choices else from_decimal(self.value + step * self.step)
        )

    @property
    def drops_cases(self) -> bool:
        return self.ends is not None and any(self.ends[0] <= step <= self.ends[1] for step in self.evading)

    def row(self) -> tuple[object, ...]:
        step = nan if self.choices else float(self.step)
        if self.ends is None:
            return self.name, self.at(0), nan, nan, step, "", ""
        first, last = self.ends
        low = -inf if first == self.lowest and not self.is_bounded[0] else self.at(first)
        high = inf if last == self.highest and not self.is_bounded[1] else self.at(last)
        beyond = self.failing.get(first - 1, ""), self.failing.get(last + 1, "")
        return self.name, self.at(0), low, high, step, *beyond


def _ladder(name: str, target: Target, given_step: float | None) -> _Ladder:
    knob, present = target.knob, target.number
    assert present is not None
    least, most = (knob.min, knob.max) if knob else (None, None)
    value = as_decimal(present)
    step = (
        as_decimal(given_step)
        if given_step
        else own_step([present, plain(least or 0), plain(most or 0)], knob)
    )
    if knob and present in knob.choices:
        choices = sorted({choice for choice in knob.choices if not isinstance(choice, str)})
        place = choices.index(present)
        return _Ladder(name, value, step, choices, -place, len(choices) - 1 - place, (True, True))
    reach = int(REACH * max(abs(value) / step, Decimal(10)))
    lowest = -reach if least is None else min(int((as_decimal(least) - value) / step), 0)
    highest = reach if most is None else max(int((as_decimal(most) - value) / step), 0)
    return _Ladder(name, value, step, [], lowest, highest, (least is not None, most is not None))


def _named_targets(rules: Ruleset, typed_paths: Sequence[Any]) -> tuple[dict[str, Target], list[str]]:
    """The numbers by their names in the result; and what a `*` stood for that is no number."""
    targets = Targets(rules)
    found: dict[object, tuple[str, Target]] = {}
    left_out = []
    for typed in typed_paths:
        is_one_of_many = stands_for_many(typed)
        for target in targets.find(typed):
            name = target.name_for(typed)
            if target.number is not None:
                found.setdefault(target.keys, (name, target))
            elif is_one_of_many:
                left_out.append(name)
            else:
                raise _no_number(name)
    if not found:
        raise _no_number(left_out[0])
    return dict(found.values()), left_out


def _no_number(name: str) -> RulesetError:
    return RulesetError(
        f"`{name}` is no plain number, so it has no range. If it is a formula, put a knob in it and name the knob."
    )


def _failing_text(goal_ids: Sequence[str], scores: Scores) -> str:
    if scores["faults"].any():
        return _NO_RULESET
    return ", ".join(missed_goals(scores, goal_ids))


def _walk_abreast(
    ladders: dict[int, _Ladder],
    judge: Callable[[DialColumns], Iterable[Scores]],
    goal_ids: Sequence[str],
    present: Scores,
    pace: Pace,
) -> None:
    """Finds the `ends` of some ladders, which go by their dials' indexes."""
    passes_now = bool(is_met(present).all())
    walks = {
        index: walk(each.lowest, each.highest, pace, passes_now=passes_now) for index, each in ladders.items()
    }
    answers: dict[int, Any] = dict.fromkeys(walks)
    while True:
        asked = {}
        for index, answer in answers.items():
            try:
                asked[index] = walks[index].send(answer)
            except StopIteration as finished:
                ladders[index].ends = finished.value
        if not asked:
            return
        ends = np.cumsum([len(steps) for steps in asked.values()])
        columns = {index: np.full(ends[-1], ladders[index].at(0), dtype=object) for index in asked}
        for end, (index, steps) in zip(ends, asked.items(), strict=True):
            columns[index][end - len(steps) : end] = list(map(ladders[index].at, steps))
        parts = np.split(np.concatenate(list(judge(columns))), ends[:-1])
        answers = {}
        for (index, steps), scores in zip(asked.items(), parts, strict=True):
            ladder = ladders[index]
            passed = is_met(scores).all(axis=1)
            ladder.is_felt |= bool(differ(scores, present).any())
            is_evading = passed & (scores["cases"] < present["cases"]).any(axis=1)
            ladder.evading.update(compress(steps, is_evading))
            if not passed.all():
                first = passed.argmin()
                ladder.failing[steps[first]] = _failing_text(goal_ids, scores[first])
            answers[index] = passed.tolist()


def _note(ladders: Sequence[_Ladder], table: pd.DataFrame, failing_now: str, pace: Pace) -> list[str]:
    lines = ["Each range holds with all other numbers as they are."]
    if failing_now:
        lines.append(
            f"The rules as they stand fail {failing_now}, so a range is where that one number mends them."
        )
    if hopeless := [ladder.name for ladder in ladders if ladder.ends is None]:
        lines.append(
            f"There is no range for {first_of_many(hopeless, 'or')}: no value on its steps meets the goals by "
            "itself. Try a finer `step`, or let `tune` change several numbers at once."
        )
    if evading := [ladder.name for ladder in ladders if ladder.drops_cases]:
        lines.append(
            f"In part of the range of {first_of_many(evading)}, a goal's `where` leaves out cases that it tests now."
        )
    if np.isinf(table[["low", "high"]]).any(axis=None):
        lines.append(f"`inf` means that no goal failed as far as {REACH} times the number's size.")
    if pace is HASTY:
        lines.append(
            "Each value is slow to check, so it walked in strides, and may have stepped over a narrow gap."
        )
    return lines


def safe_range(
    rules: Ruleset,
    paths: str | Iterable[Any],
    *,
    goals: str | Iterable[str] | None = None,
    step: float | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Find how far each number may move before a goal fails, with all other numbers held.

    It walks outward from the present value. If that fails a goal itself, it gives the nearest range that does not.

    Args:
        rules: The ruleset. It is not changed.
        paths: A knob, or a path that `Ruleset.edit` takes, or a list of these. A `*` stands for every row or class,
            as in `"tables.enemies.*.hp"`.
        goals: The goal or goals to keep. By default, all.
        step: How finely to find the ends. By default a knob's own `step`, or the number's last decimal place.
        executor: Any `concurrent.futures` executor, to try several values at once. The result is the same.

    Returns:
        A row for each number, with its `path` and present `value`. The goals hold from `low` to `high`, and one
        `step` further those that are named under `below` or `above` fail. An end is infinite where nothing fails,
        unless it is a knob's `min` or `max`. Both are NaN where no value meets the goals. `plots.safe_ranges` draws it.

    Raises:
        Error: If the ruleset has no goals, a goal is unknown or cannot be worked out, or a path leads to no number.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({
        ...     "settings": {"max_level": 1},
        ...     "knobs": {"grit": 6},
        ...     "stats": {"hp": "3 * grit"},
        ...     "goals": {"sturdy": "hp >= 15", "mortal": "hp <= 28"},
        ... })
        >>> rpglab.safe_range(rules, "grit")
           path  value  low  high  step   below   above
        0  grit    6.0  5.0   9.0   1.0  sturdy  mortal
        Each range holds with all other numbers as they are.
    """
    require_ruleset("safe_range", rules)
    require_executor(executor)
    if step is not None and not (is_number(step) and step > 0):
        raise Error(f"`step` is a number above 0, such as 0.5, not {glimpse(step)}.")
    typed_paths = as_list(paths)
    if not typed_paths or isinstance(paths, Mapping):
        raise RulesetError(
            'Say which numbers by their paths alone, as in `safe_range(rules, "tables.enemies.*.hp")`.'
        )
    wanted = goals_to_meet(rules, goals)
    for typed in typed_paths:
        rules = with_rows_written_out(rules, typed)
    targets, left_out = _named_targets(rules, typed_paths)
    ladders = [_ladder(name, target, step) for name, target in targets.items()]
    dials = [
        Dial(name, target.keys, target.keys, target.current, ladder.choices or [ladder.at(0), ladder.at(1)])
        for (name, target), ladder in zip(targets.items(), ladders, strict=True)
    ]
    trials = Trials(rules, dials, wanted)
    present = scores_singly(rules, wanted, {})
    pace = HASTY if trials.are_slow else CAREFUL
    with progress_bar("Walking", len(ladders), " numbers") as progress:
        for start in range(0, len(ladders), _ABREAST):
            abreast = dict(enumerate(ladders[start : start + _ABREAST], start))
            _walk_abreast(
                abreast, partial(trials.in_parts, executor=executor), trials.goal_ids, present, pace
            )
            progress.update(len(abreast))
    table = pd.DataFrame([ladder.row() for ladder in ladders], columns=list(COLUMNS)).astype(COLUMNS)
    failing_now = joined(missed_goals(present, trials.goal_ids))
    idle = notes.idle_text([ladder.name for ladder in ladders if not ladder.is_felt], wanted)
    lines = [*_note(ladders, table, failing_now, pace), idle, notes.left_out_text(left_out)]
    return with_note(table, "\n".join(filter(None, lines)))
