"""Exact odds of dice: distributions, pools and attack maths. No text is parsed here."""

from rpglab.dice.attack import Strike, save_for, separate_attacks, strike, turn, turn_mean
from rpglab.dice.blows import Blow, damage_of_blows, plain_blow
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
    "Blow",
    "Distribution",
    "Outcome",
    "PoolModifier",
    "Strike",
    "combine",
    "compare",
    "constant",
    "damage_of_blows",
    "draw_group",
    "draw_pool",
    "from_weights",
    "group",
    "half_step",
    "highest",
    "lowest",
    "mixture",
    "plain_blow",
    "pool",
    "save_for",
    "separate_attacks",
    "strike",
    "sum_rolls",
    "turn",
    "turn_mean",
    "uniform",
    "weights",
]
