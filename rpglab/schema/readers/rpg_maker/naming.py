"""Gives each entry an id and a name that no other entry of its section has."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rpglab.text import fold, loose


class EditorListing(NamedTuple):
    """An entry as the editor lists it, such as enemy 7, Slime."""

    kind: str
    number: int
    name: str


class Naming(NamedTuple):
    id: str
    name: str


def _plain_id(name: str) -> str:
    """The name's letters and digits in lower case, with an underscore for each run of anything else."""
    kept = (letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in fold(name))
    return "_".join("".join(kept).split())


def namings(listings: Sequence[EditorListing], reserved: Iterable[str] = ()) -> list[Naming]:
    """A naming for each listing, in order. Ids differ even where case, spaces and underscores are ignored.

    The first entry with a name gets the plain id, and later ones also have their kind and number. But `Fire` comes
    before an earlier `Fire+`, since whoever types `fire` means the former.
    """
    taken = set(map(loose, reserved))
    plain_ids = [_plain_id(listing.name) for listing in listings]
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
            ids[place] = _plain_id(f"{name} {kind} {number}")
            while loose(ids[place]) in taken:
                ids[place] += "_again"
            taken.add(loose(ids[place]))
        if not name:
            name = f"{kind.capitalize()} {number}"
        elif loose(name) in names_seen:
            name = f"{name} ({kind} {number})"
        names_seen.add(loose(name))
        found.append(Naming(ids[place], name))
    return found
