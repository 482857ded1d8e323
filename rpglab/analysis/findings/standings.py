"""Each class against the others, by band of levels, in the stats that matter."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import pandas as pd

from rpglab.analysis.columns import asked_columns
from rpglab.analysis.findings.measuring import Measured, measure, ranks_of, without_luck
from rpglab.analysis.findings.terms import terms_of
from rpglab.engine import Ruleset, compiled_of, require_ruleset
from rpglab.formula.functions import Numbers
from rpglab.noted_frame import with_note
from rpglab.text import joined

_TYPES = {"build": str, "levels": str, "stat": str, "value": float, "share": float, "rank": np.int64}


def _shares(values: Numbers, sign: int) -> Numbers:
    """Each value against the median, turned so that more than 1 is stronger. NaN where a ratio would mislead."""
    median = np.full(len(values), np.median(values))
    above, below = (values, median) if sign > 0 else (median, values)
    is_meaningful = (below > 0) & (median > 0) & (values.min() >= 0)
    shares: Numbers = np.divide(above, below, out=np.full(len(values), np.nan), where=is_meaningful)
    return shares


def standings_table(measured: Measured) -> pd.DataFrame:
    """The rows of `standings`, without its note."""
    rows = {}
    for band, levels in enumerate(measured.bands):
        text = f"{levels[0]}-{levels[-1]}" if len(levels) > 1 else str(levels[0])
        for place, (query, sign, _) in enumerate(measured.measures):
            present = np.flatnonzero(~np.isnan(measured.means[:, band, place]))
            values = measured.means[present, band, place]
            for build, *figures in zip(
                present, values, _shares(values, sign), ranks_of(values, sign), strict=True
            ):
                rows[build, band, place] = (measured.names[build], text, query.name, *figures)
    table = pd.DataFrame([rows[key] for key in sorted(rows)], columns=list(_TYPES)).astype(_TYPES)
    table.attrs["labels"] = {each.query.name: each.label for each in measured.measures}
    table.attrs["chances"] = [each.query.name for each in measured.measures if each.is_chance]
    return table


def standings(rules: Ruleset, *, columns: str | Iterable[str] | None = None) -> pd.DataFrame:
    """Rank the default builds against each other, by band of levels, in the stats that matter.

    Args:
        rules: The ruleset.
        columns: The stats or formulas to judge by. By default, those of `settings.judged_by`. Without that, the main
            stats, and in a game of checks the `mean chance` of success over its actions.

    Returns:
        A row for each `build`, band of `levels` (up to four, as text such as "6-10") and `stat`. `value` is the mean
        over the band, and `rank` is 1 for the best, with ties sharing a rank. `share` is the value over the median of
        the builds, or the median over the value where lower is better, so that more than 1 is always stronger. It is
        NaN where that would divide by 0, or where some build's value is negative. `attrs["note"]`, which shows under
        the table, says what the builds are and on what terms. `plots.standings` draws it.

    Raises:
        Error: If a column has an unknown name, says `better: neither`, or cannot be worked out for some build.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({
        ...     "settings": {"max_level": 1},
        ...     "stats": {"hp": "class.hp"},
        ...     "classes": {"guard": {"values": {"hp": 12}}, "scout": {"values": {"hp": 8}}},
        ... })
        >>> rpglab.standings(rules)[["build", "levels", "stat", "value", "share", "rank"]]
           build levels stat  value  share  rank
        0  Guard      1   hp   12.0    1.2     1
        1  Scout      1   hp    8.0    0.8     2
    """
    require_ruleset("standings", rules)
    steady = without_luck(rules)
    measured = measure(steady, asked_columns(compiled_of(steady), columns))
    lines = [" ".join(terms_of(measured))]
    if not measured.measures:
        lines.insert(0, "There is no stat to judge the builds by. Name some with `columns`.")
    elif measured.is_guessed:
        labels = joined(each.label for each in measured.measures)
        lines.insert(0, f"Judged by {labels}. Name others with `columns`, or in `settings.judged_by`.")
    if steady is not rules:
        lines.append("Rolled stats count as their means.")
    table = standings_table(measured)
    if table["share"].isna().any():
        lines.append("A share is empty where it would divide by 0, or where some value is negative.")
    return with_note(table, "\n".join(lines))
