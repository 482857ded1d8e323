"""Random numbers that depend only on the seed, the run, the fighter and what they are for.

A stream of numbers would give each fight other dice whenever some other fight ended a round sooner. These let one run
be told again alone, and let two versions of a ruleset meet the same luck.
"""

from __future__ import annotations

from hashlib import blake2b

import numpy as np

from rpglab.formula.functions import Numbers
from rpglab.formula.values import Integers

# The constants of SplitMix64, by Steele, Lea and Flood.
_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST_FACTOR = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_FACTOR = np.uint64(0x94D049BB133111EB)


def _scrambled(keys: Integers) -> Integers:
    """It changes the array that it is given."""
    for shift, factor in ((30, _FIRST_FACTOR), (27, _SECOND_FACTOR)):
        keys ^= keys >> np.uint64(shift)
        keys *= factor
    keys ^= keys >> np.uint64(31)
    return keys


def _key_of(thing: object) -> np.uint64:
    return np.uint64(int.from_bytes(blake2b(repr(thing).encode(), digest_size=8).digest()))


def cell_keys(seed: int, stage: int, runs: Integers, fighters: int) -> Integers:
    """A key for each fighter in each of the runs, run by run."""
    of_runs = _scrambled(runs.astype(np.uint64) * _STEP + _key_of((seed, stage)))
    return _scrambled(of_runs[:, None] + np.arange(1, fighters + 1, dtype=np.uint64) * _STEP).ravel()


def uniform(keys: Integers, purpose: tuple[object, ...]) -> Numbers:
    """A number from 0 up to 1 for each key. The same key and purpose always give the same."""
    return (_scrambled(keys + _key_of(purpose)) >> np.uint64(11)).view(np.int64) * 2.0**-53
