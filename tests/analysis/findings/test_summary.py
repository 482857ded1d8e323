"""The verdict on a whole game, checked against small tables that can be ranked by eye."""

import rpglab
from rpglab.analysis.findings.summary import verdict_sentences


def verdict(classes, **stats):
    stats = stats or {"hp": "class.hp", "hit": "class.hit"}
    rules = rpglab.load(
        {
            "settings": {"max_level": 2, "judged_by": list(stats)},
            "stats": stats,
            "classes": {name: {"values": values} for name, values in classes.items()},
        }
    )
    return verdict_sentences(rules, rpglab.standings(rules), rpglab.findings(rules))


def test_the_strongest_and_the_weakest_are_named_though_nobody_is_out_of_line():
    classes = {"guard": {"hp": 12, "hit": 5}, "scout": {"hp": 9, "hit": 6}, "page": {"hp": 10, "hit": 4}}
    assert verdict(classes) == [
        "Guard is the strongest on the whole: of 3, it is 1st in Hp and 2nd in Hit.",
        "Page is the weakest on the whole: of 3, it is last in Hit and 2nd in Hp.",
        "No class is far enough from the others to be called too strong or too weak.",
        "On average over levels 1–2, Guard leads in Hp (12); Scout leads in Hit (6).",
    ]


def test_a_class_that_is_too_strong_is_named_as_that():
    strong, weak = verdict({"ogre": {"hp": 40}, "guard": {"hp": 12}, "page": {"hp": 10}}, hp="class.hp")
    assert strong.startswith("Ogre is too strong")
    assert weak == "Page is the weakest, with Hp 10 against a median of 12."


def test_where_lower_is_better_the_lowest_is_the_strongest():
    delay = {"formula": "class.delay", "better": "lower"}
    sentences = verdict({"fast": {"delay": 4}, "slow": {"delay": 5}}, delay=delay)
    assert sentences[0] == "Fast is the strongest, with Delay 4 against a median of 4.5."


def test_nobody_is_named_where_the_classes_trade_or_tie_or_stand_alone():
    assert verdict({"a": {"hp": 5, "hit": 4}, "b": {"hp": 4, "hit": 5}})[0].startswith("No class is ahead")
    assert "come out alike" in verdict({"a": {"hp": 5, "hit": 4}, "b": {"hp": 5, "hit": 4}})[0]
    assert "only one class" in verdict({"a": {"hp": 5, "hit": 4}})[0]
