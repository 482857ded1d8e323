"""Which modifiers apply to a stat in each row, and what they come to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial, reduce
from typing import TypeAlias

import numpy as np

from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.memory import Part
from rpglab.engine.evaluation.rows import NOTHING, ONE
from rpglab.engine.model.keys import Quantity
from rpglab.engine.model.records import CompiledModifier
from rpglab.formula.evaluate import each_item, mean
from rpglab.formula.functions import Numbers, every, some
from rpglab.formula.symbols import repeated
from rpglab.formula.values import Coded, Column, Mask, where

# A modifier, and how many times it counts in each row.
HeldModifier: TypeAlias = tuple[CompiledModifier, Numbers]
_HUNDRED = np.float64(100)


def times_counted(evaluator: Evaluator, modifier: CompiledModifier) -> Numbers:
    """How many times one of the ruleset's modifiers counts, before its `when` is asked."""
    classes = evaluator.compiled.classes
    source = modifier.source
    times = evaluator.holds(source)
    if modifier.is_effect and evaluator.compiled.abilities[source.id].uses:
        uses = mean(evaluator.get(Quantity("uses", source.id)), strict=evaluator.strict)
        return times * evaluator.operate(">", uses, NOTHING)
    if (
        source.section == "classes"
        and source.id in classes.subclasses
        and "modifiers" in classes.multi.first_only
    ):
        return evaluator.get(Quantity("classfirst", source.id))
    return times


def held_modifiers(
    evaluator: Evaluator, targets: Iterable[str], kinds: tuple[str, ...], section: str = ""
) -> Iterator[HeldModifier]:
    """The modifiers of these kinds that some row may have: the ruleset's and the builds' own, or one section's."""
    for target in targets:
        for modifier in evaluator.compiled.modifiers.get(target, ()):
            source = modifier.source
            is_wanted = (
                modifier.kind in kinds and source in evaluator.possible and section in ("", source.section)
            )
            if is_wanted and (not modifier.is_effect or source.id in evaluator.view.active):
                yield modifier, times_counted(evaluator, modifier)
        for number, modifier in evaluator.rows.modifiers.get(target, ()):
            if modifier.kind in kinds and not section:
                yield modifier, ONE * evaluator.rows.following([number])


def apply_modifier(
    evaluator: Evaluator, modifier: CompiledModifier, times: Numbers, stat: str
) -> tuple[Mask, Column]:
    """The rows to which a modifier applies, and what it comes to there."""
    mask = times != 0
    if modifier.when and some(mask):
        times = times * evaluator.test(modifier.when, mask, stat=stat)
        mask = times != 0
    if not some(mask):
        return mask, NOTHING
    amount = evaluator.evaluate(modifier.amount, mask, role=modifier.kind, stat=stat)
    if modifier.kind == "set":
        times = np.minimum(times, 1)
    # The failure of a `when` has made `times` NaN, which is not 1 and so passes into the amount.
    if every(times == mask):
        return mask, amount
    evaluator.note(Part("times", times))
    if isinstance(amount, Coded):
        return mask, each_item(repeated, [amount, times], strict=evaluator.strict)
    return mask, evaluator.operate("*", amount, times)


def highest_set(evaluator: Evaluator, stat: str, setters: Iterable[HeldModifier]) -> tuple[Mask, Column]:
    """The rows in which a modifier sets a stat's base, and the highest that any sets it to."""
    covered = np.False_
    best = NOTHING
    for modifier, times in setters:
        mask, value = apply_modifier(evaluator, modifier, times, stat)
        wins = mask
        if some(mask & covered):
            old = mean(best, strict=evaluator.strict)
            new = mean(value, strict=evaluator.strict)
            wins = mask & (~covered | (new > old) | np.isnan(new))
        covered = covered | mask
        best = where(wins, value, best)
    return covered, best


def with_modifiers(evaluator: Evaluator, stat: str, value: Column, targets: tuple[str, ...]) -> Column:
    """A value with every `add` added, and then raised by the sum of every `percent`."""
    percents = []
    for modifier, times in held_modifiers(evaluator, targets, ("add", "percent")):
        mask, amount = apply_modifier(evaluator, modifier, times, stat)
        if not some(mask):
            continue
        if modifier.kind == "add":
            value = evaluator.operate("+", value, amount)
        else:
            percents.append(amount)
    if not percents:
        return value
    total = reduce(partial(evaluator.operate, "+"), percents, _HUNDRED)
    return evaluator.operate("*", value, evaluator.operate("/", total, _HUNDRED))
