"""`strongest` on random small games. Set GAMES for more of them."""

import os
from functools import cache

import pytest
from choosing_games import KINDS, Game

from rpglab.analysis.strongest import strongest as module

GAMES = int(os.environ.get("GAMES", "8"))


@cache
def listed(seed):
    """A game, with its strongest builds when all are listed."""
    game = Game(seed)
    return game, game.strongest(**({} if seed < GAMES else {"top": 1}))


@pytest.mark.parametrize("seed", range(GAMES))
def test_the_exact_answer_is_that_of_brute_force(seed):
    game, table = listed(seed)
    expected = game.best_by_brute_force()
    assert table.attrs["exact"]
    assert table[game.objective].tolist()[:1] == ([] if expected is None else [pytest.approx(expected)])
    for build, number in zip(table["build"], table[game.objective], strict=True):
        assert build.problems == []
        assert game.number_of(build) == pytest.approx(number)
        assert not game.where or build.value(game.where)


def test_those_games_have_every_kind_of_choice():
    assert {kind for seed in range(GAMES) for kind in Game(seed).kinds} == set(KINDS)


def test_with_listing_turned_off_the_search_finds_the_optimum_of_nearly_all(monkeypatch):
    answered = [listed(seed) for seed in range(max(GAMES, 20))]
    games = [game for game, _ in answered]
    exact = [table[game.objective].tolist()[:1] for game, table in answered]
    monkeypatch.setattr(module, "MAX_LISTED", 0)
    tables = [game.strongest(top=1) for game in games]
    assert not any(table.attrs["exact"] for table in tables)
    missed = [seed for seed, game in enumerate(games) if tables[seed][game.objective].tolist() != exact[seed]]
    assert len(missed) <= 0.05 * len(games), missed
