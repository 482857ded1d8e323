"""A small project, as the editor would write it, for tests to change."""

import json
import warnings

import pytest

import rpglab

PARAMETERS = ("mhp", "mmp", "atk", "def", "mat", "mdf", "agi", "luk")


def _traits(keys):
    """Tests write a trait as (code, dataId, value), and an effect as (code, dataId, value1, value2)."""
    names = {"traits": ("code", "dataId", "value"), "effects": ("code", "dataId", "value1", "value2")}
    return keys | {
        key: [dict(zip(names[key], (*each, 0, 0), strict=False)) for each in keys.get(key, [])]
        for key in names
    }


class Game:
    """At level L a Hero has 90 + 10 L HP, 20 MP, 29 + L ATK and 10 of the rest. Ann is one, and never misses."""

    def __init__(self, folder):
        self.folder = folder
        self.files = {
            name: [None]
            for name in ["Actors", "Classes", "Skills", "Weapons", "Armors", "States", "Enemies", "Troops"]
        }
        self.system = {
            "gameTitle": "Tiny Quest",
            "partyMembers": [1],
            "elements": ["", "Physical", "Fire", "Ice"],
            "skillTypes": ["", "Magic", "Special"],
            "weaponTypes": ["", "Sword", "Axe"],
            "armorTypes": ["", "Cloth", "Plate"],
            "equipTypes": ["", "Weapon", "Shield", "Head", "Body", "Accessory"],
        }
        self.skill(
            "Attack", "a.atk * 4 - b.def * 2", hitType=1, stypeId=0, elementId=-1, effects=[(21, 0, 1)]
        )
        self.add("States", "Knockout", restriction=4)
        levels = range(100)
        curves = [
            [90 + 10 * level for level in levels],
            [20] * 100,
            [29 + level for level in levels],
            *[[10] * 100] * 5,
        ]
        traits = [(22, 0, 1), (41, 1), (51, 1), (52, 1)]
        self.add("Classes", "Hero", params=curves, expParams=[30, 20, 30, 30], learnings=[], traits=traits)
        self.add("Actors", "Ann", classId=1, initialLevel=1, maxLevel=99, equips=[0] * 5)

    def add(self, file, name, **keys):
        """Gives the new entry's number."""
        number = len(self.files[file])
        self.files[file].append({"id": number, "name": name, "note": ""} | _traits(keys))
        return number

    def give(self, file, number, *traits):
        self.files[file][number]["traits"] += _traits({"traits": traits})["traits"]

    def skill(self, name, formula=None, *, type=1, elementId=0, variance=0, critical=False, **keys):
        damage = {"type": type if formula is not None else 0, "formula": "0" if formula is None else formula}
        damage |= {"elementId": elementId, "variance": variance, "critical": critical}
        usual = {"scope": 1, "hitType": 0, "successRate": 100, "repeats": 1, "stypeId": 1, "occasion": 1}
        return self.add("Skills", name, damage=damage, **usual | keys)

    def learn(self, *arguments, level=1, **keys):
        number = self.skill(*arguments, **keys)
        self.files["Classes"][1]["learnings"].append({"level": level, "skillId": number})
        return number

    def gear(self, file, name, stats=(), **keys):
        usual = {"etypeId": 1, "wtypeId": 1} if file == "Weapons" else {"etypeId": 4, "atypeId": 1}
        return self.add(file, name, params=[dict(stats).get(stat, 0) for stat in PARAMETERS], **usual | keys)

    def enemy(self, name, stats=(), actions=((1, 5),), traits=((22, 0, 1),), **keys):
        """By default it deals Ann 4, and goes after her. An action is (skill, rating, *condition)."""
        stats = {"mhp": 1000, "mmp": 0, "atk": 6, "def": 20, "agi": 1} | dict(stats)
        words = ("skillId", "rating", "conditionType", "conditionParam1", "conditionParam2")
        actions = [dict(zip(words, (*action, 0, 0, 0), strict=False)) for action in actions]
        params = [stats.get(stat, 10) for stat in PARAMETERS]
        return self.add("Enemies", name, params=params, actions=actions, traits=traits, **keys)

    def troop(self, name, *enemies, hidden=(), **keys):
        members = [{"enemyId": each, "hidden": False} for each in enemies]
        return self.add(
            "Troops", name, members=members + [{"enemyId": each, "hidden": True} for each in hidden], **keys
        )

    def write(self, data="data"):
        folder = self.folder / data
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in (self.files | {"System": self.system}).items():
            (folder / f"{name}.json").write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")
        return self.folder

    def load(self):
        """The rules. The one warning, or an empty text, is then in `warning`."""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            rules = rpglab.load(self.write())
        assert len(caught) <= 1, [str(each.message) for each in caught]
        self.warning = str(caught[0].message) if caught else ""
        return rules

    def moves(self, against):
        return rpglab.move_table(self.load().build("Ann"), against=against).set_index("move")


@pytest.fixture
def game(tmp_path):
    return Game(tmp_path / "MyGame")
