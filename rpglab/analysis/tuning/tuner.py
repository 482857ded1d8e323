"""The smallest changes that make a ruleset meet its goals."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from functools import partial
from math import nan, prod
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from tqdm import tqdm

from rpglab.analysis.goals.checking import check
from rpglab.analysis.goals.verdicts import verdicts
from rpglab.analysis.tuning import notes
from rpglab.analysis.tuning.conflicts import Obstacles, obstacles, some_row_meets
from rpglab.analysis.tuning.dials import Candidates, Dial, DialSet, changed_values, dials_of, total_change
from rpglab.analysis.tuning.landscape import Landscape, Points
from rpglab.analysis.tuning.ranges import DialValue, from_decimal, number_in
from rpglab.analysis.tuning.scores import Scores, differ, missed_goals, together
from rpglab.analysis.tuning.search import SPARING, THOROUGH, DialSearch
from rpglab.analysis.tuning.trials import DialColumns, Trials, goals_to_meet, progress_bar
from rpglab.arguments import require_whole
from rpglab.engine import Ruleset, require_ruleset
from rpglab.errors import Error
from rpglab.executors import require_executor
from rpglab.noted_frame import with_note
from rpglab.text import counted

COLUMNS = ("passed", "change", "margin", "failing", "problem", "edit")
MAX_CANDIDATES = 10_000
# Where each candidate is slow, a range that the user did not ask for is listed only up to so many.
_MOST_SLOW_CANDIDATES = 200


class _Outcome(NamedTuple):
    """How one candidate fares. `values` go by the dials' indexes, and `problem` says why it is no valid ruleset."""

    values: dict[int, DialValue]
    passed: bool
    change: float
    margin: float
    failing: str
    problem: str
    scores: Scores


def _judged(
    trials: Trials, executor: Executor | None, progress: tqdm[Any], columns: DialColumns
) -> Generator[Scores]:
    with closing(trials.in_parts(columns, executor)) as parts:
        for part in parts:
            progress.update(len(part))
            yield part


def _table(dial_set: DialSet, outcomes: list[_Outcome], edits: list[Any], lines: list[str]) -> pd.DataFrame:
    rows = [
        [*each.values.values(), each.passed, each.change, each.margin, each.failing, each.problem, edit]
        for each, edit in zip(outcomes, edits, strict=True)
    ]
    frame = pd.DataFrame(rows, columns=[*(dial.column for dial in dial_set.dials), *COLUMNS])
    ranges = {dial.column: tuple(map(from_decimal, dial.assumed)) for dial in dial_set.dials if dial.assumed}
    return with_note(frame, "\n".join(filter(None, lines)), ranges=ranges)


def _closest_text(moves: str, outcome: _Outcome) -> str:
    return f"The closest is {moves or 'to change nothing'}, which fails {outcome.failing}."


# A grid.


def _idle_dials(dials: list[Dial], scores: Scores) -> list[int]:
    grid = scores.reshape(*(len(dial.values) for dial in dials if len(dial.values) > 1), -1)
    turned = [index for index, dial in enumerate(dials) if len(dial.values) > 1]
    return [index for axis, index in enumerate(turned) if not differ(grid, grid.take([0], axis)).any()]


def _ranked(dials: list[Dial], trials: Trials, points: Points, scores: Scores) -> list[_Outcome]:
    """Those that pass, the smallest change first; then those that fail, the closest first; then the invalid."""
    candidates = [{index: dial.values[point[index]] for index, dial in enumerate(dials)} for point in points]
    problems = [""] * len(points)
    for row in np.flatnonzero(scores["faults"].any(axis=1)).tolist():
        scores[row], problems[row] = trials.singly(candidates[row])
    changes = total_change(dials, points)
    totals = together(scores)
    ranked = []
    for row, (values, total, problem) in enumerate(zip(candidates, totals, problems, strict=True)):
        change = float(changes[row])
        margin = nan if problem else float(total["margin"])
        failing = ", ".join(missed_goals(scores[row], trials.goal_ids))
        rank: tuple[float, ...] = (
            (1, total["shortfall"], -margin, change) if failing else (0, change, -margin)
        )
        outcome = _Outcome(values, not (failing or problem), change, margin, failing, problem, scores[row])
        ranked.append(((2,) if problem else rank, outcome))
    return [outcome for _, outcome in sorted(ranked, key=lambda entry: entry[0])]


def _grid_summary(dials: list[Dial], outcomes: list[_Outcome]) -> str:
    first = outcomes[0]
    passing = sum(outcome.passed for outcome in outcomes)
    if first.problem:
        return f"No candidate makes a valid ruleset. {first.problem}"
    moves = notes.moves_text(dials, first.values)
    if not passing:
        return f"No candidate meets the goals. {_closest_text(moves, first)}"
    verb = "meets" if passing == 1 else "meet"
    count = f"{passing} of {counted(len(outcomes), 'candidate')} {verb} the goals."
    return f"{count} The smallest change is {moves}." if moves else f"{count} So do the rules as they stand."


def _list_all(dial_set: DialSet, trials: Trials, executor: Executor | None) -> pd.DataFrame:
    dials = dial_set.dials
    sizes = [len(dial.values) for dial in dials]
    # The last dial turns fastest.
    strides = np.array([prod(sizes[index + 1 :]) for index in range(len(sizes))])
    points = np.arange(prod(sizes))[:, None] // strides % sizes
    columns = {index: dial.array[points[:, index]] for index, dial in enumerate(dials)}
    with progress_bar("Tuning", len(points)) as progress:
        scores = np.concatenate(list(_judged(trials, executor, progress, columns)))
    outcomes = _ranked(dials, trials, points, scores)
    lines = [_grid_summary(dials, outcomes)]
    if outcomes[0].failing:
        lines.append(
            notes.obstacles_text(obstacles(scores, partial(some_row_meets, scores)), trials.goal_ids)
        )
    best = outcomes[0]
    idle = [] if best.problem else _idle_dials(dials, scores)
    lines += notes.remarks(dial_set, trials, best.values, best.scores, idle)
    return _table(dial_set, outcomes, [dial_set.edit_for(outcome.values) for outcome in outcomes], lines)


# A search.


def _in_rising_order(dial: Dial) -> Dial:
    return replace(dial, values=sorted(dial.values, key=lambda value: number_in(value) or 0))


def _checked(
    rules: Ruleset, goals: list[str] | None, edit: Any, found: _Outcome
) -> tuple[_Outcome, list[str]]:
    """The outcome as the ordinary `check` has it; and in words, the worst case of each goal that it fails."""
    try:
        tuned = rules.edit(edit)
        result = check(tuned, goals)
    except Error as problem:
        return found._replace(problem=str(problem)), []
    missed = {goal: verdict for goal, verdict in verdicts(tuned, result).items() if verdict.failing}
    outcome = found._replace(
        passed=not missed, margin=float(result["margin"].min()), failing=", ".join(missed)
    )
    return outcome, [f"{goal}: {verdict.worst}" for goal, verdict in missed.items() if verdict.worst]


def _best_point(search: DialSearch, land: Landscape) -> tuple[Points, Obstacles | None]:
    point = search.run()
    if land.passes(point):
        return point, None
    found = obstacles(land.tried_scores, search.can_meet)
    # Aiming at some of the goals may have led to something better for all.
    point = search.polished(land.best())
    return point, None if land.passes(point) else found


def _search_summary(moves: str, outcome: _Outcome) -> str:
    if outcome.problem:
        return f"No candidate that was tried makes a valid ruleset. {outcome.problem}"
    if not outcome.passed:
        return f"No candidate that was tried meets the goals. {_closest_text(moves, outcome)}"
    if moves:
        return f"The smallest change found that meets the goals is {moves}."
    return "The rules meet the goals as they stand."


def _search(
    rules: Ruleset,
    dial_set: DialSet,
    trials: Trials,
    executor: Executor | None,
    seed: int,
) -> pd.DataFrame:
    dials = list(map(_in_rising_order, dial_set.dials))
    effort = SPARING if trials.are_slow else THOROUGH
    found = None
    was_interrupted = False
    with progress_bar("Searching", effort.tries + 4 * effort.values * len(dials)) as progress:
        land = Landscape(dials, partial(_judged, trials, executor, progress))
        search = DialSearch(land, effort, seed)
        try:
            point, found = _best_point(search, land)
        except KeyboardInterrupt:
            if not land.tries:
                raise
            point = land.best()
            was_interrupted = True
    values = {index: dial.values[point[index]] for index, dial in enumerate(dials)}
    edit = dial_set.edit_for(changed_values(dials, values))
    unchecked = _Outcome(values, False, float(land.change(point)), nan, "", "", land.scores(point[None])[0])
    outcome, worst_cases = _checked(rules, trials.goals, edit, unchecked)
    moves = notes.moves_text(dials, values)
    lines = [_search_summary(moves, outcome), *worst_cases]
    if found:
        lines.append(notes.obstacles_text(found, trials.goal_ids))
    tried = f"{land.tries:,} candidates from seed {seed}"
    if was_interrupted:
        lines.append(
            f"The search was interrupted after {tried}. This is the best so far, and not the smallest."
        )
    elif moves or not outcome.passed:
        better = "A smaller change" if outcome.passed else "An answer"
        lines.append(f"This was a search of {tried}, and not a list of all. {better} may exist.")
    idle = [] if outcome.problem or was_interrupted else search.idle_dials
    lines += notes.remarks(dial_set, trials, values, outcome.scores, idle)
    return _table(dial_set, [outcome], [edit], lines)


def tune(
    rules: Ruleset,
    candidates: Candidates | None = None,
    *,
    scale: str | Iterable[str] | None = None,
    goals: str | Iterable[str] | None = None,
    executor: Executor | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Find the smallest change with which a ruleset meets its goals.

    Up to 10,000 combinations of the values are all tried. Beyond that it is a search, which an interrupt ends
    with the best so far.

    Args:
        rules: The ruleset. It is not changed.
        candidates: The values to try, by knob or by any path that `Ruleset.edit` takes. A `*` in a path stands for
            every row or class. With None for its values, or named alone or in a list, a knob tries its own `choices`
            or its range from `min` to `max`, and any other number from a quarter of its value to four times it.
        scale: A stat or several, on which each class gets a percentage from -75 to +300 to tune.
        goals: The goal or goals to meet. By default, all.
        executor: Any `concurrent.futures` executor, to try several candidates at once. The result is the same.
        seed: What a search draws its random steps from.

    Returns:
        A row for each combination, or the one row that a search ends with. There is a column for each knob or path.
        Those that `passed` come first, the smallest `change` first. That is the sum of the changes, each as a share
        of the present value. The others follow, the closest over all cases first, with the worst `margin` of any goal
        and the goals that are `failing`. Last come any that make the ruleset invalid, with the `problem`.
        `rules.edit(result.loc[0, "edit"])` is the ruleset of the first row. `attrs["note"]`, which shows under the
        table, sums it up. `attrs["exact"]` is False for a search, and `attrs["ranges"]` has the lowest and highest
        value and the step of each number that was given no range.

    Raises:
        Error: If the ruleset has no goals, a goal is unknown, a path leads to nothing, or there are no values to try.
        LimitError: If there are too many numbers, or too many values for one.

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
    require_whole("seed", seed, least=0)
    dial_set = dials_of(rules, candidates, scale, taken=COLUMNS)
    wanted = goals_to_meet(rules, goals)
    trials = Trials(dial_set.rules, dial_set.dials, wanted)
    count = prod(len(dial.values) for dial in dial_set.dials)
    is_open_ended = any(dial.assumed for dial in dial_set.dials)
    is_exact = count <= (_MOST_SLOW_CANDIDATES if is_open_ended and trials.are_slow else MAX_CANDIDATES)
    if is_exact:
        result = _list_all(dial_set, trials, executor)
    else:
        result = _search(rules, dial_set, trials, executor, int(seed))
    result.attrs["exact"] = is_exact
    return result
