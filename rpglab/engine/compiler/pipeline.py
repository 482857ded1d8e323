"""The steps from a document to compiled rules, in order."""

from __future__ import annotations

from collections.abc import Iterable

from rpglab.dice import HALF_STEP_RULES
from rpglab.engine.compiler.class_rules import compile_class_rules, compile_families
from rpglab.engine.compiler.combat import check_combat
from rpglab.engine.compiler.context import Compiler
from rpglab.engine.compiler.cycles import cycle_faults
from rpglab.engine.compiler.entities import compile_entities
from rpglab.engine.compiler.goals import GOAL_CALLS, compile_goals
from rpglab.engine.compiler.slips import warn_of_slips
from rpglab.engine.compiler.stats import compile_stats
from rpglab.engine.compiler.tables import compile_tables
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.formula_faults import fault_messages
from rpglab.engine.model.references import RESERVED
from rpglab.errors import RulesetError, listed, suggest
from rpglab.formula.functions import SIGNATURES
from rpglab.formula.notation import looks_like_dice
from rpglab.schema.document import Document
from rpglab.text import fold


def _check_ids(compiler: Compiler) -> None:
    """Whatever formulas read by its bare id must not be mistaken for anything else."""
    section_of: dict[str, str] = {}
    for section in ("knobs", "stats", "actions", "tables"):
        for name in getattr(compiler.compiled.spec, section):
            key = fold(name)
            path = (section, name)
            if looks_like_dice(key):
                compiler.refuse(
                    path, f"`{name}` would be read as dice. Rename it, to `{name}_value` for example."
                )
            elif section == "tables":
                if key in SIGNATURES or key in ("using", "success", *GOAL_CALLS):
                    compiler.refuse(
                        path, f"`{name}` is a function. Rename the table, to `{name}_table` for example."
                    )
            elif key.partition(".")[0] in RESERVED:
                compiler.refuse(path, f"`{name}` is a reserved name. Rename it, to `my_{name}` for example.")
            elif section_of.setdefault(key, section) != section:
                compiler.refuse(path, f"`{name}` is also in `{section_of[key]}`. Rename one of the two.")


def _check_half_step(compiler: Compiler) -> None:
    half_step = compiler.compiled.knobs.get("half_step")
    if isinstance(half_step, str) and fold(half_step) not in HALF_STEP_RULES:
        message = f"`{half_step}` is not a half-step rule.{suggest(half_step, HALF_STEP_RULES)}"
        compiler.refuse(("knobs", "half_step"), message)


def _compile_or_reuse_tables(compiler: Compiler, earlier: CompiledRules | None) -> None:
    compiled = compiler.compiled
    entries = compiled.spec.tables
    if earlier and all(earlier.spec.tables.get(name) is entry for name, entry in entries.items()):
        compiled.tables = {name: earlier.tables[name] for name in map(fold, entries)}
    else:
        compiled.tables = compile_tables(compiled.document, compiler.faults)


def _differ_only_in_numbers(old: object, new: object) -> bool:
    if old is new or (type(old) in (int, float) and type(new) in (int, float)):
        return True
    if isinstance(old, dict) and isinstance(new, dict):
        return list(old) == list(new) and all(map(_differ_only_in_numbers, old.values(), new.values()))
    return old == new


def compile_document(
    document: Document, warned_of: Iterable[object] = (), earlier: CompiledRules | None = None
) -> CompiledRules:
    """The document compiled, or one error with all its faults. `earlier` is the rules that it is an edit of."""
    compiled = CompiledRules(document, warned_of)
    compiler = Compiler(compiled)
    for warning in document.warnings:
        compiled.warnings.warn_once(warning, warning)
    _check_ids(compiler)
    _check_half_step(compiler)
    _compile_or_reuse_tables(compiler, earlier)
    compile_stats(compiler)
    compile_families(compiler)
    compile_entities(compiler)
    compile_class_rules(compiler)
    check_combat(compiler)
    compile_goals(compiler)
    compiled.formulas = compiler.formulas

    faults = [*document.problems, *compiler.faults]
    if earlier and _differ_only_in_numbers(earlier.document.data, document.data):
        # A slider's edit cannot change what reads what.
        compiled.wiring = earlier.wiring
    else:
        for formula in compiled.formulas:
            faults += fault_messages(compiled, formula)
        faults += cycle_faults(compiled)
    if faults:
        raise RulesetError(listed(faults))
    warn_of_slips(compiler)
    return compiled
