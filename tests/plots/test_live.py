from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from matplotlib import pyplot
from PIL import Image

from rpglab.errors import Error
from rpglab.plots.live import WIDTH, LiveCurves


def with_gain(classes, gain):
    return classes.assign(hp=classes.hp.where(classes.build != "L", classes.level * gain))


def test_an_edit_reuses_the_artists_and_the_background(classes):
    live = LiveCurves()
    full_draws = []
    live.figure.canvas.mpl_connect("draw_event", full_draws.append)
    first = live.draw(classes, ["hp", "bonus"])
    artists = live.figure.findobj()
    assert live.draw(with_gain(classes, 2), ["hp", "bonus"], baseline=classes) != first
    assert live.figure.axes[0].lines[-1].get_ydata().tolist() == list(range(2, 41, 2))
    assert live.figure.findobj() == artists
    assert len(full_draws) == 1
    assert Image.open(BytesIO(first)).width >= WIDTH
    assert pyplot.get_fignums() == []


def test_the_picture_does_not_depend_on_earlier_edits(classes):
    live = LiveCurves()
    edits = [
        (with_gain(classes, 3), ["hp"], {"baseline": classes}),
        (classes, ["hp"], {}),
        (with_gain(classes, 40), ["hp"], {}),
        (with_gain(classes, 40), ["hp"], {"highlight": "L"}),
        (classes[classes.build < "D"], ["hp"], {"baseline": classes}),
        (classes, ["bonus", "hp"], {"baseline": classes.drop(columns="bonus")}),
        (with_gain(classes, 40)[classes.level == 1], ["hp"], {}),
        (classes[classes.level == 1], ["hp"], {}),
    ]
    pictures = [live.draw(frame, stats, **options) for frame, stats, options in edits]
    assert pictures == [LiveCurves().draw(frame, stats, **options) for frame, stats, options in edits]
    assert len(set(pictures)) == len(edits)


def test_the_highlighted_build_is_thickest_and_on_top(classes):
    live = LiveCurves()
    live.draw(classes, ["hp"], highlight="A")
    stressed, *others = live.figure.axes[0].lines
    assert all(stressed.get_linewidth() > o.get_linewidth() and stressed.zorder > o.zorder for o in others)


def test_only_the_chosen_build_has_colour_where_curves_tangle(classes):
    # Each build is the best at one level, so every two of them cross.
    frame = classes.assign(damage=(classes.level == classes.index // 20 + 1) * 1.5)
    live = LiveCurves()
    png = live.draw(frame, ["hp", "bonus", "damage"], highlight="E")
    hp, _, damage = ({line.get_label(): line.get_color() for line in ax.lines} for ax in live.figure.axes)
    assert len(set(hp.values())) == 4
    assert len({colour for name, colour in damage.items() if name != "E"}) == 1
    assert hp["E"] == damage["E"] != damage["A"]
    width, height = Image.open(BytesIO(png)).size
    assert height * WIDTH / width <= 520


def test_the_names_are_painted_in_the_margin(classes):
    def margin(name):
        frame = classes[classes.build == "A"].assign(build=name)
        return Image.open(BytesIO(LiveCurves().draw(frame, ["hp"]))).convert("L").crop((590, 0, 780, 300))

    assert sum(margin("WWW").histogram()[:160]) > 3 * sum(margin("l").histogram()[:160]) > 0


def test_threads_do_not_mix_their_pictures(classes):
    live = LiveCurves()
    frames = [with_gain(classes, gain) for gain in (1, 2, 3)] * 2
    expected = [live.draw(frame, ["hp"]) for frame in frames]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda frame: live.draw(frame, ["hp"]), frames)) == expected


@pytest.mark.parametrize(
    ("stats", "highlight", "message"),
    [([], None, "1 to 3 stats, not 0"), (["hp"] * 4, None, "not 4"), (["hp"], "Z", "no build `Z`")],
)
def test_bad_input_is_explained(classes, stats, highlight, message):
    with pytest.raises(Error, match=message):
        LiveCurves().draw(classes, stats, highlight=highlight)
