"""`rpglab.roll`: from a roll as typed to its exact odds."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from itertools import count
from numbers import Real
from typing import Any, TypeAlias

from rpglab.dice import Distribution
from rpglab.dice.cache import with_bounded_cache
from rpglab.errors import DiceError, Error, FormulaError
from rpglab.formula import dialects, tree
from rpglab.formula.evaluate import evaluate_alone
from rpglab.formula.functions import LARGEST_EXACT
from rpglab.formula.parse import check_length, parse
from rpglab.formula.rolls import distribution_of
from rpglab.formula.syntax_advice import pointed
from rpglab.formula.tree import DiceShape, DieModifier, Node, Number, Op

Roll: TypeAlias = str | float | Distribution
Rolls: TypeAlias = Roll | Iterable[Roll] | Mapping[str, Roll]

_PLAIN = re.compile(r"(\d{0,9})d(\d{1,9})(?:([kd][hl])(\d{1,9}))?(?: ?([-+]) ?(\d{1,9}))?|(-?\d{1,9})")


def roll(text: str | float, *, dialect: str | None = None, explode_depth: int | None = None) -> Distribution:
    """The exact odds of a roll such as `4d6kh3` or `let r = 1d20 in if r == 20 then 4d6 else 2d6`.

    `dialect` reads the text as "roll20", "foundry", "avrae" or "anydice" does. `explode_depth` is how often
    an exploding die may explode before its last roll stands.
    """
    if explode_depth is not None and (type(explode_depth) is not int or explode_depth < 0):
        raise DiceError(f"`explode_depth` is a whole number from 0 up, not {explode_depth!r}.")
    typed = roll_text(text)
    native = _native(typed) if dialect is None else dialects.rewritten(typed, dialect)
    try:
        return _odds(native, explode_depth).named(typed.strip())
    except Error as problem:
        if native == typed:
            raise
        raise type(problem)(f"{problem}\nThat is `{typed[:80]}` in rpglab's own notation.") from None


def roll_text(given: object) -> str:
    if isinstance(given, str):
        return given
    if isinstance(given, bool) or not isinstance(given, Real | Decimal):
        raise DiceError(f'A roll is text, such as "2d6+1", or a number. {given!r} is neither.')
    number: Any = given
    if number != number or abs(number) >= LARGEST_EXACT:
        raise DiceError("A number in a roll must be finite, and under the limit of 2^53, about 9e15.")
    return str(given)


def roll_tree(text: str) -> Node:
    return _tree(_native(text), None)


def as_distribution(given: Roll) -> Distribution:
    return given if isinstance(given, Distribution) else _remembered(roll_text(given))


_remembered = with_bounded_cache(roll)


def _tree(native: str, explode_depth: int | None) -> Node:
    # The commonest rolls skip the parser, whose tables take a thousand times longer to build than they do.
    if not (plain := _PLAIN.fullmatch(native)):
        return evaluate_alone(parse(native), explode_depth=explode_depth)
    dice, sides, keep, kept, sign, bonus, number = plain.groups()
    if number:
        return Number(float(number))
    shape = DiceShape((DieModifier(keep, None, True),) if keep else ())
    term = Op(tree.DICE, tuple([Number(float(part)) for part in (dice or 1, sides, kept) if part]), shape)
    return Op(tree.SUM, (term, Number(float(bonus))), (sign,)) if sign else term


def _odds(native: str, explode_depth: int | None) -> Distribution:
    node = _tree(native, explode_depth)
    try:
        return distribution_of(node)
    except Error as problem:
        if any(isinstance(part, Number) and part.value != part.value for part in tree.walk(node)):
            evaluate_alone(parse(native), explode_depth=explode_depth, strict=True)
        raise type(problem)(pointed(native, (0, 0), str(problem))) from None


def _native(text: str) -> str:
    """Text with the marks of a chat tool is read only if each tool that it could be from agrees with us."""
    if _PLAIN.fullmatch(text):
        return text
    check_length(text)
    if dialects.is_anydice(text):
        return dialects.rewritten(text, "anydice")
    if (bare := dialects.undecorated(text)) == text:
        return text
    ours, theirs = _odds(bare, None), []
    for tool in dialects.CHAT_TOOLS:
        with suppress(Error):
            theirs.append(_odds(dialects.rewritten(text, tool), None))
    if not theirs or any(odds != ours for odds in theirs):
        message = (
            "This looks like a roll from a chat tool, and tools may read it differently. "
            'Name yours, with `dialect="roll20"`, `"foundry"` or `"avrae"`.'
        )
        raise FormulaError(pointed(text, (0, 0), message))
    return bare


def named_rolls(rolls: Rolls) -> dict[str, Distribution]:
    """Each roll under a name of its own: its key, its text or its label."""
    if isinstance(rolls, str) or not isinstance(rolls, Iterable):
        rolls = [rolls]
    entries = rolls.items() if isinstance(rolls, Mapping) else ((None, each) for each in rolls)
    found: dict[str, Distribution] = {}
    for key, given in entries:
        odds = as_distribution(given)
        name = str(key) if key is not None else odds.label or f"Roll {len(found) + 1}"
        numbered = (name if copy == 1 else f"{name} ({copy})" for copy in count(1))
        found[next(option for option in numbered if option not in found)] = odds
    if not found:
        raise DiceError('There are no rolls. Give some, as in `["2d6", "1d12"]`.')
    return found
