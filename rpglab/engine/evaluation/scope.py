"""What a formula's names and calls mean in its place in a ruleset."""

from __future__ import annotations

from copy import copy
from dataclasses import replace
from functools import partial

import numpy as np

from rpglab.engine.evaluation.checks import Attempt
from rpglab.engine.evaluation.evaluator import Evaluator, FormulaOptions
from rpglab.engine.evaluation.fighting.day import day_damage
from rpglab.engine.evaluation.holdings import owning_classes
from rpglab.engine.evaluation.memory import FunctionUse, Read
from rpglab.engine.evaluation.rows import NOTHING
from rpglab.engine.evaluation.variation import TableCell
from rpglab.engine.model.fight_rules import DAY_SIGNATURE
from rpglab.engine.model.formula_faults import name_faults
from rpglab.engine.model.keys import Quantity
from rpglab.engine.model.records import BoundFormula, CompiledFunction
from rpglab.engine.model.references import (
    find_checked_stat,
    in_context,
    is_day_call,
    is_local,
    is_pool_call,
    lookup_for,
    reference,
)
from rpglab.formula import tree
from rpglab.formula.evaluate import Evaluation, Scope, evaluate, mean
from rpglab.formula.functions import argument_fault, arranged
from rpglab.formula.pool_calls import pool_call_fault
from rpglab.formula.table import Lookup
from rpglab.formula.tree import Name, Node, Op, Text
from rpglab.formula.values import Column, Integers, Mask, coded, put, rounded, take


class FormulaScope(Scope):
    """The link between the formula language and the game: it answers a formula's names from an evaluator.

    It serves one formula on one occasion, in the given `rows` or in all.
    """

    def __init__(
        self, evaluator: Evaluator, formula: BoundFormula, rows: Integers | None, options: FormulaOptions
    ) -> None:
        compiled = evaluator.compiled
        source = formula.source
        self.evaluator = evaluator
        self.formula = formula
        self.rows = rows
        self.owner = compiled.classes.owning(source) if options.owner is None else options.owner
        self.stat = options.stat or (formula.feeds.name if formula.feeds else "")
        self.values = options.values or {}
        self.rounded = options.rounded and compiled.settings.round
        # The class whose level `level` stands for.
        self.scaled = self.owner if options.by_class_level else None
        if source and source.section == "abilities":
            self.scaled = compiled.abilities[source.id].scales_with
        self.strict = evaluator.strict
        self.lenient = compiled.settings.lenient
        self.half_step = compiled.half_step
        self.reads: list[Read | FunctionUse] = []

    @property
    def origin(self) -> str:  # type: ignore[override]
        """Whose dice these are. It seeds their draws, so changing it would change every saved character's rolls."""
        source = self.formula.source
        feeds = self.formula.feeds
        whose = self.owner or (source.id if source else "")
        return f"{whose}:{(feeds.name or feeds.kind) if feeds else ''}"

    def read(self, name: Name, at: Evaluation) -> Column:
        compiled = self.evaluator.compiled
        if is_local(compiled, self.formula, name.id):
            return self._read_local(name.id, at)
        quantity = reference(compiled, name.id)
        if quantity is None:
            return NOTHING  # Only a lenient ruleset gets this far, and it has warned.
        if self.scaled and quantity.kind == "level":
            quantity = Quantity("scaled", self.scaled)
        column = take(self._read_as_owner(name.id, in_context(quantity, self.owner, self.stat)), self.rows)
        return rounded(column) if self.rounded and quantity.kind == "stat" else column

    def _read_local(self, name: str, at: Evaluation) -> Column:
        if name in self.values:
            return take(self.values[name], self.rows)
        stem, _, suffix = name.rpartition(".")
        formula = self.evaluator.compiled.suffixes[suffix]
        if stem in self.values:
            value = self.values[stem]
        else:  # It is a function's argument.
            value = put(NOTHING, self.rows, at.lets[stem], self.evaluator.rows.size)
        options = FormulaOptions(stat=self.stat, values={"value": value})
        return evaluate(formula.parsed, FormulaScope(self.evaluator, formula, self.rows, options))

    def _read_as_owner(self, name: str, quantity: Quantity) -> Column:
        """A class and its abilities read the class's own replacement formulas."""
        evaluator = self.evaluator
        source = self.formula.source
        if (
            len(evaluator.rows.class_levels) > 1
            and (self.owner or source)
            and evaluator.is_replaceable(quantity)
        ):
            owners = (
                owning_classes(evaluator, source) if source and not self.owner else [(self.owner, np.True_)]
            )
            return evaluator.first_of(
                (mask, partial(self._read_preferring, owner, name, quantity)) for owner, mask in owners
            )
        return self._read_preferring(evaluator.view.preferred, name, quantity)

    def _read_preferring(self, owner: str, name: str, quantity: Quantity, _: Mask = None) -> Column:
        evaluator = self.evaluator
        if owner != evaluator.view.preferred:
            evaluator = evaluator.seen_as(evaluator.view._replace(preferred=owner))
        if evaluator.tracing:
            self.reads.append(evaluator.read_of(name, quantity))
        return evaluator.get(quantity)

    def call(self, call: Op, at: Evaluation) -> Column:
        compiled = self.evaluator.compiled
        if call.name == "using" and call.args:
            return self._using(call, at)
        if call.name == "success" and not (self.lenient and any(name_faults(compiled, self.formula))):
            return self._success(call, at)
        function = compiled.functions.get(call.name)
        if function and not (self.lenient and argument_fault(call, function.signature)):
            return self._call_function(function, call, at)
        if is_day_call(compiled, call) and not argument_fault(call, DAY_SIGNATURE):
            return self._day(call, at)
        if is_pool_call(compiled, call) and not pool_call_fault(call):
            return super().call(call, at)
        lookup = lookup_for(compiled, call)
        # As with a name, only a lenient ruleset gets here with a faulty call.
        return NOTHING if isinstance(lookup, str) else self._look_up(lookup, call, at)

    def _call_function(self, function: CompiledFunction, call: Op, at: Evaluation) -> Column:
        """A function reads the character as its caller does, but sees none of the caller's local names."""
        arguments = at.arguments_of(call, function.signature)
        inner = copy(self)
        inner.formula = replace(function.body, source=self.formula.source, feeds=self.formula.feeds)
        inner.values = {}
        inner.reads = []
        value = at.call_function(call, arguments, function.body.parsed, inner)
        if self.evaluator.tracing:
            self.reads.append(FunctionUse(call, function.body, arguments, tuple(inner.reads), value))
        return value

    def _using(self, call: Op, at: Evaluation) -> Column:
        view = self.evaluator.view
        words = [arg.value for arg in call.args[:-1] if isinstance(arg, Text)]
        abilities = [name for word in words for name in self.evaluator.compiled.abilities_called(word)]
        inner = copy(self)
        inner.evaluator = self.evaluator.seen_as(view._replace(active=view.active.union(abilities)))
        return at.within(inner).of(call.args[-1])

    def _success(self, call: Op, at: Evaluation) -> Column:
        evaluator = self.evaluator
        compiled = evaluator.compiled
        actions, *given = (put(NOTHING, self.rows, at.of(arg), evaluator.rows.size) for arg in call.args)
        inputs = dict(zip(call.words[1:], given, strict=True))
        actions = coded(actions)

        def chance(action: str, _: Mask) -> Column:
            return Attempt(compiled, find_checked_stat(compiled, action, inputs), inputs).chance(evaluator)

        options = (
            (actions.codes == code, partial(chance, action.value))
            for code, action in enumerate(actions.items)
            if isinstance(action, Text)
        )
        return take(evaluator.first_of(options), self.rows)

    def _day(self, call: Op, at: Evaluation) -> Column:
        evaluator = self.evaluator
        shape = [mean(at.of(arg), strict=self.strict) for arg in arranged(call, DAY_SIGNATURE)]
        rows = evaluator.rows if self.rows is None else evaluator.rows.only(self.rows)
        return day_damage(evaluator.over(rows), evaluator.view.active, shape)

    def _look_up(self, lookup: Lookup, call: Op, at: Evaluation) -> Column:
        varied = {
            place.key: column
            for place, column in self.evaluator.rows.variation.numbers.items()
            if isinstance(place, TableCell) and place.lookup is lookup
        }
        if not varied:
            return at.apply(call, tree.LOOKUP, [at.of(call.args[0])], lookup)
        # This is `let key = ... in if <key finds a varied cell> then <its column> else ... table(key)`. As a formula
        # it serves a rolled key too, which is rolled once.
        key = Name("#key")
        lets = dict(at.lets)
        branches: list[Node] = []
        for number, (row_key, column) in enumerate(varied.items()):
            lets[f"#cell{number}"] = take(column, self.rows)
            branches += [Op(tree.LOOKUP, (key,), lookup.marking(row_key), call.span), Name(f"#cell{number}")]
        choice = Op(tree.CHOOSE, (*branches, Op(tree.LOOKUP, (key,), lookup, call.span)), None, call.span)
        return replace(at, lets=lets).of(Op(tree.LET, (call.args[0], choice), key.id, call.span))

    def divided_by_zero(self) -> None:
        compiled = self.evaluator.compiled
        path, text = self.formula.path, self.formula.text
        message = compiled.document.located(path, f"`{text[:80]}` divides by zero. That counts as 0.")
        compiled.warnings.warn_once(("zero", path, text), message)
