"""Who is to blame for a goal's misses, in few words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rpglab.text import first_of_many

# Up to so many culprits are named one by one. Beyond it they are summed up.
_NAMED_IN_FULL = 6
MOST_LISTED = 12


class Culprit(NamedTuple):
    """A build that is to blame, and the row of the goal's table that it fails against, if there is a table."""

    build: str
    against: str = ""

    def __str__(self) -> str:
        return f"{self.build} against {self.against}" if self.against else self.build


def first_few(culprits: Sequence[Culprit]) -> str:
    text = "; ".join(map(str, culprits[:MOST_LISTED]))
    unnamed = len(culprits) - MOST_LISTED
    return f"{text}; and {unnamed} more" if unnamed > 0 else text


def summed_up(culprits: Sequence[Culprit]) -> str:
    """`Priest against Orc; Priest against Troll`; or, of many, `Priest against Orc, Troll, Ogre and 31 more`."""
    if len(culprits) <= _NAMED_IN_FULL or not culprits[0].against:
        return first_few(culprits)
    rows_by_build: dict[str, list[str]] = {}
    for build, against in culprits:
        rows_by_build.setdefault(build, []).append(against)
    builds_by_rows: dict[tuple[str, ...], list[str]] = {}
    # Those with the most misses come first, and those that miss alike are named together.
    for build, rows in sorted(rows_by_build.items(), key=lambda entry: -len(entry[1])):
        builds_by_rows.setdefault(tuple(rows), []).append(build)
    groups = list(builds_by_rows.items())
    parts = [
        str(Culprit(first_of_many(builds), first_of_many(rows))) for rows, builds in groups[:_NAMED_IN_FULL]
    ]
    others = [build for _, builds in groups[_NAMED_IN_FULL:] for build in builds]
    if others:
        parts.append(f"and, less often, {first_of_many(others)}")
    return "; ".join(parts)
