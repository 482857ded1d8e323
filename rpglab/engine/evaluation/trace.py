"""What a tracing frame records as it works."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from rpglab.engine.model.records import BoundFormula, Key
from rpglab.formula.values import Column

if TYPE_CHECKING:
    from rpglab.engine.evaluation.evaluator import Evaluator


class Read(NamedTuple):
    name: str
    evaluator: Evaluator
    key: Key


class Part(NamedTuple):
    """One step towards a quantity: a formula with what it read, or a plain amount."""

    role: str
    value: Column
    site: BoundFormula | None = None
    reads: tuple[Read, ...] = ()
