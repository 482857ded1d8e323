"""A column: what a formula gives for many rows at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from rpglab.formula.functions import every, round_half_away, some
from rpglab.formula.tree import Node, Number

# A numpy array of booleans or of row numbers, or one numpy value that holds for all rows.
Mask: TypeAlias = Any
Integers: TypeAlias = Any


@dataclass(frozen=True, slots=True)
class Coded:
    """A column with rolls or text in it. Each distinct value stands once, and is worked on once."""

    codes: Integers
    items: tuple[Node, ...]


# Numbers, or Coded.
Column: TypeAlias = Any


def single(node: Node) -> Column:
    """The column that has the same value in every row."""
    return np.float64(node.value) if isinstance(node, Number) else Coded(np.intp(0), (node,))


def coded(column: Column) -> Coded:
    if isinstance(column, Coded):
        return column
    if np.ndim(column) == 0:
        return Coded(np.intp(0), (Number(float(column)),))
    values, codes = np.unique(column, return_inverse=True)
    return Coded(codes, tuple(map(Number, values.tolist())))


def item(column: Column, row: int = 0) -> Node:
    if isinstance(column, Coded):
        return column.items[int(take(column.codes, row))]
    return Number(float(take(column, row)))


def take(column: Column, rows: Integers | None) -> Column:
    """The given rows of a column, or all for None."""
    if rows is None:
        return column
    if isinstance(column, Coded):
        return Coded(take(column.codes, rows), column.items)
    return column.take(rows) if getattr(column, "ndim", 0) else column


def where(mask: Mask, yes: Column, no: Column) -> Column:
    if mask is np.True_ or every(mask):
        return yes
    if not some(mask):
        return no
    if not isinstance(yes, Coded) and not isinstance(no, Coded):
        return np.where(mask, yes, no)
    a, b = coded(yes), coded(no)
    return Coded(np.where(mask, a.codes, b.codes + len(a.items)), a.items + b.items)


def put(column: Column, rows: Integers | None, values: Column, size: int) -> Column:
    """A copy of the column with the given rows replaced."""
    if rows is None:
        return values
    if isinstance(column, Coded) or isinstance(values, Coded):
        a, b = coded(column), coded(values)
        return Coded(put(a.codes, rows, b.codes + len(a.items), size), a.items + b.items)
    result = np.full(size, column)
    result[rows] = values
    return result


def by_item(work: Callable[[tuple[Node, ...]], Node], columns: Sequence[Column]) -> Column:
    """Apply a function of nodes once for each distinct combination of the columns' values."""
    parts = [coded(column) for column in columns]
    varying = [part for part in parts if np.ndim(part.codes)]
    if not varying:
        return single(work(tuple(item(part) for part in parts)))
    joint, count = varying[0].codes, len(varying[0].items)
    for part in varying[1:]:
        if count * len(part.items) > 2**60:
            joint, count = np.unique(joint, return_inverse=True)[1], len(joint)
        joint, count = joint * len(part.items) + part.codes, count * len(part.items)
    _, examples, codes = np.unique(joint, return_index=True, return_inverse=True)
    chosen = [
        [part.items[code] for code in part.codes[examples].tolist()]
        if np.ndim(part.codes)
        else [item(part)] * len(examples)
        for part in parts
    ]
    results = [work(args) for args in zip(*chosen, strict=True)]
    if len(numbers := [r.value for r in results if isinstance(r, Number)]) == len(results):
        return np.array(numbers, dtype=float)[codes]
    distinct = {node: code for code, node in enumerate(dict.fromkeys(results))}
    return Coded(np.array([distinct[node] for node in results])[codes], tuple(distinct))


def first_failure(column: Column) -> int | None:
    """The first row that could not be worked out."""
    if isinstance(column, Coded):
        failed = np.array([isinstance(i, Number) and i.value != i.value for i in column.items])[column.codes]
    else:
        failed = np.isnan(column)
    return int(np.argmax(failed)) if some(failed) else None


def rounded(column: Column) -> Column:
    """Numbers rounded half away from zero. Rolls and text stay as they are."""
    if not isinstance(column, Coded):
        return round_half_away(column)
    items = (Number(float(round_half_away(i.value))) if isinstance(i, Number) else i for i in column.items)
    return Coded(column.codes, tuple(items))
