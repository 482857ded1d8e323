"""Forms made from the ruleset's own models, so that whatever the format allows can be edited."""

from __future__ import annotations

from collections.abc import Iterable
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import ipywidgets as ui
from pydantic.fields import FieldInfo

from rpglab.engine import compiled_of
from rpglab.errors import RulesetError
from rpglab.schema.models import fields as kinds
from rpglab.schema.models.fields import Model
from rpglab.schema.models.ruleset import Knob
from rpglab.schema.readers.shapes import KeyPath, matching
from rpglab.schema.salvage import is_model
from rpglab.text import titled
from rpglab.widgets.controls import Menu, Notice, Pool, Widget, box, reveal, styled
from rpglab.widgets.forms import hints
from rpglab.widgets.forms.fields import (
    AmountField,
    ChoiceField,
    Field,
    ListField,
    NameField,
    SentenceField,
    SwitchField,
)
from rpglab.widgets.session import Session

# The keys that are too terse to stand as labels.
_LABELS = {
    "multi": "Multiclassing",
    "word": "Word for a class",
    "short": "Short name",
}


def keys_of(model: type[Model]) -> dict[str, FieldInfo]:
    """A model's fields, by their keys in a file."""
    model.model_rebuild()
    return {info.alias or name: info for name, info in model.model_fields.items()}


def blank_entry(model: type[Model]) -> dict[str, Any]:
    """A new entry, with the needed keys that have a harmless value."""
    harmless: dict[Any, Any] = {int: 1, float: 0, tuple: []}
    entry = {}
    for key, info in keys_of(model).items():
        kind = get_origin(info.annotation) or info.annotation
        if info.is_required() and (kind in harmless or info.rebuild_annotation() == kinds.Condition):
            entry[key] = harmless.get(kind, True)
    return entry


def _bare(annotation: Any) -> Any:
    """A type without the validators that `Annotated` adds."""
    return get_args(annotation)[0] if get_origin(annotation) is Annotated else annotation


def field_for(annotation: Any, session: Session, notice: Notice, *, nested: bool = False) -> Field:
    """The controls for a type of the format. Inside a list they are kept small."""
    bare = _bare(annotation)
    origin, args = get_origin(bare), get_args(bare)
    if origin in (Union, UnionType) and args[1:] == (type(None),):
        inner = field_for(args[0], session, notice, nested=nested)
        return Switched(inner) if isinstance(inner, Group) else inner
    if bare is Knob:
        return KnobField(session, notice)
    if is_model(bare):
        return Form(session, notice, bare, nested=nested)
    if origin is dict:
        return Entries(session, notice, args[1])
    if origin is tuple:
        each = _bare(args[0])
        if is_model(each):
            return Listing(session, notice, each)
        return ListField(session, notice, get_args(each) if get_origin(each) is Literal else ())
    if origin is Literal:
        return ChoiceField(session, notice, args)
    if bare is bool:
        return SwitchField(session, notice)
    if annotation == kinds.Id:
        return NameField(session, notice)
    if annotation in (kinds.Words, kinds.PathText):
        return SentenceField(session, notice)
    return AmountField(session, notice, slides=not nested and annotation != kinds.Condition)


class Group(Field):
    """A field with others inside it, under a heading."""

    kind = "group"

    def empty(self) -> Any:
        """The value that it starts with when it is switched on."""
        return {}

    def attach_remover(self, inner: Field) -> Widget:
        """Give an inner field a button that deletes its value, and return the button."""
        button = self.notice.button("×", lambda: inner.put(None), "remove", "Remove")
        inner.attach(button)
        return button


class Form(Group):
    """A model's keys. A nested one shows those in use, and a menu of the rest."""

    def __init__(
        self,
        session: Session,
        notice: Notice,
        model: type[Model],
        keys: Iterable[str] | None = None,
        *,
        nested: bool = False,
    ) -> None:
        super().__init__(session, notice)
        self._model = model
        self._nested = nested
        all_keys = keys_of(model)
        self._keys = {key: all_keys[key] for key in keys or all_keys}
        self._fields: dict[str, Field] = {}
        # The keys in view. One that is emptied stays until the form moves, so that the user can type on.
        self._open: set[str] = set()
        self._more = Menu(notice, "More…", self._add) if nested else None

    def empty(self) -> Any:
        return blank_entry(self._model)

    def _add(self, key: str) -> None:
        self._open.add(key)
        self.show(self.path)

    def _field(self, key: str) -> Field:
        if key not in self._fields:
            info = self._keys[key]
            field = field_for(info.rebuild_annotation(), self.session, self.notice, nested=self._nested)
            field.set_label(_LABELS.get(key) or titled(key), info.description or "")
            field.optional = not info.is_required()
            field.fallback = info.default if field.optional else None
            self._fields[key] = field
        return self._fields[key]

    def fill(self, value: Any, moved: bool) -> None:
        if moved:
            self._open.clear()
        self._open.update(key for key, info in self._keys.items() if info.is_required() or not self._nested)
        in_use = list(value or ())
        self._open.update(in_use)
        if len(in_use) < 2:
            # An entry that is still being filled in shows its first keys, as a lead.
            self._open.update(list(self._keys)[:2])
        widgets = []
        for key in self._keys:
            if key in self._open:
                field = self._field(key)
                field.show((*self.path, key))
                widgets.append(field.widget)
        if self._more:
            self._more.show([(titled(key), key) for key in self._keys if key not in self._open])
            widgets.append(self._more.widget)
        self.inputs.children = widgets


class Listing(Group):
    """A list of entries, such as modifiers."""

    def __init__(self, session: Session, notice: Notice, model: type[Model]) -> None:
        super().__init__(session, notice)
        self._model = model
        self._count = 0
        self._entries = Pool(self._make_entry)
        self.attach(notice.button("+ Add", self._add, "add"))

    def empty(self) -> Any:
        return []

    def _add(self) -> None:
        self.session.put((*self.path, self._count), blank_entry(self._model))

    def _make_entry(self, _: int) -> Form:
        form = Form(self.session, self.notice, self._model, nested=True)
        styled(form.widget, "card")
        self.attach_remover(form)
        return form

    def fill(self, value: Any, moved: bool) -> None:
        self._count = len(value or ())
        forms = self._entries.take(self._count)
        for place, form in enumerate(forms):
            form.show((*self.path, place))
        self.inputs.children = [form.widget for form in forms]


class Entries(Group):
    """Values by name. A class also shows the values that it would have without setting them."""

    def __init__(self, session: Session, notice: Notice, annotation: Any) -> None:
        super().__init__(session, notice)
        self._annotation = annotation
        self._rows = Pool(self._make_row)
        self._new_name = styled(ui.Combobox(placeholder="Type or choose a name"), "code")
        notice.on_enter(self._new_name, self._add)
        self._adder = box("adder hidden", self._new_name, notice.button("Add", self._add, "primary"))
        self._adding = False
        self.attach(notice.button("+ Add", lambda: self._ask(not self._adding), "add"))

    def _ask(self, adding: bool) -> None:
        """Open or close the box for a new name."""
        self._adding = adding
        self._new_name.value = ""
        reveal(self._adder, adding)
        if adding:
            held = self.session.typed(self.path) or {}
            names = hints.suggestions(self.session.rules, self.path)
            self._new_name.options = tuple(name for name in names if name not in held)
            self._new_name.focus()

    def _add(self) -> None:
        held = self.session.typed(self.path) or {}
        if not self._new_name.value.strip():
            raise RulesetError("Type a name first.")
        name = hints.key_for(self.path, self._new_name.value.strip())
        if matching(held, name) in held:
            raise RulesetError(f"There is a `{name}` here already. Change that one, or choose another name.")
        self._ask(False)
        inherited = hints.inherited(self.session.rules, self.path)
        self.session.put((*self.path, name), inherited.get(name, self._first_value()))

    def _first_value(self) -> Any:
        """A value for a new name that the format accepts."""
        bare = _bare(self._annotation)
        if get_origin(bare) is tuple:
            return []
        if get_origin(bare) is Literal:
            return get_args(bare)[0]
        return 1 if bare is int else 0

    def _make_row(self, _: int) -> tuple[Field, Widget]:
        field = field_for(self._annotation, self.session, self.notice)
        return field, self.attach_remover(field)

    def fill(self, value: Any, moved: bool) -> None:
        if moved:
            self._ask(False)
        own = value or {}
        inherited = hints.inherited(self.session.rules, self.path)
        fallbacks = {matching(own, name): default for name, default in inherited.items()}
        names = list(fallbacks | own)
        rows = self._rows.take(len(names))
        for name, (field, remover) in zip(names, rows, strict=True):
            field.set_label(titled(name), name)
            # Without a value to fall back on, an emptied field would vanish under the user's hands.
            field.optional = name in fallbacks
            field.fallback = fallbacks.get(name)
            field.show((*self.path, name))
            remover.disabled = name not in own
        self.inputs.children = [*(field.widget for field, _ in rows), self._adder]


class Switched(Group):
    """A part of the format whose mere presence means something, such as multiclassing."""

    def __init__(self, inner: Group) -> None:
        super().__init__(inner.session, inner.notice)
        self._inner = inner
        self._switch = self.notice.on(
            styled(ui.Checkbox(description="In use", indent=False), "switch"),
            lambda on: self.put(inner.empty() if on else None),
        )
        self.widget.children = [self.label, self._switch, self.inputs]

    def show(self, path: KeyPath) -> None:
        self.path = path
        value = self.session.typed(path)
        self._switch.value = value is not None
        # The inner field shows any note; so it stays in view when switching it off was refused.
        shown = value is not None or path in self.session.step.notes
        if shown:
            self._inner.show(path)
        self.inputs.children = [self._inner.widget] if shown else []


class KnobField(Field):
    """A knob's value, as a slider, a switch or a list of its choices."""

    kind = "knob"

    def __init__(self, session: Session, notice: Notice) -> None:
        super().__init__(session, notice)
        # The field may be pointed at knobs of any kind in turn, and keeps its controls for each.
        self._field_by_kind: dict[type[Field], Field] = {}

    def fill(self, value: Any, moved: bool) -> None:
        compiled = compiled_of(self.session.rules)
        name = str(self.path[-1])
        knob = compiled.spec.knobs.get(name)
        kind: type[Field] = AmountField
        if knob and knob.choices:
            kind = ChoiceField
        elif knob and isinstance(knob.value, bool):
            kind = SwitchField
        if kind not in self._field_by_kind:
            self._field_by_kind[kind] = kind(self.session, self.notice)
        field = self._field_by_kind[kind]
        if knob and isinstance(field, ChoiceField):
            field.choices = knob.choices
        field.optional = False
        field.set_label(compiled.names.translated(knob.name) if knob and knob.name else titled(name), name)
        field.show((*self.path, "value"))
        self.set_label(compiled.names.translated(knob.description) if knob else "")
        self.inputs.children = [field.widget]
