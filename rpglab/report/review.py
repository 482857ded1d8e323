"""One page on one class, for its author."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from rpglab import plots
from rpglab.analysis.features import features
from rpglab.analysis.findings.measuring import Measure, Measured, measure, ranks_of, without_luck
from rpglab.analysis.findings.terms import features_without_numbers, terms_of
from rpglab.analysis.findings.verdicts import builds_with, verdict_on
from rpglab.analysis.search.space import require_level
from rpglab.analysis.strongest.guide import guide
from rpglab.analysis.strongest.strongest import strongest
from rpglab.analysis.wording import levels_text
from rpglab.arguments import require_whole
from rpglab.engine import Build, Ruleset, compiled_of, new_sample, require_ruleset
from rpglab.errors import Error
from rpglab.markup import rendered
from rpglab.report.page import page_path
from rpglab.report.parts import Section, usual_level
from rpglab.report.pictures import PHONE, Drawing, picture
from rpglab.schema.readers.files import write_atomically
from rpglab.text import aligned_rows, counted, joined

_CURVE_HEIGHT = 3.0


class _Reviewer:
    """Each of its public methods gives one section, or None where the game has nothing of the kind."""

    def __init__(self, rules: Ruleset, name: str, level: int | None) -> None:
        self.rules = rules
        self.compiled = compiled_of(rules)
        self.name = name
        self.title = self.compiled.names.of("classes", name)
        self.measured: Measured = measure(rules, None)
        self.own = builds_with(self.measured, name) if self.measured.are_classes else []
        classes = self.compiled.classes
        top = classes.top_level(classes.root(name))
        usual = max(usual_level(self.compiled, top), classes.begins_at(name))
        self.level = level or usual

    @property
    def _builds(self) -> dict[str, Build]:
        """Its default builds; or, for a class that cannot stand alone, one that does so anyway."""
        names = [self.measured.names[place] for place in self.own]
        builds = {name: self.measured.builds[name] for name in names}
        return builds or {self.title: self.rules.build(self.name, sample=True, check=False)}

    def curves(self) -> Section | None:
        measured = self.measured
        if not (self.own and measured.measures) or len(measured.bands) == 1:
            return None
        pictures = []
        for place, each in enumerate(measured.measures):
            by_level = measured.by_level[:, :, place]
            if each.is_chance:
                by_level = 100 * by_level
            builds, levels = np.nonzero(~np.isnan(by_level))
            columns = {
                "build": np.array(measured.names)[builds],
                "level": levels,
                "value": by_level[builds, levels],
            }
            frame = pd.DataFrame(columns)
            label = f"{each.label} (%)" if each.is_chance else each.label
            frame.attrs["labels"] = {"value": label, "level": "Level"}
            for name in self._builds:
                draw = partial(plots.against_others, frame, "value", name)
                pictures.append(picture(Drawing(draw, PHONE, _CURVE_HEIGHT), f"{each.label} by level"))
        return Section(
            "Its curves",
            "The grey band runs from the lowest of the other classes to the highest.",
            [("figures", pictures)],
        )

    def standing(self) -> Section | None:
        measured = self.measured
        if not (self.own and measured.measures):
            return None
        rows = [["", *(levels_text(band).capitalize() for band in measured.bands)]]
        for build in self.own:
            for place, each in enumerate(measured.measures):
                label = each.label if len(self.own) == 1 else f"{measured.names[build]}: {each.label}"
                by_band = measured.means[:, :, place].T
                rows.append([label, *(self._cell(each, means, build) for means in by_band)])
        about = "Each figure is its mean over those levels, with its rank. The best has rank 1."
        return Section("Its standing", about, [("table", rows), ("footnote", " ".join(terms_of(measured)))])

    @staticmethod
    def _cell(measure: Measure, values: np.ndarray, build: int) -> str:
        if np.isnan(values[build]):
            return ""
        rank = ranks_of(values, measure.sign)[build]
        return f"{measure.text(values[build])} ({rank} of {np.count_nonzero(~np.isnan(values))})"

    @property
    def _aim(self) -> tuple[int, Measure] | None:
        """What the searches go by, with its place: the first judged stat, or the attack if those are guessed."""
        stats = self.compiled.stats
        options = [
            (place, each) for place, each in enumerate(self.measured.measures) if each.query.name in stats
        ]
        if self.measured.is_guessed:
            for place, each in options:
                if stats[each.query.name].entry.binds == "attack":
                    return place, each
        return options[0] if options else None

    def _samples_text(self, place: int, aim: Measure) -> str:
        """What the samples have, by which to judge a search's number."""
        by_level = self.measured.by_level
        values = by_level[:, self.level, place] if self.level < by_level.shape[1] else np.array([])
        parts = []
        others = [build for build in range(len(values)) if build not in self.own]
        for words, builds in (("its sample", self.own), ("the best sample of another class", others)):
            known = [values[build] for build in builds if build < len(values) and not np.isnan(values[build])]
            if known:
                parts.append(f"{aim.text(aim.sign * max(aim.sign * np.array(known)))} for {words}")
        return f", against {joined(parts)}" if parts else ""

    def _search(self, title: str, *, max_classes: int) -> Section | None:
        if self._aim is None:
            return None
        place, aim = self._aim
        stat = aim.query.name
        alone = [self.name] if max_classes == 1 else None
        where = "classes >= 2" if max_classes > 1 else None
        found = strongest(
            self.rules,
            stat,
            where=where,
            level=self.level,
            include=self.name,
            classes=alone,
            max_classes=max_classes,
            top=1,
        )
        if found.empty:
            return Section(title, "No legal one was found.")
        build = found["build"].iloc[0]
        steps = guide(build)
        # The levels with nothing to choose are left out, unless a class begins there.
        is_new = steps["class"].str.rpartition(" ")[0].pipe(lambda names: names != names.shift())
        rows = [
            ["Level", "Class", "Choose"],
            *steps[is_new | (steps["choose"] != "")].astype(str).to_numpy().tolist(),
        ]
        number = f"{aim.label} {aim.text(found[stat].iloc[0])}"
        lead = f"At level {self.level}, {build.path} has {number}{self._samples_text(place, aim)}."
        choices = steps.attrs["note"].splitlines()
        if unspent := found.iloc[0, -1]:
            choices.append(f"Left over, since the search found no use for it: {unspent!s}.")
        blocks = [("list", choices), ("table", rows), ("footnote", found.attrs["note"])]
        return Section(title, lead, blocks)

    def strongest_alone(self) -> Section | None:
        return self._search("Its strongest build", max_classes=1) if self.own else None

    def strongest_mix(self) -> Section | None:
        classes = self.compiled.classes
        can_mix = len(classes.roots) > 1 and classes.multi.max_classes != 1 and self.level > 1
        most = max(classes.start.min_classes, 2)
        return self._search("Its most dangerous multiclass", max_classes=most) if can_mix else None

    def empty_levels(self) -> Section | None:
        brought = features(self._builds)
        later = brought[brought["build"].duplicated()]
        if later.empty:
            return None
        sentences = [
            f"{name} gains no feature, pick or improvement at {levels_text(rows['level'])}."
            for name, rows in later[later["empty"]].groupby("build", sort=False)
        ]
        return Section(
            "Empty levels", " ".join(sentences) or "Every level brings a feature, a pick or an improvement."
        )

    @cached_property
    def idle_features(self) -> list[str]:
        """Those that have no numbers yet."""
        return list(dict.fromkeys(chain.from_iterable(features_without_numbers(self._builds).values())))

    def without_numbers(self) -> Section:
        names = self.idle_features
        title = "Features with no numbers yet"
        if not names:
            return Section(title, "There are none.")
        about = "These count for nothing above, so the class may be stronger than it looks."
        return Section(title, about, [("list", names)])


def _sections(reviewer: _Reviewer) -> Iterator[Section]:
    makers: dict[str, Callable[[], Section | None]] = {
        "Its curves": reviewer.curves,
        "Its standing": reviewer.standing,
        "Its strongest build": reviewer.strongest_alone,
        "Its most dangerous multiclass": reviewer.strongest_mix,
        "Empty levels": reviewer.empty_levels,
        "Features with no numbers yet": reviewer.without_numbers,
    }
    for title, make in makers.items():
        try:
            section = make()
        except Error as problem:
            section = Section(title, f"This could not be worked out. {problem}")
        if section:
            yield section


class Review:
    """One page on one class. `rpglab.review` makes it. It displays in a notebook, and prints without its pictures.

    Attributes:
        verdict: What it opens with.
    """

    def __init__(self, title: str, verdict: str, sections: list[Section]) -> None:
        self.verdict = verdict
        self._title = title
        self._sections = sections

    def _html(self, template: str) -> str:
        return rendered(template, title=self._title, verdict=self.verdict, sections=self._sections)

    def _repr_html_(self) -> str:
        return self._html("review_in_notebook.html")

    def __repr__(self) -> str:
        parts = [f"{self._title}\n{self.verdict}"]
        for section in self._sections:
            lines = [section.title, section.guide]
            for kind, data in section.blocks:
                if kind == "table":
                    lines += aligned_rows(data)
                elif kind == "list":
                    lines += [f"- {entry}" for entry in data]
                elif kind == "footnote":
                    lines.append(data)
            if all(kind != "figures" for kind, _ in section.blocks):
                parts.append("\n".join(lines))
        return "\n\n".join(parts)

    def save(self, file: str | os.PathLike[str]) -> Path:
        """Write it as a web page that needs no other file.

        Args:
            file: A name that ends in .html. A file of that name is replaced.

        Returns:
            The whole path of the file.
        """
        path = page_path(file, "review.html")
        write_atomically(path, self._html("review.html"))
        return path


def review(rules: Ruleset, name: str, *, level: int | None = None) -> Review:
    """One page on one class: how it stands against the others, and what players could make of it.

    It has the verdict in a sentence, the class's curves and standing, its strongest build, its most dangerous mix with
    one other class, its empty levels, and its features that have no numbers yet. See docs/verdicts.md.

    Args:
        rules: The ruleset. If the class has no sample and the game has `point_buy`, one is made for the review.
        name: A class or a subclass.
        level: The level at which builds are searched. By default, a little over half the top one.

    Returns:
        The page. It displays in a notebook, its `verdict` is what it opens with, and `save("name.html")` writes it.

    Raises:
        Error: If there is no such class or level. A section that cannot be worked out says so, and the others appear.

    Example:
        >>> import rpglab
        >>> rpglab.review(rpglab.load("classic-rpg"), "warrior").verdict.split(":")[0][:21]
        'Warrior is too strong'
    """
    require_ruleset("review", rules)
    compiled = compiled_of(rules)
    name = compiled.names.index["classes"].find(name)
    if level is not None:
        require_whole("level", level, least=1)
        require_level(compiled, level, [compiled.classes.root(name)])
    sections = []
    if sample := new_sample(compiled, compiled.classes.root(name)):
        rules = rules.edit(sample.changes)
        model = compiled.names.of("classes", sample.model)
        about = (
            f"It has no sample build, so one was made for this page from that of {model}, which it is most like. "
            "To choose for yourself, give the class a sample of its own."
        )
        sections.append(Section("Its sample", about))
    reviewer = _Reviewer(without_luck(rules), name, level)
    title = f"{reviewer.title} in {rules.name}"
    verdict = verdict_on(rules, name)
    if reviewer.idle_features:
        count = counted(len(reviewer.idle_features), "feature")
        verdict += f" This leaves out its {count} with no numbers yet, so it may be stronger than it looks."
    return Review(title, verdict, [*sections, *_sections(reviewer)])
