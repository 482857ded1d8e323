"""Text to tree."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from rpglab.errors import Error, FormulaError, LimitError
from rpglab.formula import tree
from rpglab.formula.functions import SIGNATURES, arranged
from rpglab.formula.notation import PATTERNS, plain_signs, read_modifier
from rpglab.formula.syntax_advice import advice, pointed
from rpglab.formula.tree import DiceShape, Name, Node, Number, Op, Span, Text
from rpglab.text import fold

MAX_LENGTH = 20_000
MAX_NESTING = 64


@dataclass(frozen=True, slots=True)
class Formula:
    """A formula that has been read: its tree, with the text as typed so that errors can point into it."""

    text: str
    tree: Node
    # What the formula asks of its scope: names, and calls that the language does not know.
    names: tuple[Name, ...]
    calls: tuple[Op, ...]

    @property
    def depth(self) -> int:
        """How deeply its operators nest. A lone number or name has the depth 0."""
        return self.tree.depth if isinstance(self.tree, Op) else 0

    def pointed(self, span: Span, message: str) -> str:
        """The message, over the formula with a caret under `span`."""
        return pointed(self.text, span, message)


class _Refusal(Exception):
    """A fault found while the tree is built. `parse` has the text, and makes a FormulaError of it."""

    def __init__(self, span: Span, message: str) -> None:
        self.span = span
        self.message = message


class _Piece(NamedTuple):
    """A part of a dice term, with its place: the parts must touch."""

    value: Any
    span: Span


def _span(first: Token, last: Token | None = None) -> Span:
    return first.start_pos or 0, (last or first).end_pos or 0


def _name(token: Token) -> str:
    return fold(token.removeprefix("@").replace("`", ""))


def _number(text: str, span: Span) -> Number:
    value = float(text)
    if value == float("inf"):
        raise _Refusal(span, "This number is too large.")
    return Number(value)


def _dice_term(
    name: str, args: list[Node], pieces: list[_Piece], modifiers: list[_Piece], half_step: Token | None = None
) -> Op:
    """The node of a dice term or a group, with its modifiers."""
    pieces = [*pieces, *modifiers]
    for before, after in pairwise(pieces):
        if before.span[1] != after.span[0]:
            raise _Refusal(
                (before.span[1], after.span[0]),
                "A die and its modifiers have no spaces, as in `(level)d8kh3`.",
            )
    if half_step and modifiers:
        raise _Refusal(_span(half_step), "A half step goes on plain dice only, as in `2d6+`.")
    typed = [piece.value for piece in modifiers]
    values = [value for _, value in typed if value is not None]
    shape = DiceShape(tuple(modifier for modifier, _ in typed), "+" if half_step else None)
    return Op(name, (*args, *values), shape, (pieces[0].span[0], pieces[-1].span[1]))


@v_args(inline=True)
class _Builder(Transformer[Token, Node]):
    """Makes nodes as the parser goes. Lark calls the method that is named after each rule in grammar.lark."""

    def number(self, token: Token) -> Node:
        return _number(token, _span(token))

    def text(self, token: Token) -> Node:
        return Text(token[1:-1], _span(token))

    def name(self, token: Token) -> Node:
        return Name(_name(token), _span(token))

    def bracket(self, opening: Token, inner: Node, closing: Token) -> _Piece:
        return _Piece(inner, _span(opening, closing))

    def braces(self, opening: Token, *rest: Any) -> _Piece:
        return _Piece(rest[:-1], _span(opening, rest[-1]))

    def unwrap(self, piece: _Piece) -> Any:
        return piece.value

    def choose(self, condition: Node, yes: Node, no: Node) -> Node:
        rest = no.args if isinstance(no, Op) and no.name == tree.CHOOSE else (no,)
        return Op(tree.CHOOSE, (condition, yes, *rest))

    def if_call(self, _opening: Token, condition: Node, yes: Node, no: Node, _closing: Token) -> Node:
        return Op(tree.CHOOSE, (condition, yes, no))

    def let(self, name: Token, value: Node, body: Node) -> Node:
        return Op(tree.LET, (value, body), _name(name), _span(name))

    def either(self, *args: Node) -> Node:
        return Op(tree.OR, args)

    def both(self, *args: Node) -> Node:
        return Op(tree.AND, args)

    def prefix(self, sign: Token, operand: Node) -> Node:
        if sign == "+":
            return operand
        return Op(tree.NEGATE if sign == "-" else tree.NOT, (operand,), span=_span(sign))

    def comparison(self, left: Node, sign: Token, right: Node, *more: Any) -> Node:
        if more:
            raise _Refusal(
                _span(more[0]), "Comparisons do not chain. Write `a < b and b < c`, or `between(b, a, c)`."
            )
        return Op({"≤": "<=", "≥": ">=", "≠": "!="}.get(sign, str(sign)), (left, right), span=_span(sign))

    def sum(self, *parts: Any) -> Node:
        return Op(tree.SUM, parts[::2], tuple(map(str, parts[1::2])), _span(parts[1], parts[-2]))

    def product(self, *parts: Any) -> Node:
        return Op(tree.PRODUCT, parts[::2], tuple(map(str, parts[1::2])), _span(parts[1], parts[-2]))

    def power(self, base: Node, sign: Token, exponent: Node) -> Node:
        return Op("^", (base, exponent), span=_span(sign))

    def argument(self, keyword: Token | None, value: Node) -> tuple[str, Node]:
        return _name(keyword) if keyword else "", value

    def call(self, name: Token, _opening: Token, *rest: Any) -> Node:
        arguments = rest[:-1]
        keywords = tuple(keyword for keyword, _ in arguments)
        values = tuple(value for _, value in arguments)
        call = Op(_name(name), values, keywords, _span(name))
        if not call.name or not tree.is_call(call):
            raise _Refusal(call.span, "This is not the name of a function or a table.")
        if call.name not in SIGNATURES:
            return call
        try:
            args = arranged(call, SIGNATURES[call.name])
        except ValueError as problem:
            raise _Refusal(call.span, str(problem)) from None
        return Op(call.name, args, ("",) * len(args), call.span)

    def die(self, token: Token, computed: _Piece | None = None) -> _Piece:
        """A piece that holds the count, or None if there is none in this token, and the sides."""
        found = re.fullmatch(r"(\d*).(.*)", token.lower())
        assert found
        typed_count, typed_sides = found.groups()
        count = _number(typed_count, _span(token)) if typed_count else None
        if computed:
            sides = Op(tree.FACES, computed.value) if isinstance(computed.value, tuple) else computed.value
            return _Piece((count, sides), (_span(token)[0], computed.span[1]))
        if typed_sides == "f":
            return _Piece((count, Op(tree.FACES, (Number(-1.0), tree.ZERO, tree.ONE))), _span(token))
        return _Piece((count, _number(typed_sides.replace("%", "100"), _span(token))), _span(token))

    def modifier(self, token: Token, computed: _Piece | None) -> _Piece:
        """A piece that holds the modifier and its value, or None if it has none."""
        span = _span(token)
        try:
            modifier, typed = read_modifier(token, computed=computed is not None)
        except ValueError as problem:
            raise _Refusal(span, str(problem)) from None
        if computed:
            return _Piece((modifier, computed.value), (span[0], computed.span[1]))
        return _Piece((modifier, None if typed is None else Number(typed)), span)

    def dice(self, computed: _Piece | None, die: _Piece, *rest: Any) -> Node:
        count, sides = die.value
        if computed and count:
            raise _Refusal(die.span, "These dice have two counts. Put an operator between them.")
        count = computed.value if computed else count or tree.ONE
        *modifiers, half_step = rest
        pieces = [computed, die] if computed else [die]
        return _dice_term(tree.DICE, [count, sides], pieces, modifiers, half_step)

    def group(self, members: _Piece, *modifiers: _Piece) -> Node:
        if len(members.value) == 1 and modifiers:
            raise _Refusal(
                members.span,
                "With one member, a group's modifiers act on each die in Roll20, and on the total in Foundry. "
                "Put them on the dice, as in `4d6kh3`, or list the members, as in `{d6, d6, d8}kh2`.",
            )
        return _dice_term(tree.GROUP, list(members.value), [members], list(modifiers))


@cache
def _parser() -> Lark:
    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    patterns = "".join(f"{name}: /{pattern}/\n" for name, pattern in PATTERNS.items())
    return Lark(grammar + patterns, parser="lalr", transformer=_Builder())


def _check_nesting(text: str) -> None:
    """Refuse deep brackets before the parser works on them."""
    depth = 0
    for bracket in re.findall(r"[(){}]", text):
        depth += 1 if bracket in "({" else -1
        if depth > MAX_NESTING:
            raise too_deep()


def too_deep() -> LimitError:
    """The error for a formula that nests past the limit."""
    return LimitError(
        f"This formula nests deeper than the limit of {MAX_NESTING}. Split it into several stats."
    )


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise LimitError(
            f"This formula has {len(text):,} characters, and the limit is {MAX_LENGTH:,}. "
            "Split it into several stats, or use a table."
        )


@lru_cache(maxsize=50_000)
def parse(text: str) -> Formula:
    """Read a formula. Raises FormulaError, with advice and a caret, or LimitError."""
    check_length(text)
    plain = plain_signs(text)
    _check_nesting(plain)
    try:
        root: Any = _parser().parse(plain)
    except _Refusal as refusal:
        raise FormulaError(pointed(text, refusal.span, refusal.message)) from None
    except UnexpectedInput as problem:
        raise FormulaError(pointed(text, *advice(plain, problem))) from None
    if isinstance(root, Op) and root.depth > MAX_NESTING:
        raise too_deep()
    operators = [node for node in tree.walk(root) if isinstance(node, Op)]
    calls = tuple(node for node in operators if tree.is_call(node) and node.name not in SIGNATURES)
    formula = Formula(text, root, tuple(tree.free_names(root)), calls)
    for node in operators:
        if node.name == tree.DICE and re.match(r"\+\s+[-+]", plain[node.span[1] :]):
            dice = text[slice(*node.span)]
            message = f"This `+` could be a half step or a sum. Write `({dice}+) - x` or `{dice} - x`."
            raise FormulaError(formula.pointed((node.span[1], node.span[1] + 1), message))
    return formula


def parse_or_none(text: object) -> Formula | None:
    """As `parse`, but None for a broken formula, and for what is not text."""
    try:
        return parse(text) if isinstance(text, str) else None
    except Error:
        return None
