"""`strongest` and `guide` on games that can be worked by hand, and on srd51."""

import pytest

import rpglab
from rpglab.analysis.strongest import strongest as module

GAME = {
    "settings": {"max_level": 3, "slots": {"hand": 1}, "wealth": "10 * level"},
    "point_buy": {"stats": ["might", "grit"], "budget": 4, "costs": {1: 0, 2: 1, 3: 3}},
    "stats": {"might": 1, "grit": 1, "hp": "level * (4 + grit)", "damage": "might + class.damage", "luck": 0},
    "class_rules": {"multi": {}},
    "classes": {
        "soldier": {"values": {"damage": "classlevel"}, "trained": {"weapon": ["axe"]}},
        "thief": {"values": {"damage": "2 * classlevel"}},
    },
    "items": {
        "axe": {"slot": "hand", "price": 25, "modifiers": {"stat": "damage", "add": 4}},
        "knife": {"slot": "hand", "price": 2, "modifiers": {"stat": "damage", "add": 1}},
        "clover": {"price": 1, "modifiers": {"stat": "luck", "add": 1}},
    },
}


@pytest.fixture(params=["listed", "searched"])
def rules(request, monkeypatch):
    if request.param == "searched":
        monkeypatch.setattr(module, "MAX_LISTED", 0)
    return rpglab.load(GAME)


def best(rules, **options):
    return rpglab.strongest(rules, "damage", **options).loc[0]


def test_it_dips_for_training_and_buys_nothing_idle(rules):
    row = best(rules)
    assert row["damage"] == 3 + 1 + 4 + 4
    assert row["build"].classes == {"soldier": 1, "thief": 2}
    assert row["build"].value("luck") == 0
    assert row["unspent"] == "1 point for scores, 5 of its wealth"


@pytest.mark.parametrize(
    ("options", "damage"),
    [
        ({"where": "hp >= 21"}, 2 + 5 + 4),
        ({"level": 2}, 3 + 4 + 1),  # the axe costs more than 20
        ({"max_classes": 1}, 3 + 6 + 1),
        ({"classes": "soldier"}, 3 + 3 + 4),
        ({"include": "soldier", "gear": []}, 3 + 5),
        ({"stats": {"grit": 3}}, 2 + 5 + 4),
        ({"stats": {"might": 7}}, 7 + 5 + 4),
        ({"path": "thief 3"}, 3 + 6 + 1),
        ({"gear": ["axe"]}, 3 + 6 + 4),  # what is given needs no training
        ({"over": "1-3"}, 3 + 4 + 1),  # only the knife can be had at level 1
    ],
)
def test_what_is_given_stays(rules, options, damage):
    assert best(rules, **options)["damage"] == damage


def test_over_puts_the_quick_class_first(rules):
    edited = rules.edit({"classes.soldier.values.damage": 3})
    assert best(edited, over="1-3")["build"].path == "Soldier 1 / Thief 2"


def test_lower_is_better_where_a_stat_says_so(rules):
    assert best(rules.edit({"stats.damage.better": "lower"}))["damage"] == 1 + 3


def test_rows_differ_in_their_classes_and_numbers():
    table = rpglab.strongest(rpglab.load(GAME), "damage", top=2)
    assert table["damage"].tolist() == [12, 10]
    assert len(table.loc[1, "build"].classes) == 1


def test_a_mix_is_no_row_if_one_of_its_classes_does_as_well_alone(rules):
    table = rpglab.strongest(rules, "damage", gear=[], top=9)
    assert table.loc[0, "damage"] == 3 + 6
    assert {len(build.classes) for build in table["build"]} == {1}


def test_a_class_is_not_ruled_out_by_starting_gear_that_it_cannot_wear(rules):
    edited = rules.edit({"items.clover.requires": "grit >= 9", "classes.thief.gear": ["clover"]})
    table = rpglab.strongest(edited, "class.damage")
    assert (table.loc[0, "build"].path, table.loc[0, "class.damage"]) == ("Thief 3", 6)


def test_a_condition_that_nothing_meets_gives_no_rows(rules):
    table = rpglab.strongest(rules, "damage", where="hp > 21")
    assert table.empty
    assert "has `hp > 21`" in table.attrs["note"]


def test_a_build_that_cannot_be_worked_out_is_counted_and_costs_the_exactness():
    table = rpglab.strongest(rpglab.load(GAME), "1 / (might - 1)")
    assert table.iloc[0, 1] == 1
    assert not table.attrs["exact"]
    assert "could not be worked out" in table.attrs["note"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"objective": "damag"}, "Did you mean `damage`"),
        ({"objective": None}, "no actions"),
        ({"objective": "1 / 0 + might"}, "zero"),
        ({"over": "late"}, "range of levels"),
        ({"over": "1-2", "level": 3}, "Make the two agree"),
        ({"over": "1-9"}, "no level 9"),
        ({"include": "mage"}, "no class `mage`"),
        ({"include": ["thief", "soldier"], "max_classes": 1}, "more classes"),
        ({"classes": []}, "is empty"),
        ({"experience": 50}, "Give a `level`"),
        ({"path": "thief 3", "level": 2}, "The path has 3 levels"),
        ({"top": 0}, "`top`"),
        ({"might": 3}, "is a stat"),
        ({"gear": ["axe", "knife"]}, "No legal build"),
    ],
)
def test_bad_input(rules, options, words):
    with pytest.raises(rpglab.Error, match=words):
        rpglab.strongest(rules, **{"objective": "damage"} | options)


def test_the_best_all_round_hand_weighs_its_actions():
    deck = rpglab.load(
        {
            "checks": {"test": {"roll": "1d10 + rating", "outcomes": {"success": "roll >= 6"}}},
            "actions": {"run": {"weight": 3}, "sing": {}},
            "budgets": {"standard": 2},
            "traits": {
                "fleet": {"cost": 2, "modifiers": {"stat": "run", "add": 1}},
                "tuneful": {"cost": 2, "modifiers": {"stat": "sing", "add": 2}},
            },
        }
    )
    assert rpglab.strongest(deck)["mean chance"].tolist()[:2] == pytest.approx([0.575, 0.55])
    assert rpglab.strongest(deck, budget=4).loc[0, "mean chance"] == pytest.approx(0.625)


def test_it_finds_the_pick_that_best_cannot(monkeypatch):
    monkeypatch.setattr(module, "_WORK_OF_A_SEARCH", 2_500)
    srd = rpglab.load("srd51")
    scores = dict(zip(["str", "dex", "con", "int", "wis", "cha"], [13, 14, 14, 8, 10, 20], strict=True))
    terms = {"stats": scores, "max_classes": 2, "classes": ["warlock", "fighter"]}
    by_hand = srd.build("warlock 2 / fighter 18", stats=scores, picks=["agonizing_blast"]).value("burst")
    assert (
        rpglab.strongest(srd, "burst", gear=[], people="hill_dwarf", top=1, **terms).loc[0, "burst"]
        >= by_hand
    )
    assert (
        "Not searched: scores, people, improvements, picks" in rpglab.best(srd, "hp", **terms).attrs["note"]
    )


def test_a_guide_has_each_choice_at_its_level():
    build = rpglab.load("srd51").build(
        "fighter 4 / rogue 1",
        stats={"dex": 15},
        people="high_elf",
        improve=["dex +1", "con"],
        picks=["fighting_style_archery"],
        skills=["athletics"],
        gear=["longbow"],
    )
    steps = rpglab.guide(build, "dex")
    assert steps["class"].tolist() == ["Fighter 1", "Fighter 2", "Fighter 3", "Fighter 4", "Rogue 1"]
    assert steps["choose"].tolist() == [
        "Athletics, Fighting Style: Archery",
        "",
        "Champion",
        "Dexterity +1, Constitution +1",
        "",
    ]
    assert steps["dex"].tolist() == [17, 17, 17, 18, 18]
    assert steps.attrs["note"] == "People: High Elf.\nScores: Dexterity 15.\nGear: Longbow."


def test_a_sheet_shows_what_scores_and_gear_cost_and_neither_makes_a_build_illegal():
    build = rpglab.load(GAME).build("thief 1", stats={"might": 3, "grit": 3}, gear=["axe"])
    assert "scores for 6 of 4 points · gear for 25 of 10" in repr(build.sheet())
    assert build.problems == []


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ({"point_buy.stats": ["migt"]}, "Did you mean `might`"),
        ({"point_buy.costs": {"high": 3}}, "no number"),
        ({"point_buy.budget": -1}, "Raise `budget`"),
        ({"items.axe.price": -1}, "price"),
        ({"settings.wealth": "gold"}, "`gold`"),
        ({"settings.judged_by": ["dmg"]}, "`dmg`"),
    ],
)
def test_faulty_terms_are_refused_at_load(edits, words):
    with pytest.raises(rpglab.Error, match=words):
        rpglab.load(GAME).edit(edits)
