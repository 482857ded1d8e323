"""Which stats to judge builds by, and how two values of one compare."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rpglab.engine.build import Build
from rpglab.engine.evaluation.results import Query, queries, table
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.dependencies import reads_of
from rpglab.engine.model.records import EntityId
from rpglab.engine.named_builds import evaluator_of
from rpglab.formula.functions import Numbers

_FEW, _MOST = 3, 6


def sign_of(compiled: CompiledRules, query: Query) -> int:
    """1 if more is stronger, -1 if less is, and 0 if neither."""
    return 1 if query.site else {"higher": 1, "lower": -1, "neither": 0}[compiled.stats[query.name].better]


def lead(ahead: Any, behind: Any, sign: Any) -> Numbers:
    """How much stronger one value is than another, as a share of the larger."""
    larger = np.maximum(np.abs(ahead), np.abs(behind))
    shares: Numbers = np.round(sign * (ahead - behind) / np.where(larger > 0, larger, 1), 9)
    return shares


def is_score(compiled: CompiledRules, stat: str) -> bool:
    """Whether a stat is put in, and not worked out from others."""
    return stat in compiled.rules.stats and compiled.stats[stat].formula is None


def numeric(builds: Iterable[Build], wanted: Sequence[Query]) -> pd.DataFrame:
    """Those of the stats that are numbers, for each build and level."""
    evaluator = evaluator_of(builds)
    values = table(evaluator, wanted).select_dtypes("number")
    return values.set_axis(pd.Index(np.full(evaluator.rows.size, evaluator.rows.level, dtype=np.int64)))


def main_stats(builds: Sequence[Build], without: Container[str] = ()) -> list[Query]:
    """The stats that bind or that goals read. Where those are few, also others that tell the builds apart."""
    compiled = builds[0]._compiled
    sites = (
        site for goal in compiled.rules.goals for site in compiled.formulas[EntityId("goals", goal)].values()
    )
    reads = ({key[1] for key in reads_of(compiled, site) if key[0] == "stat"} for site in sites)
    # A goal that adds up every skill, say, singles none of them out.
    read = {stat for stats in reads if len(stats) < _MOST for stat in stats}
    shown = [
        query for query in queries(compiled, None) if sign_of(compiled, query) and query.name not in without
    ]
    named = [query for query in shown if compiled.stats[query.name].binds or query.name in read]
    named.sort(key=lambda query: not compiled.stats[query.name].binds)
    names = list(numeric(builds, named))[:_MOST]
    if len(names) < _FEW:
        values = numeric(builds, [query for query in shown if query.name not in names])
        apart = values.groupby(level=0).nunique().mean()
        others = [name for name in values if values[name].nunique() > 1 or len(values) == 1]
        others.sort(
            key=lambda name: (is_score(compiled, str(name)), name in compiled.check_of, -apart[str(name)])
        )
        names += others[: _FEW - len(names)]
    return [query for query in shown if query.name in names]
