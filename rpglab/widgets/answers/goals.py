"""How the goals fare, what could mend them, and where along a slider they hold."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from math import ceil
from typing import Any, NamedTuple

from markdown_it import MarkdownIt

from rpglab import plots
from rpglab.analysis.changes.patch_notes import notes_on
from rpglab.analysis.goals.checking import check
from rpglab.analysis.goals.verdicts import judge_goals
from rpglab.analysis.tuning.tuner import tune
from rpglab.analysis.wording import levels_text
from rpglab.engine import CompiledRules, Quantity, Ruleset, build_from, compiled_of, reached_from, reads_of
from rpglab.errors import Error
from rpglab.plots.pictures import Picture
from rpglab.schema.models.characters import Character
from rpglab.schema.readers.shapes import KeyPath
from rpglab.widgets.answers.drawing import picture_then_close
from rpglab.widgets.forms.hints import SliderRange, is_number

# How many of a slider's stops are tried.
_MOST_STOPS = 300
# Fewer where a goal is over fights or hands, since each stop then takes a ruleset of its own.
_MOST_SLOW_STOPS = 30


class GoalLine(NamedTuple):
    """One goal in words. `state` is "met", "broken" or "faulty"."""

    id: str
    name: str
    state: str
    description: str
    # At which levels it fails, and the worst case or else the fault.
    where: str = ""
    detail: str = ""


class Lever(NamedTuple):
    """Something that a fix may change: a `knob` or other `path`, or with `scale` a stat's percentage for each class."""

    kind: str
    name: str | KeyPath


class GoalsState(NamedTuple):
    lines: tuple[GoalLine, ...]
    # Each plotted build that breaks a rule, with its problems.
    illegal: dict[str, list[str]]
    # What the broken goals read, and so what a fix would most likely change.
    levers: tuple[Lever, ...]


def _likely_levers(compiled: CompiledRules, broken: Sequence[str]) -> list[Lever]:
    """The knobs that the goals depend on; or failing those, the stats that they name."""
    reads = [
        read
        for goal in broken
        if goal in compiled.goals
        for read in reads_of(compiled, compiled.goals[goal].require)
    ]
    reached = reached_from(compiled, reads)
    knobs = [
        name
        for name, knob in compiled.spec.knobs.items()
        if is_number(knob.value) and Quantity("knob", name) in reached
    ]
    stats = dict.fromkeys(read.name for read in reads if read.kind == "stat" and compiled.classes.roots)
    return [Lever("knob", name) for name in knobs] or [Lever("scale", name) for name in stats]


def goals_state(rules: Ruleset, plotted: Mapping[str, Character]) -> GoalsState:
    """The faulty goals come first, and then the broken ones."""
    compiled = compiled_of(rules)
    judged = judge_goals(rules)
    lines = [
        GoalLine(goal, fault.name, "faulty", "", "", fault.message) for goal, fault in judged.faults.items()
    ]
    for goal, verdict in sorted(judged.verdicts.items(), key=lambda entry: not entry[1].failing):
        names_levels = verdict.failing and compiled.classes.top_level() > 1
        where = f" at {levels_text(sorted(verdict.failing))}" if names_levels else ""
        state = "broken" if verdict.failing else "met"
        lines.append(GoalLine(goal, verdict.name, state, verdict.description, where, verdict.worst))
    problems = {name: list(build_from(rules, character).problems) for name, character in plotted.items()}
    levers = _likely_levers(compiled, [line.id for line in lines if line.state == "broken"])
    return GoalsState(tuple(lines), {name: found for name, found in problems.items() if found}, tuple(levers))


def goal_picture(rules: Ruleset, goal: str) -> Picture:
    table = check(rules, goal, cases=True)
    return picture_then_close(plots.cases(table), table)


class Fix(NamedTuple):
    """`edit` is empty if nothing that was tried meets the goals, or if they hold already."""

    note: str
    edit: dict[Any, Any]
    patch_notes: str = ""


def find_fix(rules: Ruleset, levers: Sequence[Lever]) -> Fix:
    if not levers:
        raise Error("Choose first what the fix may change.")
    candidates = dict.fromkeys(lever.name for lever in levers if lever.kind != "scale")
    scale = [str(lever.name) for lever in levers if lever.kind == "scale"]
    result = tune(rules, candidates or None, scale=scale or None)
    best = result.iloc[0]
    if not (best["passed"] and best["change"]):
        return Fix(" ".join([result.attrs["note"], best["problem"] or ""]).strip(), {})
    notes = notes_on(rules, rules.edit(best["edit"])).as_text(markdown=True)
    # Without the title, and with what happens to the builds before the rules' own paths.
    _, changed_rules, *effects = notes.split("\n### ")
    text = "".join(f"\n### {section}" for section in (*effects, changed_rules))
    # The notes escape users' text, and the renderer takes no HTML besides.
    return Fix(result.attrs["note"], dict(best["edit"]), MarkdownIt("js-default").render(text))


class SafeStops(NamedTuple):
    """The stretches of a slider in which the goals hold, each from one stop to another."""

    stops: SliderRange
    stretches: tuple[tuple[float, float], ...]
    # False if no stop meets all the goals, so that these only keep the ones that hold now.
    meets_all: bool
    # Whether every stop was tried.
    is_exact: bool


def _safe_stops(rules: Ruleset, path: KeyPath, stops: SliderRange, broken: set[str]) -> SafeStops | None:
    """None if the number makes no difference to any goal."""
    goals = compiled_of(rules).spec.goals.values()
    most = _MOST_SLOW_STOPS if any(goal.fights or goal.hands for goal in goals) else _MOST_STOPS
    notches = range(stops.notch(stops.low), stops.notch(stops.high) + 1)
    stride = ceil(len(notches) / most)
    values = [stops.number(notch) for notch in sorted({*notches[::stride], notches[-1]})]
    if rules.get(path) is None:
        rules = rules.edit({path: values[0]})  # A class may only inherit it.
    table = tune(rules, {path: values})
    rows = sorted(zip(table.iloc[:, 0], table["passed"], table["failing"], table["problem"], strict=True))
    if len({failing for _, _, failing, problem in rows if not problem}) < 2:
        return None
    meets_all = bool(table["passed"].any())

    def holds(row: tuple[float, bool, str, str]) -> bool:
        _, passed, failing, problem = row
        return passed if meets_all else not problem and set(failing.split(", ")) <= broken

    runs = [[float(row[0]) for row in run] for is_safe, run in groupby(rows, holds) if is_safe]
    return SafeStops(stops, tuple((run[0], run[-1]) for run in runs), meets_all, stride == 1)


def safe_stops(
    rules: Ruleset, sliders: Sequence[tuple[KeyPath, SliderRange]]
) -> Iterator[tuple[KeyPath, SafeStops | None]]:
    """Each slider's path in turn, with its stretches."""
    broken = {goal for goal, verdict in judge_goals(rules).verdicts.items() if verdict.failing}
    for path, stops in sliders:
        safe = None
        # Not every number can be tuned, and a goal that is faulty says so in its own place.
        with suppress(Error):
            safe = _safe_stops(rules, path, stops, broken)
        yield path, safe
