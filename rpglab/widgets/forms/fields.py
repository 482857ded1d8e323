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
from rpglab.widgets.controls import Menu, Notice, Widget, box, flag, html, offer, reveal, styled
from rpglab.widgets.forms import hints
from rpglab.widgets.session import Session

# The characters to a line of a text box. Browsers that can fit a box to its text do better.
_LINE_LENGTH = 30
_MOST_LINES = 8
# From this size on, a number gets no slider.
_LARGEST_SLID = 1e9


def text_of(value: Any) -> str:
    """A value of a ruleset as it would be typed."""
    if isinstance(value, list | tuple):
        return ", ".join(map(text_of, value))
    if isinstance(value, dict):  # a path written as {fighter: 3}
        return " / ".join(f"{name} {levels}" for name, levels in value.items())
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def value_of(text: str) -> Any:
    """A plain number as a number, so that the file gets `10` and not `'10'`."""
    with suppress(ValueError):
        number = read_number(text)
        if number is not None and text_of(number) == text.strip():
            return number
    return text.strip()


class Field:
    """A label, some controls and the note on the last edit."""

    # Its class in style.css.
    kind = "row"

    def __init__(self, session: Session, notice: Notice) -> None:
        self.session = session
        self.notice = notice
        self.path: KeyPath = ()
        # What counts while the field is empty; and whether emptying it deletes its key.
        self.fallback: Any = None
        self.optional = True
        self.label = html("label")
        self.inputs = box("inputs")
        self.widget = box(self.kind, self.label, self.inputs)
        self._note: Notice | None = None

    def set_label(self, label: str, tip: str = "") -> None:
        # A widget's own `tooltip` goes on its description, which is never shown.
        text, title = escaped(label), escaped(tip.replace("`", ""))
        self.label.value = f'<span title="{title}">{text}</span>' if label and tip else text

    def attach(self, extra: Widget) -> None:
        """Add a widget after the controls."""
        self.widget.children += (extra,)

    def show(self, path: KeyPath) -> None:
        """Point the field at a path, and show what is there."""
        moved = path != self.path
        self.path = path
        value = self.session.typed(path)
        self.fill(value, moved)
        note = self.session.step.notes.get(path)
        if note:
            self._say(note.text, "error" if note.refused else "warning")
        else:
            # `true` is a new condition's blank.
            is_blank = value is True or not value
            self._say(hints.lead(path) if is_blank else "", "lead")
        flag(self.widget, "refused", note and note.refused)

    def _say(self, text: str, kind: str) -> None:
        # Most fields never have a message, so its widget is made only when one does.
        if text and not self._note:
            self._note = Notice()
            self.attach(self._note.widget)
        if self._note:
            self._note.say(text, kind)

    def fill(self, value: Any, moved: bool) -> None:
        """Put a value into the controls. `moved` says that they last showed another path."""
        raise NotImplementedError

    def put(self, value: Any) -> None:
        self.session.put(self.path, value)


class TextField(Field):
    """Text that is checked as it changes."""

    def __init__(self, session: Session, notice: Notice) -> None:
        super().__init__(session, notice)
        self.text = notice.on(self.text_box(), lambda text: self.put(self.read(text)))
        self.inputs.children = [self.text]

    def text_box(self) -> Widget:
        return styled(ui.Textarea(rows=1), "code")

    def parse(self, text: str) -> Any:
        return value_of(text)

    def read(self, text: str) -> Any:
        """The value that a text stands for. None deletes the key."""
        return None if self.optional and not text.strip() else self.parse(text)

    def fill(self, value: Any, moved: bool) -> None:
        # Text that already says this is left alone: the user may be typing.
        if moved or self.read(self.text.value) != value:
            self.text.value = text_of(value)
        # With a zero-width space, the box still counts as showing its placeholder.
        self.text.placeholder = text_of(self.fallback) or "\u200b"
        if isinstance(self.text, ui.Textarea):
            self.text.rows = min(
                _MOST_LINES, 1 + len(self.text.value or self.text.placeholder) // _LINE_LENGTH
            )


class SentenceField(TextField):
    """A name or a description. It counts when the user leaves it, since a new name means a new legend."""

    def text_box(self) -> Widget:
        return ui.Textarea(rows=1, continuous_update=False)

    def parse(self, text: str) -> Any:
        return text.strip()


class NameField(TextField):
    """The id of something else."""

    def text_box(self) -> Widget:
        return styled(ui.Combobox(), "code")

    def parse(self, text: str) -> Any:
        return text.strip()

    def fill(self, value: Any, moved: bool) -> None:
        super().fill(value, moved)
        self.text.options = tuple(hints.suggestions(self.session.rules, self.path))


class ListField(TextField):
    """A list, typed with commas or added to from a menu."""

    def __init__(self, session: Session, notice: Notice, choices: Sequence[str] = ()) -> None:
        super().__init__(session, notice)
        self._choices = choices
        self._menu = Menu(notice, "+", lambda name: self.put([*self.parse(self.text.value), name]))
        self.inputs.children += (styled(self._menu.widget, "small"),)

    def parse(self, text: str) -> Any:
        return [value_of(word) for word in re.split(r"[,\n]", text) if word.strip()]

    def fill(self, value: Any, moved: bool) -> None:
        super().fill(value, moved)
        names = self._choices or hints.suggestions(self.session.rules, self.path)
        self._menu.show([(name, name) for name in names if name not in (value or ())])


class AmountField(TextField):
    """A number or a formula. A number also gets a slider.

    The slider counts whole steps. A FloatSlider would not do: the browser snaps its value to the nearest step and
    sends that back, so that merely showing a number would change it.
    """

    def __init__(self, session: Session, notice: Notice, *, slides: bool = True) -> None:
        super().__init__(session, notice)
        self._slides = slides
        self._slider: Widget = None
        # The path for which the range was chosen.
        self._range_path: KeyPath = ()
        self._range = hints.SliderRange(0, 1, 1)

    def fill(self, value: Any, moved: bool) -> None:
        super().fill(value, moved)
        number = self.fallback if value is None else value
        with suppress(ValueError):
            number = read_number(number) if isinstance(number, str) else number
        sliding = self._slides and hints.is_number(number) and abs(number) < _LARGEST_SLID
        if sliding and self._slider is None:
            self._slider = self.notice.on(ui.IntSlider(readout=False), self._slide_to)
            self.inputs.children += (self._slider,)
        flag(self.inputs, "sliding", sliding)
        if self._slider:
            reveal(self._slider, sliding)
        if sliding:
            self._place_handle(number)

    def _place_handle(self, number: float) -> None:
        # The range holds still while the handle is dragged.
        if self._range_path != self.path or not self._range.holds(number):
            self._range = hints.slider_range(self.session.rules, self.path, number)
            self._range_path = self.path
        bounds = self._range
        slider = self._slider
        # One message each, in this order: a browser that hears of the value before its range clamps it, and
        # sends that back as an edit.
        low, high = bounds.notch(bounds.low), bounds.notch(bounds.high)
        slider.min, slider.max = min(low, slider.min), max(high, slider.max)
        slider.value = bounds.notch(number)
        slider.min, slider.max = low, high

    def _slide_to(self, notch: int) -> None:
        # By way of its text, a whole number is saved as `3` and not `3.0`.
        self.put(value_of(text_of(self._range.number(notch))))


class ChoiceField(Field):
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
        # A value that is none of the choices must still show.
        if all(chosen != choice for _, choice in options):
            options.append((text_of(value), value))
        offer(self._list, options, chosen)


class SwitchField(Field):
    """True or false."""

    def __init__(self, session: Session, notice: Notice) -> None:
        super().__init__(session, notice)
        self._box = notice.on(ui.Checkbox(indent=False), self.put)
        self.inputs.children = [self._box]

    def fill(self, value: Any, moved: bool) -> None:
        self._box.value = bool(self.fallback if value is None else value)
