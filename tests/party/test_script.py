import contextlib
import random

import pytest

import rpglab
from rpglab import Party
from rpglab.errors import LimitError
from rpglab.party import script_replay

STORY = """\
action stat.archetype who=hero id=classic/warrior
action stat.add stat=cha value=1 who=hero   # 4 + 1

# The wolves.
action stat.exp value=35 who=party
when "stat(hero, cha) >= 8" -> :charming
action stat.restore who=player
end
:charming
action stat.add stat=luk value=3
"""


@pytest.fixture(scope="module")
def rules():
    return rpglab.load("classic-rpg")


@pytest.fixture(scope="module")
def party(rules):
    return Party({"hero": rules.build().spend("mp", 5), "mira": rules.build("apprentice").spend("mp", 30)})


def of(replay, member):
    return replay[replay["member"] == member]


def test_a_replay_has_a_row_for_each_step_and_member(party):
    replay = party.replay(STORY)
    hero, mira = of(replay, "hero"), of(replay, "mira")
    assert list(replay["member"]) == ["hero", "mira"] * 7
    assert list(hero["step"]) == list(range(7))
    assert list(hero["line"]) == [0, 1, 2, 5, 6, 7, 8]
    assert list(hero["level"]) == [1, 1, 1, 2, 2, 2, 2]
    assert list(hero["experience"]) == [0, 0, 0, 35, 35, 35, 35]
    assert list(hero["cha"]) == [5, 4, 5, 6, 6, 6, 6]
    assert list(hero["hp"]) == [29, 42, 42, 51, 51, 51, 51]
    # 7 of 12 is capped at a warrior's 6. The mage's 34 grows to (24 + 4 + 5) * 1.25, and only the player rests.
    assert list(hero["mp.current"]) == [7, 6, 6, 10, 10, 10, 10]
    assert list(mira["mp.current"]) == [4, 4, 4, 11, 11, 11, 11]


def test_a_jump_goes_to_its_label(party):
    story = STORY.replace("warrior", "rogue")
    hero = of(party.replay(story, ["luk", "luk * 2"]), "hero")
    assert list(hero["line"]) == [0, 1, 2, 5, 6, 9, 10]
    assert list(hero["label"])[-3:] == ["", "charming", "charming"]
    assert list(hero.iloc[-1][["luk", "luk * 2"]]) == [12, 24]
    assert party.after(story)["hero"].sheet()["luk"] == 12
    assert party["hero"].classes == {}


def test_who_has_a_default_for_each_action(party):
    after = party.after("action stat.add stat=cha\naction stat.exp value=5\naction stat.restore stat=mp")
    assert [(b.sheet()["cha"], b.experience, b.current("mp")) for b in after.values()] == [
        (6, 5, 12),
        (5, 5, 34),
    ]


def test_restore_can_name_health(party):
    hurt = party.change({"mira": party["mira"].spend("hp", 9)})
    mira = hurt.after("action stat.restore stat=health")["mira"]
    assert (mira.current("hp"), mira.current("mp")) == (29, 4)


def test_a_bonus_is_permanent_from_its_level_on(party):
    lines = [
        "stat.exp value=20",
        "stat.add stat=str value=2",
        "stat.add stat=str value=-1",
        "stat.exp value=40",
    ]
    mira = party.after("\n".join(f"action {line} who=mira" for line in lines))["mira"]
    assert list(mira.progression()["str"]) == [3, 5, 5]


def test_experience_counts_once_there_is_a_class(party):
    hero = of(
        party.replay(
            "action stat.exp value=60\naction stat.archetype id=mage\naction stat.archetype id=rogue"
        ),
        "hero",
    )
    assert list(hero["level"]) == [1, 1, 3, 3]
    assert list(hero["class"]) == ["", "", "classic/mage", "classic/rogue"]


def test_gear_goes_on_and_off(party):
    script = "action equip.put item=dagger give=1\n" * 2 + "action equip.remove slot=weapon who=party"
    replay = party.replay(script)
    assert list(of(replay, "hero")["atk"]) == [6, 9, 9, 6]
    assert list(of(replay, "mira")["mag"]) == [15, 15, 15, 11]


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("stat(mira, int) == 10", True),
        ("stat(player, 'int') == 10", False),
        ("stat(MIRA, Intellect) > stat(hero, int) && level(mira) == 1", True),
        ("archetype(mira, 'classic/mage') and not archetype(hero, mage)", True),
        ("archetype(mira, 'classic/rogue')", False),
        ("equipped(mira, oak_staff) and !equipped(hero, 'oak_staff')", True),
        ("stat(mira, mp) == 34", True),
        ("let n = level(hero) in n + n == 2", True),
        ("false", False),
    ],
)
def test_conditions(party, condition, holds):
    last = party.replay(f'when "{condition}" -> :yes else=no\n:yes\nend\n:no').iloc[-1]
    assert last["label"] == ("yes" if holds else "no")


@pytest.mark.parametrize(
    ("line", "chance"),
    [
        ("check cha 10", 16 / 20),
        ("check cha 6", 1),
        ("check cha 26", 0),
        ("check int 15 who=mira dice=2d6 bonus=-2", 21 / 36),
        ("check cha 5 dice=none", 1),
        ('when "stat(hero, cha) + d4 > 8"', 1 / 4),
    ],
)
def test_the_odds_are_exact(party, line, chance):
    assert set(party.replay(f"{line} -> :won\n:won")["chance"].dropna()) == {chance}


def test_a_check_is_seeded_and_jumps_when_it_reaches_the_difficulty(party):
    script, rolls = "check cha 16 -> :won\nend\n:won\naction stat.add stat=cha", set()
    for seed in range(25):
        replay = party.replay(script, "cha", seed=seed)
        check, won = of(replay, "hero").iloc[1], party.after(script, seed=seed)["hero"].sheet()["cha"] == 6
        assert check["total"] == check["roll"] + 5
        assert won == (check["roll"] >= 11) == (check["result"] == "success")
        assert of(replay, "mira")["roll"].isna().all()
        rolls.add(check["roll"])
    assert len(rolls) > 10
    assert rolls <= set(range(1, 21))


def test_a_loop_runs_until_its_condition_fails(party):
    after = party.after(':grind\naction stat.exp value=25 who=mira\nwhen "level(mira) < 4" -> :grind')
    assert (after["mira"].level, after["mira"].experience) == (4, 125)


def test_an_endless_jump_stops_at_the_limit(party):
    with pytest.raises(LimitError, match=r"line 3 .* 1,000 times"):
        party.replay(':again\ntext "Hello"\nwhen "level(hero) == 1" -> :again')


def test_lines_that_run_once_do_not_count_towards_the_limit(party):
    assert party.replay("text hi\n" * (script_replay.MAX_REPEATS + 5), "hp")["step"].max() == 1005


def test_a_scenario_file_reports_what_it_passes_over(party, tmp_path):
    file = tmp_path / "intro.scenario"
    text = 'scene: inn\r\n---\r\nptext "Утро -> #1, \\"да\\"" key=a\r\naction item.add id=x\r\naction stat.exp value=5'
    file.write_text(text, encoding="utf-8-sig", newline="")
    with pytest.raises(rpglab.Error, match=r"intro.scenario, line 4 .*skip=\['item.add'\]"):
        party.replay(file)
    hero = of(party.replay(str(file), skip="item.add"), "hero")
    assert list(hero["result"]) == ["", "skipped", "skipped", "skipped", "skipped", ""]
    assert hero["experience"].iloc[-1] == 5
    with pytest.raises(rpglab.Error, match=r"no file .*missing.scenario"):
        party.replay(str(tmp_path / "missing.scenario"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("action stat.ad stat=cha", "Did you mean `stat.add`"),
        ("action stat.add stat=chaa", "Did you mean `cha`"),
        ("action stat.add stat=cha who=herro", "Did you mean `hero`"),
        ("action stat.add stat=cha vale=1", "Did you mean `value`"),
        ("action stat.add stat=cha value=lots", "must be a number"),
        ("action stat.add stat=cha value = 1", "with no spaces"),
        ("action stat.add stat=cha stat=luk", "given twice"),
        ("action stat.add value=1", "needs `stat=`"),
        ("action stat.add stat=cha -> :top", "does not jump"),
        ("action stat.exp value=-5", "cannot be taken away"),
        ("action stat.archetype id=bard", "no archetype `bard`"),
        ("action stat.restore stat=cha", "not a pool"),
        ("action equip.remove slot=wepon", "Did you mean `weapon`"),
        ("goto -> :tpo", "no label `:tpo`"),
        ("goto ->", "needs a label"),
        (":top", "Line 1 has this label"),
        (":two words", "one word"),
        ('when "level(hero) > 1"', "needs a label"),
        ('when "level(hero) > 1 -> :top', "not closed"),
        ('when "cha > 1" -> :top', r"stat\(player, cha\)"),
        ('when "stat(hero, chaa) > 1" -> :top', "Did you mean `cha`"),
        ('when "level(party) > 1" -> :top', "one member"),
        ('when "archetype(hero, classic/mage)" -> :top', "goes in quotes"),
        ('when "flag(met)" -> :top', "no function `flag`"),
        ("check cha -> :top", "Write it as"),
        ("check cha hard -> :top", "must be a number"),
        ('option "Leave" -> :top', "cannot tell where"),
    ],
)
def test_a_fault_is_named_with_its_line_even_if_it_is_never_reached(party, line, message):
    with pytest.raises(rpglab.Error, match=f"(?s)^Script, line 3 .*{message}"):
        party.after(f":top\nend\n{line}")


def test_all_faults_are_reported_at_once(party):
    with pytest.raises(rpglab.Error, match=r"(?s)2 problems.*line 1.*line 3"):
        party.after("dance\nend\nsing")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("action stat.archetype id=rogue who=mira", "Oak staff"),
        ('when "1 / (level(hero) - 1) > 0" -> :top', "zero"),
    ],
)
def test_an_error_on_the_way_leaves_the_party_as_it_was(party, line, message):
    before = repr(party)
    with pytest.raises(rpglab.Error, match=f"(?s)line 3 .*{message}"):
        party.after(f":top\naction stat.add stat=cha who=party\n{line}")
    assert repr(party) == before


def test_a_stat_that_shares_a_column_name_keeps_its_own():
    party = Party({"hero": rpglab.load({"stats": {"roll": 7}}).build()})
    assert list(party.replay("")["stat.roll"]) == [7]


@pytest.mark.parametrize("options", [{"script": 5}, {"seed": 1.5}, {"seed": None}, {"skip": [1]}])
def test_bad_arguments_are_refused(party, options):
    with pytest.raises(rpglab.Error):
        party.replay(**{"script": "end"} | options)


def test_mangled_scripts_raise_only_our_errors(party, monkeypatch):
    monkeypatch.setattr(script_replay, "MAX_REPEATS", 5)
    dice, ran = random.Random(5), 0
    source = (
        STORY
        + "check cha 10 dice=2d6 else=charming -> :charming\naction equip.put item=robe\ngoto -> :charming"
    )
    scraps = [
        *"\"'=:#\\()\n \0`-9é",
        "->",
        "---",
        "1e99",
        "party",
        "1,000",
        "d6",
        "action",
        "level(",
        "/0",
        "hp",
    ]
    for _ in range(250):
        lines = source.split("\n")
        line = lines[at := dice.randrange(len(lines))]
        cut = dice.randint(0, len(line))
        lines[at] = line[:cut] + dice.choice(["", *scraps]) + line[cut + dice.choice([0, 1, 4, 99]) :]
        for script in ("\n".join(lines), lines[at]):
            with contextlib.suppress(rpglab.Error):
                ran += bool(party.after(script))
    assert 50 < ran < 450
