"""Fights, one at a time, as the manual tells them. Nothing here comes from rpglab.

`fighting_games` makes the games, and describes their fighters, moves and conditions. On these points the manual could
be read in several ways, and the reading is the one that rpglab was found to have:

- A condition's damage counts for whoever put it on, and a repeat by `again` is not counted as a use.
- Whoever aims at random picks a target once a turn, and judges its moves against that target. Later hits pick anew.
- A move that only puts on a condition is not turned on another foe when its target has the condition already.
- A hit that resistance brings down to 0 is a miss.
- Nobody starts a sustained move while it keeps one up.
"""

import math
import random
from collections import Counter
from functools import cache
from itertools import product

from fighting_games import ATTACK, POOLS, TIERS


@cache
def mean_of(count, sides, flat, share):
    totals = [sum(faces) + flat for faces in product(range(1, sides + 1), repeat=count)]
    return sum(math.floor(max(0, total) * share) for total in totals) / len(totals)


class Body:
    """A fighter, with all that has happened to it."""

    def __init__(self, fighter, in_party):
        self.fighter, self.in_party, self.whole = fighter, in_party, fighter.stats["hp"]
        self.fell, self.damage, self.healing, self.used = False, 0, 0, Counter()
        self.restore()

    def restore(self):
        self.health = self.whole
        self.pools = {pool: self.fighter.stats[pool] for pool in POOLS}
        self.uses = {move: move.uses for move in self.fighter.moves}

    def short_rest(self, game):
        self.pools.update({pool: self.fighter.stats[pool] for pool in game.recharging if pool != "hp"})
        self.uses.update({move: move.uses for move in self.fighter.moves if move.recharges})
        if "hp" in game.recharging and self.health:
            self.health = self.whole

    def get_ready(self):
        self.shield = self.fighter.stats["ward"]
        self.conditions = {}  # condition: [turns left, chance to escape, who put it on, whether that one sustains it]
        self.lasting = {}  # move: [turns left, the tier that paid]
        self.sustained = None
        self.away = set()

    def stat(self, name):
        sources = [*self.conditions, *self.lasting]
        changes = sum(add for source in sources for stat, add in source.effects if stat == name)
        return self.fighter.stats[name] + changes

    def share(self, kind):
        return self.fighter.stats[f"{kind}_taken"] if kind else 1


class Fight:
    def __init__(self, game, party, foes, rng):
        self.game, self.party, self.foes, self.rng = game, party, foes, rng
        self.everyone = party + foes
        for body in self.everyone:
            body.get_ready()

    def run(self):
        """Whether the party wins, and in which round the fight ends."""
        drawn = self.rng.sample(self.everyone, len(self.everyone))
        order = drawn
        for number in range(1, 1001):
            if self.game.initiative == "each round" or (self.game.initiative and number == 1):
                order = sorted(drawn, key=lambda body: -body.stat("speed") - self.dice(1, 4))
            for body in order:
                if body.health:
                    self.turn(body)
                if self.over():
                    return any(member.health for member in self.party), number
        raise AssertionError("These games are made so that each fight ends")

    def over(self):
        return not any(body.health for body in self.party) or not any(body.health for body in self.foes)

    def allies(self, body):
        return self.party if body.in_party else self.foes

    def standing_foes(self, body):
        return [foe for foe in (self.foes if body.in_party else self.party) if foe.health]

    # Rolls

    def dice(self, count, sides):
        return sum(int(self.rng.random() * sides) + 1 for _ in range(count))

    def happens(self, percent):
        return self.rng.random() * 100 < percent

    def parts(self, amount, user, target, tier):
        """The dice, the flat part and the chance to land that an amount has at this moment."""
        flat = amount.flat
        if amount.armed:
            flat += user.stat("atk") - target.stat("def")
        if amount.drains:
            flat += target.health // amount.drains
        return amount.count + tier, amount.sides, flat, user.stat("aim") if amount.misses else 100

    def roll(self, amount, user, target, tier=0):
        count, sides, flat, percent = self.parts(amount, user, target, tier)
        return max(0, self.dice(count, sides) + flat) if self.happens(percent) else 0

    def mean(self, amount, user, target, tier, share=1):
        count, sides, flat, percent = self.parts(amount, user, target, tier)
        return mean_of(count, sides, flat, share) * min(100, max(0, percent)) / 100

    def chance_to_land(self, user, move, target):
        count, sides, flat, percent = self.parts(move.damage, user, target, 0)
        totals = [sum(faces) + flat for faces in product(range(1, sides + 1), repeat=count)]
        landing = sum(math.floor(max(0, total) * target.share(move.type)) > 0 for total in totals)
        return landing / len(totals) * min(100, max(0, percent)) / 100

    # A turn

    def turn(self, body):
        for move, held in list(body.lasting.items()):
            held[0] -= 1
            if not held[0]:
                del body.lasting[move]
        body.away = {move for move in sorted(body.away) if not self.happens(move.returns)}
        for condition, held in list(body.conditions.items()):
            if condition.damage and body.health:
                amount = self.roll(condition.damage, body, body)
                held[2].damage += self.hurt(body, math.floor(amount * body.share(condition.type)))
        if body.health and not any(condition.stuns for condition in body.conditions):
            self.act(body)
        for condition, held in list(body.conditions.items()):
            held[0] -= 1
            if not held[0] or self.happens(held[1]):
                del body.conditions[condition]

    def act(self, body):
        parts, done = {"action", "bonus"}, set()
        self.shuffle_targets()
        while not self.over():
            options = {}
            for move in (self.game.attack, *body.fighter.moves):
                repeat = bool(move.again) and move in body.lasting
                takes = move.again if repeat else move.takes
                if takes in (*parts, "nothing") and move not in done and (repeat or self.can_pay(body, move)):
                    options[move] = takes
            move = self.choose(body, options) if options else None
            if move is None:
                return
            done.add(move)
            parts.discard(options[move])
            self.use(body, move)

    def shuffle_targets(self):
        self.at_random = sorted(self.everyone, key=lambda _: self.rng.random())

    def tiers(self, body, move):
        """The tiers that could pay, lowest first."""
        if move.again and move in body.lasting:
            return [body.lasting[move][1]]
        if not move.tier:
            return [0]
        return [tier for tier, pool in TIERS.items() if tier >= move.tier and body.pools[pool]]

    def can_pay(self, body, move):
        ready = body.uses.get(move) != 0 and move not in body.away
        return ready and body.pools["mp"] >= move.cost and bool(self.tiers(body, move))

    def pay(self, body, move, tier):
        body.pools["mp"] -= move.cost
        if tier:
            body.pools[TIERS[tier]] -= 1
        if move.uses:
            body.uses[move] -= 1
        if move.returns:
            body.away.add(move)

    # Choices

    def choose(self, body, options):
        fighter = body.fighter
        named = {move.id: move for move in options}
        if fighter.weights:
            useful = [move for move in options if move.id in fighter.weights and self.helps(body, move)]
            if useful:
                return self.rng.choices(useful, [fighter.weights[move.id] for move in useful])[0]
        elif fighter.priority:
            for name in fighter.priority:
                if name in named and self.helps(body, named[name]):
                    return named[name]
        else:
            heals = [move for move in options if move.heal and self.helps(body, move)]
            useful = heals or [move for move in options if move.damage and self.helps(body, move)]
            if useful:
                useful.sort(key=lambda move: (move.tier, move.cost + bool(move.uses or move.returns)))
                return max(
                    useful, key=lambda move: round(self.worth(body, move) + self.riders_add(body, move), 9)
                )
        return named.get(ATTACK)

    def riders_add(self, body, move):
        """Each rider that can be paid for goes with a plain attack, as often as that lands."""
        if move.id != ATTACK:
            return 0
        (foe,) = self.targets(body, move)
        riders = [each for each in body.fighter.moves if each.takes == "hit" and self.can_pay(body, each)]
        return self.chance_to_land(body, move, foe) * sum(self.worth(body, each, [foe]) for each in riders)

    def helps(self, body, move):
        """Whether a move would do something."""
        if move.heal:
            return any(self.needs_healing(body, ally) for ally in self.targets(body, move))
        if move.sustained and not (move.again and move in body.lasting) and self.still_held(body):
            return False
        if move.shield:
            return body.shield < move.shield
        if move.effects:
            return move not in body.lasting
        if move.damage:
            return self.worth(body, move) > 0
        return any(move.condition not in foe.conditions for foe in self.targets(body, move))

    def still_held(self, body):
        holders = (held[2] for other in self.everyone for held in other.conditions.values() if held[3])
        return body.sustained in body.lasting or body in holders

    def needs_healing(self, healer, ally):
        return 100 * ally.health < healer.fighter.heal_below * ally.whole

    def worth(self, body, move, targets=None):
        tier = self.tiers(body, move)[-1]
        targets = targets or self.targets(body, move)
        if move.heal:
            return sum(min(self.mean(move.heal, body, t, tier), t.whole - t.health) for t in targets)
        return move.hits * sum(self.mean(move.damage, body, t, tier, t.share(move.type)) for t in targets)

    def targets(self, body, move):
        if move.target == "self":
            return [body]
        if move.target in ("ally", "allies"):
            found = [ally for ally in self.allies(body) if ally.health or move.revives]
            found.sort(key=lambda ally: ally.health / ally.whole)
        else:
            found = self.standing_foes(body)
            if body.fighter.aim == "random":
                found.sort(key=self.at_random.index)
            else:
                found.sort(key=lambda foe: foe.health, reverse=body.fighter.aim == "strongest")
        return found[: move.reach if move.target in ("foes", "allies") else 1]

    # What moves do

    def use(self, body, move):
        tier = self.tiers(body, move)[-1]
        if not (move.again and move in body.lasting):
            body.used[move.id] += 1
            self.pay(body, move, tier)
            if move.sustained:
                self.let_go(body)
                body.sustained = move
            if move.effects or move.again:
                body.lasting[move] = [move.lasts, tier]
        if move.shield:
            body.shield = max(body.shield, move.shield)
        if move.heal:
            for ally in self.targets(body, move):
                gain = min(self.roll(move.heal, body, ally, tier), ally.whole - ally.health)
                ally.health += gain
                body.healing += gain
        if move.target == "foe":
            first_order = self.at_random
            for hit in range(move.hits):
                if hit:
                    self.shuffle_targets()
                for foe in self.targets(body, move):
                    self.strike(body, move, foe, tier)
            self.at_random = first_order
        elif move.target == "foes":
            for foe in self.targets(body, move):
                for _ in range(move.hits):
                    if foe.health:
                        self.strike(body, move, foe, tier)

    def strike(self, body, move, foe, tier):
        if move.damage:
            amount = math.floor(self.roll(move.damage, body, foe, tier) * foe.share(move.type))
            if not amount:
                return
            body.damage += self.hurt(foe, amount, move.pierces)
        if move.condition and foe.health and self.happens(move.chance):
            if foe.conditions.get(move.condition, [0])[0] < move.lasts:
                foe.conditions[move.condition] = [move.lasts, move.escape, body, move.sustained]
            if move.condition.stuns:
                self.let_go(foe)
        if move.id == ATTACK:
            listed = body.fighter.priority or body.fighter.weights
            for rider in body.fighter.moves:
                wanted = rider.takes == "hit" and (not listed or rider.id in listed)
                if wanted and foe.health and self.can_pay(body, rider) and self.worth(body, rider, [foe]):
                    tier = self.tiers(body, rider)[-1]
                    self.pay(body, rider, tier)
                    body.used[rider.id] += 1
                    self.strike(body, rider, foe, tier)

    def hurt(self, body, amount, pierces=False):
        """Deal damage, and say how much of it counts."""
        absorbed = 0 if pierces else min(body.shield, amount)
        lost = min(body.health, amount - absorbed)
        body.shield -= absorbed
        body.health -= lost
        if not body.health:
            body.fell = True
            self.let_go(body)
            body.conditions.clear()
            body.lasting.clear()
        elif amount and body.sustained and self.game.concentration and self.dice(1, 12) < amount:
            self.let_go(body)
        return absorbed + lost

    def let_go(self, body):
        if body.sustained:
            body.lasting.pop(body.sustained, None)
            body.sustained = None
            for other in self.everyone:
                for condition in [c for c, held in other.conditions.items() if held[2:] == [body, True]]:
                    del other.conditions[condition]


def play(game, rng):
    """One run of a game's series, as a number for each thing that is measured."""
    party = [Body(fighter, in_party=True) for fighter in game.party]
    won, rounds = True, 0
    for step in game.series:
        if step == "long rest":
            for member in party:
                member.restore()
        elif step == "short rest":
            for member in party:
                member.short_rest(game)
        else:
            won, length = Fight(game, party, [Body(foe, in_party=False) for foe in game.foes], rng).run()
            rounds += length
            if not won:
                break
    found = {"win": won, "rounds": rounds}
    for member in party:
        name = member.fighter.name
        found[f"{name} falls"], found[f"{name} health_left"] = member.fell, member.health
        found[f"{name} damage"], found[f"{name} healing"] = member.damage, member.healing
        for move in (game.attack, *member.fighter.moves):
            found[f"{name} uses {move.id}"] = member.used[move.id]
    return found


def sample(game, runs, seed=0):
    """For each thing that is measured, its value in each run."""
    rng = random.Random(seed)
    results = [play(game, rng) for _ in range(runs)]
    return {key: [result[key] for result in results] for key in results[0]}
