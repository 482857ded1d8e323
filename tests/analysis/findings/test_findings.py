"""Each finding is planted in a small game, and is absent from the same game without the plant."""

import pytest
from bundled import load

import rpglab
from rpglab.engine import state_of

# Two classes that trade hit points for attack, evenly at every level.
FAIR = {
    "settings": {"max_level": 6},
    "stats": {
        "vit": 10,
        "hp": {"formula": "vit + class.hp", "binds": "health"},
        "atk": {"formula": "10 + class.atk", "binds": "attack"},
    },
    "class_rules": {"multi": {}},
    "classes": {
        "guard": {"values": {"hp": "3 * classlevel", "atk": "classlevel"}},
        "blade": {"values": {"hp": "2 * classlevel", "atk": "2 * classlevel"}},
    },
}
fair = rpglab.load(FAIR)
BOTH = ["hp", "atk"]
FRONT_LOADED = {"classes.guard.values.hp": "12 + classlevel", "classes.blade.values.hp": "2 * classlevel"}


def found(rules, kind, **options):
    table = rpglab.findings(rules, **options)
    return table[table["kind"] == kind]


def facts(table):
    return list(table[["build", "stat", "level"]].itertuples(index=False, name=None))


def test_a_fair_game_has_no_findings_and_says_what_was_looked_at():
    table = rpglab.findings(fair)
    assert table.empty
    assert list(table.columns) == ["kind", "build", "stat", "level", "size", "sentence"]
    assert table.attrs["columns"] == BOTH
    assert "Judged by Hp and Atk" in repr(table)
    assert "12 legal splits of level 6" in table.attrs["note"]


def test_a_class_that_is_never_better_is_dominated():
    table = found(fair.edit({"classes.blade.values.atk": "classlevel"}), "dominated_class")
    assert facts(table) == [("Blade", "hp", 6)]
    assert table["size"].item() == pytest.approx((28 - 22) / 28)
    assert "Blade is dominated by Guard" in table["sentence"].item()
    assert "Hp 22, against 28" in table["sentence"].item()


@pytest.mark.parametrize(
    "values",
    [
        {"hp": "3 * classlevel", "atk": "classlevel"},  # its twin
        {"hp": "2 * classlevel", "atk": "classlevel + (classlevel == 3)"},  # ahead at one level
    ],
)
def test_a_twin_or_a_class_with_one_good_level_is_not_dominated(values):
    assert found(fair.edit({"classes.blade.values": values}), "dominated_class").empty


def test_a_strength_outside_the_main_stats_saves_a_class_unless_columns_are_named():
    rules = fair.edit(
        {
            "classes.blade.values.atk": "classlevel",
            "stats.guard_rating": {"formula": "level", "binds": "defence"},
            "stats.charm": 0,
            "classes.blade.modifiers": [{"stat": "charm", "add": 1}],
        }
    )
    assert "charm" not in rpglab.findings(rules).attrs["columns"]
    assert found(rules, "dominated_class").empty
    assert list(found(rules, "dominated_class", columns=BOTH)["build"]) == ["Blade"]
    assert list(found(rules.edit({"stats.charm": {"better": "neither"}}), "dominated_class")["build"]) == [
        "Blade"
    ]


def test_lower_can_be_better():
    rules = fair.edit({"stats.hp.better": "lower"})
    assert facts(found(rules, "dominated_class")) == [("Guard", "atk", 6)]


def test_sample_scores_neither_cause_nor_hide_domination():
    samples = {"classes.guard.sample": {"vit": 1}, "classes.blade.sample": {"vit": 30}}
    assert found(fair.edit(samples), "dominated_class").empty
    weak = fair.edit(samples | {"classes.blade.values.atk": "classlevel"})
    assert "Hp 42, against 48" in found(weak, "dominated_class")["sentence"].item()


def test_a_rival_that_those_scores_cannot_take_dominates_nobody():
    rules = fair.edit({"classes.blade.values.atk": "classlevel", "classes.guard.requires": "vit >= 15"})
    assert found(rules, "dominated_class").empty
    assert len(found(rules, "dominated_class", stats={"vit": 15})) == 1


def test_a_front_loaded_class_makes_a_strong_multiclass_and_a_strong_dip():
    rules = fair.edit(FRONT_LOADED)
    # Guard 1 / Blade 5 has 10 + 13 + 10 hit points; Guard 6 has 28, and Blade 6 has 22.
    (winner,) = found(rules, "strong_multiclass").itertuples()
    assert (winner.stat, winner.size) == ("hp", pytest.approx(5 / 33))
    assert rules.build(winner.build).sheet()["hp"] == 33
    assert "33, against 28 for Guard 6" in winner.sentence
    dip = found(rules, "strong_dip").iloc[0]
    assert (dip["build"], dip["size"]) == ("Blade 5 / Guard 1", pytest.approx(11 / 33))
    assert dip["sentence"] == (
        "A 1-level dip into Guard takes a level 6 Blade's Hp from 22 to 33, but Atk from 22 to 21."
    )


def test_level_moves_the_search():
    assert (
        "29, against 26 for Guard 4"
        in found(fair.edit(FRONT_LOADED), "strong_multiclass", level=4)["sentence"].item()
    )


def test_scores_are_raised_to_pass_gates_and_given_scores_report_what_is_shut_out():
    rules = fair.edit(FRONT_LOADED | {"classes.guard.multiclass": "vit >= 13"})
    table = rpglab.findings(rules)
    sentence = table.query("kind == 'strong_multiclass'")["sentence"].item()
    assert sentence.endswith("36, against 28 for Guard 6. To pass the gates it starts with Vit 13.")
    gated = rpglab.findings(rules, stats={"vit": 12})
    assert not gated["kind"].isin(["strong_multiclass", "strong_dip"]).any()
    assert "Multiclassing Guard needs Vit 13: shuts out 10." in gated.attrs["note"]


def test_scores_that_were_raised_for_a_gate_make_no_finding_by_themselves():
    assert rpglab.findings(fair.edit({"classes.guard.multiclass": "vit >= 30"})).empty


def test_a_dip_is_judged_against_the_sample_and_with_its_own_scores():
    rules = fair.edit(
        FRONT_LOADED | {"classes.blade.sample": {"vit": 4}, "classes.guard.sample": {"vit": 20}}
    )
    assert "Blade's Hp from 16 to 27" in found(rules, "strong_dip")["sentence"].iloc[0]


def test_a_dip_that_is_good_only_for_its_pick_is_found():
    rules = fair.edit(
        {
            "abilities": {"fury": {"lists": ["styles"], "modifiers": [{"stat": "atk", "add": 9}]}},
            "classes.guard.learning": {"picks": [{"at_levels": [1], "lists": ["styles"]}]},
            "classes.guard.sample_choices": {"picks": ["fury"]},
        }
    )
    # 10 + 2 * 6, against 10 + 2 * 5 + 1 + 9.
    assert "Blade's Atk from 22 to 30" in " ".join(found(rules, "strong_dip")["sentence"])


@pytest.mark.parametrize(("needed", "said"), [(12, "Wit 12 and Vit 10, within the point buy"), (14, None)])
def test_a_gate_is_passed_only_within_the_point_buy(needed, said):
    rules = fair.edit(
        FRONT_LOADED
        | {
            "stats.wit": 10,
            "point_buy": {"stats": ["vit", "wit"], "budget": 2, "costs": {10: 0, 12: 2, 14: 5}},
            "classes.guard.multiclass": f"wit >= {needed}",
            "classes.guard.sample": {"vit": 10, "wit": 12},
            "classes.blade.sample": {"vit": 12, "wit": 10},
        }
    )
    dips = found(rules, "strong_dip", columns=BOTH)
    if said is None:
        assert dips.empty
    else:
        assert "Blade's Hp from 24 to 33" in dips["sentence"].iloc[0]
        assert said in dips["sentence"].iloc[0]


def test_focus_keeps_what_is_about_one_class():
    jumpy = {"values": {"hp": "2 * classlevel", "atk": "classlevel + 9 * (classlevel >= 4)"}}
    rules = fair.edit(FRONT_LOADED | {"classes.page": jumpy, "classes.twin": jumpy})
    assert list(found(rules, "sudden_spike")["build"]) == ["Page"]
    table = rpglab.findings(rules, focus="Twin")
    assert {"sudden_spike", "strong_dip"} <= set(table["kind"])
    assert table["build"].str.contains("Twin").all()


def test_a_win_that_takes_three_classes_is_found_unless_max_classes_forbids_it():
    rules = fair.edit(
        {
            "classes.sage": {"values": {"hp": 0, "atk": 0}},
            "stats.atk.formula": "10 + class.atk + 50 * (classes == 3)",
        }
    )
    assert len(rules.build(found(rules, "strong_multiclass")["build"].item()).classes) == 3
    narrow = rpglab.findings(rules, max_classes=2)
    assert "strong_multiclass" not in set(narrow["kind"])
    assert "Raise `max_classes`" in narrow.attrs["note"]


def test_a_sudden_spike():
    rules = fair.edit({"classes.blade.values.atk": "2 * classlevel + 20 * (classlevel >= 4)"})
    table = found(rules, "sudden_spike")
    assert facts(table) == [("Blade", "atk", 4)]
    assert table["sentence"].item() == "At level 4, Blade jumps from 16 to 38 in Atk."
    assert found(rules, "sudden_spike", level=3).empty


@pytest.mark.parametrize("growth", ["100 * classlevel", "2 ^ classlevel * 10", "50 * floor(classlevel / 2)"])
def test_steady_growth_is_no_spike(growth):
    assert found(fair.edit({"classes.blade.values.atk": growth}), "sudden_spike").empty


def test_a_lucky_draw_is_no_finding():
    rules = fair.edit({"stats.hp.formula": "(level)d100 + class.hp", "stats.hp.rolled": True})
    for seed in range(5):
        table = rpglab.findings(rules, seed=seed)
        assert table.empty
    assert "means" in table.attrs["note"]


def with_features(guard, blade):
    levels = {"guard": guard, "blade": blade}
    features = {
        f"classes.{name}.features": [{"level": level, "abilities": f"f{level}"} for level in own]
        for name, own in levels.items()
    }
    return fair.edit({"abilities": {f"f{level}": {} for level in range(1, 7)}} | features)


def test_empty_levels():
    rules = with_features(range(1, 7), [1, 2, 5])
    table = found(rules, "empty_levels")
    assert facts(table) == [("Blade", "", 3)]
    assert table["size"].item() == 0.5
    assert table["sentence"].item() == "Blade gains no feature, pick or improvement at levels 3–4 and 6."
    assert found(with_features(range(1, 7), range(1, 7)), "empty_levels").empty


def test_a_level_that_opens_a_new_stat_is_not_empty():
    rules = with_features(range(1, 7), [1, 2, 3, 5, 6])
    assert len(found(rules, "empty_levels")) == 1
    assert found(rules.edit({"stats.slots": "classlevel.blade >= 4"}), "empty_levels").empty


def test_the_gravest_kind_comes_first_and_then_the_largest():
    weakling = {"values": {"hp": "classlevel", "atk": 0}}
    table = rpglab.findings(fair.edit(FRONT_LOADED | {"classes.page": weakling}))
    assert list(table["kind"].unique()) == ["too_weak", "dominated_class", "strong_multiclass", "strong_dip"]
    assert table.groupby("kind")["size"].is_monotonic_decreasing.all()


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ({}, "fewer than two classes"),
        ("trait-deck", "price_traits"),
        ("step-dice", "no pure class to compare with"),
        (FAIR | {"class_rules": {}}, "no multiclassing"),
        (FAIR | {"settings": {"max_level": 1}}, "two levels"),
        (FAIR | {"class_rules": {"multi": {}, "start": {"level": 2, "min_classes": 2}}}, "needs `builds`"),
        (FAIR | {"stats": {"hp": "class.hp / (level - 3)", "atk": "class.atk"}}, "could not be looked at"),
        (FAIR | {"stats": {"title": "if class.hp > class.atk then 'big' else 'small'"}}, "no stat to judge"),
    ],
)
def test_any_ruleset_gives_a_table_and_says_what_was_left_out(source, said):
    assert said in rpglab.findings(rpglab.load(source)).attrs["note"]


def test_classes_with_a_cap_are_searched_at_the_cap():
    rules = fair.edit(FRONT_LOADED | {"class_rules.multi.max_level": 4})
    assert facts(found(rules, "strong_multiclass"))[0][1:] == ("hp", 4)
    assert "no class reaches level 6 alone" in rpglab.findings(rules, level=6).attrs["note"]


def test_srd51_multiclass_findings_reproduce():
    rules, scores = load("srd51"), dict.fromkeys(["str", "dex", "con", "int", "wis", "cha"], 14)
    (winner,) = found(rules, "strong_multiclass", columns="dpr", stats=scores).itertuples()
    levels = rules.build(winner.build, stats=scores).classes
    main = state_of(rules.build(max(levels, key=levels.get), sample=True)).character
    value = rules.build(winner.build, sample=True, stats=scores, improve=main.improve).value("dpr")
    pure = max(build.value("dpr") for build in rules.default_builds(stats=scores))
    assert winner.size == pytest.approx(1 - pure / value)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"columns": ["hpp"]}, "hpp"),
        ({"columns": []}, "to judge by"),
        ({"level": 7}, "levels 1 to 6"),
        ({"max_classes": 0}, "max_classes"),
        ({"stats": {"vim": 3}}, "vim"),
        ({"picks": ["x"]}, "one build"),
        ({"focus": "gaurd"}, "guard"),
        ({"focus": 3}, "Name the class as text"),
        ({"colour": "red"}, "colour"),
    ],
)
def test_the_callers_mistakes_are_refused(options, said):
    with pytest.raises(rpglab.Error, match=said):
        rpglab.findings(fair, **options)


def test_default_columns_are_what_binds_and_what_goals_single_out():
    skills = dict.fromkeys(("ride", "swim", "sing", "cook", "hide", "read"), "level")
    goals = {"riders": "ride >= 1", "total": f"{' + '.join(skills)} >= 6"}
    rules = rpglab.load(FAIR | {"stats": FAIR["stats"] | skills, "goals": goals})
    assert rpglab.findings(rules).attrs["columns"] == ["hp", "atk", "ride"]
