"""Roll20's notation, in which `<` and `>` include the number, and a comparison counts dice."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import ClassVar

from rpglab.formula.dialects.reader import (
    BROWSER_FUNCTIONS,
    MAX_SPELT_OUT,
    NUMBER,
    DialectReader,
    TypedModifier,
    find_modifier,
    modifiers_text,
)

_NAMES = {"": "cs", "f": "cf", "r": "rr", "k": "kh", "d": "dl"}
# Sorting, and the colouring of criticals, leave the result as it is.
_LOOKS = ("s", "sa", "sd", "cs", "cf")
_KEEPS = ("kh", "kl", "dh", "dl")


class Roll20(DialectReader):
    """Reads Roll20's rolls, and refuses the mixes of modifiers whose order it does not document."""

    tool = "Roll20"
    opening = r"/(?:r|roll|gr|gmroll)\s"
    closing = r"(?<=\s)[a-z]{3}[a-z\s.,:'!]*"
    functions: ClassVar[Mapping[str, str]] = BROWSER_FUNCTIONS
    named_dice: ClassVar[Mapping[str, str]] = {"f": "F", "%": "100"}
    modifier = rf"(![!p]?|ro?|[kd][hl]?|c[sf]|s[ad]?|f|(?=[<>=]\d))([<>=](?=\d))?({NUMBER})?"

    def hint(self, word: str) -> str:
        if word in "<>=":
            return "There `>` means `>=`, and it goes straight after dice or a group, as in `{1d20+5}>15`."
        return super().hint(word)

    def term(self) -> str:
        start = self.position
        base = super().term()
        if not self.take(r"\s*\*\*\s*"):
            return base
        if re.search(r"(?:^|[-+*/%(\[{,])\s*-\s*$", self.text[:start]):
            self.refuse(
                (start, self.position), "Put brackets around this power, or around its negative base."
            )
        sign = "-" if self.take("-") else ""
        return f"({base} ^ {sign}{super().term()})"

    def amount(self) -> str:
        if not self.take(r"\[\["):
            return super().amount()
        inner = self.expression()
        self.expect(r"\]\]")
        return f"({inner})"

    def translate(self, modifiers: list[TypedModifier], sides: str) -> list[TypedModifier]:
        found = []
        for typed in modifiers:
            if typed.name in _LOOKS:
                continue
            name = _NAMES.get(typed.name, typed.name)
            value = typed.value
            if name in ("ro", "rr") and value is None:
                value = self.faces(sides, typed).start
            compare = {"<": "<=", ">": ">="}.get(typed.compare, typed.compare)
            found.append(TypedModifier(name, compare, value, typed.span))
        found = self.unite_repeats(found, sides)
        for stage in (_KEEPS, ("ro", "rr", "!", "!!", "!p")):
            alike = [each for each in found if each.name in stage]
            if len(alike) > 1:
                self.refuse_modifier(
                    alike[1],
                    f"acts with `{alike[0]}` in an order that Roll20 does not document. "
                    "Leave out `dialect`, and modifiers act in the order typed.",
                )
        names = {each.name: each for each in found}
        if "cf" in names and "cs" not in names:
            self.refuse_modifier(names["cf"], "takes failures from successes, so give both, as in `3d6>3f1`.")
        return found

    def dice(self, count: str, sides: str, modifiers: list[TypedModifier]) -> str:
        found = self.translate(modifiers, sides)
        piercing = find_modifier(found, "!p")
        if not piercing:
            return f"{count}d{sides}{modifiers_text(found)}"
        if len(found) > 1 or not count.isdigit():
            self.refuse_modifier(piercing, "is supported only as the one modifier of a fixed number of dice.")
        # Every roll counts one less, and the first of each die gets its 1 back.
        faces = ", ".join(str(face - 1) for face in self.faces(sides, piercing))
        value = None if piercing.value is None else piercing.value - 1
        return f"({count}d{{{faces}}}{piercing._replace(name='!', value=value)} + {count})"

    def group(self, members: list[str], modifiers: list[TypedModifier]) -> str:
        """The modifiers of a group with one member act on each of its dice, not on its total."""
        found = self.translate(modifiers, "")
        if len(members) > 1 or not found:
            return super().group(members, modifiers)
        (member,) = members
        names = {each.name for each in found}
        one_term = re.fullmatch(r"(\d+d[\dF]+(?:(?:[kd][hl]|r[or]|!)[<>=\d]*)*)((?: [-+] \d+)*)", member)
        if one_term:
            dice, bonuses = one_term.groups()
            allowed = {"cs", "cf"} if bonuses else {"cs", "cf", *_KEEPS}
            if names <= allowed:
                bonus = sum(map(int, re.findall(r"[-+]\d+", bonuses.replace(" ", ""))))
                return dice + "".join(_with_lower_target(each, bonus) for each in found)
        if names <= set(_KEEPS) and re.fullmatch(r"\d+d\d+(?: \+ \d+d\d+)*", member):
            terms = [(int(count), die) for count, die in re.findall(r"(\d+)(d\d+)", member)]
            if 1 < sum(count for count, _ in terms) <= MAX_SPELT_OUT:
                return super().group([die for count, die in terms for _ in range(count)], modifiers)
        self.refuse_modifier(
            found[0],
            "acts on each die of this group, which is supported as in `{4d6+3d8}k4` and `{3d20+5}>21`.",
        )


def _with_lower_target(modifier: TypedModifier, bonus: int) -> str:
    """A bonus on each die counts the same successes as a target that is lower by as much."""
    if not bonus or modifier.value is None:
        return str(modifier)
    return f"{modifier.name}{modifier.compare}({modifier.value - bonus})"
