"""What a change to the rules does to each build's numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from rpglab.analysis.compare import compare
from rpglab.analysis.goals.cases import goal_build
from rpglab.arguments import as_list
from rpglab.engine import (
    Build,
    Ruleset,
    build_from,
    compiled_of,
    default_classes,
    named_builds,
    own_path,
    query,
    resolved_of,
    state_of,
)
from rpglab.errors import BuildError, Error, RulesetError
from rpglab.formula.functions import order
from rpglab.schema.models.goals import Goal
from rpglab.text import fold

T = TypeVar("T")
# Before and after. None stands for the side that lacks it.
Pair: TypeAlias = tuple[T | None, T | None]
Wanted: TypeAlias = str | Build | Iterable[str | Build] | Mapping[str, str | Build]


class Sides(NamedTuple):
    """Two tables indexed by build and level, in which the same build or stat has the same name."""

    before: pd.DataFrame
    after: pd.DataFrame
    builds: list[str]
    # By stat, in the order to report them.
    labels: dict[str, str]
    better: dict[str, str]


def _families(rules: Ruleset) -> dict[tuple[str, str], dict[str | None, Build]]:
    """The default builds: by the id of their class or named build, and then by subclass."""
    compiled, families = compiled_of(rules), dict[tuple[str, str], dict[str | None, Build]]()
    classes = default_classes(compiled)
    for name, build in zip(classes or compiled.spec.builds or [""], rules.default_builds(), strict=True):
        root = compiled.classes.root(name) if classes else name
        subclass = classes and (name if name != root else compiled.classes.default_subclasses.get(root))
        family = families.setdefault(("classes" if classes else "builds", fold(root)), {})
        family[fold(subclass) if subclass else None] = build
    return families


def _default_pairs(old: Ruleset, new: Ruleset) -> Iterator[tuple[Build, Pair[Build]]]:
    """Each pair, after the build that gives it its name."""
    before, after = _families(old), _families(new)
    for family in after | before:
        was, now = before.get(family, {}), after.get(family, {})
        if len(was) == len(now) == 1:
            was = dict(zip(now, was.values(), strict=True))
        # A class without subclasses is the other self of each subclass that it gains or had.
        for key in [key for key in now | was if key is not None or len(now | was) == 1]:
            yield now.get(key) or was[key], (was.get(key) or was.get(None), now.get(key) or now.get(None))


def _on_either(old: Ruleset, new: Ruleset, make: Callable[[Ruleset], T]) -> Pair[T]:
    """What only one ruleset can make was added or removed. What neither can is a mistake."""
    try:
        before = make(old)
    except Error:
        return None, make(new)
    try:
        return before, make(new)
    except Error:
        return before, None


def _rebuilt(given: str | Build, rules: Ruleset) -> Build:
    if isinstance(given, str):
        return goal_build(rules, Goal(require="1"), given)
    choices = {"path": own_path(resolved_of(given)), "level": given.level, "name": given.name}
    return build_from(rules, state_of(given).character.model_copy(update=choices))


def _pairs(old: Ruleset, new: Ruleset, builds: Wanted | None) -> dict[str, Pair[Build]]:
    if builds is None:
        namesakes, pairs = zip(*_default_pairs(old, new), strict=True)
        return dict(zip(named_builds(namesakes), pairs, strict=True))
    listed = as_list(builds.values() if isinstance(builds, Mapping) else builds)
    if not listed or not all(isinstance(each, str | Build) for each in listed):
        raise BuildError('`builds` takes paths or builds, as in `builds=["fighter 3 / wizard 2"]`.')
    made = [_on_either(old, new, partial(_rebuilt, each)) for each in listed]
    named = builds if isinstance(builds, Mapping) else named_builds([b for p in made if (b := p[1] or p[0])])
    return dict(zip(map(str, named), made, strict=True))


def _column_name(typed: str, rules: Ruleset) -> str:
    return query(compiled_of(rules), typed).name


def _columns(old: Ruleset, new: Ruleset, columns: str | Iterable[str] | None) -> dict[str, Pair[str]]:
    """Each column's spelling in the two rulesets. Stats match by id, whether hidden or renamed for display."""
    listed = [*new.stats, *old.stats] if columns is None else as_list(columns)
    if not all(isinstance(typed, str) for typed in listed):
        raise BuildError(f"`columns` takes stats or formulas, as in `columns=['hp']`, not {columns!r}.")
    ids = [compiled_of(rules).names.index["stats"].by_fold for rules in (old, new)]
    found = {}
    for typed in listed:
        pair: Pair[str] = (None, typed)
        if not any(fold(typed) in side for side in ids):
            pair = _on_either(old, new, partial(_column_name, typed))
        if any((key := fold(pair[1] or pair[0] or "")) in side for side in ids):
            pair = ids[0].get(key), ids[1].get(key)
        found[pair[1] or pair[0] or ""] = pair
    return {name: pair for name, pair in found.items() if name not in ("build", "level")}


def _side(place: int, pairs: dict[str, Pair[Build]], columns: dict[str, Pair[str]]) -> pd.DataFrame:
    builds = {name: build for name, pair in pairs.items() if (build := pair[place])}
    names = {spelt: name for name, pair in columns.items() if (spelt := pair[place])}
    table = compare(builds, list(names)) if builds else pd.DataFrame(columns=["build", "level", *names])
    return table.set_index(["build", "level"]).rename(columns=names)


def sides_of(
    old: Ruleset, new: Ruleset, builds: Wanted | None = None, columns: str | Iterable[str] | None = None
) -> Sides:
    if not (isinstance(old, Ruleset) and isinstance(new, Ruleset)):
        raise RulesetError(
            "Give two rulesets, the old one first, as `rpglab.load` and `rules.edit` make them."
        )
    pairs, wanted = _pairs(old, new, builds), _columns(old, new, columns)
    labels, better = dict[str, str](), dict[str, str]()
    for name, (_, now) in wanted.items():
        compiled = compiled_of(new if now else old)
        stat = compiled.stats.get(name)
        labels[name], better[name] = (
            (compiled.names.of("stats", name), stat.entry.better) if stat else (name, "higher")
        )
    return Sides(_side(0, pairs, wanted), _side(1, pairs, wanted), list(pairs), labels, better)


def _numbers(cells: pd.Series) -> pd.Series:
    """NaN where there is text, even text that looks like a number."""
    if cells.dtype.kind not in "if":
        cells = cells.astype(object).mask(np.array([isinstance(cell, str) for cell in cells], dtype=bool))
    return cells.astype(float)


def changed_rows(sides: Sides) -> pd.DataFrame:
    place = {name: number for number, name in enumerate(sides.builds)}
    keys = sorted({*sides.before.index, *sides.after.index}, key=lambda key: (place[key[0]], key[1]))
    index, stats = pd.MultiIndex.from_tuples(keys), list(sides.labels)
    before, after = (
        pd.Series(side.reindex(index=index, columns=stats).to_numpy().ravel())
        for side in (sides.before, sides.after)
    )
    was, now = _numbers(before), _numbers(after)
    both_numbers = was.notna() & now.notna()
    moved = order(was.fillna(0).to_numpy(), now.fillna(0).to_numpy()) != 0
    changed = np.where(both_numbers, moved, (before != after) & (before.notna() | after.notna()))
    row, stat = np.divmod(np.flatnonzero(changed), len(stats) or 1)
    has_text = ((was.isna() & before.notna()) | (now.isna() & after.notna()))[changed].any()
    result = pd.DataFrame(
        {
            "build": pd.array([keys[at][0] for at in row], dtype="str"),
            "level": np.array([keys[at][1] for at in row], dtype=np.int64),
            "stat": pd.array([stats[at] for at in stat], dtype="str"),
            "before": (before if has_text else was).to_numpy()[changed],
            "after": (after if has_text else now).to_numpy()[changed],
        }
    )
    listed = [stats[at] for at in np.unique(stat)]
    result.attrs["labels"] = {name: sides.labels[name] for name in listed}
    result.attrs["better"] = {name: sides.better[name] for name in listed}
    return result


def diff(
    old: Ruleset, new: Ruleset, *, builds: Wanted | None = None, columns: str | Iterable[str] | None = None
) -> pd.DataFrame:
    """A row for each number that differs: its `build`, `level` and `stat`, and its value `before` and `after`.

    `builds` are paths, named builds or builds, by default the default builds. `columns` are stats or formulas, by
    default all that a sheet shows. A build, level or stat that one ruleset lacks is NaN on that side.
    """
    return changed_rows(sides_of(old, new, builds, columns))
