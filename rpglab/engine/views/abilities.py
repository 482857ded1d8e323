"""The abilities that a build has, and the levels at which it gained them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.results import numbers, numbers_of
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.keys import EntityId, Quantity
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.engine.views.explanation import value_text


class Gain(NamedTuple):
    """A subclass or an ability, with the character level at which it came."""

    level: int
    what: EntityId
    # The class, people, card or item that gave it; None for the character's own.
    giver: EntityId | None


class HeldAbility(NamedTuple):
    """A row of `Build.abilities`."""

    ability: str
    name: str
    source: str
    level: int
    ranks: int
    uses: float | None
    recharge: str
    cost: str
    description: str


def _promised_gains(compiled: CompiledRules, resolved: ResolvedBuild) -> Iterator[Gain]:
    """What the build's classes and holdings give it, before any gate has had its say."""
    classes = compiled.classes
    givers = [holding.source for holding in resolved.holdings if holding.source.section != "abilities"]
    for name in resolved.classes():
        givers.append(EntityId("classes", name))
        subclass = resolved.subclasses.get(name)
        level = resolved.level_of(name, classes.begins_at(subclass)) if subclass else None
        if subclass and level:
            yield Gain(level, EntityId("classes", subclass), EntityId("classes", name))
            givers.append(EntityId("classes", subclass))
    for giver in givers:
        for grant in compiled.entity(giver).grants:
            level = 1
            if giver.section == "classes":
                level = resolved.level_of(
                    classes.root(giver.id), max(grant.level, classes.begins_at(giver.id))
                )
            if level:
                yield Gain(level, EntityId("abilities", grant.ability), giver)
    for holding in resolved.holdings:
        if holding.source.section == "abilities":
            through = EntityId("classes", holding.through) if holding.through else None
            yield Gain(max(holding.from_level, 1), holding.source, through)


def gains(evaluator: Evaluator) -> list[Gain]:
    """Subclasses and abilities by level, given an evaluator of one build at each of its levels."""
    compiled = evaluator.compiled
    levels = np.full(evaluator.rows.size, evaluator.rows.level)
    found = []
    for gain in _promised_gains(compiled, evaluator.rows.build):
        ability = compiled.abilities[gain.what.id] if gain.what.section == "abilities" else None
        if ability and (ability.forbidden_by or ability.requires):
            # These may hold an ability back, for a while or for good.
            is_held = numbers_of(evaluator, Quantity("learned", gain.what.id)) > 0
            since = levels[is_held & (levels >= gain.level)]
            if len(since):
                found.append(gain._replace(level=int(since[0])))
        else:
            found.append(gain._replace(level=max(gain.level, int(levels[0]))))
    return sorted(found, key=lambda gain: gain.level)


def _cost_text(evaluator: Evaluator, ability: str) -> str:
    names = evaluator.compiled.names
    parts = []
    for pool, formula in evaluator.compiled.abilities[ability].cost.items():
        amount = evaluator.result(partial(Evaluator.evaluate, formula=formula), ability)
        parts.append(f"{value_text(amount)} {names.of('stats', names.index['stats'].get(pool) or pool)}")
    return ", ".join(parts)


def held_abilities(evaluator: Evaluator, gained: list[Gain]) -> list[HeldAbility]:
    """What the evaluator's only row has of all that was gained."""
    names = evaluator.compiled.names
    found: dict[str, HeldAbility] = {}
    for gain in gained:
        name = gain.what.id
        if gain.what.section != "abilities" or name in found:
            continue
        ranks = numbers(evaluator, partial(Evaluator.holds, source=gain.what), name)
        if not ranks:
            continue
        ability = evaluator.compiled.abilities[name]
        found[name] = HeldAbility(
            ability=name,
            name=names.of(*gain.what),
            source=names.of(*gain.giver) if gain.giver else "",
            level=gain.level,
            ranks=int(ranks),
            uses=float(numbers_of(evaluator, Quantity("uses", name))) if ability.uses else None,
            recharge=names.translated(ability.entry.recharge),
            cost=_cost_text(evaluator, name),
            description=names.translated(ability.entry.description),
        )
    return list(found.values())
