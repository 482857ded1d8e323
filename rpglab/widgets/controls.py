"""The small parts that all panels are made of, and the guard round every callback.

ipywidgets typesets `Label` and `description` as maths, so users' words go only into `HTML`, buttons and options.
"""

from __future__ import annotations

import re
import threading
import traceback
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Generic, TypeAlias, TypeVar

import ipywidgets as ui

from rpglab.errors import Error
from rpglab.markup import escaped
from rpglab.widgets.session import collect_warnings

# Any ipywidgets widget. The library has no type annotations, so the name is for the reader.
Widget: TypeAlias = Any
# What there is to choose from: each label, with the value that it stands for.
Options: TypeAlias = Sequence[tuple[str, Any]]
# Whatever a `Pool` holds: a widget, or an object with widgets.
PooledT = TypeVar("PooledT")

# JupyterLab runs callbacks on another thread than cells, and matplotlib's fonts are shared by all figures.
_one_at_a_time = threading.RLock()
# How many guards are open. While any is, a widget that changes was changed by us and not by the user.
_open_guards = 0
# The seconds for which a text must hold still before Enter counts.
_KEYS_ARRIVE = 0.25


def styled(widget: Widget, names: str) -> Widget:
    """The widget with classes of style.css, given without their `rl-` and with spaces between them."""
    for name in names.split():
        widget.add_class(f"rl-{name}")
    return widget


def box(names: str, *children: Widget) -> Widget:
    return styled(ui.Box(children), names)


def html(names: str, markup: str = "") -> Widget:
    return styled(ui.HTML(markup), names)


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


def offer(chooser: Widget, options: Options, value: Any = None) -> Any:
    """Give a chooser its options, and select the value if it is among them, else the first. Returns that."""
    values = [each for _, each in options]
    value = value if value in values else next(iter(values), None)
    with chooser.hold_sync():
        if tuple(options) != chooser.options:
            chooser.options = tuple(options)
        chooser.index = values.index(value) if values else None
    return value


class Notice:
    """A place for a message, and the guard that puts there whatever goes wrong."""

    def __init__(self) -> None:
        self.widget = html("notice hidden")

    def say(self, text: str = "", kind: str = "error") -> None:
        """Show a message, or with no text clear it. `kind` is a class of style.css."""
        self.widget.value = f'<div class="rl-{kind}" role="status">{prose(text)}</div>' if text else ""
        reveal(self.widget, text)

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Inside it no callback fires, so that showing a value is never taken for an edit."""
        global _open_guards
        with _one_at_a_time:
            _open_guards += 1
            self.say()
            try:
                with collect_warnings() as remarks:
                    yield
                if remarks:
                    self.say("\n".join(remarks), "warning")
            except Error as problem:
                self.say(str(problem))
            except Exception as fault:  # An exception in a callback would show nowhere.
                where = traceback.extract_tb(fault.__traceback__)[-1]
                self.say(
                    f"This is a fault in rpglab, in `{where.name}`. Please report it: {fault!r}", "fault"
                )
            finally:
                _open_guards -= 1

    def run(self, action: Callable[..., object], *values: Any) -> None:
        """Run a callback under the guard, unless it was set off from inside one."""
        with _one_at_a_time:
            if not _open_guards:
                with self.guard():
                    action(*values)

    def on(self, widget: Widget, action: Callable[[Any], object]) -> Widget:
        """The widget, which from now on calls `action` with each value that the user gives it."""
        widget.observe(lambda change: self.run(action, change.new), "value")
        return widget

    def on_enter(self, text: Widget, action: Callable[[], object]) -> None:
        """The browser holds keystrokes back while the kernel is busy, and Enter overtakes them. So it waits."""

        def settle(seen: str | None = None) -> None:
            if text.value == seen:
                self.run(action)
            else:
                threading.Timer(_KEYS_ARRIVE, settle, [text.value]).start()

        def receive(_widget: Widget, content: dict[str, Any], _buffers: object) -> None:
            if content.get("event") == "submit":
                settle()

        text.on_msg(receive)

    def button(self, label: str, action: Callable[[], object], names: str = "", tip: str = "") -> Widget:
        button = styled(ui.Button(description=label, tooltip=tip), names)
        button.on_click(lambda _: self.run(action))
        return button


class Pool(Generic[PooledT]):
    """Parts that are made when first needed and then reused, since a dropped widget stays alive."""

    def __init__(self, make: Callable[[int], PooledT]) -> None:
        self._make = make
        self._parts: list[PooledT] = []

    def take(self, count: int) -> list[PooledT]:
        """The first so many parts. `make` is given the place of each one that is missing."""
        self._parts += [self._make(place) for place in range(len(self._parts), count)]
        return self._parts[:count]


class Menu:
    """A list that acts when something is chosen from it, and then goes back to its prompt."""

    def __init__(self, notice: Notice, prompt: str, choose: Callable[[Any], object]) -> None:
        self._prompt = prompt
        self._choose = choose
        self.widget = notice.on(styled(ui.Dropdown(options=[(prompt, None)]), "menu"), self._chosen)

    def _chosen(self, value: Any) -> None:
        self.widget.index = 0
        if value is not None:
            self._choose(value)

    def show(self, options: Options) -> None:
        offer(self.widget, [(self._prompt, None), *options])
        reveal(self.widget, options)


class Buttons:
    """A run of buttons, each of which stands for a value."""

    def __init__(self, notice: Notice, press: Callable[[Any], object], names: str = "") -> None:
        self.widget = box(f"buttons {names}")
        self._values: list[Any] = []
        self._pool = Pool(lambda place: notice.button("", lambda: press(self._values[place])))

    def show(self, options: Options, tips: Iterable[str] = (), lit: Container[Any] = ()) -> None:
        """Show a button for each option, with the tooltips in order. Those whose values are in `lit` stand out."""
        self._values = [value for _, value in options]
        buttons = self._pool.take(len(options))
        self.widget.children = buttons
        tips_left = iter(tips)
        for button, (label, value) in zip(buttons, options, strict=True):
            button.description = label
            button.tooltip = next(tips_left, "")
            flag(button, "lit", value in lit)
        reveal(self.widget, options)


class Chips:
    """Things held, each dropped with a click, and a menu of more."""

    def __init__(
        self, notice: Notice, label: str, add: Callable[[Any], object], drop: Callable[[Any], object]
    ) -> None:
        self._held = Buttons(notice, drop, "chips")
        self._more = Menu(notice, "Add…", add)
        self.widget = labelled(label, self._held.widget, self._more.widget)

    def show(self, held: Options, more: Options = ()) -> None:
        self._held.show([(f"{label} ×", value) for label, value in held])
        self._more.show(more)
        reveal(self.widget, held or more)


class Question:
    """Asks before something is done that cannot be undone, or that needs a name."""

    def __init__(self, notice: Notice) -> None:
        self._text = html("grow")
        self._answer = styled(ui.Text(), "answer")
        # None while nothing is asked, since Enter may arrive after the question is closed.
        self._action: Callable[[str], object] | None = None
        self._yes = notice.button("", self._agree, "primary")
        notice.on_enter(self._answer, self._agree)
        cancel = notice.button("Cancel", self.close)
        self.widget = box("question hidden", self._text, self._answer, self._yes, cancel)

    def ask(self, text: str, yes: str, action: Callable[[str], object], answer: str | None = None) -> None:
        """Show a question. With an `answer` to start from, it has a box whose text goes to `action`."""
        self._text.value = prose(text)
        self._yes.description = yes
        self._action = action
        self._answer.value = answer or ""
        reveal(self._answer, answer is not None)
        reveal(self.widget, True)
        if answer is not None:
            self._answer.focus()

    def _agree(self) -> None:
        if self._action:
            self._action(self._answer.value.strip())
        self.close()

    def close(self) -> None:
        self._action = None
        reveal(self.widget, False)
