"""Every legal way to divide a level among classes, as a table."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rpglab.analysis.columns import query_reads
from rpglab.analysis.search.dependence import Dependence
from rpglab.analysis.search.notes import (
    caveats,
    smaller_search,
    warn_of_abilities_out_of_reach,
    with_gate_note,
    with_progress,
)
from rpglab.analysis.search.orders import Orders
from rpglab.analysis.search.space import Space, SplitBatch, distinct_rows, space_of, with_small_ones_joined
from rpglab.engine import Query, Ruleset, evaluator_for, queries, reported
from rpglab.errors import LimitError
from rpglab.formula.values import Integers

MAX_CELLS = 80_000_000


class _SplitTable:
    """The table, gathered a batch at a time."""

    def __init__(self, space: Space, wanted: Sequence[Query], *, with_order: bool) -> None:
        self.space = space
        self.wanted = wanted
        self.with_order = with_order
        self.size = 0
        self.order_codes: dict[tuple[int, ...], int] = {}
        # Each column, in a part for each batch.
        self.firsts: list[Integers] = []
        self.orders: list[Integers] = []
        self.levels: dict[str, list[Integers]] = {name: [] for name in space.classes}
        self.values: dict[str, list[Any]] = {query.name: [] for query in wanted}

    def add(self, batch: SplitBatch) -> None:
        rows = self.space.rows(batch)
        self.size += rows.size
        self.firsts.append(batch.classes[:, 0].copy())
        for name, parts in self.levels.items():
            parts.append(np.full(rows.size, rows.class_levels.get(name, 0), dtype=np.int16))
        if self.with_order:
            orders, which = distinct_rows(batch.classes)
            taken = [tuple(number for number in order if number >= 0) for order in orders.tolist()]
            # The codes decide how the column sorts, and fewer classes come first.
            for order in sorted(taken, key=len):
                self.order_codes.setdefault(order, len(self.order_codes))
            self.orders.append(np.array([self.order_codes[order] for order in taken])[which])
        evaluator = evaluator_for(self.space.compiled, rows)
        for query in self.wanted:
            self.values[query.name].append(_packed(reported(evaluator, query)))

    def to_frame(self) -> pd.DataFrame:
        classes = self.space.classes
        values = {name: _joined(parts) for name, parts in self.values.items()}
        data: dict[str, Any] = {"first": pd.Categorical.from_codes(_joined(self.firsts), pd.Index(classes))}
        data |= {f"classlevel.{name}": _joined(parts) for name, parts in self.levels.items()}
        if self.with_order:
            texts = [" / ".join(classes[number] for number in order) for order in self.order_codes]
            name = "class order" if "order" in values else "order"
            data[name] = pd.Categorical.from_codes(_joined(self.orders), pd.Index(texts))
        table = pd.DataFrame(data | values, copy=False)
        table.attrs["labels"] = {query.name: query.label for query in self.wanted}
        return table


def _packed(values: Any) -> Any:
    """Small whole numbers in a quarter of the memory, until the table is put together."""
    fits = values.dtype == np.int64 and np.abs(values).max() <= np.iinfo(np.int16).max
    return values.astype(np.int16) if fits else values


def _joined(parts: list[Any]) -> Any:
    """One column, of full-size integers at least. It lets go of the parts, so that a table is never in memory twice."""
    column = np.concatenate([np.zeros(0, dtype=np.int64), *parts])
    parts.clear()
    return column


def splits(
    rules: Ruleset,
    *,
    level: int | None = None,
    max_classes: int | None = None,
    columns: str | Iterable[str] | None = None,
    classes: Iterable[str] | None = None,
    subclasses: Iterable[str] | None = None,
    **choices: Any,
) -> pd.DataFrame:
    """Every legal way to divide a level among classes.

    Args:
        rules: A ruleset with classes.
        level: The character level to divide. By default, the top one.
        max_classes: The most classes in one split. By default, as many as the game allows.
        columns: The stats or formulas wanted. By default, every stat of a sheet.
        classes: The only classes to use. By default, all.
        subclasses: Subclasses to use in place of their classes' default ones, one for each class at most.
        **choices: Keywords of `Ruleset.build` that every split gets, such as `stats=` and `people=`. Picks and skills
            belong to one path, and are refused.

    Returns:
        A row for each split: its `first` class, a column `classlevel.<id>` for each class, and the `columns`. There is
        also a column `order` if the order of the later classes matters. A note under the table, which is also
        `attrs["shut_out"]`, says how many splits each gate shut out.

    Raises:
        Error: If the table would be too large. `frontier` and `best` can search far more splits than can be listed.

    Example:
        >>> import rpglab
        >>> scores = {"str": 13, "int": 13}
        >>> rules = rpglab.load("srd51")
        >>> table = rpglab.splits(rules, level=2, classes=["fighter", "wizard"], stats=scores, columns="hp")
        >>> table[["first", "classlevel.fighter", "hp"]].to_numpy().tolist()
        [['fighter', 2, 16], ['wizard', 0, 10], ['fighter', 1, 14], ['wizard', 1, 12]]
    """
    orders = Orders(space_of(rules, level, max_classes, classes, subclasses, choices))
    space = orders.space
    level_columns = [f"classlevel.{name}" for name in space.classes]
    wanted = [query for query in queries(space.compiled, columns) if query.name not in level_columns]
    width = 1 + len(level_columns) + len(wanted)
    count = sum(space.counts)
    if count * width > MAX_CELLS:
        raise LimitError(
            f"This table would have {count:,} rows of {width} columns, and the limit is {MAX_CELLS:,} cells. "
            f"Use {smaller_search(space, MAX_CELLS / width)}, name fewer `columns`, "
            "or search with `frontier` or `best`."
        )
    dependence = Dependence(space)
    warn_of_abilities_out_of_reach(dependence, wanted)
    reads = [read for query in wanted for read in query_reads(space.compiled, query)]
    with_order = space.most > 2 and (orders.can_fail or dependence.depends_on_order(reads))
    table = _SplitTable(space, wanted, with_order=with_order)
    for batch in with_small_ones_joined(map(orders.legal, with_progress(space))):
        table.add(batch)
    return with_gate_note(table.to_frame(), orders, table.size, caveats(dependence, wanted))
