"""What a build may take next, and its choices after it has."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import pandas as pd

from rpglab.engine.character.legality import step_problems, top_level
from rpglab.engine.character.picks import Picking
from rpglab.engine.character.resolving import default_subclasses, slot_size
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.errors import BuildError
from rpglab.schema.character_files import character_from
from rpglab.schema.models.entities import Pick
from rpglab.schema.models.ruleset import MAX_LEVEL
from rpglab.text import loose


def _by_id(path: Sequence[str], subclasses: Mapping[str, str]) -> str:
    unnamed = dict(subclasses)
    return " / ".join(f"{unnamed.pop(name, name)} {len(list(run))}" for name, run in groupby(path))


def path_by_id(resolved: ResolvedBuild) -> str:
    """The path with ids, which outlast a change of display names."""
    return _by_id(resolved.path, resolved.named_subclasses)


def path_at(compiled: CompiledRules, resolved: ResolvedBuild, level: Any) -> str:
    """The path cut to a level; or grown to it, if the character has one class and no levels waiting."""
    level = character_from({"level": level}).level
    path = resolved.path[:level]
    if len(set(path)) == 1 and len(path) == resolved.level:
        path = path[:1] * min(level, compiled.cap(path[0]) or level, MAX_LEVEL)
    return _by_id(path, compiled.reached(resolved.named_subclasses, Counter(path)))


def levelled(
    compiled: CompiledRules, resolved: ResolvedBuild, into: str | None, levels: int | None
) -> tuple[str, int]:
    """The path and the character level, after levels go into a class."""
    if levels is not None and (type(levels) is not int or not 1 <= levels <= MAX_LEVEL):
        raise BuildError(f"`levels` must be a whole number from 1 to {MAX_LEVEL:,}, and is {levels!r}.")
    if into is None and not resolved.path:
        return "", resolved.level + (levels or 1)
    name = resolved.path[-1] if into is None else compiled.index["classes"].find(into, prefix=True)
    root = compiled.root(name)
    if name != root and resolved.named_subclasses.get(root, name) != name:
        raise BuildError(f"`{root}` has the subclass `{resolved.named_subclasses[root]}` already.")
    if levels is None and not resolved.path:
        levels = min(
            resolved.level - (compiled.rules.class_rules.start.min_classes - 1),
            compiled.cap(root) or resolved.level,
        )
    path = resolved.path + (root,) * max(levels or 1, 1)
    return _by_id(path, {**resolved.named_subclasses, **({root: name} if name != root else {})}), max(
        resolved.level, len(path)
    )


def next_classes(compiled: CompiledRules, resolved: ResolvedBuild) -> pd.DataFrame:
    held, rows = resolved.classes(), []
    for name in [*held, *(other for other in compiled.classes if other not in held)]:
        hopeful = replace(
            resolved, subclasses=default_subclasses(compiled, [name]) | dict(resolved.subclasses)
        )
        reasons = [problem.text for problem in step_problems(compiled, hopeful, held, name)]
        if len(resolved.path) >= (top := top_level(compiled, replace(resolved, path=(*resolved.path, name)))):
            reasons.insert(0, f"The top level is {top}.")
        rows.append(
            (name, compiled.name("classes", name), held.get(name, 0) + 1, not reasons, " ".join(reasons))
        )
    return pd.DataFrame(rows, columns=["class", "name", "class_level", "allowed", "reason"]).astype(
        {"allowed": bool}
    )


def picks(picking: Picking) -> pd.DataFrame:
    options: dict[int, list[str]] = {
        place: [] for place in range(len(picking.slots)) if not picking.taken_with(place)
    }
    for name in picking.compiled.rules.abilities if options else ():
        for place in picking.fitting(Pick(ability=name)):
            options.get(place, []).append(name)
    rows = [
        (
            slot.owner or None,
            slot.level,
            slot.class_level,
            slot.label,
            taken and taken.ability,
            options.get(place, []),
        )
        for place, slot in enumerate(picking.slots)
        for taken in [picking.taken_with(place)]
    ]
    return pd.DataFrame(rows, columns=["class", "level", "class_level", "label", "ability", "options"])


def regeared(
    compiled: CompiledRules, resolved: ResolvedBuild, typed: str, *, equipped: bool
) -> list[dict[str, Any]]:
    """The gear after one item is put on or taken off."""
    name = compiled.index["items"].find(typed)
    counts: dict[tuple[str, bool], int] = {}
    for gear in resolved.gear:
        counts[gear.name, gear.equipped] = counts.get((gear.name, gear.equipped), 0) + gear.count

    def move(item: str, to: bool) -> None:
        counts[item, not to] = max(counts.get((item, not to), 0) - 1, 0)
        counts[item, to] = counts.get((item, to), 0) + 1

    if not equipped and not counts.get((name, True)):
        raise BuildError(
            f"{resolved.name} is not wearing {compiled.name('items', name)}, so it cannot be taken off."
        )
    if equipped and counts.get((name, True)) and not counts.get((name, False)):
        raise BuildError(f"{resolved.name} is wearing {compiled.name('items', name)} already.")
    slot = compiled.rules.items[name].slot
    if equipped and (size := slot_size(compiled, slot)):
        rivals = [
            g
            for g in resolved.gear
            if g.equipped and loose(compiled.rules.items[g.name].slot or "") == loose(slot or "")
        ]
        if sum(gear.count for gear in rivals) >= size:
            move(rivals[0].name, False)
    move(name, equipped)
    return [
        {"name": item, "equipped": worn, "count": count} for (item, worn), count in counts.items() if count
    ]
