"""The standings and the findings, each with the class or build that it is about."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from rpglab import plots
from rpglab.analysis.findings.collecting import surveyed_findings
from rpglab.analysis.findings.standings import standings
from rpglab.analysis.findings.summary import verdict_sentences
from rpglab.analysis.findings.survey import Advice, Finding
from rpglab.analysis.findings.terms import terms_of
from rpglab.engine import EntityId, Ruleset, compiled_of
from rpglab.plots.pictures import Picture
from rpglab.schema.models.characters import Character
from rpglab.widgets.answers.drawing import picture_then_close
from rpglab.widgets.work.characters import entries_by_name


class Lead(NamedTuple):
    """A finding, and where to look: at an entry of the rules, or at a character."""

    kind: str
    sentence: str
    name: str
    subject: EntityId | Character | None


class GameVerdict(NamedTuple):
    """The standings come first, and `leads` is None until the findings are in."""

    picture: Picture | None
    # By the name of each row of the standings, what it stands for.
    entries: dict[str, EntityId]
    sentences: tuple[str, ...] = ()
    leads: tuple[Lead, ...] | None = None
    note: str = ""


def game_verdict(rules: Ruleset) -> Iterator[GameVerdict]:
    entries = entries_by_name(rules)
    table = standings(rules)
    picture = picture_then_close(plots.standings(table), table) if len(entries) > 1 and len(table) else None
    yield GameVerdict(picture, entries)

    found, survey = surveyed_findings(rules)
    subjects: dict[str, EntityId | Character] = {**survey.mixes, **entries}
    leads = tuple(Lead(each.kind, each.sentence, each.build, subjects.get(each.build)) for each in found)
    sentences = verdict_sentences(rules, table, pd.DataFrame(found, columns=list(Finding._fields)))
    spec = compiled_of(rules).spec
    if spec.traits and spec.actions:
        sentences = [*sentences, "Single cards are not judged here. The report weighs each against its cost."]
    note = [text for line in survey.note_lines for text in line if not isinstance(text, Advice)]
    if len(entries) > 1:
        note += terms_of(survey.measured)
    yield GameVerdict(picture, entries, tuple(sentences), leads, " ".join(dict.fromkeys(note)))
