"""A ruleset's check, rolled for a stat or an action: its total and its outcomes, as rolls."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from rpglab.engine.evaluation.rows import NOTHING
from rpglab.engine.model.ad_hoc import typed_site
from rpglab.engine.model.compiled_rules import Book
from rpglab.engine.model.records import Site
from rpglab.engine.model.references import check_inputs
from rpglab.formula import tree
from rpglab.formula.evaluate import mean
from rpglab.formula.functions import Numbers
from rpglab.formula.tree import Name, Op
from rpglab.formula.values import Coded, Column, single, where
from rpglab.schema.models.ruleset import Check
from rpglab.text import fold

if TYPE_CHECKING:
    from rpglab.engine.evaluation.evaluator import Frame


@dataclass(frozen=True)
class Attempt:
    """One stat or action, rolled with its check. The methods are for `Frame.result`."""

    book: Book
    stat: str
    # What the caller says in place of the defaults, by folded name.
    inputs: Mapping[str, Site | Column] = field(default_factory=dict)

    @classmethod
    def of(cls, book: Book, typed: str, inputs: Mapping[str, object] | None = None) -> Attempt:
        stat, sites = check_inputs(book, typed, inputs or ()), {}
        for name, value in (inputs or {}).items():
            value = int(value) if isinstance(value, bool | np.bool_) else value
            sites[fold(name)] = typed_site(book, value, (name,), ("check", stat), names=["rating"])
        return cls(book, stat, sites)

    @property
    def check(self) -> Check:
        return self.book.rules.checks[self.book.check_of[self.stat]]

    @property
    def outcomes(self) -> list[str]:
        return list(dict.fromkeys([*self.check.outcomes, self.check.otherwise]))

    @property
    def successes(self) -> list[str]:
        return list(self.check.successes or self.check.outcomes)

    def _parts(self, frame: Frame) -> tuple[dict[str, Column], list[tuple[str, Column]]]:
        """What each local name stands for, and the rolls to bind. A roll is made once, however often it is read."""
        book = self.book
        rules = book.checks[book.check_of[self.stat]]
        given = {**book.action_inputs.get(self.stat, {}), **self.inputs}
        sites = {fold(name): given.get(fold(name), site) for name, site in rules.inputs.items()}
        values, rolls = dict[str, Column](), list[tuple[str, Column]]()

        def bind(name: str, value: Column) -> None:
            if isinstance(value, Coded) and any(isinstance(item, Op | Name) for item in value.items):
                rolls.append((name, value))
                value = single(Name(name))
            values[name] = value

        bind("rating", frame.get(("rating", self.stat)))
        for name, site in (sites | {fold(name): site for name, site in rules.rolls.items()}).items():
            bind(
                name, frame.evaluate(site, values=values, stat=self.stat) if isinstance(site, Site) else site
            )
        return values, rolls

    def total(self, frame: Frame) -> Column:
        values, rolls = self._parts(frame)
        return (
            _bound(frame, rolls[:-1], rolls[-1][1])
            if rolls and rolls[-1][0] == "roll"
            else _bound(frame, rolls, values["roll"])
        )

    def _scored(self, frame: Frame, scores: Mapping[str, float]) -> Column:
        values, rolls = self._parts(frame)
        result: Column = np.float64(scores[self.check.otherwise])
        for name, site in reversed(self.book.checks[self.book.check_of[self.stat]].outcomes.items()):
            holds = frame.evaluate(site, values=values, stat=self.stat)
            result = frame.operate(tree.CHOOSE, holds, np.float64(scores[name]), result)
        return _bound(frame, rolls, result)

    def outcome(self, frame: Frame) -> Column:
        """A roll that comes up as a place in `outcomes`."""
        return self._scored(frame, {name: place for place, name in enumerate(self.outcomes)})

    def chance(self, frame: Frame) -> Numbers:
        """The chance of success, which is 0 without a needed item."""
        succeeds = self._scored(frame, {name: name in self.successes for name in self.outcomes})
        return where(frame.get(("usable", self.stat)) > 0, mean(succeeds, strict=frame.strict), NOTHING)


def _bound(frame: Frame, rolls: list[tuple[str, Column]], body: Column) -> Column:
    def bind(inner: Column, roll: tuple[str, Column]) -> Column:
        read = isinstance(inner, Coded) and any(roll[0] in tree.free_ids(item) for item in inner.items)
        return frame.operate(tree.LET, roll[1], inner, extra=roll[0]) if read else inner

    return reduce(bind, reversed(rolls), body)
