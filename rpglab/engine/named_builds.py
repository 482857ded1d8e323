"""Several builds as one argument: each under a name of its own, and all worked out together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from rpglab.engine.build import Build
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.rows import Rows
from rpglab.engine.ruleset import Ruleset
from rpglab.engine.views.level_tables import levels_of
from rpglab.errors import BuildError, RulesetError

Builds: TypeAlias = Ruleset | Build | Iterable[Build] | Mapping[str, Build]


def _told_apart(names: list[str], longer: list[str]) -> list[str]:
    variants = Counter(name for name, _ in set(zip(names, longer, strict=True)))
    return [long if variants[name] > 1 else name for name, long in zip(names, longer, strict=True)]


def named_builds(builds: Builds) -> dict[str, Build]:
    """Each build under a name of its own. A ruleset stands for its default builds."""
    if isinstance(builds, Ruleset | Build):
        builds = builds.default_builds() if isinstance(builds, Ruleset) else [builds]
    listed = (
        list(builds.values() if isinstance(builds, Mapping) else builds)
        if isinstance(builds, Iterable)
        else []
    )
    if not listed or not all(isinstance(build, Build) for build in listed):
        raise BuildError("Give a ruleset, or a list of builds, each made with `rules.build(...)`.")
    names = (
        [str(name) for name in builds] if isinstance(builds, Mapping) else [build.name for build in listed]
    )
    if len(set(names)) < len(names):
        # Namesakes are told apart by their paths, then by their rulesets, then by number.
        names = _told_apart(names, [b.name if b._resolved.is_named else b.path or b.name for b in listed])
        names = _told_apart(
            names, [f"{name} ({b.rules.name})" for name, b in zip(names, listed, strict=True)]
        )
    found: dict[str, Build] = {}
    for name, build in zip(names, listed, strict=True):
        numbered = (name if count == 1 else f"{name} ({count})" for count in range(1, len(listed) + 2))
        found[next(option for option in numbered if option not in found)] = build
    return found


def evaluator_of(builds: Iterable[Build]) -> Evaluator:
    """Builds of one ruleset at all their levels, worked out together."""
    listed = list(builds)
    compiled = listed[0]._compiled
    return Evaluator(
        compiled, Rows.along([(build._resolved, levels_of(compiled, build._resolved)) for build in listed])
    )


def require_ruleset(function: str, given: object) -> None:
    if not isinstance(given, Ruleset):
        raise RulesetError(f"`{function}` takes a ruleset, as `rpglab.load(...)` gives.")
