"""Avrae's notation, with Python's arithmetic and a total that loses its fraction."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from rpglab.formula.dialects.reader import NUMBER, DialectReader, TypedModifier, find_modifier

_NAMES = {"e": "!", "mi": "min", "ma": "max", "ph": "dh", "pl": "dl"}


class Avrae(DialectReader):
    """Reads Avrae, in which a group stands in round brackets and `p` drops dice."""

    tool = "Avrae"
    opening = r"!(?:r|roll)\s"
    closing = r"(?<=\s)(?!.*\b(?:adv|dis|ea)\b)[a-z]{3}[a-z\s.,:'!]*"
    operators = ("[<>=!]=|[<>]", "[-+]", "//|[*/%]")
    rewrites: ClassVar[Mapping[str, str]] = {
        "//": "floor({} / {})",
        "%": "(let a = {} in let b = {} in a - b * floor(a / b))",
    } | {sign: f"({{}} {sign} {{}})" for sign in ("<", "<=", ">", ">=", "==", "!=")}
    modifier = rf"([kp][hl]?|r[roa][hl]?|e[hl]?|m[ia])([<>])?({NUMBER})"

    def native(self) -> str:
        total = super().native()
        if "/" in total or "." in total:
            return f"let total = {total} in if total < 0 then ceil(total) else floor(total)"
        return total

    def hint(self, word: str) -> str:
        if word.lower() in ("adv", "dis", "ea"):
            return "Write advantage as `2d20kh1`, and disadvantage as `2d20kl1`."
        return super().hint(word)

    def term(self) -> str:
        if self.take(r"\("):
            members = self.members(r"\)")
            modifiers = self.modifiers()
            if len(members) > 1:
                return self.group(members, modifiers)
            if modifiers:
                self.refuse_modifier(
                    modifiers[0], "is not supported after brackets. Put it on the dice inside."
                )
            return f"({members[0]})"
        found = self.take(rf"({NUMBER})?d({NUMBER}|%)")
        if not found:
            return self.amount() or self.refuse_next()
        # Its percentile die is the tens die alone.
        sides = "{0, 10, 20, 30, 40, 50, 60, 70, 80, 90}" if found[2] == "%" else found[2]
        count = found[1] or "1"
        modifiers = self.modifiers()
        if once := find_modifier(modifiers, "ra"):
            if int(count) != 1:
                self.refuse_modifier(
                    once, "adds one die to the whole pool, which is supported for one die only."
                )
            return self.exploding_once(count, sides, modifiers, once)
        return self.dice(count, sides, modifiers)

    def translate(self, modifiers: list[TypedModifier], sides: str) -> list[TypedModifier]:
        found: list[TypedModifier] = []
        for typed, earlier in zip(modifiers, [None, *modifiers], strict=False):
            own = typed._replace(name=_NAMES.get(typed.name, typed.name))
            if own.name not in ("kh", "kl", "dh", "dl", "ro", "rr", "!", "min", "max"):
                self.refuse_modifier(
                    typed, "is not supported. Keep or drop with `h` or `l`, and reroll or explode by number."
                )
            if earlier and earlier.name[0] == typed.name[0] and typed.name[0] in "kp":
                self.refuse_modifier(
                    typed,
                    "joins the selection before it, which is not supported. "
                    "To drop both ends, write `dh1dl1` and leave out `dialect`.",
                )
            found.append(own.inclusive())
        return self.unite_repeats(found, sides)
