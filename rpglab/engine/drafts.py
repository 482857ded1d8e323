"""A class drafted in one line: from the phrases in it to the edits that they stand for."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from rpglab.audience import advice, place_text
from rpglab.engine.compiler.pipeline import compile_on_trial
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.references import RESERVED
from rpglab.engine.new_samples import NewSample, new_sample
from rpglab.engine.phrases import Blanks, PhraseText, filled, filled_path, known_phrases
from rpglab.errors import Error, LimitError, RulesetError
from rpglab.formula.notation import plain_signs
from rpglab.schema.document import Document
from rpglab.schema.models.phrases import Phrase
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold, joined, underscored

MAX_LENGTH = 2_000
# This is always `Ruleset`, which cannot be named here since its file imports this one.
Edited = TypeVar("Edited")


@dataclass(frozen=True, repr=False)
class Draft(Generic[Edited]):
    """A change to a ruleset that is not made yet. `Ruleset.draft` makes one, and it shows as its summary.

    Attributes:
        changes: The new values by path, as `Ruleset.edit` takes them.
        unknown: The stretches of the text that were not understood.
        summary: A line for each change.

    Example:
        >>> import rpglab
        >>> draft = rpglab.load("srd51").draft("Warden: d10 hit die")
        >>> draft.apply().build("warden 1").value("hp")
        10
    """

    _edit: Callable[[dict[KeyPath, Any]], Edited] = field(compare=False)
    _phrases: list[Phrase] = field(compare=False)
    changes: dict[KeyPath, Any]
    unknown: list[str]
    summary: list[str]

    def apply(self, *, partly: bool = False) -> Edited:
        """Make the change.

        Args:
            partly: Whether to go ahead with the rest where some words were not understood.

        Returns:
            A new ruleset.

        Raises:
            Error: If there is nothing to change, or words were not understood and `partly` is not set.
        """
        if not self.changes:
            raise RulesetError(f"{self!r}\nReword it.")
        if self.unknown and not partly:
            fix = advice(python="Reword it, or pass partly=True to apply the rest.", screen="Reword it.")
            raise RulesetError(f"{self!r}\n{fix}")
        return self._edit(self.changes)

    def __repr__(self) -> str:
        lines = list(self.summary) or ["Nothing would change."]
        if self.unknown:
            lines.append(f"Not understood: {joined(f'“{words}”' for words in self.unknown)}.")
            lines.append(f"This ruleset knows: {'; '.join(phrase.say[0] for phrase in self._phrases)}.")
        return "\n".join(lines)


def _new_class_id(compiled: CompiledRules, name: str) -> str:
    identifier = underscored(name)
    if not identifier[:1].isalpha() or identifier in RESERVED:
        identifier = f"class_{identifier}".rstrip("_")
    while fold(identifier) in compiled.names.index["classes"].by_fold:
        identifier += "_2"
    return identifier


def _value_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False).replace('"', "")


def _add_phrase(
    changes: dict[KeyPath, Any], document: Document, home: KeyPath, phrase: Phrase, blanks: Blanks
) -> None:
    """Adds what one phrase sets and adds. `home` is the place of the class that the draft is about."""

    def path_of(typed: str) -> KeyPath:
        keys = filled_path(typed, blanks)
        return document.resolved(home + keys if phrase.about == "class" else keys)

    for typed, template in phrase.sets.items():
        path = path_of(typed)
        value = filled(template, blanks)
        if isinstance(value, list) and path in changes:
            value = [*changes[path], *(entry for entry in value if entry not in changes[path])]
        elif changes.get(path, value) != value:
            said = f"{_value_text(changes[path])} and {_value_text(value)}"
            raise RulesetError(f"This draft makes {place_text(path)} both {said}. Keep one.")
        changes[path] = value
    for typed, template in phrase.adds.items():
        path = path_of(typed)
        value = filled(template, blanks)
        earlier = changes.get(path) or document.get(path) or ()
        changes[path] = [*earlier, *(value if isinstance(value, list) else [value])]


def _sample_for(compiled: CompiledRules, changes: dict[KeyPath, Any], name: str) -> NewSample | None:
    # A draft that is faulty gets no sample. Applying it says what is wrong.
    with suppress(Error):
        if compiled.growth.bought_scores:
            edited = compile_on_trial(compiled.document.edit(changes), compiled)
            return new_sample(edited, name) if name in edited.classes.by_id else None
    return None


def read_draft(
    compiled: CompiledRules, text: str, edit: Callable[[dict[KeyPath, Any]], Edited]
) -> Draft[Edited]:
    word = compiled.names.class_word
    if not isinstance(text, str) or not text.strip():
        raise RulesetError(f"Write a name, a colon and what the {word} has.")
    if len(text) > MAX_LENGTH:
        raise LimitError(f"A draft has at most {MAX_LENGTH:,} characters, and this has {len(text):,}.")
    colon = plain_signs(text).find(":")
    name = text[:colon].strip() if colon >= 0 else ""
    phrases = [phrase for phrase in known_phrases(compiled) if name or phrase.about == "ruleset"]
    found, unknown = PhraseText(compiled, text[colon + 1 :]).word_for_word(phrases)

    existing = compiled.names.index["classes"].get(name)
    home = ("classes", existing or _new_class_id(compiled, name))
    changes: dict[KeyPath, Any] = {}
    summary = []
    if name and not existing:
        changes[home] = {"name": name}
        summary.append(f"New {word}: {name}")
    for phrase, blanks in found:
        _add_phrase(changes, compiled.document, home, phrase, blanks)
    for path, value in changes.items():
        if path != home:
            old = compiled.document.get(path)
            now = "" if old is None else f" (now {_value_text(old)})"
            summary.append(f"{place_text(path)} = {_value_text(value)}{now}")
    if name and not existing and (sample := _sample_for(compiled, changes, str(home[1]))):
        changes |= sample.changes
        summary.append(
            f"Its sample build is on the same terms as that of {compiled.names.of('classes', sample.model)}."
        )
    return Draft(edit, known_phrases(compiled), changes, unknown, summary)
