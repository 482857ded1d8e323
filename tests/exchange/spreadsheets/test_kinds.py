"""Each kind of table, through to the numbers that it gives."""

from fractions import Fraction

import pytest

import rpglab

GAME = {
    "settings": {"max_level": 3},
    "stats": {
        "hp": {"formula": "10 * level", "binds": "health"},
        "mp": {"default": 8, "pool": True},
        "atk": {"default": 4, "binds": "attack"},
        "speed": 30,
        "crit": {"name": "Crit %", "default": 5},
    },
    "classes": {"knight": {}, "mage": {}},
}


def test_a_percentage_on_a_card_is_a_share_unless_the_stat_is_a_percentage(imported):
    text = "Card,Cost,Speed,Crit,Effect\nSwift,1,+10%,+10%,\nQuick,1,+2,,\nFleet,1,,,+50% speed\n"
    rules = imported(text, into=GAME)
    hands = [rules.build(traits=card) for card in ("swift", "quick", "fleet")]
    assert [hand.value("speed") for hand in hands] == [33, 32, 45]
    assert hands[0].value("crit") == 15


def test_a_card_requires_others_by_name(imported):
    text = 'Card,Cost,Requires\nIron Will,1,\nBold,1,\nHero,2,"Iron Will, bold"\nSwift,1,speed > 40\n'
    rules = imported(text, into=GAME)
    assert rules.build(traits=["iron_will", "bold", "hero"]).points == 4
    for hand in (["iron_will", "hero"], ["swift"]):
        with pytest.raises(rpglab.Error):
            rules.build(traits=hand)


def test_russian_headings_are_all_read(imported):
    text = "Карта;Цена;Эффект;Требует;Исключает;Когда\nА;1;+1 speed;;Б;level > 1\nБ;1;;;;\nВ;1;;А;;\n"
    rules = imported(text, into=GAME)
    assert [rules.build(traits="а", level=level).value("speed") for level in (1, 2)] == [30, 31]
    assert (rules.get("traits.а.excludes"), rules.get("traits.в.requires")) == (["б"], "has.а")


@pytest.mark.parametrize(
    "text",
    [
        "Class,Level,EXP\nKnight,1,0\nKnight,2,100\nKnight,3,300\n",
        "Class,Level,To next\nKnight,1,100\nKnight,2,200\nKnight,3,-\n",
        "Level,Experience\n1,0\n2,100\n3,300\n",
        "Level,XP to next\n1,100\n2,200\n3,\n",
    ],
)
def test_experience(imported, text):
    knight = imported(text, into=None if "Class" in text else GAME).build("knight 1")
    assert [knight.gain(amount).level for amount in (99, 100, 299, 300)] == [1, 2, 2, 3]


def test_experience_that_is_no_total_is_not_taken_for_one(imported):
    with pytest.warns(rpglab.RulesetWarning, match="call it `To next`"):
        assert (
            imported("Class,Level,EXP\nKnight,1,100\nKnight,2,200\n").get("classes.knight.exp_curve") is None
        )
    with pytest.raises(rpglab.Error, match="ends at level 2, and the ruleset goes on to 3"):
        imported("Level,EXP\n1,0\n2,100\n", into=GAME)


def test_ids_match_exactly_and_levels_by_step(imported):
    by_id = imported("id,hp\n1,10\n2,20\n50,70\n", kind="enemies").build()
    assert by_id.value("enemies.hp(50)") == 70
    with pytest.raises(rpglab.Error, match="30"):
        by_id.value("enemies.hp(30)")
    assert imported("CR,hp\n1,10\n2,20\n50,70\n").build().value("enemies.hp(30)") == 20


def test_an_enemy_has_its_level_and_may_be_called_by_a_number(imported):
    rules = imported("Enemy,Level,HP\nDragon,40,5000\n101,2,7\n")
    assert (rules.stats, rules.build("dragon").level, rules.enemy("Dragon").level) == (["hp"], 40, 40)
    assert rules.enemy("101").value("hp") == 7


def test_imported_enemies_fight(imported):
    rules = imported("Monster,Health,Attack,XP,Weight\nRat,8,3,5,heavy\nOgre,99,10,50,2\n", into=GAME)
    knight = rules.build("knight 1")
    fight = rpglab.encounter(knight, {"rat": 1}, runs=20)
    assert (fight.win, fight.mean_rounds, fight.experience) == (1, 2, 5)
    assert rpglab.duel(knight, "ogre").lose == 1


def test_classes_moves_and_enemies_in_one_workbook_fight_with_nothing_more_said(imported):
    book = {
        "Monsters": [["Name", "HP", "Attack", "Defense", "Skills"], ["Imp", 12, 3, 1, "Spark, Cackle"]],
        "Skills": [["Name", "Damage", "MP"], ["Spark", 6, 0]],
        "Classes": [["Class", "Hit Points", "Attack", "Defense", "MP"], ["Knight", 20, 5, 2, 0]],
    }
    rules = imported(book)
    fight = rpglab.encounter(rules.build("knight 1"), {"imp": 1}, runs=20)
    # Three hits of 5 - 1 fell the imp, which has had two or three sparks by then.
    assert (fight.win, fight.mean_rounds) == (1, 3)
    assert 2 <= fight.members.loc[0, "health_left"] <= 8
    assert "Cackle" in str(fight.unmodelled)


def test_a_changed_cell_reaches_the_curves_and_the_fights_alike(imported):
    rules = imported("Monster,HP\nWill o' wisp,20\n").edit({"tables.enemies.Will o' wisp.hp": 7})
    assert (rpglab.compare(rules)["hp"].tolist(), rules.enemy("Will o' wisp").value("hp")) == ([7], 7)


def test_items(imported):
    text = (
        "Item,Price,Slot,Attack,Speed,Class\nSwords,,,,,\n"
        "Sword,100 G,Hand,5,,Knight\nBoots,—,Feet,,+10%,\nAxe,90 G,Hand,6,,\n"
    )
    with pytest.warns(rpglab.RulesetWarning, match="The row `Swords` has one cell"):
        rules = imported(text, into=GAME)
    knight = rules.build("knight 1", gear=["sword", "boots"])
    assert (knight.value("atk"), knight.value("speed")) == (9, 33)
    assert (rules.get("items.sword.price"), rules.get("items.boots.price")) == (100, None)
    for path, gear in (("mage 1", ["sword"]), ("knight 1", ["sword", "axe"])):
        with pytest.raises(rpglab.Error):
            rules.build(path, gear=gear)


def test_items_alone_can_be_compared(imported):
    rules = imported("Name,Price,Attack\nSword,100,5\n")
    assert (rules.get("traits"), rpglab.compare(rules).to_numpy().tolist()) == (None, [["Sword", 1, 5]])


def test_moves(imported):
    text = (
        "Spell,Class,Level,Cost,Damage,Heal,Target,Hits,Accuracy\n"
        "Fire,Mage,1,4,a.atk * 3 - b.atk,,All enemies,,\n"
        "Darts,Mage,2,2,3-6,,One,2,50%\n"
        "Mend,Mage/Knight,3,3,,2d4,All,,\n"
    )
    rules = imported(text, into=GAME)
    moves = rpglab.move_table(rules.build("mage 3"), against=rules.build("knight 3")).set_index("move")
    assert moves.loc[["fire", "darts", "mend"], ["target", "damage", "heal", "cost"]].to_numpy().tolist() == [
        ["foes", 8, 0, 4],
        ["foe", 4.5, 0, 2],
        ["allies", 0, 5, 3],
    ]
    assert [rules.build(path).value("has.darts + has.mend") for path in ("mage 1", "mage 2", "knight 3")] == [
        0,
        1,
        1,
    ]


def test_a_roster(imported):
    armed = imported("Name,Price,Attack\nSword,100,5\n", "shop.csv", into=GAME)
    rules = imported("Name,Class,Level,Speed,Weapon\nAnn,Knight,2,25,Sword\n", into=armed)
    assert (rules.build("ann").level, rules.build("ann").value("hp + speed + atk")) == (2, 20 + 25 + 9)
    with pytest.raises(
        rpglab.Error, match=r"line 3, column Class: `Knigt` is not among the classes.*`knight`"
    ):
        imported("Name,Class\nAnn,Knight\nBo,Knigt\n", into=GAME)


@pytest.mark.parametrize(
    "text",
    [
        "Class,HP,HP%\nLord,18,80\n",
        "Class,HP,GHP\nLord,18,80\n",
        "ClassName,BaseHP,GrowthHP\nLord,18,0.8\n",
        "Class,Bases,Growths,,\n,HP,HP,Notes,Tier\nLord,18,80,,\n",
    ],
)
def test_each_levels_gain_is_a_chance(imported, text):
    hp = imported(text, growth=True, columns=[2, 3]).build("lord 3").roll("hp")
    assert [hp.probability(total) for total in (18, 19, 20)] == [
        Fraction(1, 25),
        Fraction(8, 25),
        Fraction(16, 25),
    ]


def test_rates_above_a_hundred_and_in_a_file_of_their_own(written):
    bases = written("Unit,Level,HP\nAnn,3,20\n", "bases.csv")
    rates = written("Unit,HP\nAnn,112.5\n", "growths.csv")
    curve = rpglab.compare(rpglab.import_table([bases, rates], growth=True))["hp"].tolist()
    assert (curve[:5], len(curve)) == ([20, 20, 20, 21.125, 22.25], 20)


def test_a_hero_with_a_class_grows_to_the_top_level(imported):
    ann = imported("Name,Class,Level,Speed,Speed%\nAnn,Knight,2,20,50\n", into=GAME, growth=True).build("ann")
    assert ann.progression(["speed"])["speed"].tolist() == [20, 20, 20.5]


def test_enemies_keep_a_defence_that_no_class_has(written):
    files = [
        written("Class,HP,Attack\nKnight,20,5\n"),
        written("Enemy,HP,Attack,Def\nImp,12,1,2\n", "foes.csv"),
    ]
    rules = rpglab.import_table(files)
    assert (rules.stats, rpglab.duel(rules.build("knight 1"), "imp").mean_rounds) == (["hp", "attack"], 4)


def test_bases_are_never_taken_for_rates(imported):
    assert imported("Class,HP\nLord,18\n", growth=True).build("lord 9").value("hp") == 18


def test_health_that_is_a_roll_fights_with_its_mean(written):
    files = [written("Class,HP,ATK,HP%\nLord,18,5,80\n"), written("Enemy,HP,ATK\nRat,8-12,1\n", "foes.csv")]
    fight = rpglab.encounter(rpglab.import_table(files, growth=True).build("lord 6"), {"rat": 1}, runs=20)
    assert (fight.members.loc[0, "health"], fight.mean_rounds) == (22, 2)


def test_an_experience_table_ends_a_new_game_that_has_no_class_table(written):
    files = [written("Class,HP\nLord,18\n"), written("Level,EXP\n1,0\n2,50\n", "xp.csv")]
    assert rpglab.import_table(files).build("lord 1").gain(9999).level == 2


@pytest.mark.parametrize(
    "text",
    [
        "Enemy,HP,Attack,Description\nRat,5,2,Small\nBat,4,1,#REF!\nOgre,30,6,Big\n",
        "Item,Price,Description\nRope,5,Long\nLamp,4,#REF!\nTent,30,Big\n",
        "Card,Cost,Description\nSwift,1,Fast\nLame,2,#REF!\nTall,3,Big\n",
    ],
)
def test_a_damaged_cell_among_words_that_are_used_is_named(imported, text):
    with pytest.warns(rpglab.RulesetWarning, match="line 3, column Description: .*#REF!.*as it stands"):
        imported(text)


def test_an_accuracy_of_0_never_misses_and_says_so(imported):
    text = "Move,Damage,Heal,Accuracy\nSwift,5,,0\nSure,6,,-\nWild,10,,80\nMend,,3,0\n"
    with pytest.warns(rpglab.RulesetWarning, match="line 2, column Accuracy: An accuracy of 0") as caught:
        rules = imported(text, into=GAME)
    assert "The same goes" not in str(caught[0].message)
    knight = rules.build("knight 1", abilities=["swift", "sure", "wild"])
    moves = rpglab.move_table(knight, against=knight).set_index("move")
    assert moves.loc[["swift", "sure", "wild"], "damage"].tolist() == [5, 6, 8]


def test_an_engines_hp_is_present_health(imported):
    rules = imported("Skill,Formula\nGravity,b.hp / 2\nRevenge,a.hp\n", into=GAME)
    moves = [rules.get(f"abilities.{name}.move.damage") for name in ("gravity", "revenge")]
    assert moves == ["foe.health_left / 2", "health_left"]
