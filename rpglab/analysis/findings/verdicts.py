"""Who is strong and who is weak, in sentences."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from rpglab.analysis.findings.measuring import Measure, Measured, measure, ranks_of, without_luck
from rpglab.analysis.findings.strength import LASTING_EDGE, Standing, on_ratio_scale
from rpglab.analysis.findings.survey import Finding, Survey, has_class
from rpglab.analysis.wording import builds_text, levels_text
from rpglab.engine import Ruleset, compiled_of, resolved_of
from rpglab.formula.functions import Numbers
from rpglab.text import joined, number_text

# One class outclasses another if it has at least this share of each of its stats, and a lasting edge over it.
_ABOUT_AS_GOOD = 0.95
# A class with a smaller edge than this, either way, is in line with the others.
_NOTABLE_EDGE = 1.1
# Of the builds that one outclasses, so many are named. More are only counted.
_MOST_NAMED = 3


def builds_with(measured: Measured, class_id: str) -> list[int]:
    """The places of the builds that have a class or a subclass."""
    builds = measured.builds.values()
    return [place for place, build in enumerate(builds) if has_class(resolved_of(build), class_id)]


def ordinal(number: int) -> str:
    is_teen = number % 100 in (11, 12, 13)
    return f"{number}{'th' if is_teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _the_others(measured: Measured) -> str:
    return "the other classes" if measured.are_classes else "the other builds"


def _at(measured: Measured, levels: list[int], word: str = "at") -> str:
    """` at levels 1–5`, or nothing in a game that has no levels to speak of."""
    return f" {word} {levels_text(levels)}" if measured.compiled.classes.top_level() > 1 else ""


def _gap_text(values: Numbers, measure: Measure, is_strong: bool) -> str:
    """The first value against the nearest of the rest, which it lies beyond."""
    sign = measure.sign if is_strong else -measure.sign
    own, nearest = values[0], sign * (sign * values[1:]).max()
    text = f"{measure.label} {measure.text(own)} against {measure.text(nearest)}"
    if measure.is_chance or not nearest or round(own / nearest, 1) in (0, 1):
        return text
    return f"{text} ({number_text(round(own / nearest, 1))} times)"


def _finding(standing: Standing, bands: list[int], is_strong: bool) -> Finding:
    """The verdict, with the figures of the band in which it is plainest."""
    measured = standing.measured
    power = 1 if is_strong else -1
    band = max(bands, key=lambda band: standing.factors[band].prod() ** power)
    factors = standing.factors[band] ** power
    places = [int(place) for place in np.argsort(-factors, kind="stable") if factors[place] > 1]
    gaps = [
        _gap_text(standing.values[band][:, place], measured.measures[place], is_strong) for place in places
    ]
    levels = [level for each in bands for level in measured.bands[each]]
    where = _at(measured, list(measured.bands[band]), "over") if len(bands) > 1 else ""
    sentence = (
        f"{standing.name} is too {'strong' if is_strong else 'weak'}{_at(measured, levels)}:{where} it "
        f"{'leads the best' if is_strong else 'trails the worst'} of {_the_others(measured)} with {joined(gaps)}."
    )
    stat = measured.measures[places[0]].query.name
    size = float(1 - 1 / factors.prod())
    kind = "too_strong" if is_strong else "too_weak"
    return Finding(kind, standing.name, stat, measured.bands[band][0], size, sentence)


def _findings_on(standing: Standing) -> Iterator[Finding]:
    if standing.strong_bands:
        yield _finding(standing, standing.strong_bands, is_strong=True)
    if standing.weak_bands:
        yield _finding(standing, standing.weak_bands, is_strong=False)


def out_of_line(measured: Measured) -> list[Finding]:
    """The builds that are too strong or too weak."""
    return [
        found for build in range(len(measured.builds)) for found in _findings_on(Standing(measured, build))
    ]


def too_strong_or_weak(survey: Survey) -> Iterator[Finding]:
    if len(survey.builds) < 2:
        return
    measured = survey.measured
    if [each.query.name for each in measured.measures] != [query.name for query in survey.columns]:
        survey.note(
            f"Who is too strong or too weak is judged by {joined(each.label for each in measured.measures)}."
        )
    for finding in out_of_line(measured):
        if survey.is_in_focus(resolved_of(measured.builds[finding.build])):
            yield finding


def _in_line(standing: Standing) -> str:
    measured = standing.measured
    levels, means = measured.overall()
    means = means[[standing.build, *standing.others]]
    parts: list[str] = []
    for values, each in zip(means.T, measured.measures, strict=True):
        rank = ranks_of(values, each.sign)[0]
        joint = "joint " if (values[1:] == values[0]).any() else ""
        among = "" if parts else f" of {len(values)}"
        median = "" if parts else "their median of "
        figures = f"{each.text(values[0])} against {median}{each.text(float(np.median(values[1:])))}"
        parts.append(f"{joint}{ordinal(rank)}{among} in {each.label} ({figures})")
    verdict = f"is in line with {_the_others(measured)}"
    usual_factors = np.median(list(standing.factors.values()), axis=0)
    if usual_factors.prod() >= _NOTABLE_EDGE:
        verdict = f"is ahead of {_the_others(measured)}, though not far enough to be called too strong"
    elif usual_factors.prod() <= 1 / _NOTABLE_EDGE:
        verdict = (
            f"is behind {_the_others(measured)} in something, though not far enough to be called too weak"
        )
    if usual_factors.min() <= 1 / LASTING_EDGE:
        # It is far behind them all in something, and is not too weak only because of what it has in return.
        verdict = "trades one strength for another"
    return f"{standing.name} {verdict}:{_at(measured, levels, 'over')} it ranks {joined(parts)}."


def verdict_on(rules: Ruleset, class_id: str) -> str:
    """One sentence on how a class stands, with its numbers. Of several subclasses, the furthest out speaks."""
    compiled = compiled_of(rules)
    class_id = compiled.names.index["classes"].find(class_id)
    title = compiled.names.of("classes", class_id)
    measured = measure(without_luck(rules), None)
    own = builds_with(measured, class_id) if measured.are_classes else []
    if not own:
        return f"{title} cannot stand alone, so it has no build to set against the other classes."
    if not measured.measures:
        return f"{title} cannot be judged: the game has no stat to judge it by."
    standings = [Standing(measured, build) for build in own]
    if not standings[0].others:
        return f"{title} cannot be judged: no other class stands alone."
    found = [finding for standing in standings for finding in _findings_on(standing)]
    if found:
        return max(found, key=lambda finding: (finding.kind == "too_strong", finding.size)).sentence
    return _in_line(
        max(standings, key=lambda each: sum(abs(np.log(row)).sum() for row in each.factors.values()))
    )


def _outclasses(measured: Measured, better: Numbers, worse: Numbers) -> bool:
    """Whether one build's means are about as good as another's in every stat, and far better in all."""
    product = 1.0
    for own, other, each in zip(better, worse, measured.measures, strict=True):
        amounts = on_ratio_scale(np.array([own, other]), each)
        if amounts is None or amounts[1] == 0:
            if each.sign * (own - other) < 0:
                return False
        elif amounts[0] < _ABOUT_AS_GOOD * amounts[1]:
            return False
        else:
            product *= amounts[0] / amounts[1]
    return product >= LASTING_EDGE


def outclassings(measured: Measured, found: list[Finding]) -> Iterator[str]:
    """Whom each build that is too strong leaves with nothing to be better at."""
    _, means = measured.overall()
    for finding in found:
        if finding.kind != "too_strong":
            continue
        standing = Standing(measured, measured.names.index(finding.build))
        beaten = [
            other for other in standing.others if _outclasses(measured, means[standing.build], means[other])
        ]
        if beaten:
            whom = builds_text([measured.names[other] for other in beaten], _MOST_NAMED)
            yield (
                f"{standing.name} outclasses {whom}: it is about as "
                "good or better in each of these stats, and far ahead on the whole."
            )
