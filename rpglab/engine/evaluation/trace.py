"""What a tracing frame records as it works."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from rpglab.engine.model.records import Key, Site
from rpglab.formula.values import Column

if TYPE_CHECKING:
    from rpglab.engine.evaluation.evaluator import Frame


class Read(NamedTuple):
    name: str
    frame: Frame
    key: Key


class Part(NamedTuple):
    """One step towards a quantity: a formula with what it read, or a plain amount."""

    role: str
    value: Column
    site: Site | None = None
    reads: tuple[Read, ...] = ()
