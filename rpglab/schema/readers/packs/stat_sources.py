"""All that gives a stat its value in a pack: its own formula, the entries of classes and characters, and traits."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from rpglab.errors import did_you_mean
from rpglab.formula.notation import looks_like_dice
from rpglab.formula.parse import parse_or_none
from rpglab.schema.models.fields import is_random
from rpglab.schema.readers.layers import located
from rpglab.schema.readers.packs.entries import Pack
from rpglab.schema.readers.packs.formulas import names_read, with_engine_functions, with_parts_replaced
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold

# The stat that is made for an id which no `stat` declares.
UNDECLARED_STAT = {"hide_zero": True}
# No stat can have one of these ids. The engine's `RESERVED` lies above this package, and a test holds the two equal.
RESERVED_IDS = (
    *("level", "classlevel", "classfirst", "classes", "mastered", "trained", "true", "false"),
    *("class", "own", "build", "first", "gained", "all_actions", "chosen"),
)


class _StatSource(NamedTuple):
    """A number or a formula that feeds a stat. It stands under the last key of `path` in `holder`."""

    stat: str
    path: KeyPath
    holder: dict[Any, Any]

    @property
    def text(self) -> Any:
        return self.holder[self.path[-1]]

    def rewrite(self, text: Any) -> None:
        self.holder[self.path[-1]] = text


def _sources(pack: Pack) -> Iterator[_StatSource]:
    for name, stat in pack.section("stats").items():
        for key in ("formula", "default", "min", "max"):
            if key in stat:
                yield _StatSource(name, ("stats", name, key), stat)
    for section in ("classes", "items", "enemies"):
        for name, entity in pack.section(section).items():
            for stat in entity.get("stats") or ():
                yield _StatSource(stat, (section, name, "stats", stat), entity["stats"])
            for place, modifier in enumerate(entity.get("modifiers") or ()):
                # The compiler reports a trait that names no stat.
                if modifier and isinstance(modifier.get("stat"), str):
                    for key in [key for key in modifier if key not in ("stat", "type")]:
                        yield _StatSource(
                            modifier["stat"], (section, name, "modifiers", place, key), modifier
                        )


def can_be_stat(identifier: str) -> bool:
    key = fold(identifier)
    return bool(key) and not looks_like_dice(key) and key.partition(".")[0] not in RESERVED_IDS


def declare_stats(pack: Pack, read_by_actions: set[str]) -> None:
    """The engine gives a character any stat that its class or a trait names. One that nothing reads may be a slip."""
    sources = list(_sources(pack))
    read = names_read(source.text for source in sources) | read_by_actions
    declared = list(pack.section("stats"))
    known = set(map(fold, declared))
    for source in sources:
        name = source.stat.strip()
        if fold(name) in known or not can_be_stat(name):
            continue
        known.add(fold(name))
        pack.data["stats"][name] = dict(UNDECLARED_STAT)
        hint = "" if fold(name) in read else did_you_mean(name, declared)
        if hint:
            message = f"No stat declares `{name}`, and no formula reads it.{hint}"
            pack.remarks.warnings.append(located(pack.places, source.path, message))


def mark_rolled(pack: Pack) -> None:
    """In a pack a random stat is drawn, wherever its dice come from."""
    random = {fold(source.stat) for source in _sources(pack) if is_random(source.text)}
    for name, stat in pack.section("stats").items():
        if fold(name) in random:
            stat.setdefault("rolled", True)


def _cut_loop(pack: Pack, source: _StatSource) -> None:
    """The engine reads a stat as 0 while it is working that stat out."""
    formula = parse_or_none(source.text)
    spans = [name.span for name in formula.names if name.id == fold(source.stat)] if formula else []
    if formula and spans and can_be_stat(source.stat):
        source.rewrite(with_parts_replaced(formula.text, dict.fromkeys(spans, "0")))
        message = f"This feeds `{source.stat}` and reads it too. As in the game, that read counts as 0."
        pack.remarks.warnings.append(located(pack.places, source.path, formula.pointed(spans[0], message)))


def follow_engine_arithmetic(pack: Pack) -> None:
    for source in _sources(pack):
        _cut_loop(pack, source)
        source.rewrite(with_engine_functions(pack, source.text))
