"""Who is strong and who is weak: the standings, and the findings, each of which leads to its class or build."""

from __future__ import annotations

from functools import partial

from rpglab.engine import EntityId
from rpglab.markup import escaped
from rpglab.schema.models.characters import Character
from rpglab.widgets.answers.verdict import GameVerdict, Lead, game_verdict
from rpglab.widgets.background.messages import Question
from rpglab.widgets.background.task import Task
from rpglab.widgets.controls.basics import Parts, Widget, box, html
from rpglab.widgets.controls.chart import Chart
from rpglab.widgets.controls.notices import Dialogue
from rpglab.widgets.panels.pages import Page
from rpglab.widgets.work.session import Session

_KIND_WORDS = {
    "too_strong": "Too strong",
    "too_weak": "Too weak",
    "dominated_class": "Outdone",
    "strong_multiclass": "Strong multiclass",
    "strong_dip": "Strong dip",
    "sudden_spike": "Sudden spike",
    "empty_levels": "Empty levels",
}
_GRAVE_KINDS = ("too_strong", "too_weak")


def note_html(text: str) -> str:
    """What a result rests on, folded away."""
    return f"<details><summary>What this rests on</summary>{escaped(text)}</details>" if text else ""


class VerdictPage(Page):
    def __init__(self, session: Session, dialogue: Dialogue) -> None:
        self._session = session
        self._dialogue = dialogue
        self._verdict = GameVerdict(None, {})
        self._sentences = html("verdict")
        self._heading = html("heading")
        self._leads: Parts[tuple[int, str], Widget] = Parts(box("stack leads"), self._make_lead)
        self._note = html("footnote")
        self.chart = Chart(dialogue, lambda name: self._look_at(self._verdict.entries.get(name), name))
        widgets = self._sentences, self.chart.widget, self._heading, self._leads.widget, self._note
        self._task = Task(dialogue, "Comparing the classes", self._show_verdict, *widgets)
        self.following = [self._task]
        self.widget = self._task.widget

    def _look_at(self, subject: EntityId | Character | None, name: str) -> None:
        if isinstance(subject, Character):
            self._session.take_up(subject, f"opening {name}")
            self._session.go_to("Builds", None)
        elif subject:
            self._session.go_to("Classes", subject)

    def _look_at_lead(self, place: int) -> None:
        lead = self._shown_leads()[place]
        self._look_at(lead.subject, lead.name)

    def _shown_leads(self) -> tuple[Lead, ...]:
        return self._verdict.leads or ()

    def _make_lead(self, key: tuple[int, str]) -> Widget:
        place, _ = key
        lead = self._shown_leads()[place]
        tone = "rl-broken" if lead.kind in _GRAVE_KINDS else ""
        text = f'<b class="{tone}">{_KIND_WORDS[lead.kind]}.</b> {escaped(lead.sentence)}'
        tip = f"Open {lead.name} in {'Builds' if isinstance(lead.subject, Character) else 'Classes'}"
        button = self._dialogue.button("Open", partial(self._look_at_lead, place), "link", tip)
        button.disabled = lead.subject is None
        return box("line finding", html("grow", text), button)

    def _show_verdict(self, verdict: GameVerdict) -> None:
        self._verdict = verdict
        self.chart.show(verdict.picture)
        leads = self._shown_leads()
        self._sentences.value = "".join(f"<p>{escaped(text)}</p>" for text in verdict.sentences)
        if verdict.leads is None:
            self._heading.value = ""
        else:
            self._heading.value = "What to look at" if leads else "No class or build stands out."
        self._leads.take((place, lead.sentence) for place, lead in enumerate(leads))
        self._note.value = note_html(verdict.note)

    def show(self) -> None:
        self._task.follow(Question(game_verdict, self._session.rules))
