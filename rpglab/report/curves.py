"""The section of curves: lines that are named at their ends, or a small panel for each build where those tangle."""

from __future__ import annotations

from functools import partial
from math import ceil

import pandas as pd

from rpglab import plots
from rpglab.analysis.compare import compare
from rpglab.analysis.key_stats import report_stats
from rpglab.engine import CompiledRules, Ruleset, compiled_of
from rpglab.report.parts import Section, evenly_spaced
from rpglab.report.pictures import HALF, PHONE, WIDE, Drawing, PagePicture, picture

# How many stats are drawn at most, how many of them in panels, and with how many builds.
_MOST_STATS, _MOST_IN_PANELS, _MOST_BUILDS = 8, 3, 18
# Up to so many builds with such short names, a phone's drawing does for every screen.
_FEW_BUILDS, _SHORT_NAME = 4, 16
# More different curves than this tangle, if this share of their pairs cross.
_MOST_UNTANGLED, _CROSSING_SHARE = 6, 0.25


def needs_panels(frame: pd.DataFrame, stat: str) -> bool:
    """Whether the curves cross so often that each build is better drawn in a panel of its own."""
    lines = frame.pivot(index="build", columns="level", values=stat).drop_duplicates().to_numpy(dtype=float)
    if len(lines) <= _MOST_UNTANGLED:
        return False
    gaps = lines[:, None] - lines[None, :]
    crossings = ((gaps > 0).any(axis=2) & (gaps < 0).any(axis=2)).sum()
    return bool(crossings >= _CROSSING_SHARE * len(lines) * (len(lines) - 1))


def _words(compiled: CompiledRules, stat: str) -> tuple[str, str]:
    """What stands for a picture, and what stands under it."""
    description = compiled.names.translated(compiled.stats[stat].entry.description)
    return f"{compiled.names.of('stats', stat)} by level", description


def _panels(compiled: CompiledRules, frame: pd.DataFrame, stat: str) -> PagePicture:
    """The builds with the highest mean come first."""
    builds = list(frame.groupby("build")[stat].mean().sort_values(ascending=False, kind="stable").index)

    def drawing(width: float, columns: int, row_height: float) -> Drawing:
        draw = partial(plots.small_multiples, frame, stat, builds=builds, columns=columns)
        return Drawing(draw, width, 0.9 + row_height * ceil(len(builds) / columns))

    across = ceil(len(builds) / ceil(len(builds) / 6))
    narrow = drawing(PHONE, 3 if max(map(len, builds)) <= 10 else 2, 1.15)
    return picture(drawing(WIDE, across, 1.6), *_words(compiled, stat), narrow=narrow)


def _lines(compiled: CompiledRules, frame: pd.DataFrame, stat: str) -> PagePicture:
    names = frame["build"].unique()
    draw = partial(plots.curves, frame, stat)
    if len(names) <= _FEW_BUILDS and max(map(len, names)) <= _SHORT_NAME:
        return picture(Drawing(draw, PHONE, 2.9), *_words(compiled, stat))
    height = max(3.3, 1 + 0.22 * len(names))
    return picture(Drawing(draw, HALF, height), *_words(compiled, stat), narrow=Drawing(draw, PHONE, height))


def curves(rules: Ruleset) -> Section | None:
    compiled = compiled_of(rules)
    if compare(rules, [])["level"].nunique() == 1:
        return None
    candidates = [*compiled.growth.judged_by[:2], *report_stats(rules, _MOST_STATS)]
    stats = list(dict.fromkeys(candidates))[:_MOST_STATS]
    if not stats:
        return None
    everyone = compare(rules, stats)
    stats = [stat for stat in stats if everyone.groupby("build")[stat].nunique().max() > 1]
    if not stats:
        return None
    names = list(everyone["build"].unique())
    frame = everyone[everyone["build"].isin(evenly_spaced(names, _MOST_BUILDS))]
    frame.attrs["labels"]["level"] = "Level"
    tangled = [stat for stat in stats if needs_panels(frame, stat)][:_MOST_IN_PANELS]
    guide = "How the main numbers grow with level. Lines that fan out show a gap that widens."
    if tangled:
        guide += " Where the lines would tangle, each build has a panel of its own, over the grey band of the others."
    if len(names) > _MOST_BUILDS:
        guide += f" Only {_MOST_BUILDS} of the {len(names)} builds are drawn, at even steps through the list."
    blocks: list[tuple[str, object]] = [("figure", _panels(compiled, frame, stat)) for stat in tangled]
    blocks.append(("figures", [_lines(compiled, frame, stat) for stat in stats if stat not in tangled]))
    return Section("Curves", guide, blocks)
