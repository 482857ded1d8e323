"""The cases in which a goal must hold: a row for each build, level and row of its table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from rpglab.analysis.deck.hands import best_builds
from rpglab.analysis.goals.blame import Culprit
from rpglab.combat.encounter import encounter
from rpglab.combat.encounter_table import encounter_row
from rpglab.combat.endings import MAX_ROUNDS
from rpglab.combat.sides import FoeReader, build_named, party_at
from rpglab.engine import (
    FIGHT_NAMES,
    Build,
    CompiledRules,
    Evaluator,
    Quantity,
    ResolvedBuild,
    Rows,
    Ruleset,
    compiled_of,
    evaluator_for,
    levels_of,
    named_builds,
    numbers_of,
    points_spent,
    resolved_of,
    row_names,
    state_of,
)
from rpglab.errors import Error, LimitError
from rpglab.formula.show import shown
from rpglab.formula.tree import Text
from rpglab.formula.values import Coded, Column, Integers, Mask, by_item, take
from rpglab.schema.models.goals import Goal, GoalFights, level_range
from rpglab.text import fold, loose

MAX_CASES = 2_000_000
# Fights that need not be fought again. Rulesets may share one only if they differ in nothing but their enemies.
Fought: TypeAlias = dict[object, Any]


@dataclass
class Cases:
    """All the cases of one goal, as the rows of one evaluator, so that its formula is worked out only once."""

    evaluator: Evaluator
    # For each row: its build's place in `names`, and the group across which `lowest` and the like look.
    build: Integers
    group: Integers
    level: Integers
    # The rows of the goal's own builds. The others are there only for `of`.
    subject: Mask
    names: list[str]
    builds: list[Build]
    # The place in `names` of each build that is given to `of`, by that text.
    referred: dict[str, int]
    # Of the goal's table, if it has one; and for each row, its place among them.
    row_titles: list[str]
    table_row: Integers

    def whom(self, row: int) -> Culprit:
        against = self.row_titles[int(self.table_row[row])] if self.row_titles else ""
        return Culprit(self.names[int(self.build[row])], against)

    def title(self, row: int) -> str:
        return str(self.whom(row))

    def only(self, rows: Integers) -> Cases:
        """The cases with the given numbers, which may repeat."""
        return replace(
            self,
            evaluator=self.evaluator.over(self.evaluator.rows.only(rows)),
            build=self.build[rows],
            group=self.group[rows],
            level=self.level[rows],
            subject=self.subject[rows],
            table_row=self.table_row[rows],
        )


class _HandPurpose(NamedTuple):
    """What one of a goal's `hands` is the best hand for."""

    action: str
    budget: str


def _goal_build(rules: Ruleset, goal: Goal, text: str) -> Build:
    """The build that a goal means by a class, a path or a named build. The first two get their classes' samples."""
    return build_named(rules, text, stats=goal.stats) if goal.stats else build_named(rules, text)


def _own_builds(rules: Ruleset, goal: Goal) -> tuple[dict[str, Build], list[_HandPurpose]]:
    """The builds that a goal is about, by name; and, if they are best hands, what each is for."""
    if goal.hands is not None:
        budgets, actions = list(goal.hands.budgets), list(goal.hands.actions)
        found = best_builds(rules, budgets=budgets or None, actions=actions or None)
        names = compiled_of(rules).names
        named = {
            f"{names.of('stats', action)} on {budget}: {build}": build
            for (action, budget), build in found.items()
        }
        return named, [_HandPurpose(*purpose) for purpose in found]
    if goal.builds:
        return named_builds([_goal_build(rules, goal, text) for text in goal.builds]), []
    return named_builds(rules.default_builds(stats=goal.stats) if goal.stats else rules), []


def _tested_levels(compiled: CompiledRules, goal: Goal, build: Build) -> list[int]:
    levels = levels_of(compiled, resolved_of(build))
    spans = [level_range(text) for text in goal.levels]
    return [level for level in levels if not spans or any(level in span for span in spans)]


def _hand_values(evaluator: Evaluator, hands: Sequence[_HandPurpose]) -> dict[str, Column]:
    """What the names that a goal about hands may use stand for, in each row."""
    rows = evaluator.rows
    hand = np.full(rows.size, rows.which)
    # The builds that are there only for `of` come last. They borrow an action, so that every row has one.
    actions = [hands[place % len(hands)].action for place in range(len(rows.builds))]
    values: dict[str, Column] = {
        "action": Coded(hand, tuple(map(Text, actions))),
        "points": np.array(
            [points_spent(evaluator.compiled, resolved) for resolved in rows.builds], dtype=float
        )[hand],
        "budget": np.array([resolved.budget for resolved in rows.builds], dtype=float)[hand],
    }
    for kind in ("rating", "reserve"):
        values[kind] = np.zeros(rows.size)
        for action in dict.fromkeys(actions):
            column = numbers_of(evaluator, Quantity(kind, action))
            values[kind] = np.where(np.array(actions)[hand] == action, column, values[kind])
    return values


def _with_table(compiled: CompiledRules, name: str, rows: Rows) -> tuple[Rows, list[str]]:
    """Each row once for every row of a table, whose cells it can read by name; and the table's rows' titles."""
    table = compiled.tables[fold(name)]
    keys = table.cells[table.key]
    count = rows.size * len(keys)
    if count > MAX_CASES:
        raise LimitError(
            f"This goal has {count:,} cases, and the limit is {MAX_CASES:,}. Name fewer `levels`."
        )
    table_row = np.tile(np.arange(len(keys)), rows.size)
    repeated = rows.only(np.repeat(np.arange(rows.size), len(keys)))
    columns = {
        column: by_item(lambda cell: cell[0], [Coded(table_row, cells)])
        for column, cells in table.cells.items()
    }
    values = {spelling: columns[column] for spelling, column in row_names(compiled, name).items()}
    titles = [
        key.value if isinstance(key, Text) else f"{table.names[table.key]} {shown(key)}" for key in keys
    ]
    return replace(repeated, values={**repeated.values, **values}), titles


def _budget_numbers(hands: Sequence[_HandPurpose], build_count: int) -> Integers:
    """For each build, a number that hands share if they have the same budget."""
    budgets = [hand.budget for hand in hands]
    numbers = np.zeros(build_count, dtype=np.int64)
    numbers[: len(hands)] = [budgets.index(budget) for budget in budgets]
    return numbers


def _party(rules: Ruleset, goal: Goal, fights: GoalFights) -> dict[str, Build]:
    members = fights.party or compiled_of(rules).fights.entry.party
    return named_builds([_goal_build(rules, goal, text) for text in members])


def _foes_by_encounter(rules: Ruleset, fights: GoalFights) -> dict[str, list[Build]]:
    find = compiled_of(rules).names.index["encounters"].find
    reader = FoeReader(rules, party_size=0)
    return {
        name: [foe.build for stage in reader.stages(name) for foe in stage.foes]
        for name in list(map(find, fights.encounters)) or rules.encounters
    }


def fighters_of(rules: Ruleset, goal: Goal) -> list[Build]:
    """Both sides of all of a goal's fights, if it has any."""
    if goal.fights is None:
        return []
    foes = _foes_by_encounter(rules, goal.fights).values()
    return [*_party(rules, goal, goal.fights).values(), *chain.from_iterable(foes)]


def _fight_cases(rules: Ruleset, goal: Goal, fights: GoalFights, fought: Fought) -> Cases:
    """Each encounter takes the place of a build. All have the goal's seed, and so do two versions of a ruleset."""
    compiled = compiled_of(rules)
    party = _party(rules, goal, fights)
    highest = max(party.values(), key=lambda build: build.level)
    at_level = cache(partial(party_at, party))
    paths, results = [], []
    for name, foes in _foes_by_encounter(rules, fights).items():
        fighters = tuple(state_of(build).character.model_dump_json() for build in (*party.values(), *foes))
        own_level = compiled.spec.encounters[name].level
        levels = _tested_levels(compiled, goal, highest) if goal.levels else [own_level or highest.level]
        paths.append((ResolvedBuild(name=compiled.names.of("encounters", name)), levels))
        for level in levels:
            is_levelled = bool(goal.levels or own_level)
            key = (name, level, is_levelled, fights.runs, fights.seed, fighters)
            if key not in fought:
                members = at_level(level) if is_levelled else party
                fight = encounter(members, name, runs=fights.runs, seed=fights.seed)
                fought[key] = encounter_row(name, level, members, fight)
            results.append(fought[key])
    values = {
        name: np.array([getattr(row, "mean_rounds" if name == "rounds" else name) for row in results])
        for name in FIGHT_NAMES
    }
    for name in ("rounds", "mean_rounds"):  # Where no fight ends, it is longer than any goal would allow.
        values[name] = np.nan_to_num(values[name], nan=MAX_ROUNDS)
    row_levels = np.array([row.level for row in results], dtype=np.int64)
    return Cases(
        evaluator=evaluator_for(compiled, replace(Rows.along(paths), values=values)),
        build=np.repeat(np.arange(len(paths)), [len(levels) for _, levels in paths]),
        group=row_levels,
        level=row_levels,
        subject=np.ones(len(results), dtype=bool),
        names=[resolved.name for resolved, _ in paths],
        builds=[],
        referred={},
        row_titles=[],
        table_row=np.zeros(len(results), dtype=np.int64),
    )


def builds_referred_to(compiled: CompiledRules, goal: str) -> list[str]:
    """The texts that a goal's formulas give to `of`."""
    calls = [call for formula in filter(None, compiled.goals[goal]) for call in formula.calls]
    builds = [call.args[0] for call in calls if call.name == "of"]
    return list(dict.fromkeys(build.value for build in builds if isinstance(build, Text)))


def _cases_with(rules: Ruleset, goal: Goal, referred: Sequence[str], fought: Fought) -> Cases:
    if goal.fights is not None:
        return _fight_cases(rules, goal, goal.fights, fought)
    compiled = compiled_of(rules)
    own, hands = _own_builds(rules, goal)
    names, builds = list(own), list(own.values())
    own_names = [loose(name) for name in own]
    places = {}
    for text in referred:
        if loose(text) in own_names:
            places[text] = own_names.index(loose(text))
        else:
            places[text] = len(builds)
            builds.append(_goal_build(rules, goal, text))
            names.append(builds[-1].name)

    paths = [(resolved_of(build), _tested_levels(compiled, goal, build)) for build in builds]
    rows = Rows.along(paths)
    if hands and rows.size:
        rows = replace(rows, values=_hand_values(evaluator_for(compiled, rows), hands))
    titles: list[str] = []
    if goal.table and rows.size:
        rows, titles = _with_table(compiled, goal.table, rows)

    rows_per_level = len(titles) or 1
    build = np.repeat(np.arange(len(paths)), [len(levels) * rows_per_level for _, levels in paths])
    level = np.full(rows.size, rows.level).astype(np.int64)
    # Builds are compared with those at the same level, on the same budget and against the same row of the table.
    budget = take(_budget_numbers(hands, len(builds)), build)
    table_row = np.arange(rows.size) % rows_per_level
    group = np.unique(np.stack([level, budget, table_row]), axis=1, return_inverse=True)[1].ravel()
    return Cases(
        evaluator=evaluator_for(compiled, rows),
        build=build,
        group=group,
        level=level,
        subject=build < len(own),
        names=names,
        builds=builds,
        referred=places,
        row_titles=titles,
        table_row=table_row,
    )


def cases_of(rules: Ruleset, goal: str, fought: Fought | None = None) -> Cases:
    """The cases of the goal with this id, with the builds that it names in `of`. A fault points at the goal."""
    compiled = compiled_of(rules)
    referred = builds_referred_to(compiled, goal)
    try:
        return _cases_with(rules, compiled.spec.goals[goal], referred, {} if fought is None else fought)
    except Error as problem:
        raise type(problem)(compiled.document.located(("goals", goal), str(problem))) from None
