"""What a reader might not expect of two sides that meet."""

from __future__ import annotations

from collections.abc import Mapping

from rpglab.combat.fighters import Fighter, FighterState
from rpglab.combat.wording import move_name
from rpglab.engine import Build, compiled_of, find_move, state_of, tactics_entries
from rpglab.text import joined


def _moves_lacking(fighter: Fighter) -> list[str]:
    """The moves that a fighter's own tactics name, and that it does not have."""
    tactics = state_of(fighter.build).character.tactics
    named = (
        [find_move(fighter.compiled, typed) for typed, _, _ in tactics_entries(tactics, ())]
        if tactics
        else []
    )
    held = {use.move for use in fighter.uses}
    return [move_name(fighter.compiled, move) for move in named if move and move not in held]


def matchup_notes(party: Mapping[str, Build], foes: Mapping[str, Build]) -> list[str]:
    """Sentences on the party's level, on who cannot hurt whom, and on tactics that cannot be followed."""
    notes = []
    if compiled_of(next(iter(party.values()))).classes.top_level() > 1:
        levels = sorted({build.level for build in party.values()})
        notes.append(f"The party is at level {joined(map(str, levels))}.")
    members = {name: FighterState(Fighter(build)) for name, build in party.items()}

    def is_harmless(own: FighterState, foe: FighterState) -> bool:
        return not own.facing(foe).figure(own.fighter.plain_attack, "damage")

    for kind, build in foes.items():
        foe = FighterState(Fighter(build))
        if harmless := [name for name, member in members.items() if is_harmless(member, foe)]:
            notes.append(f"The plain attack of {joined(harmless)} does nothing to {kind}.")
        if lacking := _moves_lacking(foe.fighter):
            notes.append(f"The tactics of {kind} name {joined(lacking)}, which it does not have.")
    return notes
