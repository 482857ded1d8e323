"""The smallest changes that make a ruleset meet its goals."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from itertools import product
from math import ceil, inf, nan
from typing import Any, NamedTuple, TypeAlias

import pandas as pd
from tqdm import tqdm

from rpglab.analysis.goals.checking import check
from rpglab.analysis.tuning.dials import Candidates, Dial, dials_of
from rpglab.arguments import as_list
from rpglab.engine import Ruleset, compiled_of, require_ruleset
from rpglab.errors import Error, RulesetError
from rpglab.executors import QUIET_SECONDS, require_executor, results_of
from rpglab.noted_frame import with_note
from rpglab.text import counted, joined

COLUMNS = ("passed", "change", "margin", "failing", "problem", "edit")
# An executor gets the candidates in about so many batches. They stay small, so that an interrupt is soon obeyed.
_BATCHES = 64
_LARGEST_BATCH = 16

# One candidate, as `Ruleset.edit` takes it: a value for each dial's path.
_Candidate: TypeAlias = dict[Any, Any]


class Trial(NamedTuple):
    """How one candidate fares against the goals. `problem` says why, if it makes no valid ruleset."""

    passed: bool
    margin: float
    # The sum of all misses. It tells candidates apart when their worst miss is one that none of them touches.
    shortfall: float
    failing: str
    problem: str = ""


def _try_candidate(rules: Ruleset, goals: list[str] | None, edit: _Candidate) -> Trial:
    try:
        result = check(rules.edit(edit), goals)
    except Error as problem:
        return Trial(False, nan, inf, "", str(problem))
    missed = result[~result["passed"]]
    failing = ", ".join(dict.fromkeys(missed["goal"]))
    return Trial(missed.empty, float(result["margin"].min()), float(-missed["margin"].sum()), failing)


def _try_batch(rules: Ruleset, goals: list[str] | None, edits: Sequence[_Candidate]) -> list[Trial]:
    return [_try_candidate(rules, goals, edit) for edit in edits]


def _sweep(
    rules: Ruleset, goals: list[str] | None, edits: list[_Candidate], executor: Executor | None
) -> Generator[Trial]:
    """A trial for each edit, in their order."""
    size = 1 if executor is None else min(ceil(len(edits) / _BATCHES), _LARGEST_BATCH)
    batches = (edits[start : start + size] for start in range(0, len(edits), size))
    return results_of((partial(_try_batch, rules, goals, batch) for batch in batches), executor)


def _goal_ids(rules: Ruleset, goals: str | Iterable[str] | None) -> list[str] | None:
    compiled = compiled_of(rules)
    if not compiled.spec.goals:
        raise RulesetError(
            f"{rules.name} has no goals to tune towards. Add one, as in "
            '`rules.edit({"goals.fair": "lowest(hp) >= 0.5 * highest(hp)"})`.'
        )
    if goals is None:
        return None
    index = compiled.names.index["goals"]
    listed = as_list(goals)
    if not listed:
        raise RulesetError("`goals` is empty. Name some, or leave it out to tune towards all.")
    return list(map(index.find, listed))


def _rank(trial: Trial, change: float) -> tuple[float, ...]:
    """Those that pass, the smallest change first; then those that fail, the closest first; then the invalid."""
    if trial.problem:
        return (2,)
    return (0, change, -trial.margin) if trial.passed else (1, -trial.margin, trial.shortfall, change)


def _ranked_rows(dials: list[Dial], edits: list[_Candidate], trials: list[Trial]) -> Iterator[list[object]]:
    changes = [round(sum(dial.change(edit[dial.path]) for dial in dials), 12) for edit in edits]
    ranked = sorted(zip(trials, changes, edits, strict=True), key=lambda entry: _rank(*entry[:2]))
    for trial, change, edit in ranked:
        yield [*edit.values(), trial.passed, change, trial.margin, trial.failing, trial.problem, edit]


def _move_text(dial: Dial, value: object) -> str:
    # A formula would run together with the path before it.
    is_formula = isinstance(dial.current, str) and not re.fullmatch(r"[-+\d.]+", dial.current)
    return f"{dial.column}{':' if is_formula else ''} {dial.current} → {value}"


def _summary(dials: list[Dial], result: pd.DataFrame) -> str:
    first = result.iloc[0]
    passing = int(result["passed"].sum())
    if first["problem"]:
        return f"No candidate makes a valid ruleset. {first['problem']}"
    values = ((dial, first["edit"][dial.path]) for dial in dials)
    moves = joined(_move_text(dial, value) for dial, value in values if dial.change(value))
    if not passing:
        closest = moves or "to change nothing"
        return f"No candidate meets the goals. The closest is {closest}, which fails {first['failing']}."
    verb = "meets" if passing == 1 else "meet"
    count = f"{passing} of {counted(len(result), 'candidate')} {verb} the goals."
    return f"{count} The smallest change is {moves}." if moves else f"{count} So do the rules as they stand."


def tune(
    rules: Ruleset,
    candidates: Candidates,
    *,
    goals: str | Iterable[str] | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Find the smallest change with which a ruleset meets its goals, by trying every combination of some values.

    Args:
        rules: The ruleset. It is not changed.
        candidates: The values to try, by knob or by any path that `Ruleset.edit` takes. A knob with None for its
            values, or named alone or in a list, tries its own `choices` or its range from `min` to `max`.
        goals: The goal or goals to meet. By default, all.
        executor: Any `concurrent.futures` executor, to try several candidates at once. The result is the same.

    Returns:
        A row for each combination, with a column for each knob or path. Those that `passed` come first, the smallest
        `change` first. That is the sum of the changes, each as a share of the present value. The others follow, the
        closest first, with the worst `margin` of any goal and the goals that are `failing`. Last come any that make
        the ruleset invalid, with the `problem`. `rules.edit(result.loc[0, "edit"])` is the ruleset of the first row.
        `attrs["note"]`, which shows under the table, sums it up.

    Raises:
        Error: If the ruleset has no goals, a goal is unknown, a path leads to nothing, or there are no values to try.
        LimitError: If there are too many combinations.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({
        ...     "settings": {"max_level": 1},
        ...     "knobs": {"grit": 4},
        ...     "stats": {"hp": "3 * grit"},
        ...     "goals": {"sturdy": "hp >= 15"},
        ... })
        >>> rpglab.tune(rules, {"grit": [4, 5, 6]})[["grit", "passed", "change"]]
           grit  passed  change
        0     5    True    0.25
        1     6    True    0.50
        2     4   False    0.00
    """
    require_ruleset("tune", rules)
    require_executor(executor)
    dials = dials_of(rules, candidates, taken=COLUMNS)
    wanted = _goal_ids(rules, goals)
    paths = [dial.path for dial in dials]
    edits = [dict(zip(paths, values, strict=True)) for values in product(*(dial.values for dial in dials))]
    with (
        closing(_sweep(rules, wanted, edits, executor)) as sweep,
        tqdm(sweep, "Tuning", len(edits), leave=False, unit=" tries", delay=QUIET_SECONDS) as progress,
    ):
        trials = list(progress)
    columns = [*(dial.column for dial in dials), *COLUMNS]
    result = pd.DataFrame(_ranked_rows(dials, edits, trials), columns=columns)
    return with_note(result, _summary(dials, result))
