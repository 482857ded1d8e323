"""What the engine says of an action in each row of an evaluator."""

from __future__ import annotations

from functools import partial

import numpy as np
from numpy.typing import NDArray

from rpglab.analysis.deck.cards import Floats
from rpglab.engine import Evaluator, Quantity, number_column, stat_query


def ratings_of(evaluator: Evaluator, action: str) -> Floats:
    return np.asarray(number_column(evaluator, stat_query(evaluator.compiled, action, "rating").work, action))


def reserves_of(evaluator: Evaluator, action: str) -> Floats:
    return np.asarray(
        number_column(evaluator, stat_query(evaluator.compiled, action, "reserve").work, action)
    )


def uncapped_ratings(evaluator: Evaluator, action: str) -> Floats:
    """The rating with its reserve, so that the ceiling hides nothing."""
    return ratings_of(evaluator, action) + reserves_of(evaluator, action)


def can_roll(evaluator: Evaluator, action: str) -> NDArray[np.bool_]:
    """Whether each row has any item that the action needs."""
    work = partial(Evaluator.get, quantity=Quantity("usable", action))
    return np.asarray(number_column(evaluator, work, action) > 0)
