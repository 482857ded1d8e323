"""The Builds panel: a character level by level, its sheet, and the builds pinned beside it."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

import ipywidgets as ui
import pandas as pd

from rpglab.analysis.compare import compare
from rpglab.engine import Build, Sheet, build_from, compiled_of, named_builds, state_of
from rpglab.errors import Error
from rpglab.markup import escaped
from rpglab.widgets.controls.basics import box, html, labelled, make, offer, reveal
from rpglab.widgets.controls.notices import Dialogue, Notice
from rpglab.widgets.panels.build_choices import ChoiceRows
from rpglab.widgets.panels.character import CharacterPanel
from rpglab.widgets.panels.charts import Curves
from rpglab.widgets.panels.goals import illegal_html
from rpglab.widgets.panels.levels import LevelControls
from rpglab.widgets.panels.pins import Pins
from rpglab.widgets.panels.scores import Scores
from rpglab.widgets.work.characters import same_choices, title_of
from rpglab.widgets.work.session import Session


def _sheet_html(build: Build, sheet: Sheet) -> str:
    compiled = compiled_of(build)
    if compiled.spec.class_rules.required and not build.path:
        # Such a sheet would open with an error, before the user has done anything.
        return f"<small>Take a first {escaped(compiled.names.class_word)} to see the sheet.</small>"
    return sheet._repr_html_()


class BuildPanel(CharacterPanel):
    """The character's choices, beside either its sheet or its curves."""

    def __init__(self, session: Session, dialogue: Dialogue) -> None:
        super().__init__(session, dialogue)
        self._opened = session.opened
        self._levels = LevelControls(self)
        self._scores = Scores(self)
        self._choices = ChoiceRows(self)

        self._sheet = html("sheet")
        self._explanation = html("explanation")
        self._explained = dialogue.on(make(ui.Dropdown), lambda _: self._explain(session.build))

        self._pins = Pins(self)
        self._curves = Curves(dialogue, self.show)
        self.image = self._curves.image
        self._unplotted = Notice()
        self._illegal = html("illegal")

        self._view = dialogue.on(
            make(ui.ToggleButtons, "pages", options=["Sheet", "Curves"]), lambda _: self.show()
        )
        self._views = {
            "Sheet": box("stack", labelled("Explain", self._explained), self._explanation, self._sheet),
            "Curves": box(
                "stack", self._curves.widget, self._pins.widget, self._illegal, self._unplotted.widget
            ),
        }
        self.widget = box(
            "columns",
            box(
                "stack middle",
                self.top_line(dialogue.button("Pin to compare", self._pin, "primary")),
                *self._levels.widgets,
                *self._scores.widgets,
                self._choices.widget,
                self._levels.barred,
            ),
            box("stack result", self._view, self._trouble.widget, *self._views.values()),
        )

    def _pin(self) -> None:
        self._view.value = "Curves"
        try:
            self._pins.add()
        except Error:
            self.show()
            raise

    def _pinned_builds(self) -> list[Build]:
        """The pins besides the character. One that the rules cannot work out is named, and holds up no other."""
        step = self.session.step
        builds = []
        self._unplotted.say()
        for _, character in step.pins:
            try:
                build = build_from(step.rules, character)
                compare(build, self._curves.stats(step.rules))
            except Error as problem:
                self._unplotted.add(
                    f"{title_of(step.rules, character)} cannot be plotted.\n{problem}", "error"
                )
            else:
                if not same_choices(character, step.character):
                    builds.append(build)
        return builds

    def _explain(self, build: Build) -> None:
        stat = self._explained.value
        self._explanation.value = build.explain(stat)._repr_html_() if stat else ""
        reveal(self._explanation, stat)

    def _curves_to_draw(self, build: Build) -> tuple[pd.DataFrame, pd.DataFrame | None, str | None]:
        """The curves of the pins and the build, the same under the saved rules, and the name of the one to stress."""
        rules, saved = self.session.rules, self.session.saved
        stats = self._curves.stats(build.rules)
        others = self._pinned_builds()
        builds = named_builds([*others, build])
        self._illegal.value = illegal_html({name: each.problems for name, each in builds.items()})
        baseline = None
        if saved is not rules:
            with suppress(Error):  # the saved rules may lack a class that the build has
                as_saved = {
                    name: build_from(saved, state_of(each).character) for name, each in builds.items()
                }
                baseline = compare(as_saved, [stat for stat in stats if stat in compiled_of(saved).stats])
        stressed = list(builds)[-1] if others else None
        return compare(builds, stats), baseline, stressed

    def _draw(self) -> None:
        build = self.session.build
        self._curves.show(build.rules, partial(self._curves_to_draw, build))

    def show_build(self, build: Build) -> None:
        if self.session.opened is not self._opened:
            self._opened = self.session.opened
            self._curves.forget()
        # The choices come first: if the sheet cannot be worked out, they are the way to mend the character.
        self._levels.show(build)
        self._scores.offer_sample(build)
        self._choices.show(build)
        self._pins.show()

        sheet = build.sheet()
        self._sheet.value = _sheet_html(build, sheet)
        self._scores.show(build, sheet)
        stats = [("Choose a number on the sheet…", None), *self.named("stats", sheet)]
        offer(self._explained, stats, self._explained.value)
        self._explain(build)
        for title, view in self._views.items():
            reveal(view, title == self._view.value)
        if self._view.value == "Curves":
            self._draw()

    def still(self) -> bytes:
        # The curves are not kept up to date while the sheet is in view.
        with self._trouble.guard():
            self._draw()
        return super().still()
