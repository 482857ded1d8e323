"""The section on what has changed since another ruleset."""

from __future__ import annotations

from dataclasses import replace
from numbers import Real

import pandas as pd

from rpglab.analysis.changes.patch_notes import Notes, notes_on
from rpglab.analysis.changes.rule_changes import rule_differences
from rpglab.analysis.findings.summary import figure_text
from rpglab.analysis.wording import tone_of
from rpglab.engine import Ruleset, compiled_of
from rpglab.plots.drawing.table import label
from rpglab.report.parts import GridCell, Section, ShadedGrid, evenly_spaced
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import counted, titled

_TITLE = "What changed"
_MOST_ROWS, _MOST_LEVELS, _MOST_NAMED = 24, 20, 6


def _place_text(rulesets: list[Ruleset], keys: KeyPath) -> str:
    """`Classes › Guard › Modifiers › 2`, with the entry's name from the first ruleset that has it."""
    words = [str(key + 1) if isinstance(key, int) else titled(key) for key in keys]
    for rules in reversed(rulesets) if len(keys) > 1 else ():
        compiled, section = compiled_of(rules), str(keys[0])
        if section in compiled.names.index and keys[1] in getattr(compiled.spec, section):
            words[1] = compiled.names.of(section, str(keys[1]))
    if keys[0] == "tables":
        # A row's key is its own name, and no place in a list.
        words[2:] = map(str, keys[2:])
    return " › ".join(words[:2] if keys[0] == "knobs" and keys[2:] == ("value",) else words)


def _cell(before: object, after: object, better: str) -> GridCell:
    if not (isinstance(before, Real) and isinstance(after, Real)):
        return GridCell("text", hint=f"{before} → {after}")
    was, now = float(before), float(after)
    if pd.isna(was) or pd.isna(now):
        return GridCell("new" if pd.isna(was) else "gone")
    tone = tone_of(better, is_rise=now > was)
    text = f"{'+' if now > was else '−'}{figure_text(abs(now - was))}"
    share = abs(now - was) / (max(abs(was), abs(now)) or 1)
    # A change by a half is as deep as the tint goes.
    return GridCell(text, tone, min(0.12 + 2 * share, 1), f"{figure_text(was)} → {figure_text(now)}")


def _grid(frame: pd.DataFrame) -> ShadedGrid:
    better = frame.attrs.get("better", {})
    strips: dict[tuple[str, str], dict[int, GridCell]] = {}
    for row in frame.to_dict("records"):
        cell = _cell(row["before"], row["after"], better.get(row["stat"], "higher"))
        strips.setdefault((row["build"], row["stat"]), {})[row["level"]] = cell
    largest = sorted(strips, key=lambda key: -max(cell.depth for cell in strips[key].values()))[:_MOST_ROWS]
    changed_levels = sorted({level for key in largest for level in strips[key]})
    levels = evenly_spaced(changed_levels, _MOST_LEVELS)
    rows = [
        (f"{build}: {label(frame, stat)}", [cells.get(level, GridCell("", "quiet")) for level in levels])
        for (build, stat), cells in strips.items()
        if (build, stat) in largest
    ]
    caption = "Blue is a buff and orange a nerf. The deeper the colour, the larger the change as a share of the number."
    if len(rows) < len(strips):
        caption += f" These are the {len(rows)} largest of {len(strips)} changes."
    if len(levels) < len(changed_levels):
        caption += f" {len(levels)} of the {len(changed_levels)} levels are shown."
    return ShadedGrid(["Level", *map(str, levels)], rows, "Buffs and nerfs", caption)


def _in_short(notes: Notes) -> list[str]:
    sentences = [f"{counted(len(notes.rules), 'rule')} changed."]
    by_outcome: dict[str, list[str]] = {}
    for entry in notes.builds:
        by_outcome.setdefault(entry.outcome, []).append(entry.who)
    for outcome, groups in by_outcome.items():
        # An entry may be for several builds, whose names already have commas between them.
        more = "; and others" if len(groups) > _MOST_NAMED else ""
        sentences.append(f"{outcome.capitalize()}: {'; '.join(groups[:_MOST_NAMED])}{more}.")
    return sentences if notes.builds else [*sentences, "No build's numbers change."]


def changes(old: Ruleset, rules: Ruleset) -> Section:
    notes = notes_on(old, rules)
    guide = f"How these rules differ from {'their earlier version' if old.name == rules.name else old.name}. "
    if not (notes.rules or notes.builds):
        return Section(_TITLE, guide + "Nothing has changed.")
    lines = [
        line._replace(subject=_place_text([rules, old], difference.keys))
        for line, difference in zip(notes.rules, rule_differences(old, rules), strict=True)
    ]
    blocks: list[tuple[str, object]] = [("notes", replace(notes, rules=lines))]
    if not notes.frame.empty:
        blocks.append(("grid", _grid(notes.frame)))
    return Section(_TITLE, guide + " ".join(_in_short(notes)), blocks)
