"""The sections that judge: standings, goals, findings, card prices, and what has changed."""

from __future__ import annotations

import warnings
from functools import partial
from typing import Any

import pandas as pd

from rpglab import plots
from rpglab.analysis.changes.patch_notes import notes_on
from rpglab.analysis.deck import lint_deck, price_traits
from rpglab.analysis.findings.collecting import default_findings
from rpglab.analysis.findings.measuring import measure, without_luck
from rpglab.analysis.findings.standings import standings_table
from rpglab.analysis.findings.survey import Advice
from rpglab.analysis.findings.terms import terms_of
from rpglab.analysis.findings.verdicts import extremes, out_of_line, outclassings
from rpglab.analysis.goals.verdicts import Verdict, judge_goals
from rpglab.analysis.wording import levels_text
from rpglab.engine import CompiledRules, Ruleset, compiled_of
from rpglab.errors import RulesetWarning
from rpglab.plots.differences import figure_size
from rpglab.plots.ranks import standings_size
from rpglab.report.parts import WIDE, Section, Tile, picture
from rpglab.text import counted, joined, number_text

_KINDS = {
    "too_strong": "Too strong",
    "too_weak": "Too weak",
    "dominated_class": "Outdone classes",
    "strong_multiclass": "Strong mixes of classes",
    "strong_dip": "Strong dips",
    "sudden_spike": "Sudden spikes",
    "empty_levels": "Empty levels",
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
    tile = Tile(str(count), "rule changed" if count == 1 else "rules changed")
    return Section("What changed", guide, blocks, tile)


def standings(rules: Ruleset) -> Section | None:
    if len(rules.default_builds()) < 2:
        return None
    steady = without_luck(rules)
    measured = measure(steady, None)
    if not measured.measures:
        return None
    table = standings_table(measured)
    width, height = standings_size(table)
    drawn = picture(partial(plots.standings, table), (max(width, 6), height), "Each build against the median")
    found = sorted(out_of_line(measured), key=lambda finding: (finding.kind, -finding.size))
    verdicts = [finding.sentence for finding in found] + list(outclassings(measured, found))
    one, many = ("class", "classes") if measured.are_classes else ("build", "builds")
    listings = {"Verdicts": verdicts} if verdicts else {}
    listings["Strongest and weakest"] = list(extremes(measured))
    mean = ", as its mean over some levels" if compiled_of(rules).classes.top_level() > 1 else ""
    guide = (
        f"Who is strong and who is weak. A cell is one number of one {one}{mean}. Blue is stronger than the median "
        "and orange weaker, and the best is in bold."
    )
    if not found:
        guide += f" In these stats, no {one} is far enough from the others to be too strong or too weak."
    terms = terms_of(measured) + ([] if steady is rules else ["Rolled stats count as their means."])
    count = len({finding.build for finding in found})
    tile = Tile(
        str(count), f"{one if count == 1 else many} too strong or too weak", "bad" if count else "good"
    )
    return Section(
        "Standings", guide, [("figure", drawn), ("listings", listings), ("footnote", " ".join(terms))], tile
    )


def _goal_card(compiled: CompiledRules, goal: str, verdict: Verdict) -> dict[str, object]:
    levels = verdict.failing or verdict.rows["level"]
    return {
        "verdict": verdict,
        "formula": compiled.spec.goals[goal].require if goal in compiled.spec.goals else "",
        "where": f"at {levels_text(levels)}" if compiled.classes.top_level() > 1 else "",
        "levels": verdict.rows.to_dict("records") if len(verdict.rows) > 1 else [],
    }


def goals(rules: Ruleset) -> Section:
    compiled = compiled_of(rules)
    found, faults, _ = judge_goals(rules)
    guide = "A goal is a condition that the designer says a balanced game must meet. "
    if not found and not faults:
        return Section("Goals", guide + "This ruleset states none.")
    for fault in faults.values():
        message = f"The report lacks a verdict on the goal {fault.name}. {fault.message}"
        warnings.warn(message, RulesetWarning, stacklevel=2)
    failing_first = sorted(found, key=lambda goal: not found[goal].failing)
    goal_cards = [_goal_card(compiled, goal, found[goal]) for goal in failing_first]
    met = sum(not verdict.failing for verdict in found.values())
    if compiled.classes.top_level() > 1:
        guide += "Each bar has a cell for each level tested, striped where the goal fails. "
    guide += "The figures are those of the worst miss or, where a goal is met, of the narrowest pass."
    count = len(found) + len(faults)
    tile = Tile(f"{met} of {count}", "goals met", "good" if met == count else "bad")
    return Section("Goals", guide, [("faulty_goals", list(faults.values())), ("goals", goal_cards)], tile)


def findings(rules: Ruleset) -> Section | None:
    found, sentences = default_findings(rules)
    # The standings have named the builds that are too strong or too weak.
    if not rules.classes and all(finding.kind in ("too_strong", "too_weak") for finding in found):
        return None
    kinds: dict[str, list[str]] = {}
    for finding in found:
        kinds.setdefault(_KINDS[finding.kind], []).append(finding.sentence)
    guide = "A search for classes that are too strong, too weak or outdone, strong mixes of classes, sudden spikes "
    guide += "and empty levels. "
    guide += "Each finding is a place to look, and may be just as intended." if kinds else "It found none."
    note = " ".join(sentence for sentence in sentences if not isinstance(sentence, Advice))
    tile = Tile(str(len(found)), "finding" if len(found) == 1 else "findings")
    return Section("Findings", guide, [("listings", kinds), ("footnote", note)], tile)


def _card_listings(rules: Ruleset, prices: pd.DataFrame) -> dict[str, list[str]]:
    """The sentences about the deck, under those headings that have any."""
    compiled = compiled_of(rules)
    name_of = partial(compiled.names.of, "traits")

    def subject(row: dict[Any, Any]) -> str:
        name = name_of(row["card"])
        return f"Rank {row['rank']} of {name}" if compiled.cards[row["card"]].ranks > 1 else name

    def price_sentences(cards: pd.DataFrame) -> list[str]:
        return [
            f"{subject(row)} costs {number_text(row['cost'])}, "
            f"and its fair cost is {number_text(round(row['fair_cost'], 1))}."
            for row in cards.to_dict("records")
        ]

    listings = {
        "Bargains": price_sentences(prices[prices["underpriced"]]),
        "Too dear": price_sentences(prices[prices["overpriced"]]),
        "Outdone by another card": [
            f"{subject(row)} is outdone by {joined(map(name_of, row['dominated_by']), 'and by')}."
            for row in prices.to_dict("records")
            if row["dominated_by"]
        ],
        "Notes on the deck": [
            f"{name_of(row['card'])}: {row['sentence']}" if row["card"] else row["sentence"]
            for row in lint_deck(rules).to_dict("records")
        ],
    }
    return {heading: sentences for heading, sentences in listings.items() if sentences}


def cards(rules: Ruleset) -> Section | None:
    spec = compiled_of(rules).spec
    if not (spec.traits and spec.actions):
        return None
    prices = price_traits(rules)
    blocks: list[tuple[str, object]] = [("listings", _card_listings(rules, prices))]
    if prices["worth"].notna().any():
        blocks.insert(0, ("figure", picture(partial(plots.prices, prices), (WIDE, 5.4), "Card prices")))
    if prices.attrs.get("note"):
        blocks.append(("footnote", prices.attrs["note"]))
    guide = (
        "A card's worth is how much it adds to the chance of success, averaged over the actions. In a fairly "
        "priced deck cost rises in step with worth, so the cards far from the line are the ones to look at."
    )
    mispriced = int((prices["underpriced"] | prices["overpriced"]).sum())
    tile = Tile(
        str(mispriced), f"of {counted(len(prices), 'card rank' if 'rank' in prices else 'card')} mispriced"
    )
    return Section("Card prices", guide, blocks, tile)
