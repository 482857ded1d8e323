import math
import random
from collections import Counter

import pytest
from bundled import load

import rpglab
from rpglab import duel, duel_matrix
from rpglab.errors import LimitError

BOUND = {
    "hp": {"default": 10, "binds": "health"},
    "atk": {"default": 3, "binds": "attack"},
    "guard": {"default": 0, "binds": "defence"},
}
WAYS = ["a", "b", "coin", "together"]
CUT = {"cut": {"modifiers": [{"stat": "atk", "add": -1}]}}


def fighters(a=None, b=None, **sections):
    rules = rpglab.load({"stats": BOUND} | sections)
    return rules.build(stats=a or {}, name="Ann"), rules.build(stats=b or {}, name="Bob")


def shares(fight):
    return fight.win, fight.lose, fight.draw, fight.unresolved


@pytest.fixture(scope="module")
def deck():
    return load("trait-deck")


@pytest.mark.parametrize(
    ("first", "expected"),
    [("a", (1, 0, 0, 0)), ("b", (0, 1, 0, 0)), ("coin", (0.5, 0.5, 0, 0)), ("together", (0, 0, 1, 0))],
)
def test_between_equals_the_first_blow_decides(first, expected):
    fight = duel(*fighters(), first=first)
    assert shares(fight) == expected
    assert list(fight.rounds.sum(axis=1)) == [0, 0, 0, 1]
    assert fight.mean_rounds == 4


def test_by_default_a_turn_deals_attack_less_defence_and_a_coin_is_tossed():
    fight = duel(*fighters({"atk": 7, "guard": 5}, {"guard": 2}))
    assert (fight.win, fight.mean_rounds) == (1, 2)
    assert duel(*fighters()).win == 0.5


def test_one_hit_in_two_gives_the_first_striker_two_thirds():
    fight = duel(*fighters(combat={"damage": "10 * chance(50)"}), first="a")
    assert shares(fight) == pytest.approx((2 / 3, 1 / 3, 0, 0), abs=1e-14)
    assert list(fight.rounds.loc[2]) == [1 / 8, 1 / 16, 0]
    assert fight.mean_rounds == pytest.approx(4 / 3)


def test_the_rounds_stop_at_the_limit_and_report_the_rest():
    fight = duel(*fighters(combat={"damage": "10 * chance(50)"}), first="together", max_rounds=2)
    assert shares(fight) == (5 / 16, 5 / 16, 5 / 16, 1 / 16)
    assert "Unresolved after 2 rounds" in repr(fight)


@pytest.mark.parametrize("combat", [{}, {"contest": "atk"}, {"condition": "cut"}])
def test_a_fight_that_nobody_can_win_is_a_draw(combat):
    fight = duel(*fighters({"guard": 3}, {"guard": 9}, combat=combat, conditions=CUT))
    assert shares(fight) == (0, 0, 1, 0)
    assert math.isnan(fight.mean_rounds)
    assert "neither can hurt" in fight._repr_html_()


def test_a_fight_can_stall_on_the_way():
    # Each cut takes 1 from attack 1, so whoever strikes first disarms the other; at once, both are disarmed.
    pair = fighters({"atk": 1}, {"atk": 1}, combat={"condition": "cut"}, conditions=CUT)
    assert shares(duel(*pair, first="together")) == (0, 0, 1, 0)
    assert shares(duel(*pair, first="a")) == (1, 0, 0, 0)
    assert duel(*pair, first="a").mean_rounds == 10


@pytest.mark.parametrize(
    ("attack", "health", "rounds"), [("10 / 3", 10, 3), (0.1, 0.3, 3), (10, 40.7, 5), (1e9, 1e11, 100)]
)
def test_fractions_and_large_numbers_fall_on_the_right_round(attack, health, rounds):
    assert duel(*fighters({"atk": attack}, {"hp": health, "atk": 0})).mean_rounds == rounds


def test_spent_health_counts_only_at_the_present_level():
    rules = rpglab.load({"stats": BOUND})
    fresh = rules.build(level=2)
    assert duel(fresh, fresh.spend("hp", 4)).mean_rounds == 2
    assert duel(fresh, fresh.spend("hp", 4), level=1).mean_rounds == 4


def test_a_stat_can_be_set_from_the_foe():
    stats = BOUND | {"target": 0, "turn": "if d20 >= target then 10 else 0"}
    combat = {"damage": "turn", "stats": {"target": "foe.guard"}}
    fight = duel(*fighters({"guard": 16}, {"guard": 11}, stats=stats, combat=combat), first="a")
    assert fight.win == pytest.approx(0.5 / (1 - 0.5 * 0.75))


def test_rounded_games_fight_with_the_numbers_on_their_sheets():
    pair = fighters({"atk": 4.5}, {"hp": 10.4, "guard": 0.4, "atk": 0}, settings={"round": True})
    assert duel(*pair).mean_rounds == 2


def test_a_build_can_fight_its_own_tuned_self():
    ann, _ = fighters()
    assert duel(ann.rules.edit({"stats.atk.default": 4}).build(), ann).win == 1


@pytest.mark.parametrize("first", WAYS)
def test_a_condition_that_changes_nothing_gives_the_same_odds_as_a_race(first):
    sides = {"atk": "2d4 - 2", "hp": 14}, {"atk": "d6", "hp": 9}
    race = duel(*fighters(*sides), first=first, max_rounds=8)
    chain = duel(
        *fighters(*sides, combat={"condition": "mark"}, conditions={"mark": {}}), first=first, max_rounds=8
    )
    assert chain.rounds.to_numpy() == pytest.approx(race.rounds.to_numpy(), abs=1e-14)
    assert chain.unresolved == pytest.approx(race.unresolved, abs=1e-14)


def assert_simulated(fight, play, runs=6000):
    dice = random.Random(1)
    seen = Counter(play(dice) for _ in range(runs))
    exact = fight.rounds.stack().to_dict()
    exact |= {outcome: getattr(fight, outcome) for outcome in ("win", "lose", "draw")}
    for (_, outcome), count in list(seen.items()):
        seen[outcome] += count
    for key in exact.keys() | seen.keys():
        chance = exact.get(key, 0)
        assert abs(seen[key] - runs * chance) <= 4 * math.sqrt(runs * chance * (1 - chance)) + 2, key
    assert sum(shares(fight)) == pytest.approx(1)


@pytest.mark.parametrize("first", WAYS)
def test_d20_fights_agree_with_a_simulation(first):
    combat = {"damage": "turn_damage(foe.guard, attack(atk, 1d8 + 3))"}
    pair = fighters({"hp": 22, "atk": 6, "guard": 13}, {"hp": 17, "atk": 4, "guard": 17}, combat=combat)

    def play(dice):
        health, order = [22, 17], {"a": [0, 1], "b": [1, 0]}.get(first) or dice.sample([0, 1], 2)
        for number in range(1, 1000):
            for side in order:
                die = dice.randint(1, 20)
                if (health[side] > 0 or first == "together") and die + (6, 4)[side] >= (17, 13)[side]:
                    health[1 - side] -= 3 + sum(dice.randint(1, 8) for _ in range(1 + (die == 20)))
            if min(health) <= 0:
                return number, "draw" if max(health) <= 0 else "win" if health[0] > 0 else "lose"

    assert_simulated(duel(*pair, first=first), play)


def test_the_death_spiral_agrees_with_a_simulation(deck):
    def total(dice, rating):
        rolls = sorted(dice.randint(1, 6) for _ in range(math.ceil(rating)))
        return sum(rolls[1:] if rating % 1 else rolls)

    def play(dice):
        wounds = [1, 0]
        for number in range(1, 1000):
            mine, theirs = total(dice, 2.5 - wounds[0] / 2), total(dice, 2 - wounds[1] / 2)
            if mine != theirs:
                wounds[mine > theirs] += 1
            if max(wounds) == 3:
                return number, "win" if wounds[1] == 3 else "lose"

    assert_simulated(duel(deck.build(traits=["strong"], conditions={"wound": 1}), deck.build()), play)


def test_a_tie_does_nothing(deck):
    sudden = deck.edit({"knobs.wounds_to_fall.value": 1})
    # Two rolls of 2d6 tie in 146 ways of 1296.
    fight = duel(sudden.build(), sudden.build())
    assert list(fight.rounds.loc[1]) == pytest.approx([575 / 1296, 575 / 1296, 0])
    assert fight.mean_rounds == pytest.approx(1296 / 1150)


def test_the_winner_of_a_contest_may_deal_damage():
    # d4 beats d2 in 5 ways of 8 and loses in 1. Ann needs two blows, and Bob one.
    pair = fighters({"atk": "d4", "hp": 5}, {"atk": "d2"}, combat={"contest": "atk", "damage": 5})
    assert duel(*pair).win == pytest.approx((5 / 6) ** 2)


def test_one_who_has_fallen_already_loses_in_round_0(deck):
    fight = duel(deck.build(conditions={"wound": 3}), deck.build())
    assert (fight.lose, list(fight.rounds.index)) == (1, [0])
    assert "100.0%" in fight._repr_html_()


def test_a_contest_without_its_item_is_lost(deck):
    ranged = deck.edit({"combat.contest": "shooting"})
    assert duel(ranged.build(traits=["good_bow"]), ranged.build()).win == 1
    assert duel(ranged.build(), ranged.build()).draw == 1


def test_the_matrix_of_the_classic_archetypes():
    matrix = duel_matrix(load("classic-rpg"), level=1).set_index(["build", "foe"])
    assert len(matrix) == 9
    # The warrior deals 10 - 2 to the mage's 29 health, and a mage 4 - 2.
    assert list(matrix.loc["Warrior", "Mage"]) == [1, 0, 0, 0, 4]
    assert list(matrix.loc["Mage", "Warrior"]) == [0, 1, 0, 0, 4]
    assert list(matrix.loc["Mage", "Mage"]) == [0.5, 0.5, 0, 0, 15]


def test_d20_fighters_meet_each_others_armour():
    rules = load("srd51")
    a, b = (
        rules.build("fighter 1", stats={"str": 16, "ac": ac, "hp": 1}, gear=["longsword"]) for ac in (20, 10)
    )
    hits_a, hits_b = ((21 - (build.sheet()["ac"] - 5)) / 20 for build in (a, b))
    assert duel(a, b, first="a").win == pytest.approx(hits_b / (1 - (1 - hits_a) * (1 - hits_b)))


def test_names_stay_text():
    ann, bob = fighters()
    assert "<img" not in duel(ann.change(name="<img src=x>"), bob)._repr_html_()
    assert "Bob (b) wins" in repr(duel(bob, bob))


@pytest.mark.parametrize(
    ("combat", "message"),
    [
        ({"damage": "atk - foe.gard"}, "Did you mean `guard`"),
        ({"damage": "attk"}, "Did you mean `atk`"),
        ({"contest": "1 +"}, "combat.contest"),
        ({"stats": {"atck": 1}}, "no stat `atck`"),
        ({"condition": "wound"}, "no condition `wound`"),
    ],
)
def test_a_faulty_combat_section_is_refused_at_load(combat, message):
    with pytest.raises(rpglab.Error, match=message):
        rpglab.load({"stats": BOUND, "combat": combat})


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"stats": {}}, "binds: health"),
        ({"stats": {"hp": BOUND["hp"]}}, "binds: attack"),
        ({"combat": {"damage": "d4 - 2"}}, "can come to -1 against Bob"),
        ({"combat": {"damage": "'sword'"}}, "For Ann"),
        ({"combat": {"health": "2d6"}}, "must be one number"),
        ({"combat": {"damage": 0.5, "condition": "cut"}, "conditions": CUT}, "must be whole"),
        ({"combat": {"health": 51, "condition": "cut"}, "conditions": CUT}, "the limit is 50"),
        ({"combat": {"health": 1e6, "damage": "sqrt(1d200)"}}, "too large"),
    ],
)
def test_a_fight_that_cannot_be_worked_out_is_refused(sections, message):
    with pytest.raises(rpglab.Error, match=message):
        duel(*fighters(**sections))


def rounds_by_brute_force(amounts, health):
    """The chance of falling in each round, over every sequence of equally likely blows."""
    falls = Counter()

    def strike(blows):
        if math.fsum(blows) >= health:
            falls[len(blows)] += len(amounts) ** -len(blows)
        elif len(blows) < 6:
            for amount in amounts:
                strike([*blows, amount])

    strike([])
    return falls


@pytest.mark.parametrize("first", ["a", "b"])
@pytest.mark.parametrize("health", [30, 3.5, math.sqrt(500), 14.0000001])
@pytest.mark.parametrize(
    ("damage", "amounts"),
    [
        ("sqrt(50) + 1d4", [math.sqrt(50) + face for face in (1, 2, 3, 4)]),
        ("chance(50) * (sqrt(50) + 1d2)", [0, 0, math.sqrt(50) + 1, math.sqrt(50) + 2]),
        ("5 * sqrt(1d4)", [5 * math.sqrt(face) for face in (1, 2, 3, 4)]),
        ("7 * 1d2 + 0.000001 * 1d2", [7.000001, 7.000002, 14.000001, 14.000002]),
        ("d{2, 6, 41.5}", [2, 6, 41.5]),
    ],
)
def test_damage_and_health_need_not_be_round(damage, amounts, health, first):
    ann, bob = fighters({"atk": 1}, {"atk": 0}, combat={"health": health, "damage": f"atk * ({damage})"})
    wins = duel(ann, bob, first=first, max_rounds=6).rounds["win"]
    assert wins[wins > 0].to_dict() == pytest.approx(rounds_by_brute_force(amounts, health), abs=1e-14)


@pytest.mark.parametrize("contest", [{}, {"contest": "atk"}])
@pytest.mark.parametrize(
    ("health", "damage", "rounds"),
    [("10 / 3", "1 / 3", 10), ("sqrt(18)", "sqrt(2)", 3), ("7 * sqrt(3)", "sqrt(3)", 7), (1e13, 1e13 - 1, 2)],
)
def test_blows_that_add_up_to_just_the_health_fell(health, damage, rounds, contest):
    fight = duel(*fighters({"atk": 4}, combat={"health": health, "damage": damage} | contest))
    assert fight.mean_rounds == rounds


def test_bad_arguments_are_refused(deck):
    ann, bob = fighters()
    for options in ({"first": "both"}, {"first": None}, {"max_rounds": 0}, {"max_rounds": 2.5}, {"level": 2}):
        with pytest.raises(rpglab.Error, match=next(iter(options))):
            duel(ann, bob, **options)
    with pytest.raises(LimitError, match="100,000"):
        duel(ann, bob, max_rounds=10**9)
    with pytest.raises(rpglab.Error, match="fought by builds"):
        duel(ann, "bob")
    with pytest.raises(rpglab.Error, match="different rules"):
        duel(ann, deck.build())


def test_wide_names_are_aligned():
    rules = rpglab.load({"stats": {"hp": {"default": 1, "binds": "health"}}, "combat": {"damage": 1}})
    fight = duel(rules.build(name="魔法使"), rules.build(name="Ann"))
    assert repr(fight).splitlines()[:2] == ["魔法使 wins   50.0%", "Ann wins      50.0%"]


def test_a_duel_says_which_moves_it_leaves_out():
    smash = {"name": "<b>Smash</b>", "uses": 1, "move": {"damage": 9}}
    rules = rpglab.load({"stats": BOUND, "abilities": {"smash": smash}})
    brute, plain = rules.build(name="Brute", abilities=["smash"]), rules.build(name="Plain")
    fight = duel(brute, plain)
    assert fight.win == pytest.approx(0.5)
    assert "nothing is spent. It leaves out <b>Smash</b> for Brute." in repr(fight)
    assert "rpglab.encounter" in fight._repr_html_()
    assert "<b>Smash" not in fight._repr_html_()
    assert "Smash</b> for Brute" in repr(duel_matrix([brute, plain]))
    assert "encounter" not in repr(duel(plain, plain)) + repr(duel_matrix([plain]))
