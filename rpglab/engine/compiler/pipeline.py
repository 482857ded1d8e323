"""The steps from a document to compiled rules, in order."""

from __future__ import annotations

from collections.abc import Iterable

from rpglab.dice import HALF_STEP_RULES
from rpglab.engine.compiler.class_rules import compile_class_rules, compile_families
from rpglab.engine.compiler.combat import compile_combat
from rpglab.engine.compiler.context import Compiler
from rpglab.engine.compiler.cycles import cycle_faults
from rpglab.engine.compiler.enemies import check_enemies
from rpglab.engine.compiler.entities import compile_entities
from rpglab.engine.compiler.functions import compile_functions
from rpglab.engine.compiler.goals import GOAL_CALLS, compile_goals
from rpglab.engine.compiler.moves import compile_moves
from rpglab.engine.compiler.slips import warn_of_slips
from rpglab.engine.compiler.stats import compile_stats
from rpglab.engine.compiler.tables import compile_tables
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.formula_faults import fault_messages, is_about_fights
from rpglab.engine.model.keys import HALF_STEP_KNOB
from rpglab.engine.model.references import RESERVED
from rpglab.errors import RulesetError, listed, suggest
from rpglab.formula.functions import SIGNATURES
from rpglab.formula.notation import looks_like_dice
from rpglab.schema.document import Document
from rpglab.text import fold

# The sections whose entries formulas read as values, by their bare ids. No two of these may share an id.
VALUE_SECTIONS = ("knobs", "stats", "actions")
# The same for the entries that formulas call.
CALLED_SECTIONS = ("tables", "functions")


def id_mistaken_for(section: str, name: str) -> str | None:
    """What a formula would take an entry's bare id for, if not for that entry: the rest of a sentence about the id."""
    key = fold(name)
    if section in (*VALUE_SECTIONS, *CALLED_SECTIONS) and looks_like_dice(key):
        return "would be read as dice"
    if section in CALLED_SECTIONS and (key in SIGNATURES or key in ("using", "success", *GOAL_CALLS)):
        return "is a function" if section == "tables" else "is a built-in function"
    if section in VALUE_SECTIONS and key.partition(".")[0] in RESERVED:
        return "is a reserved name"
    return None


def _check_ids(compiler: Compiler) -> None:
    """Whatever formulas read by its bare id must not be mistaken for anything else."""
    section_of: dict[tuple[bool, str], str] = {}
    for section in (*VALUE_SECTIONS, *CALLED_SECTIONS):
        for name in getattr(compiler.compiled.spec, section):
            key = fold(name)
            path = (section, name)
            if mistake := id_mistaken_for(section, name):
                example = f"{name}_value" if looks_like_dice(key) else f"my_{name}"
                fix = f"the table, to `{name}_table`" if section == "tables" else f"it, to `{example}`"
                compiler.refuse(path, f"`{name}` {mistake}. Rename {fix} for example.")
                continue
            first = section_of.setdefault((section in CALLED_SECTIONS, key), section)
            if first != section:
                compiler.refuse(path, f"`{name}` is also in `{first}`. Rename one of the two.")


def _check_half_step(compiler: Compiler) -> None:
    half_step = compiler.compiled.knobs.get(HALF_STEP_KNOB)
    if isinstance(half_step, str) and fold(half_step) not in HALF_STEP_RULES:
        message = f"`{half_step}` is not a half-step rule.{suggest(half_step, HALF_STEP_RULES)}"
        compiler.refuse(("knobs", HALF_STEP_KNOB), message)


def _compile_or_reuse_tables(compiler: Compiler, earlier: CompiledRules | None) -> None:
    compiled = compiler.compiled
    entries = compiled.spec.tables
    are_the_same = earlier and len(earlier.spec.tables) == len(entries)
    if earlier and are_the_same and all(earlier.spec.tables.get(name) is entries[name] for name in entries):
        compiled.tables = earlier.tables
    else:
        compiled.tables = compile_tables(compiled.document, compiler.faults)


def _fill_in(compiled: CompiledRules, earlier: CompiledRules | None) -> Compiler:
    compiler = Compiler(compiled)
    _check_ids(compiler)
    _check_half_step(compiler)
    _compile_or_reuse_tables(compiler, earlier)
    compile_functions(compiler)
    compile_stats(compiler)
    compile_families(compiler)
    compile_entities(compiler)
    compile_class_rules(compiler)
    compile_combat(compiler)
    compile_moves(compiler)
    check_enemies(compiler)
    compile_goals(compiler)
    compiled.formulas = compiler.formulas
    return compiler


def compile_on_trial(document: Document, earlier: CompiledRules) -> CompiledRules:
    """The document compiled with no word of its faults. That is good only for asking what its names would mean."""
    compiled = CompiledRules(document)
    compiled.warnings.is_silent = True
    _fill_in(compiled, earlier)
    return compiled


def compile_document(
    document: Document,
    warned_of: Iterable[object] = (),
    earlier: CompiledRules | None = None,
    *,
    keeps_wiring: bool = False,
) -> CompiledRules:
    """The document compiled, or one error with all its faults.

    `earlier` is the rules that it is an edit of. If the edit `keeps_wiring`, every formula reads what it read there,
    so there is no new name, circle or slip to look for.
    """
    compiled = CompiledRules(document, warned_of)
    for warning in document.warnings:
        compiled.warnings.warn_once(warning, warning)
    compiler = _fill_in(compiled, earlier)

    faults = [*document.problems, *compiler.faults]
    if earlier and keeps_wiring:
        compiled.wiring = earlier.wiring
        compiled.fights.postponed_faults = earlier.fights.postponed_faults
    else:
        for formula in compiled.formulas:
            found = fault_messages(compiled, formula)
            if found and is_about_fights(formula.path) and document.is_bundled(formula.path):
                compiled.fights.postponed_faults += found
            else:
                faults += found
        faults += cycle_faults(compiled)
    if faults:
        raise RulesetError(listed(faults))
    if not keeps_wiring:
        warn_of_slips(compiler)
    return compiled
