"""Many rolls made into one: their sum, or one of them chosen by weight."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce

from rpglab.dice.distribution import NEVER, Distribution, cut_off_in, from_table, table_of
from rpglab.dice.numbers import Outcome
from rpglab.dice.table import add_tables, check_sum, mix_tables, repeat_table, whole_shares


def sum_rolls(rolls: Sequence[Distribution]) -> Distribution:
    """The sum of independent rolls. Equal ones are added at once, and a sum too large is refused up front."""
    kinds = Counter([table_of(roll) for roll in rolls])
    check_sum(list(kinds.items()), len(kinds) - 1)
    table = reduce(add_tables, [repeat_table(kind, count) for kind, count in kinds.items()])
    return from_table(table, cut_off_in(*rolls))


def mixture(
    parts: Iterable[tuple[Outcome, Distribution]], *, after: Distribution | None = None
) -> Distribution:
    """One of the rolls, chosen by relative weight. `after` is the roll that chose, whose cut-off carries.

    That cut-off counts as independent of the choice, which matters only if the chosen roll has one too.
    """
    given = list(parts)
    shares = whole_shares([share for share, _ in given])
    rolls = [(share, roll) for share, (_, roll) in zip(shares, given, strict=True) if share]
    table = mix_tables([(share, table_of(roll)) for share, roll in rolls])
    cut_offs = [share * roll.cut_off for share, roll in rolls if roll.cut_off]
    result = from_table(table, sum(cut_offs, NEVER) / sum(shares) if cut_offs else NEVER)
    return result if after is None else from_table(table, cut_off_in(result, after))
