"""Lists and runs of buttons, in which each option stands for a thing and not for a place."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable
from functools import partial
from typing import Any

import ipywidgets as ui

from rpglab.widgets.controls.basics import Options, Parts, Widget, box, flag, labelled, make, offer, reveal
from rpglab.widgets.controls.notices import Notice


class Chooser:
    """A list of options. The browser reports a choice by its place, so other things to choose from get a new list."""

    def __init__(self, notice: Notice, kind: Any, names: str, choose: Callable[[Any], object]) -> None:
        self._lists: Parts[tuple[Any, ...], Widget] = Parts(
            box(f"chooser {names}"), lambda _: notice.on(make(kind), choose)
        )
        self.widget = self._lists.widget

    def show(self, options: Options, chosen: Any = None) -> None:
        offer(self._lists.only(tuple(value for _, value in options)), options, chosen)


class Menu:
    """A list that acts when something is chosen from it, and then goes back to its prompt."""

    def __init__(self, notice: Notice, prompt: str, choose: Callable[[Any], object], names: str = "") -> None:
        self._prompt = prompt
        self._choose = choose
        self._options: Options = ()
        self._chooser = Chooser(notice, ui.Dropdown, f"menu {names}", self._chosen)
        self.widget = self._chooser.widget

    def _chosen(self, value: Any) -> None:
        self.show(self._options)
        if value is not None:
            self._choose(value)

    def show(self, options: Options) -> None:
        self._options = options
        if options:
            self._chooser.show([(self._prompt, None), *options])
        reveal(self.widget, options)


class Buttons:
    """A run of buttons, each of which is made for one value."""

    def __init__(self, notice: Notice, press: Callable[[Any], object], names: str = "") -> None:
        self._buttons: Parts[Any, Widget] = Parts(
            box(f"buttons {names}"), lambda value: notice.button("", partial(press, value))
        )
        self.widget = self._buttons.widget

    def show(
        self,
        options: Options,
        tips: Iterable[str] = (),
        lit: Container[Any] = (),
        barred: Container[Any] = (),
    ) -> None:
        """Show a button for each option, with the tooltips in order.

        Those whose values are in `lit` stand out. Those in `barred` cannot be pressed, but keep their places.
        """
        tips_left = iter(tips)
        for button, (label, value) in zip(
            self._buttons.take(value for _, value in options), options, strict=True
        ):
            with button.hold_sync():
                button.description = label
                button.tooltip = next(tips_left, "")
                button.disabled = value in barred
                flag(button, "lit", value in lit)
        reveal(self.widget, options)


class Chips:
    """A menu of things to take, and the things held, each dropped with a click."""

    def __init__(
        self, notice: Notice, label: str, add: Callable[[Any], object], drop: Callable[[Any], object]
    ) -> None:
        self._more = Menu(notice, "Add…", add)
        self._held = Buttons(notice, lambda chip: drop(chip[0]), "chips")
        self.widget = labelled(label, self._more.widget, self._held.widget)

    def show(self, held: Iterable[tuple[str, Any, int]], more: Options = ()) -> None:
        """`held` has each thing's label, value and count. A click drops one, and a second needs the new chip."""
        chips = [
            (f"{count} {label} ×" if count > 1 else f"{label} ×", (value, count))
            for label, value, count in held
        ]
        self._held.show(chips)
        self._more.show(more)
        reveal(self.widget, chips or more)


def level_options(top: int) -> Options:
    """Every level; or in a very long game, every tenth from level 100 on."""
    return [
        (str(level), level) for level in range(1, top + 1) if level <= 100 or level % 10 == 0 or level == top
    ]
