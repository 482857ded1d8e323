"""Every legal way to divide a level among classes, as a table."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from rpglab.analysis.noted_frame import noted
from rpglab.analysis.search.dependence import Dependence
from rpglab.analysis.search.orders import Orders
from rpglab.analysis.search.space import Space, SplitBatch, distinct_rows, space_of
from rpglab.engine import Query, Ruleset, evaluator_for, queries, reported
from rpglab.errors import LimitError, RulesetWarning

MAX_CELLS = 80_000_000


def with_progress(space: Space, batches: Sequence[SplitBatch] | None = None) -> Iterator[SplitBatch]:
    """The batches, by default all of the space's, with a progress bar if they take long."""
    every = (batch for size in range(1, space.most + 1) for batch in space.batches(size))
    total = sum(space.counts()) if batches is None else sum(len(batch.classes) for batch in batches)
    with tqdm(total=total, delay=5, mininterval=1, unit=" splits", unit_scale=True, leave=False) as bar:
        for batch in every if batches is None else batches:
            yield batch
            bar.update(len(batch.classes))


def caveats(space: Space, wanted: Sequence[Query]) -> Iterator[str]:
    """Where a split's numbers are only one of several that it could have."""
    dependence = Dependence(space)
    for query in wanted:
        reads = dependence.reach(dependence.of_query(query))
        if space.most > 2 and dependence.depends_on_order(reads):
            yield f"`{query.name}` depends on the order of the later classes, and each split was tried in one order."
        if any(
            key[0] == "stat" and key[1] in space.compiled.stats and space.compiled.stats[key[1]].entry.rolled
            for key in reads
        ):
            yield f"`{query.name}` is drawn from seed {space.resolved.seed}. Another `seed` gives other numbers."


def with_gate_note(frame: pd.DataFrame, orders: Orders, legal: int, extra: Iterable[str]) -> pd.DataFrame:
    shut_out = {gate: count for gate, count in orders.shut_out.most_common() if count}
    lines = [f"{legal:,} of {orders.total:,} splits of level {orders.space.level} are legal.", *extra]
    lines += [f"{gate}: shuts out {count:,}." for gate, count in shut_out.items()]
    if shut_out and not orders.space.resolved.stats and any(key[0] == "stat" for key in orders.all_reads):
        message = (
            f"With the default scores, gates shut out {orders.total - legal:,} of {orders.total:,} splits."
        )
        warnings.warn(f"{message} Pass `stats=` to search those too.", RulesetWarning, stacklevel=4)
    return noted(frame, "\n".join(lines), splits=orders.total, legal=legal, shut_out=shut_out)


def most_classes_within(space: Space, splits: float) -> str:
    fitting = int(np.searchsorted(np.cumsum(space.counts(), dtype=float), splits, side="right")) - 1
    return (
        f"`max_classes={fitting}`"
        if any(space.counts()[: fitting + 1])
        else "fewer `classes` or a lower `level`"
    )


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
    """A row for each legal split of a level: the `first` class, `classlevel.<id>` for each class, and the stats.

    Choices such as `stats=` and `people=` are given to every build. The column `order` is there if the order of the
    other classes matters. `attrs["shut_out"]` says how many splits each gate shut out.
    """
    orders = Orders(space_of(rules, level, max_classes, classes, subclasses, choices))
    space, compiled = orders.space, orders.compiled
    names = [f"classlevel.{name}" for name in space.classes]
    wanted = [query for query in queries(compiled, columns) if query.name not in names]
    width, count = 1 + len(names) + len(wanted), sum(space.counts())
    if count * width > MAX_CELLS:
        raise LimitError(
            f"This table would have {count:,} rows of {width} columns, and the limit is {MAX_CELLS:,} cells. "
            f"Use {most_classes_within(space, MAX_CELLS / width)}, name fewer `columns`, "
            "or search with `frontier` or `best`."
        )
    dependence = Dependence(space)
    reads = [key for query in wanted for key in dependence.of_query(query)]
    with_order = space.most > 2 and (orders.can_fail or dependence.depends_on_order(reads))
    levels, first, order = (
        np.zeros((len(names), count), dtype=np.int64),
        np.zeros(count, int),
        np.zeros(count, int),
    )
    values: dict[str, list[Any]] = {query.name: [np.zeros(0, dtype=np.int64)] for query in wanted}
    known_orders: dict[tuple[int, ...], int] = {}
    end = 0
    for batch in map(orders.legal, with_progress(space)):
        if not len(batch.classes):
            continue
        rows = np.arange(end, end := end + len(batch.classes))
        levels[batch.classes, rows[:, None]], first[rows] = batch.levels, batch.classes[:, 0]
        if with_order:
            kinds, index = distinct_rows(batch.classes)
            order[rows] = np.array(
                [known_orders.setdefault(tuple(k), len(known_orders)) for k in kinds.tolist()]
            )[index]
        evaluator = evaluator_for(compiled, space.rows(batch))
        for query in wanted:
            values[query.name].append(reported(evaluator, query))
    data: dict[str, Any] = {"first": pd.Categorical.from_codes(first[:end], pd.Index(space.classes))}
    data |= dict(zip(names, levels[:, :end], strict=True))
    if with_order:
        texts = [" / ".join(space.classes[number] for number in kind) for kind in known_orders]
        data["order" if "order" not in values else "class order"] = pd.Categorical.from_codes(
            order[:end], pd.Index(texts)
        )
    table = pd.DataFrame(data | {name: np.concatenate(values.pop(name)) for name in list(values)}, copy=False)
    table.attrs["labels"] = {query.name: query.label for query in wanted}
    return with_gate_note(table, orders, end, caveats(space, wanted))
