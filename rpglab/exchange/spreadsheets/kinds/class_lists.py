"""Classes from a table with a row for each class, whose cells may be formulas."""

from __future__ import annotations

import re

from rpglab.exchange.spreadsheets.kinds.class_columns import is_base_of_stat, settle_class_columns
from rpglab.exchange.spreadsheets.kinds.growth import add_growth, take_rates
from rpglab.exchange.spreadsheets.mapping import MappedTable, Role, TableKind

_CLASS_KEYS = ("name", "description", "parent", "at_level", "max_level", "multiclass", "exp_curve")


def _apply(source: MappedTable) -> None:
    into = source.into
    names = source.ids("classes", source.key)
    into.levels = dict.fromkeys(names, 0)
    for key in _CLASS_KEYS:
        for name, cell in zip(names, source.texts(key), strict=True):
            if cell:
                is_count = key != "name" and re.fullmatch("[0-9]{1,9}", cell)
                into.claim(("classes", name, key), int(cell) if is_count else cell)
    rates = take_rates(source)
    columns = source.rest(formulas=True)
    settle_class_columns(source, columns)
    for column in columns:
        holder = "stats" if is_base_of_stat(column) else "values"
        into.claim_each("classes", names, (holder, column.id), column.values)
    add_growth(source, rates, "classes", names, ["classlevel - 1"] * len(names))


CLASS_LIST = TableKind(
    noun="a list of classes",
    keys=("id", "class", "name"),
    key_becomes="the class",
    roles={
        "name": Role("the class's `name`", meanings=("name", "class", "title")),
        **{key: Role(f"the class's `{key}`") for key in _CLASS_KEYS[1:]},
    },
    apply=_apply,
    rank=0,
    has_subheadings=False,
)
