import pytest

import rpglab

CLASSES = "Class,Lv,HP,Crit %,Skills\n" + "".join(
    f"{name},{level},{gain * level},5%,Bash\n"
    for name, gain in (("Knight", 9), ("Mage", 4))
    for level in range(1, 13)
)
BOTH = "import", "classes.csv", "monsters.csv"
pytestmark = pytest.mark.filterwarnings("always::rpglab.errors.RulesetWarning")


@pytest.fixture(autouse=True)
def sheets(tmp_path):
    (tmp_path / "classes.csv").write_text(CLASSES)
    (tmp_path / "monsters.csv").write_text("Monster,Lv,HP\nSlime,1,20\nWolf,5,50\n")


def test_new_and_then_import_gives_the_designers_own_game(run, tmp_path):
    run("new", "g.yaml")
    code, _, err = run(*BOTH, "--into", "g.yaml")
    rules = rpglab.load("g.yaml")
    assert (code, rules.name, {*rules.classes}, rules.stats) == (0, "G", {"knight", "mage"}, ["hp", "crit"])
    assert rules.build("mage 12").value("hp") == 48
    assert rules.get("tables.monsters.Wolf.level") == 5
    assert rules.get("stats.crit.name") == "Crit %"
    assert "make way for yours" in err
    assert "call it `Features`" in err
    assert (tmp_path / "g.yaml").read_text().startswith("# yaml-language-server")
    assert not (tmp_path / "classes.yaml").exists()
    assert run("check", "g.yaml").code == 0


def test_a_changed_example_is_kept_and_the_level_cap_is_told_once(run):
    run("new", "g.yaml")
    rpglab.load("g.yaml").edit({"knobs.hp_per_vitality": 4}).save("g.yaml")
    err = run(*BOTH, "--into", "g.yaml").err
    assert rpglab.load("g.yaml").classes == ["warrior", "rogue", "mage", "knight"]
    assert err.count("stops at 10") == err.count("raise `settings.max_level` to 12") == 1


def test_importing_again_says_what_it_replaced_and_raises_the_cap(run, tmp_path):
    run(*BOTH, "-o", "my-game.yaml")
    (tmp_path / "monsters.csv").write_text("Monster,Lv,HP\nSlime,1,15\n")
    err = run("import", "monsters.csv", "--into", "my-game.yaml").err
    assert "tables.monsters.Slime.hp: 20 → 15\n  tables.monsters.Wolf: removed" in err
    (tmp_path / "classes.csv").write_text(CLASSES + "Mage,13,99,5%,\n")
    assert "settings.max_level: 12 → 13" in run("import", "classes.csv", "--into", "my-game.yaml").err
    rules = rpglab.load("my-game.yaml")
    assert (rules.name, rules.build("mage 13").value("hp")) == ("My game", 99)
    assert rules.get("classes.knight.max_level") == 12


def test_a_file_in_the_way_is_offered_to_add_to_first(run):
    run("new", "my game")
    err = run("import", "monsters.csv", "-o", "my game.yaml").err
    assert err.index('`--into "my game.yaml"`') < err.index("`--force`")


def test_a_bundled_ruleset_is_extended_and_not_changed(run):
    assert run("import", "monsters.csv", "--into", "classic-rpg", "--name", "beasts").code == 0
    assert rpglab.load("monsters.yaml").get("tables.beasts.Slime.hp") == 20


def test_near_misses_name_the_command_or_the_file(run, tmp_path):
    run("new", "my game")
    assert 'rpglab check "my game.yaml"' in (tmp_path / "my game.yaml").read_text()
    run("new", "g")
    assert "Did you mean `g.yaml`?" in run("table", "g").err
    assert "`rpglab import classes.csv`" in run("table", "classes.csv").err


def test_a_preview_shows_each_column_and_writes_nothing(run, tmp_path):
    code, out, _ = run(*BOTH, "--preview", "--skip", "Crit %", "--rename", "Skills=Features")
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert (code, list(tmp_path.glob("*.yaml"))) == (0, [])
    assert "4 Crit % 5% left out: `skip` names it" in lines
    assert "5 Skills Bash the abilities gained" in lines
    assert "monsters.csv is read as enemies, with 2 rows." in out
    assert "as in `Might=Attack`" in run(*BOTH, "--rename", "Skills").err
