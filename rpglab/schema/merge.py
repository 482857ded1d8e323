"""Laying one ruleset's data over another's, and finding what to lay over one to get the other.

Nothing here changes its arguments, so rulesets can share whatever an edit does not touch.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rpglab.errors import suggest
from rpglab.schema.readers.shapes import DataFault, KeyPath, Shape, matching
from rpglab.text import fold


def merged(base: Any, patch: Any, shape: Shape, problems: list[DataFault], path: KeyPath = ()) -> Any:
    """`patch` over `base`: mappings merge by key, None deletes, and anything else replaces."""
    if shape.kind == "list" and isinstance(patch, list):
        return [merged(None, entry, shape.child(i), problems, (*path, i)) for i, entry in enumerate(patch)]
    if shape.kind == "leaf" or not isinstance(patch, dict):
        return patch
    result = dict(base or {})
    spellings = {fold(key): key for key in result}
    for typed, value in patch.items():
        key: str = spellings.get(fold(typed)) or typed
        if value is not None:
            result[key] = merged(result.get(key), value, shape.child(key), problems, (*path, key))
        elif result.pop(key, None) is None and shape.kind == "section":
            problems.append(((*path, key), _nothing_to_delete(base, patch, key, shape.child(key))))
    return result


def _nothing_to_delete(base: Any, patch: dict[str, Any], key: str, entry: Shape) -> str:
    """What to tell the author of an empty entry that no ruleset below has."""
    stray = _stray_key(patch, matching(patch, key), entry)
    if stray:
        return f"This entry is empty. If `{stray}` belongs to it, indent its keys further than `{key}`."
    fix = "Write `{}` for an empty entry." if entry.kind == "model" else "Give it a value."
    hint = suggest(key, base) if base else ""
    return f"An empty value deletes, but there is no `{key}` to delete. {fix}{hint}"


def _stray_key(section: dict[str, Any], name: str, entry: Shape) -> str | None:
    """The id after `name`, if it looks like a key of that entry which lacks its indent."""
    ids = list(section)
    following = ids[ids.index(name) + 1 :]
    return following[0] if following and entry.kind == "model" and entry.key(following[0]) else None


def difference(
    base: dict[str, Any], target: dict[str, Any], shape: Shape, keep: Any = None
) -> dict[str, Any]:
    """The patch that turns `base` into `target`. What the patch `keep` already says rightly stays in it."""
    keep = keep if isinstance(keep, dict) else {}
    patch: dict[str, Any] = {}
    for key, value in target.items():
        old = base.get(matching(base, key))
        kept = keep.get(matching(keep, key))
        if old is value and kept is None and value is not None:
            continue  # An edit shares nearly all with what it was made from.
        inner = shape.child(key)
        if inner.kind in ("model", "section") and old is not None:
            change = difference(old, value, inner, kept)
            if change or kept == {}:
                patch[key] = change
        elif not same(old, value) or same(kept, value):
            patch[key] = value
    return patch | {key: None for key in base if matching(target, key) not in target}


def changed_numbers(old: Any, new: Any, path: KeyPath = ()) -> list[KeyPath] | None:
    """The path of each number that differs; or None if anything else does, even the order of keys."""
    if old is new:
        return []
    if type(old) in (int, float) and type(new) in (int, float):
        return [] if repr(old) == repr(new) else [path]
    keys: Sequence[str | int]
    if isinstance(old, dict) and isinstance(new, dict):
        keys = list(old)
        if keys != list(new):
            return None
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        keys = range(len(old))
    else:
        return [] if same(old, new) else None
    paths = []
    for key in keys:
        # A table's row may have a number for a key, which in a path would be taken for a position.
        inside = changed_numbers(old[key], new[key], (*path, str(key) if isinstance(old, dict) else key))
        if inside is None:
            return None
        paths += inside
    return paths


def same(one: Any, other: Any) -> bool:
    """Whether two values are equal, where `true` is not 1 at any depth."""
    if one is other:
        return True
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)
