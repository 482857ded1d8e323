"""The public panels. Where one takes a ruleset, it also takes whatever `rpglab.load` does."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from rpglab.engine import Build, Ruleset, compiled_of, load
from rpglab.errors import DiceError
from rpglab.schema.readers.layers import RulesetSource
from rpglab.widgets.editor import Editor
from rpglab.widgets.panels.balance.panel import BalancePanel
from rpglab.widgets.panels.builds import BuildPanel
from rpglab.widgets.panels.charts import stats_named
from rpglab.widgets.panels.classes import ClassPanel
from rpglab.widgets.panels.dice import EXAMPLES, MOST_ROLLS, DicePanel
from rpglab.widgets.panels.fights import FightPanel
from rpglab.widgets.panels.traits import TraitPanel
from rpglab.widgets.work.characters import character_of
from rpglab.widgets.work.session import Session


def _loaded(rules: Ruleset | RulesetSource) -> Ruleset:
    return rules if isinstance(rules, Ruleset) else load(rules)


def _session_of(rules: Ruleset | Build | RulesetSource) -> Session:
    return Session(rules.rules, character_of(rules)) if isinstance(rules, Build) else Session(_loaded(rules))


def class_editor(rules: Ruleset | RulesetSource, *, columns: str | Sequence[str] | None = None) -> Editor:
    """A panel that edits classes and the other rules, beside the curves that each edit moves.

    Args:
        rules: A ruleset, or anything that `rpglab.load` takes. It never changes.
        columns: The stat to plot, or a list of up to three. By default the panel chooses stats in which the
            classes differ.

    Returns:
        A widget, which shows when it is the last line of a cell. Its `.rules` is the edited ruleset.

    Raises:
        Error: If the ruleset is faulty, or `columns` is not one to three of its stats.

    Example:
        >>> import rpglab
        >>> game = {"stats": {"hp": "level * class.grit"}, "classes": {"knight": {"values": {"grit": 6}}}}
        >>> editor = rpglab.widgets.class_editor(game, columns="hp")
        >>> editor.rules.build("knight 3").value("hp")
        18
    """
    session = _session_of(rules)
    panel = partial(ClassPanel, columns=stats_named(session.rules, columns))
    return Editor(session, {"Classes": panel})


def build_editor(rules: Ruleset | Build | RulesetSource) -> Editor:
    """A panel that makes a character level by level, beside its sheet and its curves.

    Args:
        rules: A build to start from. To start from nothing, give a ruleset, or anything that `rpglab.load` takes.

    Returns:
        A widget, which shows when it is the last line of a cell. Its `.build` is the character, and its
        `.rules` is the ruleset with any builds that were kept in it.

    Raises:
        Error: If the ruleset is faulty.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({"stats": {"hp": "10 + 4 * level"}, "classes": {"knight": {}}})
        >>> editor = rpglab.widgets.build_editor(rules.build("knight 3"))
        >>> editor.build.value("hp")
        22
    """
    return Editor(_session_of(rules), {"Builds": BuildPanel})


def trait_editor(rules: Ruleset | Build | RulesetSource) -> Editor:
    """A panel that takes trait cards against a budget and edits them, beside the odds that they give.

    Args:
        rules: A build to start from. To start with no cards, give a ruleset, or anything that `rpglab.load` takes.
            A game that requires a class then starts from its first default build.

    Returns:
        A widget, which shows when it is the last line of a cell. Its `.build` is the character with the cards
        taken, and its `.rules` is the edited ruleset.

    Raises:
        Error: If the ruleset is faulty.

    Example:
        >>> import rpglab
        >>> strong = {"cost": 3, "modifiers": [{"stat": "might", "add": 1}]}
        >>> rules = rpglab.load({"stats": {"might": {"default": 2}}, "traits": {"strong": strong}})
        >>> editor = rpglab.widgets.trait_editor(rules.build(traits=["strong"]))
        >>> editor.build.value("might")
        3
    """
    if not isinstance(rules, Build):
        rules = _loaded(rules)
        if compiled_of(rules).spec.class_rules.required:
            # This panel has no way to take a class.
            rules = rules.default_builds()[0]
    return Editor(_session_of(rules), {"Traits": TraitPanel})


def dice_editor(
    rules: Ruleset | RulesetSource | None = None, *, rolls: str | Sequence[str] = EXAMPLES
) -> Editor:
    """A panel that compares rolls as they are typed, in a table and two plots.

    Args:
        rules: A ruleset, or anything that `rpglab.load` takes. The rolls may read its knobs and stats, as a
            character with no choices has them. Plain dice need none.
        rolls: The roll to start with, or a list of up to 12. A faulty one shows its message in the panel.

    Returns:
        A widget, which shows when it is the last line of a cell.

    Raises:
        Error: If the ruleset is faulty, or there are more than 12 rolls.

    Example:
        >>> import rpglab
        >>> game = {"name": "Skirmish", "knobs": {"bonus": 2}}
        >>> rpglab.widgets.dice_editor(game, rolls=["2d6 + bonus", "1d12 + bonus"])
        <Dice: run this cell to edit Skirmish>
    """
    texts = [rolls] if isinstance(rolls, str) else [str(roll) for roll in rolls]
    if len(texts) > MOST_ROLLS:
        raise DiceError(
            f"The panel compares up to {MOST_ROLLS} rolls, not {len(texts)}. Use `plots.distributions`."
        )
    session = _session_of({} if rules is None else rules)
    return Editor(session, {"Dice": partial(DicePanel, rolls=texts)}, edits=False)


def studio(rules: Ruleset | RulesetSource | None = None) -> Editor:
    """The Classes, Builds, Traits, Dice, Balance and Fights panels, as tabs over one edited ruleset.

    Args:
        rules: A ruleset, or anything that `rpglab.load` takes. It never changes. By default the studio asks which
            to open.

    Returns:
        A widget, which shows when it is the last line of a cell. Its `.rules` is the edited ruleset, and its
        `.build` is the character of the Builds and Traits tabs.

    Raises:
        Error: If the ruleset is faulty.

    Example:
        >>> import rpglab
        >>> studio = rpglab.widgets.studio({"name": "Skirmish", "stats": {"hp": "10 + 4 * level"}})
        >>> studio
        <Classes, Builds, Traits, Dice, Balance, Fights: run this cell to edit Skirmish>
        >>> studio.rules.build(level=3).value("hp")
        22
    """
    session = Session(None) if rules is None else _session_of(rules)
    panels = {
        "Classes": ClassPanel,
        "Builds": BuildPanel,
        "Traits": TraitPanel,
        "Dice": DicePanel,
        "Balance": BalancePanel,
        "Fights": FightPanel,
    }
    return Editor(session, panels, opens=True)
