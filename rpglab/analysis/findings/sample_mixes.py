"""A split of classes as a player would build it: the sample of its main class, with only the levels changed."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

from rpglab.analysis.findings.survey import Survey
from rpglab.engine import (
    Build,
    CompiledRules,
    ResolvedBuild,
    mending_scores,
    points_on_scores,
    problems_of,
    resolve_scores,
    resolved_of,
    state_of,
)
from rpglab.schema.models.fields import read_number
from rpglab.text import joined, number_text


class Mix(NamedTuple):
    """A legal build of several classes, with the sample picks of each."""

    # As `Ruleset.build` reads it.
    path: str
    resolved: ResolvedBuild
    # The scores that differ from the sample's, so that it passes its gates.
    mended: dict[str, str]

    def proviso(self, compiled: CompiledRules) -> str:
        """A sentence on its scores, with a space before it, or nothing if they are the sample's."""
        if not self.mended:
            return ""
        scores = joined(f"{compiled.names.of('stats', stat)} {score}" for stat, score in self.mended.items())
        within = ", within the point buy" if compiled.spec.point_buy else ""
        return f" To pass the gates it starts with {scores}{within}."


def with_scores(compiled: CompiledRules, resolved: ResolvedBuild, scores: dict[str, str]) -> ResolvedBuild:
    return replace(resolved, stats={**resolved.stats, **resolve_scores(compiled, scores)})


def _bought_scores(compiled: CompiledRules, resolved: ResolvedBuild) -> dict[str, float | None]:
    return {
        stat: read_number(resolved.stats.get(stat, compiled.stats[stat].base).text)
        for stat in compiled.growth.bought_scores
    }


def _paid_for(
    compiled: CompiledRules, sample: ResolvedBuild, raised: dict[str, str], fixed: set[str]
) -> dict[str, str] | None:
    """The raised scores, and those that are lowered to pay for them. None if the point buy cannot."""
    assert compiled.spec.point_buy
    for_sale = sorted(compiled.growth.score_costs)
    # A sample that is over the budget already need only get no dearer.
    budget = max(compiled.spec.point_buy.budget, points_on_scores(compiled, sample) or 0)
    changed = dict(raised)
    for stat in raised.keys() & set(compiled.growth.bought_scores):
        enough = [score for score in for_sale if score >= float(raised[stat])]
        if not enough:
            return None
        changed[stat] = number_text(enough[0])

    def is_affordable(scores: dict[str, str]) -> bool:
        cost = points_on_scores(compiled, with_scores(compiled, sample, scores))
        return cost is not None and cost <= budget

    if raised.keys().isdisjoint(compiled.growth.bought_scores):
        return changed
    spare = {
        stat: score
        for stat, score in _bought_scores(compiled, sample).items()
        if score is not None and stat not in raised and stat not in fixed
    }
    # The lowest scores are those that the class cares least for.
    for stat in sorted(spare, key=lambda stat: spare[stat]):
        for lower in reversed([score for score in for_sale if score < spare[stat]]):
            if is_affordable(changed):
                return changed
            tried = changed | {stat: number_text(lower)}
            if problems_of(compiled, with_scores(compiled, sample, tried)):
                break
            changed = tried
    return changed if is_affordable(changed) else None


def _mended_scores(survey: Survey, resolved: ResolvedBuild) -> dict[str, str] | None:
    """The scores to change so that a build is legal, or None if none will do. Those that the caller gave stay."""
    compiled = survey.compiled
    problems = problems_of(compiled, resolved)
    if not problems:
        return {}
    own = {stat: formula.text for stat, formula in resolved.stats.items()}
    passing = mending_scores(compiled, resolved, problems)
    raised = {stat: score for stat, score in passing.items() if score != own.get(stat)}
    given = set(resolve_scores(compiled, survey.given_scores))
    if not raised or not given.isdisjoint(raised):
        return None
    changed = _paid_for(compiled, resolved, raised, given) if compiled.spec.point_buy else raised
    if changed is None or problems_of(compiled, with_scores(compiled, resolved, changed)):
        return None
    return changed


def sample_build(survey: Survey, path: str, level: int, **own: Any) -> Build:
    """With the samples under the survey's choices. It may break a rule."""
    choices: dict[str, Any] = {"sample": True, **own, **survey.choices, "level": level}
    return survey.rules.build(path, check=False, **choices)


def mix_of(survey: Survey, path: str, main: Build, *, starts_in_main: bool) -> Mix | None:
    """The split with the scores, people and improvements of `main`, a pure sample. None if it cannot be legal."""
    own: dict[str, Any] = {}
    if not starts_in_main:
        # A sample is that of the first class, which here should give only its gear and skills.
        character = state_of(main).character
        own = {"stats": character.stats, "people": character.people, "improve": character.improve}
    sample = sample_build(survey, path, main.level, **own)
    # The first class's sample may have scores that the main class's leaves alone.
    resolved = replace(resolved_of(sample), stats=resolved_of(main).stats)
    mended = _mended_scores(survey, resolved)
    if mended is None:
        return None
    resolved = with_scores(survey.compiled, resolved, mended)
    scores = {stat: formula.text for stat, formula in resolved.stats.items()}
    survey.mixes[path] = state_of(sample).character.model_copy(update={"stats": scores, "sample": False})
    return Mix(path, resolved, mended)
