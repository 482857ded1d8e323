"""Takes tables, shows what they would become, and applies that as one edit."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

import ipywidgets as ui

from rpglab.engine import EntityId, Ruleset, compiled_of, load
from rpglab.errors import RulesetError, listed
from rpglab.exchange.spreadsheets.importing import work_out
from rpglab.markup import escaped
from rpglab.schema.readers.layers import bundled
from rpglab.text import first_of_many, titled
from rpglab.widgets.answers.imports import ImportPreview, import_preview
from rpglab.widgets.background.messages import Question
from rpglab.widgets.background.task import Task
from rpglab.widgets.controls.basics import (
    box,
    heading,
    html,
    labelled,
    make,
    message_html,
    offer,
    reveal,
)
from rpglab.widgets.controls.notices import Dialogue
from rpglab.widgets.importing.corrections import Corrections
from rpglab.widgets.importing.sources import TableSources
from rpglab.widgets.work.session import Session

# The choices for where the tables go, beside the names of the bundled rulesets.
_OPEN_GAME, _NEW_GAME = "the open game", "a new game"


def _import_message_html(kind: str, text: str) -> str:
    """The import's messages name its options, which here are controls."""
    text = re.sub(
        r"`(skip_rows|skip|key|kind|sheet|layout|growth|rename)`", lambda found: f"“{titled(found[1])}”", text
    )
    return message_html(kind, text)


class ImportScreen:
    def __init__(
        self,
        session: Session,
        dialogue: Dialogue,
        ask_before_leaving: Callable[[str, Callable[[], None]], None],
        close: Callable[[], None],
    ) -> None:
        """`ask_before_leaving` takes a ruleset's name, and what opens it."""
        self._session = session
        self._ask_before_leaving = ask_before_leaving
        self._close = close
        self._bases: dict[str, Ruleset] = {}
        self._can_apply = False
        self._sources = TableSources(session, dialogue, self._take_other_files)
        self._corrections = Corrections(dialogue, self.show)
        self._into = dialogue.on(make(ui.Dropdown), lambda _: self.show())
        self._messages = html("messages")
        self._task = Task(
            dialogue, "Reading the tables", self._show_preview, self._corrections.grid, self._messages
        )
        self._apply = dialogue.button("Apply", self._import, "primary")
        self._lead = html(
            "footnote", escaped("What each column would become is shown here, before anything changes.")
        )
        form = box(
            "stack",
            self._sources.widget,
            labelled("Into", self._into),
            self._corrections.options,
            labelled("", self._apply, dialogue.button("Cancel", self._leave)),
        )
        self.widget = box(
            "stack import hidden",
            heading("Import tables"),
            box("asking-beside", form, box("stack", self._lead, self._task.widget)),
        )

    def _take_other_files(self) -> None:
        """Corrections are kept while files are added or renewed, and go with the last file."""
        self._corrections.keep_to(self._sources.files)
        if not self._sources.files:
            self._corrections.clear()
        self.show()

    def _base(self) -> Ruleset:
        """The ruleset that the tables go into. For a new game it is empty."""
        choice = self._into.value
        if choice == _OPEN_GAME:
            return self._session.rules
        if choice not in self._bases:
            self._bases[choice] = load({} if choice == _NEW_GAME else choice)
        return self._bases[choice]

    def _show_preview(self, preview: ImportPreview) -> None:
        base = self._base()
        self._corrections.show(
            preview.tables, [compiled_of(base).names.of("stats", stat) for stat in base.stats]
        )
        self._messages.value = "".join(
            [
                _import_message_html("error", listed(preview.problems) if preview.problems else ""),
                _import_message_html("warning", "\n".join(preview.warnings)),
                _import_message_html("remark", "\n".join(preview.remarks)),
            ]
        )
        self._can_apply = not preview.problems
        self._apply.disabled = not self._can_apply

    def _import(self) -> None:
        is_new = self._into.value == _NEW_GAME
        base = self._base()
        outcome = work_out(
            self._sources.files, **(self._corrections.keywords | {"into": None if is_new else base})
        )
        if outcome.rules is None:
            raise RulesetError(listed(outcome.problems))
        rules = outcome.rules
        if is_new:
            # As an edit of an empty game, the import is unsaved work like any other.
            base = load({"name": rules.name})
            rules = base.edit(compiled_of(rules).document.data)
        finish = partial(self._finish, base, rules, outcome.closing_notes)
        if self._into.value == _OPEN_GAME:
            finish()
        else:
            self._ask_before_leaving(rules.name, finish)

    def _finish(self, base: Ruleset, rules: Ruleset, notes: list[str]) -> None:
        session = self._session
        names = first_of_many([path.name for path in self._sources.files])
        if base is not session.rules:
            session.open(base)
        step = session.step_with(rules)
        self._leave()
        session.remark("\n".join([f"Imported {names}. Press Save to keep it.", *notes]))
        session.commit(step, f"the import of {names}")
        new_classes = [name for name in rules.classes if name not in base.classes]
        if new_classes:
            session.go_to("Classes", EntityId("classes", new_classes[0]))

    def _leave(self) -> None:
        self._sources.clear()
        self._corrections.clear()
        self._task.forget()
        offer(self._into, [])
        self._close()

    def show(self) -> None:
        session = self._session
        here = [] if session.is_blank else [(f"{session.rules.name}, which is open", _OPEN_GAME)]
        others = [(f"A game that extends {name}", name) for name in bundled()]
        offer(self._into, [*here, ("A new game", _NEW_GAME), *others], self._into.value)
        self._sources.show()
        files = self._sources.files
        reveal(self._corrections.options, files)
        reveal(self._lead, not files)
        if files:
            arguments = files, self._corrections.keywords, self._into.value == _NEW_GAME
            self._task.follow(Question(import_preview, self._base(), arguments))
        else:
            self._task.forget()
        self._apply.disabled = not (self._task.is_fresh and self._can_apply)
