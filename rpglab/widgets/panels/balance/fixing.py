"""The goals with their heat map, and the search for the smallest change that meets them."""

from __future__ import annotations

import ipywidgets as ui

from rpglab.engine import EntityId, Ruleset, compiled_of
from rpglab.markup import escaped
from rpglab.schema.table_paths import KeyedRows
from rpglab.text import titled
from rpglab.widgets.answers.goals import Fix, GoalLine, GoalsState, Lever, find_fix, goal_picture, goals_state
from rpglab.widgets.background.messages import Question
from rpglab.widgets.background.task import Task
from rpglab.widgets.controls.basics import box, heading, html, prose, reveal
from rpglab.widgets.controls.chart import Chart
from rpglab.widgets.controls.choosers import Chips, Chooser
from rpglab.widgets.controls.notices import Dialogue
from rpglab.widgets.forms.hints import is_number
from rpglab.widgets.panels.goals import goal_html, tally_html
from rpglab.widgets.panels.pages import Page
from rpglab.widgets.work.characters import entries_by_name
from rpglab.widgets.work.session import Session

_MARKS = {"met": "✓", "broken": "✗", "faulty": "?"}
_NO_GOALS = (
    "This game has no goals yet. "
    "A goal says what must stay true, such as that no class is twice as tough as another."
)


def _levers(rules: Ruleset) -> dict[Lever, str]:
    """All that a fix could change, with what each is called."""
    compiled = compiled_of(rules)
    names = compiled.names
    levers = {Lever("knob", name): names.of("knobs", name) for name in compiled.spec.knobs}
    classes = (rules.get("classes") or {}).values()
    values = (
        name for entry in classes for name, value in (entry.get("values") or {}).items() if is_number(value)
    )
    for name in values:
        levers[Lever("path", ("classes", "*", "values", name))] = (
            f"Each {names.class_word}'s {titled(name).lower()}"
        )
    for stat in [*compiled.growth.judged_by, *rules.stats] if classes else ():
        levers[Lever("scale", stat)] = f"{names.of('stats', stat)}, by a % for each {names.class_word}"
    return levers | _table_levers(rules)


def _table_levers(rules: Ruleset) -> dict[Lever, str]:
    """Each column of numbers in the tables that enemies and goals are made from."""
    compiled = compiled_of(rules)
    spec = compiled.spec
    in_use = {entry.table for entry in spec.enemies.values()} | {goal.table for goal in spec.goals.values()}
    levers = {}
    for table in spec.tables:
        rows = KeyedRows.of(rules.get(("tables", table))) if table in in_use else None
        if not rows:
            continue
        title = compiled.names.of("tables", table)
        for column, cell in rows.cells(rows.rows[0]).items():
            if is_number(cell) and column != rows.key:
                levers[Lever("path", ("tables", table, "*", column))] = f"{title}: each {column}"
    return levers


def _detail_html(line: GoalLine) -> str:
    return goal_html(line) if line.state == "faulty" else escaped(f"{line.description} {line.detail}")


class GoalsPage(Page):
    def __init__(self, session: Session, dialogue: Dialogue) -> None:
        self._session = session
        self._lines: dict[str, GoalLine] = {}
        self._chosen: str | None = None
        # What a fix may change. Until the user says, it is what the broken goals read.
        self._likely: list[Lever] = []
        self._own_levers: list[Lever] | None = None
        self._fix = Fix("", {})

        self._tally = html("goals")
        self._listing = Chooser(dialogue, ui.RadioButtons, "listing", self._choose)
        self._detail = html("goals")
        self._goals = Task(
            dialogue, "Checking the goals", self._show_goals, self._tally, self._listing.widget, self._detail
        )
        self.chart = Chart(dialogue, self._look_at)
        self._map = Task(dialogue, "Drawing the goal", self.chart.show, self.chart.widget)

        self._chips = Chips(dialogue, "It may change", self._allow, self._forbid)
        self._fix_note = html("")
        self._patch_notes = html("patch-notes")
        self._apply = dialogue.button("Apply the fix", self._apply_fix, "primary")
        self._search = Task(
            dialogue,
            "Looking for a fix",
            self._show_fix,
            self._fix_note,
            box("line", self._apply),
            self._patch_notes,
        )
        find = dialogue.button(
            "Find a fix", self._find, "primary", "Look for the smallest change that meets all the goals"
        )
        self._fixing = box("stack hidden", heading("Mend the goals"), self._chips.widget, box("line", find))

        self._empty = box(
            "line",
            html("", _NO_GOALS),
            dialogue.button("Add a goal", lambda: session.go_to("Classes", EntityId("goals", ""))),
        )
        self._columns = box(
            "halves",
            box("stack", self._goals.widget, self._fixing),
            box("stack", self._search.widget, self._map.widget),
        )
        self.following = [self._goals, self._map]
        self.started = [self._search]
        self.widget = box("stack", self._empty, self._columns)

    def _look_at(self, name: str) -> None:
        entries = entries_by_name(self._session.rules)
        if name in entries:
            self._session.go_to("Classes", entries[name])

    def _choose(self, goal: str) -> None:
        self._chosen = goal
        self.show()

    def _held_levers(self) -> list[Lever]:
        wanted = self._likely if self._own_levers is None else self._own_levers
        known = _levers(self._session.rules)
        return [lever for lever in wanted if lever in known]

    def _allow(self, lever: Lever) -> None:
        self._own_levers = [*self._held_levers(), lever]
        self.show()

    def _forbid(self, lever: Lever) -> None:
        self._own_levers = [each for each in self._held_levers() if each != lever]
        self.show()

    def _fix_question(self) -> Question:
        return Question(find_fix, self._session.rules, (tuple(self._held_levers()),))

    def _find(self) -> None:
        self._search.start(self._fix_question())

    def _show_fix(self, fix: Fix) -> None:
        self._fix = fix
        self._fix_note.value = prose(fix.note)
        self._patch_notes.value = fix.patch_notes
        self._apply.disabled = False
        reveal(self._apply, fix.edit)

    def _apply_fix(self) -> None:
        session = self._session
        step = session.step_with(session.rules.edit(self._fix.edit))
        self._search.forget()
        session.remark("Applied the fix. Undo takes all of it back.")
        session.commit(step, "the fix")

    def _show_goals(self, state: GoalsState) -> None:
        self._lines = {line.id: line for line in state.lines}
        self._likely = list(state.levers)
        if self._chosen not in self._lines:
            self._chosen = next(iter(self._lines), None)
        self._tally.value = tally_html(state.lines)
        self._show_choices()

    def _show_choices(self) -> None:
        rules = self._session.rules
        lines = self._lines.values()
        options = [(f"{_MARKS[line.state]} {line.name}\n{line.state}{line.where}", line.id) for line in lines]
        self._listing.show(options, self._chosen)
        chosen = self._lines.get(self._chosen or "")
        self._detail.value = _detail_html(chosen) if chosen else ""
        if chosen and chosen.state != "faulty" and chosen.id in compiled_of(rules).spec.goals:
            self._map.follow(Question(goal_picture, rules, (chosen.id,)))
        else:
            self._map.forget()
        known, held = _levers(rules), self._held_levers()
        self._chips.show(
            [(known[lever], lever, 1) for lever in held],
            [(label, lever) for lever, label in known.items() if lever not in held],
        )
        is_broken = any(line.state == "broken" for line in lines)
        reveal(self._fixing, is_broken)
        if not is_broken:
            self._search.forget()
        self._search.keep_up(self._fix_question())
        # A fix for other rules could undo what has been done since.
        self._apply.disabled = not self._search.is_fresh

    def forget(self) -> None:
        super().forget()
        self._lines = {}
        self._own_levers = None

    def show(self) -> None:
        rules = self._session.rules
        has_goals = bool(compiled_of(rules).spec.goals)
        reveal(self._empty, not has_goals)
        reveal(self._columns, has_goals)
        if has_goals:
            self._goals.follow(Question(goals_state, rules, ({},)))
            self._show_choices()
