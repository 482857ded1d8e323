"""Avrae's notation, with Python's arithmetic and a total that loses its fraction."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from rpglab.formula.dialects.reader import NUMBER, DialectReader, TypedModifier

_NAMES = {"e": "!", "mi": "min", "ma": "max", "ph": "dh", "pl": "dl"}


class Avrae(DialectReader):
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
            members, modifiers = self.members(r"\)"), self.modifiers()
            if len(members) > 1:
                return self.group(members, modifiers)
            if modifiers:
                self.unreadable(modifiers[0], "is not supported after brackets. Put it on the dice inside.")
            return f"({members[0]})"
        if not (found := self.take(rf"({NUMBER})?d({NUMBER}|%)")):
            return self.amount() or self.stuck()
        # Its percentile die is the tens die alone.
        sides = "{0, 10, 20, 30, 40, 50, 60, 70, 80, 90}" if found[2] == "%" else found[2]
        count, modifiers = found[1] or "1", self.modifiers()
        if once := next((each for each in modifiers if each.name == "ra"), None):
            if int(count) != 1:
                self.unreadable(once, "adds one die to the whole pool, which is supported for one die only.")
            return self.exploding_once(count, sides, modifiers, once)
        return self.dice(count, sides, modifiers)

    def translated(self, modifiers: list[TypedModifier], sides: str) -> list[TypedModifier]:
        found: list[TypedModifier] = []
        for typed, earlier in zip(modifiers, [None, *modifiers], strict=False):
            own = typed._replace(name=_NAMES.get(typed.name, typed.name))
            if own.name not in ("kh", "kl", "dh", "dl", "ro", "rr", "!", "min", "max"):
                self.unreadable(
                    typed, "is not supported. Keep or drop with `h` or `l`, and reroll or explode by number."
                )
            if earlier and earlier.name[0] == typed.name[0] and typed.name[0] in "kp":
                self.unreadable(
                    typed,
                    "joins the selection before it, which is not supported. "
                    "To drop both ends, write `dh1dl1` and leave out `dialect`.",
                )
            found.append(own.inclusive())
        return self.united(found, sides)
