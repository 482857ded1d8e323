"""One ruleset being edited, with its character, its history, its file and its journal."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from rpglab.audience import place_words
from rpglab.collector import collector_paused
from rpglab.engine import Build, EntityId, Ruleset, build_from, compiled_of, load, renamed_character
from rpglab.errors import BuildError, Error
from rpglab.schema.merge import difference
from rpglab.schema.models.characters import Character
from rpglab.schema.readers.layers import RULES
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import joined
from rpglab.widgets.work import editing
from rpglab.widgets.work.characters import (
    fitted,
    has_choices,
    is_kept,
    kept_as,
    name_to_keep,
    same_choices,
    title_of,
    unused_name,
    with_each_character,
)
from rpglab.widgets.work.journal import (
    Journal,
    JournalRecord,
    LeftWork,
    SavedSource,
    choices_data,
    restored,
)
from rpglab.widgets.work.own_file import OwnFile
from rpglab.widgets.work.steps import EditStep, History, KeptRules, Pin
from rpglab.widgets.work.unsaved import unsaved_work

PAUSE = 3.0
"""Moves of one slider with fewer seconds between them undo as one."""


class Gesture(Enum):
    """How a field is being changed bit by bit. The bits are previews, and only the last one counts."""

    TYPING = "typing"
    SLIDING = "sliding"


class _Burst(NamedTuple):
    """A gesture that is going on, with the step from which each of its previews starts."""

    field: KeyPath
    gesture: Gesture
    start: EditStep
    last_time: float

    def goes_on(self, field: KeyPath, gesture: Gesture | None) -> bool:
        # However long someone stops to think, what they have typed so far is not yet what they mean.
        is_in_time = gesture is Gesture.TYPING or time.monotonic() - self.last_time < PAUSE
        return (field, gesture) == (self.field, self.gesture) and is_in_time


class Session:
    """The state that an editor's panels share. They change it through this, and it tells them when to show it again."""

    def __init__(self, rules: Ruleset | None, character: Character | None = None) -> None:
        self.watchers: list[Callable[[], None]] = []
        self.trial: editing.Trial = lambda rules: None
        # Shows the user a side effect of what they did.
        self.remark: Callable[[str], None] = lambda text: None
        # Turns to a tab, and in it to an entry of a section if one is given.
        self.go_to: Callable[[str, EntityId | None], None] = lambda tab, entry: None
        # Hears of each field that shows a slider.
        self.slider_shown: Callable[[Any], None] = lambda field: None
        self.journal = Journal()
        self._start(rules, character or Character())
        self._first_opened = "" if rules is None else self._source.identity

    def _start(self, rules: Ruleset | None, character: Character) -> None:
        self.is_blank = rules is None
        # Panels compare this by identity, to learn that what they hold belongs to another ruleset.
        self.opened = rules or load({})
        self.saved = self.opened
        self._saved_step = EditStep(KeptRules(self.opened), character=character)
        self._given_character = character
        self._history = History(self._saved_step)
        self._burst: _Burst | None = None
        self._last_build: tuple[Character, Build] | None = None
        self._taken_up: Character | None = None
        self.class_line = ""
        document = compiled_of(self.opened).document
        self.file = OwnFile(document)
        self._source = SavedSource.of(document)
        self.unsaved = unsaved_work(self._saved_step, self._saved_step, character, "")

    def open(self, rules: Ruleset) -> None:
        """Start again with other rules and no history."""
        self._start(rules, Character())
        self._changed()

    @property
    def step(self) -> EditStep:
        return self._history.step

    @property
    def rules(self) -> Ruleset:
        return self.step.rules

    @property
    def build(self) -> Build:
        """The character under the rules. It may break them, and then lists its problems."""
        character, last = self.step.character, self._last_build
        if last is None or last[0] is not character or last[1].rules is not self.rules:
            try:
                last = self._last_build = character, build_from(self.rules, character)
            except Error as problem:
                raise BuildError(
                    f"The character no longer fits the rules. Undo, or start from nothing.\n{problem}"
                ) from None
        return last[1]

    def typed(self, path: KeyPath) -> Any:
        return self.step.typed(path)

    @collector_paused()
    def put(self, path: KeyPath, value: Any, gesture: Gesture | None = None, field: KeyPath = ()) -> None:
        """One field's edit; None deletes. If the rules refuse it, it stays in the field as a draft.

        Args:
            path: Where the value goes.
            value: What goes there.
            gesture: What the edit is a bit of. It then replaces the gesture's earlier bits, so that a faulty draft
                leaves the rule as it was before the typing began, and not as the last fragment that made sense.
            field: The field's own path, if it sets more than itself, as a table's cell sets its row.
        """
        field = field or path
        burst = self._burst
        start = burst.start if burst and burst.goes_on(field, gesture) else self.step
        step = editing.with_value(start, path, value, field, self.trial)
        self._add(step, f"the change to {place_words(field)}", start)
        self._burst = gesture and _Burst(field, gesture, start, time.monotonic())
        self._changed()

    def end_gesture(self) -> None:
        """The user has left the field, so what the rules took from it is what its next draft falls back on."""
        self._burst = None

    def remove(self, path: KeyPath) -> None:
        """Take something out of the rules. A refusal is raised."""
        self.commit(editing.without(self.step, path, self.trial), f"removing {place_words(path)}")

    def switch(self, path: KeyPath, blank: Any, *, on: bool) -> None:
        """Switch a part of the rules off, or on again as it was. One that was never on starts as `blank`."""
        step = self.step
        if on:
            earlier = (step.set_aside.get(path), self._saved_step.typed(path), blank)
            self.put(path, next(value for value in earlier if value is not None))
        else:
            changed = editing.without(step, path, self.trial)
            set_aside = {**step.set_aside, path: step.typed(path)}
            self.commit(replace(changed, set_aside=set_aside), f"switching off {place_words(path)}")

    def step_with(self, rules: Ruleset) -> EditStep:
        """The step to `commit` for rules that a button made from the present ones. A refusal is raised."""
        return editing.with_rules(self.step, rules, self.trial)

    def step_with_renamed(self, rules: Ruleset, section: str, old: str, new: str) -> EditStep:
        """As `step_with`, for rules in which an entry has another id. The character and the pins follow it."""
        follow = partial(renamed_character, compiled_of(self.rules), section=section, old=old, new=new)
        return with_each_character(self.step_with(rules), follow)

    def commit(self, step: EditStep, what: str) -> None:
        """Make a step the latest. `what` says what was done, in words that can follow "Undid"."""
        self._add(step, what, self.step)
        self._burst = None
        self._changed()

    def _add(self, step: EditStep, what: str, start: EditStep) -> None:
        if step.kept is not start.kept:
            step, lost = fitted(step, start.rules)
            if lost:
                self.remark(f"The character or a pin had {joined(lost)}, and now goes without.")
        if step is not self.step:
            self._history.add(step if step is start else replace(step, what=what), after=start)

    def set_character(self, character: Character, what: str) -> None:
        self.commit(replace(self.step, character=character), what)

    def take_up(self, character: Character, what: str) -> None:
        """Make another character the one in hand. The last one is pinned if it would otherwise be lost from view."""
        try:
            build_from(self.rules, character)
        except Error:
            raise BuildError(
                "That build was found under earlier rules, and does not fit these. Ask again."
            ) from None
        step = self.step
        last = step.character
        is_safe = is_kept(self.rules, last) or any(same_choices(last, pin.character) for pin in step.pins)
        if has_choices(last) and not (is_safe or same_choices(last, character) or last is self._taken_up):
            step = replace(step, pins=(*step.pins, Pin(uuid4().hex, last)))
            self.remark(f"{title_of(self.rules, last)} is pinned, under Curves.")
        self._taken_up = character
        self.commit(replace(step, character=character), what)

    def keep(self, characters: Sequence[Character], *, replaces: bool = False) -> None:
        """Put characters into the rules as named builds. One whose name is taken is numbered, unless it `replaces`."""
        rules = self.rules
        kept: list[tuple[Character, Character]] = []
        for character in characters:
            name = name_to_keep(rules, character)
            rules, named = kept_as(rules, character, name if replaces else unused_name(rules, name))
            kept.append((character, named))

        def as_kept(held: Character) -> Character:
            return next((named for character, named in kept if same_choices(character, held)), held)

        names = joined(named.name for _, named in kept)
        step = with_each_character(self.step_with(rules), as_kept)
        self.remark(f"Kept {names} among the named builds, which are saved with the rules.")
        self.commit(step, f"keeping {names}")

    def type_class_line(self, text: str) -> None:
        self.class_line = text
        self._changed()

    @property
    def can_undo(self) -> bool:
        return self._history.can_undo

    @property
    def can_redo(self) -> bool:
        return self._history.can_redo

    def undo(self) -> None:
        self.remark(f"Undid {self.step.what}.")
        self._history.undo()
        self.end_gesture()
        self._changed()

    def redo(self) -> None:
        self._history.redo()
        self.remark(f"Redid {self.step.what}.")
        self.end_gesture()
        self._changed()

    @property
    def can_revert(self) -> bool:
        now, saved = self.step, self._saved_step
        has_other_characters = (now.character, now.pins) != (saved.character, saved.pins)
        return bool(self.unsaved.changes or now.drafts or has_other_characters)

    def revert(self) -> None:
        """Go back to how things stood when they were saved, as a step that can be undone."""
        self.commit(replace(self._saved_step, drafts={}, warnings={}), "going back to the saved version")

    def save(self, path: Path, *, overwrite: bool = False) -> None:
        """Write the rules. Raises OverwriteError if that would lose something, unless told to `overwrite`."""
        self.file.write(self.rules, path, overwrite=overwrite)
        self.saved = self.rules
        self._saved_step = self.step
        self._source = SavedSource(path=path, encoding=self._source.encoding)
        self.end_gesture()
        self._changed()

    def left_work(self, *, of_any_rules: bool) -> list[LeftWork]:
        """The unsaved work of other editors: all of it, or what was begun or done on the rules that are open."""
        return [
            work
            for work in self.journal.others()
            if of_any_rules
            or self._source.identity in (work.record.first_opened, work.record.source.identity)
        ]

    def is_open(self, source: SavedSource) -> bool:
        return not self.is_blank and source.identity == self._source.identity

    def restore(self, work: LeftWork) -> None:
        """Take over another editor's unsaved work, on the rules that it was done on."""
        record = work.record
        if not self.is_open(record.source):
            self.open(record.source.load())
        self.class_line = record.class_line or self.class_line
        self.commit(restored(self.step, record, self.trial), "restoring unsaved work")
        # Only now is the work in this editor's own journal.
        work.file.unlink(missing_ok=True)

    def _record(self) -> JournalRecord:
        step = self.step
        return JournalRecord(
            name=self.rules.name,
            summary=self.unsaved.summary(),
            source=self._source,
            first_opened=self._first_opened,
            extends=self.unsaved.extends,
            renamed=self.unsaved.renamed,
            patch=difference(self.unsaved.baseline.data, step.kept.document.data, RULES),
            drafts=list(step.drafts.items()),
            character=choices_data(step.character) or None,
            pins=[choices_data(pin.character) for pin in step.pins],
            class_line=self.class_line,
        )

    def _changed(self) -> None:
        self.unsaved = unsaved_work(self._saved_step, self.step, self._given_character, self.class_line)
        try:
            self.journal.write(self._record() if self.unsaved.total else None)
        finally:
            self.tell_watchers()

    def tell_watchers(self) -> None:
        for watcher in self.watchers:
            watcher()
