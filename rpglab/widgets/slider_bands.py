"""Along each slider, the range in which the goals hold."""

from __future__ import annotations

from rpglab.engine import Ruleset, compiled_of
from rpglab.markup import escaped
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import joined, number_text
from rpglab.widgets.answers.goals import SafeStops, safe_stops
from rpglab.widgets.background.messages import Question
from rpglab.widgets.background.task import Task
from rpglab.widgets.controls.basics import attribute, is_open
from rpglab.widgets.controls.notices import Dialogue
from rpglab.widgets.forms.fields import AmountField
from rpglab.widgets.work.session import Session

# Of a form with more sliders than this, the rest get no band.
_MOST_SLIDERS = 24


def _stretch_text(safe: SafeStops, low: float, high: float) -> str:
    """The goals may well hold beyond the slider's ends, so those are not named."""
    first, last = number_text(low), number_text(high)
    if low == high:
        return f"at {first}"
    if low == safe.stops.low:
        return f"up to {last}"
    return f"from {first}" if high == safe.stops.high else f"from {first} to {last}"


def band_html(safe: SafeStops) -> str:
    stops = safe.stops
    if not safe.stretches or safe.stretches == ((stops.low, stops.high),):
        return ""
    bars = []
    for low, high in safe.stretches:
        left, right = (100 * (end - stops.low) / (stops.high - stops.low) for end in (low, high))
        bars.append(f'<i style="left:{left:.1f}%;width:{right - left:.1f}%"></i>')
    where = joined(_stretch_text(safe, *stretch) for stretch in safe.stretches)
    if not safe.is_exact:
        where = f"about {where}"
    words = f"Goals hold {where}" if safe.meets_all else f"Nothing else breaks {where}"
    tip = f"{words}, with all other numbers as they are."
    if not safe.meets_all:
        tip += " This number alone cannot mend the goals that are broken now."
    kind = "rl-safe" if safe.meets_all else "rl-no-worse"
    return (
        f'<div class="{kind}" title="{attribute(tip)}">{"".join(bars)}<small>{escaped(words)}</small></div>'
    )


class SliderBands:
    """Hears of each slider that is shown, and has its band worked out. A band is dim until then."""

    def __init__(self, session: Session, dialogue: Dialogue) -> None:
        self._session = session
        self._rules: Ruleset | None = None
        self._fields: dict[KeyPath, AmountField] = {}
        self._known: dict[KeyPath, SafeStops | None] = {}
        self._fresh: set[KeyPath] = set()
        # It is never shown: a band is an extra, which nobody waits for.
        self._task = Task(dialogue, "", self._take)
        self.widget = self._task.widget

    def note(self, field: AmountField) -> None:
        rules = self._session.rules
        if rules is not self._rules:
            self._rules = rules
            self._fields = {}
            self._fresh = set()
        self._fields = {path: each for path, each in self._fields.items() if is_open(each.widget)}
        if not compiled_of(rules).spec.goals or field.path[0] == "goals":
            field.mark("")
            return
        self._fields[field.path] = field
        self._mark(field)
        sliders = tuple((path, each.stops) for path, each in self._fields.items())[:_MOST_SLIDERS]
        self._task.follow(Question(safe_stops, rules, (sliders,)))

    def pause(self) -> None:
        self._task.pause()

    def _mark(self, field: AmountField) -> None:
        safe = self._known.get(field.path)
        fits = safe is not None and safe.stops == field.stops
        field.mark(band_html(safe) if safe and fits else "", is_stale=field.path not in self._fresh)

    def _take(self, news: tuple[KeyPath, SafeStops | None]) -> None:
        path, safe = news
        self._known[path] = safe
        self._fresh.add(path)
        if path in self._fields and is_open(self._fields[path].widget):
            self._mark(self._fields[path])
