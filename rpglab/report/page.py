"""Puts the sections together as one HTML file that needs nothing else."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

from rpglab.engine import Ruleset, compiled_of
from rpglab.errors import Error, RulesetWarning
from rpglab.markup import rendered
from rpglab.report import balance, builds
from rpglab.report.parts import Section
from rpglab.schema.readers.files import file_path, write_atomically
from rpglab.schema.saving.paths import files_from_outside
from rpglab.text import counted

# In the page's order. Each gives None for a game that has nothing of its kind.
_SECTIONS: dict[str, Callable[[Ruleset], Section | None]] = {
    "Standings": balance.standings,
    "Goals": balance.goals,
    "Curves": builds.curves,
    "Findings": balance.findings,
    "Card prices": balance.cards,
    "Odds": builds.odds,
    "Features": builds.features,
    "All the numbers": builds.sheets,
}


def _section(title: str, make: Callable[[Ruleset], Section | None], rules: Ruleset) -> Section | None:
    """A section that is refused says why, on the page and to its author, and the others still appear."""
    try:
        return make(rules)
    except Error as problem:
        warnings.warn(f"The report lacks the section {title}. {problem}", RulesetWarning, stacklevel=2)
        return Section(title, "This could not be worked out.", [("problem", str(problem))])


def _facts(rules: Ruleset) -> list[str]:
    """How much of each thing the game has, for the line under the title."""
    compiled = compiled_of(rules)
    kinds = (
        (rules.classes, "class", "classes"),
        (compiled.spec.traits, "card", "cards"),
        (compiled.spec.actions, "action", "actions"),
        (compiled.spec.abilities, "ability", "abilities"),
        (compiled.spec.stats, "stat", "stats"),
    )
    facts = [counted(len(ids), noun, plural) for ids, noun, plural in kinds if ids]
    if rules.classes:
        facts.append(counted(compiled.classes.top_level(), "level"))
    return facts


def _outside_notice(*rulesets: Ruleset | None) -> str:
    """A page is made to be shared, so its author must learn of anything private that a ruleset may have drawn in."""
    files = [file for rules in rulesets if rules for file in files_from_outside(compiled_of(rules).document)]
    if not files:
        return ""
    notice = f"This report draws on files outside the ruleset's folder: {', '.join(dict.fromkeys(files))}."
    warnings.warn(f"{notice} Check that they may be shared.", RulesetWarning, stacklevel=3)
    return notice


def report_html(rules: Ruleset, against: Ruleset | None = None) -> str:
    """The whole page. With `against`, it opens with what has changed since that ruleset."""
    makers = _SECTIONS
    if against:
        makers = {"What changed": partial(balance.changes, against), **_SECTIONS}
    made = [_section(title, make, rules) for title, make in makers.items()]
    sections = [section for section in made if section]
    return rendered(
        "report.html",
        rules=rules,
        facts=_facts(rules),
        notice=_outside_notice(rules, against),
        sections=sections,
        version=version("rpglab"),
    )


def page_path(file: str | os.PathLike[str], example: str) -> Path:
    """Where a page can be written."""
    path = file_path(file, example)
    if path.suffix.lower() not in (".html", ".htm"):
        raise Error(f"A report is a web page, so `{path.name}` must end in .html.")
    if not path.parent.is_dir():
        raise Error(f"There is no folder {path.parent}. Make it, or choose another place.")
    return path


def write_report(rules: Ruleset, file: str | os.PathLike[str], *, against: Ruleset | None = None) -> Path:
    """Write the page to a file, and say where it is."""
    path = page_path(file, "report.html")
    write_atomically(path, report_html(rules, against))
    return path
