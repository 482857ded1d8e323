"""What a formula's names mean in its place in a ruleset."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from rpglab.engine.evaluation.checks import Attempt
from rpglab.engine.evaluation.quantities import owners
from rpglab.engine.evaluation.rows import NOTHING
from rpglab.engine.evaluation.trace import Read
from rpglab.engine.model.records import BoundFormula, Key
from rpglab.engine.model.references import check_inputs, faults, is_local, lookup_for, reference
from rpglab.formula import tree
from rpglab.formula.evaluate import Evaluation, Scope, evaluate
from rpglab.formula.tree import Name, Op, Text
from rpglab.formula.values import Column, Integers, Mask, coded, put, rounded, take
from rpglab.text import fold

if TYPE_CHECKING:
    from rpglab.engine.evaluation.evaluator import Evaluator


class FormulaScope(Scope):
    def __init__(
        self,
        evaluator: Evaluator,
        site: BoundFormula,
        rows: Integers | None,
        owner: str | None,
        stat: str,
        values: Mapping[str, Column],
        by_class_level: bool,
        rounded: bool,
    ) -> None:
        compiled, source = evaluator.compiled, site.source
        self.evaluator, self.site, self.rows = evaluator, site, rows
        # The class that `own`, `classlevel` and `classfirst` refer to; and the stat that `trained` does.
        self.owner = compiled.class_of(source) if owner is None else owner
        self.stat = stat or (site.feeds[-1] if site.feeds else "")
        # The site's local names, as whole columns.
        self.values = values
        # The class whose level `level` stands for.
        self.scaled = self.owner if by_class_level else None
        if source and source.section == "abilities":
            self.scaled = compiled.scales_with.get(source.id)
        # Whether stats are being tested or reported, and so come rounded where the ruleset rounds.
        self.rounded = rounded and compiled.settings.round
        self.strict, self.lenient = evaluator.strict, compiled.settings.lenient
        self.half_step = compiled.half_step
        self.reads: list[Read] = []

    @property
    def origin(self) -> str:  # type: ignore[override]
        source, feeds = self.site.source, self.site.feeds
        return f"{self.owner or (source.id if source else '')}:{feeds[-1] if feeds else ''}"

    def read(self, name: Name, at: Evaluation) -> Column:
        compiled = self.evaluator.compiled
        if self.site.locals and is_local(compiled, self.site, name.id):
            return self._local(name.id)
        if (key := reference(compiled, name.id)) is None:
            return NOTHING  # Only a lenient ruleset gets this far, and it has warned.
        if key[0] == "own" or key in (("classlevel",), ("classfirst",)):
            key = (key[0], self.owner, *key[1:])
        elif key == ("trained",):
            key = ("trained", fold(self.stat))
        elif key == ("level",) and self.scaled:
            key = ("scaled", self.scaled)
        column = take(self._as_owned(name.id, key), self.rows)
        return rounded(column) if self.rounded and key[0] == "stat" else column

    def _local(self, name: str) -> Column:
        if name in self.values:
            return take(self.values[name], self.rows)
        stem, _, suffix = name.rpartition(".")
        site = self.evaluator.compiled.suffixes[suffix]
        scope = FormulaScope(
            self.evaluator, site, self.rows, None, self.stat, {"value": self.values[stem]}, False, False
        )
        return evaluate(site.formula, scope)

    def _as_owned(self, name: str, key: Key) -> Column:
        """A class and its abilities read the class's own replacement formulas."""
        evaluator, source = self.evaluator, self.site.source
        if len(evaluator.rows.class_levels) > 1 and (self.owner or source) and evaluator.is_replaceable(key):
            owned = owners(evaluator, source) if source and not self.owner else [(self.owner, np.True_)]
            return evaluator.first_of(
                (mask, partial(self._seen_by, owner, name, key)) for owner, mask in owned
            )
        return self._seen_by(evaluator.view.preferred, name, key)

    def _seen_by(self, owner: str, name: str, key: Key, _: Mask = None) -> Column:
        evaluator = self.evaluator
        if owner != evaluator.view.preferred:
            evaluator = evaluator.seen_as(evaluator.view._replace(preferred=owner))
        if evaluator.tracing:
            self.reads.append(Read(name, evaluator.home_of(key), key))
        return evaluator.get(key)

    def call(self, call: Op, at: Evaluation) -> Column:
        evaluator = self.evaluator
        if call.name == "using" and call.args:
            words = [arg.value for arg in call.args[:-1] if isinstance(arg, Text)]
            named = (name for word in words for name in evaluator.compiled.abilities_called(word))
            inner = copy(self)
            inner.evaluator = evaluator.seen_as(
                evaluator.view._replace(active=evaluator.view.active.union(named))
            )
            return at.within(inner).of(call.args[-1])
        if call.name == "success" and not any(faults(evaluator.compiled, self.site) if self.lenient else ()):
            return self._success(call, at)
        if isinstance(lookup := lookup_for(evaluator.compiled, call), str):
            return NOTHING
        return at.apply(call, tree.LOOKUP, [at.of(call.args[0])], lookup)

    def _success(self, call: Op, at: Evaluation) -> Column:
        evaluator, size = self.evaluator, self.evaluator.rows.size
        actions, *given = (put(NOTHING, self.rows, at.of(arg), size) for arg in call.args)
        inputs, actions = dict(zip(call.words[1:], given, strict=True)), coded(actions)

        def chance(action: Text, _: Mask) -> Column:
            return Attempt(
                evaluator.compiled, check_inputs(evaluator.compiled, action.value, inputs), inputs
            ).chance(evaluator)

        named = ((code, action) for code, action in enumerate(actions.items) if isinstance(action, Text))
        return take(
            evaluator.first_of((actions.codes == code, partial(chance, a)) for code, a in named), self.rows
        )

    def divided_by_zero(self) -> None:
        compiled, path = self.evaluator.compiled, self.site.path
        message = f"`{self.site.formula.text[:80]}` divides by zero. That counts as 0."
        compiled.warn_once(("zero", path, self.site.formula.text), compiled.document.located(path, message))
