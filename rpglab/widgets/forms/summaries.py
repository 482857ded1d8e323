"""One line on what an entry gives, for the list of entries and for a card's tooltip."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from rpglab.engine import CompiledRules
from rpglab.text import counted, one_line
from rpglab.widgets.forms.fields import text_of

_LONGEST_LINE = 80
# A number or plain dice, such as `1d8`. Anything else is a formula, and too long to show.
_PLAIN_VALUE = re.compile(r"[-\d.d]+")
_PLAIN_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)")
_AMOUNT_FORMS = {"add": "{:+g}", "percent": "{:+g}%", "multiply": "×{:g}"}


def _display_name(compiled: CompiledRules, section: str, typed: object) -> str:
    return compiled.names.of(section, compiled.names.index[section].get(str(typed)) or str(typed))


def _modifier_text(compiled: CompiledRules, modifier: dict[str, Any]) -> str:
    """`Health +10%` or `Damage +1 ×2 (status)`. An amount that is not a plain number is left out."""
    words = [_display_name(compiled, "stats", modifier["stat"])]
    for key, form in _AMOUNT_FORMS.items():
        amount = text_of(modifier.get(key))
        if _PLAIN_NUMBER.fullmatch(amount):
            words.append(form.format(float(amount)))
    if modifier.get("type"):
        words.append(f"({modifier['type']})")
    return " ".join(words)


def _phrases(compiled: CompiledRules, entry: dict[str, Any]) -> Iterator[str]:
    """What an entry gives, with the most telling first, since the line may be cut."""
    if "parent" in entry:
        yield f"from level {entry.get('at_level', 1)}"
    if "rows" in entry:
        yield counted(len(entry["rows"]), "row")
    for enemy, count in entry.get("enemies", {}).items():
        yield f"{count} × {enemy}"
    for key in ("formula", "require", "base", "roll", "path", "say", "series"):
        if key in entry:
            yield text_of(entry[key])
    values_with_formulas = []
    for name, value in entry.get("values", {}).items():
        label = name.replace("_", " ")
        text = text_of(value)
        if not _PLAIN_VALUE.fullmatch(text):
            values_with_formulas.append(label)
        elif text != "0":
            yield f"{label} {text}"
    for modifier in entry.get("modifiers", ()):
        yield _modifier_text(compiled, modifier)
    granted = [name for feature in entry.get("features", ()) for name in feature["abilities"]]
    learnt = [learning["action"] for learning in entry.get("learnings", ())]
    for ability in (*entry.get("abilities", ()), *granted, *learnt):
        yield _display_name(compiled, "abilities", ability)
    yield from values_with_formulas


def summary(compiled: CompiledRules, section: str, name: str) -> str:
    """A line on what an entry gives, or else its description."""
    entry = compiled.document.data[section][name]
    phrases = list(dict.fromkeys(_phrases(compiled, entry)))
    text = ", ".join(phrases) if phrases else compiled.names.translated(text_of(entry.get("description")))
    line = one_line(text)
    if len(line) <= _LONGEST_LINE:
        return line
    return line[:_LONGEST_LINE].rsplit(", ", 1)[0] + "…"
