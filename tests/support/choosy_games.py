"""Small seeded rulesets with every kind of choice, and random choices for them: legal or not."""

import random

SCORES = ["might", "wit"]
COLUMNS = ["might", "wit", "power", "guard", "hit", "strike", "using('fury', power)", "success('strike')"]
ITEMS = ["axe", "club", "wand", "mail", "charm"]
CARDS = ["brawn", "rich", "armed", "frail", "slow", "lucky", "adept:strike", "adept:dodge"]
ABILITIES = ["spark", "flame", "blaze", "parry", "riposte", "grit", "fury", "zeal"]
# The plain numbers that a row may change, each with the values to try.
NUMBERS = {
    "knobs.scale": [0, 1, 2.5],
    "knobs.entry": [8, 12],
    "stats.focus.default": [-1, 0, 3],
    "classes.knight.values.die": [6, 10],
    "class_rules.values.die": [4, 8],
    "class_rules.improvements.cap": [12, 15],
    "classes.mage.learning.picks.0.count": [0, 1, 2],
    "items.axe.values.edge": [0, 3, 5],
    "abilities.grit.modifiers.0.add": [-2, 1],
    "abilities.fury.uses": [0, 2],
    "traits.adept.modifiers.0.add": [0.5, 2],
    "traits.brawn.cost": [-1, 2, 5],
    "budgets.standard": [2, 6],
    "tables.growth.3.bonus": [0, 7],
    "tables.growth.1.bonus": [1, 2],
    "checks.plain.ceiling": [3, 9],
}
_GATES = [
    "might >= entry",
    "wit >= 11",
    "might >= 12 or wit >= 12",
    "level >= 3",
    "not has.mail",
    "has.parry",
]


def choosy_game(seed):
    """The data of a ruleset."""
    rng = random.Random(seed)

    def sometimes(chance, **entry):
        return entry if rng.random() < chance else {}

    def gate(chance, key="requires"):
        return sometimes(chance, **{key: rng.choice(_GATES)})

    def adds(stat, amount, **more):
        return {"modifiers": [{"stat": stat, "add": amount, **more}]}

    return {
        "settings": {"max_level": 5, "slots": {"hand": rng.choice([1, 2]), "body": 1}}
        | sometimes(0.5, max_flaws=1)
        | sometimes(0.2, round=True),
        "knobs": {"scale": 1, "entry": 11},
        "budgets": {"standard": 4},
        "stats": {
            "might": {"default": 10, "group": "scores"},
            "wit": {"default": 10, "group": "scores"} | sometimes(0.3, max=13),
            "focus": {"default": 0},
            "power": rng.choice(
                ["class.die + might * scale + focus", "class.die * growth(level) + gear.hand.edge"]
            ),
            "guard": rng.choice(["wit + 2 * gear.body + trained", "growth(might - 8) + has.parry + focus"]),
            "hit": rng.choice(
                ["1d(class.die) + gear.hand.edge", "growth(1d4) + might", "(1 + has.flame)d6 + focus"]
            ),
        },
        "tables": {
            "growth": {
                "match": "step",
                "below": 0,
                "columns": ["step", "bonus"],
                "rows": [[1, 1], [2, 2], [3, 4]],
            }
            | sometimes(0.3, above=9)
        },
        "checks": {"plain": {"roll": "1d6 + rating", "ceiling": 5, "outcomes": {"success": "roll >= 7"}}},
        "actions": {
            "strike": {"base": "might - 9"} | sometimes(0.5, needs_item=True),
            "dodge": {"base": "wit - 9"},
        },
        "class_rules": {
            "values": {"die": 6},
            "multi": {"combine": {"die": rng.choice(["sum", "max", "first"])}},
            "improvements": {"points": "level - 1", "cap": 14, "group": "scores"},
        },
        "learning": {
            "picks": [
                {"label": "A trick", "at_levels": [1, 2, 4], "count": rng.choice([1, "1 + (wit > 11)"])}
            ]
        },
        "classes": {
            "knight": {"values": {"die": 10}, "lists": ["war"], "gear": [rng.choice(["axe", "mail"])]}
            | gate(0.4, "multiclass")
            | sometimes(0.3, formulas={"focus": "classlevel"})
            | sometimes(0.3, features=[{"level": 2, "abilities": [rng.choice(["parry", "spark"])]}]),
            "mage": {
                "lists": ["magic"],
                "learning": {
                    "picks": [
                        {"label": "A spell", "count": 1},
                        {"label": "A knack", "lists": ["war", "magic"], "at_levels": [2]},
                    ],
                    "max_level": rng.choice(["level", "wit - 10"]),
                },
            }
            | gate(0.3)
            | gate(0.3, "multiclass")
            | sometimes(0.2, stats={"wit": "9 + classlevel"}),
        },
        "abilities": {
            "spark": {"lists": ["magic"], "level": 1, **adds("power", "focus + 1")},
            "flame": {"lists": ["magic"], "level": 2, "needs": ["spark"], **adds("power", "wit")},
            "blaze": {
                "lists": ["magic"],
                "replaces": ["spark"],
                "scales_with": "mage",
                **adds("power", "level"),
            },
            "parry": {"lists": ["war"], "trained": {"save": ["guard"]}, **adds("wit", 1)},
            "riposte": {"lists": ["war", "magic"], **adds("strike", 1), **gate(0.9)},
            "grit": {"lists": ["war"], "max_ranks": 2, **adds("might", 1), **gate(0.3)},
            "fury": {"lists": ["war"], "uses": 1, "effects": [{"stat": "power", "percent": 50}]},
            "zeal": {"lists": ["war", "magic"], "requires": "not has.grit", **adds("guard", "1d4")},
        },
        "items": {
            "axe": {"slot": "hand", "values": {"edge": 3}, "enables": ["strike"], **gate(0.3)},
            "club": {"slot": "hand", "values": {"edge": "1 + (might > 10)"}, "enables": ["strike"]},
            "wand": {"slot": "hand", "classes": ["mage"], "values": {"edge": 2}, **adds("wit", 2)},
            "mail": {"slot": "body", **adds("guard", 2), **sometimes(0.5, forbids=["spark"])},
            "charm": {"abilities": ["fury"], **adds("might", 1, when="has.lucky")},
        },
        "traits": {
            "brawn": {"cost": 2, "excludes": ["frail"], **adds("might", 2), **gate(0.3)},
            "rich": {"cost": 1, "gear": ["mail", {"name": "club", "count": 2}]},
            "armed": {"cost": 1, "gear": ["axe", "club"]},
            "frail": {"cost": -1, **adds("might", -2)},
            "slow": {"cost": -1, **adds("all_actions", -1)},
            "lucky": {"cost": 1, "modifiers": [{"stat": "focus", "set": 2}], **gate(0.4)},
            "adept": {"cost": 1, **adds("chosen", 1)},
        },
    }


def random_start(rng):
    """The path and the other choices of a build to start from."""
    path = rng.choice(
        ["knight 4", "mage 4", "knight 2 / mage 3", "mage 1 / knight 2 / mage 1", "mage 2 / knight 2"]
    )
    choices = {"stats": {"might": 12}} if rng.random() < 0.5 else {}
    if rng.random() < 0.6:
        choices["improve"] = rng.sample(SCORES, rng.randint(1, 2))
    if rng.random() < 0.4:
        choices["bonuses"] = [{"level": 3, "stat": "might", "add": 2}]
    if rng.random() < 0.3:
        choices["traits"] = [rng.choice(CARDS)]
    if rng.random() < 0.2:
        choices["gear"] = [rng.choice(ITEMS)]
    return path, choices
