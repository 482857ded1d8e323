"""Foundry VTT's notation, in which comparisons are strict, `r` rerolls once and `x` explodes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from rpglab.formula.dialects.reader import (
    BROWSER_FUNCTIONS,
    NUMBER,
    DialectReader,
    TypedModifier,
    find_modifier,
)

_NAMES = {"r": "ro", "x": "!", "k": "kh", "d": "dl", "df": "cf"}
_COMMAND = r"/(?:r|roll|gmr|gmroll|br|broll|blindroll|sr|selfroll|pr|publicroll)\s"
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_KEEPS = ("kh", "kl", "dh", "dl")


class Foundry(DialectReader):
    """Reads Foundry VTT's rolls, and refuses the mixes of modifiers that it works out otherwise than we do."""

    tool = "Foundry"
    opening = _COMMAND
    closing = "#.*"
    functions: ClassVar[Mapping[str, str]] = BROWSER_FUNCTIONS | {
        name: name + "({})" for name in ("min", "max", "sqrt")
    }
    named_dice: ClassVar[Mapping[str, str]] = {"f": "F", "c": "{0, 1}", "%": "100"}
    modifier = rf"(rr?|xo?|k[hl]?|d[hlf]?|min|max|c[sf]|sf|ms|even|odd)((?:[<>]=?|=)(?=\d))?({NUMBER})?"

    def hint(self, word: str) -> str:
        if word in "<>=":
            return (
                "Count dice as in `3d6cs>3`. A cap on rerolls or explosions, as in `x2=6`, is not supported."
            )
        return super().hint(word)

    def amount(self) -> str:
        if not self.take(rf"\[\[\s*(?:{_COMMAND})?"):
            return super().amount()
        inner = self.expression()
        self.expect(r"(?:#[^\]]*)?\]\]")
        return f"({inner})"

    def dice(self, count: str, sides: str, modifiers: list[TypedModifier]) -> str:
        if once := find_modifier(modifiers, "xo"):
            return self.exploding_once(count, sides, modifiers, once)
        last = modifiers[-1] if modifiers else None
        if last and last.name == "ms" and last.value is not None:
            total = super().dice(count, sides, modifiers[:-1])
            if not last.value:  # Foundry takes a margin of 0 for no margin.
                return total
            return f"({last.value} - {total})" if "<" in last.compare else f"({total} - {last.value})"
        return super().dice(count, sides, modifiers)

    def translate(self, modifiers: list[TypedModifier], sides: str) -> list[TypedModifier]:
        found: list[TypedModifier] = []
        for typed in modifiers:
            own = typed._replace(name=_NAMES.get(typed.name, typed.name))
            before = {each.name: each for each in found}
            if own.name in ("sf", "ms", "even", "odd", "xo"):
                self.refuse_modifier(
                    typed, "is not supported here. List each face's worth, as in `6d{0, 1}`."
                )
            if own.name in ("ro", "rr", "!") and own.value is None and not sides.isdigit():
                self.refuse_modifier(typed, "needs its number on such a die, as in `r1` or `x6`.")
            if own.name in ("ro", "rr") and own.value is None:
                own = own._replace(value=1)
            if own.name in _KEEPS and own.value == 0:
                self.refuse_modifier(typed, "counts as 1 there. Write 1, or leave the modifier out.")
            if before.keys() & {"min", "max"} and own.name not in _KEEPS and not _is_range(before, own):
                self.refuse_modifier(typed, "reads each die as it was before `min` or `max`. Put those last.")
            if typed.name == "cf" and "cs" in before:
                self.refuse_modifier(
                    typed, "replaces the count of successes. To subtract failures, write `df`."
                )
            found.append(self._translate_deduction(own, before, sides) if typed.name == "df" else own)
        return [each.inclusive() for each in found]

    def _translate_deduction(
        self, failure: TypedModifier, before: Mapping[str, TypedModifier], sides: str
    ) -> TypedModifier:
        """Foundry's `df` as our `cf`. With no number, it takes every face that is not a success."""
        success = before.get("cs")
        if success and success.value is not None:
            if failure.value is None:
                if success.compare in _OPPOSITE:
                    return failure._replace(compare=_OPPOSITE[success.compare], value=success.value)
            elif not any(
                success.matches(face) and failure.matches(face) for face in self.faces(sides, failure)
            ):
                return failure
        self.refuse_modifier(failure, "is supported only after `cs`, on other faces, as in `6d10cs>=6df=1`.")


def _is_range(before: Mapping[str, TypedModifier], clamp: TypedModifier) -> bool:
    """Whether this makes a `min` and a `max` that cannot act on the same die."""
    both = {**before, clamp.name: clamp}
    if clamp.name in before or clamp.name not in ("min", "max"):
        return False
    return (both["min"].value or 0) <= (both["max"].value or 0)
