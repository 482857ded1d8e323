"""Builds side by side, level by level."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby

import numpy as np
import pandas as pd

from rpglab.engine.evaluation.results import queries, table
from rpglab.engine.named_builds import Builds, evaluator_of, named_builds


def compare(builds: Builds, columns: str | Iterable[str] | None = None) -> pd.DataFrame:
    """A row for each build and level, with the columns `build`, `level` and then the stats.

    `builds` is a list, a dict by name, or a ruleset for its default builds. `columns` names the stats or
    formulas wanted.
    """
    columns = list(columns) if isinstance(columns, Iterable) and not isinstance(columns, str) else columns
    parts = []
    for compiled, entries in groupby(named_builds(builds).items(), key=lambda entry: entry[1]._compiled):
        named = dict(entries)
        evaluator = evaluator_of(named.values())
        rows = evaluator.rows
        leading = {
            "build": np.array(list(named), dtype=object)[np.full(rows.size, rows.resolved)],
            "level": np.full(rows.size, rows.level, dtype=np.int64),
        }
        parts.append(table(evaluator, queries(compiled, columns), leading))
    if len(parts) == 1:
        return parts[0]
    result = pd.concat(parts, ignore_index=True)
    result.attrs["labels"] = {name: label for part in parts for name, label in part.attrs["labels"].items()}
    return result
