"""The names and calls in a formula that mean nothing where it stands, and what to write instead."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rpglab.engine.model.compiled_rules import ENTITY_SECTIONS, CompiledRules
from rpglab.engine.model.fight_rules import DAY_SIGNATURE, FOE, MOMENT_NAMES
from rpglab.engine.model.keys import EXPERIENCE, RANK, Quantity
from rpglab.engine.model.records import BoundFormula
from rpglab.engine.model.references import (
    BARE_NAMES,
    find_checked_stat,
    is_day_call,
    is_local,
    is_pool_call,
    lookup_for,
    needs_a_class,
    reference,
)
from rpglab.errors import BuildError, suggest
from rpglab.formula.functions import argument_fault
from rpglab.formula.pool_calls import pool_call_fault
from rpglab.formula.tree import Name, Op, Span, Text
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold


class NameFault(NamedTuple):
    """A faulty name or call, with its place in the formula's text."""

    name: str
    span: Span
    message: str


def _is_function(formula: BoundFormula) -> bool:
    return formula.path[:1] == ("functions",)


def _is_of_the_moment(formula: BoundFormula) -> bool:
    return "tactics" in formula.path or formula.path[2:3] == ("move",)


def is_about_fights(path: KeyPath) -> bool:
    """Whether a place is in one of the keys that only an encounter or a day reads."""
    section, *keys = path or ("",)
    if section == "combat":
        return not {"health", "damage", "contest", "stats", "condition"}.intersection(keys[:1])
    if section == "conditions":
        return keys[1:2] in (["damage"], ["type"])
    return section in ("enemies", "encounters", "tactics") or keys[1:2] in (["move"], ["tactics"])


def _known_names(compiled: CompiledRules, formula: BoundFormula) -> list[str]:
    spec = compiled.spec
    names = [*formula.locals, *compiled.stats, *spec.knobs, *BARE_NAMES, EXPERIENCE.kind]
    names += [f"class.{name}" for name in compiled.class_values]
    if formula.in_class:
        names += [f"own.{name}" for name in compiled.class_values]
    names += [f"classlevel.{name}" for name in compiled.classes.roots]
    names += [f"has.{name}" for section in ENTITY_SECTIONS for name in compiled.names.index[section].by_fold]
    names += [f"trained.{tag}" for tag in compiled.trainers]
    names += [f"uses.{name}" for name, ability in spec.abilities.items() if ability.uses]
    names += [f"gear.{item.slot}.{name}" for item in spec.items.values() for name in item.values]
    suffixed = (f"{stat}.{suffix}" for stat in compiled.stats for suffix in compiled.suffixes)
    return names + [name for name in suffixed if reference(compiled, fold(name))]


def _why_unknown(compiled: CompiledRules, formula: BoundFormula, name: str) -> str:
    if name in compiled.class_values:
        return f"`{name}` is a class value. Write `{'own' if formula.in_class else 'class'}.{name}`."
    if name == RANK and compiled.cards:
        return "`rank` means something only in a card's cost, gate and modifiers. Here, write `has.<card>`."
    if formula.path[-1:] == ("type",):
        fix = suggest(name, compiled.fights.types) or " List it under `combat.types`."
        return f"There is no type of damage `{name}`.{fix}"
    if name in MOMENT_NAMES:
        return f"`{name}` means something only in a move or in tactics."
    prefix, dot, rest = name.partition(".")
    is_plain_goal = formula.path[:1] == ("goals",) and not formula.locals
    if dot and is_plain_goal and (prefix == "row" or prefix in compiled.tables):
        table = prefix if prefix in compiled.tables else next(iter(compiled.tables), "<name>")
        return f"`{name}` is a column of a table. Add `table: {table}` to the goal."
    if dot and prefix in ("class", "own"):
        fix = suggest(rest, compiled.class_values) or " Give one to a class under `values`."
        return f"No class has a value `{rest}`.{fix}"
    known = _known_names(compiled, formula)
    alike = [other.partition(".")[2] for other in known if other.startswith(f"{prefix}.")]
    if dot and alike:
        return f"`{name}` is not known: there is no `{rest}` under `{prefix}`.{suggest(rest, alike)}"
    return f"`{name}` is not a stat, a knob or any other known name.{suggest(name, known)}"


def _name_fault(compiled: CompiledRules, formula: BoundFormula, name: str) -> str | None:
    if is_local(compiled, formula, name):
        # A goal's table may be called `foe`.
        is_of_foe = name.startswith(FOE) and formula.path[:1] != ("goals",)
        is_of_foe = is_of_foe and not (name in MOMENT_NAMES and _is_of_the_moment(formula))
        as_foe_reads_it = BoundFormula(formula.parsed, formula.path[:1])
        return _name_fault(compiled, as_foe_reads_it, name.removeprefix(FOE)) if is_of_foe else None
    quantity = reference(compiled, name)
    if quantity is None:
        return _why_unknown(compiled, formula, name)
    if not formula.in_class and needs_a_class(quantity):
        instead = f"class.{quantity.name}" if quantity.kind == "own" else "classlevel.<class>"
        fix = "Make it an argument, or" if _is_function(formula) else "Here,"
        return f"`{name}` means something only inside a class. {fix} write `{instead}`."
    has_a_stat = formula.feeds is not None and formula.feeds.kind in ("stat", "check")
    if not has_a_stat and quantity == Quantity("trained"):
        return "`trained` alone belongs in a stat or a check. Here, write `trained.<stat>`."
    return None


def _success_fault(compiled: CompiledRules, formula: BoundFormula, call: Op) -> str | None:
    is_well_formed = call.args and not call.words[0] and all(call.words[1:])
    action = call.args[0] if is_well_formed else None
    # A function's argument could be any action, and then nothing would show what its callers depend on.
    if isinstance(action, Name) and action.id in formula.locals and not _is_function(formula):
        return None
    if not isinstance(action, Text):
        return "Write it as `success('action', difficulty=12)`: an action in quotes, then inputs by name."
    try:
        find_checked_stat(compiled, action.value, call.words[1:])
    except BuildError as problem:
        return str(problem)
    return None


def _using_fault(compiled: CompiledRules, call: Op) -> str | None:
    words = [arg.value for arg in call.args[:-1] if isinstance(arg, Text)]
    if not words or len(words) < len(call.args) - 1:
        return "Write it as `using('rage', dpr)`: abilities or tags in quotes, then a formula."
    missing = [word for word in words if not compiled.abilities_called(word)]
    return compiled.names.index["abilities"].complaint(missing[0]) if missing else None


def _call_fault(compiled: CompiledRules, formula: BoundFormula, call: Op) -> str | None:
    broken_tables = set(map(fold, compiled.spec.tables)) - set(compiled.tables)
    if call.name in formula.local_calls or broken_tables & {call.name, call.name.rpartition(".")[0]}:
        return None  # A broken table's own fault is reported.
    if call.name == "success":
        return _success_fault(compiled, formula, call)
    if call.name == "using":
        return _using_fault(compiled, call)
    if call.name in compiled.functions:
        return argument_fault(call, compiled.functions[call.name].signature)
    if is_day_call(compiled, call):
        return argument_fault(call, DAY_SIGNATURE)
    if is_pool_call(compiled, call):
        return pool_call_fault(call)
    found = lookup_for(compiled, call)
    return found if isinstance(found, str) else None


def name_faults(compiled: CompiledRules, formula: BoundFormula) -> Iterator[NameFault]:
    for name in formula.parsed.names:
        if message := _name_fault(compiled, formula, name.id):
            yield NameFault(name.id, name.span, message)
    for call in formula.parsed.calls:
        if message := _call_fault(compiled, formula, call):
            yield NameFault(call.name, call.span, message)


def fault_messages(compiled: CompiledRules, formula: BoundFormula) -> list[str]:
    """The formula's faults, each with its place. A lenient ruleset warns instead, except of goals and fights."""
    is_strict = formula.path[:1] == ("goals",) or is_about_fights(formula.path)
    messages = []
    for fault in name_faults(compiled, formula):
        is_tolerated = compiled.settings.lenient and not (is_strict or fault.name.startswith(FOE))
        text = f"{fault.message} It counts as 0." if is_tolerated else fault.message
        message = compiled.document.located(formula.path, formula.parsed.pointed(fault.span, text))
        if is_tolerated:
            compiled.warnings.warn_once(("unknown", fault.name), message)
        else:
            messages.append(message)
    return messages
