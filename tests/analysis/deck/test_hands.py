import math
import os
from functools import cache

import pytest
from decks import ACTIONS, can_roll, card, every_hand, random_deck, ranked_deck, small_deck, stacking_deck

import rpglab
from rpglab.analysis.deck import best_hands, cheapest_hand, search
from rpglab.analysis.deck.hands import best_builds
from rpglab.errors import LimitError


def absorbed(build, action):
    """Counted up to 6."""
    ratings = (build.change(conditions={"hurt": n}, check=False).rating(action) for n in range(1, 7))
    return next((n for n, rating in enumerate(ratings) if rating < build.rating(action)), 6)


# Set GAMES for a longer run.
@pytest.mark.parametrize(
    ("make", "seed"),
    [
        *((random_deck, seed) for seed in range(8)),
        *((stacking_deck, seed) for seed in range(int(os.environ.get("GAMES", "2")))),
        *((ranked_deck, seed) for seed in range(int(os.environ.get("GAMES", "3")))),
    ],
)
def test_against_brute_force(make, seed):
    deck, max_flaws = make(seed, 4 if make is ranked_deck else 5), [None, None, 1][seed % 3]
    hands = every_hand(deck.edit({"settings.max_flaws": max_flaws}))
    legal = {hand: build for hand, build in hands.items() if not build.problems}
    table = best_hands(deck, conditions="hurt", max_flaws=max_flaws)
    assert len(table) == 9
    absorbs = cache(lambda hand, action: absorbed(legal[hand], action))
    for action in ACTIONS:
        merit = {hand: (can_roll(build, action), build.rating(action)) for hand, build in legal.items()}
        for row in table[table["action"] == action].itertuples():
            within = [hand for hand in legal if legal[hand].points <= deck.get(f"budgets.{row.budget}")]
            top = max(merit[hand] for hand in within)
            best = [hand for hand in within if merit[hand] == top]
            assert (row.usable, row.rating) == top
            assert row.cards in best
            assert (row.points, len(row.cards)) == min((legal[hand].points, len(hand)) for hand in best)
            assert row.specialist in best
            assert row.reserve == legal[row.specialist].reserve(action)
            assert row.reserve == max(legal[hand].reserve(action) for hand in best)
            # Of the d12, the faces that reach 10.
            chances = {
                hand: merit[hand][0] * min(max(math.floor(2 * merit[hand][1]) - 1, 0), 12) / 12
                for hand in within
            }
            surest = [hand for hand in within if chances[hand] == max(chances.values())]
            assert (row.chance, row.best_chance) == pytest.approx((chances[row.cards], chances[surest[0]]))
            assert row.best_chance_cards in surest
            assert row.best_chance_points == min(legal[hand].points for hand in surest)
            assert min(row.absorbs_hurt, 6) == max(absorbs(hand, action) for hand in best)
        for rating in {rating for usable, rating in merit.values() if usable}:
            least = min(legal[hand].points for hand in legal if merit[hand] >= (True, rating))
            assert cheapest_hand(deck, action, rating, max_flaws=max_flaws).points == least


@pytest.fixture(scope="module")
def deck():
    return small_deck(
        {
            "big": card(3, "body"),
            "huge": card(7, "body", 1, excludes=["big"]),
            "medic": card(1, "heal"),
            "kit": card(1, "heal", when="has.medic"),
            "boxer": card(1, "hit"),
            "dull": card(-1, "mind", -0.5),
        }
    )


def test_a_worked_table(deck):
    table = best_hands(deck, budgets=["Standard", 7], actions=["hit", "shoot"])
    assert table.loc[:, :"absorbs_hurt"].to_numpy().tolist() == [
        ["standard", "hit", 3, True, 3, ("big", "boxer", "dull"), 0, 0],
        ["standard", "shoot", 2.5, False, 2, ("big", "dull"), 0, 0],
        ["7", "hit", 3, True, 3, ("big", "boxer", "dull"), 0.5, 1],
        ["7", "shoot", 3, False, 6, ("huge", "dull"), 0, 0],
    ]
    assert table["specialist"][2] == ("huge", "boxer", "dull")


def test_cheapest_hand_aims_at_the_ceiling(deck):
    assert str(cheapest_hand(deck, "heal")) == "Medic, Kit"
    dear = cheapest_hand(deck, "body", max_flaws=0)
    assert (str(dear), dear.points, dear.problems) == ("Huge", 7, [])


def test_the_stricter_limit_on_flaws_holds(deck):
    strict = deck.edit({"settings.max_flaws": 0})
    assert [cheapest_hand(strict, "hit", max_flaws=limit).points for limit in (None, 1)] == [4, 4]


def test_with_no_ceiling_it_aims_at_the_highest_rating(deck):
    assert cheapest_hand(deck.edit({"checks.test.ceiling": None}), "hit").rating("hit") == 3.5


def test_a_condition_that_does_no_harm_is_absorbed_without_end(deck):
    foggy = deck.edit({"conditions.fog.modifiers": [{"stat": "shoot", "add": -1}]})
    assert "absorbs_fog" not in best_hands(foggy)
    table = best_hands(foggy, budgets=3, conditions="fog")
    assert table["absorbs_fog"].tolist() == [math.inf, 0, math.inf]


def test_a_build_is_the_starting_point(deck):
    classed = deck.edit({"class_rules.required": True, "classes.giant.stats.body": 3})
    with pytest.raises(rpglab.Error, match="in place of the ruleset"):
        best_hands(classed)
    assert str(cheapest_hand(classed.build("giant"), "hit", max_flaws=0).points) == "0"


def test_a_deck_with_no_budgets_and_no_actions():
    deck = small_deck({"big": card(3, "body")}, budgets={}, actions={})
    assert best_hands(deck)[["budget", "action", "rating"]].to_numpy().tolist() == [
        ["unlimited", "body", 2.5],
        ["unlimited", "mind", 2],
    ]


def test_best_builds_are_kept(deck):
    builds = best_builds(deck)
    assert len(builds) == 9
    assert (builds["hit", "lean"].rating("hit"), builds["hit", "rich"].rating("hit")) == (2.5, 3)
    assert best_builds(deck, "lean", "hit") == {("hit", "lean"): builds["hit", "lean"]}


def test_many_cards_that_only_add_are_no_trouble():
    deck = small_deck({f"c{n}": card(n + 1, "body") for n in range(60)})
    # 1 + 2 + ... + 9 is 45, and nine half steps are 3.5 over the ceiling.
    assert best_hands(deck, budgets=50, actions="hit")[["reserve", "absorbs_hurt"]].iloc[0].tolist() == [
        3.5,
        7,
    ]


def test_many_cards_that_compete_or_multiply_are_no_trouble():
    typed = {
        f"c{n}": {"cost": n, "modifiers": {"stat": "hit", "add": n, "type": "item"}} for n in range(1, 31)
    }
    doubling = {f"d{n}": {"cost": 10, "modifiers": {"stat": "hit", "multiply": 2}} for n in range(30)}
    row = best_hands(small_deck(typed | doubling), budgets=40, actions="hit").iloc[0]
    # (2 + 10) * 2 ** 3 is 96, which beats (2 + 20) * 2 ** 2. The ceiling is 3.
    assert (row.reserve, row.specialist) == (93, ("c10", "d0", "d1", "d2"))


def test_a_gate_sees_the_bonus_that_its_own_card_hides():
    def item(cost, add, **more):
        return {"cost": cost, "modifiers": {"stat": "body", "add": add, "type": "item"}, **more}

    deck = small_deck({"belt": item(1, 0.5), "girdle": item(1, 1, requires="body >= 2.5")})
    assert str(cheapest_hand(deck, "hit")) == "Belt, Girdle"


def test_a_search_buys_the_attribute_that_makes_a_skill_cheap():
    skill = card("if rank <= mind - 2 then 1 else 4", "hit", 1, max_ranks=4)
    deck = small_deck({"boxing": skill, "wise": card([1, 1, 9], "mind", 1)}).edit(
        {"checks.test.ceiling": None}
    )
    table = best_hands(deck, budgets=[2, 4, 8], actions="hit")
    assert table[["rating", "points"]].to_numpy().tolist() == [[3, 2], [4, 4], [5, 8]]
    assert table["cards"][1] == ("boxing", "boxing", "wise", "wise")


def test_costs_that_cannot_be_searched_are_refused_by_name():
    minds = {f"c{n}": card(1, "mind") for n in range(15)}
    with pytest.raises(LimitError, match=r"cost of `boxing` depends on other cards.*c0, c1"):
        best_hands(small_deck(minds | {"boxing": card("9 - mind", "hit")}))
    wavering = small_deck({"wise": card(1, "mind", 2), "boxing": card("3 - mind", "hit")})
    assert cheapest_hand(wavering, "hit", 2.5).points == 0
    with pytest.raises(LimitError, match="Whether boxing is a flaw"):
        best_hands(wavering, max_flaws=1)


def test_gates_on_stats_are_followed_only_where_they_matter(monkeypatch):
    monkeypatch.setattr(search, "MAX_STATES", 200)
    dear = {f"c{n}": card(2, "hit", requires=f"mind >= {n}") for n in range(12)}
    deck = small_deck(dear | {"plan": card(0.5, "hit", 1, requires="mind >= 2.5"), "wise": card(1, "mind")})
    assert str(cheapest_hand(deck, "hit")) == "Plan, Wise"


def test_a_tangle_is_refused(monkeypatch):
    monkeypatch.setattr(search, "MAX_STATES", 50)
    deck = small_deck({f"c{n}": card(1, "hit", when=f"mind > {n}") for n in range(8)})
    with pytest.raises(LimitError, match=r"`hit` in more than 50 ways.*c0, c1"):
        best_hands(deck)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda deck: best_hands("trait-deck"), "Give a ruleset"),
        (lambda deck: best_hands(rpglab.load({})), "has no cards"),
        (lambda deck: best_hands(deck.build(traits=["big"])), "has cards already"),
        (lambda deck: best_hands(deck, budgets="ritch"), "Did you mean `rich`"),
        (lambda deck: best_hands(deck, budgets=-2), "Give a larger budget"),
        (lambda deck: best_hands(deck, budgets=[]), "is empty"),
        (lambda deck: best_hands(deck, actions="heel"), "Did you mean `heal`"),
        (lambda deck: best_hands(deck, conditions="hurts"), "Did you mean `hurt`"),
        (lambda deck: best_hands(deck, max_flaws=-1), "whole number from 0 up"),
        (lambda deck: cheapest_hand(deck, "mind"), "The most that cards give is 2"),
        (lambda deck: cheapest_hand(deck, "shoot"), "needs an item"),
        (lambda deck: cheapest_hand(deck, "hit", "3d6"), "A rating is a number"),
    ],
)
def test_refusals(deck, ask, message):
    with pytest.raises(rpglab.Error, match=message):
        ask(deck)


def test_a_flat_bonus_may_beat_a_larger_die():
    deck = rpglab.load(
        {
            "stats": {"edge": 0, "luck": 0},
            "checks": {
                "test": {
                    "inputs": {"difficulty": 4},
                    "roll": "1d(rating) + edge",
                    "outcomes": {"success": "roll >= difficulty"},
                }
            },
            "actions": {"fight": {"base": 4, "check": "test"}},
            "budgets": {"standard": 2},
            "traits": {"big": card(2, "fight", 4), "sharp": card(1, "edge", 2)},
        }
    )
    table = best_hands(deck)
    row = table.iloc[0]
    assert (row["rating"], row["cards"], row["chance"]) == (8, ("big",), 5 / 8)
    assert (row["best_chance"], row["best_chance_cards"], row["best_chance_points"]) == (3 / 4, ("sharp",), 1)
    assert "In fight" in table.attrs["note"]
    assert best_hands(deck, difficulties=7).loc[0, ["best_chance", "best_chance_cards"]].tolist() == [
        1 / 4,
        ("big",),
    ]


def test_ratings_stand_where_chances_cannot_be_had(deck):
    broken = deck.edit(
        {"tables.difficulties": {"columns": ["task", "difficulty"], "rows": [["a", "'hard'"]]}}
    )
    table = best_hands(broken, budgets=3, actions="hit")
    assert table["rating"].tolist() == [3]
    assert table["best_chance"].isna().all()
    assert "There are no chances for hit" in table.attrs["note"]


def test_rolls_with_one_mean_have_chances_of_their_own():
    dice = {"wild": "1d12", "even": "1d8 + 2", "steady": "1d4 + 4"}
    deck = rpglab.load(
        {
            "checks": {
                "test": {
                    "inputs": {"difficulty": 4},
                    "roll": "rating",
                    "outcomes": {"success": "roll >= difficulty"},
                }
            },
            "actions": {"fight": {"base": "1d4", "check": "test"}},
            "budgets": {"standard": 1},
            "traits": {
                name: {"cost": 1, "modifiers": {"stat": "fight", "set": roll}} for name, roll in dice.items()
            },
        }
    )
    columns = ["best_chance", "best_chance_cards"]
    assert best_hands(deck).loc[0, columns].tolist() == [1, ("steady",)]
    assert best_hands(deck, difficulties=10).loc[0, columns].tolist() == [1 / 4, ("wild",)]
