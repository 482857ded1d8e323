"""The stats and formulas that a caller asks for: what they read, and their values."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from rpglab.analysis.key_stats import sign_of
from rpglab.engine import (
    BoundFormula,
    CompiledRules,
    Evaluator,
    Quantity,
    Query,
    View,
    number_column,
    queries,
    reads_of,
)
from rpglab.errors import BuildError
from rpglab.formula.functions import Numbers


def asked_columns(compiled: CompiledRules, columns: str | Iterable[str] | None) -> list[Query] | None:
    """What a caller's `columns` asks to judge by."""
    if columns is None:
        return None
    asked = queries(compiled, columns)
    if not asked or not all(sign_of(compiled, query) for query in asked):
        raise BuildError("`columns` takes stats or formulas to judge by. None may say `better: neither`.")
    return asked


def stats_named_in(compiled: CompiledRules, condition: BoundFormula | None) -> list[Query]:
    """The stats of a `where`, which a search shows beside its objective."""
    stats = compiled.names.index["stats"].by_fold
    named = [stats[name.id] for name in condition.names if name.id in stats] if condition else []
    return queries(compiled, named)


def query_reads(compiled: CompiledRules, query: Query) -> list[Quantity]:
    """What a formula names; or, of a stat, the stat itself."""
    return list(reads_of(compiled, query.formula)) if query.formula else [Quantity("stat", query.name)]


def values_of(evaluator: Evaluator, wanted: Sequence[Query]) -> Numbers:
    """A row for each of the evaluator's, and a column for each query."""
    return np.column_stack([number_column(evaluator, query.work, query.name) for query in wanted])


def undrawn_values(evaluator: Evaluator, query: Query) -> Numbers:
    """A value for each row, in which a `rolled` stat counts as its mean and not as what the build drew."""
    return number_column(evaluator, query.seen_as(View(drawn=False)).work, query.name)
