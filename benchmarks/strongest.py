"""`strongest` on srd51 at level 11, with every choice open. The baseline makes and evaluates a build each."""

import subprocess
import sys
from time import process_time

import rpglab

LEVEL = 11
SEEDS = range(5)
# The objective and the condition, with the seeds that are tried.
QUESTIONS = {
    "dpr": ("dpr", None, SEEDS),
    "burst": ("burst", "hp >= 80", SEEDS),
    "effective_hp": ("effective_hp", None, SEEDS),
    "day_dpr": ("day_dpr", "hp >= 80", SEEDS[:2]),
}


def builds_a_second(objective):
    rules = rpglab.load("srd51")
    rules.build("wizard 1", sample=True).value(objective)
    start = process_time()
    for name in rules.classes:
        rules.build(name, level=LEVEL, sample=True).value(objective)
    return len(rules.classes) / (process_time() - start)


def ask(objective, where, seeds):
    baseline = builds_a_second(objective)
    seconds, numbers = [], []
    for seed in seeds:
        rules = rpglab.load("srd51")
        start = process_time()
        table = rpglab.strongest(rules, objective, where=where, level=LEVEL, seed=seed)
        seconds.append(process_time() - start)
        numbers.append(table.loc[0, objective])
    print(
        f"{objective}: {seconds[0]:.1f} s (target 20 s), in which a build each would try {baseline * seconds[0]:,.0f}. "
        f"{len(seeds)} seeds give {min(numbers):.2f} to {max(numbers):.2f} (target: within 2%), {table.loc[0, 'build']}"
    )


if __name__ == "__main__":
    if len(sys.argv) > 1:
        ask(*QUESTIONS[sys.argv[1]])
    else:
        # Each runs in a fresh process, and only its first seed is timed, so that none profits from another's caches.
        for name in QUESTIONS:
            subprocess.run([sys.executable, __file__, name], check=True)
