"""The Classes panel: a form for a class, or for any other rule, beside the curves that it moves."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

import ipywidgets as ui
import pandas as pd

from rpglab.analysis.compare import compare
from rpglab.engine import Build, Ruleset, compiled_of, named_builds, resolved_of
from rpglab.errors import Error
from rpglab.schema.models.ruleset import RulesetSpec
from rpglab.text import titled
from rpglab.widgets.catalogue import Catalogue
from rpglab.widgets.charts import Curves
from rpglab.widgets.controls import Notice, box, flag, html, offer, reveal, styled
from rpglab.widgets.forms import Form
from rpglab.widgets.goals import Goals
from rpglab.widgets.panel import Panel
from rpglab.widgets.session import Session

# Parts of a ruleset that are one form, and not a list of entries.
_FORMS = {
    "class settings": ["class_rules", "learning"],
    "knobs": ["knobs"],
    "game": ["name", "description", "settings", "budgets"],
}
_LISTS = ["stats", "abilities", "items", "peoples", "actions", "checks", "conditions", "estates", "goals"]


class Drafts:
    """A class in one line, shown as a change before it is made."""

    def __init__(self, session: Session, notice: Notice, show_class: Callable[[str], None]) -> None:
        self._session, self._show_class = session, show_class
        self._line = notice.on(styled(ui.Text(), "draft"), lambda _: self.show())
        self._apply = notice.button("Apply", self._take, "primary")
        self._preview = Notice()
        notice.on_enter(self._line, self._enter)
        self.widget = box(
            "stack drafts", box("line", html("label", "Draft"), self._line, self._apply), self._preview.widget
        )

    def _enter(self) -> None:
        if self._line.value.strip() and not self._session.rules.draft(self._line.value).unknown:
            self._take()

    def _take(self) -> None:
        session, before = self._session, self._session.rules
        draft = before.draft(self._line.value)
        rules = draft.apply(partly=True)
        session.apply(rules)
        self._line.value = ""
        if name := next((str(path[1]) for path in draft.changes if path[0] == "classes" and path[1:]), None):
            self._show_class(name)
        session.tell()

    def show(self) -> None:
        word = compiled_of(self._session.rules).names.class_word
        self._line.placeholder = f"A {word} in one line. Name: what it has, what else it has"
        self._apply.disabled, self._apply.description = True, "Apply"
        with self._preview.guard():
            if self._line.value.strip():
                draft = self._session.rules.draft(self._line.value)
                self._preview.say(repr(draft), "warning" if draft.unknown else "remark")
                self._apply.disabled = not draft.changes
                self._apply.description = "Apply the rest" if draft.unknown else "Apply"


class ClassPanel(Panel):
    def __init__(self, session: Session, columns: Sequence[str] | None = None) -> None:
        super().__init__(session)
        notice = self.notice
        self._opened = session.opened
        self._catalogue = catalogue = Catalogue(session, notice, "classes")
        self._part = notice.on(styled(ui.Dropdown(), "part"), self._turn)
        self._drafts = Drafts(session, notice, self._choose_class)
        self._curves, self._goals = Curves(notice, self.show, columns), Goals()
        self.image = self._curves.image
        self._frames: dict[tuple[Ruleset, tuple[str, ...], tuple[str, ...]], pd.DataFrame] = {}
        self._forms: dict[str, Form] = {}
        self._page = box("page form")
        self._buttons = box("buttons", *catalogue.buttons)
        self._columns = box(
            "columns three",
            box(
                "stack list",
                box("line", self._part, self._buttons),
                catalogue.question,
                notice.widget,
                catalogue.listing,
            ),
            box("stack middle", catalogue.form, self._page),
            box("stack result", self._curves.widget, self._goals.widget),
        )
        self.widget = box("stack", self._drafts.widget, self._columns)

    def _turn(self, part: str) -> None:
        self._catalogue.turn_to(self._catalogue.section if part in _FORMS else part)
        self.show()

    def _choose_class(self, name: str) -> None:
        self._part.value = "classes"
        self._catalogue.turn_to("classes")
        self._catalogue.chosen = name

    def _builds(self, rules: Ruleset) -> tuple[dict[str, Build], str | None]:
        """The builds to plot, and the one that shows the chosen class. It gets its own if no default build has it."""
        builds, chosen = named_builds(rules), self._catalogue.chosen
        if self._part.value in _FORMS or self._catalogue.section != "classes":
            return builds, None
        if chosen not in compiled_of(rules).spec.classes:
            return builds, None
        for name, build in builds.items():
            if chosen in (*resolved_of(build).path, *resolved_of(build).subclasses.values()):
                return builds, name
        own = rules.build(
            chosen, name=compiled_of(rules).names.of("classes", chosen), sample=True, check=False
        )
        builds = named_builds([*builds.values(), own])
        return builds, list(builds)[-1]

    def _evaluator(self, rules: Ruleset) -> pd.DataFrame:
        """The builds' curves. The trial of an edit has usually worked them out already."""
        session, (builds, _) = self.session, self._builds(rules)
        stats = self._curves.stats(session.rules if rules is session.saved else rules)
        key = rules, tuple(builds), tuple(stat for stat in stats if stat in compiled_of(rules).stats)
        if key not in self._frames:
            kept = (session.saved, session.rules)
            self._frames = {at: frame for at, frame in self._frames.items() if at[0] in kept}
            self._frames[key] = compare(builds, key[2])
        return self._frames[key]

    def trial(self, rules: Ruleset) -> None:
        self._evaluator(rules)

    def _work(self) -> tuple[pd.DataFrame, pd.DataFrame | None, str | None]:
        session, baseline = self.session, None
        with suppress(Error):  # the saved version may be the broken one
            baseline = self._evaluator(session.saved)
        return self._evaluator(session.rules), baseline, self._builds(session.rules)[1]

    def show(self) -> None:
        session, catalogue = self.session, self._catalogue
        rules = session.rules
        if session.opened is not self._opened:
            self._opened = session.opened
            self._curves.forget()
        word = compiled_of(rules).names.class_word
        titles = {"classes": compiled_of(rules).names.class_plural, "class settings": f"{word} settings"}
        parts = ["classes", *list(_FORMS)[:-1], *_LISTS, "game"]
        part = offer(self._part, [(titled(titles.get(part, part)), part) for part in parts], self._part.value)
        catalogue.settle()
        self._curves.show(rules, self._work)
        for widget in (self._buttons, catalogue.listing, catalogue.form):
            reveal(widget, part not in _FORMS)
        reveal(self._page, part in _FORMS)
        flag(self._columns, "three", part not in _FORMS)
        if part in _FORMS:
            if part not in self._forms:
                self._forms[part] = Form(session, self.notice, RulesetSpec, _FORMS[part])
            self._forms[part].show(())
            self._page.children = [self._forms[part].widget]
        else:
            catalogue.show()
        self._drafts.show()
        self._goals.show(rules)
