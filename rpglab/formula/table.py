"""One value column of a table, ready for looking up whole columns of keys."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rpglab.errors import FormulaError, suggest
from rpglab.formula.functions import LARGEST_EXACT, Numbers, every, order, tolerance
from rpglab.formula.tree import FAILED, ONE, ZERO, Node, Number, Text
from rpglab.formula.values import Coded, Column, item, take
from rpglab.text import fold, number_text

_MANY_KEYS = 1_000


class Lookup:
    """A column's cells by their rows' keys. With `step`, a row holds from its key up to the next row's."""

    def __init__(
        self,
        name: str,
        rows: Sequence[tuple[float | str, Node]],
        *,
        step: bool,
        below: Node | None = None,
        above: Node | None = None,
        otherwise: Node | None = None,
    ) -> None:
        self.name = name
        self.rows = rows
        self._step = step
        self._has_above = above is not None
        self._otherwise = otherwise or FAILED
        self._named = {fold(key): cell for key, cell in rows if isinstance(key, str)}
        numbered = sorted(
            ((key, cell) for key, cell in rows if not isinstance(key, str)), key=lambda row: row[0]
        )
        self._keys = np.array([key for key, _ in numbered], dtype=float)
        last = numbered[-1][1] if step and numbered else self._otherwise
        # After the rows come what a key below them gives, one above them, one between them, and a failed key.
        outside = (below or self._otherwise, above or last, self._otherwise, FAILED)
        self._cells = (*(cell for _, cell in numbered), *outside)
        values = [cell.value for cell in self._cells if isinstance(cell, Number)]
        self._numbers = np.array(values) if len(values) == len(self._cells) else None

    def marking(self, marked: float | str) -> Lookup:
        """A look-up that gives 1 for every key that this one answers from the marked row, and 0 for any other."""
        rows = [(key, ONE if key == marked else ZERO) for key, _ in self.rows]
        return Lookup(
            self.name, rows, step=self._step, above=ZERO if self._has_above else None, otherwise=ZERO
        )

    def of_numbers(self, keys: Numbers) -> Column:
        """The cell for each key, with a failure where there is none."""
        if keys.size >= _MANY_KEYS:
            # A long column of keys is mostly of levels and the like: a few whole numbers, over and over.
            lowest, highest = keys.min(), keys.max()
            if highest - lowest < _MANY_KEYS and abs(lowest) < LARGEST_EXACT:
                steps = (keys - lowest).astype(np.intp)
                if every(steps + lowest == keys):
                    return take(self._search(lowest + np.arange(highest - lowest + 1)), steps)
        return self._search(keys)

    def _search(self, keys: Numbers) -> Column:
        count = len(self._keys)
        below, above, between, failed = range(count, count + 4)
        row = np.searchsorted(self._keys, keys + tolerance(keys), side="right") - 1
        if count:
            is_past_row = order(keys, self._keys[row]) > 0
            inside = row if self._step else np.where(is_past_row, between, row)
            place = np.where(row < 0, below, np.where(is_past_row & (row == count - 1), above, inside))
        else:
            place = np.full_like(row, between)
        place = np.where(np.isnan(keys), failed, place)[()]
        return Coded(place, self._cells) if self._numbers is None else self._numbers[place]

    def of(self, key: Number | Text) -> Node:
        """The cell for one key, or an error that says why there is none."""
        if isinstance(key, Text):
            cell = self._named.get(fold(key.value), self._otherwise)
        else:
            cell = item(self.of_numbers(np.float64(key.value)))
        if isinstance(cell, Number) and np.isnan(cell.value):
            raise FormulaError(self._why_it_fails(key.value))
        return cell

    def _why_it_fails(self, key: float | str) -> str:
        if isinstance(key, str):
            return f"The table `{self.name}` has nothing for '{key}'.{suggest(key, self._named)}"
        keys = self._keys
        known = f" Its keys run from {number_text(keys[0])} to {number_text(keys[-1])}." if len(keys) else ""
        if len(keys) and keys[0] < key < keys[-1] and key not in keys:
            known += " They match exactly, and no row has this one."
        return (
            f"The table `{self.name}` has nothing for {number_text(key)}.{known} "
            "Fill in that row, or say what the table gives with `below`, `above` or `otherwise`."
        )
