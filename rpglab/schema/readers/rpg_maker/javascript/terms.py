"""Pieces of a formula in rpglab's language, which keep track of where JavaScript would have no number."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

# How tightly a term's outermost operator binds.
CHOICE, LOGIC, COMPARISON, SUM, PRODUCT, SIGNED, POWER, ATOM = range(8)
_LEVEL_OF = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "%": PRODUCT}
_LONGEST = 5000


class Untranslatable(Exception):
    """Its message says why, and follows "It"."""


def number(value: float) -> str:
    """A number as a formula writes it, with all its digits."""
    return repr(int(value) if value == int(value) and abs(value) < 2**53 else value)


class Term(NamedTuple):
    text: str
    level: int = ATOM
    # It is `undefined` or NaN where any of these conditions holds, as an enemy's level is.
    missing_when: tuple[str, ...] = ()
    is_random: bool = False
    is_truth: bool = False

    def within(self, level: int) -> str:
        """The text, in brackets if it binds less tightly than this."""
        return self.text if self.level >= level else f"({self.text})"

    @property
    def missing(self) -> str:
        return " or ".join(self.missing_when)


UNDEFINED = Term("0", missing_when=("true",))


def made_of(text: str, level: int, parts: Iterable[Term]) -> Term:
    """A term that has no number wherever one of its parts has none."""
    if len(text) > _LONGEST:
        raise Untranslatable("is too long")
    parts = list(parts)
    missing_when = tuple(dict.fromkeys(when for part in parts for when in part.missing_when))
    return Term(text, level, missing_when, any(part.is_random for part in parts))


def arithmetic(left: Term, sign: str, right: Term) -> Term:
    if sign == "**":
        return made_of(f"{left.within(ATOM)} ^ {right.within(ATOM)}", POWER, (left, right))
    level = _LEVEL_OF[sign]
    return made_of(f"{left.within(level)} {sign} {right.within(level + 1)}", level, (left, right))


def _as_truth(term: Term, where_missing: bool) -> Term:
    if term.missing_when:
        inner = term.within(COMPARISON)
        text = f"{term.missing} or {inner}" if where_missing else f"not ({term.missing}) and {inner}"
        term = Term(text, LOGIC, is_random=term.is_random)
    return term._replace(is_truth=True)


def comparison(left: Term, sign: str, right: Term) -> Term:
    if len(sign) == 3 and left.is_truth != right.is_truth:
        raise Untranslatable(f"compares a number with true or false by `{sign}`")
    if left.missing_when and right.missing_when and sign[0] in "=!":
        raise Untranslatable("compares two values that may both be undefined")
    compared = made_of(f"{left.within(SUM)} {sign[:2]} {right.within(SUM)}", COMPARISON, (left, right))
    return _as_truth(compared, where_missing=sign[0] == "!")


def truth(term: Term) -> Term:
    """Whether JavaScript counts the term as true."""
    if term.is_truth:
        return term
    return _as_truth(made_of(f"{term.within(SUM)} != 0", COMPARISON, [term]), where_missing=False)


def choice(test: Term, yes: Term, no: Term) -> Term:
    test = truth(test)
    text = f"{test.within(LOGIC)} ? {yes.within(LOGIC)} : {no.text}"
    term = made_of(text, CHOICE, (test, yes, no))
    missing_when: tuple[str, ...] = ()
    if term.missing_when:
        if test.is_random:
            raise Untranslatable("leaves it to chance whether it gives a number")
        missing_when = (f"({test.within(LOGIC)} ? {yes.missing or 'false'} : {no.missing or 'false'})",)
    return term._replace(missing_when=missing_when, is_truth=yes.is_truth and no.is_truth)


def logic(left: Term, word: str, right: Term) -> Term:
    """`and` or `or`. Between numbers, JavaScript gives one of the two and not true or false."""
    if left.is_truth and right.is_truth:
        text = f"{left.within(COMPARISON)} {word} {right.within(COMPARISON)}"
        return made_of(text, LOGIC, (left, right))._replace(is_truth=True)
    if left.is_random:
        raise Untranslatable("uses one random number twice")
    return choice(left, right, left) if word == "and" else choice(left, left, right)


def or_zero(term: Term) -> Term:
    """The engine counts a formula that gives no number as 0."""
    if not term.missing_when:
        return term
    return Term("0") if term == UNDEFINED else Term(f"{term.missing} ? 0 : {term.text}", CHOICE)
