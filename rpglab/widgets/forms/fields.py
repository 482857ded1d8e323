"""The controls for one value of a ruleset. Each is made for one path, and shows what the session has there."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import ipywidgets as ui

from rpglab.engine import Ruleset, compiled_of
from rpglab.errors import Error
from rpglab.markup import escaped
from rpglab.schema.extending import extended_names, extending
from rpglab.schema.models.fields import read_number
from rpglab.schema.readers.parsing import parse_text
from rpglab.schema.readers.rank_costs import typed_costs
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import titled
from rpglab.widgets.controls.basics import Widget, box, flag, html, make, offer, reveal
from rpglab.widgets.controls.choosers import Menu
from rpglab.widgets.controls.notices import Dialogue, Notice
from rpglab.widgets.controls.text_boxes import GrowingBox, NameBox, text_box
from rpglab.widgets.forms import hints
from rpglab.widgets.work.session import Gesture, Session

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
    """A label, some controls and the message on the last edit."""

    # Its class in style.css.
    kind = "row"

    def __init__(self, session: Session, dialogue: Dialogue, path: KeyPath) -> None:
        self.session = session
        self.dialogue = dialogue
        self.path = path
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

    def show(self) -> None:
        step = self.session.step
        value = step.typed(self.path)
        self.fill(value)
        refusal = next((draft.message for draft in step.drafts.values() if self.answers_for(draft.field)), "")
        if refusal:
            self._say(refusal, "error")
        elif self.path in step.warnings:
            self._say(step.warnings[self.path], "warning")
        else:
            # `true` is a new condition's blank.
            is_blank = value is True or not value
            self._say(hints.lead(self.path) if is_blank else "", "lead")
        flag(self.widget, "refused", refusal)

    def answers_for(self, field: KeyPath) -> bool:
        """Whether it shows the message of a draft in that field."""
        return field == self.path

    def _say(self, text: str, kind: str) -> None:
        # Most fields never have a message, so its widget is made only when one does.
        if text and not self._note:
            self._note = Notice()
            self.attach(self._note.widget)
        if self._note:
            self._note.say(text, kind)

    def fill(self, value: Any) -> None:
        """Put a value into the controls."""
        raise NotImplementedError

    def put(self, value: Any, gesture: Gesture | None = None) -> None:
        self.session.put(self.path, value, gesture)


class TextField(Field):
    """Text that is checked as it is typed."""

    box_kind: Any = GrowingBox
    box_style = "code"

    def __init__(self, session: Session, dialogue: Dialogue, path: KeyPath) -> None:
        super().__init__(session, dialogue, path)
        self.text = dialogue.on(
            text_box(self.box_kind, self.box_style), lambda text: self.put(self.read(text), Gesture.TYPING)
        )
        self.inputs.children = [self.text]

    def parse(self, text: str) -> Any:
        return value_of(text)

    def written(self, value: Any) -> str:
        """The text that `parse` reads as this value."""
        return text_of(value)

    def read(self, text: str) -> Any:
        """The value that a text stands for. None deletes the key."""
        return None if self.optional and not text.strip() else self.parse(text)

    def fill(self, value: Any) -> None:
        text = self.text
        with text.hold_sync():
            # Text that already says this is left alone: the user may be typing.
            if self.read(text.value) != value:
                text.value = self.written(value)
            # With a zero-width space, the box still counts as showing its placeholder.
            text.placeholder = text_of(self.fallback) or "\u200b"
            if isinstance(text, ui.Textarea):
                text.rows = min(_MOST_LINES, 1 + len(text.value or text.placeholder) // _LINE_LENGTH)


class SentenceField(TextField):
    """A name or a description."""

    box_style = ""

    def parse(self, text: str) -> Any:
        return text.strip()


class LinesField(SentenceField):
    """A list of texts that may hold commas, one to a line."""

    def parse(self, text: str) -> Any:
        return [line.strip() for line in text.split("\n") if line.strip()]

    def written(self, value: Any) -> str:
        return "\n".join(map(text_of, value or ()))


class DataField(TextField):
    """Any data, as a phrase may set it. A list or a mapping is typed as JSON."""

    def parse(self, text: str) -> Any:
        if text.lstrip().startswith(("[", "{")):
            # `{number}` is a blank, and so text.
            with suppress(Error):
                return parse_text(text, "typed.json").data
        return value_of(text)

    def written(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else text_of(value)


class NameField(TextField):
    """The id of something else."""

    box_kind = NameBox

    def parse(self, text: str) -> Any:
        return text.strip()

    def fill(self, value: Any) -> None:
        super().fill(value)
        self.text.options = tuple(hints.suggestions(self.session.rules, self.path))


class ListField(TextField):
    """A list, typed with commas or added to from a menu."""

    def __init__(
        self, session: Session, dialogue: Dialogue, path: KeyPath, choices: Sequence[str] = ()
    ) -> None:
        super().__init__(session, dialogue, path)
        self._choices = choices
        self._menu = Menu(dialogue, "+", lambda name: self.put([*self.parse(self.text.value), name]), "small")
        self.inputs.children += (self._menu.widget,)

    def parse(self, text: str) -> Any:
        return [value_of(word) for word in re.split(r"[,\n]", text) if word.strip()]

    def fill(self, value: Any) -> None:
        super().fill(value)
        names = self._choices or hints.suggestions(self.session.rules, self.path)
        self._menu.show([(name, name) for name in names if name not in (value or ())])


class AmountField(TextField):
    """A number or a formula. A number also gets a slider.

    The slider counts whole steps. A FloatSlider would not do: the browser snaps its value to the nearest step and
    sends that back, so that merely showing a number would change it.
    """

    def __init__(self, session: Session, dialogue: Dialogue, path: KeyPath) -> None:
        super().__init__(session, dialogue, path)
        self._slider: Widget = None
        self._mark: Widget = None
        self._range: hints.SliderRange | None = None

    def fill(self, value: Any) -> None:
        super().fill(value)
        number = self.fallback if value is None else value
        with suppress(ValueError):
            number = read_number(number) if isinstance(number, str) else number
        sliding = hints.is_number(number) and abs(number) < _LARGEST_SLID
        if sliding and self._slider is None:
            self._slider = self.dialogue.on(make(ui.IntSlider, readout=False), self._slide_to)
            self.inputs.children += (self._slider,)
        flag(self.inputs, "sliding", sliding)
        if self._slider:
            reveal(self._slider, sliding)
        if sliding:
            self._place_handle(number)
            self.session.slider_shown(self)

    @property
    def stops(self) -> hints.SliderRange:
        """The numbers that its slider can stop at."""
        assert self._range
        return self._range

    def mark(self, markup: str, *, is_stale: bool = False) -> None:
        """Lay something along the slider, or with no markup take it away."""
        # Most sliders never have a mark, so its widget is made only when one does.
        if markup and self._mark is None:
            self._mark = html("band")
            self.inputs.children += (self._mark,)
        if self._mark:
            self._mark.value = markup
            flag(self._mark, "stale", is_stale)

    def _place_handle(self, number: float) -> None:
        # The range holds still while the handle is dragged.
        if not (self._range and self._range.holds(number)):
            self._range = hints.slider_range(self.session.rules, self.path, number)
        bounds = self._range
        slider = self._slider
        # One message each, in this order: a browser that hears of the value before its range clamps it, and
        # sends that back as an edit.
        low, high = bounds.notch(bounds.low), bounds.notch(bounds.high)
        slider.min, slider.max = min(low, slider.min), max(high, slider.max)
        slider.value = bounds.notch(number)
        slider.min, slider.max = low, high

    def _slide_to(self, notch: int) -> None:
        if self._range:
            # By way of its text, a whole number is saved as `3` and not `3.0`.
            self.put(value_of(text_of(self._range.number(notch))), Gesture.SLIDING)


class CostField(AmountField):
    """A card's cost, or with commas the cost of each rank."""

    def parse(self, text: str) -> Any:
        try:
            costs = [value_of(part) for part in typed_costs(text).parts]
        except ValueError:
            return text.strip()  # The rules refuse it, with the reason.
        return costs[0] if len(costs) == 1 else costs

    def written(self, value: Any) -> str:
        has_decimal_comma = isinstance(value, list) and any("," in str(cost) for cost in value)
        return "; ".join(map(text_of, value)) if has_decimal_comma else text_of(value)


class ChoiceField(Field):
    """One of a few values."""

    def __init__(
        self, session: Session, dialogue: Dialogue, path: KeyPath, choices: Sequence[Any] = ()
    ) -> None:
        super().__init__(session, dialogue, path)
        self.choices = choices
        self._list = dialogue.on(make(ui.Dropdown), self.put)
        self.inputs.children = [self._list]

    def fill(self, value: Any) -> None:
        options = [(titled(text_of(choice)), choice) for choice in self.choices]
        if self.optional and self.fallback is None:
            options.insert(0, ("None", None))
        held = text_of(self.fallback if value is None else value).casefold()
        chosen = next((choice for _, choice in options if text_of(choice).casefold() == held), value)
        # A value that is none of the choices must still show.
        if all(chosen != choice for _, choice in options):
            options.append((text_of(value), value))
        offer(self._list, options, chosen)


class ExtendsField(Field):
    """The rulesets that this one extends. They are loaded when the user leaves the box, and not at each key."""

    def __init__(self, session: Session, dialogue: Dialogue, path: KeyPath) -> None:
        super().__init__(session, dialogue, path)
        self._names = dialogue.on(text_box(GrowingBox, "code", continuous_update=False), self._extend)
        self._names.placeholder = "Rulesets to build on, one to a line"
        self.inputs.children = [self._names]

    def _extend(self, text: str) -> None:
        session = self.session
        compiled = compiled_of(session.rules)
        document = extending(compiled.document, [line.strip() for line in text.split("\n") if line.strip()])
        if document is not compiled.document:
            session.commit(
                session.step_with(Ruleset(document, compiled.warnings.given)), "the change to Extends"
            )

    def fill(self, value: Any) -> None:
        self._names.value = "\n".join(extended_names(compiled_of(self.session.rules).document))


class SwitchField(Field):
    """True or false."""

    def __init__(self, session: Session, dialogue: Dialogue, path: KeyPath) -> None:
        super().__init__(session, dialogue, path)
        self._box = dialogue.on(make(ui.Checkbox, indent=False), self.put)
        self.inputs.children = [self._box]

    def fill(self, value: Any) -> None:
        self._box.value = bool(self.fallback if value is None else value)
