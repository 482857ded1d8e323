"""What an import says of a class: what was read and assumed, its questions, and the work that is left."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from rpglab.analysis.findings.terms import features_without_numbers
from rpglab.analysis.wording import levels_text
from rpglab.engine import CompiledRules, Quantity, Ruleset, compiled_of, filled_path, reached_from
from rpglab.errors import Error
from rpglab.exchange.class_pages.reading import ClassReading, counts_for, is_bundled, phrases_in
from rpglab.schema.merge import same
from rpglab.schema.models.phrases import PAGE_PLACES, Phrase
from rpglab.text import joined


class OpenQuestion(NamedTuple):
    text: str
    # Whether it would read the same for any class, but for the class's id.
    is_common: bool


def _value_text(value: Any) -> str:
    return (", ".join(map(str, value)) or "none") if isinstance(value, list) else str(value)


def _page_summary(reading: ClassReading) -> list[str]:
    """One sentence on what the text of its page has given the class, or none."""
    parts = [
        f"{'.'.join(keys)} = {_value_text(reading.get(*reading.own(*keys)))}" for keys in reading.from_page
    ]
    return [f"Its page gives {'; '.join(parts)}."] if parts else []


def _default_text(compiled: CompiledRules, keys: tuple[str, ...]) -> str:
    """What a class has that says nothing at this place."""
    places = {"values": ("class_rules", "values", keys[-1]), "formulas": ("stats", keys[-1], "formula")}
    default = compiled.document.get(places[keys[0]]) if keys[0] in places else None
    return "None is assumed." if default is None else f"The ruleset's default, `{default}`, is assumed."


def _question(reading: ClassReading, compiled: CompiledRules, phrase: Phrase) -> str | None:
    """The question of a phrase that was not found, unless something else has answered it."""
    if any(found is phrase for found in reading.found) or (phrase.stats and not phrase.when):
        return None
    tried = filter(None, map(compiled.names.index["phrases"].get, phrase.tries))
    answer = next((compiled.spec.phrases[name] for name in tried), phrase)
    keys = next((filled_path(dotted, {}) for dotted in (*answer.sets, *answer.adds)), None)
    if keys is None or keys in reading.from_page or compiled.document.get(reading.own(*keys)) is not None:
        return None
    if not counts_for(compiled, reading.table, phrase):
        return None
    path = ".".join(reading.own(*keys))
    return f"{phrase.asks} {_default_text(compiled, keys)} To answer in the rules, set `{path}`."


def questions(reading: ClassReading, rules: Ruleset) -> list[OpenQuestion]:
    """What is still open in `rules`, the import's result, in which the designer may have answered by hand."""
    compiled = compiled_of(rules)
    if reading.table.id not in compiled.classes.by_id:
        return []
    phrases = phrases_in(reading.compiled, *PAGE_PLACES) if reading.table.is_new else []
    lacking = (_question(reading, compiled, phrase) for phrase in phrases if phrase.asks)
    found = [OpenQuestion(text, is_common=True) for text in lacking if text]
    for doubt in reading.doubts:
        if all(same(compiled.document.get(path), value) for path, value in doubt.assumed.items()):
            found.append(OpenQuestion(doubt.text, is_common=False))
    return found


def _unread_columns(reading: ClassReading, compiled: CompiledRules) -> list[str]:
    """The stats that show the class's own columns, as far as no rule reads them yet."""
    own = reading.get("tables", reading.table.table_id) or {}
    shown = [
        name
        for name in own.get("columns", ())
        if name in compiled.stats and not is_bundled(reading.compiled, "stats", name)
    ]
    starts = [Quantity("stat", name) for name in compiled.stats if name not in shown]
    starts += [Quantity("uses", name) for name in compiled.abilities]
    read = {quantity.name for quantity in reached_from(compiled, starts)} if shown else set()
    read |= {pool for ability in compiled.abilities.values() for pool in ability.cost}
    return [name for name in shown if name not in read]


def _checklist(reading: ClassReading, rules: Ruleset) -> Iterator[str]:
    """The features that `review` would list, each with its levels and the id under which to give it numbers."""
    compiled = compiled_of(rules)
    name = reading.table.id
    try:
        level = min(reading.table.last_level, compiled.classes.top_level(name))
        build = rules.build(f"{name} {level}", check=False)
        idle = features_without_numbers({name: build}).get(name, [])
    except Error:
        return
    levels: dict[str, list[int]] = {}
    for feature in compiled.classes[name].entry.features:
        for ability in map(compiled.names.index["abilities"].find, feature.abilities):
            if compiled.names.of("abilities", ability) in idle:
                levels.setdefault(ability, []).append(feature.level)
    if levels:
        yield (
            f"These features of {reading.table.name} have no numbers yet, and count for nothing until each has "
            "`modifiers`, `effects` or a `move`:"
        )
    for ability, listed in levels.items():
        yield f"  [ ] {compiled.names.of('abilities', ability)}, at {levels_text(listed)}: `abilities.{ability}`"


def closing_lines(reading: ClassReading, rules: Ruleset) -> list[str]:
    """What an import says last of a class that it has made: what was read, and then the work that is left."""
    compiled = compiled_of(rules)
    table = reading.table
    if not table.is_new or table.id not in compiled.classes.by_id:
        return []
    lines = [*_page_summary(reading), *reading.notes]
    if unread := _unread_columns(reading, compiled):
        lines.append(f"No rule reads these columns yet: {joined(f'`{name}`' for name in unread)}.")
    heading = [f"{table.name} is the class `{table.id}`."] if lines else []
    return [*heading, *(f"  {line}" for line in lines), *_checklist(reading, rules)]
