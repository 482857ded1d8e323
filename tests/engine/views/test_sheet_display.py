"""What a sheet shows, in a terminal and in a notebook."""

import html
import re

import pytest

import rpglab


@pytest.fixture(scope="module")
def rules():
    return rpglab.load("classic-rpg")


def as_text(sheet):
    return " ".join(repr(sheet).split())


def as_page(sheet):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", sheet._repr_html_())).split())


both_ways = pytest.mark.parametrize("shown", [as_text, as_page])


@both_ways
def test_the_parts_come_in_order(rules, shown):
    text = shown(rules.build("warrior 1", gear=["wood_sword"]).sheet())
    parts = ["Warrior", "level 1", "Attributes", "In battle", "Health 42 +4", "Mana 6 / 6", "Attack 12 +2"]
    places = [text.index(part) for part in [*parts, "Power strike", "Wood sword"]]
    assert places == sorted(places)
    assert "experience 0 / 20" in text.lower()
    assert "Stands in front" in text


@both_ways
def test_what_is_spent_and_gained_shows_only_in_the_present(rules, shown):
    mage = rules.build("mage 1").gain(70).spend("mp", 40).spend("hp", 9)
    # At level 3, mp is (2 * 14 + 6) * 1.25 = 42.5 and hp is 12 + 21 + 6. At level 1, mp is 22 * 1.25.
    assert all(part in shown(mage.sheet()) for part in ("70 / 120", "Mana 3 / 43 +9", "Health 30 / 39"))
    assert all(part in shown(mage.sheet(1)) for part in ("0 / 20", "Mana 28 / 28", "Health 29 "))


def test_the_bars_show_how_full_they_are(rules):
    page = rules.build("warrior 1").gain(30).spend("mp", 8).sheet()._repr_html_()
    assert re.findall(r";width:(\d+)%", page) == ["25", "20"]


def test_experience_shows_where_it_counts(rules):
    assert "experience 97,020 " in as_text(rules.build("mage 99").sheet())
    assert "experience" not in as_text(rules.build().sheet())
    assert "experience 30 Attributes" in as_text(rules.build().gain(30).sheet())
    several = rpglab.load({"class_rules": {"multi": {}}, "classes": {"mage": {}}})
    assert "experience" not in as_text(several.build("mage 2").sheet())
    assert "experience 8 / 12" in as_text(
        several.edit({"settings.exp_curve": "4 * level"}).build("mage 2").sheet()
    )


def test_a_locale_names_stats_groups_and_classes(rules):
    sheet = rules.build("warrior 1").sheet(locale="ru")
    assert all(part in as_page(sheet) for part in ("Воин", "Характеристики", "СИЛ 9", "Здоровье 42 +4"))
    assert "Сила 9" in as_text(sheet)
    with pytest.raises(rpglab.Error, match="no locale `fr`"):
        rules.build("warrior 1").sheet(locale="fr")


@both_ways
def test_penalties_rolls_and_carried_gear_show_and_hidden_stats_do_not(shown):
    stats = {"speed": 30, "damage": "1d8 + 3", "secret": {"default": 7, "hidden": True}}
    game = rpglab.load({"stats": stats, "items": {"plate": {"modifiers": [{"stat": "speed", "add": -10}]}}})
    knight = game.build(gear=["plate"])
    assert re.search(r"Speed 20 -10 Damage 1d8 \+ 3 \(?mean 7.5\)? Equipped:? Plate$", shown(knight.sheet()))
    assert re.search("Speed 30 .* Carried:? Plate$", shown(knight.take_off("plate").sheet()))


def test_users_text_stays_text():
    odd = '"><img src=x> $a$'
    stat = {"name": odd, "short": odd, "description": odd}
    stats = {name: stat | {"group": odd * (name != "e")} for name in "abce"}
    game = rpglab.load(
        {"stats": stats, "items": {"i": {"name": odd}}, "classes": {"k": {"description": odd}}}
    )
    build = game.build("k 1", name=odd, gear=["i"])
    for page in (build._repr_html_(), rpglab.Party({odd: build})._repr_html_()):
        assert "<img" not in page
        assert "&lt;img" in page


@pytest.fixture(scope="module")
def scores():
    return rpglab.load(
        {
            "stats": {
                "str": {"default": 15, "group": "scores"},
                "climb": 2,
                "swim": 1,
                "whistle": {"hidden": True},
                "rages": {"hide_zero": True},
            },
            "suffixes": {"mod": {"group": "scores", "formula": "floor((value - 10) / 2)"}},
            "checks": {"test": {"groups": "scores", "rating": "value.mod", "roll": "d20 + rating"}},
            "class_rules": {"multi": {}, "improvements": {"points": 2}},
            "classes": {
                "brute": {"description": "Hits.", "trained": {"skill": ["climb"]}},
                "scout": {"description": "Hides.", "skills": {"from": ["swim", "whistle"], "count": 2}},
            },
        }
    )


def test_a_score_shows_its_modifier_and_improvements_are_no_bonus(scores):
    brute = scores.build("brute 1", improve=["str"], bonuses=[{"stat": "str", "add": 1}])
    assert "Str 18 +1 (mod +4)" in as_text(brute.sheet())


def test_trained_stats_are_marked_whether_given_or_chosen(scores):
    assert "Climb 2 (trained) Swim 1" in as_text(scores.build("brute 1").sheet())
    scout = as_text(scores.build("scout 1", skills=["swim", "whistle"]).sheet())
    assert scout.endswith("Climb 2 Swim 1 (trained) Skills: Whistle")


def test_a_stat_can_be_left_off_while_it_is_zero(scores):
    assert "Rages" not in as_page(scores.build().sheet())
    assert scores.build().sheet()["rages"] == 0
    assert "Rages 2" in as_page(scores.build(stats={"rages": 2}).sheet())


def test_several_descriptions_are_named(scores):
    assert "Brute: Hits. Scout: Hides." in as_page(scores.build("brute 1 / scout 1").sheet())


def test_a_check_shows_its_dice_for_all_actions_or_for_none():
    game = {"actions": {"hop": 1, "leap": 2}, "checks": {"test": {"roll": "(rating)d6"}}}
    assert "Hop 1 (1d6) Leap 2 (2d6)" in as_text(rpglab.load(game).build().sheet())
    game["checks"]["test"]["roll"] = "if rating == 1 then d6 else max(d4, d6, d8, d10, d12, d20, d100)"
    assert as_text(rpglab.load(game).build().sheet()).endswith("Hop 1 Leap 2")
