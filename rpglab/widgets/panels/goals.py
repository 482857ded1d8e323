"""The ruleset's goals, shown as met or broken; and any plotted build that breaks a rule."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from rpglab.engine import Build, Ruleset, compiled_of, state_of
from rpglab.markup import escaped
from rpglab.text import counted
from rpglab.widgets.answers.goals import GoalLine, GoalsState, goals_state
from rpglab.widgets.background.messages import Question
from rpglab.widgets.background.task import Task
from rpglab.widgets.controls.basics import flag, html, message_html, prose
from rpglab.widgets.controls.notices import Dialogue


def illegal_html(problems: Mapping[str, Sequence[str]]) -> str:
    """A warning for each build that has a curve, though no player could have it."""
    lines = [
        f"{name} is plotted, but breaks a rule. {' '.join(found)}"
        for name, found in problems.items()
        if found
    ]
    return f'<div class="rl-warning">{"".join(map(prose, lines))}</div>' if lines else ""


def goal_html(line: GoalLine) -> str:
    name = escaped(line.name)
    if line.state == "faulty":
        return f'<div><b class="rl-broken">? {name}</b>{message_html("error", line.detail)}</div>'
    if line.state == "met":
        return f'<div><b class="rl-met">✓</b> {name} <small>{escaped(line.description)}</small></div>'
    why = escaped(f"{line.description} {line.detail}".strip())
    return f'<div><b class="rl-broken">✗ {name}</b>{line.where}<br><small>{why}</small></div>'


def tally_html(lines: Sequence[GoalLine]) -> str:
    counts = Counter(line.state for line in lines)
    words = {"broken": "broken", "faulty": "not checked"}
    troubles = [
        f'<b class="rl-broken">{counts[state]} {word}</b>' for state, word in words.items() if counts[state]
    ]
    tally = ", ".join([*troubles, f"{counts['met']} met"]) if troubles else "all met"
    return f'<div class="rl-heading">Goals: {tally}</div>'


def _goals_html(lines: Sequence[GoalLine]) -> str:
    """Those that are met are folded away."""
    met = [goal_html(line) for line in lines if line.state == "met"]
    parts = [tally_html(lines), *(goal_html(line) for line in lines if line.state != "met")]
    if met:
        parts.append(f"<details><summary>{counted(len(met), 'goal')} met</summary>{''.join(met)}</details>")
    return "".join(parts) if lines else ""


class Goals:
    """The goals beneath a panel's plot."""

    def __init__(self, dialogue: Dialogue) -> None:
        self._text = html("goals")
        self.task = Task(dialogue, "Checking the goals", self._show_state, self._text)
        self.widget = self.task.widget

    def _show_state(self, state: GoalsState) -> None:
        self._text.value = illegal_html(state.illegal) + _goals_html(state.lines)

    def show(self, rules: Ruleset, plotted: Mapping[str, Build]) -> None:
        characters = {name: state_of(build).character for name, build in plotted.items()}
        self.task.follow(Question(goals_state, rules, (characters,)))
        # With no goals it only looks for builds that break a rule, which is not worth a word until it finds one.
        flag(self.widget, "quiet", not compiled_of(rules).spec.goals)
