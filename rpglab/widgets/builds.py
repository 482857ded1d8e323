"""The Builds panel: a character level by level, its sheet, and the builds pinned beside it."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

import ipywidgets as ui
import pandas as pd

from rpglab.analysis.compare import compare
from rpglab.engine import Build, Sheet, compiled_of, named_builds, state_of
from rpglab.errors import BuildError, Error
from rpglab.markup import escaped
from rpglab.widgets.build_choices import ChoiceRows, LevelControls, Scores
from rpglab.widgets.character import CharacterPanel, under_rules
from rpglab.widgets.charts import Curves
from rpglab.widgets.controls import Buttons, box, html, labelled, offer, reveal, styled
from rpglab.widgets.session import Session


def _same_choices(one: Build, other: Build) -> bool:
    return state_of(one).character == state_of(other).character


def _sheet_html(build: Build, sheet: Sheet) -> str:
    compiled = compiled_of(build)
    if compiled.spec.class_rules.required and not build.path:
        # Such a sheet would open with an error, before the user has done anything.
        return f"<small>Take a first {escaped(compiled.names.class_word)} to see the sheet.</small>"
    return sheet._repr_html_()


class BuildPanel(CharacterPanel):
    """The character's choices, beside either its sheet or its curves."""

    def __init__(self, session: Session, build: Build | None = None) -> None:
        super().__init__(session, build)
        notice = self.notice
        self._levels = LevelControls(self)
        self._scores = Scores(self)
        self._choices = ChoiceRows(self)

        self._sheet = html("sheet")
        self._explanation = html("explanation")
        self._explained = notice.on(ui.Dropdown(), lambda _: self._explain(self.current_build()))

        self._pins: list[Build] = []
        self._pin_buttons = Buttons(notice, self._unpin, "chips")
        self._curves = Curves(notice, self.show)
        self.image = self._curves.image

        self._view = notice.on(
            styled(ui.ToggleButtons(options=["Sheet", "Curves"]), "pages"), lambda _: self.show()
        )
        self._views = {
            "Sheet": box("stack", labelled("Explain", self._explained), self._explanation, self._sheet),
            "Curves": box("stack", self._pin_buttons.widget, self._curves.widget),
        }
        self.widget = box(
            "columns",
            box(
                "stack middle",
                box("line", self._starts.widget, notice.button("Pin to compare", self._pin, "primary")),
                self._trouble.widget,
                notice.widget,
                *self._levels.widgets,
                *self._scores.widgets,
                self._choices.widget,
            ),
            box("stack result", self._view, *self._views.values()),
        )

    def forget(self) -> None:
        self._pins = []
        self._curves.forget()

    def _pin(self) -> None:
        build = self.current_build()
        if any(_same_choices(pin, build) for pin in self._pins):
            raise BuildError("This build is pinned already. Change it, and the pinned one stays in the plot.")
        self._pins.append(build)
        self._view.value = "Curves"
        self.show()

    def _unpin(self, place: int) -> None:
        del self._pins[place]
        self.show()

    def _explain(self, build: Build) -> None:
        stat = self._explained.value
        self._explanation.value = build.explain(stat)._repr_html_() if stat else ""
        reveal(self._explanation, stat)

    def _curves_to_draw(self, build: Build) -> tuple[pd.DataFrame, pd.DataFrame | None, str | None]:
        """The curves of the pins and the build, the same under the saved rules, and the name of the one to stress."""
        rules, saved = self.session.rules, self.session.saved
        stats = self._curves.stats(build.rules)
        self._pins = [under_rules(pin, rules) for pin in self._pins]
        others = [pin for pin in self._pins if not _same_choices(pin, build)]
        builds = named_builds([*others, build])
        baseline = None
        if saved is not rules:
            with suppress(Error):  # the saved rules may lack a class that the build has
                as_saved = {name: under_rules(each, saved) for name, each in builds.items()}
                baseline = compare(as_saved, [stat for stat in stats if stat in compiled_of(saved).stats])
        stressed = list(builds)[-1] if others else None
        return compare(builds, stats), baseline, stressed

    def _draw(self) -> None:
        build = self.current_build()
        self._curves.show(build.rules, partial(self._curves_to_draw, build))

    def show_build(self, build: Build) -> None:
        # The choices come first: if the sheet cannot be worked out, they are the way to mend the character.
        self._levels.show(build)
        self._scores.offer_sample(build)
        self._choices.show(build)
        pins = [(f"{pin.name} ×", place) for place, pin in enumerate(self._pins)]
        self._pin_buttons.show(pins, tips=["Unpin"] * len(pins))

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
        self.notice.run(self._draw)
        return super().still()
