"""Plots: a long DataFrame and `ax=` in, matplotlib Axes out."""

from rpglab.plots.bands import against_others, small_multiples
from rpglab.plots.chances import odds
from rpglab.plots.differences import changes
from rpglab.plots.distributions import distributions
from rpglab.plots.duels import rounds
from rpglab.plots.fights import day, encounters
from rpglab.plots.frontiers import frontier
from rpglab.plots.goals import cases, safe_ranges
from rpglab.plots.grids import heat_map
from rpglab.plots.prices import prices
from rpglab.plots.progressions import curves
from rpglab.plots.ranks import standings
from rpglab.plots.timeline import timeline

__all__ = [
    "against_others",
    "cases",
    "changes",
    "curves",
    "day",
    "distributions",
    "encounters",
    "frontier",
    "heat_map",
    "odds",
    "prices",
    "rounds",
    "safe_ranges",
    "small_multiples",
    "standings",
    "timeline",
]
