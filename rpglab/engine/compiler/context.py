"""What compiling any part of a ruleset needs: parsing formulas, following references, collecting faults."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.keys import ALL_ACTIONS, CHOSEN, RANK, EntityId, Quantity
from rpglab.engine.model.records import BoundFormula, CompiledModifier
from rpglab.errors import Error, FormulaError, suggest
from rpglab.formula.parse import parse
from rpglab.schema.models.entities import MODIFIER_KINDS, Modifier
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold


class Compiler:
    """One run of compiling. A fault is noted and worked round, so that the designer hears of all of them at once."""

    def __init__(self, compiled: CompiledRules) -> None:
        self.compiled = compiled
        self.formulas: list[BoundFormula] = []
        self.faults: list[str] = []
        # Each stat that something trains: the tags under which that can be read, and where it first stands.
        self.trained_stats: dict[str, tuple[set[str], KeyPath]] = {}

    def refuse(self, path: KeyPath, message: str) -> None:
        self.faults.append(self.compiled.document.located(path, message))

    def warn(self, about: object, path: KeyPath, message: str) -> None:
        self.compiled.warnings.warn_once(about, self.compiled.document.located(path, message))

    def tolerate(self, about: object, path: KeyPath, message: str, instead: str) -> None:
        """A fault that a lenient ruleset reports once, saying what it does `instead`."""
        if self.compiled.settings.lenient:
            # The lines after the first show the formula, with a pointer to the fault.
            first, newline, rest = message.partition("\n")
            self.warn(about, path, f"{first} {instead}{newline}{rest}")
        else:
            self.refuse(path, message)

    def bind(
        self,
        text: str,
        path: KeyPath,
        source: EntityId | None = None,
        feeds: Quantity | None = None,
        *,
        names: Iterable[str] = (),
        in_class: bool = False,
        calls: tuple[str, ...] = (),
        fallback: str | None = "0",
    ) -> BoundFormula:
        """A formula, parsed and put in its place. In a lenient ruleset, `fallback` stands in for a broken one."""
        try:
            parsed = parse(text)
        except Error as problem:
            if isinstance(problem, FormulaError) and fallback is not None:
                self.tolerate(("broken", path, text), path, str(problem), f"{fallback} is used instead.")
                return self.bind(fallback if fallback != text else "0", path, source, feeds)
            self.refuse(path, str(problem))
            parsed = parse("0")
        in_class = in_class or (source is not None and source.section == "classes")
        local_names = frozenset(map(fold, names))
        functions = self.compiled.functions_called(parsed)
        formula = BoundFormula(parsed, path, source, feeds, local_names, in_class, calls, functions)
        self.formulas.append(formula)
        return formula

    def bind_optional(
        self,
        text: str | None,
        path: KeyPath,
        source: EntityId | None = None,
        feeds: Quantity | None = None,
        *,
        names: Iterable[str] = (),
        in_class: bool = False,
        fallback: str = "0",
    ) -> BoundFormula | None:
        if text is None:
            return None
        return self.bind(text, path, source, feeds, names=names, in_class=in_class, fallback=fallback)

    def find(self, section: str, typed: str, path: KeyPath) -> str | None:
        """The id that a reference means, or None once its fault is noted."""
        index = self.compiled.names.index[section]
        found = index.get(typed)
        if found is None:
            self.tolerate(("unknown", fold(typed)), path, index.complaint(typed), "It is left out.")
        return found

    def find_all(self, section: str, typed: Sequence[str], path: KeyPath) -> list[str]:
        found = [self.find(section, name, (*path, place)) for place, name in enumerate(typed)]
        return [identifier for identifier in found if identifier]

    def has_own_move(self, ability: str) -> bool:
        """Whether an ability has a move that the user wrote, and that is not just bundled or assumed."""
        has_move = self.compiled.spec.abilities[ability].move is not None
        return has_move and not self.compiled.document.is_bundled(("abilities", ability, "move"))

    def stats_in_groups(self, groups: Sequence[str], path: KeyPath) -> list[str]:
        group_of = {name: stat.entry.group for name, stat in self.compiled.stats.items()}
        known = {fold(group): group for group in group_of.values() if group}
        for group in groups:
            if fold(group) not in known:
                self.refuse(path, f"No stat has the group `{group}`.{suggest(group, known.values())}")
        return [name for name, group in group_of.items() if fold(group) in map(fold, groups)]

    def own_names(self, source: EntityId) -> tuple[str, ...]:
        """The names that mean something only in an entity's own formulas: a card's `rank`."""
        compiled = self.compiled
        if source.section != "traits" or compiled.has_own_rank:
            return ()
        entry = compiled.cards[source.id].entry
        # In a lenient ruleset from before cards had ranks, the name is unknown and counts as 0.
        is_plain = isinstance(entry.cost, int | float) and entry.max_ranks is None
        return () if is_plain and compiled.settings.lenient else (RANK,)

    def _targets(self, modifier: Modifier, path: KeyPath, source: EntityId) -> list[tuple[str, EntityId]]:
        """Each stat that a modifier may change, with what must be held for it to do so."""
        if fold(modifier.stat) == CHOSEN and source.section == "traits":
            self.compiled.cards[source.id].names_an_action = True
            actions = self.compiled.spec.actions
            return [(action, EntityId("traits", f"{source.id}:{action}")) for action in actions]
        if fold(modifier.stat) == ALL_ACTIONS:
            return [(ALL_ACTIONS, source)]
        stat = self.find("stats", modifier.stat, (*path, "stat"))
        return [(stat, source)] if stat else []

    def modifiers(
        self, entries: Sequence[Modifier], path: KeyPath, source: EntityId, *, is_effect: bool = False
    ) -> Iterator[tuple[str, CompiledModifier]]:
        """Each modifier compiled, after the stat that it changes."""
        names = self.own_names(source) if entries else ()
        for place, modifier in enumerate(entries):
            at = (*path, place)
            for stat, holder in self._targets(modifier, at, source):
                feeds = Quantity("stat", stat)
                when = self.bind_optional(modifier.when, (*at, "when"), holder, feeds, names=names)
                for key in MODIFIER_KINDS:
                    text = getattr(modifier, key)
                    if text is not None:
                        amount = self.bind(text, (*at, key), holder, feeds, names=names)
                        kind = "add" if key == "formula" else key
                        stacks_as = "" if kind == "set" else modifier.type or ""
                        is_by_rank = bool(names) and (_reads_rank(amount) or _reads_rank(when))
                        yield (
                            stat,
                            CompiledModifier(holder, kind, amount, when, is_effect, stacks_as, is_by_rank),
                        )


def _reads_rank(formula: BoundFormula | None) -> bool:
    return formula is not None and any(name.id.partition(".")[0] == RANK for name in formula.parsed.names)
