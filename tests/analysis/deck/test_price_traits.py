import math
import os

import pytest
from decks import (
    ACTIONS,
    DIFFICULTIES,
    can_roll,
    card,
    every_hand,
    options,
    random_deck,
    ranked_deck,
    small_deck,
)

import rpglab
from rpglab.analysis.deck import price_traits

# In the small deck, half a step is one face of the d12.
STEP = 1 / 12


def chance(build, action):
    """By pencil, from the rating: the roll is 2 * rating + 1d12 - 4."""
    bonus = 2 * build.rating(action) - 4
    wins = sum(face + bonus >= difficulty for face in range(1, 13) for difficulty in DIFFICULTIES)
    return can_roll(build, action) * wins / 12 / len(DIFFICULTIES)


# Set GAMES for a longer run.
@pytest.mark.parametrize(
    ("make", "size", "seed"),
    [
        *((random_deck, 4, seed) for seed in range(100, 106)),
        *((ranked_deck, 3, seed) for seed in range(int(os.environ.get("GAMES", "2")))),
    ],
)
def test_against_brute_force(make, size, seed):
    deck = make(seed, size)
    deck = deck.edit({"traits.plain": card(1, "hit", 1), "settings.max_flaws": [None, 1, 0][seed % 3]})
    table = price_traits(deck, difficulties=DIFFICULTIES).set_index("card")
    for conditions in set(table["conditions"]):
        check_worths(deck, conditions, table[table["conditions"].map(conditions.__eq__)])


def check_worths(deck, conditions, table):
    builds = every_hand(deck)
    if conditions:
        builds = {hand: build.change(conditions=conditions, check=False) for hand, build in builds.items()}
    legal = [hand for hand, build in builds.items() if build.points <= 3 and not build.problems]
    chances = {hand: {action: chance(build, action) for action in ACTIONS} for hand, build in builds.items()}

    def gain(hand, taken, action):
        place = hand.index(taken)
        return chances[hand][action] - chances[hand[:place] + hand[place + 1 :]][action]

    def worths(taken, rank):
        lone = (taken,) * rank
        holding = [hand for hand in legal if hand.count(taken) == rank]
        alone = sum(weight * gain(lone, taken, action) for action, weight in ACTIONS.items())
        best = sum(
            weight * max((gain(hand, taken, action) for hand in holding), default=math.nan)
            for action, weight in ACTIONS.items()
        )
        return 0 if builds[lone].problems else alone / 6, best / 6

    for name, row in table.iterrows():
        own = [
            worths(taken, row.get("rank", 1)) for taken in options(deck) if taken.partition(":")[0] == name
        ]
        assert (row.worth_alone, row.worth_best) in [pytest.approx(pair, nan_ok=True) for pair in own]
        assert row.worth == pytest.approx(max(map(sum, own)) / 2, nan_ok=True)


def test_each_rank_is_priced_by_what_it_adds():
    deck = small_deck({"boxing": card([1, 2, 4], "hit"), "medic": card(1, "heal")}, budgets={})
    table = price_traits(deck, reference="boxing", difficulties=8)
    assert table[["card", "rank", "cost"]].to_numpy().tolist()[1:] == [
        ["boxing", 2, 2],
        ["boxing", 3, 4],
        ["medic", 1, 1],
    ]
    # The third rank is above the ceiling.
    assert table["worth"].tolist() == pytest.approx([STEP / 2, STEP / 2, 0, STEP / 6])
    assert table["overpriced"].tolist()[:3] == [False, True, True]
    assert "rank" not in price_traits(deck.edit({"traits.boxing.cost": 1}))


@pytest.fixture(scope="module")
def deck():
    return small_deck(
        {
            "boxer": card(3, "hit"),
            "wrestler": card(6, "hit"),
            "big": card(1, "body"),
            "medic": card(1.5, "heal"),
            "kit": card(0.5, "heal", when="has.medic"),
            "dull": card(-1, "mind", -0.5),
            "cursed": card(-2, "all_actions", -0.5),
        },
        budgets={},
        actions={"hit": {"base": "body", "weight": 3}, "heal": "mind"},
    )


@pytest.fixture(scope="module")
def table(deck):
    return price_traits(deck, reference="boxer").set_index("card")


def test_worth_is_weighted_by_action(table):
    assert table["worth_alone"].tolist() == pytest.approx([n * STEP / 4 for n in (3, 3, 3, 1, 0, -1, -4)])


def test_a_kit_is_worth_something_only_in_a_hand(table):
    assert table.loc[["kit", "medic"], "worth_best"].tolist() == pytest.approx([STEP / 4, 2 * STEP / 4])


def test_fair_costs_and_flags(table):
    assert table["fair_cost"].tolist() == [3, 3, 3, 1.5, 0.5, -1, -2.5]
    assert table.index[table["underpriced"]].tolist() == ["big"]
    assert table.index[table["overpriced"]].tolist() == ["wrestler"]
    dominated = {name: by for name, by in table["dominated_by"].items() if by}
    assert dominated == {"boxer": ("big",), "wrestler": ("boxer", "big")}


def test_a_flaw_is_free_only_where_it_takes_nothing(table):
    assert {name: actions for name, actions in table["free_for"].items() if actions} == {"dull": ("hit",)}


def test_the_default_reference_has_the_median_rate(deck):
    assert price_traits(deck)["fair_cost"].tolist() == [3, 3, 3, 1.5, 0.5, -1, -2.5]


def test_a_card_that_no_budget_buys_has_no_best_hand(deck):
    table = price_traits(deck, budget=2).set_index("card")
    assert table.index[table["worth_best"].isna()].tolist() == ["wrestler"]


def test_difficulties_come_from_the_table_unless_an_action_has_its_own(deck):
    # At 1 nobody fails, so only half of these difficulties leave room to gain.
    tabled = deck.edit(
        {"tables.difficulties": {"columns": ["task", "difficulty"], "rows": [["a", 1], ["b", 9]]}}
    )
    assert price_traits(tabled)["worth_alone"][0] == pytest.approx(3 / 4 * STEP / 2)
    own = tabled.edit({"actions.hit.inputs.difficulty": 9})
    assert price_traits(own)["worth_alone"][0] == pytest.approx(3 / 4 * STEP)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"reference": "boxxer"}, "Did you mean `boxer`"),
        ({"reference": "wrestler", "budget": 2}, "sets no scale"),
        ({"difficulties": [100]}, "nothing to scale prices to"),
        ({"difficulties": []}, "takes numbers"),
        ({"difficulties": "hard"}, "takes numbers"),
        ({"budget": "lavish"}, "no budget `lavish`"),
    ],
)
def test_refusals(deck, choices, message):
    with pytest.raises(rpglab.Error, match=message):
        price_traits(deck, **choices)


@pytest.mark.parametrize(
    ("changes", "conditions", "steps"),
    [
        ({"traits.fury": card(1, "hit", 1.5, when="has.hurt")}, ("hurt",), 3),
        ({"traits.fury": card(1, "hit", 1.5, when="has.hurt >= 3")}, ("hurt",) * 3, 3),
        ({"traits.fury": card(1, "hit", 1.5, when="has.hurt and has.dark")}, ("dark", "hurt"), 3),
        ({"traits.fury": card(1, "hit", "has.hurt")}, ("hurt",), 2),
        ({"traits.fury": card(1, "hit", 1, when="not has.hurt")}, (), 2),
        ({"traits.fury": card(-1, "hit", -1, when="has.dark")}, ("dark",), -2),
        ({"traits.fury": card(1, "hit", 1, when="pain > 1"), "stats.pain": "has.hurt"}, ("hurt",) * 2, 2),
        (
            {
                "traits.fury": card(1, "rage", 1),
                "stats.rage": 0,
                "actions.hit.base": "body + rage * has.dark",
            },
            ("dark",),
            2,
        ),
        (
            {
                "traits.fury": {"cost": 1, "gear": ["axe"]},
                "items.axe.modifiers": [{"stat": "hit", "add": 1, "when": "has.dark"}],
            },
            ("dark",),
            2,
        ),
        (
            {
                "traits.fury": {"cost": 1},
                "conditions.dark.modifiers": [{"stat": "hit", "add": -1, "when": "not has.fury"}],
            },
            ("dark",),
            2,
        ),
    ],
)
def test_a_card_is_priced_where_its_condition_holds(changes, conditions, steps):
    deck = small_deck({"boxer": card(3, "hit")}).edit({"conditions.dark": {}}).edit(changes)
    table = price_traits(deck, difficulties=8)
    boxer, fury = table.itertuples()
    assert (boxer.conditions, fury.conditions) == ((), conditions)
    assert (boxer.worth_alone, fury.worth_alone) == pytest.approx((STEP / 2, steps * STEP / 2))
    assert ("fury with" in table.attrs["note"]) == bool(conditions)
    assert deck.build(traits=["fury"], conditions=fury.conditions).problems == []


def test_a_card_that_waits_for_a_condition_can_be_underpriced_and_dominates_no_other():
    deck = rpglab.load("trait-deck").edit({"traits.fury": card(1, "melee", 1.5, when="has.wound")})
    table = price_traits(deck).set_index("card")
    assert table.loc["fury", "underpriced"]
    assert not any("fury" in rivals for rivals in table["dominated_by"])


def test_a_card_may_need_both_a_condition_and_another_card():
    deck = small_deck({"boxer": card(1, "heal"), "fury": card(1, "hit", when="has.hurt and has.boxer")})
    fury = price_traits(deck, difficulties=8).iloc[1]
    assert (fury.conditions, fury.worth_alone, fury.worth_best) == (("hurt",), 0, pytest.approx(STEP / 2))


def test_a_starting_condition_is_counted_once():
    deck = small_deck({"boxer": card(1, "heal"), "fury": card(1, "hit", when="has.hurt >= 2")})
    fury = price_traits(deck.build(conditions={"hurt": 1}), difficulties=8).iloc[1]
    assert (fury.conditions, fury.worth) == (("hurt",), pytest.approx(STEP / 2))


@pytest.mark.parametrize(
    ("needs", "rivals"),
    [
        ({"requires": "has.a and has.b"}, ("c",)),
        ({"requires": "has.b and not has.c"}, ("c",)),
        ({"requires": "hit >= 3"}, ()),
        ({"when": "has.a and has.b"}, ("c",)),
        ({}, ("a", "c")),
    ],
)
def test_prerequisites_do_not_dominate(needs, rivals):
    cards = {"a": card(1, "hit"), "b": card(1, "hit", requires="has.a"), "c": card(1, "hit")}
    deck = small_deck(cards | {"master": card(2, "hit", **needs)}, budgets={})
    table = price_traits(deck.edit({"checks.test.ceiling": 9})).set_index("card")
    assert table.loc["master", "dominated_by"] == rivals
