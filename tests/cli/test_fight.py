"""Ann has 10 health for each level, and the den costs her 16."""

import json

import pytest
from den import den


@pytest.fixture(autouse=True)
def game(tmp_path):
    edits = {
        "settings.max_level": 3,
        "stats.hp.formula": "10 * level",
        "classes.guard": {},
        "combat.party": "guard",
    }
    den(edits | {"encounters.den.level": 2}).save(tmp_path / "game.yaml")


def test_one_fight_with_its_log(run):
    code, out, _ = run("fight", "game.yaml", "wolf=2", "--party", "guard 3", "--runs", 10, "--log")
    assert code == 0
    assert "Against 2 × Wolf" in out
    assert "14 of 30" in out
    assert out.endswith("The party wins after 4 rounds.\n")


def test_an_encounter_is_fought_at_its_own_level_and_a_series_carries_on(run):
    assert "4 of 20" in run("fight", "game.yaml", "den").out
    assert "6 of 30" in run("fight", "game.yaml", "wolf", "short rest", "den", "wolf", "--level", 3).out


def test_a_table_of_levels_and_its_picture(run, tmp_path):
    code, out, err = run("fight", "game.yaml", "--runs", 10, "-o", "fights.png")
    assert code == 0
    assert out.splitlines()[2].split() == ["Den", "0%", "100%", "100%"]
    assert "fights.png" in err
    assert (tmp_path / "fights.png").read_bytes().startswith(b"\x89PNG")
    rows = json.loads(run("fight", "game.yaml", "den", "--level", "2+", "--format", "json").out)
    assert [(row["level"], row["win"]) for row in rows] == [(2, 1), (3, 1)]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["wolf"], "The party has no level"),
        (["wolff", "--level", 1], "Did you mean `wolf`?"),
        (["den", "--level", "4"], "top level"),
        (["den", "--level", "high"], "`--level` takes"),
        (["den", "--party", "mage 1"], "no class `mage`"),
        (["--log"], "`--log` tells one fight"),
        (["-o", "game.yaml"], "must end in .png"),
    ],
)
def test_bad_input(run, words, message):
    code, _, err = run("fight", "game.yaml", *words)
    assert code == 2
    assert message in err
