"""Small random games with every kind of choice, and all their legal builds, found by making each one singly."""

import random
from itertools import chain, combinations, permutations, product

import rpglab

KINDS = ("subclasses", "scores", "peoples", "improvements", "picks", "skills", "gear", "cards")
SCORES = ("might", "wits")
COSTS = {1: 0, 2: 1, 3: 3}


def _modifiers(rng):
    """Some that help one number and may harm the other, or that count only beside something else."""
    helped, other = rng.sample(["power", "guard"], 2)
    modifiers = [{"stat": helped, "add": rng.choice([1, 2, 3, "might", "wits", "level"])}]
    if rng.random() < 0.4:
        modifiers.append({"stat": other, "add": rng.choice([-2, -1, 1])})
    if rng.random() < 0.3:
        modifiers.append({"stat": "power", "percent": 30, "when": rng.choice(["might >= 3", "guard >= 5"])})
    return modifiers


def _some(names, most=None):
    return chain.from_iterable(combinations(names, size) for size in range((most or len(names)) + 1))


class Game:
    """`kinds` are those that it has beside classes. Three of them keep the builds to a few thousand."""

    def __init__(self, seed, kinds=None):
        self.rng = rng = random.Random(seed)
        self.kinds = kinds or rng.sample(KINDS, 3)
        self.level = 3
        self.over = "1-3" if rng.random() < 0.3 else None
        self.where = rng.choice([None, f"guard >= {rng.randint(3, 9)}"])
        self.objective = rng.choice(["power", "power * guard", "min(power, 2 * guard)"])
        self.data = {
            "settings": {"max_level": 3},
            "stats": {
                **{score: {"default": 2, "group": "scores"} for score in SCORES},
                "power": "class.power + might",
                "guard": "class.guard + wits",
            },
            "class_rules": {"multi": {}},
            "classes": {name: self._class() for name in ("knave", "sage")},
        }
        for kind in self.kinds:
            getattr(self, f"_add_{kind}")()
        self.rules = rpglab.load(self.data)

    def _class(self):
        rng = self.rng
        values = {
            name: f"{rng.randint(0, 3)} * classlevel + {rng.randint(0, 4)} * (classlevel >= {rng.randint(1, 3)})"
            f" + {rng.randint(0, 2)} * classfirst * {rng.choice(SCORES)}"
            for name in ("power", "guard")
        }
        return {"values": values} | (
            {"multiclass": f"{rng.choice(SCORES)} >= {rng.choice([2, 3])}"} if rng.random() < 0.5 else {}
        )

    def _add_subclasses(self):
        for name in ("thug", "spy"):
            self.data["classes"][name] = {"parent": "knave", "at_level": 2, "modifiers": _modifiers(self.rng)}

    def _add_scores(self):
        self.data["point_buy"] = {"stats": list(SCORES), "budget": self.rng.choice([3, 4]), "costs": COSTS}

    def _add_peoples(self):
        self.data["peoples"] = {
            "giant": {"modifiers": [{"stat": "might", "add": 1}, {"stat": "wits", "add": -1}]},
            "fey": {"modifiers": _modifiers(self.rng)},
        }

    def _add_improvements(self):
        points = self.rng.choice(["level - 1", "classlevel.sage >= 2"])
        self.data["class_rules"]["improvements"] = {"points": points, "cap": 4, "group": "scores"}

    def _add_picks(self):
        rng = self.rng
        self.data["abilities"] = {
            name: {"lists": ["arts"], "modifiers": _modifiers(rng)} for name in ("jab", "ward", "hex")
        }
        self.data["abilities"]["hex"] |= rng.choice([{}, {"needs": ["jab"]}, {"requires": "wits >= 3"}])
        self.data["classes"]["sage"] |= {"lists": ["arts"], "learning": {"picks": [{"at_levels": [1, 2]}]}}

    def _add_skills(self):
        self.data["stats"] |= {"sneak": "2 * trained", "lore": "trained * wits"}
        self.data["stats"]["power"] += " + sneak"
        self.data["stats"]["guard"] += " + lore"
        self.data["classes"]["knave"]["skills"] = {"count": 1, "from": ["sneak", "lore"]}

    def _add_gear(self):
        rng = self.rng
        self.wealth = rng.randint(2, 5)
        self.data["settings"] |= {"slots": {"hand": 1}, "wealth": f"{self.wealth} * level"}
        self.data["items"] = {
            name: {"slot": slot, "price": rng.randint(1, 8), "modifiers": _modifiers(rng)}
            for name, slot in (("axe", "hand"), ("rod", "hand"), ("ring", "finger"))
        }
        self.data["classes"]["knave"]["trained"] = {"weapon": ["axe"]}

    def _add_cards(self):
        rng = self.rng
        self.data["budgets"] = {"standard": rng.randint(2, 5)}
        self.data["traits"] = {
            "bold": {"cost": [rng.randint(1, 2), rng.randint(1, 3)], "modifiers": _modifiers(rng)},
            "wary": {"cost": rng.randint(2, 4), "modifiers": _modifiers(rng)},
            "frail": {"cost": -2, "modifiers": [{"stat": "guard", "add": -1}]},
        }

    def _paths(self):
        for path in product(("knave", "sage"), repeat=self.level):
            has_subclass = "subclasses" in self.kinds and path.count("knave") >= 2
            for knave in ("knave", "thug", "spy") if has_subclass else ("knave",):
                yield path, " / ".join(f"{knave if name == 'knave' else name} 1" for name in path)

    def _gear(self, path):
        first = 1 if self.over else self.level
        for items in _some(self.data["items"]):
            is_trained = "axe" not in items or "knave" in path[:first]
            if is_trained and sum(self.data["items"][item]["price"] for item in items) <= self.wealth * first:
                yield list(items)

    def _picks(self, path):
        levels = [level for level, name in enumerate(path, 1) if name == "sage"][:2]
        for used in _some(levels):
            for names in permutations(self.data["abilities"], len(used)):
                yield [{"ability": name, "level": level} for name, level in zip(names, used, strict=True)]

    def _options(self, path):
        pairs = product(COSTS, repeat=2)
        makers = {
            "scores": lambda: (
                "stats",
                [
                    dict(zip(SCORES, pair, strict=True))
                    for pair in pairs
                    if sum(map(COSTS.get, pair)) <= self.data["point_buy"]["budget"]
                ],
            ),
            "peoples": lambda: ("people", [None, *self.data["peoples"]]),
            "improvements": lambda: (
                "improve",
                [
                    [f"{score} +1" for score in order]
                    for size in range(3)
                    for order in product(SCORES, repeat=size)
                ],
            ),
            "picks": lambda: ("picks", list(self._picks(path))),
            "skills": lambda: ("skills", [[], ["sneak"], ["lore"]]),
            "gear": lambda: ("gear", list(self._gear(path))),
            "cards": lambda: ("traits", sorted(set(_some(["bold", "bold", "wary", "frail"])))),
        }
        return dict(makers[kind]() for kind in self.kinds if kind in makers)

    def number_of(self, build):
        levels = range(1, self.level + 1) if self.over else [self.level]
        return sum(build.value(self.objective, level=level) for level in levels) / len(levels)

    def best_by_brute_force(self):
        """The highest number of a legal build that meets the condition, or None."""
        builds = {}
        for path, text in self._paths():
            options = self._options(path)
            for chosen in product(*options.values()):
                choices = dict(zip(options, chosen, strict=True))
                builds[f"build {len(builds)}"] = self.rules.build(text, check=False, **choices)
        # Judging a build is slow, so they are judged from the highest number down.
        table = rpglab.compare(builds, self.objective)
        scored = table if self.over else table[table["level"] == self.level]
        for name in scored.groupby("build")[self.objective].mean().sort_values(ascending=False).index:
            build = builds[name]
            if (not self.where or build.value(self.where)) and not build.problems:
                return self.number_of(build)
        return None

    def strongest(self, **options):
        return rpglab.strongest(self.rules, self.objective, where=self.where, over=self.over, **options)
