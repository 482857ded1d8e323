"""What all kinds of finding share: the builds and the stats that are looked at."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from rpglab.analysis.findings.measuring import Measured, measure
from rpglab.analysis.key_stats import main_stats
from rpglab.engine import Build, CompiledRules, Query, ResolvedBuild, Ruleset, compiled_of, named_builds
from rpglab.errors import BuildError, Error
from rpglab.schema.models.characters import Character


class Finding(NamedTuple):
    """One thing worth a look: a row of `findings`."""

    kind: str
    build: str
    stat: str
    level: int
    size: float
    sentence: str


class Advice(str):
    """A sentence of the note that says what to type. The report leaves it out, as its readers run nothing."""


def has_class(resolved: ResolvedBuild, class_id: str) -> bool:
    """Whether a build has a class or a subclass."""
    return class_id in (*resolved.path, *resolved.subclasses.values())


@dataclass
class Survey:
    """One call of `findings`: what it looks at, and the note that its searches add to."""

    rules: Ruleset
    # What the caller asked for.
    asked: list[Query] | None
    level: int | None
    max_classes: int | None
    choices: Mapping[str, Any]
    # The scores among those choices.
    given_scores: Mapping[str, str]
    # The class or subclass that all findings must be about, if there is one.
    focus: str | None = None
    # What was looked at, and what could not be: the sentences of each line.
    note_lines: list[tuple[str, ...]] = field(default_factory=list)
    # By path, the choices of each build of several classes that was measured.
    mixes: dict[str, Character] = field(default_factory=dict)

    def note(self, *sentences: str) -> None:
        """Add a line to the note."""
        self.note_lines.append(sentences)

    @property
    def compiled(self) -> CompiledRules:
        return compiled_of(self.rules)

    @cached_property
    def builds(self) -> dict[str, Build]:
        """The default builds, up to the level."""
        builds = named_builds(self.rules.default_builds(**self.choices))
        for name, build in builds.items():
            if self.level and self.level < build.level:
                builds[name] = build.change(level=self.level, check=False)
        return builds

    def is_in_focus(self, resolved: ResolvedBuild) -> bool:
        return self.focus is None or has_class(resolved, self.focus)

    @cached_property
    def measured(self) -> Measured:
        """The standings of the builds. Those of the plain default builds are shared with other calls."""
        return measure(self.rules, self.asked, self.builds if self.level or self.choices else None)

    @cached_property
    def columns(self) -> list[Query]:
        """The stats or formulas to judge by."""
        if self.asked is not None:
            return self.asked
        try:
            builds = list(self.builds.values())
        except BuildError:
            # Choices that some default build refuses may still do for the search of the splits.
            builds = [
                self.rules.build(name, check=False, sample=True) for name in self.compiled.classes.roots
            ]
        return main_stats(builds)

    @property
    def judged(self) -> list[Query]:
        """The columns, or none if they cannot be worked out."""
        try:
            return self.columns
        except Error:
            return []
