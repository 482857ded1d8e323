"""Renaming changes no number, and a deletion is refused exactly when it should be: in random and bundled games."""

import json
import random
import re
import warnings

import pytest
from bundled import load
from choosy_games import ABILITIES, CARDS, choosy_game, random_start
from decks import random_deck
from outcomes import entries_of, outcomes, outcomes_of_builds
from random_games import random_game

import rpglab
from rpglab.engine import build_from, compiled_of, renamed_character, state_of
from rpglab.schema.readers.layers import bundled


def with_builds(rules, builds):
    return rules.edit({("builds", f"made{number}"): build for number, build in enumerate(builds)})


def multiclass_game(seed):
    rules = with_builds(random_game(seed), ["a 2 / sub 3", "c 1, d 2, b 2"])
    return rules.edit(
        {"goals.fair": {"require": "of('c', power) <= highest(power)", "builds": ["d", "made0"]}}
    )


def game_of_choices(seed):
    rng = random.Random(seed)
    builds = []
    for _ in range(3):
        path, choices = random_start(rng)
        builds.append(
            {"path": path, "picks": rng.sample(ABILITIES, 2), "traits": rng.sample(CARDS, 2)} | choices
        )
    return with_builds(rpglab.load(choosy_game(seed)), builds).edit(
        {"combat": {"health": "might", "damage": "max(1, 1d4 + focus - foe.focus)"}}
    )


def deck(seed):
    hands = [{"traits": ["c1", "c2"], "conditions": ["hurt"], "budget": "lean"}, {"traits": ["c3", "c4"]}]
    goal = {"hands": {"actions": ["hit"], "budgets": ["rich"]}, "require": "success(action) > 0.2"}
    return with_builds(random_deck(seed, 5), hands).edit({"goals.fair": goal})


def generated(make, seed):
    with warnings.catch_warnings(action="ignore"):
        return make(seed)


GENERATED = pytest.mark.parametrize(
    ("make", "seed"), [(make, seed) for make in (multiclass_game, game_of_choices, deck) for seed in range(2)]
)


def text_of(rules):
    """In the generated games an id is used as no other word, so plain text search is an oracle for mentions."""
    return json.dumps(compiled_of(rules).document.data | {"settings": None})


def as_word(name):
    return re.compile(rf"(?<!\w){name}(?!\w)")


@GENERATED
def test_renaming_each_entry_of_a_random_game_changes_its_id_and_nothing_else(make, seed):
    rules = generated(make, seed)
    renamed = rules
    entries = entries_of(rules)
    for number, (section, name) in enumerate(entries):
        expected = as_word(name).sub(f"fresh{number}x", text_of(renamed))
        renamed = renamed.rename(section, name, f"fresh{number}x")
        assert text_of(renamed) == expected
    assert outcomes(renamed) == outcomes(rules)
    for number, (section, name) in enumerate(entries):
        renamed = renamed.rename(section, f"fresh{number}x", name)
    assert text_of(renamed) == text_of(rules)


def loads_without(rules, section, name):
    data = dict(compiled_of(rules).document.data)
    data[section] = {key: entry for key, entry in data[section].items() if key != name}
    try:
        return rpglab.load(data)
    except rpglab.Error:
        return None


@GENERATED
@pytest.mark.filterwarnings("ignore::rpglab.errors.RulesetWarning")
def test_a_deletion_is_refused_if_and_only_if_the_rest_needs_the_entry(make, seed):
    rules = generated(make, seed)
    lenient = rules.edit({"settings.lenient": True})
    verdicts = set()
    for section, name in entries_of(rules):
        rest = loads_without(rules, section, name)
        is_needed = rest is None or bool(as_word(name).search(text_of(rest)))
        verdicts.add(is_needed)
        for game in (rules, lenient):
            if is_needed:
                with pytest.raises(rpglab.Error, match="is used by the"):
                    game.edit({(section, name): None})
            else:
                assert game.edit({(section, name): None}).get((section, name)) is None
    assert verdicts == {True, False}


# The way back shows that an id in quotes is rewritten too. Between them these have every section that any game has.
RENAMED_BACK = ["classic-d20", "classic-rpg", "trait-deck", "four-degrees"]


def test_the_games_that_are_renamed_back_have_every_section():
    def sections(games):
        return {section for game in games for section, _ in entries_of(load(game))}

    assert sections(RENAMED_BACK) == sections(bundled())


@pytest.mark.parametrize("game", bundled())
def test_renaming_an_entry_of_each_section_of_a_bundled_game_changes_no_number(game):
    rules = renamed = load(game)
    rng = random.Random(game)
    entries = [entry for entry in entries_of(rules) if entry != ("knobs", "half_step")]
    # The last of each section stays.
    chosen = dict(rng.sample(entries, len(entries))).items()
    build = rng.choice(rules.default_builds())
    character = state_of(build).character
    for section, name in chosen:
        new = f"Fresh {section}"
        character = renamed_character(compiled_of(renamed), character, section, name, new)
        renamed = renamed.rename(section, name, new)
    assert outcomes(renamed) == outcomes(rules)
    assert outcomes_of_builds(renamed, [build_from(renamed, character)]) == outcomes_of_builds(rules, [build])
    if game in RENAMED_BACK:
        for section, name in chosen:
            renamed = renamed.rename(section, f"Fresh {section}", name)
        assert rpglab.compare(renamed).equals(rpglab.compare(rules))
