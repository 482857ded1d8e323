"""A class's features by level: those that the ruleset's phrases know, and its own."""

from __future__ import annotations

from collections import defaultdict

from rpglab.engine import CompiledRules, EntityId, FoundPhrase, PhraseText, reads_of
from rpglab.exchange.class_pages.pages import ClassPage, bare_name
from rpglab.exchange.class_pages.reading import ClassReading, is_bundled, phrases_in
from rpglab.exchange.class_pages.tables import ListedFeature
from rpglab.schema.models.entities import name_key
from rpglab.schema.models.phrases import TABLE_BLANKS, Phrase
from rpglab.text import joined, loose


def _in_description(
    compiled: CompiledRules, page: ClassPage, name: str, phrase: Phrase
) -> FoundPhrase | None:
    for paragraph in page.paragraphs_on(name):
        if found := PhraseText(compiled, paragraph.text, is_page=True).anywhere([phrase]):
            return found[0]
    return None


def _known_feature(reading: ClassReading, name: str) -> FoundPhrase | None:
    """The first phrase that knows a feature, and whose abilities the game still has."""
    compiled = reading.compiled
    page = reading.table.page
    text = PhraseText(compiled, name, is_page=True)
    for phrase in phrases_in(compiled, "feature"):
        blanks = text.as_a_whole(phrase.after or phrase.say, phrase.group)
        if blanks is None or not all(map(compiled.names.index["abilities"].get, phrase.abilities)):
            continue
        if not phrase.after:
            return FoundPhrase(phrase, blanks)
        if page and (found := _in_description(compiled, page, name, phrase)):
            return found
    return None


def _earlier_form(feature: ListedFeature, earlier: list[ListedFeature], page: ClassPage) -> ListedFeature:
    """`Second Sight improvement` is a further step of `Second Sight`, unless the page describes it apart."""
    stem = loose(feature.name.rpartition(" ")[0])
    forms = [each for each in earlier if loose(each.name) == stem]
    return forms[0] if forms and not page.has_heading(feature.name) else feature


def _make_ability(reading: ClassReading, feature: ListedFeature) -> None:
    page = reading.table.page
    entry = name_key(feature.id, feature.name)
    if page and (description := page.description(feature.name)):
        entry["description"] = description
    reading.changes["abilities", feature.id] = entry


def _tied_classes(compiled: CompiledRules, ability: str) -> list[str]:
    """The classes by whose level an ability grows."""
    formulas = (formula for formula in compiled.formulas if formula.source == EntityId("abilities", ability))
    reads = [read for formula in formulas for read in reads_of(compiled, formula)]
    names = [
        compiled.abilities[ability].scales_with,
        *(read.name for read in reads if read.kind == "classlevel"),
    ]
    return list(dict.fromkeys(filter(None, names)))


def _note_taken(reading: ClassReading, abilities: list[str]) -> None:
    """Says which of a bundled game's abilities were taken for a table's features, by their names alone."""
    compiled = reading.compiled
    parts = []
    for ability in abilities:
        others = [name for name in _tied_classes(compiled, ability) if name != reading.table.id]
        tied = joined(compiled.names.of("classes", name) for name in others)
        parts.append(
            compiled.names.of("abilities", ability)
            + (f" (which follows the level in {tied})" if tied else "")
        )
    if parts:
        reading.cautions.append(
            f"By their names alone, these are taken to be the ruleset's, with its numbers: {joined(parts)}. "
            "To make one the class's own, give it another name."
        )


def _note_namesakes(reading: ClassReading, features: list[ListedFeature]) -> None:
    """Says which of a page's features have the name of an ability with numbers, and were not given those."""
    compiled = reading.compiled
    # An ability has numbers if it has formulas, or if others ask whether it is held.
    with_numbers = {formula.source.held for formula in compiled.formulas if formula.source}
    with_numbers.update(read for formula in compiled.formulas for read in reads_of(compiled, formula))
    parts = []
    for feature in features:
        namesakes = (
            name
            for name in compiled.abilities
            if loose(feature.name) in (loose(name), loose(compiled.names.of("abilities", name)))
        )
        others = [
            name
            for name in namesakes
            if name != feature.id and EntityId("abilities", name).held in with_numbers
        ]
        if others:
            parts.append(f"{feature.name} (`{others[0]}`)")
    if parts:
        reading.cautions.append(
            f"These share only a name with an ability of the ruleset, and do not get its numbers: {joined(parts)}. "
            f"If one is the same, put that id in its place in `{'.'.join(reading.own('features'))}`."
        )


def _read_known(reading: ClassReading, known: list[tuple[ListedFeature, FoundPhrase]]) -> None:
    """Applies each phrase once, for all the levels at which it is listed."""
    names = []
    for phrase in phrases_in(reading.compiled, "feature"):
        own = [(feature, found) for feature, found in known if found.phrase is phrase]
        if own:
            levels = sorted(feature.level for feature, _ in own)
            reading.apply(FoundPhrase(phrase, own[0][1].blanks | {TABLE_BLANKS["feature"]: levels}))
            names.append(f"{bare_name(own[0][0].name)} ({', '.join(map(str, levels))})")
    if names:
        reading.notes.append(f"These work as the ruleset has them, at these levels: {joined(names)}.")


def _write_features(reading: ClassReading, granted: dict[int, list[str]]) -> None:
    """Those of the table, and any others that the class has already."""
    listed = {ability for abilities in granted.values() for ability in abilities}
    find_ability = reading.compiled.names.index["abilities"].get
    for feature in reading.get(*reading.own("features")) or []:
        granted[int(feature["level"])] += [
            ability
            for ability in feature["abilities"]
            if (find_ability(str(ability)) or ability) not in listed
        ]
    reading.changes[reading.own("features")] = [
        {"level": level, "abilities": granted[level]} for level in sorted(granted) if granted[level]
    ]


def read_features(reading: ClassReading) -> None:
    """Reads the features. One on a page is the class's own, whatever its name, unless a phrase knows it."""
    page = reading.table.page
    granted: dict[int, list[str]] = defaultdict(list)
    known = []
    made: list[ListedFeature] = []
    taken = []
    for listed in reading.table.features:
        if found := _known_feature(reading, bare_name(listed.name)):
            known.append((listed, found))
            granted[listed.level] += map(
                reading.compiled.names.index["abilities"].find, found.phrase.abilities
            )
            continue
        feature = _earlier_form(listed._replace(name=bare_name(listed.name)), made, page) if page else listed
        granted[listed.level].append(feature.id)
        if reading.get("abilities", feature.id) is None:
            _make_ability(reading, feature)
            made.append(feature)
        elif is_bundled(reading.compiled, "abilities", feature.id):
            taken.append(feature.id)
    _read_known(reading, known)
    if reading.table.is_new:
        _note_taken(reading, list(dict.fromkeys(taken)))
    if page:
        _note_namesakes(reading, made)
    if granted:
        _write_features(reading, granted)
