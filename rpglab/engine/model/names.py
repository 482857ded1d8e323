"""What a ruleset's entries are called, in each of its languages."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from rpglab.engine.model.name_index import NameIndex
from rpglab.schema.models.entities import Described
from rpglab.schema.models.ruleset import USUAL_LOCALE, RulesetSpec, Stat
from rpglab.text import fold, titled

# Every section that has entries by id, with what one entry is called.
NOUNS = {
    "classes": "class",
    "abilities": "ability",
    "peoples": "people",
    "estates": "estate",
    "items": "item",
    "traits": "trait card",
    "conditions": "condition",
    "stats": "stat",
    "actions": "action",
    "checks": "check",
    "builds": "named build",
    "enemies": "enemy",
    "encounters": "encounter",
    "goals": "goal",
    "knobs": "knob",
    "tables": "table",
    "budgets": "budget",
    "suffixes": "suffix",
    "functions": "function",
    "phrases": "phrase",
    "locales": "locale",
}


class Names:
    """Leads from an id to its display name, and through `index` back again. No number depends on a display name."""

    def __init__(self, spec: RulesetSpec, stats: Mapping[str, Stat]) -> None:
        self._spec = spec
        # The actions are among these.
        self._stats = stats
        self.class_word = spec.class_rules.word
        self.class_plural = self.class_word + (
            "es" if self.class_word.endswith(("s", "x", "ch", "sh")) else "s"
        )
        self.index = {
            section: NameIndex(noun, self._entries(section), partial(self.of, section))
            for section, noun in (NOUNS | {"classes": self.class_word}).items()
        }

    def _entries(self, section: str) -> Mapping[str, object]:
        return self._stats if section == "stats" else getattr(self._spec, section)

    def of(self, section: str, identifier: str, locale: str | None = None) -> str:
        """An entry's display name. One that has none gets it from its id."""
        entry = self._entries(section).get(identifier)
        if isinstance(entry, Described) and entry.name:
            return self.translated(entry.name, locale)
        return titled(identifier)

    def of_group(self, group: str, locale: str | None = None) -> str:
        """The heading of a group of stats. It is empty for those in no group, unless a locale names them."""
        key = f"stats/group/{group}"
        name = self.translated(key, locale)
        return titled(group) if name == key else name

    def find_locale(self, typed: str | None) -> str | None:
        return typed and self.index["locales"].find(typed)

    def translated(self, text: str, locale: str | None = None) -> str:
        """Text, or what the locale tables have under it: in the wanted locale, else the first that has it."""
        tables = self._spec.locales
        if not tables:
            return text
        wanted = [table for name, table in tables.items() if locale and fold(name) == fold(locale)]
        usual_locale = fold(self._spec.settings.locale or USUAL_LOCALE)
        usual = [table for name, table in tables.items() if fold(name) == usual_locale]
        return next((table[text] for table in (*wanted, *usual, *tables.values()) if text in table), text)
