"""Results laid out for a terminal."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Iterator
from typing import TypeAlias

import pandas as pd
import wcwidth

from rpglab.analysis.goals.verdicts import JudgedGoals
from rpglab.analysis.wording import levels_text
from rpglab.text import COLUMN_GAP, aligned_rows, brief, counted, one_line, printable

# One column of a table: its heading, and then its cells.
_TextColumn: TypeAlias = list[str]


def _cell_text(value: object) -> str:
    return brief(value) if isinstance(value, float) else printable(one_line(str(value)))


def _terminal_width() -> int:
    return shutil.get_terminal_size((110, 24)).columns


def wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, _terminal_width(), initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )


def _column_width(column: _TextColumn) -> int:
    return max(map(wcwidth.width, column))


def _blocks_that_fit(first: _TextColumn, others: list[_TextColumn]) -> Iterator[list[_TextColumn]]:
    """As many columns as fit side by side, with the first one again in every block."""
    room = _terminal_width() - _column_width(first)
    block: list[_TextColumn] = []
    used = 0
    for column in others:
        needed = COLUMN_GAP + _column_width(column)
        if block and used + needed > room:
            yield [first, *block]
            block = []
            used = 0
        block.append(column)
        used += needed
    if block:
        yield [first, *block]


def _tables(frame: pd.DataFrame) -> Iterator[str]:
    """A frame as one table, or as several if it is too wide. Its first column alone makes none."""
    first, *others = (list(map(_cell_text, [name, *values.tolist()])) for name, values in frame.items())
    for block in _blocks_that_fit(first, others):
        yield "\n".join(aligned_rows(zip(*block, strict=True), right_from=0))


def build_tables_text(frame: pd.DataFrame, *, compact: bool) -> str:
    """A table for each build. With `compact`, the stats that never change share one line."""
    parts = []
    for name, rows in frame.groupby("build", sort=False):
        stats = rows.columns[2:]  # after `build` and `level`
        steady = [stat for stat in stats if compact and rows[stat].nunique() == 1]
        paragraphs = list(_tables(rows.drop(columns=["build", *steady])))
        if steady:
            when = "At every level" if len(rows) > 1 else f"At level {rows['level'].iloc[0]}"
            values = (f"{stat}={_cell_text(rows[stat].tolist()[0])}" for stat in steady)
            paragraphs.append(wrapped(f"{when}: {', '.join(values)}"))
        parts.append(f"{name}\n" + "\n\n".join(paragraphs))
    return "\n\n".join(parts)


def goals_text(judged: JudgedGoals, *, with_levels: bool) -> str:
    """A line for each goal, the details of those that fail, and a count."""
    verdicts = judged.verdicts.values()
    lines = []
    for verdict in verdicts:
        if not verdict.failing:
            lines.append(f"ok    {verdict.name}")
            continue
        where = f", at {levels_text(verdict.failing)}" if with_levels else ""
        lines.append(f"FAIL  {verdict.name}{where}")
        blame = f"To blame: {verdict.blame}." if verdict.blame else ""
        details = (verdict.description, verdict.worst, blame)
        lines += [wrapped(detail, indent=" " * 6) for detail in details if detail]
    lines += [f"ERROR {fault.name} could not be worked out" for fault in judged.faults.values()]
    met = sum(not verdict.failing for verdict in verdicts)
    return "\n".join([*lines, f"{met} of {counted(len(verdicts) + len(judged.faults), 'goal')} met."])
