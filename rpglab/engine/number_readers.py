"""Which of a ruleset's plain numbers some formulas may read. What reads none of them need be worked out only once."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence

from rpglab.engine.evaluation.variation import CostPlace, NumberPlace, TableCell
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.dependencies import edges_of, reads_of
from rpglab.engine.model.keys import EntityId, Quantity
from rpglab.engine.model.records import BoundFormula
from rpglab.engine.model.references import lookup_for
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.engine.samples import asks_for_earlier_levels
from rpglab.reachability import reachable

# The quantities that rest on formulas which do not say that they feed them.
_FED_UNSAID = ("day", "experience")


def _own_formulas(resolved: ResolvedBuild) -> Iterator[BoundFormula]:
    yield from resolved.stats.values()
    for _, modifier in resolved.modifiers:
        yield from filter(None, (modifier.when, modifier.amount))


def _is_among(feeds: Quantity | None, reached: Container[tuple[str, str]]) -> bool:
    """Owners are left out of the comparison, since a default feeds the value of every class."""
    if feeds is None:
        return any((kind, "") in reached for kind in _FED_UNSAID)
    return (feeds.kind, feeds.name) in reached


def _places_read(
    compiled: CompiledRules,
    formulas: Sequence[BoundFormula],
    builds: Sequence[ResolvedBuild],
    quantities: Iterable[Quantity] = (),
) -> set[object]:
    """The knobs, formulas and look-ups behind some formulas and quantities, as they are worked out for the builds."""
    # What a score gets of a build's improvements depends on the other scores that they name.
    improved = {Quantity("stat", stat) for resolved in builds for stat in resolved.improve}

    def reads(quantity: Quantity) -> list[Quantity]:
        read = [edge.reads for edge in edges_of(compiled, quantity)]
        return [*read, *improved] if quantity in improved else read

    behind = [*formulas, *(formula for resolved in builds for formula in _own_formulas(resolved))]
    starts = [quantity for formula in behind for quantity in reads_of(compiled, formula)]
    quantities = reachable([*starts, *quantities], reads)
    reached = {(quantity.kind, quantity.name) for quantity in quantities}
    behind += [formula for formula in compiled.formulas if _is_among(formula.feeds, reached)]
    calls = [call for formula in behind for call in formula.calls]
    lookups = [
        lookup_for(compiled, call)
        for call in calls
        if call.name in compiled.tables or call.name.rpartition(".")[0] in compiled.tables
    ]
    return {*quantities, *behind, *lookups}


class NumbersRead:
    """The numbers that some work may read. Like the dependency graph, it may name too many but never too few."""

    def __init__(self, read: set[object], *, has_purchases: bool = False) -> None:
        self._read = read
        self._has_purchases = has_purchases

    def includes(self, places: Iterable[NumberPlace]) -> bool:
        """Whether it may read any of the places that `number_places` gives."""
        return any(map(self._includes, places))

    def _includes(self, place: NumberPlace) -> bool:
        if isinstance(place, CostPlace | EntityId):
            return self._has_purchases
        return (place.lookup if isinstance(place, TableCell) else place) in self._read


def numbers_read_by(
    compiled: CompiledRules, formulas: Sequence[BoundFormula], builds: Sequence[ResolvedBuild]
) -> NumbersRead:
    """What some formulas may read, for these builds."""
    return NumbersRead(_places_read(compiled, formulas, builds))


def _abilities_ever_picked(compiled: CompiledRules) -> set[str]:
    """Those that a sample or a named build asks for."""
    spec = compiled.spec
    choosers = [*(entry.sample_choices.picks for entry in spec.classes.values())]
    choosers += [character.picks for character in spec.builds.values()]
    find = compiled.names.index["abilities"].matches
    return {name for picks in choosers for pick in picks for name in find(pick.ability)}


def numbers_shaping(compiled: CompiledRules, builds: Sequence[ResolvedBuild]) -> NumbersRead:
    """What may decide which builds there are and which picks and gear they hold, and so cannot differ by row."""
    gates = [compiled.classes[name].requires for name in compiled.classes.roots]
    formulas = [gate for gate in gates if gate and asks_for_earlier_levels(compiled, gate)]
    ends = ["count", "max_level"]
    if any(character.experience is not None for character in compiled.spec.builds.values()):
        ends.append("exp_curve")
    formulas += [formula for formula in compiled.formulas if formula.path[-1] in ends]
    formulas += [item.when for entity in compiled.entities.values() for item in entity.gear if item.when]
    quantities = []
    for name in _abilities_ever_picked(compiled):
        ability = compiled.abilities[name]
        formulas += filter(None, [ability.requires])
        quantities += [Quantity("learned", each) for each in (name, *ability.needs)]
        quantities += [source.held for source in ability.forbidden_by]
    return NumbersRead(_places_read(compiled, formulas, builds if formulas else (), quantities))


def _is_card_cost(formula: BoundFormula) -> bool:
    """Whether it stands under `traits.<card>.cost`."""
    return formula.path[0] == "traits" and formula.path[2:3] == ("cost",)


def numbers_deciding_legality(compiled: CompiledRules, builds: Sequence[ResolvedBuild]) -> NumbersRead:
    """What may decide whether the builds keep to the rules, besides `numbers_shaping`."""
    formulas = [
        formula
        for formula in compiled.formulas
        if formula.path[-1] in ("requires", "multiclass") or _is_card_cost(formula)
    ]
    pools = [Quantity("stat", pool) for resolved in builds for pool in resolved.spent]
    return NumbersRead(_places_read(compiled, formulas, builds, pools), has_purchases=True)
