"""An edit takes over what it can from the earlier rules. It must still be just as a fresh load of its data."""

import os
import random
import warnings

import pytest
from choosy_games import ABILITIES, choosy_game
from outcomes import outcomes_of_builds
from varied_games import varied_game

import rpglab
from rpglab.engine import compiled_of, resolved_of, state_of

# Set GAMES for a longer run.
SEEDS = range(int(os.environ.get("GAMES", "6")))


def game_with_samples(seed):
    """Each class has picks that its numbers may or may not allow."""
    rng = random.Random(seed)
    game = choosy_game(seed)
    for entry in game["classes"].values():
        entry["sample"] = {"might": rng.randint(9, 12)}
        entry["sample_choices"] = {
            "picks": rng.sample(ABILITIES, 5),
            "improve": [rng.choice(["might", "wit"])],
        }
    return game


def numbers_in(data, path=()):
    if type(data) in (int, float):
        yield path, data
    elif isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from numbers_in(value, (*path, key))


def with_value(data, path, value):
    if not path:
        return value
    changed = data.copy()
    changed[path[0]] = with_value(data[path[0]], path[1:], value)
    return changed


def all_about(make, *arguments):
    """The rules, or None if they are refused; all that their default builds come to; and the warnings given."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            rules = make(*arguments)
            builds = rules.default_builds()
            found = [
                outcomes_of_builds(rules, builds),
                [(build.name, build.problems, state_of(build).character) for build in builds],
                [(each.path, each.holdings, each.gear, each.skills) for each in map(resolved_of, builds)],
            ]
        except rpglab.Error as problem:
            rules, found = None, str(problem)
    return rules, found, {str(each.message) for each in caught}


def walk(game, seed, steps):
    """Edits one number after another, and compares each result with a fresh load."""
    rng = random.Random(seed)
    rules, _, warned = all_about(rpglab.load, game)
    for _ in range(steps if rules else 0):
        data = compiled_of(rules).document.data
        path, number = rng.choice(list(numbers_in(data)))
        value = rng.choice([0, number + 1, number - 1, number + 3, number - 3, number + 0.5])
        edited, found, new_warnings = all_about(rules.edit, {path: value})
        _, expected, all_warnings = all_about(rpglab.load, with_value(data, path, value))
        assert found == expected, (path, value)
        if edited:
            # An edit does not repeat a warning.
            assert all_warnings - warned <= new_warnings <= all_warnings, (path, value)
            rules, warned = edited, warned | new_warnings


@pytest.mark.parametrize("make", [game_with_samples, varied_game])
def test_an_edited_ruleset_is_as_a_fresh_load_of_its_data(make):
    for seed in SEEDS:
        walk(make(seed), seed, steps=4)


SCHOOL = {
    "settings": {"max_level": 1},
    "knobs": {"talent": 1, "luck": 1, "toughness": 5},
    "budgets": {"standard": 4},
    "tables": {"kit": {"columns": ["luck", "staff"], "rows": [[1, 1], [2, 0]]}},
    "stats": {"wit": "talent + 10", "hp": "toughness", "power": 0},
    "items": {"staff": {"modifiers": [{"stat": "power", "add": 100}]}},
    "abilities": {
        "spark": {"lists": ["magic"], "requires": "wit >= 11", "modifiers": [{"stat": "power", "add": 1}]},
        "flame": {"lists": ["magic"], "level": 1, "modifiers": [{"stat": "power", "add": 10}]},
    },
    "classes": {
        "mage": {
            "lists": ["magic"],
            "learning": {"picks": [{"count": 2}], "max_level": 1},
            "gear": [{"name": "staff", "when": "kit(luck)"}],
            "sample_choices": {"picks": ["spark", "flame"]},
        }
    },
}


@pytest.mark.parametrize(
    ("path", "value", "expected", "is_kept"),
    [
        ("knobs.toughness", 7, (7, 111, 4), True),
        ("abilities.flame.modifiers.0.add", 20, (5, 121, 4), True),
        ("knobs.talent", 0, (5, 110, 4), False),
        ("abilities.flame.level", 2, (5, 101, 4), False),
        ("classes.mage.learning.max_level", 0, (5, 101, 4), False),
        ("classes.mage.learning.picks.0.count", 1, (5, 101, 4), False),
        ("knobs.luck", 2, (5, 11, 4), False),
        ("tables.kit.1.staff", 0, (5, 11, 4), False),
        ("budgets.standard", 6, (5, 111, 6), False),
    ],
)
def test_default_builds_are_kept_unless_the_number_may_decide_what_they_hold(path, value, expected, is_kept):
    rules = rpglab.load(SCHOOL)
    (before,) = rules.default_builds()
    (after,) = rules.edit({path: value}).default_builds()
    assert (after.value("hp"), after.value("power"), resolved_of(after).budget) == expected
    assert (resolved_of(after) is resolved_of(before)) == is_kept
    assert (before.value("hp"), before.value("power")) == (5, 111)


def test_a_kept_build_has_the_problems_of_the_new_rules():
    rules = rpglab.load(SCHOOL).edit({"classes.mage.requires": "hp >= 5"})
    assert not rules.default_builds()[0].problems
    assert rules.edit({"knobs.toughness": 4}).default_builds()[0].problems


def test_a_number_that_is_a_columns_name_is_checked_as_a_name():
    slots = {"columns": ["level", 1, 2], "rows": [[1, 2, 0]]}
    rules = rpglab.load({"tables": {"slots": slots}, "stats": {"second": "slots(1, '2')"}})
    with pytest.raises(rpglab.Error, match="has no column `2`"):
        rules.edit({"tables.slots.columns": ["level", 1, 3]})
