"""Checks a ruleset's goals as it loads. analysis/goals works them out."""

from __future__ import annotations

from rpglab.engine.compiler.combat import find_strictly
from rpglab.engine.compiler.context import Compiler
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.records import BoundFormula, CompiledGoal
from rpglab.engine.model.references import reference
from rpglab.errors import suggest
from rpglab.formula.tree import CHOOSE, LET, Name, Node, Op, Text, is_condition
from rpglab.schema.models.goals import Goal, GoalFights
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold, loose

_AGGREGATES = ("lowest", "highest", "average", "median")
# The functions that look across builds, and the names that a goal about hands of cards can read.
GOAL_CALLS = (*_AGGREGATES, "of")
HAND_NAMES = ("rating", "reserve", "points", "budget", "action")
# What a goal about fights can read. `rounds` is another name for `mean_rounds`.
FIGHT_NAMES = ("win", "lose", "draw", "unresolved", "rounds", "mean_rounds", "falls", "health_left")


def row_names(compiled: CompiledRules, table: str) -> dict[str, str]:
    """Each name by which a goal can read a column of its table, with that column."""
    found = {}
    for column, name in compiled.tables[fold(table)].names.items():
        for spelling in (fold(name), fold(name).replace(" ", "_")):
            found[f"row.{spelling}"] = column
            found[f"{fold(table)}.{spelling}"] = column
    return found


def _usage_fault(call: Op) -> str | None:
    has_keywords = any(call.words)
    if call.name in _AGGREGATES and (len(call.args) != 1 or has_keywords):
        return f"Write it as `{call.name}(hp)`: one formula, taken over all the builds."
    if call.name == "of" and (len(call.args) != 2 or has_keywords or not isinstance(call.args[0], Text)):
        return "Write it as `of('name', hp)`: a build in quotes, then a formula."
    return None


def _bind_condition(compiler: Compiler, text: str, path: KeyPath, names: list[str]) -> BoundFormula:
    # A broken goal never falls back to a number: it would pass or fail for no reason.
    formula = compiler.bind(text, path, names=names, calls=GOAL_CALLS, fallback=None)
    for call in formula.calls:
        if fault := _usage_fault(call):
            compiler.refuse(path, formula.parsed.pointed(call.span, fault))
    return formula


def _is_arithmetic(formula: BoundFormula, node: Node) -> bool:
    node = formula.giving_result(node)
    if not isinstance(node, Op) or is_condition(node):
        return False
    if node.name in (LET, CHOOSE, "using"):
        return _is_arithmetic(formula, node.args[-1])
    picks_one = node.name in ("lowest", "highest", "of", "min", "max")
    return not (picks_one and node.args and is_condition(formula.giving_result(node.args[-1])))


def _is_plainly_a_number(compiled: CompiledRules, formula: BoundFormula) -> bool:
    """Such a goal would always be met, since any number but 0 passes for true."""
    root = formula.tree
    quantity = reference(compiled, root.id) if isinstance(root, Name) else None
    is_a_figure = isinstance(root, Name) and root.id in FIGHT_NAMES and root.id in formula.locals
    return _is_arithmetic(formula, root) or (quantity is not None and quantity.kind == "stat") or is_a_figure


def _check_fights(compiler: Compiler, fights: GoalFights, path: KeyPath) -> None:
    compiled = compiler.compiled
    for place, typed in enumerate(fights.encounters):
        find_strictly(compiler, "encounters", typed, (*path, "encounters", place))
    if not compiled.spec.encounters:
        compiler.refuse(path, "This ruleset has no `encounters`. Add some.")
    if not (fights.party or compiled.fights.entry.party):
        compiler.refuse(path, "Nobody is named to fight. List some classes or builds under `party`.")


def _refuse_reading_a_build(compiler: Compiler, formula: BoundFormula) -> None:
    """A party has no one value of a stat, and one member's would be taken for the party's."""
    read = ((name, reference(compiler.compiled, name.id)) for name in formula.parsed.names)
    spans = [
        name.span
        for name, quantity in read
        if quantity and quantity.kind not in ("level", "knob", "true", "false") and name.id not in FIGHT_NAMES
    ]
    for span in (*spans, *(call.span for call in formula.parsed.calls if call.name == "of")):
        message = f"A goal over fights is about a whole party. It reads `level`, knobs and: {', '.join(FIGHT_NAMES)}."
        compiler.refuse(formula.path, formula.parsed.pointed(span, message))


def _compile_goal(compiler: Compiler, name: str, goal: Goal) -> None:
    compiled = compiler.compiled
    path = ("goals", name)
    if goal.table and fold(goal.table) not in compiled.tables:
        # A table that is there but broken has its own fault reported.
        if fold(goal.table) not in map(fold, compiled.spec.tables):
            message = f"There is no table `{goal.table}`.{suggest(goal.table, compiled.tables)}"
            compiler.refuse((*path, "table"), message)
        return
    names = list(row_names(compiled, goal.table)) if goal.table else []
    if goal.hands is not None:
        names += HAND_NAMES
        compiler.find_all("actions", goal.hands.actions, (*path, "hands", "actions"))
        for budget in goal.hands.budgets:
            if loose(budget) not in map(loose, compiled.spec.budgets):
                message = f"There is no budget `{budget}`.{suggest(budget, compiled.spec.budgets)}"
                compiler.refuse((*path, "hands", "budgets"), message)

    if goal.fights is not None:
        names += FIGHT_NAMES
        _check_fights(compiler, goal.fights, (*path, "fights"))

    require = _bind_condition(compiler, goal.require, (*path, "require"), names)
    if _is_plainly_a_number(compiled, require):
        message = "This is a number, not a condition. Compare it, as in `x >= 3` or `between(x, 3, 5)`."
        compiler.refuse(require.path, message)
    where = None if goal.where is None else _bind_condition(compiler, goal.where, (*path, "where"), names)
    compiled.goals[name] = CompiledGoal(require, where)
    if goal.fights is not None:
        for formula in filter(None, (require, where)):
            _refuse_reading_a_build(compiler, formula)
    for stat, text in goal.stats.items():
        compiler.find("stats", stat, (*path, "stats", stat))
        compiler.bind(text, (*path, "stats", stat))


def compile_goals(compiler: Compiler) -> None:
    for name, goal in compiler.compiled.spec.goals.items():
        _compile_goal(compiler, name, goal)
