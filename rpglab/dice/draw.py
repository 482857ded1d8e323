"""Real rolls of pools and groups, die by die."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence

from rpglab.dice.distribution import Distribution, draw, from_table, table_of
from rpglab.dice.limits import DEFAULT_DEPTH
from rpglab.dice.modifiers import (
    CLAMPS,
    REROLLS,
    CheckedModifier,
    ModifierStages,
    PoolModifier,
    check_pool,
    sort_into_stages,
)
from rpglab.dice.numbers import Outcome, exact, tidy
from rpglab.dice.pool import reroll_source


def draw_pool(
    count: int,
    die: Distribution,
    modifiers: tuple[PoolModifier, ...] = (),
    *,
    depth: int = DEFAULT_DEPTH,
    stream: Callable[[int], random.Random],
) -> Outcome:
    """One roll of `pool(...)`. Die `i`, from 0, uses only `stream(i)`, so adding dice changes no others."""
    count, depth = check_pool(count, depth)
    stages = sort_into_stages(modifiers, die)
    # What each change rolls when it needs another die.
    sources = [
        from_table(reroll_source(table_of(die), step)) if step.name in REROLLS else die
        for step in stages.changes
    ]
    all_faces: list[Outcome] = []
    for index in range(count):
        rng = stream(index)
        faces = [draw(die, rng)]
        for step, source in zip(stages.changes, sources, strict=True):
            faces = [new for face in faces for new in _change_face(face, step, source, depth, rng)]
        all_faces += faces
    return _total(all_faces, stages)


def draw_group(values: Sequence[Outcome], modifiers: tuple[PoolModifier, ...] = ()) -> Outcome:
    """The result of a group whose members rolled these totals."""
    stages = sort_into_stages(modifiers, None)
    totals = [exact(value) for value in values]
    for step in stages.changes:
        totals = [step.clamp(total) for total in totals]
    return _total(totals, stages)


def _change_face(
    face: Outcome, step: CheckedModifier, source: Distribution, depth: int, rng: random.Random
) -> list[Outcome]:
    """The dice that one die has become after a modifier. Only `!` leaves more than one."""
    if step.name in CLAMPS:
        return [step.clamp(face)]
    if step.name in REROLLS:
        return [draw(source, rng) if step.matches(face) else face]
    chain = [face]
    while len(chain) <= depth and step.matches(chain[-1]):
        chain.append(draw(source, rng))
    return chain if step.name == "!" else [sum(chain)]


def _total(faces: list[Outcome], stages: ModifierStages) -> Outcome:
    """The score of the dice that are kept."""
    low, high = stages.window(len(faces))
    return tidy(sum(stages.score(face) for face in sorted(faces)[low:high]))
