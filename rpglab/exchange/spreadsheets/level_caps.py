"""Fits the last level of a ruleset, and of each class, to the tables that were imported."""

from __future__ import annotations

from collections import defaultdict

from rpglab.exchange.spreadsheets.imported_table import Import
from rpglab.text import joined


def _fit_ruleset(into: Import) -> int:
    """Sets `settings.max_level` where the tables may decide it, and gives the level at which the ruleset stops."""
    compiled = into.compiled
    top = compiled.settings.max_level
    is_unset = not compiled.classes.roots and compiled.document.get("settings.max_level") is None
    tables_decide = into.is_new and (into.top_level or not into.has_open_levels)
    # With other classes about, more levels would take them where their rules were never meant to go.
    all_have_tables = set(compiled.classes.roots) <= set(into.last_levels)
    if tables_decide or (is_unset and into.last_levels):
        top = into.top_level or 1
    elif into.top_level > top and all_have_tables:
        into.warnings.append(
            f"`settings.max_level` is raised from {top} to {into.top_level}, to fit the tables."
        )
        top = into.top_level
    else:
        return top
    into.changes["settings", "max_level"] = top
    return top


def fit_level_caps(into: Import) -> None:
    """Ends each class where its table does, and warns of rows that lie beyond a cap."""
    top = _fit_ruleset(into)
    classes = into.compiled.classes
    # By a cap and the key that sets it, the classes whose tables go further.
    cut_short: dict[tuple[int, str], list[str]] = defaultdict(list)
    for name, last in into.last_levels.items():
        entry = into.compiled.spec.classes.get(name)
        has_max_level = bool(entry and entry.max_level)
        is_capped = has_max_level or (entry and classes.cap(name))
        cap = classes.top_level(name) if is_capped else top
        if last < cap and not (entry and entry.parent):
            into.changes["classes", name, "max_level"] = last
            if entry:
                into.warnings.append(
                    f"The table of `{name}` ends at level {last}, so now the class does too."
                )
        elif last > cap:
            key = f"classes.{name}.max_level" if cap < top or has_max_level else "settings.max_level"
            cut_short[cap, key].append(name)
    for (cap, key), names in cut_short.items():
        last = max(into.last_levels[name] for name in names)
        into.warnings.append(
            f"The rows for {joined(f'`{name}`' for name in names)} go to level {last}, and the ruleset stops at "
            f"{cap}. To use them all, raise `{key}` to {last}."
        )
