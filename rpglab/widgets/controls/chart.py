"""A picture that tells its numbers. chart.js lies over it, and does the telling in the browser."""

from __future__ import annotations

from collections.abc import Callable
from importlib.resources import files
from typing import Any

import ipywidgets as ui
import traitlets
from anywidget import AnyWidget

from rpglab.plots.pictures import Picture
from rpglab.widgets.controls.basics import Widget, box, flag, make, reveal
from rpglab.widgets.controls.notices import Notice

_HERE = files("rpglab.widgets.controls")


class ChartOverlay(AnyWidget):
    """The kernel's end of chart.js."""

    _esm = _HERE.joinpath("chart.js").read_text(encoding="utf-8")
    _css = _HERE.joinpath("chart.css").read_text(encoding="utf-8")
    # One trait, so that the browser never has one picture's names with another's numbers.
    content: traitlets.Dict[str, Any] = traitlets.Dict().tag(sync=True)
    # A notice asks this of every control.
    disabled = False


class Chart:
    """A place for a picture, with a read-out for the pointer and the keyboard, and a download of its numbers.

    It stays hidden until there is a picture.
    """

    def __init__(self, notice: Notice, choose: Callable[[str], object] | None = None) -> None:
        """A click on a curve or on a row calls `choose` with its name, under the guard of `notice`."""
        self._notice = notice
        self._choose = choose
        self._picture: Picture | None = None
        self.image = make(ui.Image, "picture hidden", format="png")
        self._overlay = make(ChartOverlay, "chart-overlay")
        self._overlay.on_msg(self._receive)
        self.widget = box("chart hidden", self.image, self._overlay)

    def show(self, picture: Picture | None, chosen: str | None = None) -> None:
        """Show a picture, or with None hide the chart.

        Where curves coincide, a click takes the one after `chosen`, or else after the last one clicked.
        """
        self._picture = picture
        if picture is None:
            self._overlay.content = {}
        else:
            self.image.width = str(picture.width)
            self.image.value = picture.png
            self._overlay.content = picture.readout._asdict() | {
                "chosen": chosen,
                "can_choose": self._choose is not None,
                "can_download": picture.table is not None,
            }
        flag(self.image, "outdated", False)
        for widget in (self.image, self.widget):
            reveal(widget, picture)

    def outdate(self) -> None:
        """Dim the picture and withdraw its numbers, since it no longer shows things as they stand."""
        self._picture = None
        self._overlay.content = {}
        flag(self.image, "outdated", True)

    def _receive(self, _widget: Widget, content: dict[str, Any], _buffers: object) -> None:
        if self._picture is None:
            return
        if content["event"] == "choose" and self._choose is not None:
            self._notice.run(self._overlay, self._choose, content["name"])
        elif content["event"] == "download":
            with self._notice.guard(clears=False):
                self._overlay.send({"event": "csv"}, [self._picture.csv()])
