"""Balance as a test: whether a ruleset meets its goals, by how much, and who is to blame."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from rpglab.analysis.goals.cases import Cases, cases_of
from rpglab.arguments import as_list
from rpglab.engine import (
    GOAL_CALLS,
    HAND_NAMES,
    BoundFormula,
    Evaluator,
    Ruleset,
    compiled_of,
    numbers,
    require_ruleset,
)
from rpglab.errors import Error, RulesetError
from rpglab.formula import tree
from rpglab.formula.evaluate import mean
from rpglab.formula.functions import Numbers, order, tidy
from rpglab.formula.show import shown
from rpglab.formula.tree import Name, Node, Number, Op, Text
from rpglab.formula.values import Mask
from rpglab.text import number_text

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
LEGAL = "builds_are_legal"
_PANDAS = {"lowest": "min", "highest": "max", "average": "mean", "median": "median"}
_BLAMED_AT_MOST = 12

# Puts a part of a formula back inside the `let` and `using` that surround it.
Wrap: TypeAlias = Callable[[Node], Node]


class Figure(NamedTuple):
    text: str
    values: Numbers
    # The rows that give the figure its value, if particular ones do.
    holders: Mask = None


@dataclass
class Comparison:
    """A comparison inside a goal, in every row. The margin is the slack as a share of the larger side."""

    margin: Numbers
    value: Numbers
    limit: Numbers
    figures: list[Figure]


class _Judging:
    def __init__(self, cases: Cases, name: str) -> None:
        self.cases, self.name, self.active = cases, name, cases.subject
        self.values = cases.evaluator.rows.values
        self.across: dict[str, Figure] = {}
        # Faults in looking across the builds. They count only if they reach the result.
        self.postponed: list[Error] = []

    def holds(self, formula: BoundFormula, root: Node) -> Mask:
        try:
            return self.column(formula, root, self.active, condition=True) > 0
        except Error as problem:
            raise (self.postponed[0] if self.postponed else problem) from None

    def column(self, formula: BoundFormula, node: Node, mask: Mask, *, condition: bool = False) -> Numbers:
        part = replace(
            formula, parsed=replace(formula.parsed, tree=node), locals=formula.locals | set(self.across)
        )
        self.values["#mask"] = mask

        def work(at: Evaluator) -> Numbers:
            values = at.rows.values
            if condition:
                return at.test(part, values["#mask"], values=values)
            return at.evaluate(part, values["#mask"], values=values, rounded=True)

        return np.full(len(mask), numbers(self.cases.evaluator, work, self.name))

    def _looked_across(self, formula: BoundFormula, call: Op, inner: Node) -> Figure:
        cases, group = self.cases, self.cases.group
        if call.name == "of":
            assert isinstance(call.args[0], Text)
            rows = (cases.build == cases.referred[call.args[0].value]) & np.isin(group, group[self.active])
        else:
            rows = self.active
        try:
            values = self.column(formula, inner, rows)
        except Error as problem:
            self.postponed.append(problem)
            values = self._operand(formula, inner, rows)
        by_group = pd.Series(values[rows]).groupby(group[rows]).agg(_PANDAS.get(call.name, "first"))
        result = np.where(np.isin(group, group[rows & np.isnan(values)]), np.nan, by_group.reindex(group))
        if len(lacking := np.flatnonzero(~np.isin(group, group[rows]) & self.active)):
            message = f"This build has no level {cases.level[lacking[-1]]}. Limit the goal's `levels`."
            located = cases.evaluator.compiled.document.located(
                formula.path, formula.parsed.pointed(call.span, message)
            )
            self.postponed.append(RulesetError(located))
        return Figure(
            shown(call),
            result,
            None if call.name in ("average", "median") else rows & (order(values, result) == 0),
        )

    def resolved(self, formula: BoundFormula, node: Node, wrap: Wrap = lambda node: node) -> Node:
        """The node, with each look across the builds worked out and put under a name."""
        if not isinstance(node, Op):
            return node
        if node.name in (tree.LET, "using"):
            head = tuple(self.resolved(formula, arg, wrap) for arg in node.args[:-1])
            body = self.resolved(formula, node.args[-1], _inside(node, head, wrap))
            is_spent = node.name == tree.LET and node.extra not in tree.free_ids(body)
            return body if is_spent else node.with_args((*head, body))
        args = tuple(self.resolved(formula, arg, wrap) for arg in node.args)
        if node.name not in GOAL_CALLS:
            return node.with_args(args)
        figure = self.across[name := f"#{len(self.across)}"] = self._looked_across(
            formula, node, wrap(args[-1])
        )
        self.values[name] = figure.values
        return Name(name)

    def _only_looks_across(self, node: Node) -> bool:
        """Whether the builds come into a formula through `lowest` and the like, and in no other way."""
        names = tree.free_ids(node)
        shared = {
            "level",
            "budget",
            *self.cases.evaluator.compiled.knobs,
            *(n for n in self.values if n not in HAND_NAMES),
        }
        return not names.isdisjoint(self.across) and names <= shared

    def _text(self, node: Node) -> str:
        text = shown(node)
        for name, figure in self.across.items():
            text = text.replace(f"`{name}`", figure.text)
        return text

    def _operand(self, formula: BoundFormula, node: Node, mask: Mask) -> Numbers:
        """A part of the formula. It is NaN where it is text, or fails in a branch that may not be needed."""
        part = replace(
            formula, parsed=replace(formula.parsed, tree=node), locals=formula.locals | set(self.across)
        )
        evaluator = self.cases.evaluator
        column = evaluator.unchecked(
            lambda at: mean(at.evaluate(part, mask, values=self.values, rounded=True), strict=False)
        )
        return np.full(len(self.active), column)

    def _looks_in(self, node: Node) -> list[Figure]:
        return [self.across[name.id] for name in tree.free_names(node) if name.id in self.across]

    def _figures(self, node: Node, values: Numbers) -> list[Figure]:
        inner = self._looks_in(node)
        plain = isinstance(node, Number | Text) or (isinstance(node, Name) and inner)
        return (
            inner
            if plain
            else [Figure(self._text(node), values)] * (not self._only_looks_across(node)) + inner
        )

    def side(self, formula: BoundFormula, node: Node, wrap: Wrap = lambda node: node) -> Comparison:
        """The comparison that decides the condition, row by row."""
        if isinstance(node, Op) and node.name in (tree.LET, "using"):
            return self.side(formula, node.args[-1], _inside(node, node.args[:-1], wrap))
        if isinstance(node, Op) and node.name == tree.NOT:
            denied = self.side(formula, node.args[0], wrap)
            return replace(denied, margin=-denied.margin)
        if isinstance(node, Op) and node.name == "between":
            value, low, high = node.args
            node = Op(tree.AND, (Op(">=", (value, low)), Op("<=", (value, high))))
        if isinstance(node, Op) and node.name in (tree.AND, tree.OR):
            sides = [self.side(formula, arg, wrap) for arg in node.args]
            margins = np.array([side.margin for side in sides]) * (1 if node.name == tree.AND else -1)
            deciding = np.nan_to_num(margins, nan=np.inf).argmin(axis=0), np.arange(margins.shape[1])
            chosen = (
                np.array([getattr(side, part) for side in sides])[deciding]
                for part in ("margin", "value", "limit")
            )
            margin, value, limit = chosen
            return Comparison(margin, value, limit, [figure for side in sides for figure in side.figures])
        if not (isinstance(node, Op) and node.name in tree.COMPARISONS):
            unknown = np.full(len(self.active), np.nan)
            return Comparison(unknown, unknown, unknown, self._looks_in(node))
        left, right = (self._operand(formula, wrap(arg), self.active) for arg in node.args)
        gap = (
            (left - right)
            / np.maximum(np.maximum(np.abs(left), np.abs(right)), 1e-9)
            * np.abs(order(left, right))
        )
        margin = {">": gap, "<": -gap, "=": -np.abs(gap), "!": np.abs(gap)}[node.name[0]]
        return Comparison(
            margin, left, right, self._figures(node.args[0], left) + self._figures(node.args[1], right)
        )

    def blame(self, root: Node, side: Comparison, failing: Numbers) -> str:
        rows = failing
        if self._only_looks_across(root):
            groups = np.isin(self.cases.group, self.cases.group[failing])
            holders = (np.flatnonzero(f.holders & groups) for f in side.figures if f.holders is not None)
            rows = [row for found in holders for row in found]
        names = list(dict.fromkeys(self.cases.title(row) for row in rows))
        more = f"; and {len(names) - _BLAMED_AT_MOST} more" * (len(names) > _BLAMED_AT_MOST)
        return "; ".join(names[:_BLAMED_AT_MOST]) + more

    def figures(self, root: Node, side: Comparison, row: int) -> str:
        cases, parts = self.cases, dict[str, None]()
        for figure in side.figures:
            if not np.isnan(value := figure.values[row]):
                holders: Numbers = (
                    []
                    if figure.holders is None
                    else np.flatnonzero(figure.holders & (cases.group == cases.group[row]))
                )
                who = (
                    f" ({cases.title(holders[0])})"
                    if len(holders) and not figure.text.startswith("of(")
                    else ""
                )
                parts[f"{figure.text} = {number_text(value)}{who}"] = None
        text = ", ".join(parts)
        return text if self._only_looks_across(root) else f"{cases.title(row)}: {text}".removesuffix(": ")


def _inside(node: Op, head: tuple[Node, ...], wrap: Wrap) -> Wrap:
    return lambda inner: wrap(node.with_args((*head, inner)))


def _goal_rows(
    rules: Ruleset, name: str, seen: dict[str, tuple[int, list[str]]]
) -> Iterator[tuple[object, ...]]:
    compiled = compiled_of(rules)
    goal, formulas = compiled.spec.goals[name], compiled.goals[name]
    referred = [c.args[0] for formula in filter(None, formulas) for c in formula.calls if c.name == "of"]
    try:
        cases = cases_of(rules, goal, list(dict.fromkeys(t.value for t in referred if isinstance(t, Text))))
    except Error as problem:
        raise type(problem)(compiled.document.located(("goals", name), str(problem))) from None
    if goal.builds:
        seen |= {
            title: (b.level, b.problems)
            for title, b in zip(cases.names, cases.builds, strict=True)
            if b.problems
        }
    judging, formula = _Judging(cases, name), formulas.require
    if (where := formulas.where) and judging.active.any():
        judging.active = judging.holds(where, judging.resolved(where, where.tree))
    if not judging.active.any():
        message = (
            "This goal applies to no build at any level, so it tests nothing. Check its `levels` and `where`."
        )
        raise RulesetError(compiled.document.located(("goals", name), message))
    root = judging.resolved(formula, formula.tree)
    passed = judging.holds(formula, root)
    side = judging.side(formula, root)
    margin = np.where(np.isnan(side.margin), passed - 1.0, side.margin)
    for level in np.unique(cases.level[judging.active]):
        rows = np.flatnonzero(judging.active & (cases.level == level))
        failing = rows[~passed[rows]]
        failing = failing[np.argsort(margin[failing], kind="stable")]
        worst = failing[0] if len(failing) else rows[margin[rows].argmin()]
        blame = judging.blame(root, side, failing) if len(failing) else ""
        amounts = (float(tidy(column[worst])) for column in (side.value, side.limit, margin))
        yield name, level, not len(failing), *amounts, judging.figures(root, side, worst), blame


def check(rules: Ruleset, goals: str | Iterable[str] | None = None) -> pd.DataFrame:
    """A row for each goal and level: whether it `passed`, the figures of its worst case, and the builds to blame.

    `value` and `limit` are the two sides of the deciding comparison. `margin` is the slack between them as a share
    of the larger, and is negative for a miss. A named build that breaks a rule adds a failed row of its own.
    """
    require_ruleset("check", rules)
    compiled = compiled_of(rules)
    index = compiled.names.index["goals"]
    wanted = compiled.spec.goals if goals is None else map(index.find, as_list(goals))
    named = (rules.build(name, check=False) for name in compiled.spec.builds if goals is None)
    illegal = {build.name: (build.level, build.problems) for build in named if build.problems}
    with np.errstate(all="ignore"):
        rows = [row for name in wanted for row in _goal_rows(rules, name, illegal)]
    rows += [
        (LEGAL, level, False, np.nan, np.nan, -1.0, " ".join(why), name)
        for name, (level, why) in illegal.items()
    ]
    result = pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)
    result.attrs["goals"] = {
        name: compiled.names.translated(goal.description) for name, goal in compiled.spec.goals.items()
    }
    return result
