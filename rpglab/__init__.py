"""A workbench for balancing role-playing games."""

# Each public name is imported on first use, so that `rpglab --help` does not wait for pandas and pydantic.
# A new one goes in two places: in the table, for Python, and among the imports, for mypy and editors.

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

_NAMES_BY_MODULE = {
    "analysis.changes.diff": ["diff"],
    "analysis.changes.patch_notes": ["patch_notes"],
    "analysis.compare": ["compare"],
    "analysis.deck": ["best_hands", "cheapest_hand", "combos", "lint_deck", "price_traits"],
    "analysis.features": ["features"],
    "analysis.findings.collecting": ["findings"],
    "analysis.goals.checking": ["check"],
    "analysis.items.prices": ["price_items"],
    "analysis.odds": ["odds_table"],
    "analysis.search.frontier": ["best", "frontier"],
    "analysis.search.splits": ["splits"],
    "analysis.strongest.guide": ["guide"],
    "analysis.strongest.strongest": ["strongest"],
    "analysis.findings.standings": ["standings"],
    "analysis.tuning.safe_ranges": ["safe_range"],
    "analysis.tuning.tuner": ["tune"],
    "analysis.worth": ["stat_worth"],
    "combat.day": ["day"],
    "combat.duel": ["Duel", "duel", "duel_matrix"],
    "combat.encounter": ["Encounter", "encounter"],
    "combat.encounter_table": ["encounter_table"],
    "combat.move_table": ["move_table"],
    "dice": ["Distribution"],
    "engine": ["Build", "Draft", "Explanation", "Ruleset", "Sheet", "load"],
    "errors": ["Error", "RulesetWarning"],
    "exchange.export": ["export"],
    "exchange.spreadsheets.importing": ["import_table", "preview_import"],
    "formula.attacks": ["Attack", "save_damage", "turn_damage"],
    "formula.roll": ["roll"],
    "party.party": ["Party"],
    "report.page": ["write_report"],
    "report.review": ["review"],
}

if TYPE_CHECKING:
    from rpglab import dice as dice
    from rpglab import errors as errors
    from rpglab import plots as plots
    from rpglab import widgets as widgets
    from rpglab.analysis.changes.diff import diff as diff
    from rpglab.analysis.changes.patch_notes import patch_notes as patch_notes
    from rpglab.analysis.compare import compare as compare
    from rpglab.analysis.deck import best_hands as best_hands
    from rpglab.analysis.deck import cheapest_hand as cheapest_hand
    from rpglab.analysis.deck import combos as combos
    from rpglab.analysis.deck import lint_deck as lint_deck
    from rpglab.analysis.deck import price_traits as price_traits
    from rpglab.analysis.features import features as features
    from rpglab.analysis.findings.collecting import findings as findings
    from rpglab.analysis.findings.standings import standings as standings
    from rpglab.analysis.goals.checking import check as check
    from rpglab.analysis.items.prices import price_items as price_items
    from rpglab.analysis.odds import odds_table as odds_table
    from rpglab.analysis.search.frontier import best as best
    from rpglab.analysis.search.frontier import frontier as frontier
    from rpglab.analysis.search.splits import splits as splits
    from rpglab.analysis.strongest.guide import guide as guide
    from rpglab.analysis.strongest.strongest import strongest as strongest
    from rpglab.analysis.tuning.safe_ranges import safe_range as safe_range
    from rpglab.analysis.tuning.tuner import tune as tune
    from rpglab.analysis.worth import stat_worth as stat_worth
    from rpglab.combat.day import day as day
    from rpglab.combat.duel import Duel as Duel
    from rpglab.combat.duel import duel as duel
    from rpglab.combat.duel import duel_matrix as duel_matrix
    from rpglab.combat.encounter import Encounter as Encounter
    from rpglab.combat.encounter import encounter as encounter
    from rpglab.combat.encounter_table import encounter_table as encounter_table
    from rpglab.combat.move_table import move_table as move_table
    from rpglab.dice import Distribution as Distribution
    from rpglab.engine import Build as Build
    from rpglab.engine import Draft as Draft
    from rpglab.engine import Explanation as Explanation
    from rpglab.engine import Ruleset as Ruleset
    from rpglab.engine import Sheet as Sheet
    from rpglab.engine import load as load
    from rpglab.errors import Error as Error
    from rpglab.errors import RulesetWarning as RulesetWarning
    from rpglab.exchange.export import export as export
    from rpglab.exchange.spreadsheets.importing import import_table as import_table
    from rpglab.exchange.spreadsheets.importing import preview_import as preview_import
    from rpglab.formula.attacks import Attack as Attack
    from rpglab.formula.attacks import save_damage as save_damage
    from rpglab.formula.attacks import turn_damage as turn_damage
    from rpglab.formula.roll import roll as roll
    from rpglab.party.party import Party as Party
    from rpglab.report.page import write_report as write_report
    from rpglab.report.review import review as review
else:
    # Type checkers must not see this part, or they would accept any misspelt name.
    __all__ = sorted(name for names in _NAMES_BY_MODULE.values() for name in names)

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                # Once it is among the globals, Python finds it without asking here.
                globals()[name] = getattr(import_module(f"rpglab.{module}"), name)
                return globals()[name]
        if name.isidentifier() and not name.startswith("_") and find_spec(f"rpglab.{name}"):
            return import_module(f"rpglab.{name}")
        raise AttributeError(f"module 'rpglab' has no attribute {name!r}")

    def __dir__() -> list[str]:
        special = [name for name in globals() if name.startswith("__")]
        return [*special, *__all__, "dice", "errors", "plots", "widgets"]
