import ast
import re
import warnings
from pathlib import Path

import pytest
from bundled import load

import rpglab
from rpglab.audience import on_screen, place_words

PYTHON = re.compile(
    r"\b[a-z_]{3,}=(?!=)|\b(?:build|roll|sheet|range)\(|import_table|odds_table|`dialect`|plots\.|counted from 0|Python"
)
FILE_LINE = re.compile(r"\.(?:yaml|csv), line \d")


def said(work):
    """The refusal of some work, or else its warnings, or else what it gives."""
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        try:
            result = work()
        except rpglab.Error as problem:
            return str(problem)
    return "\n".join(str(each.message) for each in heard) or str(result)


def said_on_screen(work):
    with on_screen():
        return said(work)


def written(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def overspent(cost):
    data = {"budgets": {"standard": 1, "epic": 5}, "traits": {"rich": {"cost": cost}}}
    return rpglab.load(data).build(traits=["rich"])


def load_with_table(content):
    return rpglab.load({"tables": {"foes": {"file": written("foes.csv", content)}}})


NEEDS_A_CLASS = {"class_rules": {"required": True}, "classes": {"guard": {}}, "traits": {"rich": {"cost": 1}}}
PROVOKED = {
    "an illegal build": lambda: load("srd51").build("fighter 21"),
    "low scores": lambda: load("srd51").build("fighter 1 / wizard 1"),
    "a level below the path": lambda: load("srd51").edit({"builds.x": {"path": "fighter 3", "level": 2}}),
    "no improvements": lambda: load("trait-deck").build(improve=["melee"]),
    "no class": lambda: rpglab.load(NEEDS_A_CLASS).build(check=False).problems,
    "cards for no class": lambda: rpglab.best_hands(rpglab.load(NEEDS_A_CLASS)),
    "a card as a class": lambda: rpglab.load(NEEDS_A_CLASS).edit({"builds.x": "rich 1"}),
    "a larger budget": lambda: overspent(3),
    "no budget large enough": lambda: overspent(9),
    "a draft": lambda: load("srd51").draft("Warden: d10 hit die, smells of cheese").apply(),
    "the end of a list": lambda: load("srd51").edit({"classes.fighter.gear.99": "dagger"}),
    "many totals": lambda: rpglab.odds_table(load("trait-deck"), ratings=[120]),
    "a name in a roll": lambda: rpglab.roll("1d6 + might"),
    "a reroll": lambda: load("srd51").build(check=False).roll("2d6r1"),
    "a drop": lambda: rpglab.roll("4d6d1"),
    "a comparison": lambda: rpglab.roll("4d6ro<2"),
    "a foreign modifier": lambda: rpglab.roll("4d6xo"),
    "a chat tool": lambda: rpglab.roll("/r 5d10>8"),
    "a foreign word": lambda: rpglab.roll("1d6 + )", dialect="roll20"),
    "two outputs": lambda: rpglab.roll("output 1d6 output 1d8"),
    "a loop": lambda: rpglab.roll("loop N over {1..3} { output Nd6 }"),
    "a spreadsheet": lambda: rpglab.load(written("classes.csv", "a,b\n1,2\n")),
    "a code page": lambda: rpglab.load(written("old.yaml", "name: Épée légère à côté\n".encode("cp1252"))),
    "a table's code page": lambda: load_with_table("name,hp\nÉpée légère,2\n".encode("cp1252")),
}


@pytest.mark.parametrize("work", PROVOKED.values(), ids=PROVOKED)
def test_each_reader_gets_its_own_advice_whoever_asked_before(work):
    in_python = said(work)
    assert PYTHON.search(in_python)
    assert not PYTHON.search(said_on_screen(work))
    assert said(work) == in_python


def test_the_advice_names_controls():
    assert "choose Epic under Budget." in said_on_screen(PROVOKED["a larger budget"])
    assert said_on_screen(PROVOKED["low scores"]).endswith("Scores: Intelligence 13 and Strength 13.")


def test_a_build_words_its_problems_afresh_for_each_reader():
    build = rpglab.load(NEEDS_A_CLASS).build(check=False)
    assert "under Next level" in said_on_screen(build.sheet)
    assert 'build("guard")' in said(build.sheet)


@pytest.mark.parametrize(
    ("path", "words"),
    [
        (("classes", "guard", "values", "toughness"), "Classes › Guard › Values › Toughness"),
        (("classes", "guard", "modifiers", 1, "stat"), "Classes › Guard › Modifiers › 2 › Stat"),
        (("class_rules", "multi", "max_classes"), "Class settings › Multiclassing › Max classes"),
        (("stats", "multi"), "Stats › Multi"),
        ((), ""),
    ],
)
def test_a_place_reads_as_the_screen_does(path, words):
    assert place_words(path) == words


@pytest.mark.parametrize(
    ("changes", "place"),
    [
        ({"stats.hp.formula": "vitt"}, "Stats › Hp › Formula: "),
        ({"classes.guard.modifiers.0.stat": "hq"}, "Classes › Guard › Modifiers › 1 › Stat: "),
        ({"settings.max_level": "many"}, "Settings › Max level: "),
    ],
)
def test_a_refused_edit_begins_with_its_place(skirmish, changes, place):
    assert said_on_screen(lambda: skirmish.edit(changes)).startswith(place)


def test_so_does_a_formula_that_fails_for_one_build():
    rules = rpglab.load(written("mine.yaml", "stats:\n  hp: sqrt(level - 2)\n"))
    assert said_on_screen(rules.build().sheet).startswith("Stats › Hp › Formula: `hp` cannot be worked out")
    assert "level 1. mine.yaml, line 2, stats.hp.formula: " in said(rules.build().sheet)


@pytest.mark.parametrize(
    "work",
    [
        lambda: load("srd51").edit({"stats.con.default": "'tough'"}).build("fighter 1").value("hp"),
        lambda: load("srd51").build("fighter 1").explain("hp").to_frame()["place"].tolist(),
        lambda: load_with_table("name,hp\nimp,2\n").edit({"tables.foes.match": "step"}),
    ],
)
def test_an_open_ruleset_has_no_lines(work):
    assert not FILE_LINE.search(said_on_screen(work))
    assert FILE_LINE.search(said(work))


@pytest.mark.parametrize("name", ["mine.yaml", "copies/srd51.yaml"])
def test_loading_cites_the_users_file_and_no_bundled_one(name):
    Path("copies").mkdir()
    written(name, "extends: srd51\nstats:\n  con: null\n  luck: 1 +\n")
    message = said_on_screen(lambda: rpglab.load(name))
    assert "- Stats › Hp › Formula: " in message
    assert re.findall(r"\w+\.yaml, line \d+.*?: ", message) == [
        f"{Path(name).name}, line 4, Stats › Luck › Formula: "
    ]


# What the studio calls.
REACHED = ["dice", "formula", "schema", "engine", "combat", "analysis/goals", "analysis/deck/cards.py"]
REACHED += ["analysis/odds.py", "analysis/compare.py", "analysis/key_stats.py"]
KEYWORD = re.compile(r"(?<![\w$-])[a-z_]{3,}=(?!=)|\b(?:level_up|import_table|load_build|rules\.build)\b")
# How the messages begin that the studio cannot provoke, since they answer a slip in a Python call.
ANSWERS_TO_PYTHON = (
    "Write `people=`",
    "`{}` is a stat. Write `stats=",
    "`columns` takes stats",
    "The difficulty is given twice",
    "`ratings` go with a ruleset",
    "`turn_damage` takes attacks, as in `[Attack(",
    "Give a ruleset, or a list of builds",
    "A duel is fought by builds",
    "A party is builds",
    "`move_table` takes one build",
)
# These keywords belong to the language of formulas.
ABOUT_FORMULAS = ("Write it as `success(",)


def literals_outside_advice(node):
    """Each text in some code, but for docstrings and the Python side of `advice`. An f-string's holes are `{}`."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not (
        (isinstance(node, ast.keyword) and node.arg == "python")
        or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
    ):
        for child in ast.iter_child_nodes(node):
            yield from literals_outside_advice(child)


def keyword_advice(source):
    return [
        text
        for text in literals_outside_advice(ast.parse(source))
        if " " in text and KEYWORD.search(text) and not text.startswith(ANSWERS_TO_PYTHON + ABOUT_FORMULAS)
    ]


def test_the_scan_sees_keywords_unless_they_are_for_python():
    assert keyword_advice('raise Error(f"{x}: pass check=False.")') == ["{}: pass check=False."]
    assert keyword_advice('advice(python="Pass check=False.", screen="Or seed=1.")') == ["Or seed=1."]


def test_no_message_that_the_studio_reaches_advises_a_keyword():
    package = Path(rpglab.__file__).parent
    files = [file for part in REACHED for file in package.glob(part if "." in part else f"{part}/**/*.py")]
    # The `name=` in this one are attributes of SVG.
    files.remove(package / "dice/display.py")
    found = {file.name: texts for file in files if (texts := keyword_advice(file.read_text("utf-8")))}
    assert not found, "Word these through `rpglab.audience.advice`."
