"""What a designer should look at before the players do, in a sentence each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from rpglab.analysis.columns import asked_columns
from rpglab.analysis.findings.measuring import without_luck
from rpglab.analysis.findings.multiclassing import multiclassing
from rpglab.analysis.findings.single_classes import dominated, empty_levels, spikes
from rpglab.analysis.findings.survey import Advice, Finding, Survey
from rpglab.analysis.findings.terms import terms_of
from rpglab.analysis.findings.verdicts import too_strong_or_weak
from rpglab.analysis.search.space import require_level, shared_character
from rpglab.engine import Ruleset, compiled_of, require_ruleset, resolve_choices
from rpglab.errors import Error
from rpglab.noted_frame import with_note
from rpglab.text import counted, joined

# By what the note calls each, should it be refused.
_SEARCHES = {
    "Classes that are too strong or too weak": too_strong_or_weak,
    "Dominated classes": dominated,
    "Multiclass builds and dips": multiclassing,
    "Sudden spikes": spikes,
    "Empty levels": empty_levels,
}
# The gravest kind first, each with how many are listed for one stat.
_KINDS = {
    "too_strong": np.inf,
    "too_weak": np.inf,
    "dominated_class": np.inf,
    "strong_multiclass": 1,
    "strong_dip": 2,
    "sudden_spike": 3,
    "empty_levels": 5,
}


def _checked_survey(
    rules: Ruleset,
    columns: str | Iterable[str] | None,
    level: int | None,
    max_classes: int | None,
    choices: dict[str, Any],
    focus: str | None = None,
) -> Survey:
    """The caller's own mistakes are refused here. Any later refusal is the ruleset's, and goes in the note."""
    require_ruleset("findings", rules)
    character = shared_character(choices, level, max_classes)
    steady = without_luck(rules)
    compiled = compiled_of(steady)
    resolve_choices(compiled, character)
    if character.level:
        require_level(compiled, character.level, compiled.classes.roots)
    survey = Survey(
        steady,
        asked_columns(compiled, columns),
        character.level,
        None if max_classes is None else int(max_classes),
        choices,
        character.stats,
        None if focus is None else compiled.names.index["classes"].find(focus),
    )
    if steady is not rules:
        survey.note("Rolled stats count as their means.")
    return survey


def _search_all(survey: Survey) -> list[Finding]:
    found: list[Finding] = []
    for subject, search in _SEARCHES.items():
        try:
            # As a list, so that a search that fails halfway adds nothing.
            found += list(search(survey))
        except Error as problem:
            survey.note(f"{subject} could not be looked at.", str(problem))
    if survey.compiled.spec.traits:
        survey.note(Advice("Cards were not looked at: use `price_traits` and `lint_deck`."))
    return found


def _listed_findings(survey: Survey) -> list[Finding]:
    """Run the searches, finish the note, and keep the largest findings of each kind and stat."""
    found = _search_all(survey)
    found.sort(key=lambda finding: (list(_KINDS).index(finding.kind), -finding.size))
    listed = []
    seen: Counter[tuple[str, str]] = Counter()
    for finding in found:
        seen[finding.kind, finding.stat] += 1
        if seen[finding.kind, finding.stat] <= _KINDS[finding.kind]:
            listed.append(finding)

    if survey.judged:
        opening = [f"Judged by {joined(query.label for query in survey.judged)}."]
        if survey.asked is None:
            opening.append(Advice("Name others with `columns`."))
        survey.note_lines.insert(0, tuple(opening))
    if survey.focus:
        title = survey.compiled.names.of("classes", survey.focus)
        survey.note(f"Only findings about {title}, or builds with it, are listed.")
    if len(listed) < len(found):
        survey.note(f"Not listed: {counted(len(found) - len(listed), 'smaller finding')} of the same kinds.")
    return listed


def surveyed_findings(rules: Ruleset) -> tuple[list[Finding], Survey]:
    """The rows of `findings(rules)`, with the survey that knows the builds behind them."""
    survey = _checked_survey(rules, columns=None, level=None, max_classes=None, choices={})
    return _listed_findings(survey), survey


def default_findings(rules: Ruleset) -> tuple[list[Finding], list[str]]:
    """The rows of `findings(rules)` and the sentences of its note, for those who lay them out in their own way."""
    listed, survey = surveyed_findings(rules)
    return listed, [sentence for line in survey.note_lines for sentence in line]


def findings(
    rules: Ruleset,
    *,
    columns: str | Iterable[str] | None = None,
    level: int | None = None,
    max_classes: int | None = None,
    focus: str | None = None,
    **choices: Any,
) -> pd.DataFrame:
    """Look for what a designer should see before the players do.

    The kinds of finding are `too_strong`, `too_weak`, `dominated_class`, `strong_multiclass`, `strong_dip`,
    `sudden_spike` and `empty_levels`; see docs/verdicts.md. Each is a place to look, and may be just as intended.
    All are measured from the default builds, so their numbers are those of `compare(rules)` and `standings`.

    Args:
        rules: The ruleset.
        columns: The stats or formulas to judge by. By default, up to six that bind or that goals read, made up to
            three with others that tell the builds apart. Domination is then judged on every stat of the sheet,
            and strength on those of `standings`.
        level: The level at which splits are searched, and up to which the rest is. By default, the top one.
        max_classes: The most classes in a split. By default, as many as keep the search quick.
        focus: A class. Only findings about it, or about builds with it, are listed.
        **choices: What every build is given, such as `stats=` or `people=`, as in `Ruleset.build`.

    Returns:
        A row for each finding, with its `kind`, `build`, `stat`, `level`, `size` and a `sentence`. The gravest kind
        comes first, and within it the largest `size`. That is the gap as a share of the larger value, or the share of
        levels that are empty. `attrs["note"]`, which shows under the table, says what was looked at and what could
        not be. `attrs["columns"]` lists what was judged by.

    Raises:
        Error: If a column, the level, the class or a choice does not fit the ruleset. A search that the ruleset
            itself makes impossible raises nothing, and is explained in the note.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({
        ...     "settings": {"max_level": 2},
        ...     "stats": {"hp": "6 + class.hp"},
        ...     "classes": {"guard": {"values": {"hp": "7 * classlevel"}}, "scout": {"values": {"hp": 2}}},
        ... })
        >>> rpglab.findings(rules)[["kind", "build", "stat", "level", "size"]]
                      kind  build stat  level  size
        0       too_strong  Guard   hp      2   0.6
        1         too_weak  Scout   hp      2   0.6
        2  dominated_class  Scout   hp      2   0.6
    """
    survey = _checked_survey(rules, columns, level, max_classes, choices, focus)
    table = pd.DataFrame(_listed_findings(survey), columns=list(Finding._fields))
    table = table.astype({"level": np.int64, "size": float})
    # If the builds cannot be measured, the note has said why already.
    with suppress(Error):
        if len(survey.builds) > 1:
            survey.note(*terms_of(survey.measured))
    note = "\n".join(" ".join(line) for line in survey.note_lines)
    return with_note(table, note, columns=[query.name for query in survey.judged])
