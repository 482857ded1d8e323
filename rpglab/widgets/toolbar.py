"""Undo, redo, the count of unsaved changes, and saving."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from rpglab.audience import place_words
from rpglab.engine import Ruleset, compiled_of
from rpglab.errors import OverwriteError
from rpglab.markup import escaped
from rpglab.text import counted, joined
from rpglab.widgets.controls.basics import box, flag, html, reveal
from rpglab.widgets.controls.notices import Dialogue
from rpglab.widgets.controls.text_boxes import LineBox, text_box
from rpglab.widgets.opener import Offers, Opener
from rpglab.widgets.unsaved_list import unsaved_html
from rpglab.widgets.work.characters import title_of
from rpglab.widgets.work.ids import id_for
from rpglab.widgets.work.own_file import copy_beside, typed_destination
from rpglab.widgets.work.session import Session


def _short_path(path: Path) -> str:
    """A path from the working folder, if it is inside that."""
    here = Path.cwd().resolve()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


class Toolbar:
    """The bar above the panels, and what unfolds beneath it: the unsaved changes, work to restore, and the opener."""

    def __init__(self, session: Session, dialogue: Dialogue, *, opens: bool) -> None:
        self._session = session
        self._dialogue = dialogue
        self._opened: Ruleset | None = None
        self._shows_changes = False
        self._shows_opener = False
        self._name = html("name")
        self._changes = html("changes hidden")
        self._undo = dialogue.button("Undo", session.undo, "repeats")
        self._redo = dialogue.button("Redo", session.redo, "repeats")
        self._count = dialogue.button("", self._toggle_changes, "link count", "Show or hide the list")
        self._revert = dialogue.button("Revert", session.revert, tip="Go back to the saved version")
        self._file = text_box(LineBox, "code file", placeholder="The file to save to")
        # An open question is about the name that was there before.
        dialogue.on(self._file, lambda _: dialogue.close_question())
        dialogue.on_enter(self._file, self._save_as_typed)
        save = dialogue.button("Save", self._save_as_typed, "primary")
        self.widget = box(
            "toolbar", self._name, self._count, self._undo, self._redo, self._revert, self._file, save
        )
        self._offers = Offers(session, dialogue)
        self.unfolding = box("stack unfolding", self._changes, self._offers.widget)
        self._opener = Opener(session, dialogue) if opens else None
        if self._opener:
            self.widget.children += (dialogue.button("Open…", self._toggle_opener),)
            self.unfolding.children += (self._opener.widget, self._opener.importer.widget)

    @property
    def is_importing(self) -> bool:
        """Whether the Import screen has taken the place of the panels."""
        return bool(self._opener and self._opener.is_importing)

    def _toggle_changes(self) -> None:
        self._shows_changes = not self._shows_changes
        self.show()

    def _toggle_opener(self) -> None:
        self._shows_opener = not self._shows_opener
        self._offers.look(of_any_rules=self._shows_opener)
        self.show()

    def _save_as_typed(self) -> None:
        self._save(typed_destination(self._file.value))

    def _save(self, path: Path, *, overwrite: bool = False) -> None:
        try:
            self._session.save(path, overwrite=overwrite)
        except OverwriteError as doubt:
            copy = copy_beside(path)
            answers = {
                "Save a copy": partial(self._save, copy),
                "Write over it": partial(self._save, path, overwrite=True),
            }
            self._dialogue.ask(f"{doubt.reason} A copy would be called {copy.name}.", answers)
        else:
            self._file.value = _short_path(path)
            self._say_what_was_saved(path)

    def _say_what_was_saved(self, path: Path) -> None:
        session = self._session
        left = session.unsaved
        self._dialogue.add(f"Saved {_short_path(path)}.")
        drafts = [place_words(draft.field) for draft in left.drafts.values()]
        if left.class_line:
            drafts.append("Draft")
        if drafts:
            self._dialogue.add(f"It lacks what is still unfinished in {joined(drafts)}.", "warning")
        if left.characters:
            names = joined(title_of(session.rules, character) for character in left.characters)
            which = "it as a named build" if len(left.characters) == 1 else "them as named builds"
            keep = {"Keep and save": partial(self._keep_and_save, path)}
            self._dialogue.ask(f"The file does not have {names} yet. Keep {which}?", keep, "Not now")

    def _keep_and_save(self, path: Path) -> None:
        self._session.keep(self._session.unsaved.characters)
        self._save(path)

    def _suggested_file(self) -> str:
        """The user's own file; or else a new name, since a bundled ruleset or a pack is not written over."""
        session = self._session
        if session.file.path:
            return _short_path(session.file.path)
        source = compiled_of(session.rules).document.own.path
        stem = source.stem if source else id_for(session.rules.name).replace("_", "-")
        return f"my-{stem}.yaml"

    def show(self) -> None:
        session = self._session
        if session.opened is not self._opened:
            self._opened = session.opened
            self._shows_opener = False
            self._file.value = self._suggested_file()
            self._offers.look(of_any_rules=session.is_blank)
        unsaved = session.unsaved.total
        reveal(self.widget, not session.is_blank)
        self._name.value = escaped(session.rules.name)
        self._undo.disabled = not session.can_undo
        self._redo.disabled = not session.can_redo
        self._revert.disabled = not session.can_revert
        self._count.description = counted(unsaved, "unsaved change") if unsaved else "No unsaved changes"
        # An open list stays open, even when it is empty: closing it would move the panel.
        self._count.disabled = not (unsaved or self._shows_changes)
        flag(self._count, "lit", self._shows_changes)
        reveal(self._changes, self._shows_changes)
        if self._shows_changes:
            self._changes.value = unsaved_html(session)
        if self._opener:
            self._shows_opener = self._shows_opener and not self.is_importing
            self._opener.show(self._shows_opener or session.is_blank)
