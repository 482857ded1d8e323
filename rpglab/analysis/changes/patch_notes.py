"""A change to the rules, told as players and designers read it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from rpglab.analysis.changes.diff import Sides, Wanted, changed_rows, sides_of
from rpglab.analysis.changes.rule_changes import RuleChange, inherited, rule_changes
from rpglab.analysis.goals.checking import LEGAL, check
from rpglab.analysis.goals.verdicts import Verdict, verdicts
from rpglab.analysis.wording import levels_text, signed
from rpglab.engine import Ruleset, compiled_of
from rpglab.text import brief, joined, markdown_text

_LONGEST_VALUE = 160


class NoteLine(NamedTuple):
    subject: str
    text: str
    # "good", "bad" or "".
    tone: str = ""


class Entry(NamedTuple):
    """What happened to a build, or to several alike."""

    who: str
    outcome: str
    lines: tuple[NoteLine, ...]


@dataclass(frozen=True)
class Notes:
    title: str
    rules: list[NoteLine]
    stats: list[NoteLine]
    builds: list[Entry]
    goals: list[NoteLine]
    frame: pd.DataFrame

    def as_text(self, *, markdown: bool) -> str:
        text = markdown_text if markdown else lambda words: " ".join(words.split())

        def heading(depth: int, words: str) -> str:
            return f"{'#' * depth} {text(words)}" if markdown else text(words)

        def listing(lines: Iterable[NoteLine]) -> str:
            form = "- **{}**: {}" if markdown else "  {}: {}"
            return "\n".join(form.format(text(line.subject), text(line.text)) for line in lines)

        def section(depth: int, title: str, body: str) -> str:
            return heading(depth, title) + ("\n\n" if markdown else "\n") * bool(body) + body

        parts = [heading(2, self.title)]
        if not (self.rules or self.builds):
            return f"{parts[0]}\n\nNothing changed.\n"
        parts += [section(3, "Rules", listing(self.rules))] * bool(self.rules)
        parts += [section(3, "Stats", listing(self.stats))] * bool(self.stats)
        parts += [section(3, f"{who}: {outcome}", listing(lines)) for who, outcome, lines in self.builds]
        parts += ["No build's numbers change."] * (not self.builds)
        parts += [section(3, "Goals", listing(self.goals))] * bool(self.goals)
        return "\n\n".join(parts) + "\n"


class Markdown(str):
    """Text that a notebook shows formatted."""

    def _repr_markdown_(self) -> str:
        return str(self)

    def __repr__(self) -> str:
        return str(self)


def _value_text(value: Any, *, nested: bool = False) -> str:
    if isinstance(value, dict):
        text = ", ".join(f"{key}: {_value_text(each, nested=True)}" for key, each in value.items())
        return f"{{{text}}}" if nested else text
    if isinstance(value, list):
        return f"[{', '.join(_value_text(each, nested=True) for each in value)}]"
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.12g}" if isinstance(value, float) else str(value) or '""'


def _rule_line(old: Ruleset, new: Ruleset, change: RuleChange) -> NoteLine:
    keys = change.path.split(".")
    path = change.path.removesuffix(".value") if keys[0] == "knobs" and keys[2:] else change.path
    before = inherited(old, keys) if change.before is None else change.before
    after = inherited(new, keys) if change.after is None else change.after
    if before is not None and after is not None:
        return NoteLine(path, f"{_value_text(before)} → {_value_text(after)}")
    word, value = ("added", after) if before is None else ("removed", before)
    text = _value_text(value)
    return NoteLine(path, f"{word} ({text})" if text and len(text) <= _LONGEST_VALUE else word)


def _from_to(was: float | str, now: float | str) -> str:
    """With two decimals, or as many as it takes to tell the two apart."""
    if isinstance(was, str) or isinstance(now, str):
        return " → ".join(value if isinstance(value, str) else brief(value) for value in (was, now))
    return f"{was:.12g} → {now:.12g}" if brief(was) == brief(now) else f"{brief(was)} → {brief(now)}"


def _moves(label: str, better: str, rows: list[tuple[int, Any, Any]]) -> Iterator[NoteLine]:
    """A line for the levels at which a stat rises, one for those at which it falls, and one for each new text."""
    ways: dict[object, list[tuple[int, Any, Any]]] = {}
    for level, was, now in rows:
        is_text = isinstance(was, str) or isinstance(now, str)
        ways.setdefault((was, now) if is_text else bool(now > was), []).append((level, was, now))
    for way, moves in ways.items():
        where = f"at {levels_text(level for level, _, _ in moves)}"
        if not isinstance(way, bool):
            yield NoteLine(label, f"{_from_to(*moves[0][1:])} {where}")
            continue
        moves = sorted(moves, key=lambda move: (round(abs(move[2] - move[1]), 9), move[0]))
        sizes = dict.fromkeys(signed(now - was) for _, was, now in (moves[0], moves[-1]))
        level, was, now = moves[-1]
        share = f", {signed(float(f'{100 * (now - was) / was:.2g}'))}%" if was > 0 else ""
        example = f"{_from_to(was, now)}{f' at level {level}' * (len(moves) > 1)}{share}"
        tone = "" if better == "neither" else "good" if way == (better == "higher") else "bad"
        yield NoteLine(label, f"{' to '.join(sizes)} {where} ({example})", tone)


def _levels(side: pd.DataFrame) -> dict[str, set[int]]:
    found: dict[str, set[int]] = {}
    for build, level in side.index:
        found.setdefault(build, set()).add(level)
    return found


def _entries(sides: Sides, frame: pd.DataFrame) -> list[Entry]:
    moved: dict[str, dict[str, list[tuple[int, Any, Any]]]] = {build: {} for build in sides.builds}
    for build, level, stat, was, now in frame.dropna().itertuples(index=False, name=None):
        moved[build].setdefault(stat, []).append((level, was, now))
    before, after = _levels(sides.before), _levels(sides.after)
    alike: dict[tuple[str, tuple[NoteLine, ...]], list[str]] = {}
    for build, stats in moved.items():
        if build not in before or build not in after:
            alike.setdefault(("new" if build in after else "removed", ()), []).append(build)
            continue
        spans = {"gains": after[build] - before[build], "loses": before[build] - after[build]}
        lines = [
            NoteLine("Levels", f"{verb} {levels_text(levels)}") for verb, levels in spans.items() if levels
        ]
        for stat in filter(stats.__contains__, sides.labels):
            lines += _moves(sides.labels[stat], sides.better[stat], stats[stat])
        tones = {line.tone for line in lines}
        outcome = joined(word for tone, word in (("good", "buffed"), ("bad", "nerfed")) if tone in tones)
        if lines:
            alike.setdefault((outcome or "changed", tuple(lines)), []).append(build)
    return [Entry(joined(builds), outcome, lines) for (outcome, lines), builds in alike.items()]


def _goal_line(was: Verdict | None, now: Verdict) -> NoteLine | None:
    before = was.failing if was else frozenset()
    if not now.failing:
        if before:
            return NoteLine(now.name, f"mended. It failed at {levels_text(before)}.", "good")
        return None if was else NoteLine(now.name, "new, and met.", "good")
    where = f"at {levels_text(now.failing)}"
    if not was:
        state = f"new, and fails {where}"
    elif not before:
        state = f"broke {where}"
    else:
        state = f"still fails {where}" + f", and before at {levels_text(before)}" * (before != now.failing)
    return NoteLine(now.name, f"{state}. {now.worst}", "bad")


def _goal_lines(old: Ruleset, new: Ruleset) -> list[NoteLine]:
    before, after = (verdicts(rules, check(rules)) for rules in (old, new))
    # The legality of named builds has rows only while it fails.
    if (legal := before.get(LEGAL) or after.get(LEGAL)) is not None:
        before, after = ({LEGAL: legal._replace(failing=frozenset())} | side for side in (before, after))
    lines = [_goal_line(before.get(goal), verdict) for goal, verdict in after.items()]
    lines += [NoteLine(verdict.name, "removed.") for goal, verdict in before.items() if goal not in after]
    found = [line for line in lines if line]
    return found or [NoteLine("Every goal", "met, as before.", "good")] * bool(compiled_of(new).spec.goals)


def notes_on(
    old: Ruleset, new: Ruleset, builds: Wanted | None = None, columns: str | Iterable[str] | None = None
) -> Notes:
    sides = sides_of(old, new, builds, columns)
    frame = changed_rows(sides)
    stats = [
        NoteLine(label, "new" if stat in sides.after else "removed")
        for stat, label in sides.labels.items()
        if (stat in sides.before) != (stat in sides.after)
    ]
    title = f"Patch notes: {' → '.join(dict.fromkeys([old.name, new.name]))}"
    rules = [_rule_line(old, new, change) for change in rule_changes(old, new)]
    return Notes(title, rules, stats, _entries(sides, frame), _goal_lines(old, new), frame)


def patch_notes(
    old: Ruleset, new: Ruleset, *, builds: Wanted | None = None, columns: str | Iterable[str] | None = None
) -> str:
    """Markdown on which rules changed, who was buffed or nerfed and by how much, and which goals broke or mended.

    `builds` and `columns` are those of `diff`.
    """
    return Markdown(notes_on(old, new, builds, columns).as_text(markdown=True))
