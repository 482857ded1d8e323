"""Real rolls of pools and groups, die by die."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence

from rpglab.dice.distribution import Distribution, draw, from_table
from rpglab.dice.limits import DEFAULT_DEPTH
from rpglab.dice.modifiers import (
    CLAMPS,
    REROLLS,
    CheckedModifier,
    ModifierStages,
    PoolModifier,
    check_pool,
    make_plan,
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
    plan = make_plan(modifiers, die)
    sources = [
        from_table(reroll_source(die._table, step)) if step.name in REROLLS else die for step in plan.changes
    ]
    table: list[Outcome] = []
    for index in range(count):
        rng = stream(index)
        faces = [draw(die, rng)]
        for step, source in zip(plan.changes, sources, strict=True):
            faces = [new for face in faces for new in _changed(face, step, source, depth, rng)]
        table += faces
    return _total(table, plan)


def draw_group(values: Sequence[Outcome], modifiers: tuple[PoolModifier, ...] = ()) -> Outcome:
    """The result of a group whose members rolled these totals."""
    plan = make_plan(modifiers, None)
    totals = [exact(value) for value in values]
    for step in plan.changes:
        totals = [step.clamp(total) for total in totals]
    return _total(totals, plan)


def _changed(
    face: Outcome, step: CheckedModifier, source: Distribution, depth: int, rng: random.Random
) -> list[Outcome]:
    if step.name in CLAMPS:
        return [step.clamp(face)]
    if step.name in REROLLS:
        return [draw(source, rng) if step.matches(face) else face]
    chain = [face]
    while len(chain) <= depth and step.matches(chain[-1]):
        chain.append(draw(source, rng))
    return chain if step.name == "!" else [sum(chain)]


def _total(faces: list[Outcome], plan: ModifierStages) -> Outcome:
    lo, hi = plan.window(len(faces))
    return tidy(sum(plan.score(face) for face in sorted(faces)[lo:hi]))
