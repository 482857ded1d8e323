"""The page on one class, and the samples that new classes get."""

import subprocess
import sys

import pytest

import rpglab

GAME = {
    "name": "Arena",
    "settings": {"max_level": 4, "judged_by": ["damage", "hp"]},
    "point_buy": {"stats": ["might", "wits"], "budget": 3, "costs": {1: 0, 2: 1, 3: 3}},
    "stats": {"might": 1, "wits": 1, "hp": "10 * level", "damage": "class.damage"},
    "class_rules": {"multi": {}},
    "abilities": {"roar": {}},
    "classes": {
        "guard": {"values": {"damage": "might * classlevel + 4"}, "sample": {"might": 3, "wits": 1}},
        "scholar": {"values": {"damage": "wits * classlevel + 3"}, "sample": {"might": 1, "wits": 3}},
        "titan": {
            "name": "Titan <b>",
            "values": {"damage": "5 * wits * classlevel"},
            "features": [{"level": 3, "abilities": ["roar"]}],
        },
    },
}


@pytest.fixture(scope="module")
def page():
    return rpglab.review(rpglab.load(GAME), "titan", level=4)


def test_it_says_all_that_an_author_asks(page):
    assert page.verdict.startswith("Titan <b> is too strong")
    assert "leaves out its 1 feature with no numbers yet" in page.verdict
    for words in (
        "one was made for this page from that of Scholar",
        "60 (1 of 3)",
        "Titan <b> 4 has Damage 60, against 60 for its sample and 16 for the best sample of another class",
        "has Damage 51",  # three levels at 15, and one of scholar at 3 + 3
        "no feature, pick or improvement at levels 2 and 4",
        "- Roar",
    ):
        assert words in repr(page)


def test_the_page_has_its_curves_and_keeps_names_as_text(page, tmp_path):
    text = page.save(tmp_path / "titan.html").read_text()
    assert text.count("<img") == 2
    assert "Titan &lt;b&gt;" in text
    assert "Titan <b>" not in text
    assert "<html" not in page._repr_html_()


def test_a_class_that_leads_a_little_is_not_called_in_line():
    rules = rpglab.load(GAME).edit({"classes.titan.values.damage": "1.3 * (wits * classlevel + 4)"})
    assert "is ahead of the other classes, though not far enough" in rpglab.review(rules, "titan").verdict


@pytest.mark.parametrize(("options", "words"), [({"name": "titn"}, "`titan`"), ({"level": 9}, "no level 9")])
def test_bad_input(options, words):
    with pytest.raises(rpglab.Error, match=words):
        rpglab.review(rpglab.load(GAME), **{"name": "titan"} | options)


def test_the_command(tmp_path):
    file = rpglab.load(GAME).save(tmp_path / "arena.yaml")
    words = ["review", str(file), "titan", "-o", str(tmp_path / "titan.html")]
    done = subprocess.run(
        [sys.executable, "-m", "rpglab", *words], capture_output=True, text=True, check=True
    )
    assert "is too strong" in done.stdout
    assert "<h2>Its curves</h2>" in (tmp_path / "titan.html").read_text()


@pytest.mark.parametrize(
    ("line", "model"),
    [
        ("New: d10 hit die", "fighter"),
        ("New: half caster, casts with cha, extra attack at level 5", "paladin"),
        ("New: d6 hit die, full caster with int", "wizard"),
    ],
)
def test_a_drafted_class_gets_the_sample_of_the_one_that_it_is_most_like(line, model):
    srd = rpglab.load("srd51")
    drafted = srd.draft(line).apply()
    assert drafted.get("classes.new.sample") == srd.get(f"classes.{model}.sample")
    assert "scores for 27 of 27 points" in repr(drafted.build("new 1", sample=True).sheet())


def test_an_imported_class_gets_one_too(tmp_path):
    file = tmp_path / "brute.csv"
    file.write_text("Level,Damage\n1,2\n2,4\n3,6\n4,8\n")
    rules = rpglab.import_table(file, into=rpglab.load(GAME))
    assert rules.get("classes.brute.sample") == {"might": 3, "wits": 1}
    assert rules.get("classes.titan.sample") is None


def test_a_game_with_no_point_buy_makes_none():
    assert rpglab.load("classic-d20").draft("New: d10 hit die").apply().get("classes.new.sample") is None
