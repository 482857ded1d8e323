"""Compiles the abilities' moves and the conditions' damage, and checks all tactics."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from rpglab.engine.compiler.combat import (
    bind_in_fight,
    by_stat,
    find_strictly,
    moment_names,
    refuse_reading_foe,
)
from rpglab.engine.compiler.context import Compiler
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.fight_rules import CRITICAL, PLAIN_ATTACK, TIER, CompiledMove
from rpglab.engine.model.keys import EntityId
from rpglab.engine.model.records import BoundFormula
from rpglab.errors import BuildError, Error, suggest
from rpglab.formula.evaluate import evaluate_alone
from rpglab.formula.tree import Number
from rpglab.schema.models.entities import Ability
from rpglab.schema.models.moves import Move, Tactics
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import brief, fold

_FORMULA_KEYS = (
    *("when", "damage", "heal", "shield", "hits", "reach"),
    *("chance", "escape", "lasts", "uses", "returns"),
)
_ASSUMED = Move(target="self", takes="nothing")


def _formulas(compiler: Compiler, move: Move, source: EntityId, path: KeyPath) -> dict[str, BoundFormula]:
    own = moment_names(compiler.compiled)
    if move.tier is not None:
        own.append(TIER)
    if move.takes == "hit":
        own.append(CRITICAL)
    names = dict.fromkeys(_FORMULA_KEYS, own) | {"type": list(compiler.compiled.fights.types)}
    return {
        key: bind_in_fight(compiler, text, (*path, key), names[key], source)
        for key in names
        if (text := getattr(move, key)) is not None
    }


def _require_pool(compiler: Compiler, stat: str, path: KeyPath) -> None:
    entry = compiler.compiled.stats[stat].entry
    if not (entry.pool or entry.binds == "health"):
        pools = [name for name, each in compiler.compiled.stats.items() if each.entry.pool]
        compiler.refuse(path, f"`{stat}` is not a pool. Give it `pool: true`.{suggest(stat, pools)}")


def _cost(compiler: Compiler, name: str, ability: Ability) -> dict[str, BoundFormula]:
    """An ability without a move of the user's own may cost any stat, as it could before there were moves."""
    compiled = compiler.compiled
    is_checked = compiler.has_own_move(name)
    cost = {}
    for typed in ability.cost:
        path = ("abilities", name, "cost", typed)
        stat = compiled.names.index["stats"].get(typed)
        if stat:
            cost[stat] = compiled.abilities[name].cost[fold(typed)]
        if is_checked and stat:
            _require_pool(compiler, stat, path)
        elif not stat and ability.move and compiled.document.is_bundled(path):
            complaint = compiled.names.index["stats"].complaint(typed)
            compiled.fights.postponed_faults.append(compiled.document.located(path, complaint))
        elif is_checked:
            find_strictly(compiler, "stats", typed, path)
        elif ability.move:
            compiler.find("stats", typed, path)
    return cost


def _compile_move(compiler: Compiler, name: str, ability: Ability, *, is_common: bool) -> CompiledMove:
    source = EntityId("abilities", name)
    path = (*source, "move")
    move = ability.move or _ASSUMED
    condition = move.condition and find_strictly(compiler, "conditions", move.condition, (*path, "condition"))
    compiled_move = CompiledMove(
        source,
        move,
        _formulas(compiler, move, source, path),
        _cost(compiler, name, ability),
        by_stat(compiler, move.buys, (*path, "buys"), source),
        EntityId("conditions", condition) if condition else None,
        # A rider's `effects` are there for `using`. In a fight they would count it twice.
        has_effects=bool(ability.effects) and move.takes != "hit",
        is_assumed=ability.move is None,
        is_common=is_common,
    )
    if compiler.has_own_move(name):
        _check_move(compiler, compiled_move, path)
        _check_numbers(compiler, compiled_move, path)
        _warn_of_slips(compiler, compiled_move, ability, path)
    return compiled_move


def _check_move(compiler: Compiler, move: CompiledMove, path: KeyPath) -> None:
    entry = move.entry
    does_something = move.has_effects or entry.condition or entry.buys
    if not (does_something or entry.is_ruled_out or move.formulas.keys() & {"damage", "heal", "shield"}):
        compiler.refuse(path, "This move does nothing. Give it `damage`, `heal`, `shield` or a `condition`.")
    if entry.tier is not None and not compiler.compiled.fights.tiers:
        message = "No pool has a tier. List those that can pay under `combat.tiers`, as in `slots_1: 1`."
        compiler.refuse((*path, "tier"), message)
    if entry.uses is not None and move.source and not compiler.compiled.abilities[move.source.id].uses:
        compiler.refuse(
            (*path, "uses"), "This is how many of the ability's `uses` it takes. Give the ability some."
        )
    refuse_reading_foe(compiler, move.formulas.get("uses"))
    for stat, price in move.buys.items():
        _require_pool(compiler, stat, price.path)
        refuse_reading_foe(compiler, price)


def _constant(formula: BoundFormula | None) -> float | None:
    """The number that a formula is, if it reads nothing and rolls nothing."""
    if formula is None or formula.names or formula.calls:
        return None
    with suppress(Error):
        value = evaluate_alone(formula.parsed)
        return value.value if isinstance(value, Number) else None
    return None


def _check_numbers(compiler: Compiler, move: CompiledMove, path: KeyPath) -> None:
    for key in ("chance", "escape", "returns"):
        percent = _constant(move.formulas.get(key))
        if percent is not None and not 0 <= percent <= 100:
            compiler.refuse((*path, key), f"This is a percentage, and {brief(percent)} is not from 0 to 100.")
        elif percent is not None and 0 < percent <= 1:
            message = (
                f"This is a percentage, so it means {brief(percent)}%. Did you mean {brief(100 * percent)}?"
            )
            compiler.warn((*path, key), (*path, key), message)
    for key in ("damage", "heal", "shield"):
        ends = re.fullmatch(r"(\d{1,9})-(\d{1,9})", getattr(move.entry, key) or "")
        if ends and int(ends[1]) < int(ends[2]):
            compiler.refuse(
                (*path, key), f"This is a subtraction. For a range, write `rand({ends[1]}, {ends[2]})`."
            )


def _warn_of_slips(compiler: Compiler, move: CompiledMove, ability: Ability, path: KeyPath) -> None:
    entry = move.entry
    only_helps = (entry.heal or entry.shield) and not (entry.damage or entry.condition)
    if only_helps and "target" not in entry.model_fields_set:
        compiler.warn(
            path, path, "With no `target`, this helps only its user. Write `target: ally` or `target: self`."
        )
    if re.search("fight|battle|combat|encounter|round|turn", fold(ability.recharge)):
        place = (*path[:-1], "recharge")
        message = (
            f"In fights, `{ability.recharge}` counts as a long rest. Write `short rest`, or use `returns`."
        )
        compiler.warn(place, place, message)


def find_move(compiled: CompiledRules, typed: str) -> CompiledMove | None:
    """The move that tactics name. An ability called `attack` comes before the plain attack."""
    index = compiled.names.index["abilities"]
    moves = compiled.fights.moves
    ability = index.get(typed)
    if ability in moves:
        return moves[ability]
    if fold(typed) == PLAIN_ATTACK:
        return compiled.fights.plain
    if ability:
        raise BuildError(f"The ability `{ability}` has no `move`. Give it one, or take it off this list.")
    raise BuildError(f"There is no move `{typed[:80]}`.{suggest(typed, [*moves, PLAIN_ATTACK])}")


def tactics_entries(tactics: Tactics, path: KeyPath) -> Iterator[tuple[str, KeyPath, str | None]]:
    """Each move that tactics name, with the place and the text of its condition or its weight."""
    for place, preference in enumerate(tactics.priority):
        yield preference.move, (*path, "priority", place, "when"), preference.when
    for typed, weight in tactics.weights.items():
        yield typed, (*path, "weights", typed), weight


def _check_tactics(compiler: Compiler, tactics: Tactics, path: KeyPath) -> None:
    compiled = compiler.compiled
    for typed, place, text in tactics_entries(tactics, path):
        if text is not None:
            bind_in_fight(compiler, text, place, moment_names(compiled))
        try:
            find_move(compiled, typed)
        except BuildError as problem:
            if not compiled.document.is_bundled(place):
                compiler.refuse(place[:-1] if tactics.priority else place, str(problem))


def _common_abilities(compiler: Compiler) -> set[str]:
    """Nobody holds these, so they can have nothing that counts only for a holder."""
    found = set()
    for place, typed in enumerate(compiler.compiled.fights.entry.common):
        path = ("combat", "common", place)
        if name := find_strictly(compiler, "abilities", typed, path):
            ability = compiler.compiled.spec.abilities[name]
            if ability.move is None or ability.uses or ability.effects:
                fix = "Give it a `move`, with a `cost` in place of `uses` and a `condition` in place of `effects`."
                compiler.refuse(path, f"Everyone can have only the move of `{name}`. {fix}")
            found.add(name)
    return found


def compile_moves(compiler: Compiler) -> None:
    compiled = compiler.compiled
    fights = compiled.fights
    for stat, tier in fights.tiers.items():
        if not compiled.document.is_bundled(tier.path):
            _require_pool(compiler, stat, tier.path)
    common = _common_abilities(compiler)
    for name, ability in compiled.spec.abilities.items():
        if ability.move or ability.effects:
            fights.moves[name] = _compile_move(compiler, name, ability, is_common=name in common)
    for name, condition in compiled.spec.conditions.items():
        source = EntityId("conditions", name)
        if condition.damage is not None:
            toll = Move(damage=condition.damage, type=condition.type)
            fights.tolls[name] = CompiledMove(source, toll, _formulas(compiler, toll, source, source))
            refuse_reading_foe(compiler, fights.tolls[name].formulas["damage"])
        elif condition.type is not None:
            compiler.refuse(
                (*source, "type"), "`type` does nothing without `damage`. Add that, or remove it."
            )

    if fights.entry.tactics:
        _check_tactics(compiler, fights.entry.tactics, ("combat", "tactics"))
    for section in ("classes", "builds", "enemies"):
        for name, entry in getattr(compiled.spec, section).items():
            if entry.tactics:
                _check_tactics(compiler, entry.tactics, (section, name, "tactics"))
