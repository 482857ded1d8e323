"""Which rules a build breaks, and which of many rows break any."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rpglab.engine.character.class_legality import class_breaches
from rpglab.engine.character.gates import Breach
from rpglab.engine.character.holding_legality import holding_breaches
from rpglab.engine.character.pick_rules import picks_fit
from rpglab.engine.character.resolving import resolve_scores
from rpglab.engine.evaluation.rows import Rows
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.problems import FailedGate, Problem
from rpglab.engine.model.resolved_build import ResolvedBuild
from rpglab.formula import tree
from rpglab.formula.tree import Op
from rpglab.formula.values import Mask
from rpglab.text import number_text


def _breaches(compiled: CompiledRules, rows: Rows) -> Iterator[Breach]:
    yield from class_breaches(compiled, rows)
    yield from holding_breaches(compiled, rows)


def holding_problems(compiled: CompiledRules, resolved: ResolvedBuild) -> list[Problem]:
    """What is wrong with a build, apart from its classes, picks and skills."""
    return [breach.in_full() for breach in holding_breaches(compiled, Rows.of(resolved))]


def problems_of(compiled: CompiledRules, resolved: ResolvedBuild) -> list[Problem]:
    """What is wrong with a build. It holds only the picks and skills that fit, so those are not tested again."""
    return list(dict.fromkeys(breach.in_full() for breach in _breaches(compiled, Rows.of(resolved))))


def legal_rows(compiled: CompiledRules, rows: Rows) -> Mask:
    """The rows that break no rule, each taken along its build's path to its build's level."""
    legal = np.ones(rows.size, dtype=bool)
    for number, resolved in enumerate(rows.builds):
        places = np.flatnonzero(np.broadcast_to(rows.following([number]), rows.size))
        if not len(places):
            continue
        own = rows.only(places).at_level(resolved.level)
        is_legal = picks_fit(compiled, own)
        for breach in _breaches(compiled, own):
            is_legal &= ~breach.rows
        legal[places] = is_legal
    return legal


def _leaves_a_choice(gate: FailedGate) -> bool:
    return any(isinstance(node, Op) and node.name == tree.OR for node in tree.walk(gate.formula.tree))


def mending_scores(
    compiled: CompiledRules, resolved: ResolvedBuild, problems: Sequence[Problem]
) -> dict[str, str]:
    """The build's own `stats`, changed so that no gate is left that scores could pass; or nothing, if none do."""
    scores = {stat: formula.text for stat, formula in resolved.stats.items()}
    for attempt in range(len(problems) + 1):
        gates = [problem.gate for problem in problems if problem.gate and problem.gate.mending]
        if not gates:
            return scores if attempt else {}
        # One score may pass several gates, so those that leave no choice go first, and the rest are asked again.
        gate = min(gates, key=_leaves_a_choice)
        scores |= {stat: number_text(score) for stat, score in gate.mending}
        problems = problems_of(compiled, replace(resolved, stats=resolve_scores(compiled, scores)))
    return {}
