"""From rated candidates to the few that are shown: different in substance, and with no idle choice."""

from __future__ import annotations

from collections.abc import Iterator

from rpglab.analysis.strongest.candidate import Candidate
from rpglab.analysis.strongest.scoring import WORST, Scorer
from rpglab.engine import Build, price_of, resolved_of, state_of
from rpglab.text import counted, number_text

# So many legal runners-up are looked at for each row that is wanted.
_TRIES_FOR_A_ROW = 8


def _with_one_choice_fewer(scorer: Scorer, candidate: Candidate) -> Iterator[Candidate]:
    terms = scorer.terms
    for field in ("picks", "gear", "cards", "skills", "improve"):
        held = getattr(candidate, field) or ()
        yield from (
            candidate.with_list(field, held[:place] + held[place + 1 :]) for place in range(len(held))
        )
    for place, (stat, points) in enumerate(candidate.improve):
        for fewer in range(1, points):
            yield candidate._replace(
                improve=(*candidate.improve[:place], (stat, fewer), *candidate.improve[place + 1 :])
            )
    for stat in terms.scores:
        for text in terms.score_costs:
            yield candidate.with_scores({stat: text})
    resolved = terms.resolved(candidate)
    if candidate.gear is None and terms.items and resolved:
        yield candidate._replace(gear=terms.searched_gear_of(resolved))
    yield candidate._replace(people=None)


def _trimmed(scorer: Scorer, candidate: Candidate) -> Candidate:
    """Without the choices that do nothing for it."""
    while True:
        simpler = [
            each for each in _with_one_choice_fewer(scorer, candidate) if scorer.terms.is_affordable(each)
        ]
        scorer.rate(simpler)
        floor = scorer.ratings[candidate]
        better = scorer.first_legal(
            scorer.best_first(each for each in simpler if scorer.ratings[each] > floor)
        )
        if better is None:
            return candidate
        candidate = better


def _contenders(scorer: Scorer) -> Iterator[Candidate]:
    """Those that meet the condition, the best first. They may be illegal."""
    rated = scorer.best_first(scorer.ratings)
    return (each for each in rated if scorer.ratings[each].closeness == 0)


def best_rows(scorer: Scorer, count: int) -> list[Candidate]:
    """The best build of each set of classes. Where those are too few, also others with something of their own."""
    rows: list[Candidate] = []
    families: list[frozenset[str]] = []

    def is_new_value(candidate: Candidate) -> bool:
        return all(scorer.ratings[candidate].strength != scorer.ratings[row].strength for row in rows)

    for candidate in _contenders(scorer):
        if len(rows) == count:
            break
        # If just some of its classes do as well, the others do nothing for it.
        is_new = not any(family <= candidate.family for family in families)
        if is_new and scorer.standing(candidate) > WORST:
            families.append(candidate.family)
            if is_new_value(candidate):
                rows.append(_trimmed(scorer, candidate))
    tries = _TRIES_FOR_A_ROW * count
    for candidate in _contenders(scorer):
        if len(rows) == count or not tries:
            break
        is_new = candidate.family in families and is_new_value(candidate)
        if is_new and all(map(candidate.has_something_beyond, rows)) and scorer.standing(candidate) > WORST:
            tries -= 1
            trimmed = _trimmed(scorer, candidate)
            if is_new_value(trimmed) and all(map(trimmed.has_something_beyond, rows)):
                rows.append(trimmed)
    return scorer.best_first(rows)


def unspent(scorer: Scorer, candidate: Candidate, build: Build) -> str:
    """What a build has left, since no gain was found in spending it."""
    terms = scorer.terms
    resolved = resolved_of(build)
    parts = []
    points = terms.score_budget - terms.cost_of_scores(candidate.scores)
    if terms.cheapest_scores and points > 0:
        parts.append(f"{counted(points, 'point')} for scores")
    improvements = terms.all_improvement_points(candidate) - sum(count for _, count in candidate.improve)
    if "improve" not in terms.closed and improvements > 0:
        parts.append(counted(improvements, "improvement point"))
    picks = len(state_of(build).picking.slots) - len(candidate.picks)
    if "picks" not in terms.closed and picks:
        parts.append(counted(picks, "pick"))
    if candidate.gear is not None and terms.compiled.growth.wealth:
        left = terms.gear_on_offer(candidate)[1] - price_of(terms.compiled, candidate.gear)
        parts.append(f"{number_text(round(left, 2))} of its wealth")
    if terms.compiled.cards and resolved.budget is not None and resolved.budget > build.points:
        parts.append(f"{counted(resolved.budget - build.points, 'point')} for cards")
    if terms.compiled.spec.peoples and not resolved.held("peoples"):
        parts.append("its people")
    return ", ".join(parts)
