"""What an import makes of one column, as its preview says it."""

from __future__ import annotations

from typing import NamedTuple


class ColumnUse(NamedTuple):
    """What a column becomes, and under which id; or why it is left out."""

    is_used: bool
    words: str
    target: str = ""
    # Whether the designer may not expect it to be left out.
    is_notable: bool = False
