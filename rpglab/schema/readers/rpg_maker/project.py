"""The steps from a project's folder to a layer. The engine's own rules are in `rules/`."""

from __future__ import annotations

from importlib.resources import files
from typing import Any

from rpglab.schema.readers.layers import RULES, Layer, located
from rpglab.schema.readers.parsing import parse_text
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

# The stats whose names the editor's Terms page gives, in its order.
_TERMS = (*PARAMETERS, "hit", "eva")


def _engine_rules(name: str) -> Any:
    return parse_text(files(__package__).joinpath("rules", name).read_text(encoding="utf-8"), name).data


def _laid_over(below: Any, above: Any) -> Any:
    if not (isinstance(below, dict) and isinstance(above, dict)):
        return above
    return below | {key: _laid_over(below.get(key), value) for key, value in above.items()}


def _whole_text(text: str) -> str:
    """Half of a character could never be written back."""
    return text.encode(errors="replace").decode().strip()


def _add_names(draft: ProjectDraft) -> None:
    system = draft.database.system
    if system.game_title.strip():
        draft.data["name"] = _whole_text(system.game_title)
    for stat, term in zip(_TERMS, system.terms.params, strict=False):
        if term and term.strip():
            draft.data["stats"][stat] = {"name": _whole_text(term)}


def _add_descriptions(draft: ProjectDraft) -> None:
    for owner in draft.database.everything():
        left_out = [*draft.omissions.of(owner), *draft.omissions.note_tags(owner)]
        sentences = [owner.record.description, f"Not modelled: {'; '.join(left_out)}." if left_out else ""]
        description = _whole_text(" ".join(sentences))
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

    data: dict[str, Any] = {}
    for part in (
        _engine_rules("common.yaml"),
        _engine_rules("mz.yaml" if database.is_mz else "mv.yaml"),
        draft.data,
    ):
        data = _laid_over(data, dict(part))
    speller = Speller()
    data = speller.spell(data, RULES)
    problems = tuple(located(draft.places, *problem) for problem in speller.problems)
    warnings = draft.omissions.warnings(data.get("name", folder.named.name))
    return Layer(data, draft.places, problems, warnings, folder.named)
