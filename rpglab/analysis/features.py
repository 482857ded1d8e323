"""What each level brings, and which levels bring nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from rpglab.engine.character.picks import slots_of
from rpglab.engine.character.resolving import evaluator_at
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.results import numbers
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.engine.named_builds import Builds, named_builds
from rpglab.engine.views.abilities import gains
from rpglab.engine.views.level_tables import levels_of
from rpglab.formula.functions import Numbers, tidy

_COLUMNS = ["build", "level", "class", "gained", "count", "picks", "improvements", "empty"]


class _LevelGains(NamedTuple):
    level: int
    owner: str
    gained: list[str]
    picks: int
    improvements: float


def _new_points(compiled: CompiledRules, evaluator: Evaluator) -> Numbers:
    """The improvement points that each of the frame's levels adds to those before."""
    site = compiled.formulas[None].get(("improvements", "points"))
    earned = numbers(evaluator, partial(Evaluator.evaluate, site=site), "improvements") if site else 0.0
    return tidy(np.diff(np.full(evaluator.rows.size, earned), prepend=0.0))


def _levels(compiled: CompiledRules, resolved: ResolvedBuild) -> Iterator[_LevelGains]:
    levels = levels_of(compiled, resolved)
    evaluator = evaluator_at(compiled, resolved, levels)
    gained = gains(compiled, resolved, evaluator)
    # A character that starts above level 1 gets all that came before at its first level.
    picks = Counter(max(slot.level, levels.start) for slot in slots_of(compiled, resolved))
    for level, points in zip(levels, _new_points(compiled, evaluator).tolist(), strict=True):
        names = dict.fromkeys(compiled.name(*gain.what) for gain in gained if gain.level == level)
        owner = resolved.path[level - 1] if level <= len(resolved.path) else ""
        yield _LevelGains(level, owner, list(names), picks[level], points)


def features(builds: Builds) -> pd.DataFrame:
    """A row for every build and level, with what that level brings.

    `builds` is a list, a dict by name, or a ruleset for its default builds. `class` took the level. `gained`
    names the new abilities and subclasses, picked ones included, and `count` counts them. `picks` and
    `improvements` are the new picks and improvement points, spent or not. A level with none of these is
    `empty`, even if numbers such as hit points grow.
    """
    rows, class_names = [], dict[str, str]()
    for name, build in named_builds(builds).items():
        class_names |= {owner: build._compiled.name("classes", owner) for owner in build.classes}
        for level, owner, gained, picks, points in _levels(build._compiled, build._resolved):
            empty = not gained and not picks and points <= 0
            rows.append((name, level, owner, ", ".join(gained), len(gained), picks, points, empty))
    result = pd.DataFrame(rows, columns=_COLUMNS)
    if (result["improvements"] % 1 == 0).all():
        result = result.astype({"improvements": np.int64})
    result.attrs["classes"] = class_names
    return result
