"""Undo, redo, the unsaved changes, and saving and opening files."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import ipywidgets as ui

from rpglab.analysis.changes.rule_changes import RuleChange, rule_changes
from rpglab.engine import Ruleset, compiled_of, load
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
from rpglab.widgets.forms.fields import text_of
from rpglab.widgets.forms.hints import id_for
from rpglab.widgets.session import Session, dotted

_MOST_FILES = 40
_SUFFIXES = (".yaml", ".yml", ".json")


def _value_text(value: Any) -> str:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False).replace('"', "")
    return text_of(value)


def _cell(value: Any) -> str:
    return "<td>—</td>" if value is None else f"<td><code>{escaped(_value_text(value))}</code></td>"


def _changes_html(changes: Iterable[RuleChange]) -> str:
    rows = "".join(f"<tr><td>{escaped(path)}</td>{_cell(old)}{_cell(new)}</tr>" for path, old, new in changes)
    return f"<table><tr><th>Rule</th><th>Saved</th><th>Now</th></tr>{rows}</table>"


def _short_path(path: Path) -> str:
    """A path from the working folder, if it is inside that."""
    here = Path.cwd().resolve()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


class Opener:
    """Offers the bundled rulesets and the files in the working folder."""

    def __init__(self, notice: Notice, choose: Callable[[RulesetSource], None]) -> None:
        self._bundled = Buttons(notice, choose)
        self._files = Buttons(notice, choose)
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
            paths = sorted(path for path in Path.cwd().glob("*") if path.suffix.lower() in _SUFFIXES)
            self._bundled.show([(name, name) for name in bundled()])
            self._files.show([(path.name, path) for path in paths[:_MOST_FILES]])
            reveal(self._file_row, paths)


class Toolbar:
    """The bar above the panels, and what unfolds beneath it: a question, the unsaved changes and the opener."""

    def __init__(self, session: Session, notice: Notice, *, opens: bool) -> None:
        self._session = session
        self._notice = notice
        self._opened: Ruleset | None = None
        self._shows_changes = False
        self._shows_opener = False
        self._name = html("name")
        self._changes = html("changes hidden")
        self._undo = notice.button("Undo", session.undo)
        self._redo = notice.button("Redo", session.redo)
        self._count = notice.button("", self._toggle_changes, "link", "Show or hide the list")
        self._revert = notice.button("Revert", session.revert, tip="Go back to the saved version")
        self._file = styled(ui.Text(placeholder="The file to save to"), "code file")
        self._question = Question(notice)
        self._bar = box(
            "toolbar",
            self._name,
            self._count,
            self._undo,
            self._redo,
            self._revert,
            self._file,
            notice.button("Save", self._ask_to_save, "primary"),
        )
        self.widget = box("stack", self._bar, self._question.widget, self._changes)
        self._opener = Opener(notice, self._ask_to_open) if opens else None
        if self._opener:
            self._bar.children += (notice.button("Open…", self._toggle_opener),)
            self.widget.children += (self._opener.widget,)

    def _toggle_changes(self) -> None:
        self._shows_changes = not self._shows_changes
        self.show()

    def _toggle_opener(self) -> None:
        self._shows_opener = not self._shows_opener
        self.show()

    def _ask_to_save(self) -> None:
        file = self._file.value.strip()
        if not file:
            raise RulesetError('Type the name of a file to save to, as in "my-rules.yaml".')
        if doubt := self._session.doubt(file):
            self._question.ask(f"{doubt} Write over it?", "Write over it", lambda _: self._save(file))
        else:
            self._save(file)

    def _save(self, file: str) -> None:
        path = self._session.save(file)
        self._question.close()
        saved = f"Saved {_short_path(path)}."
        if refused := self._session.step.refused:
            places = ", ".join(f"`{dotted(unit)}`" for unit in refused)
            self._notice.say(f"{saved} It lacks what was refused at {places}.", "warning")
        else:
            self._notice.say(saved, "remark")

    def _ask_to_open(self, source: RulesetSource) -> None:
        if source == "":
            raise RulesetError("Type the name of a file or a folder first.")
        session = self._session
        rules = load(source)
        if changes := rule_changes(session.saved, session.rules):
            text = f"Opening {rules.name} drops {counted(len(changes), 'unsaved change')}."
            self._question.ask(text, "Drop and open", lambda _: session.open(rules))
        else:
            session.open(rules)

    def _suggested_file(self) -> str:
        """The user's own file; or else a new name, since a bundled ruleset or a pack is not written over."""
        session = self._session
        if session.file:
            return _short_path(session.file)
        source = compiled_of(session.rules).document.own.path
        stem = source.stem if source else id_for(session.rules.name).replace("_", "-")
        return f"my-{stem}.yaml"

    def show(self) -> None:
        session = self._session
        if session.opened is not self._opened:
            self._opened = session.opened
            self._shows_opener = False
            self._file.value = self._suggested_file()
            self._question.close()
        changes = rule_changes(session.saved, session.rules)
        reveal(self._bar, not session.is_blank)
        self._name.value = escaped(session.rules.name)
        self._undo.disabled = not session.can_undo
        self._redo.disabled = not session.can_redo
        self._revert.disabled = not changes and not session.step.refused
        self._count.description = counted(len(changes), "unsaved change") if changes else "No unsaved changes"
        self._count.disabled = not changes
        flag(self._count, "lit", self._shows_changes and changes)
        reveal(self._changes, self._shows_changes and changes)
        if self._shows_changes:
            self._changes.value = _changes_html(changes)
        if self._opener:
            self._opener.show(self._shows_opener or session.is_blank)
