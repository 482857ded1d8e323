"""A DataFrame with something to say besides its rows."""

from __future__ import annotations

from typing import Any

import pandas as pd

from rpglab.markup import escaped


class Noted(pd.DataFrame):
    """Shows `attrs["note"]` under its rows. Whatever is made from it is a plain DataFrame."""

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n{self.attrs.get('note', '')}".rstrip()

    def _repr_html_(self) -> str | None:
        table: Any = super()._repr_html_()  # type: ignore[misc]
        note = "<br>".join(map(escaped, str(self.attrs.get("note", "")).splitlines()))
        return table and f'<div class="tex2jax_ignore mathjax_ignore">{table}<p>{note}</p></div>'


def with_note(frame: pd.DataFrame, note: str, **attrs: Any) -> pd.DataFrame:
    """The same table, with a note that shows under its rows and with any further `attrs`."""
    result = Noted(frame)
    result.attrs = dict(frame.attrs)
    result.attrs.update(attrs, note=note)
    return result


class NotedInFull(Noted):
    """Shows every row and every cell whole, as a story must."""

    def __repr__(self) -> str:
        with pd.option_context("display.max_rows", None, "display.max_columns", None, "display.width", 1000):
            return super().__repr__()

    def _repr_html_(self) -> str | None:
        with pd.option_context("display.max_rows", None, "display.max_colwidth", None):
            return super()._repr_html_()


def shown_in_full(frame: pd.DataFrame, note: str) -> pd.DataFrame:
    result = NotedInFull(frame)
    result.attrs["note"] = note
    return result
