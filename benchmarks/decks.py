"""Best hands beside brute force, and on a deck of 200 cards: `python benchmarks/decks.py`.

Times are CPU time on freshly loaded rulesets. Exits with 1 if the two ways disagree.
"""

from __future__ import annotations

import random
import sys
import time
from collections.abc import Callable
from itertools import combinations
from typing import Any

import rpglab
from rpglab import best_hands, cheapest_hand, price_traits

SMALL = [
    "strong", "very_strong", "orc", "elf", "weak", "timid",
    "fighter", "good_sword", "climber", "climbing_gear", "clever", "lame",
]  # fmt: skip


def small_deck() -> rpglab.Ruleset:
    """Twelve cards of the bundled deck."""
    deck = rpglab.load("trait-deck")
    changes: dict[str, Any] = {f"builds.{name}": None for name in deck.get("builds")}
    for name, card in deck.get("traits").items():
        others = card.get("excludes", [])
        kept = [other for other in ([others] if isinstance(others, str) else others) if other in SMALL]
        changes |= {f"traits.{name}.excludes": kept} if name in SMALL else {f"traits.{name}": None}
    return deck.edit(changes)


def large_deck(size: int = 200) -> rpglab.Ruleset:
    """The bundled deck, filled up with attribute cards, trades, flaws, skills and kits, some with gates."""
    deck, rng = rpglab.load("trait-deck"), random.Random(0)
    actions, names = list(deck.get("actions")), list(deck.get("traits"))
    attributes, added = list(deck.get("stats")), {}
    while len(names) < size:
        action, (one, other) = rng.choice(actions), rng.sample(attributes, 2)
        partner = rng.choice([name for name in names if name != "experienced"])
        cost, modifiers = rng.choice(
            [
                (rng.randint(4, 7), [{"stat": one, "add": 0.5}]),
                (rng.randint(0, 2), [{"stat": one, "add": 0.5}, {"stat": other, "add": -0.5}]),
                (-rng.randint(1, 3), [{"stat": rng.choice([one, action]), "add": -0.5}]),
                (rng.randint(1, 4), [{"stat": action, "add": 0.5}]),
                (rng.randint(2, 5), [{"stat": name, "add": 0.5} for name in rng.sample(actions, 2)]),
                (rng.randint(1, 2), [{"stat": action, "add": 0.5, "when": f"has.{partner}"}]),
            ]
        )
        link = rng.choices([{}, {"excludes": [rng.choice(names)]}, {"requires": f"has.{partner}"}], [7, 2, 1])
        names.append(f"card_{len(names)}")
        added[f"traits.{names[-1]}"] = {"cost": cost, "modifiers": modifiers, **link[0]}
    return deck.edit(added)


def searched(deck: rpglab.Ruleset) -> list[tuple[float, float]]:
    table = best_hands(deck, budgets="survival", actions=["melee", "climbing"])
    return list(zip(table["rating"], table["points"], strict=True))


def brute_force(deck: rpglab.Ruleset) -> list[tuple[float, float]]:
    hands = (hand for size in range(len(SMALL) + 1) for hand in combinations(SMALL, size))
    builds = (deck.build(traits=hand, budget="survival", check=False) for hand in hands)
    legal = [build for build in builds if not build.problems]
    best = [max((build.rating(action), -build.points) for build in legal) for action in ("melee", "climbing")]
    return [(rating, -points) for rating, points in best]


def timed(label: str, work: Callable[[rpglab.Ruleset], Any], deck: rpglab.Ruleset) -> Any:
    start = time.process_time()
    result = work(deck)
    print(f"{label:<52}{(time.process_time() - start) * 1e3:>9.0f} ms")
    return result


def main() -> int:
    ours = timed("12 cards, 2 actions: best_hands", searched, small_deck())
    theirs = timed("12 cards, 2 actions: building all 4,096 hands", brute_force, small_deck())
    for label, make in (("bundled deck", lambda: rpglab.load("trait-deck")), ("200 cards", large_deck)):
        timed(f"{label}: cheapest_hand", lambda deck: cheapest_hand(deck, "shooting"), make())
        timed(f"{label}: best_hands, 15 actions, 3 budgets", best_hands, make())
        timed(f"{label}: price_traits", price_traits, make())
    print("Both ways agree." if ours == theirs else f"DIFFERENT HANDS: {ours} and {theirs}")
    return 0 if ours == theirs else 1


if __name__ == "__main__":
    sys.exit(main())
