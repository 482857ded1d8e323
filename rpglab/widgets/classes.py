"""The Classes panel: a form for a class, or for any other rule, beside the curves that it moves."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import ipywidgets as ui
import pandas as pd

from rpglab.analysis.compare import compare
from rpglab.engine import Build, Ruleset, compiled_of, named_builds, resolved_of
from rpglab.errors import Error
from rpglab.schema.models.ruleset import RulesetSpec
from rpglab.text import titled
from rpglab.widgets.charts import Curves
from rpglab.widgets.controls import Notice, box, flag, html, offer, reveal, styled
from rpglab.widgets.forms.catalogue import Catalogue
from rpglab.widgets.forms.groups import Form
from rpglab.widgets.goals import Goals
from rpglab.widgets.panel import Panel
from rpglab.widgets.session import Session

# Parts of a ruleset that are one form, and not a list of entries.
_FORMS = {
    "class settings": ["class_rules", "learning"],
    "knobs": ["knobs"],
    "game": ["name", "description", "settings", "budgets"],
}
# The sections, besides the classes, that are a list of entries.
_LISTS = ["stats", "abilities", "items", "peoples", "actions", "checks", "conditions", "estates", "goals"]
# All parts, in the order of the list that chooses among them.
_PARTS = ["classes", "class settings", "knobs", *_LISTS, "game"]


class _CurvesKey(NamedTuple):
    """All that a table of curves depends on, so that one table serves both an edit's trial and its plot."""

    rules: Ruleset
    builds: tuple[str, ...]
    stats: tuple[str, ...]


class Drafts:
    """A class in one line, shown as a change before it is made."""

    def __init__(self, session: Session, notice: Notice, show_class: Callable[[str], None]) -> None:
        self._session = session
        self._show_class = show_class
        self._line = notice.on(styled(ui.Text(), "draft"), lambda _: self.show())
        self._button = notice.button("Apply", self._apply, "primary")
        self._preview = Notice()
        notice.on_enter(self._line, self._enter)
        self.widget = box(
            "stack drafts",
            box("line", html("label", "Draft"), self._line, self._button),
            self._preview.widget,
        )

    def _enter(self) -> None:
        """Enter applies only a draft that is wholly understood. A part of one takes the button."""
        if self._line.value.strip() and not self._session.rules.draft(self._line.value).unknown:
            self._apply()

    def _apply(self) -> None:
        session = self._session
        draft = session.rules.draft(self._line.value)
        session.apply(draft.apply(partly=True))
        self._line.value = ""
        classes = [str(path[1]) for path in draft.changes if path[0] == "classes" and len(path) > 1]
        if classes:
            self._show_class(classes[0])
        session.tell_watchers()

    def show(self) -> None:
        word = compiled_of(self._session.rules).names.class_word
        self._line.placeholder = f"A {word} in one line. Name: what it has, what else it has"
        self._button.disabled = True
        self._button.description = "Apply"
        with self._preview.guard():
            if self._line.value.strip():
                draft = self._session.rules.draft(self._line.value)
                self._preview.say(repr(draft), "warning" if draft.unknown else "remark")
                self._button.disabled = not draft.changes
                self._button.description = "Apply the rest" if draft.unknown else "Apply"


class ClassPanel(Panel):
    """Three columns: the entries of one part of the rules, the chosen entry's form, and the curves and goals."""

    def __init__(self, session: Session, columns: Sequence[str] | None = None) -> None:
        super().__init__(session)
        notice = self.notice
        self._opened = session.opened
        catalogue = Catalogue(session, notice, "classes")
        self._catalogue = catalogue
        self._part = notice.on(styled(ui.Dropdown(), "part"), self._turn_to)
        self._drafts = Drafts(session, notice, self._choose_class)
        self._curves = Curves(notice, self.show, columns)
        self._goals = Goals()
        self.image = self._curves.image
        self._tables: dict[_CurvesKey, pd.DataFrame] = {}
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

    def _turn_to(self, part: str) -> None:
        self._catalogue.turn_to(self._catalogue.section if part in _FORMS else part)
        self.show()

    def _choose_class(self, name: str) -> None:
        self._part.value = "classes"
        self._catalogue.turn_to("classes")
        self._catalogue.chosen = name

    def _builds(self, rules: Ruleset) -> tuple[dict[str, Build], str | None]:
        """The builds to plot, and the one that shows the chosen class. It gets its own if no default build has it."""
        compiled = compiled_of(rules)
        builds = named_builds(rules)
        chosen = self._catalogue.chosen
        edits_classes = self._part.value not in _FORMS and self._catalogue.section == "classes"
        if not edits_classes or chosen not in compiled.spec.classes:
            return builds, None
        for name, build in builds.items():
            resolved = resolved_of(build)
            if chosen in resolved.path or chosen in resolved.subclasses.values():
                return builds, name
        own = rules.build(chosen, name=compiled.names.of("classes", chosen), sample=True, check=False)
        builds = named_builds([*builds.values(), own])
        return builds, list(builds)[-1]

    def _curve_table(self, rules: Ruleset) -> pd.DataFrame:
        """The builds' curves. The trial of an edit has usually worked them out already."""
        session = self.session
        builds, _ = self._builds(rules)
        # The saved curves go behind the edited ones, so the edited rules choose the stats for both.
        wanted = self._curves.stats(session.rules if rules is session.saved else rules)
        known = compiled_of(rules).stats
        key = _CurvesKey(rules, tuple(builds), tuple(stat for stat in wanted if stat in known))
        if key not in self._tables:
            in_use = (session.saved, session.rules)
            self._tables = {old: table for old, table in self._tables.items() if old.rules in in_use}
            self._tables[key] = compare(builds, key.stats)
        return self._tables[key]

    def trial(self, rules: Ruleset) -> None:
        self._curve_table(rules)

    def _curves_to_draw(self) -> tuple[pd.DataFrame, pd.DataFrame | None, str | None]:
        """The curves, the saved ones to put behind them, and the name of the one to stress."""
        session = self.session
        baseline = None
        with suppress(Error):  # the saved version may be the broken one
            baseline = self._curve_table(session.saved)
        table = self._curve_table(session.rules)
        _, stressed = self._builds(session.rules)
        return table, baseline, stressed

    def _offer_parts(self) -> str:
        """List the parts of the rules, in the game's own word for a class, and return the chosen one."""
        names = compiled_of(self.session.rules).names
        titles = {"classes": names.class_plural, "class settings": f"{names.class_word} settings"}
        options = [(titled(titles.get(part, part)), part) for part in _PARTS]
        chosen: str = offer(self._part, options, self._part.value)
        return chosen

    def _show_form(self, part: str) -> None:
        if part not in self._forms:
            self._forms[part] = Form(self.session, self.notice, RulesetSpec, _FORMS[part])
        self._forms[part].show(())
        self._page.children = [self._forms[part].widget]

    def show(self) -> None:
        rules = self.session.rules
        catalogue = self._catalogue
        if self.session.opened is not self._opened:
            self._opened = self.session.opened
            self._curves.forget()
        part = self._offer_parts()
        catalogue.settle()
        self._curves.show(rules, self._curves_to_draw)
        is_list = part not in _FORMS
        for widget in (self._buttons, catalogue.listing, catalogue.form):
            reveal(widget, is_list)
        reveal(self._page, not is_list)
        flag(self._columns, "three", is_list)
        if is_list:
            catalogue.show()
        else:
            self._show_form(part)
        self._drafts.show()
        self._goals.show(rules)
