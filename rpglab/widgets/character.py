"""What the Builds and Traits panels share: a character that is made again whenever the rules change."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import ipywidgets as ui

from rpglab.engine import Build, Ruleset, build_from, compiled_of, resolved_of, state_of
from rpglab.errors import BuildError, Error
from rpglab.widgets.controls import Menu, Notice, Options, labelled, offer, reveal
from rpglab.widgets.panel import Panel
from rpglab.widgets.session import Session


def under_rules(build: Build, rules: Ruleset) -> Build:
    """The same choices under other rules. They may now break some, and then the build lists its problems."""
    return build if build.rules is rules else build_from(rules, state_of(build).character)


class OriginRow:
    """The list from which a character's people or estate is chosen."""

    def __init__(self, panel: CharacterPanel, key: str) -> None:
        self._panel = panel
        self._section = f"{key}s"
        self._list = panel.notice.on(ui.Dropdown(), lambda name: panel.change(**{key: name}))
        self.widget = labelled(key.title(), self._list)

    def show(self, build: Build) -> None:
        options = self._panel.named(self._section, getattr(compiled_of(build).spec, self._section))
        held = resolved_of(build).held(self._section)
        offer(self._list, [("None", None), *options], held[0] if held else None)
        reveal(self.widget, options)


class CharacterPanel(Panel):
    """A panel with one character, whose choices last through edits of the rules. They are not steps to undo."""

    def __init__(self, session: Session, build: Build | None = None) -> None:
        super().__init__(session)
        self._opened = session.opened
        self._build = build or self.blank()
        self._starts = Menu(self.notice, "Start from…", self._start)
        # Why the character cannot be shown, as opposed to why a click was refused.
        self._trouble = Notice()

    def blank(self) -> Build:
        """The character to start from."""
        return self.session.rules.build(check=False)

    def current_build(self) -> Build:
        if self.session.opened is not self._opened:
            self._opened = self.session.opened
            self._build = self.blank()
            self.forget()
        try:
            self._build = under_rules(self._build, self.session.rules)
        except Error as problem:
            raise BuildError(
                f"{self._build.name} no longer fits the rules. Undo, or start again.\n{problem}"
            ) from None
        return self._build

    def forget(self) -> None:
        """Drop whatever belonged to the ruleset that was open before."""

    def named(self, section: str, ids: Iterable[str]) -> Options:
        """Entries of a section as options, labelled with their display names."""
        names = compiled_of(self.session.rules).names
        return [(names.of(section, name), name) for name in ids]

    def _start(self, name: str) -> None:
        rules = self.session.rules
        self.take(rules.build(name, check=False) if name else self.blank())

    def take(self, build: Build) -> None:
        """Make a build the panel's character."""
        build.sheet()  # A character whose numbers cannot be worked out is refused, and the last one stays.
        self._build = build
        self.show()

    def change(self, **choices: Any) -> None:
        """Change the character's choices, even if it then breaks a rule."""
        self.take(self.current_build().change(check=False, **choices))

    def show(self) -> None:
        builds = compiled_of(self.session.rules).spec.builds
        self._starts.show([("Nothing", ""), *self.named("builds", builds)])
        with self._trouble.guard():
            self.show_build(self.current_build())

    def show_build(self, build: Build) -> None:
        """Bring the widgets up to date with the character."""
        raise NotImplementedError
