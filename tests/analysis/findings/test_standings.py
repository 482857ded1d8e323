"""Standings against figures worked out by hand, and verdicts on classes that are planted in random games."""

import random

import pytest
from bundled import load

import rpglab
from rpglab.analysis.findings.verdicts import verdict_on

NAN = float("nan")
SEEDS = range(12)


def game(classes, top=8, better="higher", **more):
    """Each class is given as its formula for each stat."""
    names = list(next(iter(classes.values())))
    return rpglab.load(
        {
            "settings": {"max_level": top, "judged_by": names},
            "stats": {name: {"formula": f"class.{name}", "better": better} for name in names},
            "classes": {name: {"values": values} for name, values in classes.items()},
        }
        | more
    )


def one_stat(*values, **options):
    return game({f"c{place}": {"hp": value} for place, value in enumerate(values)}, **options)


def verdicts(rules, **options):
    table = rpglab.findings(rules, **options)
    table = table[table["kind"].str.startswith("too_")]
    return dict(zip(table["build"], table["kind"], strict=True))


def test_a_value_is_the_mean_over_its_band():
    table = rpglab.standings(one_stat("level", "2 * level", "2 * level", top=10))
    assert list(table.columns) == ["build", "levels", "stat", "value", "share", "rank"]
    first = table[table["build"] == "C0"]
    assert list(first["levels"]) == ["1-3", "4-6", "7-8", "9-10"]
    assert list(first["value"]) == [2, 5, 7.5, 9.5]
    assert set(first["share"]) == {0.5}
    assert list(table.query("levels == '1-3'")["rank"]) == [3, 1, 1]


@pytest.mark.parametrize(
    ("values", "better", "shares", "ranks"),
    [
        ((0, 0, 6), "higher", [NAN] * 3, [2, 2, 1]),
        ((0, 3, 6), "higher", [0, 1, 2], [3, 2, 1]),
        ((2, 4, 8), "lower", [2, 1, 0.5], [1, 2, 3]),
        ((0, 4, 8), "lower", [NAN, 1, 0.5], [1, 2, 3]),
        ((-4, -2, 1), "higher", [NAN] * 3, [3, 2, 1]),
    ],
)
def test_a_share_never_misleads(values, better, shares, ranks):
    table = rpglab.standings(one_stat(*values, top=1, better=better))
    assert list(table["share"]) == pytest.approx(shares, nan_ok=True)
    assert list(table["rank"]) == ranks
    assert set(table["levels"]) == {"1"}


def test_a_build_is_left_out_of_the_bands_that_it_does_not_finish():
    builds = {"young": {"level": 1}, "old": {"level": 8}}
    table = rpglab.standings(rpglab.load({"stats": {"hp": "level"}, "builds": builds}))
    assert list(table["levels"]) == ["1", "1", "2-4", "5-6", "7-8"]


def test_a_game_of_checks_is_judged_by_the_mean_chance():
    check = {"roll": "d10 + rating", "outcomes": {"success": "roll >= 8"}}
    rules = rpglab.load(
        {
            "settings": {"max_level": 1},
            "stats": {"might": 0},
            "checks": {"test": check},
            "actions": {"lift": {"check": "test", "base": "might"}, "hide": {"check": "test", "base": 0}},
            "builds": {"ox": {"stats": {"might": 4}}, "mouse": {}, "vole": {}},
        }
    )
    assert list(rpglab.standings(rules)["value"]) == pytest.approx([(0.7 + 0.3) / 2, 0.3, 0.3])
    assert verdicts(rules) == {"Ox": "too_strong"}


def test_the_note_states_the_terms():
    rules = one_stat(1, 2, 3).edit(
        {
            "stats.vit": 10,
            "point_buy": {"stats": ["vit"], "budget": 2, "costs": {10: 0, 12: 2, 14: 5}},
            "abilities": {"lore": {}, "tough": {"modifiers": [{"stat": "hp", "add": 1}]}},
            "classes.c0.features": [{"level": 1, "abilities": ["lore", "tough"]}],
            "classes.c0.sample": {"vit": 12},
            "classes.c1.sample": {"vit": 14},
        }
    )
    note = rpglab.standings(rules).attrs["note"]
    assert "of the point buy's 2: 2 for C0; 5 for C1" in note
    assert "No scores are set for C2" in note
    assert "1 of their features has no numbers" in note


@pytest.mark.parametrize("columns", [[], "hpp", 3])
def test_bad_columns_are_refused(columns):
    with pytest.raises(rpglab.Error):
        rpglab.standings(one_stat(1, 2), columns=columns)


def random_game(seed, plant):
    """Classes whose gains by level are within a quarter of 10, and one that `plant` makes from theirs."""
    rng = random.Random(seed)
    gains = [(rng.uniform(8, 12), rng.uniform(8, 12)) for _ in range(rng.randint(3, 7))]
    named = {f"c{place}": pair for place, pair in enumerate(gains)} | {"new": plant(gains)}
    classes = {
        name: {"hp": f"{hp:.3f} * level", "hit": f"{hit:.3f} * level"} for name, (hp, hit) in named.items()
    }
    return game(classes, top=rng.randint(1, 12))


def middling(gains):
    return sorted(gains, key=sum)[len(gains) // 2]


@pytest.mark.parametrize("seed", SEEDS)
def test_an_overtuned_class_is_too_strong_and_leads_the_findings(seed):
    rules = random_game(seed, lambda gains: (middling(gains)[0], 2.3 * max(hit for _, hit in gains)))
    assert verdicts(rules) == {"New": "too_strong"}
    first = rpglab.findings(rules).iloc[0]
    assert (first["build"], first["stat"]) == ("New", "hit")
    assert "(2.3 times)" in first["sentence"]
    assert verdict_on(rules, "new") == first["sentence"]
    assert verdicts(rules, focus="c0") == {}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_feeble_class_is_too_weak(seed):
    assert verdicts(random_game(seed, lambda gains: (min(gains)[0], 3))) == {"New": "too_weak"}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "plant", [middling, lambda _: (4, 24), lambda _: (20, 2)], ids=["copy", "cannon", "tank"]
)
def test_a_copy_or_a_trade_is_not_flagged(seed, plant):
    assert verdicts(random_game(seed, plant)) == {}


@pytest.mark.parametrize(("late", "expected"), [(25, {}), (30, {"C2": "too_strong"})])
def test_a_lead_in_one_band_must_be_larger(late, expected):
    assert verdicts(one_stat(10, 10, f"if level >= 7 then {late} else 10")) == expected


@pytest.mark.parametrize(("heal", "expected"), [(30, {}), (60, {"C3": "too_strong"})])
def test_a_speciality_may_go_further(heal, expected):
    classes = {f"c{place}": {"hp": 10, "heal": amount} for place, amount in enumerate([0, 0, 10, heal])}
    assert verdicts(game(classes)) == expected


def test_lower_can_be_stronger():
    assert verdicts(one_stat(10, 11, 4, better="lower")) == {"C2": "too_strong"}


def test_subclasses_do_not_hide_each_other():
    rules = one_stat(10, 10, 30).edit({"classes.red": {"parent": "c2"}, "classes.blue": {"parent": "c2"}})
    assert verdicts(rules) == {"C2 (Red)": "too_strong", "C2 (Blue)": "too_strong"}
    assert verdict_on(rules, "blue").startswith("C2 (Blue) is too strong")


def test_any_class_has_a_verdict():
    assert verdict_on(one_stat(10, 11, 14), "c1") == (
        "C1 is in line with the other classes: over levels 1–8 it ranks 2nd of 3 in Hp (11 against their median of 12)."
    )
    assert "trades one strength" in verdict_on(random_game(0, lambda _: (4, 24)), "new")
    assert "no other class" in verdict_on(one_stat(10), "c0")
    with pytest.raises(rpglab.Error, match="no class `c9`"):
        verdict_on(one_stat(10), "c9")


def test_no_class_of_srd51_is_out_of_line():
    rules = load("srd51")
    for name in rules.classes:
        assert " is too " not in verdict_on(rules, name)
