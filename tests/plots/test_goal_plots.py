from math import inf, nan

import pandas as pd
import pytest

import rpglab
from rpglab import plots


@pytest.fixture
def cases():
    attacks = {"knight": 10, "$priest$": 4}
    rules = rpglab.load(
        {
            "settings": {"max_level": 2},
            "stats": {"attack": "class.attack * level"},
            "classes": {
                f"c{attack}": {"name": name, "values": {"attack": attack}} for name, attack in attacks.items()
            },
            "tables": {
                "foes": {"columns": ["name", "hp"], "rows": [["Rat", 20], ["Wolf", 24], ["Bear", 60]]}
            },
            "goals": {
                "armed": "attack > 0",
                "quick": {"table": "foes", "require": "ceil(row.hp / attack) <= 5"},
                "even": "lowest(attack) >= 0.5 * highest(attack)",
            },
        }
    )
    return rpglab.check(rules, cases=True)


def texts(labels):
    return [label.get_text() for label in labels]


def test_the_first_failing_goal_is_drawn_with_each_cells_worst_case(cases, ax):
    plots.cases(cases, ax=ax)
    assert ax.get_title(loc="left") == "Quick"
    assert texts(ax.get_xticklabels()) == ["Rat", "Wolf", "Bear"]
    assert texts(ax.get_yticklabels()) == ["knight", "$priest$"]
    assert texts(ax.texts) == ["ceil(row.hp / attack) <= 5", "2", "3", "6", "5", "6", "15"]
    assert ax.collections[0].get_array().tolist() == [[0, 0, 3], [0, 3, 4]]
    assert texts(ax.get_legend().get_texts()) == ["Met", "Missed by up to 25%", "Missed by over 25%"]


def test_against_level(cases, ax):
    plots.cases(cases, "quick", x="level", ax=ax)
    assert texts(ax.texts)[1:] == ["6", "3", "15", "8"]


def test_a_figure_of_all_builds_is_not_written_in_each_ones_cell(cases, ax):
    plots.cases(cases, "Even", ax=ax)
    assert texts(ax.texts) == ["lowest(attack) >= 0.5 * highest(attack)"]


def test_refusals(cases):
    with pytest.raises(rpglab.Error, match="Did you mean `quick`"):
        plots.cases(cases, "quik")
    with pytest.raises(rpglab.Error, match="has no `table`"):
        plots.cases(cases, "armed", x="against")
    with pytest.raises(rpglab.Error, match="cases=True"):
        plots.cases(cases.drop(columns="build"))
    with pytest.raises(rpglab.Error, match="safe_range"):
        plots.safe_ranges(cases)


def test_safe_ranges_are_shares_of_the_present_value(ax):
    rows = [("Rat", 20, 15, 30), ("Wolf", 100, 110, inf), ("Bear", 8, nan, nan)]
    frame = pd.DataFrame(rows, columns=["path", "value", "low", "high"])
    plots.safe_ranges(frame.assign(path="tables.foes." + frame["path"] + ".hp"), ax=ax)
    assert ax.get_title(loc="left") == "Where the goals hold: tables.foes.*.hp"
    assert texts(ax.get_yticklabels()) == ["Rat: 20", "Wolf: 100", "Bear: 8"]
    spans = [end for bar in ax.patches for end in (bar.get_x(), bar.get_x() + bar.get_width())]
    assert spans == pytest.approx([-0.25, 0.5, 0.1, 2])
    assert texts(ax.texts) == ["15", "30", "110", "no limit", "no value meets the goals"]
