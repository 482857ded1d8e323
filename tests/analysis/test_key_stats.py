"""Which stats the report draws and the studio first plots."""

import rpglab
from rpglab.analysis import key_stats
from rpglab.analysis.key_stats import report_stats, studio_stats


def game(**stats):
    classes = {"guard": {"values": {"might": 3}}, "scout": {"values": {"might": 1}}}
    return rpglab.load({"settings": {"max_level": 3}, "stats": stats, "classes": classes})


def test_the_report_draws_what_goals_read_and_what_tells_builds_apart(skirmish):
    rules = skirmish.edit({"stats.flat": 3, "stats.age": "level"})
    assert report_stats(rules, 8) == ["hp", "vit", "age"]


def test_the_studio_plots_health_and_then_what_classes_feed_unless_builds_are_alike():
    rules = game(age="level", reach="hp + 1", hit="class.might", hp={"formula": "hit * 2", "binds": "health"})
    assert studio_stats(rules, 4) == ["hp", "hit", "reach", "age"]


def test_the_studio_prefers_a_stat_that_formulas_read_to_one_whose_name_they_only_contain():
    rules = game(might="hit + 1", reach="hit + 2", hit="class.might", age="reach * 0")
    assert studio_stats(rules, 3) == ["hit", "reach", "might"]


def test_the_studio_passes_over_a_stat_that_cannot_be_worked_out():
    rules = game(odd="class.might / (level - 2)", hit="class.might")
    assert studio_stats(rules, 3) == ["hit"]
    assert studio_stats(game(odd="class.might / (level - 2)"), 3) == ["odd"]


def test_the_studio_works_out_no_more_stats_than_it_needs(monkeypatch):
    asked, reported = [], key_stats.reported

    def spy(evaluator, query):
        asked.append(query.name)
        return reported(evaluator, query)

    monkeypatch.setattr(key_stats, "reported", spy)
    assert studio_stats(game(slow="level", hit="class.might"), 1) == ["hit"]
    assert asked == ["hit"]
