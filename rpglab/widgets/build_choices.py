"""The parts of the Builds panel that change a character: its levels, its scores and its other choices."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Any

import ipywidgets as ui

from rpglab.engine import (
    Build,
    CompiledRules,
    NextLevel,
    Sheet,
    compiled_of,
    level_taken_back,
    may_level_without_class,
    next_levels,
    own_path,
    path_with_subclass,
    problem_sentences,
    resolved_of,
    skills_on_offer,
    state_of,
    subclasses_on_offer,
)
from rpglab.markup import escaped
from rpglab.text import counted, joined
from rpglab.widgets.character import CharacterPanel, OriginRow
from rpglab.widgets.controls import (
    Buttons,
    Chips,
    Menu,
    Notice,
    Options,
    Pool,
    Widget,
    box,
    heading,
    html,
    labelled,
    reveal,
    styled,
)


def _barred_html(compiled: CompiledRules, steps: list[NextLevel]) -> str:
    """Why classes may not take the next level. A sentence that holds for several is said once, the widest first."""
    classes_by_sentence: dict[str, list[str]] = {}
    for step in steps:
        for problem in step.problems:
            for sentence in problem_sentences(compiled, problem):
                classes_by_sentence.setdefault(sentence, []).append(compiled.names.of("classes", step.name))
    sentences_by_classes: dict[str, list[str]] = {}
    for sentence, names in sorted(classes_by_sentence.items(), key=lambda pair: -len(pair[1])):
        sentences_by_classes.setdefault(joined(names, "or"), []).append(sentence)
    return "".join(
        f"<div><b>Not {escaped(names)}.</b> {escaped(' '.join(sentences))}</div>"
        for names, sentences in sentences_by_classes.items()
    )


class LevelControls:
    """The path as text, and the buttons that add a level, take one back and choose a subclass."""

    def __init__(self, panel: CharacterPanel) -> None:
        self._panel = panel
        notice = panel.notice
        self._path_fault = Notice()
        self._path = self._path_fault.on(
            styled(ui.Text(continuous_update=False), "code"), lambda text: panel.change(path=text.strip())
        )
        self._path_row = labelled("Path", self._path)
        self._next = Buttons(notice, self._level_up)
        self._barred = html("barred")
        self._back = notice.button("Take back a level", self._level_down)
        self._subclass = Menu(notice, "Choose a subclass…", self._take_subclass)
        self._levels = box(
            "stack",
            heading("Next level"),
            self._next.widget,
            self._barred,
            box("buttons", self._back, self._subclass.widget),
        )
        self.widgets = [self._path_row, self._path_fault.widget, self._levels]

    def _level_up(self, name: str | None) -> None:
        self._panel.take(self._panel.current_build().level_up(name, levels=1, check=False))

    def _level_down(self) -> None:
        build = self._panel.current_build()
        if changes := level_taken_back(compiled_of(build), resolved_of(build)):
            self._panel.change(**changes)

    def _take_subclass(self, name: str) -> None:
        build = self._panel.current_build()
        path = path_with_subclass(compiled_of(build), resolved_of(build), name)
        self._panel.change(path=path, level=build.level)

    def show(self, build: Build) -> None:
        compiled, resolved = compiled_of(build), resolved_of(build)
        steps = next_levels(compiled, resolved)
        options: list[tuple[str, str | None]] = [
            (f"{compiled.names.of('classes', step.name)} {step.class_level}", step.name)
            for step in steps
            if not step.problems
        ]
        if may_level_without_class(compiled, resolved):
            no_class = f", no {compiled.names.class_word}" if steps else ""
            options.append((f"Level {resolved.level + 1}{no_class}", None))
        self._next.show(options)
        self._barred.value = _barred_html(compiled, steps)
        self._back.disabled = level_taken_back(compiled, resolved) is None
        self._subclass.show(self._panel.named("classes", subclasses_on_offer(compiled, resolved)))

        classes = compiled.classes.roots
        self._path.value = build.path
        self._path.placeholder = f"{compiled.names.of('classes', classes[0])} 3" if classes else ""
        self._path_fault.say()
        reveal(self._path_row, classes)
        reveal(self._levels, classes or compiled.classes.top_level() > 1)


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


class Scores:
    """A box for each stat that the ruleset takes as given. An empty one leaves the score to the rules."""

    def __init__(self, panel: CharacterPanel) -> None:
        self._panel = panel
        self._fault = Notice()
        self._stats: list[str] = []
        self._cells = Pool(self._make_cell)
        self._grid = box("scores")
        self._sample = panel.notice.button("Use sample scores", self._use_sample)
        self.widgets = [
            box("line", heading("Scores"), self._sample),
            box("stack", self._grid, self._fault.widget),
        ]

    def _make_cell(self, place: int) -> Widget:
        text = self._fault.on(styled(ui.Text(continuous_update=False), "code"), partial(self._set, place))
        return box("score", html("label"), text)

    def _set(self, place: int, text: str) -> None:
        self._panel.change(stats={self._stats[place]: text.strip() or None})

    def _use_sample(self) -> None:
        build = self._panel.current_build()
        sample = build.rules.build(own_path(resolved_of(build)), level=build.level, sample=True, check=False)
        self._panel.change(stats={stat: formula.text for stat, formula in resolved_of(sample).stats.items()})

    def offer_sample(self, build: Build) -> None:
        """Show the button if the first class has sample scores. Unlike `show`, this needs no sheet."""
        path = resolved_of(build).path
        reveal(self._sample, path and compiled_of(build).classes[path[0]].entry.sample)

    def show(self, build: Build, sheet: Sheet) -> None:
        names = compiled_of(build).names
        own = resolved_of(build).stats
        self._stats = _scores_to_offer(build, sheet)
        cells = self._cells.take(len(self._stats))
        self._grid.children = cells
        for stat, cell in zip(self._stats, cells, strict=True):
            label, text = cell.children
            label.value = escaped(names.of("stats", stat))
            text.value = own[stat].text if stat in own else ""
            text.placeholder = f"{sheet[stat]}"
        self._fault.say()


def _by_place(compiled: CompiledRules, section: str, typed: Iterable[str]) -> Options:
    """Choices as options that stand for their places in the list, since one choice may be there twice."""
    index = compiled.names.index[section]
    return [(compiled.names.of(section, index.get(name) or name), place) for place, name in enumerate(typed)]


class ChoiceRows:
    """A row for each other choice: people, estate, gear, skills, improvements and picks."""

    def __init__(self, panel: CharacterPanel) -> None:
        self._panel = panel
        self._origins = [OriginRow(panel, "people"), OriginRow(panel, "estate")]
        self._worn = Chips(panel.notice, "Equipped", self._equip, self._take_off)
        self._carried = Chips(panel.notice, "Carried", self._carry, self._drop)
        self._skills = self._make_list_row("skills", "Skills")
        self._improve = self._make_list_row("improve", "Improve")
        self._picks = self._make_list_row("picks", "Picks")
        self._waiting = html("remarks")
        self.widget = box(
            "stack choices",
            heading("Choices"),
            *(row.widget for row in self._origins),
            *(row.widget for row in (self._worn, self._carried, self._skills, self._improve, self._picks)),
            self._waiting,
        )

    def _make_list_row(self, key: str, label: str) -> Chips:
        return Chips(self._panel.notice, label, partial(self._append, key), partial(self._remove, key))

    def _gear(self) -> list[dict[str, Any]]:
        """The character's gear, as `gear=` takes it."""
        return [gear.model_dump(exclude={"when"}) for gear in resolved_of(self._panel.current_build()).gear]

    def _equip(self, item: str) -> None:
        self._panel.take(self._panel.current_build().equip(item))

    def _take_off(self, item: str) -> None:
        self._panel.take(self._panel.current_build().take_off(item))

    def _carry(self, item: str) -> None:
        self._panel.change(gear=[*self._gear(), {"name": item, "equipped": False}])

    def _drop(self, item: str) -> None:
        self._panel.change(gear=[gear for gear in self._gear() if gear["equipped"] or gear["name"] != item])

    def _chosen(self, key: str) -> list[Any]:
        """One of the character's lists of choices, as `Build.change` takes it."""
        character = state_of(self._panel.current_build()).character
        return list(character.model_dump(by_alias=True, exclude_none=True)[key])

    def _append(self, key: str, value: Any) -> None:
        """Unlike a removal, this is checked: a choice that breaks a rule is refused."""
        choices: dict[str, Any] = {key: [*self._chosen(key), value]}
        self._panel.take(self._panel.current_build().change(**choices))

    def _remove(self, key: str, place: int) -> None:
        kept = [value for other, value in enumerate(self._chosen(key)) if other != place]
        self._panel.change(**{key: kept})

    def _show_gear(self, build: Build) -> None:
        for row, equipped in ((self._worn, True), (self._carried, False)):
            held = dict.fromkeys(gear.name for gear in resolved_of(build).gear if gear.equipped == equipped)
            others = [item for item in compiled_of(build).spec.items if item not in held]
            row.show(self._panel.named("items", held), self._panel.named("items", others))

    def _show_picks(self, build: Build) -> None:
        state = state_of(build)
        options_by_slot = state.picking.waiting()
        on_offer = dict.fromkeys(name for options in options_by_slot.values() for name in options)
        picked = [pick.ability for pick in state.character.picks]
        self._picks.show(
            _by_place(state.compiled, "abilities", picked), self._panel.named("abilities", on_offer)
        )
        labels = Counter(state.picking.slots[place].label for place in options_by_slot)
        kinds = ", ".join(f"{label} ×{count}" for label, count in labels.items())
        remark = f"{counted(labels.total(), 'pick')} waiting: {kinds}" if labels else ""
        self._waiting.value = escaped(remark)

    def show(self, build: Build) -> None:
        compiled, resolved = compiled_of(build), resolved_of(build)
        character = state_of(build).character
        for row in self._origins:
            row.show(build)
        self._show_gear(build)
        skills = self._panel.named("stats", skills_on_offer(compiled, resolved))
        self._skills.show(_by_place(compiled, "stats", character.skills), skills)
        improvable = [stat for stat in compiled.growth.improvable if stat not in resolved.improve]
        self._improve.show(
            _by_place(compiled, "stats", character.improve), self._panel.named("stats", improvable)
        )
        self._show_picks(build)
