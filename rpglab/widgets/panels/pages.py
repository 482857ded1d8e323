"""A panel's pages, of which only the one in view works anything out."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

import ipywidgets as ui

from rpglab.widgets.background.task import Task
from rpglab.widgets.controls.basics import Widget, make, reveal
from rpglab.widgets.controls.notices import Dialogue


class Page:
    widget: Widget
    # Those that follow the edits, and those that a button starts. Only the latter go on out of view.
    following: Sequence[Task] = ()
    started: Sequence[Task] = ()

    def show(self) -> None:
        """Bring the widgets up to date, and ask what has to be asked."""
        raise NotImplementedError

    def pause(self) -> None:
        for task in self.following:
            task.pause()

    def forget(self) -> None:
        """Other rules have been opened."""
        for task in (*self.following, *self.started):
            task.forget()


class Pages:
    """`tabs` and `widgets` are for the panel to lay out."""

    def __init__(self, dialogue: Dialogue, pages: Mapping[str, Page], on_turn: Callable[[], object]) -> None:
        self._pages = pages
        self.tabs = dialogue.on(
            make(ui.ToggleButtons, "pages subtabs", options=list(pages)), lambda _: on_turn()
        )
        self.widgets = [page.widget for page in pages.values()]

    def show(self) -> None:
        for title, page in self._pages.items():
            reveal(page.widget, title == self.tabs.value)
            if title != self.tabs.value:
                page.pause()
        self._pages[self.tabs.value].show()

    def pause(self) -> None:
        for page in self._pages.values():
            page.pause()

    def forget(self) -> None:
        for page in self._pages.values():
            page.forget()
