"""Seeded games with a knob or two for each class, whose goals can also be worked out in plain numpy."""

import random
from functools import reduce

import numpy as np

LEVELS = 8
_NAMES = ["guard", "scout", "monk", "seer", "thief", "brute"]


class TunableGame:
    """`data` is the ruleset. `smallest_change` lists every setting of its knobs, without rpglab."""

    def __init__(self, seed, classes=3, values=8):
        rng = random.Random(seed)
        self.names = _NAMES[:classes]
        self.share = rng.choice([0.6, 0.75, 0.85])
        self.spread = rng.choice([1.125, 1.25, 1.5])
        self.foes = [rng.randint(24, 32) + rng.randint(8, 11) * level for level in range(1, LEVELS + 1)]
        self.bases = {name: (rng.randint(16, 24), rng.randint(6, 9)) for name in self.names}
        self.knobs = {}
        for name in self.names:
            for stat, low, step in (("hp", 2, 1), ("hit", 1, 0.5)):
                step *= 8 / values
                self.knobs[f"{name}_{stat}"] = {
                    "value": low + step * rng.randrange(values),
                    "min": low,
                    "max": low + step * (values - 1),
                    "step": step,
                }

    @property
    def data(self):
        classes = {
            name: {"values": {"hp": f"{hp} + {name}_hp * level", "hit": f"{hit} + {name}_hit * level"}}
            for name, (hp, hit) in self.bases.items()
        }
        rows = [[f"Foe {level}", level, hp] for level, hp in enumerate(self.foes, 1)]
        return {
            "settings": {"max_level": LEVELS},
            "knobs": self.knobs,
            "stats": {"hp": "class.hp", "hit": "class.hit"},
            "classes": classes,
            "tables": {"foes": {"columns": ["name", "level", "hp"], "rows": rows}},
            "goals": {
                "sturdy": f"lowest(hp) >= {self.share} * highest(hp)",
                "even": f"highest(hp * hit) <= {self.spread} * lowest(hp * hit)",
                "pace": {
                    "table": "foes",
                    "where": "row.level == level",
                    "require": "between(ceil(row.hp / hit), 3, 5)",
                },
            },
        }

    def smallest_change(self):
        """Infinite if nothing meets the goals."""
        knobs = self.knobs.values()
        ladders = [np.arange(each["min"], each["max"] + 1e-9, each["step"]) for each in knobs]
        grid = dict(zip(self.knobs, np.meshgrid(*ladders, indexing="ij", sparse=True), strict=True))
        meets = np.True_
        for level, foe in enumerate(self.foes, 1):
            hps = [hp + grid[f"{name}_hp"] * level for name, (hp, _) in self.bases.items()]
            hits = [hit + grid[f"{name}_hit"] * level for name, (_, hit) in self.bases.items()]
            powers = [hp * hit for hp, hit in zip(hps, hits, strict=True)]
            meets = meets & (reduce(np.minimum, hps) >= self.share * reduce(np.maximum, hps) - 1e-9)
            meets = meets & (reduce(np.maximum, powers) <= self.spread * reduce(np.minimum, powers) + 1e-9)
            for hit in hits:
                meets = meets & (np.ceil(foe / hit) >= 3) & (np.ceil(foe / hit) <= 5)
        change = sum(abs(grid[name] - knob["value"]) / knob["value"] for name, knob in self.knobs.items())
        return np.where(meets, change, np.inf).min()
