"""Opening a ruleset, and taking up the unsaved work that another editor left."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from rpglab.engine import load
from rpglab.errors import RulesetError
from rpglab.markup import escaped
from rpglab.schema.readers.layers import RulesetSource, bundled
from rpglab.widgets.controls.basics import Parts, Widget, box, heading, html, labelled, reveal
from rpglab.widgets.controls.choosers import Buttons
from rpglab.widgets.controls.notices import Dialogue
from rpglab.widgets.controls.text_boxes import LineBox, text_box
from rpglab.widgets.importing.screen import ImportScreen
from rpglab.widgets.work.journal import LeftWork
from rpglab.widgets.work.session import Session

_MOST_FILES = 40
_MOST_OFFERS = 5
_SUFFIXES = (".yaml", ".yml", ".json")


def _ask_before_leaving(session: Session, dialogue: Dialogue, name: str, leave: Callable[[], None]) -> None:
    """Go over to other rules, but ask first if that drops anything."""
    if session.unsaved.total:
        text = f"Opening {name} drops what is not saved: {session.unsaved.summary()}."
        dialogue.ask(text, {"Drop and open": leave})
    else:
        leave()


class Opener:
    """Offers the bundled rulesets, the files in the working folder, and the Import screen."""

    def __init__(self, session: Session, dialogue: Dialogue) -> None:
        self._session = session
        self._dialogue = dialogue
        self._bundled = Buttons(dialogue, self._open)
        self._files = Buttons(dialogue, self._open)
        self._file_row = labelled("In this folder", self._files.widget)
        self._path = text_box(LineBox, "code", placeholder="A file or a folder")
        dialogue.on_enter(self._path, self._open_typed)
        self.widget = box(
            "stack opener hidden",
            heading("Open a ruleset"),
            labelled("Bundled", self._bundled.widget),
            self._file_row,
            labelled("Elsewhere", self._path, dialogue.button("Open", self._open_typed, "primary")),
            labelled(
                "Or",
                dialogue.button("Import tables…", partial(self._set_importing, True)),
                dialogue.button("Start an empty one", lambda: self._open({})),
            ),
        )
        self.is_importing = False
        ask = partial(_ask_before_leaving, session, dialogue)
        self.importer = ImportScreen(session, dialogue, ask, partial(self._set_importing, False))

    def _set_importing(self, is_importing: bool) -> None:
        self.is_importing = is_importing
        self._session.tell_watchers()

    def _open_typed(self) -> None:
        if not self._path.value.strip():
            raise RulesetError("Type the name of a file or a folder first.")
        self._open(self._path.value.strip())

    def _open(self, source: RulesetSource) -> None:
        rules = load(source)
        _ask_before_leaving(self._session, self._dialogue, rules.name, partial(self._session.open, rules))

    def show(self, shown: bool) -> None:
        reveal(self.importer.widget, self.is_importing)
        if self.is_importing:
            self.importer.show()
        reveal(self.widget, shown and not self.is_importing)
        if shown:
            paths = sorted(path for path in Path.cwd().glob("*") if path.suffix.lower() in _SUFFIXES)
            self._bundled.show([(name, name) for name in bundled()])
            self._files.show([(path.name, path) for path in paths[:_MOST_FILES]])
            reveal(self._file_row, paths)


class Offers:
    """A line for each journal that another editor has left, with which to restore or discard its work."""

    def __init__(self, session: Session, dialogue: Dialogue) -> None:
        self._session = session
        self._dialogue = dialogue
        self._of_any_rules = False
        self._found: dict[Path, LeftWork] = {}
        self._lines = Parts(box("stack offers hidden"), self._make_line)
        self.widget = self._lines.widget

    def _make_line(self, file: Path) -> Widget:
        work = self._found[file]
        record = work.record
        where = f" <small>{escaped(record.source.path.name)}</small>" if record.source.path else ""
        text = f"Unsaved work on <b>{escaped(record.name)}</b>{where}, from {work.written:%Y-%m-%d %H:%M}"
        return box(
            "line",
            html("grow", f"{text}: {escaped(record.summary)}."),
            self._dialogue.button("Restore", partial(self._ask_to_restore, file), "primary"),
            self._dialogue.button("Discard…", partial(self._ask_to_discard, work)),
        )

    def _ask_to_restore(self, file: Path) -> None:
        self._look_again()  # Its editor may still be open, and have gone on.
        if file not in self._found:
            raise RulesetError("That work has since been saved, restored or discarded in another tab.")
        work = self._found[file]
        if self._session.is_open(work.record.source):
            self._restore(work)
        else:
            _ask_before_leaving(self._session, self._dialogue, work.record.name, partial(self._restore, work))

    def _restore(self, work: LeftWork) -> None:
        self._session.restore(work)
        self._dialogue.add(f"Restored {work.record.summary}. None of it is saved yet.")
        path = work.record.source.path
        if path and path.stat().st_mtime > work.written.timestamp():
            self._dialogue.add(
                f"{path.name} has changed since. Look over the unsaved changes before you save.", "warning"
            )
        self._look_again()

    def _ask_to_discard(self, work: LeftWork) -> None:
        def discard() -> None:
            work.file.unlink(missing_ok=True)
            self._look_again()

        self._dialogue.ask(f"Discard {work.record.summary} for good?", {"Discard": discard})

    def _look_again(self) -> None:
        self.look(of_any_rules=self._of_any_rules)

    def look(self, *, of_any_rules: bool) -> None:
        """Read the journals. This is not done at each edit, or a line could come and move the panel."""
        self._of_any_rules = of_any_rules
        self._found = {work.file: work for work in self._session.left_work(of_any_rules=of_any_rules)}
        self._lines.take(list(self._found)[:_MOST_OFFERS])
        reveal(self.widget, self._found)
