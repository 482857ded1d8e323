"""A file as people save or type it gives what a clean one gives."""

import pytest

import rpglab

RULES = """\
name: Моя игра
stats:
  сила: {default: 0.5, max: 9}
  здоровье: 'max(сила * 4, 1) - 3'
  запас: 2
"""
TABLE = "level,bonus,xp\n1,0,900\n2,0.5,2700\n3,-2,14000\n"
CELLS = [[0, 900], [0.5, 2700], [-2, 14000]]


@pytest.mark.parametrize(
    "content",
    [
        *(RULES.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-32")),
        ("\ufeff" + RULES).encode("utf-16-be"),
        *(RULES.replace("\n", end).encode() for end in ("\r\n", "\r", "\r\r\n", " \t\n\n")),
        RULES.replace("0.5", "0,5").encode(),
        RULES.replace("0.5", "½").replace(": 2", ": +2").replace("-", "−").encode(),
        RULES.replace(" '", " “").replace("'", "”").replace("Моя игра", "«Моя игра»").encode(),
        RULES.replace(" '", " ‘").replace("'", "’").encode(),
        RULES.replace("  ", "\xa0\xa0").replace(": ", ":\xa0").encode(),
        RULES.replace("stats", "STATS ").replace("default", "Default").encode(),
    ],
    ids=lambda _: "form",
)
def test_rulesets(write, content):
    rules = rpglab.load(write("a.yaml", content))
    assert (rules.name, dict(rules.build().sheet())) == (
        "Моя игра",
        {"сила": 0.5, "здоровье": -1, "запас": 2},
    )


def test_character_files(write):
    rules = rpglab.load(write("a.yaml", RULES))
    hero = rules.load_build(
        write("hero.yaml", "Name: “Ия”\r\nLevel: 3rd\r\nStats: {Сила: 1,5}".encode("utf-16"))
    )
    assert (hero.name, hero.level, hero.sheet()["здоровье"]) == ("Ия", 3, 3)


def with_table(write, content):
    return {"tables": {"t": {"file": write("t.csv", content)}}}


@pytest.mark.parametrize(
    "content",
    [
        TABLE.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        TABLE.replace(",", ";").replace(".", ","),
        "sep=;\nlevel;bonus;xp\n1;0;900\n2;0,5;2.700\n3;-2;14 000\n",
        'level,bonus,xp\n1,0,900\n2,1/2,"2,700"\n3,-2,"14,000"\n',
        "My table,,\nVersion,2,\n\n" + TABLE.replace("\n", "\n,,\n") + "# the end\n",
        " Level , BONUS , Xp ,\n1st , — , 900,\n2nd, +0.5 ,2700,\n3rd,\xa0−2, 14000,\n",
        'level,bonus,xp\n١,-,900\n２,"0,5" ,2700\nlevel,bonus,xp\n3,\u200e–2,="14000"\n',
        ",level,bonus,xp\n0,1,0,900\n1,2,0.5,2700\n2,3,-2,14000\n",
    ],
    ids=[
        "unicode text",
        "semicolons",
        "points in thousands",
        "commas",
        "titles",
        "typed",
        "scripts",
        "pandas",
    ],
)
def test_tables(write, content):
    build = rpglab.load(with_table(write, content)).build()
    assert [
        [build.value(f"t.{column}({level})") for column in ("bonus", "xp")] for level in (1, 2, 3)
    ] == CELLS


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('a,b\n1,"1,125"\n', "line 2, column b: `1,125` could be thousands or decimals"),
        ("a;b\n1;1.125\n", "could be thousands or decimals"),
        ("a,b,c\n1,0,5,\n2,1,\n3,1,\n", "line 2: This row has 4 cells for 3 columns"),
        ("a,b,c\n1,2\n", "line 2: This row has 2 cells for 3 columns"),
        ("a,b,\n1,2,3\n", "Column 3 has `3` in it, and no name"),
        ("a,b,B\n1,2,3\n", "Two columns are called `B`"),
        ("cr,hp\n02-Jan,5\n", "is a date"),
        ("cr,hp\n1,#DIV/0!\n", "could not work this cell out"),
        ('a,b\n1,"x\n2,y\n', "line 2: This is not valid CSV"),
        ("a,b\n1,2\n1,3\n", "line 3: The key `1` is given twice"),
        ("a b\n1 2\n", "has no table"),
        ("a,b\n" + "," * 500_000, "limit of 500,000 cells"),
    ],
    ids=lambda value: value[:12],
)
def test_doubtful_tables_name_the_cause(write, refusal, content, words):
    assert words in refusal(with_table(write, content))
