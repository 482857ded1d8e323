"""Multiclass builds that beat every pure class, and strong dips.

A search of the splits is quick, but its builds share one set of scores and spend no picks. So it only makes a
shortlist. Each split on that is built again from the samples, and is judged against the pure samples.
"""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from rpglab.analysis.findings.dips import DIP_LEVELS, MixContest, Split
from rpglab.analysis.findings.sample_mixes import sample_build
from rpglab.analysis.findings.survey import Advice, Finding, Survey
from rpglab.analysis.key_stats import lead, sign_of
from rpglab.analysis.search.frontier import best
from rpglab.analysis.search.space import Space, space_of
from rpglab.analysis.search.splits import splits
from rpglab.engine import (
    CompiledRules,
    evaluator_at,
    resolve_scores,
    resolved_of,
    scores_to_pass,
)
from rpglab.errors import RulesetWarning
from rpglab.schema.models.fields import read_number
from rpglab.text import number_text

# By default, as many classes are combined as keep the search within so many splits.
QUICK_SPLITS = 20_000
# If there are more splits than this, only about so many are built from the samples.
SHORTLIST = 60
# For each stat, the shortlist has so many splits with the highest values, and so many dips from or into any one class.
_HIGHEST, _DIPS_PER_CLASS = 3, 2


def _best_sample_scores(compiled: CompiledRules) -> dict[str, float]:
    """The best that any class's sample has of each score. A sample's formulas do not count."""
    scores: dict[str, float] = {}
    for entry in compiled.spec.classes.values():
        for typed, text in entry.sample.items():
            stat = compiled.names.index["stats"].get(typed)
            score = read_number(text)
            if stat and score is not None:
                better_of = min if compiled.stats[stat].entry.better == "lower" else max
                scores[stat] = better_of(score, scores.get(stat, score))
    return scores


def _fair_scores(space: Space) -> dict[str, str]:
    """The samples' best scores, raised to pass the gates. Given scores stay."""
    compiled = space.compiled
    given = {stat: formula.text for stat, formula in space.resolved.stats.items()}
    scores = {stat: number_text(score) for stat, score in _best_sample_scores(compiled).items()} | given
    for name in compiled.spec.classes:
        record = compiled.classes[name]
        for gate in filter(None, (record.requires, record.multiclass)):
            with_scores = replace(space.resolved, stats=resolve_scores(compiled, scores))
            evaluator = evaluator_at(compiled, with_scores, [1])
            for stat, score in scores_to_pass(evaluator, gate.tree).items():
                # An own score would hide the one that a class gives.
                if stat not in given and compiled.is_score(stat) and not compiled.stats[stat].bases:
                    scores[stat] = number_text(score)
    return {stat: scores[stat] for stat in compiled.stats if stat in scores}


class _Splits:
    """The splits of one level into one or two classes, all with the same scores."""

    def __init__(self, survey: Survey, level: int) -> None:
        self.survey = survey
        self.level = level
        self.space = space_of(survey.rules, level, None, None, None, survey.choices)
        most_while_quick = self.space.most_classes_within(QUICK_SPLITS)
        # How many classes the search for the best split combines. Dips need only two.
        self.max_classes = min(survey.max_classes or max(most_while_quick, 2), self.space.most)
        self.scores = _fair_scores(self.space)
        self.options: dict[str, Any] = {**survey.choices, "level": level, "stats": self.scores}
        columns = [query.name for query in survey.columns]
        self.table = splits(survey.rules, max_classes=2, columns=columns, **self.options)
        # A row for each of the table's, and a column for each class.
        self.levels = self.table[[f"classlevel.{name}" for name in self.space.classes]].to_numpy()
        self.pure = self.table[self.levels.max(axis=1) == level]

    def sentences_about(self, searched: pd.DataFrame, rebuilt: int) -> Iterator[str]:
        """What a search with `best` covered."""
        yield (
            f"Searched {searched.attrs['legal']:,} legal splits of level {self.level} into up to {self.max_classes} "
            f"classes, and judged {rebuilt:,} of them as built from the samples."
        )
        gear = ""
        if "gear" not in self.options and any(
            entity.gear for entity in self.survey.compiled.entities.values()
        ):
            gear = ", and its first class's gear"
        yield f"Each has the scores of its main class's sample, the sample picks of all its classes{gear}."
        if self.max_classes < self.space.most:
            yield Advice("Raise `max_classes` to search further.")
        for gate, count in searched.attrs["shut_out"].items():
            yield f"{gate}: shuts out {count:,}."

    def _split(self, row: int) -> Split:
        first = self.table["first"].iloc[row]
        classes = self.space.classes
        order = sorted(np.flatnonzero(self.levels[row]).tolist(), key=lambda number: classes[number] != first)
        counts = self.levels[row, order].tolist()
        levels = {classes[number]: count for number, count in zip(order, counts, strict=True)}
        return Split(self.space.text(order, counts), levels)

    def _promising(self, rows: list[int], name: str, sign: int) -> Iterator[int]:
        """Of some rows, those with the highest values of a stat, and then the dips that gain most in it."""
        values = self.table[name].to_numpy()
        yield from sorted(rows, key=lambda row: -sign * values[row])[:_HIGHEST]
        dipped = self.level - self.levels.max(axis=1)
        main = self.levels.argmax(axis=1)
        side = np.argmax(self.levels == dipped[:, None], axis=1)
        pure_by_class = self.pure.set_index(self.pure["first"].astype(str))[name]
        gains = lead(values, pure_by_class.reindex(self.space.classes).to_numpy(dtype=float)[main], sign)
        dips = [row for row in rows if dipped[row] <= DIP_LEVELS and gains[row] > 0]
        seen: Counter[tuple[str, int]] = Counter()
        for row in sorted(dips, key=lambda row: (-gains[row], dipped[row])):
            roles = ("main", main[row]), ("side", side[row])
            # With a class in focus, every dip has that class.
            if self.survey.focus or all(seen[role] < _DIPS_PER_CLASS for role in roles):
                seen.update(roles)
                yield row

    def shortlist(self, tops: list[pd.DataFrame]) -> list[Split]:
        """The splits that are worth building in full. `tops` are what `best` found, in any number of classes."""
        survey = self.survey
        is_wanted = self.levels.max(axis=1) < self.level
        if survey.focus:
            root = survey.compiled.classes.root(survey.focus)
            is_wanted &= self.levels[:, list(self.space.classes).index(root)] > 0
        rows: list[int] = np.flatnonzero(is_wanted).tolist()
        if len(rows) > SHORTLIST:
            each = max(SHORTLIST // len(survey.columns), 2 * _HIGHEST)
            lists = [
                self._promising(rows, query.name, sign_of(survey.compiled, query)) for query in survey.columns
            ]
            rows = [row for promising in lists for row in islice(promising, each)]
        found = [self._split(row) for row in rows]
        for path in (path for top in tops for path in top["build"]):
            build = sample_build(survey, path, self.level)
            found.append(Split(path, dict(Counter(resolved_of(build).path))))
        return list({split.path: split for split in found if len(split.levels) > 1}.values())


def _why_not(survey: Survey, level: int) -> str:
    """Why there is nothing to search, or "" if there is."""
    compiled = survey.compiled
    if len(compiled.classes.roots) < 2 or compiled.classes.multi.max_classes == 1:
        return "this game has no multiclassing"
    if compiled.classes.start.min_classes > 1:
        return "no class may stand alone, so there is no pure class to compare with"
    if level > max(map(compiled.classes.top_level, compiled.classes.roots)):
        return f"no class reaches level {level} alone"
    if level == 1 or survey.max_classes == 1:
        return "they need two levels and two classes"
    return "" if survey.columns else "there is no stat to judge them by"


def multiclassing(survey: Survey) -> Iterator[Finding]:
    classes = survey.compiled.classes
    level = survey.level or max(map(classes.top_level, classes.roots), default=1)
    if reason := _why_not(survey, level):
        survey.note(f"Multiclass builds and dips were not looked at: {reason}.")
        return
    with warnings.catch_warnings():
        # The note says what the gates shut out.
        warnings.filterwarnings("ignore", "With the default scores", RulesetWarning)
        search = _Splits(survey, level)
        tops = [
            best(survey.rules, query.name, top=1, max_classes=search.max_classes, **search.options)
            for query in survey.columns
        ]
    if search.pure.empty:
        survey.note(*search.sentences_about(tops[0], 0))
        survey.note("No pure class is legal, so there is none to compare the splits with.")
        return
    contest = MixContest(survey, level, [str(name) for name in search.pure["first"]], search.shortlist(tops))
    survey.note(*search.sentences_about(tops[0], len(contest.mixes)))
    for column in range(len(survey.columns)):
        yield from contest.winner(column)
        yield from contest.dips(column)
