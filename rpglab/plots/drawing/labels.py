"""What the label at the end of each line says, and how its words are broken into rows to fit the margin."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan, nan
from typing import NamedTuple

from rpglab.plots.drawing import style
from rpglab.plots.drawing.lettering import DrawnPhrase

_MOST_ROWS = 6
# Where not all lines can be named, more names than this would only hide which line is whose.
_MOST_OF_A_CROWD = 10
_LEFT_TO_RIGHT_MARK = "\u200e"

PhraseRows = list[list[DrawnPhrase]]


class Ending(NamedTuple):
    """A point at which lines end, and their names. The point is NaN for lines that have no values."""

    x: float
    y: float
    names: tuple[DrawnPhrase, ...]
    # What follows the names, such as "(to 5)".
    remark: str = ""


class EndLabel(NamedTuple):
    """The words that stand for an `Ending`, row by row."""

    x: float
    y: float
    rows: PhraseRows


@dataclass(frozen=True)
class Margin:
    """The room beside a panel and the size of the text in it, in points."""

    width: float
    height: float
    size: float

    @property
    def pitch(self) -> float:
        """From one row of a label to the next."""
        return 1.15 * self.size

    def gap(self, labels: int) -> float:
        """What is added between two labels, if there are so many. A crowd has only one row each, and needs none."""
        return max(0, min(0.3 * self.size, self.height / max(labels, 1) - self.pitch))

    @property
    def space(self) -> float:
        return 0.32 * self.size

    def row_width(self, row: Sequence[DrawnPhrase]) -> float:
        return sum(phrase.width(self.size) for phrase in row) + self.space * (len(row) - 1)

    def choose(self, endings: Sequence[Ending]) -> list[Ending]:
        """The endings that there is room to name: the stressed, the highest, the lowest, and some between."""
        room = int(self.height // self.pitch)
        if len(endings) <= room:
            return list(endings)
        waiting = sorted((each for each in endings if not isnan(each.y)), key=lambda each: -each.y)
        chosen = [each for each in endings if each.names[0].bold] or waiting[:1]
        chosen += [each for each in dict.fromkeys(waiting[:1] + waiting[-1:]) if each not in chosen]
        waiting = [each for each in waiting if each not in chosen]
        # One row says how many are left out. Among very many lines, names need room to stay beside their own.
        most = room - 1 if len(endings) <= 2 * room else room // 2
        count = max(1, min(most, _MOST_OF_A_CROWD))
        while waiting and len(chosen) < count:
            loneliest = max(waiting, key=lambda each: min(abs(each.y - other.y) for other in chosen))
            waiting.remove(loneliest)
            chosen.append(loneliest)
        return chosen[:count]

    def labels(self, endings: Sequence[Ending], unnamed: int = 0) -> list[EndLabel]:
        """A label for each of the chosen endings, and a note of how many lines have none."""
        if unnamed:
            note = DrawnPhrase(f"({unnamed} not named)", style.readable(style.NEUTRAL))
            endings = [*endings, Ending(nan, nan, (note,))]
        blocks = [self._fitted(ending, _MOST_ROWS) for ending in endings]
        room = (self.height - self.gap(len(blocks)) * len(blocks)) // self.pitch
        while sum(map(len, blocks)) > max(room, len(blocks)):
            tallest = max(range(len(blocks)), key=lambda place: len(blocks[place]))
            blocks[tallest] = self._fitted(endings[tallest], len(blocks[tallest]) - 1)
        return [EndLabel(ending.x, ending.y, rows) for ending, rows in zip(endings, blocks, strict=True)]

    def _fitted(self, ending: Ending, most_rows: int) -> PhraseRows:
        """As many of the names as fit in so many rows. The first is always there, if need be cut short."""
        first = ending.names[0]
        most_names = most_rows * max(1, int(self.width / self.size))
        for count in range(min(len(ending.names), most_names), 0, -1):
            rows = self._wrapped(_phrases(ending, ending.names[:count]))
            if len(rows) <= most_rows:
                return rows
        letters = len(first.text)
        while letters > 1:
            letters = int(0.9 * letters)
            phrases = _phrases(ending, [first._replace(text=_cut(first.text, letters))])
            rows = self._wrapped(phrases)
            if len(rows) <= most_rows:
                return rows
        return [_phrases(ending, [first._replace(text=_cut(first.text, 1))])]

    def _wrapped(self, phrases: Sequence[DrawnPhrase]) -> PhraseRows:
        rows: PhraseRows = []
        for phrase in phrases:
            if rows and self.row_width([*rows[-1], phrase]) <= self.width:
                rows[-1].append(phrase)
            else:
                rows += [[part] for part in self._broken(phrase)]
        return rows

    def _broken(self, phrase: DrawnPhrase) -> list[DrawnPhrase]:
        """A phrase in parts that each fit a row. It breaks at a space where it can."""
        parts = []
        while phrase.width(self.size) > self.width and len(phrase.text) > 1:
            text = phrase.text
            end = max(1, int(len(text) * self.width / phrase.width(self.size)))
            while end > 1 and phrase._replace(text=text[:end]).width(self.size) > self.width:
                end -= 1
            if " " in text[1 : end + 1]:
                end = text.rindex(" ", 1, end + 1)
            parts.append(phrase._replace(text=text[:end]))
            phrase = phrase._replace(text=text[end:].lstrip())
        return [*parts, phrase]


def _phrases(ending: Ending, shown: Sequence[DrawnPhrase]) -> list[DrawnPhrase]:
    """Some of an ending's names as a list, with all that follows them."""
    separator = ";" if any("," in name.text for name in shown) else ","
    phrases = [name._replace(text=_followed_by(name.text, separator)) for name in shown[:-1]]
    phrases.append(shown[-1])
    left_out = len(ending.names) - len(shown)
    after = [f"and {left_out} more" if left_out else "", ending.remark]
    return phrases + [DrawnPhrase(text, shown[-1].colour) for text in after if text]


def _followed_by(name: str, separator: str) -> str:
    # The list runs from left to right, so the comma belongs on the right even of an Arabic or Hebrew name.
    if not name.isascii() and any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in name):
        return _LEFT_TO_RIGHT_MARK + name + separator
    return name + separator


def _cut(name: str, letters: int) -> str:
    """A name without its middle. Long names often differ only at the end, as the paths of builds do."""
    tail = letters // 3
    return name[: letters - tail].rstrip() + "…" + name[len(name) - tail :].lstrip()
