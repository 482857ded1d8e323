"""A section's entries: the list of them, the buttons that add and remove, and the form of the chosen one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import ipywidgets as ui

from rpglab.engine import NOUNS, CompiledRules, compiled_of
from rpglab.errors import RulesetError
from rpglab.markup import escaped
from rpglab.schema.models.fields import Model
from rpglab.schema.readers.layers import RULES
from rpglab.schema.readers.shapes import matching
from rpglab.text import fold, joined, titled
from rpglab.widgets.controls import Notice, Question, box, html, offer, reveal, styled
from rpglab.widgets.fields import text_of
from rpglab.widgets.forms import Form, blank, keys_of
from rpglab.widgets.hints import id_for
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
_FIRST = ("formula", "default", "require", "base", "roll", "outcomes", "inputs", "modifiers", "effects")
_LONGEST_LINE = 80
# A check has no harmless blank, so a new one is an example to change.
_STARTS: dict[str, dict[str, Any]] = {
    "checks": {
        "roll": "1d20 + rating",
        "inputs": {"difficulty": 10},
        "outcomes": {"success": "roll >= difficulty"},
    }
}


def pages_of(section: str, model: type[Model]) -> dict[str, list[str]]:
    pages = {title: keys.split() for title, keys in _PAGES.get(section, {"All": ""}).items()}
    placed = {key for keys in pages.values() for key in keys}
    rest = [key for key in keys_of(model) if key not in placed]
    pages[list(pages)[-1]] = sorted(rest, key=lambda key: _FIRST.index(key) if key in _FIRST else len(_FIRST))
    return pages


def _gifts(compiled: CompiledRules, entry: dict[str, Any]) -> Iterator[str]:
    def names(section: str, typed: list[Any]) -> Iterator[str]:
        return (
            compiled.names.of(section, compiled.names.index[section].get(str(name)) or str(name))
            for name in typed
        )

    if "parent" in entry:
        yield f"from level {entry.get('at_level', 1)}"
    yield from (text_of(entry[key]) for key in ("formula", "require", "base", "roll") if key in entry)
    values = {name: text_of(value) for name, value in entry.get("values", {}).items()}
    for name, value in values.items():
        if value != "0" and re.fullmatch(r"[-\d.d]+", value):
            yield f"{name.replace('_', ' ')} {value}"
    for modifier in entry.get("modifiers", ()):
        (stat,) = names("stats", [modifier["stat"]])
        amount = text_of(modifier.get("add", modifier.get("percent")))
        plain = re.fullmatch(r"-?[\d.]+", amount)
        yield f"{stat} {float(amount):+g}{'%' * ('add' not in modifier)}" if plain else stat
    granted = [name for feature in entry.get("features", ()) for name in feature["abilities"]]
    learnt = [learning["action"] for learning in entry.get("learnings", ())]
    yield from names("abilities", [*entry.get("abilities", ()), *granted, *learnt])
    yield from (
        name.replace("_", " ") for name, value in values.items() if not re.fullmatch(r"[-\d.d]+", value)
    )


def summary(compiled: CompiledRules, section: str, name: str) -> str:
    """A line on what an entry gives."""
    entry = compiled.document.data[section][name]
    gifts = list(dict.fromkeys(_gifts(compiled, entry))) or [
        compiled.names.translated(text_of(entry.get("description")))
    ]
    line = " ".join(", ".join(gifts).split())
    return line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE].rsplit(", ", 1)[0] + "…"


class Catalogue:
    """`listing`, `actions` and `form` are for the panel to lay out."""

    def __init__(self, session: Session, notice: Notice, section: str) -> None:
        self._session, self._notice, self.section = session, notice, section
        self.chosen: str | None = None
        self._forms: dict[tuple[str, str], Form] = {}
        self.listing = notice.on(styled(ui.RadioButtons(), "listing"), self._choose)
        self._question = Question(notice)
        self._for_chosen = [
            notice.button("Copy", lambda: self._ask("Copy", self._copy, f"{self._shown()} copy")),
            notice.button("Rename", lambda: self._ask("Rename", self._rename, self._shown())),
            notice.button("Delete", self._delete),
        ]
        self.buttons = [notice.button("Add", lambda: self._ask("Add", self._add, "")), *self._for_chosen]
        self.question = self._question.widget
        self._title, self._page = html("title"), box("page")
        self._pages = notice.on(styled(ui.ToggleButtons(), "pages"), lambda _: self.show())
        self.form = box("stack form", self._title, self._pages, self._page)

    @property
    def _compiled(self) -> CompiledRules:
        return compiled_of(self._session.rules)

    @property
    def _model(self) -> type[Model]:
        return RULES.child(self.section).child("").model

    def _noun(self) -> str:
        word = self._compiled.names.class_word
        return word if self.section == "classes" else NOUNS.get(self.section, self.section[:-1])

    def _shown(self) -> str:
        return self._compiled.names.of(self.section, self.chosen or "")

    def _choose(self, name: str) -> None:
        self.chosen = name
        self._question.close()
        self._session.tell()

    def _ask(self, verb: str, action: Any, answer: str) -> None:
        which = f"the new {self._noun()}" if verb == "Add" else "the copy" if verb == "Copy" else "it"
        self._question.ask(f"Name {which}:", verb, action, answer)

    def _free_id(self, name: str, own: str | None = None) -> str:
        if not name:
            raise RulesetError("Type a name first.")
        compiled, entries = self._compiled, getattr(self._compiled.spec, self.section)
        for other in entries:
            if other != own and fold(compiled.names.of(self.section, other)) == fold(name):
                raise RulesetError(f"There is a {self._noun()} called {name} already. Choose another name.")
        options = (id_for(name) + f"_{count}" * (count > 1) for count in range(1, len(entries) + 2))
        return next(
            new for new in options if matching(entries, new) == own or matching(entries, new) not in entries
        )

    def _create(self, name: str, entry: dict[str, Any]) -> None:
        new = self._free_id(name)
        entry = ({} if titled(new) == name else {"name": name}) | {
            k: v for k, v in entry.items() if k != "name"
        }
        self._take(self._session.rules.edit({(self.section, new): entry}), new)

    def _add(self, name: str) -> None:
        self._create(name, blank(self._model) | _STARTS.get(self.section, {}))

    def _copy(self, name: str) -> None:
        entry = self._session.rules.get((self.section, str(self.chosen)))
        entry.pop("default_subclass", None)  # the subclasses stay with the original
        self._create(name, entry)

    def _rename(self, name: str) -> None:
        rules, old = self._session.rules, str(self.chosen)
        new = self._free_id(name, old)
        rules = rules if fold(new) == fold(old) else rules.rename(self.section, old, new)
        self._take(rules.edit({(self.section, new, "name"): None if titled(new) == name else name}), new)

    def _delete(self) -> None:
        compiled, name = self._compiled, str(self.chosen)
        gone = [name, *(compiled.classes.subclasses.get(name, ()) if self.section == "classes" else ())]
        changes: dict[Any, None] = {(self.section, each): None for each in gone}
        parent = compiled.classes.parents.get(name) if self.section == "classes" else None
        if parent and compiled.classes.default_subclasses.get(parent) == name:
            changes["classes", parent, "default_subclass"] = None
        shown = joined(compiled.names.of(self.section, each) for each in gone)
        try:
            rules = self._session.rules.edit(changes)
        except RulesetError as problem:
            raise RulesetError(f"Other rules still use {shown}. Change those first.\n{problem}") from None
        self._take(rules, parent)
        self._notice.say(f"Deleted {shown}. Undo brings that back.", "remark")

    def _take(self, rules: Any, chosen: str | None) -> None:
        before, self.chosen = self.chosen, chosen
        try:
            self._session.apply(rules)
        except Exception:
            self.chosen = before
            raise

    def _entries(self) -> list[str]:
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
        if self.chosen not in (entries := self._entries()):
            self.chosen = next(iter(entries), None)
            self._question.close()

    def turn_to(self, section: str) -> None:
        if section != self.section:
            self.section, self.chosen = section, None
        self._question.close()

    def show(self) -> None:
        compiled, section = self._compiled, self.section
        self.settle()
        labels = {
            name: "↳ " * (section == "classes" and name in compiled.classes.parents)
            + f"{compiled.names.of(section, name)}\n{summary(compiled, section, name)}"
            for name in self._entries()
        }
        # Namesakes would be one option to the browser.
        repeated = len(set(labels.values())) < len(labels)
        offer(
            self.listing,
            [(label + f" ({name})" * repeated, name) for name, label in labels.items()],
            self.chosen,
        )
        for widget in (self.listing, self._pages, self._page):
            reveal(widget, self.chosen)
        for button in self._for_chosen:
            button.disabled = self.chosen is None
        if self.chosen is None:
            self._title.value = f"<small>There is no {escaped(self._noun())} yet. Add one.</small>"
            return
        self._title.value = f"<b>{escaped(self._shown())}</b> <code>{escaped(self.chosen)}</code>"
        pages = pages_of(section, self._model)
        page = offer(self._pages, [(title, title) for title in pages], self._pages.value)
        reveal(self._pages, len(pages) > 1)
        if (section, page) not in self._forms:
            self._forms[section, page] = Form(self._session, self._notice, self._model, pages[page])
        form = self._forms[section, page]
        form.show((section, self.chosen))
        self._page.children = [form.widget]
