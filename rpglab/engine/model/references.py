"""What each name and call in a formula refers to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rpglab.engine.model.compiled_rules import ENTITY_SECTIONS, CompiledRules
from rpglab.engine.model.records import BoundFormula, EntityId, Key
from rpglab.errors import BuildError, suggest
from rpglab.formula.functions import function_advice
from rpglab.formula.table import Lookup
from rpglab.formula.tree import Name, Op, Span, Text
from rpglab.text import fold, loose

_BARE = ("level", "classlevel", "classfirst", "classes", "mastered", "trained", "true", "false")
# Names of the language, and columns that DataFrames have beside the stats.
RESERVED = (*_BARE, "class", "own", "build", "first", "gained", "all_actions", "chosen")
_IN_CLASS_ONLY = (("classlevel",), ("classfirst",))


def holders(compiled: CompiledRules, name: str) -> list[EntityId]:
    """Everything that `has.<name>` may mean."""
    found = ((section, compiled.index[section].by_fold.get(name)) for section in ENTITY_SECTIONS)
    return [EntityId(section, identifier) for section, identifier in found if identifier]


def slot_items(compiled: CompiledRules, slot: str) -> list[str]:
    return [name for name, item in compiled.rules.items.items() if item.slot and fold(item.slot) == slot]


def _prefixed(compiled: CompiledRules, prefix: str, rest: str) -> Key | None:
    head, _, tail = rest.partition(".")
    if prefix in ("class", "own") and rest in compiled.class_values:
        return (prefix, rest)
    if prefix == "classlevel" and (name := compiled.index["classes"].get(rest)):
        return ("classlevel", name)
    if prefix == "has" and holders(compiled, rest):
        return ("has", rest)
    if prefix == "trained" and (tag := rest.replace(".", "_")):
        known = tag in compiled.trainers or tag in compiled.index["stats"].by_fold
        return (
            ("trained", tag)
            if known or any(tag in map(fold, o) for o in compiled.skill_options.values())
            else None
        )
    if prefix == "uses" and (name := compiled.index["abilities"].by_fold.get(rest)):
        return ("uses", name) if ("uses",) in compiled.formulas[EntityId("abilities", name)] else None
    if prefix == "ability" and (name := compiled.index["abilities"].by_fold.get(head)):
        return (
            ("ability", name, tail)
            if ("values", tail) in compiled.formulas[EntityId("abilities", name)]
            else None
        )
    if prefix == "gear" and (items := slot_items(compiled, head)):
        known = not tail or any(
            ("values", tail) in compiled.formulas[EntityId("items", item)] for item in items
        )
        return ("gear", head, tail) if known else None
    return None


def _resolve(compiled: CompiledRules, name: str) -> Key | None:
    stats = compiled.index["stats"].by_fold
    if name in stats:
        return ("stat", stats[name])
    if name in compiled.knobs:
        return ("knob", name)
    if name in _BARE:
        return (name,)
    stem, _, suffix = name.rpartition(".")
    if stem in stats and suffix in compiled.suffixes:
        groups = next(entry.group for key, entry in compiled.rules.suffixes.items() if fold(key) == suffix)
        if fold(compiled.stats[stats[stem]].group) in map(fold, groups):
            return ("suffix", stats[stem], suffix)
    return _prefixed(compiled, *name.partition(".")[::2])


def reference(compiled: CompiledRules, name: str) -> Key | None:
    if name not in compiled.references:
        compiled.references[name] = _resolve(compiled, name)
    return compiled.references[name]


def is_local(compiled: CompiledRules, site: BoundFormula, name: str) -> bool:
    stem, _, suffix = name.rpartition(".")
    return name in site.locals or (stem in site.locals and suffix in compiled.suffixes)


def lookup_for(compiled: CompiledRules, call: Op) -> Lookup | str:
    """The table column that `slots.first(caster)` or `slots(caster, 'first')` reads, or what is wrong."""
    name, column = (call.name, "") if call.name in compiled.tables else call.name.rpartition(".")[::2]
    if name not in compiled.tables:
        name = name or column
        fix = function_advice(name, [*compiled.tables, "using", "success"])
        return f"There is no function or table `{name}`.{fix}"
    table, args = compiled.tables[name], call.args
    if len(args) == 2 and isinstance(args[1], Text) and not column:
        column, args = args[1].value, args[:1]
    if not column and len(table.lookups) == 1:
        column = next(iter(table.lookups))
    columns = [table.names[key] for key in table.lookups]
    if len(args) != 1 or any(call.words) or not column:
        return f"Look a table up by one key and one column, as in `{name}.{columns[0]}(level)`."
    return (
        table.lookups.get(loose(column))
        or f"The table `{name}` has no column `{column}`.{suggest(column, columns)}"
    )


def _known_names(compiled: CompiledRules, site: BoundFormula) -> list[str]:
    names = [*site.locals, *compiled.stats, *compiled.rules.knobs, *_BARE]
    names += [
        f"{prefix}.{name}"
        for prefix in ("class", "own")[: 1 + site.in_class]
        for name in compiled.class_values
    ]
    names += [f"classlevel.{name}" for name in compiled.classes]
    names += [f"has.{name}" for section in ENTITY_SECTIONS for name in compiled.index[section].by_fold]
    names += [f"trained.{tag}" for tag in compiled.trainers]
    names += [f"uses.{name}" for name, ability in compiled.rules.abilities.items() if ability.uses]
    names += [f"gear.{item.slot}.{name}" for item in compiled.rules.items.values() for name in item.values]
    suffixed = (f"{stat}.{suffix}" for stat in compiled.stats for suffix in compiled.suffixes)
    return names + [name for name in suffixed if reference(compiled, fold(name))]


def _unknown(compiled: CompiledRules, site: BoundFormula, name: str) -> str:
    if name in compiled.class_values:
        return f"`{name}` is a class value. Write `{'own' if site.in_class else 'class'}.{name}`."
    prefix, dot, rest = name.partition(".")
    if (
        dot
        and site.path[:1] == ("goals",)
        and not site.locals
        and (prefix == "row" or prefix in compiled.tables)
    ):
        table = prefix if prefix in compiled.tables else next(iter(compiled.tables), "<name>")
        return f"`{name}` is a column of a table. Add `table: {table}` to the goal."
    if dot and prefix in ("class", "own"):
        fix = suggest(rest, compiled.class_values) or " Give one to a class under `values`."
        return f"No class has a value `{rest}`.{fix}"
    known = _known_names(compiled, site)
    if dot and (alike := [other.partition(".")[2] for other in known if other.startswith(f"{prefix}.")]):
        return f"`{name}` is not known: there is no `{rest}` under `{prefix}`.{suggest(rest, alike)}"
    return f"`{name}` is not a stat, a knob or any other known name.{suggest(name, known)}"


def _success_fault(compiled: CompiledRules, site: BoundFormula, call: Op) -> str | None:
    action = call.args[0] if call.args and not call.words[0] and all(call.words[1:]) else None
    if isinstance(action, Name) and action.id in site.locals:
        return None
    if not isinstance(action, Text):
        return "Write it as `success('action', difficulty=12)`: an action in quotes, then inputs by name."
    try:
        check_inputs(compiled, action.value, call.words[1:])
    except BuildError as problem:
        return str(problem)
    return None


def check_inputs(compiled: CompiledRules, typed: str, inputs: Iterable[str]) -> str:
    """The id of an action or stat, if it has a check that takes these inputs."""
    stat = compiled.index["stats"].find(typed)
    if stat not in compiled.check_of:
        fix = suggest(stat, compiled.check_of) or " This ruleset has no `checks`."
        raise BuildError(f"No check is rolled with `{stat}`.{fix}")
    known = [fold(name) for name in compiled.checks[compiled.check_of[stat]].inputs]
    for name in inputs:
        if fold(name) not in known:
            fix = suggest(name, known) or " It takes none."
            raise BuildError(f"The check `{compiled.check_of[stat]}` has no input `{name}`.{fix}")
    return stat


def _call_fault(compiled: CompiledRules, site: BoundFormula, call: Op) -> str | None:
    if {call.name, call.name.rpartition(".")[0]} & (
        set(map(fold, compiled.rules.tables)) - set(compiled.tables)
    ):
        return None  # The table's own fault is reported.
    if call.name == "success":
        return _success_fault(compiled, site, call)
    if call.name != "using":
        return found if isinstance(found := lookup_for(compiled, call), str) else None
    words = [arg.value for arg in call.args[:-1] if isinstance(arg, Text)]
    if not words or len(words) < len(call.args) - 1:
        return "Write it as `using('rage', dpr)`: abilities or tags in quotes, then a formula."
    missing = next((word for word in words if not compiled.abilities_called(word)), None)
    return None if missing is None else compiled.index["abilities"].complaint(missing)


def faults(compiled: CompiledRules, site: BoundFormula) -> Iterator[tuple[str, Span, str]]:
    """Each name in the formula that means nothing where it stands, with its place and what is wrong."""
    for name in site.formula.names:
        if site.locals and is_local(compiled, site, name.id):
            continue
        key = reference(compiled, name.id)
        if key is None:
            yield name.id, name.span, _unknown(compiled, site, name.id)
        elif not site.in_class and (key in _IN_CLASS_ONLY or key[0] == "own"):
            instead = f"class.{key[1]}" if key[0] == "own" else "classlevel.<class>"
            yield (
                name.id,
                name.span,
                f"`{name.id}` means something only inside a class. Here, write `{instead}`.",
            )
        elif key == ("trained",) and not (site.feeds and site.feeds[0] in ("stat", "check")):
            yield (
                name.id,
                name.span,
                "`trained` alone belongs in a stat or a check. Here, write `trained.<stat>`.",
            )
    for call in site.formula.calls:
        if call.name not in site.calls and (fault := _call_fault(compiled, site, call)):
            yield call.name, call.span, fault


def checked(compiled: CompiledRules, site: BoundFormula) -> list[str]:
    """The site's faults as located messages. A lenient ruleset warns of each name once instead, but not in a goal."""
    problems = []
    for name, span, fault in faults(compiled, site):
        if lenient := compiled.settings.lenient and site.path[:1] != ("goals",):
            fault += " It counts as 0."
        message = compiled.document.located(site.path, site.formula.pointed(span, fault))
        if lenient:
            compiled.warn_once(("unknown", name), message)
        else:
            problems.append(message)
    return problems
