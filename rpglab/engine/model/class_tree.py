"""A game's classes and subclasses, and how far each may go."""

from __future__ import annotations

from collections.abc import Mapping

from rpglab.engine.model.keys import NO_CLASS, EntityId
from rpglab.engine.model.records import CompiledClass
from rpglab.schema.models.ruleset import Multiclassing, RulesetSpec


class ClassTree:
    """The classes by id, with each subclass under its class. The file lists both kinds side by side."""

    def __init__(self, spec: RulesetSpec) -> None:
        self._top_level = spec.settings.max_level
        self.can_mix = spec.class_rules.multi is not None
        self.multi = spec.class_rules.multi or Multiclassing(max_classes=1)
        self.start = spec.class_rules.start
        self.by_id = {name: CompiledClass(entry) for name, entry in spec.classes.items()}
        # The classes that are not subclasses. Levels are taken in these.
        self.roots = [name for name, entry in spec.classes.items() if entry.parent is None]
        self.parents: dict[str, str] = {}
        self.subclasses: dict[str, list[str]] = {name: [] for name in self.roots}
        # The subclass that a class takes where a build names none.
        self.default_subclasses: dict[str, str] = {}

    def __getitem__(self, name: str) -> CompiledClass:
        return self.by_id[name]

    def root(self, name: str) -> str:
        """The class whose levels a class or subclass counts."""
        return self.parents.get(name, name)

    def owning(self, source: EntityId | None) -> str:
        """The class that a class or subclass's own formulas speak of. Those of anything else speak of none."""
        return self.root(source.id) if source and source.section == "classes" else NO_CLASS

    def begins_at(self, name: str) -> int:
        """The class level at which a subclass begins, or 1 for a class."""
        return self.by_id[name].entry.at_level

    def cap(self, name: str) -> int | None:
        """The level at which a class is mastered. Only a game with multiclassing has mastery."""
        if not self.can_mix:
            return None
        return self.by_id[name].entry.max_level or self.multi.max_level

    def is_mastered(self, name: str, levels: int) -> bool:
        cap = self.cap(name)
        return cap is not None and levels >= cap

    def top_level(self, name: str | None = None) -> int:
        """The highest level of a character, or of one with this class alone."""
        if name is None:
            return self._top_level
        if self.can_mix:
            return min(self.cap(name) or self._top_level, self._top_level)
        return self.by_id[name].entry.max_level or self._top_level

    def begun(self, subclasses: Mapping[str, str], levels: Mapping[str, int]) -> dict[str, str]:
        """Those of the subclasses, by class, that have begun at these class levels."""
        return {name: sub for name, sub in subclasses.items() if levels.get(name, 0) >= self.begins_at(sub)}
