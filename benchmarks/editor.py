"""From an edit to new curves, beside rebuilding the figure: `python benchmarks/editor.py`.

An edit is a slider of the class editor being set, and the clock stops when the panel has been brought wholly up
to date: the rules compiled again, 12 classes worked out at 20 levels, 3 panels drawn and encoded as PNG. The peer
does the same sums, and draws a new figure of the same size. Times are medians of CPU time. Exits with 1 if a
target is missed.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from statistics import median

import ipywidgets as ui
from matplotlib.figure import Figure

import rpglab
from rpglab import plots, widgets
from rpglab.widgets.background import task

STATS = ["hp", "caster", "attacks"]
HIT_DIE = "classes.barbarian.values.hit_die"
# The first run of hit dice keeps the axes. In the second, every edit moves them.
RUNS = {"axes hold": [6, 8, 10, 12] * 6, "axes move": [18, 12] * 12}
SPEED_UP, LIMIT = 3, 0.1


def parts(widget: ui.Widget) -> Iterator[ui.Widget]:
    yield widget
    for child in getattr(widget, "children", ()):
        yield from parts(child)


def seconds(edit: Callable[[int], bytes], die: int) -> tuple[float, bytes]:
    start = time.process_time()
    picture = edit(die)
    return time.process_time() - start, picture


def medians(name: str, dice: Iterable[int]) -> list[float]:
    rules = rpglab.load(name)
    editor = widgets.class_editor(rules, columns=STATS)
    slider = next(part for part in parts(editor) if isinstance(part, ui.IntSlider) and part.value == 12)
    image = next(part for part in parts(editor) if isinstance(part, ui.Image))
    baseline = rpglab.compare(rules, STATS)

    def live(die: int) -> bytes:
        slider.value = die
        assert editor.rules.get(HIT_DIE) == die
        return bytes(image.value)

    def rebuilt(die: int) -> bytes:
        frame = rpglab.compare(rules.edit({HIT_DIE: die}), STATS)
        figure, png = Figure(figsize=(5.4, 5.4), dpi=144), BytesIO()
        axes = figure.subplot_mosaic("aa;bc")
        plots.curves(frame, STATS, ax=list(axes.values()), baseline=baseline)
        figure.savefig(png, format="png")
        return png.getvalue()

    timings = [(seconds(live, die), seconds(rebuilt, die)) for die in dice]
    assert len({ours[1] for ours, _ in timings}) == len(set(dice)), "an edit left the picture as it was"
    return [median(pair[side][0] for pair in timings) for side in (0, 1)]


def main() -> int:
    task.REST = (
        3600  # Goals are checked aside, once the edits rest. Here they would run during the peer's turn.
    )
    missed = False
    print(
        f"{'':26}{'editor':>9}{'rebuilt':>10}{'faster':>8}   target: {SPEED_UP}x, and under {LIMIT * 1000:.0f} ms"
    )
    for name in ("classic-d20", "srd51"):
        for title, dice in RUNS.items():
            ours, peer = medians(name, dice)
            missed |= (miss := peer / ours < SPEED_UP or ours >= LIMIT)
            row = f"{f'{name}, {title}':26}{ours * 1000:6.0f} ms{peer * 1000:7.0f} ms{peer / ours:7.1f}x"
            print(f"{row}   MISSED" if miss else row)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
