# This work includes material taken from the System Reference Document 5.1 ("SRD 5.1") by Wizards of the Coast
# LLC and available at https://dnd.wizards.com/resources/systems-reference-document. The SRD 5.1 is licensed under the
# Creative Commons Attribution 4.0 International License available at https://creativecommons.org/licenses/by/4.0/legalcode.
#
# The class tables, the gear and the monster figures come from 5e-bits/5e-database 5.10.0 (MIT, Adrian Padua and
# Christopher Ward), with some cells corrected against the SRD text.
format: 1
extends: classic-d20
name: SRD 5.1
description: >-
  The twelve SRD 5.1 classes with the book's numbers at every level, and the base for homebrew.
  The sample builds, wealth by level, the encounters, and the numbers of spell picks of the classes that prepare
  spells, are ours.

knobs:
  pool_half_casters:
    name: Pool half casters
    description: Add the fractions of several casting classes before rounding down. The book rounds each alone.
    value: false
  min_one_hp:
    name: At least 1 hit point a level
    description: A hit die and Constitution together give at least 1, as the errata say.
    value: true
  day_fights: {name: Fights in a day, value: 4, min: 1, max: 8, step: 1}
  day_rounds: {name: Rounds in a fight, value: 4, min: 1, max: 10, step: 1}
  day_short_rests: {name: Short rests in a day, value: 2, min: 0, max: 4, step: 1}
  day_targets: {name: Foes in an area, value: 1, min: 1, max: 6, step: 1}
  day_wounded: {name: Allies reached by a group heal, value: 3, min: 1, max: 6, step: 1}
  day_save_start:
    name: Target's save at level 0
    description: With the next knob, a line through the Dex, Con and Wis saves of the monsters of CR 1 to 20.
    value: 0.3
    min: -2
    max: 4
    step: 0.1
  day_save_per_level: {name: Target's save for each level, value: 0.43, min: 0, max: 1, step: 0.01}
  magic_weapons_level:
    name: Magic weapons from level
    description: From this level on, weapons count as magical against resistance. At 21 they never do.
    value: 21
    min: 1
    max: 21
    step: 1

settings:
  exp_curve: level_experience(level)
  judged_by: [day_dpr, effective_hp, day_healing]
  # In gold pieces, and ours: chain mail and a greatsword at level 1, and plate from level 5.
  wealth: 50 + 75 * level * level

point_buy:
  stats: [str, dex, con, int, wis, cha]
  budget: 27
  costs: {8: 0, 9: 1, 10: 2, 11: 3, 12: 4, 13: 5, 14: 7, 15: 9}

stats:
  hp:
    formula: class.hit_points + level * con.mod + class.hp_shortfall
  # One Spellcasting class has its own table, which is the shared one read at its fraction rounded up.
  caster:
    formula: >-
      magic * (if class.spellcasting == 1 then ceil(class.casting_levels)
      else if pool_half_casters then floor(class.casting_levels)
      else class.caster)
  top_slot:
    formula: max(slots.highest(caster), pact_level)
  weapon_turn:
    formula: >-
      turn_damage(target_ac,
      attack(attack_bonus, damage,
      count = actions * (if gear.weapon.loading then 1 else attacks) + bonus_attacks,
      crit_range = crit_range, crit_bonus = weapon_crit_dice),
      once = first_hit_extra, advantage = attack_advantage)
  unarmed_turn:
    formula: >-
      if unarmed_strikes then turn_damage(target_ac,
      attack(weapon_mod + proficiency + unarmed_strike_aim,
      1d(martial_arts_die) + weapon_mod + melee_extra + unarmed_strike_extra, count = unarmed_strikes,
      crit_range = crit_range, crit_bonus = (crit_dice)d(martial_arts_die)),
      advantage = attack_advantage) else 0

  day_dpr:
    name: Damage per round over a day
    short: Day DPR
    description: The mean damage of a turn over a day of fights, with all slots and uses spent where they add most.
    group: benchmarks
    hidden: true
    formula: >-
      day(fights = day_fights, rounds = day_rounds, short_rests = day_short_rests, targets = day_targets)
      / (day_fights * day_rounds)
  # Features that heal add to this with their own modifiers.
  day_healing:
    name: Healing over a day
    short: Day healing
    description: The hit points restored in a day, to oneself or others, with every slot spent on healing.
    group: benchmarks
    hidden: true
    formula: day_spell_healing
  # Slot levels that a rest brings back are spent at the rate of the highest slot that they could buy.
  # It reads the tables and not the pools, so that a file may delete any pool.
  day_spell_healing:
    name: Healing from slots over a day
    hidden: true
    formula: >-
      let regained = (day_short_rests > 0) * (ability.arcane_recovery.slot_levels + natural_recovery_levels) in
      let highest = clamp(min(regained, slots.highest(caster)), 1, 5) in
      (slots.first(caster) + has.font_of_magic * floor(classlevel.sorcerer / 2)) * slot_healing(1)
      + slots.second(caster) * slot_healing(2) + slots.third(caster) * slot_healing(3)
      + slots.fourth(caster) * slot_healing(4) + slots.fifth(caster) * slot_healing(5)
      + slots.sixth(caster) * slot_healing(6) + slots.seventh(caster) * slot_healing(7)
      + slots.eighth(caster) * slot_healing(8) + slots.ninth(caster) * slot_healing(9)
      + (1 + day_short_rests) * magic * class.pact_slots * slot_healing(pact_level)
      + regained / highest * slot_healing(highest)
  healing_d8: {hidden: true, formula: if has.supreme_healing then 8 else 4.5}
  healing_d4: {hidden: true, formula: if has.supreme_healing then 4 else 2.5}
  # What each spell restores to one creature from its lowest slot, or 0 for a character who lacks it.
  cure_wounds_amount: {hidden: true}
  healing_word_amount: {hidden: true}
  prayer_of_healing_amount: {hidden: true}
  mass_healing_word_amount: {hidden: true}
  mass_cure_wounds_amount: {hidden: true}
  heal_amount: {hidden: true}
  mass_heal_amount: {hidden: true}
  day_target_save:
    name: Target's save
    hidden: true
    better: neither
    formula: round(day_save_start + day_save_per_level * level)

  second_weapon_bonus: {name: Off-hand attack, group: combat, hide_zero: true}
  second_weapon_damage: {name: Off-hand damage, group: combat, hide_zero: true}

  asi: {name: Ability Score Improvements, short: ASI, group: basics, formula: class.asi, hide_zero: true}
  hit_dice_d6: {name: Hit dice (d6), group: hit_dice, formula: class.hit_dice_d6, hide_zero: true, better: neither}
  hit_dice_d8: {name: Hit dice (d8), group: hit_dice, formula: class.hit_dice_d8, hide_zero: true, better: neither}
  hit_dice_d10: {name: Hit dice (d10), group: hit_dice, formula: class.hit_dice_d10, hide_zero: true, better: neither}
  hit_dice_d12: {name: Hit dice (d12), group: hit_dice, formula: class.hit_dice_d12, hide_zero: true, better: neither}

  pact_slots: {group: magic, formula: magic * class.pact_slots, pool: true, recharge: short rest, hide_zero: true}
  pact_level: {name: Pact slot level, group: magic, formula: magic * class.pact_level, hide_zero: true}
  cantrips: {name: Cantrips known, group: magic, formula: magic * class.cantrips, hide_zero: true}
  spells_known: {group: magic, formula: magic * class.spells_known, hide_zero: true}
  spells_prepared: {group: magic, formula: magic * class.spells_prepared, hide_zero: true}

  rage_damage: {group: counters, formula: ability.rage.damage, hide_zero: true}
  bardic_inspiration_die: {name: Bardic Inspiration die, group: counters, formula: ability.bardic_inspiration.die, hide_zero: true}
  channel_divinity:
    name: Channel Divinity
    group: counters
    formula: magic * class.channel_divinity
    pool: true
    recharge: short rest
    hide_zero: true
  indomitable_uses: {group: counters, formula: uses.indomitable, hide_zero: true}
  ki: {name: Ki points, group: counters, formula: class.ki, pool: true, recharge: short rest, hide_zero: true}
  sorcery_points: {group: counters, formula: has.font_of_magic * classlevel.sorcerer, pool: true, hide_zero: true}
  invocations_known: {group: counters, formula: "magic * reached(classlevel.warlock, 2, 2, 5, 7, 9, 12, 15, 18)", hide_zero: true}

  # Lesser counters, left off the sheet. Ask for them by name.
  brutal_critical_dice: {hidden: true, formula: "reached(classlevel.barbarian, 9, 13, 17)"}
  song_of_rest_die: {hidden: true, formula: ability.song_of_rest.die}
  magical_secrets_max_5: {hidden: true, formula: 2 * (classlevel.bard >= 10)}
  magical_secrets_max_7: {hidden: true, formula: 2 * (classlevel.bard >= 14)}
  magical_secrets_max_9: {hidden: true, formula: 2 * (classlevel.bard >= 18)}
  destroy_undead_cr:
    hidden: true
    formula: max((classlevel.cleric >= 5) / 2, reached(classlevel.cleric, 8, 11, 14, 17))
  wild_shape_max_cr:
    hidden: true
    formula: if classlevel.druid >= 8 then 1 else reached(classlevel.druid, 2, 4) / 4
  wild_shape_swim: {hidden: true, formula: classlevel.druid >= 4}
  wild_shape_fly: {hidden: true, formula: classlevel.druid >= 8}
  unarmored_movement: {hidden: true, formula: "5 * reached(classlevel.monk, 2, 2, 6, 10, 14, 18)"}
  aura_range: {hidden: true, formula: if classlevel.paladin >= 18 then 30 else 10 * (classlevel.paladin >= 6)}
  favored_enemies: {hidden: true, formula: "reached(classlevel.ranger, 1, 6, 14)"}
  favored_terrain: {hidden: true, formula: "reached(classlevel.ranger, 1, 6, 10)"}
  metamagic_known: {hidden: true, formula: "magic * reached(classlevel.sorcerer, 3, 3, 10, 17)"}
  mystic_arcanum_level_6: {hidden: true, formula: magic and classlevel.warlock >= 11}
  mystic_arcanum_level_7: {hidden: true, formula: magic and classlevel.warlock >= 13}
  mystic_arcanum_level_8: {hidden: true, formula: magic and classlevel.warlock >= 15}
  mystic_arcanum_level_9: {hidden: true, formula: magic and classlevel.warlock >= 17}
  arcane_recovery_levels: {hidden: true, pool: true, formula: ability.arcane_recovery.slot_levels}
  natural_recovery_levels: {hidden: true, pool: true, formula: ability.natural_recovery.slot_levels}
  unspent_hit_dice: {name: Hit dice, hidden: true, pool: true, formula: level}

  # Hidden stats that peoples, gear and abilities change.
  heavy_armor_slowdown: {hidden: true, default: 10, description: The speed lost in armor that needs more Strength.}
  heavy_weapon_hindrance: {hidden: true, description: 1 for a Small people.}
  versatile_weapon_die: {hidden: true}
  second_weapon_in_use: {hidden: true, description: 1 while the off-hand attack is worked out.}
  unarmed_strike_extra: {hidden: true}
  unarmed_strike_aim: {hidden: true}
  weapon_crit_dice:
    hidden: true
    formula: if crit_dice and weapon_die and not gear.weapon.ranged then (crit_dice)d(weapon_die) else 0
  stealth_check_helped: {hidden: true}
  stealth_check_hindered: {hidden: true}
  strength_rolls_helped: {hidden: true}
  dexterity_save_helped: {hidden: true}
  trained_skill_lowest_d20: {hidden: true}
  strength_check_lowest_total: {hidden: true}
  physical_check_boost: {hidden: true, description: "Added to plain checks of Strength, Dexterity and Constitution."}
  ability_check_boost: {hidden: true, description: Added to checks of any skill or score.}
  check_d20: {hidden: true, formula: 1d20}
  check_d20_helped: {hidden: true, formula: 2d20kh1}
  check_d20_hindered: {hidden: true, formula: 2d20kl1}

  # Hidden stats that fights read. First, the share of each type of damage that gets through.
  acid_share: {hidden: true, default: 1, better: lower}
  bludgeoning_share: {hidden: true, default: 1, better: lower}
  cold_share: {hidden: true, default: 1, better: lower}
  fire_share: {hidden: true, default: 1, better: lower}
  force_share: {hidden: true, default: 1, better: lower}
  lightning_share: {hidden: true, default: 1, better: lower}
  necrotic_share: {hidden: true, default: 1, better: lower}
  piercing_share: {hidden: true, default: 1, better: lower}
  poison_share: {hidden: true, default: 1, better: lower}
  psychic_share: {hidden: true, default: 1, better: lower}
  radiant_share: {hidden: true, default: 1, better: lower}
  slashing_share: {hidden: true, default: 1, better: lower}
  thunder_share: {hidden: true, default: 1, better: lower}
  mundane_weapon_share: {hidden: true, default: 1, better: lower}
  strikes_as_magic: {hidden: true, formula: level >= magic_weapons_level}
  spell_save_advantage: {hidden: true}
  spell_attack_advantage: {hidden: true, default: target_advantage_given, min: -1, max: 1}
  is_humanoid_creature: {hidden: true, default: 1}
  can_be_held: {hidden: true, default: 1}
  can_be_stunned: {hidden: true, default: 1}
  is_undead_or_fiend: {hidden: true}
  is_undead_or_construct: {hidden: true}
  evocation_extra: {hidden: true, formula: "has.empowered_evocation * max(0, int.mod)"}
  fire_spell_extra: {hidden: true, formula: "has.elemental_affinity * max(0, cha.mod)"}
  weapon_is_chosen: {hidden: true}
  plain_damage_type:
    hidden: true
    formula: >-
      if weapon_is_chosen or not turn_is_cantrip then weapon_damage_type
      else if mean(cantrip_turn) == mean(ability.eldritch_blast.turn) then 'force' else 'fire'
  # What a monster's abilities read. The table of monsters fills these in.
  monster_venom: {hidden: true}
  monster_venom_dc: {hidden: true}
  monster_venom_share: {hidden: true}
  monster_venom_type: {hidden: true}
  monster_venom_percent: {hidden: true}
  monster_breath: {hidden: true}
  monster_breath_dc: {hidden: true}
  monster_breath_save: {hidden: true}
  monster_breath_share: {hidden: true}
  monster_breath_type: {hidden: true}
  monster_breath_recharge: {hidden: true}
  monster_breath_reach: {hidden: true}
  monster_legendary_turn: {hidden: true}
  monster_regeneration: {hidden: true}

# The build's own rules fill in the four new inputs. Any advantage and any disadvantage cancel each other.
checks:
  d20_test:
    inputs: &own_inputs {own_advantage: 0, own_disadvantage: 0, own_boost: 0, lowest_d20: 0}
    group_inputs:
      skills: {own_boost: ability_check_boost, lowest_d20: trained * trained_skill_lowest_d20}
    stat_inputs:
      save_str: {own_advantage: strength_rolls_helped}
      save_dex: {own_advantage: dexterity_save_helped}
      athletics:
        own_advantage: strength_rolls_helped
        lowest_d20: >-
          max(trained * trained_skill_lowest_d20,
          if strength_check_lowest_total then strength_check_lowest_total - rating else 0)
      stealth: {own_advantage: stealth_check_helped, own_disadvantage: stealth_check_hindered}
    roll: &d20_roll >-
      let edge = (advantage > 0 or own_advantage) - (advantage < 0 or own_disadvantage) in
      rating + own_boost + (if lowest_d20
      then max(lowest_d20, if edge > 0 then check_d20_helped else if edge then check_d20_hindered else check_d20)
      else if edge > 0 then check_d20_helped else if edge then check_d20_hindered else check_d20)
  ability_check:
    inputs: *own_inputs
    group_inputs:
      abilities: {own_boost: ability_check_boost}
    stat_inputs:
      str:
        own_advantage: strength_rolls_helped
        own_boost: ability_check_boost + physical_check_boost
        lowest_d20: if strength_check_lowest_total then strength_check_lowest_total - rating else 0
      dex: {own_boost: ability_check_boost + physical_check_boost}
      con: {own_boost: ability_check_boost + physical_check_boost}
    roll: *d20_roll

combat:
  tiers: {pact_slots: pact_level}
  type: plain_damage_type
  types:
    acid: foe.acid_share
    cold: foe.cold_share
    fire: foe.fire_share
    force: foe.force_share
    lightning: foe.lightning_share
    necrotic: foe.necrotic_share
    poison: foe.poison_share
    psychic: foe.psychic_share
    radiant: foe.radiant_share
    thunder: foe.thunder_share
    bludgeoning: >-
      foe.bludgeoning_share * min(1 - foe.resist_bludgeoning / 2,
      if strikes_as_magic then 1 else foe.mundane_weapon_share)
    piercing: >-
      foe.piercing_share * min(1 - foe.resist_piercing / 2,
      if strikes_as_magic then 1 else foe.mundane_weapon_share)
    slashing: >-
      foe.slashing_share * min(1 - foe.resist_slashing / 2,
      if strikes_as_magic then 1 else foe.mundane_weapon_share)
  target:
    hp: 9999
    save_str: day_target_save
    save_dex: day_target_save
    save_con: day_target_save
    save_int: day_target_save
    save_wis: day_target_save
    save_cha: day_target_save
  common: [spend_hit_die]
  # Healing is weak beside damage in this game, so it waits until someone is about to fall.
  tactics: {heal_below: 25}
  party: [fighter, cleric, rogue, wizard]
  # These count through a class value, a pick or another ability, or have no part in a fight without a map.
  needs_no_move: [improvement, spellcasting, pact_magic, extra_attack, fighting_style, additional_fighting_style, ki,
    channel_divinity, font_of_magic, eldritch_invocations, pact_boon, mystic_arcanum, magical_secrets,
    additional_magical_secrets, bonus_cantrip, bonus_proficiency, bonus_proficiencies, domain_spells, oath_spells,
    hunters_prey, dragon_ancestor, second_weapon_attack, expertise, darkvision, druidic, thieves_cant, fast_movement,
    unarmored_movement, slow_fall, step_of_the_wind, timeless_body, tongue_of_the_sun_and_moon, divine_sense,
    divine_health, natural_explorer, favored_enemy, primeval_awareness, lands_stride, hide_in_plain_sight,
    second_story_work, supreme_sneak, reliable_talent, use_magic_device, evocation_savant, sculpt_spells,
    indomitable_might, peerless_skill, fast_hands, aura_improvements]

conditions:
  under_bless:
    name: Blessed
    modifiers:
      - {stat: attack_bonus, add: 1d4}
      - {stat: spell_attack, add: 1d4}
      - {stat: unarmed_strike_aim, add: 1d4}
      - {stat: save_str, add: 1d4}
      - {stat: save_dex, add: 1d4}
      - {stat: save_con, add: 1d4}
      - {stat: save_int, add: 1d4}
      - {stat: save_wis, add: 1d4}
      - {stat: save_cha, add: 1d4}
  under_shield_of_faith: {name: Shield of Faith, modifiers: [{stat: ac, add: 2}]}
  under_haste:
    name: Hasted
    modifiers: [{stat: ac, add: 2}, {stat: bonus_attacks, add: 1}]
  under_greater_invisibility:
    name: Invisible
    modifiers:
      - {stat: attack_advantage, add: 1}
      - {stat: spell_attack_advantage, add: 1}
      - {stat: advantage_given, add: -1}
  under_faerie_fire: {name: Outlined, modifiers: [{stat: advantage_given, add: 1}]}
  # Paralysis also makes a hit from close by critical, and that is left out.
  held_helpless:
    name: Helpless
    description: Stunned or paralyzed. It fails every Strength and Dexterity save.
    stuns: true
    modifiers: [{stat: advantage_given, add: 1}, {stat: save_str, add: -99}, {stat: save_dex, add: -99}]

enemies:
  srd_monsters:
    table: srd_monsters
    name: row.name
    level: clamp(ceil(row.cr), 1, 20)
    experience: row.xp
    unmodelled: row.unmodelled
    abilities: [monster_venom, monster_breath, monster_daily_breath, monster_legendary_attacks, monster_regeneration]
    tactics: {heal_below: 100}
    stats:
      hp: row.hp
      ac: row.ac
      str: row.str
      dex: row.dex
      con: row.con
      int: row.int
      wis: row.wis
      cha: row.cha
      save_str: row.save_str
      save_dex: row.save_dex
      save_con: row.save_con
      save_int: row.save_int
      save_wis: row.save_wis
      save_cha: row.save_cha
      attacks: row.count_1 + row.count_2 + row.count_3
      attack_bonus: row.hit_1
      damage: row.damage_1
      turn: >-
        turn_damage(target_ac, attack(attack_bonus, damage, row.count_1), attack(row.hit_2, row.damage_2, row.count_2),
        attack(row.hit_3, row.damage_3, row.count_3), advantage = attack_advantage)
      plain_damage_type: if attacks then row.type else 0
      acid_share: row.acid
      bludgeoning_share: row.bludgeoning
      cold_share: row.cold
      fire_share: row.fire
      force_share: row.force
      lightning_share: row.lightning
      necrotic_share: row.necrotic
      piercing_share: row.piercing
      poison_share: row.poison
      psychic_share: row.psychic
      radiant_share: row.radiant
      slashing_share: row.slashing
      thunder_share: row.thunder
      mundane_weapon_share: row.mundane
      strikes_as_magic: row.magic_weapons
      spell_save_advantage: row.magic_resistance
      is_humanoid_creature: row.humanoid
      can_be_held: not row.steadfast
      can_be_stunned: not row.unstunnable
      is_undead_or_fiend: row.unholy
      is_undead_or_construct: row.unliving
      monster_venom: row.venom
      monster_venom_dc: row.venom_dc
      monster_venom_share: row.venom_share
      monster_venom_type: row.venom_type
      monster_venom_percent: row.venom_percent
      monster_breath: row.breath
      monster_breath_dc: row.breath_dc
      monster_breath_save: row.breath_save
      monster_breath_share: row.breath_share
      monster_breath_type: row.breath_type
      monster_breath_recharge: row.breath_recharge
      monster_breath_reach: row.breath_reach
      monster_regeneration: row.regeneration
      monster_legendary_turn: >-
        turn_damage(target_ac, attack(row.legend_hit, row.legend_damage, row.legend_count),
        advantage = attack_advantage)

# These are ours. Each `level` is that of a party of four for which it is a hard fight.
encounters:
  goblin_ambush: {enemies: {goblin: 4}, level: 1}
  crypt_guards: {enemies: {skeleton: 4, zombie: 2}, level: 2}
  ogre_brothers: {enemies: {ogre: 2}, level: 3}
  bandit_camp: {enemies: {bandit_captain: 1, thug: 2, bandit: 4}, level: 4}
  troll_bridge: {enemies: {troll: 2}, level: 6}
  young_dragon: {enemies: {young_red_dragon: 1}, level: 8}
  giant_raiders: {enemies: {frost_giant: 2, winter_wolf: 2}, level: 11}
  adult_dragon: {enemies: {adult_red_dragon: 1}, level: 15}

functions:
  fails_spell_save:
    description: The percentage of times that a save fails. With an `edge`, it has advantage.
    of: [dc, save, edge]
    formula: 100 * prob((if edge then 2d20kh1 else 1d20) + save < dc)
  slot_healing:
    description: The mean hit points that one slot of this level restores, with the best spell that the character has.
    of: [slot]
    formula: >-
      let life = has.disciple_of_life * (2 + slot) in
      let best = max(0,
      if cure_wounds_amount then cure_wounds_amount + (slot - 1) * healing_d8 + life else 0,
      if healing_word_amount then healing_word_amount + (slot - 1) * healing_d4 + life else 0,
      if prayer_of_healing_amount and slot >= 2
      then day_wounded * (prayer_of_healing_amount + (slot - 2) * healing_d8 + life) else 0,
      if mass_healing_word_amount and slot >= 3
      then day_wounded * (mass_healing_word_amount + (slot - 3) * healing_d4 + life) else 0,
      if mass_cure_wounds_amount and slot >= 5
      then day_wounded * (mass_cure_wounds_amount + (slot - 5) * healing_d8 + life) else 0,
      if heal_amount and slot >= 6 then heal_amount + (slot - 6) * 10 + life else 0,
      if mass_heal_amount and slot >= 9 then day_wounded * (mass_heal_amount + life) else 0) in
      best + (best > 0) * has.blessed_healer * (2 + slot)

tables:
  srd_monsters: {name: The SRD's monsters, file: srd51-monsters}
  level_experience:
    match: step
    columns: [level, total]
    rows: [[1, 0], [2, 300], [3, 900], [4, 2700], [5, 6500], [6, 14000], [7, 23000], [8, 34000], [9, 48000],
      [10, 64000], [11, 85000], [12, 100000], [13, 120000], [14, 140000], [15, 165000], [16, 195000], [17, 225000],
      [18, 265000], [19, 305000], [20, 355000]]
  spells_known:
    below: 0
    columns: [class_level, bard, ranger, sorcerer, warlock]
    rows:
      - [1, 4, 0, 2, 2]
      - [2, 5, 2, 3, 3]
      - [3, 6, 3, 4, 4]
      - [4, 7, 3, 5, 5]
      - [5, 8, 4, 6, 6]
      - [6, 9, 4, 7, 7]
      - [7, 10, 5, 8, 8]
      - [8, 11, 5, 9, 9]
      - [9, 12, 6, 10, 10]
      - [10, 14, 6, 11, 10]
      - [11, 15, 7, 12, 11]
      - [12, 15, 7, 12, 11]
      - [13, 16, 8, 13, 12]
      - [14, 18, 8, 13, 12]
      - [15, 19, 9, 14, 13]
      - [16, 19, 9, 14, 13]
      - [17, 20, 10, 15, 14]
      - [18, 22, 10, 15, 14]
      - [19, 22, 11, 15, 15]
      - [20, 22, 11, 15, 15]

class_rules:
  values:
    # A new class sets these three, and `hit_die`, where it differs.
    casting: 0  # 1 for a full caster, 1 / 2 or 1 / 3 for a lesser one
    attacks: 1
    asi: reached(classlevel, 4, 8, 12, 16, 19)

    # These follow from them.
    caster: floor(classlevel * own.casting)
    spellcasting: own.caster >= 1
    # This gives back the fraction that `caster` dropped. A class that rounds in its own way has dropped none.
    casting_levels: >-
      own.spellcasting * (if own.caster == floor(classlevel * own.casting) then classlevel * own.casting
      else own.caster)
    hp_shortfall: >-
      min_one_hp * (classfirst * max(0, 1 - own.hit_die - con.mod)
      + (classlevel - classfirst) * max(0, -floor(own.hit_die / 2) - con.mod))
    hit_dice_d6: classlevel * (own.hit_die == 6)
    hit_dice_d8: classlevel * (own.hit_die == 8)
    hit_dice_d10: classlevel * (own.hit_die == 10)
    hit_dice_d12: classlevel * (own.hit_die == 12)
  multi:
    combine: {unarmored_bonus: first, channel_divinity: max, pact_level: max}
  improvements: {points: 2 * asi, cap: 20, group: abilities}

learning:
  max_level: slots.highest(ceil(own.casting_levels))

# `caster: null` drops the short rule of classic-d20, so that `casting` decides.
# Every sample is a human with 15, 14, 13, 12, 10 and 8, which cost the 27 points, and the 13 in Constitution.
# It raises its main score to 20, and then Constitution.
classes:
  barbarian:
    requires: null
    values:
      caster: null
    trained: {armor: [light, medium, shield], weapon: [simple, martial]}
    later_trained: {armor: [shield], weapon: [simple, martial]}
    features:
      - {level: 1, abilities: [rage, unarmored_defense]}
      - {level: 2, abilities: [reckless_attack, danger_sense]}
      - {level: 4, abilities: [improvement]}
      - {level: 5, abilities: [extra_attack, fast_movement]}
      - {level: 7, abilities: [feral_instinct]}
      - {level: 8, abilities: [improvement]}
      - {level: 9, abilities: [brutal_critical]}
      - {level: 11, abilities: [relentless_rage]}
      - {level: 12, abilities: [improvement]}
      - {level: 13, abilities: [brutal_critical]}
      - {level: 15, abilities: [persistent_rage]}
      - {level: 16, abilities: [improvement]}
      - {level: 17, abilities: [brutal_critical]}
      - {level: 18, abilities: [indomitable_might]}
      - {level: 19, abilities: [improvement]}
      - {level: 20, abilities: [primal_champion]}
    sample: {str: 15, dex: 14, con: 13, int: 8, wis: 12, cha: 10}
    sample_choices: {people: human, improve: [str, con, dex]}
  berserker:
    features:
      - {level: 3, abilities: [frenzy]}
      - {level: 6, abilities: [mindless_rage]}
      - {level: 10, abilities: [intimidating_presence]}
      - {level: 14, abilities: [retaliation]}

  bard:
    values:
      caster: null
      casting: 1
      cantrips: 2 + reached(classlevel, 4, 10)
      spells_known: spells_known.bard(classlevel)
    trained: {armor: [light], weapon: [simple, longsword, rapier, shortsword, hand_crossbow]}
    later_trained: {armor: [light]}
    skills: {later_count: 1}
    lists: [bard]
    learning:
      picks:
        - {label: A cantrip, lists: [bard_cantrips], at_levels: [1, 4, 10], count: if level == 1 then 2 else 1}
        - label: A spell
          count: spells_known.bard(level) - spells_known.bard(level - 1)
          at_levels: [1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 13, 15, 17]
        - label: A magical secret
          lists: [bard, cleric, druid, paladin, ranger, sorcerer, warlock, wizard]
          at_levels: [10, 14, 18]
          count: 2
        - {label: Expertise, lists: [expertise], at_levels: [3, 10], count: 2}
    features:
      - {level: 1, abilities: [spellcasting, bardic_inspiration]}
      - {level: 2, abilities: [jack_of_all_trades, song_of_rest]}
      - {level: 3, abilities: [expertise]}
      - {level: 4, abilities: [improvement]}
      - {level: 5, abilities: [bardic_inspiration, font_of_inspiration]}
      - {level: 6, abilities: [countercharm]}
      - {level: 8, abilities: [improvement]}
      - {level: 9, abilities: [song_of_rest]}
      - {level: 10, abilities: [expertise, bardic_inspiration, magical_secrets]}
      - {level: 12, abilities: [improvement]}
      - {level: 13, abilities: [song_of_rest]}
      - {level: 14, abilities: [magical_secrets]}
      - {level: 15, abilities: [bardic_inspiration]}
      - {level: 16, abilities: [improvement]}
      - {level: 17, abilities: [song_of_rest]}
      - {level: 18, abilities: [magical_secrets]}
      - {level: 19, abilities: [improvement]}
      - {level: 20, abilities: [superior_inspiration]}
    sample: {str: 8, dex: 14, con: 13, int: 10, wis: 12, cha: 15}
    sample_choices:
      people: human
      improve: [cha, con, dex]
      picks: [expertise_persuasion, expertise_performance, cure_wounds, vicious_mockery, healing_word, thunderwave,
        shatter, fireball, scorching_ray, cone_of_cold, disintegrate, meteor_swarm]
  lore:
    skills: {count: 3}
    learning:
      picks:
        - label: A magical secret
          lists: [bard, cleric, druid, paladin, ranger, sorcerer, warlock, wizard]
          at_levels: [6]
          count: 2
    features:
      - {level: 3, abilities: [bonus_proficiencies, cutting_words]}
      - {level: 6, abilities: [additional_magical_secrets]}
      - {level: 14, abilities: [peerless_skill]}

  cleric:
    values:
      caster: null
      casting: 1
      cantrips: 3 + reached(classlevel, 4, 10)
      spells_prepared: max(1, wis.mod + classlevel)
      channel_divinity: reached(classlevel, 2, 6, 18)
    trained: {armor: [light, medium, shield], weapon: [simple]}
    later_trained: {armor: [light, medium, shield]}
    lists: [cleric]
    learning:
      picks:
        - {label: A cantrip, lists: [cleric_cantrips], at_levels: [1, 4, 10], count: if level == 1 then 3 else 1}
        - {label: A spell, count: if level == 1 then 3 else 1}
    features:
      - {level: 1, abilities: [spellcasting, domain_spells, cure_wounds]}
      - {level: 2, abilities: [channel_divinity, turn_undead]}
      - {level: 3, abilities: [domain_spells]}
      - {level: 4, abilities: [improvement]}
      - {level: 5, abilities: [domain_spells, destroy_undead]}
      - {level: 6, abilities: [channel_divinity]}
      - {level: 7, abilities: [domain_spells]}
      - {level: 8, abilities: [improvement, destroy_undead]}
      - {level: 9, abilities: [domain_spells]}
      - {level: 10, abilities: [divine_intervention]}
      - {level: 11, abilities: [destroy_undead]}
      - {level: 12, abilities: [improvement]}
      - {level: 14, abilities: [destroy_undead]}
      - {level: 16, abilities: [improvement]}
      - {level: 17, abilities: [destroy_undead]}
      - {level: 18, abilities: [channel_divinity]}
      - {level: 19, abilities: [improvement]}
      - {level: 20, abilities: [divine_intervention_improvement]}
    sample: {str: 14, dex: 12, con: 13, int: 8, wis: 15, cha: 10}
    sample_choices:
      people: human
      improve: [wis, con, str]
      picks: [sacred_flame, guiding_bolt, healing_word, bless, spiritual_weapon, spirit_guardians, flame_strike, harm,
        heal]
  life:
    trained: {armor: [heavy]}
    features:
      - {level: 1, abilities: [bonus_proficiency, disciple_of_life]}
      - {level: 2, abilities: [preserve_life]}
      - {level: 6, abilities: [blessed_healer]}
      - {level: 8, abilities: [divine_strike]}
      - {level: 17, abilities: [supreme_healing]}

  druid:
    values:
      caster: null
      casting: 1
      cantrips: 2 + reached(classlevel, 4, 10)
      spells_prepared: max(1, wis.mod + classlevel)
    trained:
      armor: [light, medium, shield]
      weapon: [club, dagger, javelin, mace, quarterstaff, sickle, spear, dart, sling, scimitar]
      tool: [herbalism_kit]
    later_trained: {armor: [light, medium, shield]}
    lists: [druid]
    learning:
      picks:
        - {label: A cantrip, lists: [druid_cantrips], at_levels: [1, 4, 10]}
        - {label: A spell, count: if level == 1 then 3 else 1}
    features:
      - {level: 1, abilities: [spellcasting, druidic, produce_flame, cure_wounds]}
      - {level: 2, abilities: [wild_shape]}
      - {level: 4, abilities: [wild_shape, improvement]}
      - {level: 8, abilities: [wild_shape, improvement]}
      - {level: 12, abilities: [improvement]}
      - {level: 16, abilities: [improvement]}
      - {level: 18, abilities: [timeless_body, beast_spells]}
      - {level: 19, abilities: [improvement]}
      - {level: 20, abilities: [archdruid]}
    sample: {str: 8, dex: 14, con: 13, int: 12, wis: 15, cha: 10}
    sample_choices:
      people: human
      improve: [wis, con, dex]
      picks: [thunderwave, healing_word, flaming_sphere, moonbeam, call_lightning, blight, ice_storm,
        sunbeam, fire_storm]
  land:
    learning:
      picks:
        - {label: A cantrip, lists: [druid_cantrips], at_levels: [2]}
    features:
      - {level: 2, abilities: [bonus_cantrip, natural_recovery]}
      - {level: 6, abilities: [lands_stride]}
      - {level: 10, abilities: [natures_ward]}
      - {level: 14, abilities: [natures_sanctuary]}

  fighter:
    values:
      caster: null
      asi: reached(classlevel, 4, 6, 8, 12, 14, 16, 19)
    trained: {armor: [light, medium, heavy, shield], weapon: [simple, martial]}
    later_trained: {armor: [light, medium, shield], weapon: [simple, martial]}
    learning:
      picks:
        - {label: A fighting style, lists: [fighter_styles], at_levels: [1]}
    features:
      - {level: 1, abilities: [fighting_style, second_wind]}
      - {level: 2, abilities: [action_surge]}
      - {level: 4, abilities: [improvement]}
      - {level: 5, abilities: [extra_attack]}
      - {level: 6, abilities: [improvement]}
      - {level: 8, abilities: [improvement]}
      - {level: 9, abilities: [indomitable]}
      - {level: 11, abilities: [extra_attack]}
      - {level: 12, abilities: [improvement]}
      - {level: 13, abilities: [indomitable]}
      - {level: 14, abilities: [improvement]}
      - {level: 16, abilities: [improvement]}
      - {level: 17, abilities: [action_surge, indomitable]}
      - {level: 19, abilities: [improvement]}
      - {level: 20, abilities: [extra_attack]}
    sample: {str: 15, dex: 14, con: 13, int: 8, wis: 12, cha: 10}
    sample_choices:
      people: human
      improve: [str, con, wis]
      picks: [fighting_style_defence]
    tactics: {heal_below: 50}
  champion:
    learning:
      picks:
        - {label: A fighting style, lists: [fighter_styles], at_levels: [10]}
    features:
      - {level: 3, abilities: [improved_critical]}
      - {level: 7, abilities: [remarkable_athlete]}
      - {level: 10, abilities: [additional_fighting_style]}
      - {level: 15, abilities: [superior_critical]}
      - {level: 18, abilities: [survivor]}
    sample_choices: {picks: [fighting_style_dueling]}

  monk:
    values:
      caster: null
      ki: if classlevel >= 2 then classlevel else 0
    trained: {weapon: [simple, shortsword]}
    later_trained: {weapon: [simple, shortsword]}
    features:
      - {level: 1, abilities: [unarmored_defense, martial_arts]}
      - {level: 2, abilities: [ki, flurry_of_blows, patient_defense, step_of_the_wind, unarmored_movement]}
      - {level: 3, abilities: [deflect_missiles]}
      - {level: 4, abilities: [improvement, slow_fall]}
      - {level: 5, abilities: [extra_attack, stunning_strike]}
      - {level: 6, abilities: [ki_empowered_strikes]}
      - {level: 7, abilities: [evasion, stillness_of_mind]}
      - {level: 8, abilities: [improvement]}
      - {level: 9, abilities: [unarmored_movement]}
      - {level: 10, abilities: [purity_of_body]}
      - {level: 12, abilities: [improvement]}
      - {level: 13, abilities: [tongue_of_the_sun_and_moon]}
      - {level: 14, abilities: [diamond_soul]}
      - {level: 15, abilities: [timeless_body]}
      - {level: 16, abilities: [improvement]}
      - {level: 18, abilities: [empty_body]}
      - {level: 19, abilities: [improvement]}
      - {level: 20, abilities: [perfect_self]}
    sample: {str: 12, dex: 15, con: 13, int: 10, wis: 14, cha: 8}
    sample_choices: {people: human, improve: [dex, con, wis]}
  open_hand:
    features:
      - {level: 3, abilities: [open_hand_technique]}
      - {level: 6, abilities: [wholeness_of_body]}
      - {level: 11, abilities: [tranquility]}
      - {level: 17, abilities: [quivering_palm]}

  paladin:
    values:
      caster: null
      casting: 1 / 2
      spells_prepared: if classlevel >= 2 then max(1, cha.mod + floor(classlevel / 2)) else 0
      channel_divinity: reached(classlevel, 3)
    trained: {armor: [light, medium, heavy, shield], weapon: [simple, martial]}
    later_trained: {armor: [light, medium, shield], weapon: [simple, martial]}
    abilities: [weapon_before_cantrip]
    learning:
      picks:
        - {label: A fighting style, lists: [paladin_styles], at_levels: [2]}
        - {label: A spell, at_levels: [2, 3, 5, 7, 9, 11, 13, 15, 17, 19], count: if level == 2 then 2 else 1}
    features:
      - {level: 1, abilities: [divine_sense, lay_on_hands]}
      - {level: 2, abilities: [fighting_style, spellcasting, divine_smite, cure_wounds]}
      - {level: 3, abilities: [divine_health, oath_spells, channel_divinity]}
      - {level: 4, abilities: [improvement]}
      - {level: 5, abilities: [extra_attack]}
      - {level: 6, abilities: [aura_of_protection]}
      - {level: 8, abilities: [improvement]}
      - {level: 10, abilities: [aura_of_courage]}
      - {level: 11, abilities: [improved_divine_smite]}
      - {level: 12, abilities: [improvement]}
      - {level: 14, abilities: [cleansing_touch]}
      - {level: 16, abilities: [improvement]}
      - {level: 18, abilities: [aura_improvements]}
      - {level: 19, abilities: [improvement]}
    sample: {str: 15, dex: 10, con: 13, int: 8, wis: 12, cha: 14}
    sample_choices:
      people: human
      improve: [str, con, cha]
      picks: [fighting_style_defence, divine_favor]
  devotion:
    features:
      - {level: 3, abilities: [sacred_weapon, turn_the_unholy]}
      - {level: 7, abilities: [aura_of_devotion]}
      - {level: 15, abilities: [purity_of_spirit]}
      - {level: 20, abilities: [holy_nimbus]}

  ranger:
    values:
      caster: null
      casting: 1 / 2
      spells_known: spells_known.ranger(classlevel)
    trained: {armor: [light, medium, shield], weapon: [simple, martial]}
    later_trained: {armor: [light, medium, shield], weapon: [simple, martial]}
    skills: {later_count: 1}
    learning:
      picks:
        - {label: A fighting style, lists: [ranger_styles], at_levels: [2]}
        - {label: A spell, count: spells_known.ranger(level) - spells_known.ranger(level - 1)}
    features:
      - {level: 1, abilities: [favored_enemy, natural_explorer]}
      - {level: 2, abilities: [fighting_style, spellcasting]}
      - {level: 3, abilities: [primeval_awareness]}
      - {level: 4, abilities: [improvement]}
      - {level: 5, abilities: [extra_attack]}
      - {level: 6, abilities: [favored_enemy, natural_explorer]}
      - {level: 8, abilities: [improvement, lands_stride]}
      - {level: 10, abilities: [natural_explorer, hide_in_plain_sight]}
      - {level: 12, abilities: [improvement]}
      - {level: 14, abilities: [favored_enemy, vanish]}
      - {level: 16, abilities: [improvement]}
      - {level: 18, abilities: [feral_senses]}
      - {level: 19, abilities: [improvement]}
      - {level: 20, abilities: [foe_slayer]}
    sample: {str: 12, dex: 15, con: 13, int: 10, wis: 14, cha: 8}
    sample_choices:
      people: human
      improve: [dex, con, wis]
      picks: [fighting_style_archery, hunters_mark, cure_wounds]
  hunter:
    learning:
      picks:
        - {label: Hunter's Prey, lists: [hunters_prey], at_levels: [3]}
    features:
      - {level: 3, abilities: [hunters_prey]}
      - {level: 7, abilities: [defensive_tactics]}
      - {level: 11, abilities: [multiattack]}
      - {level: 15, abilities: [superior_hunters_defense]}
    sample_choices: {picks: [colossus_slayer]}

  rogue:
    values:
      caster: null
      asi: reached(classlevel, 4, 8, 10, 12, 16, 19)
    trained:
      armor: [light]
      weapon: [simple, longsword, rapier, shortsword, hand_crossbow]
      tool: [thieves_tools]
    later_trained: {armor: [light], tool: [thieves_tools]}
    skills: {later_count: 1}
    learning:
      picks:
        - {label: Expertise, lists: [expertise], at_levels: [1, 6], count: 2}
    features:
      - {level: 1, abilities: [expertise, sneak_attack, thieves_cant]}
      - {level: 2, abilities: [cunning_action]}
      - {level: 4, abilities: [improvement]}
      - {level: 5, abilities: [uncanny_dodge]}
      - {level: 6, abilities: [expertise]}
      - {level: 7, abilities: [evasion]}
      - {level: 8, abilities: [improvement]}
      - {level: 10, abilities: [improvement]}
      - {level: 11, abilities: [reliable_talent]}
      - {level: 12, abilities: [improvement]}
      - {level: 14, abilities: [blindsense]}
      - {level: 15, abilities: [slippery_mind]}
      - {level: 16, abilities: [improvement]}
      - {level: 18, abilities: [elusive]}
      - {level: 19, abilities: [improvement]}
      - {level: 20, abilities: [stroke_of_luck]}
    sample: {str: 8, dex: 15, con: 13, int: 14, wis: 12, cha: 10}
    sample_choices:
      people: human
      improve: [dex, con, wis]
      picks: [expertise_stealth, expertise_perception]
  thief:
    features:
      - {level: 3, abilities: [fast_hands, second_story_work]}
      - {level: 9, abilities: [supreme_sneak]}
      - {level: 13, abilities: [use_magic_device]}
      - {level: 17, abilities: [thiefs_reflexes]}

  sorcerer:
    values:
      caster: null
      casting: 1
      cantrips: 4 + reached(classlevel, 4, 10)
      spells_known: spells_known.sorcerer(classlevel)
    trained: {weapon: [dagger, dart, sling, quarterstaff, light_crossbow]}
    lists: [sorcerer]
    learning:
      picks:
        - {label: A cantrip, lists: [sorcerer_cantrips], at_levels: [1, 4, 10], count: if level == 1 then 3 else 1}
        - {label: A spell, count: spells_known.sorcerer(level) - spells_known.sorcerer(level - 1)}
    features:
      - {level: 1, abilities: [spellcasting, fire_bolt]}
      - {level: 2, abilities: [font_of_magic, flexible_casting]}
      - {level: 3, abilities: [metamagic]}
      - {level: 4, abilities: [improvement]}
      - {level: 8, abilities: [improvement]}
      - {level: 10, abilities: [metamagic]}
      - {level: 12, abilities: [improvement]}
      - {level: 16, abilities: [improvement]}
      - {level: 17, abilities: [metamagic]}
      - {level: 19, abilities: [improvement]}
      - {level: 20, abilities: [sorcerous_restoration]}
    sample: {str: 8, dex: 14, con: 13, int: 10, wis: 12, cha: 15}
    sample_choices:
      people: human
      improve: [cha, con, dex]
      picks: [magic_missile, burning_hands, scorching_ray, fireball, cone_of_cold, disintegrate, meteor_swarm]
  draconic:
    features:
      - {level: 1, abilities: [dragon_ancestor, draconic_resilience]}
      - {level: 6, abilities: [elemental_affinity]}
      - {level: 14, abilities: [dragon_wings]}
      - {level: 18, abilities: [draconic_presence]}

  warlock:
    values:
      caster: null
      pact_slots: reached(classlevel, 1, 2, 11, 17)
      pact_level: min(5, ceil(classlevel / 2))
      cantrips: 2 + reached(classlevel, 4, 10)
      spells_known: spells_known.warlock(classlevel)
    trained: {armor: [light], weapon: [simple]}
    later_trained: {armor: [light], weapon: [simple]}
    lists: [warlock]
    learning:
      max_level: own.pact_level
      picks:
        - {label: A cantrip, lists: [warlock_cantrips], at_levels: [1, 4, 10]}
        - {label: A spell, count: spells_known.warlock(level) - spells_known.warlock(level - 1)}
        - label: An invocation
          lists: [invocations]
          at_levels: [2, 5, 7, 9, 12, 15, 18]
          count: if level == 2 then 2 else 1
        - {label: A pact boon, lists: [warlock_pact_boons], at_levels: [3]}
        - {label: A mystic arcanum, lists: [warlock_arcana], at_levels: [11, 13]}
    features:
      - {level: 1, abilities: [pact_magic, eldritch_blast]}
      - {level: 2, abilities: [eldritch_invocations]}
      - {level: 3, abilities: [pact_boon]}
      - {level: 4, abilities: [improvement]}
      - {level: 8, abilities: [improvement]}
      - {level: 11, abilities: [mystic_arcanum]}
      - {level: 12, abilities: [improvement]}
      - {level: 13, abilities: [mystic_arcanum]}
      - {level: 15, abilities: [mystic_arcanum]}
      - {level: 16, abilities: [improvement]}
      - {level: 17, abilities: [mystic_arcanum]}
      - {level: 19, abilities: [improvement]}
      - {level: 20, abilities: [eldritch_master]}
    sample: {str: 8, dex: 14, con: 13, int: 10, wis: 12, cha: 15}
    sample_choices:
      people: human
      improve: [cha, con, dex]
      picks: [agonizing_blast, arcanum_circle_of_death, arcanum_finger_of_death]
  fiend:
    lists: [fiend]
    sample_choices: {picks: [burning_hands, scorching_ray, fireball]}
    features:
      - {level: 1, abilities: [dark_ones_blessing]}
      - {level: 6, abilities: [dark_ones_own_luck]}
      - {level: 10, abilities: [fiendish_resilience]}
      - {level: 14, abilities: [hurl_through_hell]}

  wizard:
    values:
      caster: null
      casting: 1
      cantrips: 3 + reached(classlevel, 4, 10)
      spells_prepared: max(1, int.mod + classlevel)
    trained: {weapon: [dagger, dart, sling, quarterstaff, light_crossbow]}
    lists: [wizard]
    learning:
      picks:
        - {label: A cantrip, lists: [wizard_cantrips], at_levels: [1, 4, 10], count: if level == 1 then 2 else 1}
        - {label: A spell, count: if level == 1 then 6 else 2}
    features:
      - {level: 1, abilities: [spellcasting, arcane_recovery, fire_bolt]}
      - {level: 4, abilities: [improvement]}
      - {level: 8, abilities: [improvement]}
      - {level: 12, abilities: [improvement]}
      - {level: 16, abilities: [improvement]}
      - {level: 18, abilities: [spell_mastery]}
      - {level: 19, abilities: [improvement]}
      - {level: 20, abilities: [signature_spells]}
    sample: {str: 8, dex: 14, con: 13, int: 15, wis: 12, cha: 10}
    sample_choices:
      people: human
      improve: [int, con, dex]
      picks: [mage_armor, magic_missile, burning_hands, scorching_ray, flaming_sphere, fireball, lightning_bolt,
        cone_of_cold, arcane_hand, disintegrate, meteor_swarm]
  evocation:
    features:
      - {level: 2, abilities: [evocation_savant, sculpt_spells]}
      - {level: 6, abilities: [potent_cantrip]}
      - {level: 10, abilities: [empowered_evocation]}
      - {level: 14, abilities: [overchannel]}

abilities:
  improvement: {name: Ability Score Improvement, description: Two points to spend with `improve`.}
  spellcasting: {tags: [magic]}
  pact_magic: {name: Pact Magic, tags: [magic]}

  # Features that change numbers. Those that hold only on some occasions have `effects`, for `using`.
  rage:
    effects:
      - {stat: melee_extra, add: ability.rage.damage, when: weapon_mod == str.mod and not gear.armor.heavy}
      - {stat: resist_bludgeoning, add: 1, when: not gear.armor.heavy}
      - {stat: resist_piercing, add: 1, when: not gear.armor.heavy}
      - {stat: resist_slashing, add: 1, when: not gear.armor.heavy}
      - {stat: strength_rolls_helped, set: 1, when: not gear.armor.heavy}
      - {stat: rage_in_force, set: 1}
  danger_sense: {name: Danger Sense, effects: [{stat: dexterity_save_helped, set: 1}]}
  indomitable_might: {name: Indomitable Might, modifiers: [{stat: strength_check_lowest_total, set: str}]}
  fast_movement:
    name: Fast Movement
    modifiers:
      - {stat: speed, add: 10, when: not gear.armor.heavy}
  primal_champion:
    name: Primal Champion
    modifiers: [{stat: str, add: 4}, {stat: con, add: 4}]
  bardic_inspiration: {recharge: "long rest, or short from bard 5"}
  peerless_skill: {name: Peerless Skill, effects: [{stat: ability_check_boost, add: 1d(ability.bardic_inspiration.die)}]}
  channel_divinity: {scales_with: null, uses: channel_divinity}
  blessed_healer: {name: Blessed Healer, description: A spell that heals another heals the caster a little too.}
  supreme_healing: {name: Supreme Healing, description: Healing dice give their highest number., tags: [magic]}
  cure_wounds:
    modifiers:
      - {stat: cure_wounds_amount, set: healing_d8 + casting_mod}
      - stat: healing
        add: casting_mod + (if has.supreme_healing then 8 * top_slot else (top_slot)d8)
        when: top_slot
    move:
      # One spell from a slot in a turn, so that a bonus spell goes only with a cantrip.
      <<: &spell {one_a_turn: spell, when: not rage_in_force}
      tier: 1
      target: ally
      revives: true
      heal: casting_mod + has.disciple_of_life * (2 + tier) + (if has.supreme_healing then 8 * tier else (tier)d8)
  arcane_recovery:
    cost: {arcane_recovery_levels: 1}
    move: &recovery {takes: rest, buys: {slots_1: 1, slots_2: 2, slots_3: 3, slots_4: 4, slots_5: 5}}
  natural_recovery: {cost: {natural_recovery_levels: 1}, move: *recovery}
  flexible_casting:
    name: Flexible Casting
    cost: {sorcery_points: 1}
    move: {takes: rest, buys: {slots_1: 2, slots_2: 3, slots_3: 5, slots_4: 6, slots_5: 7}}
  metamagic:
    description: Its move is Quickened Spell, which makes room in a turn for a cantrip. The others are left out.
    cost: {sorcery_points: 2}
    move:
      takes: bonus
      when: not rage_in_force
      type: if has.agonizing_blast then force else fire
      damage: >-
        turn_damage(target_ac, if has.agonizing_blast
        then attack(spell_attack, ability.eldritch_blast.damage, cantrip_dice)
        else attack(spell_attack, ability.fire_bolt.damage), advantage = spell_attack_advantage)
  divine_smite:
    move:
      type: radiant
      when: not gear.weapon.ranged and (weapon_is_chosen or not turn_is_cantrip)
      damage: ((1 + critical) * (min(5, 1 + tier) + foe.is_undead_or_fiend))d8
  weapon_before_cantrip:
    name: Weapon in place of a cantrip
    description: A paladin whose cantrip deals more than its weapon may still want the weapon, in order to smite.
    requires: has.divine_smite and turn_is_cantrip
    effects: [{stat: turn, set: weapon_turn + unarmed_turn}, {stat: weapon_is_chosen, set: 1}]
    move: {target: self, takes: nothing}
  preserve_life:
    name: Preserve Life
    cost: {channel_divinity: 1}
    modifiers:
      - {stat: day_healing, add: "min(day_fights, (1 + day_short_rests) * channel_divinity) * 5 * classlevel.cleric"}
    move: {target: ally, revives: true, heal: "min(5 * classlevel.cleric, floor(foe.hp / 2) - foe.health_left)"}
  lay_on_hands: {modifiers: [{stat: day_healing, add: uses.lay_on_hands}]}
  second_wind: {modifiers: [{stat: day_healing, add: (1 + day_short_rests) * mean(ability.second_wind.healing)}]}
  song_of_rest: {modifiers: [{stat: day_healing, add: day_short_rests * day_wounded * (ability.song_of_rest.die + 1) / 2}]}
  survivor:
    modifiers: [{stat: day_healing, add: day_fights * day_rounds / 2 * (5 + con.mod)}]
    move: {target: self, takes: nothing, heal: 5 + con.mod}
  stunning_strike:
    name: Stunning Strike
    cost: {ki: 1}
    move:
      takes: hit
      when: foe.can_be_stunned
      condition: held_helpless
      chance: 100 * prob(1d20 + foe.save_con < ability.ki.save_dc)
  ki_empowered_strikes:
    name: Ki-Empowered Strikes
    modifiers: [{stat: strikes_as_magic, set: 1}]
  holy_nimbus:
    name: Holy Nimbus
    uses: 1
    move: {target: foes, reach: 6, type: radiant, damage: 10, again: nothing, lasts: 10}
  hurl_through_hell:
    name: Hurl Through Hell
    uses: 1
    move: {takes: hit, type: psychic, damage: 10d10}
  wild_shape: {uses: if has.archdruid then 99 else 2}
  remarkable_athlete:
    name: Remarkable Athlete
    values:
      bonus: max(0, ceil(proficiency / 2) - untrained_bonus)
    modifiers:
      - {stat: initiative, add: ability.remarkable_athlete.bonus}
      - {stat: physical_check_boost, add: ability.remarkable_athlete.bonus}
      - {stat: acrobatics, add: ability.remarkable_athlete.bonus, when: not trained.acrobatics}
      - {stat: athletics, add: ability.remarkable_athlete.bonus, when: not trained.athletics}
      - {stat: sleight_of_hand, add: ability.remarkable_athlete.bonus, when: not trained.sleight_of_hand}
      - {stat: stealth, add: ability.remarkable_athlete.bonus, when: not trained.stealth}
  indomitable:
    description: Rerolls a failed save.
    scales_with: fighter
    uses: reached(level, 9, 13, 17)
    recharge: long rest
  superior_critical:
    name: Superior Critical
    modifiers:
      - {stat: crit_range, add: -1}
  ki: {values: {save_dc: 8 + proficiency + wis.mod}}
  wholeness_of_body:
    name: Wholeness of Body
    uses: 1
    recharge: long rest
    modifiers: [{stat: day_healing, add: 3 * classlevel.monk}]
    move: {target: self, heal: 3 * classlevel.monk}
  flurry_of_blows: {uses: null, recharge: null, cost: {ki: 1}}
  unarmored_movement:
    name: Unarmored Movement
    modifiers:
      - {stat: speed, add: unarmored_movement, when: not gear.armor and not gear.shield}
  diamond_soul: {name: Diamond Soul, trained: {save: [str, dex, con, int, wis, cha]}}
  divine_sense: {name: Divine Sense, uses: "max(0, 1 + cha.mod)", recharge: long rest}
  cleansing_touch: {name: Cleansing Touch, uses: "max(1, cha.mod)", recharge: long rest}
  sacred_weapon:
    uses: null
    recharge: null
    cost: {channel_divinity: 1}
    effects:
      - {stat: attack_bonus, add: "max(1, cha.mod)", when: gear.weapon and not second_weapon_in_use}
  aura_of_protection:
    name: Aura of Protection
    tags: [magic]
    modifiers:
      - {stat: save_str, add: "max(1, cha.mod)"}
      - {stat: save_dex, add: "max(1, cha.mod)"}
      - {stat: save_con, add: "max(1, cha.mod)"}
      - {stat: save_int, add: "max(1, cha.mod)"}
      - {stat: save_wis, add: "max(1, cha.mod)"}
      - {stat: save_cha, add: "max(1, cha.mod)"}
  hide_in_plain_sight: {name: Hide in Plain Sight, effects: [{stat: stealth, add: 10}]}
  foe_slayer: {name: Foe Slayer, effects: [{stat: first_hit_extra, add: "max(0, wis.mod)"}], move: false}
  hunters_mark:
    effects: [{stat: damage, add: 1d6}, {stat: unarmed_strike_extra, add: 1d6}]
  sneak_attack:
    modifiers:
      - {stat: sneak_dice, add: ceil(level / 2)}
      - stat: first_hit_extra
        add: (sneak_dice)d6
        when: >-
          (if second_weapon_in_use then gear.weapon.second.finesse else gear.weapon.finesse or gear.weapon.ranged)
          and attack_advantage >= 0
  supreme_sneak: {name: Supreme Sneak, effects: [{stat: stealth_check_helped, set: 1}]}
  reliable_talent: {name: Reliable Talent, modifiers: [{stat: trained_skill_lowest_d20, set: 10}]}
  stroke_of_luck: {name: Stroke of Luck, uses: 1, recharge: short rest}
  dark_ones_own_luck:
    name: Dark One's Own Luck
    uses: 1
    recharge: short rest
    effects: [{stat: all_actions, add: 1d10}]
    move: false
  slippery_mind: {name: Slippery Mind, trained: {save: [wis]}}
  font_of_magic: {description: Trades sorcery points and slots., uses: null, recharge: null}
  elemental_affinity: {name: Elemental Affinity, description: Adds Charisma to fire spells., tags: [magic]}
  empowered_evocation: {name: Empowered Evocation, description: Adds Intelligence to evocations., tags: [magic]}
  fire_bolt:
    values:
      damage: >-
        (cantrip_dice)d10 + has.elemental_affinity * max(0, cha.mod) + has.empowered_evocation * max(0, int.mod)
      turn: >-
        turn_damage(target_ac, attack(spell_attack, ability.fire_bolt.damage, count = actions),
        advantage = spell_attack_advantage)
    move: {when: not rage_in_force, type: fire, damage: ability.fire_bolt.turn}
  produce_flame:
    values:
      damage: (cantrip_dice)d8 + has.elemental_affinity * max(0, cha.mod)
      turn: >-
        turn_damage(target_ac, attack(spell_attack, ability.produce_flame.damage, count = actions),
        advantage = spell_attack_advantage)
    move: {when: not rage_in_force, type: fire, damage: ability.produce_flame.turn}
  eldritch_blast:
    values:
      turn: >-
        turn_damage(target_ac, attack(spell_attack, ability.eldritch_blast.damage, count = actions * cantrip_dice),
        advantage = spell_attack_advantage)
    move: {when: not rage_in_force, type: force, damage: ability.eldritch_blast.turn}

  # Ways to hold weapons. Light weapons grant the first, and a build takes the second with `abilities`.
  second_weapon_attack:
    name: Off-hand attack
    description: With two light weapons, a bonus attack that adds no positive modifier to its damage.
    requires: gear.weapon.second
    move: false
    # In use, it turns the weapon's stats into those of the off hand, with all that modifies them.
    effects:
      - {stat: second_weapon_in_use, set: 1}
      - {stat: weapon_mod, set: "if gear.weapon.second.finesse or monk_style then max(str.mod, dex.mod) else str.mod"}
      - {stat: weapon_die, set: "max(gear.weapon.second.die, monk_style * martial_arts_die)"}
      - {stat: weapon_dice, set: "(max(1, gear.weapon.second.dice))d(weapon_die)"}
      - {stat: damage, add: "-max(0, weapon_mod)"}
    values:
      # Above 0 if only the off hand can deal a Sneak Attack, and below 0 if only the main hand can.
      lead: using('second_weapon_attack', mean(first_hit_extra)) - mean(first_hit_extra)
      # Where the hands differ in that or in advantage, the off hand deals what is unspent after the main hand's damage.
      turn: >-
        if ability.second_weapon_attack.lead or attack_advantage != using('second_weapon_attack', attack_advantage)
        then let main = weapon_turn in let unspent = sneak_dice * (ability.second_weapon_attack.lead > 0)
        in main + using('second_weapon_attack', turn_damage(target_ac,
        attack(attack_bonus, damage, 1, crit_range, weapon_crit_dice),
        once = if main then (unspent)d6 else first_hit_extra, advantage = attack_advantage))
        else turn_damage(target_ac, attack(attack_bonus, damage, actions * attacks, crit_range, weapon_crit_dice),
        using('second_weapon_attack', attack(attack_bonus, damage, 1, crit_range, weapon_crit_dice)),
        once = first_hit_extra, advantage = attack_advantage)
    modifiers:
      - {stat: second_weapon_bonus, set: "using('second_weapon_attack', attack_bonus)"}
      - {stat: second_weapon_damage, set: "using('second_weapon_attack', damage)"}
      - {stat: monk_style, set: 0, when: not gear.weapon.second.monk}
      # There is one bonus action, and Frenzy or a monk's better strikes may take it.
      - stat: turn
        set: ability.second_weapon_attack.turn
        when: >-
          not bonus_attacks
          and mean(ability.second_weapon_attack.turn) > max(mean(cantrip_turn), mean(weapon_turn + unarmed_turn))
  versatile_grip:
    name: Two-handed grip
    description: Holds a versatile weapon in both hands, for its larger die.
    requires: versatile_weapon_die and not gear.shield
    modifiers:
      - {stat: weapon_die, set: "max(versatile_weapon_die, monk_style * martial_arts_die)"}

  # Options that picks take.
  fighting_style_archery: {lists: [fighter_styles, ranger_styles]}
  fighting_style_defence: {lists: [fighter_styles, paladin_styles, ranger_styles]}
  fighting_style_dueling:
    name: "Fighting Style: Dueling"
    lists: [fighter_styles, paladin_styles, ranger_styles]
    modifiers:
      - stat: damage
        add: 2
        when: >-
          gear.weapon and not (gear.weapon.ranged or gear.weapon.two_handed or gear.weapon.second or has.versatile_grip)
  fighting_style_great_weapon:
    name: "Fighting Style: Great Weapon Fighting"
    lists: [fighter_styles, paladin_styles]
    modifiers:
      - stat: weapon_dice
        set: (max(1, gear.weapon.dice))d(weapon_die)ro<=2
        when: (gear.weapon.two_handed or has.versatile_grip) and not gear.weapon.ranged
      - stat: weapon_crit_dice
        set: (crit_dice)d(weapon_die)ro<=2
        when: crit_dice and (gear.weapon.two_handed or has.versatile_grip) and not gear.weapon.ranged
  fighting_style_two_weapon:
    name: "Fighting Style: Two-Weapon Fighting"
    lists: [fighter_styles, ranger_styles]
    modifiers:
      - {stat: damage, add: "max(0, weapon_mod)", when: second_weapon_in_use}
  fighting_style_protection: {name: "Fighting Style: Protection", lists: [fighter_styles, paladin_styles]}
  colossus_slayer: {lists: [hunters_prey]}
  giant_killer: {name: Giant Killer, lists: [hunters_prey]}
  horde_breaker: {name: Horde Breaker, lists: [hunters_prey]}
  agonizing_blast: {lists: [invocations], needs: [eldritch_blast]}
  repelling_blast: {name: Repelling Blast, tags: [magic], lists: [invocations], needs: [eldritch_blast]}
  armor_of_shadows:
    name: Armor of Shadows
    tags: [magic]
    lists: [invocations]
    modifiers:
      - {stat: ac, set: 13 + dex.mod, when: not gear.armor}
  beguiling_influence:
    name: Beguiling Influence
    tags: [magic]
    lists: [invocations]
    trained: {skill: [deception, persuasion]}
  warlock_blade_pact: {name: Pact of the Blade, tags: [magic], lists: [warlock_pact_boons]}
  warlock_chain_pact: {name: Pact of the Chain, tags: [magic], lists: [warlock_pact_boons]}
  warlock_tome_pact: {name: Pact of the Tome, tags: [magic], lists: [warlock_pact_boons]}
  blade_pact_thirst:
    name: Thirsting Blade
    tags: [magic]
    lists: [invocations]
    needs: [warlock_blade_pact]
    requires: classlevel.warlock >= 5
    modifiers:
      - {stat: attacks, add: "max(0, 2 - class.attacks)", when: gear.weapon and not gear.weapon.ranged}
  blade_pact_lifedrinker:
    name: Lifedrinker
    tags: [magic]
    lists: [invocations]
    needs: [warlock_blade_pact]
    requires: classlevel.warlock >= 12
    modifiers:
      - {stat: damage, add: "max(1, cha.mod)", when: gear.weapon and not (gear.weapon.ranged or second_weapon_in_use)}
  beast_speech: {name: Beast Speech, tags: [magic], lists: [invocations]}
  devils_sight: {name: Devil's Sight, tags: [magic], lists: [invocations]}
  eldritch_sight: {name: Eldritch Sight, tags: [magic], lists: [invocations]}
  mask_of_many_faces: {name: Mask of Many Faces, tags: [magic], lists: [invocations]}
  expertise_acrobatics:
    name: "Expertise: Acrobatics"
    lists: [expertise]
    requires: trained.acrobatics
    modifiers: [{stat: acrobatics, add: proficiency}]
  expertise_animal_handling:
    name: "Expertise: Animal Handling"
    lists: [expertise]
    requires: trained.animal_handling
    modifiers: [{stat: animal_handling, add: proficiency}]
  expertise_arcana:
    name: "Expertise: Arcana"
    lists: [expertise]
    requires: trained.arcana
    modifiers: [{stat: arcana, add: proficiency}]
  expertise_athletics:
    name: "Expertise: Athletics"
    lists: [expertise]
    requires: trained.athletics
    modifiers: [{stat: athletics, add: proficiency}]
  expertise_deception:
    name: "Expertise: Deception"
    lists: [expertise]
    requires: trained.deception
    modifiers: [{stat: deception, add: proficiency}]
  expertise_history:
    name: "Expertise: History"
    lists: [expertise]
    requires: trained.history
    modifiers: [{stat: history, add: proficiency}]
  expertise_insight:
    name: "Expertise: Insight"
    lists: [expertise]
    requires: trained.insight
    modifiers: [{stat: insight, add: proficiency}]
  expertise_intimidation:
    name: "Expertise: Intimidation"
    lists: [expertise]
    requires: trained.intimidation
    modifiers: [{stat: intimidation, add: proficiency}]
  expertise_investigation:
    name: "Expertise: Investigation"
    lists: [expertise]
    requires: trained.investigation
    modifiers: [{stat: investigation, add: proficiency}]
  expertise_medicine:
    name: "Expertise: Medicine"
    lists: [expertise]
    requires: trained.medicine
    modifiers: [{stat: medicine, add: proficiency}]
  expertise_nature:
    name: "Expertise: Nature"
    lists: [expertise]
    requires: trained.nature
    modifiers: [{stat: nature, add: proficiency}]
  expertise_perception:
    name: "Expertise: Perception"
    lists: [expertise]
    requires: trained.perception
    modifiers: [{stat: perception, add: proficiency}]
  expertise_performance:
    name: "Expertise: Performance"
    lists: [expertise]
    requires: trained.performance
    modifiers: [{stat: performance, add: proficiency}]
  expertise_persuasion:
    name: "Expertise: Persuasion"
    lists: [expertise]
    requires: trained.persuasion
    modifiers: [{stat: persuasion, add: proficiency}]
  expertise_religion:
    name: "Expertise: Religion"
    lists: [expertise]
    requires: trained.religion
    modifiers: [{stat: religion, add: proficiency}]
  expertise_sleight_of_hand:
    name: "Expertise: Sleight of Hand"
    lists: [expertise]
    requires: trained.sleight_of_hand
    modifiers: [{stat: sleight_of_hand, add: proficiency}]
  expertise_stealth:
    name: "Expertise: Stealth"
    lists: [expertise]
    requires: trained.stealth
    modifiers: [{stat: stealth, add: proficiency}]
  expertise_survival:
    name: "Expertise: Survival"
    lists: [expertise]
    requires: trained.survival
    modifiers: [{stat: survival, add: proficiency}]

  # Peoples' abilities.
  lucky:
    description: Rerolls one natural 1 in a check or a save. Attack rolls here leave it out.
    modifiers:
      - {stat: check_d20, set: 1d20ro1}
      - {stat: check_d20_helped, set: "let die = 1d20 in if die == 1 then 2d20kh1 else max(die, 1d20ro1)"}
      - {stat: check_d20_hindered, set: "let die = 1d20 in if die == 1 then 2d20kl1 else min(die, 1d20ro1)"}
  breath_weapon:
    name: Breath Weapon
    uses: 1
    recharge: short rest
    values: {save_dc: 8 + proficiency + con.mod, damage: "(2 + reached(level, 6, 11, 16))d6"}
    move:
      target: foes
      reach: 2
      type: fire
      damage: save_damage(ability.breath_weapon.damage, ability.breath_weapon.save_dc, foe.save_dex)
  half_elf_str: {name: Strength +1, lists: [half_elf_scores], modifiers: [{stat: str, add: 1}]}
  half_elf_dex: {name: Dexterity +1, lists: [half_elf_scores], modifiers: [{stat: dex, add: 1}]}
  half_elf_con: {name: Constitution +1, lists: [half_elf_scores], modifiers: [{stat: con, add: 1}]}
  half_elf_int: {name: Intelligence +1, lists: [half_elf_scores], modifiers: [{stat: int, add: 1}]}
  half_elf_wis: {name: Wisdom +1, lists: [half_elf_scores], modifiers: [{stat: wis, add: 1}]}
  gnome_cunning: {name: Gnome Cunning}
  hellish_resistance: {name: Hellish Resistance, modifiers: [{stat: fire_share, multiply: 0.5}]}

  # Spells with moves. A move's `reach` is how many foes its area is taken to catch. Where a spell's zone stays and
  # foes could walk out of it, it strikes once, or again only for the action that moves it.
  acid_splash:
    name: Acid Splash
    tags: [magic]
    lists: [sorcerer_cantrips, wizard_cantrips]
    move:
      when: not rage_in_force
      target: foes
      reach: 2
      type: acid
      damage: >-
        save_damage((cantrip_dice)d6, spell_dc, foe.save_dex, has.potent_cantrip / 2, advantage =
        foe.spell_save_advantage)
  chill_touch:
    name: Chill Touch
    tags: [magic]
    lists: [sorcerer_cantrips, warlock_cantrips, wizard_cantrips]
    move:
      when: not rage_in_force
      type: necrotic
      damage: turn_damage(target_ac, attack(spell_attack, (cantrip_dice)d8), advantage = spell_attack_advantage)
  poison_spray:
    name: Poison Spray
    tags: [magic]
    lists: [sorcerer_cantrips, warlock_cantrips, wizard_cantrips, druid_cantrips]
    move:
      when: not rage_in_force
      type: poison
      damage: >-
        save_damage((cantrip_dice)d12, spell_dc, foe.save_con, has.potent_cantrip / 2, advantage =
        foe.spell_save_advantage)
  ray_of_frost:
    name: Ray of Frost
    tags: [magic]
    lists: [sorcerer_cantrips, wizard_cantrips]
    move:
      when: not rage_in_force
      type: cold
      damage: >-
        turn_damage(target_ac, attack(spell_attack, (cantrip_dice)d8 + evocation_extra), advantage =
        spell_attack_advantage)
  sacred_flame:
    move:
      when: not rage_in_force
      type: radiant
      damage: >-
        save_damage((cantrip_dice)d8, spell_dc, foe.save_dex, has.potent_cantrip / 2, advantage =
        foe.spell_save_advantage)
  shocking_grasp:
    name: Shocking Grasp
    tags: [magic]
    lists: [sorcerer_cantrips, wizard_cantrips]
    move:
      when: not rage_in_force
      type: lightning
      damage: >-
        turn_damage(target_ac, attack(spell_attack, (cantrip_dice)d8 + evocation_extra), advantage =
        spell_attack_advantage)
  vicious_mockery:
    move:
      when: not rage_in_force
      type: psychic
      damage: >-
        save_damage((cantrip_dice)d4, spell_dc, foe.save_wis, has.potent_cantrip / 2, advantage =
        foe.spell_save_advantage)
  bless:
    move: {<<: *spell, tier: 1, target: allies, reach: 2 + tier, condition: under_bless, lasts: 10, sustained: true}
  burning_hands:
    name: Burning Hands
    level: 1
    tags: [magic]
    lists: [sorcerer, wizard, fiend]
    move:
      <<: *spell
      tier: 1
      target: foes
      reach: 2
      type: fire
      damage: >-
        save_damage((2 + tier)d6 + evocation_extra + fire_spell_extra, spell_dc, foe.save_dex, advantage =
        foe.spell_save_advantage)
  divine_favor:
    name: Divine Favor
    level: 1
    tags: [magic]
    lists: [paladin]
    effects: [{stat: damage, add: 1d4}]
    move: {<<: *spell, tier: 1, target: self, takes: bonus, lasts: 10, sustained: true}
  faerie_fire:
    name: Faerie Fire
    level: 1
    tags: [magic]
    lists: [bard, druid]
    move:
      <<: *spell
      tier: 1
      target: foes
      reach: 4
      condition: under_faerie_fire
      chance: fails_spell_save(spell_dc, foe.save_dex, foe.spell_save_advantage)
      lasts: 10
      sustained: true
  false_life:
    name: False Life
    level: 1
    tags: [magic]
    lists: [sorcerer, wizard]
    move: {<<: *spell, tier: 1, target: self, shield: 1d4 + 5 * tier - 1}
  guiding_bolt:
    name: Guiding Bolt
    level: 1
    tags: [magic]
    lists: [cleric]
    move:
      <<: *spell
      tier: 1
      type: radiant
      damage: turn_damage(target_ac, attack(spell_attack, (3 + tier)d6), advantage = spell_attack_advantage)
  healing_word:
    modifiers: [{stat: healing_word_amount, set: healing_d4 + casting_mod}]
    move:
      <<: *spell
      tier: 1
      target: ally
      takes: bonus
      revives: true
      heal: casting_mod + has.disciple_of_life * (2 + tier) + (if has.supreme_healing then 4 * tier else (tier)d4)
  inflict_wounds:
    name: Inflict Wounds
    level: 1
    tags: [magic]
    lists: [cleric]
    move:
      <<: *spell
      tier: 1
      type: necrotic
      damage: turn_damage(target_ac, attack(spell_attack, (2 + tier)d10), advantage = spell_attack_advantage)
  magic_missile:
    move: {<<: *spell, tier: 1, type: force, hits: 2 + tier, damage: 1d4 + 1}
  shield_of_faith:
    name: Shield of Faith
    level: 1
    tags: [magic]
    lists: [cleric, paladin]
    move:
      <<: *spell
      tier: 1
      target: ally
      takes: bonus
      condition: under_shield_of_faith
      lasts: 100
      sustained: true
  thunderwave:
    level: 1
    tags: [magic]
    lists: [bard, druid, sorcerer, wizard]
    move:
      <<: *spell
      tier: 1
      target: foes
      reach: 3
      type: thunder
      damage: save_damage((1 + tier)d8 + evocation_extra, spell_dc, foe.save_con, advantage = foe.spell_save_advantage)
  blur:
    level: 2
    tags: [magic]
    lists: [sorcerer, wizard]
    effects: [{stat: advantage_given, add: -1}]
    move: {<<: *spell, tier: 2, target: self, lasts: 10, sustained: true}
  flaming_sphere:
    name: Flaming Sphere
    level: 2
    tags: [magic]
    lists: [druid, wizard]
    move:
      <<: *spell
      tier: 2
      type: fire
      again: bonus
      lasts: 10
      sustained: true
      damage: save_damage((tier)d6, spell_dc, foe.save_dex, advantage = foe.spell_save_advantage)
  hold_person:
    move:
      <<: *spell
      tier: 2
      target: foes
      reach: tier - 1
      when: foe.is_humanoid_creature and foe.can_be_held and not rage_in_force
      condition: held_helpless
      chance: fails_spell_save(spell_dc, foe.save_wis, foe.spell_save_advantage)
      escape: 100 - fails_spell_save(spell_dc, foe.save_wis, foe.spell_save_advantage)
      lasts: 10
      sustained: true
  moonbeam:
    level: 2
    tags: [magic]
    lists: [druid]
    move:
      <<: *spell
      tier: 2
      type: radiant
      again: action
      lasts: 10
      sustained: true
      damage: save_damage((tier)d10, spell_dc, foe.save_con, advantage = foe.spell_save_advantage)
  prayer_of_healing:
    name: Prayer of Healing
    level: 2
    tags: [magic]
    lists: [cleric]
    modifiers: [{stat: prayer_of_healing_amount, set: 2 * healing_d8 + casting_mod}]
    move:
      tier: 2
      target: allies
      reach: 6
      takes: rest
      revives: true
      heal: casting_mod + has.disciple_of_life * (2 + tier) + (if has.supreme_healing then 8 * tier else (tier)d8)
  scorching_ray:
    name: Scorching Ray
    level: 2
    tags: [magic]
    lists: [sorcerer, wizard, fiend]
    move:
      <<: *spell
      tier: 2
      type: fire
      damage: >-
        turn_damage(target_ac, attack(spell_attack, 2d6, 1 + tier), once = evocation_extra + fire_spell_extra, advantage
        = spell_attack_advantage)
  shatter:
    level: 2
    tags: [magic]
    lists: [bard, sorcerer, warlock, wizard]
    move:
      <<: *spell
      tier: 2
      target: foes
      reach: 2
      type: thunder
      damage: save_damage((1 + tier)d8 + evocation_extra, spell_dc, foe.save_con, advantage = foe.spell_save_advantage)
  spiritual_weapon:
    name: Spiritual Weapon
    level: 2
    tags: [magic]
    lists: [cleric]
    move:
      <<: *spell
      tier: 2
      takes: bonus
      type: force
      again: bonus
      lasts: 10
      damage: >-
        turn_damage(target_ac, attack(spell_attack, (floor(tier / 2))d8 + casting_mod), advantage =
        spell_attack_advantage)
  call_lightning:
    name: Call Lightning
    level: 3
    tags: [magic]
    lists: [druid]
    move:
      <<: *spell
      tier: 3
      type: lightning
      again: action
      lasts: 100
      sustained: true
      damage: save_damage((tier)d10, spell_dc, foe.save_dex, advantage = foe.spell_save_advantage)
  fireball:
    lists: [sorcerer, wizard, fiend]
    move:
      <<: *spell
      tier: 3
      target: foes
      reach: 4
      type: fire
      damage: >-
        save_damage((5 + tier)d6 + evocation_extra + fire_spell_extra, spell_dc, foe.save_dex, advantage =
        foe.spell_save_advantage)
  haste:
    level: 3
    tags: [magic]
    lists: [sorcerer, wizard]
    move: {<<: *spell, tier: 3, target: ally, condition: under_haste, lasts: 10, sustained: true}
  lightning_bolt:
    name: Lightning Bolt
    level: 3
    tags: [magic]
    lists: [sorcerer, wizard]
    move:
      <<: *spell
      tier: 3
      target: foes
      reach: 4
      type: lightning
      damage: save_damage((5 + tier)d6 + evocation_extra, spell_dc, foe.save_dex, advantage = foe.spell_save_advantage)
  mass_healing_word:
    name: Mass Healing Word
    level: 3
    tags: [magic]
    lists: [cleric]
    modifiers: [{stat: mass_healing_word_amount, set: healing_d4 + casting_mod}]
    move:
      <<: *spell
      tier: 3
      target: allies
      reach: 6
      takes: bonus
      revives: true
      heal: >-
        casting_mod + has.disciple_of_life * (2 + tier) + (if has.supreme_healing then 4 * (tier - 2) else (tier - 2)d4)
  spirit_guardians:
    name: Spirit Guardians
    level: 3
    tags: [magic]
    lists: [cleric]
    move:
      <<: *spell
      tier: 3
      target: foes
      reach: 3
      type: radiant
      again: nothing
      lasts: 100
      sustained: true
      damage: save_damage((tier)d8, spell_dc, foe.save_wis, advantage = foe.spell_save_advantage)
  blight:
    level: 4
    tags: [magic]
    lists: [druid, sorcerer, warlock, wizard]
    move:
      <<: *spell
      tier: 4
      type: necrotic
      damage: >-
        if foe.is_undead_or_construct then 0
        else save_damage((4 + tier)d8, spell_dc, foe.save_con, advantage = foe.spell_save_advantage)
  greater_invisibility:
    name: Greater Invisibility
    level: 4
    tags: [magic]
    lists: [bard, sorcerer, wizard]
    move: {<<: *spell, tier: 4, target: ally, condition: under_greater_invisibility, lasts: 10, sustained: true}
  ice_storm:
    name: Ice Storm
    level: 4
    tags: [magic]
    lists: [druid, sorcerer, wizard]
    move:
      <<: *spell
      tier: 4
      target: foes
      reach: 4
      type: cold
      damage: >-
        save_damage((tier - 2)d8 + 4d6 + evocation_extra, spell_dc, foe.save_dex, advantage = foe.spell_save_advantage)
  arcane_hand:
    name: Arcane Hand
    level: 5
    tags: [magic]
    lists: [wizard]
    move:
      <<: *spell
      tier: 5
      type: force
      again: bonus
      lasts: 10
      sustained: true
      damage: turn_damage(target_ac, attack(spell_attack, (2 * tier - 6)d8), advantage = spell_attack_advantage)
  cone_of_cold:
    move:
      <<: *spell
      tier: 5
      target: foes
      reach: 6
      type: cold
      damage: save_damage((3 + tier)d8 + evocation_extra, spell_dc, foe.save_con, advantage = foe.spell_save_advantage)
  flame_strike:
    name: Flame Strike
    level: 5
    tags: [magic]
    lists: [cleric, fiend]
    move:
      <<: *spell
      tier: 5
      target: foes
      reach: 2
      type: radiant
      damage: save_damage((3 + tier)d6, spell_dc, foe.save_dex, advantage = foe.spell_save_advantage)
  hold_monster:
    move:
      <<: *spell
      tier: 5
      target: foes
      reach: tier - 4
      when: foe.can_be_held and not rage_in_force
      condition: held_helpless
      chance: fails_spell_save(spell_dc, foe.save_wis, foe.spell_save_advantage)
      escape: 100 - fails_spell_save(spell_dc, foe.save_wis, foe.spell_save_advantage)
      lasts: 10
      sustained: true
  mass_cure_wounds:
    name: Mass Cure Wounds
    level: 5
    tags: [magic]
    lists: [bard, cleric, druid]
    modifiers: [{stat: mass_cure_wounds_amount, set: 3 * healing_d8 + casting_mod}]
    move:
      <<: *spell
      tier: 5
      target: allies
      reach: 6
      revives: true
      heal: >-
        casting_mod + has.disciple_of_life * (2 + tier) + (if has.supreme_healing then 8 * (tier - 2) else (tier - 2)d8)
  chain_lightning:
    name: Chain Lightning
    level: 6
    tags: [magic]
    lists: [sorcerer, wizard]
    move:
      <<: *spell
      tier: 6
      target: foes
      reach: tier - 2
      type: lightning
      damage: save_damage(10d8 + evocation_extra, spell_dc, foe.save_dex, advantage = foe.spell_save_advantage)
  circle_of_death:
    name: Circle of Death
    level: 6
    tags: [magic]
    lists: [sorcerer, warlock, wizard]
    move:
      <<: *spell
      tier: 6
      target: foes
      reach: 12
      type: necrotic
      damage: save_damage((2 * tier - 4)d6, spell_dc, foe.save_con, advantage = foe.spell_save_advantage)
  disintegrate:
    move:
      <<: *spell
      tier: 6
      type: force
      damage: save_damage((3 * tier - 8)d6 + 40, spell_dc, foe.save_dex, 0, advantage = foe.spell_save_advantage)
  harm:
    level: 6
    tags: [magic]
    lists: [cleric]
    move:
      <<: *spell
      tier: 6
      type: necrotic
      damage: save_damage(14d6, spell_dc, foe.save_con, advantage = foe.spell_save_advantage)
  heal:
    modifiers: [{stat: heal_amount, set: 70}]
    move: {<<: *spell, tier: 6, target: ally, revives: true, heal: 10 + 10 * tier + has.disciple_of_life * (2 + tier)}
  sunbeam:
    level: 6
    tags: [magic]
    lists: [druid, sorcerer, wizard]
    move:
      <<: *spell
      tier: 6
      target: foes
      reach: 2
      type: radiant
      again: action
      lasts: 10
      sustained: true
      damage: save_damage(6d8, spell_dc, foe.save_con, advantage = foe.spell_save_advantage)
  delayed_blast_fireball:
    name: Delayed Blast Fireball
    level: 7
    tags: [magic]
    lists: [sorcerer, wizard]
    move:
      <<: *spell
      tier: 7
      target: foes
      reach: 4
      type: fire
      sustained: true
      damage: >-
        save_damage((5 + tier)d6 + evocation_extra + fire_spell_extra, spell_dc, foe.save_dex, advantage =
        foe.spell_save_advantage)
  finger_of_death:
    name: Finger of Death
    level: 7
    tags: [magic]
    lists: [sorcerer, warlock, wizard]
    move:
      <<: *spell
      tier: 7
      type: necrotic
      damage: save_damage(7d8 + 30, spell_dc, foe.save_con, advantage = foe.spell_save_advantage)
  fire_storm:
    name: Fire Storm
    level: 7
    tags: [magic]
    lists: [cleric, druid, sorcerer]
    move:
      <<: *spell
      tier: 7
      target: foes
      reach: 10
      type: fire
      damage: >-
        save_damage(7d10 + evocation_extra + fire_spell_extra, spell_dc, foe.save_dex, advantage =
        foe.spell_save_advantage)
  incendiary_cloud:
    name: Incendiary Cloud
    level: 8
    tags: [magic]
    lists: [sorcerer, wizard]
    move:
      <<: *spell
      tier: 8
      target: foes
      reach: 4
      type: fire
      sustained: true
      damage: save_damage(10d8 + fire_spell_extra, spell_dc, foe.save_dex, advantage = foe.spell_save_advantage)
  sunburst:
    level: 8
    tags: [magic]
    lists: [druid, sorcerer, wizard]
    move:
      <<: *spell
      tier: 8
      target: foes
      reach: 12
      type: radiant
      damage: save_damage(12d6 + evocation_extra, spell_dc, foe.save_con, advantage = foe.spell_save_advantage)
  mass_heal:
    name: Mass Heal
    level: 9
    tags: [magic]
    lists: [cleric]
    modifiers: [{stat: mass_heal_amount, set: "min(175, 700 / day_wounded)"}]
    move: {<<: *spell, tier: 9, target: allies, reach: 4, revives: true, heal: 175 + has.disciple_of_life * (2 + tier)}
  meteor_swarm:
    name: Meteor Swarm
    level: 9
    tags: [magic]
    lists: [sorcerer, wizard]
    move:
      <<: *spell
      tier: 9
      target: foes
      type: fire
      damage: >-
        save_damage(40d6 + evocation_extra + fire_spell_extra, spell_dc, foe.save_dex, advantage =
        foe.spell_save_advantage)
  power_word_kill:
    name: Power Word Kill
    level: 9
    tags: [magic]
    lists: [bard, sorcerer, warlock, wizard]
    move:
      <<: *spell
      tier: 9
      when: foe.health_left <= 100 and not rage_in_force
      pierces: true
      damage: foe.health_left
  arcanum_circle_of_death:
    name: "Mystic Arcanum: Circle of Death"
    tags: [magic]
    lists: [warlock_arcana]
    uses: 1
    move:
      <<: *spell
      target: foes
      reach: 12
      type: necrotic
      damage: save_damage(8d6, spell_dc, foe.save_con, advantage = foe.spell_save_advantage)
  arcanum_finger_of_death:
    name: "Mystic Arcanum: Finger of Death"
    tags: [magic]
    lists: [warlock_arcana]
    requires: classlevel.warlock >= 13
    uses: 1
    move:
      <<: *spell
      type: necrotic
      damage: save_damage(7d8 + 30, spell_dc, foe.save_con, advantage = foe.spell_save_advantage)

  # What everyone can do, and what monsters do.
  spend_hit_die:
    name: Hit die
    description: A character with several classes rolls the die of its first.
    cost: {unspent_hit_dice: 1}
    move: {target: self, takes: rest, revives: true, heal: 1d(class.hit_die) + con.mod}
  monster_venom:
    name: Venom
    requires: monster_venom_percent
    move:
      takes: hit
      type: monster_venom_type
      damage: >-
        if chance(monster_venom_percent)
        then save_damage(monster_venom, monster_venom_dc, foe.save_con, monster_venom_share) else 0
  monster_breath:
    name: Breath or blast
    requires: between(monster_breath_recharge, 1, 6)
    move:
      <<: &breath
        target: foes
        reach: monster_breath_reach
        type: monster_breath_type
        damage: >-
          if monster_breath_save != 'dex'
          then save_damage(monster_breath, monster_breath_dc,
          if monster_breath_save == 'con' then foe.save_con else if monster_breath_save == 'str' then foe.save_str
          else if monster_breath_save == 'wis' then foe.save_wis else foe.save_int, monster_breath_share)
          else if foe.has.evasion and monster_breath_share
          then save_damage(floor(monster_breath / 2), monster_breath_dc, foe.save_dex, 0)
          else save_damage(monster_breath, monster_breath_dc, foe.save_dex, monster_breath_share, foe.has.danger_sense)
      returns: 100 * (7 - monster_breath_recharge) / 6
  monster_daily_breath:
    name: Daily breath or blast
    requires: monster_breath_recharge == 7
    uses: 1
    move: *breath
  monster_legendary_attacks:
    name: Legendary attacks
    description: They all come in the monster's own turn.
    requires: mean(monster_legendary_turn)
    move: {takes: nothing, type: plain_damage_type, damage: monster_legendary_turn}
  monster_regeneration:
    name: Regeneration
    requires: monster_regeneration
    move: {target: self, takes: nothing, heal: monster_regeneration}

  # Features that show on sheets and timelines, and change no stat.
  feral_instinct: {name: Feral Instinct}
  relentless_rage: {name: Relentless Rage}
  persistent_rage: {name: Persistent Rage}
  mindless_rage: {name: Mindless Rage}
  intimidating_presence: {name: Intimidating Presence}
  retaliation: {}
  expertise: {}
  font_of_inspiration: {name: Font of Inspiration}
  countercharm: {}
  magical_secrets: {name: Magical Secrets}
  superior_inspiration: {name: Superior Inspiration}
  bonus_proficiencies: {name: Bonus Proficiencies}
  additional_magical_secrets: {name: Additional Magical Secrets}
  domain_spells: {name: Domain Spells}
  turn_undead: {name: Turn Undead}
  destroy_undead: {name: Destroy Undead}
  divine_intervention: {name: Divine Intervention}
  divine_intervention_improvement: {name: Divine Intervention Improvement}
  bonus_proficiency: {name: Bonus Proficiency}
  druidic: {}
  timeless_body: {name: Timeless Body}
  beast_spells: {name: Beast Spells}
  archdruid: {}
  bonus_cantrip: {name: Bonus Cantrip}
  lands_stride: {name: Land's Stride}
  natures_ward: {name: Nature's Ward}
  natures_sanctuary: {name: Nature's Sanctuary}
  fighting_style: {name: Fighting Style}
  additional_fighting_style: {name: Additional Fighting Style}
  patient_defense: {name: Patient Defense}
  step_of_the_wind: {name: Step of the Wind}
  deflect_missiles: {name: Deflect Missiles}
  slow_fall: {name: Slow Fall}
  stillness_of_mind: {name: Stillness of Mind}
  purity_of_body: {name: Purity of Body}
  tongue_of_the_sun_and_moon: {name: Tongue of the Sun and Moon}
  empty_body: {name: Empty Body}
  perfect_self: {name: Perfect Self}
  tranquility: {}
  quivering_palm: {name: Quivering Palm}
  divine_health: {name: Divine Health}
  oath_spells: {name: Oath Spells}
  aura_of_courage: {name: Aura of Courage}
  aura_improvements: {name: Aura Improvements}
  turn_the_unholy: {name: Turn the Unholy}
  aura_of_devotion: {name: Aura of Devotion}
  purity_of_spirit: {name: Purity of Spirit}
  natural_explorer: {name: Natural Explorer}
  primeval_awareness: {name: Primeval Awareness}
  vanish: {}
  feral_senses: {name: Feral Senses}
  hunters_prey: {name: Hunter's Prey}
  defensive_tactics: {name: Defensive Tactics}
  multiattack: {}
  superior_hunters_defense: {name: Superior Hunter's Defense}
  thieves_cant: {name: Thieves' Cant}
  blindsense: {}
  elusive: {}
  second_story_work: {name: Second-Story Work}
  use_magic_device: {name: Use Magic Device}
  thiefs_reflexes: {name: Thief's Reflexes}
  sorcerous_restoration: {name: Sorcerous Restoration}
  dragon_ancestor: {name: Dragon Ancestor}
  dragon_wings: {name: Dragon Wings}
  draconic_presence: {name: Draconic Presence}
  eldritch_invocations: {name: Eldritch Invocations}
  pact_boon: {name: Pact Boon}
  mystic_arcanum: {name: Mystic Arcanum}
  eldritch_master: {name: Eldritch Master}
  fiendish_resilience: {name: Fiendish Resilience}
  spell_mastery: {name: Spell Mastery}
  signature_spells: {name: Signature Spells}
  evocation_savant: {name: Evocation Savant}
  potent_cantrip: {name: Potent Cantrip}
  overchannel: {}

phrases:
  full_caster: {sets: {values.caster: null, values.casting: 1}}
  half_caster: {sets: {values.caster: null, values.casting: 1 / 2}}
  third_caster: {sets: {values.caster: null, values.casting: 1 / 3}}
  no_casting: {sets: {values.caster: null, values.casting: 0}}
  half_caster_rounding_up:
    say: [half caster rounding up]
    sets: {values.casting: 1 / 2, values.caster: ceil(classlevel / 2)}
  third_caster_rounding_up:
    say: [third caster rounding up]
    sets: {values.casting: 1 / 3, values.caster: ceil(classlevel / 3)}

  # The words of a class's page or table, on top of those of classic-d20. Of two that set one thing, the earlier counts.
  page_light_armor:
    <<: &armor {found_in: line, after: [armor, armour, armor training, armour training, armor proficiencies]}
    say: [light, light armor, light armour]
    adds: {trained.armor: light}
    asks: "Which armor is it trained in? A page says so in a line such as `Armor: Light armor, shields`."
  page_medium_armor: {<<: *armor, say: [medium, medium armor, medium armour], adds: {trained.armor: medium}}
  page_heavy_armor: {<<: *armor, say: [heavy, heavy armor, heavy armour], adds: {trained.armor: heavy}}
  page_all_armor:
    {<<: *armor, say: [all, all armor, all armour], adds: {trained.armor: [light, medium, heavy]}}
  page_named_armor: {<<: *armor, say: ["{item}", "{item} armor"], adds: {trained.armor: "{item}"}}
  page_no_armor: {<<: *armor, say: [none, no armor, no armour], adds: {trained.armor: []}}
  page_simple_weapons:
    <<: &weapons {found_in: line, after: [weapons, weapon proficiencies, weapon training]}
    say: [simple, simple weapons, all simple, all simple weapons]
    adds: {trained.weapon: simple}
    asks: "Which weapons is it trained in? A page says so in a line such as `Weapons: Simple weapons, rapiers`."
  page_martial_weapons:
    {<<: *weapons, say: [martial, martial weapons, all martial, all martial weapons], adds: {trained.weapon: martial}}
  page_all_weapons: {<<: *weapons, say: [all, all weapons], adds: {trained.weapon: [simple, martial]}}
  page_named_weapon: {<<: *weapons, say: ["{item}"], adds: {trained.weapon: "{item}"}}
  page_no_weapons: {<<: *weapons, say: [none], adds: {trained.weapon: []}}
  page_later_light_armor:
    <<: &later {found_in: text, after: [proficiencies gained, as a multiclass character]}
    say: [light armor, light armour, light and]
    adds: {later_trained.armor: light}
  page_later_medium_armor: {<<: *later, say: [medium armor, medium armour], adds: {later_trained.armor: medium}}
  page_later_heavy_armor: {<<: *later, say: [heavy armor, heavy armour], adds: {later_trained.armor: heavy}}
  page_later_shields: {<<: *later, say: [shields], adds: {later_trained.armor: shield}}
  page_later_simple_weapons: {<<: *later, say: [simple weapons, simple and], adds: {later_trained.weapon: simple}}
  page_later_martial_weapons: {<<: *later, say: [martial weapons], adds: {later_trained.weapon: martial}}
  page_later_named_weapon: {<<: *later, say: ["{item}"], adds: {later_trained.weapon: "{item}"}}
  page_later_skills: {<<: *later, say: ["{number} skill", "{number} skills"], sets: {skills.later_count: "{number}"}}
  page_primary_ability:
    found_in: line
    after: [primary ability]
    group: abilities
    say: ["{stat}"]
    sets: &main_score {sample_choices.improve: ["{stat}", con, wis]}
  page_quick_build:
    found_in: text
    after: [quick build]
    say: ["{stat} should be your highest", "{stat} your highest", "{stat} or {stat2} should be your highest",
      "{stat} or {stat2} your highest", "highest ability score in {stat}", "highest ability score should be {stat}"]
    sets: *main_score
  page_casting_score: {when: top_slot or cantrips}
  page_spell_list:
    found_in: text
    after: [spellcasting, spell casting, pact magic]
    say: ["{class} spell list"]
    sets: {lists: ["{class}"]}
    when: top_slot
  page_slots:
    tries: [full_caster, half_caster, third_caster, half_caster_rounding_up, third_caster_rounding_up]
    when: (has.spellcasting or cantrips or spells_known) and not top_slot
    sets: {learning.max_level: if classes == 1 then top_slot else slots.highest(ceil(own.casting_levels))}
    adds:
      modifiers:
        - stat: top_slot
          set: >-
            max(pact_level, slots_1 > 0, 2 * (slots_2 > 0), 3 * (slots_3 > 0), 4 * (slots_4 > 0), 5 * (slots_5 > 0),
            6 * (slots_6 > 0), 7 * (slots_7 > 0), 8 * (slots_8 > 0), 9 * (slots_9 > 0))
          when: classes == 1
        - stat: day_spell_healing
          set: >-
            slots_1 * slot_healing(1) + slots_2 * slot_healing(2) + slots_3 * slot_healing(3)
            + slots_4 * slot_healing(4) + slots_5 * slot_healing(5) + slots_6 * slot_healing(6)
            + slots_7 * slot_healing(7) + slots_8 * slot_healing(8) + slots_9 * slot_healing(9)
            + (1 + day_short_rests) * pact_slots * slot_healing(pact_level)
          when: classes == 1
  page_cantrips:
    found_in: column
    say: [cantrips known, cantrips]
    sets: {values.cantrips: "{column}(classlevel)"}
    adds:
      learning.picks:
        label: A cantrip
        count: &gained_at_level max(0, {column}(level) - (if level > 1 then {column}(level - 1) else 0))
  page_spells_known:
    found_in: column
    say: [spells known, known spells]
    sets: {values.spells_known: "{column}(classlevel)"}
    adds: {learning.picks: {label: A spell, count: *gained_at_level}}
  page_spells_prepared:
    found_in: column
    say: [prepared spells, spells prepared]
    sets: {values.spells_prepared: "{column}(classlevel)"}
    adds: {learning.picks: {label: A spell, count: *gained_at_level}}
  page_pact_slots:
    found_in: column
    say: [spell slots, pact slots, pact magic slots]
    sets: {values.pact_slots: "{column}(classlevel)"}
    adds: {learning.picks: {label: A spell, count: if own.pact_slots < 1 then 0 else if level == 1 then 2 else 1}}
    note: Its slots are taken to be Pact Magic, which returns at a short rest and stays apart from other classes' slots.
  page_pact_level:
    found_in: column
    say: [slot level, spell slot level, pact slot level, spell level]
    sets: {values.pact_level: "{column}(classlevel)", learning.max_level: own.pact_level}
    when: pact_slots and not pact_level
    asks: Of what level are its slots? A table says so in a column `Slot Level`.
  page_improvement:
    found_in: feature
    say: [ability score improvement, ability score increase, asi,
      ability score improvement or feat]
    abilities: [improvement]
    sets: {values.asi: "reached(classlevel, {levels})"}
    when: asi
    asks: When does it raise its scores? Its table lists no Ability Score Improvement.
  page_spellcasting: {found_in: feature, say: [spellcasting], abilities: [spellcasting]}
  page_pact_magic: {found_in: feature, say: [pact magic], abilities: [pact_magic]}
  page_fighting_style:
    found_in: feature
    say: [fighting style, additional fighting style]
    abilities: [fighting_style]
    adds: {learning.picks: {label: A fighting style, lists: [fighter_styles], at_levels: "{levels}"}}
    note: Its Fighting Style may be any of the fighter's.
  page_expertise:
    found_in: feature
    say: [expertise]
    abilities: [expertise]
    adds: {learning.picks: {label: Expertise, lists: [expertise], at_levels: "{levels}", count: 2}}
    note: Its Expertise is in two skills each time.

peoples:
  sprite: null
  golem: null
  hill_dwarf:
    stats: {heavy_armor_slowdown: 0}
    trained: {weapon: [battleaxe, handaxe, light_hammer, warhammer]}
  high_elf:
    trained: {weapon: [longsword, shortsword, shortbow, longbow]}
  lightfoot_halfling:
    stats: {heavy_weapon_hindrance: 1}
  dragonborn:
    modifiers: [{stat: str, add: 2}, {stat: cha, add: 1}]
    abilities: [breath_weapon]
  rock_gnome:
    name: Rock Gnome
    stats: {speed: 25, heavy_weapon_hindrance: 1}
    modifiers: [{stat: int, add: 2}, {stat: con, add: 1}]
    abilities: [darkvision, gnome_cunning]
  half_elf:
    name: Half-Elf
    description: Also picks two other scores to raise by 1, and chooses two skills.
    modifiers: [{stat: cha, add: 2}]
    picks: [{label: A score, lists: [half_elf_scores], at_levels: [1], count: 2}]
    skills: {count: 2}
    abilities: [darkvision]
  tiefling:
    modifiers: [{stat: cha, add: 2}, {stat: int, add: 1}]
    abilities: [darkvision, hellish_resistance]

# Prices are in gold pieces. The tags are the words that classes are trained in, so no weapon is tagged light or heavy.
# An item with no `slot` here has its dice or armor class in classic-d20.
items:
  # Simple melee weapons. A light one can go in the off hand, and a versatile one has a larger die for two hands.
  club: {price: 0.1, tags: [simple], <<: &light {second_slot: shield, abilities: [second_weapon_attack]}}
  dagger: {price: 2, tags: [simple], <<: *light}
  greatclub: {price: 0.2, tags: [simple], <<: &both_hands {slot: weapon, requires: not has.shield},
    values: {die: 8, two_handed: 1}}
  handaxe: {price: 5, tags: [simple], <<: *light}
  javelin: {price: 0.5, tags: [simple]}
  light_hammer: {price: 2, tags: [simple], <<: *light, slot: weapon, values: {die: 4, monk: 1}}
  mace: {price: 5, tags: [simple]}
  quarterstaff: {price: 0.2, tags: [simple], modifiers: &versatile_d8 [{stat: versatile_weapon_die, set: 8}]}
  sickle: {price: 1, tags: [simple], <<: *light, slot: weapon, values: {die: 4, monk: 1, slashing: 1}}
  spear: {price: 1, tags: [simple], modifiers: *versatile_d8}

  # Simple ranged weapons.
  light_crossbow: {price: 25, tags: [simple]}
  dart: {price: 0.05, tags: [simple]}
  shortbow: {price: 25, tags: [simple]}
  sling: {price: 0.1, tags: [simple], slot: weapon, values: {die: 4, ranged: 1}}

  # Martial melee weapons. A heavy one hinders a Small people.
  battleaxe: {price: 10, tags: [martial], modifiers: &versatile_d10 [{stat: versatile_weapon_die, set: 10}]}
  flail: {price: 10, tags: [martial], slot: weapon, values: {die: 8}}
  glaive: {price: 20, tags: [martial], modifiers: &heavy [{stat: attack_advantage, add: -heavy_weapon_hindrance}]}
  greataxe: {price: 30, tags: [martial], modifiers: *heavy}
  greatsword: {price: 50, tags: [martial], modifiers: *heavy}
  halberd: {price: 20, tags: [martial], <<: *both_hands, values: {die: 10, two_handed: 1, slashing: 1},
    modifiers: *heavy}
  lance:
    <<: *both_hands
    description: Used on foot against a foe close by, so in both hands and at a disadvantage.
    price: 10
    tags: [martial]
    values: {die: 12, two_handed: 1, piercing: 1}
    modifiers: [{stat: attack_advantage, add: -1}]
  longsword: {price: 15, tags: [martial], modifiers: *versatile_d10}
  maul: {price: 10, tags: [martial], modifiers: *heavy}
  morningstar: {price: 15, tags: [martial], slot: weapon, values: {die: 8, piercing: 1}}
  pike: {price: 5, tags: [martial], <<: *both_hands, values: {die: 10, two_handed: 1, piercing: 1}, modifiers: *heavy}
  rapier: {price: 25, tags: [martial]}
  scimitar: {price: 25, tags: [martial], <<: *light}
  shortsword: {price: 10, tags: [martial], <<: *light}
  trident: {price: 5, tags: [martial], slot: weapon, values: {die: 6, piercing: 1}, modifiers: *versatile_d8}
  war_pick: {price: 5, tags: [martial], slot: weapon, values: {die: 8, piercing: 1}}
  warhammer: {price: 15, tags: [martial], modifiers: *versatile_d10}
  whip: {price: 2, tags: [martial], slot: weapon, values: {die: 4, finesse: 1, slashing: 1}}

  # Martial ranged weapons. With no `die`, the blowgun deals a flat 1. The net deals nothing, and is left out.
  blowgun: {price: 10, tags: [martial], slot: weapon, values: {ranged: 1, loading: 1, piercing: 1}}
  hand_crossbow: {price: 75, tags: [martial]}
  heavy_crossbow: {price: 50, tags: [martial], modifiers: *heavy}
  longbow: {price: 50, tags: [martial], modifiers: *heavy}

  # Armor. Some is noisy, and some needs Strength as well.
  padded_armor: {price: 5, tags: [light], slot: armor, values: {ac: 11 + dex.mod},
    modifiers: [&noisy {stat: stealth_check_hindered, set: 1}]}
  leather_armor: {price: 10, tags: [light]}
  studded_leather: {price: 45, tags: [light]}
  hide_armor: {price: 10, tags: [medium], slot: armor, values: {ac: "12 + min(2, dex.mod)"}}
  chain_shirt: {price: 50, tags: [medium]}
  scale_mail: {price: 50, tags: [medium], modifiers: [*noisy]}
  breastplate: {price: 400, tags: [medium]}
  half_plate: {price: 750, tags: [medium], modifiers: [*noisy]}
  ring_mail: {price: 30, tags: [heavy], slot: armor, values: {ac: 14, heavy: 1}, modifiers: [*noisy]}
  chain_mail: {price: 75, tags: [heavy], modifiers: [*noisy, {stat: speed, add: -heavy_armor_slowdown, when: str < 13}]}
  splint: {price: 200, tags: [heavy],
    modifiers: &needs_15 [*noisy, {stat: speed, add: -heavy_armor_slowdown, when: str < 15}]}
  plate: {price: 1500, tags: [heavy], modifiers: *needs_15}
  shield: {price: 10}
