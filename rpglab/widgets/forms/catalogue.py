"""A section's entries: the list of them, the buttons that add and remove, and the form of the chosen one."""

from __future__ import annotations

from functools import partial

import ipywidgets as ui

from rpglab.engine import CompiledRules, compiled_of
from rpglab.markup import escaped
from rpglab.schema.models.fields import Model
from rpglab.schema.readers.layers import RULES
from rpglab.widgets.controls.basics import Options, Parts, Widget, box, html, make, offer, reveal
from rpglab.widgets.controls.choosers import Chooser
from rpglab.widgets.controls.notices import Dialogue
from rpglab.widgets.forms.blanks import keys_of
from rpglab.widgets.forms.entries import EntryActions
from rpglab.widgets.forms.groups import ModelForm
from rpglab.widgets.forms.summaries import summary
from rpglab.widgets.work.session import Session

# The pages of a long form. An empty one takes every key that the others do not name.
_PAGES = {
    "classes": {
        "Numbers": "values formulas stats modifiers",
        "Abilities": "features learnings abilities forbids lists learning",
        "Training": "trained later_trained skills gear enables",
        "Limits": "requires multiclass peoples max_level exp_curve parent at_level default_subclass",
        "Sample": "sample sample_choices",
        "About": "",
    },
    "traits": {"Effect": "cost max_ranks modifiers", "More": ""},
    "tables": {
        "Cells": "rows file",
        "Look-up": "key match below above otherwise",
        "About": "name description",
    },
    "builds": {
        "Path": "path level people estate sample stats",
        "Choices": "skills improve picks abilities gear",
        "Cards": "traits later_traits budget conditions",
        "More": "",
    },
    "enemies": {"Numbers": "stats level abilities experience money table", "Tactics": "tactics", "More": ""},
    "abilities": {"Effect": "", "In a fight": "cost uses recharge move"},
}
# The keys that lead that page, since they say the most about an entry.
_FIRST = ("formula", "default", "require", "base", "roll", "outcomes", "inputs", "modifiers", "effects")


def marked(label: str, has_draft: bool) -> str:
    """A label that leads the user to a draft which is out of sight."""
    return f"{label} ⚠" if has_draft else label


def _pages_of(section: str, model: type[Model]) -> dict[str, list[str]]:
    """The keys on each page of an entry's form, by the page's title."""
    pages = {title: keys.split() for title, keys in _PAGES.get(section, {"All": ""}).items()}
    placed = {key for keys in pages.values() for key in keys}
    rest = [key for key in keys_of(model) if key not in placed]
    rest.sort(key=lambda key: _FIRST.index(key) if key in _FIRST else len(_FIRST))
    return {title: keys or rest for title, keys in pages.items()}


class Catalogue:
    """Edits one section at a time. `buttons`, `listing` and `form` are for the panel to lay out."""

    def __init__(self, session: Session, dialogue: Dialogue, section: str) -> None:
        self._session = session
        self._dialogue = dialogue
        self.section = section
        self.chosen: str | None = None
        self._listing = Chooser(dialogue, ui.RadioButtons, "listing", self._show_entry)
        self._buttons = Parts(box("actions"), self._make_buttons)
        self._title = html("title")
        self._pages = dialogue.on(make(ui.ToggleButtons, "pages"), lambda _: self.show())
        self._form = Parts(box("page"), self._make_form)
        self.listing = self._listing.widget
        self.buttons = self._buttons.widget
        self.form = box("stack form", self._title, self._pages, self._form.widget)

    @property
    def _compiled(self) -> CompiledRules:
        return compiled_of(self._session.rules)

    @property
    def _model(self) -> type[Model]:
        return RULES.child(self.section).child("").model

    def _choose(self, name: str | None) -> None:
        self.chosen = name

    def _show_entry(self, name: str) -> None:
        self._choose(name)
        self._session.tell_watchers()

    def _make_buttons(self, key: tuple[str, str | None]) -> Widget:
        section, entry = key
        actions = EntryActions(self._session, self._dialogue, section, self._choose)
        buttons = [self._dialogue.button("Add", actions.ask_to_add)]
        for_entry = {"Copy": actions.ask_to_copy, "Rename": actions.ask_to_rename, "Delete": actions.delete}
        for label, action in for_entry.items():
            buttons.append(self._dialogue.button(label, partial(action, entry or "")))
            buttons[-1].disabled = entry is None
        return box("buttons", *buttons)

    def _make_form(self, key: tuple[str, str, str]) -> ModelForm:
        section, entry, page = key
        keys = _pages_of(section, self._model)[page]
        return ModelForm(self._session, self._dialogue, (section, entry), self._model, keys)

    def _entries(self) -> list[str]:
        """The ids, with each class before its subclasses."""
        compiled = self._compiled
        if self.section == "classes":
            return [
                name
                for root, subclasses in compiled.classes.subclasses.items()
                for name in (root, *subclasses)
            ]
        return list(getattr(compiled.spec, self.section))

    def settle(self) -> None:
        """Choose another entry if the chosen one is gone."""
        entries = self._entries()
        if self.chosen not in entries:
            self.chosen = next(iter(entries), None)

    def turn_to(self, section: str) -> None:
        if section != self.section:
            self.section = section
            self.chosen = None

    def _options(self) -> Options:
        """Each entry's name, above a line on what it gives."""
        compiled = self._compiled
        labels = {}
        for name in self._entries():
            has_draft = self._session.step.has_draft_in((self.section, name))
            title = marked(compiled.names.of(self.section, name), has_draft)
            label = (
                f"{title}\n{'has a draft to mend' if has_draft else summary(compiled, self.section, name)}"
            )
            is_subclass = self.section == "classes" and name in compiled.classes.parents
            labels[name] = f"↳ {label}" if is_subclass else label
        if len(set(labels.values())) < len(labels):
            # Namesakes would be one option to the browser.
            return [(f"{label} ({name})", name) for name, label in labels.items()]
        return [(label, name) for name, label in labels.items()]

    def _show_form(self, chosen: str) -> None:
        title = self._compiled.names.of(self.section, chosen)
        self._title.value = f"<b>{escaped(title)}</b> <code>{escaped(chosen)}</code>"
        step = self._session.step
        pages = [
            (marked(page, any(step.has_draft_in((self.section, chosen, key)) for key in keys)), page)
            for page, keys in _pages_of(self.section, self._model).items()
        ]
        page = offer(self._pages, pages, self._pages.value)
        reveal(self._pages, len(pages) > 1)
        self._form.only((self.section, chosen, page)).show()

    def show(self) -> None:
        self.settle()
        self._listing.show(self._options(), self.chosen)
        self._buttons.only((self.section, self.chosen))
        reveal(self.listing, self.chosen)
        if self.chosen is None:
            noun = self._compiled.names.index[self.section].noun
            self._title.value = f"<small>There is no {escaped(noun)} yet. Add one.</small>"
            reveal(self._pages, False)
            self._form.take([])
        else:
            self._show_form(self.chosen)
