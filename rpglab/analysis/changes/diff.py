"""What a change to the rules does to each build's numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from rpglab.analysis.compare import side_by_side
from rpglab.arguments import as_list, glimpse
from rpglab.combat.sides import build_named
from rpglab.engine import (
    Build,
    Ruleset,
    build_from,
    by_ruleset,
    compiled_of,
    default_builds_by_entry,
    named_builds,
    own_path,
    query,
    resolved_of,
    state_of,
)
from rpglab.errors import BuildError, Error, RulesetError
from rpglab.formula.functions import order
from rpglab.text import fold

T = TypeVar("T")
# Before and after. None stands for the side that lacks it.
Pair: TypeAlias = tuple[T | None, T | None]
# What `builds` takes: paths, named builds or builds. Each is made again under both rulesets.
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
    compiled = compiled_of(rules)
    families: dict[tuple[str, str], dict[str | None, Build]] = {}
    for (section, name), build in default_builds_by_entry(rules).items():
        if section == "builds":
            families.setdefault(("builds", fold(name)), {})[None] = build
            continue
        root = compiled.classes.root(name)
        subclass = name if name != root else compiled.classes.default_subclasses.get(root)
        family = families.setdefault(("classes", fold(root)), {})
        family[fold(subclass) if subclass else None] = build
    return families


def _default_pairs(old: Ruleset, new: Ruleset) -> Iterator[tuple[Build, Pair[Build]]]:
    """Each pair, after the build that gives it its name."""
    before, after = _families(old), _families(new)
    for family in after | before:
        was, now = before.get(family, {}), after.get(family, {})
        # A lone subclass is matched with a lone subclass, whatever their ids.
        if len(was) == len(now) == 1:
            was = dict(zip(now, was.values(), strict=True))
        subclasses = [key for key in now | was if key is not None]
        if not subclasses:
            yield now.get(None) or was[None], (was.get(None), now.get(None))
        # A class without subclasses is the other self of each subclass that it gains or had.
        for key in subclasses:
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


def _newer(pair: Pair[T]) -> T:
    """The side that gives a pair its name: the new one, if there is one."""
    before, after = pair
    newer = before if after is None else after
    assert newer is not None
    return newer


def _make_under(given: str | Build, rules: Ruleset) -> Build:
    """Text means what it would in a goal. A build keeps its choices."""
    if isinstance(given, str):
        return build_named(rules, given)
    choices = {"path": own_path(resolved_of(given)), "level": given.level, "name": given.name}
    return build_from(rules, state_of(given).character.model_copy(update=choices))


def _build_pairs(old: Ruleset, new: Ruleset, builds: Wanted | None) -> dict[str, Pair[Build]]:
    if builds is None:
        namesakes, pairs = zip(*_default_pairs(old, new), strict=True)
        return dict(zip(named_builds(namesakes), pairs, strict=True))
    listed = as_list(builds.values() if isinstance(builds, Mapping) else builds)
    if not listed or not all(isinstance(each, str | Build) for each in listed):
        raise BuildError('`builds` takes paths or builds, as in `builds=["fighter 3 / wizard 2"]`.')
    made = [_on_either(old, new, partial(_make_under, each)) for each in listed]
    if isinstance(builds, Mapping):
        return dict(zip(map(str, builds), made, strict=True))
    return dict(zip(named_builds(map(_newer, made)), made, strict=True))


def _column_name(typed: str, rules: Ruleset) -> str:
    return query(compiled_of(rules), typed).name


def _column_pairs(old: Ruleset, new: Ruleset, columns: str | Iterable[str] | None) -> dict[str, Pair[str]]:
    """Each column's spelling in the two rulesets. Stats match by id, whether hidden or renamed for display."""
    listed = [*new.stats, *old.stats] if columns is None else as_list(columns)
    if not all(isinstance(typed, str) for typed in listed):
        raise BuildError(
            f"`columns` takes stats or formulas, as in `columns=['hp']`, not {glimpse(columns)}."
        )
    old_ids, new_ids = (compiled_of(rules).names.index["stats"].by_fold for rules in (old, new))
    ids = old_ids | new_ids
    found = {}
    for typed in listed:
        pair: Pair[str] = (None, typed)
        if fold(typed) not in ids:
            pair = _on_either(old, new, partial(_column_name, typed))
        # A display name has by now led to its id, which the other ruleset may know under another name.
        key = fold(_newer(pair))
        if key in ids:
            pair = old_ids.get(key), new_ids.get(key)
        found[_newer(pair)] = pair
    return {name: pair for name, pair in found.items() if name not in ("build", "level")}


def _present(pairs: dict[str, Pair[T]], side: int) -> dict[str, T]:
    """What one side has of the pairs. The old side is 0 and the new 1."""
    halves = {name: pair[side] for name, pair in pairs.items()}
    return {name: half for name, half in halves.items() if half is not None}


def _side_table(side: int, pairs: dict[str, Pair[Build]], columns: dict[str, Pair[str]]) -> pd.DataFrame:
    builds = _present(pairs, side)
    names = {spelling: name for name, spelling in _present(columns, side).items()}
    table = pd.DataFrame(columns=["build", "level", *names])
    if builds:
        table = side_by_side(by_ruleset(builds), list(names), _present(pairs, 1 - side).values())
    return table.set_index(["build", "level"]).rename(columns=names)


def sides_of(
    old: Ruleset, new: Ruleset, builds: Wanted | None = None, columns: str | Iterable[str] | None = None
) -> Sides:
    """The same builds' numbers under both rulesets."""
    if not (isinstance(old, Ruleset) and isinstance(new, Ruleset)):
        raise RulesetError(
            "Give two rulesets, the old one first, as `rpglab.load` and `rules.edit` make them."
        )
    pairs = _build_pairs(old, new, builds)
    wanted = _column_pairs(old, new, columns)
    labels: dict[str, str] = {}
    better: dict[str, str] = {}
    for name, (_, now) in wanted.items():
        compiled = compiled_of(new if now else old)
        stat = compiled.stats.get(name)
        labels[name] = compiled.names.of("stats", name) if stat else name
        better[name] = stat.entry.better if stat else "higher"
    return Sides(_side_table(0, pairs, wanted), _side_table(1, pairs, wanted), list(pairs), labels, better)


def _numbers(cells: pd.Series) -> pd.Series:
    """NaN where there is text, even text that looks like a number."""
    if cells.dtype.kind not in "if":
        cells = cells.astype(object).mask(np.array([isinstance(cell, str) for cell in cells], dtype=bool))
    return cells.astype(float)


def changed_rows(sides: Sides) -> pd.DataFrame:
    """The table that `diff` gives."""
    place = {name: number for number, name in enumerate(sides.builds)}
    keys = sorted({*sides.before.index, *sides.after.index}, key=lambda key: (place[key[0]], key[1]))
    index = pd.MultiIndex.from_tuples(keys)
    stats = list(sides.labels)
    # Each side as one long column, with a cell for every build, level and stat.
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
    """Find every number that a change to the rules moves.

    Builds and stats match by id, so a new display name changes nothing. A roll counts as its mean.

    Args:
        old: The ruleset before the change.
        new: The ruleset after it.
        builds: Paths, named builds or builds: one, a list, or a dict by name. Each is made again under both rulesets.
            By default, the default builds.
        columns: The stats or formulas to compare. By default, all that a sheet shows in either ruleset.

    Returns:
        A row for each number that differs, for `plots.changes`: its `build`, `level` and `stat`, and its value
        `before` and `after`. A build, level or stat that one ruleset lacks is NaN on that side.

    Raises:
        Error: If `old` or `new` is not a ruleset, or neither of them can make one of the builds or columns.

    Example:
        >>> import rpglab
        >>> old = rpglab.load({"settings": {"max_level": 2}, "stats": {"hp": "4 * level"}, "classes": {"guard": {}}})
        >>> new = old.edit({"stats.hp.formula": "2 + 2 * level"})
        >>> rpglab.diff(old, new)
           build  level stat  before  after
        0  Guard      2   hp     8.0    6.0
    """
    return changed_rows(sides_of(old, new, builds, columns))
