from io import BytesIO

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from rpglab.errors import Error
from rpglab.plots import curves


def part(ax, gid):
    (found,) = [each for each in ax.collections if each.get_gid() == gid]
    return found


def frame_of(names, levels=20):
    return pd.DataFrame(
        [(name, level, 3 * level) for name in names for level in range(1, levels + 1)],
        columns=["build", "level", "hp"],
    )


def test_each_build_is_a_line_through_its_own_values(classes, ax):
    settings = dict(mpl.rcParams)
    assert curves(classes.sample(frac=1, random_state=1), "hp", ax=ax) is ax
    lines = {line.get_label(): line.get_xydata().tolist() for line in ax.lines}
    assert len(lines) == 12
    assert lines["A"] == [[level, 7 * level] for level in range(1, 21)]
    assert lines["L"] == [[level, 4 * level] for level in range(1, 21)]
    assert (ax.get_title(loc="left"), ax.get_xlabel()) == ("Hit points", "level")
    assert pyplot.get_fignums() == []
    assert dict(mpl.rcParams) == settings


def test_only_a_shared_stretch_is_striped_in_the_colours_of_its_lines(ax):
    frame = pd.DataFrame(
        {"build": list("aaaabbbb"), "level": [1, 2, 3, 4] * 2, "hp": [1, 2, 3, 4, 1, 2, 3, 9]}
    )
    curves(frame, "hp", ax=ax)
    stripes = part(ax, "shared")
    assert [run.tolist() for run in stripes.get_segments()] == [[[1, 1], [2, 2], [3, 3]]] * 2
    assert list(map(to_hex, stripes.get_color())) == [line.get_color() for line in ax.lines]


def test_one_level_gets_a_bar_and_a_number_for_each_build(classes, ax):
    first = classes[(classes.level == 1) & (classes.build < "C")]
    curves(first, "hp", ax=ax, baseline=classes.assign(hp=5 * classes.level))
    assert [name.get_text() for name in ax.get_yticklabels()] == ["A", "B"]
    assert [bar.vertices[:, 0].max() for bar in part(ax, "bars").get_paths()] == [7, 5]
    assert [bar.vertices[:, 0].max() for bar in part(ax, "baseline").get_paths()] == [5, 0]
    assert [text.get_text() for text in ax.artists[0].get_children()] == ["7", "5"]
    assert [line.get_xydata().tolist() for line in ax.lines] == [[[1, 7]], [[1, 5]]]


@pytest.mark.parametrize(
    ("stat", "step", "drawn"),
    [
        ("bonus", None, "steps-post"),
        ("hp", None, "default"),
        ("damage", None, "default"),
        ("bonus", False, "default"),
        ("hp", True, "steps-post"),
    ],
)
def test_stepped_values_are_stairs(classes, ax, stat, step, drawn):
    curves(classes, stat, ax=ax, step=step)
    assert {line.get_drawstyle() for line in ax.lines} == {drawn}


@pytest.mark.parametrize("levels", [2, 3, 20, 50, 99])
def test_the_level_axis_has_whole_numbers(ax, levels):
    curves(frame_of("a", levels), "hp", ax=ax)
    low, high = ax.get_xlim()
    ticks = [tick for tick in ax.get_xticks() if low <= tick <= high]
    assert ticks
    assert all(tick == round(tick) for tick in ticks)


def test_a_single_progression_keeps_gaps_and_lone_points(ax):
    hp = pd.array([-4, 2, None, 7], dtype="Int64")
    curves(pd.DataFrame({"hp": hp}, index=pd.RangeIndex(1, 5, name="level")), "hp", ax=ax)
    np.testing.assert_array_equal(ax.lines[0].get_xydata(), [[1, -4], [2, 2], [3, np.nan], [4, 7]])
    assert (ax.lines[0].get_marker(), ax.lines[0].get_markevery()) == ("o", [3])
    assert ax.get_ylim()[0] < -4
    assert ax.get_legend() is None


def test_the_baseline_shows_faintly_behind_and_within_the_limits(classes, ax):
    before = classes.assign(hp=classes.hp.where(classes.build != "L", classes.level * 30))
    curves(classes, "hp", ax=ax, baseline=before)
    faint = part(ax, "baseline")
    assert [run.tolist() for run in faint.get_segments()] == [[[n, 30 * n] for n in range(1, 21)]]
    assert faint.get_alpha() < 0.5
    assert faint.get_zorder() < ax.lines[0].get_zorder()
    assert ax.get_ylim()[1] >= 600


def test_several_stats_get_a_panel_each_and_need_no_legend(classes):
    axes = curves(classes, ["hp", "bonus", "damage"], title="Growth")
    assert [ax.get_title(loc="left") for ax in axes] == ["Hit points", "bonus", "damage"]
    assert not axes[0].figure.findobj(mpl.legend.Legend)
    assert axes[0].figure.get_suptitle() == "Growth"


def test_shared_scales_cut_off_no_curve(classes):
    axes = Figure().subplots(1, 2, sharey=True)
    assert list(curves(classes, ["hp", "bonus"], ax=axes)) == list(axes)
    assert axes[0].get_ylim()[1] >= 140


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize("stat", ["hp", ["hp", "hp"]])
def test_names_show_as_typed(stat):
    names = ["<b>$5 & $10</b>", "_x", "$\\nonsense{$", "محارب"]
    if any("CJK" in font for font in mpl.font_manager.get_font_names()):
        names.append("魔法使い")
    frame = frame_of(names)
    frame["hp"] += frame.index // 20
    frame.attrs["labels"] = {"hp": names[2], "level": names[2]}
    figure = np.ravel(curves(frame, stat, title=names[2]))[0].figure
    figure.savefig(BytesIO())
    shown = {t.get_text() for t in figure.findobj(mpl.text.Text) if not t.get_parse_math()}
    assert shown >= set(names)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda f: curves(f, "bonsu"), "no column `bonsu`. Did you mean `bonus`"),
        (lambda f: curves(f, "hp", by="biuld"), "Did you mean `build`"),
        (lambda f: curves(f.drop(columns="build"), "hp"), "no column `build`"),
        (lambda f: curves(f[f.level > 20], "hp"), "no rows"),
        (lambda f: curves(f, []), "no stat"),
        (lambda f: curves([1], "hp"), "must be a DataFrame, not a list"),
        (lambda f: curves(f, "build"), "`build` holds something other than numbers"),
        (lambda f: curves(f.assign(hp=np.inf), "hp"), "infinite"),
        (lambda f: curves(f.assign(level=np.nan), "hp"), "row with no `level`"),
        (lambda f: curves(pd.concat([f, f]), "hp"), "2 rows for `A` at level 1"),
        (lambda f: curves(f[["build", "level", "hp", "hp"]], "hp"), "more than one column"),
        (lambda f: curves(f, "hp", baseline=f.drop(columns="hp")), "baseline has no column `hp`"),
        (lambda f: curves(f, ["hp", "bonus"], ax=Figure().add_subplot()), r"subplots\(1, 2\)"),
    ],
)
def test_bad_input_is_explained_and_leaves_no_figure(classes, call, message):
    with pytest.raises(Error, match=message):
        call(classes)
    assert pyplot.get_fignums() == []


@pytest.mark.parametrize("typed", ["HP", "hit points"])
def test_a_stat_goes_by_any_letter_case_or_its_display_name(typed):
    frame = pd.DataFrame({"level": [1, 2], "hp": [3, 8]})
    frame.attrs["labels"] = {"hp": "Hit Points"}
    assert curves(frame, typed, title="Growth").get_ylabel() == "Hit Points"
