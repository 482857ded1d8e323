"""Goes through the splits of a level in the quickest way that is exact, and keeps the best."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from rpglab.analysis.columns import query_reads
from rpglab.analysis.key_stats import sign_of
from rpglab.analysis.search.contenders import class_parts, contending_caps, within_caps
from rpglab.analysis.search.dependence import Dependence
from rpglab.analysis.search.gates import kind_tallies
from rpglab.analysis.search.growing import TooManyStates
from rpglab.analysis.search.merging import merged_batches
from rpglab.analysis.search.notes import (
    caveats,
    not_searched,
    smaller_search,
    warn_of_abilities_out_of_reach,
    with_gate_note,
    with_progress,
)
from rpglab.analysis.search.orders import Orders
from rpglab.analysis.search.space import SplitBatch
from rpglab.analysis.search.tallies import Tallying
from rpglab.engine import (
    BoundFormula,
    Evaluator,
    Quantity,
    Query,
    evaluator_for,
    number_column,
    passes,
    query,
    result_table,
)
from rpglab.errors import LimitError
from rpglab.formula.functions import Numbers
from rpglab.formula.values import Integers
from rpglab.text import counted

# Below this many splits, listing them all is quicker than working out how to merge them.
MERGE_FROM = 30_000
# Below this level, merging them all is quicker than finding out which can be the best.
CONTEND_FROM = 40
MAX_SECONDS = 3_600
# A refusal suggests a search that takes no longer than this.
_QUICK_SECONDS = 20
# The time of a long search is estimated from this many splits.
_TRIAL = 4_000


class SplitRow(NamedTuple):
    """One row of a batch: its classes' numbers in the order taken, and the levels of each."""

    classes: list[int]
    levels: list[int]


class FoundSplits(NamedTuple):
    """Distinct scores, best first, each with the simplest split that has it and how many do."""

    scores: Numbers
    splits: list[SplitRow]
    weight: Numbers


def _undominated(scores: Numbers) -> Integers:
    """Of distinct rows from best to worst, the numbers of those that no other equals or beats in every column."""
    if scores.shape[1] == 2:
        # The first column only falls, so a row must beat all before it in the second.
        best_before = np.maximum.accumulate(np.append(-np.inf, scores[:-1, 1]))
        return np.flatnonzero(scores[:, 1] > best_before)
    left = np.arange(len(scores))
    kept = []
    while len(left):
        kept.append(left[0])
        left = left[(scores[left] > scores[left[0]]).any(axis=1)]
    return np.array(kept, dtype=np.intp)


class SplitSearch:
    """Goes through a space a batch at a time, and holds only the `top` best scores so far, or else the unbeaten."""

    def __init__(
        self, orders: Orders, objectives: Sequence[Query], where: BoundFormula | None, top: int | None
    ) -> None:
        self.orders = orders
        self.space = orders.space
        self.compiled = orders.compiled
        self.objectives = objectives
        self.where = where
        self.top = top
        # A score is an objective turned so that higher is better.
        self.signs = np.array([sign_of(self.compiled, objective) or 1 for objective in objectives])
        self.found = FoundSplits(np.zeros((0, len(objectives))), [], np.zeros(0))
        self.legal = 0

    def _evaluator(self, batch: SplitBatch) -> Evaluator:
        return evaluator_for(self.compiled, self.space.rows(batch))

    def _count_legal(self, batch: SplitBatch) -> SplitBatch:
        legal = self.orders.legal(batch)
        self.legal += int(legal.weight.sum())
        return legal

    def take(self, batch: SplitBatch) -> None:
        """Batches come with the fewest classes first, so the split that is kept for a score is the simplest."""
        batch = self._count_legal(batch)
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
        kept = np.arange(min(self.top, len(starts))) if self.top else _undominated(scores[best_first[starts]])
        rows = best_first[starts[kept]]

        def split_in(row: int) -> SplitRow:
            if row < len(earlier.splits):
                return earlier.splits[row]
            row -= len(earlier.splits)
            return SplitRow(batch.classes[row].tolist(), batch.levels[row].tolist())

        self.found = FoundSplits(scores[rows], [split_in(row) for row in rows], weight[kept])

    def _trial(self, top: int | None) -> SplitSearch:
        """The same search, whose splits are not counted in this one's note."""
        return SplitSearch(Orders(self.space), self.objectives, self.where, top)

    def _contending_caps(self, tallying: Tallying) -> list[int] | None:
        """For `best` of a plain sum, how many levels of each class the best splits can have; or None."""
        if not self.top or len(self.objectives) > 1 or self.space.level < CONTEND_FROM:
            return None
        (objective,) = self.objectives
        tally = None if objective.formula else tallying.rising_tally(objective.name)
        if tally is None:
            return None
        # Whatever has a worse sum than the runner-up among pairs of classes cannot even tie with one that is wanted.
        pairs = self._trial(self.top + 1)
        for batch in self.space.batches(2):
            pairs.take(batch)
        if len(pairs.found.splits) <= self.top:
            return None
        parts = [part * self.signs[0] for part in class_parts(self.space, tally)]
        (first, later), (first_levels, later_levels) = pairs.found.splits[-1]
        floor = parts[first][0, first_levels - 1] + parts[later][1, later_levels - 1]
        return contending_caps(self.space.level, parts, int(floor))

    def _take_all(self, batches: Sequence[SplitBatch] | None) -> None:
        for batch in with_progress(self.space, batches):
            self.take(batch)

    def _can_merge(self, dependence: Dependence, reads: Sequence[Quantity]) -> bool:
        orders = self.orders
        if sum(self.space.counts) < MERGE_FROM:
            return False
        # Tallies take the classes in the ruleset's order, which a gate or a start may not allow.
        may_be_reordered = orders.can_fail or self.compiled.classes.start.level > 1
        return not (may_be_reordered and dependence.depends_on_order([*reads, *orders.reads]))

    def _take_merged(self, dependence: Dependence, reads: Sequence[Quantity]) -> None:
        """Takes one split for each kind that the formulas and gates can tell apart; or none, if there are too many."""
        space = self.space
        of_gates = kind_tallies(space, self.orders.kinds) if self.orders.can_fail else []
        tallying = Tallying(dependence, reads)
        tallies = tallying.tallies + of_gates
        alone = list(space.batches(1))
        caps = self._contending_caps(tallying)
        if caps is None:
            self._take_all(alone + merged_batches(space, tallies))
            return
        contest = self._trial(self.top)
        for batch in alone + merged_batches(*within_caps(space, tallies, caps)):
            contest.take(batch)
        # The note counts all splits, and for that only the gates tell them apart.
        for batch in alone + merged_batches(space, of_gates):
            self._count_legal(batch)
        self.found = contest.found

    def _take_every_split(self, dependence: Dependence) -> None:
        reads = [read for objective in self.objectives for read in query_reads(self.compiled, objective)]
        reads += dependence.of_formula(self.where)
        if self._can_merge(dependence, reads):
            with suppress(TooManyStates):
                self._take_merged(dependence, reads)
                return
        self._refuse_if_slow()
        self._take_all(None)

    def _refuse_if_slow(self) -> None:
        counts = self.space.counts
        if sum(counts) < 100 * _TRIAL:
            return
        trial = self._trial(self.top)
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
                f"Use {smaller_search(self.space, _QUICK_SECONDS / seconds_each)}, which takes seconds. "
                "Or use `strongest`, which searches whole builds of any number of classes."
            )

    def _table(self, wanted: Sequence[Query]) -> pd.DataFrame:
        """The splits that were kept, worked out again with all the wanted columns."""
        by_size: dict[int, dict[int, SplitRow]] = defaultdict(dict)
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
        self._take_every_split(dependence)
        table = self._table(list({each.name: each for each in (*self.objectives, *columns)}.values()))

        asked = list(self.objectives)
        notes = []
        if self.where:
            asked.append(query(self.compiled, self.where.text))
            if not self.found.splits:
                notes.append(f"None of them has `{asked[-1].name}`.")
        warn_of_abilities_out_of_reach(dependence, [*asked, *columns])
        return with_gate_note(
            table, self.orders, self.legal, [*notes, *caveats(dependence, asked), *not_searched(self.space)]
        )
