"""Checks a ruleset's `combat` as it loads. analysis/duel_fighters.py works it out."""

from __future__ import annotations

from rpglab.engine.compiler.context import Compiler
from rpglab.engine.model.records import BoundFormula
from rpglab.engine.model.references import faults
from rpglab.errors import Error
from rpglab.formula.parse import parse
from rpglab.schema.readers.shapes import KeyPath

FOE = "foe."


def foe_names(text: str) -> dict[str, str]:
    """Each `foe.<name>` that a formula reads, with the formula that asks the foe for it."""
    names = (name.id for name in parse(text).names)
    return {name: f"`{name.removeprefix(FOE)}`" for name in names if name.startswith(FOE)}


def _check(compiler: Compiler, text: str, path: KeyPath) -> None:
    try:
        asked = foe_names(text)
    except Error as problem:
        # A broken formula never falls back to a number: it would decide every fight.
        compiler.refuse(path, str(problem))
        return
    formula = compiler.site(text, path, names=asked).formula
    for name in formula.names:
        if name.id in asked:
            for _, _, fault in faults(compiler.compiled, BoundFormula(parse(asked[name.id]), path)):
                compiler.refuse(path, formula.pointed(name.span, fault))


def compile_combat(compiler: Compiler) -> None:
    compiled = compiler.compiled
    if (combat := compiled.rules.combat) is None:
        return
    for key in ("health", "damage", "contest"):
        if (text := getattr(combat, key)) is not None:
            _check(compiler, text, ("combat", key))
    for stat, text in combat.stats.items():
        _check(compiler, text, path := ("combat", "stats", stat))
        if compiled.index["stats"].get(stat) is None:
            compiler.refuse(path, compiled.index["stats"].complaint(stat))
    if combat.condition is not None and compiled.index["conditions"].get(combat.condition) is None:
        compiler.refuse(("combat", "condition"), compiled.index["conditions"].complaint(combat.condition))
