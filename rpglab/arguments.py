"""The checks on arguments that several public calls make."""

from __future__ import annotations

from collections.abc import Iterable
from math import isfinite
from numbers import Integral, Real
from typing import Any

import numpy as np

from rpglab.errors import BuildError, Error


def as_list(given: object) -> list[Any]:
    """One thing, or several. A text is one thing."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def is_number(given: object) -> bool:
    """Whether something is a finite number. True and False are not."""
    return isinstance(given, Real) and not isinstance(given, bool) and isfinite(given)


def require_whole(option: str, given: object, *, least: int) -> None:
    """Refuses anything but an integer from `least` up. True and False are not integers here."""
    if isinstance(given, bool) or not isinstance(given, Integral) or int(given) < least:
        raise BuildError(f"`{option}` must be a whole number from {least} up, and is {given!r}.")


def require_flag(option: str, given: object) -> None:
    """Refuses anything but True, False, 1, 0 and None."""
    if given is not None and not (isinstance(given, Integral | np.bool_) and given in (0, 1)):
        raise Error(f"`{option}` is True or False, not {given!r}.")
