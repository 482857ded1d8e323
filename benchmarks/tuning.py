"""Tuning in batches against `edit` and `check` one by one, and a search over twelve knobs.

Run it with `python benchmarks/tuning.py`. Both sides of a ratio must find the same candidates passing.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

import numpy as np

import rpglab

# The hit points and attack that each class gains at a level. Several of them miss the goals.
GROWTH = {
    "knight": (12, 2.6),
    "mage": (4, 4.8),
    "priest": (8, 1.4),
    "thief": (7, 3),
    "archer": (5, 3.2),
    "brute": (16, 2),
}
# Of a thousand settings, so many are also checked one by one.
SAMPLE = 40


def six_classes(levels: int = 50) -> rpglab.Ruleset:
    """Six classes with two knobs each, an enemy for each level, and three goals."""
    knobs = {}
    classes = {}
    for name, (hp, attack) in GROWTH.items():
        knobs[f"{name}_hp"] = {"value": hp, "min": 2, "max": 22, "step": 1}
        knobs[f"{name}_attack"] = {"value": attack, "min": 1, "max": 5, "step": 0.2}
        values = {"hp": f"20 + {name}_hp * classlevel", "attack": f"6 + {name}_attack * classlevel"}
        classes[name] = {"values": values}
    enemies = [[f"Foe {level}", level, 22 + 9 * level, level // 2] for level in range(1, levels + 1)]
    hits = "between(ceil(row.hp / max(1, attack - row.defence)), 3, 5)"
    return rpglab.load(
        {
            "settings": {"max_level": levels},
            "knobs": knobs,
            "stats": {"hp": "class.hp", "attack": "floor(class.attack)"},
            "classes": classes,
            "tables": {"enemies": {"columns": ["name", "level", "hp", "defence"], "rows": enemies}},
            "goals": {
                "nobody_is_paper": "lowest(hp) >= 0.5 * highest(hp)",
                "even_strength": "hp * attack <= 1.3 * median(hp * attack)",
                "three_to_five_hits": {"table": "enemies", "where": "row.level == level", "require": hits},
            },
        }
    )


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def compare_batches(title: str, rules: rpglab.Ruleset, candidates: dict[str, Any]) -> None:
    rpglab.tune(rules, dict.fromkeys(candidates, 4))  # The imports and the caches are left out.
    batch_time, result = timed(lambda: rpglab.tune(rules, candidates))
    rows = result.iloc[np.linspace(0, len(result) - 1, SAMPLE).astype(int)]
    single_time, checks = timed(lambda: [rpglab.check(rules.edit(edit)) for edit in rows["edit"]])
    assert [check["passed"].all() for check in checks] == list(rows["passed"])
    assert np.allclose([check["margin"].min() for check in checks], rows["margin"])
    each = single_time / SAMPLE
    print(
        f"{title}: {len(result):,} settings in {batch_time:.2f} s. One by one, {1000 * each:.0f} ms each: "
        f"{each * len(result) / batch_time:.0f}x faster (target 50x)"
    )


def main() -> None:
    rules = six_classes()
    # In each, all three numbers feed the same goals, so that no candidate can be judged as one with another.
    attacks = {f"{name}_attack": np.arange(1.4, 3.3, 0.2) for name in ("mage", "priest", "brute")}
    compare_batches("Six classes, 50 levels", rules, attacks)
    dice = {f"items.{name}.values.die": range(4, 14) for name in ("greataxe", "longsword", "rapier")}
    compare_batches("srd51", rpglab.load("srd51"), dice)

    for levels in (50, 100, 200):
        game = six_classes(levels)
        seconds, result = timed(lambda game=game: rpglab.tune(game, "knobs.*"))
        print(
            f"12 knobs, {levels} levels: {seconds:.1f} s (target 10 s at 50). Met: {result.loc[0, 'passed']}"
        )
    tuned = rules.edit(result.loc[0, "edit"])
    at_odds = rules.edit({"goals.brutes_tower": "of('brute', hp) >= 2.5 * of('mage', hp) or level < 10"})
    seconds, result = timed(lambda: rpglab.tune(at_odds, "knobs.*"))
    print(f"12 knobs, with two goals at odds: {seconds:.1f} s. Met: {result.loc[0, 'passed']}")
    seconds, _ = timed(lambda: rpglab.safe_range(tuned, "tables.enemies.*.hp"))
    print(f"safe_range of 50 enemies' hit points: {seconds:.2f} s")


if __name__ == "__main__":
    main()
