"""Enemies with their action patterns as tactics, and troops as encounters."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from rpglab.schema.readers.rpg_maker.database import DatabaseEntry
from rpglab.schema.readers.rpg_maker.draft import ProjectDraft
from rpglab.schema.readers.rpg_maker.javascript.terms import number
from rpglab.schema.readers.rpg_maker.omissions import Topic
from rpglab.schema.readers.rpg_maker.records import ATTACK_SKILL, PARAMETERS, ActionRecord, EnemyRecord
from rpglab.schema.readers.rpg_maker.skills import PLAIN_ATTACK, SkillBook, cost_of, is_for_fights
from rpglab.schema.readers.rpg_maker.traits import acts_twice, modifiers_of

_TURN, _HP, _MP, _STATE, _PARTY_LEVEL, _SWITCH = range(1, 7)
# An action is never drawn if its rating is this far below the best.
_RATING_SPAN = 3
# The commands of a battle event that only show something, play something, or give it its structure.
_HARMLESS_COMMANDS = {0, 101, 105, 108, 118, 401, 405, 408, *range(221, 252), 261, 283, 337}
_Enemy = DatabaseEntry[EnemyRecord]


class _Pattern(NamedTuple):
    """One line of an enemy's action patterns."""

    move: str
    rating: int
    # What its own condition asks, and what it takes to use its skill at all.
    conditions: list[str]
    needs: list[str]

    @property
    def tests(self) -> list[str]:
        return [*self.conditions, *self.needs]


def _turn_conditions(first: int, step: int, *, is_mz: bool) -> list[str] | None:
    """MV chooses actions before it counts the turn, so its turn 1 is the second round."""
    lag = 0 if is_mz else 1
    if step == 0:
        return [f"round_number == {first + lag}"] if first + lag >= 1 else None
    start = max(first, 1) + lag
    conditions = [f"round_number >= {start}"] if start > 1 else []
    return conditions if step == 1 else [*conditions, f"round_number % {step} == {(first + lag) % step}"]


def _conditions(draft: ProjectDraft, enemy: _Enemy, action: ActionRecord) -> list[str] | None:
    """All that must hold for an action, or None if it is never taken."""
    kind, low, high = action.condition_type, action.condition_param1, action.condition_param2
    if kind == _TURN:
        return _turn_conditions(int(low), int(high), is_mz=draft.database.is_mz)
    if kind in (_HP, _MP):
        share = "health_left / mhp" if kind == _HP else "mmp_left / max(mmp, 1)"
        return [] if low <= 0 and high >= 1 else [f"between({share}, {number(low)}, {number(high)})"]
    if kind == _STATE:
        stat = draft.state_stat(int(low))
        return [f"{stat} > 0"] if stat else None
    if kind == _PARTY_LEVEL:
        return [f"foe.actor_level >= {number(low)}"]
    if kind == _SWITCH:
        draft.omissions.add(Topic.FOES, "actions that wait for a switch", enemy)
        return None
    return []


def _patterns(
    draft: ProjectDraft, skills: SkillBook, enemy: _Enemy, unmodelled: list[str]
) -> Iterator[_Pattern]:
    """Adds to `unmodelled` what is left out of their skills."""
    attack_forms = skills.attack_forms(enemy)
    for action in enemy.record.actions:
        skill = draft.database.skills.get(action.skill_id)
        if skill is None:
            draft.omissions.add_missing("skill", action.skill_id, enemy)
            continue
        conditions = _conditions(draft, enemy, action)
        if conditions is None or not is_for_fights(skill):
            continue
        move = (
            attack_forms[0]
            if attack_forms and skill.number == ATTACK_SKILL
            else skills.moves.get(skill.number)
        )
        if move:
            unmodelled += skills.left_out_of(skill)
        elif draft.omissions.of(skill):
            unmodelled.append(skill.name)
        needs = [f"{pool}_left >= {amount}" for pool, amount in cost_of(skill).items()]
        needs += skills.unsealed(skill)
        if move is None:
            # No move will refuse it for its cost or its seal.
            conditions, needs = [*conditions, *needs], []
        yield _Pattern(move or skills.waiting(), action.rating, conditions, needs)


def _weight(pattern: _Pattern, patterns: list[_Pattern]) -> str | int:
    """How far its rating is above the best one less three, among the actions that can be taken at that moment."""
    sure = max([pattern.rating, *(each.rating for each in patterns if not each.tests)])
    most = pattern.rating + _RATING_SPAN - sure
    if most <= 0:
        return 0
    weight: str | int = most
    rivals = sorted((each for each in patterns if each.rating > sure), key=lambda each: each.rating)
    # The best rival that can be taken decides, so the highest is tested first.
    for rival in rivals:
        beside_rival = max(pattern.rating + _RATING_SPAN - rival.rating, 0)
        weight = f"{' and '.join(rival.tests)} ? {beside_rival} : {weight}"
    if not pattern.conditions:
        return weight
    bracketed = f"({weight})" if rivals else weight
    return f"{' and '.join(pattern.conditions)} ? {bracketed} : 0"


def _weights(skills: SkillBook, patterns: list[_Pattern]) -> dict[str, str | float]:
    parts: dict[str, list[str | float]] = defaultdict(list)
    for pattern in patterns:
        if weight := _weight(pattern, patterns):
            parts[pattern.move].append(weight)
    if not parts:
        parts[skills.waiting()].append(1)
    weights: dict[str, str | float] = {}
    for move, terms in parts.items():
        numbers = [term for term in terms if not isinstance(term, str)]
        if len(terms) == 1 or len(numbers) == len(terms):
            weights[move] = sum(numbers) if numbers else terms[0]
        else:
            weights[move] = " + ".join(f"({term})" if isinstance(term, str) else str(term) for term in terms)
    return weights


def add_enemies(draft: ProjectDraft, skills: SkillBook) -> None:
    for enemy in draft.database.enemies.values():
        record = enemy.record
        unmodelled: list[str] = []
        weights = _weights(skills, list(_patterns(draft, skills, enemy, unmodelled)))
        if acts_twice(enemy):
            weights |= {skills.as_second_action(move): weight for move, weight in weights.items()}
        keys: dict[str, Any] = {
            "stats": {f"{stat}_raw": value for stat, value in zip(PARAMETERS, record.params, strict=False)},
            "modifiers": list(modifiers_of(draft, enemy)),
            "abilities": [move for move in weights if move != PLAIN_ATTACK],
            "experience": record.exp,
            "money": record.gold,
        }
        if list(weights) != [PLAIN_ATTACK] or isinstance(weights[PLAIN_ATTACK], str):
            keys["tactics"] = {"weights": weights, "blind": True}
        keys["unmodelled"] = list(dict.fromkeys([*draft.omissions.of(enemy), *unmodelled]))
        draft.add("enemies", enemy, keys)


def add_troops(draft: ProjectDraft) -> None:
    enemies = draft.database.enemies
    for troop in draft.database.troops.values():
        counts: Counter[str] = Counter()
        for member in troop.record.members:
            if member.enemy_id not in enemies:
                draft.omissions.add_missing("enemy", member.enemy_id, troop)
            elif member.hidden:
                draft.omissions.add(Topic.FOES, "members who appear halfway", troop)
            else:
                counts[enemies[member.enemy_id].id] += 1
        if not counts:
            draft.omissions.add(Topic.FOES, "troops with nobody there at the start", troop)
            continue
        if any(
            command.code not in _HARMLESS_COMMANDS for page in troop.record.pages for command in page.commands
        ):
            draft.omissions.add(Topic.FOES, "battle events", troop)
        draft.add("encounters", troop, {"enemies": dict(counts)})
