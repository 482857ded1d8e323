"""Forms made from the ruleset's own models, so that whatever the format allows can be edited."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

import ipywidgets as ui

from rpglab.audience import label_of
from rpglab.engine import compiled_of
from rpglab.errors import RulesetError
from rpglab.schema.models import fields as kinds
from rpglab.schema.models.fields import Model
from rpglab.schema.models.ruleset import Knob
from rpglab.schema.readers.shapes import KeyPath, matching
from rpglab.schema.salvage import is_model
from rpglab.text import titled
from rpglab.widgets.controls.basics import Parts, Widget, box, flag, make, reveal
from rpglab.widgets.controls.choosers import Menu
from rpglab.widgets.controls.notices import Dialogue
from rpglab.widgets.controls.text_boxes import NameBox, text_box
from rpglab.widgets.forms import hints
from rpglab.widgets.forms.blanks import bare, blank_entry, blank_value, keys_of, starting_part
from rpglab.widgets.forms.entries import EntryActions
from rpglab.widgets.forms.fields import (
    AmountField,
    ChoiceField,
    CostField,
    DataField,
    ExtendsField,
    Field,
    LinesField,
    ListField,
    NameField,
    SentenceField,
    SwitchField,
    TextField,
)
from rpglab.widgets.forms.grid import TableGrid
from rpglab.widgets.work.session import Session


def field_for(
    annotation: Any, session: Session, dialogue: Dialogue, path: KeyPath, *, small: bool = False
) -> Field:
    """The controls for a type of the format. `small` ones have no sliders, and show only the keys in use."""
    place = session, dialogue, path
    kind = bare(annotation)
    origin, args = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType) and args[1:] == (type(None),):
        inner = field_for(args[0], *place, small=small)
        return Switched(inner) if isinstance(inner, Group) else inner
    if path == ("extends",):
        return ExtendsField(*place)
    if annotation == kinds.CardCost:
        return CostField(*place)
    if kind is Knob:
        return KnobField(*place)
    if is_model(kind):
        return ModelForm(*place, kind, small=small)
    if origin is dict:
        return Entries(*place, args[1])
    if origin is tuple:
        return _list_field(args[0], *place)
    if origin is Literal:
        return ChoiceField(*place, args)
    if kind is bool:
        return SwitchField(*place)
    if kind is Any:
        return DataField(*place)
    if kinds.is_id(annotation):
        return NameField(*place)
    if kinds.is_words(annotation) or annotation == kinds.PathText:
        return SentenceField(*place)
    return TextField(*place) if small or annotation == kinds.Condition else AmountField(*place)


def _list_field(each: Any, session: Session, dialogue: Dialogue, path: KeyPath) -> Field:
    kind = bare(each)
    if kind is Any:
        return TableGrid(session, dialogue, path)
    if is_model(kind):
        return Listing(session, dialogue, path, kind)
    if kinds.is_words(each):
        return LinesField(session, dialogue, path)
    return ListField(session, dialogue, path, get_args(kind) if get_origin(kind) is Literal else ())


class Group(Field):
    """A field with others inside it, under a heading."""

    kind = "group"

    def empty(self) -> Any:
        """The value that it starts with when it is first switched on."""
        return {}

    def remover_of(self, inner: Field) -> Widget:
        return self.dialogue.button("×", partial(self.session.remove, inner.path), "remove", "Remove")


class ModelForm(Group):
    """A model's keys. A small one shows those in use, and a menu of the rest."""

    def __init__(
        self,
        session: Session,
        dialogue: Dialogue,
        path: KeyPath,
        model: type[Model],
        keys: Iterable[str] | None = None,
        *,
        small: bool = False,
    ) -> None:
        super().__init__(session, dialogue, path)
        self._model = model
        self._small = small
        all_keys = keys_of(model)
        self._keys = {key: all_keys[key] for key in keys or all_keys}
        self._fields = Parts(self.inputs, self._make_field)
        # The keys in view. One that is emptied stays, so that the user can type on.
        self._open = {key for key, info in self._keys.items() if info.is_required() or not small}
        self._more = Menu(dialogue, "More…", self._add, "more") if small else None
        if self._more:
            self.attach(self._more.widget)

    def empty(self) -> Any:
        return blank_entry(self._model)

    def _add(self, key: str) -> None:
        self._open.add(key)
        self.show()

    def _make_field(self, key: str) -> Field:
        info = self._keys[key]
        path = (*self.path, key)
        field = field_for(info.rebuild_annotation(), self.session, self.dialogue, path, small=self._small)
        field.set_label(label_of(path), info.description or "")
        field.optional = not info.is_required()
        field.fallback = info.default if field.optional else None
        return field

    def fill(self, value: Any) -> None:
        in_use = list(value or ())
        self._open.update(in_use)
        if len(in_use) < 2:
            # An entry that is still being filled in shows its first keys, as a lead.
            self._open.update(list(self._keys)[:2])
        for field in self._fields.take(key for key in self._keys if key in self._open):
            field.show()
        if self._more:
            self._more.show([(titled(key), key) for key in self._keys if key not in self._open])


class Listing(Group):
    """A list of entries, such as modifiers."""

    def __init__(self, session: Session, dialogue: Dialogue, path: KeyPath, model: type[Model]) -> None:
        super().__init__(session, dialogue, path)
        self._model = model
        self._entries = Parts(self.inputs, self._make_entry)
        self.attach(dialogue.button("+ Add", self._add, "add"))

    def empty(self) -> Any:
        return []

    def _add(self) -> None:
        end = len(self.session.typed(self.path) or ())
        self.session.put((*self.path, end), blank_entry(self._model))

    def _make_entry(self, key: tuple[int, int]) -> ModelForm:
        place, _ = key
        form = ModelForm(self.session, self.dialogue, (*self.path, place), self._model, small=True)
        flag(form.widget, "card", True)
        form.attach(self.remover_of(form))
        return form

    def fill(self, value: Any) -> None:
        # An entry has only its place to be known by, and in a list of another length that place may be another's.
        count = len(value or ())
        for form in self._entries.take((place, count) for place in range(count)):
            form.show()


class Entries(Group):
    """Values by name. A class also shows the values that it would have without setting them."""

    def __init__(self, session: Session, dialogue: Dialogue, path: KeyPath, annotation: Any) -> None:
        super().__init__(session, dialogue, path)
        self._annotation = annotation
        self._rows = Parts(self.inputs, self._make_row)
        self._new_name = text_box(NameBox, "code", placeholder="Type or choose a name")
        dialogue.on_enter(self._new_name, self._add)
        self._adder = box("adder hidden", self._new_name, dialogue.button("Add", self._add, "primary"))
        self._adding = False
        self.attach(dialogue.button("+ Add", lambda: self._ask(not self._adding), "add"))
        self.attach(self._adder)

    def _ask(self, adding: bool) -> None:
        """Open or close the box for a new name."""
        self._adding = adding
        self._new_name.value = ""
        reveal(self._adder, adding)
        if adding:
            held = self.session.typed(self.path) or {}
            names = hints.suggestions(self.session.rules, self.path)
            self._new_name.options = tuple(name for name in names if name not in held)

    def _add(self) -> None:
        held = self.session.typed(self.path) or {}
        if not self._new_name.value.strip():
            raise RulesetError("Type a name first.")
        name = hints.key_for(self.path, self._new_name.value.strip())
        if matching(held, name) in held:
            raise RulesetError(f"There is a `{name}` here already. Change that one, or choose another name.")
        self._ask(False)
        inherited = hints.inherited(self.session.rules, self.path)
        self.session.put((*self.path, name), inherited.get(name, blank_value(self._annotation)))

    def _make_row(self, name: str) -> Field:
        field = field_for(self._annotation, self.session, self.dialogue, (*self.path, name))
        # A key such as `stats/hp` or `values.grit` would lose its sense as a title.
        field.set_label(titled(name) if name.isidentifier() else name, name)
        buttons = [self.remover_of(field)]
        if len(self.path) == 1:
            actions = EntryActions(self.session, self.dialogue, str(self.path[0]))
            buttons.insert(
                0, self.dialogue.button("✎", partial(actions.ask_to_rename, name), "remove", "Rename")
            )
        field.attach(box("tools", *buttons))
        return field

    def fill(self, value: Any) -> None:
        own = value or {}
        inherited = hints.inherited(self.session.rules, self.path)
        fallbacks = {matching(own, name): default for name, default in inherited.items()}
        # A field that was emptied, and that the rules cannot do without, must stay in view with its message.
        emptied = [str(unit[-1]) for unit in self.session.step.drafts if unit[:-1] == self.path]
        names = list(fallbacks | own | dict.fromkeys(emptied))
        for name, field in zip(names, self._rows.take(names), strict=True):
            # Without a value to fall back on, an emptied field would vanish under the user's hands.
            field.optional = name in fallbacks
            field.fallback = fallbacks.get(name)
            flag(field.widget, "inherited", name not in own)
            field.show()


class Switched(Group):
    """A part of the format whose mere presence means something, such as multiclassing."""

    def __init__(self, inner: Group) -> None:
        super().__init__(inner.session, inner.dialogue, inner.path)
        self._inner = inner
        self._switch = self.dialogue.on(
            make(ui.Checkbox, "switch", description="In use", indent=False), self._turn
        )
        self.inputs.children = [inner.widget]
        self.widget.children = [self.label, self._switch, self.inputs]

    def _turn(self, on: bool) -> None:
        try:
            blank = starting_part(self.session.rules, self.path) or self._inner.empty()
            self.session.switch(self.path, blank, on=on)
        finally:
            self.show()  # After a refusal the tick goes back.

    def show(self) -> None:
        is_on = self.session.typed(self.path) is not None
        self._switch.value = is_on
        reveal(self.inputs, is_on)
        if is_on:
            self._inner.show()


class KnobField(Field):
    """A knob's value, as a slider, a switch or a list of its choices. Its name and range unfold beneath."""

    kind = "knob"

    def __init__(self, session: Session, dialogue: Dialogue, path: KeyPath) -> None:
        super().__init__(session, dialogue, path)
        self._value = Parts(self.inputs, self._make_value_field)
        self._details = Parts(box("details"), self._make_details)
        self._shows_details = False
        self._unfold = dialogue.button(
            "Range…", self._toggle_details, "link unfold", "Its range, choices and name"
        )
        self.attach(self._unfold)
        self.attach(self._details.widget)

    def _toggle_details(self) -> None:
        self._shows_details = not self._shows_details
        self.show()

    def _make_value_field(self, key: tuple[type[Field], Any]) -> Field:
        kind, _ = key
        field = kind(self.session, self.dialogue, (*self.path, "value"))
        field.optional = False
        return field

    def _make_details(self, key: str) -> Field:
        path = (*self.path, key)
        field = field_for(
            keys_of(Knob)[key].rebuild_annotation(), self.session, self.dialogue, path, small=True
        )
        field.set_label(label_of(path))
        return field

    def fill(self, value: Any) -> None:
        compiled = compiled_of(self.session.rules)
        name = str(self.path[-1])
        knob = compiled.spec.knobs.get(name) or Knob(value=0)
        kind: type[Field] = AmountField
        if knob.choices:
            kind = ChoiceField
        elif isinstance(knob.value, bool):
            kind = SwitchField
        # Another range needs another slider.
        field = self._value.only((kind, (knob.min, knob.max, knob.step)))
        if isinstance(field, ChoiceField):
            field.choices = knob.choices
        field.set_label(compiled.names.of("knobs", name), name)
        field.show()
        self.set_label(compiled.names.translated(knob.description))

        keys = ("min", "max", "step", "choices", "name", "description")
        self._shows_details |= any(self.session.step.has_draft_in((*self.path, key)) for key in keys)
        flag(self._unfold, "lit", self._shows_details)
        for detail in self._details.take(keys if self._shows_details else ()):
            detail.show()
