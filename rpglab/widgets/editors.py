"""The public panels. Where one takes a ruleset, it also takes whatever `rpglab.load` does."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from rpglab.engine import Build, Ruleset, load
from rpglab.errors import DiceError
from rpglab.schema.readers.layers import RulesetSource
from rpglab.widgets.builds import BuildPanel
from rpglab.widgets.charts import stats_named
from rpglab.widgets.classes import ClassPanel
from rpglab.widgets.dice import EXAMPLES, MOST_ROLLS, DicePanel
from rpglab.widgets.panel import Editor
from rpglab.widgets.session import Session
from rpglab.widgets.traits import TraitPanel


def _session(rules: Ruleset | Build | RulesetSource) -> Session:
    return Session(
        rules.rules if isinstance(rules, Build) else rules if isinstance(rules, Ruleset) else load(rules)
    )


def class_editor(rules: Ruleset | RulesetSource, *, columns: str | Sequence[str] | None = None) -> Editor:
    """Edit classes and the other rules, and see the curves move. `columns` names up to three stats to plot."""
    session = _session(rules)
    return Editor(session, {"Classes": partial(ClassPanel, columns=stats_named(session.rules, columns))})


def build_editor(rules: Ruleset | Build | RulesetSource) -> Editor:
    """Make a character level by level, from nothing or from a build. The next cell has it as `.build`."""
    panel = partial(BuildPanel, build=rules if isinstance(rules, Build) else None)
    return Editor(_session(rules), {"Builds": panel}, edits=False)


def trait_editor(rules: Ruleset | Build | RulesetSource) -> Editor:
    """Take and edit trait cards, from nothing or from a build. The next cell has the hand as `.build`."""
    return Editor(
        _session(rules), {"Traits": partial(TraitPanel, build=rules if isinstance(rules, Build) else None)}
    )


def dice_editor(
    rules: Ruleset | RulesetSource | None = None, *, rolls: str | Sequence[str] = EXAMPLES
) -> Editor:
    """Type several rolls and compare them. With a ruleset they may read its knobs and stats."""
    texts = [rolls] if isinstance(rolls, str) else [str(roll) for roll in rolls]
    if len(texts) > MOST_ROLLS:
        raise DiceError(
            f"The panel compares up to {MOST_ROLLS} rolls, not {len(texts)}. Use `plots.distributions`."
        )
    return Editor(
        _session({} if rules is None else rules), {"Dice": partial(DicePanel, rolls=texts)}, edits=False
    )


def studio(rules: Ruleset | RulesetSource | None = None) -> Editor:
    """All four panels as tabs over one edited ruleset. With no argument, it asks which to open."""
    panels = {"Classes": ClassPanel, "Builds": BuildPanel, "Traits": TraitPanel, "Dice": DicePanel}
    return Editor(Session(None) if rules is None else _session(rules), panels, opens=True)
