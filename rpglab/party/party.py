"""Characters who travel together, and the scripts that change them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pandas as pd

from rpglab.arguments import glimpse, is_number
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
    """A party lacks the id asked for. It is also a KeyError, as a mapping's callers expect."""

    # A KeyError would put its message in quotes.
    __str__ = BuildError.__str__


def _checked_members(members: Mapping[str, Build]) -> dict[str, Build]:
    if not isinstance(members, Mapping) or not members:
        raise BuildError('A party is builds by id, as in `Party({"hero": rules.build("warrior 1")})`.')
    seen: dict[str, str] = {}
    first = next(iter(members))
    for name, build in members.items():
        if not isinstance(name, str) or not name.strip() or fold(name) == PARTY:
            raise BuildError(f"A member's id must be text, and not `{PARTY}`. Rename {glimpse(name)}.")
        if fold(name) in seen:
            raise BuildError(f"`{seen[fold(name)]}` and `{name}` are the same id. Rename one.")
        seen[fold(name)] = name
        if not isinstance(build, Build):
            raise BuildError(
                f"`{name}` must be a build, made with `rules.build(...)`, and is {glimpse(build)}."
            )
        if build.rules is not members[first].rules:
            raise BuildError(
                f"`{first}` and `{name}` come from different rulesets. Build all from the same `rules`."
            )
    return dict(members)


def _given_numbers(name: str, numbers: Any) -> dict[str, float]:
    if not isinstance(numbers, Mapping):
        raise BuildError(
            f'Give the battle numbers of `{name}` as in `{{"health": 30}}`, not as {glimpse(numbers)}.'
        )
    found: dict[str, float] = {}
    for typed, value in numbers.items():
        key = fold(str(typed)).replace("defense", "defence")
        if key not in BATTLE_NUMBERS:
            raise BuildError(f"There is no battle number `{typed}`.{suggest(str(typed), BATTLE_NUMBERS)}")
        if not is_number(value):
            raise BuildError(f"The {key} of `{name}` must be a number, and is {glimpse(value)}.")
        found[key] = int(float(value)) if float(value).is_integer() else float(value)
    return found


class Party(Mapping[str, Build]):
    """Builds of one ruleset, by id. It displays as their sheets, and a change gives a new party.

    It reads like a dict: `party["hero"]` is a build, whatever the letter case of the id.

    Args:
        members: The builds by id, all made from the same `rules`. No id may be `party`.
        player: The id of the member whom scripts call `player`. By default it is the member with that very id, or
            else the first.
        battle: Battle numbers that members have of their own, as in `{"guard": {"health": 30, "attack": 5}}`. The
            numbers are `health`, `attack`, `defence` and `point`. The method `battle` says when they count.

    Raises:
        Error: There are no members, two have the same id or different rulesets, or `player` or `battle` names
            something unknown.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({"stats": {"vit": 4, "hp": {"formula": "5 * vit", "binds": "health"}}})
        >>> party = rpglab.Party({"hero": rules.build(), "mira": rules.build(stats={"vit": 3})})
        >>> party.battle()["health"].to_dict()
        {'hero': 20, 'mira': 15}
        >>> party.after("action stat.add stat=vit value=2 who=mira")["mira"].value("hp")
        25
    """

    def __init__(
        self,
        members: Mapping[str, Build],
        *,
        player: str | None = None,
        battle: Mapping[str, Mapping[str, float]] | None = None,
    ) -> None:
        self._members = _checked_members(members)
        self._index = NameIndex("member", self._members, str)
        called_player = self._index.by_fold.get(PLAYER)
        if player is None:
            self._player = called_player or next(iter(self))
        else:
            self._player = self._index.find(player)
        if called_player not in (None, self._player):
            raise BuildError(
                f"Scripts could not tell `{called_player}` from the player, `{self._player}`. Rename it."
            )
        if not isinstance(battle, Mapping | None):
            raise BuildError('`battle` is numbers by member, as in `{"guard": {"health": 30}}`.')
        self._given = {
            self._index.find(name): _given_numbers(name, given) for name, given in (battle or {}).items()
        }
        self._compiled = compiled_of(self._members[self._player])

    def __reduce__(self) -> tuple[object, ...]:
        return _make_party, (self._members, self._player, self._given)

    def __getitem__(self, member: str) -> Build:
        found = self._index.get(member) if isinstance(member, str) else None
        if found is None:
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
        """Replaces, adds or sends away members.

        Args:
            members: Builds by id. A known id is replaced and a new one joins at the end. None in place of a build
                sends that member away.

        Returns:
            A new party, with the same player and given battle numbers. This one stays as it is.

        Raises:
            Error: A build is of another ruleset, or the member to send away is unknown or is the player.
        """
        if not isinstance(members, Mapping):
            raise BuildError('Give the changed members by id, as in `party.change({"hero": build})`.')
        changed = dict(self._members)
        for typed, build in members.items():
            if build is not None:
                changed[self._index.get(str(typed)) or typed] = build
                continue
            name = self._index.find(typed)
            if name == self._player:
                raise BuildError(
                    f"`{name}` is the player, and cannot leave. Make a new party with another `player`."
                )
            changed.pop(name, None)
        battle = {name: given for name, given in self._given.items() if name in changed}
        return Party(changed, player=self._player, battle=battle)

    def _keeps_given(self, member: str) -> bool:
        """Whether a member was given battle numbers, and has nothing of its own to set against them."""
        resolved = resolved_of(self._members[member])
        has_own = resolved.path or resolved.stats or resolved.modifiers or resolved.holdings
        return bool(self._given.get(member)) and not has_own

    def _bound_stats(self) -> dict[str, str]:
        """By battle number, the id of the stat that binds it."""
        return {stat.entry.binds: name for name, stat in self._compiled.stats.items() if stat.entry.binds}

    def _battle_numbers(self, member: str) -> dict[str, float]:
        given = self._given.get(member, {})
        if self._keeps_given(member):
            return given
        evaluator = state_of(self._members[member]).evaluator()
        from_sheet = {
            key: one_number(evaluator, stat_query(self._compiled, stat))
            for key, stat in self._bound_stats().items()
        }
        if self._compiled.document.has_pack:
            from_sheet = {key: max(number, 0) for key, number in from_sheet.items()}
        return given | from_sheet

    def battle(self) -> pd.DataFrame:
        """The numbers with which each member goes into battle.

        Each comes from the stat that `binds` it, or else from the numbers given to the party. A member that was
        given numbers keeps just those while it has no class, own stats, modifiers or equipped gear.

        Returns:
            A row for each member, by id, with `health`, `attack`, `defence` and `point`. A number that is neither
            bound nor given is NaN. The column `source` is "given" for a member that keeps its given numbers, and
            otherwise "sheet".
        """
        index = pd.Index(list(self), name="member")
        result = pd.DataFrame([self._battle_numbers(member) for member in self], index, list(BATTLE_NUMBERS))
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
        """Runs a script, and shows the party after each of its steps. This party stays as it is.

        Args:
            script: The script's text, or the name of its file. docs/parties.md lists its commands.
            columns: The stats or formulas to show. By default, all the stats of a sheet.
            seed: Decides the script's rolls. The same seed gives the same replay.
            skip: The commands to pass over, as in `["item.add"]`. A line that jumps cannot be skipped.

        Returns:
            A row for each step and member, where step 0 is the start. The columns are `step`, `line`, `text`,
            `label` and `member`; the `result`, `roll`, `total` and `chance` of a check or a condition; `class`,
            `level` and `experience`; and then `columns`. Health and each pool also have `<stat>.current`.

        Raises:
            Error: A line cannot be read, a step breaks a rule of the game, or a loop seems endless. The message
                names the line.
        """
        moments = script_replay.run(self._members, self._player, script, seed, skip)
        return script_replay.replay_table(self._compiled, moments, columns)

    def after(
        self, script: str | os.PathLike[str], *, seed: int = 0, skip: str | Iterable[str] = ()
    ) -> Party:
        """Runs a script, and gives the party at its end.

        Args:
            script: The script's text, or the name of its file. docs/parties.md lists its commands.
            seed: Decides the script's rolls. With the same seed, the script goes as `replay` shows.
            skip: The commands to pass over, as in `["item.add"]`. A line that jumps cannot be skipped.

        Returns:
            A new party. This one stays as it is.

        Raises:
            Error: A line cannot be read, a step breaks a rule of the game, or a loop seems endless. The message
                names the line.
        """
        moments = script_replay.run(self._members, self._player, script, seed, skip)
        return self.change(moments[-1].members)

    def _heading(self, battle_number: str) -> str:
        """The short name of the stat that binds a battle number, or failing that a longer one."""
        stat = self._bound_stats().get(battle_number)
        if stat is None:
            return titled(battle_number)
        names = self._compiled.names
        return names.translated(self._compiled.stats[stat].entry.short) or names.of("stats", stat)

    def _description(self, member: str) -> str:
        """Such as `Warrior · player`."""
        build = self._members[member]
        resolved = resolved_of(build)
        notes = []
        if build.classes:
            notes.append(" / ".join(self._compiled.names.of("classes", name) for name in build.classes))
        elif resolved.is_named or resolved.cards:
            notes.append(build.name)
        if member == self._player:
            notes.append(PLAYER)
        if self._keeps_given(member):
            notes.append("given numbers")
        return " · ".join(filter(None, notes))

    def _roster(self) -> list[list[str]]:
        """The headings, and a row for each member."""
        numbers = {member: self._battle_numbers(member) for member in self}
        keys = [key for key in BATTLE_NUMBERS if any(key in own for own in numbers.values())]
        rows = [["Party", "", "Level", *map(self._heading, keys)]]
        for member, build in self.items():
            figures = (brief(numbers[member][key]) if key in numbers[member] else "" for key in keys)
            rows.append([member, self._description(member), str(build.level), *figures])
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


def fighting_builds(party: Party) -> dict[str, Build]:
    """The members, with the battle numbers that count for each as the bases of the stats which bind them."""
    bound = party._bound_stats()  # noqa: SLF001
    members = dict(party)
    for member, numbers in party.battle().query("source == 'given'").drop(columns="source").iterrows():
        stats = {bound[key]: number for key, number in numbers.dropna().to_dict().items() if key in bound}
        members[str(member)] = party[str(member)].change(stats=stats, check=False)
    return members


def _make_party(
    members: Mapping[str, Build], player: str, battle: Mapping[str, Mapping[str, float]]
) -> Party:
    """For pickle, which passes no keywords."""
    return Party(members, player=player, battle=battle)
