"""`rpglab --help`, beside bare Python and loading the whole package: `python benchmarks/startup.py`.

Every timing is the CPU time of a whole fresh process, and the best of several runs counts. Exits with 1 if the
target is missed.
"""

from __future__ import annotations

import resource
import subprocess
import sys

RUNS = 7
TARGET_SECONDS = 0.3
BASELINES = {"bare Python": ["-c", "pass"], "from rpglab import *": ["-c", "from rpglab import *"]}


def seconds_used_by_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def best_seconds(arguments: list[str]) -> float:
    timings = []
    for _ in range(RUNS):
        start = seconds_used_by_children()
        subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
        timings.append(seconds_used_by_children() - start)
    return min(timings)


def main() -> int:
    for name, arguments in BASELINES.items():
        print(f"{name:<24}{best_seconds(arguments) * 1e3:>6.0f} ms")
    seconds = best_seconds(["-m", "rpglab", "--help"])
    is_met = seconds <= TARGET_SECONDS
    verdict = "ok" if is_met else "MISSED"
    print(
        f"{'rpglab --help':<24}{seconds * 1e3:>6.0f} ms   target: {TARGET_SECONDS * 1e3:.0f} ms   {verdict}"
    )
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
