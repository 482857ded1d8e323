"""What a file under `patches/` does to an entry."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from rpglab.schema.readers.packs.entries import PackRemarks, Placed
from rpglab.text import fold, loose


def _with_list_changed(old: Placed | None, operation: str, change: Placed) -> Placed | None:
    """A list after `add` or `remove`. None if the operation is another, or either side is no list."""
    if old is None or old.value is None:
        old = replace(change, value=[])
    if not (isinstance(old.value, list) and isinstance(change.value, list)):
        return None
    if operation == "add":
        return replace(old, value=[*old.value, *change.value])
    if operation == "remove":
        unwanted = [_comparable(each) for each in change.value]
        return replace(old, value=[each for each in old.value if _comparable(each) not in unwanted])
    return None


def _comparable(placed: Placed) -> object:
    """A value whose keys are the same in any letter case."""
    if isinstance(placed.value, dict):
        return {fold(key): _comparable(inner) for key, inner in placed.value.items()}
    return placed.plain()


def patched(
    target: Placed, patch: Placed, remarks: PackRemarks, spelling: Callable[[str], str] = loose
) -> Placed:
    """Mappings merge by key, `null` removes, and anything else replaces, unless the key ends in an operation.

    `Key$add` appends to a list, `Key$remove` takes equal entries out of it, and `Key$set` replaces a mapping whole.
    Two keys are the same if `spelling` makes them so.
    """
    result = dict(target.value)
    for typed, change in patch.value.items():
        name, _, operation = typed.partition("$")
        key = next((own for own in result if spelling(own) == spelling(name)), name)
        old = result.get(key)
        if not operation and change.value is None:
            result.pop(key, None)
        elif not operation and isinstance(change.value, dict):
            base = old if old and isinstance(old.value, dict) else replace(change, value={})
            # The keys further in are ids, in which an underscore counts.
            result[key] = patched(base, change, remarks, fold)
        elif name and fold(operation) in ("", "set"):
            result[key] = change
        else:
            changed = _with_list_changed(old, fold(operation), change) if name else None
            if changed:
                result[key] = changed
            else:
                remarks.skip(f"the key `{typed}`", change.file)
    return replace(target, value=result)
