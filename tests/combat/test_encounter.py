"""Fights without dice, each followed by hand. Ann has 30 health and deals 6; a wolf has 12, deals 4 and goes later."""

import math
import pickle

import pytest
from den import DEN, den

import rpglab
from rpglab.errors import LimitError

BEAR = {"enemies.bear": {"stats": {"hp": 36, "atk": 4, "speed": 1}}}


def outcome(rules, foes="den", *, build=None, **options):
    """The rounds and the health left of Ann, who has every ability but `fire`, in a fight that she always wins."""
    abilities = [name for name in rules.get("abilities") if name != "fire"]
    ann = rules.build(name="Ann", **{"abilities": abilities} | (build or {}))
    fight = rpglab.encounter(ann, foes, runs=20, **options)
    assert fight.win == 1
    return fight.mean_rounds, fight.members.loc[0, "health_left"]


def test_the_den_with_and_without_fire():
    assert outcome(den()) == (4, 14)
    assert outcome(den(), build={"abilities": "fire"}) == (3, 18)


def test_the_tables_of_a_result():
    fight = rpglab.encounter(den().build(name="Ann", abilities="fire"), {"wolf": 2}, runs=10)
    assert (fight.win, fight.lose, fight.draw, fight.unresolved, fight.error) == (1, 0, 0, 0, 0)
    assert fight.members.to_dict("records") == [
        {"member": "Ann", "falls": 0, "health": 30, "health_left": 18, "damage": 24, "healing": 0}
    ]
    # Each of her two blows finds a wolf with 5 left.
    assert fight.moves[["fighter", "move", "uses", "damage"]].values.tolist() == [
        ["Ann", "fire", 1, 14],
        ["Ann", "attack", 2, 10],
        ["Wolf", "attack", 3, 12],
    ]
    assert fight.pools[["pool", "full", "left"]].values.tolist() == [["mp", 4, 0]]
    assert fight.rounds["win"].to_dict() == {1: 0, 2: 0, 3: 1}
    assert pickle.loads(pickle.dumps(fight)).members.equals(fight.members)


@pytest.mark.parametrize(
    ("ability", "expected"),
    [
        # Three hits of 4 fell a wolf a turn.
        ({"move": {"damage": 4, "hits": 3}}, (2, 26)),
        # The third hit of 6 goes on to the second wolf.
        ({"move": {"damage": 6, "hits": 3}}, (2, 26)),
        ({"move": {"target": "foes", "reach": 1, "damage": 12}}, (2, 26)),
        ({"move": {"target": "foes", "damage": 12}}, (1, 30)),
        # It is used once, on the first wolf.
        ({"uses": 1, "move": 12}, (3, 22)),
        ({"move": {"damage": 12, "when": "foes_left == 1"}}, (3, 18)),
        # Half of what is left is 6 at first, which is no more than her attack, and then less.
        ({"move": "foe.health_left / 2"}, (4, 14)),
        ({"move": "foe.health_left"}, (2, 26)),
        # After the first round she has lost 8, and deals 16.
        ({"move": "2 * (hp - health_left)"}, (3, 18)),
        ({"move": "2 - 10"}, (4, 14)),
        ({"move": {"takes": "bonus", "damage": 6}}, (2, 26)),
        ({"uses": 1, "move": {"takes": "nothing", "damage": 6}}, (3, 22)),
        ({"cost": {"mp": 4}, "move": {"takes": "hit", "damage": 6}}, (3, 22)),
        # She pays 5 for each wolf, and is bitten once.
        ({"cost": {"hp": 5}, "move": 12}, (2, 16)),
        ({"cost": {"hp": 30}, "move": 12}, (4, 14)),
        # It heals her by 3 on each use, but not above 30.
        ({"move": {"damage": 12, "heal": 3}}, (2, 29)),
        # Started as a bonus, it strikes again each turn.
        ({"uses": 1, "move": {"takes": "bonus", "damage": 6, "lasts": 9, "again": "bonus"}}, (2, 26)),
        ({"uses": 1, "move": {"takes": "bonus", "damage": 6, "lasts": 1, "again": "bonus"}}, (3, 22)),
        ({"move": {"damage": 12, "returns": 0}}, (3, 22)),
        ({"move": {"damage": 12, "returns": 100}}, (2, 26)),
        ({"uses": 1, "move": {"target": "self", "takes": "bonus", "shield": 10}}, (4, 24)),
        ({"effects": {"stat": "atk", "add": 6}, "move": False}, (4, 14)),
    ],
)
def test_kinds_of_move(ability, expected):
    assert outcome(den(trick=ability)) == expected


def test_only_one_move_with_a_word_is_used_in_a_turn():
    quick = {"move": {"takes": "bonus", "damage": 6, "one_a_turn": "spell"}}
    slow = {"move": {"damage": 7, "one_a_turn": "spell"}}
    # The larger spell leaves the bonus unused: 7 a turn against 36.
    assert outcome(den(BEAR, quick=quick, slow=slow), "bear") == (6, 10)


def test_a_higher_pool_pays_for_a_larger_effect():
    slots = {f"stats.slot_{tier}": {"default": 1, "pool": True} for tier in (1, 2, 3)}
    rules = den(
        BEAR | slots | {"combat.tiers": {"slot_1": 1, "slot_2": 2, "slot_3": 3}},
        bolt={"move": {"tier": 2, "damage": "5 * tier"}},
    )
    fight = rpglab.encounter(rules.build(abilities="bolt"), "bear", runs=1)
    own_blows = fight.log().query("target == 'Bear'")
    assert own_blows["outcome"].tolist() == ["15 damage", "10 damage", "6 damage", "6 damage, falls"]
    assert fight.pools.set_index("pool")["left"].to_dict() == {"slot_2": 0, "slot_3": 0}


@pytest.mark.parametrize(("share", "expected"), [(2, (2, 26)), (0.5, (4, 14)), (0, (4, 14))])
def test_types_of_damage(share, expected):
    edits = {"stats.burns": 1, "combat.types": {"flame": "foe.burns"}, "enemies.wolf.stats.burns": share}
    assert outcome(den(edits, spark={"move": {"damage": 7, "type": "flame"}})) == expected


def test_a_resisted_whole_amount_is_rounded_down():
    rules = den({"combat.types": {"cut": 0.5}, "combat.type": "cut", "stats.atk": 7, "stats.hp.default": 99})
    # 3 a blow, so four for each wolf. They bite for 2, three times and seven times.
    assert outcome(rules) == (8, 79)
    assert rpglab.duel(rules.build(), "wolf").mean_rounds == 4


def test_a_shield_is_used_up_first_unless_it_is_pierced():
    edits = {"stats.ward": 0, "combat.shield": "ward", "enemies.wolf.stats.ward": 6}
    assert outcome(den(edits)) == (6, 2)
    assert outcome(den(edits, needle={"move": {"damage": 6.5, "pierces": True}})) == (4, 14)


def test_a_duel_honours_a_shield():
    rules = rpglab.load({"stats": {"hp": 10}, "combat": {"health": "hp", "damage": 5, "shield": 5}})
    fight = rpglab.duel(rules.build(), rules.build(), first="a")
    assert (fight.win, fight.mean_rounds) == (1, 3)


@pytest.mark.parametrize(
    ("condition", "lasts", "expected"),
    [
        # The bear takes six blows, and so has five turns. It loses the first one or three.
        ({"stuns": True}, 1, (6, 14)),
        ({"stuns": True}, 3, (6, 22)),
        ({"modifiers": {"stat": "atk", "add": -3}}, 2, (6, 16)),
        # Two rounds of 6 more save two rounds.
        ({"damage": 6}, 2, (4, 18)),
    ],
)
def test_conditions(condition, lasts, expected):
    hex_ = {"uses": 1, "move": {"takes": "bonus", "condition": "cursed", "lasts": lasts}}
    assert outcome(den(BEAR | {"conditions.cursed": condition}, hex=hex_), "bear") == expected


def test_a_condition_has_its_chance():
    hex_ = {"uses": 1, "move": {"takes": "bonus", "condition": "dazed", "chance": 25}}
    rules = den(BEAR | {"conditions.dazed": {"stuns": True}}, hex=hex_)
    fight = rpglab.encounter(rules.build(abilities="hex"), "bear")
    assert fight.members.loc[0, "health_left"] == pytest.approx(10 + 4 / 4, abs=0.1)


def test_effects_bring_their_gain_and_their_price_and_are_used_where_they_pay():
    def rules(price):
        effects = [{"stat": "atk", "add": 6}, {"stat": "open", "add": price}]
        return den(BEAR | {"stats.open": 0, "combat.damage": "atk + foe.open"}, reckless={"effects": effects})

    # Three blows of 12, and two bites of 4 + 2.
    assert outcome(rules(2), "bear") == (3, 18)
    assert outcome(rules(7), "bear") == (6, 10)
    assert "each use of Reckless is taken to last one round" in repr(
        rpglab.encounter(rules(2).build(abilities="reckless"), "bear", runs=1)
    )


def test_one_move_is_sustained_at_a_time_until_concentration_fails():
    def aura(amount):
        move = {"target": "self", "takes": "nothing", "lasts": 9, "sustained": True}
        return {"uses": 1, "effects": {"stat": "atk", "add": amount}, "move": move}

    assert outcome(den(BEAR, greater=aura(6), lesser=aura(3)), "bear") == (3, 22)
    # The first bite ends the greater, and the second the lesser: 12, 9, 6, 6 and 6.
    broken = BEAR | {"combat.concentration": "damage_just_taken < 4"}
    assert outcome(den(broken, greater=aura(6), lesser=aura(3)), "bear") == (5, 14)


def test_healing_waits_until_it_is_called_for_and_stops_at_the_maximum():
    rules = den(BEAR, mend={"uses": 1, "move": {"target": "ally", "heal": 99}})
    # She is at 14 after four rounds, heals in the fifth, and is bitten twice more.
    assert outcome(rules, "bear") == (7, 22)
    assert outcome(rules, "bear", tactics={"heal_below": 0}) == (6, 10)


def test_only_a_move_that_revives_raises_the_fallen():
    def healing(revives):
        rules = den(BEAR, mend={"uses": 1, "move": {"target": "ally", "heal": 9, "revives": revives}})
        party = [rules.build(name="Ann", abilities="mend"), rules.build(name="Bob", spent={"hp": 30})]
        return rpglab.encounter(party, "bear", runs=1, tactics={"heal_below": 1}).members["healing"].sum()

    assert (healing(True), healing(False)) == (9, 0)


def test_the_party_strikes_the_weakest_and_enemies_strike_at_random():
    rules = den(BEAR)
    assert rpglab.encounter(rules.build(), ["bear", "wolf"], runs=1).log().loc[0, "target"] == "Wolf"
    strongest = rpglab.encounter(rules.build(), ["wolf", "bear"], runs=1, tactics={"aim": "strongest"})
    assert strongest.log().loc[0, "target"] == "Bear"
    party = [rules.build(name="Ann"), rules.build(name="Bob", stats={"hp": 20})]
    # The bear bites twice.
    members = rpglab.encounter(party, "bear").members
    assert (members["health"] - members["health_left"]).tolist() == pytest.approx([4, 4], abs=0.15)


def test_tactics_come_from_the_call_the_build_the_class_and_the_game_in_that_order():
    plain, fire = {"priority": ["attack"]}, {"priority": ["fire"]}
    rules = den({"combat.tactics": plain, "classes.mage": {"abilities": "fire"}})
    assert outcome(rules, build={"abilities": "fire"}) == (4, 14)
    rules = rules.edit({"classes.mage.tactics": ["fire"]})
    assert outcome(rules, build={"path": "mage 1"}) == (3, 18)
    assert outcome(rules, build={"path": "mage 1", "tactics": plain}) == (4, 14)
    assert outcome(rules, build={"path": "mage 1", "tactics": plain}, tactics={"ann": fire}) == (3, 18)
    assert outcome(rules, build={"path": "mage 1", "tactics": plain}, tactics=[]) == (3, 18)


def test_weights_say_how_often_each_move_is_drawn():
    rules = den({"enemies.post": {"stats": {"hp": 9999, "atk": 0}}}, jab={"move": 1})
    fight = rpglab.encounter(
        rules.build(abilities="jab"),
        "post",
        runs=500,
        max_rounds=8,
        tactics={"weights": {"attack": 1, "jab": 3}},
    )
    uses = fight.moves.query("side == 'party'").set_index("move")["uses"]
    assert uses.to_dict() == pytest.approx({"attack": 2, "jab": 6}, abs=0.2)


@pytest.mark.parametrize(
    ("rest", "recharge", "expected"),
    [
        ([], "short rest", (7, 2)),
        (["short rest"], "", (7, 2)),
        (["short rest"], "Short or long rest", (6, 6)),
        (["Long Rest"], "", (6, 18)),
    ],
)
def test_a_series_carries_health_and_pools_over(rest, recharge, expected):
    rules = den({"stats.mp.recharge": recharge})
    assert outcome(rules, ["den", *rest, {"wolf": 2}], build={"abilities": "fire"}) == expected
    named = rules.edit({"encounters.trip.series": ["den", *rest, "den"]})
    assert outcome(named, "trip", build={"abilities": "fire"}) == expected


def test_a_series_is_lost_at_its_first_lost_fight():
    fight = rpglab.encounter(den().build(), ["den", "den", "den"], runs=5)
    assert (fight.win, fight.lose) == (0, 1)
    assert fight.fights[["reached", "win"]].values.tolist() == [[1, 1], [1, 0], [0, 0]]


def test_moves_for_rests():
    nap = {"uses": 9, "move": {"target": "self", "takes": "rest", "heal": 5}}
    # She lacks 16. A fourth use would waste more than half.
    assert outcome(den(nap=nap), ["den", "short rest", "den"]) == (8, 13)
    armour = {"effects": {"stat": "atk", "add": 6}, "move": {"target": "self", "takes": "rest"}}
    assert outcome(den(armour=armour), ["den", "den"]) == (4, 22)
    study = {"uses": 1, "move": {"takes": "rest", "buys": {"mp": 1}}}
    rules = den({"stats.hp.default": 99}, study=study)
    trip = ["den", "short rest", "den", "short rest", "den"]
    assert outcome(rules, trip, build={"abilities": ["fire", "study"]}) == (10, 59)


def test_what_a_build_has_spent_stays_spent():
    assert outcome(den(), build={"abilities": "fire", "spent": {"mp": 1, "hp": 10}}) == (4, 4)


def test_a_fight_that_nobody_can_win_stops_and_says_so():
    rules = den({"combat.damage": 0})
    fight = rpglab.encounter(rules.build(abilities="fire"), "den")
    # Fire hurts them in the first round, and nothing can in the second.
    assert (fight.draw, fight.rounds["draw"].idxmax()) == (1, 2)
    assert math.isnan(fight.mean_rounds)
    assert "nobody can hurt anybody" in repr(fight)

    rules = den(
        {"enemies.wolf.abilities": "mend"}, mend={"move": {"target": "self", "takes": "bonus", "heal": 99}}
    )
    endless = rpglab.encounter(rules.build(stats={"hp": 9999, "atk": 4}), "wolf", runs=3, max_rounds=40)
    assert endless.unresolved == 1
    assert "after 40 rounds is stopped" in repr(endless)


def test_the_same_seed_gives_the_same_fights_however_many_are_run():
    rules = den({"combat.damage": "1d(2 * atk)", "combat.initiative": "1d20"})
    few, many = (rpglab.encounter(rules.build(), "den", runs=runs, seed=4) for runs in (10, 25_000))
    assert few.log(7).equals(many.log(7))
    assert not few.log(7).equals(rpglab.encounter(rules.build(), "den", runs=10, seed=5).log(7))
    assert many.error == pytest.approx(math.sqrt(many.win * many.lose / 25_000))
    assert many.log("lose").attrs["note"].startswith("The party loses")


def test_a_party_its_battle_numbers_and_enemies_on_either_side():
    rules = rpglab.load(DEN | {"stats": DEN["stats"] | {"atk": {"default": 6, "binds": "attack"}}})
    party = rpglab.Party({"ann": rules.build()}, battle={"ann": {"attack": 12}})
    assert rpglab.encounter(party, "den", runs=1).members.values.tolist() == [["ann", 0, 30, 26, 24, 0]]
    assert rpglab.encounter([rules.build("wolf")] * 2, rules.build(), runs=10).lose == 1


def test_features_without_numbers_are_named():
    rules = den(
        {"combat.needs_no_move": ["lore"], "enemies.wolf.unmodelled": ["Pack <b>tactics</b>"]},
        lore={},
        parry={},
        tough={"modifiers": {"stat": "hp", "add": 1}},
    )
    fight = rpglab.encounter(
        rules.build(name="Ann", abilities=["lore", "parry", "tough", "fire"]), "den", runs=1
    )
    assert fight.unmodelled == {"Ann": ["Parry"], "Wolf": ["Pack <b>tactics</b>"]}
    card = fight._repr_html_()
    assert "There is no map" in card
    assert "Not modelled for Wolf: Pack &lt;b&gt;tactics" in card


def test_eight_against_fifty():
    rules = den()
    # Eight fires fell every wolf before any bites. Two would do.
    assert rpglab.encounter([rules.build(abilities="fire")] * 8, {"wolf": 50}, runs=50).mean_rounds == 1


@pytest.mark.parametrize(
    ("foes", "options", "message"),
    [
        ("denn", {}, "no encounter or enemy `denn`. Did you mean `den`?"),
        ({"wolff": 1}, {}, "Did you mean `wolf`?"),
        ({"wolf": 1.5}, {}, "must be a whole number"),
        ({"wolf": 0}, {}, "has no enemies"),
        ([], {}, "has no enemies"),
        (None, {}, "A foe is an enemy's name or a build"),
        (["short rest"], {}, "rests and no fight"),
        ("den", {"runs": 0}, "`runs` must be a whole number"),
        ("den", {"seed": -1}, "`seed` must be"),
        ("den", {"max_rounds": 0}, "`max_rounds` must be"),
        ("den", {"tactics": ["fier"]}, "no move `fier`. Did you mean `fire`?"),
        ("den", {"tactics": {"Bob": ["fire"]}}, "no fighter `Bob`"),
        ("den", {"tactics": {"aim": "nearest"}}, "This must be 'weakest'"),
        ("den", {"tactics": [{"move": "fire", "when": "mana"}]}, "`mana` is not"),
    ],
)
def test_bad_input(foes, options, message):
    with pytest.raises(rpglab.Error, match=message):
        rpglab.encounter(den().build(), foes, **options)


def test_limits_and_mixed_games():
    ann = den().build()
    with pytest.raises(LimitError, match=r"1,000,000,001 fighters, and the limit is 500"):
        rpglab.encounter(ann, {"wolf": 10**9})
    with pytest.raises(LimitError, match="the limit is 10,000,000"):
        rpglab.encounter(ann, "den", runs=10**9)
    with pytest.raises(rpglab.Error, match="different rulesets"):
        rpglab.encounter(ann, den({"stats.atk": 1}).build())
    with pytest.raises(rpglab.Error, match="from 0 to 4"):
        rpglab.encounter(ann, "den", runs=5).log(5)
