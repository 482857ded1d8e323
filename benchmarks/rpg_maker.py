"""Loading a large RPG Maker project, and its heat map: `python benchmarks/rpg_maker.py`.

The project is made up here. Every skill has a formula of its own, which real projects never do. The baseline is
`json.loads` of the same files. Timings are CPU time, and each load is in a fresh process, whose caches are empty.
Exits with 1 if the target for loading is missed.

The heat map's table takes minutes, and so is timed only with `--table`, or with `--all-levels` for all 99 levels.
"""

from __future__ import annotations

import json
import random
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

import rpglab

SKILLS, ENEMIES, TROOPS, CLASSES, GEAR = 2000, 1000, 100, 8, 200
RUNS = 3
TARGET_SECONDS = 5.0
TIMED_LOAD = """
import sys, time, warnings
from rpglab import load
warnings.simplefilter("ignore")
start = time.process_time()
load(sys.argv[1])
print(time.process_time() - start)
"""


def trait(code: int, data: int, value: float = 1) -> dict[str, float]:
    return {"code": code, "dataId": data, "value": value}


def skill(number: int) -> dict[str, Any]:
    """The first is the plain attack. Of the rest, a tenth heal, a tenth poison and a fifth reach all foes."""
    power = number // 4
    formulas = (
        f"{power} + a.mat * 2 - b.mdf * {1 + number / 10000}",
        f"Math.max(a.atk * 4 - b.def * 2, 1) + {number / 10}",
        f"if (a.atk > b.def) {{a.atk * 4 - b.def * 2}} else {{{number / 10}}}",
    )
    heals, poisons, is_area = number % 10 == 3, number % 10 == 4, number % 5 == 2
    formula = "a.atk * 4 - b.def * 2" if number == 1 else formulas[0 if heals else number % 3]
    element = -1 if number == 1 else 0 if heals else number % 5
    damage = {"type": 3 if heals else 1, "formula": formula, "elementId": element, "variance": 20}
    return {
        "damage": damage | {"critical": number % 3 == 1},
        "scope": 7 if heals else 2 if is_area else 1,
        "hitType": 0 if heals else 1 if number % 3 else 2,
        "mpCost": 0 if number == 1 else 3 + number % 20,
        "stypeId": 0 if number == 1 else 1,
        "effects": [{"code": 21, "dataId": 2, "value1": 0.5, "value2": 0}] * poisons,
    }


def character_class(rng: random.Random) -> dict[str, Any]:
    starts = [400, 60, *(rng.randint(12, 22) for _ in range(6))]
    return {
        "params": [[round(start * (1 + level / 9)) for level in range(100)] for start in starts],
        "expParams": [30, 20, 30, 30],
        "learnings": [
            {"level": level, "skillId": rng.randint(2, 20 * level + 20)} for level in range(1, 50, 4)
        ],
        "traits": [trait(22, 0, 0.95), trait(22, 1, 0.05), trait(22, 2, 0.04), trait(41, 1), trait(51, 1)],
    }


def enemy(number: int, rng: random.Random) -> dict[str, Any]:
    """They grow with their numbers, and the last are a match for the top level."""
    growth = 1 + number / 90
    when_hurt = {"conditionType": 2, "conditionParam1": 0, "conditionParam2": 0.5} if number % 10 == 0 else {}
    return {
        "params": [round(start * growth) for start in (300, 20, 28, 18, 20, 18, 18, 18)],
        "exp": 10 * number,
        "gold": 5 * number,
        "actions": [
            {"skillId": 1, "rating": 5},
            {"skillId": rng.randint(2, number + 2), "rating": 4} | when_hurt,
        ],
        "traits": [trait(22, 0, 0.95), trait(22, 1, 0.05), trait(31, 1), trait(11, 2 + number % 3, 2)],
    }


def write_project(folder: Path) -> None:
    rng = random.Random(0)
    poison = {"autoRemovalTiming": 2, "minTurns": 3, "maxTurns": 5, "traits": [trait(22, 7, -0.05)]}
    gear = [
        {"params": [0, 0, number, 0, 0, 0, 0, 0], "price": 50 * number} for number in range(10, 10 + GEAR)
    ]
    files = {
        "Skills": [skill(number) for number in range(1, SKILLS + 1)],
        "Enemies": [enemy(number, rng) for number in range(1, ENEMIES + 1)],
        "Classes": [character_class(rng) for _ in range(CLASSES)],
        "Actors": [{"classId": number, "equips": [number, 0, 0, 0, 0]} for number in range(1, CLASSES + 1)],
        "Weapons": [each | {"wtypeId": 1, "etypeId": 1} for each in gear],
        "Armors": [each | {"atypeId": 1, "etypeId": 4} for each in gear],
        "States": [{"restriction": 4}, poison],
        "Troops": [
            {
                "members": [
                    {"enemyId": number * ENEMIES // TROOPS - rng.randint(0, 2)}
                    for _ in range(rng.randint(2, 4))
                ]
            }
            for number in range(1, TROOPS + 1)
        ],
    }
    folder.mkdir(parents=True)
    for name, entries in files.items():
        named = [{"id": number, "name": f"{name} {number}"} | each for number, each in enumerate(entries, 1)]
        (folder / f"{name}.json").write_text(json.dumps([None, *named]), encoding="utf-8")
    system = {
        "gameTitle": "Large",
        "partyMembers": [1, 2, 3, 4],
        "elements": ["", "Blade", "Fire", "Ice", "Wind"],
    }
    (folder / "System.json").write_text(json.dumps(system), encoding="utf-8")


def seconds_to_parse(folder: Path) -> float:
    start = time.process_time()
    for path in folder.iterdir():
        json.loads(path.read_bytes())
    return time.process_time() - start


def seconds_to_load(folder: Path) -> float:
    return float(subprocess.check_output([sys.executable, "-c", TIMED_LOAD, str(folder)]))


def time_table(rules: rpglab.Ruleset, levels: range | None) -> None:
    start = time.process_time()
    table = rpglab.encounter_table(rules, levels=levels)
    task = f"{TROOPS} troops at {table['level'].nunique()} levels, 1,000 runs each"
    print(f"{task:<44}{time.process_time() - start:>8.3f} s")


def main() -> int:
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "data")
        write_project(folder)
        print(f"{'json.loads of its files':<44}{min(seconds_to_parse(folder) for _ in range(RUNS)):>8.3f} s")
        seconds = min(seconds_to_load(folder) for _ in range(RUNS))
        verdict = "ok" if seconds <= TARGET_SECONDS else "MISSED"
        task = f"load, {SKILLS:,} skills and {ENEMIES:,} enemies"
        print(f"{task:<44}{seconds:>8.3f} s   target: {TARGET_SECONDS:g} s   {verdict}", flush=True)
        if "--table" in sys.argv or "--all-levels" in sys.argv:
            time_table(rpglab.load(folder), range(1, 100) if "--all-levels" in sys.argv else None)
    return 0 if seconds <= TARGET_SECONDS else 1


if __name__ == "__main__":
    sys.exit(main())
