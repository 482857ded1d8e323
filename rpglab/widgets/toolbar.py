"""Undo, redo, the unsaved changes, and saving and opening files."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as ui

from rpglab.analysis.changes.rule_changes import rule_changes
from rpglab.engine import compiled_of, load
from rpglab.errors import RulesetError
from rpglab.markup import escaped
from rpglab.schema.readers.layers import RulesetSource, bundled
from rpglab.text import counted
from rpglab.widgets.controls import (
    Buttons,
    Notice,
    Question,
    box,
    flag,
    heading,
    html,
    labelled,
    reveal,
    styled,
)
from rpglab.widgets.fields import text_of
from rpglab.widgets.hints import id_for
from rpglab.widgets.session import Session

_MOST_FILES = 40


def _cell(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False).replace('"', "") if isinstance(value, dict | list) else None
    return "<td>—</td>" if value is None else f"<td><code>{escaped(text or text_of(value))}</code></td>"


def _near(path: Path) -> str:
    return str(path.relative_to(here) if path.is_relative_to(here := Path.cwd().resolve()) else path)


class Opener:
    """Offers the bundled rulesets and the files in the working folder."""

    def __init__(self, notice: Notice, choose: Callable[[RulesetSource], None]) -> None:
        self._bundled, self._files = Buttons(notice, choose), Buttons(notice, choose)
        self._file_row = labelled("In this folder", self._files.widget)
        path = styled(ui.Text(placeholder="A file or a folder"), "code")

        def choose_typed() -> None:
            choose(path.value.strip())

        notice.on_enter(path, choose_typed)
        self.widget = box(
            "stack opener hidden",
            heading("Open a ruleset"),
            labelled("Bundled", self._bundled.widget),
            self._file_row,
            labelled("Elsewhere", path, notice.button("Open", choose_typed, "primary")),
            labelled("Or", notice.button("Start an empty one", lambda: choose({}))),
        )

    def show(self, shown: bool) -> None:
        reveal(self.widget, shown)
        if shown:
            paths = sorted(p for p in Path.cwd().glob("*") if p.suffix.lower() in (".yaml", ".yml", ".json"))
            self._bundled.show([(name, name) for name in bundled()])
            self._files.show([(path.name, path) for path in paths[:_MOST_FILES]])
            reveal(self._file_row, paths)


class Toolbar:
    def __init__(self, session: Session, notice: Notice, *, opens: bool) -> None:
        self._session, self._notice = session, notice
        self._opened: object = None
        self._listing = self._choosing = False
        self._name, self._changes = html("name"), html("changes hidden")
        self._undo = notice.button("Undo", session.undo)
        self._redo = notice.button("Redo", session.redo)
        self._count = notice.button("", self._toggle_changes, "link", "Show or hide the list")
        self._revert = notice.button("Revert", session.revert, tip="Go back to the saved version")
        self._file = styled(ui.Text(placeholder="The file to save to"), "code file")
        self._question = Question(notice)
        self._opener = Opener(notice, self._choose) if opens else None
        self._bar = box(
            "toolbar",
            self._name,
            self._count,
            self._undo,
            self._redo,
            self._revert,
            self._file,
            notice.button("Save", self._ask_to_save, "primary"),
            *([notice.button("Open…", self._toggle_opener)] if opens else []),
        )
        self.widget = box(
            "stack",
            self._bar,
            self._question.widget,
            self._changes,
            *([self._opener.widget] if self._opener else []),
        )

    def _toggle_changes(self) -> None:
        self._listing = not self._listing
        self.show()

    def _toggle_opener(self) -> None:
        self._choosing = not self._choosing
        self.show()

    def _ask_to_save(self) -> None:
        if not (file := self._file.value.strip()):
            raise RulesetError('Type the name of a file to save to, as in "my-rules.yaml".')
        if doubt := self._session.doubt(file):
            self._question.ask(f"{doubt} Write over it?", "Write over it", lambda _: self._save(file))
        else:
            self._save(file)

    def _save(self, file: str) -> None:
        path, refused = self._session.save(file), self._session.step.refused
        self._question.close()
        left = ", ".join(f"`{'.'.join(map(str, at))}`" for at in refused)
        self._notice.say(
            f"Saved {_near(path)}." + f" It lacks what was refused at {left}." * bool(refused),
            "warning" if refused else "remark",
        )

    def _choose(self, source: RulesetSource) -> None:
        if source == "":
            raise RulesetError("Type the name of a file or a folder first.")
        session, rules = self._session, load(source)
        if count := len(rule_changes(session.saved, session.rules)):
            text = f"Opening {rules.name} drops {counted(count, 'unsaved change')}."
            self._question.ask(text, "Drop and open", lambda _: session.open(rules))
        else:
            session.open(rules)

    def show(self) -> None:
        session = self._session
        if session.opened is not self._opened:
            self._opened, self._choosing = session.opened, False
            own = compiled_of(session.rules).document.own.path
            stem = own.stem if own else id_for(session.rules.name).replace("_", "-")
            self._file.value = _near(session.file) if session.file else f"my-{stem}.yaml"
            self._question.close()
        changes = rule_changes(session.saved, session.rules)
        reveal(self._bar, not session.is_blank)
        self._name.value = escaped(session.rules.name)
        self._undo.disabled, self._redo.disabled = not session.can_undo, not session.can_redo
        self._revert.disabled = not changes and not session.step.refused
        self._count.description = counted(len(changes), "unsaved change") if changes else "No unsaved changes"
        self._count.disabled = not changes
        flag(self._count, "lit", self._listing and changes)
        reveal(self._changes, self._listing and changes)
        if self._listing:
            rows = (
                f"<tr><td>{escaped(path)}</td>{_cell(old)}{_cell(new)}</tr>" for path, old, new in changes
            )
            self._changes.value = (
                f"<table><tr><th>Rule</th><th>Saved</th><th>Now</th></tr>{''.join(rows)}</table>"
            )
        if self._opener:
            self._opener.show(self._choosing or session.is_blank)
