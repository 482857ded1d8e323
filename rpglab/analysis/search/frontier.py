"""The best splits of a level, found exactly."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import pandas as pd

from rpglab.analysis.columns import stats_named_in
from rpglab.analysis.search.orders import Orders
from rpglab.analysis.search.ranking import SplitSearch
from rpglab.analysis.search.space import space_of
from rpglab.arguments import require_whole
from rpglab.engine import (
    Ruleset,
    ad_hoc_formula,
    queries,
)
from rpglab.errors import BuildError


def _search(
    orders: Orders,
    objectives: str | Iterable[str],
    where: str | None,
    columns: str | Iterable[str],
    top: int | None,
) -> pd.DataFrame:
    compiled = orders.compiled
    wanted = [] if objectives is None else queries(compiled, objectives)
    if not wanted:
        raise BuildError("Name at least one stat or formula to make as high as possible.")
    condition = None if where is None else ad_hoc_formula(compiled, where, ("where",))
    others = stats_named_in(compiled, condition) + queries(compiled, columns)
    return SplitSearch(orders, wanted, condition, top).run(others)


def frontier(
    rules: Ruleset,
    objectives: Iterable[str],
    *,
    where: str | None = None,
    level: int | None = None,
    max_classes: int | None = None,
    columns: str | Iterable[str] = (),
    classes: Iterable[str] | None = None,
    subclasses: Iterable[str] | None = None,
    **choices: Any,
) -> pd.DataFrame:
    """The splits of a level that no other beats in one objective without losing in another. The search is exact.

    Args:
        rules: A ruleset with classes.
        objectives: Stats or formulas. Higher is better, unless a stat says `better: lower`.
        where: A condition that a split must meet, such as `"hp >= 100"`.
        level: The character level to divide. By default, the top one.
        max_classes: The most classes in one split. By default, as many as the game allows.
        columns: Further stats or formulas to show.
        classes: The only classes to use. By default, all.
        subclasses: Subclasses to use in place of their classes' default ones, one for each class at most.
        **choices: Keywords of `Ruleset.build` that every split gets, such as `stats=` and `people=`.

    Returns:
        A row for each unbeaten set of values, for `plots.frontier`. `build` is a split with the fewest classes that has
        those values, and `ties` is how many splits do. A note under the table says what the gates shut out.

    Raises:
        Error: If the search would take more than an hour. The message gives a `max_classes` that would not.

    Example:
        >>> import rpglab
        >>> options = {"level": 2, "classes": ["fighter", "wizard"], "stats": {"str": 13, "int": 13}}
        >>> table = rpglab.frontier(rpglab.load("srd51"), ["hp", "caster"], **options)
        >>> table[["build", "hp", "caster"]].to_numpy().tolist()
        [['Fighter 2', 16, 0], ['Fighter 1 / Wizard 1', 14, 1], ['Wizard 2', 10, 2]]
    """
    orders = Orders(space_of(rules, level, max_classes, classes, subclasses, choices))
    return _search(orders, objectives, where, columns, top=None)


def best(
    rules: Ruleset,
    objective: str,
    *,
    where: str | None = None,
    top: int = 10,
    level: int | None = None,
    max_classes: int | None = None,
    columns: str | Iterable[str] = (),
    classes: Iterable[str] | None = None,
    subclasses: Iterable[str] | None = None,
    **choices: Any,
) -> pd.DataFrame:
    """The splits of a level with the best values of one stat or formula. The search is exact.

    Args:
        rules: A ruleset with classes.
        objective: A stat or a formula. Higher is better, unless a stat says `better: lower`.
        where: A condition that a split must meet, such as `"caster >= 9"`.
        top: How many distinct values to give.
        level: The character level to divide. By default, the top one.
        max_classes: The most classes in one split. By default, as many as the game allows.
        columns: Further stats or formulas to show.
        classes: The only classes to use. By default, all.
        subclasses: Subclasses to use in place of their classes' default ones, one for each class at most.
        **choices: Keywords of `Ruleset.build` that every split gets, such as `stats=` and `people=`.

    Returns:
        A row for each value, the best first. `build` is a split with the fewest classes that has it, and `ties` is how
        many splits do. A note under the table says what the gates shut out.

    Raises:
        Error: If the search would take more than an hour. The message gives a `max_classes` that would not.

    Example:
        >>> import rpglab
        >>> options = {"level": 2, "classes": ["fighter", "wizard"], "stats": {"str": 13, "int": 13}}
        >>> rpglab.best(rpglab.load("srd51"), "hp", where="caster >= 1", **options).loc[0, "build"]
        'Fighter 1 / Wizard 1'
    """
    require_whole("top", top, least=1)
    orders = Orders(space_of(rules, level, max_classes, classes, subclasses, choices))
    return _search(orders, objective, where, columns, int(top))
