"""The best splits of a level, found exactly."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rpglab.analysis.key_stats import sign_of
from rpglab.analysis.search.dependence import Dependence
from rpglab.analysis.search.gates import kind_tallies
from rpglab.analysis.search.merging import TooManyStates, merged_batches
from rpglab.analysis.search.orders import Orders
from rpglab.analysis.search.space import SplitBatch, space_of
from rpglab.analysis.search.splits import caveats, most_classes_within, with_gate_note, with_progress
from rpglab.analysis.search.tallies import Tallying
from rpglab.arguments import require_whole
from rpglab.engine import (
    BoundFormula,
    Evaluator,
    Query,
    Ruleset,
    ad_hoc_formula,
    evaluator_for,
    numbers,
    queries,
    query,
    result_table,
)
from rpglab.errors import BuildError, LimitError
from rpglab.formula.functions import Numbers
from rpglab.formula.values import Integers
from rpglab.text import counted

# Below this many splits, listing them all is quicker than working out how to merge them.
MERGE_FROM = 30_000
MAX_SECONDS = 3_600
_TRIAL = 4_000


class FoundSplits(NamedTuple):
    """Distinct scores, best first, each with the simplest split that has it and how many do."""

    scores: Numbers
    splits: list[tuple[list[int], list[int]]]
    weight: Numbers


def _undominated(scores: Numbers) -> Integers:
    """Given distinct rows from best to worst, those that no other equals or beats in every column."""
    left, kept = np.arange(len(scores)), []
    while len(left):
        kept.append(left[0])
        left = left[(scores[left] > scores[left[0]]).any(axis=1)]
    return np.array(kept, dtype=np.intp)


class _SplitSearch:
    def __init__(
        self,
        orders: Orders,
        objectives: Sequence[Query],
        where: BoundFormula | None,
        keep: Callable[[Numbers], Integers],
    ) -> None:
        self.orders, self.objectives, self.where, self.keep = orders, objectives, where, keep
        self.signs = np.array([sign_of(orders.compiled, objective) or 1 for objective in objectives])
        self.found, self.legal = FoundSplits(np.zeros((0, len(objectives))), [], np.zeros(0)), 0

    def take(self, batch: SplitBatch) -> None:
        """Batches come with the fewest classes first, so the split that is kept for a score is the simplest."""
        compiled, space, batch = self.orders.compiled, self.orders.space, self.orders.legal(batch)
        self.legal += int(batch.weight.sum())
        if self.where and len(batch.classes):
            holds = numbers(
                evaluator_for(compiled, space.rows(batch)),
                partial(Evaluator.test, formula=self.where),
                self.where.text,
            )
            batch = batch.only(np.full(len(batch.classes), holds > 0))
        if not (size := len(batch.classes)):
            return
        evaluator, found = evaluator_for(compiled, space.rows(batch)), self.found
        columns = [np.full(size, numbers(evaluator, query.work, query.name)) for query in self.objectives]
        scores = np.vstack([found.scores, np.round(np.column_stack(columns), 9) * self.signs])
        order = np.lexsort(-scores.T[::-1])
        starts = np.flatnonzero(np.append(True, (np.diff(scores[order], axis=0) != 0).any(axis=1)))
        weight = np.add.reduceat(np.append(found.weight, batch.weight)[order], starts)
        kept = self.keep(scores[order[starts]])
        rows, old = order[starts[kept]], len(found.splits)
        splits = [
            found.splits[r] if r < old else (batch.classes[r - old].tolist(), batch.levels[r - old].tolist())
            for r in rows
        ]
        self.found = FoundSplits(scores[rows], splits, weight[kept])

    def _merged(self) -> list[SplitBatch] | None:
        orders, space = self.orders, self.orders.space
        dependence = Dependence(space)
        reads = [
            *(key for query in self.objectives for key in dependence.of_query(query)),
            *dependence.of_formula(self.where),
        ]
        # Tallies take the classes in the ruleset's order, which a gate or a start may not allow.
        unsettled = orders.can_fail or orders.compiled.classes.start.level > 1
        if sum(space.counts()) < MERGE_FROM or (
            unsettled and dependence.depends_on_order([*reads, *orders.reads])
        ):
            return None
        try:
            tallies = Tallying(dependence, reads).tallies + (
                kind_tallies(space, orders.kinds) if orders.can_fail else []
            )
            return [*space.batches(1), *merged_batches(space, tallies)]
        except TooManyStates:
            return None

    def _refuse_if_slow(self) -> None:
        space = self.orders.space
        if (count := sum(counts := space.counts())) < 100 * _TRIAL:
            return
        trial, seconds = _SplitSearch(Orders(space), self.objectives, self.where, self.keep), []
        for batch in islice(space.batches(counts.index(max(counts))), 3):
            batch, start = batch.only(slice(_TRIAL)), time.process_time()
            trial.take(batch)
            seconds.append((time.process_time() - start) / len(batch.classes))
        if (estimate := count * min(seconds)) > MAX_SECONDS:
            raise LimitError(
                f"These formulas tell too many partial builds apart to merge them. Trying all {count:,} splits "
                f"would take about {counted(round(estimate / 3600), 'hour')}, and the limit is one. "
                f"Use {most_classes_within(space, MAX_SECONDS / 4 / min(seconds))}."
            )

    def run(self, columns: Sequence[Query]) -> pd.DataFrame:
        space, compiled = self.orders.space, self.orders.compiled
        if (batches := self._merged()) is None:
            self._refuse_if_slow()
        for batch in with_progress(space, batches):
            self.take(batch)
        wanted, splits = (
            list({query.name: query for query in (*self.objectives, *columns)}.values()),
            self.found.splits,
        )
        parts = []
        for size in {len(classes) for classes, _ in splits}:
            rows = [row for row, (classes, _) in enumerate(splits) if len(classes) == size]
            batch = SplitBatch(
                np.array([splits[r][0] for r in rows]), np.array([splits[r][1] for r in rows]), None
            )
            part = result_table(
                evaluator_for(compiled, space.rows(batch)),
                wanted,
                {"build": [space.text(*splits[r]) for r in rows]},
            )
            parts.append(part.set_axis(rows))
        result = (
            pd.concat(parts).sort_index()
            if parts
            else pd.DataFrame(columns=["build", *(q.name for q in wanted)])
        )
        result["ties" if "ties" not in result else "tied splits"] = self.found.weight.astype(
            np.int64 if self.legal < 2**53 else float
        )
        result.attrs["labels"] = {query.name: query.label for query in wanted}
        asked = [*self.objectives, *([query(compiled, self.where.text)] if self.where else [])]
        notes = [f"None of them has `{asked[-1].name}`."] * bool(self.where and not splits) + list(
            caveats(space, asked)
        )
        return with_gate_note(result.reset_index(drop=True), self.orders, self.legal, notes)


def _searched(
    orders: Orders,
    objectives: str | Iterable[str],
    where: str | None,
    columns: str | Iterable[str],
    keep: Callable[[Numbers], Integers],
) -> pd.DataFrame:
    compiled = orders.compiled
    if objectives is None or not (wanted := queries(compiled, objectives)):
        raise BuildError("Name at least one stat or formula to make as high as possible.")
    formula = None if where is None else ad_hoc_formula(compiled, where, ("where",))
    read = [
        stat
        for name in (formula.names if formula else ())
        if (stat := compiled.names.index["stats"].by_fold.get(name.id))
    ]
    return _SplitSearch(orders, wanted, formula, keep).run(
        queries(compiled, read) + queries(compiled, columns)
    )


def frontier(
    rules: Ruleset,
    objectives: Iterable[str],
    *,
    where: str | None = None,
    level: int | None = None,
    max_classes: int | None = None,
    columns: str | Iterable[str] = (),
    classes: Iterable[str] | None = None,
    subclasses: Iterable[str] | None = None,
    **choices: Any,
) -> pd.DataFrame:
    """A row for each set of values that no legal split beats in one objective without losing in another.

    `build` is a split with the fewest classes that has those values, and `ties` is how many splits do. Higher is
    better, unless a stat says `better: lower`. The other options are those of `splits`.
    """
    orders = Orders(space_of(rules, level, max_classes, classes, subclasses, choices))
    return _searched(orders, objectives, where, columns, _undominated)


def best(
    rules: Ruleset,
    objective: str,
    *,
    where: str | None = None,
    top: int = 10,
    level: int | None = None,
    max_classes: int | None = None,
    columns: str | Iterable[str] = (),
    classes: Iterable[str] | None = None,
    subclasses: Iterable[str] | None = None,
    **choices: Any,
) -> pd.DataFrame:
    """The `top` best values of a stat or formula among the legal splits that meet `where`, as in `frontier`."""
    require_whole("top", top, least=1)
    orders = Orders(space_of(rules, level, max_classes, classes, subclasses, choices))
    return _searched(orders, objective, where, columns, lambda scores: np.arange(min(top, len(scores))))
