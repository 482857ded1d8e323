"""Finds a ruleset's phrases, such as `d{number} hit die`, in a line of words, and fills in their changes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.formula.notation import plain_signs, spelt
from rpglab.schema.models.fields import read_number
from rpglab.schema.models.phrases import ANY_WORDS, BLANK, SECTIONS, Phrase
from rpglab.text import fold

# In words.
_LONGEST_NAME = 6
_MOST_ANY_WORDS = 12
_WORD = re.compile(
    r"\{[a-z]+\d?\}|(?<![\w.])-\d+(?:\.\d+)?|\d+(?:[./]\d+)?|[^\W\d_]+(?:'[^\W\d_]+)?|[^\s_\-]"
)
_CLAUSE_ENDS = {",", ";", "."}
_LIST_LINKS = {",", "and", "&"}
_ARTICLES = {"a", "an", "the"}
# These may stand between phrases without meaning anything.
_FILLERS = {*_LIST_LINKS, *_ARTICLES, "it", "is", "has", "with"}
# A page lists its options with these too. In a draft, "or" would leave a doubt.
_PAGE_FILLERS = {*_FILLERS, "or", ":", "/"}
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ORDINAL_ENDINGS = {"st", "nd", "rd", "th"}

# What fills each blank of a phrase, by the blank as it is written: `{"{number}": 8}`.
Blanks: TypeAlias = dict[str, Any]


class FoundPhrase(NamedTuple):
    phrase: Phrase
    blanks: Blanks


class FormulaPart(NamedTuple):
    """A filling that goes into a formula as it stands, where an id would be quoted if need be."""

    text: str


def known_phrases(compiled: CompiledRules) -> list[Phrase]:
    """Those of drafts: the ruleset's own, then those that suit any game."""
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
    own = (phrase for phrase in compiled.spec.phrases.values() if phrase.found_in == "draft")
    return [*own, *(Phrase.model_construct(**entry) for entry in general)]


def filled(template: Any, blanks: Blanks) -> Any:
    """A phrase's data with its blanks filled. A blank that is a whole value keeps its type."""
    if isinstance(template, dict):
        return {filled(key, blanks): filled(inner, blanks) for key, inner in template.items()}
    if isinstance(template, list):
        return [filled(inner, blanks) for inner in template]
    if not isinstance(template, str):
        return template
    if template in blanks and not isinstance(blanks[template], FormulaPart):
        return blanks[template]

    def in_formula(found: re.Match[str]) -> str:
        filling = blanks[found[0]]
        if isinstance(filling, FormulaPart):
            return filling.text
        parts = filling if isinstance(filling, list) else [filling]
        return ", ".join(spelt(part) if isinstance(part, str) else str(part) for part in parts)

    return BLANK.sub(in_formula, template)


def filled_path(dotted: str, blanks: Blanks) -> tuple[str, ...]:
    """The keys of a phrase's dotted path, with its blanks filled."""
    return tuple(str(blanks.get(key, key)) for key in dotted.split("."))


@lru_cache(maxsize=4096)
def _pattern(wording: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(fold(plain_signs(wording))))


class PhraseText:
    """A text in which phrases are looked for.

    It is kept as folded words. The private methods look at those from the place `at`, and say where what they found
    ends. A page is read more loosely than a draft: any word may be in the plural.
    """

    def __init__(self, compiled: CompiledRules, text: str, *, is_page: bool = False) -> None:
        self._compiled = compiled
        self._text = text
        self._is_page = is_page
        self._tokens = list(_WORD.finditer(plain_signs(text)))
        self._words = [fold(token[0]) for token in self._tokens]

    def _word(self, at: int) -> str:
        return self._words[at] if at < len(self._words) else ""

    def _entry(self, section: str, name: str, group: str | None) -> str | None:
        index = self._compiled.names.index[section]
        found = index.get(name) or (index.get(name.removesuffix("s")) if self._is_page else None)
        if found and group and section == "stats":
            return found if fold(self._compiled.stats[found].entry.group or "") == fold(group) else None
        return found

    def _entries(self, section: str, at: int, group: str | None) -> Iterator[tuple[str, int]]:
        """Each entry that may be named here, the longest name first."""
        starts = (at, at + 1) if self._word(at) in _ARTICLES else (at,)
        for start in starts:
            for end in range(min(start + _LONGEST_NAME, len(self._words)), start, -1):
                if found := self._entry(section, "".join(self._words[start:end]), group):
                    yield found, end

    def _lists(self, section: str, at: int, group: str | None) -> Iterator[tuple[list[str], int]]:
        """Each list of entries that may start here, the longest first."""
        names: list[str] = []
        found = []
        while entry := next(self._entries(section, at, group), None):
            name, at = entry
            names.append(name)
            found.append((list(names), at))
            while self._word(at) in _LIST_LINKS:
                at += 1
        return reversed(found)

    def _numbers(self, at: int) -> Iterator[tuple[int | float, int]]:
        word = self._word(at)
        number = _NUMBER_WORDS.index(word) + 1 if word in _NUMBER_WORDS else read_number(word)
        if number is not None:
            if self._word(at + 1) in _ORDINAL_ENDINGS:
                yield number, at + 2
            yield number, at + 1

    def _fillings(self, kind: str, at: int, group: str | None) -> Iterator[tuple[Any, int]]:
        """Each way to fill a blank such as `{number}`, `{item}` or `{items}`."""
        if kind == "number":
            return self._numbers(at)
        if kind == SECTIONS[kind]:
            return self._lists(kind, at, group)
        return self._entries(SECTIONS[kind], at, group)

    def _matches(self, pattern: Sequence[str], at: int, group: str | None) -> Iterator[tuple[Blanks, int]]:
        """Each way in which a wording fits here, the likeliest first."""
        if not pattern:
            yield {}, at
        elif pattern[0] == ANY_WORDS:
            end = at
            while end < min(len(self._words), at + _MOST_ANY_WORDS) and self._words[end] not in _CLAUSE_ENDS:
                end += 1
            # At the end of a wording it takes the rest of the clause, and elsewhere as little as it can.
            for stop in range(at, end + 1) if pattern[1:] else [end]:
                yield from self._matches(pattern[1:], stop, group)
        elif blank := BLANK.fullmatch(pattern[0]):
            for value, end in self._fillings(blank[1], at, group):
                for blanks, last in self._matches(pattern[1:], end, group):
                    yield {blank[0]: value} | blanks, last
        elif self._word(at) == pattern[0] or (self._is_page and self._word(at) == f"{pattern[0]}s"):
            yield from self._matches(pattern[1:], at + 1, group)

    def _longest(self, phrases: Sequence[Phrase], at: int) -> tuple[FoundPhrase, int] | None:
        found = []
        for phrase in phrases:
            for wording in phrase.say:
                if match := next(self._matches(_pattern(wording), at, phrase.group), None):
                    found.append((FoundPhrase(phrase, match[0]), max(match[1], at + 1)))
        return max(found, key=lambda match: match[1], default=None)

    def as_a_whole(self, wordings: Sequence[str], group: str | None = None) -> Blanks | None:
        """The blanks of the first wording that covers all of the text, or None."""
        for wording in wordings:
            for blanks, end in self._matches(_pattern(wording), 0, group):
                if end == len(self._words):
                    return blanks
        return None

    def anywhere(self, phrases: Sequence[Phrase]) -> list[FoundPhrase]:
        """The phrases in running text, each the longest that starts there, whatever stands between them."""
        found = []
        at = 0
        while at < len(self._words):
            match = self._longest(phrases, at)
            found += [match[0]] if match else []
            at = match[1] if match else at + 1
        return found

    def stats_named(self, group: str) -> set[str]:
        """The stats of a group that are named anywhere. Beside `Wisdom`, `the strength of your faith` names none."""
        named = [
            (name, self._tokens[at][0][0].isupper())
            for at, word in enumerate(self._words)
            if word not in _ARTICLES
            for name, _ in self._entries("stats", at, group)
        ]
        return {name for name, has_capital in named if has_capital} or {name for name, _ in named}

    def word_for_word(self, phrases: Sequence[Phrase]) -> tuple[list[FoundPhrase], list[str]]:
        """The phrases in a list of them, each the longest that starts there; and the stretches that none covers."""
        fillers = _PAGE_FILLERS if self._is_page else _FILLERS
        found = []
        # The places of the words not understood, clause by clause.
        gaps: list[list[int]] = [[]]
        at = 0
        while at < len(self._words):
            # After words not understood, such as "not", a phrase may mean its opposite: wait for the next clause.
            match = None if gaps[-1] else self._longest(phrases, at)
            if match:
                found.append(match[0])
                at = match[1]
                continue
            if self._words[at] in _CLAUSE_ENDS:
                gaps.append([])
            elif gaps[-1] or self._words[at] not in fillers:
                gaps[-1].append(at)
            at += 1
        tokens = self._tokens
        return found, [self._text[tokens[gap[0]].start() : tokens[gap[-1]].end()] for gap in gaps if gap]
