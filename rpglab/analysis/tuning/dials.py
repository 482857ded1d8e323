"""What `tune` may turn, from where, and to which values."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import islice
from math import prod
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np

from rpglab.analysis.changes.rule_changes import inherited
from rpglab.engine import Ruleset, compiled_of
from rpglab.errors import LimitError, RulesetError, suggest
from rpglab.formula.functions import plain
from rpglab.schema.document import EditPath
from rpglab.schema.models.ruleset import Knob
from rpglab.schema.readers.shapes import KeyPath, matching
from rpglab.schema.table_paths import by_name
from rpglab.text import fold

MAX_CANDIDATES = 10_000
_STEPS = 10

DialValue: TypeAlias = bool | int | float | str
Candidates: TypeAlias = Mapping[Any, Iterable[Any] | DialValue | None] | str | Iterable[str]


@dataclass(frozen=True)
class Dial:
    column: str
    path: EditPath
    current: Any
    values: list[DialValue]

    @cached_property
    def _scale(self) -> float:
        return abs(_number(self.current) or 0) or max(abs(_number(v) or 0) for v in self.values) or 1

    def change(self, value: DialValue) -> float:
        """As a share of the present value or, if that is 0, of the largest candidate. Another text counts 1."""
        was, now = _number(self.current), _number(value)
        if was is None or now is None:
            return float(fold(str(value)) != fold(str(self.current)))
        return abs(now - was) / self._scale


def _number(value: Any) -> float | None:
    try:
        return None if isinstance(value, bool) or not np.isfinite(float(value)) else float(value)
    except (TypeError, ValueError, OverflowError):
        return None


def _too_many(count: str, how: str = "") -> LimitError:
    return LimitError(
        f"That makes {count} candidates{how}, and the limit is {MAX_CANDIDATES:,}. "
        "Give fewer values, then tune again round the best."
    )


def _path(rules: Ruleset, typed: Any) -> KeyPath:
    compiled = compiled_of(rules)
    knobs = compiled.names.index["knobs"]
    if isinstance(typed, str) and (knobs.get(typed) or "." not in typed):
        if knob := knobs.get(typed):
            return "knobs", knob
        raise RulesetError(
            f'{knobs.complaint(typed)} Any other number needs its whole path, as in "stats.hp.default".'
        )
    path = compiled.document.resolved(typed)
    return path[:2] if path[0] == "knobs" and path[2:] == ("value",) else path


def _current(rules: Ruleset, path: KeyPath, settled: Any) -> Any:
    """A path to nothing is refused: `edit` would make a misspelt class or value, and no candidate would matter."""
    if path[0] == "knobs" and path[2:] == () and path[1] in compiled_of(rules).spec.knobs:
        return compiled_of(rules).spec.knobs[str(path[1])].value
    if (value := inherited(rules, path) if rules.get(path) is None else rules.get(path)) is None:
        value = settled
        for depth, key in enumerate(path):
            inside: Any = dict(enumerate(value)) if isinstance(value, list | tuple) else value or {}
            if (key := matching(inside, key) if isinstance(key, str) else key) not in inside:
                known = [
                    *inside,
                    *(compiled_of(rules).class_values if path[:depth][2:] == ("values",) else ()),
                ]
                raise RulesetError(
                    f"There is nothing at `{'.'.join(map(str, path[: depth + 1]))}` to tune."
                    f"{suggest(str(key), map(str, known))} To tune something new, first add it with `edit`."
                )
            value = inside[key]
    if isinstance(value, dict | list | tuple):
        where, first = ".".join(map(str, path)), next(iter(value), "") if isinstance(value, dict) else 0
        raise RulesetError(f"`{where}` holds more than one value. Name one, as in `{where}.{first}`.")
    return value


def _own_range(name: str, knob: Knob | None) -> Sequence[DialValue]:
    if knob and (knob.choices or isinstance(knob.value, bool)):
        return knob.choices or (False, True)
    if not knob or knob.min is None or knob.max is None or isinstance(knob.value, str):
        lacks = "has no `min` and `max`, and no `choices`" if knob else "is not a knob"
        raise RulesetError(f'`{name}` {lacks}. Give the values to try, as in `{{"{name}": [1, 2, 3]}}`.')
    # In decimals, three steps of 0.1 are 0.3.
    low, high, value = (Decimal(str(number)) for number in (knob.min, knob.max, knob.value))
    is_whole = all(number == int(number) for number in (low, high, value))
    step = Decimal(str(knob.step)) if knob.step else Decimal(1) if is_whole else (high - low) / _STEPS or 1
    if step < 0 or high < low:
        raise RulesetError(
            f"The knob `{name}` needs a `step` above 0, and a `min` that is not above its `max`."
        )
    if (count := int((high - low) / step) + 1) > MAX_CANDIDATES:
        raise _too_many(f"{count:,}", f" for `{name}`")
    return [plain(float(number)) for number in sorted({value, *(low + step * i for i in range(count))})]


def _value(name: str, given: Any) -> DialValue:
    if isinstance(given, bool | np.bool_):
        return bool(given)
    if isinstance(given, Real | Decimal):
        return int(given) if isinstance(given, Integral) else float(f"{float(given):.15g}")
    if not isinstance(given, str):
        raise RulesetError(f"A candidate for `{name}` is a number or text, and {given!r} is neither.")
    return given


def _values(name: str, given: Any) -> list[DialValue]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        given = [given]
    if len(listed := list(islice(given, MAX_CANDIDATES + 1))) > MAX_CANDIDATES:
        is_counted = isinstance(given, Sized) and not (isinstance(given, range) and given[2**62 :])
        raise _too_many(f"{len(given):,}" if is_counted else f"over {MAX_CANDIDATES:,}", f" for `{name}`")
    if not listed:
        raise RulesetError(f"There are no candidates for `{name}`. Give at least one value.")
    return list(dict.fromkeys(_value(name, each) for each in listed))


def dials_of(rules: Ruleset, candidates: Candidates, *, taken: Collection[str]) -> list[Dial]:
    """A dial for each path. Its column is the path as typed, unless that name is `taken`."""
    if isinstance(candidates, str):
        candidates = [candidates]
    if not isinstance(candidates, Iterable) or not (keys := list(candidates)):
        raise RulesetError(
            'Say what to tune, as in `tune(rules, {"classes.wizard.values.hit_die": [6, 8]})`.'
        )
    settled, dials = compiled_of(rules).spec.model_dump(by_alias=True), dict[KeyPath, Dial]()
    for typed in keys:
        path = _path(rules, typed)
        dotted = ".".join(map(str, named := by_name(compiled_of(rules).document.data, path)))
        if path in dials:
            raise RulesetError(f"`{dotted}` is named twice. Give all its candidates in one list.")
        name = typed if isinstance(typed, str) and typed not in taken else dotted
        current = _current(rules, path, settled)
        given = candidates[typed] if isinstance(candidates, Mapping) else None
        knob = (
            compiled_of(rules).spec.knobs.get(str(path[1])) if path[0] == "knobs" and len(path) == 2 else None
        )
        values = _values(name, _own_range(name, knob) if given is None else given)
        dials[path] = Dial(name, path if any("." in str(key) for key in named) else dotted, current, values)
    sizes = [len(dial.values) for dial in dials.values()]
    if prod(sizes) > MAX_CANDIDATES:
        raise _too_many(f"{prod(sizes):,}", f" ({' × '.join(f'{size:,}' for size in sizes)})")
    return list(dials.values())
