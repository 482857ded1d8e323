"""Findings about the default builds, level by level: dominated classes, sudden spikes and empty levels."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from rpglab.analysis.features import features
from rpglab.analysis.findings.survey import Finding, Survey
from rpglab.analysis.key_stats import lead, numeric, sign_of
from rpglab.analysis.wording import levels_text
from rpglab.engine import (
    Evaluator,
    Query,
    ResolvedBuild,
    Rows,
    default_classes,
    evaluator_at,
    evaluator_for,
    levels_of,
    numbers,
    problems_of,
    queries,
    resolved_of,
)
from rpglab.formula.functions import Numbers
from rpglab.text import brief, counted, joined

# A spike adds at least this share of the new value, and so many times what other levels add.
SPIKE_SHARE, SPIKE_TIMES = 0.25, 3


def _values(evaluator: Evaluator, wanted: Sequence[Query]) -> Numbers:
    """A row for each of the frame's, and a column for each query."""
    return np.column_stack([np.full(evaluator.rows.size, numbers(evaluator, q.work, q.name)) for q in wanted])


def _born_as(resolved: ResolvedBuild, other: ResolvedBuild) -> ResolvedBuild:
    """A plan with another's scores, improvements and people."""
    holdings = (
        *(holding for holding in resolved.holdings if holding.source.section != "peoples"),
        *(holding for holding in other.holdings if holding.source.section == "peoples"),
    )
    return replace(resolved, stats=other.stats, improve=other.improve, holdings=holdings)


def _domination(
    survey: Survey, weak: ResolvedBuild, rival: ResolvedBuild, wanted: list[Query], scope: str
) -> Finding | None:
    compiled, levels = survey.compiled, levels_of(survey.compiled, weak)
    own, theirs = (_values(evaluator_at(compiled, resolved, levels), wanted) for resolved in (weak, rival))
    leads = lead(theirs, own, np.array([sign_of(compiled, query) for query in wanted]))
    if leads.min() < 0 or leads.max() <= 0 or problems_of(compiled, rival):
        return None
    # The gap that is quoted is in a stat that matters, if there is one.
    main = leads * np.isin([query.name for query in wanted], [query.name for query in survey.columns])
    leads = main if main.any() else leads
    row, column = divmod(int(np.flatnonzero(leads == leads.max())[-1]), len(wanted))
    sentence = (
        f"{weak.name} is dominated by {rival.name}: {'with the same scores ' * bool(weak.stats)}"
        f"it is no better in {scope} at any level. At level {levels[row]} it has "
        f"{wanted[column].label} {brief(own[row, column])}, against {brief(theirs[row, column])}."
    )
    return Finding("dominated_class", weak.name, wanted[column].name, levels[row], leads.max(), sentence)


def dominated(survey: Survey) -> Iterator[Finding]:
    compiled = survey.compiled
    if len(default_classes(compiled)) < 2:
        survey.notes.append("Dominated classes were not looked for: fewer than two classes may stand alone.")
        return
    wanted, scope = survey.columns, joined((query.label for query in survey.columns), "or")
    if survey.asked is None:
        # A few stats would condemn every class whose strength lies elsewhere.
        shown = [query for query in queries(compiled, None) if sign_of(compiled, query)]
        wanted, scope = queries(compiled, map(str, numeric(survey.builds.values(), shown))), "any stat"
    plans = [replace(resolved_of(build), name=name) for name, build in survey.builds.items()]
    pairs = [
        (weak, _born_as(rival, weak)) for weak, rival in permutations(plans, 2) if rival.level >= weak.level
    ]
    # Most pairs part at the top level, in the first few stats.
    for query in wanted:
        if pairs:
            evaluator = evaluator_for(
                compiled, Rows.along([(resolved, [pair[0].level]) for pair in pairs for resolved in pair])
            )
            own, theirs = _values(evaluator, [query]).reshape(-1, 2).T
            pairs = [pairs[row] for row in np.flatnonzero(lead(theirs, own, sign_of(compiled, query)) >= 0)]
    found = (_domination(survey, weak, rival, wanted, scope) for weak, rival in pairs if wanted)
    yield from {f.build: f for f in sorted(filter(None, found), key=lambda f: f.size)}.values()


def _jumps(values: Numbers, sign: int) -> Iterator[int]:
    """The places at which a curve rises far faster than just before, just after and on the whole."""
    steps, leads = np.abs(np.diff(values)), lead(values[1:], values[:-1], sign)
    for place in np.flatnonzero((leads >= SPIKE_SHARE) & (values[:-1] != 0)) if len(steps) > 1 else ():
        others = np.delete(steps, place)
        if steps[place] >= SPIKE_TIMES * max(others.mean(), *others[max(place - 1, 0) : place + 1]):
            yield int(place) + 1


def spikes(survey: Survey) -> Iterator[Finding]:
    compiled, wanted = survey.compiled, survey.columns
    jumps: list[Finding] = []
    for name, build in survey.builds.items() if wanted else ():
        levels = levels_of(compiled, resolved_of(build))
        for query, curve in zip(
            wanted, _values(evaluator_at(compiled, resolved_of(build), levels), wanted).T, strict=True
        ):
            for place in _jumps(curve, sign := sign_of(compiled, query)):
                before, after, level = curve[place - 1], curve[place], levels[place]
                text = (
                    f"At level {level}, {name} jumps from {brief(before)} to {brief(after)} in {query.label}."
                )
                jumps.append(
                    Finding("sudden_spike", name, query.name, level, float(lead(after, before, sign)), text)
                )
    # One cause often moves several stats of a build, and several builds.
    largest = {(jump.build, jump.level): jump for jump in sorted(jumps, key=lambda jump: jump.size)}
    alike: dict[tuple[str, int], list[Finding]] = defaultdict(list)
    for jump in sorted(largest.values(), key=lambda jump: -jump.size):
        alike[jump.stat, jump.level].append(jump)
    for first, *others in alike.values():
        who = counted(len(others), "other build") if others[3:] else joined(other.build for other in others)
        too = f" {who} jump{'s' * (len(others) == 1)} there too." * bool(others)
        yield first._replace(sentence=first.sentence + too)


def empty_levels(survey: Survey) -> Iterator[Finding]:
    brought = features(survey.builds)
    later = brought["build"].duplicated()
    if brought["empty"][later].all():
        survey.notes.append(
            "Empty levels were not looked for: no level after the first brings a feature, a pick or an improvement."
        )
        return
    # A number that leaves 0, such as the slots of a new spell level, is as good as a feature.
    held = numeric(survey.builds.values(), queries(survey.compiled, None)).reset_index(drop=True) > 0
    opens = (held & (held.groupby(brought["build"]).cumsum() == 1)).any(axis=1)
    alike: dict[tuple[tuple[int, ...], int], list[str]] = defaultdict(list)
    for name, rows in brought[later & brought["empty"] & ~opens].groupby("build", sort=False):
        alike[tuple(rows["level"]), int((brought["build"] == name).sum())].append(str(name))
    for (levels, count), names in alike.items():
        who = f"{joined(names)} gain{'s' * (len(names) == 1)}"
        sentence = f"{who} no feature, pick or improvement at {levels_text(levels)}."
        yield Finding("empty_levels", names[0], "", levels[0], len(levels) / count, sentence)
