"""Hears a ruleset's goals one by one, so that a faulty goal never hides the others."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from rpglab.analysis.goals.cases import Cases, cases_of
from rpglab.analysis.goals.judging import Comparison, Judgement
from rpglab.arguments import as_list
from rpglab.engine import Build, Ruleset, compiled_of
from rpglab.errors import Error, RulesetError
from rpglab.formula.functions import Numbers
from rpglab.formula.values import Mask

T = TypeVar("T")
# The goal that every ruleset has without saying so.
LEGAL = "builds_are_legal"


class HeardGoal(NamedTuple):
    """One goal, worked out in all its cases. Only the `active` rows count."""

    id: str
    cases: Cases
    active: Mask
    passed: Mask
    judgement: Judgement
    comparison: Comparison

    @property
    def margins(self) -> Numbers:
        return self.comparison.margins_given(self.passed)


@dataclass
class Hearing(Generic[T]):
    """What was made of each goal that can be worked out, and the error of each that cannot, by id."""

    results: dict[str, T] = field(default_factory=dict)
    faults: dict[str, Error] = field(default_factory=dict)
    # The named builds that break a rule, by name.
    illegal: dict[str, Build] = field(default_factory=dict)

    def raise_any_fault(self) -> None:
        if self.faults:
            raise next(iter(self.faults.values()))


def active_cases(goal: str, cases: Cases) -> Mask:
    """The cases that a goal is about. It is refused if there are none."""
    compiled = cases.evaluator.compiled
    where = compiled.goals[goal].where
    active = cases.subject
    if where and active.any():
        active = Judgement(cases, goal, where, active).holds()
    if not active.any():
        message = (
            "This goal applies to no build at any level, so it tests nothing. Check its `levels` and `where`."
        )
        raise RulesetError(compiled.document.located(("goals", goal), message))
    return active


def hear_goal(goal: str, cases: Cases) -> HeardGoal:
    active = active_cases(goal, cases)
    judgement = Judgement(cases, goal, cases.evaluator.compiled.goals[goal].require, active)
    return HeardGoal(goal, cases, active, judgement.holds(), judgement, judgement.comparison())


def goal_ids(rules: Ruleset, goals: str | Iterable[str] | None) -> list[str]:
    """What a `goals` argument asks for. None stands for all."""
    compiled = compiled_of(rules)
    if goals is None:
        return list(compiled.spec.goals)
    return list(dict.fromkeys(map(compiled.names.index["goals"].find, as_list(goals))))


def builds_to_keep_legal(rules: Ruleset, goal: str, cases: Cases) -> dict[str, Build]:
    """By name, the builds that a goal names. Default builds and best hands are not the designer's own."""
    if not compiled_of(rules).spec.goals[goal].builds:
        return {}
    return dict(zip(cases.names, cases.builds, strict=True))


def hear(rules: Ruleset, goals: str | Iterable[str] | None, sum_up: Callable[[HeardGoal], T]) -> Hearing[T]:
    """Works out the goals, and gives each to `sum_up`. With None for `goals`, all named builds are tested too."""
    hearing: Hearing[T] = Hearing()

    def note_illegal(builds: dict[str, Build]) -> None:
        hearing.illegal |= {name: build for name, build in builds.items() if build.problems}

    wanted = goal_ids(rules, goals)
    for name in compiled_of(rules).spec.builds if goals is None else ():
        try:
            build = rules.build(name, check=False)
            note_illegal({build.name: build})
        except Error as problem:
            hearing.faults.setdefault(LEGAL, problem)
    for goal in wanted:
        try:
            with np.errstate(all="ignore"):
                cases = cases_of(rules, goal)
                note_illegal(builds_to_keep_legal(rules, goal, cases))
                hearing.results[goal] = sum_up(hear_goal(goal, cases))
        except Error as problem:
            hearing.faults[goal] = problem
    if LEGAL in hearing.faults:
        hearing.illegal.clear()
    return hearing
