"""The best splits of a level, found exactly."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from rpglab.analysis.key_stats import sign_of
from rpglab.analysis.search.dependence import Dependence
from rpglab.analysis.search.gates import kind_tallies
from rpglab.analysis.search.merging import TooManyStates, merged_batches
from rpglab.analysis.search.notes import caveats, smaller_search, with_gate_note, with_progress
from rpglab.analysis.search.orders import Orders
from rpglab.analysis.search.space import SplitBatch, space_of
from rpglab.analysis.search.tallies import Tallying
from rpglab.arguments import require_whole
from rpglab.engine import (
    BoundFormula,
    Evaluator,
    Query,
    Ruleset,
    ad_hoc_formula,
    evaluator_for,
    number_column,
    passes,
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
# The time of a long search is estimated from this many splits.
_TRIAL = 4_000

# Given distinct rows of scores from best to worst, the numbers of those that are worth keeping.
Keeper: TypeAlias = Callable[[Numbers], Integers]


class Split(NamedTuple):
    """One row of a batch: its classes' numbers in the order taken, and the levels of each."""

    classes: list[int]
    levels: list[int]


class FoundSplits(NamedTuple):
    """Distinct scores, best first, each with the simplest split that has it and how many do."""

    scores: Numbers
    splits: list[Split]
    weight: Numbers


def _undominated(scores: Numbers) -> Integers:
    """Keeps the rows that no other equals or beats in every column."""
    left = np.arange(len(scores))
    kept = []
    while len(left):
        kept.append(left[0])
        left = left[(scores[left] > scores[left[0]]).any(axis=1)]
    return np.array(kept, dtype=np.intp)


class _SplitSearch:
    """Goes through a space a batch at a time, and holds only the scores that `keep` picks from all so far."""

    def __init__(
        self, orders: Orders, objectives: Sequence[Query], where: BoundFormula | None, keep: Keeper
    ) -> None:
        self.orders = orders
        self.space = orders.space
        self.compiled = orders.compiled
        self.objectives = objectives
        self.where = where
        self.keep = keep
        # A score is an objective turned so that higher is better.
        self.signs = np.array([sign_of(self.compiled, objective) or 1 for objective in objectives])
        self.found = FoundSplits(np.zeros((0, len(objectives))), [], np.zeros(0))
        self.legal = 0

    def _evaluator(self, batch: SplitBatch) -> Evaluator:
        return evaluator_for(self.compiled, self.space.rows(batch))

    def take(self, batch: SplitBatch) -> None:
        """Batches come with the fewest classes first, so the split that is kept for a score is the simplest."""
        batch = self.orders.legal(batch)
        self.legal += int(batch.weight.sum())
        if self.where and len(batch.classes):
            batch = batch.only(np.full(len(batch.classes), passes(self._evaluator(batch), self.where)))
        if not len(batch.classes):
            return
        evaluator = self._evaluator(batch)
        columns = [number_column(evaluator, objective.work, objective.name) for objective in self.objectives]
        earlier = self.found
        scores = np.vstack([earlier.scores, np.round(np.column_stack(columns), 9) * self.signs])

        best_first = np.lexsort(-scores.T[::-1])
        is_new_score = np.append(True, (np.diff(scores[best_first], axis=0) != 0).any(axis=1))
        starts = np.flatnonzero(is_new_score)
        weight = np.add.reduceat(np.append(earlier.weight, batch.weight)[best_first], starts)
        kept = self.keep(scores[best_first[starts]])
        rows = best_first[starts[kept]]

        def split_in(row: int) -> Split:
            if row < len(earlier.splits):
                return earlier.splits[row]
            row -= len(earlier.splits)
            return Split(batch.classes[row].tolist(), batch.levels[row].tolist())

        self.found = FoundSplits(scores[rows], [split_in(row) for row in rows], weight[kept])

    def _merged_batches(self, dependence: Dependence) -> list[SplitBatch] | None:
        """One split for each kind that the formulas and gates can tell apart; or None, if all must be tried."""
        orders = self.orders
        if sum(self.space.counts()) < MERGE_FROM:
            return None
        reads = [read for objective in self.objectives for read in dependence.of_query(objective)]
        reads += dependence.of_formula(self.where)
        # Tallies take the classes in the ruleset's order, which a gate or a start may not allow.
        may_be_reordered = orders.can_fail or self.compiled.classes.start.level > 1
        if may_be_reordered and dependence.depends_on_order([*reads, *orders.reads]):
            return None
        try:
            tallies = Tallying(dependence, reads).tallies
            if orders.can_fail:
                tallies += kind_tallies(self.space, orders.kinds)
            return [*self.space.batches(1), *merged_batches(self.space, tallies)]
        except TooManyStates:
            return None

    def _refuse_if_slow(self) -> None:
        counts = self.space.counts()
        if sum(counts) < 100 * _TRIAL:
            return
        trial = _SplitSearch(Orders(self.space), self.objectives, self.where, self.keep)
        timings = []
        for batch in islice(self.space.batches(counts.index(max(counts))), 3):
            part = batch.only(slice(_TRIAL))
            start = time.process_time()
            trial.take(part)
            timings.append((time.process_time() - start) / len(part.classes))
        seconds_each = min(timings)
        if sum(counts) * seconds_each > MAX_SECONDS:
            hours = round(sum(counts) * seconds_each / 3600)
            raise LimitError(
                f"These formulas tell too many partial builds apart to merge them. Trying all {sum(counts):,} splits "
                f"would take about {counted(hours, 'hour')}, and the limit is one. "
                f"Use {smaller_search(self.space, MAX_SECONDS / 4 / seconds_each)}."
            )

    def _table(self, wanted: Sequence[Query]) -> pd.DataFrame:
        """The splits that were kept, worked out again with all the wanted columns."""
        by_size: dict[int, dict[int, Split]] = defaultdict(dict)
        for row, split in enumerate(self.found.splits):
            by_size[len(split.classes)][row] = split
        parts = []
        for splits in by_size.values():
            classes, levels = zip(*splits.values(), strict=True)
            evaluator = self._evaluator(SplitBatch(np.array(classes), np.array(levels), None))
            texts = [self.space.text(*split) for split in splits.values()]
            parts.append(result_table(evaluator, wanted, {"build": texts}).set_axis(list(splits)))
        table = pd.DataFrame(columns=["build", *(each.name for each in wanted)])
        if parts:
            table = pd.concat(parts).sort_index()
        # Beyond this, a float no longer counts exactly, and must not pass for a whole number.
        ties = self.found.weight.astype(np.int64 if self.legal < 2**53 else float)
        table["tied splits" if "ties" in table else "ties"] = ties
        table.attrs["labels"] = {each.name: each.label for each in wanted}
        return table.reset_index(drop=True)

    def run(self, columns: Sequence[Query]) -> pd.DataFrame:
        dependence = Dependence(self.space)
        batches = self._merged_batches(dependence)
        if batches is None:
            self._refuse_if_slow()
        for batch in with_progress(self.space, batches):
            self.take(batch)
        table = self._table(list({each.name: each for each in (*self.objectives, *columns)}.values()))

        asked = list(self.objectives)
        notes = []
        if self.where:
            asked.append(query(self.compiled, self.where.text))
            if not self.found.splits:
                notes.append(f"None of them has `{asked[-1].name}`.")
        return with_gate_note(table, self.orders, self.legal, [*notes, *caveats(dependence, asked)])


def _search(
    orders: Orders,
    objectives: str | Iterable[str],
    where: str | None,
    columns: str | Iterable[str],
    keep: Keeper,
) -> pd.DataFrame:
    compiled = orders.compiled
    wanted = [] if objectives is None else queries(compiled, objectives)
    if not wanted:
        raise BuildError("Name at least one stat or formula to make as high as possible.")
    condition = None if where is None else ad_hoc_formula(compiled, where, ("where",))
    stats = compiled.names.index["stats"].by_fold
    in_condition = [stats[name.id] for name in condition.names if name.id in stats] if condition else []
    return _SplitSearch(orders, wanted, condition, keep).run(
        queries(compiled, in_condition) + queries(compiled, columns)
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
    """The splits of a level that no other beats in one objective without losing in another. The search is exact.

    Args:
        rules: A ruleset with classes.
        objectives: Stats or formulas. Higher is better, unless a stat says `better: lower`.
        where: A condition that a split must meet, such as `"hp >= 100"`.
        level: The character level to divide. By default, the top one.
        max_classes: The most classes in one split. By default, as many as the game allows.
        columns: Further stats or formulas to show.
        classes: The only classes to use. By default, all.
        subclasses: Subclasses to use in place of their classes' default ones, one for each class at most.
        **choices: Keywords of `Ruleset.build` that every split gets, such as `stats=` and `people=`.

    Returns:
        A row for each unbeaten set of values, for `plots.frontier`. `build` is a split with the fewest classes that has
        those values, and `ties` is how many splits do. A note under the table says what the gates shut out.

    Raises:
        Error: If the search would take more than an hour. The message gives a `max_classes` that would not.

    Example:
        >>> import rpglab
        >>> options = {"level": 2, "classes": ["fighter", "wizard"], "stats": {"str": 13, "int": 13}}
        >>> table = rpglab.frontier(rpglab.load("srd51"), ["hp", "caster"], **options)
        >>> table[["build", "hp", "caster"]].to_numpy().tolist()
        [['Fighter 2', 16, 0], ['Fighter 1 / Wizard 1', 14, 1], ['Wizard 2', 10, 2]]
    """
    orders = Orders(space_of(rules, level, max_classes, classes, subclasses, choices))
    return _search(orders, objectives, where, columns, _undominated)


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
    """The splits of a level with the best values of one stat or formula. The search is exact.

    Args:
        rules: A ruleset with classes.
        objective: A stat or a formula. Higher is better, unless a stat says `better: lower`.
        where: A condition that a split must meet, such as `"caster >= 9"`.
        top: How many distinct values to give.
        level: The character level to divide. By default, the top one.
        max_classes: The most classes in one split. By default, as many as the game allows.
        columns: Further stats or formulas to show.
        classes: The only classes to use. By default, all.
        subclasses: Subclasses to use in place of their classes' default ones, one for each class at most.
        **choices: Keywords of `Ruleset.build` that every split gets, such as `stats=` and `people=`.

    Returns:
        A row for each value, the best first. `build` is a split with the fewest classes that has it, and `ties` is how
        many splits do. A note under the table says what the gates shut out.

    Raises:
        Error: If the search would take more than an hour. The message gives a `max_classes` that would not.

    Example:
        >>> import rpglab
        >>> options = {"level": 2, "classes": ["fighter", "wizard"], "stats": {"str": 13, "int": 13}}
        >>> rpglab.best(rpglab.load("srd51"), "hp", where="caster >= 1", **options).loc[0, "build"]
        'Fighter 1 / Wizard 1'
    """
    require_whole("top", top, least=1)
    orders = Orders(space_of(rules, level, max_classes, classes, subclasses, choices))
    return _search(orders, objective, where, columns, lambda scores: np.arange(min(top, len(scores))))
