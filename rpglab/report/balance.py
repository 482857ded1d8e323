"""The sections that judge the classes: standings, goals and findings."""

from __future__ import annotations

import warnings
from itertools import zip_longest

import numpy as np
import pandas as pd

from rpglab.analysis.findings.collecting import default_findings
from rpglab.analysis.findings.measuring import Measured, measure, without_luck
from rpglab.analysis.findings.standings import standings_table
from rpglab.analysis.findings.strength import LACKED_BY
from rpglab.analysis.findings.summary import figure_text, verdict_sentences
from rpglab.analysis.findings.survey import Advice, Finding
from rpglab.analysis.findings.terms import features_without_numbers, terms_of
from rpglab.analysis.findings.verdicts import out_of_line, outclassings
from rpglab.analysis.goals.verdicts import Verdict, judge_goals
from rpglab.analysis.wording import levels_text
from rpglab.engine import CompiledRules, Ruleset, compiled_of
from rpglab.errors import RulesetWarning
from rpglab.report.parts import GridCell, Section, ShadedGrid
from rpglab.text import counted, first_of_many, joined

_KIND_TITLES = {
    "too_strong": "Too strong",
    "too_weak": "Too weak",
    "dominated_class": "Outdone classes",
    "strong_multiclass": "Strong mixes of classes",
    "strong_dip": "Strong dips",
    "sudden_spike": "Sudden spikes",
    "empty_levels": "Empty levels",
}
# A tint is deepest at so many times the median, or at its inverse. Chances seldom differ by large factors.
_DEEPEST, _DEEPEST_FOR_CHANCES = 2, 1.3
# A table of standings has so many builds from each of its ends, and leaves out those between.
_BUILDS_AT_AN_END = 12
# Of more goals that are met, only the names are given.
_MOST_MET_IN_FULL = 16


def _standing_cell(value: float, share: float, rank: int, *, is_chance: bool, is_lacked: bool) -> GridCell:
    text = figure_text(value, is_chance=is_chance)
    if is_lacked:
        return GridCell(text, "quiet")
    best = " best" if rank == 1 else ""
    if np.isnan(share):
        return GridCell(text, best)
    deepest = _DEEPEST_FOR_CHANCES if is_chance else _DEEPEST
    depth = abs(np.log(np.clip(share, 1 / deepest, deepest))) / np.log(deepest)
    return GridCell(text, ("good" if share > 1 else "bad") + best, depth)


def _standing_grid(measured: Measured, table: pd.DataFrame, place: int) -> ShadedGrid:
    """One stat, with the best build first."""
    judged = measured.measures[place]
    rows = table[table["stat"] == judged.query.name]
    bands = list(table["levels"].unique())
    share_without = (rows["value"] == 0).groupby(rows["levels"]).mean()
    cells = {
        (row["build"], row["levels"]): _standing_cell(
            row["value"],
            row["share"],
            row["rank"],
            is_chance=judged.is_chance,
            is_lacked=row["value"] == 0 and share_without[row["levels"]] >= LACKED_BY,
        )
        for row in rows.to_dict("records")
    }
    order = np.argsort(-judged.sign * measured.overall()[1][:, place], kind="stable")
    names = [measured.names[build] for build in order]
    has_levels = measured.compiled.classes.top_level() > 1
    ranked = [(name, [cells.get((name, band), GridCell("", "quiet")) for band in bands]) for name in names]
    between = len(ranked) - 2 * _BUILDS_AT_AN_END
    if between > 1:
        ranked[_BUILDS_AT_AN_END:-_BUILDS_AT_AN_END] = [
            (f"{between} others", [GridCell("⋮", "quiet")] * len(bands))
        ]
    return ShadedGrid(
        ["Levels", *(band.replace("-", "–") for band in bands)] if has_levels else [],
        ranked,
        judged.label + (" (lower is better)" if judged.sign < 0 else ""),
    )


def _basis(measured: Measured) -> list[str]:
    """What the verdict rests on, and what has no numbers yet."""
    labels = joined(each.label for each in measured.measures)
    who = (
        "each class alone, with its sample scores, gear and picks"
        if measured.are_classes
        else "the named builds"
    )
    sentences = [f"The verdict compares {who}, and goes only by {labels}."]
    if any(each.is_chance for each in measured.measures):
        sentences.append("The mean chance is that of success, averaged over the game's rolls.")
    if measured.is_guessed and not all(each.is_chance for each in measured.measures):
        sentences.append("The rules do not say which stats matter most, so that choice is a guess.")
    # The builds take turns, so that the examples are not all of one class.
    in_turns = zip_longest(*features_without_numbers(measured.builds).values())
    idle = list(dict.fromkeys(name for names in in_turns for name in names if name))
    if idle:
        if len(idle) == 1:
            lack = "One feature has no numbers yet and counts for nothing, so a build that has it"
        else:
            lack = f"{len(idle)} features have no numbers yet and count for nothing, so a build that has them"
        sentences.append(f"{lack} may be stronger than it looks: {first_of_many(idle)}.")
    return sentences


def standings(rules: Ruleset) -> Section | None:
    if len(rules.default_builds()) < 2:
        return None
    steady = without_luck(rules)
    measured = measure(steady, None)
    if not measured.measures:
        return None
    table = standings_table(measured)
    found = sorted(out_of_line(measured), key=lambda finding: (finding.kind, -finding.size))
    verdict = verdict_sentences(rules, table, pd.DataFrame(found, columns=list(Finding._fields)))
    grids = [_standing_grid(measured, table, place) for place in range(len(measured.measures))]
    # A game with classes lists the others among its findings.
    sentences = [
        *(finding.sentence for finding in found if not rules.classes),
        *outclassings(measured, found),
    ]
    idle = [
        f"{name}: {', '.join(names)}." for name, names in features_without_numbers(measured.builds).items()
    ]
    mean = ", as a mean over some levels" if compiled_of(rules).classes.top_level() > 1 else ""
    guide = (
        f"Each table ranks the {'classes' if measured.are_classes else 'builds'} in one stat{mean}. "
        "Blue is stronger than the median and orange weaker, and the best is in bold."
    )
    terms = terms_of(measured) + ([] if steady is rules else ["Rolled stats count as their means."])
    blocks: list[tuple[str, object]] = [
        ("grids", grids),
        ("listings", {"Out of line": sentences} if sentences else {}),
        ("footnote", " ".join(terms)),
    ]
    if idle:
        blocks.append(("folded", ("Features with no numbers yet", idle)))
    concerns = []
    for kind in ("too_strong", "too_weak"):
        names = [finding.build for finding in found if finding.kind == kind]
        if names:
            concerns.append(
                f"{first_of_many(names)} {'is' if len(names) == 1 else 'are'} {_KIND_TITLES[kind].lower()}."
            )
    return Section("Standings", guide, blocks, verdict=verdict, concerns=concerns, basis=_basis(measured))


def _where(compiled: CompiledRules, verdict: Verdict) -> str:
    levels = verdict.failing or verdict.rows["level"]
    return f" at {levels_text(levels)}" if compiled.classes.top_level() > 1 else ""


def _goal_card(compiled: CompiledRules, goal: str, verdict: Verdict) -> dict[str, object]:
    return {
        "verdict": verdict,
        "formula": compiled.spec.goals[goal].require if goal in compiled.spec.goals else "",
        "where": _where(compiled, verdict),
        "levels": verdict.rows.to_dict("records") if len(verdict.rows) > 1 else [],
    }


def goals(rules: Ruleset) -> Section:
    compiled = compiled_of(rules)
    found, faults, _ = judge_goals(rules)
    guide = "A goal is a condition that the designer says a balanced game must meet. "
    if not found and not faults:
        return Section(
            "Goals", guide + "This ruleset states none.", basis=["The rules state no goals to test."]
        )
    for fault in faults.values():
        message = f"The report lacks a verdict on the goal {fault.name}. {fault.message}"
        warnings.warn(message, RulesetWarning, stacklevel=2)
    failing = {goal: verdict for goal, verdict in found.items() if verdict.failing}
    met = {goal: verdict for goal, verdict in found.items() if not verdict.failing}
    count = len(found) + len(faults)
    guide += f"This game meets {len(met)} of {count}."
    if any(len(verdict.rows) > 1 for verdict in found.values()):
        guide += " A bar has a cell for each level tested, striped where the goal fails."
    in_full = failing | (met if len(met) <= _MOST_MET_IN_FULL else {})
    blocks: list[tuple[str, object]] = [
        ("faulty_goals", list(faults.values())),
        ("goals", [_goal_card(compiled, goal, verdict) for goal, verdict in in_full.items()]),
    ]
    if len(met) > _MOST_MET_IN_FULL:
        blocks.append(("listings", {"Met": [each.name + _where(compiled, each) for each in met.values()]}))
    concerns = [f"“{each.name}” fails{_where(compiled, each)}." for each in failing.values()]
    concerns += [f"“{fault.name}” could not be worked out." for fault in faults.values()]
    all_clear = "The one goal is met." if count == 1 else f"All {counted(count, 'goal')} are met."
    return Section("Goals", guide, blocks, concerns=concerns, all_clear="" if concerns else all_clear)


def findings(rules: Ruleset) -> Section | None:
    found, sentences = default_findings(rules)
    # The standings have named the builds that are too strong or too weak.
    if not rules.classes and all(finding.kind in ("too_strong", "too_weak") for finding in found):
        return None
    kinds: dict[str, list[str]] = {}
    for finding in found:
        kinds.setdefault(finding.kind, []).append(finding.sentence)
    guide = "A search for classes that are too strong, too weak or outdone, strong mixes of classes, sudden spikes "
    guide += "and empty levels. "
    if "strong_dip" in kinds:
        guide += "A dip is one or two levels of a second class. "
    guide += "Each finding is a place to look, and may be just as intended." if kinds else "It found none."
    note = " ".join(sentence for sentence in sentences if not isinstance(sentence, Advice))
    # The largest of each kind. A dip may only lift a class from a low start, so it yields to a mix that beats all.
    mixes = kinds.get("strong_multiclass") or kinds.get("strong_dip", [])
    concerns = mixes[:1] + kinds.get("dominated_class", [])[:1]
    listings = {_KIND_TITLES[kind]: own for kind, own in kinds.items()}
    return Section("Findings", guide, [("listings", listings), ("footnote", note)], concerns=concerns)
