"""What each name and call in a formula refers to."""

from __future__ import annotations

import re
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from rpglab.engine.model.compiled_rules import ENTITY_SECTIONS, CompiledRules, Wiring
from rpglab.engine.model.fight_rules import DAY
from rpglab.engine.model.keys import EXPERIENCE, EntityId, Quantity, QuantityKind
from rpglab.engine.model.records import BoundFormula
from rpglab.engine.model.slots import value_of_second
from rpglab.errors import BuildError, suggest
from rpglab.formula.functions import POOL_SIGNATURES, function_advice
from rpglab.formula.table import Lookup
from rpglab.formula.tree import Op, Text
from rpglab.text import fold, loose

_BARE: tuple[QuantityKind, ...] = (
    "level",
    "classlevel",
    "classfirst",
    "classes",
    "mastered",
    "trained",
    "true",
    "false",
)
# The names of the language that stand alone.
BARE_NAMES = {str(kind): Quantity(kind) for kind in _BARE}
# With them, its prefixes and the columns that DataFrames have beside the stats.
RESERVED = (*BARE_NAMES, "class", "own", "build", "first", "gained", "all_actions", "chosen")

_MEANINGS: WeakKeyDictionary[Wiring, dict[str, Quantity | None]] = WeakKeyDictionary()


def holders(compiled: CompiledRules, name: str) -> list[EntityId]:
    """Everything that `has.<name>` may mean."""
    found = ((section, compiled.names.index[section].by_fold.get(name)) for section in ENTITY_SECTIONS)
    return [EntityId(section, identifier) for section, identifier in found if identifier]


def stat_trained(compiled: CompiledRules, kind: str, subject: str) -> str | None:
    """The stat that training in a subject is for: `save_str` for the save `str`, or `stealth`."""
    index = compiled.names.index["stats"]
    for each in (fold(kind), fold(kind).removesuffix("s")):
        for name in (f"{each}_{subject}", f"{subject}_{each}"):
            if fold(name) in index.by_fold:
                return index.by_fold[fold(name)]
    return index.get(subject)


def split_improvement(compiled: CompiledRules, typed: str) -> tuple[str, int | None]:
    """The score as it is typed in `str +1`, and the points, if any are stated."""
    stated = re.fullmatch(r"(.*?\S)\s*\+\s*([0-9]{1,9})", typed.strip())
    # A stat's own name may end like that.
    if stated is None or compiled.names.index["stats"].get(typed):
        return typed, None
    return stated[1], int(stated[2])


def _is_training_tag(compiled: CompiledRules, tag: str) -> bool:
    indexes = compiled.names.index
    return tag in compiled.trainers or tag in indexes["stats"].by_fold or tag in indexes["skills"].by_fold


def _prefixed_meaning(compiled: CompiledRules, name: str) -> Quantity | None:
    indexes = compiled.names.index
    prefix, _, rest = name.partition(".")
    head, _, tail = rest.partition(".")
    if prefix in ("class", "own") and rest in compiled.class_values:
        return Quantity("class" if prefix == "class" else "own", rest)
    if prefix == "classlevel":
        class_id = indexes["classes"].get(rest)
        return Quantity("classlevel", class_id) if class_id else None
    if prefix == "has" and holders(compiled, rest):
        return Quantity("has", rest)
    if prefix == "trained" and rest:
        tag = rest.replace(".", "_")
        return Quantity("trained", tag) if _is_training_tag(compiled, tag) else None
    if prefix == "uses":
        ability = indexes["abilities"].by_fold.get(rest)
        return Quantity("uses", ability) if ability and compiled.abilities[ability].uses else None
    if prefix == "ability":
        ability = indexes["abilities"].by_fold.get(head)
        if ability and tail in compiled.abilities[ability].values:
            return Quantity("ability", tail, owner=ability)
    if prefix == "gear":
        items = compiled.items_in_slot(head)
        of_second = value_of_second(compiled, head, tail)
        value = tail if of_second is None else of_second
        if any(not value or value in compiled.items[item].values for item in items):
            return Quantity("gear", tail, owner=head)
    return None


def _meaning(compiled: CompiledRules, name: str) -> Quantity | None:
    stats = compiled.names.index["stats"].by_fold
    if name in stats:
        return Quantity("stat", stats[name])
    if name in compiled.knobs:
        return Quantity("knob", name)
    if name in BARE_NAMES:
        return BARE_NAMES[name]
    # This name is not reserved, since rulesets had stats of that name before the language did.
    if name == EXPERIENCE.kind:
        return EXPERIENCE
    stem, _, suffix = name.rpartition(".")
    if stem in stats and suffix in compiled.suffixes:
        groups = next(entry.group for key, entry in compiled.spec.suffixes.items() if fold(key) == suffix)
        if fold(compiled.stats[stats[stem]].entry.group) in map(fold, groups):
            return Quantity("suffix", suffix, owner=stats[stem])
    return _prefixed_meaning(compiled, name)


def reference(compiled: CompiledRules, name: str) -> Quantity | None:
    """The quantity that a folded name stands for. That of `own.x` or `trained` still lacks its class or stat."""
    try:
        return _MEANINGS[compiled.wiring][name]
    except KeyError:
        meaning = _meaning(compiled, name)
        _MEANINGS.setdefault(compiled.wiring, {})[name] = meaning
        return meaning


def needs_a_class(quantity: Quantity) -> bool:
    """Whether a reference means something only inside a class: `own.x`, or a bare `classlevel` or `classfirst`."""
    return quantity.kind == "own" or (quantity.kind in ("classlevel", "classfirst") and not quantity.name)


def in_context(quantity: Quantity, owner: str, stat: str) -> Quantity:
    """A reference, completed by the class and the stat for which its formula is worked out."""
    if quantity.kind == "own":
        return Quantity("own", quantity.name, owner)
    if quantity.name:
        return quantity
    if quantity.kind in ("classlevel", "classfirst"):
        return Quantity(quantity.kind, owner)
    return Quantity("trained", fold(stat)) if quantity.kind == "trained" else quantity


def is_local(compiled: CompiledRules, formula: BoundFormula, name: str) -> bool:
    """Whether a name is one of the formula's own, with or without a suffix."""
    if not formula.locals:
        return False
    stem, _, suffix = name.rpartition(".")
    return name in formula.locals or (stem in formula.locals and suffix in compiled.suffixes)


def is_pool_call(compiled: CompiledRules, call: Op) -> bool:
    """Whether a call is of a pool function. What a ruleset itself has under that name comes first."""
    return call.name in POOL_SIGNATURES and not (
        call.name in compiled.tables or call.name in compiled.functions
    )


def is_day_call(compiled: CompiledRules, call: Op) -> bool:
    """A ruleset's own `day` comes first. But no table takes keywords, so a call with them is still the built-in."""
    if call.name != DAY or DAY in compiled.functions:
        return False
    return DAY not in compiled.tables or any(call.words)


def lookup_for(compiled: CompiledRules, call: Op) -> Lookup | str:
    """The table column that `slots.first(caster)` or `slots(caster, 'first')` reads, or what is wrong."""
    name, column = call.name, ""
    if name not in compiled.tables:
        name, _, column = call.name.rpartition(".")
    if name not in compiled.tables:
        name = name or column
        fix = function_advice(name, [*compiled.tables, *compiled.functions, "using", "success", DAY])
        return f"There is no function or table `{name}`.{fix}"
    table = compiled.tables[name]
    args = call.args
    if len(args) == 2 and isinstance(args[1], Text) and not column:
        column = args[1].value
        args = args[:1]
    if not column and len(table.lookups) == 1:
        column = next(iter(table.lookups))
    columns = [table.names[key] for key in table.lookups]
    if len(args) != 1 or any(call.words) or not column:
        return f"Look a table up by one key and one column, as in `{name}.{columns[0]}(level)`."
    lookup = table.lookups.get(loose(column))
    return lookup or f"The table `{name}` has no column `{column}`.{suggest(column, columns)}"


def find_checked_stat(compiled: CompiledRules, typed: str, inputs: Iterable[str]) -> str:
    """The id of an action or stat. It is refused unless it has a check that takes these inputs."""
    stat = compiled.names.index["stats"].find(typed)
    if stat not in compiled.check_of:
        fix = suggest(stat, compiled.check_of) or " This ruleset has no `checks`."
        raise BuildError(f"No check is rolled with `{stat}`.{fix}")
    check = compiled.check_of[stat]
    known = [fold(name) for name in compiled.checks[check].inputs]
    for name in inputs:
        if fold(name) not in known:
            fix = suggest(name, known) or " It takes none."
            raise BuildError(f"The check `{check}` has no input `{name}`.{fix}")
    return stat
