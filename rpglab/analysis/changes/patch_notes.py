"""A change to the rules, told as players and designers read it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from rpglab.analysis.changes.diff import Sides, Wanted, changed_rows, sides_of
from rpglab.analysis.changes.hand_changes import HandMove, hand_moves, with_hand_rows
from rpglab.analysis.changes.rule_changes import Difference, dotted, inherited, rule_differences
from rpglab.analysis.goals.hearing import LEGAL
from rpglab.analysis.goals.verdicts import Verdict, judge_goals
from rpglab.analysis.wording import levels_text, signed, tone_of
from rpglab.engine import Ruleset, compiled_of
from rpglab.errors import Error
from rpglab.text import brief, joined, markdown_text, one_line

# An added or removed rule is quoted only if it is no longer than this.
_LONGEST_VALUE = 160


class NoteLine(NamedTuple):
    """One line of the notes: a rule, stat or goal, and what happened to it."""

    subject: str
    text: str
    # "good", "bad" or "".
    tone: str = ""


class Entry(NamedTuple):
    """What happened to a build, or to several alike."""

    who: str
    outcome: str
    lines: tuple[NoteLine, ...]


class _StatMove(NamedTuple):
    """One stat of one build at one level, before and after. Either value may be text."""

    level: int
    was: Any
    now: Any


@dataclass(frozen=True)
class Notes:
    """Patch notes as data, which Markdown, the terminal and the report each lay out in their own way."""

    title: str
    rules: list[NoteLine]
    stats: list[NoteLine]
    builds: list[Entry]
    goals: list[NoteLine]
    # What `diff` gives, and then a row for each number of the best hands that `builds` tells of.
    frame: pd.DataFrame

    def as_text(self, *, markdown: bool) -> str:
        def text(words: str) -> str:
            return markdown_text(words) if markdown else one_line(words)

        def heading(depth: int, words: str) -> str:
            return f"{'#' * depth} {text(words)}" if markdown else text(words)

        def listing(lines: Iterable[NoteLine]) -> str:
            form = "- **{}**: {}" if markdown else "  {}: {}"
            return "\n".join(form.format(text(line.subject), text(line.text)) for line in lines)

        def section(title: str, lines: Sequence[NoteLine]) -> str:
            if not lines:
                return heading(3, title)
            gap = "\n\n" if markdown else "\n"
            return heading(3, title) + gap + listing(lines)

        parts = [heading(2, self.title)]
        if not (self.rules or self.builds):
            return f"{parts[0]}\n\nNothing changed.\n"
        if self.rules:
            parts.append(section("Rules", self.rules))
        if self.stats:
            parts.append(section("Stats", self.stats))
        parts += [section(f"{who}: {outcome}", lines) for who, outcome, lines in self.builds]
        if not self.builds:
            parts.append("No build's numbers change.")
        if self.goals:
            parts.append(section("Goals", self.goals))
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


def _rule_line(old: Ruleset, new: Ruleset, change: Difference) -> NoteLine:
    keys = change.keys
    # A knob's value goes by the knob's name, as it does in `edit`.
    is_knob_value = keys[0] == "knobs" and keys[2:] == ("value",)
    path = dotted(keys[:2] if is_knob_value else keys)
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


def _number_line(label: str, tone: str, moves: list[_StatMove]) -> NoteLine:
    """Moves that all go one way: from the smallest to the largest, and the largest in full."""
    by_size = sorted(moves, key=lambda move: (round(abs(move.now - move.was), 9), move.level))
    smallest, largest = by_size[0], by_size[-1]
    sizes = dict.fromkeys(signed(move.now - move.was) for move in (smallest, largest))
    example = _from_to(largest.was, largest.now)
    if len(moves) > 1:
        example += f" at level {largest.level}"
    if largest.was > 0:
        percent = 100 * (largest.now - largest.was) / largest.was
        to_two_digits = float(f"{percent:.2g}")
        example += f", {signed(to_two_digits)}%"
    where = levels_text(move.level for move in moves)
    return NoteLine(label, f"{' to '.join(sizes)} at {where} ({example})", tone)


def _stat_lines(label: str, better: str, moves: list[_StatMove]) -> Iterator[NoteLine]:
    """A line for the levels at which a stat rises, one for those at which it falls, and one for each new text."""
    # By whether a number rises, or by the two texts.
    ways: dict[bool | tuple[Any, Any], list[_StatMove]] = {}
    for move in moves:
        is_text = isinstance(move.was, str) or isinstance(move.now, str)
        ways.setdefault((move.was, move.now) if is_text else bool(move.now > move.was), []).append(move)
    for way, alike in ways.items():
        if isinstance(way, bool):
            yield _number_line(label, tone_of(better, is_rise=way), alike)
        else:
            yield NoteLine(label, f"{_from_to(*way)} at {levels_text(move.level for move in alike)}")


def _levels_by_build(side: pd.DataFrame) -> dict[str, set[int]]:
    found: dict[str, set[int]] = {}
    for build, level in side.index:
        found.setdefault(build, set()).add(level)
    return found


def _level_lines(before: set[int], after: set[int]) -> Iterator[NoteLine]:
    if after - before:
        yield NoteLine("Levels", f"gains {levels_text(after - before)}")
    if before - after:
        yield NoteLine("Levels", f"loses {levels_text(before - after)}")


def _outcome(lines: list[NoteLine]) -> str:
    tones = {line.tone for line in lines}
    words = [word for tone, word in (("good", "buffed"), ("bad", "nerfed")) if tone in tones]
    return joined(words) or "changed"


def _build_entries(sides: Sides, frame: pd.DataFrame) -> list[Entry]:
    moved: dict[str, dict[str, list[_StatMove]]] = {build: {} for build in sides.builds}
    for build, level, stat, was, now in frame.dropna().itertuples(index=False, name=None):
        moved[build].setdefault(stat, []).append(_StatMove(level, was, now))
    before, after = _levels_by_build(sides.before), _levels_by_build(sides.after)
    alike: dict[tuple[str, tuple[NoteLine, ...]], list[str]] = {}
    for build, moves in moved.items():
        if build not in before or build not in after:
            alike.setdefault(("new" if build in after else "removed", ()), []).append(build)
            continue
        lines = list(_level_lines(before[build], after[build]))
        for stat, label in sides.labels.items():
            if stat in moves:
                lines += _stat_lines(label, sides.better[stat], moves[stat])
        if lines:
            alike.setdefault((_outcome(lines), tuple(lines)), []).append(build)
    return [Entry(joined(builds), outcome, lines) for (outcome, lines), builds in alike.items()]


def _hand_line(move: HandMove) -> NoteLine:
    text = _from_to(move.was, move.now)
    if move.is_chance:
        text = _from_to(100 * move.was, 100 * move.now).replace(" →", "% →") + "%"
    return NoteLine(move.label, text, tone_of(move.better, is_rise=move.now > move.was))


def _hand_entries(moves: Iterable[HandMove]) -> list[Entry]:
    by_budget: dict[str, list[NoteLine]] = {}
    for move in moves:
        by_budget.setdefault(move.who, []).append(_hand_line(move))
    return [Entry(who, _outcome(lines), tuple(lines)) for who, lines in by_budget.items()]


def _goal_line(was: Verdict | None, now: Verdict) -> NoteLine | None:
    """None for a goal that is met, as it was before."""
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
    elif before == now.failing:
        state = f"still fails {where}"
    else:
        state = f"still fails {where}, and before at {levels_text(before)}"
    return NoteLine(now.name, f"{state}. {now.worst}", "bad")


def _repaired_goal_line(now: Verdict) -> NoteLine:
    if now.failing:
        return NoteLine(
            now.name, f"can now be worked out, and fails at {levels_text(now.failing)}. {now.worst}", "bad"
        )
    return NoteLine(now.name, "can now be worked out, and is met.", "good")


def _goal_lines(old: Ruleset, new: Ruleset) -> list[NoteLine]:
    before, old_faults, _ = judge_goals(old)
    after, faults, _ = judge_goals(new)
    # The legality of named builds has rows only while it fails.
    legal = before.get(LEGAL) or after.get(LEGAL)
    if legal:
        met = {LEGAL: legal._replace(failing=frozenset())}
        before, after = met | before, met | after
    lines = [
        _repaired_goal_line(verdict) if goal in old_faults else _goal_line(before.get(goal), verdict)
        for goal, verdict in after.items()
        if goal not in faults
    ]
    lines += [
        NoteLine(fault.name, f"cannot be worked out. {fault.message}", "bad") for fault in faults.values()
    ]
    kept = {LEGAL, *after, *faults}
    lines += [
        NoteLine(was.name, "removed.") for goal, was in (before | old_faults).items() if goal not in kept
    ]
    found = [line for line in lines if line]
    if not found and compiled_of(new).spec.goals:
        return [NoteLine("Every goal", "met, as before.", "good")]
    return found


def notes_on(
    old: Ruleset, new: Ruleset, builds: Wanted | None = None, columns: str | Iterable[str] | None = None
) -> Notes:
    """All that `patch_notes` says, before it is laid out."""
    sides = sides_of(old, new, builds, columns)
    frame = changed_rows(sides)
    stats = [
        NoteLine(label, "new" if stat in sides.after else "removed")
        for stat, label in sides.labels.items()
        if (stat in sides.before) != (stat in sides.after)
    ]
    title = f"Patch notes: {' → '.join(dict.fromkeys([old.name, new.name]))}"
    rules = [_rule_line(old, new, change) for change in rule_differences(old, new)]
    entries = _build_entries(sides, frame)
    if rules and builds is None and columns is None:
        try:
            moves = hand_moves(old, new)
        except Error as problem:
            entries.append(Entry("Best hands", "not compared", (NoteLine("Why", str(problem)),)))
        else:
            entries += _hand_entries(moves)
            frame = with_hand_rows(frame, moves, compiled_of(new).classes.start.level)
    return Notes(title, rules, stats, entries, _goal_lines(old, new), frame)


def patch_notes(
    old: Ruleset, new: Ruleset, *, builds: Wanted | None = None, columns: str | Iterable[str] | None = None
) -> str:
    """Tell a change to the rules as players and designers read it.

    Args:
        old: The ruleset before the change.
        new: The ruleset after it.
        builds: The builds to tell of, as for `diff`. By default, the default builds.
        columns: The stats or formulas to tell of. By default, all that a sheet shows in either ruleset.

    Returns:
        Markdown text, which a notebook shows formatted. It says which rules changed, who was buffed or nerfed and by
        how much, and which goals broke, were mended or still fail. A rise is a buff, unless the stat's `better` says
        otherwise. A goal that cannot be worked out is listed with the reason. For a deck, unless `builds` or `columns`
        is given, it also lists the best ratings and chances that each budget buys, where they change.

    Raises:
        Error: If `old` or `new` is not a ruleset, or neither of them can make one of the builds or columns.

    Example:
        >>> import rpglab
        >>> old = rpglab.load({
        ...     "name": "Skirmish",
        ...     "settings": {"max_level": 2},
        ...     "knobs": {"grit": 4},
        ...     "stats": {"hp": "grit * level"},
        ...     "classes": {"guard": {}},
        ... })
        >>> print(rpglab.patch_notes(old, old.edit({"knobs.grit": 5})))
        ## Patch notes: Skirmish
        <BLANKLINE>
        ### Rules
        <BLANKLINE>
        - **knobs.grit**: 4 → 5
        <BLANKLINE>
        ### Guard: buffed
        <BLANKLINE>
        - **Hp**: +1 to +2 at levels 1–2 (8 → 10 at level 2, +25%)
    """
    return Markdown(notes_on(old, new, builds, columns).as_text(markdown=True))
