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
        self.headings = re.findall("<h2>(.*?)</h2>", html)

    def handle_data(self, data):
        self.text += data

    def handle_starttag(self, tag, attrs):
        self.links += [value for name, value in attrs if name in ("src", "href")]


def test_a_game_with_classes_against_its_old_self(skirmish):
    old = skirmish.edit({"name": ODD, "classes.scout.name": ODD, "goals.nobody_is_paper.description": ODD})
    page = Page(report_html(old.edit({"classes.scout.values.toughness": "3 * classlevel"}), old))
    assert page.headings == ["What changed", "Standings", "Goals", "Curves", "Findings", "All the numbers"]
    assert page.html.count('<p class="guide">') == 6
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
    assert len(pictures) == 4
    for link in pictures:
        assert (
            Image.open(io.BytesIO(base64.b64decode(link.removeprefix("data:image/png;base64,")))).width > 500
        )
    assert not re.search(r"<script|<link|url\(|@import", page.html)


def test_a_deck():
    deck = rpglab.load(DECK)
    page = Page(report_html(deck))
    assert page.headings == ["Standings", "Goals", "Card prices", "Odds", "All the numbers"]
    assert "difficulty = 5" in page.text
    assert list(builds._chances(deck, ["lift"])["chance"]) == pytest.approx([3 / 6, 2 / 6])


@pytest.mark.parametrize(
    ("game", "said"),
    [
        ("classic-rpg", ["Warrior is too strong", "Warrior outclasses Rogue"]),
        ("forged", ["Tracker averages 75%", "Saboteur and Charlatan 57%", "has no point buy"]),
    ],
)
def test_standings_say_who_is_strong_and_on_what_terms(game, said):
    section = balance.standings(rpglab.load(game))
    assert section.blocks[0][0] == "figure"
    for words in said:
        assert words in str(section.blocks[1:])


def test_an_empty_ruleset():
    empty = rpglab.load({})
    page = Page(report_html(empty, empty))
    assert page.headings == ["What changed", "Goals"]
    assert "This ruleset is empty." in page.text


def test_a_section_that_is_refused_says_why_and_the_rest_appear():
    rules = rpglab.load({"settings": {"max_level": 1}, "stats": {"hp": 5, "odd": "1 / (hp - 5)"}})
    with pytest.warns(rpglab.RulesetWarning, match="lacks the section"):
        page = Page(report_html(rules))
    assert page.headings == ["Goals", "All the numbers"]
    assert "zero" in page.text


def test_a_faulty_goal_says_why_and_hides_nothing_else(skirmish):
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
