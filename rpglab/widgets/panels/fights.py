"""The Fights panel: a party and its foes, beside the chances, each level, the day's damage and one fight's log."""

from __future__ import annotations

from collections.abc import Callable

import ipywidgets as ui

from rpglab.widgets.answers.fights import (
    NotedPicture,
    by_level,
    chances_html,
    days_damage,
    encounter_titles,
    log_html,
)
from rpglab.widgets.background.messages import Question
from rpglab.widgets.background.task import Task
from rpglab.widgets.controls.basics import Widget, box, html, make, prose, reveal
from rpglab.widgets.controls.chart import Chart
from rpglab.widgets.controls.notices import Dialogue
from rpglab.widgets.panels.line_up import LineUpForm
from rpglab.widgets.panels.pages import Page, Pages
from rpglab.widgets.panels.panel import Panel
from rpglab.widgets.work.session import Session

# Up to so many encounters are all shown by level from the start. More can take minutes.
_FEW_ENCOUNTERS = 12
_RUNS = {"A fight": 0, "Another": 1, "A third": 2, "One that is won": "win", "One that is lost": "lose"}


class _FightPage(Page):
    """One task, with any controls above it."""

    def __init__(self, task: Task, ask: Callable[[], Question], *controls: Widget) -> None:
        self._task = task
        self._ask = ask
        self.following = [task]
        self.widget = box("stack", *controls, task.widget)

    def show(self) -> None:
        self._task.follow(self._ask())


def _text_task(dialogue: Dialogue, doing: str, style: str) -> Task:
    text = html(style)
    return Task(dialogue, doing, lambda markup: setattr(text, "value", markup), text)


def _picture_task(dialogue: Dialogue, doing: str, chart: Chart) -> Task:
    note = html("footnote")

    def show(answer: NotedPicture) -> None:
        chart.show(answer.picture)
        note.value = prose(answer.note)

    return Task(dialogue, doing, show, chart.widget, note)


class FightPanel(Panel):
    def __init__(self, session: Session, dialogue: Dialogue) -> None:
        super().__init__(session, dialogue)
        self._opened: object = None
        self._form = LineUpForm(session, dialogue, self.show)
        self._every = dialogue.on(
            make(ui.Checkbox, description="Every encounter", indent=False), lambda _: self.show()
        )
        self._run = dialogue.on(make(ui.Dropdown, "run", options=_RUNS), lambda _: self.show())
        heat_map = Chart(dialogue, self._choose_encounter)
        self.image = heat_map.image
        pages = {
            "Chances": _FightPage(_text_task(dialogue, "Fighting", "card-text"), self._chances),
            "By level": _FightPage(
                _picture_task(dialogue, "Fighting at each level", heat_map), self._levels, self._every
            ),
            "A day's damage": _FightPage(
                _picture_task(dialogue, "Planning the day", Chart(dialogue)), self._day
            ),
            "Log": _FightPage(_text_task(dialogue, "Fighting", "log"), self._log, self._run),
        }
        self._pages = Pages(dialogue, pages, self.show)
        self._lacking = html("footnote")
        self._results = box("stack", *self._pages.widgets)
        self.widget = box(
            "asking-beside", self._form.widget, box("stack", self._pages.tabs, self._lacking, self._results)
        )

    def _chances(self) -> Question:
        return Question(chances_html, self.session.rules, (self._form.line_up,))

    @property
    def _shows_every_encounter(self) -> bool:
        return bool(self._every.value and len(self.session.rules.encounters) > 1)

    def _levels(self) -> Question:
        line_up = self._form.line_up
        if self._shows_every_encounter:
            line_up = line_up._replace(level=None, foes=())
        return Question(by_level, self.session.rules, (line_up,))

    def _day(self) -> Question:
        return Question(days_damage, self.session.rules, (self._form.line_up._replace(foes=()),))

    def _log(self) -> Question:
        return Question(log_html, self.session.rules, (self._form.line_up, self._run.value))

    def _choose_encounter(self, title: str) -> None:
        for name, own_title in encounter_titles(self.session.rules).items():
            if title == own_title:
                self._pages.tabs.value = "Chances"
                self._form.choose_encounter(name)
                return

    def leave(self) -> None:
        self._pages.pause()

    def show(self) -> None:
        rules = self.session.rules
        if self.session.opened is not self._opened:
            self._opened = self.session.opened
            self._pages.forget()
            self._form.forget()
            self._every.value = len(rules.encounters) <= _FEW_ENCOUNTERS
        page = self._pages.tabs.value
        needs_foes = page != "A day's damage" and not (page == "By level" and self._shows_every_encounter)
        self._form.show(has_level=page != "By level", has_foes=needs_foes)
        reveal(self._every, len(rules.encounters) > 1)
        line_up = self._form.line_up
        lacking = ""
        if not line_up.party:
            lacking = "Add someone to the party."
        elif needs_foes and not line_up.foes:
            lacking = "Add someone to the other side."
        self._lacking.value = lacking
        reveal(self._lacking, lacking)
        reveal(self._results, not lacking)
        if lacking:
            self._pages.pause()
        else:
            self._pages.show()
