"""Importing again gives what a fresh import would, with what was written by hand on top."""

import os
import random

import pytest

import rpglab

pytestmark = pytest.mark.filterwarnings("ignore::rpglab.RulesetWarning")


def rules_of(rules):
    """All but the record of imports."""
    sections = ("name", "settings", "stats", "functions", "classes", "abilities", "items", "traits", "builds")
    data = {section: rules.get(section) or None for section in (*sections, "enemies", "tables", "knobs")}
    return data | {"order": (rules.classes, rules.enemies, list(rules.get("items")))}


def test_rows_come_and_go_and_the_changes_are_listed(imported, capsys):
    first = imported("Monster,HP\nSlime,20\nWolf,50\n")
    again = imported("Monster,HP\nOgre,120\nSlime,999\n", into=first)
    assert rpglab.compare(again).to_numpy().tolist() == [["Ogre", 1, 120], ["Slime", 1, 999]]
    assert again.enemies == ["Ogre", "Slime"]
    said = capsys.readouterr().err
    assert all(
        f"tables.enemies.{line}" in said for line in ("Slime.hp: 20 → 999", "Wolf: removed", "Ogre: added")
    )


def test_a_value_that_the_file_gives_up_goes_back_to_what_it_replaced(imported):
    deck = rpglab.load("trait-deck")
    priced = imported("Card,Cost\nStrong,7\n", into=deck)
    assert imported("Card,Cost\nNew,1\n", into=priced).get("traits.strong") == deck.get("traits.strong")


def test_where_file_and_hand_disagree_the_hand_wins_and_is_told(imported):
    edited = imported("Monster,HP,Attack\nSlime,20,1\n").edit({"tables.enemies.Slime.hp": 25})
    with pytest.warns(
        rpglab.RulesetWarning, match="Slime.hp` stays `25`, as you wrote it. The file now has `30`"
    ):
        again = imported("Monster,HP,Attack\nSlime,30,2\n", into=edited)
    assert again.get("tables.enemies.rows") == [["Slime", 25, 2]]
    # Once the two have agreed, the cell follows the file again.
    agreed = imported("Monster,HP,Attack\nSlime,25,2\n", into=again)
    assert imported("Monster,HP,Attack\nSlime,40,2\n", into=agreed).get("tables.enemies.Slime.hp") == 40


def test_hand_work_outlives_its_row_its_column_and_its_feature(imported):
    first = imported("Class,Level,HP,Features\nLord,1,18,Guard\nMage,1,9,Hex\n")
    edited = first.edit(
        {"tables.lord_table.1.hp": 20, "abilities.guard.uses": 2, "classes.mage.description": "Wise"}
    )
    with pytest.warns(rpglab.RulesetWarning, match="no longer has .*What you wrote there is kept"):
        again = imported("Class,Level,Health\nLord,1,18\n", into=edited)
    assert again.get("tables.lord_table.rows") == [[1, 18, 20]]
    assert again.get("abilities") == {"guard": {"uses": 2}}
    assert again.get("classes.mage") == {"description": "Wise"}


def test_a_sync_that_would_break_a_hand_written_rule_is_refused(imported):
    edited = imported("Level,HP\n1,5\n").edit({"goals.tough.require": "hp > 1"})
    with pytest.raises(rpglab.Error, match=r"(?s)goal Tough.*`rename`"):
        imported("Level,Health\n1,6\n", into=edited)
    assert (
        imported("Level,Health\n1,6\n", into=edited, rename={"Health": "HP"}).build("knight 1").value("hp")
        == 6
    )


def test_another_file_sheet_or_name_adds(imported):
    rules = imported("Monster,HP\nBoss,99\n", "bosses.csv", into=imported("Monster,HP\nRat,1\n", "rats.csv"))
    assert rules.enemies == ["Rat", "Boss"]
    assert imported("Monster,HP\nBat,2\n", "rats.csv", into=rules).enemies == ["Bat", "Boss"]
    book = {"Lord": [["Level", "HP"], [1, 9]], "Mage": [["Level", "HP"], [1, 4]]}
    assert imported(book, sheet="Mage", into=imported(book, sheet="Lord")).classes == ["lord", "mage"]
    assert imported({"Mage": book["Mage"]}, into=imported(book)).classes == ["mage"]
    assert imported("Level,HP\n1,4\n", name="B", into=imported("Level,HP\n1,9\n", name="A")).classes == [
        "a",
        "b",
    ]


def test_a_stat_stays_while_another_file_uses_it(imported):
    both = imported("Class,HP\nMage,9\n", "b.csv", into=imported("Class,HP,Luck\nLord,18,1\n", "a.csv"))
    again = imported("Class,Luck\nLord,2\n", "a.csv", into=both)
    assert [again.build(path).value("hp") for path in ("lord 1", "mage 1")] == [0, 9]


def test_what_has_no_record_counts_as_written_by_hand(imported):
    unrecorded = imported("Monster,HP\nSlime,20\nWolf,50\n").edit(
        {"imports": None, "builds.slime.stats.hp": 20}
    )
    again = imported("Monster,HP\nSlime,999\nOgre,120\n", into=unrecorded)
    assert [again.build(name).value("hp") for name in ("slime", "wolf", "ogre")] == [999, 50, 120]


def test_comments_survive_and_the_record_is_no_rule(imported, tmp_path):
    saved = imported("Class,HP\nLord,18\nMage,9\n").save(tmp_path / "game.yaml")
    saved.write_text(saved.read_text().replace("  lord:\n", "  lord:  # the hero\n"))
    before = rpglab.load(saved)
    after = imported("Class,HP\nMage,9\nLord,19\n", into=saved)
    assert "  lord:  # the hero\n" in after.save(saved).read_text()
    assert rpglab.load(saved).classes == ["mage", "lord"]
    assert "imports" not in str(rpglab.diff(before, after))


def test_a_damaged_record_says_what_to_do(imported):
    with pytest.raises(rpglab.Error, match="If you delete the record"):
        imported("Class,HP\nLord,18\n").edit({("imports", 0, "wrote", "classes.lord"): "{oops"})


def test_a_later_file_does_not_bring_a_dropped_class_back(imported):
    rules = imported(
        "Skill,Damage,Class\nBash,3,Knight\n", "skills.csv", into=imported("Class,HP\nKnight,30\n")
    )
    with pytest.warns(rpglab.RulesetWarning, match="What skills.csv gave `classes.knight` goes with it"):
        assert imported("Class,HP\nPaladin,30\n", into=rules).classes == ["paladin"]


def test_a_file_that_could_use_a_new_stat_is_named(imported):
    rules = imported("Monster,HP,Agi\nRat,5,9\n", "foes.csv", into=imported("Class,HP\nKnight,30\n"))
    with pytest.warns(rpglab.RulesetWarning, match="foes.csv was read before the rules had `agi`"):
        imported("Class,HP,Agi\nKnight,30,4\n", into=rules)


def test_hand_work_beside_an_item_leaves_its_slot_and_its_modifier_to_the_file(imported):
    late = {"stat": "atk", "add": 10, "when": "level > 5"}
    edits = {"items.axe.slot": "hand", "items.sword.modifiers": [late, {"stat": "atk", "add": 4}]}
    edited = imported("Item,Price,Slot,ATK\nSword,100,Hand,4\n").edit(edits)
    again = imported("Item,Price,Slot,ATK\nSword,100,Hand,6\n", into=edited)
    assert again.get("items.sword.modifiers") == [late, {"stat": "atk", "add": 6}]
    assert again.get("settings.slots") == {"hand": 1}


def some(rng, names):
    return rng.sample(names, rng.randint(1, len(names)))


def random_files(rng):
    """The first name of each kind, and the stats HP and Attack, are always there for hand-written rules to use."""

    def table(heading, names, extra, cell):
        columns = [*rng.sample(["HP", "Attack"], 2), *rng.sample(extra, rng.randint(0, len(extra)))]
        chosen = [names[0], *some(rng, names[1:])]
        rng.shuffle(chosen)
        return [heading, *columns], [[name, *(cell(column) for column in columns)] for name in chosen]

    def text(headings, rows):
        return "\n".join(",".join(map(str, row)) for row in [headings, *rows])

    def cell(column):
        words = {
            "Features": ["Guard", "Hex;Guard", "Rally", ""],
            "Speed": ["", 2, 3],
            "Tags": ["a", "a;b", ""],
        }
        return rng.choice(words.get(column) or range(1, 30))

    headings, classes = table("Class", ["Lord", "Mage", "Monk"], ["Luck", "Features"], cell)
    levels = [
        [name, level, *map(cell, headings[1:])]
        for name, *_ in classes
        for level in range(1, rng.randint(3, 5))
    ]
    item_headings, items = table("Item", ["Sword", "Axe", "Bow"], ["Speed", "Tags"], cell)
    return {
        "classes.csv": text(["Class", "Level", *headings[1:]], levels),
        "items.csv": text([*item_headings, "Price"], [[*row, rng.randint(1, 9)] for row in items]),
        "monsters.csv": text(*table("Monster", ["Rat", "Bat", "Imp"], ["Level", "XP"], cell)),
    }


def by_hand(rules, choices):
    """Makes the same edits to any import of the random files."""
    table = "enemies" if rules.get("tables.enemies") else "monsters"
    modifiers = rules.get("items.sword.modifiers")
    edits = [
        {"knobs.bonus": 3, "stats.worth": "hp + bonus"},
        {"stats.hp.description": "Mine"},
        {"classes.page": {"values": {"hp": 4}, "max_level": 1}},
        {"classes.lord.modifiers": [{"stat": "hp", "add": 2}]},
        {"tables.lord_table.2.hp": 77},
        {f"tables.{table}.Rat.attack": 88},
        {"items.sword.price": 99},
        {"items.sword.modifiers": [*modifiers, {"stat": "hp", "percent": 5}]},
        {"builds.hero": {"path": "lord 2", "gear": ["sword"]}},
        {"name": "Mine"},
    ]
    for choice in choices:
        rules = rules.edit(edits[choice])
    return rules


@pytest.mark.parametrize("seed", range(int(os.environ.get("GAMES", "8"))))
def test_a_sync_equals_a_fresh_import_with_the_same_hand_work(seed, written, tmp_path):
    rng = random.Random(seed)
    texts = random_files(rng)
    paths = {name: written(text, name) for name, text in texts.items()}
    choices = sorted(some(rng, range(10)))
    rules = by_hand(rpglab.import_table(paths.values()), choices)
    for _ in range(2):
        rules = rpglab.load(rules.save(tmp_path / "game.yaml", overwrite=True))
        newer = random_files(rng)
        changed = some(rng, ["classes.csv", "items.csv", "monsters.csv"])
        rules = rpglab.import_table([written(newer[name], name) for name in changed], into=rules)
        assert rules_of(rules) == rules_of(by_hand(rpglab.import_table(paths.values()), choices))
        assert rules_of(rpglab.import_table(paths.values(), into=rules)) == rules_of(rules)
