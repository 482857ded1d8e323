"""Refuses an edit that deletes an entry which the remaining rules still mention."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from rpglab.engine.compiler.pipeline import compile_on_trial
from rpglab.engine.mentions.finding import MentionFinder, entry_text, user_text
from rpglab.engine.mentions.mention import Mention
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.formula_faults import is_about_fights
from rpglab.engine.model.keys import EntityId
from rpglab.engine.model.names import NOUNS
from rpglab.errors import RulesetError, listed
from rpglab.schema.document import Document
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import counted, first_of_many, fold

# How many users of one entry a message names, and how many deleted entries.
_MOST_NAMED = 5


def _deleted_entries(before: Document, after: Document) -> list[EntityId]:
    deleted = []
    for section in NOUNS:
        old, new = before.data.get(section) or {}, after.data.get(section) or {}
        # A section that an edit has left alone is the very same object.
        if old is not new and not old.keys() <= new.keys():
            remaining = set(map(fold, new))
            deleted += [EntityId(section, name) for name in old if fold(name) not in remaining]
    return deleted


def _is_stranded(lost: Mention, old: list[Mention], new: list[Mention], changed: set[EntityId]) -> bool:
    """Whether the words that meant a deleted entry lack it, given what their text meant before and means now."""
    meant_now = {mention.entry for mention in new if mention.span == lost.span}
    if not lost.is_by_name:
        # A tag, a group or a slot can do without any one entry but its last.
        return not meant_now
    # The edit itself must give the name its new meaning. `guard 3` is not to fall to the guardian unnoticed.
    meant_before = {mention.entry for mention in old if mention.span == lost.span}
    return changed.isdisjoint(meant_now - meant_before)


def _changed_entries(before: Document, after: Document) -> set[EntityId]:
    return {
        EntityId(section, name)
        for section in NOUNS
        for name, entry in (after.data.get(section) or {}).items()
        if (before.data.get(section) or {}).get(name) != entry
    }


def _can_do_without(edited: Document, path: KeyPath) -> bool:
    """Bundled samples' choices, lists of stats, rules for fights and words for pages never stop a deletion."""
    is_sample_choice = path[2:4] in (("sample_choices", "picks"), ("sample_choices", "people"))
    is_cost_of_move = path[:3:2] == ("abilities", "cost") and edited.get((*path[:2], "move")) is not None
    is_listed = path[:2] in (("point_buy", "stats"), ("settings", "judged_by"))
    is_for_pages = path[0] == "phrases" and edited.get((*path[:2], "found_in")) not in (None, "draft")
    is_optional = is_sample_choice or is_cost_of_move or is_listed or is_for_pages or is_about_fights(path)
    return is_optional and edited.is_bundled(path)


def _uses(before: CompiledRules, edited: Document, deleted: set[EntityId]) -> Iterator[tuple[EntityId, str]]:
    """Each deleted entry that is still wanted, with the part of the rules that wants it."""
    after = compile_on_trial(edited, before)
    changed = _changed_entries(before.document, edited)
    by_old_names = MentionFinder(before).in_rules(after)
    by_new_names = MentionFinder(after).in_rules(after)
    for (place, old), (_, new) in zip(by_old_names, by_new_names, strict=True):
        lost = [mention for mention in old if mention.entry in deleted]
        # The usual budget and locale count only if they exist, so a setting that is left out needs neither.
        if lost and edited.get(place.path[:2]) is not None and not _can_do_without(edited, place.path):
            for mention in lost:
                if _is_stranded(mention, old, new, changed):
                    yield mention.entry, user_text(after, place.path)


def _refusal(compiled: CompiledRules, entry: EntityId, users: list[str]) -> str:
    fix = "Change that first." if len(users) == 1 else "Change those first."
    subject = entry_text(compiled, entry)
    return f"{subject[0].upper()}{subject[1:]} is used by {first_of_many(users, most=_MOST_NAMED)}. {fix}"


def check_deletions(before: CompiledRules, edited: Document) -> None:
    """Raises if an edit has deleted an entry that is in use. An edit that deletes none costs next to nothing."""
    deleted = _deleted_entries(before.document, edited)
    # Data with faults of its own is refused for those.
    if not deleted or edited.problems:
        return
    users: dict[EntityId, list[str]] = defaultdict(list)
    for entry, user in _uses(before, edited, set(deleted)):
        if user not in users[entry]:
            users[entry].append(user)
    refusals = [_refusal(before, entry, users[entry]) for entry in deleted if entry in users]
    if len(refusals) > _MOST_NAMED:
        rest = counted(len(refusals) - _MOST_NAMED, "more entry is", "more entries are")
        raise RulesetError(f"{listed(refusals[:_MOST_NAMED])}\n{rest} in use too.")
    if refusals:
        raise RulesetError(listed(refusals))
