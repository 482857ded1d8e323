"""What `rpglab tune` reads from its words, and what it says and writes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rpglab.analysis.changes.patch_notes import notes_on
from rpglab.analysis.tuning.dials import Between
from rpglab.analysis.tuning.ranges import DialValue, number_in
from rpglab.analysis.tuning.tuner import tune
from rpglab.cli.importing import own_file
from rpglab.cli.layout import wrapped
from rpglab.cli.terminal import note, say
from rpglab.engine import Ruleset, compiled_of
from rpglab.errors import Error
from rpglab.schema.models.fields import read_number
from rpglab.schema.save import path_to_save
from rpglab.text import first_of_many, fold

_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
# These would be taken for a subtraction, and for half a formula.
_MISTYPED = re.compile(r"[\d.]+\s*[-–]\s*[\d.]+|.*%")


def _value(text: str) -> DialValue:
    if _MISTYPED.fullmatch(text.strip()):
        raise Error(f"`{text}` is no value. Write a range as `1..3`, and a number with no `%`.")
    number = read_number(text.strip())
    return _SWITCH.get(fold(text), text.strip()) if number is None else number


def _between(word: str, text: str) -> Between:
    span, _, step = text.partition(":")
    low, high = (number_in(part) for part in span.partition("..")[::2])
    size = number_in(step)
    has_sound_step = not step or (size is not None and size > 0)
    if low is not None and high is not None and low <= high and has_sound_step:
        return Between(low, high, size)
    raise Error(
        f"`{word}` is no range. Write the lowest first, as in `fury=2..3` or, with a step, `fury=2..3:0.25`."
    )


def _candidates(words: Sequence[str]) -> dict[str, Any]:
    """From `fury`, `fury=2,2.5,3` and `fury=2..3:0.25`."""
    candidates: dict[str, Any] = {}
    for word in words:
        name, has_values, text = word.partition("=")
        name = name.strip()
        if name in candidates:
            raise Error(f"`{name}` is named twice. Give all its values in one list, as in `{name}=2,3,4`.")
        if not has_values:
            candidates[name] = None
        elif ".." in text:
            candidates[name] = _between(word, text)
        else:
            candidates[name] = [_value(part) for part in text.split(",") if part.strip()]
    return candidates


def _destination(rules: Ruleset, file: str, *, force: bool) -> Path:
    """It is checked before the search, which may be long."""
    path = path_to_save(compiled_of(rules).document, file)
    if path.exists() and path != own_file(rules) and not force:
        raise Error(f"{path} is there already. Name another file with `-o`, or replace it with `--force`.")
    return path


def run_tune(
    rules: Ruleset, words: Sequence[str], options: dict[str, Any], file: str | None, *, force: bool
) -> bool:
    """Whether it found a ruleset that meets the goals. `options` are keywords of `tune`."""
    if not (words or options["scale"]):
        knobs = list(compiled_of(rules).spec.knobs)
        own = f" Its knobs are {first_of_many(knobs, most=8)}." if knobs else ""
        raise Error(
            f'Say what to tune: a knob, a path such as "tables.enemies.*.hp", or `--scale STAT`.{own}'
        )
    path = None if file is None else _destination(rules, file, force=force)
    result = tune(rules, _candidates(words), **options)
    best = result.iloc[0]
    if best["problem"]:
        raise Error(
            f"None of the values that were tried makes a valid ruleset. With the first: {best['problem']}"
        )
    say("\n".join(map(wrapped, result.attrs["note"].splitlines())))
    if not best["passed"]:
        if path:
            note("Nothing was written.")
        return False
    tuned = rules.edit(best["edit"]) if best["change"] else rules
    if path:
        tuned.save(path, overwrite=force)
    if best["change"]:
        say("\n" + notes_on(rules, tuned).as_text(markdown=False))
    if path or best["change"]:
        note(f"Wrote {path}." if path else "To keep this, add `-o FILE`.")
    return True
