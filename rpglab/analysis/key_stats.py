"""Which stats to judge builds by, and how two values of one compare."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rpglab.engine import (
    Build,
    CompiledRules,
    Query,
    compiled_of,
    evaluator_of,
    queries,
    reads_of,
    result_table,
)
from rpglab.formula.functions import Numbers

_FEW, _MOST = 3, 6


def sign_of(compiled: CompiledRules, query: Query) -> int:
    """1 if more is stronger, -1 if less is, and 0 if neither."""
    return (
        1
        if query.formula
        else {"higher": 1, "lower": -1, "neither": 0}[compiled.stats[query.name].entry.better]
    )


def lead(ahead: Any, behind: Any, sign: Any) -> Numbers:
    """How much stronger one value is than another, as a share of the larger."""
    larger = np.maximum(np.abs(ahead), np.abs(behind))
    shares: Numbers = np.round(sign * (ahead - behind) / np.where(larger > 0, larger, 1), 9)
    return shares


def numeric(builds: Iterable[Build], wanted: Sequence[Query]) -> pd.DataFrame:
    """Those of the stats that are numbers, for each build and level."""
    evaluator = evaluator_of(builds)
    values = result_table(evaluator, wanted).select_dtypes("number")
    return values.set_axis(pd.Index(np.full(evaluator.rows.size, evaluator.rows.level, dtype=np.int64)))


def main_stats(builds: Sequence[Build], without: Container[str] = ()) -> list[Query]:
    """The stats that bind or that goals read. Where those are few, also others that tell the builds apart."""
    compiled = compiled_of(builds[0])
    formulas = [formula for goal in compiled.goals.values() for formula in goal]
    reads = (
        {read.name for read in reads_of(compiled, formula) if read.kind == "stat"} for formula in formulas
    )
    # A goal that adds up every skill, say, singles none of them out.
    read = {stat for stats in reads if len(stats) < _MOST for stat in stats}
    shown = [
        query for query in queries(compiled, None) if sign_of(compiled, query) and query.name not in without
    ]
    named = [query for query in shown if compiled.stats[query.name].entry.binds or query.name in read]
    named.sort(key=lambda query: not compiled.stats[query.name].entry.binds)
    names = list(numeric(builds, named))[:_MOST]
    if len(names) < _FEW:
        values = numeric(builds, [query for query in shown if query.name not in names])
        apart = values.groupby(level=0).nunique().mean()
        others = [name for name in values if values[name].nunique() > 1 or len(values) == 1]
        others.sort(
            key=lambda name: (compiled.is_score(str(name)), name in compiled.check_of, -apart[str(name)])
        )
        names += others[: _FEW - len(names)]
    return [query for query in shown if query.name in names]
