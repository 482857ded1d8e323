"""Progressions and searches beside dungeonsheets: `python benchmarks/builds.py`. Exits with 1 if a target is missed.

Every timing is CPU time in a fresh process, with imports and loading left out. dungeonsheets is timed, not trusted.
"""

from __future__ import annotations

import copy
import itertools
import resource
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from rpglab import compare, frontier, load, splits
from rpglab.engine import BuildBatch, Rows, compiled_of, evaluator_for, query, reported, resolved_of

ABLE = dict.fromkeys(["str", "dex", "con", "int", "wis", "cha"], 14)
HP_AND_SLOTS = ["hp", *(f"slots_{level}" for level in range(1, 10))]
PEER_BUILDS = 3_000
SCORE_SETS = 20_000
FIGHTER = {"path": "fighter 11", "gear": ["longsword"]}

# Sets up, and returns the work to time. That returns how many things it made.
Job = Callable[[], Callable[[], int]]


def peer() -> Callable[[], int]:
    warnings.simplefilter("ignore")
    from dungeonsheets.character import Character

    names = [name.replace("sorcerer", "sorceror") for name in load("srd51").classes]  # its spelling
    paths = zip(itertools.permutations(names, 3), itertools.cycle([(n, 18 - n, 2) for n in range(1, 18)]))

    def work() -> int:
        for classes, levels in itertools.islice(itertools.cycle(paths), PEER_BUILDS):
            made = Character(
                classes=list(classes), levels=list(levels), subclasses=[None] * 3, constitution=14
            )
            _ = made.hp_max, [made.spell_slots(level) for level in range(1, 10)]
        return PEER_BUILDS

    return work


def progression(ruleset: str, columns: list[str] | None, *, warm: bool) -> Callable[[], int]:
    build = load(ruleset).build("fighter 10 / wizard 10", stats=ABLE)
    if warm:
        build.progression(columns)
    return lambda: len(build.progression(columns).columns)


def split_table(level: int, max_classes: int) -> Callable[[], int]:
    rules = load("srd51")
    return lambda: len(splits(rules, level=level, max_classes=max_classes, stats=ABLE, columns=HP_AND_SLOTS))


def _score_sets() -> dict[str, Any]:
    generator = np.random.default_rng(0)
    return {score: generator.integers(8, 19, SCORE_SETS) for score in ABLE}


def scores_as_builds() -> Callable[[], int]:
    """The baseline: a resolved build for each set of scores, all then worked out together. Returns a checksum."""
    rules, scores = load("srd51"), _score_sets()
    rows = [{score: int(column[row]) for score, column in scores.items()} for row in range(SCORE_SETS)]

    def work() -> int:
        builds = [rules.build(**FIGHTER, stats=stats, check=False) for stats in rows]
        compiled = compiled_of(rules)
        evaluator = evaluator_for(
            compiled, Rows.along([(resolved_of(each), [each.level]) for each in builds])
        )
        return round(reported(evaluator, query(compiled, "dpr")).sum() * 1000)

    return work


def scores_as_columns() -> Callable[[], int]:
    rules, scores = load("srd51"), _score_sets()
    return lambda: round(BuildBatch([rules.build(**FIGHTER)], scores=scores).table("dpr")["dpr"].sum() * 1000)


def search() -> Callable[[], int]:
    rules = load("srd51")
    return lambda: int(frontier(rules, ["hp", "caster", "attacks"], level=20, stats=ABLE).attrs["legal"])


def large_ruleset(times: int) -> Callable[[], int]:
    """Loads and compares srd51 with its classes, abilities, items and shown stats copied."""
    rules = load("srd51")
    keys = ("settings", "knobs", "stats", "suffixes", "functions", "checks", "class_rules", "learning")
    data: dict[str, Any] = {
        key: rules.get(key)
        for key in (*keys, "classes", "abilities", "peoples", "items", "conditions", "combat")
    }
    # A table in a file is left out: nothing but enemies reads it.
    data["tables"] = {name: table for name, table in rules.get("tables").items() if "file" not in table}
    for section in ("classes", "abilities", "items"):
        for name, entry in list(data[section].items()):
            for number in range(1, times):
                twin = data[section][f"{name}_{number}"] = copy.deepcopy(entry) | {"name": f"{name} {number}"}
                twin |= {
                    key: f"{entry[key]}_{number}" for key in ("parent", "default_subclass") if key in entry
                }
    data["stats"] |= {
        f"{name}_{number}": f"{name} + {number}" for name in rules.stats for number in range(1, times)
    }
    return lambda: len(compare(load(data), ["hp", "caster", "ac", "dpr"]))


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def _timed(job: Job) -> tuple[float, int, float, float]:
    work = job()
    before, start = _peak_megabytes(), time.process_time()
    count = work()
    return time.process_time() - start, count, _peak_megabytes() - before, _peak_megabytes()


def measured(job: Job, runs: int = 3) -> tuple[float, int, float, float]:
    """The best run's seconds and count, its growth in memory and its whole process's peak."""
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
        return min(processes.submit(_timed, job).result() for _ in range(runs))


def main() -> int:
    missed = []

    def report(work: str, figure: str, target: str = "", met: bool = True) -> None:
        verdict = "ok" if met else "MISSED"
        print(f"{work:<58}{figure:<44}{target:<20}{verdict if target else ''}")
        if not met:
            missed.append(work)

    seconds, count, *_ = measured(peer)
    each = seconds / count
    report("dungeonsheets: hp and slots", f"{1 / each:,.0f} builds a second")
    report("dungeonsheets: hp and slots at 20 levels", f"{20 * each * 1e3:.1f} ms")
    for ruleset, columns in (("classic-d20", HP_AND_SLOTS), ("classic-d20", None), ("srd51", None)):
        (cold, count, *_), (warm, *_) = (
            measured(partial(progression, ruleset, columns, warm=w)) for w in (False, True)
        )
        target = "about 10 ms" if ruleset == "classic-d20" and columns is None else ""
        report(
            f"{ruleset}: 20 levels, {count} columns",
            f"{warm * 1e3:.1f} ms; the first, {cold * 1e3:.1f} ms",
            target,
            not target or warm < 0.013,
        )

    (singly, expected, *_), (seconds, total, *_) = measured(scores_as_builds, 1), measured(scores_as_columns)
    report(
        f"dpr of {SCORE_SETS:,} sets of scores",
        f"{seconds * 1e3:.0f} ms, {singly / seconds:.0f}x a build each ({singly:.1f} s)",
        "50x, same sum",
        singly / seconds >= 50 and total == expected,
    )

    # A shared machine's speed drifts, so the two sides of this ratio take turns.
    turns = [(measured(peer, 1), measured(partial(split_table, 20, 3), 1)) for _ in range(5)]
    (peer_seconds, *_), (seconds, count, *_) = map(min, zip(*turns, strict=True))
    ratio = peer_seconds / PEER_BUILDS * count / seconds
    report(f"splits: {count:,} rows", f"{seconds * 1e3:.0f} ms, {ratio:.0f}x a build", "200x", ratio >= 200)
    small, large = measured(partial(split_table, 10, 4)), measured(partial(split_table, 20, 4))
    for seconds, count, grown, peak in (small, large):
        report(
            f"splits: {count:,} rows",
            f"{seconds:.2f} s, +{grown:.0f} MB, {peak:.0f} MB in all",
            "under 1 GB",
            peak < 1000,
        )
    rows, slower, larger = large[1] / small[1], large[0] / small[0], large[2] / small[2]
    report(
        f"splits: {rows:.1f}x the rows",
        f"{slower:.1f}x the time, {larger:.1f}x the memory",
        "no faster",
        max(slower, larger) <= rows * 1.1,
    )

    seconds, count, *_ = measured(search)
    report(
        f"frontier: {count:,} splits",
        f"{seconds:.2f} s, the peer's {seconds / each:,.0f} builds",
        "30,000 builds",
        seconds / each <= 30_000,
    )
    (once, *_), (tenfold, *_) = (measured(partial(large_ruleset, times)) for times in (1, 10))
    report(
        "srd51 ten times over: load and compare",
        f"{tenfold:.2f} s, {tenfold / once:.1f}x the time",
        "about 10x",
        tenfold / once < 13,
    )
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
