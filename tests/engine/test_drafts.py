import random

import pytest

import rpglab

HEXBLADE = (
    "Hexblade: d8 hit die, half caster with Charisma, "
    "trained in Wisdom and Charisma saves, starts with a longsword"
)


@pytest.fixture(scope="module", params=["classic-d20", "srd51"])
def rules(request):
    return rpglab.load(request.param)


def test_a_class_is_drafted_in_one_line(rules):
    draft = rules.draft(HEXBLADE)
    assert draft.unknown == []
    assert "classes.hexblade.values.hit_die = 8" in draft.summary
    assert "hexblade" not in rules.classes
    sheet = draft.apply().build("Hexblade 4", stats={"cha": 16}).sheet()
    assert [sheet[stat] for stat in ("hp", "slots_1", "save_wis", "save_cha", "save_str")] == [23, 3, 2, 5, 0]
    assert "Longsword" in str(sheet)


def test_a_drafted_id_keeps_vowels_that_are_written_as_marks(rules):
    assert rules.draft("योद्धा: d10 hit die").apply().classes[-1] == "योद्धा"


def test_a_setting_is_changed_in_words(rules):
    with pytest.raises(rpglab.Error, match="requires a class"):
        rules.draft("Make classes required").apply().build()


def test_words_not_understood_are_named_and_nothing_is_guessed(rules):
    draft = rules.draft(
        "Witch: d6 hit die, flies a broom, never starts with a shield, starts with a cauldron"
    )
    assert draft.unknown == ["flies a broom", "never starts with a shield", "starts with a cauldron"]
    with pytest.raises(rpglab.Error, match="flies a broom"):
        draft.apply()
    witch = draft.apply(partly=True).get("classes.witch")
    said = {key: value for key, value in witch.items() if key not in ("sample", "sample_choices")}
    assert said == {"name": "Witch", "values": {"hit_die": 6}}


def test_any_game_has_phrases_for_its_own_values_and_stats(skirmish):
    rules = skirmish.draft("<b>$5 & $10</b>: toughness 7, vit 2").apply()
    assert rules.build("<b>$5 & $10</b> 1").value("hp") == 13
    assert skirmish.draft("scout: toughness -1.5").summary == ["classes.scout.values.toughness = -1.5"]


def test_fuzzed_drafts_and_paths_raise_only_our_errors(skirmish):
    odd = "guard scout guard ( ) / , : 0 3 1 -1 1e9 99999999999 waiting level {stat} ` vit Ж \0 ²"
    words = f"{HEXBLADE} {odd}".split()
    rng, accepted = random.Random(1), 0
    for _ in range(1500):
        text = rng.choice(["", " "]).join(rng.choices(words[rng.choice([0, 18]) :], k=rng.randint(0, 5)))
        for attempt in (skirmish.build, lambda text: skirmish.draft(text).apply(partly=True)):
            try:
                accepted += bool(attempt(text))
            except rpglab.Error:
                continue
    assert accepted > 50


def test_a_renamed_class_keeps_its_numbers_and_references(rules):
    renamed = rules.rename("classes", "rogue", "Night Blade").rename("classes", "fighter", "soldier")
    assert renamed.classes.index("Night Blade") == rules.classes.index("rogue")
    before, after = (rpglab.compare(r).drop(columns="build") for r in (rules, renamed))
    assert before.equals(after)
    with pytest.raises(rpglab.Error, match="already"):
        rules.rename("classes", "rogue", "Wizard")


def test_named_builds_and_goals_follow_a_renaming(skirmish):
    rules = skirmish.edit(
        {"builds.pair": "Gua 1, scout 2", "goals.lead": "of('guard', hp) >= @classlevel.guard"}
    )
    renamed = rules.rename("classes", "guard", "warden")
    assert renamed.get("builds.pair.path") == "warden 1, scout 2"
    assert renamed.get("goals.lead.require") == "of('warden', hp) >= @classlevel.warden"


def test_a_phrase_said_twice_adds_up_or_is_refused(rules):
    draft = rules.draft("Seer: trained in Wisdom saves, trained in Charisma saves")
    assert draft.apply().get("classes.seer.trained.save") == ["wis", "cha"]
    with pytest.raises(rpglab.Error, match="both 8 and 10"):
        rules.draft("Wizard: d8 hit die, d10 hit die")
