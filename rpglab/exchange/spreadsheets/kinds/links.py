"""Columns whose cells name other entries of the ruleset, such as an enemy's moves or a hero's gear."""

from __future__ import annotations

from typing import NamedTuple

from rpglab.errors import did_you_mean
from rpglab.exchange.spreadsheets.headings import split_list
from rpglab.exchange.spreadsheets.mapping import MappedTable


class Links(NamedTuple):
    """What one cell names: the ids that the ruleset has, and the names that it lacks."""

    ids: list[str]
    unknown: list[str]


def read_links(source: MappedTable, role: str, section: str) -> list[Links]:
    """For each row, the entries that its cell names. If no cell names any, the column loses its role."""
    rows = []
    for cell in source.texts(role):
        # A cell that is one entry's name as it stands is not split at its commas.
        names = [cell] if cell and source.into.find(section, cell) else split_list(cell or "", ",;|/\n、،")
        found = {name: source.into.find(section, name) for name in names}
        rows.append(Links(list(filter(None, found.values())), [name for name in names if not found[name]]))
    if role in source.roles and not any(links.ids for links in rows):
        source.leave_out(source.roles[role], f"it names none of the ruleset's {section}")
        return [Links([], []) for _ in rows]
    return rows


def read_known_links(source: MappedTable, role: str, section: str) -> list[list[str]]:
    """As `read_links`, with each name that the ruleset lacks refused."""
    rows = read_links(source, role, section)
    for row, links in enumerate(rows):
        for name in links.unknown:
            hint = did_you_mean(name, source.into.entries(section))
            fix = "Correct it, or leave the column out with `skip`."
            source.refuse(row, source.roles[role], f"`{name[:60]}` is not among the {section}. {fix}{hint}")
    return [links.ids for links in rows]
