"""What every panel has."""

from __future__ import annotations

from rpglab.engine import EntityId, Ruleset
from rpglab.widgets.controls.basics import Widget
from rpglab.widgets.controls.notices import Dialogue
from rpglab.widgets.work.session import Session


class Panel:
    """A view of the session. It is brought up to date only while it is open."""

    widget: Widget
    # Its plot, which stands for the panel in a stored notebook.
    image: Widget
    shows_character = False

    def __init__(self, session: Session, dialogue: Dialogue) -> None:
        self.session = session
        self.dialogue = dialogue

    def trial(self, rules: Ruleset) -> None:
        """Raise if the panel could not show these rules."""

    def show(self) -> None:
        """Bring the widgets up to date with the session."""
        raise NotImplementedError

    def choose(self, entry: EntityId) -> None:
        """Turn to an entry of the rules, the next time that it is shown."""

    def leave(self) -> None:
        """Another panel has come into view."""

    def still(self) -> bytes:
        """The plot as a PNG, which is empty if there is none."""
        return bytes(self.image.value)
