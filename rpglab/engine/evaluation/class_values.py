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
from rpglab.engine.model.records import NO_CLASS, Key, Source
from rpglab.formula.functions import some
from rpglab.formula.values import Coded, Column, Mask, take, where

if TYPE_CHECKING:
    from rpglab.engine.evaluation.evaluator import Frame

# From this many rows on, it pays to work a value out once for each class level, and look it up.
_TABLED_FROM = 1_000


def _setters(frame: Frame, owner: str, name: str) -> Iterator[tuple[str, Mask]]:
    """Who may give a class its value, in order: a subclass, the class itself, the defaults."""
    sites = frame.book.class_values[name]
    for setter in (*frame.book.subclasses.get(owner, ()), owner):
        if setter in sites:
            yield setter, frame.holds(Source("classes", setter)) > 0
    if owner not in sites and NO_CLASS in sites:
        yield NO_CLASS, frame.holds(Source("classes", owner)) > 0


def value_counts(frame: Frame, owner: str, name: str) -> Mask:
    """The rows in which a class is held and has the value."""
    masks = [mask for _, mask in _setters(frame, owner, name)]
    return reduce(np.logical_or, masks) if masks else np.False_


def _outside_reads(frame: Frame, owner: str, name: str) -> set[Key] | None:
    """What a value reads besides its class's level and place; None if it looks through `using` or `success`."""
    book, found, waiting, seen = frame.book, set[Key](), [name], set[str]()
    while waiting:
        seen.add(value := waiting.pop())
        for setter, site in book.class_values[value].items():
            if book.root(setter) not in (owner, NO_CLASS):
                continue
            if any(call.name in ("using", "success") for call in site.formula.calls):
                return None
            for key in reads_of(book, site, owner):
                if key[0] == "own":
                    waiting += [key[2]] * (key[2] not in seen)
                elif key not in (("classlevel", owner), ("classfirst", owner)):
                    found.add(key)
    return found


def _tabled(frame: Frame, owner: str, name: str) -> Column | None:
    """The value by look-up, if all else that it reads is the same in every row."""
    book, rows = frame.book, frame.rows
    if (
        rows.size < _TABLED_FROM
        or owner not in rows.class_levels
        or len({p.subclasses.get(owner) for p in rows.plans}) > 1
    ):
        return None
    outside = _outside_reads(frame, owner, name)
    if outside is None or any(frame.is_replaceable(key) for key in outside):
        return None
    shared = {key: frame.get(key) for key in outside}
    if any(isinstance(column, Coded) or column.ndim for column in shared.values()):
        return None
    size = 2 * int(rows.level.max()) + 2
    if size >= rows.size:
        return None
    # A search comes in many frames, which share their tables.
    key = ("tabled", owner, name, rows.plans[0].subclasses.get(owner), size, frozenset(shared.items()))
    if key not in book.caches:
        levels, ranks = np.divmod(np.arange(float(size)), 2)
        small = type(frame)(
            book, Rows(size, rows.plans[:1], np.intp(0), rows.level.max(), {owner: levels}, {owner: ranks})
        )
        small.known |= shared
        book.caches[key] = small.unchecked(partial(own, owner=owner, name=name))
    return take(book.caches[key], frame.get(("place", owner)))


def place(frame: Frame, owner: str) -> Column:
    """Each row's place in a class's table: two for each level, as the first class and as a later one."""
    return (2 * frame.rows.class_levels[owner] + (frame.rows.ranks[owner] != 0)).astype(np.intp)


def own(frame: Frame, owner: str, name: str) -> Column:
    if (column := _tabled(frame, owner, name)) is not None:
        return column
    sites, setters = frame.book.class_values[name], _setters(frame, owner, name)
    return frame.first_of(
        (mask, partial(frame.evaluate, sites[setter], owner=owner)) for setter, mask in setters
    )


def combined(frame: Frame, name: str) -> Column:
    how = frame.book.combine.get(name, "sum")
    owners = (*frame.rows.class_levels, NO_CLASS)
    counting = [(owner, value_counts(frame, owner, name)) for owner in owners]
    result, seen = None, np.False_
    for owner, mask in earliest(frame, counting) if how == "first" else counting:
        if not some(mask):
            continue
        value = frame.get(key := ("own", owner, name))
        frame.note(Part(how, value, None, (Read(f"own.{name}", frame.home_of(key), key),)))
        if result is None:
            result = value
        elif how == "sum":
            result = frame.operate("+", result, value)
        else:
            better = value if how == "first" else where(seen, frame.operate("max", result, value), value)
            result = where(mask, better, result)
        if how == "max":
            seen = seen | mask
    return NOTHING if result is None else result
