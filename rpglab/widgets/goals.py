"""The ruleset's goals, shown as met or broken."""

from __future__ import annotations

import copy
from threading import Lock, Timer

from rpglab.analysis.goals.checking import check
from rpglab.analysis.goals.verdicts import verdicts
from rpglab.analysis.wording import levels_text
from rpglab.engine import Ruleset, compiled_of
from rpglab.errors import Error
from rpglab.markup import escaped
from rpglab.text import counted
from rpglab.widgets.controls import flag, html, prose

REST = 0.4
"""Goals may take seconds to check, so that waits until the edits have rested this long, and runs aside."""


def _goals_html(rules: Ruleset) -> str:
    """Checks the goals, and lists the broken ones above those that are met."""
    has_levels = compiled_of(rules).classes.top_level() > 1
    broken, met = [], []
    for verdict in verdicts(rules, check(rules)).values():
        name, levels = escaped(verdict.name), sorted(verdict.failing)
        if not levels:
            met.append(
                f'<div><b class="rl-met">✓</b> {name} <small>{escaped(verdict.description)}</small></div>'
            )
            continue
        where = f" at {levels_text(levels)}" if has_levels else ""
        why = escaped(f"{verdict.description} {verdict.worst}".strip())
        broken.append(f'<div><b class="rl-broken">✗ {name}</b>{where}<br><small>{why}</small></div>')
    if not broken and not met:
        return ""
    tally = f'<b class="rl-broken">{len(broken)} broken</b>, {len(met)} met' if broken else "all met"
    parts = [f'<div class="rl-heading">Goals: {tally}</div>', *broken]
    if met:
        parts.append(f"<details><summary>{counted(len(met), 'goal')} met</summary>{''.join(met)}</details>")
    return "".join(parts)


def _failure_html(problem: Exception) -> str:
    text = str(problem) if isinstance(problem, Error) else f"This is a fault in rpglab: {problem!r}"
    return f'<div class="rl-heading">Goals: not checked</div><div class="rl-error">{prose(text)}</div>'


class Goals:
    """The goals beneath a panel's plot. They are checked on another thread, and dimmed until that is done."""

    def __init__(self) -> None:
        self.widget = html("goals")
        self._rules: Ruleset | None = None
        self._timer: Timer | None = None
        self._one_at_a_time = Lock()

    def show(self, rules: Ruleset) -> None:
        if rules is self._rules:
            return
        self._rules = rules
        if self._timer:
            self._timer.cancel()
        spec = compiled_of(rules).spec
        if not spec.goals and not spec.builds:
            self.widget.value = ""
            return
        flag(self.widget, "stale", True)
        self.widget.value = self.widget.value or '<div class="rl-heading">Goals: checking…</div>'
        self._timer = Timer(REST, self._check, [rules])
        self._timer.daemon = True
        self._timer.start()

    def _check(self, rules: Ruleset) -> None:
        with self._one_at_a_time:
            if rules is not self._rules:
                return
            try:
                shown = _goals_html(copy.copy(rules))  # a copy has caches of its own, for this thread
            except Exception as problem:  # An exception on this thread would show nowhere.
                shown = _failure_html(problem)
            # The user may have edited again meanwhile.
            if rules is self._rules:
                self.widget.value = shown
                flag(self.widget, "stale", False)
