"""Finds a ruleset's phrases, such as `d{number} hit die`, in a line of words."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Sequence
from typing import Any, TypeAlias

from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.formula.notation import plain_signs
from rpglab.schema.models.fields import read_number
from rpglab.schema.models.phrases import BLANK, SECTIONS, Phrase
from rpglab.text import fold

# In words.
_LONGEST_NAME = 6
_WORD = re.compile(
    r"\{[a-z]+\d?\}|(?<![\w.])-\d+(?:\.\d+)?|\d+(?:[./]\d+)?|[^\W\d_]+(?:'[^\W\d_]+)?|[^\s_\-]"
)
_CLAUSE_ENDS = {",", ";", "."}
_LIST_LINKS = {",", "and", "&"}
_ARTICLES = {"a", "an", "the"}
# These may stand between phrases without meaning anything.
_FILLERS = {*_LIST_LINKS, *_ARTICLES, "it", "is", "has", "with"}

# What fills each blank of a phrase, by the blank as it is written: `{"{number}": 8}`.
Blanks: TypeAlias = dict[str, Any]


def known_phrases(compiled: CompiledRules) -> list[Phrase]:
    """The ruleset's phrases, then those that suit any game."""
    general: list[dict[str, Any]] = []
    for name in reversed(compiled.class_values):
        if "." not in name and "{" not in name:
            say = [f"{name} {{number}}", f"{{number}} {name}"]
            general.append({"say": say, "sets": {f"values.{name}": "{number}"}})
    general += [
        {"say": ["starts with {items}"], "adds": {"gear": "{items}"}},
        {
            "say": ["gains {abilities} at level {number}"],
            "adds": {"features": {"level": "{number}", "abilities": "{abilities}"}},
        },
        {
            "say": ["subclass of {class} at level {number}"],
            "sets": {"parent": "{class}", "at_level": "{number}"},
        },
        {"say": ["{stat} {number}", "{number} {stat}"], "sets": {"stats.{stat}": "{number}"}},
    ]
    word, plural = compiled.names.class_word, compiled.names.class_plural
    for state in ("required", "optional"):
        say = [f"make {noun} {state}" for noun in (plural, "classes", f"a {word}")] + [
            f"{plural} are {state}"
        ]
        general.append(
            {"say": say, "sets": {"class_rules.required": state == "required"}, "about": "ruleset"}
        )
    return [*compiled.spec.phrases.values(), *(Phrase.model_construct(**entry) for entry in general)]


class _PhraseWords:
    """A line as folded words. Each method looks at them from the place `at`, and says where what it found ends."""

    def __init__(self, compiled: CompiledRules, words: Sequence[str]) -> None:
        self.compiled = compiled
        self.words = words

    def word(self, at: int) -> str:
        return self.words[at] if at < len(self.words) else ""

    def entries(self, section: str, at: int) -> Iterator[tuple[str, int]]:
        """Each entry that may be named here, the longest name first."""
        starts = (at, at + 1) if self.word(at) in _ARTICLES else (at,)
        for start in starts:
            for end in range(min(start + _LONGEST_NAME, len(self.words)), start, -1):
                if found := self.compiled.names.index[section].get("".join(self.words[start:end])):
                    yield found, end

    def lists(self, section: str, at: int) -> Iterator[tuple[list[str], int]]:
        """Each list of entries that may start here, the longest first."""
        names: list[str] = []
        found = []
        while entry := next(self.entries(section, at), None):
            name, at = entry
            names.append(name)
            found.append((list(names), at))
            while self.word(at) in _LIST_LINKS:
                at += 1
        return reversed(found)

    def fillings(self, kind: str, at: int) -> Iterator[tuple[Any, int]]:
        """Each way to fill a blank such as `{number}`, `{item}` or `{items}`."""
        if kind == "number":
            number = read_number(self.word(at))
            if number is not None:
                yield number, at + 1
        elif kind == SECTIONS[kind]:
            yield from self.lists(kind, at)
        else:
            yield from self.entries(SECTIONS[kind], at)

    def match(self, pattern: Sequence[str], at: int) -> tuple[Blanks, int] | None:
        if not pattern:
            return {}, at
        blank = BLANK.fullmatch(pattern[0])
        if not blank:
            return self.match(pattern[1:], at + 1) if self.word(at) == pattern[0] else None
        for value, end in self.fillings(blank[1], at):
            if rest := self.match(pattern[1:], end):
                return {blank[0]: value} | rest[0], rest[1]
        return None


def find_phrases(
    compiled: CompiledRules, text: str, about: Container[str]
) -> tuple[list[tuple[Phrase, Blanks]], list[str]]:
    """The phrases in a text, each the longest that starts there; and the stretches that none covers."""
    tokens = list(_WORD.finditer(plain_signs(text)))
    words = _PhraseWords(compiled, [fold(token[0]) for token in tokens])
    phrases = [phrase for phrase in known_phrases(compiled) if phrase.about in about]
    patterns = [(phrase, _WORD.findall(fold(wording))) for phrase in phrases for wording in phrase.say]
    found: list[tuple[Phrase, Blanks]] = []
    # The places of the words not understood, clause by clause.
    gaps: list[list[int]] = [[]]
    at = 0
    while at < len(tokens):
        tried = ((phrase, words.match(pattern, at)) for phrase, pattern in patterns)
        matches = [(phrase, *match) for phrase, match in tried if match]
        # After words not understood, such as "not", a phrase may mean its opposite: wait for the next clause.
        if matches and not gaps[-1]:
            phrase, blanks, end = max(matches, key=lambda match: match[2])
            found.append((phrase, blanks))
            at = max(end, at + 1)
            continue
        if words.word(at) in _CLAUSE_ENDS:
            gaps.append([])
        elif gaps[-1] or words.word(at) not in _FILLERS:
            gaps[-1].append(at)
        at += 1
    return found, [text[tokens[gap[0]].start() : tokens[gap[-1]].end()] for gap in gaps if gap]
