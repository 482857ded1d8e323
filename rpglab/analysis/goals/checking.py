"""Balance as a test: the table of whether a ruleset meets its goals, at each level or in each case."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from rpglab.analysis.goals.blame import MOST_LISTED, Culprit, first_few, summed_up
from rpglab.analysis.goals.hearing import LEGAL, HeardGoal, Hearing, hear
from rpglab.arguments import require_flag
from rpglab.engine import Ruleset, compiled_of, require_ruleset
from rpglab.errors import Error
from rpglab.formula.functions import tidy

COLUMNS = {
    "goal": str,
    "level": int,
    "passed": bool,
    "value": float,
    "limit": float,
    "margin": float,
    "figures": str,
    "blame": str,
}
CASE_COLUMNS = {
    "goal": str,
    "build": str,
    "level": int,
    "against": str,
    "passed": bool,
    "value": float,
    "limit": float,
    "margin": float,
    "blamed": bool,
}


class _GoalRow(NamedTuple):
    """A row of `check`, while those who are to blame are still a list."""

    goal: str
    level: int
    passed: bool
    value: float
    limit: float
    margin: float
    figures: str
    blamed: list[Culprit]


def _rows_by_level(heard: HeardGoal) -> list[_GoalRow]:
    goal, cases, active, passed, judgement, comparison = heard
    margin = heard.margins
    found = []
    for level in np.unique(cases.level[active]):
        rows = np.flatnonzero(active & (cases.level == level))
        failing = rows[~passed[rows]]
        failing = failing[np.argsort(margin[failing], kind="stable")]
        worst = failing[0] if len(failing) else rows[margin[rows].argmin()]
        blamed = judgement.blamed(comparison, failing) if len(failing) else []
        row = _GoalRow(
            goal,
            level,
            passed=not len(failing),
            value=float(tidy(comparison.value[worst])),
            limit=float(tidy(comparison.limit[worst])),
            margin=float(tidy(margin[worst])),
            figures=judgement.figures_text(comparison, worst),
            blamed=list(dict.fromkeys(map(cases.whom, blamed))),
        )
        found.append(row)
    return found


def _blamed_by_goal(rows: list[_GoalRow]) -> dict[str, list[str]]:
    """All whom a goal's rows name, and then "others" if some row has more than it names."""
    named: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        named[row.goal] += map(str, row.blamed[:MOST_LISTED])
    for row in rows:
        if len(row.blamed) > MOST_LISTED:
            named[row.goal].append("others")
    return {goal: list(dict.fromkeys(names)) for goal, names in named.items() if names}


def _blame_in_short(rows: list[_GoalRow]) -> dict[str, str]:
    culprits: dict[str, list[Culprit]] = defaultdict(list)
    for row in rows:
        culprits[row.goal] += row.blamed
    return {goal: summed_up(list(dict.fromkeys(found))) for goal, found in culprits.items() if found}


def _descriptions(rules: Ruleset) -> dict[str, str]:
    compiled = compiled_of(rules)
    return {name: compiled.names.translated(goal.description) for name, goal in compiled.spec.goals.items()}


def _level_table(rules: Ruleset, hearing: Hearing[list[_GoalRow]]) -> pd.DataFrame:
    rows = [row for of_goal in hearing.results.values() for row in of_goal]
    rows += [
        _GoalRow(LEGAL, build.level, False, np.nan, np.nan, -1.0, " ".join(build.problems), [Culprit(name)])
        for name, build in hearing.illegal.items()
    ]
    cells = [(*row[:-1], first_few(row.blamed)) for row in rows]
    result = pd.DataFrame(cells, columns=list(COLUMNS)).astype(COLUMNS)
    result.attrs.update(goals=_descriptions(rules), blamed=_blamed_by_goal(rows), blame=_blame_in_short(rows))
    return result


def _cases_of_goal(heard: HeardGoal) -> pd.DataFrame:
    goal, cases, active, passed, judgement, comparison = heard
    is_blamed = np.zeros(len(active), dtype=bool)
    is_blamed[judgement.blamed(comparison, np.flatnonzero(active & ~passed))] = True
    columns = {
        "build": np.array(cases.names, dtype=object)[cases.build],
        "level": cases.level,
        "against": np.array(cases.row_titles or [""], dtype=object)[cases.table_row],
        "passed": passed,
        "value": tidy(comparison.value),
        "limit": tidy(comparison.limit),
        "margin": tidy(heard.margins),
        "blamed": is_blamed,
    }
    return pd.DataFrame({"goal": goal} | {name: column[active] for name, column in columns.items()})


def _case_table(rules: Ruleset, hearing: Hearing[pd.DataFrame]) -> pd.DataFrame:
    illegal = [
        (LEGAL, name, build.level, "", False, np.nan, np.nan, -1.0, True)
        for name, build in hearing.illegal.items()
    ]
    parts = [*hearing.results.values(), pd.DataFrame(illegal, columns=list(CASE_COLUMNS))]
    result = pd.concat([part.astype(CASE_COLUMNS) for part in parts], ignore_index=True)
    compiled = compiled_of(rules)
    result.attrs.update(
        goals=_descriptions(rules),
        titles={goal: compiled.names.of("goals", goal) for goal in hearing.results},
        formulas={goal: compiled.spec.goals[goal].require for goal in hearing.results},
    )
    return result


def check_each(rules: Ruleset, goals: str | Iterable[str] | None) -> tuple[pd.DataFrame, dict[str, Error]]:
    """The table of `check` for the goals that can be worked out; and by id, the error of each that cannot."""
    hearing = hear(rules, goals, _rows_by_level)
    return _level_table(rules, hearing), hearing.faults


def check(rules: Ruleset, goals: str | Iterable[str] | None = None, *, cases: bool = False) -> pd.DataFrame:
    """Test a ruleset's goals at each level.

    Args:
        rules: The ruleset.
        goals: The goal or goals to test. By default all, and also that every named build keeps to the rules.
        cases: Whether to give a row for every case, and not only for the worst at each level.

    Returns:
        A row for each `goal` and `level`, which says whether it `passed` and describes its worst case. `value` and
        `limit` are the two sides of the deciding comparison. `margin` is the slack between them as a share of the
        larger, and is negative for a miss. `figures` quotes the numbers, and `blame` names the builds at fault. A
        named build that breaks a rule adds a failed row under the goal `builds_are_legal`. `attrs["goals"]` has each
        goal's description. For each goal that fails, `attrs["blamed"]` lists who is to blame, and `attrs["blame"]`
        sums them up.

        With `cases`, there is a row for each `goal`, `build`, `level` and row of the goal's table that it is
        `against`, with `passed`, `value`, `limit`, `margin` and whether it is `blamed`. `plots.cases` draws it.

    Raises:
        Error: If a goal is unknown, applies to no build at any level, or cannot be worked out.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({
        ...     "settings": {"max_level": 2},
        ...     "stats": {"hp": "6 + class.hp"},
        ...     "classes": {"guard": {"values": {"hp": "7 * classlevel"}}, "scout": {"values": {"hp": 2}}},
        ...     "goals": {"nobody_is_paper": "lowest(hp) >= 0.5 * highest(hp)"},
        ... })
        >>> rpglab.check(rules)[["level", "passed", "value", "limit", "blame"]]
           level  passed  value  limit         blame
        0      1    True    8.0    6.5
        1      2   False    8.0   10.0  Scout; Guard
    """
    require_ruleset("check", rules)
    require_flag("cases", cases)
    if cases:
        by_case = hear(rules, goals, _cases_of_goal)
        by_case.raise_any_fault()
        return _case_table(rules, by_case)
    by_level = hear(rules, goals, _rows_by_level)
    by_level.raise_any_fault()
    return _level_table(rules, by_level)
