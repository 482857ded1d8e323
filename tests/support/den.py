"""A game with no dice, so that every fight in it can be followed by hand."""

import rpglab

DEN = {
    "stats": {
        "hp": {"default": 30, "binds": "health"},
        "mp": {"default": 4, "pool": True},
        "atk": 6,
        "speed": 9,
    },
    "combat": {"damage": "atk", "initiative": "speed"},
    "abilities": {"fire": {"cost": {"mp": 4}, "move": {"target": "foes", "damage": 7}}},
    "enemies": {"wolf": {"stats": {"hp": 12, "atk": 4, "speed": 1}}},
    "encounters": {"den": {"enemies": {"wolf": 2}}},
}


def den(edits=None, **abilities):
    """The game, with further abilities and any edits."""
    return rpglab.load(DEN).edit(
        {f"abilities.{name}": entry for name, entry in abilities.items()} | (edits or {})
    )
