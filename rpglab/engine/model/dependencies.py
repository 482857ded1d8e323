"""Which quantity reads which, as far as the formulas show: for finding cycles, and what a change can reach."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.records import ALL_ACTIONS, NO_CLASS, BoundFormula, EntityId, Key
from rpglab.engine.model.references import holders, is_local, reference, slot_items
from rpglab.formula.tree import Text
from rpglab.text import fold

IMPROVING = EntityId("improvements", "")


class Edge(NamedTuple):
    reads: Key
    # The edge exists only for a character that holds this.
    source: EntityId | None = None
    site: BoundFormula | None = None


def reads_of(
    compiled: CompiledRules, site: BoundFormula, owner: str = NO_CLASS, stat: str = ""
) -> Iterator[Key]:
    """The quantities that a formula reads, when it is worked out for the given class and stat."""
    for call in site.formula.calls:
        named = call.args[0] if call.name == "success" and call.args else None
        if (
            isinstance(named, Text)
            and (action := compiled.index["stats"].get(named.value)) in compiled.check_of
        ):
            yield ("success", action)
    for name in site.formula.names:
        if site.locals and is_local(compiled, site, name.id):
            if name.id not in site.locals:
                yield ("suffix", name.id.rpartition(".")[2])
        elif key := reference(compiled, name.id):
            if key[0] == "own" or key in (("classlevel",), ("classfirst",)):
                yield (key[0], owner, *key[1:])
            elif key == ("level",) and site.source and (scaled := compiled.scales_with.get(site.source.id)):
                yield from (key, ("classlevel", scaled))
            else:
                yield ("trained", fold(stat)) if key == ("trained",) else key


def _site_edges(compiled: CompiledRules, site: BoundFormula) -> Iterator[tuple[Key, Edge]]:
    if (feeds := site.feeds) is None or (feeds[0] == "learned" and not compiled.grants.get(feeds[1])):
        return
    if feeds[:2] == ("own", NO_CLASS):
        owners = [
            name
            for name in (NO_CLASS, *compiled.classes)
            if not name or name not in compiled.class_values[feeds[2]]
        ]
        for owner in owners:
            source = EntityId("classes", owner)
            yield from (
                (("own", owner, feeds[2]), Edge(k, source, site)) for k in reads_of(compiled, site, owner)
            )
    else:
        for key in reads_of(compiled, site, compiled.class_of(site.source), feeds[-1]):
            yield feeds, Edge(key, site.source, site)


def _structure(compiled: CompiledRules, key: Key) -> Iterator[Edge]:
    """What a quantity reads besides its formulas."""
    kind = key[0]
    if kind == "stat":
        for rule in compiled.modifiers.get(key[1], ()):
            yield Edge(rule.source.held, rule.source)
            if rule.is_effect:
                yield Edge(("uses", rule.source.id), rule.source)
        if key[1] in compiled.rules.actions:
            yield Edge(("stat", ALL_ACTIONS))
        if key[1] in compiled.improvable:
            yield Edge(("improvements",), IMPROVING)
    elif kind == "suffix" and len(key) == 3:
        yield from (Edge(("stat", key[1])), Edge(("suffix", key[2])))
    elif kind == "success":
        reads = [("stat", key[1]), ("stat", ALL_ACTIONS), ("trained", fold(key[1]))]
        reads += [("check", compiled.check_of[key[1]]), ("check", key[1])]
        yield from map(Edge, reads + [source.held for source in compiled.enablers.get(key[1], ())])
    elif kind == "class":
        yield from (
            Edge(("own", name, key[1]), EntityId("classes", name)) for name in (NO_CLASS, *compiled.classes)
        )
    elif kind == "has":
        yield from (Edge(source.held) for source in holders(compiled, key[1]))
    elif kind == "trained":
        yield from (Edge(source.held, source) for source, _ in compiled.trainers.get(key[1], ()))
    elif kind in ("uses", "ability"):
        yield Edge(("held", "abilities", key[1]))
    elif kind == "learned":
        yield from (Edge(source.held, source) for source, _ in compiled.grants.get(key[1], ()))
        yield from (Edge(source.held, source) for source in compiled.forbidders.get(key[1], ()))
    elif kind == "gear":
        items = (EntityId("items", name) for name in slot_items(compiled, key[1]))
        yield from (Edge(source.held, source) for source in items)
    elif key[:2] == ("held", "abilities"):
        yield from (Edge(("learned", name)) for name in (key[2], *compiled.replacers.get(key[2], ())))


def graph(compiled: CompiledRules) -> Mapping[Key, list[Edge]]:
    if "graph" not in compiled.caches:
        edges: dict[Key, list[Edge]] = defaultdict(list)
        for site in compiled.sites:
            for key, edge in _site_edges(compiled, site):
                edges[key].append(edge)
        waiting = [
            *edges,
            *(("stat", name) for name in compiled.stats),
            *(e.reads for v in edges.values() for e in v),
        ]
        seen: set[Key] = set()
        while waiting:
            if (key := waiting.pop()) not in seen:
                seen.add(key)
                more = list(_structure(compiled, key))
                edges[key] += more
                waiting += [edge.reads for edge in more]
        compiled.caches["graph"] = dict(edges)
    found: Mapping[Key, list[Edge]] = compiled.caches["graph"]
    return found


def unaffected_by(compiled: CompiledRules, changed: frozenset[Key]) -> frozenset[Key]:
    """The quantities that certainly read none of the given ones, even at a remove."""
    readers: dict[Key, list[Key]] = defaultdict(list)
    for key, edges in graph(compiled).items():
        for edge in edges:
            readers[edge.reads].append(key)
    reached, waiting = set(changed), list(changed)
    while waiting:
        new = set(readers[waiting.pop()]) - reached
        reached |= new
        waiting += new
    return frozenset(graph(compiled)) - reached


def edges_of(compiled: CompiledRules, key: Key) -> list[Edge]:
    return edges[key] if key in (edges := graph(compiled)) else list(_structure(compiled, key))


def reached_from(compiled: CompiledRules, keys: Iterable[Key]) -> set[Key]:
    """The given quantities, and all that they may read, even at a remove."""
    reached, waiting = set(), list(keys)
    while waiting:
        if (key := waiting.pop()) not in reached:
            reached.add(key)
            waiting += [edge.reads for edge in edges_of(compiled, key)]
    return reached


def reached_by(compiled: CompiledRules, site: BoundFormula) -> frozenset[Key]:
    if site.path not in compiled.wiring:
        compiled.wiring[site.path] = frozenset(reached_from(compiled, reads_of(compiled, site)))
    return compiled.wiring[site.path]


def key_name(key: Key) -> str:
    """A quantity as a formula would name it."""
    if key[0] in ("stat", "knob", "suffix"):
        return ".".join(key[1:])
    if key[0] in ("held", "learned", "own"):
        return f"{'own' if key[0] == 'own' else 'has'}.{key[-1]}"
    return ".".join(part for part in key if part)


def circle_message(loop: Iterable[Key]) -> str:
    names = [key_name(key) for key in loop]
    names = names if len(names) <= 24 else [*names[:12], "...", *names[-12:]]
    return f"These depend on each other in a circle: {' → '.join(names)}. Make one of them not read the next."


def _cycle(edges: Mapping[Key, list[Edge]]) -> list[Key]:
    try:
        TopologicalSorter({key: [edge.reads for edge in found] for key, found in edges.items()}).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def _held_with(compiled: CompiledRules, source: EntityId | None) -> set[EntityId | None]:
    owner = EntityId("classes", compiled.class_of(source))
    held: set[EntityId | None] = {None, source, owner}
    return held | {
        EntityId("abilities", name)
        for name, grants in compiled.grants.items()
        if any(g in held for g, _ in grants)
    }


def cycle_problems(compiled: CompiledRules) -> list[str]:
    """The cycles that a character meets with one class or entity alone.

    Two classes may each read the other's way round, so a circle through several is an error only for a build
    that holds them all.
    """
    edges = graph(compiled)
    if not _cycle(edges):
        return []
    sources = dict.fromkeys(edge.source for found in edges.values() for edge in found if edge.site)
    for source in (None, *sources):
        held = _held_with(compiled, source)
        replaced = {
            compiled.stat_rules[s].base.path
            for s, bases in compiled.bases.items()
            if not held.isdisjoint(bases)
        }
        live = {
            key: [e for e in found if e.source in held and not (e.site and e.site.path in replaced)]
            for key, found in edges.items()
        }
        if loop := _cycle(live):
            steps = pairwise(loop)
            sites = [e.site for key, following in steps for e in live[key] if e.reads == following and e.site]
            edited = [site for site in sites if compiled.document.is_edited(site.path)]
            return [compiled.document.located((edited or sites)[0].path, circle_message(loop))]
    return []
