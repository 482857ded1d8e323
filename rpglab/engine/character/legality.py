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
    frame_at,
    own_stats,
    slot_size,
    wearable_from,
)
from rpglab.engine.evaluation.evaluator import Frame
from rpglab.engine.evaluation.results import number, numbers, stat_query
from rpglab.engine.model.compiled_rules import Book
from rpglab.engine.model.records import Source
from rpglab.engine.model.resolved_build import Plan
from rpglab.formula.functions import order
from rpglab.schema.models.fields import read_number
from rpglab.text import counted, joined, loose, number_text


class Problem(NamedTuple):
    text: str
    # Own scores that might mend it.
    scores: Mapping[str, float] = {}


def gate_problem(frame: Frame, source: Source, field: str, action: str) -> Iterator[Problem]:
    gate = frame.book.formulas[source].get((field,))
    if gate and not passes(frame, gate):
        plan = frame.rows.plans[0]
        may_differ = plan.bonuses or plan.improve or any(name.id == "level" for name in gate.formula.names)
        when = "before that level " if may_differ and source.section == "classes" else ""
        yield Problem(f"{action} {need(frame, gate, when)}.", scores_to_pass(frame, gate.formula.tree))


def plural(book: Book) -> str:
    word = book.rules.class_rules.word
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


def barred_people(book: Book, plan: Plan, name: str) -> str | None:
    """Why the character's people may not take a class, if it may not."""
    peoples = book.index["peoples"]
    allowed = [found for typed in book.class_entry(name).peoples if (found := peoples.get(typed))]
    for people in plan.held("peoples"):
        if allowed and people not in allowed:
            others = joined(map(peoples.display, allowed), "or")
            return f"{book.name('classes', name)} is not open to {peoples.display(people)}, only to {others}."
    return None


def _entry_problems(book: Book, plan: Plan, before: Frame, name: str) -> Iterator[Problem]:
    """Whether the character may have a class or subclass at all."""
    if barred := barred_people(book, plan, name):
        yield Problem(barred)
    yield from gate_problem(
        before, Source("classes", name), "requires", f"Taking {book.name('classes', name)}"
    )


def _limit_problems(book: Book, held: Mapping[str, int], name: str, level: int) -> Iterator[str]:
    rules, multi, shown = book.rules.class_rules, book.multi, book.name("classes", name)
    names = joined(book.name("classes", other) for other in held)
    if rules.multi is None:
        yield f"This game allows one {rules.word}, so {shown} cannot be taken beside {names}."
    elif multi.max_classes and len(held) >= multi.max_classes:
        limit = counted(multi.max_classes, rules.word, plural(book))
        yield f"A character holds at most {limit}, so {shown} cannot be taken beside {names}."
    unmastered = [book.name("classes", k) for k, levels in held.items() if not book.is_mastered(k, levels)]
    if multi.max_open and len(unmastered) >= multi.max_open and book.cap(name) != 1:
        limit = counted(multi.max_open, f"unmastered {rules.word}", f"unmastered {plural(book)}")
        yield f"A character holds at most {limit}. Master {joined(unmastered, 'or')} before taking {shown}."
    if level <= rules.start.level and rules.start.max_classes and len(held) >= rules.start.max_classes:
        limit = counted(rules.start.max_classes, rules.word, plural(book))
        yield f"A character starts in at most {limit}. Take {shown} after level {rules.start.level}."


def step_problems(book: Book, plan: Plan, held: Mapping[str, int], name: str) -> Iterator[Problem]:
    """What stands against putting the next level into a class, after the plan's first levels gave `held`."""
    level, shown, word = sum(held.values()) + 1, book.name("classes", name), book.rules.class_rules.word
    start = book.rules.class_rules.start
    if held.get(name) == book.cap(name) is not None:
        yield Problem(f"{shown} is mastered at {book.cap(name)}, its cap, and takes no more levels.")
    if (
        level <= start.level
        and len({*held, name}) + start.level - level == start.min_classes - 1
        and name in held
    ):
        yield Problem(
            f"A character starts at level {start.level} in at least {start.min_classes} {plural(book)}. Add another."
        )
    subclass = plan.subclasses.get(name)
    gains_subclass = subclass and book.class_entry(subclass).at_level == held.get(name, 0) + 1
    if name in held and not gains_subclass:
        return
    before = frame_at(book, plan, [level - 1])
    if name not in held:
        if held:
            yield from map(Problem, _limit_problems(book, held, name, level))
        yield from _entry_problems(book, plan, before, name)
        for other in held if book.rules.class_rules.multi else ():
            leaving = f"Leaving {book.name('classes', other)} for another {word}"
            yield from gate_problem(before, Source("classes", other), "multiclass", leaving)
        if held and book.rules.class_rules.multi:
            yield from gate_problem(
                before, Source("classes", name), "multiclass", f"Taking {shown} beside another {word}"
            )
    if subclass and gains_subclass:
        yield from _entry_problems(book, plan, before, subclass)


def top_level(book: Book, plan: Plan) -> int:
    return book.top_level(plan.path[0] if plan.path and book.rules.class_rules.multi is None else None)


def _path_problems(book: Book, plan: Plan) -> Iterator[Problem]:
    rules, held = book.rules.class_rules, Counter[str]()
    if rules.required and not plan.path and book.classes:
        yield Problem(f'This game requires a {rules.word}. Name one, as in `build("{book.classes[0]}")`.')
    if plan.level < rules.start.level:
        yield Problem(f"Level {plan.level}: Characters start at level {rules.start.level}.")
    if plan.level > (top := top_level(book, plan)):
        yield Problem(f"Level {top + 1}: The top level is {top}. Take fewer levels, or raise `max_level`.")
    for bonus in (bonus for bonus in plan.bonuses if bonus.level > top):
        yield Problem(
            f"Level {bonus.level}: The top level is {top}, so this bonus would never come. Move it."
        )
    for level, name in enumerate(plan.path, 1):
        yield from (
            p._replace(text=f"Level {level}: {p.text}") for p in step_problems(book, plan, held, name)
        )
        held[name] += 1
    for name, subclass in plan.named_subclasses.items():
        if held[name] < (needed := book.class_entry(subclass).at_level):
            shown = book.name("classes", name)
            yield Problem(
                f"Level {plan.level_of(name, held[name])}: {book.name('classes', subclass)} is chosen at {shown} "
                f"level {needed}, and this is {shown} {held[name]}. Leave the subclass out, or take more levels."
            )


def _card_problems(book: Book, plan: Plan) -> Iterator[Problem]:
    held = Counter(plan.held("traits"))
    for taken, times in held.items():
        if times > 1 and taken not in book.cards_with_choice:
            yield Problem(f"The card {card_name(book, taken)} is taken {times} times. Take it once.")
    for first, second in combinations(held, 2) if book.exclusions else ():
        if second in book.exclusions.get(first, ()):
            yield Problem(
                f"The cards {card_name(book, first)} and {card_name(book, second)} exclude each other. Drop one."
            )
    flaws = [
        card_name(book, taken) for taken in plan.cards if book.rules.traits[card_id(book, taken)].cost < 0
    ]
    if (most := book.settings.max_flaws) is not None and len(flaws) > most:
        yield Problem(
            f"The limit is {counted(most, 'flaw')}, and this has {joined(flaws)}. Drop {len(flaws) - most}."
        )
    if plan.budget is not None and order(spent := plan.points, plan.budget) > 0:
        costs = ", ".join(
            f"{card_name(book, c)} {number_text(book.rules.traits[card_id(book, c)].cost)}"
            for c in plan.cards
        )
        enough = min(
            ((size, name) for name, size in book.rules.budgets.items() if size >= spent), default=None
        )
        larger = f'budget="{enough[1]}"' if enough else f"budget={number_text(spent)}"
        yield Problem(
            f"The cards cost {counted(spent, 'point')} ({costs}), which is {number_text(spent - plan.budget)} over "
            f"the budget of {number_text(plan.budget)}. Drop a card, take a flaw, or agree on `{larger}`."
        )


def _gear_problems(book: Book, plan: Plan) -> Iterator[Problem]:
    classes, slots = book.index["classes"], dict[str, list[str]]()
    for gear in (gear for gear in plan.gear if gear.equipped):
        item, shown = book.rules.items[gear.name], book.name("items", gear.name)
        slots.setdefault(loose(item.slot or ""), []).extend([shown] * min(gear.count, 100))
        if wearable_from(book, plan, gear.name) is None:
            allowed = (classes.display(classes.get(name) or name) for name in item.classes)
            yield Problem(f"Only {joined(allowed, 'or')} may equip {shown}. Take it off.")
    for slot, worn in slots.items():
        if (size := slot_size(book, slot)) and len(worn) > size:
            yield Problem(
                f"The slot `{slot}` holds {counted(size, 'item')}, and has {joined(worn)}. Take one off."
            )


def _pool_problems(book: Book, plan: Plan) -> Iterator[Problem]:
    for pool, spent in plan.spent.items():
        if order(spent, most := number(frame_at(book, plan), stat_query(book, pool))) > 0:
            yield Problem(
                f"{number_text(spent)} {book.name('stats', pool)} is spent, of only {number_text(most)}."
            )


def forbidder(frame: Frame, ability: str) -> str | None:
    """The name of something held, in the frame's one row, that rules an ability out."""
    sources = frame.book.forbidders.get(ability, ())
    held = (s for s in sources if numbers(frame, partial(Frame.holds, source=s), s.id))
    return next((frame.book.name(*source) for source in held), None)


def _requirement_problems(book: Book, plan: Plan) -> Iterator[Problem]:
    for holding in plan.holdings:
        source = holding.source
        is_pick = source.section == "abilities" and holding.from_level
        if is_pick or not (("requires",) in book.formulas[source] or source.section == "abilities"):
            continue
        # A gate is met without the help of what it guards.
        without = frame_at(
            book, replace(plan, holdings=tuple(h for h in plan.holdings if h.source != source))
        )
        yield from gate_problem(without, source, "requires", book.name(*source))
        for needed in book.needs[source.id] if source.section == "abilities" else ():
            if not numbers(without, partial(Frame.get, key=("learned", needed)), needed):
                yield Problem(f"{book.name(*source)} needs {book.name('abilities', needed)} first.")
        if source.section == "abilities" and (who := forbidder(without, source.id)):
            yield Problem(f"{who} can never have {book.name(*source)}.")


def holding_problems(book: Book, plan: Plan) -> list[Problem]:
    """What is wrong with a plan, apart from its classes."""
    checks = (_card_problems, _gear_problems, _pool_problems, _requirement_problems)
    return [problem for check in checks for problem in check(book, plan)]


def problems_of(book: Book, plan: Plan) -> list[Problem]:
    problems = (*_path_problems(book, plan), *holding_problems(book, plan))
    return list({problem.text: problem for problem in problems}.values())


def mending_scores(book: Book, plan: Plan, problems: list[Problem]) -> str | None:
    """The `stats=` with which no gate is left that scores could pass, if there is one."""
    scores = {stat: site.formula.text for stat, site in plan.stats.items()}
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
        problems = problems_of(book, replace(plan, stats=own_stats(book, scores)))
    return None
