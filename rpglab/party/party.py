"""Characters who travel together, and the scripts that change them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from math import isfinite
from numbers import Real
from typing import Any

import pandas as pd

from rpglab.engine import (
    Build,
    NameIndex,
    compiled_of,
    one_number,
    page_of,
    resolved_of,
    stat_query,
    state_of,
)
from rpglab.errors import BuildError, suggest
from rpglab.markup import rendered
from rpglab.party import script_replay
from rpglab.party.script_conditions import PARTY, PLAYER
from rpglab.text import aligned_rows, brief, fold, titled

BATTLE_NUMBERS = ("health", "attack", "defence", "point")


class NoSuchMember(BuildError, KeyError):
    """Also a KeyError, as a mapping's callers expect."""

    __str__ = BuildError.__str__


def _checked_members(members: Mapping[str, Build]) -> dict[str, Build]:
    if not isinstance(members, Mapping) or not members:
        raise BuildError('A party is builds by id, as in `Party({"hero": rules.build("warrior 1")})`.')
    seen: dict[str, str] = {}
    for name, build in members.items():
        if not isinstance(name, str) or not name.strip() or fold(name) == PARTY:
            raise BuildError(f"A member's id must be text, and not `{PARTY}`. Rename {name!r}.")
        if seen.setdefault(fold(name), name) != name:
            raise BuildError(f"`{seen[fold(name)]}` and `{name}` are the same id. Rename one.")
        if not isinstance(build, Build):
            raise BuildError(f"`{name}` must be a build, made with `rules.build(...)`, and is {build!r}.")
        if build.rules is not members[first := next(iter(members))].rules:
            raise BuildError(
                f"`{first}` and `{name}` come from different rulesets. Build all from the same `rules`."
            )
    return dict(members)


def _given_numbers(name: str, numbers: Any) -> dict[str, float]:
    if not isinstance(numbers, Mapping):
        raise BuildError(f'Give the battle numbers of `{name}` as in `{{"health": 30}}`, not as {numbers!r}.')
    found: dict[str, float] = {}
    for typed, value in numbers.items():
        if (key := fold(str(typed)).replace("defense", "defence")) not in BATTLE_NUMBERS:
            raise BuildError(f"There is no battle number `{typed}`.{suggest(str(typed), BATTLE_NUMBERS)}")
        if isinstance(value, bool) or not isinstance(value, Real) or not isfinite(value):
            raise BuildError(f"The {key} of `{name}` must be a number, and is {value!r}.")
        found[key] = int(float(value)) if float(value).is_integer() else float(value)
    return found


class Party(Mapping[str, Build]):
    """Builds of one ruleset, by id. It displays as their sheets, and a change gives a new party.

    `player` is the member whom scripts call `player`, by default the first. `battle` gives members battle numbers of
    their own, as in `{"guard": {"health": 30, "attack": 5}}`.
    """

    def __init__(
        self,
        members: Mapping[str, Build],
        *,
        player: str | None = None,
        battle: Mapping[str, Mapping[str, float]] | None = None,
    ) -> None:
        self._members = _checked_members(members)
        self._index = index = NameIndex("member", self._members, str)
        so_called = index.by_fold.get(PLAYER)
        self._player = (so_called or next(iter(self))) if player is None else index.find(player)
        if so_called not in (None, self._player):
            raise BuildError(
                f"Scripts could not tell `{so_called}` from the player, `{self._player}`. Rename it."
            )
        if not isinstance(battle, Mapping | None):
            raise BuildError('`battle` is numbers by member, as in `{"guard": {"health": 30}}`.')
        self._given = {
            index.find(name): _given_numbers(name, given) for name, given in (battle or {}).items()
        }
        self._compiled = compiled_of(self._members[self._player])

    def __reduce__(self) -> tuple[object, ...]:
        return _remade, (self._members, self._player, self._given)

    def __getitem__(self, member: str) -> Build:
        if not isinstance(member, str) or (found := self._index.get(member)) is None:
            raise NoSuchMember(self._index.complaint(str(member)))
        return self._members[found]

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    @property
    def player(self) -> str:
        """The id of the member whom scripts call `player`."""
        return self._player

    def change(self, members: Mapping[str, Build | None]) -> Party:
        """This party with members replaced or added. None sends one away."""
        if not isinstance(members, Mapping):
            raise BuildError('Give the changed members by id, as in `party.change({"hero": build})`.')
        changed = dict(self._members)
        for typed, build in members.items():
            if build is not None:
                changed[self._index.get(str(typed)) or typed] = build
            elif (name := self._index.find(typed)) == self._player:
                raise BuildError(
                    f"`{name}` is the player, and cannot leave. Make a new party with another `player`."
                )
            else:
                changed.pop(name, None)
        return _remade(
            changed, self._player, {name: given for name, given in self._given.items() if name in changed}
        )

    def _keeps_given(self, member: str) -> bool:
        resolved = resolved_of(self._members[member])
        return bool(self._given.get(member)) and not (
            resolved.path or resolved.stats or resolved.modifiers or resolved.holdings
        )

    def _numbers(self, member: str) -> dict[str, float]:
        compiled, given = self._compiled, self._given.get(member, {})
        if self._keeps_given(member):
            return given
        evaluator = state_of(self._members[member]).evaluator()
        return given | {
            s.entry.binds: one_number(evaluator, stat_query(compiled, name))
            for name, s in compiled.stats.items()
            if s.entry.binds
        }

    def battle(self) -> pd.DataFrame:
        """A row for each member: `health`, `attack`, `defence` and `point`, and their `source`.

        They come from the stats that bind them. A member with no class, own stats, modifiers or gear keeps those
        that it was given. A number that is neither bound nor given is NaN.
        """
        index = pd.Index(list(self), name="member")
        result = pd.DataFrame([self._numbers(member) for member in self], index, list(BATTLE_NUMBERS))
        sources = ["given" if self._keeps_given(member) else "sheet" for member in self]
        return result.infer_objects().assign(source=sources)

    def replay(
        self,
        script: str | os.PathLike[str],
        columns: str | Iterable[str] | None = None,
        *,
        seed: int = 0,
        skip: str | Iterable[str] = (),
    ) -> pd.DataFrame:
        """A row for each step of a script and each member, as they are after it. Step 0 is the start.

        `script` is the text or the name of its file. `columns` names the stats or formulas wanted, and `skip` the
        commands to pass over.
        """
        moments = script_replay.run(self._members, self._player, script, seed, skip)
        return script_replay.tabled(self._compiled, moments, columns)

    def after(
        self, script: str | os.PathLike[str], *, seed: int = 0, skip: str | Iterable[str] = ()
    ) -> Party:
        """The party at the end of a script. With the same seed it goes as `replay` shows."""
        return self.change(script_replay.run(self._members, self._player, script, seed, skip)[-1].members)

    def _roster(self) -> list[list[str]]:
        """The headings, and a row for each member."""
        compiled, numbers = self._compiled, {member: self._numbers(member) for member in self}
        keys = [key for key in BATTLE_NUMBERS if any(key in own for own in numbers.values())]
        bound: dict[str, str] = {
            s.entry.binds: compiled.names.translated(s.entry.short) or compiled.names.of("stats", n)
            for n, s in compiled.stats.items()
            if s.entry.binds
        }
        rows = [["Party", "", "Level", *(bound.get(key, titled(key)) for key in keys)]]
        for member, build in self.items():
            notes = [PLAYER * (member == self._player), "given numbers" * self._keeps_given(member)]
            what = [compiled.names.of("classes", name) for name in build.classes] or [build.name] * (
                resolved_of(build).is_named or bool(resolved_of(build).cards)
            )
            figures = (brief(numbers[member][key]) if key in numbers[member] else "" for key in keys)
            rows.append(
                [member, " · ".join(filter(None, [" / ".join(what), *notes])), str(build.level), *figures]
            )
        return rows

    def __repr__(self) -> str:
        roster = aligned_rows(self._roster(), right_from=2)
        sheets = (f"\n== {member}: {build.sheet()!r}" for member, build in self.items())
        return "\n".join([*roster, *sheets])

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        pages = {member: page_of(build.sheet()) for member, build in self.items()}
        return rendered("party.html", roster=self._roster(), pages=pages)


def _remade(members: Mapping[str, Build], player: str, battle: Mapping[str, Mapping[str, float]]) -> Party:
    return Party(members, player=player, battle=battle)
