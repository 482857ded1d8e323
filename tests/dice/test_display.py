from fractions import Fraction as F
from xml.etree import ElementTree

import pytest

from rpglab.dice import PoolModifier, constant, from_weights, pool, uniform

D6 = uniform(1, 6)
SVG = "{http://www.w3.org/2000/svg}"


def bars(roll):
    chart = ElementTree.fromstring(roll._repr_svg_())
    return [rect for rect in chart.iter(f"{SVG}rect") if len(rect)]


def test_text_shows_a_summary_and_bars():
    assert repr(from_weights({1: 1, 3: 4}).named("loaded")).splitlines() == [
        "loaded: mean 2.6, deviation 0.8, from 1 to 3",
        "1  20.00% " + "#" * 10,
        "3  80.00% " + "#" * 40,
    ]
    assert repr(constant(F(5, 2))) == "always 2.5"


def test_many_outcomes_are_binned():
    assert repr(uniform(0, 999)).splitlines()[2].startswith("  50 to 99   5.00%")
    assert [bar[0].text for bar in bars(uniform(0, 999))][:2] == ["0 to 19: 2.00%", "20 to 39: 2.00%"]


def test_bars_are_as_tall_as_their_chances():
    heights = [float(bar.get("height")) for bar in bars(D6 + D6)]
    assert [6 * h / max(heights) for h in heights] == pytest.approx(
        [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1], abs=0.01
    )


def test_a_label_stays_text():
    chart = ElementTree.fromstring(D6.named('<b a="1">&\x00 axe')._repr_svg_())
    assert chart.find(f"{SVG}text").text == '<b a="1">& axe'


def test_a_cut_off_is_stated():
    exploding = pool(1, D6, (PoolModifier("!"),), depth=5)
    assert "short in 1 roll in 46,656" in repr(exploding)
    assert "short in 1 roll in 46,656" in exploding._repr_svg_()
    assert "depth" not in repr(D6) + D6._repr_svg_()


@pytest.mark.parametrize(
    "roll",
    [
        constant(0),
        D6.repeat(500),
        -D6 * 10**30,
        D6 * 1000 + D6,
        uniform(1, 30) / uniform(1, 30),
        uniform(1, 200).map(lambda x: x**0.5),
        from_weights({0: 10**500, 1: 1, 10**6: 1}),
    ],
)
def test_awkward_rolls_are_drawn_whole(roll):
    chances = [float(bar[0].text.rpartition(" ")[2].strip("<%")) for bar in bars(roll)]
    assert len(chances) <= 101
    assert sum(chances) == pytest.approx(100, abs=0.3)
    assert len(repr(roll).splitlines()) <= 40
