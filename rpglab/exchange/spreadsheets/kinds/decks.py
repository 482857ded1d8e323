"""A deck of trait cards, with a row for each card."""

from __future__ import annotations

from typing import Any

from rpglab.engine import CHOSEN
from rpglab.errors import RulesetError, suggest
from rpglab.exchange.spreadsheets.headings import split_list
from rpglab.exchange.spreadsheets.kinds.deck_costs import read_costs
from rpglab.exchange.spreadsheets.kinds.effects import (
    EFFECT_ROLES,
    free_stat_amounts,
    leave_out_prose,
    number_in,
    read_modifiers,
)
from rpglab.exchange.spreadsheets.mapping import MappedTable, Role, TableKind
from rpglab.formula.notation import spelt

_LISTS = ("excludes", "enables", "tags")


def _excluded_card(source: MappedTable, row: int, typed: str) -> str:
    found = source.into.find("traits", typed)
    if not found:
        fix = suggest(typed, source.into.entries("traits"))
        source.refuse(row, source.roles["excludes"], f"There is no card `{typed}`.{fix}")
    return found or typed


def _requirement(source: MappedTable, cell: str) -> str:
    """A list of cards as the condition that a hand has them all. Anything else is a condition already."""
    into = source.into
    names = [cell] if into.find("traits", cell) else split_list(cell)
    cards = [into.find("traits", name) for name in names]
    # A stat's name is the condition that the stat is not 0.
    if not all(cards) or into.find("stats", cell):
        return cell
    return " and ".join(spelt(f"has.{card}") for card in cards)


def _read_max_ranks(source: MappedTable, names: list[str], cards: dict[str, dict[str, Any]]) -> None:
    column = source.roles.get("max_ranks")
    if column and source.into.find("stats", "max_ranks"):
        del source.uses[source.roles.pop("max_ranks")]  # The column is that stat's.
    for row, (name, cell) in enumerate(zip(names, source.texts("max_ranks"), strict=True)):
        if cell and column:
            ranks = number_in(source, row, column, cell)
            if cards[name].setdefault("max_ranks", ranks) != ranks:
                source.refuse(row, column, f"`{name}` has another `max_ranks` above. Keep one.")


def _read_texts(source: MappedTable, names: list[str], cards: dict[str, dict[str, Any]]) -> None:
    """Gives the cards the keys that hold words, or lists of words."""
    for key in ("name", "description", "requires", *_LISTS):
        for row, (name, cell) in enumerate(zip(names, source.texts(key), strict=True)):
            if cell and key in _LISTS:
                listed = split_list(cell)
                if key == "excludes":
                    listed = [_excluded_card(source, row, typed) for typed in listed]
                cards[name].setdefault(key, []).extend(listed)
            elif cell:
                text = _requirement(source, cell) if key == "requires" else cell
                if cards[name].setdefault(key, text) != text:
                    source.refuse(row, source.roles[key], f"`{name}` has another `{key}` above. Keep one.")


def _apply(source: MappedTable) -> None:
    into = source.into
    if "cost" not in source.roles:
        raise RulesetError(
            f"{source.table.place}: A deck needs a column `cost`. Add one, or `rename` one to that."
        )
    earlier = set(into.entries("traits"))
    # A card may go on over several rows, one for each stat that it changes.
    names = source.ids("traits", source.key, repeats="stat" in source.roles)
    cards: dict[str, dict[str, Any]] = {name: {"cost": 0} for name in names}
    _read_max_ranks(source, names, cards)
    _read_texts(source, names, cards)
    free_stat_amounts(source)
    leave_out_prose(source)
    modifiers = read_modifiers(source, source.matched_by_meaning(source.rest(percents=True)))
    # A cost may read a stat that the effects have only now brought in.
    for name, cost in read_costs(source, source.roles["cost"], names).items():
        cards[name]["cost"] = cost
    # A price list with no effects in it leaves the cards' own as they are.
    if any(modifiers):
        for name, own in zip(names, modifiers, strict=True):
            cards[name].setdefault("modifiers", []).extend(own)
    for name, card in cards.items():
        for key, value in card.items():
            into.claim(("traits", name, key), value)
        if isinstance(card["cost"], list) and "max_ranks" not in card and name in earlier:
            # The list now says how many ranks there are.
            into.put(("traits", name, "max_ranks"), None)
        # A hand for each card shows what the card does. One with a choice to make cannot stand alone.
        has_choice = any(modifier["stat"] == CHOSEN for modifier in card.get("modifiers", ()))
        if into.is_alone and not has_choice:
            into.put(("builds", name), {"name": into.get("traits", name, "name"), "traits": [name]})


DECK = TableKind(
    noun="a deck of cards",
    keys=("id", "card", "name"),
    key_becomes="the card",
    roles={
        "cost": Role("the card's cost", meanings=("cost", "price"), is_needed=True),
        "name": Role("the card's `name`", meanings=("name", "card")),
        **{key: Role(f"the card's `{key}`") for key in ("description", "requires", *_LISTS, "max_ranks")},
        **EFFECT_ROLES,
    },
    apply=_apply,
    rank=3,
)
