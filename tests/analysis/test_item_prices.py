"""The expected prices follow from the formula by which each shop is made."""

import math

import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

import rpglab
from rpglab import plots


def item(price, slot=None, **bonuses):
    modifiers = [{"stat": stat, "add": bonus} for stat, bonus in bonuses.items()]
    return {"price": price, "modifiers": modifiers} | ({"slot": slot} if slot else {})


def ladder(name, stat, price_of, slot=None, bonuses=(1, 2, 4, 6, 8)):
    return {f"{name}{bonus}": item(price_of(bonus), slot, **{stat: bonus}) for bonus in bonuses}


def game(items, **more):
    return rpglab.load({"stats": {"attack": 0, "defense": 0, "luck": 0}, "items": items, **more})


def priced(items, *columns, **more):
    return rpglab.price_items(game(items, **more), *columns).set_index("item")


SWORDS = ladder("sword", "attack", lambda bonus: 10 * bonus**2)


@pytest.mark.parametrize(
    "price_of", [lambda bonus: 7 * bonus, lambda bonus: 10 * bonus**3, lambda bonus: 5 * 3**bonus]
)
def test_prices_that_follow_a_curve_are_fair_and_an_odd_one_does_not_move_it(price_of):
    odd = {"dear": item(4 * price_of(3), attack=3), "cheap": item(price_of(7) / 4, attack=7)}
    table = priced(ladder("sword", "attack", price_of) | odd)
    assert table["fair_price"].tolist() == pytest.approx(list(map(price_of, table["gain"])), rel=0.005)
    assert table["verdict"].tolist() == ["fair"] * 5 + ["overpriced", "underpriced"]


def test_a_table_with_no_slots_or_classes_is_compared_stat_by_stat():
    mail = ladder("mail", "defense", lambda bonus: 900 * bonus)
    others = {"potion": item(5), "gift": item(0, attack=9), "ring": item(1, luck=1), "relic": {}}
    result = rpglab.price_items(game(SWORDS | mail | others))
    table = result.set_index("item")
    assert table["verdict"].tolist() == ["fair"] * 10 + ["not measured", "free", "too few to compare"]
    assert table.loc["mail4", ["stat", "gain", "gain_per_price", "gain.attack"]].tolist() == [
        "defense",
        4,
        1 / 900,
        0,
    ]
    assert not table["dominated_by"].map(len).any()
    assert "adds to Attack, Defense and Luck, for a character with no class at level 5" in repr(result)


def test_each_slot_has_its_own_prices():
    weapons = ladder("sword", "attack", lambda bonus: bonus, "weapon")
    table = priced(weapons | ladder("ring", "attack", lambda bonus: 100 * bonus, "ring"))
    assert set(table["verdict"]) == {"fair"}
    assert not table["dominated_by"].map(len).any()


def test_prices_say_what_a_second_stat_is_worth():
    pairs = [(4, 0), (8, 0), (12, 0), (20, 0), (30, 0), (4, 8), (8, 16), (10, 4), (20, 24), (6, 12)]
    items = {f"w{a}_{b}": item((a + b / 4) ** 2, "weapon", attack=a, luck=b) for a, b in pairs}
    result = rpglab.price_items(game(items))
    assert result.attrs["rates"] == {"Weapon, for Attack": {"Luck": pytest.approx(0.25, rel=0.1)}}
    assert set(result["verdict"]) == {"fair"}


def test_a_guessed_rate_decides_no_verdict():
    # If luck is worth much, this is the price of a sword of 10.
    swords = ladder("sword", "attack", lambda bonus: 10 * bonus**2, "weapon")
    table = priced(swords | {"lucky": item(1000, "weapon", attack=3, luck=1)})
    assert table.loc["lucky", "verdict"] == "too few to compare"


@pytest.mark.parametrize(
    ("more", "label"),
    [
        ({"abilities": ["flame"]}, "Flame"),
        ({"description": "Slays dragons."}, "what its description says"),
        ({"modifiers": [{"stat": "attack", "add": 3}, {"stat": "luck", "add": 5}]}, "Luck"),
        (
            {"modifiers": [{"stat": "attack", "add": 3}, {"stat": "attack", "add": 9, "when": "luck"}]},
            "Attack when luck",
        ),
    ],
)
def test_no_item_is_overpriced_for_what_is_not_measured(more, label):
    items = SWORDS | {"plain": item(900, attack=3), "magic": item(900, attack=3) | more}
    table = priced(items, "attack", abilities={"flame": {}})
    columns = ["verdict", "dominated_by", "unmeasured"]
    assert table.loc["plain", columns].tolist() == ["overpriced", ("sword4", "sword6", "sword8"), ()]
    assert table.loc["magic", columns].tolist() == ["not measured", (), (label,)]
    assert math.isnan(table.loc["magic", "fair_price"])


def test_an_effect_that_fair_items_share_explains_no_price():
    items = SWORDS | {"dear": item(9000, attack=9), "cheap": item(50, attack=5)}
    bladed = {name: entry | {"slot": "hand", "values": {"blade": 1}} for name, entry in items.items()}
    assert priced(bladed)["verdict"].tolist() == ["fair"] * 5 + ["overpriced", "underpriced"]


def test_a_named_build_tries_what_no_class_may_use():
    crown = item(9, attack=4) | {"requires": "luck > 0"}
    result = priced(
        {"crown": crown}, classes={"serf": {}}, builds={"king": {"path": "serf 1", "stats": {"luck": 1}}}
    )
    assert result.loc["crown", "gain"] == 4
    assert "for Serf and King at level 5" in result.attrs["note"]


def test_a_drawback_keeps_an_item_from_being_a_bargain_or_outdoing_others():
    table = priced(SWORDS | {"cursed": item(1, attack=9, luck=-5)}, "attack")
    assert table.loc["cursed", "verdict"] == "not measured"
    assert not table["dominated_by"].map(len).any()


def test_the_curve_is_not_followed_far_beyond_the_other_items():
    beyond = {"relic": item(10**6, attack=50), "prize": item(600, attack=60), "twig": item(0.1, attack=0.5)}
    table = priced(SWORDS | ladder("axe", "attack", lambda bonus: 10 * bonus**2, bonuses=(3, 5, 7)) | beyond)
    assert table.loc[["prize", "twig"], "verdict"].tolist() == ["underpriced", "too few to compare"]
    assert table.loc[list(beyond), "fair_price"].isna().all()
    assert priced(SWORDS | {"relic": beyond["relic"]}).loc["relic", "verdict"] == "too few to compare"


@pytest.mark.parametrize("prices", [{1: 900, 2: 1, 4: 5000, 6: 3, 8: 70}, dict.fromkeys(range(9), 500)])
def test_prices_that_ignore_the_gain_have_no_verdict(prices):
    table = priced(ladder("sword", "attack", prices.get))
    assert set(table["verdict"]) == {"no pattern"}
    assert table["fair_price"].isna().all()


@pytest.fixture(scope="module")
def classes():
    return rpglab.load(
        {
            "settings": {"max_level": 9, "slots": {"weapon": 1, "shield": 1}},
            "stats": {"might": 1, "hit": "2 * might", "delay": {"default": 9, "better": "lower"}},
            "classes": {
                "knight": {
                    "stats": {"might": "10 * level"},
                    "gear": ["club", "buckler"],
                    "trained": {"arms": "heavy"},
                },
                "mage": {},
            },
            "items": {
                "club": item(5, "weapon", might=1),
                "buckler": item(5, "shield", might=4),
                "edge": {"price": 9, "slot": "weapon", "modifiers": {"stat": "might", "percent": 50}},
                "wand": {**item(1, "weapon", might=2), "classes": ["mage"]},
                "maul": {
                    "price": 50,
                    "slot": "weapon",
                    "tags": ["heavy"],
                    "requires": "not has.buckler",
                    "modifiers": {"stat": "might", "percent": 100},
                },
                "boots": item(3, delay=-2),
            },
        }
    )


def test_gains_come_from_wearing_the_item(classes):
    table = rpglab.price_items(classes).set_index("item")
    # At level 3 the knight has 30 might. He keeps his buckler with the edge, and cannot with the maul.
    assert table["gain"].to_dict() == {"club": 2, "buckler": 8, "edge": 34, "wand": 4, "maul": 60, "boots": 2}
    # Might only feeds the hit, and the wand is no rival for the knight.
    assert set(table["stat"]) == {"hit", "delay"}
    assert table.loc["club", "dominated_by"] == ()


def test_builds_level_and_formula_can_be_named(classes):
    mage = rpglab.price_items(classes.build("mage 2"), "hit * level").set_index("item")
    assert mage.loc["club", ["gain", "dominated_by"]].tolist() == [4, ("wand",)]
    assert mage.loc["maul", ["verdict", "unmeasured"]].tolist() == ["not measured", ("no build may use it",)]
    assert rpglab.price_items(classes, "might", level=9).set_index("item").loc["maul", "gain"] == 90


def test_refusals(classes):
    with pytest.raises(rpglab.Error, match="No item has a price"):
        priced({"sword": {}})
    with pytest.raises(rpglab.Error, match="No item with a price raises a stat"):
        priced({"sword": item(3)})
    with pytest.raises(rpglab.Error, match="no level 10"):
        rpglab.price_items(classes, level=10)
    with pytest.raises(rpglab.Error, match="different rulesets"):
        rpglab.price_items([classes.build("mage"), game(SWORDS).build()])


def test_the_plot_shows_prices_against_gains():
    table = priced(SWORDS | {"gilt": item(900, attack=3), "cap": item(5, defense=1), "potion": item(5)})
    ax = plots.prices(table, ax=Figure().add_subplot())
    curve, fair, overpriced = (line.get_xydata().tolist() for line in ax.lines)
    assert curve == [[gain, 10 * gain**2] for gain in (1, 2, 3, 4, 6, 8)]
    assert (len(fair), overpriced) == (5, [[3, 900]])
    assert "Gilt" in [text.get_text() for text in ax.texts]
    assert "1 item in smaller groups" in ax.get_title("right")
    figure = plots.prices(table).figure
    assert [panel.get_xlabel() for panel in figure.axes] == ["Gain in Attack", "Gain in Defense"]
    pyplot.close(figure)
