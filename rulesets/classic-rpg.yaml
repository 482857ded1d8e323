format: 1
name: Classic RPG
description: >-
  Six attributes, five derived stats and three archetypes that grow over 99 levels. The figures are those of the
  Classic RPG Rules pack of the Cthangover engine. The wording, the item slots, the combat rule, the enemies, the
  encounters, the sample builds and the goals are ours.

settings:
  max_level: 99
  round: true
  lenient: true
  slots: {weapon: 1, body: 1}

class_rules:
  word: archetype

# Names are keys of the locale tables at the end.
stats:
  str: {name: stats/str, short: stats/str/short, group: attributes, default: 5, min: 1}
  agi: {name: stats/agi, short: stats/agi/short, group: attributes, default: 5, min: 1}
  int: {name: stats/int, short: stats/int/short, group: attributes, default: 5, min: 1}
  vit: {name: stats/vit, short: stats/vit/short, group: attributes, default: 5, min: 1}
  cha: {name: stats/cha, short: stats/cha/short, group: attributes, default: 5, min: 1}
  luk: {name: stats/luk, short: stats/luk/short, group: attributes, default: 5, min: 1}
  hp: {name: stats/hp, short: stats/hp/short, group: battle, formula: 12 + 3 * vit + 2 * level, min: 1, binds: health}
  mp: {name: stats/mp, short: stats/mp/short, group: battle, formula: 2 * int + 2 * level, pool: true}
  atk: {name: stats/atk, short: stats/atk/short, group: battle, formula: str + level, binds: attack}
  def: {name: stats/def, short: stats/def/short, group: battle, formula: floor(vit / 2), binds: defence}
  mag: {name: stats/mag, short: stats/mag/short, group: battle, formula: int + level}

archetypes:
  classic/warrior:
    name: archetypes/warrior
    description: archetypes/warrior/about
    stats:
      str: 7 + 2 * level
      agi: 4 + level
      int: 2 + floor(level / 2)
      vit: 6 + 2 * level
      cha: 4 + floor(level / 2)
      luk: 4 + floor(level / 2)
    modifiers:
      - {stat: hp, percent: 10}
    learnings:
      - {level: 1, action: power_strike}
      - {level: 3, action: guard_break}
  classic/mage:
    name: archetypes/mage
    description: archetypes/mage/about
    stats:
      str: 3 + floor(level / 2)
      agi: 4 + level
      int: 8 + 2 * level
      vit: 4 + level
      cha: 5 + floor(level / 2)
      luk: 5 + floor(level / 2)
    modifiers:
      - {stat: mp, percent: 25}
    learnings:
      - {level: 1, action: fireball}
      - {level: 2, action: heal}
  classic/rogue:
    name: archetypes/rogue
    description: archetypes/rogue/about
    stats:
      str: 5 + level
      agi: 8 + 2 * level
      int: 4 + floor(level / 2)
      vit: 4 + level
      cha: 7 + level
      luk: 7 + level
    modifiers:
      - {stat: atk, formula: floor(agi / 4)}
    learnings:
      - {level: 1, action: power_strike}
      - {level: 2, action: guard_break}

abilities:
  power_strike:
    description: One blow with the whole body behind it.
    move: {damage: "atk * 1.5 + rand(0, str / 2)"}
  guard_break:
    description: Knocks a foe's defence aside.
    move: {damage: atk + foe.def * 2, condition: stunned_by_guard_break, chance: 35}
  fireball:
    description: Hurls flame at a foe.
    cost: {mp: 4}
    move: {damage: "mag * 2 + rand(1, 6)"}
  heal:
    description: Closes an ally's wounds.
    cost: {mp: 3}
    move: {target: ally, heal: mag * 2 + 4}

conditions:
  stunned_by_guard_break: {name: Stunned, stuns: true}

items:
  wood_sword:
    slot: weapon
    modifiers: [{stat: atk, add: 2}]
  iron_sword:
    slot: weapon
    classes: [classic/warrior, classic/rogue]
    modifiers: [{stat: atk, add: 5}]
  oak_staff:
    slot: weapon
    classes: [classic/mage]
    modifiers: [{stat: mag, add: 4}, {stat: mp, add: 5}]
  dagger:
    slot: weapon
    modifiers: [{stat: atk, add: 3}, {stat: agi, add: 2}]
  leather_armor:
    slot: body
    modifiers: [{stat: def, add: 2}, {stat: hp, add: 6}]
  robe:
    slot: body
    modifiers: [{stat: mp, add: 6}, {stat: int, add: 1}]

combat:
  description: "House rule: a plain attack deals attack less the foe's defence, and at least 1."
  damage: max(1, atk - foe.def)
  experience: each
  party: [classic/warrior, classic/mage, classic/rogue]

tables:
  enemies:
    columns: [name, level, hp, atk, def]
    rows:
      - [Rat, 1, 24, 8, 1]
      - [Wolf, 3, 40, 12, 3]
      - [Bandit, 6, 64, 17, 5]
      - [Troll, 12, 120, 26, 9]
      - [Dragon, 30, 280, 54, 20]

enemies:
  bestiary:
    table: enemies
    level: row.level
    stats: {hp: row.hp, atk: row.atk, def: row.def}
    experience: 2 * row.level

encounters:
  rat_cellar: {enemies: {Rat: 4}, level: 1}
  wolf_pack: {enemies: {Wolf: 4}, level: 3}
  bandit_camp: {enemies: {Bandit: 4}, level: 6}
  troll_bridge: {enemies: {Troll: 4}, level: 12}
  dragon_nest: {enemies: {Dragon: 4}, level: 30}

goals:
  nobody_is_paper:
    description: The frailest archetype has at least half the health of the toughest.
    require: lowest(hp) >= 0.5 * highest(hp)
  everyone_hits_hard:
    description: By weapon or by spell, nobody deals less than three quarters of the best.
    require: lowest(max(atk, mag)) >= 0.75 * highest(max(atk, mag))
  fights_take_a_few_hits:
    description: Even unarmed, each archetype fells an enemy of its level in three to five hits.
    table: enemies
    where: row.level == level
    require: between(ceil(row.hp / (max(atk, mag) - row.def)), 3, 5)
  heroes_outlast_their_enemies:
    description: An enemy of the same level needs more hits than the hero does.
    table: enemies
    where: row.level == level
    require: hp / max(1, row.atk - def) > row.hp / (max(atk, mag) - row.def)

builds:
  recruit: {path: classic/warrior 1, gear: [wood_sword]}
  apprentice: {path: classic/mage 1, gear: [oak_staff]}
  cutpurse: {path: classic/rogue 1, gear: [dagger]}
  veteran: {path: classic/warrior 10, gear: [iron_sword, leather_armor]}

locales:
  en:
    stats/group/attributes: Attributes
    stats/group/battle: In battle
    stats/str: Strength
    stats/str/short: STR
    stats/agi: Agility
    stats/agi/short: AGI
    stats/int: Intellect
    stats/int/short: INT
    stats/vit: Vitality
    stats/vit/short: VIT
    stats/cha: Charisma
    stats/cha/short: CHA
    stats/luk: Luck
    stats/luk/short: LUK
    stats/hp: Health
    stats/hp/short: HP
    stats/mp: Mana
    stats/mp/short: MP
    stats/atk: Attack
    stats/atk/short: ATK
    stats/def: Defence
    stats/def/short: DEF
    stats/mag: Magic
    stats/mag/short: MAG
    archetypes/warrior: Warrior
    archetypes/warrior/about: Stands in front, hits hard and outlasts everyone.
    archetypes/mage: Mage
    archetypes/mage/about: Frail, with deep reserves of mana for fire and healing.
    archetypes/rogue: Rogue
    archetypes/rogue/about: Quick and lucky, and turns agility into attack.
  ru:
    stats/group/attributes: Характеристики
    stats/group/battle: В бою
    stats/str: Сила
    stats/str/short: СИЛ
    stats/agi: Ловкость
    stats/agi/short: ЛОВ
    stats/int: Интеллект
    stats/int/short: ИНТ
    stats/vit: Живучесть
    stats/vit/short: ЖИВ
    stats/cha: Обаяние
    stats/cha/short: ОБА
    stats/luk: Удача
    stats/luk/short: УДЧ
    stats/hp: Здоровье
    stats/hp/short: ОЗ
    stats/mp: Мана
    stats/mp/short: ОМ
    stats/atk: Атака
    stats/atk/short: АТК
    stats/def: Защита
    stats/def/short: ЗАЩ
    stats/mag: Магия
    stats/mag/short: МАГ
    archetypes/warrior: Воин
    archetypes/warrior/about: Стоит впереди, бьёт сильно и держится дольше всех.
    archetypes/mage: Маг
    archetypes/mage/about: Хрупок, зато маны хватает и на огонь, и на лечение.
    archetypes/rogue: Плут
    archetypes/rogue/about: Быстр и удачлив, а ловкость обращает в атаку.
