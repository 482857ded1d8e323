"""Results laid out for a terminal."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Iterator

import pandas as pd

from rpglab.analysis.goals.verdicts import Verdict
from rpglab.analysis.wording import levels_text
from rpglab.text import brief, counted, text_width


def _cell(value: object) -> str:
    return brief(value) if isinstance(value, float) else " ".join(str(value).split())


def _room() -> int:
    return shutil.get_terminal_size((110, 24)).columns


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, _room(), initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )


def _aligned(name: str, values: pd.Series) -> list[str]:
    texts = [name, *map(_cell, values.tolist())]
    width = max(map(text_width, texts))
    return [" " * (width - text_width(text)) + text for text in texts]


def _blocks(frame: pd.DataFrame) -> Iterator[str]:
    """As many columns as fit side by side, with the first one again in every block."""
    first, *others = (_aligned(str(name), values) for name, values in frame.items())
    lines = first
    for column in others:
        if lines is not first and text_width(lines[0]) + 2 + text_width(column[0]) > _room():
            yield "\n".join(lines)
            lines = first
        lines = [f"{line}  {cell}" for line, cell in zip(lines, column, strict=True)]
    yield "\n".join(lines)


def builds_text(frame: pd.DataFrame, *, compact: bool) -> str:
    """A table for each build. With `compact`, the stats that never change share one line."""
    parts = []
    for name, rows in frame.groupby("build", sort=False):
        stats = rows.columns[2:]
        steady = [stat for stat in stats if compact and rows[stat].nunique() == 1]
        moving = rows.drop(columns=["build", *steady])
        blocks = list(_blocks(moving)) if len(moving.columns) > 1 else []
        if steady:
            when = "At every level" if len(rows) > 1 else f"At level {rows['level'].iloc[0]}"
            values = (f"{stat}={_cell(rows[stat].tolist()[0])}" for stat in steady)
            blocks.append(_wrapped(f"{when}: {', '.join(values)}"))
        parts.append(f"{name}\n" + "\n\n".join(blocks))
    return "\n\n".join(parts)


def goals_text(verdicts: list[Verdict], *, with_levels: bool) -> str:
    lines = []
    for verdict in verdicts:
        where = f", at {levels_text(verdict.failing)}" if verdict.failing and with_levels else ""
        lines.append(f"{'FAIL' if verdict.failing else 'ok':<6}{verdict.name}{where}")
        if verdict.failing:
            details = verdict.description, verdict.worst, verdict.blame and f"To blame: {verdict.blame}."
            lines += [_wrapped(detail, " " * 6) for detail in details if detail]
    met = sum(not verdict.failing for verdict in verdicts)
    return "\n".join([*lines, f"{met} of {counted(len(verdicts), 'goal')} met."])
