"""What an import says of itself: in short, or column by column."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from rpglab.analysis.changes.rule_changes import RuleChange, rule_changes
from rpglab.arguments import glimpse
from rpglab.errors import listed
from rpglab.exchange.column_use import ColumnUse
from rpglab.exchange.spreadsheets.files import FoundTable
from rpglab.exchange.spreadsheets.headings import as_id
from rpglab.exchange.spreadsheets.mapping import HOLDS_WORDS, MappedTable
from rpglab.exchange.spreadsheets.running import ImportOutcome
from rpglab.exchange.spreadsheets.tables import SourceColumn
from rpglab.exchange.starter import is_example
from rpglab.noted_frame import shown_in_full
from rpglab.text import counted, first_of_many

_MOST_CHANGES = 20
_PREVIEW_COLUMNS = ["table", "kind", "number", "column", "first_cell", "used", "becomes"]


def column_uses(found: FoundTable, mapped: MappedTable | None) -> list[tuple[SourceColumn, ColumnUse]]:
    """Every column, in the order of the file. Those that a layout has made come last."""
    table = mapped.table if mapped else found.table
    uses = mapped.uses if mapped else {column: ColumnUse(False, reason) for column, reason in table.unused}
    undecided = ColumnUse(False, "the import stops before it" if mapped else "the table is not read")
    columns = [*table.columns, *(column for column, _ in table.unused)]
    columns.sort(key=lambda column: (not column.number and column is not table.columns[0], column.number))
    return [(column, uses.get(column, undecided)) for column in columns]


def _becomes(use: ColumnUse) -> str:
    if not use.is_used:
        return f"left out: {use.words}"
    return f"{use.words} `{use.target}`" if use.target else use.words


def heading_line(found: FoundTable, mapped: MappedTable | None) -> str:
    """What a table was taken for."""
    table = found.table
    if mapped is None:
        return f"{table.label} is not read."
    return " ".join(
        [
            f"{table.label} is read as {mapped.kind.noun}, with {counted(len(table.places), 'row')}.",
            *mapped.notes,
        ]
    )


def _column_line(found: FoundTable, mapped: MappedTable) -> str:
    """Columns that become the same sort of thing stand together."""
    by_use: dict[str, list[tuple[SourceColumn, ColumnUse]]] = defaultdict(list)
    for column, use in column_uses(found, mapped):
        by_use[use.words if use.is_used else "left out"].append((column, use))
    parts = []
    for words, members in by_use.items():
        titles = first_of_many([column.title for column, _ in members], most=8)
        are_evident = all(use.target in ("", as_id(column.title)) for column, use in members)
        targets = "" if are_evident else first_of_many([use.target for _, use in members], most=8)
        parts.append(f"{titles} → {words} {targets}".rstrip())
    return "\n".join(f"  {part}" for part in parts)


def _change_line(change: RuleChange) -> str:
    before, after = (
        value if isinstance(value, str) else glimpse(value) for value in (change.before, change.after)
    )
    if change.before is None:
        return f"  {change.path}: added"
    return f"  {change.path}: " + (
        f"removed (was {before})" if change.after is None else f"{before} → {after}"
    )


def change_lines(outcome: ImportOutcome, most: int | None = _MOST_CHANGES) -> list[str]:
    """All that a sync changes. A first import adds so much that it tells only what it replaces."""
    old, new = outcome.base, outcome.rules
    if old is None or new is None:
        return []
    changes = [change for change in rule_changes(old, new) if outcome.is_sync or change.before is not None]
    if is_example(old) and new.classes != old.classes:
        changes = [change for change in changes if change.path.startswith("tables.")]
    if not changes:
        return ["Nothing has changed since the last import."] if outcome.is_sync else []
    lines = list(map(_change_line, changes[:most]))
    if len(changes) > len(lines):
        lines.append(f"  and {len(changes) - len(lines):,} more, which a preview lists")
    if outcome.is_sync:
        return [f"{counted(len(changes), 'change')} since the last import:", *lines]
    return [f"This replaces {counted(len(changes), 'value')}:", *lines]


def _left_out_warnings(outcome: ImportOutcome) -> Iterator[str]:
    """Many sheets may leave out the same columns."""
    places: dict[str, list[str]] = defaultdict(list)
    for found, mapped in outcome.tables:
        by_reason = defaultdict(list)
        for column, use in column_uses(found, mapped):
            if use.is_notable:
                by_reason[use.words].append(f"`{column.title}`")
        for reason, titles in by_reason.items():
            if reason.partition(".")[0] == HOLDS_WORDS:
                advice = "".join(f" {sentence}." for sentence in reason.split(". ")[1:])
                message = f"These columns hold words, and are left out: {', '.join(titles)}.{advice}"
            else:
                message = f"Left out: {', '.join(titles)}, since {reason}."
            places[message].append(found.table.place)
    for message, (place, *others) in places.items():
        also = f", and {counted(len(others), 'other table')}" if others else ""
        yield f"{place}{also}: {message}"


def warning_text(outcome: ImportOutcome) -> str:
    """All that was assumed or left out, or nothing."""
    return "\n".join([*_left_out_warnings(outcome), *outcome.warnings])


def summary(outcome: ImportOutcome) -> str:
    """A few lines for each table, and then the changes."""
    lines = []
    for found, mapped in outcome.tables:
        if mapped:
            lines += [heading_line(found, mapped), _column_line(found, mapped)]
    return "\n".join([*lines, *change_lines(outcome)])


def verdict_lines(outcome: ImportOutcome) -> list[str]:
    """What a preview ends with: what would stop the import, or else what it would change."""
    lines = [f"Warning: {warning}" for warning in outcome.warnings]
    if outcome.problems:
        return [*lines, f"The import would be refused. {listed(outcome.problems)}"]
    return [*lines, *change_lines(outcome, most=None), *outcome.closing_notes]


def preview_rows(
    found: FoundTable, mapped: MappedTable | None
) -> list[tuple[int | None, str, str, bool, str]]:
    """For each column: its number, its heading, its first cell, whether it is used, and what it becomes."""
    return [
        (
            column.number or None,
            column.typed_heading,
            next(filter(None, column.cells), ""),
            use.is_used,
            _becomes(use),
        )
        for column, use in column_uses(found, mapped)
    ]


def preview_frame(outcome: ImportOutcome) -> pd.DataFrame:
    rows = [
        (found.table.label, found.kind, *row)
        for found, mapped in outcome.tables
        for row in preview_rows(found, mapped)
    ]
    frame = pd.DataFrame(rows, columns=_PREVIEW_COLUMNS).astype({"number": "Int64"})
    note = [heading_line(found, mapped) for found, mapped in outcome.tables] + verdict_lines(outcome)
    preview = shown_in_full(frame, "\n".join(note))
    preview.attrs["problems"] = outcome.problems
    return preview
