"""The two classes that users hold. They share a file because each leads to the other."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Self, Unpack

from rpglab.audience import loading
from rpglab.collector import collector_paused
from rpglab.engine.build_changes import BuildChanges
from rpglab.engine.build_state import BuildState
from rpglab.engine.building import change_state, make_state, named_state, with_level_stated
from rpglab.engine.character.choices import BuildChoices, read_choices, showing_keywords
from rpglab.engine.character.resolving import resolve_choices
from rpglab.engine.compiler.pipeline import compile_document
from rpglab.engine.drafts import Draft, read_draft
from rpglab.engine.enemies import enemy_character, enemy_state
from rpglab.engine.mentions.deleting import check_deletions
from rpglab.engine.mentions.renaming import renamed_document
from rpglab.engine.model.bestiary import bestiary_of
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.keys import EntityId
from rpglab.engine.model.path_reading import read_path
from rpglab.engine.model.path_writing import class_title
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.engine.number_edits import edited_numbers, states_kept
from rpglab.engine.samples import default_classes, may_stand_alone
from rpglab.errors import BuildError, Error, RulesetError, listed
from rpglab.markup import rendered
from rpglab.schema.character_files import read_character
from rpglab.schema.document import Document, EditPath
from rpglab.schema.models.characters import Character
from rpglab.schema.readers.files import SourceFile
from rpglab.schema.readers.layers import RulesetSource
from rpglab.schema.save import save
from rpglab.text import counted

_SUMMARY_SECTIONS = ("actions", "traits", "peoples", "knobs", "builds", "encounters", "goals")


class Build(BuildChanges):
    """A character, with the choices that it made on the way to its level. `Ruleset.build` makes one.

    A build never changes: `change`, `level_up` and the like give a new one. In a notebook it shows as its sheet.

    Example:
        >>> import rpglab
        >>> fighter = rpglab.load("srd51").build("fighter 2", stats={"con": 14})
        >>> fighter.value("hp"), fighter.level_up().value("hp")
        (20, 28)
    """

    def __init__(self, rules: Ruleset, state: BuildState, source: SourceFile | None = None) -> None:
        super().__init__(state)
        self._rules = rules
        self._source = source

    def __reduce__(self) -> tuple[object, ...]:
        return build_from, (self._rules, self._state.asked, self._state.follows_kit, self._source)

    def _with_state(self, state: BuildState) -> Self:
        return type(self)(self._rules, state, self._source)

    @property
    def rules(self) -> Ruleset:
        """The ruleset that the build was made with."""
        return self._rules


class Ruleset:
    """A game's rules. `rpglab.load` makes one.

    A ruleset never changes: `edit` and `rename` give a new one, so that the old one is there to compare with.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load("srd51")
        >>> frail = rules.edit({"classes.wizard.values.hit_die": 4})
        >>> rules.build("wizard 1").value("hp"), frail.build("wizard 1").value("hp")
        (6, 4)
    """

    def __init__(
        self, document: Document, warned_of: Iterable[object] = (), earlier: Ruleset | None = None
    ) -> None:
        # The default builds, once they are made or taken over from the rules that these are an edit of.
        self._default_states: dict[EntityId, BuildState] = {}
        before = compiled_of(earlier) if earlier else None
        with collector_paused():
            numbers = edited_numbers(before, document) if before else None
            self._compiled = compile_document(document, warned_of, before, keeps_wiring=numbers is not None)
            _check_named_builds(self._compiled)
            if earlier and numbers is not None:
                self._default_states = states_kept(_default_states_of(earlier), self._compiled, numbers)

    def __reduce__(self) -> tuple[object, ...]:
        return Ruleset, (self._compiled.document, self._compiled.warnings.given)

    @property
    def name(self) -> str:
        """The game's name. If the ruleset gives none, it is that of its file."""
        path = self._compiled.document.own.path
        return self._compiled.names.translated(self._compiled.spec.name) or (path.stem if path else "Ruleset")

    @property
    def description(self) -> str:
        """What the ruleset says about itself, or nothing."""
        return self._compiled.names.translated(self._compiled.spec.description)

    @property
    def classes(self) -> list[str]:
        """The ids of the classes, without subclasses."""
        return list(self._compiled.classes.roots)

    @property
    def stats(self) -> list[str]:
        """The ids of the stats and actions that sheets and DataFrames show, in their order."""
        return list(self._compiled.shown_stats)

    @property
    def enemies(self) -> list[str]:
        """The ids of the enemies, with each row of a table that serves as enemies."""
        return list(bestiary_of(self._compiled).ids)

    @property
    def encounters(self) -> list[str]:
        """The ids of the encounters."""
        return list(self._compiled.spec.encounters)

    def _contents(self) -> dict[str, list[str]]:
        spec = self._compiled.spec
        found = {"classes": self.classes, "stats": [name for name in self.stats if name in spec.stats]}
        found |= {section: list(getattr(spec, section)) for section in _SUMMARY_SECTIONS}
        return {section: ids for section, ids in found.items() if ids}

    def __repr__(self) -> str:
        counts = [
            counted(len(ids), "class" if section == "classes" else section.removesuffix("s"), section)
            for section, ids in self._contents().items()
        ]
        return f"<Ruleset {self.name}: {', '.join(counts) or 'empty'}>"

    def _repr_html_(self) -> str:
        return rendered(
            "ruleset.html", name=self.name, description=self.description, contents=self._contents()
        )

    def get(self, path: EditPath) -> Any:
        """What the ruleset says in one place.

        Args:
            path: Keys joined by dots, such as `"classes.wizard.values"`; or a tuple of keys, where one has a dot in
                it. A table's cell is named by its row and column, as in `"tables.monsters.Slime.hp"`.

        Returns:
            A copy of the data there, including what comes from extended rulesets; or None.
        """
        return copy.deepcopy(self._compiled.document.get(path))

    def edit(self, changes: Mapping[Any, Any]) -> Ruleset:
        """This ruleset with some values changed.

        Args:
            changes: New values by path, as `get` takes it. None deletes what is there.

        Returns:
            A new ruleset. This one stays as it is.

        Raises:
            Error: If the result would be faulty; the message lists every fault. Or if it deletes an entry that the
                remaining rules still use; the message names those that do.
        """
        compiled = self._compiled
        document = compiled.document.edit(changes)
        check_deletions(compiled, document)
        return Ruleset(document, compiled.warnings.given, self)

    def rename(self, section: str, old: str, new: str) -> Ruleset:
        """This ruleset with another id for one of its entries.

        Args:
            section: The entry's section, such as `"classes"`, `"stats"` or `"tables"`. The singular will do, and so
                will `"card"`.
            old: The entry's id or display name.
            new: Its new id. A display `name` of its own stays as it is.

        Returns:
            A new ruleset with the same numbers, in which all that named the entry follows it. Only a `rolled` stat
            may be drawn anew, and then there is a warning.

        Raises:
            Error: If the new id is taken or reserved, or would change what some formula or name means.

        Example:
            >>> import rpglab
            >>> rules = rpglab.load({"stats": {"vit": 5, "hp": "10 + vit * level"}})
            >>> rules.rename("stat", "vit", "vigour").get("stats.hp.formula")
            '10 + vigour * level'
        """
        compiled = self._compiled
        with collector_paused():
            return Ruleset(renamed_document(compiled, section, old, new), compiled.warnings.given, self)

    def draft(self, text: str) -> Draft[Ruleset]:
        """A class from one line of words, as a change that is not made yet.

        Args:
            text: A name, a colon and what the class has, as in `"Hexblade: d8 hit die, starts with a longsword"`. The
                ruleset's `phrases` say which wordings it knows.

        Returns:
            A draft, which shows what it would change and what was not understood. Its `apply` makes the change.
        """
        return read_draft(self._compiled, text, self.edit)

    def save(self, file: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
        """Write what differs from the rulesets that this one extends, changing no other line of its file.

        Args:
            file: A name that ends in .yaml, .yml or .json. A ruleset in a file of that name is replaced.
            overwrite: Whether to replace the file even if it is no ruleset, or if it is the one that this ruleset was
                loaded from and something else has changed it since.

        Returns:
            The whole path of the file.

        Raises:
            Error: If the file cannot be written, is one that this ruleset extends, or would need `overwrite`. It is
                then left as it is.
        """
        return save(self._compiled.document, file, overwrite=overwrite)

    @showing_keywords(BuildChoices)
    def build(
        self, path: str | Mapping[str, int] = "", *, check: bool = True, **choices: Unpack[BuildChoices]
    ) -> Build:
        """A character.

        Args:
            path: Its classes in the order taken, such as `"fighter 3 / wizard 2"` or `{"fighter": 3}`; or the id of
                one of the ruleset's `builds` or `enemies`. A lone class with no number is at its top level, or at
                `level`.
            check: Whether to refuse a build that breaks a rule. If not, `build.problems` lists what is wrong.
            level: The character's level. Any levels beyond the path wait for a class.
            stats: Its own bases, as numbers or formulas: `{"str": 15}`.
            people: One of the ruleset's `peoples`.
            estate: One of the ruleset's `estates`.
            gear: Items in place of the starting gear. A bare name is equipped; a dict has `name`, `count` and
                `equipped`.
            bonuses: Permanent gains from a level on: `[{"level": 8, "stat": "con", "add": 1}]`.
            improve: The scores that get the ruleset's improvements, in turn. A bare score is raised to the cap before
                the next, and `"str +1"` takes one point. `{"str": 1, "con": 1}` is short for two such entries.
            skills: Skills that its classes or its people offer.
            picks: Abilities to spend its picks on. Each takes the earliest pick that it fits, unless it is a dict with
                `ability` and any of `class`, `level` and `ranks`.
            abilities: Abilities of its own, which cost no pick.
            modifiers: Modifiers of its own: `[{"stat": "hp", "percent": 10}]`.
            traits: The cards that it buys at creation, once for each rank. One that takes an action is written
                `"experienced:melee"`.
            later_traits: Cards or further ranks gained in play, which cost nothing and bring no gear.
            budget: The points for its cards, or the name of one of the ruleset's `budgets`.
            conditions: How many it has of each condition, as in `{"wound": 2}`; or a list of them.
            experience: Its total experience, which gives its level if nothing else does.
            spent: How much of each pool, or of health, is gone.
            tactics: How it chooses its moves in an `encounter`: a list of them by priority, or a dict with any of
                `priority`, `weights`, `aim` and `heal_below`.
            unmodelled: What it can do in the game and not in these rules. The result of a fight names these.
            seed: What its `rolled` stats are drawn from.
            name: What tables and plots call it.
            description: A note that is saved with it.
            sample: Whether to fill in the first class's sample scores and choices, under those given here.
            **choices: The same keywords in any other spelling that a character file allows.

        Returns:
            The build.

        Raises:
            Error: If a name is unknown, or the build breaks a rule. The message says what would pass, where it can.

        Example:
            >>> import rpglab
            >>> rules = rpglab.load("srd51")
            >>> rules.build("fighter 3 / wizard 2", stats={"str": 15, "con": 14, "int": 14}).value("hp")
            40
        """
        compiled = self._compiled
        indexes = compiled.names.index
        named = (
            indexes["builds"].get(path)
            if isinstance(path, str) and not indexes["classes"].get(path)
            else None
        )
        if not named and names_an_enemy(compiled, path):
            enemy = self.enemy(str(path))
            return Build(self, change_state(state_of(enemy), choices)) if choices else enemy
        if named:
            state = named_state(compiled, named, choices)
        else:
            has_path = not isinstance(path, str) or path != ""
            state = make_state(
                compiled, read_choices(compiled, {**choices, "path": path} if has_path else choices)
            )
        if check:
            state.refuse_any(state.problems)
        return Build(self, state)

    def enemy(self, name: str) -> Build:
        """One of the ruleset's enemies, as a build with a sheet. It need not keep the rules that players do.

        Args:
            name: Its id or display name. `build` finds it too, unless a class or a named build is called the same.

        Returns:
            The build, which can stand on either side of `duel` and `encounter`.

        Raises:
            Error: If there is no such enemy.

        Example:
            >>> import rpglab
            >>> rpglab.load("srd51").enemy("ogre").value("hp")
            59
        """
        return Build(self, enemy_state(self._compiled, bestiary_of(self._compiled).find(name)))

    def load_build(
        self, file: str | os.PathLike[str], *, check: bool = True, encoding: str | None = None
    ) -> Build:
        """A character from its file.

        Args:
            file: What `Build.save` wrote; or YAML or JSON with the keywords of `build`, or a `class` and a `level`.
            check: Whether to refuse a character that breaks a rule.
            encoding: What to read the file as if it is not UTF-8, such as `"cp1252"`. By default that is guessed,
                with a warning.

        Returns:
            The build. If the file states no level, it is at the one that its experience brings.

        Raises:
            Error: If the file cannot be read, names something that these rules lack, or breaks a rule.
        """
        character, source = read_character(file, encoding=encoding)
        try:
            state = make_state(self._compiled, with_level_stated(self._compiled, character))
            if check:
                state.refuse_any(state.problems)
        except Error as problem:
            raise type(problem)(f"{Path(file).name}: {problem}") from None
        return Build(self, state, source)

    @showing_keywords(BuildChoices)
    def default_builds(self, **choices: Unpack[BuildChoices]) -> list[Build]:
        """The builds that stand for the game wherever a ruleset is given in place of builds.

        Args:
            **choices: Keywords of `build`, which apply to all of them.

        Returns:
            Each class alone, with its samples and at its top level, and each subclass where a class has several. If no
            class may stand alone, the ruleset's named builds. One that breaks a rule is kept, with its `problems`.
        """
        given = {key: value for key, value in choices.items() if key != "check"}
        if "path" in given:
            raise BuildError("Default builds have their own paths. For one of yours, use `build`.")
        builds = self._make_default_builds(given) if given else self._plain_default_builds
        return list(builds.values())

    @cached_property
    def _plain_default_builds(self) -> dict[EntityId, Build]:
        if not self._default_states:
            self._default_states = {
                entry: state_of(build) for entry, build in self._make_default_builds({}).items()
            }
        return {entry: Build(self, state) for entry, state in self._default_states.items()}

    def _make_default_builds(self, choices: dict[str, Any]) -> dict[EntityId, Build]:
        compiled = self._compiled
        builds = {}
        for name in default_classes(compiled):
            root = compiled.classes.root(name)
            own: dict[str, Any] = {
                "name": class_title(compiled, root, None if name == root else name),
                "sample": True,
            }
            build = self.build(name, check=False, **own | choices)
            if may_stand_alone(compiled, resolved_of(build)):
                builds[EntityId("classes", name)] = build
        builds = builds or {
            EntityId("builds", name): Build(self, named_state(compiled, name, choices))
            for name in compiled.spec.builds
        }
        if not builds and self.classes:
            raise BuildError(
                "No class may stand alone in this game, so it needs `builds` to compare. Add some."
            )
        return builds or {
            EntityId("builds", ""): self.build(check=False, level=compiled.settings.max_level).change(
                check=False, **choices
            )
        }


def names_an_enemy(compiled: CompiledRules, path: object) -> bool:
    """Classes come first. The start of a class's name comes before a table's row, which then need not be read."""
    if not (isinstance(path, str) and path and compiled.spec.enemies) or compiled.names.index["classes"].get(
        path
    ):
        return False
    if not compiled.names.index["enemies"].get(path):
        with suppress(Error):
            read_path(compiled, path)
            return False
    return bestiary_of(compiled).index.get(path) is not None


def _check_named_builds(compiled: CompiledRules) -> None:
    classes = compiled.names.index["classes"]
    faults = []
    for name, character in compiled.spec.builds.items():
        try:
            if classes.get(name):
                raise BuildError(f"`{name}` also names a {classes.noun}. Rename one of the two.")
            resolve_choices(compiled, character)
        except Error as problem:
            faults.append(compiled.document.located(("builds", name), str(problem)))
    for name, enemy in compiled.spec.enemies.items():
        try:
            if enemy.table:  # Its formulas have been checked, and have no numbers before a row is filled in.
                enemy = enemy.model_copy(update={"stats": dict.fromkeys(enemy.stats, "0"), "level": None})
            if not compiled.document.is_bundled(("enemies", name)):
                resolve_choices(compiled, enemy_character(enemy))
        except Error as problem:
            faults.append(compiled.document.located(("enemies", name), str(problem)))
    if faults:
        raise RulesetError(listed(faults))


def load(source: RulesetSource, *, encoding: str | None = None) -> Ruleset:
    """A game's rules.

    Args:
        source: The name of a bundled ruleset, such as `"srd51"`; a YAML or JSON file; the folder of a stat pack; or a
            dict with the keys of such a file.
        encoding: What to read any of its files as that are not UTF-8, such as `"cp1252"`. By default that is guessed,
            with a warning.

    Returns:
        The ruleset, together with all that it `extends`.

    Raises:
        Error: If the ruleset is faulty. The message lists every fault, each with its file and line.

    Example:
        >>> import rpglab
        >>> rules = rpglab.load({"stats": {"hp": "10 + 4 * level"}})
        >>> rules.build(level=3).value("hp")
        22
    """
    with loading(), collector_paused():
        return Ruleset(Document.load(source, encoding=encoding))


# The ways in for the rest of rpglab. They are functions, since an attribute without an underscore would be public
# for good.


def compiled_of(owner: Ruleset | Build) -> CompiledRules:
    return owner._compiled  # noqa: SLF001


def default_builds_by_entry(rules: Ruleset) -> dict[EntityId, Build]:
    """Each default build, by the section and id of the class or named build that it stands for."""
    return dict(rules._plain_default_builds)  # noqa: SLF001


def _default_states_of(rules: Ruleset) -> dict[EntityId, BuildState]:
    return rules._default_states  # noqa: SLF001


def state_of(build: Build) -> BuildState:
    return build._state  # noqa: SLF001


def resolved_of(build: Build) -> ResolvedBuild:
    return state_of(build).resolved


def build_from(
    rules: Ruleset, character: Character, follows_kit: bool = False, source: SourceFile | None = None
) -> Build:
    """The build with a character's choices, unchecked. They may have been made under other rules."""
    state = make_state(compiled_of(rules), character)
    state.follows_kit = follows_kit
    return Build(rules, state, source)


def with_experience(build: Build, total: float) -> Build:
    """The build with experience that leaves its level as it is. Unlike `gain`, it need check no rule again."""
    character = state_of(build).character.model_copy(update={"experience": total})
    state = BuildState(compiled_of(build), character)
    state.follows_kit = state_of(build).follows_kit
    return build._with_state(state)  # noqa: SLF001
