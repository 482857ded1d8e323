"""The controls that choose who fights: the party, its level, and the other side."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import partial

import ipywidgets as ui

from rpglab.engine import EntityId, bestiary_of, compiled_of, default_builds_by_entry
from rpglab.widgets.answers.fights import LineUp, encounter_titles
from rpglab.widgets.controls.basics import box, labelled, make, offer, reveal
from rpglab.widgets.controls.choosers import Chips, level_options
from rpglab.widgets.controls.notices import Dialogue
from rpglab.widgets.work.characters import has_choices, title_of
from rpglab.widgets.work.renames import RenameFollower
from rpglab.widgets.work.session import Session

_USUAL_PARTY_SIZE = 4
# Stands for the character of the Builds tab, whatever that is at the time.
_CHARACTER = EntityId("builds", "")
# The choice of level that leaves each member at its own.
_OWN_LEVELS = 0


class LineUpForm:
    """Until the user chooses, it has the game's own party and its first encounter."""

    def __init__(self, session: Session, dialogue: Dialogue, on_change: Callable[[], None]) -> None:
        self._session = session
        self._on_change = on_change
        # A member of the game's own party may be a path, which is held as a build's id.
        self._party: list[EntityId] | None = None
        self._foes: list[EntityId] | None = None
        self._renames = RenameFollower()
        # Those who are not in the rules at present are kept in mind, since Undo may bring them back.
        self._present: set[EntityId] = set()
        self._members = Chips(dialogue, "Party", partial(self._add, True), partial(self._drop, True))
        self._level = dialogue.on(make(ui.Dropdown), lambda _: on_change())
        self._encounter = dialogue.on(make(ui.Dropdown), self.choose_encounter)
        self._enemies = Chips(dialogue, "Foes", partial(self._add, False), partial(self._drop, False))
        self._level_row = labelled("At level", self._level)
        self._encounter_row = labelled("Against", self._encounter)
        self.widget = box(
            "stack", self._members.widget, self._level_row, self._encounter_row, self._enemies.widget
        )

    @property
    def line_up(self) -> LineUp:
        character = self._session.step.character
        members, foes = (
            [each for each in side or () if each in self._present] for side in (self._party, self._foes)
        )
        party = tuple(character if member == _CHARACTER else member.id for member in members)
        return LineUp(party, self._level.value or None, self._encounter.value or tuple(foes))

    def _side(self, is_party: bool) -> list[EntityId]:
        side = self._party if is_party else self._foes
        assert side is not None
        return side

    def _add(self, is_party: bool, fighter: EntityId) -> None:
        self._side(is_party).append(fighter)
        if is_party and fighter == _CHARACTER:
            self._offer_levels(self._session.build.level)
        self._on_change()

    def _drop(self, is_party: bool, fighter: EntityId) -> None:
        self._side(is_party).remove(fighter)
        self._on_change()

    def choose_encounter(self, name: str | None) -> None:
        """The party goes to the level that the encounter is meant for."""
        self._encounter.value = name
        self._offer_levels(self._meant_level() or self._level.value)
        self._on_change()

    def forget(self) -> None:
        self._party = self._foes = None
        self._renames = RenameFollower()
        offer(self._level, [])
        offer(self._encounter, [])

    def _meant_level(self) -> int | None:
        entry = compiled_of(self._session.rules).spec.encounters.get(self._encounter.value)
        return entry.level if entry else None

    def _offer_levels(self, level: int | None) -> None:
        top = compiled_of(self._session.rules).classes.top_level()
        are_all_classes = all(member.section == "classes" for member in self._party or ())
        own = [] if are_all_classes else [("Each one's own", _OWN_LEVELS)]
        offer(self._level, [*own, *level_options(top)], level)

    def _usual_party(self) -> list[EntityId]:
        rules = self._session.rules
        compiled = compiled_of(rules)
        index = compiled.names.index
        party = []
        for text in compiled.fights.entry.party:
            lone_class = index["classes"].get(text)
            if lone_class:
                party.append(EntityId("classes", lone_class))
            else:
                party.append(EntityId("builds", index["builds"].get(text) or text))
        if party:
            return party
        size = _USUAL_PARTY_SIZE if rules.enemies and rules.classes else 1
        return list(default_builds_by_entry(rules))[:size]

    def _fighters(self) -> dict[EntityId, str]:
        """Each class and named build, with its name."""
        compiled = compiled_of(self._session.rules)
        entries = [
            *(EntityId("classes", name) for name in compiled.classes.roots),
            *(EntityId("builds", name) for name in compiled.spec.builds),
        ]
        return {entry: compiled.names.of(*entry) for entry in entries}

    def show(self, *, has_level: bool, has_foes: bool) -> None:
        """What makes no difference to the page in view is hidden."""
        rules = self._session.rules
        compiled = compiled_of(rules)
        bestiary = bestiary_of(compiled)
        fighters = self._fighters()
        foes = {EntityId("enemies", name): bestiary.name_of(name) for name in bestiary.ids}
        # A game that was imported from enemies alone has each of them as a build too.
        taken = set(foes.values())
        foes |= {entry: name for entry, name in fighters.items() if name not in taken}
        paths = {member: member.id for member in self._usual_party() if member not in fighters}
        character = self._session.step.character
        own = {_CHARACTER: f"{title_of(rules, character)}, from Builds"} if has_choices(character) else {}
        members = own | fighters | paths

        is_first = self._party is None
        follow = self._renames.catch_up(rules)
        if self._party is None or self._foes is None:
            self._party = self._usual_party()
            self._foes = [foe for foe in foes if foe not in self._party][:1]
        else:
            self._party, self._foes = (
                [EntityId(each.section, follow(*each)) for each in side] for side in (self._party, self._foes)
            )
        self._present = {*members, *foes}

        encounters = [(title, name) for name, title in encounter_titles(rules).items()]
        wanted = self._encounter.value
        if is_first:
            wanted = next(iter(rules.encounters), None)
        elif wanted:
            wanted = follow("encounters", wanted)
        offer(self._encounter, [*encounters, ("Foes of my choice", None)], wanted)
        reveal(self._encounter_row, encounters and has_foes)
        reveal(self._level_row, has_level and compiled.classes.top_level() > 1)
        self._offer_levels(self._meant_level() if is_first else self._level.value)
        for chips, side, known in ((self._members, self._party, members), (self._enemies, self._foes, foes)):
            held = [
                (known[fighter], fighter, count)
                for fighter, count in Counter(side).items()
                if fighter in known
            ]
            chips.show(held, [(name, fighter) for fighter, name in known.items()])
        reveal(self._enemies.widget, has_foes and self._encounter.value is None)
