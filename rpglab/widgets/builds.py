"""The Builds panel: a character level by level, its sheet, and the builds pinned beside it."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from functools import partial
from typing import Any

import ipywidgets as ui
import pandas as pd

from rpglab.analysis.compare import compare
from rpglab.engine import (
    Build,
    CompiledRules,
    NextLevel,
    compiled_of,
    level_taken_back,
    may_level_without_class,
    named_builds,
    next_levels,
    own_path,
    path_with_subclass,
    problem_sentences,
    resolved_of,
    skills_on_offer,
    state_of,
    subclasses_on_offer,
)
from rpglab.errors import BuildError, Error
from rpglab.markup import escaped
from rpglab.text import counted, joined
from rpglab.widgets.character import CharacterPanel, OriginRow, remade
from rpglab.widgets.charts import Curves
from rpglab.widgets.controls import (
    Buttons,
    Chips,
    Menu,
    Notice,
    Pool,
    Widget,
    box,
    heading,
    html,
    labelled,
    offer,
    reveal,
    styled,
)
from rpglab.widgets.session import Session


def barred(compiled: CompiledRules, steps: list[NextLevel]) -> str:
    """Why classes may not take the next level. A sentence that holds for several is said once, the widest first."""
    stopped: dict[str, list[str]] = {}
    for step in steps:
        for problem in step.problems:
            for sentence in problem_sentences(compiled, problem):
                stopped.setdefault(sentence, []).append(compiled.names.of("classes", step.name))
    reasons: dict[str, list[str]] = {}
    for sentence, names in sorted(stopped.items(), key=lambda pair: -len(pair[1])):
        reasons.setdefault(joined(names, "or"), []).append(sentence)
    return "".join(
        f"<div><b>Not {escaped(names)}.</b> {escaped(' '.join(sentences))}</div>"
        for names, sentences in reasons.items()
    )


class Scores:
    """A box for each stat that the ruleset takes as given. An empty one leaves the score to the rules."""

    def __init__(self, panel: CharacterPanel) -> None:
        self._panel, self._said = panel, Notice()
        self._stats: list[str] = []
        self._cells = Pool(self._cell)
        self._grid = box("scores")
        self.widget = box("stack", self._grid, self._said.widget)

    def _cell(self, place: int) -> Widget:
        text = self._said.on(styled(ui.Text(continuous_update=False), "code"), partial(self._set, place))
        return box("score", html("label"), text)

    def _set(self, place: int, text: str) -> None:
        self._panel.change(stats={self._stats[place]: text.strip() or None})

    def show(self, build: Build) -> None:
        compiled, sheet = compiled_of(build), build.sheet()
        given = [
            stat
            for stat in sheet
            if stat in compiled.spec.stats and compiled.stats[stat].entry.formula is None
        ]
        sampled = {
            compiled.names.index["stats"].get(name)
            for entry in compiled.spec.classes.values()
            for name in entry.sample
        }
        self._stats = [
            stat for stat in given if stat in sampled or stat in resolved_of(build).stats or not sampled
        ]
        self._grid.children = cells = self._cells.take(len(self._stats))
        for stat, cell in zip(self._stats, cells, strict=True):
            (label, text), own = cell.children, resolved_of(build).stats.get(stat)
            label.value = escaped(compiled.names.of("stats", stat))
            text.value, text.placeholder = own.text if own else "", f"{sheet[stat]}"
        self._said.say()


class BuildPanel(CharacterPanel):
    def __init__(self, session: Session, build: Build | None = None) -> None:
        super().__init__(session, build)
        notice = self.notice
        self._pins: list[Build] = []
        self._path_said = Notice()
        self._path = self._path_said.on(styled(ui.Text(continuous_update=False), "code"), self._typed_path)
        self._path_row = labelled("Path", self._path)
        self._next, self._barred = Buttons(notice, self._level_up), html("barred")
        self._back = notice.button("Take back a level", self._level_down)
        self._subclass = Menu(notice, "Choose a subclass…", self._take_subclass)
        self._sample = notice.button("Use sample scores", self._use_sample)
        self._levels = box(
            "stack",
            heading("Next level"),
            self._next.widget,
            self._barred,
            box("buttons", self._back, self._subclass.widget),
        )
        self._scores = Scores(self)
        self._origins = [OriginRow(self, "people"), OriginRow(self, "estate")]
        self._worn = Chips(notice, "Equipped", self._equip, self._take_off)
        self._carried = Chips(notice, "Carried", self._carry, self._drop)
        self._lists = {
            key: Chips(notice, label, partial(self._append, key), partial(self._remove, key))
            for key, label in (("skills", "Skills"), ("improve", "Improve"), ("picks", "Picks"))
        }
        self._waiting = html("remarks")
        self._choices = box(
            "stack choices",
            heading("Choices"),
            *(row.widget for row in self._origins),
            *(chips.widget for chips in (self._worn, self._carried, *self._lists.values())),
            self._waiting,
        )
        self._sheet, self._explanation = html("sheet"), html("explanation")
        self._explained = notice.on(ui.Dropdown(), lambda _: self._explain(self.current_build()))
        self._pinned = Buttons(notice, self._unpin, "chips")
        self._curves = Curves(notice, self.show)
        self.image = self._curves.image
        self._view = notice.on(
            styled(ui.ToggleButtons(options=["Sheet", "Curves"]), "pages"), lambda _: self.show()
        )
        self._views = [
            box("stack", labelled("Explain", self._explained), self._explanation, self._sheet),
            box("stack", self._pinned.widget, self._curves.widget),
        ]
        self.widget = box(
            "columns",
            box(
                "stack middle",
                box("line", self._starts.widget, notice.button("Pin to compare", self._pin, "primary")),
                self._trouble.widget,
                notice.widget,
                self._path_row,
                self._path_said.widget,
                self._levels,
                box("line", heading("Scores"), self._sample),
                self._scores.widget,
                self._choices,
            ),
            box("stack result", self._view, *self._views),
        )

    def forget(self) -> None:
        self._pins = []
        self._curves.forget()

    def _typed_path(self, text: str) -> None:
        self.change(path=text.strip())

    def _level_up(self, name: str) -> None:
        self.take(self.current_build().level_up(name or None, levels=1, check=False))

    def _level_down(self) -> None:
        build = self.current_build()
        changes: dict[str, Any] | None = level_taken_back(compiled_of(build), resolved_of(build))
        if changes:
            self.change(**changes)

    def _take_subclass(self, name: str) -> None:
        build = self.current_build()
        self.change(path=path_with_subclass(compiled_of(build), resolved_of(build), name), level=build.level)

    def _use_sample(self) -> None:
        build = self.current_build()
        resolved = resolved_of(
            build.rules.build(own_path(resolved_of(build)), level=build.level, sample=True, check=False)
        )
        self.change(stats={stat: formula.text for stat, formula in resolved.stats.items()})

    def _gear(self) -> list[dict[str, Any]]:
        return [gear.model_dump(exclude={"when"}) for gear in resolved_of(self.current_build()).gear]

    def _equip(self, item: str) -> None:
        self.take(self.current_build().equip(item))

    def _take_off(self, item: str) -> None:
        self.take(self.current_build().take_off(item))

    def _carry(self, item: str) -> None:
        self.change(gear=[*self._gear(), {"name": item, "equipped": False}])

    def _drop(self, item: str) -> None:
        self.change(gear=[gear for gear in self._gear() if gear["equipped"] or gear["name"] != item])

    def _listed(self, key: str) -> list[Any]:
        listed: list[Any] = state_of(self.current_build()).character.model_dump(
            by_alias=True, exclude_none=True
        )[key]
        return list(listed)

    def _append(self, key: str, value: Any) -> None:
        choices: dict[str, Any] = {key: [*self._listed(key), value]}
        self.take(self.current_build().change(**choices))

    def _remove(self, key: str, place: int) -> None:
        self.change(**{key: [value for at, value in enumerate(self._listed(key)) if at != place]})

    def _pin(self) -> None:
        build = self.current_build()
        if any(state_of(pin).character == state_of(build).character for pin in self._pins):
            raise BuildError("This build is pinned already. Change it, and the pinned one stays in the plot.")
        self._pins.append(build)
        self._view.value = "Curves"
        self.show()

    def _unpin(self, place: int) -> None:
        del self._pins[place]
        self.show()

    def _show_levels(self, build: Build) -> None:
        compiled, resolved = compiled_of(build), resolved_of(build)
        steps = next_levels(compiled, resolved)
        options = [
            (f"{compiled.names.of('classes', step.name)} {step.class_level}", step.name)
            for step in steps
            if not step.problems
        ]
        if may_level_without_class(compiled, resolved):
            no_class = f", no {compiled.names.class_word}" if steps else ""
            options.append((f"Level {resolved.level + 1}{no_class}", ""))
        self._next.show(options)
        self._barred.value = barred(compiled, steps)
        self._back.disabled = level_taken_back(compiled, resolved) is None
        self._subclass.show(self.named("classes", subclasses_on_offer(compiled, resolved)))
        self._path.value = build.path
        self._path.placeholder = (
            f"{compiled.names.of('classes', compiled.classes.roots[0])} 3" if compiled.classes.roots else ""
        )
        self._path_said.say()
        reveal(self._path_row, compiled.classes.roots)
        reveal(self._levels, compiled.classes.roots or compiled.classes.top_level() > 1)
        reveal(self._sample, resolved.path and compiled.classes[resolved.path[0]].entry.sample)

    def _show_choices(self, build: Build) -> None:
        compiled, resolved, character = compiled_of(build), resolved_of(build), state_of(build).character
        for row in self._origins:
            row.show(build)
        for chips, equipped in ((self._worn, True), (self._carried, False)):
            held = dict.fromkeys(gear.name for gear in resolved.gear if gear.equipped == equipped)
            chips.show(
                self.named("items", held),
                self.named("items", (i for i in compiled.spec.items if i not in held)),
            )

        def held_as(section: str, typed: Any) -> list[tuple[str, int]]:
            index = compiled.names.index[section]
            return [
                (compiled.names.of(section, index.get(name) or name), at) for at, name in enumerate(typed)
            ]

        skills = self.named("stats", skills_on_offer(compiled, resolved))
        self._lists["skills"].show(held_as("stats", character.skills), skills)
        improvable = [stat for stat in compiled.growth.improvable if stat not in resolved.improve]
        self._lists["improve"].show(held_as("stats", character.improve), self.named("stats", improvable))
        waiting = [pick for pick in build.picks().to_dict("records") if pd.isna(pick["ability"])]
        abilities = dict.fromkeys(name for pick in waiting for name in pick["options"])
        self._lists["picks"].show(
            held_as("abilities", (pick.ability for pick in character.picks)),
            self.named("abilities", abilities),
        )
        labels = Counter(pick["label"] for pick in waiting)
        left = ", ".join(f"{label} ×{count}" for label, count in labels.items())
        self._waiting.value = escaped(f"{counted(len(waiting), 'pick')} waiting: {left}" * bool(waiting))

    def _explain(self, build: Build) -> None:
        stat = self._explained.value
        self._explanation.value = build.explain(stat)._repr_html_() if stat else ""
        reveal(self._explanation, stat)

    def _compared(self, build: Build) -> tuple[pd.DataFrame, pd.DataFrame | None, str | None]:
        rules, saved, stats = self.session.rules, self.session.saved, self._curves.stats(build.rules)
        self._pins = [remade(pin, rules) for pin in self._pins]
        others = [pin for pin in self._pins if state_of(pin).character != state_of(build).character]
        builds = named_builds([*others, build])
        baseline = None
        with suppress(Error):  # the saved rules may lack a class that the build has
            if saved is not rules:
                old = {name: remade(each, saved) for name, each in builds.items()}
                baseline = compare(old, [stat for stat in stats if stat in compiled_of(saved).stats])
        return compare(builds, stats), baseline, list(builds)[-1] if others else None

    def show_build(self, build: Build) -> None:
        self._show_levels(build)
        self._show_choices(build)
        self._pinned.show(
            [(f"{pin.name} ×", place) for place, pin in enumerate(self._pins)], ["Unpin"] * len(self._pins)
        )
        sheet = build.sheet()
        word, unmade = (
            compiled_of(build).names.class_word,
            compiled_of(build).spec.class_rules.required and not build.path,
        )
        # Such a sheet would open with an error, before the user has done anything.
        self._sheet.value = (
            f"<small>Take a first {escaped(word)} to see the sheet.</small>"
            if unmade
            else sheet._repr_html_()
        )
        self._scores.show(build)
        stats = [("Choose a number on the sheet…", None), *self.named("stats", sheet)]
        offer(self._explained, stats, self._explained.value)
        self._explain(build)
        for place, view in enumerate(self._views):
            reveal(view, place == self._view.index)
        if self._view.value == "Curves":
            self._draw()

    def _draw(self) -> None:
        build = self.current_build()
        self._curves.show(build.rules, partial(self._compared, build))

    def still(self) -> bytes:
        self.notice.run(self._draw)
        return super().still()
