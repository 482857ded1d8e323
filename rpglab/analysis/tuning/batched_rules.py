"""All of a ruleset's goals, judged for many settings of its plain numbers with no ruleset made for each."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from rpglab.analysis.goals.cases import Fought, builds_referred_to, cases_of, fighters_of
from rpglab.analysis.goals.hearing import builds_to_keep_legal, goal_ids, hear, hear_goal
from rpglab.analysis.tuning.batched_goal import BatchedGoal, NumberColumns, VariedNumber
from rpglab.analysis.tuning.scores import Scores, legality_scores, no_scores, score_of
from rpglab.engine import (
    BuildBatch,
    Ruleset,
    compiled_of,
    names_an_enemy,
    number_places,
    numbers_deciding_legality,
    numbers_read_by,
    numbers_shaping,
    resolved_of,
    state_of,
)
from rpglab.errors import Error, RulesetError
from rpglab.formula.values import Integers
from rpglab.schema.document import EditPath
from rpglab.schema.readers.shapes import KeyPath


def scores_singly(rules: Ruleset, goals: list[str] | None, edit: Mapping[KeyPath, Any]) -> Scores:
    """One candidate's score for each goal and then for legality, as `edit` and `check` find them.

    Raises:
        Error: What `edit` or `check` would.
    """
    hearing = hear(rules.edit(edit) if edit else rules, goals, score_of)
    hearing.raise_any_fault()
    return np.stack([*hearing.results.values(), legality_scores(len(hearing.illegal))])


def is_worked_out_afresh(rules: Ruleset, goal: str) -> bool:
    """Whether a goal's very cases come of a search or a simulation, which any number may change."""
    entry = compiled_of(rules).spec.goals[goal]
    return entry.hands is not None or entry.fights is not None


class BatchedRules:
    """A ruleset's goals, prepared for candidates that differ from it in plain numbers alone.

    Args:
        rules: The ruleset.
        goals: As `check` takes them, by id.
        numbers: What the ruleset has at each path that candidates change.

    Raises:
        Error: If it cannot be prepared. `scores_singly` then says what is wrong with each candidate, if anything.
    """

    def __init__(self, rules: Ruleset, goals: list[str] | None, numbers: Mapping[KeyPath, float]) -> None:
        compiled = compiled_of(rules)
        self._rules = rules
        self._ids = goal_ids(rules, goals)
        self._numbers = [
            VariedNumber(keys, number_places(compiled, keys), value) for keys, value in numbers.items()
        ]
        named = [rules.build(name, check=False) for name in compiled.spec.builds if goals is None]
        self._kept_legal = [(build.name, build) for build in named]
        self._builds = list(named)
        self._afresh = [goal for goal in self._ids if is_worked_out_afresh(rules, goal)]
        self._batched = {goal: self._prepare(goal) for goal in self._ids if goal not in self._afresh}
        # By the changes that are not to enemies alone.
        self._fought: dict[object, Fought] = {}
        places = [place for number in self._numbers for place in number.places]
        if numbers_shaping(compiled, list(map(resolved_of, self._builds))).includes(places):
            raise RulesetError("These numbers decide what the builds hold.")
        resolved = [resolved_of(build) for _, build in self._kept_legal]
        read = numbers_deciding_legality(compiled, resolved) if resolved else None
        self._may_break_builds = {
            index for index, number in enumerate(self._numbers) if read and read.includes(number.places)
        }

    def _prepare(self, goal: str) -> BatchedGoal:
        compiled = compiled_of(self._rules)
        named = [*compiled.spec.goals[goal].builds, *builds_referred_to(compiled, goal)]
        if any(names_an_enemy(compiled, text) for text in named):
            raise RulesetError("An enemy's numbers are fixed when it is made.")
        with np.errstate(all="ignore"):
            cases = cases_of(self._rules, goal)
            self._builds += cases.builds
            self._kept_legal += builds_to_keep_legal(self._rules, goal, cases).items()
            return BatchedGoal(goal, cases, self._numbers)

    def scores(self, given: NumberColumns, count: int) -> Scores:
        """For each of so many candidates, a score for each goal and then for legality.

        The columns may hold Python's own numbers and switches, which are then what an edit is given.

        Raises:
            Error: If the batch fails as a whole.
        """
        columns = {index: column.astype(float) for index, column in given.items()}
        table = no_scores((count, len(self._ids) + 1))
        for goal, batched in self._batched.items():
            table[:, self._ids.index(goal)] = batched.scores(columns, count)
        table[:, -1] = legality_scores(self._illegal_builds(columns, count))
        places = [self._ids.index(goal) for goal in self._afresh]
        for row in np.flatnonzero(~table["faults"].any(axis=1)) if places else ():
            try:
                values = {index: column[row] for index, column in given.items()}
                table[row, places] = self._scores_afresh(values)
            except Error:
                table["faults"][row, places] = 1
        return table

    def _scores_afresh(self, values: Mapping[int, float]) -> Scores:
        changed = {index: value for index, value in values.items() if value != self._numbers[index].value}
        rules = self._rules.edit({self._numbers[index].keys: value for index, value in changed.items()})
        shared = frozenset(
            (index, value) for index, value in changed.items() if index not in self._of_enemies
        )
        fought = self._fought.setdefault(shared, {})
        with np.errstate(all="ignore"):
            return np.stack(
                [score_of(hear_goal(goal, cases_of(rules, goal, fought))) for goal in self._afresh]
            )

    @cached_property
    def _of_enemies(self) -> set[int]:
        """The cells that no formula looks up. They can change a fight only through the enemy that their row is."""
        compiled = compiled_of(self._rules)
        fighters = [fighters_of(self._rules, compiled.spec.goals[goal]) for goal in self._afresh]
        read = numbers_read_by(compiled, compiled.formulas, list(map(resolved_of, chain(*fighters))))
        cells = {index: each.places for index, each in enumerate(self._numbers) if each.keys[0] == "tables"}
        return {index for index, places in cells.items() if not read.includes(places)}

    def _illegal_builds(self, columns: NumberColumns, count: int) -> Integers:
        varied = self._may_break_builds.intersection(columns)
        numbers: dict[EditPath, Any] = {self._numbers[index].keys: columns[index] for index in varied}
        is_illegal = {name: np.zeros(count, dtype=bool) for name, _ in self._kept_legal}
        for name, build in self._kept_legal:
            if numbers and not state_of(build).misfits:
                is_illegal[name] |= ~BuildBatch([build], numbers=numbers).legal()
            else:
                is_illegal[name] |= bool(state_of(build).problems)
        return sum(is_illegal.values(), np.zeros(count, dtype=np.intp))
