"""The smallest changes that make a ruleset meet its goals."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from itertools import product
from math import ceil, inf, nan
from typing import Any, NamedTuple

import pandas as pd
from tqdm import tqdm

from rpglab.analysis.goals.checking import check
from rpglab.analysis.noted_frame import noted
from rpglab.analysis.tuning.dials import Candidates, Dial, dials_of
from rpglab.arguments import as_list
from rpglab.engine import Ruleset, compiled_of, require_ruleset
from rpglab.errors import Error, RulesetError
from rpglab.text import counted, joined

COLUMNS = ("passed", "change", "margin", "failing", "problem", "edit")
_BATCHES, _LARGEST_BATCH = 64, 16
_QUIET_SECONDS = 2


class Trial(NamedTuple):
    passed: bool
    margin: float
    # The sum of all misses. It tells candidates apart when their worst miss is one that none of them touches.
    shortfall: float
    failing: str
    problem: str = ""


def _tried(rules: Ruleset, goals: list[str] | None, edit: dict[Any, Any]) -> Trial:
    try:
        result = check(rules.edit(edit), goals)
    except Error as problem:
        return Trial(False, nan, inf, "", str(problem))
    missed = result[~result["passed"]]
    failing = ", ".join(dict.fromkeys(missed["goal"]))
    return Trial(missed.empty, float(result["margin"].min()), float(-missed["margin"].sum()), failing)


def _tried_all(rules: Ruleset, goals: list[str] | None, edits: Sequence[dict[Any, Any]]) -> list[Trial]:
    return [_tried(rules, goals, edit) for edit in edits]


def _sweep(
    rules: Ruleset, goals: list[str] | None, edits: list[dict[Any, Any]], executor: Executor | None
) -> Generator[Trial]:
    if executor is None:
        yield from (_tried(rules, goals, edit) for edit in edits)
        return
    size, futures = min(ceil(len(edits) / _BATCHES), _LARGEST_BATCH), []
    try:
        for start in range(0, len(edits), size):
            # The arguments travel inside the function, where Dask does not search them for its own keys.
            futures.append(executor.submit(partial(_tried_all, rules, goals, edits[start : start + size])))
        for future in futures:
            yield from future.result()
    finally:
        # After an interrupt, the executor is not left with the rest of the grid to do.
        for future in futures:
            future.cancel()


def _goals(rules: Ruleset, goals: str | Iterable[str] | None) -> list[str] | None:
    compiled = compiled_of(rules)
    if not compiled.spec.goals:
        raise RulesetError(
            f"{rules.name} has no goals to tune towards. Add one, as in "
            '`rules.edit({"goals.fair": "lowest(hp) >= 0.5 * highest(hp)"})`.'
        )
    if goals is None:
        return None
    index = compiled.names.index["goals"]
    if not (listed := as_list(goals)):
        raise RulesetError("`goals` is empty. Name some, or leave it out to tune towards all.")
    return list(map(index.find, listed))


def _rank(trial: Trial, change: float) -> tuple[float, ...]:
    if trial.problem:
        return (2,)
    return (0, change, -trial.margin) if trial.passed else (1, -trial.margin, trial.shortfall, change)


def _rows(dials: list[Dial], edits: list[dict[Any, Any]], trials: list[Trial]) -> Iterator[list[object]]:
    changes = [round(sum(dial.change(edit[dial.path]) for dial in dials), 12) for edit in edits]
    ranked = sorted(zip(trials, changes, edits, strict=True), key=lambda entry: _rank(*entry[:2]))
    for trial, change, edit in ranked:
        yield [*edit.values(), trial.passed, change, trial.margin, trial.failing, trial.problem, edit]


def _move(dial: Dial, value: object) -> str:
    # A formula would run together with the path before it.
    is_formula = isinstance(dial.current, str) and not re.fullmatch(r"[-+\d.]+", dial.current)
    return f"{dial.column}{':' * is_formula} {dial.current} → {value}"


def _summary(dials: list[Dial], result: pd.DataFrame) -> str:
    first, passing = result.iloc[0], int(result["passed"].sum())
    if first["problem"]:
        return f"No candidate makes a valid ruleset. {first['problem']}"
    values = ((dial, first["edit"][dial.path]) for dial in dials)
    moves = joined(_move(dial, value) for dial, value in values if dial.change(value))
    if not passing:
        closest = moves or "to change nothing"
        return f"No candidate meets the goals. The closest is {closest}, which fails {first['failing']}."
    count = (
        f"{passing} of {counted(len(result), 'candidate')} {'meets' if passing == 1 else 'meet'} the goals."
    )
    return f"{count} The smallest change is {moves}." if moves else f"{count} So do the rules as they stand."


def tune(
    rules: Ruleset,
    candidates: Candidates,
    *,
    goals: str | Iterable[str] | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """A row for each combination of candidate values: those that meet the goals first, the smallest change first.

    `candidates` gives the values to try for each knob or path. None, or a knob's name alone, tries its own range.
    The others follow, the closest first. `rules.edit(result.loc[0, "edit"])` is the ruleset of the first row.
    `executor` is any `concurrent.futures` executor, to try several at once.
    """
    require_ruleset("tune", rules)
    if executor is not None and (isinstance(executor, type) or not hasattr(executor, "submit")):
        raise Error(f"`executor` takes an executor, such as `ProcessPoolExecutor()`, not {executor!r}.")
    dials, wanted = dials_of(rules, candidates, taken=COLUMNS), _goals(rules, goals)
    paths = [dial.path for dial in dials]
    edits = [dict(zip(paths, values, strict=True)) for values in product(*(dial.values for dial in dials))]
    with (
        closing(_sweep(rules, wanted, edits, executor)) as sweep,
        tqdm(sweep, "Tuning", len(edits), leave=False, unit=" tries", delay=_QUIET_SECONDS) as progress,
    ):
        trials = list(progress)
    result = pd.DataFrame(_rows(dials, edits, trials), columns=[*(dial.column for dial in dials), *COLUMNS])
    return noted(result, _summary(dials, result))
