"""What a table is taken for, what its cells mean, and the options that correct both."""

import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

import rpglab
from rpglab.exchange.spreadsheets.headings import vocabulary
from rpglab.text import loose

pytestmark = pytest.mark.filterwarnings("ignore::rpglab.RulesetWarning")


def rows(rules):
    return rpglab.compare(rules).to_numpy().tolist()


@pytest.fixture
def becomes(written):
    def preview(content, file="knight.csv", **options):
        table = rpglab.preview_import(written(content, file), **options)
        return dict(zip(table["column"], table["becomes"], strict=True))

    return preview


@pytest.mark.parametrize(
    ("file", "text", "kind"),
    [
        ("a.csv", "Name,Price,Attack\nSword,100,5", "items"),
        ("a.csv", "Name,Cost,Attack\nBold,1,5", "deck"),
        ("a.csv", "Weapon,Cost,Class\nSword,1,Lord", "items"),
        ("a.csv", "Class,HP,Skill,Move\nLord,18,4,5", "class_list"),
        ("a.csv", "Level,HP,Monsters\n1,5,2", "class_table"),
        ("a.csv", "Level,Title,HP\n1,Veteran,5", "class_table"),
        ("a.csv", "Class,Level,HP\nA,12,5\nB,13,6\nC,1,4", "class_list"),
        ("a.csv", "Level,Monster,HP\n1,Rat,5", "enemies"),
        ("a.csv", "Name,Class,HP\nAnn,Lord,5", "roster"),
        ("a.csv", "CR,Weapon,HP\n1,Club,3", "enemies"),
        ("a.csv", "CharId,HP\nAnn,5", "roster"),
        ("a.csv", "Spell,MP,Damage\nFire,4,9", "moves"),
        ("a.csv", "Level,XP\n1,0\n2,9", "experience"),
        ("EnemyData.csv", "id,hp\n1,5", "enemies"),
        ("weapons.csv", "Bezeichnung,Level,Attack\nAxt,1,5", "items"),
        ("skills.csv", "Name,Cost,Speed\nSwift,1,5", "deck"),
        ("monster_skills.csv", "Name,Power\nBite,5", None),
        ("enemies.csv", "Rat,1,5\nBat,2,6", None),
    ],
)
def test_the_kind_of_a_table(written, file, text, kind):
    assert (
        rpglab.preview_import(written(text, file))["kind"].dropna().unique().tolist() == [kind][: bool(kind)]
    )


def test_a_preview_tells_of_each_column_and_of_what_would_stop_the_import(written):
    file = written("Monster,Lv,HP,Notes,Old\nRat,1,5,small,1\nBat,2,lots,,2\n")
    table = rpglab.preview_import(file, skip="old")
    assert table[["column", "used", "becomes"]].to_numpy().tolist() == [
        ["Monster", True, "the enemy"],
        ["Lv", True, "the enemy's level"],
        ["HP", True, "a new stat `hp`"],
        ["Notes", True, "the enemy's `description`"],
        ["Old", False, "left out: `skip` names it"],
    ]
    assert "is read as enemies, with 2 rows" in repr(table)
    assert "line 3, column HP: `lots`" in table.attrs["problems"][0]


def test_every_import_says_in_short_what_it_did(imported, capsys):
    imported("Level,HP,Title\n1,5,Page\n")
    assert capsys.readouterr() == (
        "",
        "knight.csv is read as a class table, with 1 row. It is one class, called knight.\n"
        "  Level → the level\n  HP → a new stat\n  Title → left out\n",
    )
    imported("Level,HP\n1,5\n", quiet=True)
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("cell", "mean"),
    [("3-6", 4.5), ("3 – 6", 4.5), ("0~2", 1), ("7 (2d6)", 7), ("2d6 (7)", 7), ("2k", 2000), ("1,5K", 1500)],
)
def test_cells_in_shorthand(imported, cell, mean):
    assert rows(imported(f'Enemy,HP\nRat,"{cell}"\nBat,1\n'))[0] == ["Rat", 1, mean]


def test_a_range_is_a_roll_with_both_its_ends(imported):
    bite = imported("Enemy,Bite\nRat,3-6\n").enemy("rat").roll("bite")
    assert bite == rpglab.roll("1d4 + 2")


def test_thousands_before_a_unit_are_read_by_the_other_cells(imported):
    assert rows(imported("Class;Gold\nA;6 G\nB;1,752 G\nC;2,000 G\n"))[20::20] == [
        ["B", 1, 1752],
        ["C", 1, 2000],
    ]
    with pytest.raises(rpglab.Error, match="`1,125 kg` stands"):
        imported("Class;Weight\nA;6 kg\nB;1,125 kg\n")


def test_one_word_that_begins_with_a_digit_makes_no_column_of_numbers(imported):
    rules = imported("Enemy,HP,AI\nRat,30,Melee\nImp,25,7thSon\n")
    assert (rules.stats, rules.get("tables.enemies.Imp.ai")) == (["hp"], "7thSon")


@pytest.mark.parametrize("text", ["Class,HP,HP%\nLord,18,80", "Class,HP%,HP\nLord,80,18"])
def test_a_percent_sign_tells_two_columns_apart(imported, text):
    assert dict(imported(text).build("lord 1").sheet()) == {"hp": 18, "hp_percent": 80}


def test_headings_in_two_rows(imported):
    rules = imported("Class,Base,,Highest,\n,HP,Str,HP,Str\nLord,18,5,60,25\n")
    assert dict(rules.build("lord 1").sheet()) == {
        "base_hp": 18,
        "base_str": 5,
        "highest_hp": 60,
        "highest_str": 25,
    }


@pytest.mark.parametrize(
    ("headings", "cells", "options"),
    [
        (",", ",x", {}),
        (",Notes,Notes", ",a,b", {}),
        (",Changed", ",2024-01-02 00:00:00", {}),
        (",Sum", ",#REF!", {"skip": "sum"}),
        (",HP", ",9", {"skip": 3}),
        (",Weight", ',"1,125"', {"columns": "hp"}),
    ],
)
def test_a_column_that_is_not_used_never_blocks(imported, headings, cells, options):
    assert rows(imported(f"Level,HP{headings}\n1,5{cells}\n", **options)) == [["Knight", 1, 5]]


def test_a_thousand_bad_cells_are_one_message(imported):
    text = "Enemy,HP\n" + "".join(f"e{row},{'?' if row % 2 else 5}\n" for row in range(2000))
    with pytest.raises(rpglab.Error) as refusal:
        imported(text)
    assert str(refusal.value).startswith("knight.csv, line 3, column HP: `?` stands in a column of numbers.")
    assert str(refusal.value).endswith("999 more cells: line 5, line 7, line 9 and 996 more.")


def test_options_choose_the_key_and_rename_and_skip(imported):
    text = "Code,Name,Might,Tier\nr1,Rat,5,1\nBosses,,,\nx,Test,oops,9\nr2,Rat,7,2\nr3,Old,1,3\n"
    options = {"kind": "enemies", "rename": {"might": "Attack"}, "skip": "Tier", "skip_rows": ["test", "6-"]}
    assert rows(imported(text, key="Code", **options)) == [["R1", 1, 5], ["R2", 1, 7]]
    assert rows(imported(text, key=["Name", "Tier"], **options)) == [["Rat 1", 1, 5], ["Rat 2", 1, 7]]


def test_rows_that_are_no_levels_are_left_out_with_a_warning(imported):
    with pytest.warns(
        rpglab.RulesetWarning, match="(?s)line 2: Levels start at 1.*line 4: This row is below"
    ):
        assert rows(imported("Level,HP\n0,1\n1,5\n,5\n")) == [["Knight", 1, 5]]


CLASSES = [["Knight", 1, 30], ["Knight", 2, 39], ["Mage", 1, 16], ["Mage", 2, 20]]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Level,Knight,Mage\n1,30,16\n2,39,20\n", {"layout": "wide", "name": "HP"}),
        ("Level,Knight,Old,Mage\n1,30,x,16\n2,39,,20\n", {"layout": "wide", "columns": ["knight", "mage"]}),
        ("Level,Stat,Knight,Mage\n1,HP,30,16\n2,HP,39,20\n", {"layout": "wide"}),
        ("Class,Lv 1,Lv 2\nKnight,30,39\nMage,16,20\n", {"layout": "wide"}),
        ("Class,Level,Stat,Value\nKnight,1,HP,30\n,2,hp,39\nMage,2,HP,20\n,1,HP,16\n", {"layout": "long"}),
    ],
)
def test_wide_and_long_tables(imported, text, options):
    rules = imported(text, "hp.csv", **options)
    assert (rules.stats, rows(rules)) == (["hp"], CLASSES)


def test_the_preview_offers_the_wide_reading(written):
    note = rpglab.preview_import(written("Level,Knight,Mage\n1,30,16\n", "hp.csv")).attrs["note"]
    assert "It is one class, called hp. If each column is a class, choose the `layout` wide." in note


def test_enemies_in_a_wide_or_a_long_table(imported):
    wide = imported("Stat,Rat,Ogre\nHP,5,59\nAttack,1,9\n", kind="enemies", layout="wide")
    text = "name,stat_id,amount,x\nRat,1,5,0\nRat,2,1,1\nOgre,2,9,0\nOgre,1,59,0\n"
    long = imported(text, kind="enemies", layout="long", rename={1: "HP", 2: "Attack"})
    assert rows(wide) == rows(long) == [["Rat", 1, 5, 1], ["Ogre", 1, 59, 9]]


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("Level,HP\n1,5", {"skip": "HPP"}, "`skip` names the column `HPP`.*Did you mean `HP`"),
        ("Level,HP\n1,5", {"skip_rows": 9}, "no row has that number"),
        ("Level,HP\n1,5", {"layout": "tall"}, "no layout `tall`"),
        ("Level,HP\n1,5", {"rename": ["HP"]}, "takes old and new headings"),
        ("Price,Slot,Attack\n1,Hand,4", {"kind": "items"}, "There is no column `item`"),
        ("Level,HP\n1,5", {"layout": "long"}, "A long table needs"),
        ("Level,HP,HP\n1,5,6", {}, "Two columns are called `HP`: columns 2 and 3"),
        (
            "Class,Stat,Value\nA,HP,1\nA,HP,2",
            {"layout": "long"},
            "line 3: `A` has `HP` in knight.csv, line 2",
        ),
        ("Rat,1,5\nBat,2,6", {}, "seems to be data"),
    ],
)
def test_a_wrong_option_or_layout_names_its_cause(imported, text, options, words):
    with pytest.raises(rpglab.Error, match=words):
        imported(text, **options)


def test_two_tables_of_one_call_must_agree(written):
    files = [written("Class,HP\nLord,18\n", "bases.csv"), written("Class,HP\nLord,80\n", "rates.csv")]
    with pytest.raises(
        rpglab.Error, match=r"bases.csv and rates.csv.*lord.*`18` in one and `80` in the other"
    ):
        rpglab.import_table(files)


def test_a_sheet_that_is_not_understood_does_not_stop_the_others(imported):
    with pytest.warns(rpglab.RulesetWarning, match="sheet Ideas, row 1: This table is left out"):
        rules = imported({"Knight": [["Level", "HP"], [1, 9]], "Ideas": [["Who", "What"], ["a", "b"]]})
    assert rows(rules) == [["Knight", 1, 9]]


def test_an_ods_workbook_keeps_percentages_and_repeated_cells(tmp_path):
    def cell(text, **attributes):
        made = TableCell(**attributes)
        made.addElement(P(text=text))
        return made

    lines = [
        [cell("Card"), cell("Cost"), cell("Luck"), cell("Speed"), TableCell(numbercolumnsrepeated=16000)],
        [
            cell("Swift"),
            cell("1,13", valuetype="float", value=1.125, numbercolumnsrepeated=2),
            cell("10 %", valuetype="percentage", value=0.1),
        ],
    ]
    sheet = Table(name="Cards")
    for line in lines:
        sheet.addElement(row := TableRow())
        for each in line:
            row.addElement(each)
    sheet.addElement(TableRow(numberrowsrepeated=1_000_000))
    book = OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet)
    book.save(tmp_path / "cards.ods")
    hand = rpglab.import_table(tmp_path / "cards.ods", into={"stats": {"speed": 30, "luck": 0}}).build(
        traits="swift"
    )
    assert (hand.points, hand.value("luck"), hand.value("speed")) == (1.125, 1.125, 33)


def test_a_markdown_table(imported):
    text = "Some words.\n\n| Level | HP |\n|---|--:|\n| 1 | **5** |\n| 2 | 9 |\n"
    assert rows(imported(text, "knight.md")) == [["Knight", 1, 5], ["Knight", 2, 9]]


def test_a_language_has_all_the_headings_and_no_word_has_two_meanings():
    languages = vocabulary()
    meanings = {}
    for language in languages.values():
        assert language.keys() == languages["en"].keys()
        for meant, words in language.items():
            assert [word for word in words if meanings.setdefault(loose(word), meant) != meant] == []
