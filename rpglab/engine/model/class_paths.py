"""A build's text, read as people type it and written so that it reads back."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.errors import BuildError, LimitError
from rpglab.formula.syntax_advice import pointed
from rpglab.schema.models.ruleset import MAX_LEVEL
from rpglab.text import counted, fold

MAX_PATH_LENGTH = 200_000
_SEPARATOR = r"\s*(?:[/,;+&>|、،→]|->|and\b|then\b)\s*"
_COUNT = r"\s*(?:(?:levels?|lvl|lv)\.?\s*|[x×:]\s*)?(\d+)(?![\d.])(?:\s*levels?\b(?!\s*waiting))?"
_WAITING = r"\s*\(?(\d+)\s*(?:levels?\s*)?waiting\)?"
_NO_CLASS = r"(?:level\s*(\d{1,9}))?[\s,]*(?:no class)?[\s,]*(?:level\s*(\d{1,9}))?"
_EXAMPLE = "Write classes and their levels, as in `{0} 3 / {1} 2`."


@dataclass
class TypedPath:
    # Each class with its number of levels, if one was given.
    steps: list[tuple[str, int | None]] = field(default_factory=list)
    subclasses: dict[str, str] = field(default_factory=dict)
    waiting: int = 0


def _spaced(text: str) -> str:
    return re.sub(r"[\s_\-]", " ", text).replace("’", "'")


def _spellings(compiled: CompiledRules) -> list[tuple[str, str]]:
    """Every full name of a class, longest first, since a name may hold digits, slashes or commas."""
    if "class names" not in compiled.caches:
        index = compiled.index["classes"]
        names = {fold(n) for i in compiled.rules.classes for n in (i, i.rpartition("/")[2], index.display(i))}
        compiled.caches["class names"] = sorted(
            ((_spaced(n), n) for n in names if n), key=lambda n: -len(n[0])
        )
    found: list[tuple[str, str]] = compiled.caches["class names"]
    return found


class _Scanner:
    def __init__(self, compiled: CompiledRules, typed: str) -> None:
        self.compiled, self.text, self.at = compiled, re.sub(r"[^\S ]", " ", fold(typed)), 0
        self.spaced = _spaced(self.text)
        self.path = TypedPath()

    def refusal(self, message: str, start: int | None = None) -> BuildError:
        span = (self.at, self.at + 1) if start is None else (start, self.at)
        return BuildError(pointed(self.text, span, message))

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := re.compile(pattern).match(self.text, self.at):
            self.at = found.end()
        return found

    def number(self, pattern: str) -> int | None:
        if not (found := self.take(pattern)):
            return None
        if len(found[1]) > 9 or int(found[1]) > MAX_LEVEL:
            raise LimitError(f"A build cannot go beyond the limit of {MAX_LEVEL:,} levels.")
        if int(found[1]) == 0:
            raise self.refusal("A class takes at least 1 level. Leave it out instead.", found.start(1))
        return int(found[1])

    def known_name(self) -> str | None:
        self.take(r"\s*")
        for spaced, name in _spellings(self.compiled):
            if self.spaced.startswith(spaced, self.at):
                following = self.text[self.at + len(spaced) :][:1]
                if not (following.isalpha() or (following.isdigit() and name[-1].isdigit())):
                    self.at += len(spaced)
                    return name
        return None

    def name(self) -> str:
        index, start = self.compiled.index["classes"], self.at
        if (typed := self.known_name()) is None:
            start = self.at
            if not (found := self.take(r"[^\d()/,;+&>|:、،→]+")) or not found[0].strip():
                first, *others = [*self.compiled.classes, "one", "other"]
                raise self.refusal(f"A {index.noun} is missing here. {_EXAMPLE.format(first, others[0])}")
            typed = found[0].strip()
        if len(matches := index.matches(typed, prefix=True)) > 1:
            # `fi` means the fighter, even beside the warlock's Fiend.
            matches = [name for name in matches if name in self.compiled.subclasses] or matches
        if len(matches) != 1:
            card = self.compiled.index["traits"].get(typed)
            as_card = f'`{card}` is a card. Write `traits=["{card}", ...]`.'
            raise self.refusal(
                as_card if card and not matches else index.complaint(typed, prefix=True), start
            )
        return matches[0]

    def subclass(self, root: str, name: str, start: int) -> None:
        if name == root:
            return
        if self.compiled.root(name) != root:
            options = ", ".join(f"`{sub}`" for sub in self.compiled.subclasses[root]) or "none"
            raise self.refusal(f"`{name}` is not a subclass of `{root}`, which has {options}.", start)
        if self.path.subclasses.setdefault(root, name) != name:
            raise self.refusal(
                f"`{root}` has the subclass `{self.path.subclasses[root]}` already. Keep one.", start
            )

    def brackets(self, root: str) -> None:
        while not re.compile(_WAITING).match(self.text, self.at) and self.take(r"\s*\(\s*"):
            if not self.take(r"mastered(?=\s*\))"):
                start = self.at
                self.subclass(root, self.name(), start)
            if not self.take(r"\s*\)"):
                raise self.refusal("A `)` is missing here.")

    def step(self) -> None:
        before = None if self._starts_with_name() else self.number(_COUNT + r"(?:\s*(?:of|in)\b)?")
        start, name = self.at, self.name()
        root = self.compiled.root(name)
        self.subclass(root, name, start)
        end = self.at
        if name != root and self.compiled.index["classes"].get(self.known_name() or "") != root:
            self.at = end  # not `Champion Fighter`
        self.brackets(root)
        levels = before or self.number(_COUNT)
        self.brackets(root)
        self.path.steps.append((root, levels))

    def _starts_with_name(self) -> bool:
        start, found = self.at, self.known_name()
        self.at = start
        return found is not None

    def scan(self) -> TypedPath:
        if not self._starts_with_name() and (alone := re.fullmatch(_NO_CLASS, self.text)):
            return TypedPath(waiting=int(alone[1] or alone[2] or 0))
        while self.at < len(self.text):
            if self.path.steps and (waiting := self.number(_WAITING)):
                self.path.waiting += waiting
            else:
                self.step()
            if not self._starts_with_name():
                self.take(_SEPARATOR)
        if sum(levels or 0 for _, levels in self.path.steps) + self.path.waiting > MAX_LEVEL:
            raise LimitError(f"A build cannot go beyond the limit of {MAX_LEVEL:,} levels.")
        return self.path


def read_path(compiled: CompiledRules, text: str) -> TypedPath:
    if len(text) > MAX_PATH_LENGTH:
        raise LimitError(f"A build's text cannot be longer than {MAX_PATH_LENGTH:,} characters.")
    return _Scanner(compiled, text).scan()


def written(compiled: CompiledRules, name: str, locale: str | None = None) -> str:
    """A class's display name, or its id if that name could be read as another class."""
    index = compiled.index["classes"]
    if locale:
        return compiled.name("classes", name, locale)
    return shown if index.get(shown := index.display(name)) == name else name


def titled_class(compiled: CompiledRules, name: str, subclass: str | None, locale: str | None = None) -> str:
    return written(compiled, name, locale) + (f" ({written(compiled, subclass, locale)})" if subclass else "")


def path_text(compiled: CompiledRules, path: Sequence[str], subclasses: Mapping[str, str]) -> str:
    """`Fighter 1 / Wizard 4 / Fighter 2`."""
    unnamed = dict(subclasses)
    runs = ((name, len(list(run))) for name, run in groupby(path))
    return " / ".join(
        f"{titled_class(compiled, name, unnamed.pop(name, None))} {levels}" for name, levels in runs
    )


def classes_text(
    compiled: CompiledRules,
    classes: Mapping[str, int],
    subclasses: Mapping[str, str] | None = None,
    waiting: int = 0,
    locale: str | None = None,
) -> str:
    """`Sentinel 10 (mastered), Spellweaver 3, 2 levels waiting`."""
    parts = [
        f"{titled_class(compiled, name, (subclasses or {}).get(name), locale)} {levels}"
        + " (mastered)" * compiled.is_mastered(name, levels)
        for name, levels in classes.items()
    ]
    return ", ".join(parts + [f"{counted(waiting, 'level')} waiting"] * (waiting > 0))
