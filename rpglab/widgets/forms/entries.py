"""Adding, copying, renaming and deleting the entries of a section."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from rpglab.engine import CompiledRules, Ruleset, compiled_of, samples_for_new_classes
from rpglab.errors import RulesetError
from rpglab.schema.readers.layers import RULES
from rpglab.text import fold, joined, titled
from rpglab.widgets.controls.notices import Dialogue
from rpglab.widgets.forms.blanks import blank_entry
from rpglab.widgets.work.ids import free_id
from rpglab.widgets.work.session import Session
from rpglab.widgets.work.steps import EditStep


class EntryActions:
    """Each action is given the id of its entry when its button is made, and asks for a name where it needs one."""

    def __init__(
        self,
        session: Session,
        dialogue: Dialogue,
        section: str,
        choose: Callable[[str | None], None] | None = None,
    ) -> None:
        """`choose` is told which entry to show next, just before the change is shown."""
        self._session = session
        self._dialogue = dialogue
        self._section = section
        self._choose = choose or (lambda _: None)
        self._shape = RULES.child(section).child("")

    @property
    def _compiled(self) -> CompiledRules:
        return compiled_of(self._session.rules)

    def _title(self, entry: str) -> str:
        return self._compiled.names.of(self._section, entry)

    def ask_to_add(self) -> None:
        noun = self._compiled.names.index[self._section].noun
        blank = blank_entry(self._shape.model, self._section)
        self._dialogue.ask_name(f"Name the new {noun}:", "Add", partial(self._create, blank))

    def ask_to_copy(self, entry: str) -> None:
        copy = self._session.rules.get((self._section, entry))
        copy.pop("default_subclass", None)  # the subclasses stay with the original
        title = self._title(entry)
        self._dialogue.ask_name(
            f"Name the copy of {title}:", "Copy", partial(self._create, copy), f"{title} copy"
        )

    def ask_to_rename(self, entry: str) -> None:
        title = self._title(entry)
        self._dialogue.ask_name(f"Rename {title} to:", "Rename", partial(self._rename, entry), title)

    def _free_id(self, name: str, own: str | None = None) -> str:
        """An id for a typed name. An entry that is being renamed may keep its `own`."""
        others = [entry for entry in getattr(self._compiled.spec, self._section) if entry != own]
        if fold(name) in (fold(self._title(other)) for other in others):
            noun = self._compiled.names.index[self._section].noun
            raise RulesetError(f"Another {noun} is called {name} already. Choose another name.")
        return free_id(name, others)

    def _with_name(self, rules: Ruleset, entry: str, name: str) -> Ruleset:
        """An entry needs no name of its own if its id reads the same, and some kinds cannot have one."""
        if self._shape.kind != "model" or not self._shape.key("name"):
            return rules
        return rules.edit({(self._section, entry, "name"): None if titled(entry) == name else name})

    def _create(self, entry: dict[str, Any], name: str) -> None:
        new = self._free_id(name)
        unnamed = {key: value for key, value in entry.items() if key != "name"}
        rules = self._with_name(self._session.rules.edit({(self._section, new): unnamed}), new, name)
        if samples := samples_for_new_classes(self._compiled, compiled_of(rules)):
            rules = rules.edit(samples)
        self._commit(self._session.step_with(rules), f"adding {name}", new)

    def _rename(self, old: str, name: str) -> None:
        session = self._session
        title = self._title(old)
        if name == title:
            return
        new = self._free_id(name, old)
        rules = self._with_name(session.rules.rename(self._section, old, new), new, name)
        step = session.step_with_renamed(rules, self._section, old, new)
        self._commit(step, f"renaming {title} to {name}", new)

    def delete(self, entry: str) -> None:
        """A class takes its subclasses with it, and a subclass leaves its class chosen."""
        classes = self._compiled.classes
        gone = [entry]
        parent = None
        if self._section == "classes":
            gone += classes.subclasses.get(entry, ())
            parent = classes.parents.get(entry)
        changes: dict[Any, None] = {(self._section, each): None for each in gone}
        if parent and classes.default_subclasses.get(parent) == entry:
            changes["classes", parent, "default_subclass"] = None
        titles = joined(map(self._title, gone))
        step = self._session.step_with(self._session.rules.edit(changes))
        self._dialogue.add(f"Deleted {titles}. Undo brings that back.")
        self._commit(step, f"deleting {titles}", parent)

    def _commit(self, step: EditStep, what: str, chosen: str | None) -> None:
        self._choose(chosen)
        self._session.commit(step, what)
