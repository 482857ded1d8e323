"""Finding a project, naming its entries, its one warning, its faults, and saving beside it."""

import json

import pytest

import rpglab
from rpglab.cli import main


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("data", "named"),
    [("data", ""), ("Data", "Game.rpgproject"), ("data", "data"), ("www/data", ""), ("www/data", "www")],
)
def test_ways_to_name_a_project(game, data, named):
    (game.write(data) / "Game.rpgproject").write_text("RPGMV 1.6.2")
    rules = rpglab.load(game.folder / named)
    assert (rules.name, rules.build("Ann").value("mhp")) == ("Tiny Quest", 100)


def test_what_is_no_whole_project_gets_advice(game, tmp_path):
    data = game.write() / "data"
    game.enemy("Bat")
    (tmp_path / "Enemies.json").write_text(json.dumps(game.files["Enemies"], indent=2))
    for path in (data / "System.json", data / "Troops.json", tmp_path / "Enemies.json"):
        with pytest.raises(rpglab.Error, match="one file of an RPG Maker project.*Load the project's folder"):  # noqa: RUF043
            rpglab.load(path)
    (tmp_path / "Old" / "Data").mkdir(parents=True)
    (tmp_path / "Old" / "Data" / "Actors.rvdata2").write_bytes(b"\x04\x08[")
    for path in (tmp_path / "Old", tmp_path / "Old" / "Data" / "Actors.rvdata2"):
        with pytest.raises(rpglab.Error, match="from RPG Maker VX Ace, and only MV and MZ"):
            rpglab.load(path)
    (data / "States.json").unlink()
    with pytest.raises(rpglab.Error, match=r"lacks States\.json"):
        rpglab.load(game.folder)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[null,\n{"id":1,"name":"Bat" "params":[]}]', r"Enemies\.json, line 2: This is not valid JSON"),
        ('[null,{"id":1,"name":"Bat","params":[1,2]}]', r"Enemies\.json, enemy 1, `params`: .* at least 8"),
        ('[null,{"id":2,"name":"Bat"}]', "enemy 1: Its `id` is 2"),
        ("[null,7]", "enemy 1: This must hold keys and values"),
        ("{}", "must be a list"),
        ("N4IgLg", "compressed or encrypted"),
    ],
)
def test_a_damaged_file_is_named(game, text, message):
    (game.write() / "data" / "Enemies.json").write_text(text)
    with pytest.raises(rpglab.Error, match=message):
        rpglab.load(game.folder)


def test_ids_and_names(game):
    names = ["Slime+", "Slime", "slime", "こうもり", "???", "", "Slime enemy 3", "Dr. Ｘ"]
    for health, name in enumerate(names, 1):
        game.enemy(name, {"mhp": health})
    game.enemy("")
    game.troop("", 6)
    game.troop("")
    game.add("Actors", "Hero", classId=1, initialLevel=5)
    game.learn("Attack", "1")
    rules = game.load()
    assert rules.enemies == [
        *("slime_enemy_1", "slime", "slime_enemy_3_again", "こうもり"),
        *("enemy_5", "enemy_6", "slime_enemy_3", "dr_x"),
    ]
    typed = ["Slime+", "Slime", "こうもり", "???", "Enemy 6", "Dr. X"]
    assert [rules.enemy(name).value("mhp") for name in typed] == [1, 2, 4, 5, 6, 8]
    assert rules.enemy("slime (enemy 3)").value("mhp") == 3
    assert rules.encounters == ["troop_1"]
    assert (rules.build("hero_actor_2").level, list(rules.get("abilities"))) == (5, ["attack_skill_2"])


def test_names_that_a_formula_could_mistake(game):
    game.system["elements"] = ["", "d6", "火・炎", "if"]
    game.files["Classes"][1]["name"] = "1st / 勇者 2"
    game.learn("2d6", "10", elementId=2)
    game.enemy("3 Bats", traits=[(11, 2, 2), (11, 7, 2)])
    assert game.moves("3 Bats")["damage"].tolist() == [80, 20]


def test_one_warning_lists_what_is_left_out(game):
    sleep = game.add("States", "Sleep", restriction=4, removeByDamage=True)
    game.learn(
        "Lullaby", effects=[(21, sleep, 1)], note="Plain words.\n<Cooldown: 3>\n<Eval>\nx < 3\n</Eval>"
    )
    game.learn("Rush", "9", tpCost=10, effects=[(44, 1)], note="<Cooldown: 1>")
    game.give("Actors", 1, (22, 6, 0.5), (23, 0, 1), (99, 1, 1))
    game.enemy("Bat", actions=[(1, 5), (77, 5)])
    plugins = [
        {"name": "Hidden", "status": True, "description": ""},
        {"name": "BattleMusicCredits", "status": True, "description": ""},
        {"name": "ABC_BattleCore", "status": True, "description": "http://example.org"},
        {"name": "OldBattleSystem", "status": False, "description": ""},
    ]
    scripts = game.write() / "js" / "plugins"
    scripts.mkdir(parents=True)
    (scripts.parent / "plugins.js").write_text(f"// Generated.\nvar $plugins =\n{json.dumps(plugins)};\n")
    (scripts / "Hidden.js").write_text("Game_Action.prototype.applyCritical = function(damage) {};")
    (scripts / "BattleMusicCredits.js").write_text("Scene_Title.prototype.start = function() {};")
    rules = game.load()
    assert game.warning.splitlines()[1:] == [
        "- Battle plugins, which may change any rule: Hidden and ABC_BattleCore.",
        "- Parts of skills:",
        "  - The state Sleep: Lullaby.",
        "  - Common events: Rush.",
        "  - Gaining the TP that skills cost: Rush.",
        "- Traits:",
        "  - Counterattacks (cnt): Ann.",
        "  - The unknown trait 99 with data 1: Ann.",
        "- States:",
        "  - States that end on damage, which no move puts on: Sleep.",
        "- Probable slips in the project:",
        "  - The missing skill 77: Bat.",
        "- Note tags, which only plugins read: <Cooldown> (2) and <Eval>.",
    ]
    assert rules.get("abilities.lullaby.description") == "Not modelled: the state Sleep; <Cooldown>; <Eval>."
    assert {"Lullaby", "counterattacks (cnt)"} < set(rpglab.encounter(rules, "Bat", runs=1).unmodelled["Ann"])
    (scripts.parent / "plugins.js").write_text("var $plugins = load();")
    game.load()
    assert "js/plugins.js cannot be read" in game.warning


def test_a_saved_edit_extends_the_project_and_never_touches_it(game, tmp_path):
    game.enemy("Bat")
    rules = game.load().edit({"enemies.bat.stats.mhp_raw": 5})
    (game.folder / "package.json").write_text("{}")
    before = contents(game.folder)
    rules.save(tmp_path / "balance.yaml")
    assert "extends: MyGame" in (tmp_path / "balance.yaml").read_text()
    for name in ("data/Enemies.json", "data/new.yaml", "package.json"):
        with pytest.raises(rpglab.Error, match="never changes"):
            rules.save(game.folder / name, overwrite=True)
    with pytest.raises(rpglab.Error, match="never changes"):
        rpglab.export(rules.build("Ann").progression(["atk"]), game.folder / "data" / "Skills.json")
    assert contents(game.folder) == before

    game.files["Enemies"][1]["params"][2] = 44
    game.write()
    bat = rpglab.load(tmp_path / "balance.yaml").enemy("Bat")
    assert (bat.value("mhp"), bat.value("atk")) == (5, 44)


def test_one_command_gives_every_troop_at_levels_up_to_the_top(game, capsys):
    """The ogre fells Ann with its first blow until she has over 380 HP, and she then fells it with hers."""
    game.troop("Ogre", game.enemy("Ogre", {"mhp": 80, "atk": 100, "agi": 99}))
    with pytest.raises(SystemExit, check=lambda stop: not stop.code):
        main(["fight", str(game.write()), "--runs", "1", "--format", "json"])
    wins = {row["level"]: row["win"] for row in json.loads(capsys.readouterr().out)}
    assert (min(wins), max(wins)) == (1, 99)
    assert wins == {level: level >= 30 for level in wins}
