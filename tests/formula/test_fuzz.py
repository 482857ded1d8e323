"""Whatever is typed, nothing comes out but odds or an `rpglab.Error`."""

import re
from random import Random

import pytest

from rpglab import Error, roll
from rpglab.dice import limits

SEEDS = [
    "4d6kh3 + 2", "{d8!, d6!!}kh1", "let r = 1d20 in if r == 20 then 4d6 else r % 3", "(1d4)d(2 * 3)ro<=2",
    "5d10cs>=7cd10cf1", "d{1, 2.5, -3}min2 / 2 ^ -1", "clamp(rand(1, 6), 2, chance(50) + 4)", "(2d6+) >= 8 ? 1 : 0",
    "turn_damage(15, attack(7, 2d6 + 4, count=2), once=1d6)", "save_damage(3d6, 12, d4, 0.5)", "'a' == 'b' or !d2",
    "let p = 3d4! in count(p % 2 == 0) + nth_lowest(cancel(p, {d4, 2}), 2)", "pairs_won(reroll_lowest(2d4), d4 + d6)",
    "mean(2d4) * prob(d6 > 3) - sqrt(d4)", "/r {3d20+5}>21f<9 [fire]", "[[2d6r1r2!p]] ** 2", "6d6cs>3df=1 # x",
    "2d4r1=1x2=4evensf<2", "4d6dh1dl1r2mt2", "!r 1d20k>3rol1 adv", "X: {1..3} output 1@Xd4 + [count X in 2d4]",
    "3d6xo>4 + 2d6min2ms<3", "!r (d6e6, 2d4rr1mi2)kh1 // 2", 'output [highest 2 of 3d{1..4:2}] / 2 named "x"',
]  # fmt: skip
ODD = [
    "",
    "0",
    "-",
    "1e308",
    "9" * 400,
    "0.5",
    "^",
    "`",
    "²",
    "٣",
    "ı",
    "ſ",
    "İ",
    "\0",
    "\ud800",
    "\n",
    "筋",
    "'a'",
]


def pieces(text):
    return re.findall(r"\d+|[a-z_]+|.", text)


def mutants(seed, count):
    rng, spare = Random(seed), [piece for text in SEEDS for piece in pieces(text)]
    for _ in range(count):
        parts = pieces(rng.choice(SEEDS))
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(parts))
            parts[at : at + rng.randint(0, 1)] = [rng.choice(rng.choice([ODD, spare, parts]))]
        yield "".join(parts)


@pytest.mark.parametrize("dialect", [None, "roll20", "foundry", "avrae", "anydice"])
def test_mangled_rolls(dialect, monkeypatch):
    # A roll that is too large is refused in the same way, and sooner.
    monkeypatch.setattr(limits, "MAX_CASES", 20_000)
    read = 0
    for text in mutants(str(dialect), 1000):
        try:
            odds = roll(text, dialect=dialect, explode_depth=1)
        except Error:
            continue
        assert odds.min() <= odds.mean() <= odds.max(), text
        # Showing a roll reads its text again, as other tools would.
        assert "mean" in repr(odds) or "always" in repr(odds), text
        read += 1
    assert read >= 5


@pytest.mark.parametrize("dialect", [None, "roll20", "foundry", "avrae", "anydice"])
@pytest.mark.parametrize(
    "unit", ["(", "[", "[[", "{", "-", " ", "floor(", "d6%(", "[absolute ", "9", "d", "9^"]
)
def test_endless_nesting(unit, dialect):
    with pytest.raises(Error):
        roll(unit * (10_000 // len(unit)), dialect=dialect)
