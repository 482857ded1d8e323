"""A build as the steps that a player would take."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from rpglab.arguments import glimpse
from rpglab.engine import (
    Build,
    CompiledRules,
    Evaluator,
    Quantity,
    ResolvedBuild,
    compiled_of,
    evaluator_at,
    levels_of,
    numbers_of,
    queries,
    ranked_name,
    resolved_of,
    result_table,
)
from rpglab.errors import BuildError
from rpglab.noted_frame import shown_in_full
from rpglab.text import number_text


def _at_creation(compiled: CompiledRules, resolved: ResolvedBuild) -> Iterator[str]:
    name_of = compiled.names.of
    lists = {
        "People": [name_of("peoples", name) for name in resolved.held("peoples")],
        "Scores": [f"{name_of('stats', stat)} {formula.text}" for stat, formula in resolved.stats.items()],
        "Cards": [ranked_name(compiled, *held) for held in Counter(resolved.cards).items()],
        "Gear": [name_of("items", each.name) for each in resolved.gear if each.equipped],
    }
    return (f"{label}: {', '.join(entries)}." for label, entries in lists.items() if entries)


def _choices(evaluator: Evaluator, resolved: ResolvedBuild, levels: range) -> Iterator[tuple[int, str]]:
    """Each choice after those of creation, with its level."""
    compiled = evaluator.compiled
    name_of = compiled.names.of
    for name, subclass in resolved.subclasses.items():
        if level := resolved.level_of(name, compiled.classes.begins_at(subclass)):
            yield level, name_of("classes", subclass)
    for stat in resolved.improve:
        spent = np.full(len(levels), numbers_of(evaluator, Quantity("improved", stat)))
        for level, points in zip(levels, np.diff(spent, prepend=0).tolist(), strict=True):
            if points:
                yield level, f"{name_of('stats', stat)} +{number_text(points)}"
    find_stat = compiled.names.index["stats"].get
    yield from ((level, name_of("stats", find_stat(skill) or skill)) for skill, level in resolved.skills)
    yield from ((each.from_level, name_of(*each.source)) for each in resolved.holdings if each.is_pick)


def guide(build: Build, columns: str | Iterable[str] = ()) -> pd.DataFrame:
    """How to make a build, level by level.

    Args:
        build: Any build, such as one that `strongest` found.
        columns: Stats or formulas to show at each level.

    Returns:
        A row for each `level`, with the `class` that takes it and what to `choose` there: a subclass, improvements,
        skills and picks. The note under the table has its people, scores, cards and gear. It displays in full.

    Raises:
        Error: If `build` is not a build, or a column is unknown.

    Example:
        >>> import rpglab
        >>> fighter = rpglab.load("srd51").build("fighter 4", improve="str", picks="fighting_style_archery")
        >>> rpglab.guide(fighter).loc[3].tolist()[1:]
        ['Fighter 4', 'Strength +2']
    """
    if not isinstance(build, Build):
        raise BuildError(f'`guide` takes one build, such as `table.loc[0, "build"]`, not {glimpse(build)}.')
    compiled, resolved = compiled_of(build), resolved_of(build)
    levels = levels_of(compiled, resolved)
    evaluator = evaluator_at(compiled, resolved, levels)
    chosen = defaultdict(list)
    for level, choice in _choices(evaluator, resolved, levels):
        chosen[max(level, levels.start)].append(choice)
    steps = []
    for level in levels:
        # A character that starts above level 1 takes several levels at once.
        taken = dict.fromkeys(resolved.path[0 if level == levels.start else level - 1 : level])
        steps.append(
            ", ".join(
                f"{compiled.names.of('classes', name)} {resolved.classes(level)[name]}" for name in taken
            )
        )
    leading = {
        "level": list(levels),
        "class": steps,
        "choose": [", ".join(chosen[level]) for level in levels],
    }
    table = result_table(evaluator, queries(compiled, columns), leading)
    return shown_in_full(table, "\n".join(_at_creation(compiled, resolved)))
