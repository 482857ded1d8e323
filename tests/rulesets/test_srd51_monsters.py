"""The table of SRD 5.1 monsters: against the SRD's stat blocks, against its tables, and cell by cell."""

import csv
import re
from pathlib import Path

import pytest

TABLE = Path(__file__).parents[2] / "rulesets" / "tables" / "srd51-monsters.csv"
TABLES = Path(__file__).parents[3] / "shared" / "srd51"

SCORES = ["str", "dex", "con", "int", "wis", "cha"]
SAVES = [f"save_{score}" for score in SCORES]
TYPES = [
    *("acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic"),
    *("piercing", "poison", "psychic", "radiant", "slashing", "thunder"),
]
ATTACKS = [[f"hit_{n}", f"damage_{n}", f"count_{n}"] for n in (1, 2, 3)]
VENOM = ["venom", "venom_dc", "venom_share", "venom_type", "venom_percent"]
BREATH = ["breath", *(f"breath_{part}" for part in ("dc", "save", "share", "type", "recharge", "reach"))]
LEGEND = ["legend_hit", "legend_damage", "legend_count"]

WHOLE = r"0|[1-9]\d*"
SIGNED = r"0|-?[1-9]\d*"
ROLL = r"[1-9]\d*d(4|6|8|10|12)"
DICE = rf"{WHOLE}|{ROLL}([+-][1-9]\d*)?(\+{ROLL})?"
TYPE = "|".join([*TYPES, "none"])
SHARE_ON_SAVE = r"0|0\.5"
NAME = r"[A-Z][\w -]*\w"
# What each column may hold, in the order of the columns.
CELLS = {
    "id": "[a-z]+(_[a-z]+)*",
    "name": r"[A-Z].*\S",
    "cr": rf"{WHOLE}|0\.(125|25|5)",
    **dict.fromkeys(["xp", "ac", "hp", *SCORES], WHOLE),
    **dict.fromkeys(SAVES, SIGNED),
    **dict.fromkeys(TYPES, r"0|0\.5|1|2"),
    "mundane": r"0|0\.5|1",
    **dict.fromkeys(["magic_resistance", "magic_weapons", "steadfast", "humanoid"], "[01]"),
    **dict.fromkeys(["unholy", "unliving", "unstunnable"], "[01]"),
    "type": TYPE,
    **{key: cell for keys in ATTACKS for key, cell in zip(keys, [SIGNED, DICE, WHOLE], strict=True)},
    **dict(zip(VENOM, [DICE, WHOLE, SHARE_ON_SAVE, TYPE, r"100|[1-9]?\d"], strict=True)),
    **dict(
        zip(
            BREATH,
            [DICE, WHOLE, "|".join([*SCORES, "none"]), SHARE_ON_SAVE, TYPE, "[014-7]", "[0-6]"],
            strict=True,
        )
    ),
    **dict(zip(LEGEND, [SIGNED, DICE, "[0-3]"], strict=True)),
    "regeneration": WHOLE,
    "unmodelled": f"({NAME}(; {NAME})*)?",
}

# From the SRD's stat blocks: the main damage type, then the bonus, damage and count of each attack.
TURNS = {
    "aboleth": ("bludgeoning", "9 2d6+5 3"),  # the 1d12 acid is a disease, and no part of the hit
    "adult_black_dragon": ("slashing", "11 2d10+6+1d8 1", "11 2d6+6 2"),
    "assassin": ("piercing", "6 1d6+3 2"),  # the poison allows a save, so it is venom
    "bandit_captain": ("slashing", "5 1d6+3 2", "5 1d4+3 1"),
    "elephant": ("piercing", "8 3d8+6 1"),  # the stomp needs a prone target
    "frog": ("none",),
    "gladiator": ("piercing", "7 2d6+4 3"),  # one hand, as it holds a shield
    "horned_devil": ("piercing", "10 2d8+6 2", "7 4d6 1"),
    "hydra": ("piercing", "8 1d10+5 5"),
    "ice_devil": ("cold", "10 2d6+5+3d6 1", "10 2d4+5+3d6 1", "10 2d6+5+3d6 1"),
    "kraken": ("bludgeoning", "17 3d6+10 3"),
    "marilith": ("slashing", "9 2d8+4 6", "9 2d10+4 1"),
    # Four kinds of attack in three: the bite (4d6+8) and the claw (2d8+8) share their dice evenly.
    "pit_fiend": ("bludgeoning", "14 2d6+8+6d6 1", "14 3d10+8 1", "14 2d6+8+1d8 2"),
    "swarm_of_rats": ("piercing", "2 2d6 1"),
    "troll": ("slashing", "7 1d6+4 1", "7 2d6+4 2"),
    "veteran": ("slashing", "5 1d8+3 2", "5 1d6+3 1"),
    "wight": ("slashing", "4 1d10+2 2"),  # two hands, as it has no shield
    "wyvern": ("piercing", "7 2d6+4 1", "7 2d6+4 1"),
}

# Where the SRD's stat blocks differ from the copy of its tables.
CORRECTED = {
    "azer": {"ac": "17"},
    "basilisk": {"ac": "15"},
    "brass_dragon_wyrmling": {"xp": "200"},
    "cult_fanatic": {"hp": "33"},
    "deep_gnome_svirfneblin": {"xp": "100"},
    "dretch": {"xp": "50"},
    "lizardfolk": {"ac": "15"},
    "riding_horse": {"xp": "50"},
}


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def cells(row, columns):
    return " ".join(row[column] for column in columns)


@pytest.fixture(scope="module")
def monsters():
    return {row["id"]: row for row in rows(TABLE)}


@pytest.mark.parametrize("name", TURNS)
def test_a_turn_of_attacks(monsters, name):
    damage_type, *attacks = TURNS[name]
    assert monsters[name]["type"] == damage_type
    assert [cells(monsters[name], keys) for keys in ATTACKS] == attacks + ["0 0 0"] * (3 - len(attacks))


@pytest.mark.parametrize(
    ("name", "columns", "expected"),
    [
        ("giant_centipede", VENOM, "3d6 11 0 poison 100"),
        ("giant_scorpion", VENOM, "4d10 12 0.5 poison 33"),
        ("wyvern", VENOM, "7d6 15 0.5 poison 50"),
        ("adult_black_dragon", BREATH, "12d8 18 dex 0.5 acid 5 2"),
        ("ancient_silver_dragon", BREATH, "15d8 24 con 0.5 cold 5 6"),
        ("iron_golem", BREATH, "10d8 19 con 0.5 poison 6 2"),
        ("otyugh", BREATH, "0 0 none 0 none 0 0"),  # its slam needs a grapple first
        ("adult_red_dragon", LEGEND, "14 2d8+8 3"),
        ("lich", LEGEND, "12 3d6 1"),  # the touch costs two of its three actions
    ],
)
def test_venom_breath_and_legendary_attacks(monsters, name, columns, expected):
    assert cells(monsters[name], columns) == expected


@pytest.mark.skipif(not TABLES.is_dir(), reason="The SRD tables are not beside the project.")
def test_every_monster_against_the_srd_tables(monsters):
    book = {row["monster"]: row for row in rows(TABLES / "monsters.csv")}
    assert list(monsters) == list(book)
    columns = ["name", "cr", "xp", "ac", "hp", *SCORES, *SAVES]
    for name, row in monsters.items():
        expected = {column: book[name][column] for column in columns} | CORRECTED.get(name, {})
        assert {column: row[column] for column in columns} == expected, name


def test_a_row_for_each_monster(monsters):
    assert len(rows(TABLE)) == len(monsters) == 334
    assert all(list(row) == list(CELLS) for row in monsters.values())


@pytest.mark.parametrize("column", CELLS)
def test_cells_are_well_formed(monsters, column):
    odd = {
        name: row[column] for name, row in monsters.items() if not re.fullmatch(CELLS[column], row[column])
    }
    assert not odd


def test_columns_that_belong_together_are_filled_together(monsters):
    for name, row in monsters.items():
        filled = {column for column, cell in row.items() if cell not in ("0", "none")}
        for columns in (["type", *ATTACKS[0]], *ATTACKS[1:], VENOM, BREATH, LEGEND):
            # A bonus to hit and a share on a save may really be 0.
            needed = {column for column in columns if not re.search("hit|share", column)}
            assert needed <= filled or filled.isdisjoint(columns), (name, columns)
        present = [count in filled for _, _, count in ATTACKS]
        assert present == sorted(present, reverse=True), name


def test_venom_comes_with_a_whole_number_of_attacks(monsters):
    for name, row in monsters.items():
        attacks = sum(int(row[count]) for _, _, count in ATTACKS)
        assert int(row["venom_percent"]) in {0, *(round(100 * (n + 1) / attacks) for n in range(attacks))}, (
            name
        )
