import json

import pytest

import rpglab
from rpglab.exchange.starter import new_ruleset


def test_a_new_ruleset_has_curves_and_meets_its_goal(tmp_path):
    path = new_ruleset(tmp_path / "dark-tide")
    rules = rpglab.load(path)
    assert (path.name, rules.name) == ("dark-tide.yaml", "Dark tide")
    assert rpglab.compare(rules).query("level == 10")["hp"].tolist() == [65, 45, 35]
    assert rpglab.check(rules)["passed"].all()
    schema = path.read_text().partition("\n")[0].rpartition("$schema=")[2]
    assert "definitions" in json.loads((tmp_path / schema).read_bytes())


@pytest.mark.parametrize("base", ["classic-rpg", "trait-deck", "a #1.yaml", "empty.yaml"])
def test_one_based_on_another_changes_nothing_until_its_example_is_used(tmp_path, monkeypatch, base):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a #1.yaml").write_text("stats: {my luck: 2.5}")
    (tmp_path / "empty.yaml").write_text("")
    (tmp_path / "mine").mkdir()
    path = new_ruleset("mine/true.yaml", base)
    rules, before = rpglab.load(path), rpglab.compare(rpglab.load(base))
    assert rpglab.compare(rules).equals(before)
    assert rpglab.check(rules).query("goal == 'nobody_falls_behind'")["passed"].all()
    path.write_text(path.read_text().replace("# stats:\n#   ", "stats:\n  ").replace("\n#     ", "\n    "))
    assert not rpglab.compare(rpglab.load(path)).equals(before)


@pytest.mark.parametrize(
    ("file", "base", "words"),
    [
        ("old.yaml", None, "there already"),
        ("a.json", None, "must end in .yaml"),
        ("a.yaml", "srd15", "srd51"),
    ],
)
def test_refusals_touch_nothing(tmp_path, file, base, words):
    (tmp_path / "old.yaml").write_text("name: Mine")
    with pytest.raises(rpglab.Error, match=words):
        new_ruleset(tmp_path / file, base)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old.yaml": "name: Mine"}
