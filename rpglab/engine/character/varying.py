"""Gives rows choices of their own: cards, gear, picks and the ruleset's numbers, each as a column.

Each function gives the rows that building every row singly with that choice would give.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from rpglab.engine.character.cards import card_holdings, card_id
from rpglab.engine.character.gear import brought_items, gear_bringers, item_holding
from rpglab.engine.evaluation.rows import ONE, Rows
from rpglab.engine.evaluation.variation import CostPlace, NumberPlace, TableCell
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.keys import EntityId, Quantity
from rpglab.engine.model.records import BoundFormula
from rpglab.errors import RulesetError
from rpglab.formula.functions import Numbers, some
from rpglab.schema.readers.shapes import KeyPath, folded
from rpglab.text import fold, loose


def _with_equipped(compiled: CompiledRules, rows: Rows, gear: list[tuple[str, Numbers]]) -> Rows:
    holdings = [
        (item_holding(compiled, resolved, item), counts * rows.following([number]))
        for item, counts in gear
        for number, resolved in enumerate(rows.builds)
    ]
    rows = rows.holding(holdings)
    return replace(rows, variation=replace(rows.variation, gear=(*rows.variation.gear, *gear)))


def with_gear(compiled: CompiledRules, rows: Rows, gear: Mapping[str, Numbers]) -> Rows:
    """The rows with so many of each item equipped, after their builds' own gear.

    Their gear is then a list of their own, to which a card that is added later brings nothing.
    """
    builds = tuple(replace(resolved, has_starting_gear=False) for resolved in rows.builds)
    return _with_equipped(compiled, replace(rows, builds=builds), list(gear.items()))


def with_cards(compiled: CompiledRules, rows: Rows, cards: Mapping[str, Numbers]) -> Rows:
    """The rows with so many ranks of each card bought, after their builds' own, and with its gear."""
    rows = rows.holding(
        (holding, held) for taken, held in cards.items() for holding in card_holdings(compiled, taken)
    )
    rows = replace(rows, variation=replace(rows.variation, cards=(*rows.variation.cards, *cards.items())))
    equipping = {
        taken: held for taken, held in cards.items() if compiled.cards[card_id(compiled, taken)].gear
    }
    gear = []
    for number, resolved in enumerate(rows.builds):
        # Only a card's first rank brings its gear.
        bringing = [
            (EntityId("traits", card_id(compiled, taken)), np.minimum(held, 1))
            for taken, held in equipping.items()
            if taken not in resolved.cards
        ]
        if bringing and resolved.has_starting_gear:
            # What the build has already comes first, and may leave no room.
            own = [(source, ONE) for source in gear_bringers(compiled, resolved)]
            for brought in brought_items(compiled, own + bringing):
                if brought.bringer >= len(own) and some(brought.worn):
                    gear.append((brought.item, brought.worn * rows.following([number])))
    return _with_equipped(compiled, rows, gear)


def _knob_place(compiled: CompiledRules, name: str) -> list[NumberPlace]:
    conditions = (item.when for entity in compiled.entities.values() for item in entity.gear if item.when)
    picks_gear = any(read.id == name for condition in conditions for read in condition.names)
    is_number = not isinstance(compiled.knobs.get(name, ""), str)
    return [Quantity("knob", name)] if is_number and not picks_gear else []


def _cell_place(compiled: CompiledRules, name: str, row: int, column: str | int) -> list[NumberPlace]:
    table = compiled.tables[fold(name)]
    lookup = table.lookups.get(list(table.names)[column] if isinstance(column, int) else loose(column))
    return [TableCell(lookup, lookup.rows[row][0])] if lookup else []


def _cost_place(compiled: CompiledRules, card: str, index: Sequence[str | int]) -> list[NumberPlace]:
    entry = compiled.cards[card].entry
    place = int(index[0]) if index else 0
    is_one_cost = isinstance(entry.cost, tuple) == bool(index) and place < len(entry.costs)
    return [CostPlace(card, place)] if is_one_cost and not isinstance(entry.costs[place], str) else []


def _is_read_for_rows(formula: BoundFormula) -> bool:
    """False for the formulas that are used up in resolving a build, or that only an analysis reads."""
    is_gate_or_pick_rule = formula.path[-1] in ("requires", "multiclass", "count", "max_level")
    return formula.feeds is not None or (
        is_gate_or_pick_rule and (formula.source is not None or formula.in_class)
    )


def places_at(compiled: CompiledRules, path: KeyPath) -> list[NumberPlace]:
    """As `number_places`, with no places in place of a refusal."""
    match path:
        case ("knobs", str(name)) | ("knobs", str(name), "value"):
            return _knob_place(compiled, fold(name))
        case ("tables", str(name), "rows", int(row), column):
            return _cell_place(compiled, name, row, column)
        case ("traits", str(name), "cost", *index) if name in compiled.cards:
            return _cost_place(compiled, name, index)
        case ("budgets", str(name)) if name in compiled.spec.budgets:
            return [EntityId("budgets", name)]
        case ("stats", str(name)):
            path = (*path, "default")
    # One place may be several formulas: a card's `chosen` modifier is one for each action.
    wanted = folded(path)
    in_section = (formula for formula in compiled.formulas if formula.path[0] == path[0])
    formulas = [formula for formula in in_section if folded(formula.path) == wanted]
    return [
        formula for formula in formulas if not (formula.names or formula.calls) and _is_read_for_rows(formula)
    ]


def number_places(compiled: CompiledRules, path: KeyPath) -> list[NumberPlace]:
    """Where the number at a path stands in the compiled rules. It is refused if it cannot be a column."""
    places = places_at(compiled, path)
    if not places:
        message = (
            "This cannot differ by row. Only a plain number can that is written in the ruleset and decides neither a "
            "build's levels nor its starting gear. Use `edit` for each value instead."
        )
        raise RulesetError(compiled.document.located(path, message))
    return places


def _check_choices(compiled: CompiledRules, path: KeyPath, column: Numbers) -> None:
    choices = compiled.spec.knobs[str(path[1])].choices if path[0] == "knobs" else ()
    allowed = [choice for choice in choices if not isinstance(choice, str)]
    if choices and not np.isin(column, allowed).all():
        message = f"A row gives this a value that is not one of its choices: {', '.join(map(str, choices))}."
        raise RulesetError(compiled.document.located(path, message))


def with_numbers(compiled: CompiledRules, rows: Rows, numbers: Mapping[KeyPath, Numbers]) -> Rows:
    """The rows, each under the rules with its own values at these paths, which are in the ruleset's spelling."""
    varied: dict[NumberPlace, Numbers] = {}
    for path, column in numbers.items():
        varied |= dict.fromkeys(number_places(compiled, path), column)
        _check_choices(compiled, path, column)
    return rows.with_numbers(varied)


def with_scores(rows: Rows, scores: Mapping[str, Numbers]) -> Rows:
    """The rows, each with its own bases for these stats."""
    return replace(rows, variation=replace(rows.variation, scores={**rows.variation.scores, **scores}))
