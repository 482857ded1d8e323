"""What a character sheet shows, as text that is ready to be laid out."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from rpglab.engine.character import experience
from rpglab.engine.character.allowances import points_on_scores, price_of, wealth_of
from rpglab.engine.character.card_costs import points_spent
from rpglab.engine.character.cards import card_name, card_ranks, lacks_its_action
from rpglab.engine.character.levelling import levels_of
from rpglab.engine.evaluation.checks import Attempt
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.quantities import evaluator_at
from rpglab.engine.evaluation.results import Reported, numbers_of, one_number, stat_query
from rpglab.engine.model.keys import Quantity
from rpglab.engine.model.path_writing import class_title, classes_text
from rpglab.engine.views.abilities import HeldAbility, gains, held_abilities
from rpglab.formula.show import shown
from rpglab.formula.tree import Number, Op
from rpglab.formula.values import item
from rpglab.text import aligned_rows, brief, counted, fold, number_text

_LONGEST_ROLL = 28
# A first group of so few plain numbers, such as the attributes, shows as a row of tiles.
_TILES = range(3, 9)
_TEXT_WIDTH = 100


class SheetLine(NamedTuple):
    """One stat on a sheet."""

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
    """All that a sheet shows. The HTML template and `as_text` lay out the same page."""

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

    def as_text(self) -> str:
        heading = [self.title, *self.facts]
        if self.experience:
            heading.append(f"experience {self.experience.value}")
        lines = [" · ".join(heading), *textwrap.wrap(self.description, _TEXT_WIDTH)]
        for group, entries in self.groups.items():
            rows = []
            for line in entries:
                figures = [line.value, line.bonus, f"({line.remark})" if line.remark else ""]
                rows.append([f"  {line.name}", " ".join(filter(None, figures))])
            lines += ["", group, *aligned_rows(rows)]
        if self.lists:
            lines.append("")
        for label, names in self.lists.items():
            lines += textwrap.wrap(f"{label}: {', '.join(names)}", _TEXT_WIDTH, subsequent_indent="  ")
        return "\n".join(lines + [f"Problem: {problem}" for problem in self.problems])


def _signed(value: float) -> str:
    return f"+{brief(value)}" if value >= 0 else brief(value)


def _with_count(name: str, count: int) -> str:
    return f"{name} ×{count}" if count > 1 else name


class PageWriter:
    """Words one build at one level. `values` are the stats to show, as the evaluator's only row has them."""

    def __init__(self, evaluator: Evaluator, values: Mapping[str, Reported], locale: str | None) -> None:
        self._evaluator = evaluator
        self._compiled = evaluator.compiled
        self._values = values
        self._locale = locale
        self._level = int(evaluator.rows.level)
        self._resolved = evaluator.rows.build
        if self._level != self._resolved.level:
            # What is spent and gained belongs to the present, not to an earlier level.
            self._resolved = replace(self._resolved, spent={}, experience=None)

    def _name(self, section: str, identifier: str) -> str:
        return self._compiled.names.of(section, identifier, self._locale)

    def _number(self, quantity: Quantity) -> float:
        return float(numbers_of(self._evaluator, quantity))

    @cached_property
    def _dice(self) -> dict[str, str]:
        """What each action rolls. A check shows its dice for all of its actions or, if some are too long, for none."""
        compiled = self._compiled
        texts = {}
        for stat in self._values:
            if compiled.stats[stat].is_action and stat in compiled.check_of:
                roll = item(self._evaluator.result(Attempt(compiled, stat).total, stat))
                if not isinstance(roll, Number):
                    texts[stat] = shown(roll)
        too_long = {compiled.check_of[stat] for stat, text in texts.items() if len(text) > _LONGEST_ROLL}
        return {stat: text for stat, text in texts.items() if compiled.check_of[stat] not in too_long}

    def _remarks(self, stat: str) -> Iterator[str]:
        compiled = self._compiled
        if self._number(Quantity("trained", fold(stat))):
            yield "trained"
        if compiled.stats[stat].is_action:
            if stat in self._dice:
                yield self._dice[stat]
            if reserve := one_number(self._evaluator, stat_query(compiled, stat, "reserve")):
                yield f"{number_text(reserve)} in reserve"
            if not self._number(Quantity("usable", stat)):
                yield "needs an item"
        elif stat in compiled.check_of:
            # The suffix by which a check reads the stat, such as `mod`, is what players add to their dice.
            names = [
                name.id for name in Attempt(compiled, stat).check.rating.names if name.id.startswith("value.")
            ]
            for suffix in dict.fromkeys(name.removeprefix("value.") for name in names):
                yield f"{suffix} {_signed(self._number(Quantity('suffix', suffix, stat)))}"

    def line(self, stat: str) -> SheetLine:
        compiled = self._compiled
        entry = compiled.stats[stat].entry
        value = self._values[stat]
        line = SheetLine(
            self._name("stats", stat),
            value if isinstance(value, str) else brief(value),
            description=compiled.names.translated(entry.description, self._locale),
            short=compiled.names.translated(entry.short, self._locale),
        )
        if isinstance(value, str):
            return line
        node = item(self._evaluator.result(stat_query(compiled, stat).work, stat))
        if isinstance(node, Op):
            if len(shown(node)) > _LONGEST_ROLL:
                return line._replace(remark="mean of a roll")
            return line._replace(value=shown(node), remark=f"mean {line.value}")

        # Improvements are the character's own growth, as a class's formula is, and no bonus.
        own = one_number(self._evaluator, stat_query(compiled, stat, "base"))
        if stat in self._resolved.improve:
            own += self._number(Quantity("improved", stat))
        if bonus := round(value - own, 9):
            line = line._replace(bonus=_signed(bonus))
        spent = self._resolved.spent.get(stat, 0)
        if spent or entry.pool:
            filled = (value - spent) / value if value > 0 else None
            line = line._replace(value=f"{brief(value - spent)} / {line.value}", filled=filled)
        return line._replace(remark=", ".join(self._remarks(stat)))

    def _groups(self) -> dict[str, list[SheetLine]]:
        groups: dict[str, list[SheetLine]] = {}
        for stat, value in self._values.items():
            entry = self._compiled.stats[stat].entry
            if value != 0 or not entry.hide_zero:
                heading = self._compiled.names.of_group(entry.group, self._locale) or "Stats"
                groups.setdefault(heading, []).append(self.line(stat))
        return groups

    def _game_has_experience(self) -> bool:
        """Only archetypes go by the default curve. In a game that never mentions experience it would mislead."""
        if self._compiled.settings.model_fields_set & {"exp_curve", "leveling"}:
            return True
        first = [self._compiled.classes[name].entry for name in self._resolved.path[:1]]
        return any(entry.exp_curve or entry.stats or entry.learnings for entry in first)

    def _experience(self) -> SheetLine | None:
        compiled = self._compiled
        resolved = replace(self._resolved, level=self._level)
        is_expected = self._game_has_experience() and experience.gains_levels(compiled, resolved)
        if resolved.experience is None and not is_expected:
            return None
        total = experience.experience_of(compiled, resolved)
        goal = experience.next_threshold(compiled, resolved)
        if goal is None:
            return SheetLine("Experience", f"{total:,}")
        least = experience.experience_of(compiled, replace(resolved, experience=None))
        filled = min(max((total - least) / (goal - least), 0), 1) if goal > least else 1
        return SheetLine("Experience", f"{total:,} / {goal:,}", filled=filled)

    def _ability_text(self, held: HeldAbility) -> str:
        details = []
        if held.ranks > 1:
            details.append(f"rank {held.ranks}")
        if held.uses is not None:
            details.append(counted(held.uses, "use"))
        if held.cost:
            details.append(held.cost)
        name = self._name("abilities", held.ability)
        return f"{name} ({', '.join(details)})" if details else name

    def _card_text(self, taken: str, rank: int) -> str:
        name = card_name(self._compiled, taken)
        ranks = card_ranks(self._compiled, taken)
        return f"{name} (rank {rank} of {ranks})" if ranks > 1 else _with_count(name, rank)

    def _lists(self) -> dict[str, list[str]]:
        compiled, resolved = self._compiled, self._resolved
        gained = gains(evaluator_at(compiled, resolved, levels_of(compiled, resolved, self._level)))
        cards = [taken for taken in resolved.held("traits") if not lacks_its_action(compiled, taken)]
        find_stat = compiled.names.index["stats"].get
        skills = [find_stat(skill) or skill for skill, since in resolved.skills if since <= self._level]
        lists = {
            "Cards": [self._card_text(taken, rank) for taken, rank in Counter(cards).items()],
            "Conditions": [
                _with_count(self._name("conditions", name), times)
                for name, times in resolved.conditions().items()
            ],
            "Abilities": [self._ability_text(held) for held in held_abilities(self._evaluator, gained)],
            # A skill that is a stat is marked as trained on its own line.
            "Skills": [self._name("stats", skill) for skill in skills if skill not in self._values],
            "Equipped": [],
            "Carried": [],
        }
        for gear in resolved.gear:
            label = "Equipped" if gear.equipped else "Carried"
            lists[label].append(_with_count(self._name("items", gear.name), gear.count))
        return {label: entries for label, entries in lists.items() if entries}

    def _classes_text(self) -> str:
        compiled = self._compiled
        classes = self._resolved.classes(self._level)
        if not classes:
            return ""
        subclasses = compiled.classes.begun(self._resolved.subclasses, classes)
        first = next(iter(classes))
        is_plain = classes == {first: self._level} and not compiled.classes.is_mastered(first, self._level)
        if is_plain and compiled.settings.max_level > 1:
            # The level is among the facts.
            return class_title(compiled, first, subclasses.get(first), self._locale)
        return classes_text(compiled, classes, subclasses, self._level - sum(classes.values()), self._locale)

    def _title(self) -> str:
        compiled = self._compiled
        is_a_hand_of_cards = compiled.cards and not compiled.classes.roots
        if self._resolved.is_named or is_a_hand_of_cards:
            return self._resolved.name
        return self._classes_text() or (
            f"No {compiled.names.class_word}" if compiled.classes.roots else "Character"
        )

    def _facts(self) -> Iterator[str]:
        resolved = self._resolved
        if classes := self._classes_text():
            yield classes
        if self._compiled.settings.max_level > 1:
            yield f"level {self._level}"
        for section in ("peoples", "estates"):
            yield from (self._name(section, name) for name in resolved.held(section))
        if resolved.cards and resolved.budget is not None:
            yield f"{number_text(points_spent(self._compiled, resolved))} of {counted(resolved.budget, 'point')}"
        compiled = self._compiled
        points = points_on_scores(compiled, resolved)
        if compiled.spec.point_buy and points is not None:
            yield f"scores for {number_text(points)} of {counted(compiled.spec.point_buy.budget, 'point')}"
        price = price_of(
            compiled, (each.name for each in resolved.gear if each.equipped for _ in range(each.count))
        )
        if compiled.growth.wealth and price:
            yield f"gear for {number_text(price)} of {number_text(wealth_of(self._evaluator))}"

    def _description(self) -> str:
        classes = self._resolved.classes(self._level)
        parts = []
        for name in classes:
            description = self._compiled.classes[name].entry.description
            text = self._compiled.names.translated(description, self._locale)
            if text:
                parts.append(f"{self._name('classes', name)}: {text}" if len(classes) > 1 else text)
        return " ".join(parts)

    def page(self, problems: Sequence[str]) -> SheetPage:
        groups = self._groups()
        title = self._title()
        facts = [fact for fact in self._facts() if fact != title]
        return SheetPage(
            title, facts, self._experience(), self._description(), groups, self._lists(), problems
        )
