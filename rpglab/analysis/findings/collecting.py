"""What a designer should look at before the players do, in a sentence each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from rpglab.analysis.findings.multiclassing import multiclassing
from rpglab.analysis.findings.single_classes import dominated, empty_levels, spikes
from rpglab.analysis.findings.survey import Finding, Survey
from rpglab.analysis.key_stats import sign_of
from rpglab.analysis.noted_frame import noted
from rpglab.analysis.search.space import require_level, shared_character
from rpglab.engine import Ruleset, compiled_of, queries, require_ruleset, resolve_choices
from rpglab.errors import BuildError, Error
from rpglab.text import counted, joined

_SEARCHES = {
    "Dominated classes": dominated,
    "Multiclass builds and dips": multiclassing,
    "Sudden spikes": spikes,
    "Empty levels": empty_levels,
}
# The gravest kind first, each with how many are listed for one stat.
_KINDS = {
    "dominated_class": np.inf,
    "strong_multiclass": 1,
    "strong_dip": 2,
    "sudden_spike": 3,
    "empty_levels": 5,
}


def _survey(
    rules: Ruleset,
    columns: str | Iterable[str] | None,
    level: int | None,
    max_classes: int | None,
    choices: dict[str, Any],
) -> Survey:
    """The caller's own mistakes are refused here. Any later refusal is the ruleset's, and goes in the note."""
    require_ruleset("findings", rules)
    character = shared_character(choices, level, max_classes)
    # One lucky draw would look like a spike.
    if rolled := [name for name, stat in compiled_of(rules).stats.items() if stat.entry.rolled]:
        rules = rules.edit({("stats", name, "rolled"): False for name in rolled})
    compiled = compiled_of(rules)
    resolve_choices(compiled, character)
    if character.level:
        require_level(compiled, character.level, compiled.classes.roots)
    asked = None if columns is None else queries(compiled, columns)
    if asked is not None and (not asked or not all(sign_of(compiled, query) for query in asked)):
        raise BuildError("`columns` takes stats or formulas to judge by. None may say `better: neither`.")
    return Survey(
        rules,
        asked,
        character.level,
        None if max_classes is None else int(max_classes),
        choices,
        ["Rolled stats count as their means."] * bool(rolled),
    )


def _found(survey: Survey) -> Iterator[Finding]:
    for subject, search in _SEARCHES.items():
        try:
            yield from list(search(survey))
        except Error as problem:
            survey.notes.append(f"{subject} could not be looked at. {problem}")
    if survey.compiled.spec.traits:
        survey.notes.append("Cards were not looked at: use `price_traits` and `lint_deck`.")


def findings(
    rules: Ruleset,
    *,
    columns: str | Iterable[str] | None = None,
    level: int | None = None,
    max_classes: int | None = None,
    **choices: Any,
) -> pd.DataFrame:
    """A row for each thing worth a look, with a `sentence`: the gravest `kind` first, then the largest `size`.

    The kinds are `dominated_class`, `strong_multiclass`, `strong_dip`, `sudden_spike` and `empty_levels`. `size`
    is the gap as a share of the larger value, or the share of levels that are empty. `columns` names the stats or
    formulas to judge by. Splits are searched at `level`, and the rest up to it. Choices such as `stats=` are
    given to every build. `attrs["note"]` says what was looked at, and what could not be.
    """
    survey = _survey(rules, columns, level, max_classes, choices)
    rows, seen = [], Counter[tuple[str, str]]()
    for finding in sorted(_found(survey), key=lambda f: (list(_KINDS).index(f.kind), -f.size)):
        seen[finding.kind, finding.stat] += 1
        if seen[finding.kind, finding.stat] <= _KINDS[finding.kind]:
            rows.append(finding)
    judged = survey.judged
    notes = [
        f"Judged by {joined(q.label for q in judged)}." + " Name others with `columns`." * (columns is None)
    ] * bool(judged)
    notes += survey.notes
    if lesser := seen.total() - len(rows):
        notes.append(f"Not listed: {counted(lesser, 'smaller finding')} of the same kinds.")
    table = pd.DataFrame(rows, columns=list(Finding._fields)).astype({"level": np.int64, "size": float})
    return noted(table, "\n".join(notes), columns=[query.name for query in judged])
