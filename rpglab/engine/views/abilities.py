"""The abilities that a build has, and the levels at which it gained them."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from rpglab.engine.evaluation.evaluator import Frame
from rpglab.engine.evaluation.results import numbers
from rpglab.engine.model.compiled_rules import Book
from rpglab.engine.model.records import Source
from rpglab.engine.model.resolved_build import Plan
from rpglab.engine.views.explanation import value_text


class Gain(NamedTuple):
    level: int
    what: Source
    # The class, people, card or item that gave it; None for the character's own.
    giver: Source | None


def gains(book: Book, plan: Plan, frame: Frame) -> list[Gain]:
    """Subclasses and abilities by level, given a frame of the plan's levels up to its last."""
    levels = np.full(frame.rows.size, frame.rows.level)
    found: list[Gain] = []
    givers = [h.source for h in plan.holdings if h.source.section != "abilities"]
    for name in plan.classes():
        givers.append(Source("classes", name))
        if (subclass := plan.subclasses.get(name)) and (
            at := plan.level_of(name, book.class_entry(subclass).at_level)
        ):
            found.append(Gain(at, Source("classes", subclass), givers[-1]))
            givers.append(Source("classes", subclass))
    for giver in givers:
        first = book.class_entry(giver.id).at_level if giver.section == "classes" else 0
        for name, class_level in book.granted_by.get(giver, ()):
            if at := plan.level_of(book.root(giver.id), max(class_level, first)) if first else 1:
                found.append(Gain(at, Source("abilities", name), giver))
    for holding in plan.holdings:
        if holding.source.section == "abilities":
            through = Source("classes", holding.through) if holding.through else None
            found.append(Gain(max(holding.from_level, 1), holding.source, through))

    def when_really(gain: Gain) -> Gain | None:
        """A gate may hold an ability back, for a while or for good."""
        name = gain.what.id
        if gain.what.section == "abilities" and (
            name in book.forbidders or ("requires",) in book.formulas[gain.what]
        ):
            held = numbers(frame, partial(Frame.get, key=("learned", name)), name) > 0
            since = levels[held & (levels >= gain.level)]
            return gain._replace(level=int(since[0])) if len(since) else None
        return gain._replace(level=max(gain.level, int(levels[0])))

    return sorted(filter(None, map(when_really, found)), key=lambda gain: gain.level)


class HeldAbility(NamedTuple):
    ability: str
    name: str
    source: str
    level: int
    ranks: int
    uses: float | None
    recharge: str
    cost: str
    description: str


def held_abilities(book: Book, frame: Frame, gained: list[Gain]) -> list[HeldAbility]:
    """What the frame's one row has of all that was gained."""
    found: dict[str, HeldAbility] = {}
    for gain in gained:
        source, name = gain.what, gain.what.id
        if source.section != "abilities" or name in found:
            continue
        if not (ranks := numbers(frame, partial(Frame.holds, source=source), name)):
            continue
        entry, sites = book.rules.abilities.get(name), book.formulas[source]
        costs = [
            (book.name("stats", book.index["stats"].get(str(field[1])) or str(field[1])), site)
            for field, site in sites.items()
            if field[0] == "cost"
        ]
        found[name] = HeldAbility(
            name,
            book.name(*source),
            book.name(*gain.giver) if gain.giver else "",
            gain.level,
            int(ranks),
            float(numbers(frame, partial(Frame.get, key=("uses", name)), name))
            if ("uses",) in sites
            else None,
            book.translated(entry.recharge) if entry else "",
            ", ".join(
                f"{value_text(frame.result(partial(Frame.evaluate, site=s), name))} {pool}"
                for pool, s in costs
            ),
            book.translated(entry.description) if entry else "",
        )
    return list(found.values())
