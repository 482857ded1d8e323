"""The terms on which the classes of `srd51` are compared: their samples, gear, wealth and healing over a day."""

import pytest

import rpglab
from rpglab.engine import compiled_of

SCORES = ["str", "dex", "con", "int", "wis", "cha"]
COSTS = {8: 0, 9: 1, 10: 2, 11: 3, 12: 4, 13: 5, 14: 7, 15: 9}
# Each class's main score, its hit die, and the price of the gear that its sample has equipped.
CLASSES = {
    "barbarian": ("str", 12, 30),
    "bard": ("cha", 8, 25 + 10),
    "cleric": ("wis", 8, 5 + 50 + 10),
    "druid": ("wis", 8, 25 + 10 + 10),
    "fighter": ("str", 10, 75 + 15 + 10),
    "monk": ("dex", 8, 10),
    "paladin": ("str", 10, 75 + 15 + 10),
    "ranger": ("dex", 10, 50 + 50),
    "rogue": ("dex", 8, 25 + 10),
    "sorcerer": ("cha", 6, 25),
    "warlock": ("cha", 8, 25 + 10),
    "wizard": ("int", 6, 0.2),
}
each_class = pytest.mark.parametrize("name", CLASSES)


@pytest.fixture(scope="module")
def rules():
    return rpglab.load("srd51")


def spec(rules):
    return compiled_of(rules).spec


def sample(rules, name, level=1):
    return rules.build(f"{name} {level}", sample=True)


def is_trained(rules, build, item):
    words = [item, *spec(rules).items[item].tags]
    kind = "weapon" if spec(rules).items[item].slot == "weapon" else "armor"
    trained = {word for entry in spec(rules).classes.values() for word in entry.trained.get(kind, ())}
    return any(build.value(f"trained.{kind}.{word}") for word in words if word in trained)


def wealth(rules, level):
    return sample(rules, "fighter", level).value(spec(rules).settings.wealth)


@each_class
def test_a_sample_is_a_human_with_27_points(rules, name):
    build = sample(rules, name)
    assert build.value("has.human") == 1
    assert sum(COSTS[build.value(score) - 1] for score in SCORES) == 27


@each_class
def test_a_sample_raises_its_main_score_and_then_constitution(rules, name):
    main = CLASSES[name][0]
    builds = [sample(rules, name, level) for level in range(1, 20)]
    steps = list(dict.fromkeys((build.value(main), build.value("con")) for build in builds))
    assert steps == [(16, 14), (18, 14), (20, 14), (20, 16), (20, 18), (20, 20)]


@each_class
def test_hit_points_at_20_follow_the_hit_die(rules, name):
    die = CLASSES[name][1]
    # Primal Champion adds 2 a level, and Draconic Resilience 1.
    features = {"barbarian": 40, "sorcerer": 20}.get(name, 0)
    assert sample(rules, name, 20).value("hp") == die + 19 * (die // 2 + 1) + 20 * 5 + features


@each_class
def test_a_sample_is_trained_in_its_gear_and_can_afford_it(rules, name):
    build = sample(rules, name)
    equipped = [item for item in spec(rules).items if build.value(f"has.{item}")]
    assert all(is_trained(rules, build, item) for item in equipped)
    assert sum(spec(rules).items[item].price for item in equipped) == CLASSES[name][2] <= wealth(rules, 1)


@each_class
def test_a_sample_meets_its_own_gate(rules, name):
    assert sample(rules, name).value(spec(rules).classes[name].multiclass) == 1


def test_plate_comes_within_reach_at_level_5(rules):
    assert wealth(rules, 4) < 1500
    assert wealth(rules, 5) >= 1500 + 15 + 10  # with a longsword and a shield


def test_all_gear_has_a_price_and_one_word_of_training(rules):
    kinds = [(item.slot, *item.tags) for item in spec(rules).items.values()]
    assert {kind: kinds.count(kind) for kind in kinds} == {
        ("weapon", "simple"): 14,
        ("weapon", "martial"): 22,
        ("armor", "light"): 3,
        ("armor", "medium"): 5,
        ("armor", "heavy"): 4,
        ("shield",): 1,
    }
    assert all(item.price > 0 for item in spec(rules).items.values())


@pytest.mark.parametrize(
    ("item", "price"),
    [("dart", 0.05), ("club", 0.1), ("greatsword", 50), ("half_plate", 750), ("plate", 1500)],
)
def test_prices_are_in_gold(rules, item, price):
    assert spec(rules).items[item].price == price


def test_a_druid_is_trained_in_its_ten_weapons(rules):
    druid = sample(rules, "druid")
    weapons = [name for name, item in spec(rules).items.items() if item.slot == "weapon"]
    assert {name for name in weapons if is_trained(rules, druid, name)} == {
        *("club", "dagger", "dart", "javelin", "mace"),
        *("quarterstaff", "scimitar", "sickle", "sling", "spear"),
    }


# Strength adds 1, and Dexterity 3.
@pytest.mark.parametrize(
    ("gear", "choices", "formula", "expected"),
    [
        (["greatclub"], {}, "damage", 4.5 + 1),
        (["whip"], {}, "damage", 2.5 + 3),
        (["sling", "shield"], {}, "damage", 2.5 + 3),
        (["blowgun"], {}, "damage", 1 + 3),
        (["trident"], {"abilities": ["versatile_grip"]}, "damage", 4.5 + 1),
        (["sickle", "light_hammer"], {}, "second_weapon_damage", 2.5),
        (["lance"], {}, "attack_advantage", -1),
        (["pike"], {"people": "rock_gnome"}, "attack_advantage", -1),
        (["halberd"], {}, "attack_advantage", 0),
        (["padded_armor"], {}, "ac", 11 + 3),
        (["padded_armor"], {}, "stealth_check_hindered", 1),
        (["hide_armor"], {}, "ac", 12 + 2),
        (["ring_mail"], {}, "ac", 14),
        (["ring_mail"], {}, "speed", 30),
    ],
)
def test_gear_by_hand(rules, gear, choices, formula, expected):
    build = rules.build("fighter 1", stats={"str": 12, "dex": 16}, gear=gear, **choices)
    assert build.value(formula) == expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        # Four and two Cure Wounds with Wisdom +3 and Disciple of Life, and Preserve Life three times.
        ("cleric 3", 4 * (4.5 + 3 + 3) + 2 * (9 + 3 + 4) + 3 * 15),
        # Wisdom is +4, Blessed Healer doubles the Disciple's bonus, and four fights use four of six Channels.
        ("cleric 6", 4 * (4.5 + 4 + 6) + 3 * (9 + 4 + 8) + 3 * (13.5 + 4 + 10) + 4 * 30),
        ("paladin 5", 4 * (4.5 + 2) + 2 * (9 + 2) + 25),
        # Natural Recovery brings back a 3rd-level slot.
        ("druid 5", 4 * (4.5 + 4) + 3 * (9 + 4) + (2 + 1) * (13.5 + 4)),
        # Song of Rest gives three allies a d6 at two rests.
        ("bard 2", 3 * (4.5 + 3) + 2 * 3 * 3.5),
        ("fighter 5", 3 * (5.5 + 5)),
        # Survivor heals 10 in 8 of the 16 rounds.
        ("fighter 18", 3 * (5.5 + 18) + 8 * 10),
        ("monk 6", 18),
        ("wizard 20", 0),
    ],
)
def test_healing_over_a_day_by_hand(rules, path, expected):
    assert rules.build(path, sample=True).value("day_healing") == pytest.approx(expected)


def test_a_slot_goes_to_the_spell_that_heals_most(rules):
    cleric = rules.build("cleric 3", stats={"wis": 16}, picks=["prayer_of_healing"])
    assert cleric.value("slot_healing(1)") == 4.5 + 3 + 3
    assert cleric.value("slot_healing(2)") == 3 * (9 + 3 + 4)


def test_pact_slots_heal_with_the_score_of_the_class_that_gave_the_spell(rules):
    build = rules.build("warlock 3 / druid 1", stats={"cha": 18, "wis": 14})
    assert build.value("day_healing") == 2 * (4.5 + 2) + 3 * 2 * (9 + 2)


def test_the_great_spells_of_healing(rules):
    cleric = rules.build("cleric 17", stats={"wis": 20}, picks=["mass_cure_wounds", "mass_heal"])
    # Supreme Healing gives 8 a die. The Disciple adds to each of three allies, and Blessed Healer once more.
    assert cleric.value("slot_healing(5)") == 3 * (24 + 5 + 7) + 7
    assert cleric.value("slot_healing(9)") == 3 * (175 + 11) + 11
    assert sample(rules, "cleric", 12).value("slot_healing(6)") == 70 + 8 + 8


def test_a_file_may_delete_the_spells_of_healing():
    spells = [
        "healing_word",
        "prayer_of_healing",
        "mass_healing_word",
        "mass_cure_wounds",
        "heal",
        "mass_heal",
    ]
    rules = rpglab.load({"extends": "srd51", "abilities": dict.fromkeys(spells)})
    assert sample(rules, "cleric").value("day_healing") == 2 * (4.5 + 3 + 3)


@pytest.mark.parametrize(
    "deleted",
    [
        {"peoples": {"human": None}},
        {"stats": dict.fromkeys(["slots_1", "slots_5", "pact_slots", "sorcery_points", "song_of_rest_die"])},
        {"stats": dict.fromkeys(["arcane_recovery_levels", "bardic_inspiration_die"])},
    ],
)
def test_a_file_may_delete_what_only_the_samples_and_the_verdicts_read(deleted):
    rules = rpglab.load({"extends": "srd51", **deleted})
    assert rules.build("fighter 1", sample=True).value("hp") == 10 + (1 if "peoples" in deleted else 2)
    assert rules.draft("Warden: d10 hit die").apply().build("warden 1", sample=True).problems == []
