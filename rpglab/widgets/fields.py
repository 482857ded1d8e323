"""The controls for one value of a ruleset. Each is pointed at a path, and shows what the session has there."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import ipywidgets as ui

from rpglab.markup import escaped
from rpglab.schema.models.fields import read_number
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import titled
from rpglab.widgets import hints
from rpglab.widgets.controls import Menu, Notice, Widget, box, flag, html, offer, reveal, styled
from rpglab.widgets.session import Session

_LINE = 30  # characters; browsers that can fit a box to its text do better
_LARGEST_SLID = 1e9


def text_of(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(text_of, value))
    if isinstance(value, dict):  # a path written as {fighter: 3}
        return " / ".join(f"{name} {levels}" for name, levels in value.items())
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(int(value) if isinstance(value, float) and value % 1 == 0 else value)


def value_of(text: str) -> Any:
    """A plain number as a number, so that the file gets `10` and not `'10'`."""
    with suppress(ValueError):
        if (number := read_number(text)) is not None and text_of(number) == text.strip():
            return number
    return text.strip()


class Field:
    """A label, some controls and the note on the last edit."""

    kind = "row"

    def __init__(self, session: Session, notice: Notice) -> None:
        self.session, self.notice = session, notice
        self.path: KeyPath = ()
        # What counts while the field is empty; and whether emptying it deletes its key.
        self.fallback: Any = None
        self.optional = True
        self.label, self.inputs = html("label"), box("inputs")
        self.widget = box(self.kind, self.label, self.inputs)
        self._note: Notice | None = None

    def name(self, label: str, tip: str = "") -> None:
        # A widget's own `tooltip` goes on its description, which is never shown.
        text, title = escaped(label), escaped(tip.replace("`", ""))
        self.label.value = f'<span title="{title}">{text}</span>' if label and tip else text

    def attach(self, extra: Widget) -> None:
        self.widget.children += (extra,)

    def show(self, path: KeyPath) -> None:
        moved, self.path = path != self.path, path
        self.fill(value := self.session.typed(path), moved)
        note = self.session.step.notes.get(path)
        lead = hints.lead(path) if value is True or not value else ""
        if (note or lead) and not self._note:
            self._note = Notice()
            self.attach(self._note.widget)
        if self._note:
            self._note.say(*(note.text, "error" if note.refused else "warning") if note else (lead, "lead"))
        flag(self.widget, "refused", note and note.refused)

    def fill(self, value: Any, moved: bool) -> None:
        raise NotImplementedError

    def put(self, value: Any) -> None:
        self.session.put(self.path, value)


class Typed(Field):
    """Text that is checked as it changes."""

    def __init__(self, session: Session, notice: Notice) -> None:
        super().__init__(session, notice)
        self.text = notice.on(self.text_box(), lambda text: self.put(self.read(text)))
        self.inputs.children = [self.text]

    def text_box(self) -> Widget:
        return styled(ui.Textarea(rows=1), "code")

    def parsed(self, text: str) -> Any:
        return value_of(text)

    def read(self, text: str) -> Any:
        return None if self.optional and not text.strip() else self.parsed(text)

    def fill(self, value: Any, moved: bool) -> None:
        # Text that already says this is left alone: the user may be typing.
        if moved or self.read(self.text.value) != value:
            self.text.value = text_of(value)
        self.text.placeholder = text_of(self.fallback) or "\u200b"
        if isinstance(self.text, ui.Textarea):
            self.text.rows = min(8, 1 + len(self.text.value or self.text.placeholder) // _LINE)


class Sentence(Typed):
    """A name or a description. It counts when the user leaves it, since a new name means a new legend."""

    def text_box(self) -> Widget:
        return ui.Textarea(rows=1, continuous_update=False)

    def parsed(self, text: str) -> Any:
        return text.strip()


class NameField(Typed):
    """The id of something else."""

    def text_box(self) -> Widget:
        return styled(ui.Combobox(), "code")

    def parsed(self, text: str) -> Any:
        return text.strip()

    def fill(self, value: Any, moved: bool) -> None:
        super().fill(value, moved)
        self.text.options = tuple(hints.suggestions(self.session.rules, self.path))


class Several(Typed):
    """A list, typed with commas or added to from a menu."""

    def __init__(self, session: Session, notice: Notice, choices: Sequence[str] = ()) -> None:
        super().__init__(session, notice)
        self._choices = choices
        self._menu = Menu(notice, "+", lambda name: self.put([*self.parsed(self.text.value), name]))
        self.inputs.children += (styled(self._menu.widget, "small"),)

    def parsed(self, text: str) -> Any:
        return [value_of(word) for word in re.split(r"[,\n]", text) if word.strip()]

    def fill(self, value: Any, moved: bool) -> None:
        super().fill(value, moved)
        names = self._choices or hints.suggestions(self.session.rules, self.path)
        self._menu.show([(name, name) for name in names if name not in (value or ())])


class AmountField(Typed):
    """A number or a formula. A number also gets a slider.

    The slider counts whole steps. A FloatSlider would not do: the browser snaps its value to the nearest step and
    sends that back, so that merely showing a number would change it.
    """

    def __init__(self, session: Session, notice: Notice, *, slides: bool = True) -> None:
        super().__init__(session, notice)
        self._slides = slides
        self._slider: Widget = None
        self._spanned: KeyPath = ()
        self._span = hints.SliderRange(0, 1, 1)

    def fill(self, value: Any, moved: bool) -> None:
        super().fill(value, moved)
        number = self.fallback if value is None else value
        with suppress(ValueError):
            number = read_number(number) if isinstance(number, str) else number
        sliding = self._slides and hints.is_number(number) and abs(number) < _LARGEST_SLID
        if sliding and self._slider is None:
            self._slider = self.notice.on(ui.IntSlider(readout=False), self._slid)
            self.inputs.children += (self._slider,)
        flag(self.inputs, "sliding", sliding)
        if self._slider:
            reveal(self._slider, sliding)
        if sliding:
            self._place(number)

    def _place(self, number: float) -> None:
        span, slider = self._span, self._slider
        # The range holds still while the handle is dragged.
        if self._spanned != self.path or not span.holds(number):
            span = self._span = hints.span(self.session.rules, self.path, number)
            self._spanned = self.path
        # One message each, in this order: a browser that hears of the value before its range clamps it, and
        # sends that back as an edit.
        low, high = span.notch(span.low), span.notch(span.high)
        slider.min, slider.max = min(low, slider.min), max(high, slider.max)
        slider.value = span.notch(number)
        slider.min, slider.max = low, high

    def _slid(self, notch: int) -> None:
        self.put(value_of(text_of(self._span.number(notch))))


class Choice(Field):
    """One of a few values."""

    def __init__(self, session: Session, notice: Notice, choices: Sequence[Any] = ()) -> None:
        super().__init__(session, notice)
        self.choices = choices
        self._list = notice.on(ui.Dropdown(), self.put)
        self.inputs.children = [self._list]

    def fill(self, value: Any, moved: bool) -> None:
        options = [(titled(text_of(choice)), choice) for choice in self.choices]
        if self.optional and self.fallback is None:
            options.insert(0, ("None", None))
        held = text_of(self.fallback if value is None else value).casefold()
        chosen = next((choice for _, choice in options if text_of(choice).casefold() == held), value)
        offer(self._list, options + [(text_of(value), value)] * all(chosen != c for _, c in options), chosen)


class Switch(Field):
    def __init__(self, session: Session, notice: Notice) -> None:
        super().__init__(session, notice)
        self._box = notice.on(ui.Checkbox(indent=False), self.put)
        self.inputs.children = [self._box]

    def fill(self, value: Any, moved: bool) -> None:
        self._box.value = bool(self.fallback if value is None else value)
