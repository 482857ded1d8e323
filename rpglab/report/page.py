"""Puts the sections together as one HTML file that needs nothing else."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

from tqdm import tqdm

from rpglab.engine import Ruleset, compiled_of, load
from rpglab.errors import Error, RulesetWarning
from rpglab.executors import QUIET_SECONDS
from rpglab.markup import rendered
from rpglab.report import balance, best_builds, builds, changes, curves, fights, prices
from rpglab.report.parts import Section
from rpglab.schema.readers.files import file_path, write_atomically
from rpglab.schema.readers.layers import RulesetSource
from rpglab.schema.saving.paths import files_from_outside
from rpglab.text import counted

# In the page's order. Each gives None for a game that has nothing of its kind.
_SECTIONS: dict[str, Callable[[Ruleset], Section | None]] = {
    "Standings": balance.standings,
    "Goals": balance.goals,
    "Findings": balance.findings,
    "Curves": curves.curves,
    "Fights": fights.encounters,
    "A day's damage": fights.days,
    "Strongest builds": best_builds.strongest_builds,
    "Cards": prices.cards,
    "Item prices": prices.items,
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
        reason = "This could not be worked out."
        return Section(title, reason, [("problem", str(problem))], concerns=[reason])


def _facts(rules: Ruleset) -> list[str]:
    """How much of each thing the game has, for the line under the title."""
    compiled = compiled_of(rules)
    kinds = (
        (rules.classes, "class", "classes"),
        (compiled.spec.traits, "card", "cards"),
        (compiled.spec.actions, "action", "actions"),
        (compiled.spec.abilities, "ability", "abilities"),
        (compiled.spec.encounters, "encounter", "encounters"),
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
    """The whole page. With `against`, what has changed since that ruleset follows the verdict."""
    makers = _SECTIONS
    if against:
        makers = {"What changed": partial(changes.changes, against), **_SECTIONS}
    with tqdm(
        makers.items(), "Writing the report", leave=False, unit=" sections", delay=QUIET_SECONDS
    ) as progress:
        made = [_section(title, make, rules) for title, make in progress]
    sections = [section for section in made if section]
    return rendered(
        "report.html",
        rules=rules,
        facts=_facts(rules),
        notice=_outside_notice(rules, against),
        verdict=[sentence for section in sections for sentence in section.verdict],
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


def _ruleset(given: Ruleset | RulesetSource) -> Ruleset:
    return given if isinstance(given, Ruleset) else load(given)


def write_report(
    rules: Ruleset | RulesetSource,
    file: str | os.PathLike[str],
    *,
    against: Ruleset | RulesetSource | None = None,
) -> Path:
    """Write one web page about a game's balance, for people who run nothing.

    It opens with the verdict: who is strong, who is weak, and what to look at first. The standings, goals, findings,
    curves, fights, strongest builds and prices follow, as far as the game has them. The page is one file with no
    scripts. A large game takes up to a minute, and shows a progress bar. See docs/report.md.

    Args:
        rules: The ruleset, or anything that `load` takes, such as a file or the name of a bundled game.
        file: A name that ends in .html. A file of that name is replaced.
        against: An earlier ruleset, given in the same way. What has changed since then follows the verdict.

    Returns:
        The whole path of the file.

    Raises:
        Error: If a ruleset cannot be loaded, or the file cannot be written. A section that cannot be worked out says
            why, on the page and in a `RulesetWarning`, and the others still appear.

    Example:
        >>> import pathlib, tempfile
        >>> import rpglab
        >>> game = {
        ...     "settings": {"max_level": 1},
        ...     "stats": {"hp": "class.hp"},
        ...     "classes": {"guard": {"values": {"hp": 12}}, "scout": {"values": {"hp": 8}}},
        ... }
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     page = rpglab.write_report(game, pathlib.Path(folder, "report.html"))
        ...     "Guard is the strongest" in page.read_text(encoding="utf-8")
        True
    """
    path = page_path(file, "report.html")
    write_atomically(path, report_html(_ruleset(rules), None if against is None else _ruleset(against)))
    return path
