"""Gives each entry an id and a name that no other entry of its section has."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rpglab.text import loose, underscored


class EditorListing(NamedTuple):
    """An entry as the editor lists it, such as enemy 7, Slime."""

    kind: str
    number: int
    name: str


class Naming(NamedTuple):
    id: str
    name: str


def claim_id(wanted: str, taken: set[str]) -> str:
    """The id, lengthened until its loose form is not among `taken`. That form is then added."""
    while loose(wanted) in taken:
        wanted += "_again"
    taken.add(loose(wanted))
    return wanted


def namings(listings: Sequence[EditorListing], reserved: Iterable[str] = ()) -> list[Naming]:
    """A naming for each listing, in order. Ids differ even where case, spaces and underscores are ignored.

    The first entry with a name gets the plain id, and later ones also have their kind and number. But `Fire` comes
    before an earlier `Fire+`, since whoever types `fire` means the former.
    """
    taken = set(map(loose, reserved))
    plain_ids = [underscored(listing.name) for listing in listings]
    ids: dict[int, str] = {}
    places = range(len(listings))
    for place in sorted(places, key=lambda place: loose(plain_ids[place]) != loose(listings[place].name)):
        if plain_ids[place] and loose(plain_ids[place]) not in taken:
            ids[place] = plain_ids[place]
            taken.add(loose(plain_ids[place]))

    names_seen = set()
    found = []
    for place, (kind, number, name) in enumerate(listings):
        if place not in ids:
            ids[place] = claim_id(underscored(f"{name} {kind} {number}"), taken)
        if not name:
            name = f"{kind.capitalize()} {number}"
        elif loose(name) in names_seen:
            name = f"{name} ({kind} {number})"
        names_seen.add(loose(name))
        found.append(Naming(ids[place], name))
    return found
