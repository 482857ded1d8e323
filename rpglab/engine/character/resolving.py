"""From a character's choices as typed to a plan. An unknown name is refused here; a broken rule is not."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from rpglab.engine.compiler.context import Compiler
from rpglab.engine.evaluation.evaluator import Frame
from rpglab.engine.evaluation.results import numbers
from rpglab.engine.evaluation.rows import Rows
from rpglab.engine.model.ad_hoc import typed_site
from rpglab.engine.model.class_paths import TypedPath, classes_text, read_path
from rpglab.engine.model.compiled_rules import Book
from rpglab.engine.model.records import CHARACTER, Rule, Site, Source
from rpglab.engine.model.references import checked
from rpglab.engine.model.resolved_build import Holding, Plan
from rpglab.errors import BuildError, listed, suggest
from rpglab.formula.functions import plain
from rpglab.schema.models.entities import Character, Gear
from rpglab.schema.models.fields import read_number
from rpglab.schema.models.ruleset import MAX_LEVEL
from rpglab.text import loose


def frame_at(book: Book, plan: Plan, levels: Sequence[int] | None = None) -> Frame:
    return Frame(book, Rows.along([(plan, [plan.level] if levels is None else levels)]))


def _levels(book: Book, typed: TypedPath, level: int | None) -> tuple[list[str], int]:
    path: list[str] = []
    for place, (name, levels) in enumerate(typed.steps, 1):
        if levels is None and len(typed.steps) == 1:
            levels = min(level, book.cap(name) or level) if level else book.top_level(name)
        elif levels is None and level and place == len(typed.steps) and level > len(path):
            levels = level - len(path)
        elif levels is None:
            raise BuildError(f"Say how many levels `{name}` takes, as in `{name} 2`.")
        path += [name] * levels
    spelt = len(path) + typed.waiting
    if level and (level < len(path) or (typed.waiting and level != spelt)):
        raise BuildError(
            f"The path has {spelt} levels, and `level` is {level}. Leave `level` out; "
            f"to look at an earlier level, use `sheet(level={min(level, spelt)})`."
        )
    if (level or spelt) > MAX_LEVEL:
        raise BuildError(f"The level is {level or spelt}, and the limit is {MAX_LEVEL:,}.")
    return path, level or max(spelt, book.rules.class_rules.start.level)


def with_start(book: Book, path: Sequence[str]) -> list[str]:
    """The path, with a level of each of its first classes moved to the front if its start has too few."""
    start = book.rules.class_rules.start
    if len(set(path[: start.level])) >= start.min_classes:
        return list(path)
    front, rest = list(dict.fromkeys(path))[: start.min_classes], list(path)
    for name in front:
        rest.remove(name)
    return front + rest


def default_subclasses(book: Book, classes: Iterable[str]) -> dict[str, str]:
    return {name: subclass for name in classes if (subclass := book.default_subclass(name))}


def own_stats(book: Book, stats: Mapping[str, str]) -> dict[str, Site]:
    sites: dict[str, Site] = {}
    for typed, text in stats.items():
        if (stat := book.index["stats"].find(typed)) in sites:
            raise BuildError(f"`{stat}` is given twice in `stats`. Keep one.")
        sites[stat] = typed_site(book, text, ("build", "stats", stat), ("stat", stat))
    return sites


def _own_modifiers(book: Book, character: Character) -> tuple[tuple[str, Rule], ...]:
    compiler = Compiler(book)
    rules = tuple(compiler.rules_of(character.modifiers, ("build", "modifiers"), CHARACTER))
    if problems := compiler.problems + [
        problem for site in compiler.sites for problem in checked(book, site)
    ]:
        raise BuildError(listed(problems))
    return rules


def card(book: Book, typed: str) -> str:
    """A card's id, with the action that it names if it takes one: `experienced:shooting`."""
    cards = book.index["traits"]
    name, _, choice = (typed, "", "") if cards.get(typed) else typed.partition(":")
    name = cards.find(name)
    if name in book.cards_with_choice and not choice.strip():
        example = next(iter(book.rules.actions), "action")
        raise BuildError(f"The card `{name}` needs an action. Name it, as in `{name}:{example}`.")
    if choice and name not in book.cards_with_choice:
        raise BuildError(f"The card `{name}` names no action. Write `{name}` alone.")
    return f"{name}:{book.index['actions'].find(choice)}" if choice else name


def card_id(book: Book, taken: str) -> str:
    return taken if taken in book.rules.traits else taken.rpartition(":")[0]


def budget_points(book: Book, typed: str | None) -> float | None:
    budgets = book.rules.budgets
    if typed is None and (typed := book.settings.budget) is None:
        return next((points for name, points in budgets.items() if loose(name) == "standard"), None)
    points = next((points for name, points in budgets.items() if loose(name) == loose(typed)), None)
    if points is None and (points := read_number(typed)) is None:
        raise BuildError(f"There is no budget `{typed}`. Give a number or a name.{suggest(typed, budgets)}")
    return points


def _brought(book: Book, sources: Iterable[Source]) -> Iterator[tuple[Source, Gear]]:
    for source in sources:
        for gear, when in book.gear.get(source, ()):
            if not when or numbers(frame_at(book, Plan()), partial(Frame.test, site=when), gear.name):
                yield source, gear


def slot_size(book: Book, slot: str | None) -> int | None:
    return next(
        (size for name, size in book.settings.slots.items() if loose(name) == loose(slot or "")), None
    )


def starting_gear(book: Book, classes: Iterable[str], cards: Iterable[str]) -> tuple[Gear, ...]:
    """What is brought. An item that another class or card brought first, or whose slot is full, is carried instead."""
    sources = [Source("classes", name) for name in classes] + [
        Source("traits", card_id(book, c)) for c in cards
    ]
    filled: Counter[str] = Counter()
    kit: list[Gear] = []
    wearer: dict[str, Source] = {}
    for source, gear in _brought(book, sources):
        slot = loose(book.rules.items[gear.name].slot or "")
        room = (slot_size(book, slot) or gear.count + filled[slot]) - filled[slot]
        worn = min(gear.count, room) * (gear.equipped and wearer.setdefault(gear.name, source) == source)
        filled[slot] += worn
        amounts = ((True, worn), (False, gear.count - worn))
        kit += [Gear(name=gear.name, equipped=equipped, count=count) for equipped, count in amounts if count]
    return tuple(kit)


def wearable_from(book: Book, plan: Plan, item: str) -> int | None:
    """The level from which a plan has a class that may equip an item; 0 if anyone may, and None if it never has."""
    typed, index = book.rules.items[item].classes, book.index["classes"]
    names = [name for name in map(index.get, typed) if name in (*plan.path, *plan.subclasses.values())]
    levels = (plan.level_of(book.root(name), book.class_entry(name).at_level) for name in names if name)
    return min(filter(None, levels), default=None) if typed else 0


def with_holdings(book: Book, plan: Plan, character: Character) -> Plan:
    """The plan with its gear, and with all that it holds besides classes and picks."""
    index = book.index
    if character.gear is None:
        gear = starting_gear(book, dict.fromkeys(plan.path[: book.rules.class_rules.start.level]), plan.cards)
    else:
        gear = tuple(
            g.model_copy(update={"name": index["items"].find(g.name), "when": None}) for g in character.gear
        )
    cards = (*plan.cards, *(card(book, name) for name in character.later_traits))
    origins = {"peoples": character.people, "estates": character.estate}
    holdings = [
        *(Holding(Source(section, index[section].find(name))) for section, name in origins.items() if name),
        *(Holding(Source("traits", card_id(book, taken))) for taken in cards),
        *(Holding(Source("traits", taken)) for taken in cards if taken not in book.rules.traits),
        *(
            Holding(Source("items", g.name), g.count, wearable_from(book, plan, g.name) or 0)
            for g in gear
            if g.equipped
        ),
        *(Holding(Source("abilities", index["abilities"].find(name))) for name in character.abilities),
        *(
            Holding(Source("conditions", index["conditions"].find(c)), n)
            for c, n in character.conditions.items()
        ),
    ]
    return replace(plan, gear=gear, holdings=tuple(holding for holding in holdings if holding.times))


def pool_named(book: Book, typed: str) -> str:
    """A pool, or the stat that binds health."""
    pools = [name for name, stat in book.stats.items() if stat.pool or stat.binds == "health"]
    if (stat := book.index["stats"].find(typed)) not in pools:
        raise BuildError(f"`{stat}` is not a pool. Give it `pool: true`.{suggest(stat, pools)}")
    return stat


def _improved(book: Book, typed: Sequence[str]) -> tuple[str, ...]:
    order = tuple(dict.fromkeys(book.index["stats"].find(name) for name in typed))
    if order and not book.rules.class_rules.improvements:
        raise BuildError("This game has no `class_rules.improvements` to spend. Use `bonuses=` instead.")
    for stat in order:
        if stat not in book.improvable:
            raise BuildError(f"Improvements cannot be spent on `{stat}`.{suggest(stat, book.improvable)}")
    return order


def description(book: Book, plan: Plan) -> str:
    """`Fighter 3, Wizard 2`; or, with no class, the cards or the level."""
    if plan.path:
        named = {
            name: sub for name, sub in plan.named_subclasses.items() if sub != book.default_subclass(name)
        }
        return classes_text(book, plan.classes(), named, plan.level - len(plan.path))
    if book.classes or not book.rules.traits:
        return f"Level {plan.level}, no class"
    return ", ".join(card_name(book, taken) for taken in plan.cards) or "No cards"


def card_name(book: Book, taken: str) -> str:
    name = card_id(book, taken)
    choice = f" ({book.name('stats', taken[len(name) + 1 :])})" if name != taken else ""
    return book.name("traits", name) + choice


def planned(book: Book, character: Character) -> Plan:
    """The plan, still without its picks and skills."""
    typed = read_path(book, character.path)
    path, level = _levels(book, typed, character.level)
    stats = book.index["stats"]
    cards = tuple(card(book, name) for name in character.traits)
    plan = Plan(
        is_named=bool(character.name),
        level=level,
        path=tuple(with_start(book, path)),
        subclasses=default_subclasses(book, dict.fromkeys(path)) | typed.subclasses,
        named_subclasses=typed.subclasses,
        stats=own_stats(book, character.stats),
        modifiers=_own_modifiers(book, character) if character.modifiers else (),
        bonuses=tuple(
            bonus.model_copy(update={"stat": stats.find(bonus.stat)}) for bonus in character.bonuses
        ),
        improve=_improved(book, character.improve),
        cards=cards,
        points=plain(sum(book.rules.traits[card_id(book, taken)].cost for taken in cards)),
        budget=budget_points(book, character.budget),
        seed=character.seed,
        experience=character.experience and plain(character.experience),
        spent={pool_named(book, pool): plain(amount) for pool, amount in character.spent.items()},
    )
    plan = with_holdings(book, plan, character)
    return replace(plan, name=book.translated(character.name) or description(book, plan))
