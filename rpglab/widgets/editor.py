"""The widget that holds one or several panels in a cell."""

from __future__ import annotations

import base64
from collections.abc import Callable, Mapping
from importlib.resources import files
from typing import Any

import ipywidgets as ui
from IPython.display import publish_display_data

from rpglab.engine import Build, EntityId, Ruleset, compiled_of
from rpglab.errors import Error
from rpglab.plots.live import WIDTH
from rpglab.widgets.controls.basics import box, html, make, reveal
from rpglab.widgets.controls.notices import Dialogue
from rpglab.widgets.controls.page import PageWatcher
from rpglab.widgets.panels.panel import Panel
from rpglab.widgets.slider_bands import SliderBands
from rpglab.widgets.still import AFTER_PANEL, captioned
from rpglab.widgets.toolbar import Toolbar
from rpglab.widgets.work.characters import has_choices
from rpglab.widgets.work.session import Session


class Editor(ui.VBox):  # type: ignore[misc]
    """One panel, or several as tabs. The next cell can read `rules` and `build`.

    `studio` and the other functions of `rpglab.widgets` make it.
    """

    def __init__(
        self,
        session: Session,
        panels: Mapping[str, Callable[[Session, Dialogue], Panel]],
        *,
        edits: bool = True,
        opens: bool = False,
    ) -> None:
        """Each panel is made when it is first opened. `edits` adds the toolbar, and `opens` its Open button."""
        super().__init__()
        self._session = session
        self._makers = panels
        self._panels: dict[str, Panel] = {}
        self._opened: Ruleset | None = None
        dialogue = self._dialogue = Dialogue()
        self._body = box("body")
        self._toolbar = Toolbar(session, dialogue, opens=opens) if edits else None
        self._tabs = dialogue.on(make(ui.ToggleButtons, "tabs", options=list(panels)), lambda _: self._show())
        self._watcher = PageWatcher(dialogue, session.end_gesture, session.journal.renew)

        self._bands = SliderBands(session, dialogue)
        self._in_view: Panel | None = None

        css = files("rpglab.widgets").joinpath("style.css").read_text(encoding="utf-8")
        children = [html("hidden", f"<style>{css}</style>"), self._watcher, box("hidden", self._bands.widget)]
        if self._toolbar:
            children.append(self._toolbar.widget)
        children.append(box("floating", dialogue.question, dialogue.widget))
        if self._toolbar:
            children.append(self._toolbar.unfolding)
        if len(panels) > 1:
            children.append(self._tabs)
        self.children = [*children, self._body]
        # The last two keep MathJax from typesetting the dollar signs in users' words.
        for name in ("rl-editor", "tex2jax_ignore", "mathjax_ignore"):
            self.add_class(name)

        session.watchers.append(self._show)
        session.trial = lambda rules: self._open_panel().trial(rules)
        session.remark = dialogue.add
        session.go_to = self._go_to
        session.slider_shown = self._bands.note
        with dialogue.guard():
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
        """The character of the Builds and Traits panels, under the edited rules.

        It may break those rules, and then lists its `problems`.

        Raises:
            Error: If neither panel has been open, or the edited rules cannot make the character at all.

        Example:
            >>> import rpglab
            >>> rules = rpglab.load({"classes": {"knight": {}, "mage": {}}})
            >>> rpglab.widgets.build_editor(rules.build("mage 2")).build.classes
            {'mage': 2}
        """
        was_shown = any(panel.shows_character for panel in self._panels.values())
        if was_shown or has_choices(self._session.step.character):
            return self._session.build
        raise Error("There is no build here yet. Make one in `build_editor`, `trait_editor` or their tabs.")

    def _open_panel(self) -> Panel:
        """The chosen tab's panel."""
        title = self._tabs.value
        if title not in self._panels:
            self._panels[title] = self._makers[title](self._session, self._dialogue)
        return self._panels[title]

    def _go_to(self, tab: str, entry: EntityId | None) -> None:
        self._tabs.value = tab
        if entry:
            self._open_panel().choose(entry)
        self._show()

    def _turn_to(self, panel: Panel | None) -> None:
        """A panel that is out of view stops asking its questions."""
        if self._in_view and panel is not self._in_view:
            self._in_view.leave()
            self._bands.pause()
        self._in_view = panel

    def _show(self) -> None:
        session = self._session
        # A question is about things as they stood when it was asked.
        self._dialogue.close_question()
        self._watcher.has_unsaved_work = bool(session.unsaved.total)
        if session.opened is not self._opened and len(self._makers) > 1:
            self._opened = session.opened
            spec = compiled_of(session.opened).spec
            self._tabs.value = "Traits" if spec.traits and not spec.classes else "Classes"
        is_covered = session.is_blank or bool(self._toolbar and self._toolbar.is_importing)
        for widget in (self._tabs, self._body):
            reveal(widget, not is_covered)
        try:
            panel = None if is_covered else self._open_panel()
            self._turn_to(panel)
            if panel:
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
            return data, {}
        still = base64.b64encode(captioned(png, WIDTH)).decode()
        return data | {"image/png": still}, {"image/png": {"width": WIDTH}}

    def _ipython_display_(self) -> None:
        """The panel, and then an unseen output that speaks for it once its kernel is gone."""
        publish_display_data(*self._repr_mimebundle_())  # type: ignore[no-untyped-call]
        publish_display_data({"text/html": AFTER_PANEL})  # type: ignore[no-untyped-call]
