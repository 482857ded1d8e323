"""Which of a fighter's features a fight takes account of, so that a result can name those that it does not."""

from __future__ import annotations

from collections.abc import Mapping
from weakref import WeakKeyDictionary

from rpglab.engine import (
    Build,
    CompiledMove,
    CompiledRules,
    EntityId,
    Evaluator,
    Quantity,
    compiled_of,
    edges_of,
    fight_reads,
    is_on_offer,
    numbers_of,
    state_of,
)
from rpglab.reachability import reachable
from rpglab.text import joined

_READ: WeakKeyDictionary[CompiledRules, set[Quantity]] = WeakKeyDictionary()


def _read_in_fights(compiled: CompiledRules) -> set[Quantity]:
    """All that some fight may read, apart from what is read only to tell whether an effect is in force."""
    if compiled not in _READ:
        fights = compiled.fights
        formulas = [fights.health, fights.shield, fights.contest, fights.initiative, fights.concentration]
        formulas += [*fights.stats.values(), *fights.types.values(), *fights.tiers.values()]
        moves = [move for move in (fights.plain, *fights.moves.values(), *fights.tolls.values()) if move]
        formulas += [formula for move in moves for formula in move.all_formulas]
        starts = list(fight_reads(compiled, formulas))
        starts += [Quantity("stat", pool) for move in moves for pool in (*move.cost, *fights.tiers)]
        starts += [Quantity("uses", name) for name, move in fights.moves.items() if _is_stated(move)]
        rolled = fight_reads(compiled, [fights.contest])
        starts += [Quantity("success", each.name) for each in rolled if each.name in compiled.check_of]

        def reads(quantity: Quantity) -> list[Quantity]:
            edges = edges_of(compiled, quantity)
            return [
                edge.reads
                for edge in edges
                if edge.formula or not (edge.modifier and edge.modifier.is_effect)
            ]

        _READ[compiled] = reachable(starts, reads)
    return _READ[compiled]


def _is_stated(move: CompiledMove) -> bool:
    return not (move.is_assumed or move.entry.is_ruled_out)


def changes_fights(compiled: CompiledRules, move: CompiledMove) -> bool:
    """Whether the `effects` of a move's ability change a stat that some fight reads."""
    read = _read_in_fights(compiled)
    return any(
        modifier.is_effect and modifier.source == move.source and Quantity("stat", stat) in read
        for stat, modifiers in compiled.modifiers.items()
        for modifier in modifiers
    )


def held_abilities(evaluator: Evaluator) -> list[EntityId]:
    """Those that the evaluator's one row has."""
    abilities = (EntityId("abilities", name) for name in evaluator.compiled.abilities)
    return [each for each in abilities if each in evaluator.possible and numbers_of(evaluator, each.held) > 0]


def _sorted_features(build: Build) -> tuple[list[str], list[str]]:
    """The names of the features that no fight takes account of, and of those whose move is assumed."""
    compiled = compiled_of(build)
    state = state_of(build)
    words = compiled.fights.entry.needs_no_move
    needing_none = {name for word in words for name in compiled.abilities_called(word)}
    left_out, assumed = [], []
    for ability in held_abilities(state.evaluator()):
        move = compiled.fights.moves.get(ability.id)
        if move and move.is_assumed and changes_fights(compiled, move):
            assumed.append(compiled.names.of(*ability))
            continue
        is_covered = ability.id in needing_none or ability.held in _read_in_fights(compiled)
        if not (is_covered or (move and _is_stated(move))):
            left_out.append(compiled.names.of(*ability))
    return [*left_out, *state.character.unmodelled], assumed


def unmodelled_features(fighters: Mapping[str, Build]) -> dict[str, list[str]]:
    """By fighter, for those that have any."""
    found = {name: _sorted_features(build)[0] for name, build in fighters.items()}
    return {name: features for name, features in found.items() if features}


def _has_picked_no_move(build: Build) -> bool:
    """Whether it has spent none of its picks, though some of them could give it a move."""
    state = state_of(build)
    if state.character.picks or state.asked.sample:
        return False
    compiled = state.compiled
    return any(
        is_on_offer(compiled, slot, name) for slot in state.picking.slots for name in compiled.fights.moves
    )


def coverage_notes(fighters: Mapping[str, Build]) -> list[str]:
    """Sentences on what a result about these fighters leaves out or takes for granted."""
    sorted_features = {name: _sorted_features(build) for name, build in fighters.items()}
    notes = [
        f"Not modelled for {name}: {', '.join(left_out)}."
        for name, (left_out, _) in sorted_features.items()
        if left_out
    ]
    if unpicked := [name for name, build in fighters.items() if _has_picked_no_move(build)]:
        notes.append(
            f"No picks are spent for {joined(unpicked)}, and so the moves that they could give are missing."
        )
    assumed = dict.fromkeys(name for _, names in sorted_features.values() for name in names)
    if assumed:
        notes.append(
            f"With `effects` and no `move`, each use of {joined(assumed, 'or')} is taken to last one round and to "
            "take no time."
        )
    return notes
