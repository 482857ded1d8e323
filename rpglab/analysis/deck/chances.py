"""The scale on which cards are measured: the chance of success, averaged over difficulties and over actions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

from rpglab.analysis.deck.cards import Cards, Floats
from rpglab.arguments import as_list, glimpse, is_number
from rpglab.engine import Attempt, CompiledRules, Evaluator, number_column
from rpglab.errors import BuildError, RulesetError
from rpglab.formula.tree import Number

Difficulties: TypeAlias = float | Iterable[float] | None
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
