"""One ruleset being edited: its history, the edits that it refused, and its file. There are no widgets here."""

from __future__ import annotations

import copy
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from rpglab.engine import Ruleset, compiled_of, load
from rpglab.errors import Error, RulesetWarning
from rpglab.schema.readers.files import read_text
from rpglab.schema.readers.layers import shipped
from rpglab.schema.readers.shapes import KeyPath, matching
from rpglab.schema.save import destination_path

MAX_UNDO = 200
PAUSE = 3.0
"""Edits to one field with fewer seconds between them undo as one."""


class Note(NamedTuple):
    text: str
    refused: bool


class EditStep:
    """What the panels show. A refused edit is a step too, so that it stays in its field and can be undone."""

    def __init__(
        self,
        rules: Ruleset,
        refused: Mapping[KeyPath, Any] | None = None,
        notes: Mapping[KeyPath, Note] | None = None,
    ) -> None:
        self.refused, self.notes = refused or {}, notes or {}
        self._rules: Ruleset | None = rules
        self._document, self._reported = compiled_of(rules).document, compiled_of(rules).warnings.given

    @property
    def rules(self) -> Ruleset:
        self._rules = self._rules or Ruleset(self._document, self._reported)
        return self._rules

    def shelve(self) -> None:
        """Keep only the data, which steps mostly share. A compiled ruleset takes megabytes."""
        self._rules = None


@contextmanager
def noted_warnings() -> Iterator[list[str]]:
    """Collects ruleset warnings, which would otherwise go to a log that nobody reads."""
    texts: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RulesetWarning)
        yield texts
    texts += [str(each.message) for each in caught if issubclass(each.category, RulesetWarning)]


class Session:
    def __init__(self, rules: Ruleset | None) -> None:
        self.watchers: list[Callable[[], None]] = []
        # Works out what the open panel shows. An edit that loads, but makes this fail, is refused.
        self.trial: Callable[[Ruleset], object] = lambda rules: None
        self.open(rules)

    def open(self, rules: Ruleset | None) -> None:
        self.is_blank = rules is None  # nothing has been opened yet
        self.opened = self.saved = rules = rules or load({})
        self._steps, self._at = [EditStep(rules)], 0
        self._run: tuple[KeyPath, float] | None = None
        own = compiled_of(rules).document.own
        ours = own.path and own.text is not None and shipped("rulesets") not in own.path.parents
        self.file: Path | None = own.path if ours else None
        self._file_text = own.text
        self.tell()

    @property
    def step(self) -> EditStep:
        return self._steps[self._at]

    @property
    def rules(self) -> Ruleset:
        return self.step.rules

    @property
    def can_undo(self) -> bool:
        return self._at > 0

    @property
    def can_redo(self) -> bool:
        return self._at < len(self._steps) - 1

    def typed(self, path: KeyPath) -> Any:
        """What a field holds: the ruleset's value, or the one that was refused."""
        refused = self.step.refused
        unit = self._refused_unit(path)
        value = refused[unit] if unit else compiled_of(self.rules).document.data
        for key in path[len(unit) :]:
            value = _inside(value, key)
        below = {at[-1]: typed for at, typed in refused.items() if at[:-1] == path}
        return (value or {}) | below if below else value

    def put(self, path: KeyPath, value: Any) -> None:
        """One field's edit; None deletes. A refusal becomes a note on that field, and the rules stay as they were."""
        # An entry of a list may be incomplete for a while, so a list is accepted or refused whole.
        first_index = next((i for i, key in enumerate(path) if isinstance(key, int)), len(path))
        unit = self._refused_unit(path) or path[:first_index]
        whole = _with(copy.deepcopy(self.typed(unit)), path[len(unit) :], value)
        removes_entry = value is None and isinstance(path[-1], int)
        now = time.monotonic()
        continues = self._run is not None and self._run[0] == path and now - self._run[1] < PAUSE
        # A warning is given only once, so each keystroke starts from the rules before the first.
        base = self._steps[self._at - continues]
        refused = {at: typed for at, typed in base.refused.items() if at[: len(unit)] != unit}
        notes = {at: note for at, note in base.notes.items() if note.refused and at[: len(unit)] != unit}
        place = path[:-1] if removes_entry else path
        try:
            rules, remarks = self._edited(base.rules, unit, whole)
        except Error as problem:
            step = EditStep(self.rules, refused | {unit: whole}, notes | {place: _note(problem, path)})
        else:
            step = self._retried(rules, refused, notes | {place: _note(remarks, path)})
        self._at -= continues
        self._push(step, run=None if removes_entry else (path, now))

    def apply(self, rules: Ruleset) -> None:
        """An edit made with a button, such as a new class. A refusal is raised."""
        self._try(rules, self.trial)

        def stands(path: KeyPath) -> bool:
            return rules.get(path[:2]) is not None or self.rules.get(path[:2]) is None

        refused = {at: typed for at, typed in self.step.refused.items() if stands(at)}
        notes = {at: note for at, note in self.step.notes.items() if note.refused and stands(at)}
        self._push(self._retried(rules, refused, notes))

    def undo(self) -> None:
        self._go(self._at - self.can_undo)

    def redo(self) -> None:
        self._go(self._at + self.can_redo)

    def revert(self) -> None:
        self._push(EditStep(self.saved))

    def doubt(self, file: str) -> str | None:
        """Why saving there would lose something, if it would."""
        path = destination_path(file)
        if not path.is_file():
            return None
        if path != self.file:
            return f"There is a file {path.name} already."
        try:
            unchanged = self._text_on_disk(path) == self._file_text
        except Error:
            unchanged = False
        return None if unchanged else f"{path.name} has changed on disk since it was opened or saved here."

    def save(self, file: str) -> Path:
        path = self.rules.save(file)
        self._file_text = self._text_on_disk(path)
        self.file = path
        self.saved = self.rules
        self._go(self._at)
        return path

    def _text_on_disk(self, path: Path) -> str:
        """A file's text, decoded as it was when the ruleset was loaded."""
        return read_text(path, assumed_encoding=compiled_of(self.rules).document.assumed_encoding)

    def _refused_unit(self, path: KeyPath) -> KeyPath:
        return next((path[:end] for end in range(1, len(path) + 1) if path[:end] in self.step.refused), ())

    def _edited(self, rules: Ruleset, unit: KeyPath, whole: Any) -> tuple[Ruleset, str]:
        """The rules with one edit, and its warnings. A refusal is raised."""
        with noted_warnings() as remarks:
            if whole is not None or rules.get(unit) is not None:
                rules = rules.edit({unit: whole})
            self._try(rules, self.trial)
        if remarks and compiled_of(rules).settings.lenient:
            # Leniency is for faults that a file came with. A slip of the fingers is still refused.
            self._try(rules, lambda each: self.trial(each.edit({"settings.lenient": False})))
        return rules, "\n".join(remarks)

    def _retried(
        self, rules: Ruleset, refused: Mapping[KeyPath, Any], notes: dict[KeyPath, Note]
    ) -> EditStep:
        """Takes in the refused edits that now fit, such as a formula typed before the value that it reads."""
        waiting = {}
        for unit, whole in refused.items():
            place = next((at for at in notes if at[: len(unit)] == unit), unit)
            try:
                rules, remarks = self._edited(rules, unit, whole)
                notes[place] = _note(remarks, place)
            except Error as problem:
                waiting[unit], notes[place] = whole, _note(problem, place)
        return EditStep(rules, waiting, {at: note for at, note in notes.items() if note.text})

    def _try(self, rules: Ruleset, trial: Callable[[Ruleset], object]) -> None:
        try:
            trial(rules)
        except Error as problem:
            try:
                trial(self.rules)
            except Error:
                return  # It was broken already, and this may be one of several steps that mend it.
            raise problem from None

    def _push(self, step: EditStep, run: tuple[KeyPath, float] | None = None) -> None:
        self._steps = [*self._steps[: self._at + 1][-MAX_UNDO:], step]
        self._go(len(self._steps) - 1, run)

    def _go(self, at: int, run: tuple[KeyPath, float] | None = None) -> None:
        self._at, self._run = at, run
        for far in self._steps[: max(0, at - 1)] + self._steps[at + 2 :]:
            far.shelve()
        self.tell()

    def tell(self) -> None:
        for watcher in self.watchers:
            watcher()


def _note(said: Error | str, path: KeyPath) -> Note:
    """A refusal or a warning. It shows by the field, so it need not name the field."""
    return Note(str(said).removeprefix(f"{'.'.join(map(str, path))}: "), refused=isinstance(said, Error))


def _inside(value: Any, key: str | int) -> Any:
    if isinstance(key, int):
        return value[key] if isinstance(value, list) and key < len(value) else None
    return value.get(matching(value, key)) if isinstance(value, dict) else None


def _with(whole: Any, path: KeyPath, value: Any) -> Any:
    """`whole`, changed in place to hold a value at a path. None deletes."""
    if not path:
        return value
    key, inner = path[0], _with(_inside(whole, path[0]), path[1:], value)
    if isinstance(key, int):
        whole = whole or []
        whole[key : key + 1] = [] if inner is None else [inner]
        return whole
    return {name: kept for name, kept in ((whole or {}) | {key: inner}).items() if kept is not None}
