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
    # Its plot, which stands for the panel in a stored notebook.
    image: Widget

    def __init__(self, session: Session) -> None:
        self.session = session
        self.notice = Notice()

    def trial(self, rules: Ruleset) -> None:
        """Raise if the panel could not show these rules."""

    def show(self) -> None:
        """Bring the widgets up to date with the session."""
        raise NotImplementedError

    def still(self) -> bytes:
        """The plot as a PNG, which is empty if there is none."""
        return bytes(self.image.value)

    def current_build(self) -> Build | None:
        """The character, in a panel that has one."""
        return None


class Editor(ui.VBox):  # type: ignore[misc]
    """One panel, or several as tabs. The next cell can read `rules` and `build`.

    `studio` and the other functions of `rpglab.widgets` make it.
    """

    def __init__(
        self,
        session: Session,
        panels: Mapping[str, Callable[[Session], Panel]],
        *,
        edits: bool = True,
        opens: bool = False,
    ) -> None:
        """Each panel is made when it is first opened. `edits` adds the toolbar, and `opens` its Open button."""
        super().__init__()
        self._session = session
        self._makers = panels
        # In the order in which they were last open.
        self._panels: dict[str, Panel] = {}
        self._opened: Ruleset | None = None
        self._notice = Notice()
        self._body = box("body")
        self._toolbar = Toolbar(session, self._notice, opens=opens) if edits else None
        tabs = styled(ui.ToggleButtons(options=list(panels)), "tabs")
        self._tabs = self._notice.on(tabs, lambda _: self._show())

        css = files("rpglab.widgets").joinpath("style.css").read_text(encoding="utf-8")
        children = [html("hidden", f"<style>{css}</style>")]
        if self._toolbar:
            children.append(self._toolbar.widget)
        children.append(self._notice.widget)
        if len(panels) > 1:
            children.append(self._tabs)
        self.children = [*children, self._body]
        # The last two keep MathJax from typesetting the dollar signs in users' words.
        for name in ("rl-editor", "tex2jax_ignore", "mathjax_ignore"):
            self.add_class(name)

        session.watchers.append(self._show)
        session.trial = lambda rules: self._open_panel().trial(rules)
        with self._notice.guard():
            self._show()

    @property
    def rules(self) -> Ruleset:
        """The ruleset as it stands in the editor, with every edit that was accepted, whether saved or not.

        It is an ordinary ruleset that later edits do not change, so read `rules` again after them.

        Example:
            >>> import rpglab
            >>> editor = rpglab.widgets.class_editor({"stats": {"hp": "10 + 4 * level"}})
            >>> editor.rules.build(level=2).value("hp")
            18
        """
        return self._session.rules

    @property
    def build(self) -> Build:
        """The character in the Builds or Traits panel, whichever was open last, under the edited rules.

        It may break those rules, and then lists its `problems`.

        Raises:
            Error: If neither panel has been open, or the character has something that the rules no longer have,
                such as a deleted class.

        Example:
            >>> import rpglab
            >>> rules = rpglab.load({"classes": {"knight": {}, "mage": {}}})
            >>> rpglab.widgets.build_editor(rules.build("mage 2")).build.classes
            {'mage': 2}
        """
        for panel in reversed(self._panels.values()):
            if build := panel.current_build():
                return build
        raise Error("There is no build here yet. Make one in `build_editor`, `trait_editor` or their tabs.")

    def _open_panel(self) -> Panel:
        """The chosen tab's panel, which becomes the last one open."""
        title = self._tabs.value
        panel = self._panels.pop(title) if title in self._panels else self._makers[title](self._session)
        self._panels[title] = panel
        return panel

    def _show(self) -> None:
        session = self._session
        self._notice.say()
        if session.opened is not self._opened and len(self._makers) > 1:
            self._opened = session.opened
            spec = compiled_of(session.opened).spec
            self._tabs.value = "Traits" if spec.traits and not spec.classes else "Classes"
        for widget in (self._tabs, self._body):
            reveal(widget, not session.is_blank)
        try:
            if not session.is_blank:
                panel = self._open_panel()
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
        png = self._open_panel().still() if self._panels else b""
        if not png:
            return data
        return data | {"image/png": base64.b64encode(png).decode()}, {"image/png": {"width": WIDTH}}
