"""The strongest builds for a stat, each of which opens in the Builds tab."""

from __future__ import annotations

from functools import partial

import ipywidgets as ui

from rpglab.analysis.key_stats import studio_stats
from rpglab.engine import Ruleset, compiled_of
from rpglab.errors import Error
from rpglab.markup import escaped
from rpglab.widgets.answers.search import FoundBuild, FoundBuilds, strongest_builds
from rpglab.widgets.background.messages import Question
from rpglab.widgets.background.task import Task
from rpglab.widgets.controls.basics import Options, Parts, Widget, box, html, labelled, make, offer, reveal
from rpglab.widgets.controls.choosers import level_options
from rpglab.widgets.controls.notices import Dialogue
from rpglab.widgets.controls.text_boxes import LineBox, text_box
from rpglab.widgets.panels.balance.verdict import note_html
from rpglab.widgets.panels.pages import Page
from rpglab.widgets.work.renames import RenameFollower
from rpglab.widgets.work.session import Session


def _stat_options(rules: Ruleset) -> Options:
    """Those that say the most about strength come first."""
    compiled = compiled_of(rules)
    bound = [name for name, stat in compiled.stats.items() if stat.entry.binds == "attack"]
    stats = dict.fromkeys([*compiled.growth.judged_by, *bound, *studio_stats(rules, 3), *rules.stats])
    options: list[tuple[str, str | None]] = [(compiled.names.of("stats", stat), stat) for stat in stats]
    return [("Mean chance of success", None), *options] if compiled.spec.actions else options


class SearchPage(Page):
    def __init__(self, session: Session, dialogue: Dialogue) -> None:
        self._session = session
        self._dialogue = dialogue
        self._found: tuple[FoundBuild, ...] = ()
        self._stat, self._level, self._include = (
            dialogue.on(make(ui.Dropdown), self._keep_up) for _ in range(3)
        )
        self._where = dialogue.on(
            text_box(LineBox, "code", placeholder="Optional, such as hp >= 80"), self._keep_up
        )
        dialogue.on_enter(self._where, self._search)
        self._level_row = labelled("At level", self._level)
        self._include_row = labelled("With", self._include)
        self._renames = RenameFollower()
        self._heading = html("heading")
        self._lines: Parts[tuple[int, str, str, str], Widget] = Parts(box("stack leads"), self._make_line)
        self._note = html("footnote")
        self._task = Task(
            dialogue, "Searching", self._show_found, self._heading, self._lines.widget, self._note
        )
        self.started = [self._task]
        form = box(
            "stack",
            html("", "What is the most that a player can get out of these rules?"),
            labelled("The best", self._stat),
            self._level_row,
            self._include_row,
            labelled("Only if", self._where),
            labelled("", dialogue.button("Search", self._search, "primary")),
        )
        self.widget = box("asking-beside", form, self._task.widget)

    def _question(self) -> Question:
        choices = self._stat.value, self._level.value, self._include.value, self._where.value.strip()
        return Question(strongest_builds, self._session.rules, choices)

    def _keep_up(self, _: object = None) -> None:
        self._task.keep_up(self._question())

    def _search(self) -> None:
        if not self._stat.options:
            raise Error("This game has no stat to search by yet. Add one under Stats, in the Classes tab.")
        self._task.start(self._question())

    def _open(self, place: int) -> None:
        found = self._found[place]
        self._session.take_up(found.character, f"opening {found.name}")
        self._session.go_to("Builds", None)

    def _make_line(self, key: tuple[int, str, str, str]) -> Widget:
        place, name, value, choices = key
        return box(
            "line finding",
            html("figure", escaped(value)),
            html("grow", f"<b>{escaped(name)}</b><br><small>{escaped(choices)}</small>"),
            self._dialogue.button("Open", partial(self._open, place), "link", f"Open {name} in Builds"),
        )

    def _show_found(self, found: FoundBuilds) -> None:
        self._found = found.builds
        self._heading.value = escaped(found.heading if found.builds else found.note)
        self._lines.take(
            (place, each.name, each.value, each.choices) for place, each in enumerate(found.builds)
        )
        self._note.value = note_html(found.note if found.builds else "")

    def forget(self) -> None:
        super().forget()
        for chooser in (self._stat, self._level, self._include):
            offer(chooser, [])
        self._where.value = ""
        self._renames = RenameFollower()

    def show(self) -> None:
        rules = self._session.rules
        compiled = compiled_of(rules)
        top = compiled.classes.top_level()
        follow = self._renames.catch_up(rules)
        stat, include = self._stat.value, self._include.value
        offer(self._stat, _stat_options(rules), stat and follow("stats", stat))
        # Most play is in the middle levels, and a search there is quicker.
        offer(self._level, level_options(top), self._level.value or top // 2 + 1)
        classes = [(compiled.names.of("classes", name), name) for name in rules.classes]
        offer(
            self._include,
            [(f"Any {compiled.names.class_word}", None), *classes],
            include and follow("classes", include),
        )
        reveal(self._level_row, top > 1)
        reveal(self._include_row, len(classes) > 1)
        self._keep_up()
