"""What compiling any part of a ruleset needs: parsing formulas, following references, collecting faults."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.records import ALL_ACTIONS, CHOSEN, BoundFormula, CompiledModifier, EntityId, Key
from rpglab.errors import Error, FormulaError
from rpglab.formula.parse import parse
from rpglab.schema.models.entities import MODIFIER_KINDS, Modifier
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold


class Compiler:
    def __init__(self, compiled: CompiledRules) -> None:
        self.compiled = compiled
        self.sites: list[BoundFormula] = []
        self.problems: list[str] = []
        # Each stat that something trains: the tags under which that can be read, and where it first stands.
        self.trained_stats: dict[str, tuple[set[str], KeyPath]] = {}

    def refuse(self, path: KeyPath, message: str) -> None:
        self.problems.append(self.compiled.document.located(path, message))

    def tolerate(self, about: object, path: KeyPath, message: str, instead: str) -> None:
        """A fault that a lenient ruleset reports once and works round."""
        if self.compiled.settings.lenient:
            first, newline, rest = message.partition("\n")
            self.compiled.warn_once(
                about, self.compiled.document.located(path, f"{first} {instead}{newline}{rest}")
            )
        else:
            self.refuse(path, message)

    def site(
        self,
        text: str,
        path: KeyPath,
        source: EntityId | None = None,
        feeds: Key | None = None,
        *,
        names: Iterable[str] = (),
        in_class: bool = False,
        calls: tuple[str, ...] = (),
        fallback: str | None = "0",
    ) -> BoundFormula:
        try:
            formula = parse(text)
        except Error as problem:
            if isinstance(problem, FormulaError) and fallback is not None:
                self.tolerate(("broken", path, text), path, str(problem), f"{fallback} is used instead.")
                return self.site(fallback if fallback != text else "0", path, source, feeds)
            self.refuse(path, str(problem))
            formula = parse("0")
        in_class = in_class or (source is not None and source.section == "classes")
        self.sites.append(
            site := BoundFormula(formula, path, source, feeds, frozenset(map(fold, names)), in_class, calls)
        )
        return site

    def optional(self, text: str | None, *args: Any, **options: Any) -> BoundFormula | None:
        return None if text is None else self.site(text, *args, **options)

    def find(self, section: str, typed: str, path: KeyPath) -> str | None:
        index = self.compiled.index[section]
        if (found := index.get(typed)) is None:
            self.tolerate(("unknown", fold(typed)), path, index.complaint(typed), "It is left out.")
        return found

    def find_all(self, section: str, typed: Sequence[str], path: KeyPath) -> list[str]:
        return [found for i, name in enumerate(typed) if (found := self.find(section, name, (*path, i)))]

    def rules_of(
        self, modifiers: Sequence[Modifier], path: KeyPath, source: EntityId, *, is_effect: bool = False
    ) -> Iterator[tuple[str, CompiledModifier]]:
        """Each modifier as a rule, with the stat that it changes."""
        for place, modifier in enumerate(modifiers):
            at = (*path, place)
            targets: list[tuple[str, EntityId]] = []
            if fold(modifier.stat) == CHOSEN and source.section == "traits":
                self.compiled.cards_with_choice.add(source.id)
                targets = [
                    (action, EntityId("traits", f"{source.id}:{action}"))
                    for action in self.compiled.rules.actions
                ]
            elif fold(modifier.stat) == ALL_ACTIONS:
                targets = [(ALL_ACTIONS, source)]
            elif stat := self.find("stats", modifier.stat, (*at, "stat")):
                targets = [(stat, source)]
            for stat, holder in targets:
                when = self.optional(modifier.when, (*at, "when"), holder, ("stat", stat))
                for kind in MODIFIER_KINDS:
                    if amount := self.optional(getattr(modifier, kind), (*at, kind), holder, ("stat", stat)):
                        yield (
                            stat,
                            CompiledModifier(
                                holder, "add" if kind == "formula" else kind, amount, when, is_effect
                            ),
                        )
