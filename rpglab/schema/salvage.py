"""What can be made of data that failed validation, so that loading can go on to find its other faults."""

from __future__ import annotations

from contextlib import suppress
from functools import cache
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import TypeAdapter, ValidationError

from rpglab.schema.models.fields import Model

# Good as a number, a formula and a name alike.
_STAND_IN = "1"


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    return TypeAdapter(annotation)


def _salvaged_fields(model: type[Model], data: dict[str, Any]) -> dict[str, Any]:
    """The values for a model's fields. A faulty one is left out if it has a default."""
    fields = {}
    for name, info in model.model_fields.items():
        key = info.alias or name
        annotation = info.rebuild_annotation()
        if key in data or info.is_required():
            value = salvaged(annotation, data.get(key))
            if value is not None or info.is_required():
                fields[name] = salvaged(annotation, _STAND_IN) if value is None else value
    return fields


def salvaged(annotation: Any, data: Any) -> Any:
    """Every entry keeps its id and its place. A faulty value gives way to its default or to a stand-in."""
    with suppress(ValidationError):
        return _adapter(annotation).validate_python(data)
    origin = get_origin(annotation)
    args = get_args(annotation)
    if origin in (Annotated, Union, UnionType) and (get_origin(args[0]) or is_model(args[0])):
        return salvaged(args[0], data) if isinstance(data, dict | list) else _empty(args[0])
    if is_model(annotation):
        return annotation.model_construct(
            **_salvaged_fields(annotation, data if isinstance(data, dict) else {})
        )
    if origin is dict and isinstance(data, dict):
        return {key: _salvaged_entry(args[1], value) for key, value in data.items()}
    if origin is tuple and isinstance(data, list):
        return tuple(_salvaged_entry(args[0], value) for value in data)
    return _empty(annotation)


def is_model(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, Model)


def _empty(annotation: Any) -> Any:
    origin = get_origin(annotation)
    return origin() if origin in (dict, tuple) else None


def _salvaged_entry(annotation: Any, data: Any) -> Any:
    """An entry of a section or a list, which cannot be left out as a field can."""
    value = salvaged(annotation, data)
    return salvaged(annotation, _STAND_IN) if value is None and data is not _STAND_IN else value
