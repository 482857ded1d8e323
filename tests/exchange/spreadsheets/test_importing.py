import datetime
import zipfile

import pytest

import rpglab
from rpglab import export, import_table

KNIGHT = """\
Level,Hit Points,Damage,Speed,Features
1,10,1d8,0,"Guard, Hunter's Eye"
2,16,1d8+1,0.5,
3,22,2d8,-1,"Rally (twice; short)"
"""
KNIGHT_ROWS = [[1, 10, 4.5, 0], [2, 16, 5.5, 0.5], [3, 22, 9, -1]]
GAME = {
    "settings": {"max_level": 3},
    "stats": {"hp": "class.hit_die * level", "ward": "level", "grit": 1},
    "class_rules": {"values": {"hit_die": 6}, "multi": {"combine": {"hit_die": "first"}}},
    "abilities": {"guard": {"modifiers": [{"stat": "grit", "add": 2}]}, "oath": {}},
    "classes": {"knight": {"features": [{"level": 1, "abilities": ["guard", "oath"]}]}},
}


def rows(rules):
    return rpglab.compare(rules).to_numpy().tolist()


def test_a_class_table_gives_curves_and_features(imported):
    rules = imported(KNIGHT)
    assert rules.stats == ["hit_points", "damage", "speed"]
    assert rows(rules) == [["Knight", *row] for row in KNIGHT_ROWS]
    assert rules.get("classes.knight.features") == [
        {"level": 1, "abilities": ["guard", "hunters_eye"]},
        {"level": 3, "abilities": ["rally_twice_short"]},
    ]


def test_what_is_saved_is_readable_and_needs_no_spreadsheet(imported, tmp_path):
    saved = imported(KNIGHT).save(tmp_path / "game.yaml")
    (tmp_path / "knight.csv").unlink()
    assert "      - [2, 16, 1d8+1, 0.5]\n" in saved.read_text()
    assert [row[1:] for row in rows(rpglab.load(saved))] == KNIGHT_ROWS


@pytest.mark.parametrize(
    "content",
    [
        "The Knight\r\n\r\nLVL ;hit points;DAMAGE;Speed\r\n"
        "1st;10;1D8;—\r\n;;;\r\n2nd;+16;1d8 + 1;0,5\r\n3rd;22;2d8;−1".encode("utf-16"),
        "Speed,Class,Level,Damage,Hit Points\n-1 ft.,Knight,3,2d8,22\n,,1,d8,10\n+0.5 ft.,KNIGHT,2,d8+1,16\n",
        {
            "Sheet1": [
                [],
                [None, "Level", "Hit Points", "Damage", "Speed"],
                *([None, *row] for row in KNIGHT_ROWS),
            ]
        },
    ],
    ids=["typed", "shuffled", "workbook"],
)
def test_other_ways_to_write_it(imported, content):
    table = rpglab.compare(imported(content), ["hit_points", "damage", "speed"])
    assert table.to_numpy().tolist() == [["Knight", *row] for row in KNIGHT_ROWS]


def test_several_classes_by_column_or_by_sheet(imported):
    by_column = imported("Класс;Уровень;筋力;1st\nВоин;1-2;5;\n;3;6;\nساحر;1;2;3\n")
    by_sheet = imported(
        {"Воин": [["Level", "筋力"], ["1–2", 5], [3, 6]], "ساحر": [["Level", "筋力", "1st"], [1, 2, 3]]}
    )
    wanted = [["Воин", 1, 5, 0], ["Воин", 2, 5, 0], ["Воин", 3, 6, 0], ["ساحر", 1, 2, 3]]
    assert rows(by_column) == rows(by_sheet) == wanted


def test_awkward_names_are_kept_for_show(imported):
    rules = imported("Class,Level,d6,First,If,Max HP (avg.)\n=SUM(A1),1,1,2,3,4\nMk 2,1,5,6,7,8\n")
    table = rpglab.compare(rules)
    assert table.to_numpy().tolist() == [["=SUM(A1)", 1, 1, 2, 3, 4], ["Mk 2", 1, 5, 6, 7, 8]]
    assert list(table.attrs["labels"].values()) == ["d6", "First", "If", "Max HP (avg.)"]


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_an_exported_comparison_comes_back(imported, tmp_path, ending):
    rules = imported("Class,Level,Luck\n=A1,1,1.125\n=A1,2,1200\n")
    assert rows(import_table(export(rpglab.compare(rules), tmp_path / f"out.{ending}"))) == rows(rules)


def test_into_a_game_columns_set_its_values_and_stats(imported):
    rules = imported("Level,Hit Die,Ward,Features\n1,d10,7,\n2,d10,8,Guard\n3,d12,9,\n", into=GAME)
    assert [row[2:] for row in rows(rules)] == [[10, 7, 1], [20, 8, 3], [36, 9, 3]]
    assert rules.get("classes.knight.features.0") == {"level": 1, "abilities": ["oath"]}
    again = imported(
        "Level,Ward\n1-3,4\n", into=imported("Level,Ward\n1-3,5\n", into=GAME, name="Page"), name="Page"
    )
    assert [again.build(path).sheet()["ward"] for path in ("page 2", "page 2 / knight 1")] == [4, 3]


def test_a_class_list(imported):
    rules = imported(
        "Class,Hit Die,Grit,Charm,Description\nKnight,d10,2 + level,,Brave\nPage,,,grit * 3,\n", into=GAME
    )
    assert [dict(rules.build(f"{name} 2").sheet()) for name in rules.classes] == [
        {"hp": 20, "ward": 2, "grit": 6, "charm": 0},
        {"hp": 12, "ward": 2, "grit": 1, "charm": 3},
    ]
    assert rules.get("classes.knight.description") == "Brave"


def test_enemies_are_a_table_and_alone_are_characters_too(imported):
    text = "Monster,Level,HP,Type\nCave Rat,1/4,1d4,beast\nOgre,3,59,giant\n"
    assert rows(imported(text)) == [["Cave Rat", 1, 0.25, 2.5], ["Ogre", 1, 3, 59]]
    rules = imported(text, into=GAME)
    assert (rules.stats, rules.build().value("enemies.hp('ogre') + enemies.level('Cave Rat')")) == (
        ["hp", "ward", "grit"],
        59.25,
    )
    assert [row[1:] for row in rows(imported("CR,AC\n1/2,12\n1,13\n3,15\n"))] == [[1, 13], [2, 13], [3, 15]]


@pytest.mark.parametrize(
    "text",
    [
        "Card,Cost,Agility,Strength\nSylph,—,0.5,-0.5\nFeeble,-3,,-1\n",
        "Name;Cost;Effect\nSylph;0;+0,5 agility, Strength −½\nFeeble;−3;-1 to strength\n",
        "Trait,Points,Stat,Bonus\nSylph,0,Agility,+0.5\n,,Strength,-0.5\nFeeble,-3,Strength,-1\n",
    ],
    ids=["columns", "effects", "rows"],
)
def test_decks(imported, text):
    assert rows(imported(text)) == [["Sylph", 1, 0.5, -0.5], ["Feeble", 1, 0, -1]]
    hand = imported(text, into="trait-deck").build(traits=["sylph", "feeble"])
    assert (hand.points, hand.rating("agility"), hand.rating("strength")) == (-3, 2.5, 0.5)


def test_a_price_list_changes_only_costs(imported):
    hand = imported("Card,Cost\nStrong,7\n", into="trait-deck").build(traits=["strong"])
    assert (hand.points, hand.rating("strength")) == (7, 2.5)


def test_a_workbook_may_mix_kinds_and_a_sheet_can_be_chosen(imported):
    book = {
        "Classes": [["Class", "Speed"], ["Knight", 4]],
        "Knight": [["Level", "HP"], [1, 9]],
        "Foes": [["CR", "AC"], [1, 13]],
    }
    assert imported(book).build("knight 1").value("speed + hp + foes(1)") == 26
    assert imported(book, sheet="knight").stats == ["hp"]


def test_an_encoding_can_be_named(imported):
    assert imported("Class,Level,HP\nPícaro,1,3\n".encode("cp850"), encoding="cp850").classes == ["pícaro"]


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("Level,HP,Notes\n1,5,tough\n", {}, "hold words, and are left out: `Notes`"),
        ("Class,HP\nA,5\nTOTAL:,5\n", {}, "line 3: The row `TOTAL:` is left out"),
        ("Level,HP\n1,5\n4,9\n", {}, "line 3: There is no row for level 2"),
        (
            "Level,Hit Dice\n1-3,d8\n",
            {"into": GAME},
            "`Hit Dice` is a new stat. If it is the ruleset's `hit_die`",
        ),
        ("Level,Ward\n1,5\n", {"into": GAME}, "ends at level 1, so now the class does too"),
        ({"A": [["Level", "HP"], [1, 5]], "Notes": [["Hello"]]}, {}, "The sheet Notes has no table"),
    ],
)
def test_what_is_left_out_or_assumed_is_said(imported, content, options, words):
    with pytest.warns(rpglab.RulesetWarning, match=words):
        imported(content, **options)


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("Name,HP\nRat,1\n", {}, "Say so with `kind`"),
        ("Level,HP\n1,5\n", {"file": "monsters.csv"}, "Say so with `kind`"),
        ("Level,HP\n1,5\n", {"kind": "enemys"}, "Did you mean `enemies`"),
        ("Level,HP\n", {}, "no rows"),
        ("Level,HP\n1,5\n2,\n", {}, "line 3, column HP: This cell is empty. Write 5 again, or a dash"),
        (
            "Level,HP\n1,5\n2,lots\nEpic,9\n",
            {},
            "(?s)2 problems.*`Epic` is not a level.*`lots` stands in a column",
        ),
        ("Level,HP\n1,5\n1,6\n", {}, "Level 1 is also in knight.csv, line 2"),
        ("Level,HP\n2,5\n", {}, "Add a row for level 1"),
        ("Level,H/P,H.P\n1,5,6\n", {}, "would both be `h_p`"),
        ("Level,Ward\n1-3,1d6\n", {"into": GAME}, "`ward` is a number in this ruleset"),
        ("Class,HP\nA,1\na,2\n", {}, "`a` is also in"),
        ("CR,HP\n1,5\n1,6\n", {}, "tell them apart"),
        ("Card,Cost,Agilty\nA,1,1\n", {"into": "trait-deck"}, "Did you mean `agility`"),
        ("Card,Cost,Effect\nA,,flies\nB,1,+1 dex\n", {}, "(?s)`flies` is not an effect.*needs a number"),
        ("Cost,Card,Excludes\n1,,\n1,Bold,Bodl\n", {}, "(?s)line 2.*no name.*line 3.*Did you mean `bold`"),
        ("HP,Level\n#REF!,1\n5,2\n", {}, "^knight.csv, line 2, column HP: The spreadsheet could not"),
        ("Level,HP\n1,5\n", {"sheet": "A"}, "not a workbook"),
        ("Level,HP\n1,5\n", {"encoding": "klingon"}, "no encoding `klingon`"),
        ("Level,HP\n1,5\n", {"file": "a.xlsx"}, "not an .xlsx workbook"),
        ({"Knight": [["Level", "HP"], [1, 5]]}, {"sheet": "Knigt"}, "Did you mean `Knight`"),
        (
            {"A": [["Level", "HP"], [1, "=2+3"]]},
            {},
            "sheet A, row 2, column HP: This formula has no saved result",
        ),
        ({"A": [["CR", "HP"], [datetime.datetime(2024, 1, 2), 5]]}, {}, "is a date"),
    ],
)
def test_doubt_is_refused_with_its_cause(imported, content, options, words):
    with pytest.raises(rpglab.Error, match=words):
        imported(content, **options)


def test_a_workbook_that_unpacks_to_too_much_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" " * 50_000_001)
    with pytest.raises(rpglab.Error, match="unpacks to more than the limit"):
        import_table(tmp_path / "a.xlsx")
