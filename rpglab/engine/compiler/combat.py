"""Compiles a ruleset's `combat` section, and binds any formula that is read in a fight."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from rpglab.engine.compiler.context import Compiler
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.fight_rules import DAMAGE_JUST_TAKEN, FOE, MOMENT_NAMES, CompiledMove
from rpglab.engine.model.keys import EntityId
from rpglab.engine.model.records import BoundFormula
from rpglab.engine.model.references import reference
from rpglab.errors import Error
from rpglab.formula.parse import parse
from rpglab.schema.models.moves import Move
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold


def moment_names(compiled: CompiledRules) -> list[str]:
    """Those for which the ruleset has no stat or knob of its own."""
    fixed = [name for name in MOMENT_NAMES if not reference(compiled, name.removeprefix(FOE))]
    return [*fixed, *compiled.fights.pools_left]


def _pools_left(compiled: CompiledRules) -> dict[str, str]:
    """Health has a name of its own, and a stat or knob comes before any of these."""
    entries = {name: stat.entry for name, stat in compiled.stats.items()}
    pools = {
        f"{fold(name)}_left": name for name, each in entries.items() if each.pool and each.binds != "health"
    }
    return {
        name: pool
        for name, pool in pools.items()
        if name not in MOMENT_NAMES and not reference(compiled, name)
    }


def fight_names(text: str, own: Iterable[str] = ()) -> list[str]:
    """The local names of a formula in a fight: each `foe.<name>`, and those of its `own` that it reads."""
    try:
        read = [name.id for name in parse(text).names]
    except Error:  # Whoever binds it reports that.
        return []
    own = set(own)
    return [name for name in read if name.startswith(FOE) or name in own]


def bind_in_fight(
    compiler: Compiler, text: str, path: KeyPath, own: Iterable[str] = (), source: EntityId | None = None
) -> BoundFormula:
    """A broken formula never falls back to a number here, since that would decide every fight."""
    return compiler.bind(text, path, source, names=fight_names(text, own), fallback=None)


def find_strictly(compiler: Compiler, section: str, typed: str, path: KeyPath) -> str | None:
    """As `Compiler.find`, but a lenient ruleset is refused too. What a bundled file names may have been deleted."""
    index = compiler.compiled.names.index[section]
    found = index.get(typed)
    if found is None and not compiler.compiled.document.is_bundled(path):
        compiler.refuse(path, index.complaint(typed))
    return found


def by_stat(
    compiler: Compiler, entries: Mapping[str, str], path: KeyPath, source: EntityId | None = None
) -> dict[str, BoundFormula]:
    """A mapping of stats to formulas, compiled."""
    found = {}
    for typed, text in entries.items():
        formula = bind_in_fight(compiler, text, (*path, typed), source=source)
        if stat := find_strictly(compiler, "stats", typed, formula.path):
            found[stat] = formula
    return found


def _bind_key(compiler: Compiler, key: str, own: Iterable[str] = ()) -> BoundFormula | None:
    text = getattr(compiler.compiled.fights.entry, key)
    return None if text is None else bind_in_fight(compiler, text, ("combat", key), own)


def _unwritten(text: str, key: str) -> BoundFormula:
    """A formula that `combat` leaves out, and that follows from the stats which bind."""
    return BoundFormula(parse(text), ("combat", key), locals=frozenset(fight_names(text)))


def _compile_health_and_damage(compiler: Compiler) -> None:
    compiled = compiler.compiled
    fights = compiled.fights
    bound = {stat.entry.binds: name for name, stat in compiled.stats.items() if stat.entry.binds}
    fights.health = _bind_key(compiler, "health")
    if not fights.health and "health" in bound:
        fights.health = _unwritten(f"`{bound['health']}`", "health")

    damage = _bind_key(compiler, "damage")
    if not damage and fights.contest:
        damage = _unwritten("1", "damage")
    if not damage and "attack" in bound:
        less_defence = f" - `foe.{bound['defence']}`" if "defence" in bound else ""
        damage = _unwritten(f"max(0, `{bound['attack']}`{less_defence})", "damage")
    damage_type = _bind_key(compiler, "type", fights.types)
    if damage:
        formulas = {"damage": damage, "type": damage_type} if damage_type else {"damage": damage}
        fights.plain = CompiledMove(None, Move(damage=damage.text), formulas)


def compile_combat(compiler: Compiler) -> None:
    fights = compiler.compiled.fights
    combat = fights.entry
    fights.pools_left = _pools_left(compiler.compiled)
    for name, text in combat.types.items():
        fights.types[fold(name)] = bind_in_fight(compiler, text, ("combat", "types", name))
    fights.contest = _bind_key(compiler, "contest")
    _compile_health_and_damage(compiler)
    fights.shield = _bind_key(compiler, "shield")
    fights.initiative = _bind_key(compiler, "initiative")
    fights.concentration = _bind_key(compiler, "concentration", [DAMAGE_JUST_TAKEN])
    fights.stats = by_stat(compiler, combat.stats, ("combat", "stats"))
    fights.target = by_stat(compiler, combat.target, ("combat", "target"))
    fights.tiers = by_stat(compiler, combat.tiers, ("combat", "tiers"))
    for formula in (fights.shield, fights.initiative, *fights.target.values(), *fights.tiers.values()):
        refuse_reading_foe(compiler, formula)
    if combat.condition is not None:
        wound = find_strictly(compiler, "conditions", combat.condition, ("combat", "condition"))
        fights.wound = EntityId("conditions", wound) if wound else None


def refuse_reading_foe(compiler: Compiler, formula: BoundFormula | None) -> None:
    for name in formula.parsed.names if formula else ():
        if formula and name.id.startswith(FOE):
            message = "This is worked out with no foe at hand. Read only the fighter's own stats here."
            compiler.refuse(formula.path, formula.parsed.pointed(name.span, message))
