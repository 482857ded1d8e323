"""A ruleset as data: merged, validated, and able to say where each key came from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property, reduce
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeVar

from pydantic import ValidationError

from rpglab.audience import advice, is_on_screen, is_open_on_screen
from rpglab.errors import RulesetError, listed, suggest
from rpglab.schema.merge import merged
from rpglab.schema.models.fields import Model, described
from rpglab.schema.models.ruleset import RulesetSpec
from rpglab.schema.readers.decoding import check_encoding
from rpglab.schema.readers.grids import Grid, grid_of, no_table_in, read_csv
from rpglab.schema.readers.layers import (
    RULES,
    Layer,
    RulesetSource,
    bundled,
    check_format,
    located,
    with_tables_found,
)
from rpglab.schema.readers.packs import fitted_pack
from rpglab.schema.readers.shapes import (
    DataFault,
    KeyPath,
    Shape,
    Speller,
    folded,
    matching,
    shape_of,
    validation_problems,
)
from rpglab.schema.readers.sources import read_layers
from rpglab.schema.readers.workbooks import WORKBOOK_ENDINGS, read_workbook
from rpglab.schema.salvage import salvaged
from rpglab.schema.table_paths import by_position
from rpglab.text import loose

# A place in a ruleset as a user names it: "knobs.hp_per_vit", or a tuple of keys.
EditPath: TypeAlias = str | tuple[str | int, ...]
# Whichever model a caller asks for.
ModelT = TypeVar("ModelT", bound=Model)


class RenamedKey(NamedTuple):
    """A key of a mapping that got another name. `path` ends in the old one, and is as the data then stood."""

    path: KeyPath
    new: str

    def follow(self, path: KeyPath) -> KeyPath:
        """Where a place from before the renaming is after it."""
        depth = len(self.path)
        is_inside = folded(path[:depth]) == folded(self.path)
        return (*path[: depth - 1], self.new, *path[depth:]) if is_inside else path


def validated(model: type[ModelT], data: Any, problems: list[DataFault]) -> ModelT | None:
    """The model of data that is in the one spelling, or None, with the faults added to `problems`."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems += validation_problems(error)
        return None


def read_model(model: type[ModelT], data: Any, problems: list[DataFault]) -> ModelT | None:
    """A model from data in any of the allowed spellings."""
    shape = shape_of(model)
    spelt = Speller(problems).spell(data, shape)
    return validated(model, merged(None, spelt, shape, problems), problems)


@dataclass(frozen=True)
class Document:
    """A ruleset's data and where each part of it came from: what the engine compiles, and what `save` writes.

    It never changes. `edit` gives a new one, which shares all that the edit did not touch.
    """

    # All layers and edits, merged, in the one spelling.
    data: dict[str, Any]
    # What `own` extends, merged.
    base: dict[str, Any]
    # The file, pack or dict that was loaded.
    own: Layer
    inherited_files: tuple[Path, ...]
    # "file, line N" for each key path, with ids folded.
    places: dict[KeyPath, str]
    # The keys of `places` that stand in a bundled file, which the studio never cites.
    bundled_keys: frozenset[KeyPath] = frozenset()
    # The paths that edits have set, with ids folded. No line of a file speaks for them.
    edited: tuple[KeyPath, ...] = ()
    # Each key that has been given another name since loading, in order. `save` keeps such a key's comments and place.
    renamed: tuple[RenamedKey, ...] = ()
    # The CSV files of tables, read once so that an edit never sees them change.
    grids: dict[str, Grid] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    read_problems: tuple[str, ...] = ()
    # The data and the models before the latest edit. Entries that it left alone are not validated again.
    before: tuple[dict[str, Any], RulesetSpec] | None = None
    # What stands in for a guess at the encoding of any of its files, whenever that is read.
    assumed_encoding: str | None = None
    # Whether it is a stat pack or extends one. Its moves then read unrounded stats, and no battle number is below 0.
    has_pack: bool = False

    @classmethod
    def load(cls, source: RulesetSource, *, encoding: str | None = None) -> Document:
        """Reads a ruleset and all that it extends.

        Args:
            source: A bundled ruleset's name, a file, a pack's folder or a dict.
            encoding: That of each file that is not UTF-8 and has no byte-order mark, the CSV files of tables
                among them. By default it is guessed for each such file, with a warning.
        """
        check_encoding(encoding)
        layers = _with_packs_fitted(read_layers(source, encoding))
        base: dict[str, Any] = {}
        data: dict[str, Any] = {}
        places: dict[KeyPath, str] = {}
        problems: list[str] = []
        for layer in layers:
            found: list[DataFault] = []
            base = data
            data = merged(base, layer.data, RULES, found)
            # A dict has no lines, and what it sets must not be blamed on a line of a file that it extends.
            places |= layer.places or dict.fromkeys(_all_paths(layer.data), "")
            problems += [*layer.problems, *(located(layer.places, *problem) for problem in found)]
        return cls(
            data=data,
            base=base,
            own=layers[-1],
            inherited_files=tuple(layer.path for layer in layers[:-1] if layer.path),
            places=places,
            bundled_keys=_bundled_keys(layers),
            warnings=tuple(warning for layer in layers for warning in layer.warnings),
            read_problems=tuple(problems),
            assumed_encoding=encoding,
            has_pack=any(layer.is_pack for layer in layers),
        )

    def is_edited(self, path: KeyPath) -> bool:
        """Whether an edit has set this path, something inside it, or something that holds it."""
        key = folded(path)
        return any(key[: len(edit)] == edit[: len(key)] for edit in self.edited)

    def is_bundled(self, path: KeyPath) -> bool:
        """Whether what stands at a path is as a bundled file has it, and so is none of the user's doing."""
        key = folded(path)
        while key and key not in self.places:
            key = key[:-1]
        return key in self.bundled_keys and bool(self.places[key]) and not self.is_edited(path)

    def _with_place(self, path: KeyPath, message: str) -> str:
        if self.is_edited(path) or is_open_on_screen():
            return located({}, path, message)
        return located(self._users_places if is_on_screen() else self.places, path, message)

    @cached_property
    def _users_places(self) -> dict[KeyPath, str]:
        return self.places | dict.fromkeys(self.bundled_keys, "")

    def located(self, path: KeyPath, message: str) -> str:
        """The message, after the file, line and key that it is about."""
        # What follows from a faulty value's stand-in is reported as that one fault.
        key = folded(path)
        for end in range(len(key), 0, -1):
            if key[:end] in self._faults:
                return self._with_place(*self._faults[key[:end]])
        return self._with_place(path, message)

    @cached_property
    def _faults(self) -> dict[KeyPath, DataFault]:
        return {folded(problem[0]): problem for problem in self._validated[1]}

    @cached_property
    def _validated(self) -> tuple[RulesetSpec, list[DataFault]]:
        problems: list[DataFault] = []
        if self.before:
            spec = _validated_again(self.data, *self.before, problems)
        else:
            spec = validated(RulesetSpec, self.data, problems)
        return spec or salvaged(RulesetSpec, self.data), problems

    @property
    def problems(self) -> tuple[str, ...]:
        """The faults found so far. With any, `rules` has stand-ins, and is good only for finding more."""
        return (*self.read_problems, *(self._with_place(*problem) for problem in self._validated[1]))

    def rules(self) -> RulesetSpec:
        """The data as models. Where there are `problems`, stand-ins take the place of faulty values."""
        return self._validated[0]

    def grid(self, file: str) -> Grid:
        """The cells of a table's CSV file or workbook, read when first asked for."""
        if file not in self.grids:
            self.grids[file] = _read_table_file(Path(file), self.assumed_encoding)
        return self.grids[file]

    def in_place_of_file(self, file: str) -> dict[str, Any]:
        """The keys with which a table would hold the cells of its file itself."""
        grid = self.grid(file)
        return {"file": None, "columns": list(grid.header), "rows": [list(cells) for _, cells in grid.rows]}

    def get(self, path: EditPath) -> Any:
        """What stands at a path, or None."""
        return reduce(_inside, self.resolved(path), self.data)

    def resolved(self, path: EditPath) -> KeyPath:
        """A path in the ruleset's own spelling."""
        if not isinstance(path, str | tuple) or not path:
            raise RulesetError(
                f'A path is text such as "knobs.hp_per_vit", or a tuple, not {described(path)}.'
            )
        keys: list[str | int] = []
        value: Any = self.data
        shape = RULES
        rest: KeyPath = tuple(path.split(".")) if isinstance(path, str) else path
        while rest:
            if len(keys) == 2 and keys[0] == "tables":
                rest = by_position(self.data.get("tables") or {}, str(keys[1]), rest)
            key = _resolved_key(value, shape, rest[0], tuple(keys))
            rest = rest[1:]
            keys.append(key)
            shape = shape.child(key)
            value = _inside(value, key)
        return tuple(keys)

    def with_keys_renamed(self, keys: Iterable[RenamedKey]) -> Document:
        """A copy in which each key has its new name, and keeps its place and its value."""
        document = self
        for key in keys:
            data = _with_key_renamed(document.data, key.path, key.new)
            edited = (*document.edited, folded(key.follow(key.path)))
            document = replace(document, data=data, edited=edited, renamed=(*document.renamed, key))
        return document

    def edit(self, changes: Mapping[Any, Any]) -> Document:
        """A copy with each value put in at its path. None deletes."""
        if not isinstance(changes, Mapping):
            raise RulesetError('`edit` takes paths and values, as in `edit({"knobs.hp_per_vit": 4})`.')
        document = self
        warnings: list[str] = []
        problems: list[DataFault] = []
        for typed, value in changes.items():
            path = document.resolved(typed)
            if path == ("extends",):
                raise RulesetError("`extends` cannot be edited. Load a ruleset that extends what you want.")
            if path == ("format",):
                check_format(value, "This edit")
            warnings += _near_miss_warnings(self.data, path, value)
            data = _with_value(document.data, RULES, path, 0, value, problems)
            document = replace(document, data=data, edited=(*document.edited, folded(path)))
        if problems:
            raise RulesetError(listed(located({}, *problem) for problem in problems))
        folder = self.own.path.parent if self.own.path else Path.cwd()
        data = with_tables_found(document.data, folder)
        edited = tuple(dict.fromkeys(document.edited))
        before = None if self.problems else (self.data, self.rules())
        return replace(document, data=data, edited=edited, warnings=tuple(warnings), before=before)


def _with_packs_fitted(layers: list[Layer]) -> list[Layer]:
    """The layers, with each pack that is extended fitted to all of them."""
    if not any(layer.is_pack for layer in layers[:-1]):
        return layers
    whole: dict[str, Any] = {}
    for layer in layers:
        # Faults are reported when the fitted layers are merged.
        whole = merged(whole, layer.data, RULES, [])
    return [fitted_pack(layer, whole) if layer.is_pack else layer for layer in layers]


def _bundled_keys(layers: Iterable[Layer]) -> frozenset[KeyPath]:
    """The keys about which a bundled file has the last word."""
    files = set(bundled().values())
    keys: set[KeyPath] = set()
    for layer in layers:
        if layer.path in files:
            keys.update(layer.places)
        else:
            keys.difference_update(layer.places)
    return frozenset(keys)


def _with_key_renamed(data: Any, path: KeyPath, new: str) -> Any:
    key = path[0]
    if len(path) == 1:
        return {new if name == key else name: value for name, value in data.items()}
    changed = data.copy()
    changed[key] = _with_key_renamed(data[key], path[1:], new)
    return changed


def _validated_again(
    data: dict[str, Any], old: dict[str, Any], rules: RulesetSpec, problems: list[DataFault]
) -> RulesetSpec | None:
    """As `validated`, but each section or entry that is still the one in `old` keeps its model from `rules`."""
    kept = {section: getattr(rules, section) for section in data if data[section] is old.get(section)}
    changed = {section: entries for section, entries in data.items() if section not in kept}
    for section, entries in changed.items():
        models = getattr(rules, section, None)
        if models and isinstance(models, dict) and isinstance(entries, dict):
            changed[section] = {
                name: models[name] if name in models and old[section][name] is entry else entry
                for name, entry in entries.items()
            }
    spec = validated(RulesetSpec, changed, problems)
    return spec and spec.model_copy(update=kept)


def _read_table_file(path: Path, assumed_encoding: str | None) -> Grid:
    is_workbook = path.suffix.lower() in WORKBOOK_ENDINGS
    tables = read_workbook(path) if is_workbook else [read_csv(path, assumed_encoding=assumed_encoding)]
    grids = list(filter(None, map(grid_of, tables)))
    if not grids:
        raise no_table_in(path)
    if len(grids) > 1:
        raise RulesetError(f"{path.name} has {len(grids)} sheets with a table. Save the one you mean as CSV.")
    return grids[0]


def _near_miss_warnings(data: dict[str, Any], path: KeyPath, value: Any) -> list[str]:
    """A warning, where an edit that seems meant for an entry makes a new one with nearly its id."""
    section = str(path[0])
    name = str(path[1]) if len(path) > 1 else ""
    entries = data.get(section) or {}
    seems_a_change = len(path) > 2 or section == "classes" or not isinstance(value, Mapping)
    if RULES.child(section).kind != "section" or not name or name in entries or not seems_a_change:
        return []
    typed = loose(name)
    # `slots_2` beside `slots_1` is no slip.
    others = {
        loose(entry): entry
        for entry in entries
        if loose(entry) == typed or _without_digits(loose(entry)) != _without_digits(typed)
    }
    swapped = [other for other in others if len(other) > 3 and sorted(other) == sorted(typed)]
    close = swapped or get_close_matches(typed, others, n=1, cutoff=0.82)
    if not close or value is None:
        return []
    return [f"This edit adds a new entry `{name}` to `{section}`. Did you mean `{others[close[0]]}`?"]


def _without_digits(name: str) -> str:
    return re.sub(r"\d", "", name)


def _inside(value: Any, key: str | int) -> Any:
    if isinstance(value, list) and isinstance(key, int):
        return value[key] if key < len(value) else None
    return value.get(key) if isinstance(value, dict) else None


def _all_paths(data: Any, path: KeyPath = ()) -> list[KeyPath]:
    """The folded path of the data and of everything inside it."""
    paths = [folded(path)]
    if isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            paths += _all_paths(value, (*path, key))
    return paths


def _resolved_key(value: Any, shape: Shape, typed: str | int, path: KeyPath) -> str | int:
    """The index or key that `typed` names inside `value`, which stands at `path`."""
    if shape.kind == "list" or (shape.kind == "leaf" and isinstance(value, list)):
        if re.fullmatch(r"\d{1,9}", str(typed)) and int(typed) <= len(value or ()):
            return int(typed)
        entry = advice(
            python=f", counted from 0, and has no entry `{typed}`", screen=", and has no such entry"
        )
        message = f"This is a list of {len(value or ())}{entry}."
    elif shape.kind == "leaf" and not isinstance(value, dict):
        message = f"This is a single value, with no `{typed}` inside it."
    elif key := shape.key(typed):
        return matching(value or {}, key)
    else:
        message = shape.no_such_key(typed)
    raise RulesetError(located({}, path, message))


def _with_value(
    current: Any, shape: Shape, path: KeyPath, depth: int, value: Any, problems: list[DataFault]
) -> Any:
    """A copy of `current`, which stands `depth` keys down the path, with the value put in at the path's end."""
    if depth == len(path):
        spelt = Speller(problems).spell(value, shape, path)
        # A lone value sets only the key that it stands for, so that a knob keeps its range.
        keeps_rest = shape.kind == "model" and not isinstance(value, Mapping)
        return merged(current if keeps_rest else None, spelt, shape, problems, path)
    key = path[depth]
    result: Any = list(current or ()) if isinstance(key, int) else dict(current or {})
    exists = key < len(result) if isinstance(key, int) else key in result
    if value is None and not exists:
        if shape.kind != "model":
            hint = "" if isinstance(key, int) else suggest(key, result)
            problems.append((path[: depth + 1], f"There is nothing here to delete.{hint}"))
        return current
    if value is None and depth == len(path) - 1:
        del result[key]
        return result
    if isinstance(key, int) and not exists:
        result.append(None)
    result[key] = _with_value(
        result[key] if exists else None, shape.child(key), path, depth + 1, value, problems
    )
    return result
