"""One goal with its cases prepared, so that many candidates can be judged as the rows of one batch."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np

from rpglab.analysis.goals.cases import Cases
from rpglab.analysis.goals.hearing import HeardGoal, active_cases
from rpglab.analysis.goals.judging import Judgement
from rpglab.analysis.tuning.scores import Scores, no_scores, scores_by_part, together
from rpglab.engine import BoundFormula, NumberPlace, TableCell, numbers_read_by, row_names
from rpglab.errors import Error
from rpglab.formula.functions import Numbers
from rpglab.formula.values import Column, Integers, Mask, put
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold

# A batch has about so many rows. Many more would no longer fit the processor's cache.
_BATCH_ROWS = 60_000


class VariedNumber(NamedTuple):
    """A number of the ruleset that candidates change: its path, where it stands once compiled, and its value there."""

    keys: KeyPath
    places: Sequence[NumberPlace]
    value: float


# By the index of a varied number, its value in each candidate. A number that is left out keeps its value.
NumberColumns: TypeAlias = Mapping[int, Numbers]


class _OwnCell(NamedTuple):
    """A cell of the goal's own table: the place of its row, and the names by which the goal reads its column."""

    row: int
    names: tuple[str, ...]


class BatchFailed(Error):
    """Nothing in a batch could be worked out. That may be one candidate's doing, so each must be tried alone."""


def _own_cell(
    cases: Cases, goal: str, formulas: Sequence[BoundFormula], number: VariedNumber
) -> _OwnCell | None:
    compiled = cases.evaluator.compiled
    table = compiled.spec.goals[goal].table
    cell = number.places[0]
    if not (table and isinstance(cell, TableCell)):
        return None
    lookups = compiled.tables[fold(table)].lookups
    read = [name.id for formula in formulas for name in formula.names]
    # `row.str.mod` reads `row.str`.
    read += [name.rpartition(".")[0] for name in read]
    names = tuple(
        name
        for name, column in row_names(compiled, table).items()
        if name in read and lookups.get(column) is cell.lookup
    )
    return _OwnCell(int(number.keys[3]), names) if names else None


def _runs(starts: Integers, sizes: Integers) -> Integers:
    """The whole numbers from each start on, so many as its size, one run after another."""
    ends = np.cumsum(sizes)
    return np.arange(ends[-1]) + np.repeat(starts - (ends - sizes), sizes)


def _batches(sizes: Integers) -> Iterator[Integers]:
    """The places of the sizes, in runs that add up to about a batch."""
    batch = (np.cumsum(sizes) - sizes) // _BATCH_ROWS
    yield from filter(len, np.split(np.arange(len(sizes)), np.flatnonzero(np.diff(batch)) + 1))


class BatchedGoal:
    """A goal's cases, ready to be repeated for each candidate.

    Three things keep the work small. A `where` that no number can change is applied once. Candidates that differ
    only in numbers that the goal does not read are judged as one. And a cell of the goal's table is tried only in
    the cases against its own row. For that the cases are sorted into blocks, one for each row of the table.
    """

    def __init__(self, goal: str, cases: Cases, numbers: Sequence[VariedNumber]) -> None:
        self._goal = goal
        self._numbers = numbers
        self._require, self._where = cases.evaluator.compiled.goals[goal]
        if self._where is None or not any(self._readers(cases, [self._where])):
            cases = self._without_idle_cases(replace(cases, subject=active_cases(goal, cases)))
            self._where = None
        self._read_by_formulas, self._cells = self._readers(
            cases, list(filter(None, (self._require, self._where)))
        )
        self._cases = cases.only(np.argsort(cases.table_row, kind="stable"))
        rows, self._starts, self._sizes = np.unique(
            self._cases.table_row, return_index=True, return_counts=True
        )
        self._block_of_row = {row: block for block, row in enumerate(rows.tolist())}
        self._unchanged = self._judge({}, np.zeros(len(rows), dtype=np.intp), self._starts, self._sizes)

    def _readers(
        self, cases: Cases, formulas: Sequence[BoundFormula]
    ) -> tuple[set[int], dict[int, _OwnCell]]:
        """Of the numbers: those that the formulas may read in any case, and those that are cells of the table."""
        evaluator = cases.evaluator
        read = numbers_read_by(evaluator.compiled, formulas, evaluator.rows.builds)
        numbers = list(enumerate(self._numbers))
        cells = {index: _own_cell(cases, self._goal, formulas, number) for index, number in numbers}
        return (
            {index for index, number in numbers if read.includes(number.places)},
            {index: cell for index, cell in cells.items() if cell},
        )

    @staticmethod
    def _without_idle_cases(cases: Cases) -> Cases:
        is_referred_to = np.isin(cases.build, list(cases.referred.values()))
        is_needed = is_referred_to & np.isin(cases.group, cases.group[cases.subject])
        return cases.only(np.flatnonzero(cases.subject | is_needed))

    def scores(self, columns: NumberColumns, count: int) -> Scores:
        """A score for each of so many candidates."""
        read = sorted(index for index in columns if index in self._read_by_formulas or index in self._cells)
        if self._read_by_formulas.isdisjoint(read):
            scores = self._scores_by_block(columns, count)
        else:
            settings, alike = np.unique([columns[index] for index in read], axis=1, return_inverse=True)
            sizes = np.full(settings.shape[1], self._sizes.sum())
            distinct = dict(zip(read, settings, strict=True))
            whole = self._judge(distinct, np.arange(len(sizes)), np.zeros_like(sizes), sizes)
            scores = together(whole[alike.ravel(), None])
        # As in `check`, a goal that applies to no case is a fault.
        scores["faults"] += scores["cases"] == 0
        return scores

    def _scores_by_block(self, columns: NumberColumns, count: int) -> Scores:
        changes: dict[int, Mask] = {}
        for index, column in columns.items():
            block = self._block_of_row.get(self._cells[index].row) if index in self._cells else None
            if block is not None:
                changes[block] = changes.get(block, np.False_) | (column != self._numbers[index].value)
        blocks = np.array(list(changes), dtype=np.intp)
        # A column for each block that may change, and one for all the others.
        table = no_scores((count, len(blocks) + 1))
        table[:, :-1] = self._unchanged[blocks]
        table[:, -1] = together(np.delete(self._unchanged, blocks))
        if changes:
            places, candidates = np.nonzero(list(changes.values()))
            changed = blocks[places]
            table[candidates, places] = self._judge(
                columns, candidates, self._starts[changed], self._sizes[changed]
            )
        return together(table)

    def _judge(
        self, columns: NumberColumns, candidates: Integers, starts: Integers, sizes: Integers
    ) -> Scores:
        """A score for each of some runs of cases, each under the numbers of its own candidate."""
        scores = no_scores(len(sizes))
        for batch in _batches(sizes):
            cases = self._repeated(columns, candidates[batch], starts[batch], sizes[batch])
            with np.errstate(all="ignore"):
                scores[batch] = self._scores_of(cases, np.cumsum(sizes[batch]) - sizes[batch])
        return scores

    def _repeated(
        self, columns: NumberColumns, candidates: Integers, starts: Integers, sizes: Integers
    ) -> Cases:
        cases = self._cases.only(_runs(starts, sizes))
        candidate = np.repeat(candidates, sizes)
        numbers: dict[NumberPlace, Numbers] = {}
        for index in self._read_by_formulas.intersection(columns):
            numbers |= dict.fromkeys(self._numbers[index].places, columns[index][candidate])
        rows = cases.evaluator.rows.with_numbers(numbers)
        rows.values.update(self._varied_cells(cases, columns, candidate))
        # Builds are compared only with those under the same candidate.
        group = cases.group + np.repeat(np.arange(len(sizes)), sizes) * (self._cases.group.max() + 1)
        return replace(cases, evaluator=cases.evaluator.over(rows), group=group)

    def _varied_cells(self, cases: Cases, columns: NumberColumns, candidate: Integers) -> dict[str, Column]:
        """Each column of the goal's table that has a varied cell, by every name that the goal has for it."""
        by_names: dict[tuple[str, ...], dict[int, Numbers]] = {}
        for index in self._cells.keys() & columns.keys():
            cell = self._cells[index]
            by_names.setdefault(cell.names, {})[cell.row] = columns[index]
        rows = cases.evaluator.rows
        varied: dict[str, Column] = {}
        for names, by_row in by_names.items():
            place_of_row = np.full(len(cases.row_titles), -1)
            place_of_row[list(by_row)] = np.arange(len(by_row))
            place = place_of_row[cases.table_row]
            hit = np.flatnonzero(place >= 0)
            values = np.array(list(by_row.values()))[place[hit], candidate[hit]]
            varied |= dict.fromkeys(names, put(rows.values[names[0]], hit, values, rows.size))
        return varied

    def _scores_of(self, cases: Cases, starts: Integers) -> Scores:
        active = cases.subject
        is_faulty = np.zeros(len(active), dtype=bool)
        if self._where:
            applies = Judgement(cases, self._goal, self._where, active).truth()
            is_faulty = np.isnan(applies)
            active = applies > 0
        judgement = Judgement(cases, self._goal, self._require, active)
        truth = judgement.truth()
        is_faulty |= np.isnan(truth)
        if is_faulty.all():
            raise BatchFailed
        heard = HeardGoal(self._goal, cases, active, truth > 0, judgement, judgement.comparison())
        scores = scores_by_part(heard, starts)
        scores["faults"] = np.add.reduceat(is_faulty, starts, dtype=float)
        return scores
