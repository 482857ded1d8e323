"""The arithmetic that all dice tools share, read strictly and written out again in native notation."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple, NoReturn

from rpglab import dice
from rpglab.audience import advice
from rpglab.dice import Distribution, Outcome, limits
from rpglab.dice.modifiers import CLAMPS, EXPLOSIONS, KEEPS, NAMES, stage_of
from rpglab.dice.numbers import COMPARISONS
from rpglab.errors import Error, FormulaError
from rpglab.formula.dialects.hand_steps import DiceChoice
from rpglab.formula.dialects.hands import DiceCup, HandStep, group_odds, pool_odds
from rpglab.formula.dialects.translation import Translation
from rpglab.formula.notation import plain_signs
from rpglab.formula.parse import MAX_NESTING, too_deep
from rpglab.formula.rolling.dice_terms import as_whole
from rpglab.formula.syntax_advice import pointed
from rpglab.formula.tree import Span

LABEL = r"\[[^\[\]]*\]"
NUMBER = r"\d{1,15}"
# Words after a roll, which Roll20 and Avrae only repeat. Any that look like more of the roll are refused instead,
# since a stray space, as in `4d6 kh3`, would silently change the odds.
REMARK = (
    r"(?<=\s)(?![a-z]{1,2}[<>=]*\d|(?:min|max)\d|(?:[a-z]|[kdp][hl]|r[roa]|xo|c[sf])\s*(?:\d|$))"
    r"(?![\s\S]*(?:(?<![a-z])d[\d%]|[-+*/]\s*[\d(@]|\[\[))(?u:[^\W\d])[\s\S]*"
)
# Both browser tools round halves upwards, also below zero.
BROWSER_FUNCTIONS = {name: name + "({})" for name in ("floor", "ceil", "abs")} | {"round": "floor({} + 0.5)"}


class TypedModifier(NamedTuple):
    """A modifier as the tool spells it, or, once it has been translated, as we do."""

    name: str
    compare: str
    value: int | None
    span: Span
    # A number between the name and the comparison, as in `r2=1` or `mt3>4`.
    amount: int | None = None

    def __str__(self) -> str:
        return f"{self.name}{self.compare.removeprefix('=')}{'' if self.value is None else self.value}"

    def inclusive(self) -> TypedModifier:
        """A strict `<3` as `<=2`, which no tool reads differently."""
        if self.compare not in ("<", ">") or self.value is None:
            return self
        return self._replace(
            compare=self.compare + "=", value=self.value + (1 if self.compare == ">" else -1)
        )

    def matches(self, face: Outcome) -> bool:
        assert self.value is not None
        return COMPARISONS[self.compare or "="](face, self.value)


class DialectReader:
    """A recursive-descent reader of one roll. Each rule reads on from `position`, and returns native notation.

    A subclass describes one tool. Whatever it does not name is refused, so that nothing is read with the
    wrong meaning.
    """

    tool: ClassVar[str]
    # Patterns for what may stand before a roll, after it, and between its parts.
    opening = closing = ""
    filler = rf"(?:\s|{LABEL})*"
    # Operators, loosest first.
    operators: ClassVar[tuple[str, ...]] = ("[-+]", r"\*(?!\*)|[/%]")
    # What each operator or function becomes, where that is more than its own name.
    rewrites: ClassVar[Mapping[str, str]] = {}
    functions: ClassVar[Mapping[str, str]] = {}
    named_dice: ClassVar[Mapping[str, str]] = {}
    # A modifier, with the groups `name`, `compare` and `value`, and perhaps `amount`.
    modifier: ClassVar[str] = "(?!)"

    def __init__(self, typed: str, explode_depth: int | None = None) -> None:
        self.typed = typed
        self.text = plain_signs(typed)
        self.position = 0
        self.explode_depth = explode_depth
        # These four go into the translation.
        self.parts: dict[str, Distribution] = {}
        self.notes: list[str] = []
        self.is_rare = False
        self.ignores_a_modifier = False
        self._depth = 0

    def translation(self) -> Translation:
        with limits.count_steps():
            native = self.native()
        return Translation(
            native, self.parts, tuple(dict.fromkeys(self.notes)), self.is_rare, self.ignores_a_modifier
        )

    def native(self) -> str:
        """The whole roll in native notation."""
        self.take(rf"\s*(?:{self.opening})?")
        result = self.expression()
        if not self.take(rf"(?:{self.closing})?\s*\Z"):
            self.refuse_next()
        return result

    def take(self, pattern: str) -> re.Match[str] | None:
        """Move past the pattern, if it comes next."""
        if found := re.compile(pattern, re.IGNORECASE | re.ASCII).match(self.text, self.position):
            self.position = found.end()
        return found

    def expect(self, pattern: str) -> re.Match[str]:
        """Move past the pattern, or refuse the roll."""
        return self.take(pattern) or self.refuse_next()

    def refuse(self, span: Span, message: str) -> NoReturn:
        raise FormulaError(pointed(self.typed, span, message))

    def refuse_next(self) -> NoReturn:
        """Refuse the roll at whatever comes next."""
        found = re.compile(r"\s*(\w{1,20}|\S|)").match(self.text, self.position)
        assert found
        word = found[1]
        if not word:
            self.refuse(found.span(1), "The roll stops too soon. Add the missing number, dice or bracket.")
        if word in ("@", "?", "$"):
            self.refuse(found.span(1), "A roll cannot read a sheet or ask a question. Put the number here.")
        self.refuse(found.span(1), f"`{word}` cannot be read here as {self.tool} notation. {self.hint(word)}")

    def hint(self, word: str) -> str:
        """What to do about a word that cannot be read."""
        then = advice(python=" and leave out `dialect`")
        return f"Correct it, or write the roll in rpglab's own notation{then}."

    def expression(self, level: int = 0) -> str:
        """Terms joined by the operators of this level, or by tighter ones."""
        if level == len(self.operators):
            return self.signed()
        result = self.expression(level + 1)
        while found := self.take(self.operators[level]):
            sign = found[0]
            result = self.rewrites.get(sign, f"{{}} {sign} {{}}").format(result, self.expression(level + 1))
        return result

    def signed(self) -> str:
        """A term with any signs before it."""
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise too_deep()
        self.take(r"\s*")
        sign = self.take("[-+]")
        result = f"({sign[0]}{self.signed()})" if sign else self.term()
        self.take(self.filler)
        self._depth -= 1
        return result

    def term(self) -> str:
        """A group, a call, dice or an amount."""
        if self.take(r"\{"):
            return self.group(self.members(r"\}"), self.modifiers())
        call = self.take(rf"({'|'.join(self.functions)})\(") if self.functions else None
        if call:
            return self.functions[call[1].lower()].format(", ".join(self.members(r"\)")))
        count = self.amount()
        if not self.take("d"):
            return count or self.refuse_next()
        named = self.take("|".join(self.named_dice) or "(?!)")
        sides = self.named_dice[named[0].lower()] if named else self.amount() or self.refuse_next()
        return self.dice(count or "1", sides, self.modifiers())

    def amount(self) -> str:
        """A number or a bracket, or nothing."""
        if self.take(r"\("):
            inner = self.expression()
            self.expect(r"\)")
            return f"({inner})"
        found = self.take(rf"\d{{0,15}}\.{NUMBER}|{NUMBER}")
        return found[0] if found else ""

    def members(self, closing: str) -> list[str]:
        """Expressions between commas, up to the closing bracket."""
        found = [self.expression()]
        while self.take(","):
            found.append(self.expression())
        self.expect(closing)
        return found

    def modifiers(self) -> list[TypedModifier]:
        found = []
        # A modifier may have no name, as in `3d6>3`, so the pattern can match without taking anything.
        while (typed := self.take(self.modifier)) and typed[0]:
            groups = typed.groupdict("")
            value, amount = [int(groups[key]) if groups.get(key) else None for key in ("value", "amount")]
            found.append(
                TypedModifier(groups["name"].lower(), groups["compare"], value, typed.span(), amount)
            )
        return found

    def dice(self, count: str, sides: str, modifiers: list[TypedModifier]) -> str:
        own = self.translate(modifiers, sides)
        if own is not None:
            return f"{count}d{sides}{modifiers_text(own)}"
        steps = self.steps(modifiers, sides)
        return self._part(modifiers, lambda cup: self._pool_odds(count, sides, steps, cup))

    def group(self, members: list[str], modifiers: list[TypedModifier]) -> str:
        own = self.translate(modifiers, "")
        # We refuse modifiers on a group of one, because the tools disagree on them.
        if own is not None and (len(members) > 1 or not own):
            return f"{{{', '.join(members)}}}{modifiers_text(own)}"
        steps = self.steps(modifiers, "")
        return self._part(modifiers, lambda cup: group_odds(list(map(self._odds_of, members)), steps, cup))

    def translate(self, modifiers: list[TypedModifier], sides: str) -> list[TypedModifier] | None:
        """The tool's modifiers as ours, or None if ours cannot say the same. `sides` is empty for a group."""
        raise NotImplementedError

    def steps(self, modifiers: list[TypedModifier], sides: str) -> list[HandStep]:
        """What the modifiers do to each hand, for those that cannot be translated."""
        raise NotImplementedError

    def _part(self, modifiers: list[TypedModifier], work: Callable[[DiceCup], Distribution]) -> str:
        """Work out a term hand by hand, and give the name that stands for its odds."""
        depth = dice.DEFAULT_DEPTH if self.explode_depth is None else self.explode_depth
        try:
            limits.check(depth, limits.MAX_DEPTH, "explosions of one die")
            odds = work(DiceCup(depth))
        except Error as problem:
            span = min(each.span[0] for each in modifiers), max(each.span[1] for each in modifiers)
            raise type(problem)(pointed(self.typed, span, str(problem))) from None
        name = f"part{len(self.parts) + 1}"
        self.parts[name] = odds
        self.is_rare = True
        return name

    def _odds_of(self, native: str) -> Distribution:
        return Translation(native, self.parts).odds(self.explode_depth)

    def _pool_odds(self, count: str, sides: str, steps: Sequence[HandStep], cup: DiceCup) -> Distribution:
        """The odds of dice whose number and sides may themselves be rolled."""

        def with_die(die: Distribution) -> Distribution:
            return self._for_each(
                count, "The number of dice", 0, lambda number: pool_odds(number, die, steps, cup)
            )

        if not sides.startswith("("):
            return with_die(self._odds_of(f"d{sides}"))
        return self._for_each(sides, "A die's number of sides", 1, lambda top: with_die(dice.uniform(1, top)))

    def _for_each(
        self, native: str, what: str, least: int, work: Callable[[int], Distribution]
    ) -> Distribution:
        """The odds of `work` on whichever whole number a roll comes to."""
        chooser = self._odds_of(native)
        cases = reversed(dice.weights(chooser))
        return dice.mixture(
            [(weight, work(as_whole(number, what, least=least))) for number, weight in cases], after=chooser
        )

    def as_typed(self, modifier: TypedModifier) -> str:
        return self.typed[slice(*modifier.span)].strip()

    def refuse_modifier(self, modifier: TypedModifier, why: str) -> NoReturn:
        self.refuse(modifier.span, f"{self.tool}'s `{self.as_typed(modifier)}` {why}")


def unite_repeats(modifiers: list[TypedModifier], sides: str) -> list[TypedModifier] | None:
    """`rr1rr2` as `rr<=2`, for tools in which a repeated modifier acts once, on all the faces named.

    It is None unless those are the lowest faces of a plain die, or the highest.
    """
    result: list[TypedModifier] = []
    for later in modifiers:
        if result and result[-1].name == later.name and later.name in ("ro", "rr", "!"):
            earlier = result.pop()
            if not sides.isdigit() or int(sides) > 1000 or earlier.value is None or later.value is None:
                return None
            faces = range(1, int(sides) + 1)
            named = [face for face in faces if earlier.matches(face) or later.matches(face)]
            if named == list(faces[: len(named)]):
                later = later._replace(compare="<=", value=len(named))
            elif named == list(faces[-len(named) :]):
                later = later._replace(compare=">=", value=named[0])
            else:
                return None
        result.append(later)
    return result


def is_native(modifiers: list[TypedModifier]) -> bool:
    """Whether we have these modifiers, and take them in this order: rerolls and explosions, keeps, then counts."""
    names = ["!" if each.name in EXPLOSIONS else each.name for each in modifiers]
    once_only = [name for name in names if name not in KEEPS + CLAMPS]
    if not set(names) <= set(NAMES) or len(set(once_only)) < len(once_only):
        return False
    stage = 0
    for name in names:
        own_stage = stage_of(name)
        if own_stage < stage and not (name in CLAMPS and stage == 1):
            return False
        stage = max(stage, own_stage)
    return True


def choice_by_face(modifiers: Sequence[TypedModifier]) -> DiceChoice:
    """The dice that any of the modifiers names."""
    return DiceChoice(tuple([(each.compare, each.value) for each in modifiers]))


def modifiers_text(modifiers: list[TypedModifier]) -> str:
    return "".join(map(str, modifiers))


def find_modifier(modifiers: list[TypedModifier], name: str) -> TypedModifier | None:
    return next((modifier for modifier in modifiers if modifier.name == name), None)
