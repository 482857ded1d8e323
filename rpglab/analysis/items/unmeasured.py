"""What an item does that its measured gain may not show. No verdict may rest on leaving that out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rpglab.analysis.items.gains import reached_by
from rpglab.engine import ALL_ACTIONS, CompiledRules, Quantity, Query
from rpglab.text import fold


class UnmeasuredEffect(NamedTuple):
    """One such thing. Two items that have equal ones are alike in that respect."""

    label: str
    # What tells it from another of the same label, such as a modifier's amount.
    detail: str = ""
    may_harm: bool = False


def _modifier_effects(compiled: CompiledRules, read: set[Quantity]) -> dict[str, list[UnmeasuredEffect]]:
    """By item, its modifiers of stats that are not read, and those that hold only at times."""
    effects = defaultdict(list)
    for stat, modifiers in compiled.modifiers.items():
        targets = compiled.spec.actions if stat == ALL_ACTIONS else [stat]
        is_read = any(Quantity("stat", target) in read for target in targets)
        for modifier in modifiers:
            if modifier.source.section != "items" or (is_read and not modifier.when):
                continue
            label = "all actions" if stat == ALL_ACTIONS else compiled.names.of("stats", stat)
            label += f" when {modifier.when.text}" if modifier.when else ""
            detail = f"{modifier.kind} {modifier.amount.text}"
            effects[modifier.source.id].append(UnmeasuredEffect(label, detail, may_harm=True))
    return effects


def _own_effects(compiled: CompiledRules, item: str, read: set[Quantity]) -> list[UnmeasuredEffect]:
    record = compiled.items[item]
    entry = record.entry
    effects = [UnmeasuredEffect(compiled.names.of("abilities", grant.ability)) for grant in record.grants]
    effects += [UnmeasuredEffect(f"enables {action}") for action in entry.enables]
    effects += [UnmeasuredEffect(f"training in {name}") for names in entry.trained.values() for name in names]
    effects += [UnmeasuredEffect(f"forbids {word}", may_harm=True) for word in entry.forbids]
    for key, text in entry.values.items():
        if Quantity("gear", fold(key), fold(entry.slot or "")) not in read:
            effects.append(UnmeasuredEffect(key, text, may_harm=True))
    if entry.second_slot:
        effects.append(UnmeasuredEffect("use in a pair"))
    return effects


def unmeasured_effects(
    compiled: CompiledRules, items: Sequence[str], queries: Sequence[Query]
) -> list[tuple[UnmeasuredEffect, ...]]:
    """For each of the items, what it does apart from its effect on the queries."""
    read = reached_by(compiled, queries)
    of_modifiers = _modifier_effects(compiled, read)
    descriptions = {item: compiled.items[item].entry.description for item in items}
    # Where most items have a description, it is flavour. Where few do, it tells of what those few can do.
    are_described_for_effect = sum(map(bool, descriptions.values())) <= len(items) / 2
    found = []
    for item, description in descriptions.items():
        effects = [*of_modifiers.get(item, ()), *_own_effects(compiled, item, read)]
        if description and are_described_for_effect:
            effects.append(UnmeasuredEffect("what its description says", description, may_harm=True))
        found.append(tuple(effects))
    return found
