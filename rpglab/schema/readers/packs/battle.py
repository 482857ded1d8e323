"""The engine's battle numbers: health, attack, defence and action points."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from rpglab.formula.notation import spelt
from rpglab.text import fold


class LeftOutError(Exception):
    """An action or a character cannot be put into a ruleset's terms. The message is the reason, after "which"."""


def bound_stats(stats: Mapping[str, Any]) -> dict[str, str]:
    """By battle number, the id of the stat that binds it."""
    return {fold(str(stat["binds"])): name for name, stat in stats.items() if stat and stat.get("binds")}


def combat_section(stats: Mapping[str, Any]) -> dict[str, str]:
    """Defence is a shield, and so is not taken off each hit. Without one, a ruleset's default is the engine's rule."""
    bound = bound_stats(stats)
    if "defence" not in bound:
        return {}
    keys = {"damage": "attack", "shield": "defence"}
    return {key: f"max(0, {spelt(bound[number])})" for key, number in keys.items() if number in bound}


def whole_number(value: object, key: str, default: int) -> int:
    """The engine reads these as integers, whether from a number or from text."""
    if value is None:
        return default
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not (number.is_integer() and abs(number) < 2**31):
        raise LeftOutError(f"has `{str(value)[:40]}` for its `{key}`, and needs a whole number")
    return int(number)
