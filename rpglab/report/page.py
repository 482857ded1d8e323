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
from rpglab.text import counted

_SECTIONS: dict[str, Callable[[Ruleset], Section | None]] = {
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
    compiled = compiled_of(rules)
    counts = [
        counted(len(ids), noun, plural)
        for ids, noun, plural in (
            (rules.classes, "class", "classes"),
            (compiled.spec.traits, "card", None),
            (compiled.spec.actions, "action", None),
            (compiled.spec.abilities, "ability", "abilities"),
            (compiled.spec.stats, "stat", None),
        )
        if ids
    ]
    return counts + [counted(compiled.classes.top_level(), "level")] * bool(rules.classes)


def report_html(rules: Ruleset, against: Ruleset | None = None) -> str:
    makers = ({"What changed": partial(balance.changes, against)} if against else {}) | _SECTIONS
    sections = [section for title, make in makers.items() if (section := _section(title, make, rules))]
    return rendered(
        "report.html", rules=rules, facts=_facts(rules), sections=sections, version=version("rpglab")
    )


def write_report(rules: Ruleset, file: str | os.PathLike[str], *, against: Ruleset | None = None) -> Path:
    path = file_path(file, "report.html")
    if path.suffix.lower() not in (".html", ".htm"):
        raise Error(f"A report is a web page, so `{path.name}` must end in .html.")
    if not path.parent.is_dir():
        raise Error(f"There is no folder {path.parent}. Make it, or choose another place.")
    write_atomically(path, report_html(rules, against))
    return path
