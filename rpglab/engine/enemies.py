"""An enemy as a character, which can then be built like any other."""

from __future__ import annotations

from functools import partial

from rpglab.engine.build_state import BuildState
from rpglab.engine.building import make_state
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.results import numbers, passes
from rpglab.engine.model.ad_hoc import ad_hoc_formula
from rpglab.engine.model.bestiary import bestiary_of
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.errors import BuildError, Error
from rpglab.formula.evaluate import evaluate_alone
from rpglab.formula.parse import parse
from rpglab.formula.tree import Number
from rpglab.schema.models.characters import Character
from rpglab.schema.models.enemies import Enemy


def _level(text: str | None) -> int | None:
    if text is None:
        return None
    level = evaluate_alone(parse(text), strict=True)
    if not (isinstance(level, Number) and level.value >= 1 and level.value.is_integer()):
        raise BuildError(f"Its `level` must come to a whole number from 1 up, and is `{text}`.")
    return int(level.value)


def enemy_character(enemy: Enemy) -> Character:
    """The choices of an enemy whose cells are filled in. Its `experience` is what it gives, and no choice."""
    keys = enemy.model_fields_set & set(Character.model_fields) - {"experience", "level"}
    choices = {key: getattr(enemy, key) for key in keys}
    if enemy.level is not None:
        choices["level"] = _level(enemy.level)
    return Character.model_construct(**choices)


def _with_fitting_abilities(state: BuildState) -> BuildState:
    """A table's entry lists the abilities of all its rows. Each row keeps those whose `requires` it meets."""
    compiled = state.compiled
    find = compiled.names.index["abilities"].find
    evaluator = state.evaluator()
    gates = {name: compiled.abilities[find(name)].requires for name in state.asked.abilities}
    fitting = tuple(name for name, gate in gates.items() if gate is None or passes(evaluator, gate))
    return make_state(compiled, state.asked.model_copy(update={"abilities": fitting}))


def enemy_state(compiled: CompiledRules, name: str) -> BuildState:
    """An enemy by its id."""
    bestiary = bestiary_of(compiled)
    enemy = bestiary.entry(name)
    try:
        character = enemy_character(enemy).model_copy(update={"name": bestiary.name_of(name)})
        state = make_state(compiled, character)
        return _with_fitting_abilities(state) if enemy.table and enemy.abilities else state
    except Error as problem:
        raise type(problem)(f"The enemy `{name}` cannot be made. {problem}") from None


def enemy_reward(state: BuildState, name: str, key: str) -> float:
    """The mean `experience` or `money` that an enemy gives."""
    text = getattr(bestiary_of(state.compiled).entry(name), key)
    if text is None:
        return 0.0
    formula = ad_hoc_formula(state.compiled, text, ("enemies", name, key))
    return float(numbers(state.evaluator(), partial(Evaluator.evaluate, formula=formula), key))
