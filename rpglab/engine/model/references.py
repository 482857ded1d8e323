"""What each name and call in a formula refers to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rpglab.engine.model.compiled_rules import ENTITY_SECTIONS, Book
from rpglab.engine.model.records import Key, Site, Source
from rpglab.errors import BuildError, suggest
from rpglab.formula.functions import function_advice
from rpglab.formula.table import Lookup
from rpglab.formula.tree import Name, Op, Span, Text
from rpglab.text import fold, loose

_BARE = ("level", "classlevel", "classfirst", "classes", "mastered", "trained", "true", "false")
# Names of the language, and columns that DataFrames have beside the stats.
RESERVED = (*_BARE, "class", "own", "build", "first", "gained", "all_actions", "chosen")
_IN_CLASS_ONLY = (("classlevel",), ("classfirst",))


def holders(book: Book, name: str) -> list[Source]:
    """Everything that `has.<name>` may mean."""
    found = ((section, book.index[section].by_fold.get(name)) for section in ENTITY_SECTIONS)
    return [Source(section, identifier) for section, identifier in found if identifier]


def slot_items(book: Book, slot: str) -> list[str]:
    return [name for name, item in book.rules.items.items() if item.slot and fold(item.slot) == slot]


def _prefixed(book: Book, prefix: str, rest: str) -> Key | None:
    head, _, tail = rest.partition(".")
    if prefix in ("class", "own") and rest in book.class_values:
        return (prefix, rest)
    if prefix == "classlevel" and (name := book.index["classes"].get(rest)):
        return ("classlevel", name)
    if prefix == "has" and holders(book, rest):
        return ("has", rest)
    if prefix == "trained" and (tag := rest.replace(".", "_")):
        known = tag in book.trainers or tag in book.index["stats"].by_fold
        return (
            ("trained", tag)
            if known or any(tag in map(fold, o) for o in book.skill_options.values())
            else None
        )
    if prefix == "uses" and (name := book.index["abilities"].by_fold.get(rest)):
        return ("uses", name) if ("uses",) in book.formulas[Source("abilities", name)] else None
    if prefix == "ability" and (name := book.index["abilities"].by_fold.get(head)):
        return (
            ("ability", name, tail) if ("values", tail) in book.formulas[Source("abilities", name)] else None
        )
    if prefix == "gear" and (items := slot_items(book, head)):
        known = not tail or any(("values", tail) in book.formulas[Source("items", item)] for item in items)
        return ("gear", head, tail) if known else None
    return None


def _resolve(book: Book, name: str) -> Key | None:
    stats = book.index["stats"].by_fold
    if name in stats:
        return ("stat", stats[name])
    if name in book.knobs:
        return ("knob", name)
    if name in _BARE:
        return (name,)
    stem, _, suffix = name.rpartition(".")
    if stem in stats and suffix in book.suffixes:
        groups = next(entry.group for key, entry in book.rules.suffixes.items() if fold(key) == suffix)
        if fold(book.stats[stats[stem]].group) in map(fold, groups):
            return ("suffix", stats[stem], suffix)
    return _prefixed(book, *name.partition(".")[::2])


def reference(book: Book, name: str) -> Key | None:
    if name not in book.references:
        book.references[name] = _resolve(book, name)
    return book.references[name]


def is_local(book: Book, site: Site, name: str) -> bool:
    stem, _, suffix = name.rpartition(".")
    return name in site.locals or (stem in site.locals and suffix in book.suffixes)


def lookup_for(book: Book, call: Op) -> Lookup | str:
    """The table column that `slots.first(caster)` or `slots(caster, 'first')` reads, or what is wrong."""
    name, column = (call.name, "") if call.name in book.tables else call.name.rpartition(".")[::2]
    if name not in book.tables:
        name = name or column
        fix = function_advice(name, [*book.tables, "using", "success"])
        return f"There is no function or table `{name}`.{fix}"
    table, args = book.tables[name], call.args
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


def _known_names(book: Book, site: Site) -> list[str]:
    names = [*site.locals, *book.stats, *book.rules.knobs, *_BARE]
    names += [
        f"{prefix}.{name}" for prefix in ("class", "own")[: 1 + site.in_class] for name in book.class_values
    ]
    names += [f"classlevel.{name}" for name in book.classes]
    names += [f"has.{name}" for section in ENTITY_SECTIONS for name in book.index[section].by_fold]
    names += [f"trained.{tag}" for tag in book.trainers]
    names += [f"uses.{name}" for name, ability in book.rules.abilities.items() if ability.uses]
    names += [f"gear.{item.slot}.{name}" for item in book.rules.items.values() for name in item.values]
    suffixed = (f"{stat}.{suffix}" for stat in book.stats for suffix in book.suffixes)
    return names + [name for name in suffixed if reference(book, fold(name))]


def _unknown(book: Book, site: Site, name: str) -> str:
    if name in book.class_values:
        return f"`{name}` is a class value. Write `{'own' if site.in_class else 'class'}.{name}`."
    prefix, dot, rest = name.partition(".")
    if dot and site.path[:1] == ("goals",) and not site.locals and (prefix == "row" or prefix in book.tables):
        table = prefix if prefix in book.tables else next(iter(book.tables), "<name>")
        return f"`{name}` is a column of a table. Add `table: {table}` to the goal."
    if dot and prefix in ("class", "own"):
        fix = suggest(rest, book.class_values) or " Give one to a class under `values`."
        return f"No class has a value `{rest}`.{fix}"
    known = _known_names(book, site)
    if dot and (alike := [other.partition(".")[2] for other in known if other.startswith(f"{prefix}.")]):
        return f"`{name}` is not known: there is no `{rest}` under `{prefix}`.{suggest(rest, alike)}"
    return f"`{name}` is not a stat, a knob or any other known name.{suggest(name, known)}"


def _success_fault(book: Book, site: Site, call: Op) -> str | None:
    action = call.args[0] if call.args and not call.words[0] and all(call.words[1:]) else None
    if isinstance(action, Name) and action.id in site.locals:
        return None
    if not isinstance(action, Text):
        return "Write it as `success('action', difficulty=12)`: an action in quotes, then inputs by name."
    try:
        check_inputs(book, action.value, call.words[1:])
    except BuildError as problem:
        return str(problem)
    return None


def check_inputs(book: Book, typed: str, inputs: Iterable[str]) -> str:
    """The id of an action or stat, if it has a check that takes these inputs."""
    stat = book.index["stats"].find(typed)
    if stat not in book.check_of:
        fix = suggest(stat, book.check_of) or " This ruleset has no `checks`."
        raise BuildError(f"No check is rolled with `{stat}`.{fix}")
    known = [fold(name) for name in book.checks[book.check_of[stat]].inputs]
    for name in inputs:
        if fold(name) not in known:
            fix = suggest(name, known) or " It takes none."
            raise BuildError(f"The check `{book.check_of[stat]}` has no input `{name}`.{fix}")
    return stat


def _call_fault(book: Book, site: Site, call: Op) -> str | None:
    if {call.name, call.name.rpartition(".")[0]} & (set(map(fold, book.rules.tables)) - set(book.tables)):
        return None  # The table's own fault is reported.
    if call.name == "success":
        return _success_fault(book, site, call)
    if call.name != "using":
        return found if isinstance(found := lookup_for(book, call), str) else None
    words = [arg.value for arg in call.args[:-1] if isinstance(arg, Text)]
    if not words or len(words) < len(call.args) - 1:
        return "Write it as `using('rage', dpr)`: abilities or tags in quotes, then a formula."
    missing = next((word for word in words if not book.abilities_called(word)), None)
    return None if missing is None else book.index["abilities"].complaint(missing)


def faults(book: Book, site: Site) -> Iterator[tuple[str, Span, str]]:
    """Each name in the formula that means nothing where it stands, with its place and what is wrong."""
    for name in site.formula.names:
        if site.locals and is_local(book, site, name.id):
            continue
        key = reference(book, name.id)
        if key is None:
            yield name.id, name.span, _unknown(book, site, name.id)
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
        if call.name not in site.calls and (fault := _call_fault(book, site, call)):
            yield call.name, call.span, fault


def checked(book: Book, site: Site) -> list[str]:
    """The site's faults as located messages. A lenient ruleset warns of each name once instead, but not in a goal."""
    problems = []
    for name, span, fault in faults(book, site):
        if lenient := book.settings.lenient and site.path[:1] != ("goals",):
            fault += " It counts as 0."
        message = book.document.located(site.path, site.formula.pointed(span, fault))
        if lenient:
            book.warn_once(("unknown", name), message)
        else:
            problems.append(message)
    return problems
