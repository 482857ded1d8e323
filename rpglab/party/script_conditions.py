"""A script's conditions: formulas that ask about the members of a party."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np

from rpglab.dice import Distribution
from rpglab.engine import (
    Build,
    CompiledRules,
    NameIndex,
    compiled_of,
    query,
    reference,
    resolved_of,
    state_of,
)
from rpglab.errors import Error, suggest
from rpglab.formula.evaluate import Evaluation, Scope, evaluate
from rpglab.formula.parse import parse
from rpglab.formula.rolls import distribution_of
from rpglab.formula.tree import Name, Op, Text
from rpglab.formula.values import Column, item
from rpglab.party.script_reading import ScriptError
from rpglab.text import fold

PLAYER, PARTY = "player", "party"
Members: TypeAlias = Mapping[str, Build]
PartyQuestion: TypeAlias = Callable[[Members], Column]
_USAGE = {
    "stat": "stat(hero, cha)",
    "level": "level(hero)",
    "archetype": "archetype(hero, 'classic/mage')",
    "equipped": "equipped(hero, 'robe')",
}


class Cast:
    """Whom a script may name."""

    def __init__(self, members: Members, player: str) -> None:
        self.ids, self.player = list(members), player
        self.compiled: CompiledRules = compiled_of(members[player])
        self.index = NameIndex("member", members, str)

    def all_of(self, who: str) -> list[str]:
        return self.ids if fold(who) == PARTY else [self.one(who)]

    def one(self, who: str) -> str:
        if fold(who) == PARTY:
            raise ScriptError(
                f"This asks about one member, not the whole party. Name one, or write `{PLAYER}`."
            )
        return self.player if fold(who) == PLAYER else self.index.find(who)


def stat_of(cast: Cast, who: str, typed: str) -> PartyQuestion:
    """A stat, or a name such as `cha.mod`. A typo is refused even where the ruleset is lenient."""
    compiled = cast.compiled
    wanted = query(
        compiled,
        f"`{typed}`" if reference(compiled, fold(typed)) else compiled.names.index["stats"].find(typed),
    )
    return lambda members: state_of(members[who]).evaluator().result(wanted.work, wanted.name)


def _question(cast: Cast, call: Op) -> PartyQuestion:
    if call.name not in _USAGE:
        raise ScriptError(f"A condition has no function `{call.name}`.{suggest(call.name, _USAGE)}")
    words = [a.id if isinstance(a, Name) else a.value for a in call.args if isinstance(a, Name | Text)]
    if not len(words) == len(call.args) == _USAGE[call.name].count(",") + 1 or any(call.words):
        raise ScriptError(
            f"Write it as `{_USAGE[call.name]}`. An id with a slash or a hyphen goes in quotes."
        )
    who, compiled = cast.one(words[0]), cast.compiled
    if call.name == "stat":
        return stat_of(cast, who, words[1])
    if call.name == "level":
        return lambda members: np.float64(members[who].level)
    if call.name == "equipped":
        worn = compiled.names.index["items"].find(words[1])
        return lambda members: np.float64(worn in resolved_of(members[who]).held("items"))
    held = query(compiled, f"`has.{compiled.names.index['classes'].find(words[1])}` > 0")
    return lambda members: state_of(members[who]).evaluator().result(held.work, held.name)


class _Asking(Scope):
    strict = True

    def __init__(self, questions: Mapping[Op, PartyQuestion], members: Members) -> None:
        self.questions, self.members = questions, members

    def call(self, call: Op, at: Evaluation) -> Column:
        return self.questions[call](self.members)


def condition(cast: Cast, text: str) -> Callable[[Members], Distribution]:
    """A formula, checked now, whose odds can be asked of the party later."""
    formula, questions = parse(text), {}
    for call in formula.calls:
        try:
            questions[call] = _question(cast, call)
        except Error as problem:
            raise ScriptError(formula.pointed(call.span, str(problem))) from None
    asked = {arg.span for call in questions for arg in call.args if isinstance(arg, Name)}
    for name in formula.names:
        if name.span not in asked and name.id not in ("true", "false"):
            instead = f"level({PLAYER})" if name.id == "level" else f"stat({PLAYER}, {name.id})"
            message = f"`{name.id}` alone belongs to nobody. Say whose it is, as in `{instead}`."
            raise ScriptError(formula.pointed(name.span, message))
    return lambda members: distribution_of(item(evaluate(formula, _Asking(questions, members))))
