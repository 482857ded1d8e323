"""A character sheet: a mapping of stats that displays as the whole sheet."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple

from rpglab.engine.character import experience as progress
from rpglab.engine.character.resolving import card_name, evaluator_at
from rpglab.engine.evaluation.checks import Attempt
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.results import Reported, number, numbers, one, stat_query
from rpglab.engine.model.class_paths import classes_text
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.engine.views.abilities import gains, held_abilities
from rpglab.errors import BuildError
from rpglab.formula.show import shown
from rpglab.formula.tree import Number, Op
from rpglab.formula.values import item
from rpglab.markup import rendered
from rpglab.text import counted, fold, number_text

_LONGEST_ROLL = 28
# A first group of so few plain numbers, such as the attributes, shows as a row of tiles.
_TILES = range(3, 9)


class NoSuchStat(BuildError, KeyError):
    """Also a KeyError, as a mapping's callers expect."""

    __str__ = BuildError.__str__


class SheetLine(NamedTuple):
    name: str
    value: str
    # What modifiers add to the base; and a roll's dice, a reserve or a missing item.
    bonus: str = ""
    remark: str = ""
    description: str = ""
    short: str = ""
    # How full a pool or the experience bar is, from 0 to 1.
    filled: float | None = None


class SheetPage(NamedTuple):
    """All that a sheet shows, as text."""

    title: str
    facts: list[str]
    experience: SheetLine | None
    description: str
    groups: dict[str, list[SheetLine]]
    lists: dict[str, list[str]]
    problems: Sequence[str]

    @property
    def tiled(self) -> str | None:
        """The group to show as tiles."""
        group, lines = next(iter(self.groups.items()), (None, []))
        are_plain = all(
            len(line.value) <= 5 and len(line.remark) <= 16 and line.filled is None for line in lines
        )
        return group if are_plain and len(lines) in _TILES else None


def short_number(value: float) -> str:
    return number_text(round(value, 2) or value)


def _signed(value: float) -> str:
    return "+" * (value >= 0) + short_number(value)


class Sheet(Mapping[str, Reported]):
    """A build's stats at one level, by id. A roll counts as its mean. Hidden stats can be read, but are not listed."""

    def __init__(
        self,
        compiled: CompiledRules,
        resolved: ResolvedBuild,
        level: int,
        problems: Sequence[str] = (),
        locale: str | None = None,
    ) -> None:
        self._compiled, self._level, self._problems, self._locale = compiled, level, problems, locale
        # What is spent and gained belongs to the present, not to an earlier level.
        self._resolved = resolved if level == resolved.level else replace(resolved, spent={}, experience=None)
        self._evaluator = evaluator_at(compiled, resolved, [level])
        self._values = {
            stat: one(self._evaluator, stat_query(compiled, stat)) for stat in compiled.shown_stats
        }

    def __getitem__(self, stat: str) -> Reported:
        index = self._compiled.index["stats"]
        if not isinstance(stat, str) or (found := index.get(stat)) is None:
            raise NoSuchStat(index.complaint(str(stat)))
        return (
            self._values[found]
            if found in self._values
            else one(self._evaluator, stat_query(self._compiled, found))
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def _name(self, section: str, identifier: str) -> str:
        return self._compiled.name(section, identifier, self._locale)

    def _quantity(self, *key: str) -> float:
        return float(numbers(self._evaluator, partial(Evaluator.get, key=key), key[1]))

    @cached_property
    def _dice(self) -> dict[str, str]:
        """What each action rolls. A check shows its dice for all of its actions or, if some are too long, for none."""
        compiled = self._compiled
        actions = [
            stat for stat in self._values if compiled.stat_rules[stat].is_action and stat in compiled.check_of
        ]
        rolls = {stat: item(self._evaluator.result(Attempt(compiled, stat).total, stat)) for stat in actions}
        texts = {stat: shown(roll) for stat, roll in rolls.items() if not isinstance(roll, Number)}
        too_long = {compiled.check_of[stat] for stat, text in texts.items() if len(text) > _LONGEST_ROLL}
        return {stat: text for stat, text in texts.items() if compiled.check_of[stat] not in too_long}

    def _is_trained(self, stat: str) -> bool:
        return bool(self._quantity("trained", fold(stat)))

    def _remarks(self, stat: str) -> Iterator[str]:
        compiled, evaluator = self._compiled, self._evaluator
        if self._is_trained(stat):
            yield "trained"
        if not compiled.stat_rules[stat].is_action:
            # The suffix by which a check reads the stat, such as `mod`, is what players add to their dice.
            names = (
                compiled.checks[compiled.check_of[stat]].rating.formula.names
                if stat in compiled.check_of
                else ()
            )
            for suffix in dict.fromkeys(n.id.partition(".")[2] for n in names if n.id.startswith("value.")):
                yield f"{suffix} {_signed(self._quantity('suffix', stat, suffix))}"
            return
        if stat in self._dice:
            yield self._dice[stat]
        if reserve := number(evaluator, stat_query(compiled, stat, "reserve")):
            yield f"{number_text(reserve)} in reserve"
        if not self._quantity("usable", stat):
            yield "needs an item"

    def _line(self, stat: str) -> SheetLine:
        compiled, value, entry = self._compiled, self._values[stat], self._compiled.stats[stat]
        description, short = (
            compiled.translated(text, self._locale) for text in (entry.description, entry.short)
        )
        line = SheetLine(self._name("stats", stat), str(value), description=description, short=short)
        if isinstance(value, str):
            return line
        line = line._replace(value=short_number(value))
        if isinstance(node := item(self._evaluator.result(stat_query(compiled, stat).work, stat)), Op):
            if len(dice := shown(node)) > _LONGEST_ROLL:
                return line._replace(remark="mean of a roll")
            return line._replace(value=dice, remark=f"mean {line.value}")
        # Improvements are the character's own growth, as a class's formula is, and no bonus.
        own = number(self._evaluator, stat_query(compiled, stat, "base"))
        own += self._quantity("improved", stat) if stat in self._resolved.improve else 0
        if bonus := round(value - own, 9):
            line = line._replace(bonus=_signed(bonus))
        if (spent := self._resolved.spent.get(stat, 0)) or entry.pool:
            filled = (value - spent) / value if value > 0 else None
            line = line._replace(value=f"{short_number(value - spent)} / {line.value}", filled=filled)
        return line._replace(remark=", ".join(self._remarks(stat)))

    def _experience(self) -> SheetLine | None:
        compiled, resolved = self._compiled, replace(self._resolved, level=self._level)
        # Only archetypes go by the default curve. In a game that never mentions experience it would mislead.
        first = [compiled.class_entry(name) for name in resolved.path[:1]]
        counts = compiled.settings.model_fields_set & {"exp_curve", "leveling"} or any(
            entry.exp_curve or entry.stats or entry.learnings for entry in first
        )
        if resolved.experience is None and not (counts and progress.gains_levels(compiled, resolved)):
            return None
        total, goal = progress.experience_of(compiled, resolved), progress.next_threshold(compiled, resolved)
        if goal is None:
            return SheetLine("Experience", f"{total:,}")
        least = progress.experience_of(compiled, replace(resolved, experience=None))
        filled = min(max((total - least) / (goal - least), 0), 1) if goal > least else 1
        return SheetLine("Experience", f"{total:,} / {goal:,}", filled=filled)

    def _lists(self) -> dict[str, list[str]]:
        compiled, resolved = self._compiled, self._resolved
        levels = range(min(compiled.rules.class_rules.start.level, self._level), self._level + 1)
        abilities = []
        for held in held_abilities(
            compiled, self._evaluator, gains(compiled, resolved, evaluator_at(compiled, resolved, levels))
        ):
            details = [
                f"rank {held.ranks}" * (held.ranks > 1),
                "" if held.uses is None else counted(held.uses, "use"),
                held.cost,
            ]
            abilities.append(
                self._name("abilities", held.ability)
                + f" ({', '.join(filter(None, details))})" * any(details)
            )
        conditions = Counter(
            {h.source.id: h.times for h in resolved.holdings if h.source.section == "conditions"}
        )
        cards = [taken for taken in resolved.held("traits") if taken not in compiled.cards_with_choice]
        skills = [compiled.index["stats"].get(s) or s for s, at in resolved.skills if at <= self._level]
        lists = {
            "Cards": [card_name(compiled, taken) for taken in cards],
            "Conditions": [self._name("conditions", c) + f" ×{n}" * (n > 1) for c, n in conditions.items()],
            "Abilities": abilities,
            # A skill that is a stat is marked as trained on its own line.
            "Skills": [self._name("stats", s) for s in skills if s not in self._values],
        }
        for label, equipped in (("Equipped", True), ("Carried", False)):
            lists[label] = [
                self._name("items", g.name) + f" ×{g.count}" * (g.count > 1)
                for g in resolved.gear
                if g.equipped == equipped
            ]
        return {label: entries for label, entries in lists.items() if entries}

    def _facts(self, classes_now: str) -> Iterator[str]:
        compiled, resolved = self._compiled, self._resolved
        if classes_now:
            yield classes_now
        if compiled.settings.max_level > 1:
            yield f"level {self._level}"
        yield from (
            self._name(section, name) for section in ("peoples", "estates") for name in resolved.held(section)
        )
        if resolved.cards and resolved.budget is not None:
            yield f"{number_text(resolved.points)} of {counted(resolved.budget, 'point')}"

    @cached_property
    def _page(self) -> SheetPage:
        compiled, resolved = self._compiled, self._resolved
        groups: dict[str, list[SheetLine]] = {}
        for stat, value in self._values.items():
            if value != 0 or not compiled.stats[stat].hide_zero:
                heading = compiled.group_name(compiled.stats[stat].group, self._locale) or "Stats"
                groups.setdefault(heading, []).append(self._line(stat))
        classes = resolved.classes(self._level)
        subclasses = compiled.reached(resolved.subclasses, classes)
        now = classes_text(
            compiled, classes, subclasses, (self._level - sum(classes.values())) * bool(classes), self._locale
        )
        if len(classes) == 1 and compiled.settings.max_level > 1:
            now = now.removesuffix(f" {self._level}")  # The level is among the facts.
        title = resolved.name
        if not resolved.is_named and (compiled.classes or not compiled.rules.traits):
            title = (
                now
                if classes
                else f"No {compiled.rules.class_rules.word}"
                if compiled.classes
                else "Character"
            )
        described = (
            f"{self._name('classes', name)}: " * (len(classes) > 1) + text
            for name in classes
            if (text := compiled.translated(compiled.class_entry(name).description, self._locale))
        )
        facts = [fact for fact in self._facts(now) if fact != title]
        about = " ".join(described)
        return SheetPage(title, facts, self._experience(), about, groups, self._lists(), self._problems)

    def __repr__(self) -> str:
        page = self._page
        experience = [f"experience {page.experience.value}"] if page.experience else []
        lines = [" · ".join([page.title, *page.facts, *experience]), *textwrap.wrap(page.description, 100)]
        for group, entries in page.groups.items():
            width = max(len(line.name) for line in entries)
            lines += ["", group]
            for line in entries:
                remark = f"({line.remark})" * bool(line.remark)
                lines.append(
                    f"  {line.name:<{width}}  {' '.join(filter(None, [line.value, line.bonus, remark]))}"
                )
        lines += [""] * bool(page.lists)
        for label, names in page.lists.items():
            lines += textwrap.wrap(f"{label}: {', '.join(names)}", 100, subsequent_indent="  ")
        return "\n".join(lines + [f"Problem: {problem}" for problem in page.problems])

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        return rendered("sheet.html", page=self._page)
