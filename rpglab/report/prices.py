"""The sections on what cards and items cost, against what they are worth."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from rpglab import plots
from rpglab.analysis.deck import lint_deck, price_traits
from rpglab.analysis.findings.summary import figure_text
from rpglab.analysis.items.prices import price_items
from rpglab.analysis.items.shelves import NO_PATTERN, NOT_MEASURED, TOO_FEW
from rpglab.engine import CompiledRules, Ruleset, compiled_of
from rpglab.errors import BuildError
from rpglab.report.parts import GridCell, Section, ShadedGrid
from rpglab.report.pictures import WIDE, Drawing, picture
from rpglab.text import counted, first_of_many, joined, number_text

_MOST_CARDS, _MOST_ITEMS = 200, 60
_VERDICTS = {
    "underpriced": GridCell("Bargain", "good words", 0.5),
    "overpriced": GridCell("Too dear", "bad words", 0.5),
    "fair": GridCell("Fair", "words"),
}
_WHY_UNJUDGED = {
    NOT_MEASURED: "may be bought for something that is not measured",
    TOO_FEW: "had too few like them to compare with",
    NO_PATTERN: "stood in groups whose prices do not follow their gains",
}


def _amount(number: float) -> GridCell:
    return GridCell("" if pd.isna(number) else figure_text(number))


def _mispriced(bargains: Sequence[str], dear: Sequence[str]) -> list[str]:
    return [
        f"{first_of_many(names)} {'costs' if len(names) == 1 else 'cost'} too {words} for what "
        f"{'it gives' if len(names) == 1 else 'they give'}."
        for names, words in ((bargains, "little"), (dear, "much"))
        if names
    ]


def _card_name(compiled: CompiledRules, row: dict[Any, Any]) -> str:
    name = compiled.names.of("traits", row["card"])
    return f"{name} (rank {row['rank']})" if compiled.cards[row["card"]].ranks > 1 else name


def _card_grid(compiled: CompiledRules, prices: pd.DataFrame) -> ShadedGrid:
    """The mispriced come first, and otherwise the cards that are worth the most."""
    is_fair = ~(prices["underpriced"] | prices["overpriced"])
    ordered = prices.assign(is_fair=is_fair).sort_values(["is_fair", "worth"], ascending=[True, False])
    has_rivals = any(prices["dominated_by"])
    rows = []
    for row in ordered.head(_MOST_CARDS).to_dict("records"):
        if row["is_fair"]:
            verdict = _VERDICTS["fair"]
        else:
            verdict = _VERDICTS["underpriced" if row["underpriced"] else "overpriced"]
        worth = GridCell(f"{round(100 * row['worth'], 1) + 0.0:+.1f}")
        if pd.isna(row["worth"]):
            verdict, worth = GridCell("No legal hand", "quiet words"), GridCell("")
        cells = [verdict, GridCell(number_text(row["cost"])), _amount(round(row["fair_cost"], 1)), worth]
        if has_rivals:
            rivals = [compiled.names.of("traits", card) for card in row["dominated_by"]]
            cells.append(GridCell(first_of_many(rivals), "words"))
        rows.append((_card_name(compiled, row), cells))
    caption = "Worth is in percentage points of the chance of success."
    if has_rivals:
        caption += " A card is outdone by one that costs no more and does at least as much in every action."
    if len(prices) > len(rows):
        caption += f" These are the first {len(rows)} of {len(prices)}."
    headings = ["Card", "Verdict", "Cost", "Fair cost", "Worth"]
    if has_rivals:
        headings.append("Outdone by")
    return ShadedGrid(headings, rows, caption=caption, look="records")


def cards(rules: Ruleset) -> Section | None:
    compiled = compiled_of(rules)
    if not (compiled.spec.traits and compiled.spec.actions):
        return None
    prices = price_traits(rules)
    remarks = [
        f"{compiled.names.of('traits', row['card'])}: {row['sentence']}" if row["card"] else row["sentence"]
        for row in lint_deck(rules).to_dict("records")
    ]
    blocks: list[tuple[str, object]] = [
        ("grid", _card_grid(compiled, prices)),
        ("listings", {"Notes on the deck": remarks} if remarks else {}),
    ]
    if prices["worth"].notna().any():
        caption = "Cards below the line are bargains, and those above it are dear."
        drawn = picture(Drawing(partial(plots.prices, prices), WIDE, 5.2), "Cost against worth", caption)
        blocks.insert(0, ("figure", drawn))
    if prices.attrs.get("note"):
        blocks.append(("footnote", prices.attrs["note"]))
    guide = (
        "A card's worth is how much it adds to the chance of success, averaged over the actions. Its fair cost is "
        "what that worth costs elsewhere in the deck."
    )
    bargains, dear = (
        [_card_name(compiled, row) for row in prices[prices[verdict]].to_dict("records")]
        for verdict in ("underpriced", "overpriced")
    )
    concerns = _mispriced(bargains, dear)
    return Section(
        "Cards",
        guide,
        blocks,
        concerns=concerns,
        all_clear="" if concerns or prices["worth"].isna().all() else "No card is mispriced.",
        basis=["A card counts only for the chances that it changes, and not for what it adds to the story."],
    )


def _item_grid(prices: pd.DataFrame, judged: pd.DataFrame) -> ShadedGrid:
    """The items that are furthest from their fair price come first."""
    names, labels = prices.attrs["names"], prices.attrs["labels"]
    ratio = judged["price"] / judged["fair_price"]
    gap = ratio.where(ratio >= 1, 1 / ratio)
    ordered = judged.assign(is_fair=judged["verdict"] == "fair", gap=gap)
    ordered = ordered.sort_values(["is_fair", "gap"], ascending=[True, False]).head(_MOST_ITEMS)
    rows = [
        (
            names[row["item"]],
            [
                _VERDICTS[row["verdict"]],
                GridCell(number_text(row["price"])),
                _amount(row["fair_price"]),
                GridCell(f"{figure_text(row['gain'])} {labels.get(row['stat'], row['stat'])}", "words"),
                GridCell(joined(names[item] for item in row["dominated_by"]), "words"),
            ],
        )
        for row in ordered.to_dict("records")
    ]
    caption = "An item is outdone by a cheaper one that does as much for everyone."
    if len(judged) > len(rows):
        caption += (
            f" Of {len(judged)} items with a verdict, these {len(rows)} are furthest from their fair price."
        )
    return ShadedGrid(
        ["Item", "Verdict", "Price", "Fair price", "Gain", "Outdone by"], rows, "", caption, "records"
    )


def items(rules: Ruleset) -> Section | None:
    if not any(item.entry.price for item in compiled_of(rules).items.values()):
        return None
    guide = "An item's gain is what it adds to a stat. Its fair price is what items of its kind charge for such a gain."
    try:
        prices = price_items(rules)
    except BuildError as problem:
        # A shop of potions and rope is no fault of the rules, and so is no cause for a warning.
        return Section("Item prices", f"{guide} None could be judged here.", [("footnote", str(problem))])
    judged = prices[prices["verdict"].isin(list(_VERDICTS))]
    counts = Counter(prices["verdict"])
    unjudged = [f"{counts[verdict]} {why}" for verdict, why in _WHY_UNJUDGED.items() if counts[verdict]]
    # The note's other lines are about the table's columns, by their names in Python.
    notes = prices.attrs["note"].splitlines()[:1]
    if prices.attrs["rates"] and any(prices.attrs["rates"].values()):
        notes.append("Where an item changes several stats, its gain counts the others too.")
    if unjudged:
        notes.append(f"Of the items with no verdict, {joined(unjudged)}.")
    blocks: list[tuple[str, object]] = [("footnote", " ".join(notes))]
    if len(judged):
        blocks.insert(0, ("grid", _item_grid(prices, judged)))
    bargains, dear = (
        [prices.attrs["names"][item] for item in judged.loc[judged["verdict"] == verdict, "item"]]
        for verdict in ("underpriced", "overpriced")
    )
    concerns = _mispriced(bargains, dear)
    return Section(
        "Item prices",
        f"{guide} Of {counted(len(prices), 'item')} with a price, {len(judged) or 'none'} could be judged.",
        blocks,
        concerns=concerns,
        all_clear="No item that could be judged is mispriced." if len(judged) and not concerns else "",
    )
