"""Stats, experience, gear and single hits, each worked out by hand from the engine's rules."""

from fractions import Fraction

import pytest

import rpglab


def test_experience(game):
    ann = game.load().build("Ann")
    totals = [ann.change(level=level).experience for level in (1, 2, 3, 10, 99)]
    assert totals == [0, 50, 162, 5296, 2547133]


def test_two_rates_multiply_and_the_stat_is_rounded_last(game):
    game.files["Actors"][1]["equips"][0] = game.gear(
        "Weapons", "Sword", {"atk": 4}, traits=[(21, 2, 1.5)], price=70
    )
    game.give("Actors", 1, (21, 2, 1.5), (22, 0, -0.05), (23, 6, 0.5), (23, 6, 0.5))
    game.learn("Echo", "a.atk * 2")
    game.enemy("Post")
    rules = game.load()
    # (30 + 4) * 2.25 is 76.5.
    assert [rules.build("Ann").value(stat) for stat in ("atk", "hit", "pdr")] == [77, 0.95, 0.25]
    assert game.moves("Post").loc["echo", "damage"] == 154
    assert rules.get("items.sword.price") == 70


@pytest.mark.parametrize(
    ("system", "expected"),
    [({}, [9999, 999, 1, 0, 999999]), ({"advanced": {}}, [20000, 1500, 0, 0, 2000000])],
    ids=["MV", "MZ"],
)
def test_bounds(game, system, expected):
    game.system |= system
    game.give("Actors", 1, (21, 0, 200), (21, 2, 50), (21, 3, 0), (21, 1, 0))
    game.enemy("Giant", {"mhp": 2_000_000})
    rules = game.load()
    sheet = rules.build("Ann").sheet()
    assert [
        *(sheet[stat] for stat in ("mhp", "atk", "def", "mmp")),
        rules.enemy("Giant").value("mhp"),
    ] == expected


def test_an_actor_stops_at_its_own_top_level(game):
    game.files["Actors"][1] |= {"initialLevel": 3, "maxLevel": 10}
    ann = game.load().build("Ann")
    assert [ann.value("mhp"), ann.change(level=50).value("mhp")] == [120, 190]


def test_the_plain_attack_of_a_new_project(game):
    game.files["Skills"][1]["damage"] |= {"variance": 20, "critical": True}
    game.give("Classes", 1, (22, 0, -0.05), (22, 2, 0.04))
    game.enemy("Slime", traits=[(22, 1, 0.05)])
    assert game.moves("Slime").loc["attack", "damage"] == pytest.approx(77.976, abs=1e-9)
    hit = game.load().build("Ann").roll("strike(80, 1, 1, 0, 20)")
    assert (hit.min(), hit.max(), hit.probability(80)) == (64, 96, Fraction(1, 17))


def test_rates_of_one_hit(game):
    game.give("Classes", 1, (22, 0, -0.5), (22, 2, 0.5))
    game.learn("Burn", "25", elementId=2, hitType=2, successRate=80)
    game.learn("Slash", "25", elementId=3, hitType=1, successRate=80, critical=True)
    game.learn("Sure", "25", repeats=3)
    game.learn("Rain", "25", scope=4, repeats=2)
    game.learn("Tickle", "a.atk - 99")
    traits = [(11, 2, 2), (11, 2, 1.5), (22, 1, 0.1), (22, 3, 0.5), (22, 4, 0.25), (23, 6, 0.5), (23, 7, 0.2)]
    game.enemy("Imp", traits=traits)
    damage = game.moves("Imp")["damage"].drop("attack").to_dict()
    # A slash deals 12.5, which is 13, or 38 a quarter of the time.
    expected = {
        "burn": 15 * 0.8 * 0.75,
        "slash": (13 * 0.75 + 38 * 0.25) * 0.4 * 0.9,
        "sure": 75,
        "rain": 100,
    }
    assert damage == pytest.approx(expected | {"tickle": 0})


@pytest.mark.parametrize(("elements", "rate"), [(None, 0.5), ([], 1), ([2], 2), ([1, 3], 0.5), ([1, 2], 2)])
def test_the_attacks_element_is_the_best_of_the_weapons_or_that_of_bare_hands(game, elements, rate):
    if elements is not None:
        game.files["Actors"][1]["equips"][0] = game.gear(
            "Weapons", "Sword", traits=[(31, each) for each in elements]
        )
    game.enemy("Imp", traits=[(11, 1, 0.5), (11, 2, 2), (11, 3, 0)])
    assert game.moves("Imp").loc["attack", "damage"] == 80 * rate


def test_healing_and_costs(game):
    game.give("Actors", 1, (23, 4, 0.5))
    game.learn("Mend", "12.5", type=3, scope=7, mpCost=7, effects=[(11, 0, 0.1, 5)])
    game.learn("Later", "1", level=2)
    game.enemy("Twin", {"mhp": 100})
    moves = game.moves("Twin")
    # The engine rounds -12.5 to -12, and the effect adds 15.
    assert moves.loc["mend", ["heal", "cost", "casts_from_full"]].tolist() == [27, 3, 6]
    assert "later" not in moves.index


def test_what_an_actor_needs_to_use_a_skill(game):
    game.learn("Spell", "1")
    game.learn("Stunt", "1", stypeId=2)
    game.learn("Chop", "1", requiredWtypeId1=2)
    game.learn("Stab", "1", requiredWtypeId1=2, requiredWtypeId2=1)
    game.give("Actors", 1, (44, game.learn("Sealed", "1")))
    game.learn("Camp", "1", occasion=2)
    game.files["Actors"][1]["equips"][0] = game.gear(
        "Weapons", "Wand", traits=[(43, game.skill("Spark", "1"))]
    )
    game.enemy("Post")
    usable = game.moves("Post")["usable"]
    assert list(usable[usable].index) == ["attack", "spell", "stab", "spark"]
    assert "Skills whose type no trait adds (Special): Ann" in game.warning


def test_who_may_equip_what(game):
    axe = game.gear("Weapons", "Axe", {"atk": 9}, wtypeId=2)
    game.gear("Armors", "Robe", {"def": 3})
    game.files["Actors"][1]["equips"] = [axe, 0, 0, 1, 0]
    game.add("Actors", "Bo", classId=1, equips=[axe], traits=[(51, 2), (54, 4)])
    rules = game.load()
    assert [rules.build(name).value("atk + def") for name in ("Ann", "Bo")] == [43, 49]
    assert "Starting gear that the game takes off (Axe): Ann" in game.warning
    for name, item in (("Ann", "Axe"), ("Bo", "Robe")):
        with pytest.raises(rpglab.Error, match=item):
            rules.build(name).equip(item)


def test_dual_wield(game):
    sword = game.gear("Weapons", "Sword", {"atk": 5})
    game.gear("Armors", "Buckler", {"def": 3}, etypeId=2)
    game.files["Actors"][1]["equips"] = [sword, 1]
    game.add("Actors", "Bo", classId=1, equips=[sword, sword], traits=[(55, 1)])
    game.add("Actors", "Cy", classId=1, equips=[game.gear("Weapons", "Sai", traits=[(55, 1)]), 1])
    rules = game.load()
    assert [rules.build(name).value("atk * 100 + def") for name in ("Ann", "Bo", "Cy")] == [3513, 4010, 3010]
    with pytest.raises(rpglab.Error, match="Sword"):
        rules.build("Ann").equip("Sword (off hand)")
    with pytest.raises(rpglab.Error, match="Buckler"):
        rules.build("Bo").equip("Buckler")


def test_buffs_add_up_in_quarters(game):
    game.skill("Cheer", scope=7, effects=[(31, 2, 3)])
    game.skill("Jeer", effects=[(32, 2, 3)])
    rules = game.load()
    held = [{"atk_up": 1}, {"atk_up": 3}, {"atk_up": 1, "atk_down": 1}, {"atk_down": 2}]
    assert [rules.build("Ann", conditions=each).value("atk") for each in held] == [38, 45, 30, 15]
