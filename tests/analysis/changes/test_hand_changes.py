import pytest
from decks import card, small_deck

import rpglab
from rpglab.analysis.changes.patch_notes import notes_on


@pytest.fixture(scope="module")
def deck():
    return small_deck({"boxer": card(3, "hit"), "big": card(9, "hit")}, budgets={"standard": 20})


def test_a_smaller_budget_nerfs_the_best_hands(deck):
    cut = deck.edit({"budgets.standard": 4})
    text = rpglab.patch_notes(deck, cut)
    assert "No build's numbers change" not in text
    # The d12 must show 8 at a rating of 3, and 9 at 2.5.
    assert text.endswith(
        "### Best hands (standard): nerfed\n\n- **Hit rating**: 3 → 2.5\n- **Hit chance**: 41.67% → 33.33%\n"
    )
    frame = notes_on(deck, cut).frame
    assert frame.to_numpy().tolist() == [
        ["Best hands (standard)", 1, "hit rating", 3, 2.5],
        ["Best hands (standard)", 1, "hit chance", pytest.approx(5 / 12), pytest.approx(4 / 12)],
    ]
    assert "Best hands (standard): buffed" in rpglab.patch_notes(cut, deck)


def test_the_usual_budget_is_followed_whatever_its_name(deck):
    plain = deck.edit({"budgets": {}, "settings.budget": 20})
    assert "Best hands: nerfed" in rpglab.patch_notes(plain, plain.edit({"settings.budget": 4}))
    lean = deck.edit({"budgets.lean": 4, "settings.budget": "lean"})
    assert "Best hands (usual budget): nerfed" in rpglab.patch_notes(deck, lean)


def test_hands_that_stay_as_good_are_not_listed(deck):
    notes = notes_on(deck, deck.edit({"budgets.standard": 12}))
    assert notes.frame.empty
    assert not notes.builds


def test_chosen_columns_leave_the_hands_out(deck):
    assert "Best hands" not in rpglab.patch_notes(deck, deck.edit({"budgets.standard": 4}), columns="body")


def test_a_deck_that_cannot_be_searched_says_why(deck):
    text = rpglab.patch_notes(deck, deck.edit({"budgets.standard": 4, "traits.boxer.cost": "1d6"}))
    assert "Best hands: not compared" in text
    assert "A cost cannot be a roll" in text
