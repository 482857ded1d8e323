"""A character, and all that can be asked of one."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from rpglab.dice import Distribution
from rpglab.engine.character import experience as progress
from rpglab.engine.character import levelling as advancement
from rpglab.engine.character.choices import chosen
from rpglab.engine.character.legality import Problem, mending_scores, problems_of
from rpglab.engine.character.picks import Picking
from rpglab.engine.character.resolving import description, evaluator_at, planned, pool_named
from rpglab.engine.character.skills import skill_named, with_skills
from rpglab.engine.evaluation.checks import Attempt
from rpglab.engine.evaluation.evaluator import Evaluator, View, Work
from rpglab.engine.evaluation.results import Reported, number, numbers, one, query, stat_query
from rpglab.engine.model.class_paths import path_text
from rpglab.engine.views import level_tables as reports
from rpglab.engine.views.explanation import Explanation, explained
from rpglab.engine.views.sheet import Sheet
from rpglab.errors import BuildError, Error, listed
from rpglab.formula.rolls import distribution_of
from rpglab.formula.values import item
from rpglab.schema.character_files import character_from, save_character
from rpglab.schema.models.entities import Character
from rpglab.text import fold, joined

if TYPE_CHECKING:
    from rpglab.engine.ruleset import Ruleset


class Build:
    """A character and the path by which it got there. `Ruleset.build` makes one; a change gives a new one."""

    def __init__(self, rules: Ruleset, character: Character) -> None:
        self._rules, self._compiled, self._character = rules, rules._compiled, character
        # The choices before samples were filled in, so that later levels get their samples too.
        self._asked = character
        resolved, self._choice_problems = with_skills(
            self._compiled, planned(self._compiled, character), character.skills
        )
        self._unpicked = self._resolved = resolved
        if character.picks:
            self._resolved = self._picking.resolved
            self._choice_problems += self._picking.refusals.values()

    def __reduce__(self) -> tuple[object, ...]:
        return self._rules._built, (self._asked,)

    @cached_property
    def _picking(self) -> Picking:
        return Picking(self._compiled, self._unpicked, self._character.picks)

    @cached_property
    def _broken(self) -> list[Problem]:
        return [*problems_of(self._compiled, self._resolved), *map(Problem, self._choice_problems)]

    def _checked(self, known: Sequence[str] = ()) -> Build:
        if new := [problem for problem in self._broken if problem.text not in known]:
            scores = mending_scores(self._compiled, self._resolved, new)
            fix = (
                f"To pass, build it with {scores}."
                if scores
                else "To keep the build as it is, pass check=False."
            )
            raise BuildError(f"{listed(problem.text for problem in new)}\n{fix}")
        return self

    @property
    def rules(self) -> Ruleset:
        return self._rules

    @property
    def name(self) -> str:
        return self._resolved.name

    @property
    def level(self) -> int:
        return self._resolved.level

    @property
    def classes(self) -> dict[str, int]:
        """The level in each class, in the order taken."""
        return self._resolved.classes()

    @property
    def path(self) -> str:
        """The levels in the order taken, as text that `Ruleset.build` reads."""
        return path_text(self._compiled, self._resolved.path, self._resolved.named_subclasses)

    @property
    def points(self) -> float:
        """The points spent on cards at creation."""
        return self._resolved.points

    @property
    def experience(self) -> float:
        return progress.experience_of(self._compiled, self._resolved)

    @property
    def problems(self) -> list[str]:
        """Every rule that the build breaks. Only a build made with `check=False` can have any."""
        return [problem.text for problem in self._broken]

    def __str__(self) -> str:
        return description(self._compiled, self._resolved)

    def __repr__(self) -> str:
        return f"<Build {self.name}{f': {self}' * (self.name != str(self))}>"

    def _repr_html_(self) -> str:
        return self.sheet()._repr_html_()

    def _level(self, level: int | None) -> int:
        first = reports.levels_of(self._compiled, self._resolved)[0]
        if level is None:
            return self.level
        if isinstance(level, bool) or level not in range(first, self.level + 1):
            raise BuildError(f"{self.name} has the levels {first} to {self.level}, and no level {level!r}.")
        return int(level)

    def _evaluator(self, level: int | None) -> Evaluator:
        return evaluator_at(self._compiled, self._resolved, [self._level(level)])

    def sheet(self, level: int | None = None, *, locale: str | None = None) -> Sheet:
        return Sheet(
            self._compiled, self._resolved, self._level(level), self.problems, self._compiled.locale(locale)
        )

    def progression(self, columns: str | Iterable[str] | None = None) -> pd.DataFrame:
        """A row for each level: every stat, the class that took the level and what was gained.

        `columns` names the stats or formulas wanted in their place.
        """
        return reports.progression(self._compiled, self._resolved, columns)

    def value(self, formula: str, *, level: int | None = None, as_class: str | None = None) -> Reported:
        """A stat or any formula; a roll's mean. With `as_class`, as that class's own abilities would read it."""
        wanted = query(self._compiled, formula)
        if as_class is not None:
            if (
                owner := self._compiled.root(self._compiled.index["classes"].find(as_class))
            ) not in self.classes:
                raise BuildError(
                    f"{self.name} has no level in `{owner}`. It has {joined(self.classes) or 'none'}."
                )
            wanted = wanted._replace(work=_seen_as(View(preferred=owner), wanted.work))
        return one(self._evaluator(level), wanted)

    def explain(self, formula: str, *, level: int | None = None) -> Explanation:
        """Where a stat's number, or any formula's, comes from."""
        return explained(self._compiled, self._resolved, self._level(level), query(self._compiled, formula))

    def rating(self, action: str, *, level: int | None = None) -> float:
        """What an action or a stat is rolled with, after conditions and the ceiling."""
        return self._rated(action, "rating", level)

    def reserve(self, action: str, *, level: int | None = None) -> float:
        """The part of a rating that is above the ceiling, and so absorbs penalties."""
        return self._rated(action, "reserve", level)

    def _rated(self, action: str, kind: str, level: int | None) -> float:
        return float(
            number(
                self._evaluator(level),
                stat_query(self._compiled, self._compiled.index["stats"].find(action), kind),
            )
        )

    def _attempt(self, action: str, inputs: Mapping[str, object], level: int | None) -> Attempt:
        compiled, attempt = self._compiled, Attempt.of(self._compiled, action, inputs)
        if not numbers(
            self._evaluator(level), partial(Evaluator.get, key=("usable", attempt.stat)), attempt.stat
        ):
            options = joined((f"`{source.id}`" for source in compiled.enablers.get(attempt.stat, ())), "or")
            fix = f"Give it {options}." if options else "No item `enables` it yet."
            raise BuildError(
                f"{compiled.name('stats', attempt.stat)} needs an item, and {self.name} has none. {fix}"
            )
        return attempt

    def _distribution(self, work: Work, subject: str, level: int | None) -> Distribution:
        evaluator = self._evaluator(level)
        node = item(evaluator.result(work, subject))
        try:
            return distribution_of(node)
        except Error:
            numbers(evaluator, work, subject)  # This says where the fault is, if it can.
            raise

    def roll(self, action: str, /, *, level: int | None = None, **inputs: object) -> Distribution:
        """The total of an action's check; or the odds of any stat or formula with dice in it."""
        compiled = self._compiled
        stat = compiled.index["stats"].get(action) if isinstance(action, str) else None
        if stat in compiled.check_of or inputs:
            work: Work = self._attempt(action, inputs, level).total
        else:
            work = _seen_as(
                View(drawn=not (stat and compiled.stats[stat].rolled)), query(compiled, action).work
            )
        return self._distribution(work, str(action), level).named(
            compiled.name("stats", stat) if stat else str(action)
        )

    def odds(self, action: str, /, *, level: int | None = None, **inputs: object) -> pd.Series[float]:
        """The chance of each outcome of a check. Keywords such as `difficulty` are the check's inputs."""
        attempt = self._attempt(action, inputs, level)
        places = self._distribution(attempt.outcome, attempt.stat, level)
        chances = [float(places.probability(place)) for place in range(len(attempt.outcomes))]
        return pd.Series(chances, index=pd.Index(attempt.outcomes, name="outcome"), name="probability")

    def spread(self, stat: str) -> pd.DataFrame:
        """A rolled stat by level: what this seed drew, and the mean, range and quantiles of what it might have."""
        return reports.spread(self._compiled, self._resolved, query(self._compiled, stat))

    def abilities(self, *, level: int | None = None) -> pd.DataFrame:
        """A row for each ability held, with its source, uses and cost."""
        return reports.abilities(self._compiled, self._resolved, self._level(level))

    def picks(self) -> pd.DataFrame:
        """A row for each pick, class by class: what it was spent on or, while it waits, what it could take."""
        return advancement.picks(self._picking)

    def next_classes(self) -> pd.DataFrame:
        """A row for each class: whether it may take the next level, and why not."""
        return advancement.next_classes(self._compiled, self._resolved)

    def _choices_until(self, level: int) -> dict[str, Any]:
        """The picks and skills without those of later levels."""
        kept: dict[str, Any] = {}
        if level < self.level and self._asked.picks:
            kept["picks"] = [pick.model_dump(by_alias=True) for pick in self._picking.until(level)]
        if level < self.level and self._asked.skills:
            later = {skill for skill, since in self._resolved.skills if since > level}
            kept["skills"] = [
                s for s in self._asked.skills if fold(skill_named(self._compiled, s)) not in later
            ]
        return kept

    def change(self, *, check: bool = True, **choices: Any) -> Build:
        """This build with other choices, as `Ruleset.build` takes them. `stats` and `conditions` merge."""
        if choices.get("level") is not None and "path" not in choices:
            choices["path"] = advancement.path_at(self._compiled, self._resolved, choices["level"])
            choices = (
                self._choices_until(character_from({"level": choices["level"]}).level or self.level) | choices
            )
        relevelled = {"level": None, "experience": None} if choices.keys() & {"level", "path"} else {}
        changed = self._rules._built(chosen(self._compiled, relevelled | choices, self._asked))
        carried: dict[str, Any] = {}
        if self._resolved.spent and "spent" not in choices:
            carried["spent"] = progress.carried_over(self._compiled, self._resolved, changed._resolved)
        if (
            relevelled
            and "experience" not in choices
            and progress.keeps_experience(self._compiled, self._resolved, changed._resolved)
        ):
            carried |= {"experience": self._resolved.experience, "level": changed.level}
        if carried:
            changed = self._rules._built(changed._asked.model_copy(update=carried))
        return changed._checked(self.problems) if check else changed

    def level_up(self, into: str | None = None, levels: int | None = None, *, check: bool = True) -> Build:
        """This build with its next levels placed in a class: by default one level, in the class taken last."""
        path, level = advancement.levelled(self._compiled, self._resolved, into, levels)
        return self.change(path=path, level=level, check=check)

    def gain(self, experience: float) -> Build:
        """This build with more experience, and the levels that it brings. With several classes they wait."""
        total = self.experience + _amount(experience, "Experience")
        level = progress.level_for(self._compiled, self._resolved, total)
        return self.change(
            path=advancement.path_at(self._compiled, self._resolved, level), level=level, experience=total
        )

    def equip(self, item: str) -> Build:
        """This build wearing an item. What filled its slot is carried instead."""
        return self.change(gear=advancement.regeared(self._compiled, self._resolved, item, equipped=True))

    def take_off(self, item: str) -> Build:
        return self.change(gear=advancement.regeared(self._compiled, self._resolved, item, equipped=False))

    def current(self, pool: str) -> float:
        """What is left of a pool, or of health."""
        return progress.current(self._compiled, self._resolved, pool_named(self._compiled, pool))

    def spend(self, pool: str, amount: float) -> Build:
        stat = pool_named(self._compiled, pool)
        spent = progress.spending(self._compiled, self._resolved, stat, _amount(amount, "An amount to spend"))
        return self.change(spent={**self._resolved.spent, stat: spent})

    def restore(self, pool: str | None = None, amount: float | None = None) -> Build:
        """This build with a pool refilled, wholly or by an amount; by default every pool and health."""
        spent, amount = (
            dict(self._resolved.spent),
            None if amount is None else _amount(amount, "An amount to restore"),
        )
        for stat in list(spent) if pool is None else [pool_named(self._compiled, pool)]:
            spent[stat] = 0 if amount is None else spent.get(stat, 0) - amount
        return self.change(spent={stat: rest for stat, rest in spent.items() if rest > 0})

    def save(self, file: str | os.PathLike[str]) -> Path:
        """Write the build's choices as YAML or JSON, for `Ruleset.load_build`."""
        choices = self._character.model_copy(
            update={"path": advancement.path_by_id(self._resolved), "level": self.level}
        )
        return save_character(choices, self._compiled.rules.name, file)


def _seen_as(view: View, work: Work) -> Work:
    return lambda evaluator: work(evaluator.seen_as(view))


def _amount(amount: Any, what: str) -> float:
    if isinstance(amount, bool) or not isinstance(amount, Real) or not 0 <= float(amount) < 1e15:
        raise BuildError(f"{what} must be a number from 0 up, and is {amount!r}.")
    return float(amount)
