"""A workbench for balancing role-playing games."""

from rpglab.analysis.changes.diff import diff
from rpglab.analysis.changes.patch_notes import patch_notes
from rpglab.analysis.compare import compare
from rpglab.analysis.deck import best_hands, cheapest_hand, lint_deck, price_traits
from rpglab.analysis.features import features
from rpglab.analysis.findings.collecting import findings
from rpglab.analysis.goals.checking import check
from rpglab.analysis.odds import odds_table
from rpglab.analysis.search.frontier import best, frontier
from rpglab.analysis.search.splits import splits
from rpglab.analysis.tuning.grid_search import tune
from rpglab.analysis.worth import stat_worth
from rpglab.combat.duel import Duel, duel, duel_matrix
from rpglab.dice import Distribution
from rpglab.engine import Build, Draft, Explanation, Ruleset, Sheet, load
from rpglab.errors import Error, RulesetWarning
from rpglab.exchange.export import export
from rpglab.exchange.spreadsheets.importing import import_table
from rpglab.formula.attacks import Attack, save_damage, turn_damage
from rpglab.formula.roll import roll
from rpglab.party.party import Party

__all__ = [
    "Attack",
    "Build",
    "Distribution",
    "Draft",
    "Duel",
    "Error",
    "Explanation",
    "Party",
    "Ruleset",
    "RulesetWarning",
    "Sheet",
    "best",
    "best_hands",
    "cheapest_hand",
    "check",
    "compare",
    "diff",
    "duel",
    "duel_matrix",
    "export",
    "features",
    "findings",
    "frontier",
    "import_table",
    "lint_deck",
    "load",
    "odds_table",
    "patch_notes",
    "price_traits",
    "roll",
    "save_damage",
    "splits",
    "stat_worth",
    "tune",
    "turn_damage",
]


def __getattr__(name: str) -> object:
    # `rpglab.plots` works without its own import, and loads matplotlib only when it is used.
    if name in ("plots", "widgets"):
        return __import__(f"rpglab.{name}", fromlist=["__all__"])
    raise AttributeError(f"module 'rpglab' has no attribute {name!r}")
