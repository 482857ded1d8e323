"""Names and numbers, as people type and read them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import SupportsFloat


@lru_cache(maxsize=65536)
def fold(name: str) -> str:
    """The form in which two names are compared: letter case and character width are ignored."""
    return unicodedata.normalize("NFKC", name).casefold().strip()


@lru_cache(maxsize=65536)
def loose(name: str) -> str:
    """As `fold`, and blind to spaces, underscores, hyphens and apostrophes: `Hill Dwarf` is `hill_dwarf`."""
    return re.sub(r"[\s_\-'\u2019]+", "", fold(name))


def titled(identifier: str) -> str:
    """A display name for something that has only an id."""
    words = identifier.rpartition("/")[2].replace("_", " ").strip() or identifier
    return words[:1].upper() + words[1:]


def number_text(value: SupportsFloat) -> str:
    """A number with no trailing zeros, and at most four decimals unless it is tiny."""
    number = float(value)
    if 0 < abs(number) < 0.001:
        return f"{number:.3g}"
    return f"{number + 0.0:.4f}".rstrip("0").rstrip(".")


def brief(number: float) -> str:
    """A number with at most two decimals, unless that would leave nothing."""
    return number_text(round(number, 2) or number)


def percent_text(chance: float, decimals: int = 0) -> str:
    """0% and 100% are kept for what is impossible and what is certain, give or take a float's rounding."""
    least = 10.0 ** -(decimals + 2)
    if 0 < chance <= least / 2:
        return f"<{least:.{decimals}%}"
    if 1 - least / 2 <= chance < 1 - 1e-12:
        return f">{1 - least:.{decimals}%}"
    return f"{round(chance, decimals + 2) + 0.0:.{decimals}%}"


def joined(words: Iterable[str], last: str = "and") -> str:
    """`a, b and c`."""
    *head, tail = list(words) or [""]
    return f"{', '.join(head)} {last} {tail}" if head else tail


def counted(count: float, noun: str, plural: str | None = None) -> str:
    """`1 level`, `2 levels`."""
    return f"{number_text(count)} {noun if count == 1 else plural or noun + 's'}"


def text_width(text: str) -> int:
    """How many columns of a terminal the text takes."""
    signs = (sign for sign in text if not unicodedata.combining(sign))
    return sum(1 + (unicodedata.east_asian_width(sign) in "WF") for sign in signs)


def markdown_text(text: str) -> str:
    """Text that Markdown shows as it is, on one line."""
    return re.sub(r"[\\`*\[\]<|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))
