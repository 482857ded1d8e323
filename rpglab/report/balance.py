"""The sections that judge: goals, findings, card prices, and what has changed."""

from __future__ import annotations

import re
from functools import partial

from rpglab import plots
from rpglab.analysis.changes.patch_notes import notes_on
from rpglab.analysis.deck import lint_deck, price_traits
from rpglab.analysis.findings.collecting import findings as findings_of
from rpglab.analysis.goals.checking import check
from rpglab.analysis.goals.verdicts import verdicts
from rpglab.analysis.wording import levels_text
from rpglab.engine import Ruleset, compiled_of
from rpglab.plots.differences import figure_size
from rpglab.report.parts import WIDE, Section, Tile, picture
from rpglab.text import counted, joined, number_text, titled

_KINDS = {
    "dominated_class": "Outdone classes",
    "strong_multiclass": "Strong mixes of classes",
    "strong_dip": "Strong dips",
    "sudden_spike": "Sudden spikes",
}


def changes(old: Ruleset, rules: Ruleset) -> Section:
    notes = notes_on(old, rules)
    guide = f"How these rules differ from {'their earlier version' if old.name == rules.name else old.name}. "
    if not (notes.rules or notes.builds):
        return Section("What changed", guide + "Nothing has changed.", tile=Tile("0", "rules changed"))
    blocks: list[tuple[str, object]] = [("notes", notes)]
    if notes.frame.empty:
        guide += "No build's numbers change."
    else:
        guide += (
            "Each strip is one number of one build, level by level. Blue is a buff and orange a nerf, "
            "and the deeper the colour, the larger the change as a share of that number."
        )
        width, height = figure_size(notes.frame)
        draw = partial(plots.changes, notes.frame, title="Buffs and nerfs")
        drawn = picture(draw, (max(width, 6), height), "The changes, level by level")
        blocks.insert(0, ("figure", drawn))
    count = len(notes.rules)
    return Section("What changed", guide, blocks, Tile(str(count), f"rule{'s' * (count != 1)} changed"))


def goals(rules: Ruleset) -> Section:
    compiled, found = compiled_of(rules), verdicts(rules, check(rules))
    guide = "A goal is a condition that the designer says a balanced game must meet. "
    if not found:
        return Section("Goals", guide + "This ruleset states none.")
    has_levels = compiled.classes.top_level() > 1
    cards = [
        {
            "verdict": verdict,
            "formula": compiled.spec.goals[goal].require if goal in compiled.spec.goals else "",
            "where": f"at {levels_text(verdict.failing or verdict.rows['level'])}" * has_levels,
            "levels": verdict.rows.to_dict("records") if len(verdict.rows) > 1 else [],
        }
        for goal, verdict in sorted(found.items(), key=lambda entry: not entry[1].failing)
    ]
    met = sum(not verdict.failing for verdict in found.values())
    guide += "Each bar has a cell for each level tested, striped where the goal fails. " * has_levels
    guide += "The figures are those of the worst miss or, where a goal is met, of the narrowest pass."
    tile = Tile(f"{met} of {len(found)}", "goals met", "good" if met == len(found) else "bad")
    return Section("Goals", guide, [("goals", cards)], tile)


def findings(rules: Ruleset) -> Section | None:
    found = findings_of(rules)
    if found.empty and not rules.classes:
        return None
    kinds = {
        _KINDS.get(str(kind)) or titled(str(kind)): list(rows["sentence"])
        for kind, rows in found.groupby("kind", sort=False)
    }
    guide = "A search for outdone classes, strong mixes of classes, sudden spikes and empty levels. "
    guide += "Each finding is a place to look, and may be just as intended." if kinds else "It found none."
    # Advice on what to type is of no use to a reader of the page.
    sentences = re.split(r"(?<=\.)\s+", found.attrs["note"])
    note = " ".join(sentence for sentence in sentences if "`" not in sentence)
    tile = Tile(str(len(found)), "finding" if len(found) == 1 else "findings")
    return Section("Findings", guide, [("listings", kinds), ("footnote", note)], tile)


def cards(rules: Ruleset) -> Section | None:
    compiled = compiled_of(rules)
    if not (compiled.spec.traits and compiled.spec.actions):
        return None
    prices = price_traits(rules)
    name = partial(compiled.names.of, "traits")
    lists = {
        title: [
            f"{name(row['card'])} costs {number_text(row['cost'])}, "
            f"and its fair cost is {number_text(round(row['fair_cost'], 1))}."
            for row in prices[prices[column]].to_dict("records")
        ]
        for title, column in (("Bargains", "underpriced"), ("Too dear", "overpriced"))
    }
    lists["Outdone by another card"] = [
        f"{name(card)} is outdone by {joined(map(name, better), 'and by')}."
        for card, better in zip(prices["card"], prices["dominated_by"], strict=True)
        if better
    ]
    lists["Notes on the deck"] = list(lint_deck(rules)["sentence"])
    blocks: list[tuple[str, object]] = [
        ("listings", {title: lines for title, lines in lists.items() if lines})
    ]
    if prices["worth"].notna().any():
        blocks.insert(0, ("figure", picture(partial(plots.prices, prices), (WIDE, 5.4), "Card prices")))
    guide = (
        "A card's worth is how much it adds to the chance of success, averaged over the actions. In a fairly "
        "priced deck cost rises in step with worth, so the cards far from the line are the ones to look at."
    )
    off = int((prices["underpriced"] | prices["overpriced"]).sum())
    return Section(
        "Card prices", guide, blocks, Tile(str(off), f"of {counted(len(prices), 'card')} mispriced")
    )
