"""Translates a damage formula from JavaScript. It is parsed, and never run."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from rpglab.errors import Error
from rpglab.formula.parse import parse
from rpglab.schema.readers.rpg_maker.javascript import terms
from rpglab.schema.readers.rpg_maker.javascript.terms import UNDEFINED, Term, Untranslatable
from rpglab.schema.readers.rpg_maker.records import EX_PARAMETERS, PARAMETERS, SP_PARAMETERS

# What stands before the names of the user and of the target.
_FIGHTERS = {"a": "", "b": "foe."}
_STATS = {*PARAMETERS, *EX_PARAMETERS, *SP_PARAMETERS}
_CONSTANTS = {"Math.PI": math.pi, "Math.E": math.e}
# Each function of one number, and how it is written.
_FUNCTIONS = {
    "Math.floor": "floor({})",
    "Math.ceil": "ceil({})",
    "Math.abs": "abs({})",
    "Math.sqrt": "sqrt({})",
    # JavaScript rounds a half up, even below 0.
    "Math.round": "floor(0.5 + {})",
}
_MOST_STEPS = 5000
# What the grammar makes, and the variables that have been set.
_Syntax = Tree[Token]
_Variables = Mapping[str, Term]


@cache
def _parser() -> Lark:
    return Lark(files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8"), parser="lalr")


def _spelling(node: Any) -> str:
    """A name with all that follows it, as a message shows it."""
    if node.data == "name":
        return str(node.children[0])
    if node.data == "member":
        return f"{_spelling(node.children[0])}.{node.children[1]}"
    if node.data in ("call", "element"):
        return _spelling(node.children[0]) + ("()" if node.data == "call" else "[]")
    return "(...)"


def _unknown(node: _Syntax) -> Untranslatable:
    spelling = _spelling(node)
    if spelling.startswith(("v[", "$gameVariables", "$gameSwitches")):
        return Untranslatable("reads the game's variables or switches")
    return Untranslatable(f"uses `{spelling}`")


def _constant(node: Any) -> float | None:
    return float(node.children[0]) if node.data == "number" else None


def _range_of_random(node: Any) -> int | None:
    """The whole number n of `Math.random() * n`, either way round."""
    if node.data == "arithmetic" and node.children[1] == "*":
        for one, other in (node.children[::2], node.children[::-2]):
            size = _constant(other)
            if _spelling(one) == "Math.random()" and size and size.is_integer():
                return int(size)
    return None


class _ScriptTranslation:
    """One formula's. `state_stat` gives the stat that is above 0 while a fighter has the state of some number."""

    def __init__(self, state_stat: Callable[[int], str | None]) -> None:
        self.state_stat = state_stat
        self.steps = 0

    # Statements.

    def result(self, statements: Sequence[Any], variables: _Variables, last: Term) -> Term:
        """The value of the last statement that has one. All that follows an `if` is translated in each branch."""
        self.steps += 1
        if self.steps > _MOST_STEPS:
            raise Untranslatable("is too long")
        if not statements:
            return last
        first, *rest = statements
        if first.data in ("statements", "body"):
            return self.result([*first.children, *rest], variables, last)
        if first.data == "branch":
            test, yes, no = first.children
            branches = (
                self.result([*filter(None, [each]), *rest], variables, UNDEFINED) for each in (yes, no)
            )
            return terms.choice(self.of(test, variables), *branches)
        if first.data == "declaration":
            for assignment in first.children:
                variables = self._assigned(assignment, variables)
            return self.result(rest, variables, last)
        if first.data == "assignment":
            variables = self._assigned(first, variables)
            return self.result(rest, variables, variables[first.children[0]])
        return self.result(rest, variables, self.of(first, variables))

    def _assigned(self, assignment: Any, variables: _Variables) -> _Variables:
        name, sign, expression = assignment.children
        value = self.of(expression, variables)
        # The engine's own code has the last two, and goes on to use them.
        if name in (*_FIGHTERS, "v", "Math", "sign", "item") or (sign != "=" and name not in variables):
            raise Untranslatable(f"changes `{name}`")
        if value.is_random:
            raise Untranslatable("keeps a random number in a variable")
        if sign != "=":
            value = terms.arithmetic(variables[name], sign[0], value)
        return {**variables, str(name): value}

    # Expressions.

    def of(self, node: Any, variables: _Variables) -> Term:
        kind, parts = node.data, node.children
        if kind == "number":
            if not float(parts[0]) < 2**53:
                raise Untranslatable("has a number that is too large")
            return Term(terms.number(float(parts[0])))
        if kind == "name" and parts[0] in ("true", "false"):
            return Term(str(parts[0]), is_truth=True)
        if kind == "name" and parts[0] in variables:
            return variables[parts[0]]
        if kind == "member":
            return self._property(node)
        if kind == "call":
            return self._call(node, variables)
        if kind in ("name", "element"):
            raise _unknown(node)
        if (
            kind == "compare"
            and _spelling(parts[0]) == "Math.random()"
            and parts[1] in ("<", "<=", ">", ">=")
        ):
            return self._chance(parts[1], self.of(parts[2], variables))
        operands = [self.of(part, variables) for part in parts if isinstance(part, Tree)]
        return self._operation(kind, parts, operands)

    @staticmethod
    def _operation(kind: str, parts: list[Any], operands: list[Term]) -> Term:
        if kind == "arithmetic":
            return terms.arithmetic(operands[0], str(parts[1]), operands[1])
        if kind == "compare":
            return terms.comparison(operands[0], str(parts[1]), operands[1])
        if kind == "choice":
            return terms.choice(*operands)
        if kind == "signed":
            text = operands[0].within(terms.ATOM)
            return terms.made_of(f"-{text}" if parts[0] == "-" else text, terms.SIGNED, operands)
        if kind == "negation":
            test = terms.truth(operands[0])
            return test._replace(text=f"not {test.within(terms.COMPARISON)}", level=terms.LOGIC)
        return terms.logic(operands[0], "and" if kind == "both" else "or", operands[1])

    @staticmethod
    def _chance(sign: str, limit: Term) -> Term:
        if limit.missing_when:
            raise Untranslatable("leaves it to chance whether it gives a number")
        percent = f"100 * {limit.within(terms.SIGNED)}"
        text = f"chance({percent})" if sign[0] == "<" else f"chance(100 - {percent})"
        return Term(text, is_random=True, is_truth=True)

    @staticmethod
    def _property(node: Any) -> Term:
        if _spelling(node) in _CONSTANTS:
            return Term(repr(_CONSTANTS[_spelling(node)]))
        whose = _FIGHTERS.get(_spelling(node.children[0]))
        name = node.children[1]
        if whose is not None and name in _STATS:
            return Term(f"{whose}{name}")
        if whose is not None and name == "hp":
            return Term(f"{whose}health_left")
        if whose is not None and name in ("level", "_level"):
            return Term(f"{whose}actor_level", missing_when=(f"not {whose}is_actor",))
        raise _unknown(node)

    def _question(self, node: Any, whose: str, name: str, arguments: list[Any]) -> Term:
        """A call that asks something of a fighter."""
        if name == "hpRate" and not arguments:
            return Term(f"{whose}health_left / {whose}mhp", terms.PRODUCT)
        if name in ("isActor", "isEnemy") and not arguments:
            return Term(f"{whose}is_actor == {int(name == 'isActor')}", terms.COMPARISON, is_truth=True)
        state = _constant(arguments[0]) if name == "isStateAffected" and len(arguments) == 1 else None
        stat = self.state_stat(int(state)) if state and state.is_integer() else None
        if stat is None:
            raise _unknown(node)
        return Term(f"{whose}{stat} > 0", terms.COMPARISON, is_truth=True)

    def _call(self, node: Any, variables: _Variables) -> Term:
        called, *arguments = node.children
        name = _spelling(called)
        fighter, _, question = name.partition(".")
        if fighter in _FIGHTERS and "." not in question:
            return self._question(node, _FIGHTERS[fighter], question, arguments)
        if len(arguments) == 1 and name in ("Math.floor", "Math.randomInt"):
            size = _range_of_random(arguments[0]) if name == "Math.floor" else _constant(arguments[0])
            if size and size == int(size):
                return Term(f"rand(0, {int(size) - 1})", is_random=True)
        if name not in (*_FUNCTIONS, "Math.pow", "Math.min", "Math.max") and not name.endswith(".clamp"):
            raise _unknown(node)
        values = [self.of(argument, variables) for argument in arguments]
        if name in _FUNCTIONS and len(values) == 1:
            inner = values[0].within(terms.SUM if name == "Math.round" else terms.CHOICE)
            return terms.made_of(_FUNCTIONS[name].format(inner), terms.ATOM, values)
        if name == "Math.pow" and len(values) == 2:
            return terms.arithmetic(values[0], "**", values[1])
        if name in ("Math.min", "Math.max") and values:
            text = f"{name.removeprefix('Math.')}({', '.join(value.text for value in values)})"
            return terms.made_of(text, terms.ATOM, values)
        if name.endswith(".clamp") and len(values) == 2:
            value = self.of(called.children[0], variables)
            text = f"min(max({value.text}, {values[0].text}), {values[1].text})"
            return terms.made_of(text, terms.ATOM, [value, *values])
        raise _unknown(node)


def translated(source: str, state_stat: Callable[[int], str | None]) -> str:
    """A damage formula in rpglab's language, for a move.

    Args:
        source: The formula as it stands in the editor.
        state_stat: Gives the stat that says whether a fighter has the state of some number, if there is that state.

    Raises:
        Untranslatable: If it does more than work out a number from the two fighters.
    """
    try:
        program = _parser().parse(source)
        text = terms.or_zero(_ScriptTranslation(state_stat).result(program.children, {}, UNDEFINED)).text
        if text.count("(") > 20:
            # Only such a formula can come near the limit on nesting, once it stands inside a call.
            parse(f"strike(strike({text}))")
    except UnexpectedInput as problem:
        sign = getattr(problem, "char", None) or str(getattr(problem, "token", ""))
        raise Untranslatable(f"cannot be read at `{sign}`" if sign else "ends too soon") from None
    except (RecursionError, Error):
        raise Untranslatable("is too long") from None
    return text
