"""Judges any candidates: in batches as far as they differ in plain numbers, and one by one for the rest."""

from __future__ import annotations

import pickle
from collections import defaultdict
from collections.abc import Generator, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from math import ceil
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from rpglab.analysis.goals.hearing import LEGAL, goal_ids
from rpglab.analysis.tuning.batched_rules import BatchedRules, is_worked_out_afresh, scores_singly
from rpglab.analysis.tuning.dials import Dial
from rpglab.analysis.tuning.ranges import number_in
from rpglab.analysis.tuning.scores import Scores, no_scores
from rpglab.engine import Ruleset, compiled_of, number_places, numbers_shaping, on_trial
from rpglab.errors import Error, RulesetError
from rpglab.executors import QUIET_SECONDS, results_of
from rpglab.formula.functions import plain
from rpglab.schema.readers.shapes import KeyPath

# By the index of a dial, its value in each candidate. A dial that is left out stays as it is.
DialColumns: TypeAlias = Mapping[int, NDArray[Any]]

# One job judges so many candidates at most. Jobs stay short, so that progress shows and an interrupt is soon obeyed.
_QUICK_JOB = 1_000
_SLOW_JOB = 4
# An executor gets at least so many jobs, where there are candidates enough.
_FEWEST_JOBS = 8
_MOST_PREPARED = 64


def goals_to_meet(rules: Ruleset, goals: str | Iterable[str] | None) -> list[str] | None:
    """The ids that a `goals` argument names, or None for all."""
    if not compiled_of(rules).spec.goals:
        raise RulesetError(
            f"{rules.name} has no goals to tune towards. Add one, as in "
            '`rules.edit({"goals.fair": "lowest(hp) >= 0.5 * highest(hp)"})`.'
        )
    if goals is None:
        return None
    wanted = goal_ids(rules, goals)
    if not wanted:
        raise RulesetError("`goals` is empty. Name some, or leave it out to tune towards all.")
    return wanted


def progress_bar(title: str, total: int, unit: str = " tries") -> tqdm[Any]:
    return tqdm(desc=title, total=total, leave=False, unit=unit, delay=QUIET_SECONDS)


def _candidate_count(columns: DialColumns) -> int:
    return len(next(iter(columns.values())))


def _is_plain(rules: Ruleset, dial: Dial) -> bool:
    """Whether all of a dial's values are numbers that `edit` would take."""
    knob = compiled_of(rules).spec.knobs.get(str(dial.keys[1])) if dial.keys[0] == "knobs" else None
    kinds = set(map(type, dial.values))
    if not kinds <= ({int, float, bool} if knob else {int, float}):
        return False
    if knob and knob.choices:
        return set(map(str, dial.values)) <= set(map(str, knob.choices))
    return bool((np.abs(np.array(dial.values, dtype=float)) < 1e15).all())


def _has_places(rules: Ruleset, keys: KeyPath) -> bool:
    with suppress(Error):
        return bool(number_places(compiled_of(rules), keys))
    return False


@on_trial()
def _with_plain_numbers(rules: Ruleset, dials: Sequence[Dial]) -> tuple[Ruleset, dict[int, float]]:
    """The rules with a number written at every dial that can be a column; and by index, those dials' numbers.

    A class may inherit the value that is to be tuned, or have a formula there, and a stat may have the default.
    """
    numbers = {}
    for index, dial in enumerate(dials):
        if not _is_plain(rules, dial):
            continue
        value = dial.current if isinstance(dial.current, bool) else number_in(dial.current)
        if value is not None and _has_places(rules, dial.keys):
            numbers[index] = float(value)
            continue
        written = dial.values[0] if value is None else plain(value)
        with suppress(Error):
            edited = rules.edit({dial.keys: written})
            if _has_places(edited, dial.keys):
                rules = edited
                numbers[index] = float(written)
    compiled = compiled_of(rules)
    shaping = numbers_shaping(compiled, [])
    return rules, {
        index: value
        for index, value in numbers.items()
        if not shaping.includes(number_places(compiled, dials[index].keys))
    }


class Trials:
    """The goals of a ruleset, for candidates that turn some dials.

    Candidates that agree in all that needs a new ruleset, such as a formula, share one, and are one batch under it.

    Args:
        rules: The ruleset.
        dials: What candidates may turn.
        goals: The ids of the goals. With None, all; and then all named builds must keep to the rules.
    """

    def __init__(self, rules: Ruleset, dials: Sequence[Dial], goals: list[str] | None) -> None:
        self._arguments = rules, dials, goals
        self._dials = dials
        self.goals = goals
        # What the columns of a table of scores stand for.
        self.goal_ids = [*goal_ids(rules, goals), LEGAL]
        self._rules, self._numbers = _with_plain_numbers(rules, dials)
        self._prepared = lru_cache(_MOST_PREPARED)(self._prepare)

    @on_trial()
    def _prepare(self, setting: tuple[tuple[int, Any], ...]) -> BatchedRules | None:
        """The goals under one setting of the dials that cannot be columns. None if they cannot be prepared."""
        edit = {self._dials[index].keys: value for index, value in setting}
        numbers = {self._dials[index].keys: value for index, value in self._numbers.items()}
        with suppress(Error):
            return BatchedRules(self._rules.edit(edit) if edit else self._rules, self.goals, numbers)
        return None

    @cached_property
    def are_slow(self) -> bool:
        """Whether most candidates need a ruleset of their own."""
        if any(is_worked_out_afresh(self._rules, goal) for goal in self.goal_ids[:-1]):
            return True
        others = [dial for index, dial in enumerate(self._dials) if index not in self._numbers]
        settings = np.prod([float(len(dial.values)) for dial in others])
        return bool(settings > _MOST_PREPARED or not self._numbers or self._prepared(()) is None)

    @on_trial()
    def singly(self, values: Mapping[int, Any]) -> tuple[Scores, str]:
        """One candidate's scores, by way of `edit`; and if it has a fault, the message."""
        try:
            edit = {self._dials[index].keys: value for index, value in values.items()}
            return scores_singly(self._rules, self.goals, edit), ""
        except Error as problem:
            scores = no_scores(len(self.goal_ids))
            scores["faults"] = 1
            return scores, str(problem)

    @on_trial()
    def scores(self, columns: DialColumns) -> Scores:
        """A row for each candidate, and a column for each of the `goal_ids`."""
        count = _candidate_count(columns)
        others = [index for index in columns if index not in self._numbers]
        rows_by_setting = defaultdict(list)
        for row in range(count):
            rows_by_setting[tuple((index, columns[index][row]) for index in others)].append(row)
        table = no_scores((count, len(self.goal_ids)))
        for setting, rows in rows_by_setting.items():
            table[rows] = self._scores_under(setting, {index: each[rows] for index, each in columns.items()})
        return table

    def _scores_under(self, setting: tuple[tuple[int, Any], ...], columns: DialColumns) -> Scores:
        count = _candidate_count(columns)
        batched = self._prepared(setting) if count > 1 or not setting else None
        if batched:
            numbers = {place: columns[index] for place, index in enumerate(self._numbers) if index in columns}
            with suppress(Error):
                return batched.scores(numbers, count)
        candidates = ({index: column[row] for index, column in columns.items()} for row in range(count))
        return np.stack([self.singly(values)[0] for values in candidates])

    @cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps(self._arguments)

    def in_parts(self, columns: DialColumns, executor: Executor | None) -> Generator[Scores]:
        """As `scores`, a few rows at a time and in order. Close it, as `results_of` says."""
        count = _candidate_count(columns)
        size = _SLOW_JOB if self.are_slow else _QUICK_JOB
        work = partial(_judge_here, self)
        if executor is not None:
            size = min(size, ceil(count / _FEWEST_JOBS))
            work = partial(_judge_elsewhere, self._pickled)
        parts = (
            {index: column[start : start + size] for index, column in columns.items()}
            for start in range(0, count, size)
        )
        return results_of((partial(work, part) for part in parts), executor)


def _judge_here(trials: Trials, columns: DialColumns) -> list[Scores]:
    return [trials.scores(columns)]


@lru_cache(maxsize=1)
def _unpickled(pickled: bytes) -> Trials:
    """A worker prepares the goals for its first job, and keeps them for the next."""
    return Trials(*pickle.loads(pickled))


def _judge_elsewhere(pickled: bytes, columns: DialColumns) -> list[Scores]:
    return [_unpickled(pickled).scores(columns)]
