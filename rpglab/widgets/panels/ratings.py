"""The figures of the Traits panel: the points spent, and each rating with its chance of success."""

from __future__ import annotations

from collections.abc import Iterator

from rpglab.engine import Attempt, Build, compiled_of, numbers, remark_on, resolved_of, state_of
from rpglab.formula.show import shown
from rpglab.formula.tree import Node
from rpglab.formula.values import item
from rpglab.markup import escaped
from rpglab.text import counted, number_text, percent_text
from rpglab.widgets.controls.basics import row_html


def _meter_html(share: float, *, is_over: bool = False) -> str:
    names = "rl-meter rl-over" if is_over else "rl-meter"
    return f'<div class="{names}"><div style="width:{share:.0%}"></div></div>'


def budget_html(build: Build) -> str:
    """The points spent on cards, as a meter against the budget if there is one."""
    spent = build.points
    budget = resolved_of(build).budget
    if budget is None:
        return f"<b>{counted(spent, 'point')}</b> spent, with no budget"
    is_over = spent > budget
    # A budget of nothing has no shares, so its meter is empty or full.
    share = min(1, max(0, spent / budget)) if budget > 0 else float(is_over)
    rest = f"{number_text(abs(budget - spent))} {'over' if is_over else 'left'}"
    meter = _meter_html(share, is_over=is_over)
    return f"{meter}<b>{number_text(spent)} of {counted(budget, 'point')}</b>, {rest}"


def rolled_stats(build: Build) -> list[str]:
    """The stats that have a check: the actions first."""
    compiled = compiled_of(build)
    stats = [stat for stat in compiled.shown_stats if stat in compiled.check_of]
    return sorted(stats, key=lambda stat: not compiled.stats[stat].is_action)


def _attempts(build: Build, difficulty: str) -> Iterator[Attempt]:
    """All that the build can roll. An empty difficulty means each check's own."""
    compiled = compiled_of(build)
    for stat in rolled_stats(build):
        inputs = {"difficulty": difficulty} if difficulty and Attempt(compiled, stat).takes_difficulty else {}
        yield Attempt.of(compiled, stat, inputs)


def success_chances(build: Build, difficulty: str = "") -> dict[str, float]:
    """The chance of success in each stat that is rolled."""
    evaluator = state_of(build).evaluator()
    return {
        attempt.stat: float(numbers(evaluator, attempt.chance, attempt.stat))
        for attempt in _attempts(build, difficulty)
    }


def difficulties(build: Build, difficulty: str = "") -> dict[str, Node]:
    """What each stat is rolled against, as a number or a roll. Those that take no difficulty are left out."""
    evaluator = state_of(build).evaluator()
    return {
        attempt.stat: item(evaluator.result(attempt.difficulty, attempt.stat))
        for attempt in _attempts(build, difficulty)
        if attempt.takes_difficulty
    }


def ratings_html(build: Build, chances: dict[str, float], against: dict[str, Node]) -> str:
    """A table of each rating, its dice and its chance of success.

    The heading names the difficulty. Where the stats differ in it, each row has its own.
    """
    names = compiled_of(build).names
    sheet = build.sheet()
    texts = {stat: shown(against[stat]) if stat in against else "" for stat in chances}
    is_shared = len(set(texts.values())) == 1
    rows = []
    for stat, chance in chances.items():
        own = f" <small>at {escaped(texts[stat])}</small>" if texts[stat] and not is_shared else ""
        cells = [
            escaped(names.of("stats", stat)),
            f"<b>{number_text(build.rating(stat))}</b>",
            escaped(remark_on(sheet, stat)),
            f"{escaped(percent_text(chance, 1))}{own}",
            _meter_html(chance),
        ]
        rows.append(row_html(cells))
    success = "Success"
    if against:
        success += (
            f" at difficulty {escaped(next(iter(texts.values())))}" if is_shared else ", at each difficulty"
        )
    titles = (
        f'<tr><th></th><th>Rating</th><th></th><th colspan="2" style="text-align:left">{success}</th></tr>'
    )
    return f"<table>{titles}{''.join(rows)}</table>"
