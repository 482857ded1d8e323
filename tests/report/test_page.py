import base64
import cProfile
import io
import re
from html.parser import HTMLParser

import pytest
from PIL import Image

import rpglab
from rpglab.report import balance, builds
from rpglab.report.page import report_html

ODD = '<b>$5 & "$10"</b>'
DECK = {
    "settings": {"max_level": 1},
    "stats": {"might": 0},
    "checks": {
        "test": {
            "inputs": {"difficulty": 5},
            "roll": "d6 + rating",
            "outcomes": {"success": "roll >= difficulty"},
        }
    },
    "actions": {"lift": {"check": "test", "base": "might"}},
    "traits": {"strong": {"cost": 1, "modifiers": [{"stat": "might", "add": 1}]}},
    "budgets": {"standard": 3},
    "builds": {"ox": {"traits": ["strong"]}, "mouse": {}},
}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.html, self.text, self.links = html, "", []
        self.feed(html)
        self.verdict = html.partition('id="verdict"')[2].partition("</section>")[0]
        self.headings = re.findall("<h2>(.*?)</h2>", html)

    def handle_data(self, data):
        self.text += data

    def handle_starttag(self, tag, attrs):
        self.links += [value for name, value in attrs if name in ("src", "href")]


def test_a_game_with_classes_against_its_old_self(skirmish):
    old = skirmish.edit({"name": ODD, "classes.scout.name": ODD, "goals.nobody_is_paper.description": ODD})
    page = Page(report_html(old.edit({"classes.scout.values.toughness": "3 * classlevel"}), old))
    assert page.headings == [
        "Verdict",
        "What changed",
        "Standings",
        "Goals",
        "Findings",
        "Curves",
        "Strongest builds",
        "All the numbers",
    ]
    assert "“Nobody is paper” fails at levels 7–10." in page.verdict
    assert f"Classes › {ODD} › Values › Toughness" in page.text
    anchors = {f"#{name}" for name in re.findall('id="(.*?)"', page.html)}
    assert {link for link in page.links if link.startswith("#")} == anchors
    # A scout has 3 × level + 15 hit points, and half a guard's are 3.85 × level + 9.9.
    assert "Fails at levels 7–10" in page.text
    assert "+1 to +10 at levels 1–10 (35 → 45 at level 10, +29%)" in page.text
    assert ODD in page.text
    # The findings' note, without its advice on what to type.
    assert "Judged by" in page.text
    assert "Empty levels were not looked for" in page.text
    assert "Name others" not in page.text
    assert "<b>$" not in page.html
    assert "<b><span>" not in page.html
    pictures = [link for link in page.links if not link.startswith("#")]
    assert pictures
    for link in pictures:
        assert (
            Image.open(io.BytesIO(base64.b64decode(link.removeprefix("data:image/png;base64,")))).width > 500
        )
    assert not re.search(r"<script|<link|url\(|@import", page.html)


def test_a_deck():
    deck = rpglab.load(DECK)
    page = Page(report_html(deck))
    assert page.headings == [
        "Verdict",
        "Standings",
        "Goals",
        "Strongest builds",
        "Cards",
        "Odds",
        "All the numbers",
    ]
    assert "Difficulty is 5" in page.text
    # The one card adds a face of the die, and sets the deck's rate.
    assert "StrongFair11+16.7" in page.text
    assert "Ox is too strong" in page.verdict
    assert list(builds._chances(deck, ["lift"])["chance"]) == pytest.approx([3 / 6, 2 / 6])


@pytest.mark.parametrize(
    ("game", "said"),
    [
        ("classic-rpg", ["Warrior is too strong", "Warrior outclasses Rogue"]),
        ("forged", ["Tracker", "the strongest, with Mean chance", "has no point buy"]),
    ],
)
def test_standings_say_who_is_strong_and_on_what_terms(game, said):
    section = balance.standings(rpglab.load(game))
    for words in said:
        assert words in str(section)


def test_an_empty_ruleset():
    empty = rpglab.load({})
    page = Page(report_html(empty, empty))
    assert page.headings == ["Verdict", "What changed", "Goals"]
    assert "This ruleset is empty." in page.text


def test_a_section_that_is_refused_says_why_and_the_rest_appear():
    rules = rpglab.load({"settings": {"max_level": 1}, "stats": {"hp": 5, "odd": "1 / (hp - 5)"}})
    with pytest.warns(rpglab.RulesetWarning, match="lacks the section"):
        page = Page(report_html(rules))
    assert page.headings == ["Verdict", "Goals", "All the numbers"]
    assert "could not be worked out" in page.verdict
    assert "zero" in page.text


def test_a_faulty_goal_says_why_and_hides_nothing_else(skirmish, monkeypatch):
    monkeypatch.setattr("rpglab.report.curves._MOST_STATS", 0)
    rules = skirmish.edit({"goals.odd": "1 / (vit - 5) > 0"})
    with pytest.warns(rpglab.RulesetWarning, match="lacks a verdict on the goal Odd"):
        page = Page(report_html(rules, skirmish))
    assert "Odd Could not be worked out" in page.text
    assert "zero" in page.text
    assert "Fails at levels 3–10" in page.text
    assert "0 of 2" in page.text
    assert "still fails at levels 3–10" in page.text
    assert "Scout is dominated by Guard" in page.text


def test_the_findings_note_keeps_a_gate_that_is_quoted_as_a_formula(skirmish):
    section = balance.findings(skirmish.edit({"classes.scout.multiclass": "vit * vit > 1000"}))
    assert "needs `vit * vit > 1000`: shuts out" in dict(section.blocks)["footnote"]


def chain_of(count):
    """Each stat reads the one before, and one class is ahead in all of them."""
    stats = {f"s{number}": f"s{number - 1} + 1" if number else "class.edge" for number in range(count)}
    classes = {"guard": {"values": {"edge": 2}}, "scout": {"values": {"edge": 1}}}
    return rpglab.load({"settings": {"max_level": 2}, "stats": stats, "classes": classes})


@pytest.mark.parametrize("section", [balance.findings, builds.sheets])
def test_the_work_goes_with_the_number_of_stats(section):
    def calls(count):
        rules = chain_of(count)
        with cProfile.Profile() as profile:
            section(rules)
        return sum(entry.callcount for entry in profile.getstats())

    calls(2)  # whatever is done only once
    assert calls(120) < 4.4 * calls(30)
