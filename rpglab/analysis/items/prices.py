"""What each item gives, beside what it costs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from rpglab.analysis.columns import asked_columns
from rpglab.analysis.items.curves import FEWEST_ITEMS
from rpglab.analysis.items.gains import TryOn, default_queries
from rpglab.analysis.items.shelves import FREE, NO_PATTERN, NOT_MEASURED, TOO_FEW, Shelf, Shop, shelves_of
from rpglab.analysis.items.unmeasured import unmeasured_effects
from rpglab.analysis.wording import builds_text, levels_text
from rpglab.engine import Build, Builds, Ruleset, by_ruleset, compiled_of, levels_of, resolved_of, state_of
from rpglab.errors import BuildError, Error
from rpglab.noted_frame import with_note
from rpglab.text import first_of_many, number_text

_MOST_SHELVES_NOTED = 6
_EXPLANATIONS = {
    NOT_MEASURED: "it raises none of these stats, or its price may be for something else that it or its rivals do",
    TOO_FEW: f"fewer than {FEWEST_ITEMS} items in its group have its stats, or none has a gain near its own",
    NO_PATTERN: "the prices in its group do not follow the gains",
}


def _buyers(builds: Builds, level: int | None) -> dict[str, Build]:
    """The builds, each at the level at which it tries the items."""
    named, *others = by_ruleset(builds)
    if others:
        raise BuildError("These builds come from different rulesets. Build all from the same `rules`.")
    buyers = {}
    for name, build in named.items():
        wanted = state_of(build).checked_level(level)
        if level is None and isinstance(builds, Ruleset):
            # At the top level, stats run into their caps and a percentage dwarfs every flat bonus.
            levels = levels_of(compiled_of(build), resolved_of(build))
            wanted = levels[(len(levels) - 1) // 4]
        buyers[name] = build if wanted == build.level else build.change(level=wanted, check=False)
    return buyers


def _characters(rules: Ruleset, level: int) -> dict[str, Build]:
    """The ruleset's named builds at a level, as far as they can be brought to it."""
    found = {}
    for name in compiled_of(rules).spec.builds:
        with suppress(Error):
            build = rules.build(name, level=level, check=False)
            found[build.name] = build
    return found


def _tried_on(
    builds: Builds, buyers: dict[str, Build], items: Sequence[str]
) -> tuple[dict[str, Build], TryOn]:
    """Where a ruleset has items that no class may use as such, its named characters try them too."""

    def try_on(people: Mapping[str, Build]) -> TryOn:
        return TryOn(compiled_of(first), [resolved_of(build) for build in people.values()], items)

    first = next(iter(buyers.values()))
    by_buyers = try_on(buyers)
    if isinstance(builds, Ruleset) and by_buyers.usable_items < len(items):
        everyone = buyers | {
            name: each for name, each in _characters(builds, first.level).items() if name not in buyers
        }
        by_everyone = try_on(everyone) if len(everyone) > len(buyers) else by_buyers
        if by_everyone.usable_items > by_buyers.usable_items:
            return everyone, by_everyone
    return buyers, by_buyers


def _table(shop: Shop, shelves: Sequence[Shelf]) -> pd.DataFrame:
    size = len(shop.items)
    has_users = shop.gains.usable.any(axis=1)
    is_single = len(shop.gains.queries) == 1
    # An item on no shelf has nothing to gain. What it loses has one number only where there is one stat.
    idle = shop.changes[:, 0] if is_single else np.where(shop.changes.any(axis=1), np.nan, 0.0)
    gains = np.where(has_users, idle, np.nan)
    fair_prices = np.full(size, np.nan)
    stats, groups, verdicts = (np.full(size, text, dtype=object) for text in ("", "", NOT_MEASURED))
    for shelf in shelves:
        gains[shelf.members] = shelf.gains
        fair_prices[shelf.members] = shelf.fair_prices
        stats[shelf.members] = shelf.query.name
        groups[shelf.members] = shelf.title
        verdicts[shelf.members] = shelf.verdicts
    verdicts[shop.prices == 0] = FREE
    unmeasured = [
        tuple(dict.fromkeys(effect.label for effect in effects)) if is_used else ("no build may use it",)
        for effects, is_used in zip(shop.unmeasured, has_users, strict=True)
    ]
    columns = {
        "item": shop.items,
        "slot": [shop.compiled.items[item].entry.slot or "" for item in shop.items],
        "price": shop.prices,
        "stat": stats,
        "gain": gains,
        "gain_per_price": gains / np.where(shop.prices > 0, shop.prices, np.nan),
        "fair_price": fair_prices,
        "verdict": verdicts,
        "dominated_by": pd.Series(map(shop.dominators, range(size)), dtype=object),
        "unmeasured": pd.Series(unmeasured, dtype=object),
        "group": groups,
    }
    for place, query in enumerate(() if is_single else shop.gains.queries):
        columns[f"gain.{query.name}"] = np.where(has_users, shop.changes[:, place], np.nan)
    return pd.DataFrame(columns)


def _rates_text(shelf: Shelf) -> str:
    rates = [f"{label} as {number_text(float(f'{rate:.2g}'))}" for label, rate in shelf.side_rates.items()]
    return f"{shelf.title}: the gain counts a point of {first_of_many(rates, most=5)}."


def _note(shop: Shop, buyers: Mapping[str, Build], shelves: Sequence[Shelf], verdicts: set[str]) -> str:
    labels = [query.label for query in shop.gains.queries]
    first = next(iter(buyers.values()))
    is_nobody = len(buyers) == 1 and not (resolved_of(first).path or resolved_of(first).is_named)
    whom = "a character with no class" if is_nobody else builds_text(list(buyers), 4)
    levels = levels_text(build.level for build in buyers.values())
    lines = [f"The gain is what an item adds to {first_of_many(labels, most=8)}, for {whom} at {levels}."]
    if len(buyers) > 1:
        lines[0] += " Each item counts as it does for the build that it helps most."
    lines.append("Prices are compared only within a `group`, and a gain is in points of the row's `stat`.")
    mixed = sorted((shelf for shelf in shelves if shelf.side_rates), key=lambda shelf: -len(shelf.members))
    lines += map(_rates_text, mixed[:_MOST_SHELVES_NOTED])
    if len(mixed) > _MOST_SHELVES_NOTED:
        lines.append('`attrs["rates"]` has the other groups.')
    lines += [
        f"`{verdict}` means that {why}." for verdict, why in _EXPLANATIONS.items() if verdict in verdicts
    ]
    return "\n".join(lines)


def price_items(
    builds: Builds, columns: str | Iterable[str] | None = None, *, level: int | None = None
) -> pd.DataFrame:
    """What each item gives, what it should cost, and which cheaper item outdoes it.

    Each item is put on each build that may use it, and is compared with an empty slot. Its fair price is read off a
    curve through the items that are like it: of the same slot, bought for the same stat, and needing the same training.

    Args:
        builds: A ruleset, for its default builds; or a build, a list of them or a dict of them by name.
        columns: The stats or formulas to judge by. By default, the ruleset's `judged_by` and the other stats of the
            sheet that items raise.
        level: The level at which the builds try the items. By default a ruleset's builds are a quarter of the way to
            their top level, and builds that you name are at their own.

    Returns:
        A row for each `item` that has a `price`, with its `slot`. `gain` is the most that it gives any of the builds,
        in points of its `stat`, and `gain_per_price` is that for one coin. Where several stats are judged, each has a
        column `gain.<stat>`, and `gain` counts the others at the rates in `attrs["rates"]`. `fair_price` is what the
        items of its `group` charge for such a gain. `verdict` is `fair`, `underpriced` or `overpriced`; or it says why
        there is none. `dominated_by` names up to three cheaper items that do as much for everyone, and `unmeasured`
        what else the item does. `attrs["note"]`, which shows under the table, says how the gains were measured.

    Raises:
        Error: If no item has a price, none raises a stat, a name is unknown, or a build lacks the `level`.

    Example:
        >>> import rpglab
        >>> swords = {"tin": (1, 10), "iron": (2, 40), "gilt": (3, 400), "steel": (4, 160), "star": (5, 250)}
        >>> items = {
        ...     name: {"price": price, "modifiers": {"stat": "attack", "add": bonus}}
        ...     for name, (bonus, price) in swords.items()
        ... }
        >>> prices = rpglab.price_items(rpglab.load({"stats": {"attack": 0}, "items": items})).set_index("item")
        >>> prices["fair_price"].tolist()
        [10.0, 40.0, 90.0, 160.0, 250.0]
        >>> prices.loc["gilt", ["verdict", "dominated_by"]].tolist()
        ['overpriced', ('steel', 'star')]
    """
    buyers = _buyers(builds, level)
    compiled = compiled_of(next(iter(buyers.values())))
    prices = {name: item.entry.price for name, item in compiled.items.items() if item.entry.price is not None}
    if not prices:
        example = next(iter(compiled.items), "sword")
        raise BuildError(f"No item has a price. Give each one, as in `items: {{{example}: {{price: 30}}}}`.")
    items = list(prices)
    asked = asked_columns(compiled, columns)
    buyers, try_on = _tried_on(builds, buyers, items)
    queries = asked or default_queries(try_on)
    if not queries:
        raise BuildError(
            f"No item with a price raises a stat of the sheet for {builds_text(list(buyers), 4)}. "
            "Give the items `modifiers`, or name a stat or a formula to judge by with `columns`."
        )
    gains = try_on.gains(queries)
    unmeasured = unmeasured_effects(compiled, items, queries)
    shop = Shop(compiled, items, np.array(list(prices.values()), dtype=float), gains, unmeasured)
    shelves = shelves_of(shop)
    table = _table(shop, shelves)
    return with_note(
        table,
        _note(shop, buyers, shelves, set(table["verdict"])),
        names={item: compiled.names.of("items", item) for item in items},
        labels={query.name: query.label for query in queries},
        rates={
            shelf.title: {label: float(rate) for label, rate in shelf.side_rates.items()} for shelf in shelves
        },
    )
