"""The entries that a formula names: in its names, in what it calls, and in its quoted arguments."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property, partial

from rpglab.engine.mentions.in_fields import (
    in_build,
    in_id_or_tag,
    in_name,
    offering_skill,
    subject_for,
)
from rpglab.engine.mentions.mention import Mention, entry_of, reaching
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.fight_rules import FOE
from rpglab.engine.model.keys import EntityId, Quantity
from rpglab.engine.model.references import holders, reference, stat_trained
from rpglab.engine.model.slots import value_of_second
from rpglab.errors import Error
from rpglab.formula.notation import PATTERNS, plain_signs, spelt
from rpglab.formula.parse import parse
from rpglab.formula.tree import Name, Op, Span, Text
from rpglab.schema.models.phrases import BLANK
from rpglab.text import fold

# Quoted text, or a name with the bracket that makes it a call. A name does not start inside a number or a die.
_TOKEN = re.compile(rf"""'[^']*'|"[^"]*"|(?<![\w.])(?P<name>{PATTERNS["NAME_PATTERN"]})(?P<call>\s*\()?""")
_FIRST_QUOTED = re.compile(r"""\s*('[^']*'|"[^"]*")\s*,?""")


class _DottedName:
    """A name such as `ability.rage.bonus` as it was typed, in which some of the parts are an entry's id."""

    def __init__(self, text: str, name: str, span: Span) -> None:
        self._typed = text[slice(*span)]
        self.id = name
        self.span = span

    def with_parts(self, parts: slice, new: str) -> str:
        """The name with an id in place of some parts. The others stay as typed."""
        typed = plain_signs(self._typed)
        sign = "@" if typed.startswith("@") else ""
        pieces = re.findall(r"`[^`]+`|[^.`]+", typed.removeprefix("@"))
        if len(pieces) != self.id.count(".") + 1:
            # One pair of backticks held several parts.
            pieces = [spelt(part) for part in self.id.split(".")]
        pieces[parts] = [spelt(new)]
        return sign + ".".join(pieces)

    def mention(self, entry: EntityId, start: int = 0, stop: int | None = None) -> Mention:
        return Mention(entry, self.span, partial(self.with_parts, slice(start, stop)))


def in_quotes(text: Text, read: Callable[[str], list[Mention]]) -> list[Mention]:
    """The mentions that a reader finds in a formula's quoted text, at their places in the formula."""
    return [mention.shifted(text.span[0] + 1)._replace(quotes=text.span) for mention in read(text.value)]


def _blank_stand_in(blank: re.Match[str]) -> str:
    """What lets a phrase's formula be parsed, with each name still in its place."""
    return ("1" if blank[1] == "number" else "_") * len(blank[0])


def _quoted_arguments(text: str, start: int) -> Iterator[Text]:
    while found := _FIRST_QUOTED.match(text, start):
        yield Text(found[1][1:-1], found.span(1))
        start = found.end()


def _names_and_calls(text: str) -> tuple[list[Name], list[Op]]:
    """What a formula asks for. A broken one, which a lenient ruleset may keep, is read word by word."""
    try:
        formula = parse(text)
        return list(formula.names), list(formula.calls)
    except Error:
        names, calls = [], []
    plain = plain_signs(text)
    for token in _TOKEN.finditer(plain):
        if token["name"]:
            name = fold(token["name"].removeprefix("@").replace("`", ""))
            if token["call"]:
                calls.append(Op(name, tuple(_quoted_arguments(plain, token.end())), (), token.span("name")))
            else:
                names.append(Name(name, token.span("name")))
    return names, calls


def table_called(compiled: CompiledRules, call: Op) -> tuple[str | None, str]:
    """The id of the table that a call looks up, if it does, and the column that follows it in the call's name."""
    tables = compiled.names.index["tables"].by_fold
    if call.name in tables:
        return tables[call.name], ""
    table, _, column = call.name.rpartition(".")
    return tables.get(table), column


class FormulaReader:
    """Finds the mentions in formulas, by the names of one ruleset."""

    def __init__(self, compiled: CompiledRules) -> None:
        self._compiled = compiled
        # A large ruleset has the same formulas over and over.
        self._known: dict[tuple[str, frozenset[str]], list[Mention]] = {}

    def mentions(self, text: str, local_names: frozenset[str] = frozenset()) -> list[Mention]:
        """`local_names` mean something only in this formula, and so hide any entry that has the same id."""
        if (text, local_names) not in self._known:
            self._known[text, local_names] = self._in_formula(text, local_names)
        return list(self._known[text, local_names])

    def _in_formula(self, text: str, local_names: frozenset[str]) -> list[Mention]:
        stand_ins = {_blank_stand_in(blank) for blank in BLANK.finditer(text)}
        names, calls = _names_and_calls(BLANK.sub(_blank_stand_in, text) if stand_ins else text)
        mentions = []
        for name in names:
            mentions += self._in_name(_DottedName(text, name.id, name.span), local_names | stand_ins)
        for call in calls:
            mentions += self._in_call(call, _DottedName(text, call.name, call.span))
        return mentions

    def _suffix(self, name: _DottedName, suffix: str) -> Mention:
        entry = EntityId("suffixes", self._compiled.names.index["suffixes"].by_fold[suffix])
        return name.mention(entry, -1)

    def _in_name(self, name: _DottedName, local_names: frozenset[str]) -> list[Mention]:
        stem, _, suffix = name.id.rpartition(".")
        if name.id in local_names:
            if name.id.startswith(FOE):
                return self._in_reference(name, name.id.removeprefix(FOE), 1)
            return self._in_column(name, name.id, local_names)
        if stem in local_names and suffix in self._compiled.suffixes:
            return [*self._in_column(name, stem, local_names), self._suffix(name, suffix)]
        return self._in_reference(name, name.id, 0)

    def _in_column(self, name: _DottedName, local: str, local_names: frozenset[str]) -> list[Mention]:
        """A goal may read its table's column as `<table>.<column>`, where it could also write `row.<column>`."""
        for key, table in self._compiled.names.index["tables"].by_fold.items():
            column = local.removeprefix(f"{key}.")
            if key != "row" and column != local and f"row.{column}" in local_names:
                return [name.mention(EntityId("tables", table), 0, key.count(".") + 1)]
        return []

    def _in_reference(self, name: _DottedName, folded: str, start: int) -> list[Mention]:
        """`folded` is the name from its part `start` on."""
        compiled = self._compiled
        quantity = reference(compiled, folded)
        if quantity is None or not (quantity.name or quantity.owner):
            return []
        match quantity.kind:
            case "stat":
                return [name.mention(entry_of(compiled, "stats", quantity.name), start)]
            case "knob":
                knob = compiled.names.index["knobs"].by_fold[quantity.name]
                return [name.mention(EntityId("knobs", knob), start)]
            case "suffix":
                stat = entry_of(compiled, "stats", quantity.owner)
                return [name.mention(stat, start, -1), self._suffix(name, quantity.name)]
            case "classlevel":
                return [name.mention(EntityId("classes", quantity.name), start + 1)]
            case "uses":
                return [name.mention(EntityId("abilities", quantity.name), start + 1)]
            case "ability":
                return [name.mention(EntityId("abilities", quantity.owner), start + 1, start + 2)]
            case "has":
                return self._in_has(name, quantity.name, start + 1)
            case "trained":
                return self._in_trained(name, quantity.name, start + 1)
            case _:
                return reaching(self._givers(quantity), name.span)

    def _givers(self, quantity: Quantity) -> list[EntityId]:
        """The items or classes without all of which `gear.x.y` or `class.x` would mean nothing."""
        compiled = self._compiled
        if quantity.kind == "gear":
            items = compiled.items_in_slot(quantity.owner)
            of_second = value_of_second(compiled, quantity.owner, quantity.name)
            value = quantity.name if of_second is None else of_second
            givers = [item for item in items if not value or value in compiled.items[item].values]
            return [EntityId("items", item) for item in givers]
        assert quantity.kind in ("class", "own"), "each kind of name in a formula must say what it mentions"
        # The default counts as a class of its own, which cannot be deleted.
        return [EntityId("classes", owner) for owner in compiled.class_values[quantity.name].formulas]

    def _in_has(self, name: _DottedName, held: str, start: int) -> list[Mention]:
        found = holders(self._compiled, held)
        if len(found) == 1:
            return [name.mention(found[0], start)]

        def either(new: str) -> str:
            # Entries of several sections share the id, and `has` is the most held of any. Now it takes two names.
            old, renamed = (name.with_parts(slice(start, None), each) for each in (held, new))
            return renamed if fold(new) == held else f"max({old}, {renamed})"

        return [Mention(entry, name.span, either) for entry in found]

    @cached_property
    def _subjects(self) -> dict[str, tuple[str, str]]:
        """The kind and the stat of each tag such as `skill_stealth`, which `{skill: [stealth]}` trains."""
        compiled = self._compiled
        found = {}
        for source in compiled.entities:
            entry = getattr(compiled.spec, source.section)[source.id]
            for training in (entry.trained, getattr(entry, "later_trained", {})):
                for kind, subjects in training.items():
                    for subject in subjects:
                        if stat := stat_trained(compiled, kind, subject):
                            found[fold(f"{kind}_{subject}")] = kind, stat
        return found

    def _in_trained(self, name: _DottedName, tag: str, start: int) -> list[Mention]:
        compiled = self._compiled
        trainers = [trainer.source for trainer in compiled.trainers.get(tag, ())]
        mentions = reaching(dict.fromkeys([*trainers, *offering_skill(compiled, tag)]), name.span)
        own_stat = compiled.names.index["stats"].by_fold.get(tag)
        if own_stat is None and tag not in self._subjects:
            return mentions
        typed_kind, *rest = name.id.split(".")[start:]
        kind, stat = (typed_kind, own_stat) if own_stat else self._subjects[tag]

        def respell(new: str) -> str:
            subject = subject_for(kind, new)
            if own_stat and fold(f"{kind}_{subject}") != fold(new):
                return name.with_parts(slice(start, None), new)
            if rest and typed_kind == fold(kind):
                return name.with_parts(slice(start + 1, None), subject)
            return name.with_parts(slice(start, None), f"{kind}_{subject}")

        return [*mentions, Mention(entry_of(compiled, "stats", stat), name.span, respell)]

    def _in_call(self, call: Op, name: _DottedName) -> list[Mention]:
        compiled = self._compiled
        first = call.args[0] if call.args else None
        if call.name == "using":
            words = [arg for arg in call.args if isinstance(arg, Text)]
            return [each for word in words for each in in_quotes(word, partial(in_id_or_tag, compiled))]
        if call.name == "success" and isinstance(first, Text):
            rolled = in_quotes(first, partial(in_name, compiled, "stats"))
            checks = filter(None, (compiled.check_of.get(mention.entry.id) for mention in rolled))
            return [*rolled, *reaching((EntityId("checks", check) for check in checks), call.span)]
        if call.name == "of" and isinstance(first, Text):
            return in_quotes(first, partial(in_build, compiled))
        if function := compiled.names.index["functions"].by_fold.get(call.name):
            return [name.mention(EntityId("functions", function))]
        table, column = table_called(compiled, call)
        return [name.mention(EntityId("tables", table), 0, -1 if column else None)] if table else []
