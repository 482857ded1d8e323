"""Reads one class, from its table and its page if it has one."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from rpglab.engine import CompiledRules
from rpglab.exchange.class_pages.columns import read_columns
from rpglab.exchange.class_pages.facts import read_facts
from rpglab.exchange.class_pages.features import read_features
from rpglab.exchange.class_pages.picks import settle_picks
from rpglab.exchange.class_pages.reading import ClassReading, compiled_with, phrases_in
from rpglab.exchange.class_pages.tables import ClassTable
from rpglab.schema.models.phrases import PAGE_PLACES


def has_words_for_classes(compiled: CompiledRules) -> bool:
    """Whether a ruleset says what to look for in a class's page or table."""
    return bool(phrases_in(compiled, *PAGE_PLACES))


def rules_as_they_are(compiled: CompiledRules, data: Mapping[str, Any]) -> CompiledRules:
    """The rules for `read_class`. Without what an earlier import left in `compiled`, a second goes as a first does."""
    return compiled_with(compiled, data, {}) if has_words_for_classes(compiled) else compiled


def read_class(compiled: CompiledRules, data: Mapping[str, Any], table: ClassTable) -> ClassReading:
    """The edits for a class, which must be in `data` already. Nothing is written."""
    reading = ClassReading(compiled, data, table)
    read_columns(reading)
    read_features(reading)
    if has_words_for_classes(compiled):
        if table.page:
            read_facts(reading, table.page)
        settle_picks(reading)
    return reading
