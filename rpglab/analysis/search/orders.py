"""Which splits are legal, and in which order their classes are taken.

Each class takes all its levels in one run. The ruleset's order is tried first, and the others only if it fails.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import permutations
from math import comb, factorial

import numpy as np

from rpglab.analysis.search.dependence import Dependence
from rpglab.analysis.search.gates import Gate, class_gates, kinds_of
from rpglab.analysis.search.space import BATCH, Space, SplitBatch, distinct_rows
from rpglab.engine.character.gates import passes
from rpglab.engine.character.resolving import evaluator_at
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.results import numbers
from rpglab.engine.model.records import Key
from rpglab.errors import LimitError
from rpglab.formula.values import Integers, Mask

MAX_ORDERS = 1_000_000


def _narrowed(space: Space, gate: Gate) -> Space:
    def capped(caps: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(
            min(cap, max(gate.at_level - 1, 0)) if k == gate.owner else cap for k, cap in enumerate(caps)
        )

    return replace(
        space, alone=capped(space.alone) if gate.at_level else space.alone, beside=capped(space.beside)
    )


class Orders:
    def __init__(self, whole: Space) -> None:
        self.total = sum(whole.counts())
        self.space, self.compiled = whole, whole.compiled
        # How many splits each gate or limit shuts out. One split may fail several.
        self.shut_out: Counter[str] = Counter()
        # The gates that some splits may pass and others fail, with all that they read.
        self.gates: list[Gate] = []
        self.reads: set[Key] = set()
        self.all_reads: set[Key] = set()
        dependence = Dependence(
            replace(whole, beside=tuple(min(cap, max(whole.level - 1, 1)) for cap in whole.alone))
        )
        blank = evaluator_at(self.compiled, whole.plan_starting_in((0,)))
        for gate in class_gates(whole):
            reads = dependence.reach(dependence.of_site(gate.site))
            self.all_reads |= reads
            if ("level",) in reads or dependence.support(*reads):
                self.gates.append(gate)
                self.reads |= reads
            elif not (gate.site and passes(blank, gate.site)):
                self.shut_out[gate.text] = self.total - sum(_narrowed(whole, gate).counts())
                self.space = _narrowed(self.space, gate)
        self._gates_mind_order = dependence.depends_on_order(self.reads)
        self.kinds: Integers = kinds_of(dependence, self.gates) if self.can_fail else None
        self._caps = np.array([self.compiled.cap(name) or whole.level + 1 for name in whole.classes])

    @property
    def can_fail(self) -> bool:
        """Whether any split that is left in `space` may still be illegal."""
        start = self.compiled.rules.class_rules.start
        return bool(self.gates or self.compiled.multi.max_open or (start.max_classes and start.level > 1))

    def _before(self, levels: Integers, place: int, class_level: int) -> Integers:
        """The levels in each class, just before the one at `place` reaches a class level."""
        places, front = np.arange(levels.shape[1]), self.compiled.rules.class_rules.start.min_classes
        state = np.where(places < place, levels, (places == place) * (class_level - 1))
        if place < front:
            single = places < place if class_level == 1 else (place < places) & (places < front)
            state = np.where(self.space.reordered(levels)[:, None] & single, 1, state)
        return state

    def _fails(self, batch: SplitBatch, state: Integers, gate: Gate, asked: Mask) -> Mask:
        assert gate.site
        failing = np.zeros(len(asked), dtype=bool)
        if asked.any():
            evaluator = Evaluator(self.compiled, self.space.rows(batch.only(asked), state[asked]))
            failing[asked] = (
                numbers(evaluator, partial(Evaluator.test, site=gate.site), gate.site.formula.text) == 0
            )
        return failing

    def _failures(self, batch: SplitBatch, places: range, rule: str | None = None) -> dict[str, Mask]:
        """For each gate and limit, or just one, the splits that fail it in taking the classes at these places."""
        multi, start = self.compiled.multi, self.compiled.rules.class_rules.start
        found: list[tuple[str, Mask]] = []
        for place in places:
            taken, state = batch.classes[:, place], self._before(batch.levels, place, 1)
            if multi.max_open and place >= multi.max_open:
                unmastered = ((state > 0) & (state < self._caps[batch.classes])).sum(axis=1)
                text = f"At most {multi.max_open} may be unmastered"
                found.append((text, (unmastered >= multi.max_open) & (self._caps[taken] != 1)))
            if start.max_classes and place >= start.max_classes:
                found.append(
                    (f"A character starts in at most {start.max_classes}", state.sum(axis=1) < start.level)
                )
            for gate in (gate for gate in self.gates if rule in (None, gate.text)):
                if gate.at_level:
                    asked = (taken == gate.owner) & (batch.levels[:, place] >= gate.at_level)
                    found.append(
                        (
                            gate.text,
                            self._fails(batch, self._before(batch.levels, place, gate.at_level), gate, asked),
                        )
                    )
                elif place:
                    asked = (batch.classes[:, : place + 1] == gate.owner).any(axis=1)
                    found.append((gate.text, self._fails(batch, state, gate, asked)))
        failures: dict[str, Mask] = {}
        for text, failing in found:
            if rule in (None, text):
                failures[text] = failures.get(text, False) | failing
        return failures

    def _passing(
        self, batch: SplitBatch, row: Integers, order: Integers, places: range, rule: str | None
    ) -> tuple[Integers, Integers]:
        failed = np.zeros(len(row), dtype=bool)
        for failing in (
            self._failures(_in_order(batch, row, order), places, rule).values() if len(row) else ()
        ):
            failed |= failing
        return row[~failed], order[~failed]

    def _other_orders(self, batch: SplitBatch, rule: str | None) -> tuple[Integers, Integers]:
        """The splits that pass in some order, each with the first such order. Orders grow a class at a time."""
        count, size = batch.classes.shape
        front = self.compiled.rules.class_rules.start.min_classes
        heads = [
            (0, *head, *(p for p in range(1, size) if p not in head))
            for head in permutations(range(1, size), front - 1)
        ]
        row, order = self._passing(
            batch, np.repeat(np.arange(count), len(heads)), np.tile(heads, (count, 1)), range(front), rule
        )
        for place in range(front, size):
            if len(row) * (size - place) > MAX_ORDERS:
                raise LimitError(
                    "The gates depend on the order of classes, and there are too many. Lower `max_classes`."
                )
            moves = [
                [*range(place), p, *(q for q in range(place, size) if q != p)] for p in range(place, size)
            ]
            row, order = np.repeat(row, len(moves)), order[:, moves].reshape(-1, size)
            row, order = self._passing(batch, row, order, range(place, place + 1), rule)
            if len(row) and not self._gates_mind_order:
                # What comes next depends only on which classes are held, so one way there is enough.
                index = distinct_rows(np.column_stack([row, order[:, place + 1 :]]))[1]
                kept = np.sort(np.unique(index, return_index=True)[1])
                row, order = row[kept], order[kept]
        first = np.unique(row, return_index=True)[1]
        return row[first], order[first]

    def _mended(
        self, batch: SplitBatch, doubtful: Mask, rule: str | None = None
    ) -> tuple[Integers, Integers]:
        """The doubtful splits that pass in another order, with that order."""
        size, rows = batch.classes.shape[1], np.flatnonzero(doubtful)
        found, orders = np.zeros(len(rows), dtype=bool), np.zeros((len(rows), size), dtype=np.intp)
        if size < 3 or not len(rows):
            return rows[found], orders[found]
        # Splits whose classes are of the same kinds pass in the same orders, so one of them is tried for all.
        kind = distinct_rows(self.kinds[batch.classes[rows], np.sign(np.arange(size)), batch.levels[rows]])[1]
        examples = rows[np.unique(kind, return_index=True)[1]]
        widest = factorial(size - 1) if self._gates_mind_order else comb(size - 1, (size - 1) // 2) * size
        for start in range(0, len(examples), step := max(4 * BATCH // widest, 1)):
            mended, order = self._other_orders(batch.only(examples[start : start + step]), rule)
            found[start + mended], orders[start + mended] = True, order
        return rows[found[kind]], orders[kind[found[kind]]]

    def legal(self, batch: SplitBatch) -> SplitBatch:
        """The legal splits, each in an order that passes. The others are counted in `shut_out`."""
        size = batch.classes.shape[1]
        failures = self._failures(batch, range(size)) if self.can_fail else {}
        if not failures or not (failed := np.logical_or.reduce(list(failures.values()))).any():
            return batch
        order = np.tile(np.arange(size), (len(failed), 1))
        rows, orders = self._mended(batch, failed)
        failed[rows], order[rows] = False, orders
        # A rule is to blame if the split fails it in every order.
        unexplained = failed.copy()
        for rule, failing in failures.items():
            failing = failing & failed
            if len(failures) > 1:
                failing[self._mended(batch, failing, rule)[0]] = False
            self.shut_out[rule] += int(batch.weight[failing].sum())
            unexplained &= ~failing
        self.shut_out["No one order meets all the gates and limits"] += int(batch.weight[unexplained].sum())
        return _in_order(batch, np.flatnonzero(~failed), order[~failed])


def _in_order(batch: SplitBatch, row: Integers, order: Integers) -> SplitBatch:
    return SplitBatch(
        batch.classes[row[:, None], order], batch.levels[row[:, None], order], batch.weight[row]
    )
