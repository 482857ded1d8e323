"""The shape of each place in a ruleset, read off the models, and one spelling for all that users may write."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, KeysView, Mapping, Set, ValuesView
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, TypeAlias, Union, get_args, get_origin

import numpy as np
import pandas as pd
from pydantic import ValidationError

from rpglab.errors import did_you_mean
from rpglab.schema.models.fields import Model, described
from rpglab.schema.models.references import RefersTo
from rpglab.schema.readers.nodes import MAX_NESTING, too_big
from rpglab.text import fold, loose

# A place in a ruleset's data: the keys and list indexes that lead to it from the top.
KeyPath: TypeAlias = tuple[str | int, ...]
# Where the data is faulty, and the message. The file and line are added when it is reported.
DataFault: TypeAlias = tuple[KeyPath, str]


@dataclass(frozen=True)
class Shape:
    """What may stand at one place in a ruleset, so that spelling, merging and saving need not know the models.

    A "model" has the fixed keys of `model`. A "section" has entries by id and a "list" has them in order, each of
    the shape `inner`. A "leaf" is a single value, or data that is taken as it is.
    """

    kind: Literal["model", "section", "list", "leaf"]
    model: type[Model] = Model
    inner: Shape | None = None
    # What a leaf names, or what the keys of a section do.
    refers_to: RefersTo | None = None

    def key(self, typed: object) -> str | None:
        """The one spelling of a key here, or None if the schema has no such key."""
        return _spellings(self.model).get(loose(str(typed))) if self.kind == "model" else str(typed).strip()

    def child(self, key: str | int) -> Shape:
        """The shape of what stands under a key, given in the one spelling."""
        return _fields(self.model)[str(key)] if self.kind == "model" else self.inner or LEAF

    def keys(self) -> list[str]:
        """A model's keys, in the one spelling."""
        return list(_fields(self.model))

    def no_such_key(self, typed: object) -> str:
        """The message for a key that the model does not have."""
        if re.search(r"：|:\S", str(typed)):
            return f"`{typed}` is read as one word. Put a plain colon and a space after the key."
        every_key = ", ".join(f"`{key}`" for key in self.keys())
        return f"There is no key `{typed}` here.{did_you_mean(str(typed), self.keys()) or f' Choose from {every_key}.'}"


LEAF = Shape("leaf")


def shape_of(annotation: Any) -> Shape:
    """The shape of a model, or of a field's type."""
    origin = get_origin(annotation)
    args = get_args(annotation)
    if origin is Annotated:
        marks = [mark for mark in args if isinstance(mark, RefersTo)]
        return replace(shape_of(args[0]), refers_to=marks[-1]) if marks else shape_of(args[0])
    if origin in (Union, UnionType) and args[1:] == (type(None),):
        return shape_of(args[0])
    if origin is dict:
        return Shape("section", inner=shape_of(args[1]), refers_to=shape_of(args[0]).refers_to)
    if origin is tuple:
        return Shape("list", inner=shape_of(args[0]))
    if isinstance(annotation, type) and issubclass(annotation, Model):
        return Shape("model", annotation)
    return LEAF


@cache
def _fields(model: type[Model]) -> dict[str, Shape]:
    model.model_rebuild()
    return {
        info.alias or name: shape_of(info.rebuild_annotation()) for name, info in model.model_fields.items()
    }


@cache
def _spellings(model: type[Model]) -> dict[str, str]:
    """The one spelling of each of a model's keys and their synonyms, by the loose form."""
    return {
        loose(typed): key for typed, key in (model.synonyms | {key: key for key in _fields(model)}).items()
    }


def id_key(entry: object) -> Any:
    """The key under which an entry holds its id, if it does."""
    if not isinstance(entry, Mapping):
        return None
    return next((key for key in entry if loose(str(key)) == "id"), None)


def matching(mapping: Mapping[str, Any], key: str) -> str:
    """The mapping's own spelling of an id, or the id itself if it is new."""
    return key if key in mapping else next((own for own in mapping if fold(own) == fold(key)), key)


def value_at(data: Any, path: KeyPath) -> Any:
    """What some keys lead to through mappings, or None. They must be spelt as the data has them."""
    for key in path:
        data = data.get(key) if isinstance(data, Mapping) else None
    return data


def folded(path: KeyPath) -> KeyPath:
    """The form in which two paths are compared, since ids ignore letter case."""
    return tuple([fold(key) if isinstance(key, str) else key for key in path])


def _plain(value: Any, depth: int = 0) -> Any:
    """A private copy, with the values that come out of DataFrames as plain Python."""
    if depth > MAX_NESTING:
        raise too_big("This data")
    if type(value) in (str, int):
        return value  # Nearly every value of a file is one of these, and the tests below are slow.
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {_plain(key): _plain(inner, depth + 1) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(inner, depth + 1) for inner in value]
    if isinstance(value, Fraction | Decimal):
        return float(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.item() if isinstance(value, np.generic) else value


@dataclass
class Speller:
    """Rewrites data in one spelling: snake_case keys, sections as mappings, short forms written out."""

    problems: list[DataFault] = field(default_factory=list)
    # For each place in the result, where it stood in the data as typed.
    typed_at: dict[KeyPath, KeyPath] = field(default_factory=dict)

    def spell(self, value: Any, shape: Shape, path: KeyPath = (), typed: KeyPath = ()) -> Any:
        """A copy of the value in the one spelling. It stands at `path` in the result, and stood at `typed`."""
        self.typed_at[folded(path)] = typed
        if value is None or shape.kind == "leaf":
            return _plain(value)
        if isinstance(value, pd.Series):
            value = value.tolist() if shape.kind == "list" else value.to_dict()
        if shape.kind == "list":
            return self._list(value, shape, path, typed)
        if shape.kind == "section":
            return self._mapping(value, shape, path, typed)
        if isinstance(value, Mapping):
            return self._mapping(shape.model.respelt(value), shape, path, typed)
        main_key = shape.model.main_key
        if main_key and shape.child(main_key).kind == "list":
            return {main_key: self.spell(value, shape.child(main_key), (*path, main_key), typed)}
        return self._lone_value(value, shape.model, path)

    def _list(self, value: Any, shape: Shape, path: KeyPath, typed: KeyPath) -> list[Any]:
        if isinstance(value, Iterator | KeysView | ValuesView | pd.Index):
            value = list(value)
        elif isinstance(value, Set):
            value = sorted(value, key=str)
        inner = shape.child(0)
        if not isinstance(value, list | tuple | range | np.ndarray):
            # A list of one may be written without brackets.
            return [self.spell(value, inner, (*path, 0), typed)]
        return [self.spell(entry, inner, (*path, at), (*typed, at)) for at, entry in enumerate(value)]

    def _lone_value(self, value: Any, model: type[Model], path: KeyPath) -> dict[str, Any]:
        """The keys that a value stands for, where a model has such a short form."""
        if not isinstance(value, list | tuple):
            in_full = model.spelt_out(_plain(value))
            if in_full:
                return in_full
        example = next((key for key in _fields(model) if key not in ("name", "description")), "name")
        self.problems.append(
            (path, f"This must have keys, such as `{example}: ...`, and is {described(value)}.")
        )
        return {}

    def _mapping(self, value: Any, shape: Shape, path: KeyPath, typed: KeyPath) -> dict[str, Any]:
        result: dict[str, Any] = {}
        seen: set[str] = set()
        for name, at, inner in self._entries(value, shape, path, typed):
            key = shape.key(name)
            place = (*path, key or str(name))
            if key and fold(key) not in seen:
                seen.add(fold(key))
                result[key] = self.spell(inner, shape.child(key), place, (*typed, at))
                continue
            self.typed_at[folded(place)] = (*typed, at)
            if not key:
                self.problems.append(
                    (place, shape.no_such_key(name) if key is None else "An id cannot be empty.")
                )
            else:
                self.problems.append((place, f"`{name}` is given twice. Keep one, or merge the two."))
        return result

    def _entries(
        self, value: Any, shape: Shape, path: KeyPath, typed: KeyPath
    ) -> Iterator[tuple[Any, Any, Any]]:
        """The name, typed key and value of each entry of a mapping, or of a list of entries with ids."""
        if not isinstance(value, Mapping | list | tuple):
            self.problems.append(
                (
                    path,
                    f"This must be entries like `name: value` (note the space), and is {described(value)}.",
                )
            )
            return
        has_ids = shape.kind == "section" and shape.child("").kind == "model"
        if isinstance(value, Mapping) and not has_ids:
            yield from ((key, key, entry) for key, entry in value.items())
            return
        for at, entry in value.items() if isinstance(value, Mapping) else enumerate(value):
            own = id_key(entry) if has_ids else None
            rest = entry if own is None else {key: inner for key, inner in entry.items() if key != own}
            if isinstance(value, Mapping) and (own is None or fold(str(entry[own])) == fold(str(at))):
                yield at, at, rest
            elif not isinstance(value, Mapping) and own is not None and isinstance(entry[own], str | int):
                yield entry[own], at, rest
            else:
                self.typed_at[folded((*path, at))] = (*typed, at)
                fix = "Give each entry one `id`" if has_ids else "Write `name: value`, without the dashes"
                self.problems.append(((*path, at), f"This entry has no id, or two. {fix}."))


# Our message for each kind of pydantic's errors.
_PLAIN_WORDS = {
    "missing": "This key is needed. Add it.",
    "greater_than_equal": "This must be at least {ge}, and is {found}.",
    "less_than_equal": "This is {found}, and the limit is {le:,}.",
    "literal_error": "This must be {expected}, and is {found}.",
    "bool_parsing": "This must be `true` or `false`, and is {found}.",
    "bool_type": "This must be `true` or `false`, and is {found}.",
    "model_type": "This entry is empty. Fill it in, or remove it.",
    "value_error": "{error}",
}


def validation_problems(error: ValidationError) -> list[DataFault]:
    """What pydantic found, in words for a designer."""
    faults: list[DataFault] = []
    for problem in error.errors():
        wording = _PLAIN_WORDS.get(problem["type"], "{message}, and this is {found}.")
        message = wording.format(
            found=described(problem["input"]), message=problem["msg"], **problem.get("ctx", {})
        )
        faults.append((problem["loc"], message))
    return faults
