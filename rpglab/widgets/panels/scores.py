"""The part of the Builds panel in which a character's scores are typed."""

from __future__ import annotations

from functools import partial

from rpglab.engine import (
    Build,
    Quantity,
    Sheet,
    compiled_of,
    numbers_of,
    own_path,
    people_bonus,
    resolved_of,
    state_of,
)
from rpglab.markup import escaped
from rpglab.text import number_text
from rpglab.widgets.controls.basics import Parts, Widget, attribute, box, heading, html, reveal
from rpglab.widgets.controls.notices import Notice
from rpglab.widgets.controls.text_boxes import LineBox, text_box
from rpglab.widgets.panels.character import CharacterPanel


def _scores_to_offer(build: Build, sheet: Sheet) -> list[str]:
    """The scores on a sheet. Where classes have samples, only those that a sample or the build itself sets."""
    compiled = compiled_of(build)
    scores = [stat for stat in sheet if compiled.is_score(stat)]
    index = compiled.names.index["stats"]
    sampled = {index.get(name) for entry in compiled.spec.classes.values() for name in entry.sample}
    if not sampled:
        return scores
    own = resolved_of(build).stats
    return [stat for stat in scores if stat in sampled or stat in own]


def _signed(number: float) -> str:
    return f"{'+' if number > 0 else '−'}{number_text(abs(number))}"


def _base_and_rest(build: Build, stat: str, total: float | str) -> tuple[str, str]:
    """A score's base, which is what its box sets; and what is added to that, as in `+2 Hill Dwarf = 12`."""
    if isinstance(total, str):
        return total, ""
    evaluator = state_of(build).evaluator()
    base = float(numbers_of(evaluator, Quantity("base", stat)))
    inborn = float(people_bonus(evaluator, stat))
    parts = []
    if inborn:
        (people,) = resolved_of(build).held("peoples")
        parts.append(f"{_signed(inborn)} {compiled_of(build).names.of('peoples', people)}")
    if rest := round(total - base - inborn, 4):
        parts.append(_signed(rest))
    return number_text(base), f"{' '.join(parts)} = {number_text(total)}" if parts else ""


class Scores:
    """A box for each stat that the ruleset takes as given. An empty one leaves the score to the rules."""

    def __init__(self, panel: CharacterPanel) -> None:
        self._panel = panel
        self._fault = Notice()
        self._cells = Parts(box("scores"), self._make_cell)
        self._sample = panel.dialogue.button("Use sample scores", self._use_sample)
        self.widgets = [
            box("line", heading("Scores"), self._sample),
            box("stack", self._cells.widget, self._fault.widget),
        ]

    def _make_cell(self, stat: str) -> Widget:
        text = self._fault.on(text_box(LineBox, "code", continuous_update=False), partial(self._set, stat))
        return box("score", html("label"), text, html("added"))

    def _set(self, stat: str, text: str) -> None:
        self._panel.change(
            f"the change to {self._panel.title('stats', stat)}", stats={stat: text.strip() or None}
        )

    def _use_sample(self) -> None:
        build = self._panel.session.build
        sample = build.rules.build(own_path(resolved_of(build)), level=build.level, sample=True, check=False)
        scores = {stat: formula.text for stat, formula in resolved_of(sample).stats.items()}
        self._panel.change("the sample scores", stats=scores)

    def offer_sample(self, build: Build) -> None:
        """Show the button if the first class has sample scores. Unlike `show`, this needs no sheet."""
        path = resolved_of(build).path
        reveal(self._sample, path and compiled_of(build).classes[path[0]].entry.sample)

    def show(self, build: Build, sheet: Sheet) -> None:
        own = resolved_of(build).stats
        stats = _scores_to_offer(build, sheet)
        for stat, cell in zip(stats, self._cells.take(stats), strict=True):
            label, text, added = cell.children
            label.value = escaped(self._panel.title("stats", stat))
            text.value = own[stat].text if stat in own else ""
            text.placeholder, rest = _base_and_rest(build, stat, sheet[stat])
            added.value = f'<span title="{attribute(rest)}">{escaped(rest)}</span>'
        self._fault.say()
