"""A section's entries: the list of them, the buttons that add and remove, and the form of the chosen one."""

from __future__ import annotations

from typing import Any

import ipywidgets as ui

from rpglab.engine import NOUNS, CompiledRules, Ruleset, compiled_of
from rpglab.errors import RulesetError
from rpglab.markup import escaped
from rpglab.schema.models.fields import Model
from rpglab.schema.readers.layers import RULES
from rpglab.schema.readers.shapes import matching
from rpglab.text import fold, joined, titled
from rpglab.widgets.controls import Notice, Options, Question, box, html, offer, reveal, styled
from rpglab.widgets.forms.groups import Form, blank_entry, keys_of
from rpglab.widgets.forms.hints import id_for
from rpglab.widgets.forms.summaries import summary
from rpglab.widgets.session import Session

# The pages of a long form. The last takes every key that the others do not name.
_PAGES = {
    "classes": {
        "Numbers": "values formulas stats modifiers",
        "Abilities": "features learnings abilities forbids lists learning",
        "Training": "trained later_trained skills gear enables",
        "Limits": "requires multiclass peoples max_level exp_curve parent at_level default_subclass",
        "Sample": "sample sample_choices",
        "About": "",
    },
    "traits": {"Effect": "cost modifiers", "More": ""},
}
# The keys that lead the last page, since they say the most about an entry.
_FIRST = ("formula", "default", "require", "base", "roll", "outcomes", "inputs", "modifiers", "effects")
# A check has no harmless blank_entry, so a new one is an example to change.
_STARTS: dict[str, dict[str, Any]] = {
    "checks": {
        "roll": "1d20 + rating",
        "inputs": {"difficulty": 10},
        "outcomes": {"success": "roll >= difficulty"},
    }
}


def _pages_of(section: str, model: type[Model]) -> dict[str, list[str]]:
    """The keys on each page of an entry's form, by the page's title."""
    pages = {title: keys.split() for title, keys in _PAGES.get(section, {"All": ""}).items()}
    placed = {key for keys in pages.values() for key in keys}
    rest = [key for key in keys_of(model) if key not in placed]
    last_page = list(pages)[-1]
    pages[last_page] = sorted(rest, key=lambda key: _FIRST.index(key) if key in _FIRST else len(_FIRST))
    return pages


class Catalogue:
    """Edits one section at a time. `buttons`, `question`, `listing` and `form` are for the panel to lay out."""

    def __init__(self, session: Session, notice: Notice, section: str) -> None:
        self._session = session
        self._notice = notice
        self.section = section
        self.chosen: str | None = None
        # By section and page.
        self._forms: dict[tuple[str, str], Form] = {}
        self.listing = notice.on(styled(ui.RadioButtons(), "listing"), self._choose)
        self._question = Question(notice)
        self._buttons_for_chosen = [
            notice.button("Copy", self._ask_to_copy),
            notice.button("Rename", self._ask_to_rename),
            notice.button("Delete", self._delete),
        ]
        self.buttons = [notice.button("Add", self._ask_to_add), *self._buttons_for_chosen]
        self.question = self._question.widget
        self._title = html("title")
        self._page = box("page")
        self._pages = notice.on(styled(ui.ToggleButtons(), "pages"), lambda _: self.show())
        self.form = box("stack form", self._title, self._pages, self._page)

    @property
    def _compiled(self) -> CompiledRules:
        return compiled_of(self._session.rules)

    @property
    def _model(self) -> type[Model]:
        return RULES.child(self.section).child("").model

    def _noun(self) -> str:
        """What one entry is called."""
        word = self._compiled.names.class_word
        return word if self.section == "classes" else NOUNS.get(self.section, self.section[:-1])

    def _chosen_name(self) -> str:
        return self._compiled.names.of(self.section, self.chosen or "")

    def _choose(self, name: str) -> None:
        self.chosen = name
        self._question.close()
        self._session.tell_watchers()

    def _ask_to_add(self) -> None:
        self._question.ask(f"Name the new {self._noun()}:", "Add", self._add, answer="")

    def _ask_to_copy(self) -> None:
        self._question.ask("Name the copy:", "Copy", self._copy, answer=f"{self._chosen_name()} copy")

    def _ask_to_rename(self) -> None:
        self._question.ask("Name it:", "Rename", self._rename, answer=self._chosen_name())

    def _free_id(self, name: str, own: str | None = None) -> str:
        """An id for a typed name, numbered if it is taken. An entry that is being renamed may keep its `own`."""
        if not name:
            raise RulesetError("Type a name first.")
        compiled = self._compiled
        entries = getattr(compiled.spec, self.section)
        for other in entries:
            if other != own and fold(compiled.names.of(self.section, other)) == fold(name):
                raise RulesetError(f"There is a {self._noun()} called {name} already. Choose another name.")
        taken = [other for other in entries if other != own]
        candidate = id_for(name)
        number = 1
        while matching(entries, candidate) in taken:
            number += 1
            candidate = f"{id_for(name)}_{number}"
        return candidate

    def _create(self, name: str, entry: dict[str, Any]) -> None:
        new = self._free_id(name)
        entry = {key: value for key, value in entry.items() if key != "name"}
        # An entry needs no name of its own if its id reads the same.
        if titled(new) != name:
            entry = {"name": name} | entry
        self._apply(self._session.rules.edit({(self.section, new): entry}), new)

    def _add(self, name: str) -> None:
        self._create(name, blank_entry(self._model) | _STARTS.get(self.section, {}))

    def _copy(self, name: str) -> None:
        entry = self._session.rules.get((self.section, str(self.chosen)))
        entry.pop("default_subclass", None)  # the subclasses stay with the original
        self._create(name, entry)

    def _rename(self, name: str) -> None:
        rules = self._session.rules
        old = str(self.chosen)
        new = self._free_id(name, old)
        if fold(new) != fold(old):
            rules = rules.rename(self.section, old, new)
        self._apply(rules.edit({(self.section, new, "name"): None if titled(new) == name else name}), new)

    def _delete(self) -> None:
        """Delete the chosen entry. A class takes its subclasses with it, and a subclass leaves its class chosen."""
        compiled = self._compiled
        name = str(self.chosen)
        gone = [name]
        parent = None
        if self.section == "classes":
            gone += compiled.classes.subclasses.get(name, ())
            parent = compiled.classes.parents.get(name)
        changes: dict[Any, None] = {(self.section, each): None for each in gone}
        if parent and compiled.classes.default_subclasses.get(parent) == name:
            changes["classes", parent, "default_subclass"] = None
        shown = joined(compiled.names.of(self.section, each) for each in gone)
        try:
            rules = self._session.rules.edit(changes)
        except RulesetError as problem:
            raise RulesetError(f"Other rules still use {shown}. Change those first.\n{problem}") from None
        self._apply(rules, parent)
        self._notice.say(f"Deleted {shown}. Undo brings that back.", "remark")

    def _apply(self, rules: Ruleset, chosen: str | None) -> None:
        # The choice changes first, since the panel's trial of the edit depends on it.
        before = self.chosen
        self.chosen = chosen
        try:
            self._session.apply(rules)
        except Exception:
            self.chosen = before
            raise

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
            self._question.close()

    def turn_to(self, section: str) -> None:
        if section != self.section:
            self.section = section
            self.chosen = None
        self._question.close()

    def _options(self) -> Options:
        """Each entry's name, above a line on what it gives."""
        compiled = self._compiled
        labels = {}
        for name in self._entries():
            label = f"{compiled.names.of(self.section, name)}\n{summary(compiled, self.section, name)}"
            is_subclass = self.section == "classes" and name in compiled.classes.parents
            labels[name] = f"↳ {label}" if is_subclass else label
        if len(set(labels.values())) < len(labels):
            # Namesakes would be one option to the browser.
            return [(f"{label} ({name})", name) for name, label in labels.items()]
        return [(label, name) for name, label in labels.items()]

    def _show_form(self, chosen: str) -> None:
        self._title.value = f"<b>{escaped(self._chosen_name())}</b> <code>{escaped(chosen)}</code>"
        pages = _pages_of(self.section, self._model)
        page = offer(self._pages, [(title, title) for title in pages], self._pages.value)
        reveal(self._pages, len(pages) > 1)
        if (self.section, page) not in self._forms:
            self._forms[self.section, page] = Form(self._session, self._notice, self._model, pages[page])
        form = self._forms[self.section, page]
        form.show((self.section, chosen))
        self._page.children = [form.widget]

    def show(self) -> None:
        self.settle()
        offer(self.listing, self._options(), self.chosen)
        for widget in (self.listing, self._pages, self._page):
            reveal(widget, self.chosen)
        for button in self._buttons_for_chosen:
            button.disabled = self.chosen is None
        if self.chosen is None:
            self._title.value = f"<small>There is no {escaped(self._noun())} yet. Add one.</small>"
        else:
            self._show_form(self.chosen)
