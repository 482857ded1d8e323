"""Markdown pages, plain or made for Homebrewery and GM Binder."""

import pytest

from rpglab.schema.readers.markdown import read_markdown

HEADER = ("Level", "Proficiency Bonus", "Features")
FIRST, SECOND = ("1st", "+2", "Ward, Hex"), ("2nd", "+2", "—")
TOP = "| Level | Proficiency Bonus | Features |\n|:-:|:-:|:--|\n"
ONE, TWO = "| 1st | +2 | Ward, Hex |\n", "| 2nd | +2 | — |\n"
TABLES = {
    "plain": TOP + ONE + TWO,
    "no edges": "Level|Proficiency Bonus|Features\n---|---|---\n1st|+2|Ward, Hex\n2nd|+2|—\n",
    "in a div": f"<div class='classTable wide'>\n{TOP}{ONE}{TWO}</div>\n",
    "in a block": f'{{{{classTable,frame,margin-top:"1px 2px"\n{TOP}{ONE}{TWO}}}}}\n',
    "in a quotation": "".join(f"> {line}\n" for line in (TOP + ONE + TWO).splitlines()),
    "indented": "".join(f"     {line}\n" for line in (TOP + ONE + TWO).splitlines()),
    "right after text": f"See the table.\n{TOP}{ONE}{TWO}It ends here.\n",
    "two rows of headings": "| Level | Proficiency | Features |\n| ^| Bonus ^| ^|\n|-|-|-|\n" + ONE + TWO,
    "a rule of another width": "| Level | Proficiency Bonus | Features |\n|:-:|:-:|:--|:-:|:-:|\n"
    + ONE
    + TWO,
    "a rule with widths": "| Level | Proficiency Bonus | Features |\n|:-10%-:|-|-|\n" + ONE + TWO,
    "markup": TOP + "| **1st** | {{big +2}} | [Ward](#ward), <i>Hex</i>~~, Old~~ |\n| 2nd | +2 | &mdash; |\n",
    "spacers and a caption": "|Level||Proficiency<br/>Bonus| |Features <div style='position: absolute'>Slots</div>|\n"
    "|-|-|-|-|-|\n|1st||+2||Ward, Hex|\n|2nd||+2||—|\n",
    "cut by a page": f"{TOP}{ONE}</div>\n<div class='footnote'>Part 1</div>\n\n\\pagebreakNum\n\n{TWO}",
    "headed again": f"{TOP}{ONE}\n\\page\n\n##### The Seer (continued)\n{TOP}{TWO}",
    "HTML": "<table><tr><th rowspan=2>Level<th>Proficiency</th><th rowspan='2'>Features</th></tr>\n<tr><th>Bonus</th>\n"
    "<tr><td>1st</td><td>+2</td>\n\n<td><b>Ward</b>,<br>Hex</td></tr>\n<tr><td>2nd<td>+2<td>&mdash;</tr></table>\n",
    "a row in a comment": f"{TOP}{ONE}<!-- | 9th | +9 | Old | -->\n{TWO}",
}


def read(tmp_path, text):
    file = tmp_path / "seer.md"
    file.write_text(text, encoding="utf-8")
    return read_markdown(file)


@pytest.mark.parametrize("form", TABLES)
def test_a_table_reads_the_same_however_it_is_written(tmp_path, form):
    (table,) = read(tmp_path, f"##### The Seer\n{TABLES[form]}").tables
    assert (table.title, [row.cells for row in table.rows]) == ("The Seer", [HEADER, FIRST, SECOND])


def test_a_heading_over_several_columns_goes_before_each_of_theirs(tmp_path):
    (table,) = read(tmp_path, "| Level |--- Slots ---||\n| ^| 1st | 2nd |\n|-|-|-|\n| 1 | 2 | - |\n").tables
    assert table.rows[0].cells == ("Level", "Slots 1st", "Slots 2nd")


def test_no_cell_is_dropped_and_each_row_keeps_its_line(tmp_path):
    text = "<style>\n.a | b {}\n</style>\n\n|a|b|\n|-|-|\n|1|2|3|\n|4|\n|-|-|\n|x \\| y|6||\n"
    (table,) = read(tmp_path, text).tables
    assert [row.cells for row in table.rows[1:]] == [("1", "2", "3"), ("4", None), ("-", "-"), ("x | y", "6")]
    assert [row.place for row in table.rows[:2]] == ["seer.md, line 5", "seer.md, line 7"]


def test_tables_that_only_look_alike_stay_apart(tmp_path):
    page = read(tmp_path, f"# A\n{TOP}{ONE}\n{TOP}{ONE}\n# B\n{TOP}{TWO}\n```\n{TOP}{ONE}```\n")
    assert [(table.title, len(table.rows)) for table in page.tables] == [("A", 2), ("A", 2), ("B", 2)]


def test_the_text_comes_without_markup_or_layout(tmp_path):
    text = (
        "---\ntitle: Seer\n---\n```css\n.page {}\n```\n# The *Seer*\n{{note\n**Hit Dice:** :: 1d8\n"
        "**Armor:** :: None\n}}\n:\n\\column\n{{footnote Part 1}}\n> A sidebar\n\n<h3>Ward</h3>\n##Hex\n"
    )
    assert [tuple(passage) for passage in read(tmp_path, text).passages] == [
        (7, 1, "The Seer", False),
        (9, 0, "Hit Dice: 1d8\nArmor: None", False),
        (15, 0, "A sidebar", True),
        (17, 3, "Ward", False),
        (18, 2, "Hex", False),
    ]
