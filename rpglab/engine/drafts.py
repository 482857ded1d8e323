"""A class drafted in one line, from the phrases that the ruleset supplies."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from rpglab.engine.character.legality import plural
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.references import RESERVED
from rpglab.errors import LimitError, RulesetError
from rpglab.formula.notation import plain_signs, spelt
from rpglab.schema.models.fields import read_number
from rpglab.schema.models.phrases import BLANK, SECTIONS, Phrase
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold, joined

if TYPE_CHECKING:
    from rpglab.engine.ruleset import Ruleset

MAX_LENGTH = 2_000
_LONGEST_NAME = 6
_WORD = re.compile(
    r"\{[a-z]+\d?\}|(?<![\w.])-\d+(?:\.\d+)?|\d+(?:[./]\d+)?|[^\W\d_]+(?:'[^\W\d_]+)?|[^\s_\-]"
)
_LINKS = {",", ";", ".", "and", "&", "a", "an", "the", "it", "is", "has", "with"}
_ARTICLES = {"a", "an", "the"}

Blanks = dict[str, Any]


@dataclass(frozen=True, repr=False)
class Draft:
    """A change that is not made yet: `changes` as `edit` takes them, and the words that were not understood."""

    _rules: Ruleset = field(compare=False)
    changes: dict[KeyPath, Any]
    unknown: list[str]
    summary: list[str]

    def apply(self, *, partly: bool = False) -> Ruleset:
        """The ruleset with the change made. With words not understood, only if `partly` says so."""
        if (self.unknown and not partly) or not self.changes:
            raise RulesetError(
                f"{self!r}\nReword it" + ", or pass partly=True to apply the rest" * bool(self.changes) + "."
            )
        return self._rules.edit(self.changes)

    def __repr__(self) -> str:
        lines = self.summary or ["Nothing would change."]
        if self.unknown:
            known = (phrase.say[0] for phrase in _phrases(self._rules._compiled))
            lines = [*lines, f"Not understood: {joined(f'“{words}”' for words in self.unknown)}."]
            lines.append(f"This ruleset knows: {'; '.join(known)}.")
        return "\n".join(lines)


def _phrases(compiled: CompiledRules) -> list[Phrase]:
    """The ruleset's phrases, then those that suit any game."""
    word, words = compiled.rules.class_rules.word, plural(compiled)
    general: list[dict[str, Any]] = [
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
    for name in compiled.class_values:
        if "." not in name and "{" not in name:
            general.insert(
                0,
                {"say": [f"{name} {{number}}", f"{{number}} {name}"], "sets": {f"values.{name}": "{number}"}},
            )
    for state in ("required", "optional"):
        say = [f"make {noun} {state}" for noun in (words, "classes", f"a {word}")] + [f"{words} are {state}"]
        general.append(
            {"say": say, "sets": {"class_rules.required": state == "required"}, "about": "ruleset"}
        )
    return [*compiled.rules.phrases.values(), *(Phrase.model_construct(**entry) for entry in general)]


def _entry(compiled: CompiledRules, section: str, words: Sequence[str], at: int) -> Iterator[tuple[str, int]]:
    """Each entry that the words from `at` may name, with where its name ends; the longest name first."""
    for start in (at, at + 1) if words[at : at + 1] and words[at] in _ARTICLES else (at,):
        for end in range(min(start + _LONGEST_NAME, len(words)), start, -1):
            if found := compiled.index[section].get("".join(words[start:end])):
                yield found, end


def _fillings(compiled: CompiledRules, kind: str, words: Sequence[str], at: int) -> Iterator[tuple[Any, int]]:
    if kind == "number":
        if at < len(words) and (number := read_number(words[at])) is not None:
            yield number, at + 1
    elif kind != SECTIONS[kind]:
        yield from _entry(compiled, SECTIONS[kind], words, at)
    else:
        lists: list[tuple[list[str], int]] = []
        while found := next(_entry(compiled, kind, words, at), None):
            lists.append(([*(lists[-1][0] if lists else ()), found[0]], at := found[1]))
            while words[at : at + 1] and words[at] in (",", "and", "&"):
                at += 1
        yield from reversed(lists)


def _match(
    compiled: CompiledRules, pattern: Sequence[str], words: Sequence[str], at: int
) -> tuple[Blanks, int] | None:
    if not pattern:
        return {}, at
    if not (blank := BLANK.fullmatch(pattern[0])):
        return _match(compiled, pattern[1:], words, at + 1) if words[at : at + 1] == [pattern[0]] else None
    for value, end in _fillings(compiled, blank[1], words, at):
        if rest := _match(compiled, pattern[1:], words, end):
            return {blank[0]: value} | rest[0], rest[1]
    return None


def _filled(value: Any, blanks: Blanks) -> Any:
    if isinstance(value, dict):
        return {_filled(key, blanks): _filled(inner, blanks) for key, inner in value.items()}
    if isinstance(value, list):
        return [_filled(inner, blanks) for inner in value]
    if not isinstance(value, str) or value in blanks:
        return blanks[value] if isinstance(value, str) else value

    def in_formula(found: re.Match[str]) -> str:
        filling = blanks[found[0]]
        if isinstance(filling, int | float):
            return str(filling)
        return ", ".join(map(spelt, filling if isinstance(filling, list) else [filling]))

    return BLANK.sub(in_formula, value)


def _understood(
    compiled: CompiledRules, text: str, about: set[str]
) -> tuple[list[tuple[Phrase, Blanks]], list[str]]:
    """The phrases in a text, each the longest that starts there; and the stretches that none covers."""
    tokens = list(_WORD.finditer(plain_signs(text)))
    words = [fold(token[0]) for token in tokens]
    patterns = [
        (p, _WORD.findall(fold(wording))) for p in _phrases(compiled) if p.about in about for wording in p.say
    ]
    found: list[tuple[Phrase, Blanks]] = []
    gaps: list[list[int]] = [[]]
    at = 0
    while at < len(words):
        matches = [
            (match, phrase) for phrase, pattern in patterns if (match := _match(compiled, pattern, words, at))
        ]
        # After words not understood, such as "not", a phrase may mean its opposite: wait for the next clause.
        if matches and not gaps[-1]:
            (blanks, end), phrase = max(matches, key=lambda option: option[0][1])
            found.append((phrase, blanks))
            at = max(end, at + 1)
            continue
        if words[at] in (",", ";", "."):
            gaps.append([])
        elif gaps[-1] or words[at] not in _LINKS:
            gaps[-1].append(at)
        at += 1
    return found, [text[tokens[gap[0]].start() : tokens[gap[-1]].end()] for gap in gaps if gap]


def _new_id(name: str) -> str:
    identifier = re.sub(r"\W+", "_", fold(name)).strip("_")
    return (
        identifier
        if identifier[:1].isalpha() and identifier not in RESERVED
        else f"class_{identifier}".rstrip("_")
    )


def drafted(rules: Ruleset, text: str) -> Draft:
    compiled, document = rules._compiled, rules._compiled.document
    if not isinstance(text, str) or not text.strip():
        raise RulesetError(f"Write a name, a colon and what the {compiled.rules.class_rules.word} has.")
    if len(text) > MAX_LENGTH:
        raise LimitError(f"A draft has at most {MAX_LENGTH:,} characters, and this has {len(text):,}.")
    colon = plain_signs(text).find(":")
    name, rest = (text[:colon].strip(), text[colon + 1 :]) if colon >= 0 else ("", text)
    found, unknown = _understood(compiled, rest, {"class", "ruleset"} if name else {"ruleset"})
    changes: dict[KeyPath, Any] = {}
    summary, home = [], ("classes", compiled.index["classes"].get(name) or _new_id(name))
    if name and not compiled.index["classes"].get(name):
        while fold(home[1]) in compiled.index["classes"].by_fold:
            home = ("classes", f"{home[1]}_2")
        changes[home] = {"name": name}
        summary.append(f"New {compiled.rules.class_rules.word}: {name}")
    for phrase, blanks in found:
        for appends, entries in ((False, phrase.sets), (True, phrase.adds)):
            for typed, template in entries.items():
                keys = tuple(str(blanks.get(key, key)) for key in typed.split("."))
                path, value = (
                    document.resolved(home * (phrase.about == "class") + keys),
                    _filled(template, blanks),
                )
                if appends:
                    value = [
                        *(changes.get(path) or document.get(path) or ()),
                        *(value if isinstance(value, list) else [value]),
                    ]
                elif isinstance(value, list) and path in changes:
                    value = [*changes[path], *(entry for entry in value if entry not in changes[path])]
                elif changes.get(path, value) != value:
                    said = f"{_text(changes[path])} and {_text(value)}"
                    raise RulesetError(f"This draft makes {'.'.join(map(str, path))} both {said}. Keep one.")
                changes[path] = value
    for path, value in changes.items():
        if path != home:
            before = f" (now {_text(old)})" if (old := document.get(path)) is not None else ""
            summary.append(f"{'.'.join(map(str, path))} = {_text(value)}{before}")
    return Draft(rules, changes, unknown, summary)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False).replace('"', "")
