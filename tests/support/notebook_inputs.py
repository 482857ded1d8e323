"""Other inputs for each notebook, in small games that share no name with the stored ones.

Some leave a result empty. `says` is what the notebook must then print, or a result that was worked out by hand.
"""

from pathlib import Path
from typing import NamedTuple


class Rerun(NamedTuple):
    inputs: dict
    says: tuple[str, ...] = ()


GUILDS = {
    "name": "Guilds",
    "settings": {"max_level": 3},
    "knobs": {"edge": 1, "bulk": 2},
    "stats": {
        "might": 1,
        "life": {"formula": "class.life + bulk", "binds": "health"},
        "blow": "class.blow + might",
        "focus": {"default": 4, "pool": True},
    },
    "class_rules": {"multi": {}},
    "classes": {
        "guard": {
            "values": {"life": "6 * classlevel", "blow": "classlevel"},
            "multiclass": "might >= 2",
            "features": [{"level": 2, "abilities": "shove"}],
        },
        "scout": {
            "values": {"life": "4 * classlevel", "blow": "(1 + edge) * classlevel"},
            "features": [{"level": 1, "abilities": "shove"}],
        },
    },
    "abilities": {"shove": {"cost": {"focus": 2}, "move": {"damage": "blow + 2"}}},
    "combat": {"damage": "1d2 + blow"},
    "enemies": {"boar": {"stats": {"life": 12, "blow": 2}}},
    "goals": {"even_blows": "highest(blow) <= 2 * lowest(blow)", "sturdy": "life >= 6"},
}
CARDS = {
    "name": "Cards",
    "settings": {"max_level": 1, "budget": "lean"},
    "knobs": {"half_step": {"value": "pip", "choices": ["pip", "d3"]}},
    "budgets": {"lean": 2, "rich": 5},
    "stats": {"brawn": {"default": 1, "group": "attributes"}},
    "checks": {
        "test": {
            "groups": ["attributes"],
            "inputs": {"difficulty": 4},
            "roll": "(floor(rating))d6 + (if rating == floor(rating) then 0 "
            "else if half_step == 'pip' then 1 else 1d3)",
            "outcomes": {"success": "roll >= difficulty"},
            "otherwise": "failure",
        }
    },
    "actions": {"wrestling": {"base": "brawn"}},
    "traits": {
        "burly": {"cost": 2, "modifiers": {"stat": "brawn", "add": 0.5}},
        "giant": {"cost": 3, "modifiers": {"stat": "brawn", "add": 1}},
    },
    "conditions": {"bruise": {"modifiers": {"stat": "all_actions", "add": -0.5}}},
    "combat": {"contest": "wrestling", "condition": "bruise", "health": 2},
}
SHEETS = Path(__file__).parent / "sheets"

# A guard needs a might of 2 to mix with another class.
ABLE, UNABLE = {"might": 2}, {"might": 1}
DIP = {
    "game": GUILDS,
    "paths": {"Straight": "scout 3", "Short": "guard 1 / scout 1"},
    "scores": ABLE,
    "improve": [],
    "stats": ["life"],
    "objective": "life + 2 * blow",
    "level": 3,
    "pair_scores": ABLE,
}
SEARCH = {
    "game": GUILDS,
    "objective": "life * blow",
    "condition": None,
    "level": 2,
    "max_classes": None,
    "trade_offs": ["blow", "life"],
    "scores": ABLE,
}
FIX = {
    "game": GUILDS,
    "changes": {"knobs.edge": 3},
    "stats": ["blow"],
    "candidates": {"edge": [1, 3], "bulk": [1, 2]},
    "scaled": ["blow"],
    "watched": "bulk",
    "save_as": "guilds.yaml",
}

RERUNS = {
    "01-tour": [
        Rerun(
            {
                "game": GUILDS,
                "stats": ["blow"],
                "damage": "life",
                "mix": "scout 2",
                "paths": ["guard 1 / scout 2"],
                "scores": ABLE,
                "change": {"knobs.edge": 2},
                "card_game": CARDS,
                "cards": ["burly"],
                "action": "wrestling",
                "setback": {"bruise": 1},
            },
            says=("Scout 2 is allowed.",),
        )
    ],
    "02-one-level-dip": [
        # Two pure classes, and two orders with two splits each.
        Rerun(DIP, says=("6 of 6 splits",)),
        Rerun(
            DIP | {"paths": {"Alone": "guard 2"}, "level": 2, "pair_scores": UNABLE},
            says=("2 of 4 splits", "There is nothing to draw"),
        ),
    ],
    "03-who-wins": [
        Rerun(
            {
                "attack": {"bonus": 2, "damage": "1d4"},
                "defence": 10,
                "game": GUILDS,
                "rivals": {"Wall": "guard 3", "Eye": "scout 2"},
                "measures": ["blow"],
                "level": 2,
                "rounds": 2,
                "day_lengths": [1, 3],
                "crowd": 2,
                "duellists": ["scout", "guard"],
                "duel_level": 1,
            },
            says=("If Scout 1 strikes first",),
        )
    ],
    "04-half-step": [
        Rerun(
            {
                "game": CARDS,
                "ratings": [1, 2],
                "knob": "half_step",
                "step": [1, 1.5, 2],
                "difficulties": [4, 6],
                "cards": ["giant"],
                "reference": "burly",
                "flaw_limits": [1],
                "specialty": "wrestling",
                "wound": "bruise",
                "remedy": ["burly"],
            },
            # Both cards: 1 + 0.5 + 1, for 2 + 3.
            says=("a rating of 2.5 for 5 points",),
        )
    ],
    "05-chapter-three": [
        Rerun(
            {
                "game": GUILDS,
                "house_rules": {},
                "members": {"ada": "scout 1"},
                "stats": ["life"],
                "boss": "boar",
                "extra_experience": [0, 50],
                "script": "action stat.exp value=30\naction stat.restore",
            },
            says=("The script has no forks.",),
        )
    ],
    "06-every-build": [
        Rerun(SEARCH),
        Rerun(SEARCH | {"condition": "life >= 99", "scores": UNABLE}, says=("No build was found",)),
    ],
    "07-studio": [
        Rerun(
            {
                "game": GUILDS,
                "new_class": "Seer: life 5, blow 2",
                "stats": ["life"],
                "path": "scout 1 / guard 1",
                "scores": {},
                "card_game": CARDS,
                "cards": ["giant"],
                "rolls": ["2d4"],
            },
            says=("Seer",),
        )
    ],
    "08-fix-a-class": [
        # At level 3 the blows are 4 and 13 with an edge of 3, and 4 and 7 with one of 1.
        Rerun(FIX, says=("edge 1: passes", "edge 3: fails even_blows", "guilds.yaml meets every goal.")),
        Rerun(FIX | {"changes": {}}, says=("Every goal holds.",)),
        Rerun(FIX | {"candidates": {"edge": [3], "bulk": [2]}}, says=("guilds.yaml still fails a goal.",)),
    ],
    "09-the-dungeon": [
        Rerun(
            {
                "game": GUILDS,
                "classes": ["Scout", "Scout"],
                "level": 2,
                "rooms": {"Sty": {"boar": 1}},
                "levels": [1],
                "rests": ["long rest"],
                "runs": 20,
            }
        )
    ],
    "10-your-own-game": [
        Rerun(
            {
                "files": [str(SHEETS / "heroes.csv")],
                "corrections": {},
                "stats": ["life"],
                "by_hand": {},
                "revised_files": [str(SHEETS / "later" / "heroes.csv")],
                "save_as": "heroes.yaml",
            },
            says=("These tables have no enemies.", "No item has a price.", "14 → 15"),
        )
    ],
}
