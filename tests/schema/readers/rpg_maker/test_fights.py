"""Enemies' choices, states and whole fights. Ann has 100 HP, deals 80 and goes first."""

import random

import pytest

import rpglab


def fight(game, foes, rounds=1, runs=1, **options):
    return rpglab.encounter(game.load(), foes, runs=runs, max_rounds=rounds, **options)


def uses(result):
    moves = result.moves.query("side != 'party' and uses > 0")
    return dict(zip(moves["name"], moves["uses"], strict=True))


def enemys_moves(result):
    return result.log().query("fighter != 'Ann'")["move"].tolist()


def test_ratings_count_from_the_best_less_three(game):
    actions = [(game.skill(name, "0"), rating) for name, rating in (("Best", 9), ("Next", 7), ("Never", 6))]
    game.enemy(
        "Imp", actions=[*actions, (game.skill("Idle heal", "5", type=3, scope=11), 8)], stats={"def": 99}
    )
    result = fight(game, "Imp", runs=6000)
    assert uses(result) == pytest.approx({"Best": 3 / 6, "Idle heal": 2 / 6, "Next": 1 / 6}, abs=0.025)


def test_lower_ratings_come_into_play_when_mp_is_gone(game):
    spell, bite = game.skill("Spell", "1", mpCost=4), game.skill("Bite", "1")
    game.enemy("Imp", {"mmp": 9}, actions=[(spell, 9), (bite, 5), (1, 4)])
    assert uses(fight(game, "Imp", 3, 4000)) == pytest.approx(
        {"Spell": 2, "Bite": 0.6, "Attack": 0.4}, abs=0.03
    )


@pytest.mark.parametrize(
    ("system", "condition", "rounds"),
    [
        ({}, (1, 0, 0), [1]),
        ({}, (1, 1, 2), [2, 4, 6]),
        ({}, (1, 0, 3), [4]),
        ({"advanced": {}}, (1, 1, 2), [1, 3, 5]),
        ({"advanced": {}}, (1, 0, 0), []),
        ({}, (2, 0.6, 0.8), [3, 4, 5]),
        ({}, (5, 2), []),
        ({}, (5, 1), [1, 2, 3, 4, 5, 6]),
        ({}, (6, 1), []),
    ],
)
def test_conditions_of_actions(game, system, condition, rounds):
    game.system |= system
    game.enemy("Imp", actions=[(game.skill("Roar", "1"), 9, *condition), (1, 5)])
    moves = enemys_moves(fight(game, "Imp", 6))
    assert moves == ["Roar" if number in rounds else "Attack" for number in range(1, 7)]


def test_an_enemy_with_no_action_at_hand_does_nothing(game):
    game.enemy("Shy", actions=[(1, 5, 1, 1, 0)])
    game.enemy("Odd", actions=[(game.skill("Gamble", "v[1]"), 5)])
    game.enemy("Inert", actions=[])
    result = fight(game, ["Shy", "Odd", "Inert"], 3)
    assert result.members.loc[0, "health_left"] == 96
    assert result.unmodelled["Odd"] == ["Gamble"]


def test_a_second_action_extra_hits_and_a_guard(game):
    guard = game.add("States", "Guard", autoRemovalTiming=2, traits=[(62, 1)])
    game.enemy("Quick", traits=[(22, 0, 1), (61, 0, 1), (34, 0, 2)])
    game.enemy("Turtle", actions=[(game.skill("Guard", scope=11, effects=[(21, guard, 1)]), 5)])
    assert fight(game, "Quick").members.loc[0, "health_left"] == 100 - 2 * 3 * 4
    assert fight(game, "Turtle", 3).members.loc[0, "damage"] == 80 + 40 + 40


@pytest.mark.parametrize(("can_kill", "left"), [(False, [64, 32, 1, 1]), (True, [64, 32, 0, 0])])
def test_poison_takes_a_share_of_health(game, can_kill, left):
    """After one bite of 4, each turn takes 31.5 HP, which is rounded up."""
    game.system["optSlipDeath"] = can_kill
    poison = game.add("States", "Poison", traits=[(22, 7, -0.315)])
    game.enemy("Viper", actions=[(1, 5, 1, 0, 0)], traits=[(22, 0, 1), (32, poison, 1)])
    rules = game.load()
    results = (rpglab.encounter(rules, "Viper", runs=1, max_rounds=rounds) for rounds in (2, 3, 4, 5))
    assert [result.members.loc[0, "health_left"] for result in results] == left


@pytest.mark.parametrize(
    ("timing", "agility", "lost"), [(2, 1, 1), (2, 99, 2), (1, 1, 2), (1, 99, 3), (0, 99, 5)]
)
def test_how_many_turns_a_stun_of_two_costs(game, timing, agility, lost):
    stun = game.add("States", "Stun", restriction=4, autoRemovalTiming=timing, minTurns=2, maxTurns=2)
    once = (game.skill("Glare", effects=[(21, stun, 1)]), 5, 1, 0, 0)
    game.enemy("Eye", {"agi": agility}, actions=[once])
    assert fight(game, "Eye", 5).members.loc[0, "damage"] == 80 * (5 - lost)


@pytest.mark.parametrize(("traits", "chance"), [([], 0.8 * 0.5 * 1.2), ([(13, 1, 0.5), (22, 4, 0.5)], 0.12)])
def test_the_chance_of_a_knockout(game, traits, chance):
    game.give("Actors", 1, *traits)
    doom = game.skill("Doom", hitType=2, successRate=80, effects=[(21, 1, 0.5)])
    game.enemy("Reaper", {"luk": 210}, actions=[(doom, 5)])
    assert rpglab.move_table(game.load().enemy("Reaper"), against=game.load().build("Ann"))["damage"].iloc[
        1
    ] == (pytest.approx(100 * chance))


def test_a_resisted_state_never_holds(game):
    stun = game.add("States", "Stun", restriction=4)
    game.give("Actors", 1, (14, stun))
    game.enemy("Eye", actions=[(game.skill("Glare", "0", effects=[(21, stun, 1)]), 5)])
    game.add("Actors", "Bo", classId=1)
    rules = game.load()
    results = (rpglab.encounter(rules.build(name), "Eye", runs=1, max_rounds=3) for name in ("Ann", "Bo"))
    assert [result.members.loc[0, "damage"] for result in results] == [240, 80]


def test_reviving_is_only_for_the_fallen(game):
    game.learn("Raise", scope=9, effects=[(22, 1, 1), (11, 0, 0.25, 0)])
    game.enemy("Ogre", {"atk": 20}, actions=[(game.skill("Quake", "60", scope=2), 5, 1, 0, 0)])
    rules = game.load()
    party = {"Ann": rules.build("Ann"), "Frail": rules.build("Ann", stats={"mhp": 40})}
    members = rpglab.encounter(party, "Ogre", runs=1, max_rounds=3).members
    assert members["health_left"].tolist() == [40, 11]


def test_troops_and_their_rewards(game):
    bat, ghost = game.enemy("Bat", {"mhp": 1}, exp=7, gold=3), game.enemy("Ghost", exp=500)
    game.troop("Bat*2", bat, bat, hidden=[ghost])
    game.system["partyMembers"] = [
        1,
        *(game.add("Actors", name, classId=1) for name in ("B", "C", "D", "Benched")),
    ]
    result = fight(game, "Bat*2")
    assert (result.win, result.experience, result.money) == (1, 14, 6)
    assert result.members["member"].tolist() == ["Ann", "B", "C", "D"]
    assert "Members who appear halfway: Bat*2." in game.warning


def _wins_in_the_engine(rng):
    """Ann against two wolves, by the engine's steps. She strikes the one with less health."""

    def damage(base, hit, evasion, critical):
        if rng.random() >= hit or rng.random() < evasion:
            return 0
        base *= 3 if rng.random() < critical else 1
        amp = int(base * 20 / 100)
        return base + rng.randint(0, amp) + rng.randint(0, amp) - amp

    health, agility = [100, 150, 150], [10, 11, 11]
    while True:
        for who in sorted(
            range(3),
            key=lambda who: -agility[who] - rng.randrange(int(5 + agility[who] / 4)) - rng.random() / 2,
        ):
            if who == 0:
                target = min((each for each in (1, 2) if health[each] > 0), key=health.__getitem__)
                health[target] -= damage(80, 0.95, 0.05, 0.1)
            elif health[who] > 0:
                # Ratings of 5 and 4 are weights of 3 and 2.
                health[0] -= damage(12, 0.9, 0, 0) if rng.random() < 3 / 5 else damage(25, 1, 0, 0)
            if health[0] <= 0 or max(health[1:]) <= 0:
                return health[0] > 0


def test_a_whole_fight_agrees_with_the_engines_steps(game):
    game.files["Skills"][1]["damage"] |= {"variance": 20, "critical": True}
    game.give("Classes", 1, (22, 0, -0.05), (22, 2, 0.1))
    actions = [(1, 5), (game.skill("Howl", "25", variance=20), 4)]
    game.enemy("Wolf", {"mhp": 150, "atk": 8, "agi": 11}, actions, traits=[(22, 0, 0.9), (22, 1, 0.05)])
    rng = random.Random(1)
    expected = sum(_wins_in_the_engine(rng) for _ in range(4000)) / 4000
    assert 0.2 < expected < 0.8
    assert fight(game, {"Wolf": 2}, 100, 10_000).win == pytest.approx(expected, abs=0.03)


def test_a_chance_of_one_percent_is_no_slip(game):
    stun = game.add("States", "Stun", restriction=4)
    game.enemy("Eye", {"agi": 99}, actions=[(game.skill("Glare", effects=[(21, stun, 0.01)]), 5)])
    assert fight(game, "Eye", runs=10_000).members.loc[0, "damage"] == pytest.approx(0.99 * 80, abs=0.3)
    assert game.warning == ""
