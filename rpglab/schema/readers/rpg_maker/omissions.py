"""All that a project has and the ruleset lacks, gathered for one warning and for each entry's description."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum

from rpglab.schema.readers.rpg_maker.database import Owner
from rpglab.text import first_of_many, one_line, printable

# A tag such as `<Cooldown: 3>` or `<Custom Effect>`. Its name ends at a colon, or at a number.
_TAG = re.compile(r"<([^\W\d][^<>:\n]{0,59}?)(?:\s*:[^<>]*|\s+[-+]?\d[^<>]*)?>")
_MOST_LINES = 25
_MOST_NAMES = 150
_LONGEST_FORMULA = 70


class Topic(StrEnum):
    """The headings of the warning, in order."""

    FORMULAS = "Damage formulas, whose skills are left out of fights"
    SKILLS = "Parts of skills"
    TRAITS = "Traits"
    STATES = "States"
    FOES = "Enemies and troops"
    SLIPS = "Probable slips in the project"


def _names(owners: Iterable[Owner]) -> str:
    return first_of_many([owner.name for owner in owners])


class Omissions:
    def __init__(self) -> None:
        # By topic and by what is left out: the entries that have it, as an ordered set.
        self._owners: dict[Topic, dict[str, dict[Owner, None]]] = {
            topic: defaultdict(dict) for topic in Topic
        }
        self._by_owner: dict[Owner, dict[str, None]] = defaultdict(dict)
        self._tags: Counter[str] = Counter()
        self.plugins: list[str] = []
        # Sentences about the project as a whole.
        self.general: list[str] = []

    def add(self, topic: Topic, what: str, owner: Owner) -> None:
        self._owners[topic][what][owner] = None
        self._by_owner[owner][what] = None

    def add_formula(self, source: str, why: str, owner: Owner) -> None:
        text = one_line(source)
        if len(text) > _LONGEST_FORMULA:
            text = text[: _LONGEST_FORMULA - 3] + "..."
        self.add(Topic.FORMULAS, f"`{text}`, which {why}", owner)

    def add_missing(self, kind: str, number: int, owner: Owner) -> None:
        self.add(Topic.SLIPS, f"the missing {kind} {number}", owner)

    def of(self, owner: Owner) -> list[str]:
        return list(self._by_owner.get(owner, ()))

    def note_tags(self, owner: Owner) -> list[str]:
        """Takes in the tags of an entry's note, and gives them back."""
        tags = list(dict.fromkeys(f"<{name.strip()}>" for name in _TAG.findall(owner.record.note)))
        self._tags.update(tags)
        return tags

    def _lines(self) -> Iterator[str]:
        yield from (f"- {sentence}" for sentence in self.general)
        if self.plugins:
            names = first_of_many(self.plugins, most=_MOST_NAMES)
            yield f"- Battle plugins, which may change any rule: {names}."
        for topic, found in self._owners.items():
            if found:
                yield f"- {topic}:"
            for what, owners in list(found.items())[:_MOST_LINES]:
                yield f"  - {what[0].upper()}{what[1:]}: {_names(owners)}."
            rest = [owner for owners in list(found.values())[_MOST_LINES:] for owner in owners]
            if rest:
                others = first_of_many([owner.name for owner in dict.fromkeys(rest)], most=_MOST_NAMES)
                yield f"  - {len(found) - _MOST_LINES:,} more, in {others}."
        if self._tags:
            tags = [tag if count == 1 else f"{tag} ({count:,})" for tag, count in self._tags.most_common()]
            yield f"- Note tags, which only plugins read: {first_of_many(tags, most=_MOST_NAMES)}."

    def warnings(self, project: str) -> tuple[str, ...]:
        """One warning, or none."""
        lines = list(self._lines())
        start = f"These parts of {project} are not modelled. Each entry's description lists its own."
        return (printable("\n".join([start, *lines])),) if lines else ()
