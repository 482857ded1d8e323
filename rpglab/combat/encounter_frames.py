"""The totals of an encounter's runs as DataFrames, and as the parts of its card."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rpglab.combat.simulation.kits import RETURNING
from rpglab.combat.simulation.ledger import StoryLine
from rpglab.combat.simulation.runs import Simulation, Totals
from rpglab.combat.solvers import BOTH_FALL, LOSE, STALLED, UNRESOLVED, WIN
from rpglab.combat.wording import move_id, move_name
from rpglab.formula.functions import tidy
from rpglab.noted_frame import shown_in_full
from rpglab.text import brief, counted, percent_text

_LAST_WORDS = {
    WIN: "The party wins",
    LOSE: "The party loses",
    BOTH_FALL: "Both sides are down",
    STALLED: "Nobody can hurt anybody, so it is a draw",
    UNRESOLVED: "The fight is stopped",
}
# A card names a move only if it has this share of its side's damage and healing.
_WORTH_SHOWING = 0.01


class EncounterFrames(NamedTuple):
    members: pd.DataFrame
    moves: pd.DataFrame
    pools: pd.DataFrame
    fights: pd.DataFrame


def _moves(simulation: Simulation, totals: Totals, runs: int) -> pd.DataFrame:
    compiled = simulation.tables.compiled
    sums = totals.ledger.totals
    entrants = [*simulation.party, *(entrant for enemies in simulation.enemies for entrant in enemies)]
    rows = []
    for combatant in dict.fromkeys(entrant.combatant for entrant in entrants):
        side = "party" if combatant.is_in_party else "enemies"
        own: list[tuple[Any, ...]] = []
        for move in dict.fromkeys(move for who, move, _ in sums if who == combatant):
            means = [sums.get((combatant, move, what), 0) / runs for what in ("uses", "damage", "healing")]
            own.append((side, combatant.name, move_id(compiled, move), move_name(compiled, move), *means))
        rows += sorted(own, key=lambda row: (-row[-2], -row[-1], row[2]))
    return pd.DataFrame(rows, columns=["side", "fighter", "move", "name", "uses", "damage", "healing"])


def _members(simulation: Simulation, totals: Totals, runs: int) -> pd.DataFrame:
    names = [entrant.name for entrant in simulation.party]
    done: dict[tuple[str, str], float] = defaultdict(float)
    for (combatant, _, what), amount in totals.ledger.totals.items():
        if combatant.is_in_party:
            done[combatant.name, what] += amount / runs
    return pd.DataFrame(
        {
            "member": names,
            "falls": totals.falls / runs,
            "health": [entrant.whole_health for entrant in simulation.party],
            "health_left": tidy(totals.health_left / runs),
            "damage": [done[name, "damage"] for name in names],
            "healing": [done[name, "healing"] for name in names],
        }
    )


def _pools(simulation: Simulation, totals: Totals, runs: int) -> pd.DataFrame:
    names = simulation.tables.compiled.names
    rows = [
        (entrant.name, stock.id, names.of(*stock), float(entrant.kit.sizes[place]), float(left[place]) / runs)
        for entrant, left in zip(simulation.party, totals.stocks_left, strict=True)
        for place, stock in enumerate(entrant.kit.stocks)
        if stock.section != RETURNING and place != entrant.kit.health_place and entrant.kit.sizes[place]
    ]
    return pd.DataFrame(rows, columns=["member", "pool", "name", "full", "left"])


def _fights(simulation: Simulation, totals: Totals, runs: int) -> pd.DataFrame:
    reached, won, rounds, health = totals.by_stage.T
    whole_health = sum(entrant.whole_health for entrant in simulation.party)
    with np.errstate(invalid="ignore", divide="ignore"):
        return pd.DataFrame(
            {
                "fight": [stage.title for stage in simulation.setup.stages],
                "reached": reached / runs,
                "win": won / runs,
                "mean_rounds": rounds / reached,
                "health_left": health / won / whole_health,
            }
        )


def frames_of(simulation: Simulation, totals: Totals, runs: int) -> EncounterFrames:
    moves = _moves(simulation, totals, runs)
    members = _members(simulation, totals, runs)
    return EncounterFrames(
        members, moves, _pools(simulation, totals, runs), _fights(simulation, totals, runs)
    )


def story_frame(totals: Totals, *, is_series: bool) -> pd.DataFrame:
    frame = pd.DataFrame(totals.ledger.story, columns=list(StoryLine._fields))
    if (frame["health_left"] % 1 == 0).all():
        frame = frame.astype({"health_left": int})
    ((rounds, ending),) = totals.endings
    note = f"{_LAST_WORDS[ending]} after {counted(rounds, 'round')}."
    return shown_in_full(frame if is_series else frame.drop(columns="fight"), note)


def story_texts(story: pd.DataFrame) -> list[list[str]]:
    """The table of `Encounter.log` as it is shown: its headings, and then its rows."""
    headings = [name.replace("_", " ").capitalize() for name in story.columns]
    rows = [
        [brief(cell) if isinstance(cell, float) else str(cell) for cell in row] for row in story.to_numpy()
    ]
    return [headings, *rows]


def _one_decimal(number: float) -> str:
    return brief(round(number, 1))


def _pools_drawn_on(frames: EncounterFrames) -> pd.DataFrame:
    return frames.pools[frames.pools["full"] - frames.pools["left"] >= 0.05]


def _member_rows(frames: EncounterFrames) -> Iterator[list[str]]:
    drawn_on = _pools_drawn_on(frames)
    for member in frames.members.to_dict("records"):
        pools = drawn_on[drawn_on["member"] == member["member"]].to_dict("records")
        spent = (f"{each['name']} {_one_decimal(each['left'])} of {brief(each['full'])}" for each in pools)
        health = f"{_one_decimal(member['health_left'])} of {brief(member['health'])}"
        yield [member["member"], percent_text(member["falls"]), health, ", ".join(spent)]


def _shown_moves(frames: EncounterFrames) -> pd.DataFrame:
    """Those that do enough to be worth a line. A move that only boosts has no damage of its own, and stays."""
    moves = frames.moves
    done = moves["damage"] + moves["healing"]
    is_boost = (done == 0) & (moves["uses"] >= 0.05)
    return moves[
        is_boost | ((done > 0) & (done >= _WORTH_SHOWING * done.groupby(moves["side"]).transform("sum")))
    ]


def _move_rows(frames: EncounterFrames) -> Iterator[list[str]]:
    for move in _shown_moves(frames).to_dict("records"):
        figures = (_one_decimal(move[key]) if move[key] else "" for key in ("uses", "damage", "healing"))
        yield [move["fighter"], move["name"], *figures]


def _fight_rows(frames: EncounterFrames) -> Iterator[list[str]]:
    for fight in frames.fights.to_dict("records") if len(frames.fights) > 1 else ():
        health = percent_text(fight["health_left"]) if fight["win"] else ""
        rounds = _one_decimal(fight["mean_rounds"]) if fight["mean_rounds"] > 0 else ""
        yield [fight["fight"], percent_text(fight["win"]), rounds, health]


def card_tables(frames: EncounterFrames) -> list[tuple[list[list[str]], int | None]]:
    """The card's tables as text, each under its headings, with the first of its columns that are aligned right."""
    has_pools = not _pools_drawn_on(frames).empty
    members = [["Member", "Falls", "Health left", "Also left" if has_pools else ""], *_member_rows(frames)]
    tables = [
        ([["Fight", "Get through", "Rounds", "Health left"], *_fight_rows(frames)], 1),
        (members, None),
        ([["Fighter", "Move", "Uses", "Damage", "Healing"], *_move_rows(frames)], 2),
    ]
    return [(rows, right_from) for rows, right_from in tables if len(rows) > 1]


def card_parts(frames: EncounterFrames) -> dict[str, Any]:
    """What the card's template is filled with. Each move has the shares of a full bar for its damage and healing."""
    shown = _shown_moves(frames)
    longest = max((shown["damage"] + shown["healing"]).max(), 1e-9) if len(shown) else 1
    bars = [
        (move["side"], round(100 * move["damage"] / longest, 1), round(100 * move["healing"] / longest, 1))
        for move in shown.to_dict("records")
    ]
    return {
        "fights": list(_fight_rows(frames)),
        "members": list(_member_rows(frames)),
        "has_pools": not _pools_drawn_on(frames).empty,
        "moves": list(zip(_move_rows(frames), bars, strict=True)),
    }
