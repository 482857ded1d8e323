"""The scale on which cards are measured: the chance of success, averaged over difficulties and over actions."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TypeAlias

import numpy as np

from rpglab.analysis.deck.cards import Cards, Floats
from rpglab.analysis.deck.search import HandKind, HandSearch
from rpglab.arguments import as_list, glimpse, is_number
from rpglab.engine import Attempt, CompiledRules, Evaluator, Quantity, edges_of, number_column
from rpglab.errors import BuildError, RulesetError
from rpglab.formula.tree import Number

Difficulties: TypeAlias = float | Iterable[float] | None
# By check, and then by whether a hand can roll the action and by its rating: the chance of success.
SharedChances: TypeAlias = dict[str, dict[tuple[bool, float], float]]
_DIFFICULTY = "difficulty"


def checked_difficulties(difficulties: Difficulties) -> list[object] | None:
    """What a caller gave as `difficulties`, as a list of numbers."""
    given = None if difficulties is None else as_list(difficulties)
    if given is not None and not (given and all(map(is_number, given))):
        raise BuildError(f"`difficulties` takes numbers, as in `[7, 10]`, not {glimpse(difficulties)}.")
    return given


def listed_difficulties(compiled: CompiledRules) -> list[float]:
    """The column `difficulty` of the table `difficulties`, if the ruleset has one."""
    table = compiled.tables.get("difficulties")
    cells = table.cells.get(_DIFFICULTY, ()) if table else ()
    found = [cell.value for cell in cells if isinstance(cell, Number)]
    if len(found) < len(cells):
        message = "Cards are priced against the column `difficulty`. Put a number in every row."
        raise RulesetError(compiled.document.located(("tables", "difficulties"), message))
    return found


def attempts_at(compiled: CompiledRules, action: str, given: Sequence[object] | None) -> list[Attempt]:
    """An action's roll against each difficulty: those given, or else its own, or else the ruleset's."""
    plain = Attempt.of(compiled, action)
    if given is None:
        takes_one = plain.takes_difficulty
        has_its_own = _DIFFICULTY in compiled.stats[action].inputs
        given = listed_difficulties(compiled) if takes_one and not has_its_own else []
    return [Attempt.of(compiled, action, {_DIFFICULTY: difficulty}) for difficulty in given] or [plain]


def mean_chances(evaluator: Evaluator, attempts: Sequence[Attempt]) -> Floats:
    """Each row's chance of success, averaged over the attempts."""
    chances = [number_column(evaluator, attempt.chance, attempt.stat) for attempt in attempts]
    return sum(chances, np.zeros(1)) / len(attempts)


def _goes_by_rating(compiled: CompiledRules, action: str) -> bool:
    """Whether an action's check reads nothing of the character but the rating, and nothing of the action."""
    reads = edges_of(compiled, Quantity("check", compiled.check_of[action]))
    return not compiled.stats[action].inputs and all(edge.reads.kind == "knob" for edge in reads)


class KindChances:
    """The chance of success in one action for each kind of hand that a search has met, worked out once.

    Where only the rating counts and it is a plain number, hands with the same rating share one chance. So do the
    actions of one check, through `shared`, which is for one set of difficulties.
    """

    def __init__(self, attempts: Sequence[Attempt], shared: SharedChances) -> None:
        self.attempts = attempts
        compiled, action = attempts[0].compiled, attempts[0].stat
        self._by_rating = (
            shared.setdefault(compiled.check_of[action], {}) if _goes_by_rating(compiled, action) else None
        )
        self._known: dict[HandSearch, dict[HandKind, float]] = {}

    def _worked_out(self, search: HandSearch, kinds: Collection[HandKind]) -> list[float]:
        if not kinds:
            return []
        evaluator = search.cards.evaluator([search.samples[kind] for kind in kinds])
        return list(mean_chances(evaluator, self.attempts).tolist())

    def of(self, search: HandSearch) -> dict[HandKind, float]:
        chance = self._known.setdefault(search, {})
        if len(chance) == len(search.samples):
            return chance
        new = [kind for kind in search.samples if kind not in chance]
        by_rating = self._by_rating
        if by_rating is None or search.rates_rolls:
            chance.update(zip(new, self._worked_out(search, new), strict=True))
            return chance
        strengths = {kind: search.rated[kind].strength for kind in new}
        unknown = {strength: kind for kind, strength in strengths.items() if strength not in by_rating}
        by_rating.update(zip(unknown, self._worked_out(search, unknown.values()), strict=True))
        chance.update((kind, by_rating[strength]) for kind, strength in strengths.items())
        return chance


class Scale:
    """The actions that count towards a card's worth, each with its attempts and its share of the weight."""

    def __init__(self, cards: Cards, difficulties: Difficulties) -> None:
        given = checked_difficulties(difficulties)
        weights = {name: weight for name, weight in cards.actions().items() if weight}
        if not weights:
            raise BuildError(
                "Every action has the weight 0, so no card is worth anything. Give some a `weight`."
            )
        self.attempts = {action: attempts_at(cards.compiled, action, given) for action in weights}
        self.shares: Floats = np.array(list(weights.values())) / sum(weights.values())

    def chances(self, evaluator: Evaluator) -> Floats:
        """The chance of success, with a column for each action."""
        return np.column_stack([mean_chances(evaluator, attempts) for attempts in self.attempts.values()])
