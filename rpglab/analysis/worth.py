"""What one more point of each stat is worth."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from rpglab.analysis.columns import undrawn_values
from rpglab.analysis.key_stats import main_stats
from rpglab.arguments import as_list, glimpse, is_number
from rpglab.engine import (
    CHARACTER,
    Build,
    Builds,
    CompiledModifier,
    CompiledRules,
    Query,
    ResolvedBuild,
    Rows,
    ad_hoc_formula,
    by_ruleset,
    compiled_of,
    evaluator_for,
    queries,
    resolved_of,
    state_of,
    warn_of_lacking_abilities,
)
from rpglab.errors import BuildError
from rpglab.formula.functions import tidy

# Each stat is looked at as it stands, one step up and two steps up.
_STEPS = (0, 1, 2)


def _default_scores(compiled: CompiledRules, builds: Sequence[Build]) -> list[str]:
    """The stats that the builds set or may improve; failing those, all that have no formula."""
    chosen = {*compiled.growth.improvable, *(stat for build in builds for stat in resolved_of(build).stats)}
    scores = [stat for stat in compiled.shown_stats if stat in chosen]
    return scores or [stat for stat in compiled.shown_stats if compiled.is_score(stat)]


def _with_stat_raised(
    compiled: CompiledRules, resolved: ResolvedBuild, stat: str, amount: float
) -> ResolvedBuild:
    # A modifier, since a bonus would push the build's improvements on to its next score.
    formula = ad_hoc_formula(compiled, np.format_float_positional(amount, trim="-"))
    modifier = CompiledModifier(CHARACTER, "add", formula, None)
    return replace(resolved, modifiers=(*resolved.modifiers, (stat, modifier)))


def _default_columns(compiled: CompiledRules, builds: Sequence[Build], scores: list[str]) -> list[Query]:
    """The main stats. Where those are all actions, no action is more the point than another, so all are watched."""
    main = main_stats(builds, without=scores)
    if all(query.name in compiled.spec.actions for query in main):
        return queries(compiled, [action for action in compiled.spec.actions if action not in scores])
    return main


def _worth_table(
    named: dict[str, Build],
    columns: list[str] | None,
    stats: list[str] | None,
    level: int | None,
    step: float,
) -> pd.DataFrame:
    """`stat_worth` for builds of one ruleset."""
    builds = list(named.values())
    compiled = compiled_of(builds[0])
    if stats is None:
        scores = _default_scores(compiled, builds)
    else:
        scores = list(dict.fromkeys(map(compiled.names.index["stats"].find, stats)))
    watched = _default_columns(compiled, builds, scores) if columns is None else queries(compiled, columns)
    if not (scores and watched):
        raise BuildError(
            "Name the stats to raise with `stats`, and the stats or formulas to watch with `columns`."
        )
    levels = {name: state_of(build).checked_level(level) for name, build in named.items()}
    variants = [
        (_with_stat_raised(compiled, resolved_of(named[name]), stat, steps * step), [levels[name]])
        for name, stat, steps in product(named, scores, _STEPS)
    ]
    evaluator = evaluator_for(compiled, Rows.along(variants))
    warn_of_lacking_abilities([evaluator], watched)
    values = np.column_stack([undrawn_values(evaluator, query) for query in watched])
    by_steps = values.reshape(-1, len(_STEPS), len(watched))
    now, one_up, two_up = (by_steps[:, steps].ravel() for steps in _STEPS)
    keys = [(name, levels[name], stat, query.name) for name, stat, query in product(named, scores, watched)]
    result = pd.DataFrame(keys, columns=["build", "level", "stat", "column"])
    return result.assign(
        value=tidy(now), next=np.round(one_up - now, 9), worth=np.round((two_up - now) / 2, 9)
    )


def stat_worth(
    builds: Builds,
    columns: str | Iterable[str] | None = None,
    *,
    stats: str | Iterable[str] | None = None,
    level: int | None = None,
    step: float = 1,
) -> pd.DataFrame:
    """Find what one more point of each stat is worth.

    Args:
        builds: A build, a list of them, a dict of them by name, or a ruleset for its default builds.
        columns: The stats or formulas to watch. By default, the main stats: those that bind or that goals read, and
            others if those are few. If the main stats are all actions, every action is watched.
        stats: The names of the stats to raise. By default, those that the builds set or may improve; failing those,
            all that have no formula.
        level: The level to look at. By default, each build's own.
        step: How much a stat is raised by. It may be negative.

    Returns:
        A row for each `build`, each `stat` that is raised and each `column` that is watched, with the build's `level`.
        `value` is the column as it stands, and `next` is what one more step of the stat adds to it. `worth` is the
        average over two steps, which is fair to a score that pays only every second point.

    Raises:
        Error: If a name is unknown, a build lacks the `level`, `step` is 0, or there is nothing to raise or to watch.

    Example:
        Here only every second point of `con` pays.

        >>> import rpglab
        >>> rules = rpglab.load({"settings": {"max_level": 1}, "stats": {"con": 10, "hp": "6 * floor(con / 2)"}})
        >>> rpglab.stat_worth(rules, "hp", stats="con")[["stat", "column", "value", "next", "worth"]]
          stat column  value  next  worth
        0  con     hp   30.0   0.0    3.0
    """
    if not is_number(step) or step == 0:
        raise BuildError(f"`step` must be a number other than 0, and is {glimpse(step)}.")
    # Elsewhere `stats=` takes scores, and here their values would be ignored.
    if isinstance(stats, Mapping) or not isinstance(stats, Iterable | None):
        raise BuildError(f"`stats` takes the names of the stats to raise, not {glimpse(stats)}.")
    names = None if stats is None else as_list(stats)
    watched = as_list(columns) if isinstance(columns, Iterable) else columns
    parts = [_worth_table(named, watched, names, level, float(step)) for named in by_ruleset(builds)]
    return pd.concat(parts, ignore_index=True)
