"""Builds side by side, level by level."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import pandas as pd

from rpglab.engine import Builds, by_ruleset, evaluator_of, queries, result_table


def compare(builds: Builds, columns: str | Iterable[str] | None = None) -> pd.DataFrame:
    """A row for each build and level, with the columns `build`, `level` and then the stats.

    `builds` is a list, a dict by name, or a ruleset for its default builds. `columns` names the stats or
    formulas wanted.
    """
    columns = list(columns) if isinstance(columns, Iterable) and not isinstance(columns, str) else columns
    parts = []
    for named in by_ruleset(builds):
        evaluator = evaluator_of(named.values())
        rows = evaluator.rows
        leading = {
            "build": np.array(list(named), dtype=object)[np.full(rows.size, rows.which)],
            "level": np.full(rows.size, rows.level, dtype=np.int64),
        }
        parts.append(result_table(evaluator, queries(evaluator.compiled, columns), leading))
    if len(parts) == 1:
        return parts[0]
    result = pd.concat(parts, ignore_index=True)
    result.attrs["labels"] = {name: label for part in parts for name, label in part.attrs["labels"].items()}
    return result
