from itertools import combinations

import pandas as pd
import pytest

import rpglab
from rpglab.plots import timeline

COLUMNS = ["build", "level", "class", "gained", "count", "picks", "improvements", "empty"]


@pytest.fixture
def frame():
    rows = [
        ("$Knight$", 1, "knight", "Parry, $1 a $day", 2, 0, 0, False),
        ("$Knight$", 2, "knight", "", 0, 0, 0, True),
        ("$Knight$", 3, "witch", "", 0, 2, 1, False),
        ("$Knight$", 4, "witch", "Spark", 1, 1, 0, False),
        ("Witch", 1, "witch", "", 0, 0, 0, True),
        ("Witch", 2, "witch", "", 0, 0, 0, True),
    ]
    table = pd.DataFrame(rows, columns=COLUMNS)
    table.attrs["classes"] = {"knight": "Knight", "witch": "Hedge witch"}
    return table


def centres(ax, kind):
    (cells,) = [each for each in ax.collections if each.get_label() == kind]
    return [tuple(path.get_extents().get_points().mean(axis=0).round(6)) for path in cells.get_paths()]


def words(texts):
    return [text.get_text() for text in texts]


def test_several_builds_make_a_grid_with_no_cell_beyond_a_builds_last_level(frame, ax):
    assert timeline(frame, ax=ax) is ax
    assert centres(ax, "Features gained") == [(1, 0), (4, 0)]
    assert centres(ax, "Only a pick or an improvement") == [(3, 0)]
    assert centres(ax, "Empty level") == [(2, 0), (1, 1), (2, 1)]
    assert words(ax.texts) == ["2", "1", "1 empty", "2 empty"]
    assert words(ax.get_yticklabels()) == ["$Knight$", "Witch"]
    assert not any(label.get_parse_math() for label in ax.get_yticklabels())


def test_one_build_lists_names_in_order_of_level(frame, ax):
    timeline(frame.head(4)[::-1], ax=ax)
    assert words(ax.texts) == [
        "Parry, $1 a $day",
        "Nothing new",
        "2 picks and 1 improvement point",
        "Spark  (1 pick)",
    ]
    assert not any(text.get_parse_math() for text in ax.texts)
    assert words(ax.get_yticklabels()) == ["Knight   1", "2", "Hedge witch   3", "4"]
    assert [y for _, y in centres(ax, "Empty level")] == [1]
    assert ax.get_title(loc="left") == "$Knight$"


@pytest.mark.parametrize(("builds", "levels", "gained"), [(6, 50, "Parry"), (1, 5, "A long name, " * 20)])
def test_no_text_overlaps_or_leaves_the_figure(builds, levels, gained):
    rows = [
        (f"Build {build}", level, "knight", gained, 12, 0, 0, False)
        for build in range(builds)
        for level in range(1, levels + 1)
    ]
    ax = timeline(pd.DataFrame(rows, columns=COLUMNS))
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in [*ax.texts[-60:], *ax.get_yticklabels()]]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(box.x0 >= 0 and box.x1 <= ax.figure.bbox.x1 for box in boxes)


def test_bad_input_is_refused(frame):
    for bad, message in [
        (frame.drop(columns="empty"), r"rpglab\.features"),
        ("moves", r"rpglab\.features"),
        (frame.head(0), "no rows"),
        (pd.concat([frame, frame]), "2 rows"),
        (frame.assign(count=float("nan")), "no `count`"),
    ]:
        with pytest.raises(rpglab.Error, match=message):
            timeline(bad)
    with pytest.raises(rpglab.Error, match="one matplotlib Axes"):
        timeline(frame, ax=[1, 2])


def test_a_run_of_empty_levels_takes_one_line(ax):
    rows = [("Knight", level, "knight", "", 0, int(level == 3), 0, level != 3) for level in range(1, 100)]
    timeline(pd.DataFrame(rows, columns=COLUMNS), ax=ax)
    assert words(ax.get_yticklabels()) == ["1", "2", "3", "4–99"]
