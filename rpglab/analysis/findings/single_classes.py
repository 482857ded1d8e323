"""Findings about the default builds, level by level: dominated classes, sudden spikes and empty levels."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress, permutations
from typing import TypeAlias

import numpy as np

from rpglab.analysis.columns import values_of
from rpglab.analysis.features import features
from rpglab.analysis.findings.survey import Finding, Survey
from rpglab.analysis.key_stats import comparable_stats, lead, sign_of
from rpglab.analysis.wording import levels_text
from rpglab.engine import (
    CompiledRules,
    Query,
    ResolvedBuild,
    Rows,
    default_builds_by_entry,
    evaluator_at,
    evaluator_for,
    evaluator_of,
    levels_of,
    problems_of,
    queries,
    resolved_of,
    result_table,
)
from rpglab.formula.functions import Numbers
from rpglab.text import brief, counted, joined

# A spike adds at least this share of the new value, and so many times what other levels add.
SPIKE_SHARE, SPIKE_TIMES = 0.25, 3
# Of the other builds that share a spike, so many are named. More are only counted.
_MOST_NAMED = 3

# A build that may be dominated, and a rival with the same scores.
_Rivalry: TypeAlias = tuple[ResolvedBuild, ResolvedBuild]


def _born_as(resolved: ResolvedBuild, other: ResolvedBuild) -> ResolvedBuild:
    """A build with another's scores, improvements and people."""
    holdings = (
        *(holding for holding in resolved.holdings if not holding.comes_with_people),
        *(holding for holding in other.holdings if holding.comes_with_people),
    )
    return replace(resolved, stats=other.stats, improvements=other.improvements, holdings=holdings)


def _domination(
    survey: Survey, weak: ResolvedBuild, rival: ResolvedBuild, wanted: list[Query], scope: str
) -> Finding | None:
    """The finding that the rival is as good at every level and better somewhere, if that is so and it is legal."""
    compiled = survey.compiled
    levels = levels_of(compiled, weak)
    own, theirs = (values_of(evaluator_at(compiled, resolved, levels), wanted) for resolved in (weak, rival))
    leads = lead(theirs, own, np.array([sign_of(compiled, query) for query in wanted]))
    if leads.min() < 0 or leads.max() <= 0 or problems_of(compiled, rival):
        return None
    # The gap that is quoted is in a stat that matters, if there is one.
    main = leads * np.isin([query.name for query in wanted], [query.name for query in survey.columns])
    leads = main if main.any() else leads
    row, column = divmod(int(np.flatnonzero(leads == leads.max())[-1]), len(wanted))
    proviso = "with the same scores " if weak.stats else ""
    whose = f" for {rival.name} with those scores" if weak.stats else ""
    sentence = (
        f"{weak.name} is dominated by {rival.name}: {proviso}"
        f"it is no better in {scope} at any level. At level {levels[row]} it has "
        f"{wanted[column].label} {brief(own[row, column])}, against {brief(theirs[row, column])}{whose}."
    )
    return Finding("dominated_class", weak.name, wanted[column].name, levels[row], leads.max(), sentence)


def _unbeaten_at_top(compiled: CompiledRules, pairs: list[_Rivalry], wanted: list[Query]) -> list[_Rivalry]:
    """The pairs whose rival is nowhere behind at the top level. Most part there, in the first few stats."""
    evaluator = None
    for query in wanted:
        if not pairs:
            break
        # It is kept while the pairs are, since it remembers the stats that later ones read.
        if evaluator is None or evaluator.rows.size != 2 * len(pairs):
            paths = [(resolved, [weak.level]) for weak, rival in pairs for resolved in (weak, rival)]
            evaluator = evaluator_for(compiled, Rows.along(paths))
        own, theirs = values_of(evaluator, [query]).reshape(-1, 2).T
        pairs = list(compress(pairs, lead(theirs, own, sign_of(compiled, query)) >= 0))
    return pairs


def dominated(survey: Survey) -> Iterator[Finding]:
    """Each class that another outdoes, with the rival that does so by most."""
    compiled = survey.compiled
    if sum(section == "classes" for section, _ in default_builds_by_entry(survey.rules)) < 2:
        survey.note("Dominated classes were not looked for: fewer than two classes may stand alone.")
        return
    wanted = survey.columns
    scope = joined((query.label for query in wanted), "or")
    if survey.asked is None:
        # A few stats would condemn every class whose strength lies elsewhere.
        wanted = comparable_stats(list(survey.builds.values()))
        scope = "any stat"
    builds = [replace(resolved_of(build), name=name) for name, build in survey.builds.items()]
    if not wanted:
        return
    pairs = [
        (weak, _born_as(rival, weak))
        for weak, rival in permutations(builds, 2)
        if rival.level >= weak.level and (survey.is_in_focus(weak) or survey.is_in_focus(rival))
    ]
    pairs = _unbeaten_at_top(compiled, pairs, wanted)
    found = (_domination(survey, weak, rival, wanted, scope) for weak, rival in pairs)
    smallest_first = sorted(filter(None, found), key=lambda finding: finding.size)
    yield from {finding.build: finding for finding in smallest_first}.values()


def _jumps(values: Numbers, sign: int) -> Iterator[int]:
    """The places at which a curve rises far faster than just before, just after and on the whole."""
    steps = np.abs(np.diff(values))
    if len(steps) < 2:
        return
    leads = lead(values[1:], values[:-1], sign)
    for place in np.flatnonzero((leads >= SPIKE_SHARE) & (values[:-1] != 0)):
        others = np.delete(steps, place)
        if steps[place] >= SPIKE_TIMES * max(others.mean(), *others[max(place - 1, 0) : place + 1]):
            yield int(place) + 1


def _spikes_of(survey: Survey, name: str, resolved: ResolvedBuild) -> Iterator[Finding]:
    compiled = survey.compiled
    levels = levels_of(compiled, resolved)
    curves = values_of(evaluator_at(compiled, resolved, levels), survey.columns).T
    for query, curve in zip(survey.columns, curves, strict=True):
        sign = sign_of(compiled, query)
        for place in _jumps(curve, sign):
            before, after = curve[place - 1], curve[place]
            level = levels[place]
            sentence = (
                f"At level {level}, {name} jumps from {brief(before)} to {brief(after)} in {query.label}."
            )
            yield Finding("sudden_spike", name, query.name, level, float(lead(after, before, sign)), sentence)


def _with_others_named(spike: Finding, others: list[Finding]) -> Finding:
    if not others:
        return spike
    names = [other.build for other in others]
    who = counted(len(names), "other build") if len(names) > _MOST_NAMED else joined(names)
    verb = "jumps" if len(others) == 1 else "jump"
    return spike._replace(sentence=f"{spike.sentence} {who} {verb} there too.")


def spikes(survey: Survey) -> Iterator[Finding]:
    """The levels at which a stat jumps. Builds that jump in the same stat at the same level share a finding."""
    if not survey.columns:
        return
    jumps: list[Finding] = []
    for name, build in survey.builds.items():
        if survey.is_in_focus(resolved_of(build)):
            jumps += _spikes_of(survey, name, resolved_of(build))
    # One cause often moves several stats of a build, and several builds.
    largest = {(jump.build, jump.level): jump for jump in sorted(jumps, key=lambda jump: jump.size)}
    alike: dict[tuple[str, int], list[Finding]] = defaultdict(list)
    for jump in sorted(largest.values(), key=lambda jump: -jump.size):
        alike[jump.stat, jump.level].append(jump)
    for first, *others in alike.values():
        yield _with_others_named(first, others)


def empty_levels(survey: Survey) -> Iterator[Finding]:
    """The levels after the first that bring nothing. Builds that have the same ones share a finding."""
    brought = features(survey.builds)
    later = brought["build"].duplicated()
    if brought["empty"][later].all():
        survey.note(
            "Empty levels were not looked for: no level after the first brings a feature, a pick or an improvement."
        )
        return
    # A number that leaves 0, such as the slots of a new spell level, is as good as a feature.
    stats = result_table(evaluator_of(survey.builds.values()), queries(survey.compiled, None))
    held = stats.select_dtypes("number") > 0
    opens = (held & (held.groupby(brought["build"]).cumsum() == 1)).any(axis=1)
    alike: dict[tuple[tuple[int, ...], int], list[str]] = defaultdict(list)
    for name, rows in brought[later & brought["empty"] & ~opens].groupby("build", sort=False):
        if survey.is_in_focus(resolved_of(survey.builds[str(name)])):
            alike[tuple(rows["level"]), int((brought["build"] == name).sum())].append(str(name))
    for (levels, count), names in alike.items():
        verb = "gains" if len(names) == 1 else "gain"
        sentence = f"{joined(names)} {verb} no feature, pick or improvement at {levels_text(levels)}."
        yield Finding("empty_levels", names[0], "", levels[0], len(levels) / count, sentence)
