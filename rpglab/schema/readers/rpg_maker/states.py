"""States and buffs, as conditions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rpglab.schema.readers.rpg_maker.database import DatabaseEntry
from rpglab.schema.readers.rpg_maker.draft import ProjectDraft
from rpglab.schema.readers.rpg_maker.javascript.terms import number
from rpglab.schema.readers.rpg_maker.omissions import Topic
from rpglab.schema.readers.rpg_maker.records import (
    DEATH_STATE,
    EX_PARAMETERS,
    PARAMETERS,
    StateRecord,
    TraitCode,
)
from rpglab.schema.readers.rpg_maker.traits import modifiers_of, traits_of

_CANNOT_MOVE = 4
# When a state whose turns are over goes: never, after its holder's next action, or at once.
_NO_REMOVAL, _ACTION_END, _TURN_END = range(3)
_WHOLE_FIGHT = "1000"
# A fight works these out once, at its start.
POOL_SIZES = ("mhp", "mmp")
OTHER_POOL_SIZES = "changes of maximum HP and MP during a fight"


def why_left_out(state: DatabaseEntry[StateRecord]) -> str | None:
    """Why no move puts a state on. With only the rest of what it does, it would be another thing altogether."""
    record = state.record
    if record.remove_by_damage and record.chance_by_damage > 0:
        return "states that end on damage, which no move puts on"
    if record.restriction not in (0, _CANNOT_MOVE):
        return "states that force attacks, which no move puts on"
    return None


def _rounds(turns: str, *, outlasts_an_action: bool) -> str:
    """The engine counts turns down at the end of each round, and a condition counts its holder's own turns.

    So the round in which it is put on is lost to a holder who has acted already, as a faster one mostly has.
    """
    return f"{turns} + (agi >= foe.agi)" if outlasts_an_action else f"{turns} - (agi < foe.agi)"


def rounds_of_state(state: StateRecord) -> str:
    if state.auto_removal_timing not in (_ACTION_END, _TURN_END):
        return _WHOLE_FIGHT
    turns = (
        f"rand({state.min_turns}, {state.max_turns})"
        if state.max_turns > state.min_turns
        else state.min_turns
    )
    return _rounds(str(turns), outlasts_an_action=state.auto_removal_timing == _ACTION_END)


def rounds_of_buff(turns: float) -> str:
    return _rounds(number(turns), outlasts_an_action=True)


class Buffs:
    """Makes a condition for each set of buffs and debuffs that some skill gives together."""

    def __init__(self, draft: ProjectDraft) -> None:
        self._draft = draft
        self._ids: dict[tuple[tuple[int, int], ...], str] = {}

    def condition(self, steps: Sequence[tuple[int, int]]) -> str:
        """Its id, given the number of each parameter with 1 for a buff or -1 for a debuff."""
        key = tuple(sorted(steps))
        if key not in self._ids:
            words = [(PARAMETERS[parameter], "up" if step > 0 else "down") for parameter, step in key]
            keys = {
                "name": ", ".join(f"{stat.upper()} {way}" for stat, way in words),
                "modifiers": [
                    {"stat": f"{PARAMETERS[parameter]}_buffs", "add": step} for parameter, step in key
                ],
            }
            wanted_id = "_".join(word for pair in words for word in pair)
            self._ids[key] = self._draft.add_extra("conditions", wanted_id, keys)
        return self._ids[key]


def _poison(draft: ProjectDraft, state: DatabaseEntry[StateRecord]) -> str | None:
    rates = [
        each.value
        for each in traits_of(state, TraitCode.EX_PARAMETER)
        if each.data_id == EX_PARAMETERS.index("hrg")
    ]
    if sum(rates) >= 0:
        return None
    # The engine rounds the change of health down, and so the loss up.
    loss = f"ceil(mhp * {number(round(-sum(rates), 12))})"
    return loss if draft.database.system.opt_slip_death else f"min({loss}, health_left - 1)"


def add_states(draft: ProjectDraft) -> None:
    """This comes after all that may ask whether a fighter has a state."""
    for state in draft.database.states.values():
        if state.number == DEATH_STATE:
            continue
        keys: dict[str, Any] = {"modifiers": list(modifiers_of(draft, state))}
        if f"is_under_{state.id}" in draft.data["stats"]:
            keys["modifiers"].append({"stat": draft.stat("is_under", state), "add": 1})
        if state.record.restriction == _CANNOT_MOVE:
            keys["stuns"] = True
        if poison := _poison(draft, state):
            keys["damage"] = poison
        if any(modifier["stat"].removesuffix("_raw") in POOL_SIZES for modifier in keys["modifiers"]):
            draft.omissions.add(Topic.STATES, OTHER_POOL_SIZES, state)
        if why := why_left_out(state):
            draft.omissions.add(Topic.STATES, why, state)
        if any(
            traits_of(state, code)
            for code in (TraitCode.ADD_SKILL, TraitCode.ATTACK_STATE, TraitCode.ATTACK_TIMES)
        ):
            draft.omissions.add(
                Topic.STATES, "skills, attack states and extra hits that a state gives", state
            )
        draft.add("conditions", state, keys)
