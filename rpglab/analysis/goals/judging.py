"""Judges one goal's formula in all its cases: whether it holds, by how much, and who is to blame.

A goal's formula is an ordinary one, but for its looks across the builds, such as `lowest(hp)`. Each look is worked out
first and put under a name. The engine can then work out what is left, row by row.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from rpglab.analysis.goals.cases import Cases
from rpglab.engine import FIGHT_NAMES, GOAL_CALLS, HAND_NAMES, BoundFormula, Evaluator, number_column
from rpglab.errors import Error, RulesetError
from rpglab.formula import tree
from rpglab.formula.evaluate import mean
from rpglab.formula.functions import Numbers, order
from rpglab.formula.show import shown
from rpglab.formula.tree import Name, Node, Number, Op, Text
from rpglab.formula.values import Integers, Mask
from rpglab.text import number_text

_EXTREMES = {"lowest": np.fmin, "highest": np.fmax}
# What pandas calls each other look across the builds. `of` looks at one build only.
_AGGREGATES = {"average": "mean", "median": "median", "of": "first"}
# The operators whose last argument is worked out in a setting that the others make.
_SCOPES = (tree.LET, "using")

# Puts a part of a formula back inside the `let` and `using` that surround it.
Wrap: TypeAlias = Callable[[Node], Node]


class Figure(NamedTuple):
    """A part of a goal's formula with its value in every row, which is quoted to explain a verdict."""

    part: Node
    values: Numbers
    # The rows that give the figure its value, if particular ones do.
    holders: Mask = None
    # Of a look across the builds: what each row's own build has.
    own: Numbers = None

    @property
    def names_its_build(self) -> bool:
        return isinstance(self.part, Op) and self.part.name == "of"


@dataclass
class Comparison:
    """A comparison inside a goal, in every row. The margin is the slack as a share of the larger side."""

    margin: Numbers
    value: Numbers
    limit: Numbers
    figures: list[Figure]

    def margins_given(self, passed: Mask) -> Numbers:
        """The margins. Where something other than this comparison decides, a pass has 0 and a miss -1."""
        agrees = np.where(passed, self.margin >= 0, self.margin <= 0)
        return np.where(agrees, self.margin, passed - 1.0)


def _by_group(look: str, values: Numbers, group: Integers, groups: int) -> Numbers:
    """A look's value for each group, by its number. It is NaN for one with no values, or with a failed one."""
    found = np.full(groups, np.nan)
    if look in _EXTREMES:
        # Tuning takes these of many rows, and pandas would take several times as long.
        _EXTREMES[look].at(found, group, values)
    else:
        aggregated = pd.Series(values).groupby(group).agg(_AGGREGATES[look])
        found[aggregated.index] = aggregated
    found[group[np.isnan(values)]] = np.nan
    return found


def _bare(node: Node) -> Node:
    """The `Wrap` of a part that nothing surrounds."""
    return node


def _inside(scope: Op, head: tuple[Node, ...], wrap: Wrap) -> Wrap:
    return lambda inner: wrap(scope.with_args((*head, inner)))


def _deciding(operator: str, parts: list[Comparison]) -> Comparison:
    """In each row, the part that decides: the tightest of an `and`, or the slackest of an `or`."""
    margins = np.array([part.margin for part in parts])
    tightness = margins if operator == tree.AND else -margins
    chosen = np.nan_to_num(tightness, nan=np.inf).argmin(axis=0), np.arange(margins.shape[1])
    return Comparison(
        margin=margins[chosen],
        value=np.array([part.value for part in parts])[chosen],
        limit=np.array([part.limit for part in parts])[chosen],
        figures=[figure for part in parts for figure in part.figures],
    )


def _margin(operator: str, left: Numbers, right: Numbers) -> Numbers:
    larger = np.maximum(np.maximum(np.abs(left), np.abs(right)), 1e-9)
    # `order` is 0 where the two differ only by a float's rounding.
    gap = (left - right) / larger * np.abs(order(left, right))
    return {">": gap, "<": -gap, "=": -np.abs(gap), "!": np.abs(gap)}[operator[0]]


class Judgement:
    """One formula of a goal, its `require` or its `where`, judged in those of the goal's cases that are `active`."""

    def __init__(self, cases: Cases, goal: str, formula: BoundFormula, active: Mask) -> None:
        self._cases = cases
        self._goal = goal
        self._formula = formula
        self._active = active
        # What the names that only a goal has stand for. The evaluator reads them from here.
        self._values = cases.evaluator.rows.values
        # Each look across the builds, by the name that takes its place.
        self._looks: dict[str, Figure] = {}
        # Faults in looking across the builds. They count only if they reach the result.
        self._postponed: list[Error] = []
        self._root = self._with_looks_named(formula.tree)

    def holds(self) -> Mask:
        """The rows in which the formula is true."""
        try:
            return self._column(self._root, self._active, is_condition=True) > 0
        except Error as problem:
            raise (self._postponed[0] if self._postponed else problem) from None

    def truth(self) -> Numbers:
        """As `holds`, but 1 or 0, and NaN in place of an error."""
        formula = self._as_formula(self._root)

        def work(evaluator: Evaluator) -> Numbers:
            return evaluator.test(formula, self._active, values=self._values)

        return np.full(len(self._active), self._cases.evaluator.unchecked(work))

    def comparison(self) -> Comparison:
        """The comparison that decides the formula, row by row. It is NaN where none does."""
        return self._comparison_in(self._root, _bare)

    def comparison_as_if(self, extreme: str) -> Comparison | None:
        """The comparison if each row's own build were the `lowest`, or the `highest`. None with no such look."""
        looks = {
            name: figure
            for name, figure in self._looks.items()
            if isinstance(figure.part, Op) and figure.part.name == extreme
        }
        if not looks:
            return None
        self._values.update((name, figure.own) for name, figure in looks.items())
        comparison = self.comparison()
        self._values.update((name, figure.values) for name, figure in looks.items())
        return comparison

    def blamed(self, comparison: Comparison, failing: Integers) -> list[int]:
        """The failing rows; or, if all builds fail together, those that set the figures."""
        if not self._only_looks_across(self._root):
            return list(failing)
        in_failing_group = np.isin(self._cases.group, self._cases.group[failing])
        holders = [figure.holders for figure in comparison.figures if figure.holders is not None]
        return [row for mask in holders for row in np.flatnonzero(mask & in_failing_group).tolist()]

    def figures_text(self, comparison: Comparison, row: int) -> str:
        """The figures of one case, as in `lowest(hp) = 17 (Scout), highest(hp) = 28 (Guard)`."""
        known = [figure for figure in comparison.figures if not np.isnan(figure.values[row])]
        text = ", ".join(dict.fromkeys(self._figure_text(figure, row) for figure in known))
        if self._only_looks_across(self._root):
            return text
        title = self._cases.title(row)
        return f"{title}: {text}" if text else title

    def _figure_text(self, figure: Figure, row: int) -> str:
        cases = self._cases
        text = f"{shown(figure.part)} = {number_text(figure.values[row])}"
        if figure.holders is None or figure.names_its_build:
            return text
        holders = np.flatnonzero(figure.holders & (cases.group == cases.group[row]))
        return f"{text} ({cases.title(holders[0])})" if len(holders) else text

    def _as_formula(self, part: Node) -> BoundFormula:
        whole = self._formula
        return replace(whole, parsed=replace(whole.parsed, tree=part), locals=whole.locals | set(self._looks))

    def _column(self, part: Node, mask: Mask, *, is_condition: bool = False) -> Numbers:
        formula = self._as_formula(part)
        # The mask goes with the rows, because the evaluator may work on a few of them at a time.
        self._values["#mask"] = mask

        def work(evaluator: Evaluator) -> Numbers:
            values = evaluator.rows.values
            if is_condition:
                return evaluator.test(formula, values["#mask"], values=values)
            return evaluator.evaluate(formula, values["#mask"], values=values, rounded=True)

        return number_column(self._cases.evaluator, work, self._goal)

    def _column_or_nan(self, part: Node, mask: Mask) -> Numbers:
        """It is NaN where the part is text, or fails in a branch that may not be needed."""
        formula = self._as_formula(part)

        def work(evaluator: Evaluator) -> Numbers:
            return mean(evaluator.evaluate(formula, mask, values=self._values, rounded=True), strict=False)

        return np.full(len(self._active), self._cases.evaluator.unchecked(work))

    def _rows_seen_by(self, call: Op) -> Mask:
        if call.name != "of":
            return self._active
        cases = self._cases
        build = call.args[0]
        assert isinstance(build, Text)
        return (cases.build == cases.referred[build.value]) & np.isin(cases.group, cases.group[self._active])

    def _look_across(self, call: Op, argument: Node) -> Figure:
        """What a call such as `lowest(hp)` gives in each row, from all the rows of its group."""
        cases = self._cases
        group = cases.group
        seen = self._rows_seen_by(call)
        try:
            values = self._column(argument, seen)
        except Error as problem:
            self._postponed.append(problem)
            values = self._column_or_nan(argument, seen)
        is_seen = np.bincount(group[seen], minlength=group.max(initial=-1) + 1) > 0
        result = _by_group(call.name, values[seen], group[seen], len(is_seen))[group]

        lacking = np.flatnonzero(~is_seen[group] & self._active)
        if len(lacking):
            message = f"This build has no level {cases.level[lacking[-1]]}. Limit the goal's `levels`."
            pointed = self._formula.parsed.pointed(call.span, message)
            document = cases.evaluator.compiled.document
            self._postponed.append(RulesetError(document.located(self._formula.path, pointed)))
        if call.name in ("average", "median"):
            return Figure(call, result)
        return Figure(call, result, holders=seen & (order(values, result) == 0), own=values)

    def _with_looks_named(self, node: Node, wrap: Wrap = _bare) -> Node:
        """The node, with each look across the builds worked out and put under a name."""
        if not isinstance(node, Op):
            return node
        if node.name in _SCOPES:
            head = tuple(self._with_looks_named(arg, wrap) for arg in node.args[:-1])
            body = self._with_looks_named(node.args[-1], _inside(node, head, wrap))
            is_spent = node.name == tree.LET and node.extra not in tree.free_ids(body)
            return body if is_spent else node.with_args((*head, body))
        args = tuple(self._with_looks_named(arg, wrap) for arg in node.args)
        if node.name not in GOAL_CALLS:
            return node.with_args(args)
        name = f"#{len(self._looks)}"
        figure = self._look_across(node, wrap(args[-1]))
        self._looks[name] = figure
        self._values[name] = figure.values
        return Name(name)

    def _as_written(self, node: Node) -> Node:
        """The node, with each look back in place of its name."""
        if isinstance(node, Op):
            return node.with_args(tuple(map(self._as_written, node.args)))
        return self._looks[node.id].part if isinstance(node, Name) and node.id in self._looks else node

    def _only_looks_across(self, node: Node) -> bool:
        """Whether the builds come into a formula through `lowest` and the like, and in no other way."""
        names = tree.free_ids(node)
        for part in tree.walk(node):
            if isinstance(part, Op) and part.name in self._formula.functions:
                body = self._formula.functions[part.name].body
                names |= {name.id for name in body.names} - body.locals
        same_for_all_builds = {"level", "budget", *self._cases.evaluator.compiled.knobs}
        same_for_all_builds |= self._values.keys() - {*HAND_NAMES, *FIGHT_NAMES}
        return not names.isdisjoint(self._looks) and names <= same_for_all_builds

    def _looks_in(self, node: Node) -> list[Figure]:
        return [self._looks[name.id] for name in tree.free_names(node) if name.id in self._looks]

    def _figures_of(self, side: Node, values: Numbers) -> list[Figure]:
        """What is worth quoting of one side of a comparison."""
        looks = self._looks_in(side)
        if isinstance(side, Number | Text) or self._only_looks_across(side):
            return looks
        return [Figure(self._as_written(side), values), *looks]

    def _comparison_in(self, node: Node, wrap: Wrap) -> Comparison:
        if isinstance(node, Op):
            if node.name in _SCOPES:
                return self._comparison_in(node.args[-1], _inside(node, node.args[:-1], wrap))
            if node.name == tree.NOT:
                denied = self._comparison_in(node.args[0], wrap)
                return replace(denied, margin=-denied.margin)
            if node.name == "between":
                value, low, high = node.args
                return self._comparison_in(
                    Op(tree.AND, (Op(">=", (value, low)), Op("<=", (value, high)))), wrap
                )
            if node.name in (tree.AND, tree.OR):
                return _deciding(node.name, [self._comparison_in(arg, wrap) for arg in node.args])
            if node.name in tree.COMPARISONS:
                left, right = (self._column_or_nan(wrap(arg), self._active) for arg in node.args)
                figures = self._figures_of(node.args[0], left) + self._figures_of(node.args[1], right)
                return Comparison(_margin(node.name, left, right), left, right, figures)
        unknown = np.full(len(self._active), np.nan)
        return Comparison(unknown, unknown, unknown, self._looks_in(node))
