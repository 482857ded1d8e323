"""One real roll, from a seed. Each die has its own stream, so that more dice never change the earlier ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from random import Random

from rpglab import dice
from rpglab.formula import rolls, tree
from rpglab.formula.functions import exact
from rpglab.formula.pool_calls import names_of_pools
from rpglab.formula.rolling import dice_terms
from rpglab.formula.symbols import applied, of_constants, text_misused
from rpglab.formula.tree import Name, Node, Number, Op, Text

# What is not rolled die by die. Of dice terms, only those with a half step get as far as this.
_DRAWN_WHOLE = (tree.DICE, "rand", "chance", "turn_damage", "save_damage", "attack", "mean")


class _Drawing:
    """One roll being drawn. It counts the terms that it has met, so that equal ones get different streams."""

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._times_rolled: Counter[str] = Counter()

    def _stream_name(self, origin: str) -> str:
        self._times_rolled[origin] += 1
        return f"{self._seed}|{origin}|{self._times_rolled[origin]}"

    def of(self, node: Node, lets: Mapping[str, Node]) -> Node:
        """The number or text that a node comes up as, given what the enclosing `let`s came up as."""
        if not isinstance(node, Op):
            return lets[node.id] if isinstance(node, Name) else node
        name, args = node.name, node.args
        looks_inside = name == tree.POOL or (name == tree.LET and node.extra in names_of_pools(args[1]))
        if name == tree.LET and not looks_inside:
            return self.of(args[1], {**lets, str(node.extra): self.of(args[0], lets)})
        if name == tree.CHOOSE:
            test = self.of(args[0], lets)
            is_false = of_constants(tree.NOT, (test,)).value
            return self.of(args[2] if is_false else args[1], lets)
        if name in (tree.DICE, tree.GROUP) and not node.shape.half_step:
            return Number(float(self._pool(node, lets)))
        if looks_inside or name in _DRAWN_WHOLE:
            # These are drawn from their odds as a whole, so the enclosing `let`s go back around them.
            for variable, value in lets.items():
                node = Op(tree.LET, (value, node), variable)
            if name == "mean":
                return Number(float(rolls.mean_of(node)))
            share = Random(self._stream_name(name)).random()
            return Number(float(rolls.distribution_of(node).quantile(share)))
        values = tuple(self.of(arg, lets) for arg in args)
        if name not in (tree.SUM, tree.PRODUCT):
            return self.of(applied(name, values, node.extra), lets)
        result = values[0]
        for sign, value in zip(node.words, values[1:], strict=True):
            result = of_constants(sign, (result, value))
        return result

    def number(self, node: Node, lets: Mapping[str, Node]) -> float:
        value = self.of(node, lets)
        if isinstance(value, Text):
            raise text_misused(value)
        assert isinstance(value, Number)
        return value.value

    def _pool(self, node: Op, lets: Mapping[str, Node]) -> dice.Outcome:
        values = [exact(self.number(arg, lets)) for arg in dice_terms.dice_arguments(node)]
        if node.name == tree.GROUP:
            count = dice_terms.member_count(node)
            return dice.draw_group(values[:count], dice_terms.modifiers_of(node, values[count:]))
        count, die, rest = dice_terms.die_of(node, values)
        stream = self._stream_name(f"{node.shape.origin}|{die.min()}..{die.max()}")
        return dice.draw_pool(
            count,
            die,
            dice_terms.modifiers_of(node, rest),
            depth=dice_terms.explode_depth(node),
            stream=lambda index: Random(f"{stream}|{index}"),
        )


def drawn(node: Node, seed: str) -> Node:
    """The number or text that a roll comes up as. The same seed gives the same result."""
    return _Drawing(seed).of(node, {})
