"""Works out quantities on demand, a column at a time, and remembers them.

A failure is NaN until it reaches a result. Then its row is worked out again, alone and strictly, for the message.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple, TypeAlias

import numpy as np

from rpglab.engine.evaluation.quantities import QUANTITIES, possible_sources
from rpglab.engine.evaluation.rows import NOTHING, Rows
from rpglab.engine.evaluation.scope import FormulaScope
from rpglab.engine.evaluation.trace import Part
from rpglab.engine.model.class_paths import classes_text
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.dependencies import circle_message, unaffected_by
from rpglab.engine.model.records import NO_CLASS, BoundFormula, EntityId, Key
from rpglab.errors import Error, FormulaError, RulesetError
from rpglab.formula.evaluate import each_item, evaluate, operate
from rpglab.formula.functions import Numbers, every, some, truth
from rpglab.formula.tree import Node, Number
from rpglab.formula.values import Coded, Column, Mask, first_failure, put, take, where

Work: TypeAlias = Callable[["Evaluator"], Column]
# Past about this many Python frames, what is still to be read is worked out first, from a fresh stack.
_STACK_BUDGET = 250


class View(NamedTuple):
    """A way of looking at the same characters."""

    # The abilities in use.
    active: frozenset[str] = frozenset()
    # The class whose replacement formulas come first.
    preferred: str = NO_CLASS
    # Whether rolled stats are drawn, or kept as rolls.
    drawn: bool = True


_PREFERRING = View(preferred="any")


class _Failure(Exception):
    """An error that has its place already, and must pass through the formulas that read it."""

    def __init__(self, kind: type[Error], message: str) -> None:
        self.kind, self.message = kind, message


class _Circle(Exception):
    def __init__(self, loop: list[Key]) -> None:
        self.loop = loop


class _TooDeep(Exception):
    def __init__(self, evaluator: Evaluator, key: Key, chain: dict[tuple[View, Key], None]) -> None:
        self.job, self.chain = partial(evaluator.get, key), chain


@dataclass
class _Shared:
    """What a frame and its views have in common."""

    # What each view knows. Holding the views themselves would make a cycle.
    views: dict[View, tuple[dict[Key, Column], dict[Key, list[Part]]]] = field(default_factory=dict)
    # The quantities being worked out, outermost first.
    chain: dict[tuple[View, Key], None] = field(default_factory=dict)
    depth: int = 0
    parts: list[Part] = field(default_factory=list)


class Evaluator:
    def __init__(
        self, compiled: CompiledRules, rows: Rows, *, strict: bool = False, tracing: bool = False
    ) -> None:
        self.compiled, self.rows, self.strict, self.tracing = compiled, rows, strict, tracing
        self.view = View()
        self._root: Evaluator | None = None
        self.known: dict[Key, Column] = {}
        self.parts: dict[Key, list[Part]] = {}
        self._shared = _Shared()
        self._unaffected: frozenset[Key] = frozenset()

    @property
    def root(self) -> Evaluator:
        # Storing itself would keep a frame's columns alive until the garbage collector came round.
        return self._root or self

    @cached_property
    def possible(self) -> set[EntityId]:
        """All that some row may hold. Everything else is skipped unread."""
        return possible_sources(self.compiled, self.rows) if self.root is self else self.root.possible

    def seen_as(self, view: View) -> Evaluator:
        if view == View():
            return self.root
        evaluator = Evaluator(self.compiled, self.rows, strict=self.strict, tracing=self.tracing)
        evaluator.view, evaluator._root, evaluator._shared = view, self.root, self._shared
        evaluator.known, evaluator.parts = self._shared.views.setdefault(view, ({}, {}))
        evaluator._unaffected = self.unaffected_by(view)
        return evaluator

    def unaffected_by(self, view: View) -> frozenset[Key]:
        """The quantities that are certainly the same in a view as without it."""
        compiled = self.compiled
        if self.root._has_own_formulas:
            return frozenset()
        if view not in compiled.wiring:
            changed = [name for name, stat in compiled.stats.items() if stat.rolled and not view.drawn]
            changed += list(compiled.replacements) if view.preferred else []
            for name, rules in compiled.modifiers.items() if view.active else ():
                changed += [name for rule in rules if rule.is_effect and rule.source.id in view.active]
            compiled.wiring[view] = unaffected_by(compiled, frozenset(("stat", name) for name in changed))
        return compiled.wiring[view]

    @cached_property
    def _has_own_formulas(self) -> bool:
        """The book's graph does not know what a character's own formulas read."""
        plans = self.rows.plans
        return any(
            resolved.modifiers or any(site.formula.names for site in resolved.stats.values())
            for resolved in plans
        )

    def is_replaceable(self, key: Key) -> bool:
        """Whether a class's replacement formulas may reach a quantity."""
        return (
            bool(self.compiled.replacements)
            and key[0] != "scaled"
            and key not in self.unaffected_by(_PREFERRING)
        )

    def home_of(self, key: Key) -> Evaluator:
        return self.root if key in self._unaffected else self

    def get(self, key: Key) -> Column:
        """A quantity's column. Call it only inside `result`."""
        if (column := self.known.get(key)) is not None:
            return column
        if key in self._unaffected:
            return self.root.get(key)
        shared, link = self._shared, (self.view, key)
        if link in shared.chain:
            links = list(shared.chain)
            raise _Circle([key for _, key in links[links.index(link) :]] + [key])
        if shared.depth > _STACK_BUDGET:
            raise _TooDeep(self, key, dict(shared.chain))
        shared.chain[link] = None
        outer, shared.parts = shared.parts, []
        shared.depth += 6
        column = self.known[key] = QUANTITIES[key[0]](self, *key[1:])
        shared.depth -= 6
        if self.tracing:
            self.parts[key] = shared.parts
        shared.parts = outer
        del shared.chain[link]
        return column

    def holds(self, source: EntityId) -> Numbers:
        return self.get(source.held) if source in self.possible else NOTHING

    def evaluate(
        self,
        site: BoundFormula,
        mask: Mask = np.True_,
        *,
        role: str = "",
        owner: str | None = None,
        stat: str = "",
        values: Mapping[str, Column] | None = None,
        by_class_level: bool = False,
        rounded: bool = False,
    ) -> Column:
        """A formula's value in the masked rows, and 0 in the others. scope.py explains the options."""
        formula, shared = site.formula, self._shared
        if isinstance(formula.tree, Number) and not self.tracing:
            return where(mask, np.float64(formula.tree.value), NOTHING)
        rows = None if mask is np.True_ or every(mask) else np.flatnonzero(mask)
        if rows is not None and not len(rows):
            return NOTHING
        scope = FormulaScope(self, site, rows, owner, stat, values or {}, by_class_level, rounded)
        shared.depth += 4 * formula.depth + 4
        try:
            column = evaluate(formula, scope)
        except Error as problem:
            raise _Failure(type(problem), self.compiled.document.located(site.path, str(problem))) from None
        shared.depth -= 4 * formula.depth + 4
        if self.tracing:
            self.note(Part(role, column, site, tuple(scope.reads)))
        return put(NOTHING, rows, column, self.rows.size)

    def test(
        self,
        site: BoundFormula,
        mask: Mask = np.True_,
        *,
        stat: str = "",
        values: Mapping[str, Column] | None = None,
    ) -> Numbers:
        """1 in the masked rows where a condition holds, else 0."""
        column = self.evaluate(site, mask, role="when", stat=stat, values=values, rounded=True)

        def plain(nodes: tuple[Node, ...]) -> Node:
            if isinstance(nodes[0], Number):
                return nodes[0]
            raise FormulaError(
                "A condition here cannot be a roll or text. Compare `mean(...)` or `prob(...)`."
            )

        try:
            return truth(
                each_item(plain, [column], strict=self.strict) if isinstance(column, Coded) else column
            )
        except Error as problem:
            raise _Failure(type(problem), self.compiled.document.located(site.path, str(problem))) from None

    def operate(self, name: str, *args: Column, extra: object = None) -> Column:
        return operate(name, args, strict=self.strict, extra=extra)

    def first_of(self, options: Iterable[tuple[Mask, Callable[[Mask], Column]]]) -> Column:
        """In each row, what the first option that covers it gives, or 0."""
        result, left = NOTHING, np.True_
        for mask, work in options:
            if some(mask := mask & left):
                result, left = where(mask, work(mask), result), left & ~mask
                if not some(left):
                    break
        return result

    def note(self, part: Part) -> None:
        if self.tracing:
            self._shared.parts.append(part)

    def result(self, work: Work, subject: str) -> Column:
        """What `work` gives, with no failed row in it. An error names the subject, the build and the level."""
        try:
            column = self._settled(work)
        except _Circle as circle:
            if self.rows.size == 1:
                raise RulesetError(self._about(subject, circle_message(circle.loop))) from None
            return self._apart(work, subject)
        except _Failure as failure:
            raise failure.kind(self._about(subject, failure.message)) from None
        except Error as problem:
            raise type(problem)(self._about(subject, str(problem))) from None
        if (row := first_failure(column)) is None:
            return column
        if not self.strict:
            Evaluator(self.compiled, self.rows.only(np.array([row])), strict=True).result(work, subject)
        raise FormulaError(
            self._about(subject, "The result is not a finite number. Check its formulas.", row)
        )

    def unchecked(self, work: Work) -> Column:
        """As `result`, but with NaN in place of an error."""
        try:
            return self._settled(work)
        except (_Circle, _Failure, Error):
            return np.float64("nan")

    def traced(self, work: Work, subject: str) -> tuple[Column, list[Part]]:
        return self.result(work, subject), self._shared.parts

    def _settled(self, work: Work) -> Column:
        shared = self._shared
        waiting: list[tuple[Callable[[], Column], dict[tuple[View, Key], None]]] = [(partial(work, self), {})]
        with np.errstate(all="ignore"):
            while waiting:
                job, chain = waiting[-1]
                shared.chain, shared.depth, shared.parts = dict(chain), 0, []
                try:
                    column = job()
                    waiting.pop()
                except _TooDeep as deep:
                    waiting.append((deep.job, deep.chain))
        return column

    def _apart(self, work: Work, subject: str) -> Column:
        """Rows may each be free of a circle that they close together, so unlike rows are taken apart."""
        rows = self.rows
        traits = [rows.resolved, *(levels > 0 for levels in rows.class_levels.values())]
        kinds = np.unique(
            [np.broadcast_to(trait, rows.size) for trait in traits], axis=1, return_inverse=True
        )[1]
        kinds = kinds.ravel() if some(kinds) else np.arange(rows.size) * 2 // rows.size
        column = NOTHING
        for kind in np.unique(kinds):
            part = np.flatnonzero(kinds == kind)
            column = put(
                column, part, Evaluator(self.compiled, rows.only(part)).result(work, subject), rows.size
            )
        return column

    def _about(self, subject: str, message: str, row: int = 0) -> str:
        resolved = self.rows.plans[int(take(self.rows.resolved, row))]
        who = (
            resolved.name
            or classes_text(self.compiled, self.rows.classes_in(row))
            or "a character with no class"
        )
        return f"`{subject[:80]}` cannot be worked out for {who} at level {take(self.rows.level, row):.0f}. {message}"
