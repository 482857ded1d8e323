"""Exact odds of dice: distributions, pools and attack maths. No text is parsed here."""

from rpglab.dice.attack import Strike, save_for, strike, turn, turn_mean
from rpglab.dice.combining import mixture, sum_rolls
from rpglab.dice.distribution import (
    Distribution,
    combine,
    constant,
    from_weights,
    uniform,
    weights,
)
from rpglab.dice.draw import draw_group, draw_pool
from rpglab.dice.limits import DEFAULT_DEPTH
from rpglab.dice.modifiers import PoolModifier
from rpglab.dice.numbers import Outcome
from rpglab.dice.order import compare, highest, lowest
from rpglab.dice.pool import HALF_STEP_RULES, group, half_step, pool

__all__ = [
    "DEFAULT_DEPTH",
    "HALF_STEP_RULES",
    "Distribution",
    "Outcome",
    "PoolModifier",
    "Strike",
    "combine",
    "compare",
    "constant",
    "draw_group",
    "draw_pool",
    "from_weights",
    "group",
    "half_step",
    "highest",
    "lowest",
    "mixture",
    "pool",
    "save_for",
    "strike",
    "sum_rolls",
    "turn",
    "turn_mean",
    "uniform",
    "weights",
]
