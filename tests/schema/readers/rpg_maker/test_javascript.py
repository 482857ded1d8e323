"""What JavaScript gives for formulas. Ann has 100 HP and 30 ATK, and the post 1,000 HP and 20 DEF."""

import pytest

import rpglab

TRANSLATED = {
    "a.atk * 4 - b.def * 2;": 80,
    "100 - (a.atk - b.def) - 60 / (2 * 3)": 80,
    "2 ** 3 ** 2 + (-2) ** 2": 516,
    "a.atk - -5 + +1 + .5e1": 41,
    "-7 % 3 + 10": 9,
    "if (a.atk ** 2 / 4 - b.def ** 2 <= 0){1} else {a.atk}": 1,
    "if (a.atk > 99) 1; else if (b.def == 20) 2; else 3": 2,
    "if (a.atk > 99) {5}": 0,
    "7; if (a.atk > 99) 5": 0,
    "if (a.atk > 0) {5} 6": 6,
    "a.atk > 99 ? 1 : b.def !== 20 ? 2 : 3": 3,
    "(a.atk > 1 ? 0 : 1) ? 8 : 9": 9,
    "var x = a.atk, X = 2; if (x > 1) { x *= X; x += 1 } x": 61,
    "c = 4; /* why */ c * c // not": 16,
    "(a.atk && b.def) + (0 || 5) + (3 || 5)": 28,
    "10 * (!(a.atk > 99 || b.def > 99) && true) + !a.atk": 10,
    "1 + (3 > 2 > 1)": 1,
    "Math.max(1, Math.min(a.atk, 7, 9), 2) + Math.pow(2, 3) + Math.sqrt(16) + Math.abs(-1)": 20,
    "10 + Math.round(-2.5) + Math.floor(1.9) + Math.ceil(0.1)": 10,
    "(a.atk * 9).clamp(1, 50)": 50,
    "b.hp / 10 + a.mhp - a.hp + a.hpRate() + 10 * a.hit": 111,
    "a.level * 5": 5,
    "100 + b.level": 0,
    "Math.max(b.level, 4)": 0,
    "b.level > 0 ? 1 : b.level != 0 ? 2 : 3": 2,
    "b.isActor() ? b.level : (b.level || 7) + b.isEnemy()": 8,
    "b.isStateAffected(2) ? 1 : 2": 2,
    "Math.randomInt(5) + Math.floor(Math.random() * 3) + 1": 4,
    "Math.random() < 0.25 ? 40 : 0": 10,
    "": 0,
}
LEFT_OUT = {
    "v[3] * 2": "reads the game's variables or switches",
    "$gameSwitches.value(1) ? 1 : 2": "reads the game's variables or switches",
    "b.addState(4); 10": "uses `b.addState()`",
    "a.matk * 2": "uses `a.matk`",
    "a.ATK": "uses `a.ATK`",
    "x + 1": "uses `x`",
    "a.atk ^ 2": "cannot be read at `^`",
    "010": "cannot be read at `0`",
    "a.atk--1": "cannot be read at `-`",
    "a.atk * (2": "ends too soon",
    "b.result().critical = true; 1": "cannot be read at `=`",
    "Math.random() * 10": "uses `Math.random()`",
    "var r = Math.randomInt(3); r * r": "keeps a random number in a variable",
    "a = b; a.atk": "uses `b`",
    "(a.atk > 1) === 1": "compares a number with true or false",
    "Math.abs(" * 70 + "1" + ")" * 70: "is too long",
    "x = a.atk;" + "x = x * x;" * 40: "is too long",
    "if (a.atk) {1}" * 40: "is too long",
}


def test_formulas_give_what_javascript_does(game):
    game.add("States", "Wet")
    game.enemy("Post")
    for number, formula in enumerate(TRANSLATED):
        game.learn(f"Skill {number}", formula)
    damage = game.moves("Post")["damage"].drop("attack")
    assert game.warning == ""
    assert dict(zip(TRANSLATED, damage, strict=True)) == pytest.approx(TRANSLATED)


def test_what_cannot_be_translated_is_left_out_and_named(game):
    game.enemy("Post")
    for number, formula in enumerate(LEFT_OUT):
        game.learn(f"Odd {number}", formula)
    assert list(game.moves("Post").index) == ["attack"]
    lines = game.warning.splitlines()[2:]
    for number, why in enumerate(LEFT_OUT.values()):
        assert f"which {why}" in lines[number]
        assert lines[number].endswith(f": Odd {number}.")


def test_a_formula_sees_a_state(game):
    game.add("States", "Wet")
    # A skill with the state's name must not count as the state.
    game.learn("Wet", "b.isStateAffected(2) ? 9 : a.isStateAffected(2) ? 5 : 1")
    rules = game.load()
    wet = rules.build("Ann", conditions=["Wet"])
    dry = rules.build("Ann")
    pairs = ((dry, wet), (wet, dry), (dry, dry))
    assert [rpglab.move_table(one, against=other)["damage"].iloc[1] for one, other in pairs] == [9, 5, 1]


def test_a_division_by_zero_names_its_skill(game):
    game.learn("Crush", "b.hp / b.mmp")
    game.enemy("Post")
    with pytest.raises(rpglab.Error, match=r"(?s)Skills\.json, skill 2.*cannot be worked out"):
        rpglab.encounter(game.load(), "Post", runs=5)
