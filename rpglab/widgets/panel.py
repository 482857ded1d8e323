"""What every panel has, and the widget that holds one or several of them in a cell."""

from __future__ import annotations

import base64
from collections.abc import Callable, Mapping
from importlib.resources import files
from typing import Any

import ipywidgets as ui

from rpglab.engine import Build, Ruleset, compiled_of
from rpglab.errors import Error
from rpglab.plots.live import WIDTH
from rpglab.widgets.controls import Notice, Widget, box, html, reveal, styled
from rpglab.widgets.session import Session
from rpglab.widgets.toolbar import Toolbar


class Panel:
    """A view of the session. It is brought up to date only while it is open."""

    widget: Widget
    image: Widget

    def __init__(self, session: Session) -> None:
        self.session, self.notice = session, Notice()

    def trial(self, rules: Ruleset) -> None:
        """Raise if the panel could not show these rules."""

    def show(self) -> None:
        raise NotImplementedError

    def still(self) -> bytes:
        return bytes(self.image.value)

    def current_build(self) -> Build | None:
        return None


class Editor(ui.VBox):  # type: ignore[misc]
    """One panel, or several as tabs. The next cell can read `rules` and `build`."""

    def __init__(
        self,
        session: Session,
        panels: Mapping[str, Callable[[Session], Panel]],
        *,
        edits: bool = True,
        opens: bool = False,
    ) -> None:
        super().__init__()
        self._session, self._makers = session, panels
        # In the order in which they were last open.
        self._panels: dict[str, Panel] = {}
        self._notice, self._body = Notice(), box("body")
        self._toolbar = Toolbar(session, self._notice, opens=opens) if edits else None
        self._tabs = self._notice.on(styled(ui.ToggleButtons(options=list(panels)), "tabs"), self._turn)
        self._opened: Ruleset | None = None
        css = files("rpglab.widgets").joinpath("style.css").read_text(encoding="utf-8")
        self.children = [
            html("hidden", f"<style>{css}</style>"),
            *([self._toolbar.widget] if self._toolbar else []),
            self._notice.widget,
            *[self._tabs] * (len(panels) > 1),
            self._body,
        ]
        for name in ("rl-editor", "tex2jax_ignore", "mathjax_ignore"):
            self.add_class(name)
        session.watchers.append(self._show)
        session.trial = lambda rules: self._open().trial(rules)
        with self._notice.guard():
            self._show()

    @property
    def rules(self) -> Ruleset:
        """The ruleset, with every edit that was accepted."""
        return self._session.rules

    @property
    def build(self) -> Build:
        """The character in the Builds or Traits panel, whichever was open last."""
        for panel in reversed(self._panels.values()):
            if build := panel.current_build():
                return build
        raise Error("There is no build here yet. Make one in `build_editor`, `trait_editor` or their tabs.")

    def _turn(self, _: str) -> None:
        self._show()

    def _open(self) -> Panel:
        title = self._tabs.value
        panel = self._panels.pop(title) if title in self._panels else self._makers[title](self._session)
        self._panels[title] = panel
        return panel

    def _show(self) -> None:
        session = self._session
        self._notice.say()
        if session.opened is not self._opened and len(self._makers) > 1:
            self._opened, rules = session.opened, compiled_of(session.opened).spec
            self._tabs.value = "Traits" if rules.traits and not rules.classes else "Classes"
        for widget in (self._tabs, self._body):
            reveal(widget, not session.is_blank)
        try:
            if not session.is_blank:
                panel = self._open()
                self._body.children = [panel.widget]
                panel.show()
        finally:
            if self._toolbar:
                self._toolbar.show()

    def __repr__(self) -> str:
        return f"<{', '.join(self._makers)}: run this cell to edit {self.rules.name}>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """The live widget, and a still for readers who run nothing."""
        data = super()._repr_mimebundle_(**options)
        if not self._panels or not (png := self._open().still()):
            return data
        return data | {"image/png": base64.b64encode(png).decode()}, {"image/png": {"width": WIDTH}}
