"""A class's own values, and how those of several classes combine."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce
from typing import TYPE_CHECKING

import numpy as np

from rpglab.engine.evaluation.rows import NOTHING, Rows
from rpglab.engine.evaluation.stats import earliest
from rpglab.engine.evaluation.trace import Part, Read
from rpglab.engine.model.dependencies import reads_of
from rpglab.engine.model.records import NO_CLASS, EntityId, Key
from rpglab.formula.functions import some
from rpglab.formula.values import Coded, Column, Mask, take, where

if TYPE_CHECKING:
    from rpglab.engine.evaluation.evaluator import Evaluator

# From this many rows on, it pays to work a value out once for each class level, and look it up.
_TABLED_FROM = 1_000


def _setters(evaluator: Evaluator, owner: str, name: str) -> Iterator[tuple[str, Mask]]:
    """Who may give a class its value, in order: a subclass, the class itself, the defaults."""
    sites = evaluator.compiled.class_values[name]
    for setter in (*evaluator.compiled.subclasses.get(owner, ()), owner):
        if setter in sites:
            yield setter, evaluator.holds(EntityId("classes", setter)) > 0
    if owner not in sites and NO_CLASS in sites:
        yield NO_CLASS, evaluator.holds(EntityId("classes", owner)) > 0


def value_counts(evaluator: Evaluator, owner: str, name: str) -> Mask:
    """The rows in which a class is held and has the value."""
    masks = [mask for _, mask in _setters(evaluator, owner, name)]
    return reduce(np.logical_or, masks) if masks else np.False_


def _outside_reads(evaluator: Evaluator, owner: str, name: str) -> set[Key] | None:
    """What a value reads besides its class's level and place; None if it looks through `using` or `success`."""
    compiled, found, waiting, seen = evaluator.compiled, set[Key](), [name], set[str]()
    while waiting:
        seen.add(value := waiting.pop())
        for setter, site in compiled.class_values[value].items():
            if compiled.root(setter) not in (owner, NO_CLASS):
                continue
            if any(call.name in ("using", "success") for call in site.formula.calls):
                return None
            for key in reads_of(compiled, site, owner):
                if key[0] == "own":
                    waiting += [key[2]] * (key[2] not in seen)
                elif key not in (("classlevel", owner), ("classfirst", owner)):
                    found.add(key)
    return found


def _tabled(evaluator: Evaluator, owner: str, name: str) -> Column | None:
    """The value by look-up, if all else that it reads is the same in every row."""
    compiled, rows = evaluator.compiled, evaluator.rows
    if (
        rows.size < _TABLED_FROM
        or owner not in rows.class_levels
        or len({p.subclasses.get(owner) for p in rows.plans}) > 1
    ):
        return None
    outside = _outside_reads(evaluator, owner, name)
    if outside is None or any(evaluator.is_replaceable(key) for key in outside):
        return None
    shared = {key: evaluator.get(key) for key in outside}
    if any(isinstance(column, Coded) or column.ndim for column in shared.values()):
        return None
    size = 2 * int(rows.level.max()) + 2
    if size >= rows.size:
        return None
    # A search comes in many frames, which share their tables.
    key = ("tabled", owner, name, rows.plans[0].subclasses.get(owner), size, frozenset(shared.items()))
    if key not in compiled.caches:
        levels, ranks = np.divmod(np.arange(float(size)), 2)
        small = type(evaluator)(
            compiled,
            Rows(size, rows.plans[:1], np.intp(0), rows.level.max(), {owner: levels}, {owner: ranks}),
        )
        small.known |= shared
        compiled.caches[key] = small.unchecked(partial(own, owner=owner, name=name))
    return take(compiled.caches[key], evaluator.get(("place", owner)))


def place(evaluator: Evaluator, owner: str) -> Column:
    """Each row's place in a class's table: two for each level, as the first class and as a later one."""
    return (2 * evaluator.rows.class_levels[owner] + (evaluator.rows.ranks[owner] != 0)).astype(np.intp)


def own(evaluator: Evaluator, owner: str, name: str) -> Column:
    if (column := _tabled(evaluator, owner, name)) is not None:
        return column
    sites, setters = evaluator.compiled.class_values[name], _setters(evaluator, owner, name)
    return evaluator.first_of(
        (mask, partial(evaluator.evaluate, sites[setter], owner=owner)) for setter, mask in setters
    )


def combined(evaluator: Evaluator, name: str) -> Column:
    how = evaluator.compiled.combine.get(name, "sum")
    owners = (*evaluator.rows.class_levels, NO_CLASS)
    counting = [(owner, value_counts(evaluator, owner, name)) for owner in owners]
    result, seen = None, np.False_
    for owner, mask in earliest(evaluator, counting) if how == "first" else counting:
        if not some(mask):
            continue
        value = evaluator.get(key := ("own", owner, name))
        evaluator.note(Part(how, value, None, (Read(f"own.{name}", evaluator.home_of(key), key),)))
        if result is None:
            result = value
        elif how == "sum":
            result = evaluator.operate("+", result, value)
        else:
            better = value if how == "first" else where(seen, evaluator.operate("max", result, value), value)
            result = where(mask, better, result)
        if how == "max":
            seen = seen | mask
    return NOTHING if result is None else result
