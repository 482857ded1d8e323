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
    """The message under a field: why its edit was refused, or else a warning that let the edit through."""

    text: str
    refused: bool


class _Burst(NamedTuple):
    """Quick edits to one field, such as keystrokes or the moves of a slider, which undo as one."""

    path: KeyPath
    last_edit_time: float


class EditStep:
    """What the panels show. A refused edit is a step too, so that it stays in its field and can be undone."""

    def __init__(
        self,
        rules: Ruleset,
        refused: Mapping[KeyPath, Any] | None = None,
        notes: Mapping[KeyPath, Note] | None = None,
    ) -> None:
        # The values that the rules did not take, by unit; and the messages, by field.
        self.refused = refused or {}
        self.notes = notes or {}
        self._rules: Ruleset | None = rules
        compiled = compiled_of(rules)
        self._document = compiled.document
        self._warned_of = compiled.warnings.given

    @property
    def rules(self) -> Ruleset:
        """The rules, compiled again if the step is shelved."""
        if self._rules is None:
            self._rules = Ruleset(self._document, self._warned_of)
        return self._rules

    def shelve(self) -> None:
        """Keep only the data, which steps mostly share. A compiled ruleset takes megabytes."""
        self._rules = None


@contextmanager
def collect_warnings() -> Iterator[list[str]]:
    """Collects ruleset warnings, which would otherwise go to a log that nobody reads. The list fills on leaving."""
    texts: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RulesetWarning)
        yield texts
    texts += [str(each.message) for each in caught if issubclass(each.category, RulesetWarning)]


class Session:
    """The state that an editor's panels share. They edit through it, and it tells them when to show it again.

    An edit is accepted or refused as a *unit*: the field itself, or the whole list that the field is inside.
    """

    def __init__(self, rules: Ruleset | None) -> None:
        self.watchers: list[Callable[[], None]] = []
        # Works out what the open panel shows. An edit that loads, but makes this fail, is refused.
        self.trial: Callable[[Ruleset], object] = lambda rules: None
        self.open(rules)

    def open(self, rules: Ruleset | None) -> None:
        """Start again with other rules and no history. None stands for nothing opened yet."""
        self.is_blank = rules is None
        # Panels compare this by identity, to learn that what they hold belongs to another ruleset.
        self.opened = rules or load({})
        self.saved = self.opened
        self._steps = [EditStep(self.opened)]
        self._position = 0
        self._burst: _Burst | None = None
        own = compiled_of(self.opened).document.own
        is_users_file = own.path and own.text is not None and shipped("rulesets") not in own.path.parents
        self.file: Path | None = own.path if is_users_file else None
        self._file_text = own.text
        self.tell_watchers()

    @property
    def step(self) -> EditStep:
        return self._steps[self._position]

    @property
    def rules(self) -> Ruleset:
        return self.step.rules

    @property
    def can_undo(self) -> bool:
        return self._position > 0

    @property
    def can_redo(self) -> bool:
        return self._position < len(self._steps) - 1

    def typed(self, path: KeyPath) -> Any:
        """What a field holds: the ruleset's value, or the one that was refused."""
        refused = self.step.refused
        unit = self._refused_unit(path)
        value = refused[unit] if unit else compiled_of(self.rules).document.data
        for key in path[len(unit) :]:
            value = _inside(value, key)
        refused_inside = {at[-1]: typed for at, typed in refused.items() if at[:-1] == path}
        return (value or {}) | refused_inside if refused_inside else value

    def put(self, path: KeyPath, value: Any) -> None:
        """One field's edit; None deletes. A refusal becomes a note on that field, and the rules stay as they were."""
        # An entry of a list may be incomplete for a while, so a list is accepted or refused whole.
        first_index = next((depth for depth, key in enumerate(path) if isinstance(key, int)), len(path))
        unit = self._refused_unit(path) or path[:first_index]
        whole = _with_value(copy.deepcopy(self.typed(unit)), path[len(unit) :], value)

        now = time.monotonic()
        # A warning is given only once, so each keystroke starts from the rules before the first.
        start = self._position - 1 if self._continues_burst(path, now) else self._position
        base = self._steps[start]
        refused = {at: typed for at, typed in base.refused.items() if not _is_within(at, unit)}
        notes = {at: note for at, note in base.notes.items() if note.refused and not _is_within(at, unit)}

        # An entry that is removed has no field left, so its note goes on the list.
        removes_entry = value is None and isinstance(path[-1], int)
        place = path[:-1] if removes_entry else path
        try:
            rules, remarks = self._try_edit(base.rules, unit, whole)
        except Error as problem:
            step = EditStep(self.rules, refused | {unit: whole}, notes | {place: _note(problem, path)})
        else:
            step = self._retry_refused(rules, refused, notes | {place: _note(remarks, path)})
        self._position = start
        self._push(step, burst=None if removes_entry else _Burst(path, now))

    def apply(self, rules: Ruleset) -> None:
        """An edit made with a button, such as a new class. A refusal is raised."""
        self._refuse_if_newly_broken(rules, self.trial)

        def is_kept(path: KeyPath) -> bool:
            """What was refused inside an entry goes when the entry does."""
            entry = path[:2]
            return rules.get(entry) is not None or self.rules.get(entry) is None

        refused = {at: typed for at, typed in self.step.refused.items() if is_kept(at)}
        notes = {at: note for at, note in self.step.notes.items() if note.refused and is_kept(at)}
        self._push(self._retry_refused(rules, refused, notes))

    def undo(self) -> None:
        self._go_to(self._position - 1 if self.can_undo else self._position)

    def redo(self) -> None:
        self._go_to(self._position + 1 if self.can_redo else self._position)

    def revert(self) -> None:
        """Go back to the saved rules, as a step that can be undone."""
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
        # This ends the burst, so that the next edit undoes to what is saved.
        self._go_to(self._position)
        return path

    def tell_watchers(self) -> None:
        for watcher in self.watchers:
            watcher()

    def _text_on_disk(self, path: Path) -> str:
        """A file's text, decoded as it was when the ruleset was loaded."""
        return read_text(path, assumed_encoding=compiled_of(self.rules).document.assumed_encoding)

    def _continues_burst(self, path: KeyPath, now: float) -> bool:
        burst = self._burst
        return burst is not None and burst.path == path and now - burst.last_edit_time < PAUSE

    def _refused_unit(self, path: KeyPath) -> KeyPath:
        """The refused unit that holds a path, or an empty path if there is none."""
        for end in range(1, len(path) + 1):
            if path[:end] in self.step.refused:
                return path[:end]
        return ()

    def _try_edit(self, rules: Ruleset, unit: KeyPath, whole: Any) -> tuple[Ruleset, str]:
        """The rules with one edit, and its warnings. A refusal is raised."""
        with collect_warnings() as remarks:
            if whole is not None or rules.get(unit) is not None:
                rules = rules.edit({unit: whole})
            self._refuse_if_newly_broken(rules, self.trial)
        if remarks and compiled_of(rules).settings.lenient:
            # Leniency is for faults that a file came with. A slip of the fingers is still refused.
            self._refuse_if_newly_broken(rules, self._strict_trial)
        return rules, "\n".join(remarks)

    def _strict_trial(self, rules: Ruleset) -> None:
        self.trial(rules.edit({"settings.lenient": False}))

    def _retry_refused(
        self, rules: Ruleset, refused: Mapping[KeyPath, Any], notes: dict[KeyPath, Note]
    ) -> EditStep:
        """A step with the refused edits that now fit, such as a formula typed before the value that it reads."""
        still_refused = {}
        for unit, whole in refused.items():
            place = next((at for at in notes if _is_within(at, unit)), unit)
            try:
                rules, remarks = self._try_edit(rules, unit, whole)
                notes[place] = _note(remarks, place)
            except Error as problem:
                still_refused[unit] = whole
                notes[place] = _note(problem, place)
        return EditStep(rules, still_refused, {at: note for at, note in notes.items() if note.text})

    def _refuse_if_newly_broken(self, rules: Ruleset, trial: Callable[[Ruleset], object]) -> None:
        try:
            trial(rules)
        except Error as problem:
            try:
                trial(self.rules)
            except Error:
                return  # It was broken already, and this may be one of several steps that mend it.
            raise problem from None

    def _push(self, step: EditStep, burst: _Burst | None = None) -> None:
        """Make a step the latest. Whatever could be redone is dropped."""
        history = self._steps[: self._position + 1]
        self._steps = [*history[-MAX_UNDO:], step]
        self._go_to(len(self._steps) - 1, burst)

    def _go_to(self, position: int, burst: _Burst | None = None) -> None:
        self._position = position
        self._burst = burst
        # The neighbours stay compiled, so that one undo or redo is quick.
        for distant in self._steps[: max(0, position - 1)] + self._steps[position + 2 :]:
            distant.shelve()
        self.tell_watchers()


def dotted(path: KeyPath) -> str:
    """A path as users read it: `classes.guard.stats`."""
    return ".".join(map(str, path))


def _is_within(path: KeyPath, unit: KeyPath) -> bool:
    return path[: len(unit)] == unit


def _note(said: Error | str, path: KeyPath) -> Note:
    """A refusal or a warning. It shows by the field, so it need not name the field."""
    return Note(str(said).removeprefix(f"{dotted(path)}: "), refused=isinstance(said, Error))


def _inside(value: Any, key: str | int) -> Any:
    if isinstance(key, int):
        return value[key] if isinstance(value, list) and key < len(value) else None
    return value.get(matching(value, key)) if isinstance(value, dict) else None


def _with_value(whole: Any, path: KeyPath, value: Any) -> Any:
    """`whole` with a value at a path. None deletes. Its lists are changed in place."""
    if not path:
        return value
    key = path[0]
    inner = _with_value(_inside(whole, key), path[1:], value)
    if isinstance(key, int):
        whole = whole or []
        # A slice also adds an entry at the end.
        whole[key : key + 1] = [] if inner is None else [inner]
        return whole
    changed = (whole or {}) | {key: inner}
    return {name: kept for name, kept in changed.items() if kept is not None}
