"""Who wins a fight between two builds, and how fast."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice, product
from typing import Any, Literal, TypeAlias, get_args

import pandas as pd
from markupsafe import Markup

from rpglab.arguments import glimpse, name_glimpse
from rpglab.combat.coverage import changes_fights
from rpglab.combat.endings import NEGLIGIBLE, FightOdds, require_rounds
from rpglab.combat.fighters import Fighter, FighterState
from rpglab.combat.solvers import Round, chain, race
from rpglab.engine import Build, Builds, compiled_of, named_builds
from rpglab.errors import BuildError, Error, suggest
from rpglab.markup import rendered
from rpglab.noted_frame import with_note
from rpglab.text import first_of_many

# Who strikes first in every round of a duel.
First: TypeAlias = Literal["coin", "a", "b", "together"]
# A note names so many of a fighter's moves, and so many fighters. More are only counted.
_MOST_NAMED = 3


class Duel(FightOdds):
    """The chances of a fight, as its first fighter sees them. `rpglab.duel` makes one.

    `win`, `lose`, `draw` and `unresolved` add up to 1. `rounds` says when the fight ends; `plots.rounds` draws it.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({"stats": {"hp": 2}, "combat": {"health": "hp", "damage": "1d2"}})
        >>> fight = rpglab.duel(rules.build(), rules.build(), first="together")
        >>> fight.win, fight.lose, fight.draw
        (0.25, 0.25, 0.5)
        >>> fight.rounds
                win  lose  draw
        round
        1      0.25  0.25  0.25
        2      0.00  0.00  0.25
    """

    def __init__(
        self, victories: tuple[str, str], rounds: Sequence[Round], start: int = 1, *, note: str = ""
    ) -> None:
        super().__init__(victories, rounds, start)
        self._note = note

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n{self._note}".rstrip()

    def _repr_html_(self) -> str:
        return rendered("duel_note.html", odds=Markup(super()._repr_html_()), note=self._note)


def _moves_left_out(fighter: Fighter) -> list[str]:
    """The names of the moves that it holds. Those that spend something come first, as they are missed most."""
    compiled = fighter.compiled
    alone = FighterState(fighter).alone()
    spending: list[str] = []
    free: list[str] = []
    for name, move in fighter.fights.moves.items():
        source = move.source
        if move.is_common and move.entry.takes == "rest":
            continue  # It is nobody's own, and no part of a fight.
        if source and alone.holds(move) and (not move.is_assumed or changes_fights(compiled, move)):
            spends = move.cost or move.entry.tier is not None or compiled.abilities[name].uses
            (spending if spends else free).append(compiled.names.of(*source))
    return spending + free


def _note_on(fighters: Iterable[tuple[str, Fighter]]) -> str:
    """What duels between some fighters leave out, or "" if none of them has a move."""
    parts = []
    for name, fighter in fighters:
        moves = _moves_left_out(fighter)
        if moves:
            parts.append(f"{first_of_many(moves, most=_MOST_NAMED)} for {name}")
    if not parts:
        return ""
    parts = list(dict.fromkeys(parts))
    if len(parts) > _MOST_NAMED + 1:
        parts[_MOST_NAMED:] = [f"the moves of {len(parts) - _MOST_NAMED} more builds"]
    return (
        f"A duel has only plain attacks, and nothing is spent. It leaves out {'; '.join(parts)}. "
        "For a fight with moves, use `rpglab.encounter`."
    )


def _fight(a: Fighter, b: Fighter, first: First, max_rounds: int, note: str = "") -> Duel:
    ways = get_args(First)
    if not isinstance(first, str) or first not in ways:
        raise Error(
            f"`first` says who strikes first, and cannot be {glimpse(first)}.{suggest(name_glimpse(first), ways)}"
        )
    require_rounds(max_rounds)
    if bool(a.fights.contest) != bool(b.fights.contest):
        raise BuildError(
            f"{a.name} and {b.name} fight by different rules: only one ruleset has a `combat.contest`. "
            "Build both in the same game."
        )
    names = (f"{a.name} wins", f"{b.name} wins")
    if a.name == b.name:
        names = (f"{a.name} (a) wins", f"{b.name} (b) wins")
    a_down = a.health(b) <= 0
    b_down = b.health(a) <= 0
    if a_down or b_down:
        return Duel(
            names, [Round(win=not a_down, lose=not b_down, both=a_down and b_down)], start=0, note=note
        )
    solver = chain if a.fights.contest or a.condition or b.condition else race
    rounds = []
    for each in islice(solver(a, b, first), max_rounds):
        rounds.append(each)
        if each.going < NEGLIGIBLE:
            break
    return Duel(names, rounds, note=note)


def _fighter(given: Any, other: object, level: int | None) -> Fighter:
    """An enemy that is given by name fights at its own level."""
    if isinstance(given, str) and isinstance(other, Build) and compiled_of(other).spec.enemies:
        return Fighter(other.rules.enemy(given))
    return Fighter(given, level)


def duel(
    a: Build | str, b: Build | str, *, first: First = "coin", level: int | None = None, max_rounds: int = 1000
) -> Duel:
    """The chances that `a` wins, loses and draws against `b`, and the distribution of rounds.

    The chances are computed, not sampled. The fight follows the ruleset's `combat` section, or else the stats that
    bind health, attack and defence; see docs/fights.md. It has only plain attacks, and nothing is spent. Where a
    fighter has moves, the result shows which are left out; `encounter` plays them.

    Args:
        a: The build whose chances are given.
        b: Its foe. Either of the two may be the name of one of the other's ruleset's `enemies`.
        first: Who strikes first in every round: "a", "b", whoever wins one "coin" toss, or both "together". It
            makes no difference where the ruleset has a `combat.contest`.
        level: An earlier level at which to look at both builds. By default each fights at its own.
        max_rounds: Where the rounds stop. A fight that is still going then is `unresolved`.

    Returns:
        A `Duel`, with the chances `win`, `lose`, `draw` and `unresolved`, and with `rounds` and `mean_rounds`.

    Raises:
        Error: The ruleset does not say what fells a fighter or what one deals, an option is faulty, or the fight
            is too large to work out.

    Example:
        Ann fells Bob at once on a 2. On a 1 she needs a second blow, and has it unless Bob rolls a 2.

        >>> import rpglab
        >>> rules = rpglab.load({"stats": {"hp": 2}, "combat": {"health": "hp", "damage": "1d2"}})
        >>> rpglab.duel(rules.build(name="Ann"), rules.build(name="Bob"), first="a").win
        0.75
    """
    fighters = _fighter(a, b, level), _fighter(b, a, level)
    return _fight(*fighters, first, max_rounds, _note_on((each.name, each) for each in fighters))


def duel_matrix(
    builds: Builds, *, first: First = "coin", level: int | None = None, max_rounds: int = 1000
) -> pd.DataFrame:
    """A duel between every two builds, in both orders, and of each build against itself.

    Args:
        builds: A list of builds, a dict of them by name, or a ruleset for its default builds.
        first: Who strikes first in every round: "a" for the row's build, "b" for its foe, whoever wins one "coin"
            toss, or both "together".
        level: An earlier level at which to look at all the builds. By default each fights at its own.
        max_rounds: Where the rounds stop. A fight that is still going then is `unresolved`.

    Returns:
        A row for each `build` against each `foe`, with the build's `win`, `lose`, `draw`, `unresolved` and
        `mean_rounds`. `plots.heat_map(matrix, x="foe", y="build", value="win")` draws it. Where builds have moves,
        `attrs["note"]`, which shows under the table, says that duels leave them out.

    Raises:
        Error: The ruleset does not say what fells a fighter or what one deals, an option is faulty, or a fight is
            too large to work out.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({"stats": {"hp": 1}, "combat": {"health": "hp", "damage": 1}})
        >>> builds = {"imp": rules.build(), "ogre": rules.build(stats={"hp": 3})}
        >>> rpglab.duel_matrix(builds)[["build", "foe", "win", "mean_rounds"]]
          build   foe  win  mean_rounds
        0   imp   imp  0.5          1.0
        1   imp  ogre  0.0          1.0
        2  ogre   imp  1.0          1.0
        3  ogre  ogre  0.5          3.0
    """
    fighters = {name: Fighter(build, level) for name, build in named_builds(builds).items()}
    figures = ("win", "lose", "draw", "unresolved", "mean_rounds")
    rows = []
    for name, foe in product(fighters, repeat=2):
        fight = _fight(fighters[name], fighters[foe], first, max_rounds)
        rows.append((name, foe, *(getattr(fight, figure) for figure in figures)))
    result = pd.DataFrame(rows, columns=["build", "foe", *figures])
    result.attrs["labels"] = {"win": "Chance that the build wins", "mean_rounds": "Mean rounds"}
    note = _note_on(fighters.items())
    return with_note(result, note) if note else result
