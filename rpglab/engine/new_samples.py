"""A sample for a class that has none, on the same terms as the others: that of the class which it is most like."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

from rpglab.engine.build_state import BuildState
from rpglab.engine.character.allowances import training_for
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.results import numbers
from rpglab.engine.model.ad_hoc import ad_hoc_formula
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.dependencies import reads_of
from rpglab.engine.model.keys import NO_CLASS, EntityId
from rpglab.engine.model.records import BoundFormula
from rpglab.engine.model.slots import slot_of
from rpglab.errors import Error
from rpglab.formula.notation import spelt
from rpglab.schema.models.characters import Character
from rpglab.schema.models.fields import read_number
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold

# What speaks for another class's sample. It is each point in a score that the new class's own rules read, each point
# in a score behind something that the new class is trained in, and each class value or feature that the two share.
_FOR_A_READ_SCORE, _FOR_A_TRAINED_SCORE, _FOR_A_SHARED_VALUE = 3, 1, 4
# What speaks against it: each kind of gear that only one of the two is trained in.
_FOR_UNLIKE_TRAINING = 4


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


def _own_scores(compiled: CompiledRules, name: str) -> set[str]:
    """Those that a class's own rules read."""
    own = (formula for formula in compiled.formulas if formula.source == EntityId("classes", name))
    return _scores_read(compiled, own)


def _main_score(compiled: CompiledRules, name: str) -> str | None:
    """That which its sample raises first, if the class says so."""
    improved = compiled.classes[name].entry.sample_choices.improve
    return compiled.names.index["stats"].get(improved[0]) if improved else None


def _wanted_scores(compiled: CompiledRules, name: str) -> Counter[str]:
    trained = (stat.base for word, stat in compiled.stats.items() if _is_trainer(compiled, name, fold(word)))
    wanted = Counter(dict.fromkeys(_own_scores(compiled, name), _FOR_A_READ_SCORE))
    wanted.update(dict.fromkeys(_scores_read(compiled, trained), _FOR_A_TRAINED_SCORE))
    if main := _main_score(compiled, name):
        wanted[main] += _FOR_A_READ_SCORE
    return wanted


def _is_trained(compiled: CompiledRules, name: str, item: str) -> bool:
    return any(_is_trainer(compiled, name, each.name) for each in training_for(compiled, item))


def _trained_tags(compiled: CompiledRules, name: str) -> set[str]:
    """The kinds of gear that a class is trained in."""
    tags = {fold(tag) for item in compiled.items.values() for tag in item.entry.tags}
    return {tag for tag in tags if _is_trainer(compiled, name, tag)}


def _granted(compiled: CompiledRules, name: str) -> list[str]:
    named = (each for feature in compiled.classes[name].entry.features for each in feature.abilities)
    return list(dict.fromkeys(filter(None, map(compiled.names.index["abilities"].get, named))))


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
        elif name in value.formulas and other in value.formulas and NO_CLASS not in value.formulas:
            # They both have something that most classes lack.
            likeness += _FOR_A_SHARED_VALUE
        elif mine and theirs and (mine.text == "0") != (theirs.text == "0"):
            # One of them has none of something, such as casting, that the other's sample is built round.
            likeness -= _FOR_A_SHARED_VALUE
    likeness += _FOR_A_SHARED_VALUE * len(set(_granted(compiled, name)) & set(_granted(compiled, other)))
    if tags := _trained_tags(compiled, name):
        likeness -= _FOR_UNLIKE_TRAINING * len(tags ^ _trained_tags(compiled, other))
    return likeness


def classes_like(compiled: CompiledRules, name: str) -> list[str]:
    """The other classes that have a sample, from the one that this class is most like to the least."""
    wanted = _wanted_scores(compiled, name)
    others = [each for each in compiled.classes.roots if each != name and compiled.classes[each].entry.sample]
    return sorted(others, key=lambda other: -_likeness(compiled, name, wanted, other))


def _score_sources(compiled: CompiledRules, name: str, model: str) -> dict[str, str]:
    """For each score, the one of the model's sample whose number it takes.

    What the model spends on its own rules goes to the class's, and the highest number goes to its main score.
    """
    find_stat = compiled.names.index["stats"].find
    sample = compiled.classes[model].entry.sample
    scores = {find_stat(stat): read_number(text) or 0 for stat, text in sample.items()}
    sources = {stat: stat for stat in scores}
    mine, theirs = (_own_scores(compiled, each) & scores.keys() for each in (name, model))
    wanted = _wanted_scores(compiled, name)
    spare = sorted(theirs - mine, key=lambda stat: (wanted[stat], scores[stat], stat))
    for stat in sorted(mine - theirs, key=lambda stat: (scores[stat], stat)):
        if spare and scores[spare[0]] > scores[stat]:
            other = spare.pop(0)
            sources[stat], sources[other] = other, stat
    main = _main_score(compiled, name)
    if main and main in scores:
        highest = max(scores, key=lambda stat: scores[sources[stat]])
        sources[main], sources[highest] = sources[highest], sources[main]
    return sources


def _kit(compiled: CompiledRules, name: str) -> list[str]:
    """What a class's sample has equipped."""
    record = compiled.classes[name]
    listed = record.entry.sample_choices.gear or [each.gear for each in record.gear]
    return [compiled.names.index["items"].find(each.name) for each in listed if each.equipped]


def _worth(compiled: CompiledRules, character: dict[str, Any], gear: list[str]) -> tuple[float, ...] | None:
    """A character's defence and then its damage with this gear. None if it may not have it."""
    defences = [spelt(name) for name, stat in compiled.stats.items() if stat.entry.binds == "defence"]
    damage = compiled.spec.combat and compiled.spec.combat.damage
    try:
        listed = [{"name": item} for item in gear]
        state, bare = (
            BuildState(compiled, Character.model_validate(character | {"gear": each}))
            for each in (listed, [])
        )
        if state.problems_new_since(bare):
            return None
        formulas = [ad_hoc_formula(compiled, text) for text in (next(iter(defences), "0"), damage or "0")]
        evaluator = state.evaluator()
        return tuple(
            float(numbers(evaluator, partial(Evaluator.evaluate, formula=formula), formula.text))
            for formula in formulas
        )
    except Error:
        # The damage may need a foe. All gear is then as good as any other.
        return 0, 0


def _gear(
    compiled: CompiledRules, name: str, others: list[str], character: dict[str, Any], *, is_alike: bool
) -> list[str]:
    """The equipped gear of the first of the others, as far as the class is trained in it.

    A slot that this leaves empty takes the best that the class is trained in from all the others' kits. One that the
    model leaves empty too is filled only for a better defence. Unless `is_alike` says that the two share their
    highest score, the model's gear may not suit the class, and every slot is filled in that way.
    """
    kit = _kit(compiled, others[0])
    if not any(_is_trained(compiled, name, item) for item in compiled.items):
        return kit
    gear = [
        item
        for item in kit
        if (is_alike and _is_trained(compiled, name, item)) or not training_for(compiled, item)
    ]
    offers: dict[str, list[str]] = {}
    for item in dict.fromkeys(item for other in others for item in _kit(compiled, other)):
        if _is_trained(compiled, name, item):
            offers.setdefault(slot_of(compiled, item), []).append(item)
    for slot, items in offers.items():
        if not slot or any(slot_of(compiled, item) == slot for item in gear):
            continue
        tried = {item: _worth(compiled, character, [*gear, item]) for item in items}
        worths = {item: worth for item, worth in tried.items() if worth}
        best = max(worths, key=worths.__getitem__, default=None)
        without = _worth(compiled, character, gear) or (0, 0)
        if best and (worths[best][0] > without[0] or any(slot_of(compiled, item) == slot for item in kit)):
            gear.append(best)
    return gear


def _lists_of(compiled: CompiledRules, name: str) -> list[str]:
    """All that a class picks from."""
    entry = compiled.classes[name].entry
    of_rules = (each for rule in entry.learning.picks or () for each in rule.lists)
    return list(dict.fromkeys(map(fold, (*entry.lists, *of_rules))))


def _picks(compiled: CompiledRules, name: str, others: list[str]) -> list[str]:
    """For each of the class's lists, what the most alike class with that list is granted and has picked from it."""
    find_ability = compiled.names.index["abilities"].get
    picks: list[str] = []
    for label in _lists_of(compiled, name):
        # A class that only borrows from a list says less about it than one whose own list it is.
        owners = [each for each in others if label in map(fold, compiled.classes[each].entry.lists)]
        for other in (*owners, *others):
            picked = (
                find_ability(pick.ability) for pick in compiled.classes[other].entry.sample_choices.picks
            )
            held = [*_granted(compiled, other), *filter(None, picked)]
            listed = [each for each in held if label in map(fold, compiled.abilities[each].entry.lists)]
            picks += listed
            if listed:
                break
    granted = _granted(compiled, name)
    return [pick for pick in dict.fromkeys(picks) if pick not in granted]


def new_sample(compiled: CompiledRules, name: str) -> NewSample | None:
    """None if the class has scores already or is a subclass, or if the game has no point buy or no samples."""
    entry = compiled.classes[name].entry
    bought = compiled.growth.bought_scores
    has_scores = entry.sample or any(
        EntityId("classes", name) in compiled.stats[stat].bases for stat in bought
    )
    others = [] if entry.parent or has_scores or not bought else classes_like(compiled, name)
    if not others:
        return None
    model = others[0]
    theirs = compiled.classes[model].entry.sample_choices
    sources = _score_sources(compiled, name, model)
    successors = {source: stat for stat, source in sources.items()}
    find_stat = compiled.names.index["stats"].get
    typed = compiled.document.get(("classes", model, "sample"))
    scores = {find_stat(stat) or stat: score for stat, score in typed.items()}
    sample = {stat: scores[source] for stat, source in sources.items()}
    highest = max(scores, key=lambda stat: read_number(str(scores[stat])) or 0)
    people = compiled.names.index["peoples"].get(theirs.people or "")
    improve = [successors.get(find_stat(each) or each, each) for each in theirs.improve]
    # Gear is judged at the last level, by when its improvements have shown what the class is good at.
    character = {
        "path": {name: compiled.classes.top_level(name)},
        "stats": sample,
        "people": people,
        "improve": entry.sample_choices.improve or improve,
    }
    choices = {
        "people": people,
        "improve": improve,
        "picks": _picks(compiled, name, others),
        "gear": []
        if entry.gear
        else _gear(compiled, name, others, character, is_alike=sources[highest] == highest),
    }
    changes: dict[KeyPath, Any] = {("classes", name, "sample"): sample}
    for key, choice in choices.items():
        if choice and key not in entry.sample_choices.model_fields_set:
            changes["classes", name, "sample_choices", key] = choice
    return NewSample(model, changes)


def samples_for_new_classes(before: CompiledRules, after: CompiledRules) -> dict[KeyPath, Any]:
    """The changes that give a sample to each class which an edit has added."""
    new = (new_sample(after, name) for name in after.classes.roots if name not in before.classes.by_id)
    return {path: value for sample in new if sample for path, value in sample.changes.items()}
