"""The steps from a pack's folder to its layer."""

from __future__ import annotations

from pathlib import Path

from rpglab.errors import RulesetError
from rpglab.schema.readers.layers import Layer
from rpglab.schema.readers.packs.actions import add_actions, stats_read_by_actions
from rpglab.schema.readers.packs.battle import combat_section
from rpglab.schema.readers.packs.characters import action_ids, add_characters, take_sides
from rpglab.schema.readers.packs.entries import Pack
from rpglab.schema.readers.packs.folder import SHEET_KINDS, gather
from rpglab.schema.readers.packs.sheets import add_sheet_entries
from rpglab.schema.readers.packs.stat_sources import declare_stats, follow_engine_arithmetic, mark_rolled
from rpglab.schema.readers.shapes import folded
from rpglab.text import fold


def _require_rules(pack: Pack, folder: Path) -> None:
    if pack.remarks.problems or any(pack.entries[kind] for kind in SHEET_KINDS):
        return
    rulesets = [path.name for path in sorted(folder.glob("*.y*ml"))]
    fix = f"Name a file in it, such as {rulesets[0]}." if rulesets else "Name a pack's folder, or a file."
    raise RulesetError(
        f"The folder {folder.name} has no JSON file whose `Kind` is stat, archetype or item. {fix}"
        + pack.remarks.skipped_lines()
    )


def _actions_used(pack: Pack) -> set[str]:
    """The folded ids of the actions that some character has or some class learns."""
    used = [name for entry in pack.of_kind("character") for name in action_ids(entry)]
    for entry in pack.section("classes").values():
        used += [str(learned.get("action")) for learned in entry.get("learnings", ()) if learned]
    return set(map(fold, used))


def read_pack(folder: Path, assumed_encoding: str | None) -> Layer:
    """All that a pack's folder says about the rules. The faults of all its files are reported together."""
    pack = gather(folder, assumed_encoding)
    _require_rules(pack, folder)
    add_sheet_entries(pack)
    add_characters(pack)
    declare_stats(pack, stats_read_by_actions(pack))
    # This looks for `rand`, which the next step may give another name.
    mark_rolled(pack)
    follow_engine_arithmetic(pack)
    add_actions(pack, _actions_used(pack))
    take_sides(pack)
    combat = combat_section(pack.section("stats"))
    if combat:
        pack.data["combat"] = combat

    remarks = pack.remarks
    if remarks.skipped:
        remarks.warnings.insert(
            0, f"{folder.name}: These have no part in the rules here:{remarks.skipped_lines()}"
        )
    places = {folded(path): place for path, place in pack.places.items()}
    return Layer(
        dict(pack.data), places, tuple(remarks.problems), tuple(remarks.warnings), folder, is_pack=True
    )
