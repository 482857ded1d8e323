"""Lets what a panel has chosen follow renamings, and the undoing of them."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from rpglab.engine import Ruleset, compiled_of
from rpglab.schema.document import RenamedKey
from rpglab.schema.readers.shapes import KeyPath


def _reversed(key: RenamedKey) -> RenamedKey:
    return RenamedKey((*key.path[:-1], key.new), str(key.path[-1]))


class RenameFollower:
    def __init__(self) -> None:
        self._seen: tuple[RenamedKey, ...] = ()

    def catch_up(self, rules: Ruleset) -> Callable[[str, str], str]:
        """A function from a section and an id, as they were at the last call, to the entry's id in these rules."""
        seen, now = self._seen, compiled_of(rules).document.renamed
        self._seen = now
        shared = 0
        while shared < min(len(seen), len(now)) and seen[shared] == now[shared]:
            shared += 1
        steps = [*map(_reversed, reversed(seen[shared:])), *now[shared:]]

        def follow(section: str, name: str) -> str:
            start: KeyPath = section, name
            return str(reduce(lambda path, key: key.follow(path), steps, start)[1])

        return follow
