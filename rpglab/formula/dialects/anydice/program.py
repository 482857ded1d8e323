"""Runs an AnyDice program, one statement after another."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from lark import ParseTree, Token, Tree

from rpglab.dice import Distribution, limits
from rpglab.errors import DiceError, Error, FormulaError, did_you_mean, suggest
from rpglab.formula.dialects.anydice import operators
from rpglab.formula.dialects.anydice.functions import ProgramSettings, call_function
from rpglab.formula.dialects.anydice.positions import at_positions
from rpglab.formula.dialects.anydice.syntax import parse_program, placed
from rpglab.formula.dialects.anydice.values import (
    DiceCollection,
    ProgramValue,
    as_number,
    check_sequence,
    die_with_faces,
    formula_from,
    sequence_entry,
    total_of,
)
from rpglab.text import one_line

_SETTINGS = ("explode depth", "position order", "maximum function depth")
_ORDERS = ("highest first", "lowest first")


class ProgramOutput(NamedTuple):
    """One `output` of a program."""

    # Labelled with the name after `named`, or else with the expression as typed.
    odds: Distribution
    # The same roll in rpglab's notation, or nothing if it has none.
    formula: str


def run_program(text: str, explode_depth: int | None = None) -> list[ProgramOutput]:
    """The outputs of a program, of which there is at least one. `explode_depth` holds until a `set` changes it."""
    statements = parse_program(text)
    run = _ProgramRun(text, ProgramSettings() if explode_depth is None else ProgramSettings(explode_depth))
    with limits.count_steps():
        run.work_out(statements)
    if not run.outputs:
        raise FormulaError("This AnyDice program has no `output`. Add one, as in `output 2d6`.")
    if len(statements.children) == 1:
        # Like any other single roll, it is labelled with its whole text.
        return [output._replace(odds=output.odds.named(text.strip())) for output in run.outputs]
    return run.outputs


class _ProgramRun:
    """A program at work: its variables, its settings and its outputs so far."""

    def __init__(self, text: str, settings: ProgramSettings) -> None:
        self.text = text
        self.settings = settings
        self.variables: dict[str, ProgramValue] = {}
        self.outputs: list[ProgramOutput] = []

    def work_out(self, root: ParseTree) -> None:
        """Work out each node after its children, from left to right. A long sum is a deep tree, so not by recursion."""
        nodes = []
        waiting = [root]
        while waiting:
            nodes.append(waiting.pop())
            waiting += [child for child in nodes[-1].children if isinstance(child, Tree)]
        results: dict[int, Any] = {}
        for node in reversed(nodes[1:]):
            parts = [results.pop(id(child)) if isinstance(child, Tree) else child for child in node.children]
            try:
                results[id(node)] = self._result_of(node, parts)
            except Error as problem:
                span = node.meta.start_pos, node.meta.end_pos
                raise type(problem)(placed(self.text, span, str(problem))) from None

    def _result_of(self, node: ParseTree, parts: list[Any]) -> ProgramValue | None:
        """The value of an expression, from those of its parts. A statement has none."""
        match node.data:
            case "number":
                if len(parts[0]) > len(str(limits.MAX_MAGNITUDE)):
                    raise operators.too_large()
                return operators.bounded(int(parts[0]))
            case "variable":
                return self._read(parts[0])
            case "bracket":
                inner: ProgramValue = parts[0]
                return inner
            case "entry":
                return sequence_entry(*parts)
            case "sequence":
                check_sequence(sum(map(len, parts)))
                return tuple(chain.from_iterable(parts))
            case "prefix":
                return operators.prefix(*parts)
            case "binary":
                return operators.binary(*parts)
            case "die":
                return operators.roll_dice(1, parts[0])
            case "dice":
                return operators.roll_dice(*parts)
            case "at":
                return at_positions(parts[0], parts[1], highest_first=self.settings.highest_first)
            case "call":
                name = " ".join([part if isinstance(part, Token) else "X" for part in parts])
                return call_function(
                    name, [part for part in parts if not isinstance(part, Token)], self.settings
                )
            case "assignment":
                self.variables[str(parts[0])] = parts[1]
            case "setting":
                self._set(parts[0][1:-1], parts[1])
            case _:
                self._output(node, *parts)
        return None

    def _read(self, name: str) -> ProgramValue:
        if name not in self.variables:
            hint = did_you_mean(name, self.variables) or f" Set it before this line, as in `{name[:40]}: 3`."
            raise FormulaError(f"The variable `{name[:40]}` has no value.{hint}")
        return self.variables[name]

    def _set(self, name: str, value: ProgramValue | Token) -> None:
        if name not in _SETTINGS:
            raise DiceError(f"AnyDice has no setting `{name[:40]}`.{suggest(name, _SETTINGS)}")
        if name == "position order":
            if not isinstance(value, Token) or value[1:-1] not in _ORDERS:
                raise DiceError('The position order is "highest first" or "lowest first". Write one of them.')
            self.settings = replace(self.settings, highest_first=value[1:-1] == _ORDERS[0])
            return
        depth = 0 if isinstance(value, Token) else as_number(value, "A depth")
        if depth < 1:
            raise DiceError(f"The {name} is a number from 1 up. Write it without quotes, as in `to 5`.")
        # The depth of functions limits only those that a program defines.
        if name == "explode depth":
            self.settings = replace(self.settings, explode_depth=depth)

    def _output(self, node: ParseTree, value: ProgramValue, quoted_name: Token | None = None) -> None:
        expression = node.children[0]
        assert isinstance(expression, Tree)
        name = one_line(self.text[expression.meta.start_pos : expression.meta.end_pos])
        if quoted_name and quoted_name[1:-1].strip():
            name = re.sub(r"\[([A-Z_]+)\]", self._fill_in, quoted_name[1:-1])
        if isinstance(value, tuple):
            self.outputs.append(ProgramOutput(die_with_faces(value).named(name), ""))
        else:
            self.outputs.append(ProgramOutput(total_of(value).named(name), formula_from("{}", value)))

    def _fill_in(self, reference: re.Match[str]) -> str:
        """What `[X]` in a name becomes. It stays as it is, unless X is a number or something short to write."""
        value = self.variables.get(reference[1])
        if isinstance(value, DiceCollection):
            return value.formula if 0 < len(value.formula) <= 40 else reference[0]
        if isinstance(value, tuple):
            return f"{{{', '.join(map(str, value))}}}" if len(value) <= 12 else reference[0]
        return reference[0] if value is None else str(value)
