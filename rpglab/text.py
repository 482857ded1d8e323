"""Names and numbers, as people type and read them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import SupportsFloat

# How many spaces `aligned_rows` leaves between two columns.
COLUMN_GAP = 2
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@lru_cache(maxsize=65536)
def fold(name: str) -> str:
    """The form in which two names are compared: letter case and character width are ignored."""
    return unicodedata.normalize("NFKC", name).casefold().strip()


@lru_cache(maxsize=65536)
def loose(name: str) -> str:
    """As `fold`, and blind to spaces, underscores, hyphens and apostrophes: `Hill Dwarf` is `hill_dwarf`."""
    return re.sub(r"[\s_\-'\u2019]+", "", fold(name))


def underscored(name: str) -> str:
    """The name's letters and digits in lower case, in any script, with an underscore for each run of anything else."""
    # Letters, marks and numbers stay. `\w` would drop the marks, which many scripts spell their vowels with.
    kept = "".join(sign if unicodedata.category(sign)[0] in "LMN" else " " for sign in fold(name))
    return "_".join(kept.split())


@lru_cache(maxsize=65536)
def titled(identifier: str) -> str:
    """A display name for something that has only an id."""
    words = identifier.rpartition("/")[2].replace("_", " ").strip() or identifier
    return words[:1].upper() + words[1:]


def one_line(text: str) -> str:
    """With one space for each run of spaces and line breaks, and none at the ends."""
    return " ".join(text.split())


def number_text(value: SupportsFloat) -> str:
    """A number with no trailing zeros, and at most four decimals unless it is tiny."""
    number = float(value)
    if 0 < abs(number) < 0.001:
        return f"{number:.3g}"
    # Adding 0.0 turns -0.0 into 0.0.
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


def first_of_many(words: Sequence[str], last: str = "and", *, most: int = 3) -> str:
    """`a, b, c and 9 more`. It never leaves out just one."""
    return joined(words if len(words) <= most + 1 else [*words[:most], f"{len(words) - most:,} more"], last)


def counted(count: float, noun: str, plural: str | None = None) -> str:
    """`1 level`, `2 levels`."""
    return f"{number_text(count)} {noun if count == 1 else plural or noun + 's'}"


def printable(text: str) -> str:
    """Text that cannot move a terminal's cursor or recolour it. Tabs and line breaks stay."""
    return _CONTROL_CHARACTERS.sub("\ufffd", text)


def encodable(text: str) -> str:
    """With `?` for each half of a character, which JSON can hold and which could never be written back as UTF-8."""
    return text.encode(errors="replace").decode()


def aligned_rows(rows: Iterable[Sequence[str]], *, right_from: int | None = None) -> list[str]:
    """A line for each row of texts, padded so that the columns line up in a terminal, in any script.

    Columns are aligned left, or right from the index `right_from` on. No line ends in a space.
    """
    from tabulate import tabulate  # here, so that `rpglab --help` does not wait for it

    # A tab or a line break has no width by which to align it.
    cells = [[printable(re.sub(r"[\t\n]", " ", text)) for text in row] for row in rows]
    if not cells:
        return []
    sides = [
        "left" if right_from is None or index < right_from else "right" for index in range(len(cells[0]))
    ]
    table = tabulate(cells, tablefmt="plain", colalign=sides, disable_numparse=True, preserve_whitespace=True)
    return table.split("\n")


def markdown_text(text: str) -> str:
    """Text that Markdown shows as it is, on one line."""
    # An underscore inside a word, as in `hit_die`, means nothing to Markdown and is left alone.
    return re.sub(r"[\\`*\[\]<|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(text))
