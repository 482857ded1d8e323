import pickle

import pytest

import rpglab
from rpglab import Party

GIVEN = {"health": 30, "attack": 5, "point": 3}


@pytest.fixture(scope="module")
def rules():
    return rpglab.load("classic-rpg")


@pytest.fixture(scope="module")
def party(rules):
    members = {"guard": rules.build(), "hero": rules.build("recruit"), "mira": rules.build("apprentice")}
    return Party(members, player="hero", battle={"guard": GIVEN})


def test_a_party_is_a_mapping_that_cannot_be_changed(rules):
    members = {"hero": rules.build("recruit")}
    party = Party(members)
    members["late"] = rules.build()
    assert (list(party), party.player, party["Hero"].level) == (["hero"], "hero", 1)
    assert "late" not in party
    with pytest.raises(rpglab.Error, match="Did you mean `hero`"):
        party["herro"]
    with pytest.raises(TypeError):
        party["late"] = rules.build()


def test_bound_stats_feed_the_battle_numbers(party):
    battle = party.battle()
    assert list(battle.loc["hero", ["health", "attack", "defence", "source"]]) == [42, 12, 4, "sheet"]
    assert list(battle.loc["mira", ["health", "attack", "defence"]]) == [29, 4, 2]


def test_a_bare_character_keeps_the_numbers_that_it_was_given(party):
    for each in (party, party.after("action stat.add stat=vit value=9 who=party\naction stat.exp value=99")):
        assert each.battle().loc["guard"].dropna().to_dict() == GIVEN | {"source": "given"}


@pytest.mark.parametrize(
    ("choices", "health", "attack"),
    [
        ({"path": "mage 1"}, 29, 4),
        ({"stats": {"vit": 1}}, 17, 6),
        ({"modifiers": [{"stat": "hp", "add": 4}]}, 33, 6),
        ({"gear": ["wood_sword"]}, 29, 8),
    ],
)
def test_a_class_stats_modifiers_or_gear_bring_the_sheet_in(rules, party, choices, health, attack):
    row = party.change({"guard": rules.build(**choices)}).battle().loc["guard"]
    assert list(row[["health", "attack", "point", "source"]]) == [health, attack, 3, "sheet"]


def test_a_change_gives_a_new_party(rules, party):
    changed = party.change(
        {"hero": party["hero"].take_off("wood_sword"), "guard": None, "kit": rules.build()}
    )
    assert (list(changed), changed.player) == (["hero", "mira", "kit"], "hero")
    assert (changed.battle().loc["hero", "attack"], party.battle().loc["hero", "attack"]) == (10, 12)
    with pytest.raises(rpglab.Error, match="is the player"):
        party.change({"hero": None})


def test_it_shows_the_members_with_levels_and_then_their_sheets(party):
    text = " ".join(repr(party).split())
    assert text.startswith(
        "Party Level HP ATK DEF Point guard given numbers 1 30 5 3 hero Warrior · player 1 42"
    )
    assert "Health 42 +4" in text
    assert "Mana 34 / 34" in text
    assert all(part in party._repr_html_() for part in ("Warrior · player", "34 / 34", "Oak staff"))


def test_the_roster_aligns_wide_names():
    bare = rpglab.load({}).build()
    assert repr(Party({"ann": bare, "魔法使": bare})).splitlines()[:3] == [
        "Party           Level",
        "ann     player      1",
        "魔法使              1",
    ]


def test_it_can_be_pickled(party):
    assert pickle.loads(pickle.dumps(party)).battle().equals(party.battle())


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda b: Party({}), "builds by id"),
        (lambda b: Party([b]), "builds by id"),
        (lambda b: Party({"hero": "warrior 1"}), "must be a build"),
        (lambda b: Party({1: b}), "must be text"),
        (lambda b: Party({"Party": b}), "not `party`"),
        (lambda b: Party({"a": b, "A": b}), "the same id"),
        (lambda b: Party({"a": b, "z": rpglab.load({}).build()}), "different rulesets"),
        (lambda b: Party({"a": b}, player="z"), "no member `z`"),
        (lambda b: Party({"a": b, "player": b}, player="a"), "could not tell"),
        (lambda b: Party({"a": b}, battle={"z": {}}), "no member `z`"),
        (lambda b: Party({"a": b}, battle={"a": 30}), "Give the battle numbers"),
        (lambda b: Party({"a": b}, battle={"a": {"helth": 3}}), "Did you mean `health`"),
        (lambda b: Party({"a": b}, battle={"a": {"health": "3"}}), "must be a number"),
    ],
)
def test_bad_parties_are_refused(rules, make, message):
    with pytest.raises(rpglab.Error, match=message):
        make(rules.build())
