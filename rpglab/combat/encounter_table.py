"""Each encounter against each level of a party: when it can be won, and how fast it brings the next level."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from math import ceil, nan
from numbers import Integral
from typing import Any, NamedTuple

import pandas as pd
from tqdm import tqdm

from rpglab.arguments import as_list, require_whole
from rpglab.combat.coverage import coverage_notes
from rpglab.combat.encounter import NO_MAP, Encounter, require_runs
from rpglab.combat.endings import require_rounds
from rpglab.combat.fighters import FighterCache
from rpglab.combat.sides import FoeReader, Foes, Stage, foes_by_kind, party_at, party_of, require_one_game
from rpglab.combat.simulation.runs import Setup
from rpglab.combat.tactics import GivenTactics, read_overrides
from rpglab.engine import RESTS, Build, Builds, Ruleset, compiled_of, levels_of, next_threshold, resolved_of
from rpglab.errors import BuildError, LimitError
from rpglab.executors import QUIET_SECONDS, require_executor, results_of
from rpglab.formula.functions import TOLERANCE
from rpglab.noted_frame import with_note
from rpglab.text import joined, loose

MAX_TABLE_CELLS = 20_000
# The chance to win from which an encounter counts as within a party's reach.
SAFE_WIN = 0.9
# The levels that stand for all of a long game's. They lie closer together where one level changes more.
_MILESTONES = (1, 2, 3, 5, 7, 10, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200, 300, 500, 1000, 2000, 5000)
_MOST_LEVELS_IN_FULL = 20
_LABELS = {
    "encounter": "Encounter",
    "level": "The party's level",
    "win": "Chance that the party wins",
    "mean_rounds": "Mean rounds",
    "falls": "Members who fall",
    "health_left": "Share of health left",
    "experience": "Experience for each member",
    "fights_to_level": "Wins needed for the next level",
}


class EncounterRow(NamedTuple):
    encounter: str
    level: int
    win: float
    error: float
    lose: float
    draw: float
    unresolved: float
    mean_rounds: float
    falls: float
    health_left: float
    experience: float
    money: float
    fights_to_level: float


def _fights_to_level(party: Iterable[Build], experience: float) -> float:
    """How many wins take the slowest member to its next level."""
    gaps = [
        threshold - build.experience
        for build in party
        if (threshold := next_threshold(compiled_of(build), resolved_of(build))) is not None
    ]
    return ceil(max(gaps) / experience - TOLERANCE) if gaps and experience > 0 else nan


def encounter_row(name: str, level: int, party: Mapping[str, Build], fight: Encounter) -> EncounterRow:
    members = fight.members
    return EncounterRow(
        name,
        level,
        win=fight.win,
        error=fight.error,
        lose=fight.lose,
        draw=fight.draw,
        unresolved=fight.unresolved,
        mean_rounds=fight.mean_rounds,
        falls=float(members["falls"].sum()),
        health_left=float(members["health_left"].sum() / (members["health"].sum() or nan)),
        experience=fight.experience,
        money=fight.money,
        fights_to_level=_fights_to_level(party.values(), fight.experience),
    )


def _rows_at(level: int, setups: Mapping[str, Setup], runs: int) -> list[EncounterRow]:
    """The setups have the same party, at its own level."""
    members = party_at(next(iter(setups.values())).party, level)
    fighters = FighterCache()
    return [
        encounter_row(name, level, members, Encounter(setup._replace(party=members), name, runs, fighters))
        for name, setup in setups.items()
    ]


def _named_encounters(reader: FoeReader, first: Build, given: object) -> dict[str, list[Stage]]:
    """By id, or else by what they are made of. Each is read now, so that a fault shows before any fight."""
    index = compiled_of(first).names.index["encounters"]
    if given is None and not first.rules.encounters:
        raise BuildError(
            f"{first.rules.name} has no `encounters`. Add some, or give them here, each with its enemies."
        )
    is_by_name = isinstance(given, Mapping) and not any(
        isinstance(each, Integral | Build) for each in given.values()
    )
    if isinstance(given, Mapping) and is_by_name:
        entries = [(str(name), foes) for name, foes in given.items()]
    else:
        asked = first.rules.encounters if given is None else given
        listed = [asked] if isinstance(asked, Mapping) else as_list(asked)
        # Only a series has rests.
        if any(isinstance(foes, str) and loose(foes) in RESTS for foes in listed):
            listed = [listed]
        entries = [((isinstance(foes, str) and index.get(foes)) or "", foes) for foes in listed]
    found: dict[str, list[Stage]] = {}
    for name, foes in entries:
        stages = reader.stages(foes)
        title = reader.title(foes, stages)
        if (name or title) in found:
            raise BuildError(
                f"Two of the encounters are called `{name or title}`. Give them as a dict, by name."
            )
        found[name or title] = stages
    if not found:
        raise BuildError("`encounters` is empty. Name some, or leave it out for all of the ruleset's.")
    return found


def default_levels(party: Mapping[str, Build], *, is_the_games_own: bool) -> list[int]:
    """All up to the party's own. But a game's own party, if each member has one class, goes on to the top."""
    highest = max(party.values(), key=lambda build: build.level)
    compiled = compiled_of(highest)
    own = list(levels_of(compiled, resolved_of(highest)))
    if not is_the_games_own or any(len(build.classes) != 1 for build in party.values()):
        return own
    caps = (compiled.classes[name].entry.max_level for build in party.values() for name in build.classes)
    top = min([compiled.classes.top_level(), *filter(None, caps)])
    if top <= highest.level:
        return own
    levels = range(own[0], top + 1)
    if len(levels) <= _MOST_LEVELS_IN_FULL:
        return list(levels)
    return sorted({own[0], highest.level, top, *(level for level in _MILESTONES if level in levels)})


def _levels(given: object) -> list[int]:
    levels = as_list(given)
    for level in levels:
        require_whole("levels", level, least=1)
    if not levels:
        raise BuildError("`levels` is empty. Name some, or leave it out for all up to the party's own.")
    return sorted(set(map(int, levels)))


def first_safe_levels(table: pd.DataFrame, safe: float = SAFE_WIN) -> dict[str, int]:
    """By encounter, the lowest level of the table at which it is won often enough, if there is one."""
    lowest = table[table["win"] >= safe - TOLERANCE].groupby("encounter", sort=False)["level"].min()
    return {str(name): int(level) for name, level in lowest.items()}


def _reach_text(table: pd.DataFrame, titles: Mapping[str, str]) -> str:
    levels = first_safe_levels(table)
    reached = joined(f"{title} at level {levels[name]}" for name, title in titles.items() if name in levels)
    unreached = joined((title for name, title in titles.items() if name not in levels), "or")
    sentences = [
        f"Of these levels, the first with a {SAFE_WIN:.0%} win: {reached}." if reached else "",
        f"None has a {SAFE_WIN:.0%} win against {unreached}." if unreached else "",
    ]
    return " ".join(filter(None, sentences))


def encounter_table(
    party: Builds,
    encounters: str | Iterable[Foes] | Mapping[str, Any] | None = None,
    *,
    levels: int | Iterable[int] | None = None,
    runs: int = 1000,
    seed: int = 0,
    tactics: GivenTactics = None,
    max_rounds: int = 1000,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Fight each encounter with the party at each level.

    Args:
        party: A `Party`, several builds or one. A ruleset stands for its `combat.party`. A member with one class goes
            on in it beyond its own level, and a sample build gets its samples anew at each.
        encounters: A list of whatever `encounter` takes for foes, or a dict of such by name. By default, all of the
            ruleset's `encounters`.
        levels: The party's levels. By default, all up to its own. A ruleset's party that starts below the top level
            goes on to it, in growing steps if there are more than 20.
        runs: How often each is fought.
        seed: What the dice are drawn from. Every row has the same, so that luck does not blur their differences.
        tactics: As `encounter` takes them.
        max_rounds: Where a fight is stopped.
        executor: Any `concurrent.futures` executor, to fight several levels at once. The result is the same.

    Returns:
        A row for each `encounter` and `level`, with the chance to `win` and its standard `error`, `lose`, `draw`,
        `unresolved` and `mean_rounds`. `falls` is the mean number of members who fall, and `health_left` the share of
        the party's health that is left. A win gives each member `experience` and the party `money`, and it takes
        `fights_to_level` wins to reach the next level. `plots.encounters` draws it.

    Raises:
        Error: If a name is unknown, a member cannot have one of the levels, or an option is faulty.
        LimitError: If there are too many rows, fighters or runs.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({
        ...     "settings": {"leveling": "all"},
        ...     "stats": {"hp": {"formula": "10 * level", "binds": "health"}},
        ...     "combat": {"damage": 5, "initiative": "hp"},
        ...     "enemies": {"ogre": {"stats": {"hp": 15}, "experience": 8}},
        ...     "encounters": {"cave": "ogre"},
        ... })
        >>> rpglab.encounter_table(rules.build(), levels=[1, 2])[["encounter", "level", "win", "fights_to_level"]]
          encounter  level  win  fights_to_level
        0      cave      1  0.0              3.0
        1      cave      2  1.0              5.0
    """
    require_runs(runs, seed)
    require_rounds(max_rounds)
    require_executor(executor)
    members = party_of(party)
    first = next(iter(members.values()))
    reader = FoeReader(first.rules, len(members))
    named = _named_encounters(reader, first, encounters)
    if levels is None:
        levels = default_levels(members, is_the_games_own=isinstance(party, Ruleset))
    wanted = _levels(levels)
    if len(named) * len(wanted) > MAX_TABLE_CELLS:
        raise LimitError(
            f"This table has {len(named) * len(wanted):,} rows, and the limit is {MAX_TABLE_CELLS:,}. "
            "Name fewer `levels` or `encounters`."
        )
    kinds = foes_by_kind(stage for stages in named.values() for stage in stages)
    require_one_game([first, *kinds.values()])
    overrides = read_overrides(tactics, [*members, *kinds])
    notes = coverage_notes({**party_at(members, wanted[-1]), **kinds})

    setups = {name: Setup(members, named[name], overrides, int(seed), int(max_rounds)) for name in named}
    jobs = (partial(_rows_at, level, setups, int(runs)) for level in wanted)
    with (
        closing(results_of(jobs, executor)) as results,
        tqdm(
            results, "Fighting", len(named) * len(wanted), leave=False, unit=" rows", delay=QUIET_SECONDS
        ) as progress,
    ):
        order = {name: place for place, name in enumerate(named)}
        rows = sorted(progress, key=lambda row: order[row.encounter])
    table = pd.DataFrame(rows, columns=list(EncounterRow._fields)).astype({"fights_to_level": float})
    ids = compiled_of(first).spec.encounters
    titles = {name: reader.title(name, named[name]) if name in ids else name for name in named}
    table.attrs["labels"] = dict(_LABELS)
    precision = f"Each row is {runs:,} runs from seed {seed}."
    return with_note(
        table, "\n".join([_reach_text(table, titles), f"{precision} {NO_MAP}", *notes]), titles=titles
    )
