import json

import pytest

import rpglab

STATS = [
    {
        "Id": "brawn",
        "Name": "moor/stat/brawn",
        "Group": "body",
        "Order": 1,
        "Default": 4,
        "Formula": "",
        "Max": None,
    },
    {"Id": "life", "Formula": "10 + brawn * 2 + level", "Min": 1, "Binds": "health"},
]
REAVER = {
    "Id": "moor/reaver",
    "Stats": {"brawn": "5 + level"},
    "Traits": [{"Stat": "life", "Percent": 15}],
    "Learnings": [{"Level": 2, "Action": "moor/cleave"}],
    "MaxLevel": 0,
}
MAIL = {"Id": "moor/mail", "Sprite": "m", "Cost": 9, "Equip": "mail", "Traits": [{"Stat": "life", "Add": 4}]}


@pytest.fixture
def put(write):
    return lambda name, kind, *items: write(name, json.dumps({"Kind": kind, "Items": items}, indent=1))


@pytest.fixture
def pack(write, put):
    write("moor/manifest.json", '{"id": "moor", "name": "The Moor", "depends": ["stats_base>=0.1.0"]}')
    write("moor/rules/deep/stats.json", "\ufeff" + json.dumps({"Kind": "stat", "Items": STATS}, indent=1))
    put("moor/classes.json", "archetype", REAVER)
    put("moor/items.json", "item", MAIL)
    return "moor"


def test_a_pack_loads_as_it_stands(pack):
    rules = rpglab.load(pack)
    assert (rules.name, rules.classes) == ("The Moor", ["moor/reaver"])
    # (10 + 8 * 2 + 3 + 4) * 1.15 = 37.95, rounded.
    assert rules.build("reaver 3", gear=["mail"]).sheet()["life"] == 38
    assert rpglab.compare(rules)["level"].max() == 99


def test_a_pack_can_be_extended_edited_and_saved(pack):
    assert rpglab.load({"extends": pack, "stats": {"rage": "life * 2"}}).build().sheet()["rage"] == 38
    saved = rpglab.load(pack).edit({"stats.brawn.default": 5}).save("tuned.json")
    assert json.loads(saved.read_text()) == {
        "format": 1,
        "extends": "moor",
        "stats": {"brawn": {"default": 5}},
    }


def test_comments_last_commas_and_lone_entries(pack, write):
    write("moor/more.json", '{ // one stat\n"Kind": "Stat", /* a */ "Id": "url", "Name": "a//b,]", }')
    assert rpglab.load(pack).get("stats.url") == {"name": "a//b,]"}


def test_what_is_skipped_is_listed_in_one_warning(pack, put, write):
    put("moor/errands.json", "quest", {"Id": "moor/cleave"})
    write("moor/map.json", "{ not even JSON")
    put("moor/more.json", "stat", {"Id": "wit", "Formual": "3"})
    with pytest.warns(rpglab.RulesetWarning) as caught:
        rpglab.load(pack).edit({"stats.wit": 2})
    assert [str(warning.message).splitlines()[1:] for warning in caught] == [
        [
            "- the kind `quest`: errands.json",
            "- files with no `Kind`: map.json",
            "- the key `Formual` (Did you mean `formula`?): more.json",
        ]
    ]


def test_an_unknown_name_warns_once_and_names_its_file(pack, put):
    put("moor/rules/more.json", "stat", {"Id": "a", "Formula": "brwn + 1"}, {"Id": "b", "Formula": "brwn"})
    with pytest.warns(
        rpglab.RulesetWarning, match=r"rules/more\.json, line 6.*Did you mean `brawn`"
    ) as caught:
        sheet = rpglab.load(pack).build().sheet()
    assert (len(caught), sheet["a"]) == (1, 1)


def test_random_stats_are_drawn(pack, put):
    put("moor/more.json", "stat", {"Id": "a", "Formula": "rnd(1, 2) * 10"}, {"Id": "b"}, {"Id": "c"})
    put(
        "moor/odd.json",
        "archetype",
        {"Id": "odd", "Stats": {"B": "1d6"}, "Traits": [{"Stat": "c", "Formula": "chance(5)"}]},
    )
    rules = rpglab.load(pack)
    assert [name for name in rules.stats if rules.get(f"stats.{name}.rolled")] == ["a", "b", "c"]
    assert {rules.build(seed=seed).sheet()["a"] for seed in range(12)} == {10, 20}


def test_slots_come_from_what_they_accept(pack, put):
    rings = [{"Id": hand, "Accepts": ["ring"]} for hand in ("left", "right")]
    put("moor/slots.json", "equip_slot", {"Id": "body", "Accepts": ["mail", "robe"]}, *rings, {"Id": "hat"})
    put(
        "moor/more.json",
        "item",
        {"Id": "band", "Equip": "ring", "Archetypes": ["moor/reaver"]},
        {"Id": "cap", "Equip": "hat"},
    )
    rules = rpglab.load(pack)
    assert rules.get("settings.slots") == {"body": 1, "left": 2, "hat": 1}
    assert [item["slot"] for item in rules.get("items").values()] == ["body", "left", "hat"]
    with pytest.raises(rpglab.Error, match=r"(?i)reaver"):
        rules.build(gear=["band"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_locales_name_things(pack, write, encoding):
    write("moor/locale/en.properties", "# a \\\nmoor/stat/brawn : Raw \\\n   might\\u0021\n")
    write("moor/locale/stats_ru.properties", "moor/stat/brawn=Сила = мощь \r\n".encode(encoding))
    rules = rpglab.load(pack)
    assert rules.get("locales") == {
        "en": {"moor/stat/brawn": "Raw might!"},
        "ru": {"moor/stat/brawn": "Сила = мощь"},
    }
    assert "Raw might!" in repr(rules.build().sheet())


def test_in_a_folder_of_packs_a_dependent_one_overrides_and_patches(pack, put, write):
    write("addon/manifest.json", '{"id": "addon", "depends": ["moor>=1"]}')
    put("addon/stats.json", "stat", {"Id": "life", "Formula": "brawn * 100"})
    write("addon/patches/stats.json", '{"Items": [{"Id": "brawn", "Default": 7}]}')
    write("collection.json", '{"settings": {"stats.leveling": "all"}}')
    rules = rpglab.load(".")
    assert rules.build().sheet()["life"] == 700
    assert [rules.get(path) for path in ("stats.life.min", "stats.brawn.order", "settings.leveling")] == [
        None,
        1,
        "all",
    ]


def test_faults_of_all_files_come_at_once(pack, put, refusal):
    put("moor/a.json", "stat", {"Name": "x"}, {"Id": "x", "Binds": "mana"})
    put("moor/z.json", "stat", {"Id": "x"})
    message = refusal(pack)
    assert "a.json, line 4: This entry has no id" in message
    assert "a.json, line 9, stats.x.binds" in message
    assert "z.json, line 4: `x` is given twice, first in a.json, line 7" in message


def test_broken_files_and_other_folders_are_refused(pack, write, refusal):
    write("moor/rules/a.json", '{"Kind": "stat",\n"Items": [}')
    assert refusal(pack).startswith("rules/a.json, line 2: This is not valid JSON")
    write("notes/game.yaml", "")
    assert "such as game.yaml" in refusal("notes")
