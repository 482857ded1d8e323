"""From a character's choices as typed to a plan. An unknown name is refused here; a broken rule is not."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from rpglab.engine.compiler.context import Compiler
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.results import numbers
from rpglab.engine.evaluation.rows import Rows
from rpglab.engine.model.ad_hoc import ad_hoc_formula
from rpglab.engine.model.class_paths import TypedPath, classes_text, read_path
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.records import CHARACTER, BoundFormula, CompiledModifier, EntityId
from rpglab.engine.model.references import checked
from rpglab.engine.model.resolved_build import Holding, ResolvedBuild
from rpglab.errors import BuildError, listed, suggest
from rpglab.formula.functions import plain
from rpglab.schema.models.entities import Character, Gear
from rpglab.schema.models.fields import read_number
from rpglab.schema.models.ruleset import MAX_LEVEL
from rpglab.text import loose


def evaluator_at(
    compiled: CompiledRules, resolved: ResolvedBuild, levels: Sequence[int] | None = None
) -> Evaluator:
    return Evaluator(compiled, Rows.along([(resolved, [resolved.level] if levels is None else levels)]))


def _levels(compiled: CompiledRules, typed: TypedPath, level: int | None) -> tuple[list[str], int]:
    path: list[str] = []
    for place, (name, levels) in enumerate(typed.steps, 1):
        if levels is None and len(typed.steps) == 1:
            levels = min(level, compiled.cap(name) or level) if level else compiled.top_level(name)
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
    return path, level or max(spelt, compiled.rules.class_rules.start.level)


def with_start(compiled: CompiledRules, path: Sequence[str]) -> list[str]:
    """The path, with a level of each of its first classes moved to the front if its start has too few."""
    start = compiled.rules.class_rules.start
    if len(set(path[: start.level])) >= start.min_classes:
        return list(path)
    front, rest = list(dict.fromkeys(path))[: start.min_classes], list(path)
    for name in front:
        rest.remove(name)
    return front + rest


def default_subclasses(compiled: CompiledRules, classes: Iterable[str]) -> dict[str, str]:
    return {name: subclass for name in classes if (subclass := compiled.default_subclass(name))}


def own_stats(compiled: CompiledRules, stats: Mapping[str, str]) -> dict[str, BoundFormula]:
    sites: dict[str, BoundFormula] = {}
    for typed, text in stats.items():
        if (stat := compiled.index["stats"].find(typed)) in sites:
            raise BuildError(f"`{stat}` is given twice in `stats`. Keep one.")
        sites[stat] = ad_hoc_formula(compiled, text, ("build", "stats", stat), ("stat", stat))
    return sites


def _own_modifiers(compiled: CompiledRules, character: Character) -> tuple[tuple[str, CompiledModifier], ...]:
    compiler = Compiler(compiled)
    rules = tuple(compiler.rules_of(character.modifiers, ("build", "modifiers"), CHARACTER))
    if problems := compiler.problems + [
        problem for site in compiler.sites for problem in checked(compiled, site)
    ]:
        raise BuildError(listed(problems))
    return rules


def card(compiled: CompiledRules, typed: str) -> str:
    """A card's id, with the action that it names if it takes one: `experienced:shooting`."""
    cards = compiled.index["traits"]
    name, _, choice = (typed, "", "") if cards.get(typed) else typed.partition(":")
    name = cards.find(name)
    if name in compiled.cards_with_choice and not choice.strip():
        example = next(iter(compiled.rules.actions), "action")
        raise BuildError(f"The card `{name}` needs an action. Name it, as in `{name}:{example}`.")
    if choice and name not in compiled.cards_with_choice:
        raise BuildError(f"The card `{name}` names no action. Write `{name}` alone.")
    return f"{name}:{compiled.index['actions'].find(choice)}" if choice else name


def card_id(compiled: CompiledRules, taken: str) -> str:
    return taken if taken in compiled.rules.traits else taken.rpartition(":")[0]


def budget_points(compiled: CompiledRules, typed: str | None) -> float | None:
    budgets = compiled.rules.budgets
    if typed is None and (typed := compiled.settings.budget) is None:
        return next((points for name, points in budgets.items() if loose(name) == "standard"), None)
    points = next((points for name, points in budgets.items() if loose(name) == loose(typed)), None)
    if points is None and (points := read_number(typed)) is None:
        raise BuildError(f"There is no budget `{typed}`. Give a number or a name.{suggest(typed, budgets)}")
    return points


def _brought(compiled: CompiledRules, sources: Iterable[EntityId]) -> Iterator[tuple[EntityId, Gear]]:
    for source in sources:
        for gear, when in compiled.gear.get(source, ()):
            if not when or numbers(
                evaluator_at(compiled, ResolvedBuild()), partial(Evaluator.test, site=when), gear.name
            ):
                yield source, gear


def slot_size(compiled: CompiledRules, slot: str | None) -> int | None:
    return next(
        (size for name, size in compiled.settings.slots.items() if loose(name) == loose(slot or "")), None
    )


def starting_gear(compiled: CompiledRules, classes: Iterable[str], cards: Iterable[str]) -> tuple[Gear, ...]:
    """What is brought. An item that another class or card brought first, or whose slot is full, is carried instead."""
    sources = [EntityId("classes", name) for name in classes] + [
        EntityId("traits", card_id(compiled, c)) for c in cards
    ]
    filled: Counter[str] = Counter()
    kit: list[Gear] = []
    wearer: dict[str, EntityId] = {}
    for source, gear in _brought(compiled, sources):
        slot = loose(compiled.rules.items[gear.name].slot or "")
        room = (slot_size(compiled, slot) or gear.count + filled[slot]) - filled[slot]
        worn = min(gear.count, room) * (gear.equipped and wearer.setdefault(gear.name, source) == source)
        filled[slot] += worn
        amounts = ((True, worn), (False, gear.count - worn))
        kit += [Gear(name=gear.name, equipped=equipped, count=count) for equipped, count in amounts if count]
    return tuple(kit)


def wearable_from(compiled: CompiledRules, resolved: ResolvedBuild, item: str) -> int | None:
    """The level from which a plan has a class that may equip an item; 0 if anyone may, and None if it never has."""
    typed, index = compiled.rules.items[item].classes, compiled.index["classes"]
    names = [
        name for name in map(index.get, typed) if name in (*resolved.path, *resolved.subclasses.values())
    ]
    levels = (
        resolved.level_of(compiled.root(name), compiled.class_entry(name).at_level) for name in names if name
    )
    return min(filter(None, levels), default=None) if typed else 0


def with_holdings(compiled: CompiledRules, resolved: ResolvedBuild, character: Character) -> ResolvedBuild:
    """The plan with its gear, and with all that it holds besides classes and picks."""
    index = compiled.index
    if character.gear is None:
        gear = starting_gear(
            compiled, dict.fromkeys(resolved.path[: compiled.rules.class_rules.start.level]), resolved.cards
        )
    else:
        gear = tuple(
            g.model_copy(update={"name": index["items"].find(g.name), "when": None}) for g in character.gear
        )
    cards = (*resolved.cards, *(card(compiled, name) for name in character.later_traits))
    origins = {"peoples": character.people, "estates": character.estate}
    holdings = [
        *(Holding(EntityId(section, index[section].find(name))) for section, name in origins.items() if name),
        *(Holding(EntityId("traits", card_id(compiled, taken))) for taken in cards),
        *(Holding(EntityId("traits", taken)) for taken in cards if taken not in compiled.rules.traits),
        *(
            Holding(EntityId("items", g.name), g.count, wearable_from(compiled, resolved, g.name) or 0)
            for g in gear
            if g.equipped
        ),
        *(Holding(EntityId("abilities", index["abilities"].find(name))) for name in character.abilities),
        *(
            Holding(EntityId("conditions", index["conditions"].find(c)), n)
            for c, n in character.conditions.items()
        ),
    ]
    return replace(resolved, gear=gear, holdings=tuple(holding for holding in holdings if holding.times))


def pool_named(compiled: CompiledRules, typed: str) -> str:
    """A pool, or the stat that binds health."""
    pools = [name for name, stat in compiled.stats.items() if stat.pool or stat.binds == "health"]
    if (stat := compiled.index["stats"].find(typed)) not in pools:
        raise BuildError(f"`{stat}` is not a pool. Give it `pool: true`.{suggest(stat, pools)}")
    return stat


def _improved(compiled: CompiledRules, typed: Sequence[str]) -> tuple[str, ...]:
    order = tuple(dict.fromkeys(compiled.index["stats"].find(name) for name in typed))
    if order and not compiled.rules.class_rules.improvements:
        raise BuildError("This game has no `class_rules.improvements` to spend. Use `bonuses=` instead.")
    for stat in order:
        if stat not in compiled.improvable:
            raise BuildError(f"Improvements cannot be spent on `{stat}`.{suggest(stat, compiled.improvable)}")
    return order


def description(compiled: CompiledRules, resolved: ResolvedBuild) -> str:
    """`Fighter 3, Wizard 2`; or, with no class, the cards or the level."""
    if resolved.path:
        named = {
            name: sub
            for name, sub in resolved.named_subclasses.items()
            if sub != compiled.default_subclass(name)
        }
        return classes_text(compiled, resolved.classes(), named, resolved.level - len(resolved.path))
    if compiled.classes or not compiled.rules.traits:
        return f"Level {resolved.level}, no class"
    return ", ".join(card_name(compiled, taken) for taken in resolved.cards) or "No cards"


def card_name(compiled: CompiledRules, taken: str) -> str:
    name = card_id(compiled, taken)
    choice = f" ({compiled.name('stats', taken[len(name) + 1 :])})" if name != taken else ""
    return compiled.name("traits", name) + choice


def planned(compiled: CompiledRules, character: Character) -> ResolvedBuild:
    """The plan, still without its picks and skills."""
    typed = read_path(compiled, character.path)
    path, level = _levels(compiled, typed, character.level)
    stats = compiled.index["stats"]
    cards = tuple(card(compiled, name) for name in character.traits)
    resolved = ResolvedBuild(
        is_named=bool(character.name),
        level=level,
        path=tuple(with_start(compiled, path)),
        subclasses=default_subclasses(compiled, dict.fromkeys(path)) | typed.subclasses,
        named_subclasses=typed.subclasses,
        stats=own_stats(compiled, character.stats),
        modifiers=_own_modifiers(compiled, character) if character.modifiers else (),
        bonuses=tuple(
            bonus.model_copy(update={"stat": stats.find(bonus.stat)}) for bonus in character.bonuses
        ),
        improve=_improved(compiled, character.improve),
        cards=cards,
        points=plain(sum(compiled.rules.traits[card_id(compiled, taken)].cost for taken in cards)),
        budget=budget_points(compiled, character.budget),
        seed=character.seed,
        experience=character.experience and plain(character.experience),
        spent={pool_named(compiled, pool): plain(amount) for pool, amount in character.spent.items()},
    )
    resolved = with_holdings(compiled, resolved, character)
    return replace(resolved, name=compiled.translated(character.name) or description(compiled, resolved))
