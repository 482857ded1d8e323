"""What a class's page says outside its table, in lines such as `Hit Dice: 1d8` and in running text."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

from rpglab.engine import FoundPhrase, PhraseText
from rpglab.exchange.class_pages.pages import ClassPage, PageText
from rpglab.exchange.class_pages.reading import ClassReading, counts_for, phrases_in
from rpglab.schema.models.phrases import Phrase
from rpglab.text import joined

_SENTENCE_END = re.compile(r"(?<=[.!?]) +")
_LONGEST_QUOTATION = 160


def _by_labels(phrases: Sequence[Phrase]) -> dict[tuple[str, ...], list[Phrase]]:
    """Phrases that follow the same labels compete for the same words."""
    groups = defaultdict(list)
    for phrase in phrases:
        groups[phrase.after].append(phrase)
    return groups


def _label_test(reading: ClassReading, labels: Sequence[str]) -> Callable[[str], bool]:
    @cache
    def is_label(words: str) -> bool:
        return PhraseText(reading.compiled, words, is_page=True).as_a_whole(labels) is not None

    return is_label


def _apply_all(reading: ClassReading, found: Sequence[FoundPhrase]) -> None:
    for each in found:
        reading.from_page += [keys for keys in reading.apply(each) if keys not in reading.from_page]


def _quoted(words: str) -> str:
    return f"“{words[:_LONGEST_QUOTATION]}…”" if len(words) > _LONGEST_QUOTATION else f"“{words}”"


def _read_line(reading: ClassReading, page: ClassPage, phrases: list[Phrase]) -> None:
    """Reads the first line with one of the phrases' labels."""
    for line, is_set_apart in page.labelled_lines(_label_test(reading, phrases[0].after)):
        found, unknown = PhraseText(reading.compiled, line.text, is_page=True).word_for_word(phrases)
        # With no colon it may be any sentence that happens to start like the label.
        if is_set_apart or (found and not unknown):
            _apply_all(reading, found)
            if unknown:
                words = joined(map(_quoted, unknown))
                reading.cautions.append(
                    f"In {page.place(line)}, this is not understood, and is left out: {words}."
                )
            return


def _says_more(text: PhraseText, found: FoundPhrase) -> bool:
    """Whether a sentence names a stat that the phrase does not account for, as "Wisdom or Charisma" does."""
    used = [
        value for blank in found.blanks.values() for value in (blank if isinstance(blank, list) else [blank])
    ]
    return bool(found.phrase.group and text.stats_named(found.phrase.group).difference(used))


def _read_sentences(
    reading: ClassReading, page: ClassPage, part: list[PageText], phrases: list[Phrase]
) -> bool:
    """Reads the first sentence that has any of the phrases, and says whether there is one."""
    for paragraph in part:
        for sentence in _SENTENCE_END.split(paragraph.text):
            text = PhraseText(reading.compiled, sentence, is_page=True)
            found = text.anywhere(phrases)
            if found and _says_more(text, found[0]):
                place = page.place(paragraph)
                reading.cautions.append(
                    f"In {place}, this is not understood, and is left out: {_quoted(sentence)}"
                )
                return True
            if found:
                _apply_all(reading, found)
                return True
    return False


def read_facts(reading: ClassReading, page: ClassPage) -> None:
    """Reads the phrases of lines and of running text. Their `when` sees the class's columns and features."""
    phrases = phrases_in(reading.compiled, "line", "text")
    if any(phrase.when for phrase in phrases):
        rules = reading.on_trial()
        phrases = [phrase for phrase in phrases if counts_for(rules, reading.table, phrase)]
    for group in _by_labels([phrase for phrase in phrases if phrase.found_in == "line"]).values():
        _read_line(reading, page, group)
    for labels, group in _by_labels([phrase for phrase in phrases if phrase.found_in == "text"]).items():
        for part in page.texts_after(_label_test(reading, labels)):
            if _read_sentences(reading, page, part, group):
                break
