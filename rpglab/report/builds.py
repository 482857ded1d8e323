"""The sections that describe the default builds: odds, features and all their numbers."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rpglab import plots
from rpglab.analysis.compare import compare
from rpglab.analysis.features import features as features_of
from rpglab.analysis.key_stats import rolled_with_checks
from rpglab.analysis.odds import odds_table
from rpglab.engine import (
    Attempt,
    Rows,
    Ruleset,
    compiled_of,
    evaluator_for,
    named_builds,
    numbers,
    resolved_of,
    stat_query,
)
from rpglab.report.parts import GridCell, Section, ShadedGrid, evenly_spaced
from rpglab.report.pictures import PHONE, WIDE, Drawing, PagePicture, picture
from rpglab.text import brief, fold, percent_text, titled

# How many rolls, lines of the ladder and levels of features are shown at most.
_MOST_ROLLS, _MOST_RUNGS, _MOST_LEVELS = 30, 8, 100
# So many builds, or so many levels, fit side by side on a sheet of paper.
_BUILDS_ACROSS, _LEVELS_ACROSS = 12, 34


def _chances(rules: Ruleset, stats: list[str]) -> pd.DataFrame:
    """The chance that each default build, at its own level, has with each stat."""
    compiled = compiled_of(rules)
    builds = named_builds(rules)
    evaluator = evaluator_for(
        compiled, Rows.along([(resolved_of(build), [build.level]) for build in builds.values()])
    )
    titles = [compiled.names.of("stats", stat) for stat in stats]
    parts = [
        pd.DataFrame(
            {
                "build": list(builds),
                "roll": title if titles.count(title) == 1 else stat,
                "check": compiled.check_of[stat],
                "rating": numbers(evaluator, stat_query(compiled, stat, "rating").work, stat),
                "chance": numbers(evaluator, Attempt.of(compiled, stat).chance, stat),
            }
        )
        for stat, title in zip(stats, titles, strict=True)
    ]
    return pd.concat(parts, ignore_index=True)


def _ladder(rules: Ruleset, chances: pd.DataFrame) -> PagePicture | None:
    """The first check at the ratings that the builds have, if a higher difficulty is a higher total to reach."""
    name, check = next(iter(compiled_of(rules).spec.checks.items()))
    ratings = np.unique(chances.loc[chances["check"] == name, "rating"])
    if "difficulty" not in map(fold, check.inputs) or not len(ratings):
        return None
    table = odds_table(rules, ratings=evenly_spaced(ratings.tolist(), _MOST_RUNGS))
    if (table.groupby("roll")["chance"].diff() > 1e-9).any():
        return None
    caption = "Each line is a rating that some build has. The further to the right it falls, the better."
    draw = partial(plots.odds, table, title="Chance at each difficulty")
    alt = "Chance of success against difficulty"
    return picture(Drawing(draw, WIDE, 3.6), alt, caption, narrow=Drawing(draw, PHONE, 3.4))


def odds(rules: Ruleset) -> Section | None:
    compiled = compiled_of(rules)
    stats = rolled_with_checks(compiled)
    if not stats:
        return None
    chances = _chances(rules, stats[:_MOST_ROLLS])
    usual_inputs = dict.fromkeys(
        f"{titled(name)} is {formula}"
        for check in chances["check"].unique()
        for name, formula in compiled.spec.checks[check].inputs.items()
        if formula != "0"
    )
    when = ", at its top level," if compiled.classes.top_level() > 1 else ""
    which = f" of the first {_MOST_ROLLS}" if len(stats) > _MOST_ROLLS else ""
    guide = (
        f"The exact chance that each build{when} succeeds at each roll{which}. "
        "The deeper the blue, the surer the success."
    )
    caption = f"Unless a roll sets its own: {', '.join(usual_inputs)}." if usual_inputs else ""
    rows = [
        (str(roll), [GridCell(percent_text(chance), "good", chance**2) for chance in own["chance"]])
        for roll, own in chances.groupby("roll", sort=False)
    ]
    blocks = ShadedGrid(["", *chances["build"].unique()], rows, caption=caption).blocks(_BUILDS_ACROSS)
    if ladder := _ladder(rules, chances):
        blocks.append(("figure", ladder))
    return Section("Odds", guide, blocks)


def _feature_cell(row: dict[Any, Any]) -> GridCell:
    if row["count"]:
        return GridCell(str(row["count"]), "good", 0.7, row["gained"])
    if row["empty"]:
        return GridCell("×", "bad", 0.35, "Nothing new")
    return GridCell("+", "good", 0.2, "A choice")


def features(rules: Ruleset) -> Section | None:
    frame = features_of(rules)
    if frame["level"].nunique() == 1 or not (frame["count"] + frame["picks"]).any():
        return None
    last = min(frame.loc[~frame["empty"], "level"].max(), frame["level"].min() + _MOST_LEVELS - 1)
    levels = range(frame["level"].min(), last + 1)
    cells = {(row["build"], row["level"]): _feature_cell(row) for row in frame.to_dict("records")}
    rows = [
        (name, [cells.get((name, level), GridCell("", "quiet")) for level in levels])
        for name in frame["build"].unique()
    ]
    guide = (
        "What each level brings. A number counts the new features, + is only a pick or an improvement, and × is a "
        "level with nothing new to use or to choose."
    )
    later = frame[frame["level"] > last]
    if len(later):
        guide += (
            f" The levels after {last} {'bring nothing new' if later['empty'].all() else 'are not shown'}."
        )
    return Section("Features", guide, ShadedGrid(["Level", *map(str, levels)], rows).blocks(_LEVELS_ACROSS))


def _cells(values: pd.Series) -> list[GridCell]:
    """Each value, tinted by its place between the lowest and the highest."""
    if values.dtype.kind not in "if":
        return [GridCell(value if isinstance(value, str) else brief(value)) for value in values]
    places = (values - values.min()) / (values.max() - values.min() or 1)
    return [
        GridCell(brief(value), "good" if value or place else "quiet", 0.6 * place)
        for value, place in zip(values, places, strict=True)
    ]


def sheets(rules: Ruleset) -> Section | None:
    compiled = compiled_of(rules)
    if not rules.stats:
        return None
    top = compare(rules).groupby("build", sort=False).tail(1)
    # pandas would copy the labels of all the stats into each one's column, and into all that is made from it.
    top.attrs = {}
    has_levels = compiled.classes.top_level() > 1
    groups = {"": [("Level", _cells(top["level"]))] if top["level"].nunique() > 1 else []}
    for stat in rules.stats:
        heading = compiled.names.of_group(compiled.stats[stat].entry.group)
        groups.setdefault(heading, []).append((compiled.names.of("stats", stat), _cells(top[stat])))
    when = " at its top level" if top["level"].nunique() > 1 else f" at level {top['level'].iloc[0]}"
    guide = (
        f"Every stat of every build{when if has_levels else ''}. "
        "In each row, the deeper the shade, the higher the number. A roll shows as its mean."
    )
    grids = [
        ShadedGrid([heading, *top["build"]], rows, look="heat sheet")
        for heading, rows in groups.items()
        if rows
    ]
    return Section(
        "All the numbers", guide, [block for grid in grids for block in grid.blocks(_BUILDS_ACROSS)]
    )
