"""A game's rules, loaded and ready to build characters."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from rpglab.engine.build import Build
from rpglab.engine.character.choices import at_earned_level, chosen, states_its_level
from rpglab.engine.character.resolving import planned
from rpglab.engine.compiler.pipeline import compile_document
from rpglab.engine.drafts import Draft, drafted
from rpglab.engine.model.class_paths import titled_class
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.renaming import renaming
from rpglab.engine.samples import default_classes, may_stand_alone, with_samples
from rpglab.errors import BuildError, Error, RulesetError, listed
from rpglab.markup import rendered
from rpglab.schema.character_files import read_character
from rpglab.schema.document import Document, EditPath
from rpglab.schema.models.entities import Character
from rpglab.schema.readers.layers import RulesetSource
from rpglab.schema.save import save
from rpglab.text import counted

_SUMMARY = ("classes", "stats", "actions", "traits", "peoples", "knobs", "builds", "goals")


class Ruleset:
    """A game's rules. `rpglab.load` makes one; an edit gives a new one."""

    def __init__(
        self, document: Document, reported: Iterable[object] = (), earlier: CompiledRules | None = None
    ) -> None:
        self._compiled = compiled = compile_document(document, reported, earlier)
        problems = []
        for name, character in compiled.rules.builds.items():
            try:
                if compiled.index["classes"].get(name):
                    raise BuildError(
                        f"`{name}` also names a {compiled.index['classes'].noun}. Rename one of the two."
                    )
                planned(compiled, character)
            except Error as problem:
                problems.append(document.located(("builds", name), str(problem)))
        if problems:
            raise RulesetError(listed(problems))

    def __reduce__(self) -> tuple[object, ...]:
        return Ruleset, (self._compiled.document, self._compiled.reported)

    @property
    def name(self) -> str:
        own = self._compiled.document.own
        return self._compiled.translated(self._compiled.rules.name) or (
            own.path.stem if own.path else "Ruleset"
        )

    @property
    def description(self) -> str:
        return self._compiled.translated(self._compiled.rules.description)

    @property
    def classes(self) -> list[str]:
        """The ids of the classes, without subclasses."""
        return list(self._compiled.classes)

    @property
    def stats(self) -> list[str]:
        """The ids of the stats and actions that sheets and DataFrames show."""
        return list(self._compiled.shown_stats)

    def _contents(self) -> dict[str, list[str]]:
        found = {
            key: getattr(self, key, None) or list(getattr(self._compiled.rules, key)) for key in _SUMMARY
        }
        found["stats"] = [name for name in self.stats if name in self._compiled.rules.stats]
        return {key: ids for key, ids in found.items() if ids}

    def __repr__(self) -> str:
        counts = (
            counted(len(ids), "class" if key == "classes" else key[:-1], key)
            for key, ids in self._contents().items()
        )
        return f"<Ruleset {self.name}: {', '.join(counts) or 'empty'}>"

    def _repr_html_(self) -> str:
        return rendered(
            "ruleset.html", name=self.name, description=self.description, contents=self._contents()
        )

    def get(self, path: EditPath) -> Any:
        """A copy of what the ruleset says at a path such as `"classes.wizard.values"`, or None."""
        return copy.deepcopy(self._compiled.document.get(path))

    def edit(self, changes: Mapping[Any, Any]) -> Ruleset:
        """A new ruleset with values put at dotted paths or tuples. None deletes."""
        return Ruleset(self._compiled.document.edit(changes), self._compiled.reported, self._compiled)

    def rename(self, section: str, old: str, new: str) -> Ruleset:
        """A new ruleset in which a class has another id, and every formula and reference follows it."""
        return self.edit(renaming(self._compiled, section, old, new))

    def draft(self, text: str) -> Draft:
        """What a line such as `"Hexblade: d8 hit die, starts with a longsword"` would change."""
        return drafted(self, text)

    def save(self, file: str | os.PathLike[str]) -> Path:
        """Write what differs from the rulesets that this one extends, keeping its file's comments and order."""
        return save(self._compiled.document, file)

    def build(self, path: str | Mapping[str, int] = "", *, check: bool = True, **choices: Any) -> Build:
        """A character, from a path such as `"fighter 3 / wizard 2"` or the id of one of the ruleset's builds.

        Choices: `level`, `stats`, `people`, `gear`, `bonuses`, `improve`, `skills`, `picks`, `abilities`,
        `modifiers`, `traits`, `later_traits`, `conditions`, `budget`, `estate`, `experience`, `seed`, `name`.
        `sample=True` fills in the classes' sample scores and choices. `check=False` keeps an illegal build.
        """
        compiled = self._compiled
        named = (
            compiled.index["builds"].get(path)
            if isinstance(path, str) and not compiled.index["classes"].get(path)
            else None
        )
        build = (
            self._named(named, choices)
            if named
            else self._built(
                chosen(compiled, choices | ({} if isinstance(path, str) and not path else {"path": path}))
            )
        )
        return build._checked() if check else build

    def _named(self, name: str, choices: Mapping[str, Any]) -> Build:
        titled = self._compiled.rules.builds[name].model_copy(
            update={"name": self._compiled.name("builds", name)}
        )
        build = self._built(
            chosen(self._compiled, {key: choices[key] for key in choices if key != "level"}, titled)
        )
        return build if choices.get("level") is None else build.change(level=choices["level"], check=False)

    def _built(self, character: Character) -> Build:
        if character.experience is not None and not states_its_level(self._compiled, character):
            character = at_earned_level(self._compiled, character)
        return with_samples(self, character) if character.sample else Build(self, character)

    def load_build(self, file: str | os.PathLike[str], *, check: bool = True) -> Build:
        """A character saved with `Build.save`, or written with one `class` and a `level`."""
        character = read_character(file)
        try:
            if not states_its_level(self._compiled, character):
                character = at_earned_level(self._compiled, character)
            build = self._built(character)
            return build._checked() if check else build
        except Error as problem:
            raise type(problem)(f"{Path(file).name}: {problem}") from None

    def default_builds(self, **choices: Any) -> list[Build]:
        """Each class alone with its sample scores, at its top level; or the named builds, if no class stands alone.

        Choices, as `build` takes them, apply to all. A build that breaks a rule is kept, with its `problems`.
        """
        compiled = self._compiled
        choices.pop("check", None)
        if "path" in choices:
            raise BuildError("Default builds have their own paths. For one of yours, use `build`.")
        if not choices and "default builds" in compiled.caches:
            return list(compiled.caches["default builds"])
        names = {
            k: titled_class(compiled, compiled.root(k), k if k in compiled.parents else None)
            for k in default_classes(compiled)
        }
        lone = (
            self.build(k, check=False, **{"name": name, "sample": True} | choices)
            for k, name in names.items()
        )
        builds = list(filter(may_stand_alone, lone)) or [
            self._named(name, choices) for name in compiled.rules.builds
        ]
        if not builds and compiled.classes:
            raise BuildError(
                "No class may stand alone in this game, so it needs `builds` to compare. Add some."
            )
        if not builds:
            builds = [
                self.build(check=False, level=compiled.settings.max_level).change(check=False, **choices)
            ]
        if not choices:
            compiled.caches["default builds"] = tuple(builds)
        return builds


def load(source: RulesetSource) -> Ruleset:
    """A ruleset, from a bundled name such as `"srd51"`, a YAML or JSON file, a pack folder or a dict."""
    return Ruleset(Document.load(source))
