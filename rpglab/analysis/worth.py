"""What one more point of each stat is worth."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from rpglab.analysis.key_stats import main_stats
from rpglab.arguments import as_list, is_number
from rpglab.engine import (
    CHARACTER,
    Build,
    Builds,
    CompiledModifier,
    CompiledRules,
    Evaluator,
    Query,
    ResolvedBuild,
    Rows,
    View,
    ad_hoc_formula,
    by_ruleset,
    compiled_of,
    evaluator_for,
    numbers,
    queries,
    resolved_of,
    state_of,
)
from rpglab.errors import BuildError
from rpglab.formula.functions import Numbers, tidy


def _scores(compiled: CompiledRules, builds: Sequence[Build]) -> list[str]:
    """The stats that the builds set or may improve; failing those, all that have no formula."""
    chosen = {*compiled.growth.improvable, *(stat for build in builds for stat in resolved_of(build).stats)}
    scores = [stat for stat in compiled.shown_stats if stat in chosen]
    return scores or [stat for stat in compiled.shown_stats if compiled.is_score(stat)]


def _raised(compiled: CompiledRules, resolved: ResolvedBuild, stat: str, amount: float) -> ResolvedBuild:
    # A modifier, since a bonus would push the build's improvements on to its next score.
    rule = CompiledModifier(
        CHARACTER, "add", ad_hoc_formula(compiled, np.format_float_positional(amount, trim="-")), None
    )
    return replace(resolved, modifiers=(*resolved.modifiers, (stat, rule)))


def _means(evaluator: Evaluator, query: Query) -> Numbers:
    undrawn = numbers(evaluator, lambda at: query.work(at.seen_as(View(drawn=False))), query.name)
    return np.full(evaluator.rows.size, undrawn)


def _worth(
    named: dict[str, Build],
    columns: list[str] | None,
    stats: list[str] | None,
    level: int | None,
    step: float,
) -> pd.DataFrame:
    builds = list(named.values())
    compiled = compiled_of(builds[0])
    scores = (
        _scores(compiled, builds)
        if stats is None
        else list(dict.fromkeys(map(compiled.names.index["stats"].find, stats)))
    )
    wanted = main_stats(builds, scores) if columns is None else queries(compiled, columns)
    if columns is None and all(query.name in compiled.spec.actions for query in wanted):
        wanted = queries(compiled, [action for action in compiled.spec.actions if action not in scores])
    if not (scores and wanted):
        raise BuildError(
            "Name the stats to raise with `stats`, and the stats or formulas to watch with `columns`."
        )
    levels = {name: state_of(build).checked_level(level) for name, build in named.items()}
    plans = [
        (_raised(compiled, resolved_of(build), stat, steps * step), [levels[name]])
        for name, build in named.items()
        for stat in scores
        for steps in range(3)
    ]
    evaluator = evaluator_for(compiled, Rows.along(plans))
    values = np.column_stack([_means(evaluator, query) for query in wanted]).reshape(-1, 3, len(wanted))
    now, one, two = (values[:, steps].ravel() for steps in range(3))
    keys = [(name, levels[name], stat, query.name) for name in named for stat in scores for query in wanted]
    result = pd.DataFrame(keys, columns=["build", "level", "stat", "column"])
    return result.assign(value=tidy(now), next=np.round(one - now, 9), worth=np.round((two - now) / 2, 9))


def stat_worth(
    builds: Builds,
    columns: str | Iterable[str] | None = None,
    *,
    stats: str | Iterable[str] | None = None,
    level: int | None = None,
    step: float = 1,
) -> pd.DataFrame:
    """A row for each build, each `stat` that is raised, and each `column` that is watched.

    `value` is the column as it stands, and `next` is what one more `step` of the stat adds to it. `worth` is the
    average over two steps, which is fair to a score that pays only every second point. `builds` is a list, a dict
    by name, or a ruleset for its default builds. Each is taken at its own level, or at `level`.
    """
    if not is_number(step) or step == 0:
        raise BuildError(f"`step` must be a number other than 0, and is {step!r}.")
    # Elsewhere `stats=` takes scores, and here their values would be ignored.
    if isinstance(stats, Mapping) or not isinstance(stats, Iterable | None):
        raise BuildError(f"`stats` takes the names of the stats to raise, not {stats!r}.")
    names = None if stats is None else as_list(stats)
    watched = as_list(columns) if isinstance(columns, Iterable) else columns
    parts = [_worth(named, watched, names, level, float(step)) for named in by_ruleset(builds)]
    return pd.concat(parts, ignore_index=True)
