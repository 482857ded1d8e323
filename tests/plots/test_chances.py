from fractions import Fraction

import pandas as pd
import pytest
from matplotlib.colors import to_rgb

from rpglab.errors import Error
from rpglab.plots import odds


@pytest.fixture
def ladder():
    rows = [(f"d{n}", t, Fraction(max(0, n + 1 - t), n)) for n in (4, 8, 10) for t in range(1, 6)]
    return pd.DataFrame(rows, columns=["roll", "difficulty", "chance"])


def test_each_roll_is_a_line_on_a_percent_axis(ladder, ax):
    assert odds(ladder, ax=ax, title="Dice") is ax
    assert ax.lines[0].get_xydata().tolist() == [[1, 1], [2, 0.75], [3, 0.5], [4, 0.25], [5, 0]]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["d4", "d8", "d10"]
    assert {"0%", "50%", "100%"} <= {text.get_text() for text in ax.get_yticklabels()}
    assert ax.get_title(loc="left") == "Dice"


def test_later_rolls_are_darker(ladder):
    first, second, third = (to_rgb(line.get_color()) for line in odds(ladder).lines)
    assert sum(first) > sum(second) > sum(third)


def test_percentages_are_refused(ladder):
    with pytest.raises(Error, match="holds 100, but a chance lies between 0 and 1"):
        odds(ladder.assign(chance=ladder.chance * 100))


def test_coinciding_rolls_each_get_uncovered_markers_of_their_own(ax):
    rows = [(roll, target, 1 - target / 20) for roll in "abcdef" for target in range(20)]
    odds(pd.DataFrame(rows, columns=["roll", "difficulty", "chance"]), ax=ax)
    (markers,) = [each for each in ax.collections if each.get_gid() == "markers"]
    spots = [tuple(spot) for spot in markers.get_offsets()]
    assert len({path.vertices.tobytes() for path in markers.get_paths()}) == 6
    assert len(set(spots)) == len(spots)
