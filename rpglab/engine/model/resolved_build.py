"""A build's choices, with every name resolved."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from rpglab.engine.model.records import NO_CLASS, BoundFormula, CompiledModifier, EntityId
from rpglab.schema.models.entities import Bonus, Gear


class Holding(NamedTuple):
    source: EntityId
    times: int = 1
    from_level: int = 0
    # The class through which an ability was picked.
    through: str = NO_CLASS


@dataclass(frozen=True)
class ResolvedBuild:
    name: str = ""
    is_named: bool = False
    level: int = 1
    # The class that takes each level. Any levels beyond it are waiting.
    path: tuple[str, ...] = ()
    # By class: the subclass that it has or will have, and the one that the build asked for.
    subclasses: Mapping[str, str] = field(default_factory=dict)
    named_subclasses: Mapping[str, str] = field(default_factory=dict)
    stats: Mapping[str, BoundFormula] = field(default_factory=dict)
    modifiers: tuple[tuple[str, CompiledModifier], ...] = ()
    bonuses: tuple[Bonus, ...] = ()
    improve: tuple[str, ...] = ()
    # People, estate, cards, conditions, equipped items and the abilities that nothing else grants.
    holdings: tuple[Holding, ...] = ()
    gear: tuple[Gear, ...] = ()
    # Each chosen skill, with the level from which it counts.
    skills: tuple[tuple[str, int], ...] = ()
    # The cards bought at creation.
    cards: tuple[str, ...] = ()
    points: float = 0
    budget: float | None = None
    seed: int = 0
    experience: float | None = None
    # By pool.
    spent: Mapping[str, float] = field(default_factory=dict)

    def classes(self, level: int | None = None) -> dict[str, int]:
        """The level in each class, in the order taken."""
        return dict(Counter(self.path[:level]))

    def level_of(self, name: str, class_level: int = 1) -> int | None:
        """The character level at which a class reaches a level."""
        levels = [level for level, taken in enumerate(self.path, 1) if taken == name]
        return levels[class_level - 1] if class_level <= len(levels) else None

    def held(self, section: str) -> list[str]:
        return [holding.source.id for holding in self.holdings if holding.source.section == section]
