"""Whether a party beats its enemies, found by fighting them many times."""

from __future__ import annotations

from math import sqrt

import numpy as np
import pandas as pd
from markupsafe import Markup

from rpglab.arguments import glimpse, require_whole
from rpglab.combat import encounter_frames
from rpglab.combat.coverage import coverage_notes, unmodelled_features
from rpglab.combat.endings import FightOdds, require_rounds
from rpglab.combat.fighters import FighterCache
from rpglab.combat.matchup import matchup_notes
from rpglab.combat.sides import FoeReader, Foes, foes_by_kind, party_at, party_of, require_one_game
from rpglab.combat.simulation.runs import Setup, Simulation, Totals
from rpglab.combat.solvers import BOTH_FALL, LOSE, STALLED, UNRESOLVED, WIN, Round
from rpglab.combat.tactics import GivenTactics, read_overrides
from rpglab.engine import Builds, Ruleset, compiled_of
from rpglab.errors import Error, LimitError
from rpglab.markup import rendered
from rpglab.text import aligned_rows, counted

MAX_RUNS = 10_000_000
NO_MAP = "There is no map: everyone can reach everyone, and an area move reaches a stated number of foes."
_ENDINGS = {"win": [WIN], "lose": [LOSE], "draw": [BOTH_FALL, STALLED], "unresolved": [UNRESOLVED]}


def _rounds_of(totals: Totals, runs: int) -> tuple[list[Round], int]:
    """The shares of the runs that end in each round, from the first in which any could; and that round."""
    lengths = [length for length, _ in totals.endings]
    start = min(1, *lengths)
    counts = np.zeros((max(lengths) - start + 1, UNRESOLVED + 1))
    for (length, ending), count in totals.endings.items():
        # A duel's last column is the chance that it goes on, which is read in the last round.
        counts[-1 if ending == UNRESOLVED else length - start, ending] += count
    return [Round(*row) for row in (counts / runs).tolist()], start


class Encounter(FightOdds):
    """How a party fares against its foes, over many runs. `rpglab.encounter` makes one, and it shows as a card.

    `win`, `lose`, `draw` and `unresolved` are shares of the runs, as the party sees them, and add up to 1. A series
    is won if every fight of it is, and its rounds are those of all its fights together.

    Attributes:
        runs: How often it was fought.
        seed: What the dice were drawn from.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({
        ...     "stats": {"hp": {"default": 30, "binds": "health"}, "atk": 6, "speed": 9},
        ...     "combat": {"damage": "atk", "initiative": "speed"},
        ...     "enemies": {"wolf": {"stats": {"hp": 12, "atk": 4, "speed": 1}}},
        ... })
        >>> fight = rpglab.encounter(rules.build(name="Ann"), {"wolf": 2})
        >>> fight.win, fight.mean_rounds
        (1.0, 4.0)
        >>> fight.members[["member", "falls", "health_left", "damage"]]
          member  falls  health_left  damage
        0    Ann    0.0         14.0    24.0
    """

    def __init__(self, setup: Setup, title: str, runs: int, fighters: FighterCache) -> None:
        self.runs = runs
        self.seed = setup.seed
        self._setup = setup
        self._title = title
        simulation = Simulation(setup, fighters)
        totals = simulation.play(range(runs))
        super().__init__(("The party wins", "The party loses"), *_rounds_of(totals, runs))
        # Summing each round's share would leave a certain win a hair short of 1.
        counts = np.bincount(
            [ending for _, ending in totals.endings], list(totals.endings.values()), UNRESOLVED + 1
        )
        self._totals = Round(*(counts / runs).tolist())
        self._first_run_ending = totals.first_run_ending
        self._frames = encounter_frames.frames_of(simulation, totals, runs)

    @property
    def error(self) -> float:
        """The standard error of `win`. Nineteen times in twenty, the true chance is within twice that."""
        return sqrt(self.win * (1 - self.win) / self.runs)

    @property
    def members(self) -> pd.DataFrame:
        """A row for each `member`, with the chance that it `falls` at some time, and its whole `health`.

        `health_left`, the `damage` that it deals and its `healing` are means. Damage beyond what fells a foe is not
        counted, and nor is healing beyond whole health.
        """
        return self._frames.members.copy()

    @property
    def moves(self) -> pd.DataFrame:
        """A row for each `side`, `fighter` and `move`, with its display `name`.

        `uses`, `damage` and `healing` are means. Enemies of one kind count together.
        """
        return self._frames.moves.copy()

    @property
    def pools(self) -> pd.DataFrame:
        """A row for each `member` and each `pool` or ability with uses, with its display `name`.

        `full` is how much there is of it after a long rest, and `left` is the mean at the end.
        """
        return self._frames.pools.copy()

    @property
    def fights(self) -> pd.DataFrame:
        """A row for each `fight` and rest of a series, with its `mean_rounds`.

        `reached` and `win` are the shares of all runs that come to it and that get through it. `health_left` is the
        share of the party's health that those have afterwards.
        """
        return self._frames.fights.copy()

    @property
    def experience(self) -> float:
        """What each member gets for winning, by the enemies' `experience` and the ruleset's `combat.experience`."""
        party = self._setup.party
        is_shared = compiled_of(next(iter(party.values()))).fights.entry.experience == "shared"
        return self._reward("experience") / (len(party) if is_shared else 1)

    @property
    def money(self) -> float:
        """What the party as a whole gets for winning."""
        return self._reward("money")

    def _reward(self, key: str) -> float:
        return sum(foe.reward(key) for stage in self._setup.stages for foe in stage.foes)

    @property
    def unmodelled(self) -> dict[str, list[str]]:
        """By fighter, the names of its features that play no part here, since the rules give them no numbers."""
        return unmodelled_features({**self._setup.party, **foes_by_kind(self._setup.stages)})

    @property
    def notes(self) -> tuple[str, ...]:
        """What the result rests on and what it leaves out, in sentences. The card ends with them."""
        if self.error:
            precision = f"The chance to win has a standard error of {100 * self.error:.2g} percentage points."
        else:
            # With no such case in n runs, its chance is under 3 / n, nineteen times in twenty.
            other = "anything but a win" if self.win else "a win"
            precision = f"The chance of {other} is very likely under {min(300 / self.runs, 100):.2g}%."
        notes = [f"{self.runs:,} {'run' if self.runs == 1 else 'runs'} from seed {self.seed}. {precision}"]
        if self._totals.stalled:
            notes.append("A fight stops as a draw once nobody can hurt anybody.")
        if self.unresolved:
            rounds = counted(self._setup.max_rounds, "round")
            notes.append(f"A fight that nobody has won after {rounds} is stopped, and counts as unresolved.")
        party = self._setup.party
        foes = foes_by_kind(self._setup.stages)
        return (*notes, NO_MAP, *matchup_notes(party, foes), *coverage_notes({**party, **foes}))

    def to_frame(self) -> pd.DataFrame:
        """The table that `rpglab.export` writes.

        Returns:
            The same as `members`.
        """
        return self.members

    def log(self, run: int | str = 0) -> pd.DataFrame:
        """One of the runs, turn by turn.

        Args:
            run: Its number, counted from 0; or "win", "lose", "draw" or "unresolved" for the first that ended so.

        Returns:
            A row for each thing that happens: the `round`, the `fighter`, its `move`, the `target`, the `outcome` in
            words, and the target's `health_left`. A series has the `fight` too. It displays in full.

        Raises:
            Error: If there is no such run.
        """
        if isinstance(run, str) and run in _ENDINGS:
            found = [self._first_run_ending[each] for each in _ENDINGS[run] if each in self._first_run_ending]
            if not found:
                raise Error(f"None of the {self.runs:,} runs ended as `{run}`.")
            run = min(found)
        if isinstance(run, str | bool) or not isinstance(run, int | np.integer) or not 0 <= run < self.runs:
            raise Error(
                f"`run` is a number from 0 to {self.runs - 1:,}, or one of {', '.join(_ENDINGS)}; not {glimpse(run)}."
            )
        totals = Simulation(self._setup, FighterCache()).play(range(run, run + 1), tells_story=True)
        return encounter_frames.story_frame(totals, is_series=len(self._setup.stages) > 1)

    def _length_text(self) -> str:
        if np.isnan(self.mean_rounds):
            return "Neither side is ever beaten."
        which = "Where it ends in time, it" if self.unresolved else "It"
        return f"{which} takes {counted(round(self.mean_rounds, 1), 'round')} on average."

    def __repr__(self) -> str:
        tables = [
            aligned_rows(rows, right_from=right) for rows, right in encounter_frames.card_tables(self._frames)
        ]
        parts = [
            f"Against {self._title}\n{super().__repr__()}",
            *map("\n".join, tables),
            "\n".join(self.notes),
        ]
        return "\n\n".join(parts)

    def _repr_html_(self) -> str:
        return rendered(
            "encounter.html",
            title=self._title,
            odds=Markup(super()._repr_html_()),
            notes=self.notes,
            **encounter_frames.card_parts(self._frames),
        )


def require_runs(runs: int, seed: int) -> None:
    require_whole("runs", runs, least=1)
    require_whole("seed", seed, least=0)
    if runs > MAX_RUNS:
        raise LimitError(f"`runs` is {runs:,}, and the limit is {MAX_RUNS:,}.")


def encounter(
    party: Builds,
    foes: Foes,
    *,
    level: int | None = None,
    runs: int = 10_000,
    seed: int = 0,
    tactics: GivenTactics = None,
    max_rounds: int = 1000,
) -> Encounter:
    """Fight a party against its foes many times, with all their moves, and say how that goes.

    The rules are those of docs/fights.md. The same arguments always give the same result.

    Args:
        party: A `Party`, several builds or one. A ruleset stands for its `combat.party`.
        foes: The name of one of the ruleset's `encounters`; enemies with counts, as in `{"ogre": 2}`; or builds. A
            list of such fights is a series, and may have "short rest" and "long rest" between them.
        level: The level at which the party fights. By default each member is at its own, and a ruleset's party is at
            the `level` of a named encounter, or else at the top one.
        runs: How often to fight. Four times as many halve the error.
        seed: What the dice are drawn from.
        tactics: In place of the party's own: a list of moves by priority, or a dict with any of `priority`,
            `weights`, `aim` and `heal_below`. Or a dict of such tactics by a fighter's name, "party" or "enemies".
        max_rounds: Where a fight is stopped. One that is still going then is `unresolved`.

    Returns:
        An `Encounter`, with the chance to `win` and its `error`, the `members` who fall, and a `log` of one run.

    Raises:
        Error: If a name is unknown, the ruleset does not say how it fights, or an option is faulty.
        LimitError: If there are too many fighters or runs.

    Example:
        Fire reaches both wolves, and there is mana for it once.

        >>> import rpglab
        >>> rules = rpglab.load({
        ...     "stats": {"hp": {"default": 30, "binds": "health"}, "mp": {"default": 4, "pool": True}, "atk": 6},
        ...     "combat": {"damage": "atk", "initiative": "atk"},
        ...     "abilities": {"fire": {"cost": {"mp": 4}, "move": {"target": "foes", "damage": 7}}},
        ...     "enemies": {"wolf": {"stats": {"hp": 12, "atk": 4}}},
        ... })
        >>> rpglab.encounter(rules.build(abilities="fire"), {"wolf": 2}).mean_rounds
        3.0
    """
    require_runs(runs, seed)
    require_rounds(max_rounds)
    members = party_of(party)
    first = next(iter(members.values()))
    reader = FoeReader(first.rules, len(members))
    stages = reader.stages(foes)
    if level is None and isinstance(party, Ruleset):
        level = reader.intended_level(foes)
    if level is not None:
        require_whole("level", level, least=1)
        members = party_at(members, int(level))
    enemies = [foe for stage in stages for foe in stage.foes]
    require_one_game([first, *(foe.build for foe in enemies)])
    overrides = read_overrides(tactics, [*members, *(foe.kind for foe in enemies)])
    setup = Setup(members, stages, overrides, int(seed), int(max_rounds))
    return Encounter(setup, reader.title(foes, stages), int(runs), FighterCache())
