"""What `check` found, summed up for each goal."""

from __future__ import annotations

from typing import NamedTuple

import pandas as pd

from rpglab.engine import Ruleset, compiled_of
from rpglab.text import titled


class Verdict(NamedTuple):
    name: str
    description: str
    # The goal's rows of `check`.
    rows: pd.DataFrame
    failing: frozenset[int]
    # The worst miss or the narrowest pass, in words; and all who are to blame.
    worst: str
    blame: str


def _verdict(rules: Ruleset, goal: str, rows: pd.DataFrame) -> Verdict:
    compiled, missed = compiled_of(rules), rows[~rows["passed"]]
    entry = compiled.spec.goals.get(goal)
    name = compiled.names.of("goals", goal) if entry else titled(goal)
    description = (
        compiled.names.translated(entry.description) if entry else "Every named build keeps to the rules."
    )
    worst = ""
    for case in (rows if missed.empty else missed).nsmallest(1, "margin").to_dict("records"):
        who = f"{case['blame']}: " * (entry is None)
        lead = "Closest" if missed.empty else "Worst"
        where = f" at level {case['level']}" * (compiled.settings.max_level > 1)
        worst = f"{lead}{where}: {who}{case['figures'].rstrip('.')}." if case["figures"] else ""
    blamed = (name for names in missed["blame"] for name in names.split("; ") if name)
    names = dict.fromkeys("others" if name.startswith("and ") else name for name in blamed)
    blame = "; ".join(sorted(names, key=lambda name: name == "others"))
    return Verdict(name, description, rows, frozenset(missed["level"].tolist()), worst, blame)


def verdicts(rules: Ruleset, result: pd.DataFrame) -> dict[str, Verdict]:
    """By goal, from what `check` gives."""
    return {str(goal): _verdict(rules, str(goal), rows) for goal, rows in result.groupby("goal", sort=False)}
