"""What `check` found, summed up for each goal."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from rpglab.analysis.goals.checking import check_each
from rpglab.engine import CompiledRules, Ruleset, compiled_of
from rpglab.text import titled


class Verdict(NamedTuple):
    """How one goal fares over all its levels, as the terminal, the studio, the report and patch notes tell it."""

    name: str
    description: str
    # The goal's rows of `check`, and the levels at which it fails.
    rows: pd.DataFrame
    failing: frozenset[int]
    # The worst miss or the narrowest pass, in words; and who is to blame, in short.
    worst: str
    blame: str


class Fault(NamedTuple):
    """A goal that cannot be worked out: its display name, and the message that says why."""

    name: str
    message: str


class JudgedGoals(NamedTuple):
    """How a ruleset fares. Each goal is in `verdicts` or in `faults`, by its id and in the ruleset's order."""

    verdicts: dict[str, Verdict]
    faults: dict[str, Fault]
    # The rows of `check` behind the verdicts.
    table: pd.DataFrame


def _goal_name(compiled: CompiledRules, goal: str) -> str:
    return compiled.names.of("goals", goal) if goal in compiled.spec.goals else titled(goal)


def _worst_text(compiled: CompiledRules, goal: str, rows: pd.DataFrame) -> str:
    """The one of these rows that has the least margin, as a sentence."""
    (case,) = rows.nsmallest(1, "margin").to_dict("records")
    if not case["figures"]:
        return ""
    opening = "Closest" if case["passed"] else "Worst"
    where = f" at level {case['level']}" if compiled.settings.max_level > 1 else ""
    # The figures of an illegal build are its problems, which do not say whose they are.
    who = "" if goal in compiled.spec.goals else f"{case['blame']}: "
    return f"{opening}{where}: {who}{case['figures'].rstrip('.')}."


def _verdict(compiled: CompiledRules, goal: str, rows: pd.DataFrame, blame: str) -> Verdict:
    name = _goal_name(compiled, goal)
    if goal in compiled.spec.goals:
        description = compiled.names.translated(compiled.spec.goals[goal].description)
    else:
        description = "Every named build keeps to the rules."
    missed = rows[~rows["passed"]]
    worst = _worst_text(compiled, goal, rows if missed.empty else missed)
    return Verdict(name, description, rows, frozenset(missed["level"].tolist()), worst, blame)


def verdicts(rules: Ruleset, result: pd.DataFrame) -> dict[str, Verdict]:
    """By goal, from the whole table that `check` gives."""
    compiled = compiled_of(rules)
    blame = result.attrs["blame"]
    return {
        str(goal): _verdict(compiled, str(goal), rows, blame.get(goal, ""))
        for goal, rows in result.groupby("goal", sort=False)
    }


def judge_goals(rules: Ruleset, goals: str | Iterable[str] | None = None) -> JudgedGoals:
    """Test the goals as `check` does, but so that one faulty goal never hides the others.

    Args:
        rules: The ruleset.
        goals: The goal or goals to test. By default all, and also that every named build keeps to the rules.

    Raises:
        Error: Only if `goals` names one that the ruleset lacks.
    """
    compiled = compiled_of(rules)
    table, errors = check_each(rules, goals)
    faults = {goal: Fault(_goal_name(compiled, goal), str(error)) for goal, error in errors.items()}
    return JudgedGoals(verdicts(rules, table), faults, table)
