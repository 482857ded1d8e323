"""A parser's complaint, put in a designer's words."""

from __future__ import annotations

import re

import wcwidth
from lark import UnexpectedInput, UnexpectedToken

from rpglab import audience
from rpglab.formula.tree import Span

_CONTEXT = 50  # How many characters are shown on each side of a fault.


def pointed(text: str, span: Span, message: str) -> str:
    """The message, over the formula with a caret under the place meant."""
    flat = re.sub(r"\s", " ", text)
    start, end = span[0], min(span[1], span[0] + _CONTEXT)
    before = ("..." if start > _CONTEXT else "") + flat[max(0, start - _CONTEXT) : start]
    after = flat[start : end + _CONTEXT] + ("..." if len(flat) > end + _CONTEXT else "")
    line = f"{message}\n    {before}{after}".rstrip()
    carets = " " * wcwidth.width(before) + "^" * max(1, wcwidth.width(flat[start:end]))
    return line if end == 0 else f"{line}\n    {carets}"


def _count_word(pattern: str, text: str) -> int:
    return len(re.findall(rf"(?i)\b{pattern}\b", text))


def _open_brackets(text: str) -> int:
    return text.count("(") + text.count("{") - text.count(")") - text.count("}")


def _nested_keyword(before: str, word: str) -> str | None:
    """The `if`, `let` or `not` that follows an operator at the fault, where it needs brackets."""
    operator = r"(?i)[-+*/%^<>=]\s*"
    just_before = re.search(operator + r"(if|let|not)\s*$", before)
    found = just_before or re.search(operator + "(let|not)$", before + word)
    return found[1] if found else None


def _unfinished(text: str) -> str:
    """Advice on a formula that ends where more must follow."""
    if not text.strip():
        return "The formula is empty. Write a number, such as 0, or a formula."
    if re.search(r"\d\s*%\s*$", text):
        return (
            "`%` is the remainder of a division. Write a share as a fraction, such as 0.7. "
            "Under a key that takes a percentage, such as `percent`, write it without the sign."
        )
    if text.count("(") > text.count(")") or text.count("{") > text.count("}"):
        return "A bracket is never closed. Add the missing closing bracket."
    ifs = _count_word(r"if(?!\()", text)
    thens = _count_word("then", text)
    if ifs > thens or thens > _count_word("else", text):
        return "An `if` needs both `then` and `else`, as in `if level >= 5 then 2 else 1`."
    if text.count("?") > text.count(":"):
        return "A `?` needs its `:`, as in `level >= 5 ? 2 : 1`."
    if _count_word("let", text) > _count_word("in", text):
        return "A `let` needs its `in`, as in `let r = 1d20 in r + r`."
    return "The formula stops too soon. Add the missing number or name."


def advice(text: str, problem: UnexpectedInput) -> tuple[Span, str]:
    """The place to point at, and what to say about it."""
    if isinstance(problem, UnexpectedToken) and problem.token.type == "$END":
        end = len(text.rstrip())
        return (end, end + 1) if end else (0, 0), _unfinished(text)
    start = problem.pos_in_stream or 0
    found = re.match(r"\w+|[<>=!]+|.", text[start:], re.DOTALL)
    word = found[0] if found else ""
    return (start, start + len(word)), _misplaced(word, text[:start])


def _misplaced(word: str, before: str) -> str:
    """Advice on a word or sign that cannot follow the text before it. The likeliest slips come first."""
    last = before.rstrip()[-1:]
    if re.search(r"(?i)d\d+\+\s*$", before):
        message = "A half step in the middle of a formula needs brackets, as in `(2d6+) >= 8`."
    elif word == "=" and not last:
        message = "A formula starts without `=`. Leave it out."
    elif word in ("=", "=>", "=<") or (last == "<" and word == ">"):
        message = "Compare with `==`, `!=`, `<=` or `>=`."
    elif word == "," and last.isdigit():
        message = "A comma only separates a function's arguments. Write decimals with a point, as in `0.5`."
    elif word in ("'", '"', "`"):
        message = f"This {word} is never closed, or stands where an operator belongs."
    elif word in (")", "}") and _open_brackets(before) <= 0:
        message = "This bracket closes nothing. Remove it, or open one before it."
    elif (word == "*" and last == "*") or word[0] in "²³":
        message = "Write a power with `^`, as in `level^2`."
    elif word == "/" and last == "/":
        message = "Write a division that rounds down as `floor(a / b)`."
    elif word in ("&", "|"):
        message = "Write `and` or `or` (or `&&`, `||`)."
    elif keyword := _nested_keyword(before, word):
        message = f"Put brackets around this `{keyword}` and all that belongs to it."
    elif word == "[":
        message = (
            "Square brackets are not read in a formula. Leave a label out, and group with round brackets."
        )
    elif word.lower() == "d" and last.isdigit():
        message = "These dice lack their sides. Write them as in `2d6`."
    elif (
        before[-1:].isspace()
        and last.isdigit()
        and re.fullmatch(r"(?i)(?:[kd][hl]|[kd](?=\d)|r[or])\d*", word)
    ):
        message = "A die and its modifiers have no spaces, as in `4d6kh3`."
    elif re.search(r"(?i)d[\d%]+[^\s+\-*/,()]*$", before) and word[0].isalpha():
        message = (
            f"`{word}` is not a dice modifier. They are kh, kl, dh, dl, ro, rr, !, !!, min, max, cs, cf and cd."
        ) + audience.advice(
            python=' For another tool\'s spelling, name it, as in `roll(..., dialect="foundry")`.'
        )
    elif re.match(r"[\w(]", word) and re.match(r"[\w)]", last) and word.lower() not in ("then", "else", "in"):
        message = (
            f"An operator is missing before `{word}`. Write `2 * level`; "
            "for a name with spaces, use its id (`hit_die`) or backticks."
        )
    else:
        message = f"`{word}` does not belong here. Look for a missing or extra word or sign just before it."
    return message
