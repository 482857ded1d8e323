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


def standing(rules: Ruleset) -> str:
    broken, met = [], []
    for verdict in verdicts(rules, check(rules)).values():
        name, levels = escaped(verdict.name), sorted(verdict.failing)
        if not levels:
            met.append(
                f'<div><b class="rl-met">✓</b> {name} <small>{escaped(verdict.description)}</small></div>'
            )
            continue
        where = f" at {levels_text(levels)}" * (compiled_of(rules).classes.top_level() > 1)
        why = escaped(f"{verdict.description} {verdict.worst}".strip())
        broken.append(f'<div><b class="rl-broken">✗ {name}</b>{where}<br><small>{why}</small></div>')
    if not broken and not met:
        return ""
    tally = f'<b class="rl-broken">{len(broken)} broken</b>, {len(met)} met' if broken else "all met"
    rest = f"<details><summary>{counted(len(met), 'goal')} met</summary>{''.join(met)}</details>" * bool(met)
    return f'<div class="rl-heading">Goals: {tally}</div>{"".join(broken)}{rest}'


class Goals:
    def __init__(self) -> None:
        self.widget = html("goals")
        self._rules: Ruleset | None = None
        self._waiting: Timer | None = None
        self._one_at_a_time = Lock()

    def show(self, rules: Ruleset) -> None:
        if rules is self._rules:
            return
        self._rules = rules
        if self._waiting:
            self._waiting.cancel()
        if not compiled_of(rules).spec.goals and not compiled_of(rules).spec.builds:
            self.widget.value = ""
            return
        flag(self.widget, "stale", True)
        self.widget.value = self.widget.value or '<div class="rl-heading">Goals: checking…</div>'
        self._waiting = Timer(REST, self._check, [rules])
        self._waiting.daemon = True
        self._waiting.start()

    def _check(self, rules: Ruleset) -> None:
        with self._one_at_a_time:
            if rules is not self._rules:
                return
            try:
                shown = standing(copy.copy(rules))  # a copy has caches of its own, for this thread
            except Exception as problem:
                text = (
                    str(problem) if isinstance(problem, Error) else f"This is a fault in rpglab: {problem!r}"
                )
                shown = f'<div class="rl-heading">Goals: not checked</div><div class="rl-error">{prose(text)}</div>'
            if rules is self._rules:
                self.widget.value = shown
                flag(self.widget, "stale", False)
