"""A sample for a class that has none, on the same terms as the others: that of the class which it is most like."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from rpglab.engine.character.allowances import training_for
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.dependencies import reads_of
from rpglab.engine.model.keys import NO_CLASS, EntityId
from rpglab.engine.model.records import BoundFormula
from rpglab.schema.models.fields import read_number
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold

# What speaks for another class's sample. It is each point in a score that the new class's own rules read, each point
# in a score behind something that the new class is trained in, and each class value that the two share.
_FOR_A_READ_SCORE, _FOR_A_TRAINED_SCORE, _FOR_A_SHARED_VALUE = 3, 1, 4


class NewSample(NamedTuple):
    """`model` is the class that it is taken from, and `changes` are as `Ruleset.edit` takes them."""

    model: str
    changes: dict[KeyPath, Any]


def _scores_read(compiled: CompiledRules, formulas: Iterable[BoundFormula]) -> set[str]:
    reads = (read for formula in formulas for read in reads_of(compiled, formula))
    names = {
        read.owner if read.kind == "suffix" else read.name
        for read in reads
        if read.kind in ("stat", "suffix")
    }
    return names.intersection(compiled.growth.bought_scores)


def _is_trainer(compiled: CompiledRules, name: str, word: str) -> bool:
    return any(each.source == EntityId("classes", name) for each in compiled.trainers.get(word, ()))


def _wanted_scores(compiled: CompiledRules, name: str) -> Counter[str]:
    own = (formula for formula in compiled.formulas if formula.source == EntityId("classes", name))
    trained = (stat.base for word, stat in compiled.stats.items() if _is_trainer(compiled, name, fold(word)))
    wanted = Counter(dict.fromkeys(_scores_read(compiled, own), _FOR_A_READ_SCORE))
    wanted.update(dict.fromkeys(_scores_read(compiled, trained), _FOR_A_TRAINED_SCORE))
    return wanted


def _likeness(compiled: CompiledRules, name: str, wanted: Counter[str], other: str) -> float:
    find_stat = compiled.names.index["stats"].find
    sample = compiled.classes[other].entry.sample
    likeness = 0.0
    for stat, text in sample.items():
        if score := read_number(text):
            likeness += wanted[find_stat(stat)] * score
    for value in compiled.class_values.values():
        mine, theirs = (value.formulas.get(each, value.formulas.get(NO_CLASS)) for each in (name, other))
        if (mine and mine.text) == (theirs and theirs.text):
            # What the new class states for itself says more about it than what it leaves to the defaults.
            likeness += _FOR_A_SHARED_VALUE if name in value.formulas else 1
    return likeness


def _gear(compiled: CompiledRules, name: str, model: str) -> list[str]:
    """The model's equipped gear. If the class says what it is trained in, only that."""
    record = compiled.classes[model]
    listed = record.entry.sample_choices.gear or [each.gear for each in record.gear]
    items = [compiled.names.index["items"].find(each.name) for each in listed if each.equipped]

    def is_trained(item: str) -> bool:
        return any(_is_trainer(compiled, name, each.name) for each in training_for(compiled, item))

    if not any(map(is_trained, compiled.items)):
        return items
    return [item for item in items if is_trained(item) or not training_for(compiled, item)]


def new_sample(compiled: CompiledRules, name: str) -> NewSample | None:
    """None if the class has scores already or is a subclass, or if the game has no point buy or no samples."""
    entry = compiled.classes[name].entry
    bought = compiled.growth.bought_scores
    models = [other for other in compiled.classes.roots if compiled.classes[other].entry.sample]
    has_scores = entry.sample or any(
        EntityId("classes", name) in compiled.stats[stat].bases for stat in bought
    )
    if not (bought and models) or entry.parent or has_scores:
        return None
    wanted = _wanted_scores(compiled, name)
    model = max(models, key=lambda other: _likeness(compiled, name, wanted, other))
    theirs = compiled.classes[model].entry
    lists = set(map(fold, entry.lists))
    find_ability = compiled.names.index["abilities"].get
    picks = filter(None, (find_ability(pick.ability) for pick in theirs.sample_choices.picks))
    choices = {
        "people": compiled.names.index["peoples"].get(theirs.sample_choices.people or ""),
        "improve": list(theirs.sample_choices.improve),
        "picks": [
            pick for pick in picks if lists.intersection(map(fold, compiled.abilities[pick].entry.lists))
        ],
        "gear": [] if entry.gear else _gear(compiled, name, model),
    }
    changes: dict[KeyPath, Any] = {
        ("classes", name, "sample"): dict(compiled.document.get(("classes", model, "sample")))
    }
    for key, choice in choices.items():
        if choice and key not in entry.sample_choices.model_fields_set:
            changes["classes", name, "sample_choices", key] = choice
    return NewSample(model, changes)


def samples_for_new_classes(before: CompiledRules, after: CompiledRules) -> dict[KeyPath, Any]:
    """The changes that give a sample to each class which an edit has added."""
    new = (new_sample(after, name) for name in after.classes.roots if name not in before.classes.by_id)
    return {path: value for sample in new if sample for path, value in sample.changes.items()}
