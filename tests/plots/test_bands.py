import pytest

import rpglab
from rpglab import plots


def test_one_build_is_left_out_of_the_band_and_the_median(classes, ax):
    plots.against_others(classes, "Hit points", "a", ax=ax)
    median, own = ax.lines
    assert (own.get_ydata()[-1], median.get_ydata()[-1]) == (140, 100)
    corners = ax.collections[0].get_paths()[0].vertices
    assert set(corners[corners[:, 0] == 20, 1]) == {80, 120}


def test_an_unknown_build_is_refused(classes):
    with pytest.raises(rpglab.Error, match="no build `Z`"):
        plots.against_others(classes, "hp", "Z")


def test_small_multiples_share_scales_and_set_each_build_against_all_others(classes):
    first, second, third = plots.small_multiples(classes, "hp", builds=["L", "A", "B"], columns=2)
    assert [ax.get_title("left") for ax in (first, second, third)] == ["L", "A", "B"]
    assert [ax.lines[-1].get_ydata()[-1] for ax in (first, second, third)] == [80, 140, 100]
    assert [ax.dataLim.y1 <= first.get_ylim()[1] for ax in (first, second, third)] == [True] * 3
    assert first.get_ylim() == second.get_ylim() == third.get_ylim()
    corners = second.collections[0].get_paths()[0].vertices
    assert set(corners[corners[:, 0] == 20, 1]) == {80, 120}
    assert third.get_subplotspec().get_geometry() == (2, 2, 2, 2)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"columns": 0}, "whole number"),
        ({"columns": ["hp"]}, "whole number"),
        ({"builds": []}, "names no build"),
        ({"builds": ["A"] * 61}, "limit is 60"),
    ],
)
def test_small_multiples_refuse_what_they_cannot_lay_out(classes, options, said):
    with pytest.raises(rpglab.Error, match=said):
        plots.small_multiples(classes, "hp", **options)
