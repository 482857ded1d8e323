"""What each command of a script does. A command is checked when it is read, and gives a step to run later."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from random import Random
from typing import Any, NamedTuple, TypeAlias

from rpglab.dice.distribution import Distribution, constant, draw
from rpglab.dice.numbers import Outcome
from rpglab.engine import (
    Build,
    find_pool,
    gear_after,
    level_for,
    resolved_of,
    slot_size,
    with_experience,
)
from rpglab.errors import listed, suggest
from rpglab.formula.functions import exact
from rpglab.formula.roll import roll
from rpglab.formula.rolls import distribution_of
from rpglab.formula.values import item
from rpglab.party.script_conditions import PARTY, PLAYER, Cast, Members, condition, stat_of
from rpglab.party.script_reading import LABEL, ScriptError, Statement, label_key
from rpglab.schema.models.fields import read_number
from rpglab.text import fold

# Jumping here ends the script.
END = -1


class Effect(NamedTuple):
    """What one step came to."""

    # The members that it replaced, and the place of the line to go on from, if that is not the next.
    changed: Members | None = None
    jump: int | None = None
    result: str = ""
    chance: float | None = None
    # Of a check.
    roller: str | None = None
    roll: float | None = None
    total: float | None = None


# A line that has been checked and is ready to run, any number of times, on the party and the script's dice.
ScriptStep: TypeAlias = Callable[[Members, Random], Effect]


class Reading(NamedTuple):
    """A line as it is read: what it says, whom it may name, and the place of each label."""

    said: Statement
    cast: Cast
    labels: Mapping[str, int]

    def options(
        self, usage: str, *allowed: str, needs: tuple[str, ...] = (), plain: int = 0
    ) -> dict[str, str]:
        """The line's `key=value` options, after `plain` other words. A refusal shows `usage` as the example."""
        said = self.said
        if len(said.words) < plain:
            raise ScriptError(f"Write it as `{usage}`.")
        if said.target is not None and "->" not in usage:
            raise ScriptError(
                f"`{said.command}` does not jump. Put `goto -> {said.target}` on a line of its own."
            )
        try:
            found = said.options(*needs, *allowed, after=plain)
        except ScriptError as problem:
            raise ScriptError(f"{problem} For example: `{usage}`.") from None
        if missing := [key for key in needs if key not in found]:
            raise ScriptError(f"`{said.command}` needs `{missing[0]}=`, as in `{usage}`.")
        return found

    def place(self, label: str | None) -> int | None:
        """Where a label stands among the script's lines."""
        if label is None:
            return None
        key = label_key(label)
        if key not in self.labels:
            fix = suggest(key, self.labels) or f" Add a line `{LABEL}{key}`."
            raise ScriptError(f"There is no label `{label}`.{fix}")
        return self.labels[key]

    def step_changing(self, who: str, change: Callable[[Build], Build]) -> ScriptStep:
        """A step that makes one change to each member whom `who` stands for."""
        chosen = self.cast.all_of(who)
        return lambda members, _: Effect({name: change(members[name]) for name in chosen})


def _number(text: str, what: str) -> float:
    try:
        number = read_number(text)
    except ValueError as problem:
        raise ScriptError(str(problem)) from None
    if number is None or abs(number) >= 1e15:
        raise ScriptError(f"{what} must be a number of at most 15 digits, and is `{text}`.")
    return number


def _change_legally(build: Build, **choices: Any) -> Build:
    """As `Build.change`, without its advice about arguments that a script cannot give."""
    changed = build.change(check=False, **choices)
    if broken := [problem for problem in changed.problems if problem not in build.problems]:
        raise ScriptError(listed(broken))
    return changed


def _archetype(line: Reading) -> ScriptStep:
    given = line.options("action stat.archetype who=hero id=warrior", "who", needs=("id",))
    name = line.cast.compiled.names.index["classes"].find(given["id"])

    def change(build: Build) -> Build:
        experience = resolved_of(build).experience
        changed = _change_legally(build, path=f"{name} {build.level}", experience=experience)
        # Experience that came before there was a class brings its levels now.
        return changed if experience is None else changed.gain(0)

    return line.step_changing(given.get("who", PLAYER), change)


def _add(line: Reading) -> ScriptStep:
    given = line.options("action stat.add stat=cha value=1 who=hero", "value", "who", needs=("stat",))
    stat = line.cast.compiled.names.index["stats"].find(given["stat"])
    amount = _number(given.get("value", "1"), "`value`")

    def change(build: Build) -> Build:
        # Bonuses to one stat at one level are merged, so that a loop does not pile them up.
        totals = {(build.level, stat): amount}
        for bonus in resolved_of(build).bonuses:
            totals[bonus.level, bonus.stat] = totals.get((bonus.level, bonus.stat), 0) + bonus.add
        bonuses = [
            {"level": level, "stat": name, "add": add} for (level, name), add in sorted(totals.items())
        ]
        return _change_legally(build, bonuses=bonuses)

    return line.step_changing(given.get("who", PLAYER), change)


def _exp(line: Reading) -> ScriptStep:
    given = line.options("action stat.exp value=35 who=party", "who", needs=("value",))
    amount = _number(given["value"], "`value`")
    if amount < 0:
        raise ScriptError("Experience cannot be taken away. Give a `value` from 0 up.")

    def change(build: Build) -> Build:
        total = build.experience + amount
        if level_for(line.cast.compiled, resolved_of(build), total) > build.level:
            return build.gain(amount)
        return with_experience(build, total)

    return line.step_changing(given.get("who", PARTY), change)


def _restore(line: Reading) -> ScriptStep:
    given = line.options("action stat.restore who=player", "who", "stat")
    compiled = line.cast.compiled
    pool = None
    if typed := given.get("stat"):
        # `health` stands for the stat that binds it, whatever that is called.
        bound = (name for name, stat in compiled.stats.items() if stat.entry.binds == fold(typed) == "health")
        pool = find_pool(compiled, next(bound, typed))

    def change(build: Build) -> Build:
        return build.restore(pool) if resolved_of(build).spent else build

    return line.step_changing(given.get("who", PARTY), change)


def _equip(line: Reading) -> ScriptStep:
    given = line.options("action equip.put item=dagger who=hero", "who", "give", needs=("item",))
    compiled = line.cast.compiled
    name = compiled.names.index["items"].find(given["item"])

    def change(build: Build) -> Build:
        resolved = resolved_of(build)
        if name in resolved.held("items"):
            return build
        return _change_legally(build, gear=gear_after(compiled, resolved, name, equipped=True))

    return line.step_changing(given.get("who", PLAYER), change)


def _take_off(line: Reading) -> ScriptStep:
    given = line.options("action equip.remove slot=weapon who=hero", "who", needs=("slot",))
    compiled = line.cast.compiled
    slot = given["slot"]
    fitting = compiled.items_in_slot(slot)
    if not fitting and not slot_size(compiled, slot):
        slots = (entry.slot for entry in compiled.spec.items.values() if entry.slot)
        raise ScriptError(f"There is no slot `{slot}`.{suggest(slot, slots)}")

    def change(build: Build) -> Build:
        gear = [
            {
                "name": entry.name,
                "count": entry.count,
                "equipped": entry.equipped and entry.name not in fitting,
            }
            for entry in resolved_of(build).gear
        ]
        return _change_legally(build, gear=gear)

    return line.step_changing(given.get("who", PLAYER), change)


def _jumps(line: Reading, otherwise: str | None) -> dict[bool, int | None]:
    """Where to go on from after a success and after a failure. None is the next line."""
    return {True: line.place(line.said.target), False: line.place(otherwise)}


def _draw_unless_certain(odds: Distribution, dice: Random) -> Outcome:
    """What is certain draws nothing, so that adding such a line leaves later rolls as they were."""
    return odds.min() if odds.min() == odds.max() else draw(odds, dice)


def _when(line: Reading) -> ScriptStep:
    usage = 'when "stat(hero, cha) >= 8" -> :charming'
    jumps = _jumps(line, line.options(usage, "else", plain=1).get("else"))
    if jumps[True] is None:
        raise ScriptError(f"`when` needs a label to jump to, as in `{usage}`.")
    odds_of = condition(line.cast, line.said.words[0])

    def step(members: Members, dice: Random) -> Effect:
        odds = odds_of(members)
        holds = bool(_draw_unless_certain(odds, dice))
        return Effect(
            jump=jumps[holds], result="yes" if holds else "no", chance=float(1 - odds.probability(0))
        )

    return step


def _check(line: Reading) -> ScriptStep:
    given = line.options("check cha 10 who=hero -> :label", "who", "dice", "bonus", "else", "quiet", plain=2)
    who = line.cast.one(given.get("who", PLAYER))
    jumps = _jumps(line, given.get("else"))
    stat = stat_of(line.cast, who, line.said.words[0])
    needed = exact(_number(line.said.words[1], "The difficulty"))
    dice_text = given.get("dice", "d20")
    die = constant(0) if fold(dice_text) == "none" else roll(dice_text)
    bonus = exact(_number(given.get("bonus", "0"), "`bonus`"))

    def step(members: Members, dice: Random) -> Effect:
        score = distribution_of(item(stat(members))) + bonus
        rolled = draw(die, dice)
        total = rolled + _draw_unless_certain(score, dice)
        passed = total >= needed
        return Effect(
            jump=jumps[passed],
            result="success" if passed else "failure",
            chance=float((score + die).at_least(needed)),
            roller=who,
            roll=float(rolled),
            total=float(total),
        )

    return step


def always(effect: Effect) -> ScriptStep:
    """A step that comes to the same, whatever the party and the dice."""
    return lambda _members, _dice: effect


def _goto(line: Reading) -> ScriptStep:
    # The arrow may be left out, and the label is then a plain word.
    has_arrow = line.said.target is not None
    line.options("goto -> :label", plain=0 if has_arrow else 1)
    label = line.said.target if has_arrow else line.said.words[0]
    return always(Effect(jump=line.place(label)))


def _end(line: Reading) -> ScriptStep:
    line.options("end")
    return always(Effect(jump=END))


def _label(line: Reading) -> ScriptStep:
    if len(line.said.words) > 1 or not line.said.words[0] or line.said.target:
        raise ScriptError("A label is one word on a line of its own, as in `:chapter_3`.")
    return always(Effect())


COMMANDS: dict[str, Callable[[Reading], ScriptStep]] = {
    "stat.archetype": _archetype,
    "stat.add": _add,
    "stat.exp": _exp,
    "stat.restore": _restore,
    "equip.put": _equip,
    "equip.remove": _take_off,
    "when": _when,
    "check": _check,
    "goto": _goto,
    "end": _end,
    LABEL: _label,
}
