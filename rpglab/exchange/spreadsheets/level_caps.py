"""Fits the last level of a ruleset, and of each class, to all the tables that have been imported."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence

from rpglab.exchange.spreadsheets.kinds.experience import EXPERIENCE_TABLE
from rpglab.exchange.spreadsheets.sync.records import made_by
from rpglab.exchange.spreadsheets.target import Import
from rpglab.schema.models.imports import ImportRecord
from rpglab.schema.models.ruleset import Settings
from rpglab.text import joined


def _last_levels(records: Sequence[ImportRecord]) -> dict[str, int]:
    """By class, where its table ends. Of several tables, the latest counts."""
    return {name: last for record in records for name, last in record.levels.items() if last}


def _fit_ruleset(into: Import, records: Sequence[ImportRecord]) -> int:
    """Sets `settings.max_level` where the tables may decide it, and gives the level at which the ruleset stops."""
    stated = into.get("settings", "max_level")
    top = int(stated or Settings().max_level)
    last_levels = _last_levels(records)
    roots = {name for name, entry in into.entries("classes").items() if not entry.get("parent")}
    imported = set(made_by(records, "classes"))
    has_open_levels = bool(roots - set(last_levels))
    curves = [record for record in records if EXPERIENCE_TABLE in made_by([record], "tables")]
    if last_levels:
        # An experience table says where the game ends only if no class table does.
        records = [record for record in records if record not in curves]
    can_set_top = stated is None and last_levels and roots <= imported
    first_tables = [record for record in records if record.began]
    highest = max((record.top_level for record in records), default=0)
    if first_tables:
        # Classes with no table have no last level, so only a class table can end them early.
        has_end = _last_levels(first_tables) or any(record.began for record in curves)
        is_open = has_open_levels and roots & imported and not has_end
        top = max(top if is_open else 1, *(record.top_level for record in first_tables))
    elif can_set_top:
        top = highest
    # With other classes about, more levels would take them where their rules were never meant to go.
    if highest > top and not has_open_levels:
        top = highest
        earlier = into.compiled.settings.max_level
        if earlier < top and not into.is_new:
            into.warnings.add(f"`settings.max_level` is raised from {earlier} to {top}, to fit the tables.")
    if top != (stated or Settings().max_level) or can_set_top:
        into.put(("settings", "max_level"), top)
    return top


def _check_experience_table(into: Import, top: int) -> None:
    rows = into.get("tables", EXPERIENCE_TABLE, "rows")
    if rows and len(rows) < top and into.get("settings", "exp_curve") == f"{EXPERIENCE_TABLE}(level)":
        into.problems.add(
            f"The experience table ends at level {len(rows)}, and the ruleset goes on to {top}. "
            f"Add the missing rows{'' if into.is_new else ', or lower `settings.max_level` first'}."
        )


def fit_level_caps(into: Import, records: Sequence[ImportRecord], just_read: Collection[str]) -> None:
    """Ends each class where its table does, and warns of rows that lie beyond a cap.

    Args:
        into: The rules with all the tables in them.
        records: Of every table that has been imported, now or earlier.
        just_read: The classes of this import, which are the only ones to warn of.
    """
    top = _fit_ruleset(into, records)
    _check_experience_table(into, top)
    imported = set(made_by(records, "classes"))
    last_levels = _last_levels(records)
    # The designer may have raised a cap by hand, and that will stand.
    reach = max(top, into.compiled.settings.max_level if into.compiled.spec.imports else 0)
    # By a cap and the key that sets it, the classes whose tables go further.
    cut_short: dict[tuple[int, str], list[str]] = defaultdict(list)
    for name, last in last_levels.items():
        entry = into.get("classes", name)
        if entry is None:
            continue
        own_cap = int(entry.get("max_level") or into.get("class_rules", "multi", "max_level") or 0)
        if last < min(own_cap or top, top) and not entry.get("parent"):
            into.put(("classes", name, "max_level"), last)
            if name in just_read and name not in imported:
                into.warnings.add(f"The table of `{name}` ends at level {last}, so now the class does too.")
        elif name in just_read:
            is_own = 0 < own_cap <= reach
            cap, key = (own_cap, f"classes.{name}.max_level") if is_own else (reach, "settings.max_level")
            if last > cap:
                cut_short[cap, key].append(name)
    for (cap, key), names in cut_short.items():
        last = max(last_levels[name] for name in names)
        into.warnings.add(
            f"The rows for {joined(f'`{name}`' for name in names)} go to level {last}, and the ruleset stops at "
            f"{cap}. To use them all, raise `{key}` to {last}."
        )
