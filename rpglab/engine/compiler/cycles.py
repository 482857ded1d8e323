"""Finds quantities that depend on each other in a circle."""

from __future__ import annotations

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.dependencies import Edge, circle_message, dependency_graph
from rpglab.engine.model.keys import EntityId, Quantity


def _cycle(graph: Mapping[Quantity, list[Edge]]) -> list[Quantity]:
    reads = {quantity: [edge.reads for edge in edges] for quantity, edges in graph.items()}
    try:
        TopologicalSorter(reads).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def _graph_holding(compiled: CompiledRules, source: EntityId | None) -> dict[Quantity, list[Edge]]:
    """The graph of a character that holds one thing, with its class and what the two grant."""
    givers = [EntityId("classes", compiled.classes.owning(source)), *filter(None, [source])]
    granted = [
        EntityId("abilities", grant.ability) for giver in givers for grant in compiled.entity(giver).grants
    ]
    held = {None, *givers, *granted}
    replaced_bases = {stat.base for stat in compiled.stats.values() if not held.isdisjoint(stat.bases)}
    return {
        quantity: [edge for edge in edges if edge.source in held and edge.formula not in replaced_bases]
        for quantity, edges in dependency_graph(compiled).items()
    }


def cycle_faults(compiled: CompiledRules) -> list[str]:
    """The first cycle that a character meets with one class or entity alone, if there is one.

    Two classes may each read the other's way round, so a circle through several is an error only for a build
    that holds them all.
    """
    whole_graph = dependency_graph(compiled)
    if not _cycle(whole_graph):
        return []
    sources = dict.fromkeys(edge.source for edges in whole_graph.values() for edge in edges if edge.formula)
    for source in (None, *sources):
        graph = _graph_holding(compiled, source)
        if loop := _cycle(graph):
            edges = [edge for reader, read in pairwise(loop) for edge in graph[reader] if edge.reads == read]
            paths = [edge.formula.path for edge in edges if edge.formula]
            # The edit that closed the circle is the place to look.
            edited = [path for path in paths if compiled.document.is_edited(path)]
            return [compiled.document.located((edited or paths)[0], circle_message(loop))]
    return []
