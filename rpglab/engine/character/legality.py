"""Which rules a plan breaks, each as a sentence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import NamedTuple

from rpglab.engine.character.gates import need, passes, scores_to_pass
from rpglab.engine.character.resolving import (
    card_id,
    card_name,
    evaluator_at,
    own_stats,
    slot_size,
    wearable_from,
)
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.results import number, numbers, stat_query
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.records import EntityId
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.formula.functions import order
from rpglab.schema.models.fields import read_number
from rpglab.text import counted, joined, loose, number_text


class Problem(NamedTuple):
    text: str
    # Own scores that might mend it.
    scores: Mapping[str, float] = {}


def gate_problem(evaluator: Evaluator, source: EntityId, field: str, action: str) -> Iterator[Problem]:
    gate = evaluator.compiled.formulas[source].get((field,))
    if gate and not passes(evaluator, gate):
        resolved = evaluator.rows.plans[0]
        may_differ = (
            resolved.bonuses or resolved.improve or any(name.id == "level" for name in gate.formula.names)
        )
        when = "before that level " if may_differ and source.section == "classes" else ""
        yield Problem(
            f"{action} {need(evaluator, gate, when)}.", scores_to_pass(evaluator, gate.formula.tree)
        )


def plural(compiled: CompiledRules) -> str:
    word = compiled.rules.class_rules.word
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


def barred_people(compiled: CompiledRules, resolved: ResolvedBuild, name: str) -> str | None:
    """Why the character's people may not take a class, if it may not."""
    peoples = compiled.index["peoples"]
    allowed = [found for typed in compiled.class_entry(name).peoples if (found := peoples.get(typed))]
    for people in resolved.held("peoples"):
        if allowed and people not in allowed:
            others = joined(map(peoples.display, allowed), "or")
            return f"{compiled.name('classes', name)} is not open to {peoples.display(people)}, only to {others}."
    return None


def _entry_problems(
    compiled: CompiledRules, resolved: ResolvedBuild, before: Evaluator, name: str
) -> Iterator[Problem]:
    """Whether the character may have a class or subclass at all."""
    if barred := barred_people(compiled, resolved, name):
        yield Problem(barred)
    yield from gate_problem(
        before, EntityId("classes", name), "requires", f"Taking {compiled.name('classes', name)}"
    )


def _limit_problems(compiled: CompiledRules, held: Mapping[str, int], name: str, level: int) -> Iterator[str]:
    rules, multi, shown = compiled.rules.class_rules, compiled.multi, compiled.name("classes", name)
    names = joined(compiled.name("classes", other) for other in held)
    if rules.multi is None:
        yield f"This game allows one {rules.word}, so {shown} cannot be taken beside {names}."
    elif multi.max_classes and len(held) >= multi.max_classes:
        limit = counted(multi.max_classes, rules.word, plural(compiled))
        yield f"A character holds at most {limit}, so {shown} cannot be taken beside {names}."
    unmastered = [
        compiled.name("classes", k) for k, levels in held.items() if not compiled.is_mastered(k, levels)
    ]
    if multi.max_open and len(unmastered) >= multi.max_open and compiled.cap(name) != 1:
        limit = counted(multi.max_open, f"unmastered {rules.word}", f"unmastered {plural(compiled)}")
        yield f"A character holds at most {limit}. Master {joined(unmastered, 'or')} before taking {shown}."
    if level <= rules.start.level and rules.start.max_classes and len(held) >= rules.start.max_classes:
        limit = counted(rules.start.max_classes, rules.word, plural(compiled))
        yield f"A character starts in at most {limit}. Take {shown} after level {rules.start.level}."


def step_problems(
    compiled: CompiledRules, resolved: ResolvedBuild, held: Mapping[str, int], name: str
) -> Iterator[Problem]:
    """What stands against putting the next level into a class, after the plan's first levels gave `held`."""
    level, shown, word = (
        sum(held.values()) + 1,
        compiled.name("classes", name),
        compiled.rules.class_rules.word,
    )
    start = compiled.rules.class_rules.start
    if held.get(name) == compiled.cap(name) is not None:
        yield Problem(f"{shown} is mastered at {compiled.cap(name)}, its cap, and takes no more levels.")
    if (
        level <= start.level
        and len({*held, name}) + start.level - level == start.min_classes - 1
        and name in held
    ):
        yield Problem(
            f"A character starts at level {start.level} in at least {start.min_classes} {plural(compiled)}. "
            "Add another."
        )
    subclass = resolved.subclasses.get(name)
    gains_subclass = subclass and compiled.class_entry(subclass).at_level == held.get(name, 0) + 1
    if name in held and not gains_subclass:
        return
    before = evaluator_at(compiled, resolved, [level - 1])
    if name not in held:
        if held:
            yield from map(Problem, _limit_problems(compiled, held, name, level))
        yield from _entry_problems(compiled, resolved, before, name)
        for other in held if compiled.rules.class_rules.multi else ():
            leaving = f"Leaving {compiled.name('classes', other)} for another {word}"
            yield from gate_problem(before, EntityId("classes", other), "multiclass", leaving)
        if held and compiled.rules.class_rules.multi:
            yield from gate_problem(
                before, EntityId("classes", name), "multiclass", f"Taking {shown} beside another {word}"
            )
    if subclass and gains_subclass:
        yield from _entry_problems(compiled, resolved, before, subclass)


def top_level(compiled: CompiledRules, resolved: ResolvedBuild) -> int:
    return compiled.top_level(
        resolved.path[0] if resolved.path and compiled.rules.class_rules.multi is None else None
    )


def _path_problems(compiled: CompiledRules, resolved: ResolvedBuild) -> Iterator[Problem]:
    rules, held = compiled.rules.class_rules, Counter[str]()
    if rules.required and not resolved.path and compiled.classes:
        yield Problem(f'This game requires a {rules.word}. Name one, as in `build("{compiled.classes[0]}")`.')
    if resolved.level < rules.start.level:
        yield Problem(f"Level {resolved.level}: Characters start at level {rules.start.level}.")
    if resolved.level > (top := top_level(compiled, resolved)):
        yield Problem(f"Level {top + 1}: The top level is {top}. Take fewer levels, or raise `max_level`.")
    for bonus in (bonus for bonus in resolved.bonuses if bonus.level > top):
        yield Problem(
            f"Level {bonus.level}: The top level is {top}, so this bonus would never come. Move it."
        )
    for level, name in enumerate(resolved.path, 1):
        yield from (
            p._replace(text=f"Level {level}: {p.text}") for p in step_problems(compiled, resolved, held, name)
        )
        held[name] += 1
    for name, subclass in resolved.named_subclasses.items():
        if held[name] < (needed := compiled.class_entry(subclass).at_level):
            shown = compiled.name("classes", name)
            yield Problem(
                f"Level {resolved.level_of(name, held[name])}: {compiled.name('classes', subclass)} is chosen "
                f"at {shown} level {needed}, and this is {shown} {held[name]}. Leave the subclass out, or take more levels."
            )


def _card_problems(compiled: CompiledRules, resolved: ResolvedBuild) -> Iterator[Problem]:
    held = Counter(resolved.held("traits"))
    for taken, times in held.items():
        if times > 1 and taken not in compiled.cards_with_choice:
            yield Problem(f"The card {card_name(compiled, taken)} is taken {times} times. Take it once.")
    for first, second in combinations(held, 2) if compiled.exclusions else ():
        if second in compiled.exclusions.get(first, ()):
            yield Problem(
                f"The cards {card_name(compiled, first)} and {card_name(compiled, second)} exclude each other. "
                "Drop one."
            )
    flaws = [
        card_name(compiled, taken)
        for taken in resolved.cards
        if compiled.rules.traits[card_id(compiled, taken)].cost < 0
    ]
    if (most := compiled.settings.max_flaws) is not None and len(flaws) > most:
        yield Problem(
            f"The limit is {counted(most, 'flaw')}, and this has {joined(flaws)}. Drop {len(flaws) - most}."
        )
    if resolved.budget is not None and order(spent := resolved.points, resolved.budget) > 0:
        costs = ", ".join(
            f"{card_name(compiled, c)} {number_text(compiled.rules.traits[card_id(compiled, c)].cost)}"
            for c in resolved.cards
        )
        enough = min(
            ((size, name) for name, size in compiled.rules.budgets.items() if size >= spent), default=None
        )
        larger = f'budget="{enough[1]}"' if enough else f"budget={number_text(spent)}"
        yield Problem(
            f"The cards cost {counted(spent, 'point')} ({costs}), which is {number_text(spent - resolved.budget)} over "
            f"the budget of {number_text(resolved.budget)}. Drop a card, take a flaw, or agree on `{larger}`."
        )


def _gear_problems(compiled: CompiledRules, resolved: ResolvedBuild) -> Iterator[Problem]:
    classes, slots = compiled.index["classes"], dict[str, list[str]]()
    for gear in (gear for gear in resolved.gear if gear.equipped):
        item, shown = compiled.rules.items[gear.name], compiled.name("items", gear.name)
        slots.setdefault(loose(item.slot or ""), []).extend([shown] * min(gear.count, 100))
        if wearable_from(compiled, resolved, gear.name) is None:
            allowed = (classes.display(classes.get(name) or name) for name in item.classes)
            yield Problem(f"Only {joined(allowed, 'or')} may equip {shown}. Take it off.")
    for slot, worn in slots.items():
        if (size := slot_size(compiled, slot)) and len(worn) > size:
            yield Problem(
                f"The slot `{slot}` holds {counted(size, 'item')}, and has {joined(worn)}. Take one off."
            )


def _pool_problems(compiled: CompiledRules, resolved: ResolvedBuild) -> Iterator[Problem]:
    for pool, spent in resolved.spent.items():
        if order(spent, most := number(evaluator_at(compiled, resolved), stat_query(compiled, pool))) > 0:
            yield Problem(
                f"{number_text(spent)} {compiled.name('stats', pool)} is spent, of only {number_text(most)}."
            )


def forbidder(evaluator: Evaluator, ability: str) -> str | None:
    """The name of something held, in the frame's one row, that rules an ability out."""
    sources = evaluator.compiled.forbidders.get(ability, ())
    held = (s for s in sources if numbers(evaluator, partial(Evaluator.holds, source=s), s.id))
    return next((evaluator.compiled.name(*source) for source in held), None)


def _requirement_problems(compiled: CompiledRules, resolved: ResolvedBuild) -> Iterator[Problem]:
    for holding in resolved.holdings:
        source = holding.source
        is_pick = source.section == "abilities" and holding.from_level
        if is_pick or not (("requires",) in compiled.formulas[source] or source.section == "abilities"):
            continue
        # A gate is met without the help of what it guards.
        without = evaluator_at(
            compiled, replace(resolved, holdings=tuple(h for h in resolved.holdings if h.source != source))
        )
        yield from gate_problem(without, source, "requires", compiled.name(*source))
        for needed in compiled.needs[source.id] if source.section == "abilities" else ():
            if not numbers(without, partial(Evaluator.get, key=("learned", needed)), needed):
                yield Problem(f"{compiled.name(*source)} needs {compiled.name('abilities', needed)} first.")
        if source.section == "abilities" and (who := forbidder(without, source.id)):
            yield Problem(f"{who} can never have {compiled.name(*source)}.")


def holding_problems(compiled: CompiledRules, resolved: ResolvedBuild) -> list[Problem]:
    """What is wrong with a plan, apart from its classes."""
    checks = (_card_problems, _gear_problems, _pool_problems, _requirement_problems)
    return [problem for check in checks for problem in check(compiled, resolved)]


def problems_of(compiled: CompiledRules, resolved: ResolvedBuild) -> list[Problem]:
    problems = (*_path_problems(compiled, resolved), *holding_problems(compiled, resolved))
    return list({problem.text: problem for problem in problems}.values())


def mending_scores(compiled: CompiledRules, resolved: ResolvedBuild, problems: list[Problem]) -> str | None:
    """The `stats=` with which no gate is left that scores could pass, if there is one."""
    scores = {stat: site.formula.text for stat, site in resolved.stats.items()}
    if not any(problem.scores for problem in problems):
        return None
    # One score may pass several gates, so the gates that leave no choice go first, and the rest are asked again.
    for _ in range(len(problems) + 1):
        if not (wanted := [problem for problem in problems if problem.scores]):
            entries = (
                f'"{stat}": {text if read_number(text) is not None else repr(text)}'
                for stat, text in scores.items()
            )
            return f"stats={{{', '.join(entries)}}}"
        chosen = min(wanted, key=lambda problem: " or " in problem.text)
        scores |= {stat: number_text(score) for stat, score in chosen.scores.items()}
        problems = problems_of(compiled, replace(resolved, stats=own_stats(compiled, scores)))
    return None
