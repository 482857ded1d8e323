"""Making, styling and closing widgets.

ipywidgets typesets `Label` and `description` as maths, so users' words go only into `HTML`, buttons and options.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import Any, Generic, TypeAlias, TypeVar

import ipywidgets as ui

from rpglab.markup import escaped

# Any ipywidgets widget. The library has no type annotations, so the name is for the reader.
Widget: TypeAlias = Any
# What there is to choose from: each label, with the value that it stands for.
Options: TypeAlias = Sequence[tuple[str, Any]]
# Whatever tells one thing from another, as a key of a dict.
KeyT = TypeVar("KeyT")
# A widget, or an object whose `widget` holds all of its widgets.
PartT = TypeVar("PartT")

# A layout and a style are widgets too. All looks come from style.css, so one of each kind serves every control.
_shared: dict[type, Widget] = {}


def _shared_part(kind: type) -> Widget:
    if kind not in _shared or not is_open(_shared[kind]):
        _shared[kind] = kind()
    return _shared[kind]


def make(kind: Any, names: str = "", **traits: Any) -> Widget:
    """A widget with classes of style.css, given without their `rl-` and with spaces between them."""
    if hasattr(kind, "style"):
        traits["style"] = _shared_part(kind.style.klass)
    return kind(
        _dom_classes=[f"rl-{name}" for name in names.split()], layout=_shared_part(ui.Layout), **traits
    )


def is_open(widget: Widget) -> bool:
    return widget.comm is not None


def close(widget: Widget) -> None:
    """Close a widget and all inside it. One that is merely dropped stays alive, in the kernel and in the browser."""
    widget.close()
    for child in getattr(widget, "children", ()):
        close(child)


def box(names: str, *children: Widget) -> Widget:
    return make(ui.Box, names, children=children)


def html(names: str, markup: str = "") -> Widget:
    return make(ui.HTML, names, value=markup)


def flag(widget: Widget, name: str, on: object) -> None:
    """Give a widget a class of style.css, or take it away."""
    if on:
        widget.add_class(f"rl-{name}")
    else:
        widget.remove_class(f"rl-{name}")


def reveal(widget: Widget, shown: object) -> None:
    flag(widget, "hidden", not shown)


def labelled(label: str, *controls: Widget) -> Widget:
    return box("row", html("label", escaped(label)), box("inputs", *controls))


def heading(text: str) -> Widget:
    return html("heading", escaped(text))


def prose(text: str) -> str:
    """A message as HTML, with what stands in backticks, and formulas with their carets, set as code."""
    lines = []
    for line in text.split("\n"):
        if line.startswith("    "):
            lines.append(f"<pre>{escaped(line[4:])}</pre>")
        else:
            with_code = re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escaped(line)))
            lines.append(f"<div>{with_code}</div>")
    # A formula and its caret must share a block to line up.
    return "".join(lines).replace("</pre><pre>", "\n")


def attribute(text: str) -> str:
    """Text for between an attribute's quotes. `escaped` is for an element's body, as it may add tags."""
    return escape(text)


def message_html(kind: str, text: str) -> str:
    """A message in a box. `kind` is a class of style.css."""
    return f'<div class="rl-{kind}">{prose(text)}</div>' if text else ""


def row_html(cells: Iterable[str], tag: str = "td") -> str:
    """The cells are HTML already."""
    return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"


def table_html(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """The headings and the cells are HTML already."""
    return f"<table>{row_html(headings, 'th')}{''.join(map(row_html, rows))}</table>"


def offer(chooser: Widget, options: Options, value: Any = None) -> Any:
    """Give a chooser its options, and select the value if it is among them, else the first. Returns that."""
    values = [each for _, each in options]
    value = value if value in values else next(iter(values), None)
    with chooser.hold_sync():
        if tuple(options) != chooser.options:
            chooser.options = tuple(options)
        chooser.index = values.index(value) if values else None
    return value


def _widget_of(part: Any) -> Widget:
    return part if isinstance(part, ui.Widget) else part.widget


class Parts(Generic[KeyT, PartT]):
    """A box with a part for each thing in view. A part is made when its thing comes, and closed when that goes."""

    def __init__(self, widget: Widget, make_part: Callable[[KeyT], PartT]) -> None:
        self.widget = widget
        self._make_part = make_part
        self._parts: dict[KeyT, PartT] = {}

    def take(self, keys: Iterable[KeyT]) -> list[PartT]:
        """Fill the box with the parts for these things, and return them. Things that are equal have one part."""
        before = self._parts
        self._parts = {key: before[key] if key in before else self._make_part(key) for key in keys}
        self.widget.children = [_widget_of(part) for part in self._parts.values()]
        for key, part in before.items():
            if key not in self._parts:
                close(_widget_of(part))
        return list(self._parts.values())

    def only(self, key: KeyT) -> PartT:
        return self.take([key])[0]
