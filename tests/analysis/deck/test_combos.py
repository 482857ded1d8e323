import random
from itertools import combinations

import pytest
from decks import (
    ACTIONS,
    DIFFICULTIES,
    can_roll,
    card,
    deck_game,
    every_hand,
    random_deck,
    ranked_deck,
    small_deck,
)

import rpglab
from rpglab.analysis.deck import combos

# In the small deck, half a step is one face of the d12, and `hit` is half of all actions.
STEP = 1 / 12


def mean_chance(build):
    """By pencil, from the ratings: the roll is 2 * rating + 1d12 - 4."""
    ratings = {action: build.rating(action) for action in ACTIONS if can_roll(build, action)}
    wins = sum(
        ACTIONS[action] * (face + 2 * rating - 4 >= difficulty)
        for action, rating in ratings.items()
        for face in range(1, 13)
        for difficulty in DIFFICULTIES
    )
    return wins / 6 / 12 / len(DIFFICULTIES)


def synergies(deck, **choices):
    table = combos(deck, difficulties=8, **choices)
    return dict(zip(table["cards"], table["synergy"], strict=True))


@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.parametrize(
    ("make", "seed"), [(random_deck, 1), (random_deck, 2), (ranked_deck, 0), (ranked_deck, 1)]
)
def test_against_brute_force(make, seed, size):
    deck = make(seed, 5 if make is random_deck else 4)
    builds = {hand: build for hand, build in every_hand(deck).items() if len(hand) <= size}
    worth = {hand: mean_chance(build) - mean_chance(builds[()]) for hand, build in builds.items()}
    legal = {hand for hand, build in builds.items() if not build.problems}
    table = combos(deck, size=size, difficulties=DIFFICULTIES, budget=5)
    assert sorted(table["cards"]) == sorted(h for h in legal if len(h) == size and builds[h].points <= 5)
    assert table["synergy"].is_monotonic_decreasing
    for row in table.itertuples():
        splits = [(row.cards[at : at + 1], row.cards[:at] + row.cards[at + 1 :]) for at in range(size)]
        apart = [worth[one] + worth[rest] for one, rest in splits if len(rest) == 1 or rest in legal]
        best = max(apart, default=sum(worth[one] for one, _ in splits))
        expected = builds[row.cards].points, worth[row.cards], worth[row.cards] - best
        assert (row.cost, row.worth, row.synergy) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("seed", range(8))
def test_a_planted_pair_comes_first(seed):
    game = deck_game(seed, 8)
    game["checks"]["test"]["ceiling"] = 9
    cards = [*game["traits"].items(), ("flint", card(1, "heal"))]
    cards.append(("steel", card(1, "all_actions", 3, when="has.flint")))
    random.Random(seed).shuffle(cards)
    table = combos(rpglab.load(game | {"traits": dict(cards)}))
    assert set(table["cards"][0]) == {"flint", "steel"}


def test_a_good_pair_and_a_bystander_are_no_trio():
    pair = {"a": card(1, "heal"), "b": card(1, "hit", when="has.a")}
    deck = small_deck(pair | {"c": card(0, "heal", requires="has.a"), "d": card(0, "shoot")})
    assert synergies(deck)["a", "b"] == pytest.approx(STEP / 2)
    assert set(synergies(deck, size=3).values()) == {0}


def test_a_prerequisite_is_no_combo_and_hides_none():
    deck = small_deck(
        {"a": card(1, "heal"), "b": card(1, "hit", requires="has.a"), "c": card(1, "hit", when="has.b")}
    )
    assert synergies(deck) == {("a", "b"): 0, ("a", "c"): 0}
    assert synergies(deck, size=3) == pytest.approx({("a", "b", "c"): STEP / 2})


def test_two_ways_to_make_an_action_possible_overlap():
    deck = small_deck({name: {"cost": 1, "enables": ["shoot"]} for name in ("bow", "sling")})
    assert synergies(deck) == pytest.approx({("bow", "sling"): -5 / 12 / 3})


def test_the_curve_of_the_dice_is_told_apart():
    deck = small_deck({"a": card(1, "hit"), "b": card(1, "hit"), "kit": card(1, "hit", when="has.a")})
    # Of 36 rolls, 6 reach 10, 10 reach 9 and 15 reach 8.
    deck = deck.edit({"checks.test.roll": "2 * rating + 2d6 - 4"})
    assert combos(deck, curve=False)["synergy"].tolist() == pytest.approx([5 / 72, 0, 0])
    table = combos(deck)
    assert table["cards"].tolist() == [("a", "kit"), ("a", "b"), ("b", "kit")]
    assert table["synergy"].tolist() == pytest.approx([5 / 72, 1 / 72, 0])
    assert table["from_dice"].tolist() == pytest.approx([0, 1 / 72, 0])
    assert "0.014 from the curve" in table.attrs["note"]


def test_a_build_brings_its_conditions():
    deck = small_deck({"a": card(1, "heal"), "b": card(1, "hit", when="has.a and has.hurt")})
    assert "Conditions change what" in combos(deck).attrs["note"]
    assert synergies(deck) == {("a", "b"): 0}
    assert synergies(deck.build(conditions={"hurt": 1})) == pytest.approx({("a", "b"): STEP / 2})


def test_a_card_that_names_an_action_is_a_card_for_each():
    deck = small_deck({"keen": card(1, "chosen")})
    assert set(synergies(deck)) == set(combinations([f"keen:{action}" for action in ACTIONS], 2))


def test_with_no_legal_set_the_table_is_empty():
    table = combos(small_deck({"a": card(1, "hit")}), size=10**9)
    assert table.empty
    assert list(table) == ["cards", "cost", "worth", "synergy", "from_dice"]


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"size": 1}, "whole number from 2"),
        ({"size": 2.5}, "whole number from 2"),
        ({"size": 5}, "smaller `size`"),
        ({"difficulties": "hard"}, "takes numbers"),
        ({"budget": "lavish"}, "no budget `lavish`"),
    ],
)
def test_refusals(choices, message):
    with pytest.raises(rpglab.Error, match=message):
        combos(rpglab.load("trait-deck"), **choices)
