"""A cache of distributions that is bounded in memory, since one of them may take 100 megabytes."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

from rpglab.dice.distribution import Distribution, megabytes
from rpglab.dice.limits import MAX_MEGABYTES

Cached = TypeVar("Cached", bound=Callable[..., Any])


def remembering(work: Cached) -> Cached:
    """Distributions among the arguments are compared by their odds alone, without their cut-offs."""
    stored = 0.0

    @lru_cache(maxsize=2048)
    def remembered(*args: Any, **options: Any) -> Any:
        nonlocal stored
        if isinstance(result := work(*args, **options), Distribution):
            stored += megabytes(result)
        if stored > MAX_MEGABYTES:
            stored = 0.0
            remembered.cache_clear()
        return result

    return cast(Cached, remembered)
