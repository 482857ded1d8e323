"""Finds the plugins that are on and that touch fights. Their files are read as text, and never run."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from rpglab.errors import Error
from rpglab.schema.readers.files import read_bytes, read_source_text
from rpglab.schema.readers.nodes import strict_json
from rpglab.schema.readers.rpg_maker.folders import inside

# A plugin that changes a fight's numbers has to reach into one of the engine's classes that work them out.
_BATTLE_CODE = re.compile(
    rb"\b(?:Game_(?:Action|Battler|BattlerBase|Enemy|Troop)(?:\.prototype|\[)|BattleManager(?:\.\w+\s*=[^=]|\[)"
    rb"|Game_Actor\.prototype\.(?:param|[xs]param|expForLevel|maxLevel|traitObjects|equipSlots|skills))"
)
# For a plugin whose own file is not at hand.
_BATTLE_WORDS = re.compile(
    r"(?i)battle|combat|damage|skill|element|param|passive|buff|states?(?:core|\b)|enem(?:y|ies)|critical|counter"
    r"|accuracy|lifesteal|equip|[acs]tb\b|戦闘|バトル|ダメージ|スキル|ステート|战斗|전투"
)
_UNREADABLE = "js/plugins.js cannot be read, so any plugin may be on"


def _plugin_list(path: Path, assumed_encoding: str | None) -> Any:
    """The file is one assignment of a JSON list, after some comments."""
    text = read_source_text(path, assumed_encoding)
    start = re.search(r"\$plugins\s*=\s*", text)
    return json.JSONDecoder().raw_decode(strict_json(text[start.end() :]).lstrip())[0] if start else None


def _touches_fights(plugin: dict[str, Any], scripts: Path) -> bool:
    source = inside(scripts, "plugins", *f"{plugin.get('name')}.js".split("/"))
    try:
        if source:
            return bool(_BATTLE_CODE.search(read_bytes(source)))
    except Error:
        pass
    return bool(_BATTLE_WORDS.search(f"{plugin.get('name')} {plugin.get('description')}"))


def battle_plugins(game: Path, assumed_encoding: str | None) -> list[str]:
    """Their names, given the folder that holds `data` and `js`."""
    path = inside(game, "js", "plugins.js")
    if path is None:
        return []
    try:
        plugins = _plugin_list(path, assumed_encoding)
    except (Error, ValueError, RecursionError):
        plugins = None
    if not (isinstance(plugins, list) and all(isinstance(plugin, dict) for plugin in plugins)):
        return [_UNREADABLE]
    return [
        str(each.get("name")) for each in plugins if each.get("status") and _touches_fights(each, path.parent)
    ]
