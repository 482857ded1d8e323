"""What moves and tactics read of the round and of pools. Ann has 30 health and deals 6; a wolf has 12 and deals 4."""

import pytest
from den import den

import rpglab

POST = {"enemies.post": {"stats": {"hp": 9999, "atk": 0}}}


def fight_of(rules, ability, rounds, tactics):
    ann = rules.build(name="Ann", abilities=ability)
    fight = rpglab.encounter(ann, "post", runs=3, max_rounds=rounds, tactics=tactics)
    return fight.moves.query("side == 'party'").set_index("move")


def test_a_move_and_tactics_read_the_round():
    rules = den(POST, jab={"move": "10 * round_number"})
    moves = fight_of(rules, "jab", 5, [{"move": "jab", "when": "round_number % 2 == 1"}])
    assert moves["damage"].to_dict() == {"attack": 6 + 6, "jab": 10 + 30 + 50}
    assert rpglab.move_table(rules.build(abilities="jab"))["damage"].tolist() == [6, 10]


def test_a_move_and_tactics_read_what_is_left_of_a_pool():
    pools = {"stats.ki": {"default": 10, "pool": True}, "stats.luck": {"default": 100, "pool": True}}
    rules = den(POST | pools, jab={"cost": {"ki": 3}, "move": "ki_left + luck_left"})
    moves = fight_of(rules, "jab", 4, [{"move": "jab", "when": "ki_left >= 5"}])
    # She pays with 10 and with 7 left, and so strikes with 7 and with 4.
    assert moves["damage"].to_dict() == {"attack": 6 + 6, "jab": 107 + 104}


@pytest.mark.parametrize("choice", [{"priority": ["mend"]}, {"weights": {"mend": 1}}])
def test_blind_tactics_take_a_move_that_does_no_good(choice):
    rules = den(
        {"enemies.post": {"stats": {"hp": 9999, "atk": 1}}}, mend={"move": {"target": "ally", "heal": 5}}
    )
    assert fight_of(rules, "mend", 3, choice).loc["attack", "uses"] == 3
    assert fight_of(rules, "mend", 3, choice | {"blind": True}).loc["mend", "uses"] == 3


def test_blind_needs_moves_to_choose_from():
    with pytest.raises(rpglab.Error, match="`blind` does nothing without"):
        den({"combat.tactics": {"blind": True}})


def test_blind_tactics_do_not_fall_back_on_the_plain_attack():
    rules = den(POST)
    rarely = {"weights": {"attack": "round_number == 2"}, "blind": True}
    assert fight_of(rules, [], 5, rarely).loc["attack", "damage"] == 6


def test_a_blind_fighter_with_no_harmful_move_cannot_break_a_stalemate():
    rules = den(POST, mend={"move": {"target": "self", "heal": 5}})
    tactics = {"priority": ["mend"], "blind": True}
    assert rpglab.encounter(rules.build(abilities="mend"), "post", runs=2, tactics=tactics).draw == 1
