"""The sections that describe the default builds: curves, odds, features and all their numbers."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rpglab import plots
from rpglab.analysis.compare import compare
from rpglab.analysis.features import features as features_of
from rpglab.analysis.key_stats import report_stats, rolled_with_checks
from rpglab.analysis.odds import odds_table
from rpglab.engine import (
    Attempt,
    CompiledRules,
    Rows,
    Ruleset,
    compiled_of,
    evaluator_for,
    named_builds,
    numbers,
    resolved_of,
    stat_query,
)
from rpglab.report.parts import NARROW, WIDE, Picture, Section, picture
from rpglab.text import brief, fold

# How many curves, rows of the heat map and lines of the ladder are drawn at most.
_CURVES = 8
_ROLLS = 30
_RUNGS = 8


def _curve(compiled: CompiledRules, frame: pd.DataFrame, stat: str, size: tuple[float, float]) -> Picture:
    alt = f"{compiled.names.of('stats', stat)} by level"
    caption = compiled.names.translated(compiled.stats[stat].entry.description)
    return picture(partial(plots.curves, frame, stat), size, alt, caption)


def curves(rules: Ruleset) -> Section | None:
    if compare(rules, [])["level"].nunique() == 1:
        return None
    stats = report_stats(rules, _CURVES)
    if not stats:
        return None
    frame = compare(rules, stats)
    frame.attrs["labels"]["level"] = "Level"
    names = frame["build"].unique()
    is_wide = len(stats) == 1 or max(map(len, names)) > 24
    size = WIDE if is_wide else NARROW, float(np.clip(1 + 0.25 * len(names), 3.2, 12))
    guide = (
        "How the main numbers grow, with a line for each build. Lines that fan out show a gap that widens with "
        "level. Where builds have the same value the line is grey, and their markers take turns along it."
    )
    drawn = [_curve(compiled_of(rules), frame, stat, size) for stat in stats]
    return Section("Curves", guide, [("figure", each) for each in drawn] if is_wide else [("figures", drawn)])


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
    table = pd.concat(parts, ignore_index=True)
    table.attrs["labels"] = {"build": "", "roll": "", "chance": "Chance of success"}
    return table


def _ladder(rules: Ruleset, chances: pd.DataFrame) -> Picture | None:
    """The first check at the ratings that the builds have, if a higher difficulty is a higher total to reach."""
    name, check = next(iter(compiled_of(rules).spec.checks.items()))
    ratings = np.unique(chances.loc[chances["check"] == name, "rating"])
    if "difficulty" not in map(fold, check.inputs) or not len(ratings):
        return None
    rungs = np.unique(ratings[np.linspace(0, len(ratings) - 1, _RUNGS).round().astype(int)])
    table = odds_table(rules, ratings=rungs.tolist())
    if (table.groupby("roll")["chance"].diff() > 1e-9).any():
        return None
    caption = "Each line is a rating that some build has. The further to the right it falls, the better."
    draw = partial(plots.odds, table, title="Chance of success at each difficulty")
    return picture(draw, (WIDE, 3.8), "Chance of success against difficulty", caption)


def odds(rules: Ruleset) -> Section | None:
    compiled = compiled_of(rules)
    stats = rolled_with_checks(compiled)
    if not stats:
        return None
    chances = _chances(rules, stats[:_ROLLS])
    usual_inputs = dict.fromkeys(
        f"{name} = {formula}"
        for check in chances["check"].unique()
        for name, formula in compiled.spec.checks[check].inputs.items()
        if formula != "0"
    )
    when = ", at its top level," if compiled.classes.top_level() > 1 else ""
    which = f" of the first {_ROLLS}" if len(stats) > _ROLLS else ""
    guide = (
        f"The exact chance that each build{when} succeeds at each roll{which}. "
        "The darker the cell, the surer the success."
    )
    caption = f"Unless a roll sets its own: {', '.join(usual_inputs)}." if usual_inputs else ""
    size = WIDE, 1.3 + 0.27 * len(stats[:_ROLLS])
    draw = partial(plots.heat_map, chances, x="build", y="roll", value="chance")
    drawn = [picture(draw, size, "Each build's chances", caption), _ladder(rules, chances)]
    return Section("Odds", guide, [("figure", each) for each in drawn if each])


def features(rules: Ruleset) -> Section | None:
    frame = features_of(rules)
    if frame["level"].nunique() == 1 or not (frame["count"] + frame["picks"]).any():
        return None
    count = frame["build"].nunique()
    size = WIDE, 1.4 + 0.28 * (count if count > 1 else len(frame))
    guide = "What each level brings. A hatched level gives a player nothing new to use or to choose."
    drawn = picture(partial(plots.timeline, frame), size, "Features by level")
    return Section("Features", guide, [("figure", drawn)])


def _cells(values: pd.Series) -> list[tuple[str, float]]:
    """Each value as text, with its place between the lowest and the highest."""
    if values.dtype.kind not in "if":
        return [(value if isinstance(value, str) else brief(value), 0) for value in values]
    places = (values - values.min()) / (values.max() - values.min() or 1)
    return [(brief(value), round(place, 2)) for value, place in zip(values, places, strict=True)]


def sheets(rules: Ruleset) -> Section | None:
    compiled = compiled_of(rules)
    if not rules.stats:
        return None
    top = compare(rules).groupby("build", sort=False).tail(1)
    # pandas would copy the labels of all the stats into each one's column, and into all that is made from it.
    top.attrs = {}
    has_levels = compiled.classes.top_level() > 1
    groups: dict[str, list[tuple[str, Any]]] = {"": [("Level", _cells(top["level"]))] if has_levels else []}
    for stat in rules.stats:
        heading = compiled.names.of_group(compiled.stats[stat].entry.group)
        groups.setdefault(heading, []).append((compiled.names.of("stats", stat), _cells(top[stat])))
    guide = (
        f"Every stat of every build{' at its top level' if has_levels else ''}. "
        "In each row, the deeper the shade, the higher the number. A roll shows as its mean."
    )
    return Section("All the numbers", guide, [("sheets", {"builds": list(top["build"]), "groups": groups})])
