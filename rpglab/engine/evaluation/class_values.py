"""A class's own values, and how those of several classes combine."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce
from weakref import WeakKeyDictionary

import numpy as np

from rpglab.engine.evaluation.class_levels import earliest
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.rows import NOTHING, Rows
from rpglab.engine.model.compiled_rules import CompiledRules, Wiring
from rpglab.engine.model.dependencies import reads_of
from rpglab.engine.model.keys import NO_CLASS, EntityId, Quantity
from rpglab.engine.model.records import BoundFormula
from rpglab.formula.functions import some
from rpglab.formula.values import Coded, Column, Mask, take, where
from rpglab.reachability import reachable

# From this many rows on, it pays to work a value out once for each class level, and look it up.
_TABLED_FROM = 1_000
# A search comes as many batches of rows, which share their tables.
_TABLES: WeakKeyDictionary[CompiledRules, dict[object, Column]] = WeakKeyDictionary()
_OUTSIDE_READS: WeakKeyDictionary[Wiring, dict[tuple[str, str], list[Quantity] | None]] = WeakKeyDictionary()


def _setters(evaluator: Evaluator, owner: str, name: str) -> Iterator[tuple[BoundFormula, Mask]]:
    """The formulas that may give a class its value, in order: a subclass's, the class's own, the default."""
    formulas = evaluator.compiled.class_values[name].formulas
    for setter in (*evaluator.compiled.classes.subclasses.get(owner, ()), owner):
        if setter in formulas:
            yield formulas[setter], evaluator.holds(EntityId("classes", setter)) > 0
    if owner not in formulas and NO_CLASS in formulas:
        yield formulas[NO_CLASS], evaluator.holds(EntityId("classes", owner)) > 0


def has_value(evaluator: Evaluator, owner: str, name: str) -> Mask:
    """The rows in which a class is held and has the value."""
    masks = [mask for _, mask in _setters(evaluator, owner, name)]
    return reduce(np.logical_or, masks) if masks else np.False_


def _formulas_behind(compiled: CompiledRules, owner: str, name: str) -> list[BoundFormula]:
    """The formulas that may give a class a value, and those of its other values that they read."""

    def formulas_of(value: str) -> list[BoundFormula]:
        formulas = compiled.class_values[value].formulas
        return [formulas[setter] for setter in formulas if compiled.classes.root(setter) in (owner, NO_CLASS)]

    def values_read(value: str) -> list[str]:
        reads = (read for formula in formulas_of(value) for read in reads_of(compiled, formula, owner=owner))
        return [read.name for read in reads if read.kind == "own"]

    return [formula for value in reachable([name], values_read) for formula in formulas_of(value)]


def _outside_reads(compiled: CompiledRules, owner: str, name: str) -> list[Quantity] | None:
    """What a value reads besides its class's level and place; None if it looks through `using` or `success`."""
    known = _OUTSIDE_READS.setdefault(compiled.wiring, {})
    if (owner, name) not in known:
        formulas = _formulas_behind(compiled, owner, name)
        reads = {read for formula in formulas for read in reads_of(compiled, formula, owner=owner)}
        reads -= {Quantity("classlevel", owner), Quantity("classfirst", owner)}
        has_views = any(call.name in ("using", "success") for formula in formulas for call in formula.calls)
        known[owner, name] = None if has_views else [read for read in reads if read.kind != "own"]
    return known[owner, name]


def _shared_inputs(evaluator: Evaluator, owner: str, name: str) -> dict[Quantity, Column] | None:
    """All that a value reads from outside its class, if that is the same in every row."""
    reads = _outside_reads(evaluator.compiled, owner, name)
    if reads is None or any(evaluator.is_replaceable(read) for read in reads):
        return None
    inputs = {read: evaluator.get(read) for read in reads}
    return None if any(isinstance(column, Coded) or column.ndim for column in inputs.values()) else inputs


def _looked_up(evaluator: Evaluator, owner: str, name: str) -> Column | None:
    """The value from a table of all that it can be, or None where the rows differ in too much for that.

    A search has thousands of rows, but a class in them has only a few levels, and is either first or not. The table
    has the value for level `n` at `2n` where the class is first, and at `2n + 1` where it is not.
    """
    rows = evaluator.rows
    if rows.size < _TABLED_FROM or owner not in rows.class_levels or rows.variation.numbers:
        return None
    subclasses = {resolved.subclasses.get(owner) for resolved in rows.builds}
    top_level = rows.level.max()
    size = 2 * int(top_level) + 2
    if len(subclasses) > 1 or size >= rows.size:
        return None
    inputs = _shared_inputs(evaluator, owner, name)
    if inputs is None:
        return None

    tables = _TABLES.setdefault(evaluator.compiled, {})
    key = (owner, name, *subclasses, size, frozenset(inputs.items()))
    if key not in tables:
        levels, ranks = np.divmod(np.arange(float(size)), 2)
        small = evaluator.over(
            Rows(size, rows.builds[:1], np.intp(0), top_level, {owner: levels}, {owner: ranks})
        )
        # A class's values read each other, so its tables are made with one memory.
        small.memory = evaluator.memory.of_tables.setdefault(owner, small.memory)
        for quantity, column in inputs.items():
            small.assume(quantity, column)
        table = small.unchecked(partial(Evaluator.get, quantity=Quantity("own", name, owner)))
        # Most classes have 0 of most values, and then there is nothing to look up.
        tables[key] = table if isinstance(table, Coded) or some(table) else NOTHING
    if tables[key] is NOTHING:
        return NOTHING
    return take(tables[key], evaluator.get(Quantity("place", owner)))


def place_in_table(evaluator: Evaluator, owner: str) -> Column:
    return (2 * evaluator.rows.class_levels[owner] + (evaluator.rows.ranks[owner] != 0)).astype(np.intp)


def own_value(evaluator: Evaluator, owner: str, name: str) -> Column:
    """One class's value, or 0 where the class is not held."""
    column = _looked_up(evaluator, owner, name)
    if column is not None:
        return column
    setters = _setters(evaluator, owner, name)
    return evaluator.first_of(
        (mask, partial(evaluator.evaluate, formula, owner=owner)) for formula, mask in setters
    )


def _summed(evaluator: Evaluator, name: str) -> Column:
    """A row that lacks the value adds 0, so unless the steps are traced there is no need to ask which have it."""
    formulas = evaluator.compiled.class_values[name].formulas
    subclasses = evaluator.compiled.classes.subclasses
    total = NOTHING
    for owner in (*evaluator.rows.class_levels, NO_CLASS):
        if formulas.keys().isdisjoint((NO_CLASS, owner, *subclasses.get(owner, ()))):
            continue
        # A column from a table is not kept: looking it up again is quicker than finding memory for all of them.
        value = _looked_up(evaluator, owner, name)
        if value is None:
            value = evaluator.get(Quantity("own", name, owner))
        if value is not NOTHING:
            total = value if total is NOTHING else evaluator.operate("+", total, value)
    return total


def combined_value(evaluator: Evaluator, name: str) -> Column:
    """The sum of the classes' values, or the highest, or the earliest class's."""
    how = evaluator.compiled.class_values[name].combine
    if how == "sum" and not evaluator.tracing:
        return _summed(evaluator, name)
    owners = [
        (owner, has_value(evaluator, owner, name)) for owner in (*evaluator.rows.class_levels, NO_CLASS)
    ]
    if how == "first":
        owners = earliest(evaluator, owners)
    result = None
    has_one = np.False_
    for owner, mask in owners:
        if not some(mask):
            continue
        value = evaluator.note_read(how, f"own.{name}", Quantity("own", name, owner))
        if result is None:
            result = value
        elif how == "sum":
            result = evaluator.operate("+", result, value)
        elif how == "first":
            result = where(mask, value, result)
        else:
            # Until a row has a value, its 0 is none, and must not beat a negative one.
            result = where(mask, where(has_one, evaluator.operate("max", result, value), value), result)
        if how == "max":
            has_one = has_one | mask
    return NOTHING if result is None else result
