"""What an edit of numbers alone leaves as it was, and so need not be worked out again. A slider makes such edits.

A number that may differ by row in a batch is read afresh for each row, and shapes nothing else. So the edited rules
keep the earlier ones' wiring, and their default builds too unless the number may decide what those hold.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

from rpglab.engine.build_state import BuildState
from rpglab.engine.character.varying import places_at
from rpglab.engine.model.compiled_rules import CompiledRules, Wiring
from rpglab.engine.model.keys import EntityId
from rpglab.engine.number_readers import numbers_shaping
from rpglab.schema.document import Document
from rpglab.schema.merge import changed_numbers
from rpglab.schema.readers.shapes import KeyPath

# The answers of `_may_shape`, by a number's path and by the entries that have default builds.
_MAY_SHAPE: WeakKeyDictionary[Wiring, dict[tuple[KeyPath, tuple[EntityId, ...]], bool]] = WeakKeyDictionary()


def edited_numbers(earlier: CompiledRules, document: Document) -> list[KeyPath] | None:
    """The paths of the numbers that an edit has changed; or None if it may have changed which formula reads what."""
    paths = changed_numbers(earlier.document.data, document.data)
    if paths is None:
        return None
    # In a list a number may be a name, as that of a table's column is.
    in_lists = (path for path in paths if any(isinstance(key, int) for key in path))
    return paths if all(places_at(earlier, path) for path in in_lists) else None


def _may_shape(compiled: CompiledRules, path: KeyPath, states: Mapping[EntityId, BuildState]) -> bool:
    """Whether a number may decide which default builds there are, or what they hold."""
    known = _MAY_SHAPE.setdefault(compiled.wiring, {})
    key = (path, tuple(states))
    if key not in known:
        places = places_at(compiled, path)
        # A resolved build keeps its budget's points.
        if not places or path[0] == "budgets":
            known[key] = True
        else:
            builds = [state.resolved for state in states.values()]
            known[key] = numbers_shaping(compiled, builds).includes(places)
    return known[key]


def states_kept(
    states: Mapping[EntityId, BuildState], edited: CompiledRules, paths: Sequence[KeyPath]
) -> dict[EntityId, BuildState]:
    """Default builds under the rules that an edit of some numbers has made; or none, if they must be made anew."""
    # The problem with a pick that does not fit holds formulas of the earlier rules.
    if not states or any(state.misfits for state in states.values()):
        return {}
    earlier = next(iter(states.values())).compiled
    if any(_may_shape(earlier, path, states) for path in paths):
        return {}
    return {entry: state.under(edited) for entry, state in states.items()}
