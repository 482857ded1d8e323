"""The dependency graph names every read that the evaluator makes. Searches and views are wrong if it misses one."""

import random

import pytest
from choosy_games import ABILITIES, CARDS, ITEMS, choosy_game, random_start
from random_games import random_game

import rpglab
from rpglab.engine import Evaluator, Quantity, compiled_of, edges_of, resolved_of, stat_edges, state_of
from rpglab.reachability import reachable


def is_input(quantity):
    """Not the evaluator's own steps, such as a base; nor the classes held, which the search's tests cover."""
    return quantity.kind in ("stat", "knob") or (quantity.kind == "held" and quantity.owner != "classes")


def asked_for(build, quantity, monkeypatch):
    asked, get = set(), Evaluator.get
    with monkeypatch.context() as patch:
        patch.setattr(Evaluator, "get", lambda self, read: asked.add(read) or get(self, read))
        state_of(build).evaluator().unchecked(lambda evaluator: evaluator.get(quantity))
    return set(filter(is_input, asked))


def assert_graph_covers_evaluation(build, monkeypatch):
    compiled, resolved = compiled_of(build), resolved_of(build)

    def reads(quantity):
        is_stat = quantity.kind == "stat"
        edges = stat_edges(compiled, quantity.name, resolved) if is_stat else edges_of(compiled, quantity)
        return [edge.reads for edge in edges]

    for stat in (Quantity("stat", name) for name in compiled.stats):
        assert {stat} <= asked_for(build, stat, monkeypatch) <= reachable([stat], reads)


@pytest.mark.parametrize("seed", range(12))
def test_with_picks_gear_and_cards(seed, monkeypatch):
    rng = random.Random(seed)
    path, choices = random_start(rng)
    choices |= {"abilities": ABILITIES, "gear": ITEMS, "traits": CARDS}
    assert_graph_covers_evaluation(
        rpglab.load(choosy_game(seed)).build(path, check=False, **choices), monkeypatch
    )


@pytest.mark.parametrize("seed", range(12))
def test_with_classes_that_interact(seed, monkeypatch):
    assert_graph_covers_evaluation(random_game(seed).build("a 1 / b 2 / c 1 / d 1", check=False), monkeypatch)
