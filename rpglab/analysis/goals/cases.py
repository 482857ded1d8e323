"""The cases in which a goal must hold: a row for each build, level and row of its table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rpglab.engine import (
    Build,
    Evaluator,
    Quantity,
    Rows,
    Ruleset,
    compiled_of,
    evaluator_for,
    levels_of,
    named_builds,
    numbers_of,
    resolved_of,
    row_names,
)
from rpglab.errors import LimitError
from rpglab.formula.show import shown
from rpglab.formula.tree import Text
from rpglab.formula.values import Coded, Column, Integers, Mask, by_item, take
from rpglab.schema.models.goals import Goal, level_range
from rpglab.text import fold, loose

MAX_CASES = 2_000_000


@dataclass
class Cases:
    evaluator: Evaluator
    # For each row: its build's place in `names`, and the group across which `lowest` and the like look.
    build: Integers
    group: Integers
    level: Integers
    # The rows of the goal's own builds. The others are there only for `of`.
    subject: Mask
    names: list[str]
    builds: list[Build]
    # By the text given to `of`.
    referred: dict[str, int]
    row_titles: list[str]

    def title(self, row: int) -> str:
        against = f" against {self.row_titles[row % len(self.row_titles)]}" if self.row_titles else ""
        return f"{self.names[self.build[row]]}{against}"


def goal_build(rules: Ruleset, goal: Goal, text: str) -> Build:
    compiled, choices = compiled_of(rules), dict[str, Any](stats=goal.stats) if goal.stats else {}
    if lone := compiled.names.index["classes"].get(text):
        choices["name"] = compiled.names.of("classes", lone)
    if lone or not compiled.names.index["builds"].get(text):
        choices["sample"] = True
    return rules.build(text, check=False, **choices)


def _hands(rules: Ruleset, goal: Goal) -> tuple[dict[str, Build], list[tuple[str, str]]]:
    from rpglab.analysis.deck.hands import best_builds

    assert goal.hands is not None
    found = best_builds(
        rules, budgets=list(goal.hands.budgets) or None, actions=list(goal.hands.actions) or None
    )
    names = [
        f"{compiled_of(rules).names.of('stats', action)} on {budget}: {build}"
        for (action, budget), build in found.items()
    ]
    return dict(zip(names, found.values(), strict=True)), list(found)


def _hand_values(evaluator: Evaluator, hands: Sequence[tuple[str, str]]) -> dict[str, Column]:
    rows = evaluator.rows
    hand = np.full(rows.size, rows.which)
    actions = [hands[place % len(hands)][0] for place in range(len(rows.builds))]
    values: dict[str, Column] = {
        "action": Coded(hand, tuple(map(Text, actions))),
        "points": np.array([resolved.points for resolved in rows.builds], dtype=float)[hand],
        "budget": np.array([resolved.budget for resolved in rows.builds], dtype=float)[hand],
    }
    for kind in ("rating", "reserve"):
        values[kind] = np.zeros(rows.size)
        for action in dict.fromkeys(actions):
            column = numbers_of(evaluator, Quantity(kind, action))
            values[kind] = np.where(np.array(actions)[hand] == action, column, values[kind])
    return values


def _with_table(rules: Ruleset, name: str, rows: Rows) -> tuple[Rows, list[str]]:
    table = compiled_of(rules).tables[fold(name)]
    count = len(table.cells[table.key])
    if rows.size * count > MAX_CASES:
        raise LimitError(
            f"This goal has {rows.size * count:,} cases, and the limit is {MAX_CASES:,}. Name fewer `levels`."
        )
    rows, row = rows.only(np.repeat(np.arange(rows.size), count)), np.tile(np.arange(count), rows.size)
    columns = {key: by_item(lambda cell: cell[0], [Coded(row, cells)]) for key, cells in table.cells.items()}
    values = {spelling: columns[key] for spelling, key in row_names(compiled_of(rules), name).items()}
    titles = [
        c.value if isinstance(c, Text) else f"{table.names[table.key]} {shown(c)}"
        for c in table.cells[table.key]
    ]
    return replace(rows, values={**rows.values, **values}), titles


def cases_of(rules: Ruleset, goal: Goal, referred: Sequence[str]) -> Cases:
    compiled, hands = compiled_of(rules), list[tuple[str, str]]()
    if goal.hands is not None:
        named, hands = _hands(rules, goal)
    elif goal.builds:
        named = named_builds([goal_build(rules, goal, text) for text in goal.builds])
    else:
        named = named_builds(rules.default_builds(stats=goal.stats) if goal.stats else rules)
    names, builds, places = list(named), list(named.values()), {}
    for text in referred:
        places[text] = next(
            (place for place, name in enumerate(named) if loose(name) == loose(text)), len(builds)
        )
        if places[text] == len(builds):
            builds.append(goal_build(rules, goal, text))
            names.append(builds[-1].name)
    spans = [level_range(text) for text in goal.levels]
    paths = [
        (
            resolved_of(build),
            [
                level
                for level in levels_of(compiled, resolved_of(build))
                if not spans or any(level in s for s in spans)
            ],
        )
        for build in builds
    ]
    rows = Rows.along(paths)
    build = np.repeat(np.arange(len(paths)), [len(levels) for _, levels in paths])
    if hands and rows.size:
        rows = replace(rows, values=_hand_values(evaluator_for(compiled, rows), hands))
    titles: list[str] = []
    if goal.table and rows.size:
        rows, titles = _with_table(rules, goal.table, rows)
    build, level = np.repeat(build, len(titles) or 1), np.full(rows.size, rows.level).astype(np.int64)
    budgets = [budget for _, budget in hands]
    budget = take(np.array([budgets.index(b) for b in budgets] + [0] * (len(builds) - len(hands))), build)
    keys = np.stack([level, budget, np.arange(rows.size) % (len(titles) or 1)])
    group = np.unique(keys, axis=1, return_inverse=True)[1].ravel()
    return Cases(
        evaluator_for(compiled, rows), build, group, level, build < len(named), names, builds, places, titles
    )
