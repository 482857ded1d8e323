"""The report's fights, days, searches and prices, in games with no luck, which can be followed by hand."""

import pandas as pd
import pytest

import rpglab
from rpglab.report import best_builds, curves, fight_trials, fights, prices
from rpglab.report.parts import GridCell, ShadedGrid

# The hero strikes first for `level`, and falls to the second blow. So it wins if a foe has at most 2 × level health.
ARENA = {
    "settings": {"max_level": 8},
    "stats": {"hp": {"default": 2, "binds": "health"}, "speed": 2, "hit": "level"},
    "classes": {"hero": {}},
    "combat": {"damage": "hit", "initiative": "speed", "party": ["hero"]},
    "enemies": {
        name: {"stats": {"hp": hp, "speed": 1, "hit": 1}}
        for name, hp in {"rat": 2, "ogre": 9, "god": 99}.items()
    },
    "encounters": {"cellar": "rat", "bridge": {"enemies": {"ogre": 1}, "level": 3}, "heaven": "god"},
}


def texts(grid):
    return {name: [cell.text for cell in cells] for name, cells in grid.rows}


def test_each_fight_is_followed_to_the_level_at_which_it_is_won():
    section = fights.encounters(rpglab.load(ARENA))
    by_level = section.blocks[0][1]
    framed = {
        name: [
            level for level, cell in zip(by_level.headings[1:], cells, strict=True) if "framed" in cell.tone
        ]
        for name, cells in by_level.rows
    }
    assert framed == {"Cellar": ["1"], "Bridge": ["5"], "Heaven": []}
    assert texts(section.blocks[1][1])["Cellar"] == ["1", "100%", "2.0", "0.0", "50%"]
    assert section.concerns == [
        "The party loses more often than it wins against Heaven, even at level 8.",
        "Bridge is meant for level 3, where the party wins in none of 400 runs.",
    ]


def test_a_long_list_of_fights_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(fight_trials, "_MOST_FOUGHT", 2)
    monkeypatch.setattr(fight_trials, "_MOST_FOLLOWED", 1)
    section = fights.encounters(rpglab.load(ARENA))
    assert list(texts(section.blocks[0][1])) == ["Cellar"]
    assert list(texts(section.blocks[1][1])) == ["Cellar", "Heaven"]
    assert "Of 3 encounters, 2 were fought" in dict(section.blocks)["footnote"]


def test_a_fight_that_cannot_be_worked_out_hides_no_other():
    rules = rpglab.load(ARENA).edit({"combat.damage": "hit + 0 / (foe.hp - 99)"})
    with pytest.warns(rpglab.RulesetWarning, match="lacks fights against Heaven"):
        section = fights.encounters(rules)
    assert list(texts(section.blocks[1][1])) == ["Cellar", "Bridge"]
    assert "Heaven could not be fought." in section.concerns


def test_a_days_bar_has_each_move():
    game = {
        "settings": {"max_level": 1},
        "stats": {"mp": {"default": 8, "pool": True}},
        "combat": {"damage": 5},
        "abilities": {"blast": {"cost": {"mp": 4}, "move": 15}},
        "builds": {"mage": {"abilities": ["blast"]}},
    }
    ((name, total, parts),) = dict(fights.days(rpglab.load(game)).blocks)["bars"]
    # Of 16 turns, two are blasts.
    assert (name, total) == ("Mage", "100")
    assert [part[:3] for part in parts] == [("Attack", "70", 70), ("Blast", "30", 30)]


@pytest.mark.parametrize(("bonus", "is_dangerous"), [(9, True), (1.1, False)])
def test_a_mix_is_dangerous_only_well_beyond_the_best_single_class(bonus, is_dangerous):
    game = {
        "settings": {"max_level": 4},
        "stats": {"hit": "class.hit"},
        "class_rules": {"multi": {}},
        "classes": {"monk": {"values": {"hit": "classlevel + 9"}}, "thief": {"values": {"hit": bonus}}},
    }
    section = best_builds.strongest_builds(rpglab.load(game))
    # At level 2, a monk has 11, and a level of each has 10 and the bonus.
    assert dict(section.blocks)["podiums"][0].places[0][1] == str(10 + bonus)
    assert ["can reach 19" in each and "Monk 2, has 11" in each for each in section.concerns] == [
        True
    ] * is_dangerous


@pytest.mark.parametrize("effort", [0, -1, "much", float("inf")])
def test_a_search_refuses_a_senseless_effort(effort):
    with pytest.raises(rpglab.Error, match="`effort` must be"):
        rpglab.strongest(rpglab.load(ARENA), "hit", effort=effort)


def test_the_item_that_is_out_of_line_comes_first():
    swords = {"tin": (1, 10), "iron": (2, 40), "gilt": (3, 400), "steel": (4, 160), "star": (5, 250)}
    items = {
        name: {"price": price, "modifiers": {"stat": "hit", "add": add}}
        for name, (add, price) in swords.items()
    }
    section = prices.items(rpglab.load({"stats": {"hit": 0}, "items": items}))
    # The others cost ten times the square of their bonus.
    assert next(iter(texts(section.blocks[0][1]).items())) == (
        "Gilt",
        ["Too dear", "400", "90", "3 Hit", "Steel and Star"],
    )
    assert section.concerns == ["Gilt costs too much for what it gives."]


@pytest.mark.parametrize(("count", "ends", "tangled"), [(8, -1, True), (8, 2, False), (4, -1, False)])
def test_many_lines_that_cross_are_tangled(count, ends, tangled):
    rows = [(build, level, build * times) for build in range(count) for level, times in ((1, 1), (2, ends))]
    assert curves.needs_panels(pd.DataFrame(rows, columns=["build", "level", "hit"]), "hit") == tangled


def test_a_table_too_wide_for_paper_is_parted_and_loses_no_cell():
    grid = ShadedGrid(["", *"abcde"], [("row", [GridCell(text) for text in "12345"])], caption="End")
    parts = [("".join(part.headings), texts(part)["row"], part.caption) for _, part in grid.blocks(4)]
    assert parts == [("abc", ["1", "2", "3"], ""), ("de", ["4", "5"], "End")]


def test_a_report_is_written_from_whatever_can_be_loaded(tmp_path):
    old = {"settings": {"max_level": 1}, "stats": {"hp": {"name": "Health", "default": 4}}}
    (tmp_path / "new.yaml").write_text("settings: {max_level: 1}\nstats: {hp: {name: Health, default: 5}}")
    page = rpglab.write_report(tmp_path / "new.yaml", tmp_path / "page.html", against=old)
    assert "<dt>Stats › Health › Default</dt>" in page.read_text(encoding="utf-8")
