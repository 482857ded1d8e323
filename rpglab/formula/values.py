"""A column: what a formula gives for many rows at once."""

from __future__ import annotations

import math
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


# A value for each row: `Numbers`, or `Coded` if there may be rolls or text among them.
Column: TypeAlias = Any


def single(node: Node) -> Column:
    """The column that has the same value in every row."""
    return np.float64(node.value) if isinstance(node, Number) else Coded(np.intp(0), (node,))


def coded(column: Column) -> Coded:
    """Any column as its distinct values and a code for each row."""
    if isinstance(column, Coded):
        return column
    if np.ndim(column) == 0:
        return Coded(np.intp(0), (Number(float(column)),))
    values, codes = np.unique(column, return_inverse=True)
    return Coded(codes, tuple(map(Number, values.tolist())))


def item(column: Column, row: int = 0) -> Node:
    """The number, text or roll in one row."""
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
    """As `np.where`, for columns of any kind."""
    if mask is np.True_ or every(mask):
        return yes
    if not some(mask):
        return no
    if not isinstance(yes, Coded) and not isinstance(no, Coded):
        return np.where(mask, yes, no)
    yes, no = coded(yes), coded(no)
    return Coded(np.where(mask, yes.codes, no.codes + len(yes.items)), yes.items + no.items)


def put(column: Column, rows: Integers | None, values: Column, size: int) -> Column:
    """A copy of the column with the given rows replaced."""
    if rows is None:
        return values
    if isinstance(column, Coded) or isinstance(values, Coded):
        old, new = coded(column), coded(values)
        return Coded(put(old.codes, rows, new.codes + len(old.items), size), old.items + new.items)
    result = np.full(size, column)
    result[rows] = values
    return result


def _combinations(columns: Sequence[Coded]) -> tuple[Integers, Integers]:
    """A row for each distinct combination of the columns' values, and the number of each row's combination."""
    joint = columns[0].codes
    count = len(columns[0].items)
    for column in columns[1:]:
        if count * len(column.items) > 2**60:
            # The codes would overflow, so they are numbered afresh without gaps.
            joint = np.unique(joint, return_inverse=True)[1]
            count = len(joint)
        joint = joint * len(column.items) + column.codes
        count *= len(column.items)
    _, examples, codes = np.unique(joint, return_index=True, return_inverse=True)
    return examples, codes


def _items_in(column: Coded, rows: Integers) -> list[Node]:
    if not np.ndim(column.codes):
        return [item(column)] * len(rows)
    return [column.items[code] for code in column.codes[rows].tolist()]


def by_item(work: Callable[[tuple[Node, ...]], Node], columns: Sequence[Column]) -> Column:
    """Apply a function of nodes once for each distinct combination of the columns' values."""
    parts = [coded(column) for column in columns]
    varying = [part for part in parts if np.ndim(part.codes)]
    if not varying:
        return single(work(tuple(item(part) for part in parts)))
    examples, codes = _combinations(varying)
    results = [work(args) for args in zip(*(_items_in(part, examples) for part in parts), strict=True)]
    numbers = [result.value for result in results if isinstance(result, Number)]
    if len(numbers) == len(results):
        return np.array(numbers, dtype=float)[codes]
    distinct = {node: code for code, node in enumerate(dict.fromkeys(results))}
    return Coded(np.array([distinct[node] for node in results])[codes], tuple(distinct))


def first_failure(column: Column) -> int | None:
    """The first row that could not be worked out."""
    if isinstance(column, Coded):
        is_failure = [isinstance(each, Number) and math.isnan(each.value) for each in column.items]
        failed = np.array(is_failure)[column.codes]
    else:
        failed = np.isnan(column)
    return int(np.argmax(failed)) if some(failed) else None


def rounded(column: Column) -> Column:
    """Numbers rounded half away from zero. Rolls and text stay as they are."""
    if not isinstance(column, Coded):
        return round_half_away(column)
    items = (
        Number(float(round_half_away(each.value))) if isinstance(each, Number) else each
        for each in column.items
    )
    return Coded(column.codes, tuple(items))
