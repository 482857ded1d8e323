"""The tactics that one fighter follows: those of the call, its build, its class and its game, in that order."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from rpglab.arguments import glimpse
from rpglab.combat.fighters import Fighter
from rpglab.engine import (
    BoundFormula,
    CompiledMove,
    NameIndex,
    ad_hoc_formula,
    fight_names,
    find_move,
    moment_names,
    state_of,
    tactics_entries,
)
from rpglab.errors import BuildError, listed
from rpglab.schema.document import read_model
from rpglab.schema.models.moves import Tactics
from rpglab.schema.readers.layers import located
from rpglab.schema.readers.shapes import DataFault, KeyPath, shape_of

# What a call takes for `tactics`: the party's, or a dict of them by fighter or by side.
GivenTactics: TypeAlias = Iterable[str | Mapping[str, Any]] | Mapping[str, Any] | None
# A call's tactics once they are read, by the name of a fighter or by one of `_SIDES`.
Overrides: TypeAlias = dict[str, Tactics]
_SIDES = ("enemies", "party")
_HEAL_BELOW = 50.0


class Conduct(NamedTuple):
    """Tactics, compiled and complete."""

    aim: str
    heal_below: float
    # The moves of a priority list, each with its condition if it has one; or moves with their weights.
    listed: tuple[tuple[CompiledMove, BoundFormula | None], ...]
    is_weighted: bool
    is_blind: bool

    def has_own_condition(self, move: CompiledMove) -> bool:
        """Whether the tactics themselves say when a move is called for."""
        if self.is_blind:
            return True
        return not self.is_weighted and any(each is move and when for each, when in self.listed)


def _read_tactics(given: object, path: KeyPath) -> Tactics:
    problems: list[DataFault] = []
    tactics = read_model(Tactics, given, problems)
    if tactics is None or problems:
        raise BuildError(listed(located({}, (*path, *place), message) for place, message in problems))
    return tactics


def read_overrides(given: GivenTactics, names: Iterable[str]) -> Overrides:
    """`names` are those of the party's members and of the kinds of enemy."""
    if given is None:
        return {}
    if not isinstance(given, Mapping) or all(shape_of(Tactics).key(key) for key in given):
        return {"party": _read_tactics(given, ("tactics",))}
    index = NameIndex("fighter", [*names, *_SIDES], str)
    found = {}
    for name, tactics in given.items():
        if not isinstance(name, str):
            raise BuildError(
                f"`tactics` goes by a fighter's name, `party` or `enemies`, not by {glimpse(name)}."
            )
        found[index.find(name, prefix=True)] = _read_tactics(tactics, ("tactics", name))
    return found


def _sources(fighter: Fighter, name: str, overrides: Overrides, side: str) -> list[tuple[Tactics, KeyPath]]:
    compiled = fighter.compiled
    found = [(overrides.get(key), ("tactics", key)) for key in (name, side)]
    options: list[tuple[Tactics | None, KeyPath]] = [
        *found,
        (state_of(fighter.build).character.tactics, ("tactics",)),
    ]
    for first in fighter.resolved.path[:1]:
        subclass = fighter.resolved.subclasses.get(first)
        has_begun = subclass and fighter.resolved.classes()[first] >= compiled.classes.begins_at(subclass)
        for owner in (subclass, first) if subclass and has_begun else (first,):
            options.append((compiled.classes[owner].entry.tactics, ("classes", owner, "tactics")))
    options.append((compiled.fights.entry.tactics, ("combat", "tactics")))
    return [(tactics, path) for tactics, path in options if tactics]


def conduct_of(fighter: Fighter, name: str, overrides: Overrides, *, is_in_party: bool) -> Conduct:
    compiled = fighter.compiled
    sources = _sources(fighter, name, overrides, "party" if is_in_party else "enemies")
    aims = (tactics.aim for tactics, _ in sources if tactics.aim)
    thresholds = (tactics.heal_below for tactics, _ in sources if tactics.heal_below is not None)
    # An empty `priority` that is written out asks for the default choice, whatever the later sources say.
    choosers = ((each, path) for each, path in sources if each.model_fields_set & {"priority", "weights"})
    chooser, path = next(choosers, (Tactics(), ()))
    entries = []
    for typed, place, text in tactics_entries(chooser, path):
        move = find_move(compiled, typed)
        assert move, "a fighter has a plain attack"
        names = fight_names(text or "0", moment_names(compiled))
        entries.append((move, None if text is None else ad_hoc_formula(compiled, text, place, names=names)))
    return Conduct(
        next(aims, "weakest" if is_in_party else "random"),
        next(thresholds, _HEAL_BELOW),
        tuple(entries),
        bool(chooser.weights),
        chooser.blind,
    )
