"""Candidates judged in batches fare as they do through `edit` and `check`, one by one."""

import os
import random
from math import nan

import pytest
from varied_games import varied_game

import rpglab
from rpglab.analysis.tuning import batched_goal, trials

pytestmark = pytest.mark.filterwarnings("ignore::rpglab.errors.RulesetWarning")

SEEDS = [seed for seed in range(int(os.environ.get("GAMES", "24"))) if "stats" in varied_game(seed)]
FOES = {
    "columns": ["name", "level", "hp", "bite"],
    "rows": [["Rat", 1, 8, 2], ["Wolf", 2, 20, "1d4"], ["Bear", 1, 30, 5], ["Ghost", 99, 1, 1]],
}
GOALS = [
    "lowest(hp) >= 0.7 * highest(hp)",
    "highest(hp) <= 1.2 * median(hp) or average(hp) > 4 * grit",
    "hp / (grit - 2) > 9 and not hp == 16",
    {"require": "hp >= foes.hp('Wolf') - 5", "where": "hp > 4 * grit"},
    {"table": "foes", "require": "between(ceil(row.hp / grit), 3, 9)"},
    {"table": "foes", "where": "row.level == level", "require": "hp / mean(row.bite) >= 4"},
    {"table": "foes", "where": "row.hp < 25", "require": "lowest(hp - row.hp) > -3"},
    {"table": "foes", "require": "foes.hp <= 3 * foes.hp('Rat') + average(hp)"},
]


def number_paths(data, path=()):
    if isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from number_paths(value, (*path, key))
    elif type(data) in (int, float) or (isinstance(data, str) and data.isdigit()):
        yield path, float(data)


def assert_as_one_by_one(rules, candidates, goals=None):
    result = rpglab.tune(rules, candidates, goals=goals)
    for row in result.to_dict("records"):
        try:
            table = rpglab.check(rules.edit(row["edit"]), goals)
            failing = ", ".join(dict.fromkeys(table.loc[~table["passed"], "goal"]))
            expected = (not failing, table["margin"].min(), failing, "")
        except rpglab.Error as problem:
            expected = (False, nan, "", str(problem))
        found = tuple(row[name] for name in ("passed", "margin", "failing", "problem"))
        assert found == pytest.approx(expected, nan_ok=True), row["edit"]
    return result


@pytest.mark.parametrize("seed", SEEDS)
def test_any_numbers_of_a_random_game(seed, monkeypatch):
    monkeypatch.setattr(batched_goal, "_BATCH_ROWS", 50)
    rng = random.Random(seed)
    game = varied_game(seed)
    game.setdefault("tables", {})["foes"] = FOES
    game["goals"] |= {f"more{number}": goal for number, goal in enumerate(rng.sample(GOALS, 3))}
    rules = rpglab.load(game)
    sections = {section: rules.get(section) for section in game if section not in ("knobs", "goals")}
    everywhere = list(number_paths(sections))
    cells = [entry for entry in everywhere if entry[0][:2] == ("tables", "foes")]
    chosen = dict([rng.choice(everywhere), rng.choice(everywhere), rng.choice(cells)])
    candidates = {
        path: [int(value), int(value) + rng.choice([-3, -1, 1, 2, 9])] for path, value in chosen.items()
    }
    if seed % 3:
        candidates["grit"] = rng.sample([1, 2, 3, 3.5, 6], 2)
    assert_as_one_by_one(rules, candidates, goals=rng.choice([None, None, list(game["goals"])[-2:]]))


@pytest.fixture
def edits_made(monkeypatch):
    """The edits that were made for single candidates."""
    made = []
    singly = trials.scores_singly

    def noting(rules, goals, edit):
        made.extend(edit)
        return singly(rules, goals, edit)

    monkeypatch.setattr(trials, "scores_singly", noting)
    return made


GAME = {
    "settings": {"max_level": 3},
    "knobs": {"grit": 3, "armed": 0},
    "stats": {"hp": "class.die * level + grit", "might": 10},
    "class_rules": {"values": {"die": 4}, "multi": {"max_classes": 2}},
    "classes": {
        "guard": {"values": {"die": 8}, "gear": [{"name": "mail", "when": "armed > 0"}]},
        "scout": {"multiclass": "might >= 10"},
    },
    "items": {"mail": {"modifiers": [{"stat": "hp", "add": 9}]}},
    "budgets": {"usual": 2},
    "traits": {"tough": {"cost": 2, "modifiers": [{"stat": "hp", "add": 2}]}},
    "builds": {"mixed": {"path": "guard 1 / scout 1", "traits": ["tough"], "budget": "usual"}},
    "tables": {"foes": FOES},
    "enemies": {"wild": {"table": "foes", "stats": {"hp": "row.hp"}}},
    "goals": {"fair": "lowest(hp) >= 0.6 * highest(hp)", "pace": GOALS[5]},
}


@pytest.mark.parametrize(
    "candidates",
    [
        {"classes.scout.values.die": [4, 6, 8], "stats.hp.min": [0, 30]},
        {"armed": [0, 1], "grit": [3, 30]},
        {"stats.hp.formula": ["grit", "class.die + grit"], "grit": [1, 30]},
        {"stats.might.default": [9, 10], "grit": [3, 30]},
        {"traits.tough.cost": [2, 3], "budgets.usual": [2, 3], "grit": [30]},
    ],
)
def test_each_kind_of_number_is_judged_in_a_batch(candidates, edits_made):
    rules = rpglab.load(GAME).edit({"stats.hp.min": 0})
    result = assert_as_one_by_one(rules, candidates)
    assert 0 < result["passed"].sum() < len(result)
    assert not edits_made


def test_cells_of_a_goals_table_are_judged_in_a_batch(edits_made):
    """The scout has 7 hit points against the Rat and the Bear, and 11 against the Wolf. Nobody meets the Ghost."""
    result = assert_as_one_by_one(rpglab.load(GAME), {"tables.foes.*.bite": [1, 2]}, "pace")
    assert result["passed"].sum() == 4
    assert "depends on tables.foes.Ghost.bite," in result.attrs["note"]
    assert not edits_made


def test_a_goal_about_an_enemy_follows_its_row():
    rules = rpglab.load(GAME)
    goal = {"goals.beaten": {"require": "hp >= of('Rat', hp)", "levels": 1}}
    result = assert_as_one_by_one(rules.edit(goal), {"tables.foes.Rat.hp": [7, 8]}, "beaten")
    assert list(result["passed"]) == [True, False]


def test_a_number_that_decides_a_samples_picks():
    game = {
        "settings": {"max_level": 1},
        "knobs": {"talent": 9},
        "stats": {"hp": 5, "might": "talent"},
        "learning": {"picks": [{"count": 1, "lists": ["feats"]}]},
        "abilities": {
            "tough": {"lists": ["feats"], "requires": "might >= 10", "modifiers": [{"stat": "hp", "add": 5}]}
        },
        "classes": {"guard": {"sample_choices": {"picks": ["tough"]}}},
        "goals": {"sturdy": "hp >= 10"},
    }
    result = assert_as_one_by_one(rpglab.load(game), {"talent": [9, 10]})
    assert result.iloc[:, :2].to_numpy().tolist() == [[10, True], [9, False]]


def test_fights_are_shared_only_where_their_enemies_and_rules_are_the_same():
    fights = {"encounters": ["rat_cellar", "wolf_pack"], "runs": 20}
    rules = rpglab.load("classic-rpg").edit({"goals.long": {"fights": fights, "require": "rounds >= 4"}})
    candidates = {"tables.enemies.Rat.hp": [24, 48], "classes.classic/warrior.modifiers.0.percent": [10, -90]}
    result = assert_as_one_by_one(rules, candidates | {"tables.enemies.Wolf.hp": [60]}, "long")
    assert result["margin"].nunique() > 2
