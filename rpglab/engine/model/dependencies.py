"""Which quantity reads which, as far as the rules show without working anything out.

This is the one statement of it. Finding cycles, sharing columns between views, and both searches all ask here. It
may name a read that the evaluator turns out not to need, but it never misses one.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

from rpglab.engine.model.compiled_rules import CompiledRules, Wiring
from rpglab.engine.model.fight_rules import FOE, CompiledMove
from rpglab.engine.model.keys import ALL_ACTIONS, LEVEL, NO_CLASS, EntityId, Quantity
from rpglab.engine.model.records import BoundFormula, CompiledModifier
from rpglab.engine.model.references import holders, in_context, is_day_call, is_local, reference
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.engine.model.slots import value_of_second
from rpglab.formula.tree import Text
from rpglab.reachability import reachable
from rpglab.text import fold

# Stands for spending improvements, which only a build that asks for it does.
_IMPROVING = EntityId("improvements", "")


class Edge(NamedTuple):
    """One read of one quantity by another."""

    reads: Quantity
    # The read is made only for a character that holds this.
    source: EntityId | None = None
    # The formula that names it, if one does; and the ruleset's modifier that it is made for.
    formula: BoundFormula | None = None
    modifier: CompiledModifier | None = None


_GRAPHS: WeakKeyDictionary[CompiledRules, dict[Quantity, list[Edge]]] = WeakKeyDictionary()
_READERS: WeakKeyDictionary[Wiring, dict[Quantity, list[Quantity]]] = WeakKeyDictionary()
# By the formula's path, and the class for which it is worked out.
_REACHED_BY_FORMULA: WeakKeyDictionary[Wiring, dict[object, frozenset[Quantity]]] = WeakKeyDictionary()


def reads_of(
    compiled: CompiledRules, formula: BoundFormula | None, *, owner: str | None = None, stat: str = ""
) -> Iterator[Quantity]:
    """What a formula names, when it is worked out for a stat and for a class, by default its own."""
    if formula is None:
        return
    source = formula.source
    owner = compiled.classes.owning(source) if owner is None else owner
    for call in formula.calls:
        if call.name == "success" and call.args and isinstance(call.args[0], Text):
            action = compiled.names.index["stats"].get(call.args[0].value)
            if action and action in compiled.check_of:
                yield Quantity("success", action)
        elif is_day_call(compiled, call):
            yield Quantity("day")
    # Each text has local names of its own.
    texts = [formula, *(function.body for function in formula.functions.values())]
    names = [(text, name) for text in texts for name in text.parsed.names]
    for text, name in names:
        if is_local(compiled, text, name.id):
            if name.id not in text.locals:
                yield Quantity("suffix", name.id.rpartition(".")[2])
        elif quantity := reference(compiled, name.id):
            yield in_context(quantity, owner, stat)
            if quantity == LEVEL and source and source.section == "abilities":
                scaled = compiled.abilities[source.id].scales_with
                if scaled:
                    yield Quantity("classlevel", scaled)


def _formula_edges(
    compiled: CompiledRules, stat: str, source: EntityId | None, *formulas: BoundFormula | None
) -> Iterator[Edge]:
    for formula in formulas:
        for quantity in reads_of(compiled, formula, stat=stat):
            yield Edge(quantity, source, formula)


def modifier_edges(compiled: CompiledRules, modifier: CompiledModifier, stat: str) -> Iterator[Edge]:
    """What one of the ruleset's modifiers reads: its formulas, and all that decides how many times it counts."""
    source = modifier.source
    for formula in (modifier.when, modifier.amount):
        for quantity in reads_of(compiled, formula, stat=stat):
            yield Edge(quantity, source, formula, modifier)
    yield Edge(source.held, source, modifier=modifier)
    if source.section == "classes" and "modifiers" in compiled.classes.multi.first_only:
        yield Edge(Quantity("classfirst", compiled.classes.root(source.id)), source, modifier=modifier)
    if modifier.is_effect and compiled.abilities[source.id].uses:
        yield Edge(Quantity("uses", source.id), source, modifier=modifier)


def _base_edges(compiled: CompiledRules, stat: str) -> Iterator[Edge]:
    for source, formula in compiled.stats[stat].bases.items():
        yield from _formula_edges(compiled, stat, source, formula)
        yield Edge(source.held, source)
        if source.section == "classes":
            yield Edge(Quantity("classfirst", compiled.classes.root(source.id)), source)


def depends_on_history(compiled: CompiledRules, resolved: ResolvedBuild, fixed: Container[str] = ()) -> bool:
    """Whether a score that a build improves also grows in other ways, so that it matters when each point came.

    The `fixed` scores have a plain number for their base, whatever the build says.
    """

    def base_may_grow(name: str) -> bool:
        if name in resolved.stats:
            return bool(resolved.stats[name].names)
        return bool(compiled.stats[name].base.names or compiled.stats[name].bases)

    if compiled.growth.improvement_cap is None:
        return False
    has_late_bonus = any(bonus.stat in resolved.improve and bonus.level > 1 for bonus in resolved.bonuses)
    has_late_pick = any(
        holding.from_level > 1 and holding.source.id in compiled.inborn_abilities.get(people, ())
        for people in resolved.held("peoples")
        for holding in resolved.holdings
    )
    if has_late_bonus or (has_late_pick and resolved.improvements):
        return True
    return any(base_may_grow(name) for name in resolved.improve if name not in fixed)


def _own_choice_edges(compiled: CompiledRules, stat: str, resolved: ResolvedBuild) -> Iterator[Edge]:
    for target, modifier in resolved.modifiers:
        if target == stat:
            yield from _formula_edges(compiled, stat, None, modifier.when, modifier.amount)
    if any(bonus.stat == stat and bonus.level > 1 for bonus in resolved.bonuses):
        yield Edge(LEVEL)
    if stat in resolved.improve:
        yield Edge(Quantity("improvements"))
        # It gets the points that the scores before it on the list have no room for. If it gains room later, those
        # after it may have had them by then.
        rivals = resolved.improvements_through(stat)
        if depends_on_history(compiled, resolved):
            rivals = resolved.improvements
        for other in dict.fromkeys(each.stat for each in rivals if each.stat != stat):
            yield Edge(Quantity("stat", other))


def stat_edges(compiled: CompiledRules, stat: str, resolved: ResolvedBuild | None = None) -> Iterator[Edge]:
    """All that a stat reads: for any character, or for those that make one build's own choices."""
    own_base = resolved.stats.get(stat) if resolved else None
    if stat != ALL_ACTIONS:
        record = compiled.stats[stat]
        yield from _formula_edges(
            compiled, stat, None, own_base or record.base, record.lowest, record.highest
        )
        if not own_base:
            yield from _base_edges(compiled, stat)
        if record.is_action:
            yield Edge(Quantity("stat", ALL_ACTIONS))
    for modifier in compiled.modifiers.get(stat, ()):
        if not (own_base and modifier.kind == "set"):
            yield from modifier_edges(compiled, modifier, stat)
    if resolved:
        yield from _own_choice_edges(compiled, stat, resolved)
    elif stat in compiled.growth.improvable:
        yield Edge(Quantity("improvements"), _IMPROVING)


def _holding_edges(sources: Iterable[EntityId]) -> list[Edge]:
    return [Edge(source.held, source) for source in sources]


def fight_reads(compiled: CompiledRules, formulas: Iterable[BoundFormula | None]) -> Iterator[Quantity]:
    """What some formulas of a fight name, of the fighter or of its foe."""
    for formula in filter(None, formulas):
        yield from reads_of(compiled, formula)
        of_foe = (name.removeprefix(FOE) for name in formula.locals if name.startswith(FOE))
        yield from filter(None, (reference(compiled, name) for name in of_foe))


def _move_reads(compiled: CompiledRules, move: CompiledMove) -> Iterator[Quantity]:
    yield from fight_reads(compiled, move.all_formulas)
    yield from (Quantity("stat", pool) for pool in (*move.cost, *move.buys))
    if move.source:
        yield move.source.held
        if compiled.abilities[move.source.id].uses:
            yield Quantity("uses", move.source.id)
    if move.condition:
        toll = compiled.fights.tolls.get(move.condition.id)
        yield from fight_reads(compiled, toll.all_formulas if toll else ())
        # The move brings the condition, so what that reads counts even for a character who does not hold it.
        for stat, modifier in compiled.modifiers_of_conditions.get(move.condition, ()):
            yield from (edge.reads for edge in modifier_edges(compiled, modifier, stat))


def _day_edges(compiled: CompiledRules) -> Iterator[Edge]:
    fights = compiled.fights
    formulas = [fights.health, fights.shield, *fights.target.values(), *fights.tiers.values()]
    reads = [LEVEL, *fight_reads(compiled, [*formulas, *fights.types.values()])]
    reads += [Quantity("stat", pool) for pool in fights.tiers]
    reads += _move_reads(compiled, fights.plain) if fights.plain else ()
    yield from map(Edge, dict.fromkeys(reads))
    for name, move in fights.moves.items():
        yield Edge(Quantity("move", name), None if move.is_common else move.source)


def _experience_edges(compiled: CompiledRules) -> Iterator[Edge]:
    yield Edge(LEVEL)
    yield from _formula_edges(compiled, "", None, compiled.growth.exp_curve)
    for name in compiled.classes.roots:
        source = EntityId("classes", name)
        yield Edge(Quantity("classfirst", name), source)
        yield from _formula_edges(compiled, "", source, compiled.classes[name].exp_curve)


def _built_in_edges(compiled: CompiledRules, quantity: Quantity) -> list[Edge]:
    """All that a stat reads, and what any other quantity reads besides the formulas that feed it."""
    name = quantity.name
    match quantity.kind:
        case "stat":
            return list(stat_edges(compiled, name))
        case "suffix" if quantity.owner:
            return [Edge(Quantity("stat", quantity.owner)), Edge(Quantity("suffix", name))]
        case "success":
            reads = [Quantity("stat", name), Quantity("stat", ALL_ACTIONS), Quantity("trained", fold(name))]
            reads += [Quantity("check", compiled.check_of[name]), Quantity("check", name)]
            reads += [source.held for source in compiled.stats[name].enablers]
            return [Edge(read) for read in reads]
        case "class":
            owners = (NO_CLASS, *compiled.classes.roots)
            return [Edge(Quantity("own", name, owner), EntityId("classes", owner)) for owner in owners]
        case "day":
            return list(_day_edges(compiled))
        case "move":
            move = compiled.fights.moves[name]
            source = None if move.is_common else move.source
            # Any of its formulas will do to say where a circle is.
            formula = next(iter(move.all_formulas), None)
            return [Edge(read, source, formula) for read in dict.fromkeys(_move_reads(compiled, move))]
        case "experience":
            return list(_experience_edges(compiled))
        case "has":
            return [Edge(source.held) for source in holders(compiled, name)]
        case "trained":
            return _holding_edges(trainer.source for trainer in compiled.trainers.get(name, ()))
        case "uses":
            return [Edge(EntityId("abilities", name).held)]
        case "ability":
            return [Edge(EntityId("abilities", quantity.owner).held)]
        case "learned":
            ability = compiled.abilities[name]
            return _holding_edges([*(grant.giver for grant in ability.granted_by), *ability.forbidden_by])
        case "gear":
            edges = _holding_edges(EntityId("items", item) for item in compiled.items_in_slot(quantity.owner))
            # The items' formulas are filed under the first item's value, and the second's may be any of them.
            of_second = value_of_second(compiled, quantity.owner, name)
            return [*edges, Edge(quantity._replace(name=of_second))] if of_second else edges
        case "held" if quantity.owner == "abilities":
            return [Edge(Quantity("learned", each)) for each in (name, *compiled.abilities[name].replaced_by)]
    return []


def _fed_edges(compiled: CompiledRules, formula: BoundFormula) -> Iterator[tuple[Quantity, Edge]]:
    """What a formula reads, under the quantity that it feeds. Stats are left to `stat_edges`."""
    feeds = formula.feeds
    if feeds is None or feeds.kind == "stat":
        return
    # The gate of an ability that nothing grants is tested when it is picked, and is no part of any number.
    if feeds.kind == "learned" and not compiled.abilities[feeds.name].granted_by:
        return
    if feeds.kind == "own" and feeds.owner == NO_CLASS:
        setters = compiled.class_values[feeds.name].formulas
        for owner in (NO_CLASS, *(name for name in compiled.classes.roots if name not in setters)):
            for quantity in reads_of(compiled, formula, owner=owner):
                yield feeds._replace(owner=owner), Edge(quantity, EntityId("classes", owner), formula)
    else:
        for edge in _formula_edges(compiled, feeds.name, formula.source, formula):
            yield feeds, edge


def dependency_graph(compiled: CompiledRules) -> Mapping[Quantity, list[Edge]]:
    """What each stat reads, and each quantity that a stat or any other formula leads to."""
    if compiled not in _GRAPHS:
        graph: dict[Quantity, list[Edge]] = {Quantity("stat", name): [] for name in compiled.stats}
        for formula in compiled.formulas:
            if formula.names or formula.calls:
                for quantity, edge in _fed_edges(compiled, formula):
                    graph.setdefault(quantity, []).append(edge)

        def add_built_in_edges(quantity: Quantity) -> list[Quantity]:
            edges = graph.setdefault(quantity, [])
            edges += _built_in_edges(compiled, quantity)
            return [edge.reads for edge in edges]

        reachable(graph, add_built_in_edges)
        _GRAPHS[compiled] = graph
    return _GRAPHS[compiled]


def edges_of(compiled: CompiledRules, quantity: Quantity) -> list[Edge]:
    graph = dependency_graph(compiled)
    return graph[quantity] if quantity in graph else _built_in_edges(compiled, quantity)


def reached_from(compiled: CompiledRules, quantities: Iterable[Quantity]) -> set[Quantity]:
    """The given quantities, and all that they may read, even at a remove."""
    return reachable(quantities, lambda quantity: [edge.reads for edge in edges_of(compiled, quantity)])


def reached_by(
    compiled: CompiledRules, formula: BoundFormula, owner: str | None = None
) -> frozenset[Quantity]:
    """All that one of the ruleset's own formulas may read, even at a remove. `owner` is as in `reads_of`."""
    known = _REACHED_BY_FORMULA.setdefault(compiled.wiring, {})
    if (formula.path, owner) not in known:
        known[formula.path, owner] = frozenset(
            reached_from(compiled, reads_of(compiled, formula, owner=owner))
        )
    return known[formula.path, owner]


def unaffected_by(compiled: CompiledRules, changed: Iterable[Quantity]) -> frozenset[Quantity]:
    """The quantities that certainly read none of the given ones, even at a remove."""
    graph = dependency_graph(compiled)
    if compiled.wiring not in _READERS:
        readers: dict[Quantity, list[Quantity]] = defaultdict(list)
        for quantity, edges in graph.items():
            for edge in edges:
                readers[edge.reads].append(quantity)
        _READERS[compiled.wiring] = readers
    return frozenset(graph) - reachable(changed, _READERS[compiled.wiring].__getitem__)


def circle_message(loop: Iterable[Quantity]) -> str:
    names = [str(quantity) for quantity in loop]
    if len(names) > 24:
        names = [*names[:12], "...", *names[-12:]]
    return f"These depend on each other in a circle: {' → '.join(names)}. Make one of them not read the next."
