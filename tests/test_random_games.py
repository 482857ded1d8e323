"""Every analysis, plot, report and panel, over games of every shape. Nothing but an `rpglab.Error` may come out."""

import inspect
import os
import random
from contextlib import suppress
from functools import cache, cached_property

import ipywidgets as ui
import pytest
from matplotlib.figure import Figure
from user import User
from varied_games import SHAPES, varied_game

import rpglab
from rpglab import plots, widgets
from rpglab.analysis.strongest import searching, strongest
from rpglab.plots.live import LiveCurves
from rpglab.report import pictures
from rpglab.report.page import report_html

pytestmark = pytest.mark.filterwarnings("ignore::rpglab.errors.RulesetWarning")

# Set GAMES for a longer run. Drawing is slow, so fewer games are drawn: at least one of each shape.
SEEDS = range(int(os.environ.get("GAMES", "18")))
DRAWN_SEEDS = SEEDS[: len(SEEDS) // 3]
# These take dice or files, and no ruleset to analyse.
TAKE_NO_RULESET = {"import_table", "preview_import", "roll", "save_damage", "turn_damage"}
TABS = ["Classes", "Builds", "Traits", "Dice"]


class Game:
    """A seed's ruleset, with what the analyses need besides."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.seed = seed
        self.data = varied_game(seed)
        self.rules = rpglab.load(self.data)
        self.stat = "hp" if self.rules.stats else "level"
        self.other_stat = rng.choice(self.rules.stats[-3:] or ["level"])
        self.action = next(iter(self.data.get("actions", ["nothing"])))
        # Half of the games are asked about one level, which need not be the top one.
        self.level = rng.choice([None, rng.randint(1, self.data["settings"]["max_level"])])
        self.search = {"level": self.level, "max_classes": rng.choice([None, None, 1, 2])}
        self.where = rng.choice([None, None, f"{self.stat} > 15"])
        self._answers = {}

    @cached_property
    def edited(self):
        """The same game with other numbers, and perhaps other parts. For some seeds it is another game."""
        if self.seed % 5 == 4:
            return rpglab.load(varied_game(self.seed + 1 + self.seed % 12))
        edits = [
            {},
            {"settings.max_level": self.data["settings"]["max_level"] + 1},
            {"stats.luck": "level"},
            {"goals.new": "level < 2"},
            {"classes.newcomer": {}},
            *({f"classes.{name}.requires": "level >= 2"} for name in self.rules.classes[:2]),
        ]
        edit = random.Random(self.seed).choice(edits)
        with suppress(rpglab.Error):
            return self.rules.edit(edit | {"knobs.grit": 4})
        return self.rules.edit({"knobs.grit": 4})

    def answer(self, analysis):
        if analysis not in self._answers:
            self._answers[analysis] = ANALYSES[analysis](self)
        return self._answers[analysis]


def ends_of(game):
    fighters = game.rules.default_builds()
    return fighters[0], fighters[-1]


def with_shop(game):
    """The game with a price for each of its items, and with some more of them."""
    rng = random.Random(game.seed)
    edits = {("items", name, "price"): rng.randint(0, 9) for name in game.data.get("items", ())}
    for number in range(8 if game.rules.stats else 0):
        bonuses = [{"stat": stat, "add": rng.randint(-1, 5)} for stat in (game.stat, game.other_stat)]
        edits["items", f"ware{number}"] = {"price": rng.randint(0, 9), "slot": "hand", "modifiers": bonuses}
    return game.rules.edit(edits)


ANALYSES = {
    "best": lambda game: rpglab.best(game.rules, game.other_stat, where=game.where, **game.search),
    "best_hands": lambda game: rpglab.best_hands(game.rules),
    "cheapest_hand": lambda game: rpglab.cheapest_hand(game.rules, game.action, 2),
    "check": lambda game: rpglab.check(game.rules),
    "compare": lambda game: rpglab.compare(game.rules),
    "day": lambda game: rpglab.day(game.rules, fights=2, rounds=2),
    "encounter": lambda game: rpglab.encounter(*ends_of(game), runs=20, max_rounds=30),
    "encounter_table": lambda game: rpglab.encounter_table(
        ends_of(game)[0], {"last": ends_of(game)[1]}, levels=game.level or 1, runs=20, max_rounds=30
    ),
    "move_table": lambda game: rpglab.move_table(*ends_of(game)),
    "diff": lambda game: rpglab.diff(game.rules, game.edited),
    "duel": lambda game: rpglab.duel(*ends_of(game), max_rounds=30),
    "duel_matrix": lambda game: rpglab.duel_matrix(game.rules, level=game.level, max_rounds=30),
    "features": lambda game: rpglab.features(game.rules),
    "findings": lambda game: rpglab.findings(game.rules, **game.search),
    "frontier": lambda game: rpglab.frontier(game.rules, [game.stat, game.other_stat], **game.search),
    "lint_deck": lambda game: rpglab.lint_deck(game.rules),
    "odds_table": lambda game: rpglab.odds_table(game.rules),
    "patch_notes": lambda game: rpglab.patch_notes(game.edited, game.rules),
    "price_items": lambda game: rpglab.price_items(with_shop(game), level=game.level),
    "price_traits": lambda game: rpglab.price_traits(game.rules),
    "splits": lambda game: rpglab.splits(game.rules, **game.search),
    "stat_worth": lambda game: rpglab.stat_worth(game.rules, level=game.level),
    "combos": lambda game: rpglab.combos(game.rules),
    "guide": lambda game: rpglab.guide(ends_of(game)[1], [game.other_stat]),
    "review": lambda game: rpglab.review(game.rules, (game.rules.classes or ["nobody"])[-1]),
    "standings": lambda game: rpglab.standings(game.rules),
    "strongest": lambda game: rpglab.strongest(game.rules, game.other_stat, where=game.where, **game.search),
    "safe_range": lambda game: rpglab.safe_range(game.rules, "grit"),
    "tune": lambda game: rpglab.tune(game.rules, {"grit": [2, 4]}),
}
PLOTS = {
    "cases": lambda game, ax: plots.cases(rpglab.check(game.rules, cases=True), ax=ax),
    "safe_ranges": lambda game, ax: plots.safe_ranges(game.answer("safe_range"), ax=ax),
    "changes": lambda game, ax: plots.changes(game.answer("diff"), ax=ax),
    "curves": lambda game, ax: plots.curves(game.answer("compare"), game.other_stat, ax=ax),
    "day": lambda game, ax: plots.day(game.answer("day"), ax=ax),
    "encounters": lambda game, ax: plots.encounters(game.answer("encounter_table"), ax=ax),
    "distributions": lambda game, ax: plots.distributions(
        {build.name: build.roll(game.action) for build in game.rules.default_builds()}, ax=ax
    ),
    "frontier": lambda game, ax: plots.frontier(game.answer("frontier"), game.stat, game.other_stat, ax=ax),
    "heat_map": lambda game, ax: plots.heat_map(
        game.answer("duel_matrix"), x="foe", y="build", value="win", ax=ax
    ),
    "odds": lambda game, ax: plots.odds(game.answer("odds_table"), ax=ax),
    "prices": lambda game, ax: plots.prices(game.answer("price_traits"), ax=ax),
    "rounds": lambda game, ax: plots.rounds(game.answer("duel"), ax=ax),
    "standings": lambda game, ax: plots.standings(game.answer("standings"), ax=ax),
    "against_others": lambda game, ax: plots.against_others(
        game.answer("compare"), game.other_stat, game.answer("compare")["build"][0], ax=ax
    ),
    "small_multiples": lambda game, ax: plots.small_multiples(game.answer("compare"), game.other_stat, ax=ax),
    "timeline": lambda game, ax: plots.timeline(game.answer("features"), ax=ax),
}


# A third of the games have cards, and every other analysis has something to say about more than that.
NEED_CARDS = {"best_hands", "cheapest_hand", "combos", "lint_deck", "price_traits"}
game_of = cache(Game)


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    """How good a build is does not matter here. Small games are still listed, and the others searched."""
    monkeypatch.setattr(strongest, "MAX_LISTED", 1_000)
    monkeypatch.setattr(strongest, "_WORK_OF_A_SEARCH", 300)
    monkeypatch.setattr(searching, "_PATIENCE", 1)


def answers(ask, seeds):
    """What is not refused. Any other exception fails the test, and says in which game."""
    found = []
    for seed in seeds:
        game = game_of(seed)
        try:
            found.append(ask(game))
        except rpglab.Error:
            continue
        except Exception as crash:
            crash.add_note(f"In varied_game({seed}).")
            raise
    return found


def test_every_public_function_is_covered():
    functions = {name for name in rpglab.__all__ if inspect.isfunction(getattr(rpglab, name))}
    assert functions == {*ANALYSES, "load", "export", "write_report", *TAKE_NO_RULESET}
    assert set(plots.__all__) == set(PLOTS)
    assert len(DRAWN_SEEDS) >= len(SHAPES)


@pytest.mark.parametrize("analysis", ANALYSES)
def test_an_analysis_answers_or_refuses(analysis):
    fair_share = 1 / 6 if analysis in NEED_CARDS else 1 / 3
    assert len(answers(lambda game: game.answer(analysis), SEEDS)) >= fair_share * len(SEEDS)


def test_results_can_be_exported(tmp_path):
    for analysis in ANALYSES.keys() - {"cheapest_hand", "duel", "patch_notes", "review"}:
        tables = answers(lambda game, analysis=analysis: game.answer(analysis), DRAWN_SEEDS)
        for table in tables:
            assert rpglab.export(table, tmp_path / "table.csv").stat().st_size


@pytest.mark.parametrize("plot", PLOTS)
def test_a_plot_is_drawn_or_refused(plot):
    def draw(game):
        figure = Figure()
        PLOTS[plot](game, figure.add_subplot())
        figure.draw_without_rendering()

    assert len(answers(draw, DRAWN_SEEDS)) >= len(DRAWN_SEEDS) / 6


@pytest.mark.parametrize("seed", DRAWN_SEEDS)
def test_the_report_is_never_refused(seed, monkeypatch, tmp_path):
    def plotted_but_not_painted(drawing):
        drawing.draw(ax=Figure(figsize=(drawing.width, drawing.height)).add_subplot())
        return pictures.Painted("", 1, 1)

    monkeypatch.setattr(pictures, "_painted", plotted_but_not_painted)
    # The plots and the search have their own turns above, so a little of each does here.
    monkeypatch.setattr("rpglab.report.curves._MOST_STATS", 2)
    monkeypatch.setattr("rpglab.report.best_builds._MOST_AIMS", 1)
    game = game_of(seed)
    if seed % 2:
        assert "<h2>Goals</h2>" in rpglab.write_report(game.rules, tmp_path / "page.html").read_text("utf-8")
    else:
        assert "<h2>What changed</h2>" in report_html(game.rules, game.edited)


@pytest.mark.parametrize("seed", DRAWN_SEEDS)
def test_the_studio_opens_every_tab(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(LiveCurves, "draw", lambda *_, **__: b"")
    try:
        user = User(widgets.studio(game_of(seed).rules))
        for tab in TABS:
            user.part("tabs").choose(tab)
    finally:
        ui.Widget.close_all()
