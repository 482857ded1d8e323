"""A hint at a misspelt name, for messages in which a list of all the choices would be noise."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The sentence that `suggest` gives when a known name is close to the word, and otherwise nothing."""
    names = {name.casefold(): name for name in known}
    close = get_close_matches(word.casefold(), names, n=1, cutoff=0.65)
    return f" Did you mean `{names[close[0]]}`?" if close else ""
