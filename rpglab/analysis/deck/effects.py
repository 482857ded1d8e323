"""What cards can do to one action, boiled down so that hands which act alike can be merged.

A modifier that reads no stat is a *term*: a small table, over the few cards that it depends on, of what it adds
to a running total. Any other card that the action may read is *marked*. Two hands with the same totals and the
same marked cards give the same numbers whatever the formulas are, so the engine needs to see only one of them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from rpglab.analysis.deck.cards import Cards, Hand, column, members, union
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.stats import applied
from rpglab.engine.model.dependencies import edges_of, reads_of
from rpglab.engine.model.records import ALL_ACTIONS, BoundFormula, CompiledModifier, EntityId, Key
from rpglab.errors import Error
from rpglab.formula.tree import Name, Number
from rpglab.formula.values import Coded, Column
from rpglab.text import fold

# Amounts and costs are counted in whole units, far finer than the engine's tolerance.
UNITS = 10**12
_WIDEST_TERM = 8
_TOTAL_BITS = 128


class CardTerm(NamedTuple):
    cards: Hand
    # By the part of `cards` that is held.
    table: Mapping[Hand, int]


def _subsets(hand: Hand) -> list[Hand]:
    found = [0]
    for card in members(hand):
        found += [subset | 1 << card for subset in found]
    return found


class Tables:
    """The terms of a deck's modifiers and gates. Actions share them."""

    def __init__(self, cards: Cards) -> None:
        self.cards, self.compiled = cards, cards.compiled
        self._rules: dict[tuple[str, CompiledModifier], list[CardTerm] | None] = {}
        self._gates: dict[EntityId, list[CardTerm] | None] = {}
        items = self.compiled.rules.items
        self.gated = [
            source
            for source in dict.fromkeys(
                [*cards.bringers, *(h.source for h in cards.start._resolved.holdings)]
            )
            if ("requires",) in self.compiled.formulas.get(source, ())
            or (source.section == "items" and items[source.id].classes)
        ]

    def reads(self, sites: Iterable[BoundFormula | None], stat: str = "") -> list[Key]:
        compiled = self.compiled
        return [
            key
            for site in sites
            if site
            for key in reads_of(compiled, site, compiled.class_of(site.source), stat)
        ]

    def _deciders(self, keys: Iterable[Key]) -> Hand | None:
        """The cards that decide some quantities, unless a stat or a condition has a say too."""
        reached, waiting = set(), list(keys)
        while waiting:
            key = waiting.pop()
            if key[0] == "stat" or key[:2] in (("held", "conditions"), ("trained", ALL_ACTIONS)):
                return None
            if key not in reached:
                reached.add(key)
                waiting += self.read_by(key)
        return union(map(self.cards.behind, reached))

    def read_by(self, key: Key) -> list[Key]:
        """What a quantity that is not a stat may read."""
        return [edge.reads for edge in edges_of(self.compiled, key)]

    def of_rule(self, stat: str, rule: CompiledModifier) -> list[CardTerm] | None:
        """None if the modifier is not a plain sum over a few cards."""
        if (stat, rule) not in self._rules:
            try:
                self._rules[stat, rule] = self._rule_terms(stat, rule)
            except Error:  # It fails in some hand, which may never be legal.
                self._rules[stat, rule] = None
        return self._rules[stat, rule]

    def _rule_terms(self, stat: str, rule: CompiledModifier) -> list[CardTerm] | None:
        cards, is_card = self.cards, rule.source.section == "traits"
        read = self._deciders(self.reads([rule.when, rule.amount], stat) + [rule.source.held] * (not is_card))
        if read is None or rule.kind == "set" or rule.is_effect or rule.source.section == "classes":
            return None
        # Each copy of a card that names an action adds for itself.
        holders = [(1 << c, EntityId("traits", cards.names[c])) for c in members(cards.bringers[rule.source])]
        terms = []
        for own, holder in holders if is_card else [(0, rule.source)]:
            if own and not rule.when and isinstance(amount := rule.amount.formula.tree, Number):
                terms.append(CardTerm(own, {0: 0, own: round(amount.value * UNITS)}))
                continue
            if not 0 < (read | own).bit_count() <= _WIDEST_TERM:
                return None
            evaluator = cards.evaluator(map(cards.resolved, hands := _subsets(read | own)))
            work = partial(_amount, rule=rule, holder=holder, stat=stat)
            if isinstance(evaluator.result(work, stat), Coded):
                return None
            amounts = column(evaluator, work, stat).tolist()
            terms.append(
                CardTerm(read | own, {h: round(a * UNITS) for h, a in zip(hands, amounts, strict=True)})
            )
        return terms

    def gate_reads(self, source: EntityId) -> list[Key]:
        return self.reads([self.compiled.formulas[source].get(("requires",))])

    def of_gate(self, source: EntityId) -> list[CardTerm] | None:
        """Tables with 1 where what a card or item asks is not met; None if only the whole hand can tell."""
        if source not in self._gates:
            try:
                self._gates[source] = self._gate_terms(source)
            except Error:
                self._gates[source] = None
        return self._gates[source]

    def _gate_terms(self, source: EntityId) -> list[CardTerm] | None:
        cards = self.cards
        if (read := self._deciders(self.gate_reads(source))) is None:
            return None
        terms = []
        for scope in self._ways_to_hold(source, read):
            if scope.bit_count() > _WIDEST_TERM:
                return None
            hands = _subsets(scope)
            allowed = cards.allowed(source, list(map(cards.resolved, hands)))
            terms.append(CardTerm(scope, dict(zip(hands, (~allowed).tolist(), strict=True))))
        return terms

    def _ways_to_hold(self, source: EntityId, beside: Hand = 0) -> list[Hand]:
        """For each card that brings a source, the cards that decide whether it is then held."""
        beside |= self.cards.rivals(source)
        scopes = [beside | 1 << card for card in members(self.cards.bringers[source])] or [beside]
        return [scope for scope in dict.fromkeys(scopes) if scope]

    def of_enabler(self, source: EntityId) -> list[CardTerm] | None:
        """Tables with 1 where something that enables an action is held."""
        if source.section == "abilities":
            return None
        cards, terms = self.cards, []
        for scope in self._ways_to_hold(source):
            if scope.bit_count() > _WIDEST_TERM:
                return None
            held = {h: any(x.source == source for x in cards.resolved(h).holdings) for h in _subsets(scope)}
            terms.append(CardTerm(scope, held))
        return terms


def _amount(evaluator: Evaluator, rule: CompiledModifier, holder: EntityId, stat: str) -> Column:
    return applied(evaluator, rule, evaluator.holds(holder), stat)[1]


class Effects:
    """The terms, marks and gates that bear on one action."""

    def __init__(self, tables: Tables, action: str, flaws: Hand, enforced: frozenset[EntityId]) -> None:
        self.tables, self.cards, self.compiled, self.action = tables, tables.cards, tables.compiled, action
        self.marked: Hand = 0
        self.enablers: list[CardTerm] = []
        self.bars: list[CardTerm] = []
        # Gates that only the engine can test, on whole hands: those that are enforced, and those let be.
        self.open_gates: list[EntityId] = []
        self.waived_gates: list[EntityId] = []
        # How many formulas read each quantity that the action may depend on.
        self.read: Counter[Key] = Counter()
        self._sums: list[tuple[str, str, CardTerm]] = []
        # The cards that could be of any use: all others only cost points.
        self.useful = flaws

        compiled, resolved = self.compiled, self.cards.start._resolved
        own = [
            *resolved.stats.values(),
            *(site for _, rule in resolved.modifiers for site in (rule.amount, rule.when)),
        ]
        checks = [("check", action), ("check", compiled.check_of.get(action, ""))]
        self._follow([("stat", action), ("stat", ALL_ACTIONS), *checks, *tables.reads(own)])
        for source in compiled.enablers.get(action, ()) if self.needs_item else ():
            if (terms := tables.of_enabler(source)) is None:
                self._follow([source.held])
            self.enablers += terms or []
            self.useful |= union(term.cards for term in terms or [])
        self.changing = self.marked | union(t.cards for t in (*self.enablers, *(s[2] for s in self._sums)))
        self._add_gates(enforced)
        self.sums = list(self._packed())
        for source in self.open_gates:
            # Such a gate is tested with its card taken out, which changes every term that the card is in.
            held = self.cards.behind(source.held)
            self.marked |= union(term.cards for term in self.sums if term.cards & held)

    @property
    def needs_item(self) -> bool:
        entry = self.compiled.rules.actions.get(self.action)
        return entry is not None and entry.needs_item

    def _follow(self, keys: Iterable[Key]) -> None:
        waiting = list(keys)
        while waiting:
            self.read[key := waiting.pop()] += 1
            if self.read[key] > 1:
                continue
            self.marked |= self.cards.behind(key)
            self.useful |= self.marked
            if key[0] != "stat":
                waiting += self.tables.read_by(key)
                continue
            # A check, or a modifier of all actions, may ask whether the stat at hand is trained.
            waiting.append(("trained", fold(key[1])))
            summed = set()
            for rule in self.compiled.modifiers.get(key[1], ()):
                if (terms := self.tables.of_rule(key[1], rule)) is None:
                    waiting.append(rule.source.held)
                else:
                    summed |= {rule.when, rule.amount} - {None}
                    self._sums += [(key[1], rule.kind, term) for term in terms]
                    self.useful |= union(term.cards for term in terms)
            waiting += [
                edge.reads
                for edge in edges_of(self.compiled, key)
                if edge.site not in summed and (edge.site or edge.reads[0] != "held")
            ]

    def _add_gates(self, enforced: frozenset[EntityId]) -> None:
        """A card that a gate asks for is useful too, and may have a gate of its own."""
        cards, left = self.cards, list(self.tables.gated)
        always = {holding.source for holding in cards.start._resolved.holdings}
        while due := [s for s in left if s in always or cards.bringers[s] & self.useful]:
            for source in due:
                left.remove(source)
                if (terms := self.tables.of_gate(source)) is None and source not in enforced:
                    self.waived_gates.append(source)
                elif terms is None:
                    self.open_gates.append(source)
                    self._follow([source.held, *self.tables.gate_reads(source)])
                self.bars += terms or []
                self.useful |= union(term.cards for term in terms or [])

    def _same_total(self) -> dict[str, str]:
        """Stats to which adding is just adding to the action. Far fewer hands then need telling apart."""
        compiled, action, resolved = self.compiled, self.action, self.cards.start._resolved
        stats = [key[1] for key in self.read if key[0] == "stat" and key[1] != ALL_ACTIONS]
        if [name for name in stats if name in compiled.rules.actions] != [action] or resolved.modifiers:
            return {}
        if any(key[0] == "success" for key in self.read):  # Another check feels `all_actions` by itself.
            return {}
        same, base = {ALL_ACTIONS: action}, compiled.stat_rules[action].base
        replaced = (
            action in resolved.stats or compiled.bases.get(action) or self._has("set", action, ALL_ACTIONS)
        )
        for key in self.tables.reads([base]) if isinstance(base.formula.tree, Name) and not replaced else ():
            if key[0] == "stat" and self.read[key] == 1 and not self._has("percent", key[1]):
                limits = compiled.stat_rules[key[1]]
                same |= {} if limits.lowest or limits.highest else {key[1]: action}
        return same

    def _has(self, kind: str, *stats: str) -> bool:
        return any(rule.kind == kind for stat in stats for rule in self.compiled.modifiers.get(stat, ()))

    def _packed(self) -> Iterator[CardTerm]:
        """The terms, with each total in its own part of one long integer."""
        same, places = self._same_total(), dict[tuple[str, str], int]()
        for stat, kind, term in self._sums:
            shift = _TOTAL_BITS * places.setdefault((same.get(stat, stat), kind), len(places))
            yield CardTerm(term.cards, {held: amount << shift for held, amount in term.table.items()})
