"""Several builds as one argument: each under a name of its own, and all worked out together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import count, groupby
from typing import TypeAlias

from rpglab.engine.character.levelling import levels_of
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.quantities import evaluator_for
from rpglab.engine.evaluation.rows import Rows
from rpglab.engine.ruleset import Build, Ruleset, compiled_of, resolved_of
from rpglab.errors import BuildError, RulesetError

# What a public call takes for "some builds". A ruleset stands for its default builds.
Builds: TypeAlias = Ruleset | Build | Iterable[Build] | Mapping[str, Build]


def require_ruleset(function: str, given: object) -> None:
    if not isinstance(given, Ruleset):
        raise RulesetError(f"`{function}` takes a ruleset, as `rpglab.load(...)` gives.")


def _told_apart(names: list[str], longer: list[str]) -> list[str]:
    """The names, each in its longer form where that tells it from a namesake."""
    pairs = list(zip(names, longer, strict=True))
    forms = Counter(name for name, _ in set(pairs))
    return [long if forms[name] > 1 else name for name, long in pairs]


def _listed(builds: Builds) -> list[Build]:
    if isinstance(builds, Ruleset):
        return builds.default_builds()
    if isinstance(builds, Mapping):
        return list(builds.values())
    return list(builds) if isinstance(builds, Iterable) else [builds]


def named_builds(builds: Builds) -> dict[str, Build]:
    """Each build under a name of its own. Namesakes are told apart by their paths, rulesets, and then by number."""
    listed = _listed(builds)
    if not listed or not all(isinstance(build, Build) for build in listed):
        raise BuildError("Give a ruleset, or a list of builds, each made with `rules.build(...)`.")
    names = (
        [str(name) for name in builds] if isinstance(builds, Mapping) else [build.name for build in listed]
    )
    if len(set(names)) < len(names):
        paths = [build.name if resolved_of(build).is_named else build.path or build.name for build in listed]
        names = _told_apart(names, paths)
        names = _told_apart(
            names, [f"{name} ({build.rules.name})" for name, build in zip(names, listed, strict=True)]
        )
    found: dict[str, Build] = {}
    for name, build in zip(names, listed, strict=True):
        options = (name if number == 1 else f"{name} ({number})" for number in count(1))
        found[next(option for option in options if option not in found)] = build
    return found


def by_ruleset(builds: Builds) -> list[dict[str, Build]]:
    """The named builds, in runs that share a ruleset and so can be worked out together."""
    runs = groupby(named_builds(builds).items(), key=lambda entry: entry[1].rules)
    return [dict(run) for _, run in runs]


def evaluator_of(builds: Iterable[Build]) -> Evaluator:
    """Builds of one ruleset, with a row for each at each of its levels."""
    listed = list(builds)
    compiled = compiled_of(listed[0])
    paths = [(resolved, levels_of(compiled, resolved)) for resolved in map(resolved_of, listed)]
    return evaluator_for(compiled, Rows.along(paths))
