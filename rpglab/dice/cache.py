"""A cache of distributions that is bounded in memory, since one of them may take 100 megabytes."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

from rpglab.dice.cost import megabytes
from rpglab.dice.distribution import Distribution
from rpglab.dice.limits import MAX_MEGABYTES

# The type of a function that is cached, which keeps its signature.
Cached = TypeVar("Cached", bound=Callable[..., Any])


def with_bounded_cache(work: Cached) -> Cached:
    """`work` with a cache, which is emptied whenever its results pass the limit on memory.

    Distributions among the arguments are compared by their odds alone, without their cut-offs.
    """
    stored_megabytes = 0.0

    @lru_cache(maxsize=2048)
    def cached_work(*args: Any, **options: Any) -> Any:
        nonlocal stored_megabytes
        result = work(*args, **options)
        if isinstance(result, Distribution):
            stored_megabytes += megabytes(result)
        if stored_megabytes > MAX_MEGABYTES:
            stored_megabytes = 0.0
            cached_work.cache_clear()
        return result

    return cast(Cached, cached_work)
