"""The damage of an adventuring day, move by move."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import pandas as pd

from rpglab.arguments import as_list, glimpse, is_number
from rpglab.combat.coverage import coverage_notes
from rpglab.combat.wording import move_id, move_name
from rpglab.engine import (
    Build,
    Builds,
    Rows,
    best_days,
    by_ruleset,
    checked_shape,
    compiled_of,
    evaluator_for,
    resolved_of,
    state_of,
)
from rpglab.errors import BuildError
from rpglab.formula.functions import tidy
from rpglab.noted_frame import with_note
from rpglab.text import counted

# The note names the features that are left out for up to this many builds.
_MOST_BUILDS_NOTED = 12


def _rows_of(
    builds: dict[str, Build], levels: list[int] | None, shape: list[np.float64]
) -> list[tuple[str, int, str, str, float, float]]:
    compiled = compiled_of(next(iter(builds.values())))
    wanted = {
        name: list(map(state_of(build).checked_level, levels or [build.level]))
        for name, build in builds.items()
    }
    paths = [(resolved_of(build), wanted[name]) for name, build in builds.items()]
    days = {}
    for places, best in best_days(evaluator_for(compiled, Rows.along(paths)), frozenset(), shape):
        days.update(dict.fromkeys(places.tolist(), best))
    moves = {"": compiled.fights.plain, **compiled.fights.moves}
    rows = []
    cases = [(name, level) for name, own_levels in wanted.items() for level in own_levels]
    for place, (name, level) in enumerate(cases):
        for key, spending in sorted(
            days[place].items(), key=lambda entry: (bool(entry[0]), -entry[1].damage)
        ):
            move = moves[key]
            assert move
            rows.append((name, level, move_id(compiled, move), move_name(compiled, move), *spending))
    return rows


def day(
    builds: Builds,
    *,
    fights: int = 4,
    rounds: int = 4,
    short_rests: int = 2,
    targets: int = 1,
    levels: int | Iterable[int] | None = None,
) -> pd.DataFrame:
    """The most damage that each build can deal in a day of fights, and the moves that it takes.

    The foes never fall and never strike back, and are the target that `dpr` faces. Each pool and use is spent where it
    adds the most mean damage. The mix is computed, not sampled; see docs/day.md.

    Args:
        builds: A `Party`, several builds or one; or a ruleset for its default builds. Each has a day of its own.
        fights: How many fights the day has.
        rounds: How many turns each fight gives.
        short_rests: How many short rests there are, spread evenly between the fights.
        targets: How many foes an area move reaches, unless its own `reach` is less.
        levels: The levels at which to look at each build. By default, its own.

    Returns:
        A row for each `build`, `level` and `move`, with the move's display `name`, its `uses`, and its `damage` over
        the whole day. The plain `attack` comes first. A move that only boosts has the damage that it adds to the
        others. `plots.day` draws it.

    Raises:
        Error: If an option is faulty, a build has no such level, or the ruleset does not say what a fighter deals.

    Example:
        Ten mana pay for one blast and two bolts, which beat three bolts by a point.

        >>> import rpglab
        >>> rules = rpglab.load({
        ...     "stats": {"mp": {"default": 10, "pool": True}},
        ...     "combat": {"damage": 5},
        ...     "abilities": {"blast": {"cost": {"mp": 4}, "move": 12}, "bolt": {"cost": {"mp": 3}, "move": 11}},
        ... })
        >>> mage = rules.build(abilities=["blast", "bolt"])
        >>> rpglab.day(mage, fights=2, rounds=3)[["move", "uses", "damage"]]
             move  uses  damage
        0  attack   3.0    15.0
        1    bolt   2.0    22.0
        2   blast   1.0    12.0
    """
    options = {"fights": fights, "rounds": rounds, "short_rests": short_rests, "targets": targets}
    for option, given in options.items():
        if not is_number(given):
            raise BuildError(f"`{option}` must be a whole number, and is {glimpse(given)}.")
    shape = checked_shape(list(options.values()))
    wanted = None if levels is None else as_list(levels)
    if wanted == []:
        raise BuildError("`levels` is empty. Name some, or leave it out for each build's own.")
    groups = by_ruleset(builds)
    rows = [row for group in groups for row in _rows_of(group, wanted, list(map(np.float64, shape)))]
    table = pd.DataFrame(rows, columns=["build", "level", "move", "name", "uses", "damage"])
    for column in ("uses", "damage"):
        table[column] = tidy(table[column].to_numpy(dtype=float))
    table.attrs["labels"] = {"damage": "Damage over the day"}

    rests = min(shape.short_rests, shape.fights - 1)
    notes = [
        f"{counted(shape.fights, 'fight')} of {counted(shape.rounds, 'round')} with {counted(rests, 'short rest')}. "
        f"An area move reaches {counted(shape.targets, 'foe')}. Only a build's own damage counts: not healing, "
        "defence, help for allies, or what weakens a foe."
    ]
    named = {name: build for group in groups for name, build in group.items()}
    if len(named) <= _MOST_BUILDS_NOTED:
        notes += coverage_notes(named)
    return with_note(table, "\n".join(notes))
