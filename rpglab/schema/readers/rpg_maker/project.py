"""The steps from a project's folder to a layer. The engine's own rules are in `rules/`."""

from __future__ import annotations

from typing import Any

from rpglab.schema.readers.layers import RULES, Layer, located
from rpglab.schema.readers.parsing import packaged_data
from rpglab.schema.readers.rpg_maker.database import Database
from rpglab.schema.readers.rpg_maker.draft import ProjectDraft
from rpglab.schema.readers.rpg_maker.foes import add_enemies, add_troops
from rpglab.schema.readers.rpg_maker.folders import ProjectFolder
from rpglab.schema.readers.rpg_maker.heroes import add_actors, add_classes, add_gear
from rpglab.schema.readers.rpg_maker.plugins import battle_plugins
from rpglab.schema.readers.rpg_maker.records import PARAMETERS
from rpglab.schema.readers.rpg_maker.skills import SkillBook
from rpglab.schema.readers.rpg_maker.states import add_states
from rpglab.schema.readers.shapes import Speller
from rpglab.text import encodable

# The stats whose names the editor's Terms page gives, in its order.
_TERMS = (*PARAMETERS, "hit", "eva")


def _laid_over(below: Any, above: Any) -> Any:
    """Unlike `merge.merged`, this takes data that is not yet in the one spelling, and deletes nothing."""
    if not (isinstance(below, dict) and isinstance(above, dict)):
        return above
    return below | {key: _laid_over(below.get(key), value) for key, value in above.items()}


def _add_names(draft: ProjectDraft) -> None:
    system = draft.database.system
    if system.game_title.strip():
        draft.data["name"] = encodable(system.game_title).strip()
    for stat, term in zip(_TERMS, system.terms.params, strict=False):
        if term and term.strip():
            draft.data["stats"][stat] = {"name": encodable(term).strip()}


def _add_descriptions(draft: ProjectDraft) -> None:
    for owner in draft.database.everything():
        left_out = [*draft.omissions.of(owner), *draft.omissions.note_tags(owner)]
        sentences = [owner.record.description, f"Not modelled: {'; '.join(left_out)}." if left_out else ""]
        description = encodable(" ".join(sentences)).strip()
        if description and owner in draft.made:
            draft.made[owner]["description"] = description


def read_project(folder: ProjectFolder, assumed_encoding: str | None) -> Layer:
    """All that a project says about the rules, with one warning about whatever is left out."""
    database = Database(folder, assumed_encoding)
    draft = ProjectDraft(database)
    if database.system.battle_system:
        draft.omissions.general.append("The time progress battle system. Fights here go turn by turn.")
    draft.omissions.plugins = battle_plugins(folder.data.parent, assumed_encoding)
    _add_names(draft)
    skills = SkillBook(draft)
    add_classes(draft, skills)
    add_gear(draft, skills)
    add_actors(draft, skills)
    add_enemies(draft, skills)
    add_troops(draft)
    add_states(draft)
    _add_descriptions(draft)

    engine_rules = _laid_over(
        packaged_data(__package__, "rules/common.yaml"),
        packaged_data(__package__, "rules/mz.yaml" if database.is_mz else "rules/mv.yaml"),
    )
    speller = Speller()
    data = speller.spell(_laid_over(engine_rules, draft.data), RULES)
    problems = tuple(located(draft.places, *problem) for problem in speller.problems)
    warnings = draft.omissions.warnings(data.get("name", folder.named.name))
    return Layer(data, draft.places, problems, warnings, folder.named)
