"""Skills and spells, with a row for each move: what it deals or heals, what it costs, and who learns it."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from rpglab.exchange.spreadsheets.headings import as_formula_name, meaning, words_of
from rpglab.exchange.spreadsheets.kinds.levels import own_levels
from rpglab.exchange.spreadsheets.kinds.links import read_known_links
from rpglab.exchange.spreadsheets.mapping import MappedTable, Role, TableKind
from rpglab.exchange.spreadsheets.tables import SourceColumn
from rpglab.exchange.spreadsheets.target import Import
from rpglab.exchange.spreadsheets.values import read_number_or_roll
from rpglab.text import loose

# By the format's word for a target, what tables write for it.
_TARGETS = {
    "foe": "foe, enemy, one, single, one enemy, one foe, single enemy, single target, 1 enemy",
    "foes": "foes, enemies, all, area, aoe, all enemies, all foes",
    "ally": "ally, one ally, single ally, 1 ally, friend",
    "allies": "allies, party, all allies",
    "self": "self, user, caster",
}
_TARGET_BY_WORD = {loose(word): target for target, words in _TARGETS.items() for word in words.split(",")}
# On a move that only heals, `one` and `all` speak of allies.
_SIDELESS = {
    "one": "ally",
    "single": "ally",
    "singletarget": "ally",
    "all": "allies",
    "area": "allies",
    "aoe": "allies",
}
# The keys of a move that a column of that name sets to a number or a formula.
_AMOUNTS = ("damage", "heal", "hits", "shield", "reach", "chance", "lasts")
_FIGHTERS_NAME = re.compile(r"(?<![\w.])(?P<fighter>[ab])\.(?P<name>[^\W\d]\w*)")


def _own_name(found: re.Match[str]) -> str:
    # To those engines, `hp` is what is left, and not the stat.
    name = "health_left" if found["name"] == "hp" else found["name"]
    return f"foe.{name}" if found["fighter"] == "b" else name


def _with_fighters_named(column: SourceColumn) -> SourceColumn:
    """`atk - foe.def` for `a.atk - b.def`, as many engines write it."""
    return replace(column, cells=[cell and _FIGHTERS_NAME.sub(_own_name, cell) for cell in column.cells])


def _pool_of(into: Import, column: SourceColumn) -> str | None:
    """The name of the pool that a column such as `MP`, `Stamina cost` or `Cost` takes from."""
    words = words_of(column.heading)
    named = " ".join(word for word in words if meaning(word) != "cost")
    pools = [name for name, stat in into.entries("stats").items() if stat.get("pool")]
    if not named:
        return pools[0] if words and len(pools) == 1 else into.stat_like("mana")
    stat = into.stat_like(named)
    is_cost = len(words_of(named)) < len(words) or meaning(named) == "mana" or stat in pools
    return (stat or named) if is_cost else None


def _read_costs(source: MappedTable, names: list[str]) -> None:
    into = source.into
    for column in source.free_columns():
        pool = _pool_of(into, column) if column.read().is_numbers else None
        if pool is None:
            if column.meaning == "cost":
                source.leave_out(
                    column, "it does not say which pool pays, so the moves are free. Call it `MP`, say"
                )
            continue
        if pool not in into.entries("stats"):
            label, pool = pool, as_formula_name(pool)
            into.add_stat(pool, label)
            into.warnings.add_at(
                source.table.place, f"The moves cost `{pool}`, and nobody has any yet. Give the classes some."
            )
        if pool != into.bound_stat("health"):
            into.put(("stats", pool, "pool"), True)
        source.says(column, "the move's cost in the pool", pool)
        for name, cost in zip(names, source.values_of(column), strict=True):
            if cost is not None:
                into.claim(("abilities", name, "cost", pool), cost or None)


def _target(source: MappedTable, row: int, cell: str | None, move: dict[str, Any]) -> str | None:
    is_helpful = "damage" not in move and ("heal" in move or "shield" in move)
    if not cell:
        return "ally" if is_helpful else None
    target = (_SIDELESS.get(loose(cell)) if is_helpful else None) or _TARGET_BY_WORD.get(loose(cell))
    if target is None:
        fix = "Write `foe`, `foes`, `ally`, `allies` or `self`."
        source.refuse(row, source.roles["target"], f"`{cell[:60]}` is not a target. {fix}")
    elif "damage" in move and target not in ("foe", "foes"):
        source.refuse(row, source.roles["target"], "Damage goes to foes. Put healing in a column `Heal`.")
    return target


def _hit_chances(source: MappedTable) -> list[float]:
    """In percent. A column in which none is above 1 holds shares."""
    chances = []
    for row, value in enumerate(source.numbers("accuracy")):
        if isinstance(value, str) or (value or 0) < 0:
            source.refuse(row, source.roles["accuracy"], f"`{value}` is not a chance. Write a percentage.")
        chances.append(0 if isinstance(value, str) else value or 0)
    scale = 100 if max(chances) <= 1 else 1
    # Tables mark a move that cannot miss with a dash, an empty cell or a 0.
    return [round(scale * chance, 6) or 100 for chance in chances]


def _warn_of_zero_accuracy(source: MappedTable, moves: list[dict[str, Any]]) -> None:
    """Unlike a dash, a 0 could also mean what it says."""
    message = "An accuracy of 0 is read as never missing. Write a dash for that, or else the percentage."
    for row, cell in enumerate(source.texts("accuracy")):
        if cell and "damage" in moves[row] and read_number_or_roll(cell.rstrip("% ")) == 0:
            source.into.warnings.add_at(source.places[row], message, source.roles["accuracy"].title)


def _damage_types(source: MappedTable) -> list[str | None]:
    types = {loose(name): name for name in source.into.get("combat", "types") or ()}
    found = [types.get(loose(cell or "")) for cell in source.texts("type")]
    if "type" in source.roles and not any(found):
        source.leave_out(source.roles["type"], "it names none of the ruleset's `combat.types`")
    for row, cell in enumerate(source.texts("type")):
        if cell and not found[row]:
            source.into.warnings.add_at(
                source.places[row], f"`{cell}` is none of `combat.types`, so the move has no type."
            )
    return found


def _read_moves(source: MappedTable) -> list[dict[str, Any]]:
    """Each row's `move`, which is empty if it does nothing that the table gives numbers for."""
    for role in ("damage", "heal"):
        if role in source.roles:
            source.replace_column(source.roles[role], _with_fighters_named(source.roles[role]))
    amounts = {key: source.numbers(key, formulas=True) for key in _AMOUNTS}
    conditions = read_known_links(source, "condition", "conditions")
    moves: list[dict[str, Any]] = []
    for row, (target, chance, damage_type) in enumerate(
        zip(source.texts("target"), _hit_chances(source), _damage_types(source), strict=True)
    ):
        move: dict[str, Any] = {key: values[row] for key, values in amounts.items() if values[row]}
        if conditions[row]:
            move["condition"] = conditions[row][0]
        if len(conditions[row]) > 1:
            source.refuse(row, source.roles["condition"], "A move has one condition. Keep one.")
        if not move.keys() & {"damage", "heal", "shield", "condition"}:
            moves.append({})
            continue
        if "damage" in move and chance < 100:
            move["damage"] = f"chance({chance:g}) * ({move['damage']})"
        if "damage" in move and damage_type:
            move["type"] = damage_type
        if move.get("hits") == 1:
            del move["hits"]
        moves.append(move | {"target": _target(source, row, target, move)})
    return moves


def _grant(source: MappedTable, names: list[str]) -> None:
    """Makes each move a feature of its classes, at its level."""
    into = source.into
    classes = read_known_links(source, "class", "classes")
    if "class" not in source.roles:
        if "level" in source.roles:
            source.leave_out(source.roles["level"], "no column says which class learns the move")
        return
    for name, learners, level in zip(names, classes, own_levels(source), strict=True):
        for learner in learners:
            features = into.get("classes", learner, "features") or []
            if not any(name in feature["abilities"] for feature in features):
                into.extend(("classes", learner, "features"), [{"level": level or 1, "abilities": [name]}])


def _apply(source: MappedTable) -> None:
    into = source.into
    names = source.ids("abilities", source.key)
    moves = _read_moves(source)
    _warn_of_zero_accuracy(source, moves)
    uses = source.numbers("uses", formulas=True)
    for row, name in enumerate(names):
        for key, value in moves[row].items():
            into.claim(("abilities", name, "move", key), value)
        if uses[row]:
            into.claim(("abilities", name, "uses"), uses[row])
    source.write_texts("abilities", names, "name", "description")
    _read_costs(source, names)
    _grant(source, names)
    for column in source.rest(is_needed=lambda column: False):
        source.says(column.source, "the ability's value", column.id)
        into.claim_each("abilities", names, ("values", column.id), column.values)
    idle = [name for name in names if not into.get("abilities", name, "move")]
    if len(idle) == len(names):
        message = "These moves do nothing in a fight. `rename` a column to `Damage` or `Heal`."
        into.warnings.add_at(source.table.place, message)
    elif idle:
        source.notes.append(f"{len(idle):,} of them deal and heal nothing, and so have no part in fights.")


MOVES = TableKind(
    noun="moves",
    keys=("move", "name", "id"),
    key_becomes="the ability",
    roles={
        "name": Role("the ability's `name`", "words", ("name", "move")),
        "description": Role("the ability's `description`", "words", ("description", "effect")),
        **{key: Role(f"the move's `{key}`") for key in _AMOUNTS},
        "target": Role("the move's `target`", "words"),
        "type": Role("the type of damage", "words"),
        "condition": Role("the condition that it puts on", "words"),
        "accuracy": Role("the chance that its damage lands"),
        "uses": Role("the ability's `uses`"),
        "class": Role("the classes that learn it", "words"),
        "level": Role("the level at which it is learnt"),
    },
    apply=_apply,
    rank=2,
)
