"""What an evaluator need not work out: what a view leaves as it is, and what no row can hold."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from rpglab.engine.evaluation.memory import View
from rpglab.engine.evaluation.rows import Rows
from rpglab.engine.model.compiled_rules import CompiledRules, Wiring
from rpglab.engine.model.dependencies import unaffected_by
from rpglab.engine.model.keys import NO_CLASS, EntityId, Quantity

_UNAFFECTED: WeakKeyDictionary[Wiring, dict[View, frozenset[Quantity]]] = WeakKeyDictionary()


def _stats_changed_by(compiled: CompiledRules, view: View) -> set[str]:
    """The stats that a view changes directly."""
    changed: set[str] = set()
    if not view.drawn:
        changed.update(name for name, stat in compiled.stats.items() if stat.entry.rolled)
    if view.preferred:
        changed.update(compiled.replaced_stats)
    for name, modifiers in compiled.modifiers.items():
        if any(modifier.is_effect and modifier.source.id in view.active for modifier in modifiers):
            changed.add(name)
    return changed


def unaffected_in(compiled: CompiledRules, view: View) -> frozenset[Quantity]:
    """The quantities that are certainly the same in a view as without it."""
    known = _UNAFFECTED.setdefault(compiled.wiring, {})
    if view not in known:
        changed = [Quantity("stat", name) for name in _stats_changed_by(compiled, view)]
        known[view] = unaffected_by(compiled, changed)
    return known[view]


def possible_sources(compiled: CompiledRules, rows: Rows) -> set[EntityId]:
    """All that some row may hold."""
    classes = {NO_CLASS, *rows.class_levels}
    for resolved in rows.builds:
        classes.update(
            subclass for name, subclass in resolved.subclasses.items() if name in rows.class_levels
        )
    givers = {*rows.sources, *(EntityId("classes", name) for name in classes)}
    granted = {grant.ability for giver in givers for grant in compiled.entity(giver).grants}
    return givers | {EntityId("abilities", name) for name in granted}
