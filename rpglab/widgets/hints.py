"""What a field can tell its user: what it is for, names to choose from, the value that stands in, a range."""

from __future__ import annotations

import math
import re
from typing import Any, NamedTuple

from rpglab.engine import Ruleset, compiled_of
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold

# The section whose ids a key of the format takes. A pair is a key inside another.
_NAMES_FROM: dict[str | tuple[str, str], str] = {
    **dict.fromkeys(["stat", "stats", "formulas", "sample", "improve", "cost"], "stats"),
    **dict.fromkeys(["abilities", "ability", "action", "forbids", "needs", "replaces"], "abilities"),
    **dict.fromkeys(["parent", "default_subclass", "scales_with", "class", "classes"], "classes"),
    **dict.fromkeys(["people", "peoples"], "peoples"),
    ("gear", "name"): "items",
    "enables": "actions",
    "excludes": "traits",
    "check": "checks",
}

# Mappings whose keys the user makes up, and formulas read.
_COINED = {"values", "knobs", "inputs", "rolls", "let"}

# Shown under the fields that a new game starts with, while they have nothing to show. By section and key.
_LEADS = {
    ("classes", "values"): "Its own numbers, which stats read as `class.name`.",
    ("classes", "formulas"): "A stat worked out another way for this class.",
    ("classes", "stats"): "Its base in a stat, such as `10 + 2 * level`.",
    ("classes", "modifiers"): "Bonuses and penalties to stats.",
    ("classes", "features"): "Abilities gained at each level.",
    ("classes", "sample"): "The scores that its curves are drawn with.",
    ("stats", "formula"): "Such as `10 + 4 * level`. Leave it empty for a score that players set.",
    ("goals", "require"): "Such as `lowest(health) >= 0.5 * highest(health)`.",
    ("traits", "modifiers"): "What the card adds to a stat or an action.",
    ("knobs",): "Numbers that any formula can read by name, each with a slider.",
    ("budgets",): "Points to spend on cards.",
}


class SliderRange(NamedTuple):
    low: float
    high: float
    step: float

    @property
    def _offset(self) -> float:
        return math.remainder(self.low, self.step)

    def notch(self, number: float) -> int:
        """The nearest stop of a slider that counts steps."""
        return round((number - self._offset) / self.step)

    def number(self, notch: int) -> float:
        return min(self.high, round(self._offset + notch * self.step, 9))

    def holds(self, number: float) -> bool:
        return self.low <= number <= self.high and math.isclose(number, self.number(self.notch(number)))


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def lead(path: KeyPath) -> str:
    return _LEADS.get(path[::2], "") if len(path) in (1, 3) else ""  # type: ignore[arg-type]


def id_for(name: str) -> str:
    """An id that formulas can read."""
    words = "_".join(re.findall(r"[^\W_]+", fold(name)))
    return words if words[:1].isalpha() else f"x_{words}".rstrip("_")


def key_for(path: KeyPath, name: str) -> str:
    """The key under which a typed name goes into the mapping at a path."""
    return id_for(name) if path[-1] in _COINED and not name.isidentifier() else name


def suggestions(rules: Ruleset, path: KeyPath) -> list[str]:
    """The ids that a field takes, or that a mapping takes as keys."""
    compiled, model = compiled_of(rules), compiled_of(rules).spec
    keys = [key for key in (path if path[0] == "class_rules" else path[2:]) if isinstance(key, str)]
    if not keys:
        return []
    if section := _NAMES_FROM.get(("", *keys)[-2:]) or _NAMES_FROM.get(keys[-1]):  # type: ignore[arg-type]
        ids = list(compiled.stats if section == "stats" else getattr(model, section))
        return ids + ["all_actions", "chosen"] * (keys[-1] == "stat" and bool(model.actions))
    if keys[-1] == "lists":
        return sorted({name for ability in model.abilities.values() for name in ability.lists})
    if keys[-1] == "combine":
        return list(compiled.class_values)
    # Anything else is offered what the entry's neighbours have in the same place.
    found = [each for value in _neighbours(rules, path) if isinstance(value, dict | list) for each in value]
    return list(dict.fromkeys(each for each in found if isinstance(each, str)))


def inherited(rules: Ruleset, path: KeyPath) -> dict[str, Any]:
    """The values that a class has without setting them: its parent's, the defaults, and 0 for the rest."""
    if path[::2] != ("classes", "values") or len(path) != 3:
        return {}
    document = compiled_of(rules).document
    parent = compiled_of(rules).classes.parents.get(str(path[1]))
    own = document.get(("classes", parent, "values")) if parent else None
    standing = dict(document.get(("class_rules", "values")) or {}) | (own or {})
    # Without defaults, only the other classes can show a new one what there is to fill in.
    return standing or dict.fromkeys(suggestions(rules, path), 0)


def span(rules: Ruleset, path: KeyPath, value: float) -> SliderRange:
    """A slider's range: the knob's own, or room round this value and its neighbours'. It always holds the value."""
    seen = [value, *filter(is_number, _neighbours(rules, path))]
    steps = (1, 0.5, 0.25, 0.1, 0.05, 0.01)
    step = next((s for s in steps if all(math.isclose(v / s, round(v / s)) for v in seen)), 0.001)
    reach = max(4 * step, math.ceil(1.5 * max(map(abs, seen)) / step) * step)
    low, high = -reach if min(seen) < 0 else 0, reach
    if path[0] == "knobs" and (knob := compiled_of(rules).spec.knobs.get(str(path[1]))):
        low, high = low if knob.min is None else knob.min, high if knob.max is None else knob.max
        step = abs(knob.step or step)
    low, high = min(low, value), max(high, value)
    return SliderRange(low, high if high > low else low + step, step)


def _neighbours(rules: Ruleset, path: KeyPath) -> list[Any]:
    if path[0] in ("knobs", "stats", "class_rules", "settings", "learning", "budgets"):
        return []
    found = list(compiled_of(rules).document.data.get(str(path[0]), {}).values())
    for key in path[2:]:
        found = [value[key] for value in found if isinstance(value, dict) and key in value]
    return found
