"""The Balance panel: the verdict, the strongest builds and the goals, with a button for the report."""

from __future__ import annotations

import base64
from functools import partial
from pathlib import Path

from rpglab.engine import Ruleset
from rpglab.markup import escaped
from rpglab.report.page import page_path, write_report
from rpglab.widgets.background.messages import Question
from rpglab.widgets.background.task import Task
from rpglab.widgets.controls.basics import attribute, box, html
from rpglab.widgets.controls.notices import Dialogue
from rpglab.widgets.panels.balance.fixing import GoalsPage
from rpglab.widgets.panels.balance.search import SearchPage
from rpglab.widgets.panels.balance.verdict import VerdictPage
from rpglab.widgets.panels.pages import Pages
from rpglab.widgets.panels.panel import Panel
from rpglab.widgets.work.session import Session


def written_report(rules: Ruleset, path: Path, saved: Ruleset | None) -> Path:
    return write_report(rules, path, against=saved)


class BalancePanel(Panel):
    def __init__(self, session: Session, dialogue: Dialogue) -> None:
        super().__init__(session, dialogue)
        self._opened = session.opened
        verdict = VerdictPage(session, dialogue)
        pages = {
            "Verdict": verdict,
            "Strongest builds": SearchPage(session, dialogue),
            "Goals": GoalsPage(session, dialogue),
        }
        self._pages = Pages(dialogue, pages, self.show)
        self.image = verdict.chart.image
        self._report_file = Path("report.html")
        # The one file that this panel has written for these rules, and so may write again unasked.
        self._own_file: Path | None = None
        self._link = html("written")
        self._report = Task(dialogue, "Writing the report", self._show_report, self._link)
        report = dialogue.button("Report…", self._ask_for_report, tip="Write all this as one page, to share")
        self.widget = box(
            "stack",
            box("line page-line", self._pages.tabs, report),
            self._report.widget,
            *self._pages.widgets,
        )

    def _report_question(self) -> Question:
        session = self.session
        saved = session.saved if session.unsaved.changes and session.saved.stats else None
        return Question(written_report, session.rules, (self._report_file, saved))

    def _ask_for_report(self) -> None:
        name = self._report_file.name
        self.dialogue.ask_name("Which file should the report go in?", "Write", self._name_report, name)

    def _name_report(self, name: str) -> None:
        path = page_path(name if Path(name).suffix else f"{name}.html", "report.html")
        if path.exists() and path != self._own_file:
            self.dialogue.ask(
                f"{path.name} is there already.", {"Write over it": partial(self._write_report, path)}
            )
        else:
            self._write_report(path)

    def _write_report(self, path: Path) -> None:
        self._report_file = self._own_file = path
        self._report.start(self._report_question())

    def _show_report(self, path: Path) -> None:
        # The browser may be on another computer than the file, so the link carries the page itself.
        address = f"data:text/html;base64,{base64.b64encode(path.read_bytes()).decode()}"
        link = f'<a download="{attribute(path.name)}" href="{address}">Download it</a>'
        self._link.value = f'<div class="rl-remark">The report is in {escaped(str(path))}. {link}</div>'

    def leave(self) -> None:
        self._pages.pause()

    def show(self) -> None:
        if self.session.opened is not self._opened:
            self._opened = self.session.opened
            self._pages.forget()
            self._report.forget()
            self._own_file = None
        self._report.keep_up(self._report_question())
        self._pages.show()
