"""The abilities that a build has, and the levels at which it gained them."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.results import numbers
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.records import EntityId
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.engine.views.explanation import value_text


class Gain(NamedTuple):
    level: int
    what: EntityId
    # The class, people, card or item that gave it; None for the character's own.
    giver: EntityId | None


def gains(compiled: CompiledRules, resolved: ResolvedBuild, evaluator: Evaluator) -> list[Gain]:
    """Subclasses and abilities by level, given a frame of the plan's levels up to its last."""
    levels = np.full(evaluator.rows.size, evaluator.rows.level)
    found: list[Gain] = []
    givers = [h.source for h in resolved.holdings if h.source.section != "abilities"]
    for name in resolved.classes():
        givers.append(EntityId("classes", name))
        if (subclass := resolved.subclasses.get(name)) and (
            at := resolved.level_of(name, compiled.class_entry(subclass).at_level)
        ):
            found.append(Gain(at, EntityId("classes", subclass), givers[-1]))
            givers.append(EntityId("classes", subclass))
    for giver in givers:
        first = compiled.class_entry(giver.id).at_level if giver.section == "classes" else 0
        for name, class_level in compiled.granted_by.get(giver, ()):
            if at := resolved.level_of(compiled.root(giver.id), max(class_level, first)) if first else 1:
                found.append(Gain(at, EntityId("abilities", name), giver))
    for holding in resolved.holdings:
        if holding.source.section == "abilities":
            through = EntityId("classes", holding.through) if holding.through else None
            found.append(Gain(max(holding.from_level, 1), holding.source, through))

    def when_really(gain: Gain) -> Gain | None:
        """A gate may hold an ability back, for a while or for good."""
        name = gain.what.id
        if gain.what.section == "abilities" and (
            name in compiled.forbidders or ("requires",) in compiled.formulas[gain.what]
        ):
            held = numbers(evaluator, partial(Evaluator.get, key=("learned", name)), name) > 0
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


def held_abilities(compiled: CompiledRules, evaluator: Evaluator, gained: list[Gain]) -> list[HeldAbility]:
    """What the frame's one row has of all that was gained."""
    found: dict[str, HeldAbility] = {}
    for gain in gained:
        source, name = gain.what, gain.what.id
        if source.section != "abilities" or name in found:
            continue
        if not (ranks := numbers(evaluator, partial(Evaluator.holds, source=source), name)):
            continue
        entry, sites = compiled.rules.abilities.get(name), compiled.formulas[source]
        costs = [
            (compiled.name("stats", compiled.index["stats"].get(str(field[1])) or str(field[1])), site)
            for field, site in sites.items()
            if field[0] == "cost"
        ]
        found[name] = HeldAbility(
            name,
            compiled.name(*source),
            compiled.name(*gain.giver) if gain.giver else "",
            gain.level,
            int(ranks),
            float(numbers(evaluator, partial(Evaluator.get, key=("uses", name)), name))
            if ("uses",) in sites
            else None,
            compiled.translated(entry.recharge) if entry else "",
            ", ".join(
                f"{value_text(evaluator.result(partial(Evaluator.evaluate, site=s), name))} {pool}"
                for pool, s in costs
            ),
            compiled.translated(entry.description) if entry else "",
        )
    return list(found.values())
