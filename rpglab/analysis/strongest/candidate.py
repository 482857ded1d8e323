"""What a search chooses for one build. It is a plain tuple, so that thousands can be made and compared quickly."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import cache
from math import inf
from typing import Any, NamedTuple, TypeAlias

from rpglab.engine import PickSlot
from rpglab.schema.models.fields import read_number

# Each score's stat and its text.
Scores: TypeAlias = tuple[tuple[str, str], ...]
# A kind of choice and an id, such as that of an item or of a score.
Ingredient: TypeAlias = tuple[str, str]
# The starting kit counts as this many items, so that a list of just the items that matter is preferred to it.
_SIZE_OF_A_KIT = 50


class Picked(NamedTuple):
    """An ability, taken at the level and with the class that give the pick."""

    level: int
    owner: str
    ability: str

    def is_in(self, slot: PickSlot) -> bool:
        return (self.level, self.owner) == (slot.level, slot.owner)


class Candidate(NamedTuple):
    """It has nothing of what the caller gave, apart from the classes."""

    path: tuple[str, ...] = ()
    # Those that have begun, and are not their class's default.
    subclasses: tuple[str, ...] = ()
    people: str | None = None
    scores: Scores = ()
    # Each stat with its points, in the order spent.
    improve: tuple[tuple[str, int], ...] = ()
    skills: tuple[str, ...] = ()
    # None is the starting kit.
    gear: tuple[str, ...] | None = None
    cards: tuple[str, ...] = ()
    picks: tuple[Picked, ...] = ()

    @property
    def classes(self) -> Counter[str]:
        return Counter(self.path)

    @property
    def family(self) -> frozenset[str]:
        """The classes and subclasses that it has. Builds that differ in this differ in substance."""
        return frozenset((*self.path, *self.subclasses))

    @property
    def size(self) -> int:
        """How many choices it makes. Of two equal builds, the smaller is the better answer."""
        gear = _SIZE_OF_A_KIT if self.gear is None else len(self.gear)
        points = sum(points for _, points in self.improve)
        return gear + points + bool(self.people) + len(self.skills) + len(self.cards) + len(self.picks)

    def with_scores(self, changed: dict[str, str]) -> Candidate:
        return self._replace(scores=tuple((dict(self.scores) | changed).items()))

    def with_list(self, field: str, entries: Iterable[Any]) -> Candidate:
        """The same with other skills, gear, cards, improvements or picks."""
        changed: dict[str, Any] = {field: tuple(entries)}
        return self._replace(**changed)

    def _amounts(self) -> dict[Ingredient, float]:
        lists = {
            "people": filter(None, [self.people]),
            "skills": self.skills,
            "gear": self.gear or (),
            "cards": self.cards,
            "picks": (pick.ability for pick in self.picks),
            "improve": (stat for stat, points in self.improve for _ in range(points)),
        }
        amounts: dict[Ingredient, float] = dict(
            Counter((kind, name) for kind, names in lists.items() for name in names)
        )
        return amounts | {("scores", stat): _score(text) for stat, text in self.scores}

    def ingredients_beyond(self, other: Candidate) -> set[Ingredient]:
        """What it has, or has more of than the other. Classes aside."""
        theirs = other._amounts()
        return {each for each, amount in self._amounts().items() if amount > theirs.get(each, -inf)}

    def fields_unlike(self, other: Candidate) -> tuple[str, ...]:
        return tuple(
            name for name, mine, theirs in zip(self._fields, self, other, strict=True) if mine != theirs
        )

    def has_something_beyond(self, other: Candidate) -> bool:
        """Whether it is more than the other build with less spent, or with its choices in another order."""
        has_other_classes = self.classes != other.classes or self.subclasses != other.subclasses
        return has_other_classes or bool(self.ingredients_beyond(other))


@cache
def _score(text: str) -> float:
    """A sample's formula counts as 0."""
    return read_number(text) or 0
