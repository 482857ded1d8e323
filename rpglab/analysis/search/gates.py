"""The gates on a space's classes, and what they can tell apart."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from rpglab.analysis.search.dependence import Dependence
from rpglab.analysis.search.merging import Tally
from rpglab.analysis.search.space import Space
from rpglab.engine.character.gates import demand
from rpglab.engine.character.legality import barred_people
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.model.records import BoundFormula, EntityId
from rpglab.formula.values import Integers


class Gate(NamedTuple):
    owner: int
    site: BoundFormula | None
    text: str
    # The class level that it guards; or 0 for a gate on holding the class beside another.
    at_level: int


def class_gates(space: Space) -> Iterator[Gate]:
    compiled = space.compiled
    for number, root in enumerate(space.classes):
        for name in filter(None, (root, space.resolved.subclasses.get(root))):
            sites, shown, at_level = (
                compiled.formulas[EntityId("classes", name)],
                compiled.name("classes", name),
                compiled.class_entry(name).at_level,
            )
            if barred := barred_people(compiled, space.resolved, name):
                yield Gate(number, None, barred.rstrip("."), at_level)
            if site := sites.get(("requires",)):
                yield Gate(number, site, f"{shown} {demand(compiled, site)}", at_level)
            if site := sites.get(("multiclass",)):
                yield Gate(number, site, f"Multiclassing {shown} {demand(compiled, site)}", 0)


def _seen_by_gates(dependence: Dependence, gates: Sequence[Gate], name: str) -> Iterator[Sequence[Hashable]]:
    levels = [*range(1, dependence.caps[name] + 1)] * 2
    for gate in gates:
        assert gate.site
        if dependence.space.classes[gate.owner] == name:
            yield [(name, level >= gate.at_level) for level in levels]
        reads = dependence.of_site(gate.site)
        if (support := dependence.support(*reads)) == {name} and ("level",) not in dependence.reach(reads):
            passes = dependence.evaluator_of(name).unchecked(partial(Evaluator.test, site=gate.site))
            yield [(name, str(result)) for result in np.full(len(levels), passes)]
        elif name in support:
            yield [(name, level) for level in levels]


def kinds_of(dependence: Dependence, gates: Sequence[Gate]) -> Integers:
    """A code for each class, as first or not, at each level. Gates and limits cannot tell equal codes apart."""
    space, compiled = dependence.space, dependence.compiled
    reads = dependence.reach(key for gate in gates for key in dependence.of_site(gate.site))
    by_size, by_mastery = (
        ("level",) in reads or compiled.rules.class_rules.start.level > 1,
        bool(compiled.multi.max_open),
    )
    codes: dict[Hashable, int] = {}
    kinds = np.zeros((len(space.classes), 2, max(space.beside) + 1), dtype=np.int64)
    for name, cap in dependence.caps.items():
        limits = [
            (
                is_first,
                level * by_size,
                by_mastery and (compiled.is_mastered(name, level), compiled.cap(name) == 1),
            )
            for is_first in (True, False)
            for level in range(1, cap + 1)
        ]
        seen = zip(limits, *_seen_by_gates(dependence, gates, name), strict=True)
        table = [codes.setdefault(kind, len(codes) + 1) for kind in seen]
        kinds[space.classes.index(name), :, 1 : cap + 1] = np.reshape(table, (2, cap))
    return kinds


def kind_tallies(space: Space, kinds: Integers) -> list[Tally]:
    """How many classes there are of each kind. Splits that agree on these are equally legal."""
    tables = {name: kinds[k, :, 1 : space.beside[k] + 1].ravel() for k, name in enumerate(space.classes)}
    having = {
        code: [name for name, table in tables.items() if code in table] for code in np.unique(kinds).tolist()
    }
    # The kinds that only one class has exclude each other, so one number tells them apart.
    own = [code for code, names in having.items() if len(names) == 1]
    return [
        *(Tally("sum", {name: table * np.isin(table, own)}) for name, table in tables.items() if len(table)),
        *(
            Tally("sum", {n: 1 * (tables[n] == code) for n in names})
            for code, names in having.items()
            if names[1:]
        ),
    ]
