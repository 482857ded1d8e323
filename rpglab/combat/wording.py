"""What moves are called in tables and in stories."""

from __future__ import annotations

from rpglab.engine import PLAIN_ATTACK, CompiledMove, CompiledRules, Use

# The plain attack gives way to a game's own move called `attack`.
OTHER_PLAIN_ATTACK = "plain_attack"


def move_id(compiled: CompiledRules, move: CompiledMove) -> str:
    if move.source:
        return move.source.id
    return OTHER_PLAIN_ATTACK if PLAIN_ATTACK in compiled.fights.moves else PLAIN_ATTACK


def move_name(compiled: CompiledRules, move: CompiledMove) -> str:
    if move.source:
        return compiled.names.of(*move.source)
    return move_id(compiled, move).replace("_", " ").capitalize()


def use_name(compiled: CompiledRules, use: Use) -> str:
    """`Fireball (3rd-level slots)`, or `Moonbeam, again`."""
    name = move_name(compiled, use.move)
    if use.is_again:
        return f"{name}, again"
    return f"{name} ({compiled.names.of('stats', use.pool)})" if use.pool else name
