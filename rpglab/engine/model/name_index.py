"""Finds an entry of a ruleset by whatever a person calls it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property

from rpglab.errors import BuildError, suggest
from rpglab.text import fold, joined, loose


class NameIndex:
    def __init__(self, noun: str, ids: Iterable[str], display: Callable[[str], str]) -> None:
        self.noun, self.display = noun, display
        self.by_fold = {fold(identifier): identifier for identifier in ids}

    @cached_property
    def _spellings(self) -> list[dict[str, list[str]]]:
        """Ways of naming an entry, the surest first: its id, its id's last part, its display name."""
        ways: list[dict[str, list[str]]] = [{}, {}, {}]
        for identifier in self.by_fold.values():
            names = identifier, identifier.rpartition("/")[2], self.display(identifier)
            for way, name in zip(ways, names, strict=True):
                way.setdefault(loose(name), []).append(identifier)
        return ways

    def matches(self, typed: str, *, prefix: bool = False) -> list[str]:
        if exact := self.by_fold.get(fold(typed)):
            return [exact]
        key = loose(typed)
        if found := next((way[key] for way in self._spellings if key in way), None):
            return found
        starting = (ids for way in self._spellings for name, ids in way.items() if name.startswith(key))
        return list(dict.fromkeys(i for ids in starting for i in ids)) if prefix and key else []

    def get(self, typed: str) -> str | None:
        found = self.matches(typed)
        return found[0] if len(found) == 1 else None

    def complaint(self, typed: str, *, prefix: bool = False) -> str:
        if found := self.matches(typed, prefix=prefix):
            return f"`{typed}` could be {joined((f'`{i}`' for i in found), 'or')}. Write one of them in full."
        fix = suggest(typed, self.by_fold.values()) or " This ruleset has none."
        return f"There is no {self.noun} `{typed[:80]}`.{fix}"

    def find(self, typed: str, *, prefix: bool = False) -> str:
        if not isinstance(typed, str):
            raise BuildError(f"Name the {self.noun} as text, not as {typed!r}.")
        if len(found := self.matches(typed, prefix=prefix)) != 1:
            raise BuildError(self.complaint(typed, prefix=prefix))
        return found[0]
