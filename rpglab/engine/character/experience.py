"""Experience and pools: what a character gains and spends in play."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from rpglab.engine.character.legality import top_level
from rpglab.engine.character.resolving import frame_at
from rpglab.engine.evaluation.evaluator import Frame
from rpglab.engine.evaluation.results import number, numbers, stat_query
from rpglab.engine.model.compiled_rules import Book
from rpglab.engine.model.records import Site, Source
from rpglab.engine.model.resolved_build import Plan
from rpglab.errors import BuildError
from rpglab.formula.functions import Numbers, order, plain, tidy
from rpglab.text import number_text


def thresholds(book: Book, plan: Plan) -> Numbers:
    """The total experience for each level from 1, by the first class's curve."""
    own = book.formulas[Source("classes", plan.path[0])].get(("exp_curve",)) if plan.path else None
    site, top = own or book.formulas[None]["exp_curve",], max(top_level(book, plan), plan.level)
    if site.formula.calls or any(name.id != "level" for name in site.formula.names):
        return _curve(book, plan, site, top)
    # This curve is the same for everyone, and a replay asks for it at every step.
    if (key := ("exp_curve", site, top)) not in book.caches:
        book.caches[key] = _curve(book, plan, site, top)
    return book.caches[key]


def _curve(book: Book, plan: Plan, site: Site, top: int) -> Numbers:
    alone = replace(plan, path=plan.path[:1] * top)
    totals = numbers(
        frame_at(book, alone, range(1, top + 1)), partial(Frame.evaluate, site=site), "exp_curve"
    )
    totals = np.full(top, tidy(totals))
    totals[0] = 0
    if len(falls := np.flatnonzero(np.diff(totals) < 0)):
        message = (
            f"The experience curve falls at level {falls[0] + 2}. It gives the total needed, so it must rise."
        )
        raise BuildError(book.document.located(site.path, message))
    return totals


def experience_of(book: Book, plan: Plan) -> float:
    """What the character has; if nothing says so, the least for its level."""
    return plain(thresholds(book, plan)[plan.level - 1] if plan.experience is None else plan.experience)


def gains_levels(book: Book, plan: Plan) -> bool:
    return bool(plan.path) or book.settings.leveling == "all"


def next_threshold(book: Book, plan: Plan) -> float | None:
    """The total experience for the next level, if experience can bring one."""
    totals = thresholds(book, plan) if gains_levels(book, plan) else ()
    return plain(totals[plan.level]) if plan.level < len(totals) else None


def keeps_experience(book: Book, before: Plan, after: Plan) -> bool:
    """Whether a new level or path leaves experience as it is. A lower level, or one not yet earned, resets it."""
    if before.experience is None or after.level < before.level:
        return False
    return after.level == before.level or before.experience >= experience_of(book, after)


def level_for(book: Book, plan: Plan, experience: float) -> int:
    if not gains_levels(book, plan):
        return plan.level
    return max(plan.level, int((order(experience, thresholds(book, plan)) >= 0).sum()))


def maximum(book: Book, plan: Plan, pool: str) -> float:
    return number(frame_at(book, plan), stat_query(book, pool))


def current(book: Book, plan: Plan, pool: str) -> float:
    return plain(maximum(book, plan, pool) - plan.spent.get(pool, 0))


def spending(book: Book, plan: Plan, pool: str, amount: float) -> float:
    """What is spent of a pool after this much more."""
    if order(amount, left := current(book, plan, pool)) > 0:
        raise BuildError(
            f"{plan.name} has {number_text(left)} {book.name('stats', pool)} left, "
            f"and cannot spend {number_text(amount)}. Restore some first."
        )
    return plain(plan.spent.get(pool, 0) + amount)


def carried_over(book: Book, before: Plan, after: Plan) -> Mapping[str, float]:
    """What is spent of each pool after a change: a gain fills it equally, and a loss only caps it."""
    losses = {pool: max(maximum(book, before, pool) - maximum(book, after, pool), 0) for pool in before.spent}
    return {pool: plain(spent - losses[pool]) for pool, spent in before.spent.items() if spent > losses[pool]}
