import pandas as pd
import pytest

import rpglab
from rpglab import plots

ODD = "_$5 & $10"
TABLE = pd.DataFrame(
    [
        ("Weak", "1-2", "hp", 5, 0.5, 3),
        ("Fair", "1-2", "hp", 10, 1, 2),
        (ODD, "1-2", "hp", 40, 4, 1),
        ("Weak", "1-2", "heal", 7, None, 1),
        ("Fair", "1-2", "heal", 0, None, 2),
        (ODD, "1-2", "heal", 0, None, 2),
    ],
    columns=["build", "levels", "stat", "value", "share", "rank"],
)


def test_the_strongest_comes_first_and_the_best_is_bold(ax):
    plots.standings(TABLE, ax=ax)
    assert [name.get_text() for name in ax.get_yticklabels()] == [ODD, "Fair", "Weak"]
    assert not ax.get_yticklabels()[0].get_parse_math()
    hp, heal = (mesh.get_array().ravel() for mesh in ax.collections)
    assert hp.tolist() == [1, 0, -1]
    assert heal.mask.all()
    assert {text.get_text() for text in ax.texts if text.get_fontweight() == "bold"} == {
        "hp",
        "heal",
        "40",
        "7",
    }


@pytest.mark.parametrize(
    ("frame", "said"),
    [
        (None, "rpglab.standings"),
        (TABLE[:0], "at least one row"),
        (TABLE.drop(columns="share"), "share"),
        (pd.concat([TABLE, TABLE]), "several rows"),
    ],
)
def test_a_table_that_will_not_do_is_refused(frame, said):
    with pytest.raises(rpglab.Error, match=said):
        plots.standings(frame)


def test_a_little_of_what_many_lack_is_no_weakness(ax):
    heals = {"None": 0, "Monk": 5, "Bard": 15, "Cleric": 20}  # the median is 10
    rows = [(name, "1", "heal", value, value / 10, 2) for name, value in heals.items()]
    plots.standings(pd.DataFrame(rows, columns=TABLE.columns), ax=ax)
    is_grey = ax.collections[0].get_array().mask.ravel()
    assert {name.get_text() for name, grey in zip(ax.get_yticklabels(), is_grey, strict=True) if grey} == {
        "None",
        "Monk",
    }
