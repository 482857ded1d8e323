"""What each level brings, and which levels bring nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from rpglab.engine import (
    Builds,
    CompiledRules,
    Evaluator,
    ResolvedBuild,
    compiled_of,
    evaluator_at,
    gains,
    improvement_points,
    levels_of,
    named_builds,
    number_column,
    resolved_of,
    slots_of,
)
from rpglab.formula.functions import Numbers, tidy

_COLUMNS = ["build", "level", "class", "gained", "count", "picks", "improvements", "empty"]


class _LevelGains(NamedTuple):
    """What one level brings to one build."""

    level: int
    # The class that took the level, if one did.
    owner: str
    gained: list[str]
    picks: int
    improvements: float


def _new_points(evaluator: Evaluator) -> Numbers:
    """The improvement points that each of the evaluator's levels adds to those before."""
    earned = number_column(evaluator, improvement_points, "improvements")
    return tidy(np.diff(earned, prepend=0.0))


def _gains_by_level(compiled: CompiledRules, resolved: ResolvedBuild) -> Iterator[_LevelGains]:
    levels = levels_of(compiled, resolved)
    evaluator = evaluator_at(compiled, resolved, levels)
    gained = gains(evaluator)
    # A character that starts above level 1 gets all that came before at its first level.
    picks = Counter(max(slot.level, levels.start) for slot in slots_of(compiled, resolved))
    for level, points in zip(levels, _new_points(evaluator).tolist(), strict=True):
        names = dict.fromkeys(compiled.names.of(*gain.what) for gain in gained if gain.level == level)
        owner = resolved.path[level - 1] if level <= len(resolved.path) else ""
        yield _LevelGains(level, owner, list(names), picks[level], points)


def features(builds: Builds) -> pd.DataFrame:
    """List what each level brings, and which levels bring nothing.

    Args:
        builds: A build, a list of them, a dict of them by name, or a ruleset for its default builds.

    Returns:
        A row for each `build` and `level`, for `plots.timeline`. `class` took the level. `gained` names the new
        abilities and subclasses, picked ones included, and `count` counts them. `picks` and `improvements` are the
        new picks and improvement points, spent or not. A level with none of these is `empty`, even if numbers such
        as hit points grow. `attrs["classes"]` has the classes' display names.

    Raises:
        BuildError: If `builds` is empty, or holds something that is not a build.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({
        ...     "settings": {"max_level": 3},
        ...     "abilities": {"parry": {}, "riposte": {}},
        ...     "classes": {"guard": {"features": [
        ...         {"level": 1, "abilities": ["parry"]},
        ...         {"level": 3, "abilities": ["riposte"]},
        ...     ]}},
        ... })
        >>> rpglab.features(rules)[["level", "gained", "empty"]]
           level   gained  empty
        0      1    Parry  False
        1      2            True
        2      3  Riposte  False
    """
    rows = []
    class_names: dict[str, str] = {}
    for name, build in named_builds(builds).items():
        compiled = compiled_of(build)
        class_names |= {owner: compiled.names.of("classes", owner) for owner in build.classes}
        for level, owner, gained, picks, points in _gains_by_level(compiled, resolved_of(build)):
            empty = not gained and not picks and points <= 0
            rows.append((name, level, owner, ", ".join(gained), len(gained), picks, points, empty))
    result = pd.DataFrame(rows, columns=_COLUMNS)
    if (result["improvements"] % 1 == 0).all():
        result = result.astype({"improvements": np.int64})
    result.attrs["classes"] = class_names
    return result
