"""Ids for what a designer names in words."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count

from rpglab.text import fold, underscored


def id_for(name: str) -> str:
    """An id that formulas can read."""
    words = underscored(name)
    return words if words[:1].isalpha() else f"x_{words}".rstrip("_")


def free_id(name: str, taken: Iterable[str]) -> str:
    """The id for a name, numbered if it is taken."""
    folded = set(map(fold, taken))
    options = (id_for(name) if number == 1 else f"{id_for(name)}_{number}" for number in count(1))
    return next(option for option in options if option not in folded)
