"""Judges multiclass builds against the pure samples: which beat them all, and which dips gain much."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from rpglab.analysis.columns import values_of
from rpglab.analysis.findings.sample_mixes import Mix, mix_of, sample_build, with_scores
from rpglab.analysis.findings.survey import Finding, Survey
from rpglab.analysis.key_stats import lead, sign_of
from rpglab.engine import (
    ResolvedBuild,
    Rows,
    evaluator_for,
    resolved_of,
)
from rpglab.formula.functions import Numbers
from rpglab.text import brief, joined

# A strong dip has at most so many levels, and gains at least this share of the new value. It also gains so many
# times its levels' even share of the gap between the two pure classes, since an even trade is no finding.
DIP_LEVELS, DIP_SHARE, DIP_TIMES = 2, 0.05, 2


class Split(NamedTuple):
    """A way to divide the level among several classes."""

    # As `Ruleset.build` reads it.
    path: str
    # The levels in each class, the first class first.
    levels: dict[str, int]

    @property
    def main(self) -> str:
        return max(self.levels, key=self.levels.__getitem__)

    @property
    def side(self) -> str:
        return min(self.levels, key=self.levels.__getitem__)

    @property
    def starts_in_main(self) -> bool:
        return next(iter(self.levels)) == self.main

    @property
    def is_dip(self) -> bool:
        dipped = self.levels[self.side]
        return len(self.levels) == 2 and dipped <= DIP_LEVELS and dipped < self.levels[self.main]


class MixContest:
    """Some splits as they are built from the samples, against the pure samples."""

    def __init__(self, survey: Survey, level: int, pure_classes: list[str], shortlist: list[Split]) -> None:
        self.survey = survey
        self.level = level
        self.compiled = survey.compiled
        subclasses = self.compiled.classes.subclasses
        # A class with several subclasses has a default build for each, and a winner must beat them all.
        rivals = [name for root in pure_classes if len(subclasses[root]) > 1 for name in subclasses[root]]
        self.pure = {name: sample_build(survey, name, level) for name in (*pure_classes, *rivals)}
        self.pure_values = dict(
            zip(self.pure, self._values(map(resolved_of, self.pure.values())), strict=True)
        )
        self.mixes: list[tuple[Split, Mix]] = []
        for split in shortlist:
            # A class that cannot stand alone has no sample build to start from.
            base = split.main if split.main in self.pure else next(iter(split.levels))
            main = self.pure.get(base) or sample_build(survey, split.path, level)
            mix = mix_of(survey, split.path, main, starts_in_main=base == next(iter(split.levels)))
            if mix and survey.is_in_focus(mix.resolved):
                self.mixes.append((split, mix))
        self.values = self._values(mix.resolved for _, mix in self.mixes)
        # By a mix's row and a pure class, that class's values with the mix's mended scores.
        self._with_mended: dict[tuple[int, str], Numbers] = {}

    def _values(self, builds: Iterable[ResolvedBuild]) -> Numbers:
        """A row for each build, and a column for each stat."""
        paths = [(resolved, [self.level]) for resolved in builds]
        if not paths:
            return np.empty((0, len(self.survey.columns)))
        return values_of(evaluator_for(self.compiled, Rows.along(paths)), self.survey.columns)

    def _title(self, name: str) -> str:
        return self.compiled.names.of("classes", name)

    def _to_beat(self, row: int, column: int, rival: str) -> float:
        """A pure sample's value or, if better, its value with a mix's mended scores, which must not be what wins."""
        sign = sign_of(self.compiled, self.survey.columns[column])
        own = float(self.pure_values[rival][column])
        mended = self.mixes[row][1].mended
        if not mended or sign * (self.values[row, column] - own) <= 0:
            return own
        if (row, rival) not in self._with_mended:
            alike = with_scores(self.compiled, resolved_of(self.pure[rival]), mended)
            self._with_mended[row, rival] = self._values([alike])[0]
        return sign * max(sign * own, sign * float(self._with_mended[row, rival][column]))

    def _gain(self, row: int, column: int, rival: str) -> float:
        """A mix's lead over a pure class."""
        sign = sign_of(self.compiled, self.survey.columns[column])
        return float(lead(self.values[row, column], self._to_beat(row, column, rival), sign))

    def winner(self, column: int) -> Iterator[Finding]:
        """The best mix in a stat, if it beats every pure class."""
        query = self.survey.columns[column]
        sign = sign_of(self.compiled, query)
        rival = max(self.pure, key=lambda name: sign * self.pure_values[name][column])

        def merit(row: int) -> tuple[float, int, bool]:
            split, mix = self.mixes[row]
            return -sign * self.values[row, column], len(mix.mended), not split.starts_in_main

        for row in sorted(range(len(self.mixes)), key=merit):
            size = self._gain(row, column, rival)
            if size > 0:
                mix = self.mixes[row][1]
                sentence = (
                    f"{mix.path} beats every pure class in {query.label}: {brief(self.values[row, column])}, against "
                    f"{brief(self.pure_values[rival][column])} for {self._title(rival)} {self.level}."
                    f"{mix.proviso(self.compiled)}"
                )
                yield Finding("strong_multiclass", mix.path, query.name, self.level, size, sentence)
                return

    def _dip(self, row: int, column: int, size: float) -> Finding:
        split, mix = self.mixes[row]
        columns = self.survey.columns
        before, after = self.pure_values[split.main], self.values[row]
        changes = [
            f"{query.label} from {brief(old)} to {brief(new)}"
            for query, old, new in zip(columns, before, after, strict=True)
        ]
        leads = lead(after, before, np.array([sign_of(self.compiled, query) for query in columns]))
        costs = list(compress(changes, leads < 0))
        move = "dip into" if split.starts_in_main else "start in"
        but = f", but {joined(costs)}" if costs else ""
        sentence = (
            f"A {split.levels[split.side]}-level {move} {self._title(split.side)} takes a level {self.level} "
            f"{self._title(split.main)}'s {changes[column]}{but}.{mix.proviso(self.compiled)}"
        )
        return Finding("strong_dip", mix.path, columns[column].name, self.level, size, sentence)

    def _is_even_trade(self, row: int, column: int) -> bool:
        split, _ = self.mixes[row]
        if split.side not in self.pure:
            return False
        sign = sign_of(self.compiled, self.survey.columns[column])
        main, side = (self.pure_values[name][column] for name in (split.main, split.side))
        even_share = sign * (side - main) * split.levels[split.side] / self.level
        gained = sign * (self.values[row, column] - self._to_beat(row, column, split.main))
        return bool(gained < DIP_TIMES * even_share)

    def dips(self, column: int) -> Iterator[Finding]:
        """The dips that gain most over staying pure. No class is dipped into twice, or left twice."""
        gains = {
            row: self._gain(row, column, split.main)
            for row, (split, _) in enumerate(self.mixes)
            if split.is_dip and split.main in self.pure and not self._is_even_trade(row, column)
        }

        def merit(row: int) -> tuple[float, int, bool]:
            """Among equals, the shorter dip, and the one that starts in the main class."""
            split, _ = self.mixes[row]
            return -gains[row], split.levels[split.side], not split.starts_in_main

        seen: set[tuple[str, str]] = set()
        for row in sorted(gains, key=merit):
            split, _ = self.mixes[row]
            roles = {("main", split.main), ("side", split.side)}
            if gains[row] >= DIP_SHARE and seen.isdisjoint(roles):
                seen |= roles
                yield self._dip(row, column, gains[row])
