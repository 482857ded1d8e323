"""How characters fight."""

from __future__ import annotations

from typing import Annotated, Literal

from rpglab.schema.models.fields import (
    AbilityId,
    Condition,
    FormulaText,
    Id,
    Keyword,
    Model,
    OwnKey,
    StatKey,
    Words,
)
from rpglab.schema.models.moves import Tactics
from rpglab.schema.models.references import Form, RefersTo


class Combat(Model):
    """How fights go. Each formula is read for one fighter, and reads the other as `foe.<name>`."""

    description: Words = ""
    health: FormulaText | None = None
    """The damage that fells a fighter. By default the stat that binds health."""
    damage: FormulaText | None = None
    """What the plain attack deals. By default the bound attack less the foe's bound defence; after a `contest`, 1."""
    stats: dict[StatKey, FormulaText] = {}
    """Bases that a fighter has while it faces a foe, as in `target_ac: foe.ac`."""
    contest: FormulaText | None = None
    """An action or a roll. Both roll it each round, and only the higher total deals damage."""
    condition: Annotated[Id, RefersTo("conditions")] | None = None
    """Each point of damage is one more of this condition, with all that it does to later rounds."""
    shield: FormulaText | None = None
    """Damage that is absorbed before any health is lost. It is whole at the start of each fight."""
    types: dict[OwnKey, FormulaText] = {}
    """For each type of damage, the share that gets through, as in `fire: foe.fire_taken`."""
    type: FormulaText | None = None
    """The plain attack's type of damage, or a formula that gives it."""
    initiative: FormulaText | None = None
    """A number or a roll. The highest goes first, and ties take a random order."""
    initiative_each_round: bool = False
    """Roll initiative anew in each round."""
    tiers: dict[StatKey, FormulaText] = {}
    """The pools that can pay for a move with a `tier`, such as spell slots, each with how high it is."""
    concentration: Condition | None = None
    """Whether a fighter keeps up its sustained move when it takes `damage_just_taken`. It may be a roll."""
    common: tuple[AbilityId, ...] = ()
    """Abilities whose moves everyone has, such as defending."""
    tactics: Tactics | None = None
    """For every fighter, as far as its class, its build and the call do not say otherwise."""
    target: dict[StatKey, FormulaText] = {}
    """The stats of the foe that a `day` faces. Otherwise that is a character of the same level with no class."""
    experience: Annotated[Literal["shared", "each"], Keyword] = "shared"
    """Whether a party divides what its enemies give, or each member gets it all."""
    party: tuple[Annotated[Words, RefersTo(None, Form.BUILD)], ...] = ()
    """The party that fights where none is named: classes, paths or named builds."""
    needs_no_move: tuple[Annotated[Id, RefersTo("abilities", Form.ID_OR_TAG)], ...] = ()
    """Abilities, by id, tag or list, that count in some other way or not at all. No result lists them as left out."""
