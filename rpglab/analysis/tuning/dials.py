"""What `tune` may turn, from where, and to which values."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rpglab.analysis.changes.rule_changes import dotted
from rpglab.analysis.tuning.ranges import (
    DialValue,
    Span,
    as_decimal,
    assumed_span,
    knobs_own_values,
    listed_values,
    number_in,
    own_step,
    values_of_span,
)
from rpglab.analysis.tuning.targets import Target, Targets, stands_for_many
from rpglab.arguments import as_list
from rpglab.engine import Ruleset, compiled_of
from rpglab.errors import LimitError, RulesetError
from rpglab.schema.document import EditPath
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold

MAX_DIALS = 500
_SAY_WHAT = (
    'Say what to tune, as in `tune(rules, {"classes.wizard.values.hit_die": [6, 8]})` or '
    '`tune(rules, scale="hp")`.'
)
_PERCENTAGES = Span(Decimal(-75), Decimal(300), Decimal(1))

# What users give `tune`: the values to try by knob or path, or only the names of knobs and paths.
Candidates: TypeAlias = Mapping[Any, Iterable[Any] | DialValue | None] | str | Iterable[str]


@dataclass(frozen=True)
class Between:
    """In place of a list of values: from `low` to `high`, by `step` or else on the number's own step."""

    low: float
    high: float
    step: float | None = None


@dataclass(frozen=True)
class Dial:
    """One thing that `tune` turns, with the value that it has and those to try."""

    # Its name in the result.
    column: str
    # Its path in the ruleset's data, and in the `edit` of a result.
    keys: KeyPath
    path: EditPath
    current: Any
    values: Sequence[DialValue]
    # The range that was chosen for it, if neither the user nor the ruleset gave one.
    assumed: Span | None = None
    # The stat, if it is a class's percentage on one; and whether that needs a new modifier.
    scaled: str = ""
    is_new: bool = False

    @cached_property
    def _scale(self) -> float:
        if self.scaled:
            return abs(100 + (number_in(self.current) or 0)) or 100
        largest = max(abs(number_in(value) or 0) for value in self.values)
        return abs(number_in(self.current) or 0) or largest or 1

    def change(self, value: DialValue) -> float:
        """As a share of the present value or, if that is 0, of the largest candidate. Another text counts 1."""
        was, now = number_in(self.current), number_in(value)
        if was is None or now is None:
            return float(value != self.current and fold(str(value)) != fold(str(self.current)))
        return abs(now - was) / self._scale

    @cached_property
    def changes(self) -> NDArray[np.float64]:
        """The `change` of each of its values."""
        return np.array([self.change(value) for value in self.values])

    @cached_property
    def array(self) -> NDArray[Any]:
        """Its values, each still of its own type."""
        return np.array(self.values, dtype=object)


def total_change(dials: Sequence[Dial], places: NDArray[np.intp]) -> Any:
    """The sum of the dials' changes. The last axis of `places` has the place of each dial's value."""
    return np.round(sum(dial.changes[places[..., index]] for index, dial in enumerate(dials)), 12)


def changed_values(dials: Sequence[Dial], values: Mapping[int, DialValue]) -> dict[int, DialValue]:
    """Of values by their dials' indexes, those that are not the present ones."""
    return {index: value for index, value in values.items() if dials[index].change(value)}


@dataclass
class DialSet:
    """The dials of one call, under rules in which each of them has a place."""

    rules: Ruleset
    dials: list[Dial] = field(default_factory=list)
    # What a `*` stood for that is no number, and so has no range.
    left_out: list[str] = field(default_factory=list)

    def edit_for(self, values: Mapping[int, DialValue]) -> dict[EditPath, Any]:
        """What `Ruleset.edit` needs to give the user's own rules these values, which go by the dials' indexes."""
        edit: dict[EditPath, Any] = {}
        # By class: the place of its next new modifier. One that stays at 0 is never written.
        next_place: dict[object, int] = {}
        for index, dial in enumerate(self.dials):
            if not dial.is_new:
                if index in values:
                    edit[dial.path] = values[index]
                continue
            section, name, modifiers, first_place, _ = dial.keys
            place = next_place.setdefault(name, int(first_place))
            if values.get(index):
                path = _edit_path((section, name, modifiers, place))
                edit[path] = {"stat": dial.scaled, "percent": values[index]}
                next_place[name] += 1
        return edit


def _edit_path(named: KeyPath) -> EditPath:
    """`edit` would split a key that has a dot in it."""
    return named if any("." in str(key) for key in named) else dotted(named)


def _values_to_try(target: Target, column: str, given: Any) -> tuple[list[DialValue], Span | None]:
    """The values, and their range if it is assumed. There are none for text that has no choices."""
    present = target.number
    if isinstance(given, Between):
        step = own_step([given.low, given.high, present or 0], target.knob)
        span = Span(as_decimal(given.low), as_decimal(given.high), as_decimal(given.step or float(step)))
        is_inside = present is not None and given.low <= present <= given.high
        return values_of_span(column, span, present if is_inside else None), None
    if given is None:
        given = knobs_own_values(column, target.knob)
    if given is not None:
        return listed_values(column, given), None
    if present is None:
        return [], None
    span = assumed_span(present, target.knob)
    return values_of_span(column, span, present), span


def _named_dials(rules: Ruleset, candidates: Candidates, taken: Collection[str]) -> DialSet:
    """A dial for each path. Its column is the path as typed, unless that name is `taken`."""
    typed_paths = as_list(candidates)
    targets = Targets(rules)
    found = [(typed, target) for typed in typed_paths for target in targets.find(typed)]
    if len(found) > MAX_DIALS:
        raise LimitError(f"That is {len(found):,} numbers, and the limit is {MAX_DIALS}. Tune them in parts.")
    named_alone = {target.keys for typed, target in found if not stands_for_many(typed)}
    result = DialSet(rules)
    seen = set()
    for typed, target in found:
        is_one_of_many = stands_for_many(typed)
        if is_one_of_many and target.keys in named_alone:
            continue
        if target.keys in seen:
            raise RulesetError(f"`{target.text}` is named twice. Give all its candidates in one list.")
        seen.add(target.keys)
        column = target.text if target.name_for(typed) in taken else target.name_for(typed)
        given = candidates[typed] if isinstance(candidates, Mapping) else None
        values, assumed = _values_to_try(target, column, given)
        if values:
            result.dials.append(
                Dial(column, target.keys, _edit_path(target.named), target.current, values, assumed)
            )
        elif is_one_of_many:
            result.left_out.append(column)
        else:
            raise _no_number(column)
    if result.left_out and not result.dials:
        raise _no_number(result.left_out[0])
    return result


def _no_number(column: str) -> RulesetError:
    return RulesetError(
        f"`{column}` is no plain number, so it has no range. Give the values to try, put a knob in its formula, or "
        "`scale` the stat."
    )


def _percent_modifier(rules: Ruleset, modifiers: Sequence[Any], stat: str) -> int | None:
    """The place of the modifier that is a plain percentage on a stat, as an earlier tuning leaves one."""
    find_stat = compiled_of(rules).names.index["stats"].get
    for place, modifier in enumerate(modifiers):
        is_plain = set(modifier) == {"stat", "percent"} and number_in(modifier["percent"]) is not None
        if is_plain and find_stat(modifier["stat"]) == stat:
            return place
    return None


def _add_percentages(dial_set: DialSet, scale: str | Iterable[str]) -> None:
    if isinstance(scale, Mapping):
        raise RulesetError(
            "`scale` takes stats alone. For other limits than -75 and +300, give a class a modifier with `percent`, "
            "and tune its path."
        )
    rules = dial_set.rules
    stats = list(dict.fromkeys(map(compiled_of(rules).names.index["stats"].find, as_list(scale))))
    if stats and not rules.classes:
        raise RulesetError(f"`scale` tunes a percentage for each class, and {rules.name} has no classes.")
    taken = {dial.keys for dial in dial_set.dials}
    additions = {}
    for name in rules.classes:
        modifiers = rules.get(("classes", name, "modifiers")) or []
        for stat in stats:
            place = _percent_modifier(rules, modifiers, stat)
            is_new = place is None
            if place is None:
                place = len(modifiers)
                modifiers.append({"stat": stat, "percent": 0})
                additions["classes", name, "modifiers", place] = modifiers[place]
            keys = ("classes", name, "modifiers", place, "percent")
            column = f"{name} {stat} %"
            current = modifiers[place]["percent"]
            values = values_of_span(column, _PERCENTAGES, number_in(current))
            if keys not in taken:
                dial = Dial(column, keys, _edit_path(keys), current, values, _PERCENTAGES, stat, is_new)
                dial_set.dials.append(dial)
    dial_set.rules = rules.edit(additions) if additions else rules


def dials_of(
    rules: Ruleset, candidates: Candidates | None, scale: str | Iterable[str] | None, taken: Collection[str]
) -> DialSet:
    """The dials that `tune` is asked to turn. No column gets a name that is `taken`."""
    if not isinstance(candidates, Iterable | None):
        raise RulesetError(_SAY_WHAT)
    dial_set = _named_dials(rules, [] if candidates is None else candidates, taken)
    if scale is not None:
        _add_percentages(dial_set, scale)
    if not dial_set.dials:
        raise RulesetError(_SAY_WHAT)
    return dial_set
