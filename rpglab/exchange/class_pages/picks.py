"""The picks of an imported class, and the lists that it borrows for them."""

from __future__ import annotations

from typing import NamedTuple

from rpglab.engine import CompiledRules, classes_like, slots_of
from rpglab.errors import Error
from rpglab.exchange.class_pages.reading import PICKS, ClassReading, Doubt, lone_build
from rpglab.text import fold, joined


class _Lender(NamedTuple):
    name: str
    lists: tuple[str, ...]
    # Whether they are the lists of its pick, rather than of the whole class.
    is_of_pick: bool


def _lender(rules: CompiledRules, others: list[str], label: str) -> _Lender | None:
    """The first of the others that has lists for a pick with this label."""
    for other in others:
        entry = rules.classes[other].entry
        picks = rules.spec.learning.picks if entry.learning.picks is None else entry.learning.picks
        for pick in picks or ():
            if fold(pick.label) == fold(label) and (pick.lists or entry.lists):
                return _Lender(other, pick.lists or entry.lists, bool(pick.lists))
    return None


def _open_labels(reading: ClassReading, rules: CompiledRules) -> list[str]:
    """Those of the picks that the class gets, and that name no lists."""
    picks = rules.classes[reading.table.id].entry.learning.picks or rules.spec.learning.picks or ()
    try:
        given = {
            slot.label
            for slot in slots_of(rules, lone_build(rules, reading.table.id, reading.table.last_level))
        }
    except Error:
        return []
    # A slot's label has the class's name in front.
    labels = {label.rpartition(": ")[2] for label in given}
    return [pick.label for pick in picks if rules.names.translated(pick.label) in labels and not pick.lists]


def settle_picks(reading: ClassReading) -> None:
    """Keeps the ruleset's usual picks beside the class's own, and finds lists for those that have none.

    A caster with slots and nothing to cast would be judged far too weak. So it borrows from the class that it is most
    like, and a question says so.
    """
    own_picks = reading.own(*PICKS)
    if own_picks in reading.changes and reading.earlier(*own_picks) is None:
        reading.add(PICKS, list(reading.get(*PICKS) or ()))
    # With no word of picks or slots, there is nothing that it could want lists for.
    has_picks_or_slots = own_picks in reading.changes or any(each.tries for each in reading.found)
    if not (reading.table.is_new and has_picks_or_slots):
        return
    own_lists = set(reading.get(*reading.own("lists")) or ())
    rules = reading.on_trial()
    others = classes_like(rules, reading.table.id)
    others.sort(key=lambda other: own_lists.isdisjoint(rules.classes[other].entry.lists))
    assumed = {}
    lenders = []
    for label in _open_labels(reading, rules):
        lender = _lender(rules, others, label)
        if lender and lender.is_of_pick and own_picks in reading.changes:
            assumed[own_picks] = reading.changes[own_picks] = [
                pick | {"lists": list(lender.lists)} if pick.get("label") == label else pick
                for pick in reading.changes[own_picks]
            ]
        elif lender and not reading.get(*reading.own("lists")):
            assumed[reading.own("lists")] = reading.changes[reading.own("lists")] = list(lender.lists)
        else:
            continue
        # A page that names a class's list has answered for that class's other lists too.
        if own_lists.isdisjoint(rules.classes[lender.name].entry.lists):
            lenders.append(rules.names.of("classes", lender.name))
    if lenders:
        paths = joined(f"`{'.'.join(path)}`" for path in assumed)
        named = joined(dict.fromkeys(lenders))
        text = f"Which lists does it pick from? Those of {named} are assumed, as the most like it."
        reading.doubts.append(Doubt(f"{text} To answer, change {paths}.", assumed))
