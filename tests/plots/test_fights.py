import pandas as pd
import pytest
from matplotlib.colors import to_hex

import rpglab
from rpglab import plots

WINS = pd.DataFrame(
    [
        (name, level, win)
        for name, wins in {"den": [0.5, 0.9, 1], "$lair$": [0, 0.2, 0.89]}.items()
        for level, win in zip([2, 4, 6], wins, strict=True)
    ],
    columns=["encounter", "level", "win"],
)
DAYS = pd.DataFrame(
    [
        ("Ann", 1, "attack", "Attack", 10),
        ("Ann", 2, "attack", "Attack", 8),
        ("Ann", 2, "fire", "_Fire", 30),
        ("Bob", 2, "attack", "Attack", 50),
    ],
    columns=["build", "level", "move", "name", "damage"],
)


def test_the_first_safe_level_is_framed(ax):
    plots.encounters(WINS, ax=ax)
    assert [patch.get_xy() for patch in ax.patches] == [(0.5, -0.5)]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["den", "$lair$"]
    assert len(plots.encounters(WINS, safe=0.2).patches) == 2


def test_one_build_is_stacked_level_by_level(ax):
    plots.day(DAYS[DAYS["build"] == "Ann"], ax=ax)
    assert [(bar.get_y(), bar.get_height()) for bar in ax.patches] == [(0, 10), (0, 8), (10, 0), (8, 30)]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["_Fire", "Attack"]


def test_several_builds_get_a_bar_each_with_the_longest_first(ax):
    plots.day(DAYS[DAYS["level"] == 2], ax=ax)
    assert [label.get_text() for label in ax.get_yticklabels()] == ["Bob", "Ann"]
    assert [(bar.get_x(), bar.get_width()) for bar in ax.patches] == [(0, 50), (0, 8), (8, 30)]
    assert [text.get_text().strip() for text in ax.texts] == ["Attack", "50", "Attack", "_Fire", "38"]


def test_other_tables_are_refused():
    with pytest.raises(rpglab.Error, match=r"rpglab\.day"):
        plots.day(WINS)
    with pytest.raises(rpglab.Error, match="`safe` is a chance"):
        plots.encounters(WINS, safe=90)


@pytest.mark.parametrize("builds", [["Ann"], ["Ann", "Bob"]])
@pytest.mark.parametrize(
    ("moves", "grey"),
    [(["fire", "ice"], set()), (["plain_attack", "attack"], {1}), (["fire", "attack"], {2})],
)
def test_only_the_plain_attack_is_grey(builds, moves, grey, ax):
    rows = [
        (build, level, move, move, damage)
        for build in builds
        for level in (1, 2)
        for damage, move in enumerate(moves, 1)
    ]
    plots.day(pd.DataFrame(rows, columns=DAYS.columns), ax=ax)
    bars = [bar for bar in ax.patches if to_hex(bar.get_facecolor()) == "#cfd3d9"]
    assert {max(bar.get_width(), bar.get_height()) for bar in bars} == grey
