"""Chances of success against difficulty, as a long DataFrame."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rpglab.arguments import as_list, is_number
from rpglab.dice import Distribution
from rpglab.engine import (
    Attempt,
    Build,
    Builds,
    Evaluator,
    Quantity,
    Ruleset,
    Work,
    compiled_of,
    named_builds,
    numbers,
    state_of,
)
from rpglab.errors import BuildError, DiceError, LimitError
from rpglab.formula.functions import plain
from rpglab.formula.roll import Rolls, named_rolls
from rpglab.formula.rolls import distribution_of
from rpglab.formula.show import shown
from rpglab.formula.tree import Node
from rpglab.formula.values import Column, item
from rpglab.text import number_text

MAX_DIFFICULTIES = 10_000
# Each difficulty is a pass over all of a check's totals, so that the work grows as their square.
MAX_UNASKED_TOTALS = 300
_LONGEST_NAME = 16
_LABELS = {name: name.title() for name in ("build", "action", "rating", "roll", "difficulty", "chance")}


class _RatedCheck(NamedTuple):
    """A build's check, perhaps at a rating other than its own."""

    build: Build
    attempt: Attempt
    rating: float | None = None

    @property
    def has_difficulty(self) -> bool:
        return self.attempt.takes_difficulty

    def _rated(self, work: Work) -> Work:
        def rated(evaluator: Evaluator) -> Column:
            if self.rating is not None:
                evaluator.assume(Quantity("rating", self.attempt.stat), np.float64(self.rating))
                evaluator.assume(Quantity("usable", self.attempt.stat), np.float64(1))
            return work(evaluator)

        return rated

    def total(self) -> Node:
        return item(
            state_of(self.build).evaluator().result(self._rated(self.attempt.total), self.attempt.stat)
        )

    def chances(self, difficulties: list[float] | None) -> list[dict[str, float]]:
        evaluator, stat = state_of(self.build).evaluator(), self.attempt.stat
        rows = []
        for given in [{}] if difficulties is None else [{"difficulty": each} for each in difficulties]:
            inputs = {**self.attempt.inputs, **Attempt.of(self.attempt.compiled, stat, given).inputs}
            chance = numbers(evaluator, self._rated(replace(self.attempt, inputs=inputs).chance), stat)
            rows.append(given | {"chance": float(chance)})
        return rows


def odds_table(
    subject: Rolls | Builds,
    difficulties: float | Iterable[float] | None = None,
    *,
    actions: str | Iterable[str] | None = None,
    ratings: Iterable[float] | None = None,
    **inputs: object,
) -> pd.DataFrame:
    """A row for each `roll` and `difficulty`, with its `chance`, for `plots.odds` and `plots.heat_map`.

    For rolls, it is the chance of the difficulty or more. For builds, it is that of success in each of
    `actions`, by default all. For a ruleset with `ratings`, it is that of its first check at each rating.
    By default the difficulties are all the totals that can come up. Other keywords are the check's inputs.
    """
    if difficulties is not None and "difficulty" in inputs:
        raise DiceError("The difficulty is given twice. Leave out `difficulty=`.")
    given = inputs.pop("difficulty", difficulties)
    targets = None if given is None else _listed_numbers(given, "difficulties")
    wanted = [] if actions is None else as_list(actions)
    members: Any = list(subject) if isinstance(subject, Iterable) else [subject]
    if isinstance(subject, str | Mapping):
        members = [subject] if isinstance(subject, str) else subject
    first = next(iter(members.values() if isinstance(members, Mapping) else members), None)
    if ratings is not None:
        if not isinstance(subject, Ruleset):
            raise BuildError("`ratings` go with a ruleset, as in `odds_table(rules, ratings=[2, 2.5, 3])`.")
        rows = _rows(_ladder(subject, _listed_numbers(ratings, "ratings"), wanted, inputs), targets)
    elif isinstance(subject, Ruleset) or isinstance(first, Build):
        builds = named_builds(subject if isinstance(subject, Ruleset) else members)
        rows = _rows(_actions(builds, wanted, inputs), targets)
    elif extra := [*inputs, *["actions"] * bool(wanted)]:
        raise DiceError(f"Plain rolls take no `{extra[0]}`. Leave it out, or give a build.")
    else:
        rolls = named_rolls(members)
        targets = targets or _totals(list(rolls.values()))
        rows = [
            {"roll": name, "difficulty": target, "chance": float(roll.at_least(target))}
            for name, roll in rolls.items()
            for target in targets
        ]
    table = pd.DataFrame(rows)
    table = table[[name for name in _LABELS if name in table]]
    table.attrs["labels"] = dict(_LABELS)
    return table


def _listed_numbers(given: Any, what: str) -> list[float]:
    found = []
    for number in given if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]:
        if not is_number(number):
            raise DiceError(f"The {what} are numbers, as in `[2, 3, 4]`, and {number!r} is not one.")
        found.append(plain(float(number)))
        if len(found) > MAX_DIFFICULTIES:
            raise LimitError(f"There are more {what} than the limit of {MAX_DIFFICULTIES:,}. Give fewer.")
    if not found:
        raise DiceError(f"The list of {what} is empty. Give at least one, as in `[2, 3, 4]`.")
    return list(dict.fromkeys(found))


def _totals(rolls: list[Distribution]) -> list[float]:
    # An exploding die's far tail would squeeze all else into a corner of a plot.
    top = max(roll.quantile(0.999) if roll.cut_off else roll.max() for roll in rolls)
    return _listed_numbers(range(floor(min(roll.min() for roll in rolls)), ceil(top) + 1), "difficulties")


def _rollable(build: Build) -> list[str]:
    if not (stats := list(compiled_of(build).check_of)):
        raise BuildError(f"{build.rules.name} has no `checks`, so nothing is rolled in it. Add one.")
    return stats


def _actions(
    builds: Mapping[str, Build], wanted: list[str], inputs: Mapping[str, object]
) -> list[tuple[dict[str, Any], _RatedCheck]]:
    trials = []
    for name, build in builds.items():
        compiled = compiled_of(build)
        typed = (
            wanted or [stat for stat in _rollable(build) if stat in compiled.spec.actions] or _rollable(build)
        )
        attempts = {
            attempt.stat: attempt for attempt in (Attempt.of(compiled, each, inputs) for each in typed)
        }
        titles = [compiled.names.of("stats", stat) for stat in attempts]
        for (stat, attempt), title in zip(attempts.items(), titles, strict=True):
            action = title if titles.count(title) == 1 else stat
            roll = action if len(builds) == 1 else name if len(attempts) == 1 else f"{name}: {action}"
            row = {"build": name, "action": stat, "rating": build.rating(stat), "roll": roll}
            trials.append((row, _RatedCheck(build, attempt)))
    return trials


def _ladder(
    rules: Ruleset, ratings: list[float], wanted: list[str], inputs: Mapping[str, object]
) -> list[tuple[dict[str, Any], _RatedCheck]]:
    if len(wanted) > 1:
        raise BuildError("With `ratings`, `actions` names the one action whose check is rolled.")
    compiled, nobody = compiled_of(rules), rules.build(check=False)
    checks = list(compiled.spec.checks)
    # A plain stat comes first, since an action may have inputs of its own.
    stat = min(
        _rollable(nobody), key=lambda s: (checks.index(compiled.check_of[s]), s in compiled.spec.actions)
    )
    attempt = Attempt.of(compiled, wanted[0] if wanted else stat, inputs)
    trials = [_RatedCheck(nobody, attempt, rating) for rating in ratings]
    names = [shown(trial.total()) for trial in trials]
    if len(set(names)) < len(names) or max(map(len, names)) > _LONGEST_NAME:
        names = [f"Rating {number_text(rating)}" for rating in ratings]
    return [({"rating": t.rating, "roll": name}, t) for t, name in zip(trials, names, strict=True)]


def _rows(
    trials: list[tuple[dict[str, Any], _RatedCheck]], targets: list[float] | None
) -> list[dict[str, Any]]:
    """A check that takes no difficulty has one row, unless a difficulty is asked for."""
    totals = [distribution_of(t.total()) for _, t in trials if targets is None and t.has_difficulty]
    default = _totals(totals) if totals else None
    if default and len(default) > MAX_UNASKED_TOTALS:
        raise LimitError(
            f"These checks give totals from {default[0]:,} to {default[-1]:,}, and by default at most "
            f"{MAX_UNASKED_TOTALS} are tried. Name the difficulties, as in `range(10, 100, 10)`."
        )
    return [
        row | chance
        for row, trial in trials
        for chance in trial.chances(targets or (default if trial.has_difficulty else None))
    ]
