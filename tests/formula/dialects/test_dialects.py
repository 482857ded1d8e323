from fractions import Fraction as F

import pytest

from rpglab import Error, roll

SAME = {
    "roll20": [
        ("/r 1d20+5 Roll for Initiative", "1d20 + 5"), ("[[1d8[fire] + 3[str]]]", "1d8 + 3"),
        ("[[1d4]]d6", "(1d4)d6"), ("(1+1)d(2*3)", "2d6"), ("3d6>3", "3d6cs>=3"), ("3d6=3", "3d6cs3"),
        ("4d6<4f>5", "4d6cs<=4cf>=5"), ("3d6>3f1", "3d6cs>=3cf1"), ("2d6ro<2", "2d6ro<=2"),
        ("2d6r1", "2d{2,3,4,5,6}"), ("2d6r", "2d{2,3,4,5,6}"), ("2d6r1r2", "2d{3,4,5,6}"),
        ("2d6ro1ro2", "2d6ro<=2"), ("d6!>5", "d6!>=5"), ("d6!=3", "d6!3"), ("2d6!!5", "2d6!!5"),
        ("4d6d1", "4d6dl1"), ("4D6K3", "4d6kh3"), ("1d20cs>19cf1", "1d20"), ("8d6sd", "8d6"), ("4dF", "4dF"),
        ("{2d6+1d8}k2", "{d6, d6, d8}kh2"), ("{4d6}kh3", "4d6kh3"), ("{2d6, 1d12}d1", "max(2d6, 1d12)"),
        ("{3d20+5}>21", "3d20cs>=16"), ("{2d6!}>4", "2d6!cs>=4"), ("{2d6, 1d12}>7", "(2d6 >= 7) + (d12 >= 7)"),
        ("{2d20kh1-2}>10", "2d20kh1 >= 12"), ("round(-d2/2)", "d{0, -1}"), ("d4**2", "d4^2"),
        ("d6/2", "d6 / 2"), ("-d4%3", "d{-1, -2, 0, -1}"),
    ],
    "foundry": [
        ("/roll 1d8[fire] + 2 # Flame", "1d8 + 2"), ("[[/r 2d6]]", "2d6"), ("2d6r1", "2d6ro1"), ("2d6r", "2d6ro1"),
        ("2d6r<3", "2d6ro<=2"), ("2d6rr<=2", "2d{3,4,5,6}"), ("2d6x", "2d6!"), ("d10x>8", "d10!>=9"),
        ("d6x=5", "d6!5"), ("2d2xo", "2d{1, 1, 3, 4}"), ("d3xo<2", "d{2,3,4, 2,2,2, 3,3,3}"),
        ("4d6d", "4d6dl1"), ("2d20k", "2d20kh1"), ("3d6cs>3", "3d{0, 1}"), ("2d6cf<3", "2d{0, 0, 1}"),
        ("3d10cs>=6df=1", "3d10cs>=6cf1"), ("3d6cs>3df", "3d{-1, 1}"), ("2d6min2max5", "2d{2,2,3,4,5,5}"),
        ("3d6ms>10", "3d6 - 10"), ("3d6ms<10", "10 - 3d6"), ("4df", "4dF"), ("2dc", "2d{0, 1}"),
        ("{1d8x, 1d6x}kh", "{d8!, d6!}kh1"), ("max(1, d4 - 2)", "d{1, 1, 1, 2}"),
    ],
    "avrae": [
        ("!r 1d8 [fire] + 3 Flame tongue", "1d8 + 3"), ("2d6ro<3", "2d6ro<=2"), ("2d6rr1rr2", "2d{3,4,5,6}"),
        ("4d6pl1", "4d6dl1"), ("4d6ph1", "4d6dh1"), ("2d6mi2ma5", "2d{2,2,3,4,5,5}"),
        ("2d6e6", "2d6!"), ("d6e5e6", "d6!>=5"), ("d6e>4", "d6!>=5"), ("d2ra2", "d{1, 1, 3, 4}"),
        ("(d6, d8, 3)kh1", "max(d6, d8, 3)"), ("(d6, d8)", "d6 + d8"), ("3d6>3", "3d6 > 3"),
        ("d4/2", "d{0, 1, 1, 2}"), ("-d4/2", "d{0, -1, -1, -2}"), ("-d4//2", "d{-1, -1, -2, -2}"),
        ("d4/2*2", "d4"), ("d2*1.5", "d{1, 3}"), ("-d4%3", "d{2, 1, 0, 2}"), ("d%", "10 * (d10 - 1)"),
    ],
    "anydice": [
        ("output 3d6", "3d6"), ('output [highest 3 of 4d6] named "stats"', "4d6kh3"),
        ("[lowest 1 of 2d20] + 5", "2d20kl1 + 5"), ("output [highest of d6 and d8 - 1]", "max(d6, d8 - 1)"),
        ("output [absolute d6 - d6] \\ gap \\", "abs(d6 - d6)"), ("output d4/2*2", "d{0, 2, 2, 4}"),
        ("output -d4/2", "d{0, -1, -1, -2}"), ("output 2d6 = 7", "2d6 == 7"), ("output 2d2d4", "(2d2)d4"),
        ("output 2d{0:2, 1..3}", "2d{0, 0, 1, 2, 3}"), ("output d6 > 3 & d6 > 3", "d4 == 1"),
    ],
    None: [
        ("/r 1d20+5", "1d20 + 5"), ("[[1d8[fire] + 2]]", "1d8 + 2"), ("[[1d8 + 2[str]]]", "1d8 + 2"),
        ("!r 4d6kh3", "4d6kh3"), ("2d6 # greatsword", "2d6"), ("[[1d4]]d6", "(1d4)d6"), ("[[2d6]]", "2d6"),
    ],
}  # fmt: skip


@pytest.mark.parametrize(("dialect", "text", "plain"), [(d, *pair) for d in SAME for pair in SAME[d]])
def test_each_tool_is_read_its_own_way(dialect, text, plain):
    odds = roll(text, dialect=dialect)
    assert (odds, odds.label) == (roll(plain), text)


def test_anydice_needs_no_dialect():
    assert all(roll(text) == roll(plain) for text, plain in SAME["anydice"])


def test_where_tools_disagree():
    assert roll("2d6ro<2", dialect="Roll20").mean() == F(25, 3)
    assert roll("2d6ro<2", dialect="avrae").mean() == roll("2d6r<2", dialect="foundry").mean() == F(47, 6)
    assert roll("3d6>3", dialect="roll20").mean() == 2


def test_each_penetrating_roll_after_the_first_counts_one_less():
    die = roll("d6!p", dialect="roll20")
    assert [die.probability(total) for total in (5, 6, 10, 11)] == [F(1, 6), F(1, 36), F(1, 36), F(1, 216)]
    assert roll("2d6!p", dialect="roll20") == die + die


@pytest.mark.parametrize(
    ("dialect", "text", "wording"),
    [
        ("roll20", "1d20+5>15", "`{1d20+5}>15`"),
        ("roll20", "3d6>=3", "`>` means `>=`"),
        ("roll20", "3d6f1", "give both"),
        ("roll20", "8d6r2r4r6", "8d{1, 3, 5}"),
        ("roll20", "d6r1!", "order"),
        ("roll20", "{d20+d4}>15", "each die of this group"),
        ("roll20", "1d20+@{str}", "Put the number here"),
        ("roll20", "-2**2", "brackets"),
        ("roll20", "2d6+", "stops too soon"),
        ("roll20", "5d6mt", "`mt` cannot be read"),
        ("roll20", "d1!", "never ends"),
        ("foundry", "2d6ro1", "`o1` cannot be read"),
        ("foundry", "3d6>3", "`3d6cs>3`"),
        ("foundry", "6d6x2=6", "cap"),
        ("foundry", "6d6cs>3cf1", "write `df`"),
        ("foundry", "6d6cs>3df>4", "on other faces"),
        ("foundry", "6d6df1", "only after `cs`"),
        ("foundry", "6d6min3cs3", "before `min`"),
        ("foundry", "6d6min5max2", "before `min`"),
        ("foundry", "6d6even", "not supported"),
        ("foundry", "4d6xokh3", "the one modifier"),
        ("foundry", "4d6kh0", "counts as 1"),
        ("avrae", "4d6 kh3", "`kh3` cannot be read"),
        ("avrae", "4d6k3", "`h` or `l`"),
        ("avrae", "4d6kh1kl1", "joins the selection"),
        ("avrae", "4d6rol1", "not supported"),
        ("avrae", "2d6ra6", "one die only"),
        ("avrae", "1d20+5 adv", "`2d20kh1`"),
        ("avrae", "(4d6)kh3", "dice inside"),
        ("roll 21", "d6", "Did you mean `roll20`"),
        (None, "output [explode d6]", "`d6!`"),
        (None, "output [count {5,6} in 3d6]", "`3d6cs>=5`"),
        (None, "output 1@4d6", "`4d6kh1`"),
        (None, "output d6\noutput d8", "its own call"),
        (None, "X: d6\noutput X", "Only one `output`"),
        (None, "output d(d6)", "Only one `output`"),
        (None, "/r 3d6>3", "Name yours"),
        (None, "/r 1d20cs>19", "Name yours"),
        (None, "!r d6/2", "Name yours"),
        (None, "[[2d6r1]]", "dialect="),
    ],
)
def test_what_cannot_be_read_their_way_is_refused(dialect, text, wording):
    with pytest.raises(Error) as refusal:
        roll(text, dialect=dialect)
    assert wording in str(refusal.value)
