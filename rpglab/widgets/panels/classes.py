"""The Classes panel: a form for a class, or for any other rule, beside the curves that it moves."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import ipywidgets as ui
import pandas as pd

from rpglab.analysis.compare import compare
from rpglab.audience import label_of
from rpglab.engine import (
    Build,
    EntityId,
    Ruleset,
    compiled_of,
    default_builds_by_entry,
    named_builds,
    resolved_of,
)
from rpglab.errors import Error
from rpglab.schema.models.ruleset import RulesetSpec
from rpglab.text import titled
from rpglab.widgets.controls.basics import Parts, box, flag, html, make, offer, reveal
from rpglab.widgets.controls.notices import Dialogue, Notice
from rpglab.widgets.controls.text_boxes import LineBox, text_box
from rpglab.widgets.forms.catalogue import Catalogue, marked
from rpglab.widgets.forms.groups import ModelForm
from rpglab.widgets.panels.charts import Curves
from rpglab.widgets.panels.goals import Goals
from rpglab.widgets.panels.panel import Panel
from rpglab.widgets.work.characters import entries_by_name
from rpglab.widgets.work.session import Session

# Parts of a ruleset that are one form, and not a list of entries.
_FORMS = {
    "class settings": ["class_rules", "learning"],
    "knobs": ["knobs"],
    "combat": ["combat"],
    "point_buy": ["point_buy"],
    "locales": ["locales"],
    "game": ["name", "description", "extends", "settings", "budgets"],
}
# All parts, in the order of the list that chooses among them. Those that are no form are a list of entries.
_PARTS = [
    *("classes", "class settings", "knobs", "stats", "tables", "abilities", "items", "peoples", "traits"),
    *("actions", "checks", "conditions", "estates", "builds", "combat", "enemies", "encounters", "goals"),
    *("point_buy", "functions", "suffixes", "phrases", "locales", "game"),
]


class _CurvesKey(NamedTuple):
    """All that a table of curves depends on, so that one table serves both an edit's trial and its plot."""

    rules: Ruleset
    builds: tuple[str, ...]
    stats: tuple[str, ...]


class ClassLine:
    """A class in one line, shown as a change before it is made."""

    def __init__(self, session: Session, dialogue: Dialogue, show_class: Callable[[str], None]) -> None:
        self._session = session
        self._show_class = show_class
        self._line = dialogue.on(text_box(LineBox, "draft"), session.type_class_line)
        self._button = dialogue.button("Apply", self._apply, "primary")
        self._preview = Notice()
        dialogue.on_enter(self._line, self._enter)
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
        step = session.step_with(draft.apply(partly=True))
        classes = [str(path[1]) for path in draft.changes if path[0] == "classes" and len(path) > 1]
        if classes:
            self._show_class(classes[0])
        session.class_line = ""
        session.commit(step, "the draft")

    def show(self) -> None:
        word = compiled_of(self._session.rules).names.class_word
        self._line.placeholder = f"One {word} in one line. Name: what it has, what else it has"
        self._line.value = self._session.class_line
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

    def __init__(self, session: Session, dialogue: Dialogue, columns: Sequence[str] | None = None) -> None:
        super().__init__(session, dialogue)
        self._opened = session.opened
        catalogue = Catalogue(session, dialogue, "classes")
        self._catalogue = catalogue
        self._part = dialogue.on(make(ui.Dropdown, "part"), self._turn_to)
        self._class_line = ClassLine(session, dialogue, self._choose_class)
        self._curves = Curves(dialogue, self.show, columns, self._choose_curve)
        self._goals = Goals(dialogue)
        self.image = self._curves.image
        self._plotted_builds: dict[str, Build] = {}
        self._tables: dict[_CurvesKey, pd.DataFrame] = {}
        self._page: Parts[str, ModelForm] = Parts(
            box("page form"), lambda part: ModelForm(session, dialogue, (), RulesetSpec, _FORMS[part])
        )
        self._columns = box(
            "columns three",
            box("stack list", box("line", self._part, catalogue.buttons), catalogue.listing),
            box("stack middle", catalogue.form, self._page.widget),
            box("stack result", self._curves.widget, self._goals.widget),
        )
        self.widget = box("stack", self._class_line.widget, self._columns)

    def _turn_to(self, part: str) -> None:
        self._catalogue.turn_to(self._catalogue.section if part in _FORMS else part)
        self.show()

    def choose(self, entry: EntityId) -> None:
        self._offer_parts()
        self._part.value = entry.section
        self._catalogue.turn_to(entry.section)
        self._catalogue.chosen = entry.id

    def _choose_class(self, name: str) -> None:
        self.choose(EntityId("classes", name))

    def _choose_curve(self, name: str) -> None:
        """Turn to the class or the named build that a curve stands for."""
        entry = entries_by_name(self.session.rules).get(name)
        if entry is not None:  # any other curve is the chosen class's own
            self.choose(entry)
            self.session.tell_watchers()

    def leave(self) -> None:
        self._goals.task.pause()

    def _builds(self, rules: Ruleset) -> tuple[dict[str, Build], str | None]:
        """The builds to plot, and the one that shows the chosen class. It gets its own if no default build has it."""
        compiled = compiled_of(rules)
        builds = named_builds(rules)
        chosen = self._catalogue.chosen
        for name, entry in zip(builds, default_builds_by_entry(rules), strict=True):
            if (entry.section, entry.id) == (self._part.value, chosen):
                return builds, name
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
        self._plotted_builds = {}
        table = self._curve_table(session.rules)
        self._plotted_builds, stressed = self._builds(session.rules)
        return table, baseline, stressed

    def _offer_parts(self) -> str:
        """List the parts of the rules, in the game's own word for a class, and return the chosen one."""
        names = compiled_of(self.session.rules).names
        titles = {"classes": names.class_plural, "class settings": f"{names.class_word} settings"}
        step = self.session.step
        options = []
        for part in _PARTS:
            has_draft = any(step.has_draft_in((key,)) for key in _FORMS.get(part, [part]))
            options.append(
                (marked(titled(titles[part]) if part in titles else label_of((part,)), has_draft), part)
            )
        chosen: str = offer(self._part, options, self._part.value)
        return chosen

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
        for widget in (catalogue.buttons, catalogue.listing, catalogue.form):
            reveal(widget, is_list)
        reveal(self._page.widget, not is_list)
        flag(self._columns, "three", is_list)
        for form in self._page.take([] if is_list else [part]):
            form.show()
        if is_list:
            catalogue.show()
        self._class_line.show()
        self._goals.show(rules, self._plotted_builds)
