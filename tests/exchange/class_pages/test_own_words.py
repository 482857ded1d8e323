"""Class pages into a small game whose words are its own."""

import warnings

import pytest

import rpglab

SCORES = {name: {"default": 2, "group": "scores"} for name in ("might", "wits")}
GAME = {
    "settings": {"max_level": 3},
    "stats": SCORES | {"life": "class.die * level", "blows": "class.blows", "rank": "level"},
    "class_rules": {"values": {"die": 4, "blows": 1}, "multi": {}},
    "classes": {"guard": {}},
    "phrases": {
        "die": {
            "found_in": "line",
            "after": ["life die"],
            "say": ["d{number} {words}"],
            "sets": {"values.die": "{number}"},
            "asks": "Which die?",
        },
        "gate": {
            "found_in": "text",
            "after": ["mixing"],
            "group": "scores",
            "say": ["{stat} {number}"],
            "sets": {"multiclass": "{stat} >= {number}"},
        },
        "flurry": {
            "found_in": "feature",
            "say": ["flurry"],
            "sets": {"values.blows": "1 + reached(classlevel, {levels})"},
        },
        "rank": {"found_in": "column", "say": ["grade"], "stats": ["rank"]},
    },
}
TABLE = "| Level | Grade | Features |\n|-|-|-|\n| 1 | 1 | Hex |\n| 2 | 2 | Flurry |\n| 3 | 3 | Flurry (2) |\n"


@pytest.fixture
def page(tmp_path):
    def write(text):
        (tmp_path / "page.md").write_text(text, encoding="utf-8")
        return tmp_path / "page.md"

    return write


@pytest.fixture
def imported(page):
    def run(text, into=GAME, **options):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            rules = rpglab.import_table(page(text), into=into, **options)
        return rules, "\n".join(str(each.message) for each in caught)

    return run


@pytest.mark.parametrize(
    "line",
    [
        "**Life Die:** d6 for each level",
        "- **Life die**: D6",
        "**Life Die** d6",
        "Life die sizes vary.\n\n***Life Die.*** d6",
        "|||\n|-|-|\n| **Life Die** | d6 |",
        "> **Life Die:** d20\n\nLife Die: d6",
    ],
)
def test_a_labelled_line_in_each_of_its_forms(imported, line):
    rules, _ = imported(f"# Witch\n\n{TABLE}\n{line}\n")
    assert [rules.build("witch 3").value(stat) for stat in ("life", "blows")] == [18, 3]


@pytest.mark.parametrize(
    ("top", "name"),
    [
        ("# Brews\nText.\n##### Table: The Hedge Witch\n", "hedge_witch"),
        ("# The Witch\nA witch hexes. Each witch is odd.\n## Quirks\nSome quirks.\n\n", "witch"),
        ("# Brews\nA witch hexes.\n## Witch\n", "witch"),
        ("Text.\n## Class Features\n", "page"),
    ],
)
def test_the_class_is_named_from_the_page(imported, top, name):
    assert imported(top + TABLE)[0].classes == ["guard", name]


def test_a_sentence_that_says_more_than_its_phrase_is_not_half_read(imported):
    rules, warned = imported(f"# Witch\n{TABLE}\n## Mixing\nYou need Might or Wits 3.\n")
    assert rules.get("classes.witch.multiclass") is None
    assert "is left out: “You need Might or Wits 3.”" in warned


def test_a_column_counts_only_where_the_ruleset_differs(page, imported):
    preview = rpglab.preview_import(page(f"# Witch\nText.\n\n{TABLE}"), into=GAME)
    assert preview["becomes"][1] == "left out: the ruleset's `rank` has the same numbers"
    rules, warned = imported("# Witch\nText.\n\n" + TABLE.replace("| 3 | 3 |", "| 3 | 7 |"))
    assert [rules.build(path).value("rank") for path in ("witch 3", "witch 2 / guard 1")] == [7, 3]
    assert "differs from the ruleset in Rank at level 3" in warned


def test_other_tables_and_odd_columns_never_stop_a_page(imported):
    table = "| Witch Level | Hexes | Features |\n|-|-|-|\n| 1 | 2 | Hex |\n| 2 | 3 | - |\n| 3 | Any | - |\n"
    others = "## Coven\n| Level | Features |\n|-|-|\n| 1 | A |\n| 3 | B |\n\n| Spell | Damage |\n|-|-|\n| a | 1 | 2 |\n"
    rules, warned = imported(f"Text.\n\n{table}\n{others}")
    assert rules.classes == ["guard", "witch"]
    assert "leaves out 2 other tables" in warned
    assert "it has `Any` among its numbers" in warned


def test_importing_again_keeps_answers_and_numbers_and_follows_the_page(imported, capsys):
    first, warned = imported(f"# Witch\n{TABLE}\n### Hex\n*1st level*\n\nIt stings.\n")
    assert "Witch: Which die? The ruleset's default, `4`, is assumed." in warned
    assert capsys.readouterr().err.endswith("  [ ] Hex, at level 1: `abilities.witch_hex`\n")
    assert first.get("abilities.witch_hex.description") == "It stings."
    by_hand = {"classes.witch.values.die": 10, "abilities.witch_hex.modifiers": [{"stat": "life", "add": 1}]}
    second, warned = imported(
        f"# Witch\n{TABLE.replace('Flurry (2)', 'Curse')}\nText.\n", into=first.edit(by_hand)
    )
    assert [second.build("witch 3").value(stat) for stat in ("life", "blows")] == [31, 2]
    assert "Which die?" not in warned
    assert capsys.readouterr().err.endswith("a `move`:\n  [ ] Curse, at level 3: `abilities.witch_curse`\n")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"found_in": "line"}, "Say in `after`"),
        ({"asks": "Why?"}, "`asks` needs `found_in`"),
        ({"sets": {"values.die": "{levels}"}}, "must have each of {levels}"),
        ({"say": ["{words}"]}, "needs words"),
    ],
)
def test_a_faulty_phrase_is_refused(keys, words):
    with pytest.raises(rpglab.Error, match=words):
        rpglab.load({"phrases": {"odd": {"say": ["odd"], "sets": {"values.die": 1}} | keys}})
