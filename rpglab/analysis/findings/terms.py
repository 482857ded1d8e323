"""What standings and verdicts rest on, in sentences: the builds, their terms, and the features with no numbers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from rpglab.analysis.findings.measuring import Measured
from rpglab.analysis.key_stats import rolled_with_checks
from rpglab.analysis.wording import builds_text
from rpglab.combat.coverage import held_abilities, unmodelled_features
from rpglab.engine import (
    Build,
    CompiledRules,
    Quantity,
    compiled_of,
    points_on_scores,
    reached_from,
    resolved_of,
    state_of,
)
from rpglab.text import counted, joined, number_text

# So many builds are named as exceptions to the terms. More are only counted.
_MOST_NAMED = 4


def _on_scores(compiled: CompiledRules, builds: Mapping[str, Build]) -> Iterator[str]:
    """Whether the builds' scores cost the same."""
    unset = [name for name, build in builds.items() if not resolved_of(build).stats]
    if compiled.spec.point_buy and len(unset) < len(builds):
        budget = compiled.spec.point_buy.budget
        by_cost: dict[float | None, list[str]] = {}
        for name, build in builds.items():
            if name not in unset:
                by_cost.setdefault(points_on_scores(compiled, resolved_of(build)), []).append(name)
        if list(by_cost) == [budget] and not unset:
            yield f"All spend the {number_text(budget)} points of the point buy."
        else:
            parts = [
                f"{'scores that are not for sale' if cost is None else number_text(cost)} "
                f"for {builds_text(names, _MOST_NAMED)}"
                for cost, names in by_cost.items()
            ]
            yield f"Points spent, of the point buy's {number_text(budget)}: {'; '.join(parts)}."
    elif len(unset) < len(builds):
        yield "The game has no point buy, so nothing says that their scores are equally good."
    if 0 < len(unset) < len(builds):
        yield f"No scores are set for {builds_text(unset, _MOST_NAMED)}, so the defaults count."


def _on_peoples(compiled: CompiledRules, builds: Mapping[str, Build]) -> Iterator[str]:
    peoples = {
        joined(compiled.names.of("peoples", name) for name in resolved_of(build).held("peoples"))
        for build in builds.values()
    }
    if len(peoples) > 1:
        yield "They are not all of one people."
    elif people := peoples.pop():
        yield f"All are of one people: {people}."


def features_without_numbers(builds: Mapping[str, Build]) -> dict[str, list[str]]:
    """By build, the names of the features that change nothing: no fight where the game has moves, or else no stat."""
    compiled = compiled_of(next(iter(builds.values())))
    if compiled.fights.moves:
        return unmodelled_features(builds)
    starts = [Quantity("stat", stat) for stat in compiled.stats]
    starts += [Quantity("success", stat) for stat in compiled.check_of]
    read = reached_from(compiled, starts)
    found = {}
    for name, build in builds.items():
        unread = [each for each in held_abilities(state_of(build).evaluator()) if each.held not in read]
        if unread:
            found[name] = [compiled.names.of(*ability) for ability in unread]
    return found


def terms_of(measured: Measured) -> list[str]:
    """The sentences that say which builds were measured, and what their numbers leave out."""
    compiled = measured.compiled
    builds = measured.builds
    if measured.are_classes:
        sentences = ["Each build is one class alone, with its sample scores, gear and picks."]
    elif compiled.spec.builds:
        sentences = ["The builds are those that the ruleset names."]
    else:
        sentences = ["The ruleset names no builds, so this is a character with no choices made."]
    if len(builds) > 1:
        sentences += [*_on_scores(compiled, builds), *_on_peoples(compiled, builds)]
    if any(measure.is_chance for measure in measured.measures):
        rolls = rolled_with_checks(compiled)
        noun = "action" if rolls[0] in compiled.spec.actions else "roll"
        sentences.append(f"The mean chance is that of success, over {counted(len(rolls), noun)}.")
    if len({build.level for build in builds.values()}) > 1:
        sentences.append("A build is left out of a band whose last level it does not reach.")
    idle = {feature for features in features_without_numbers(builds).values() for feature in features}
    if idle:
        verbs = "has no numbers, and counts" if len(idle) == 1 else "have no numbers, and count"
        sentences.append(f"{len(idle)} of their features {verbs} for nothing here.")
    return sentences
