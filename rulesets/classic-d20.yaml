# This work includes material taken from the System Reference Document 5.1 ("SRD 5.1") by Wizards of the Coast
# LLC and available at https://dnd.wizards.com/resources/systems-reference-document. The SRD 5.1 is licensed under the
# Creative Commons Attribution 4.0 International License available at https://creativecommons.org/licenses/by/4.0/legalcode.
format: 1
name: Classic d20
description: >-
  The twelve SRD 5.1 classes in short form: full, half or no casting, and a few features each.
  The sample scores, the numbers of spell picks, the Sprite and the Golem are ours.

settings:
  max_level: 20
  slots: {weapon: 1, armor: 1, shield: 1}

suffixes:
  mod: {group: abilities, formula: floor((value - 10) / 2)}

stats:
  str: {name: Strength, short: Str, group: abilities, default: 10}
  dex: {name: Dexterity, short: Dex, group: abilities, default: 10}
  con: {name: Constitution, short: Con, group: abilities, default: 10}
  int: {name: Intelligence, short: Int, group: abilities, default: 10}
  wis: {name: Wisdom, short: Wis, group: abilities, default: 10}
  cha: {name: Charisma, short: Cha, group: abilities, default: 10}

  hp:
    name: Hit points
    short: HP
    group: basics
    formula: class.hit_points + level * con.mod
    binds: health
  ac:
    name: Armor class
    short: AC
    group: basics
    formula: if gear.armor then gear.armor.ac else 10 + dex.mod
    binds: defence
  proficiency: {name: Proficiency bonus, group: basics, formula: 1 + ceil(level / 4)}
  initiative: {group: basics, formula: dex.mod + untrained_bonus}
  speed: {group: basics, default: 30}

  attacks: {group: combat, formula: class.attacks}
  attack_bonus: {name: Weapon attack, group: combat, formula: weapon_mod + proficiency}
  damage:
    name: Weapon damage
    group: combat
    formula: weapon_dice + weapon_mod + (if gear.weapon.ranged then 0 else melee_extra)
  crit_range: {name: Critical hit from, group: combat, default: 20, better: lower}

  # The target is a typical monster whose challenge rating is the character's level.
  target_ac: {name: Target's AC, group: benchmarks, formula: round(12.5 + 0.39 * level), better: neither}
  target_attack: {name: Target's attack, group: benchmarks, formula: round(4 + 0.5 * level), better: neither}
  dpr:
    name: Damage per round
    short: DPR
    description: One turn's mean damage with the weapon or an attack cantrip, spending nothing.
    group: benchmarks
    formula: mean(turn)
  burst:
    name: Burst damage
    description: One turn's mean damage with every ability tagged burst in use.
    group: benchmarks
    formula: using('burst', dpr)
  effective_hp:
    name: Effective hit points
    description: The damage that the target must swing for, misses included, to drop the character.
    group: benchmarks
    formula: hp / using('guard', target_hit_chance * damage_taken)
  healing:
    description: One Cure Wounds from the highest slot.
    group: benchmarks

  caster: {name: Caster level, group: magic, formula: magic * class.caster, hide_zero: true}
  spell_attack: {group: magic, formula: proficiency + casting_mod}
  spell_dc: {name: Spell save DC, group: magic, formula: 8 + proficiency + casting_mod}
  slots_1: {name: 1st-level slots, group: magic, formula: slots.first(caster), pool: true, hide_zero: true}
  slots_2: {name: 2nd-level slots, group: magic, formula: slots.second(caster), pool: true, hide_zero: true}
  slots_3: {name: 3rd-level slots, group: magic, formula: slots.third(caster), pool: true, hide_zero: true}
  slots_4: {name: 4th-level slots, group: magic, formula: slots.fourth(caster), pool: true, hide_zero: true}
  slots_5: {name: 5th-level slots, group: magic, formula: slots.fifth(caster), pool: true, hide_zero: true}
  slots_6: {name: 6th-level slots, group: magic, formula: slots.sixth(caster), pool: true, hide_zero: true}
  slots_7: {name: 7th-level slots, group: magic, formula: slots.seventh(caster), pool: true, hide_zero: true}
  slots_8: {name: 8th-level slots, group: magic, formula: slots.eighth(caster), pool: true, hide_zero: true}
  slots_9: {name: 9th-level slots, group: magic, formula: slots.ninth(caster), pool: true, hide_zero: true}

  action_surges: {name: Action Surges, group: counters, formula: uses.action_surge, hide_zero: true}
  rages: {description: 99 stands for unlimited., group: counters, formula: uses.rage, hide_zero: true}
  sneak_dice: {name: Sneak Attack dice, group: counters, hide_zero: true}
  martial_arts_die: {name: Martial Arts die, group: counters, hide_zero: true}

  save_str: {name: Strength save, group: saves, formula: str.mod + trained * proficiency}
  save_dex: {name: Dexterity save, group: saves, formula: dex.mod + trained * proficiency}
  save_con: {name: Constitution save, group: saves, formula: con.mod + trained * proficiency}
  save_int: {name: Intelligence save, group: saves, formula: int.mod + trained * proficiency}
  save_wis: {name: Wisdom save, group: saves, formula: wis.mod + trained * proficiency}
  save_cha: {name: Charisma save, group: saves, formula: cha.mod + trained * proficiency}

  acrobatics: {group: skills, formula: dex.mod + (if trained then proficiency else untrained_bonus)}
  animal_handling: {group: skills, formula: wis.mod + (if trained then proficiency else untrained_bonus)}
  arcana: {group: skills, formula: int.mod + (if trained then proficiency else untrained_bonus)}
  athletics: {group: skills, formula: str.mod + (if trained then proficiency else untrained_bonus)}
  deception: {group: skills, formula: cha.mod + (if trained then proficiency else untrained_bonus)}
  history: {group: skills, formula: int.mod + (if trained then proficiency else untrained_bonus)}
  insight: {group: skills, formula: wis.mod + (if trained then proficiency else untrained_bonus)}
  intimidation: {group: skills, formula: cha.mod + (if trained then proficiency else untrained_bonus)}
  investigation: {group: skills, formula: int.mod + (if trained then proficiency else untrained_bonus)}
  medicine: {group: skills, formula: wis.mod + (if trained then proficiency else untrained_bonus)}
  nature: {group: skills, formula: int.mod + (if trained then proficiency else untrained_bonus)}
  perception: {group: skills, formula: wis.mod + (if trained then proficiency else untrained_bonus)}
  performance: {group: skills, formula: cha.mod + (if trained then proficiency else untrained_bonus)}
  persuasion: {group: skills, formula: cha.mod + (if trained then proficiency else untrained_bonus)}
  religion: {group: skills, formula: int.mod + (if trained then proficiency else untrained_bonus)}
  sleight_of_hand: {group: skills, formula: dex.mod + (if trained then proficiency else untrained_bonus)}
  stealth: {group: skills, formula: dex.mod + (if trained then proficiency else untrained_bonus)}
  survival: {group: skills, formula: wis.mod + (if trained then proficiency else untrained_bonus)}

  # Hidden stats that peoples, classes and abilities change.
  magic: {hidden: true, default: 1, description: 0 for a people with no magic.}
  casting_mod: {hidden: true, formula: "max(int.mod, wis.mod, cha.mod)"}
  untrained_bonus: {hidden: true, description: Added to initiative and to untrained skills.}
  actions: {hidden: true, default: 1}
  bonus_attacks: {hidden: true, description: Weapon attacks made as a bonus action.}
  unarmed_strikes: {hidden: true, description: Martial Arts strikes made as a bonus action.}
  attack_advantage: {hidden: true, default: target_advantage_given, min: -1, max: 1}
  advantage_given: {hidden: true, min: -1, max: 1, description: The advantage of those who attack it.}
  target_advantage_given: {hidden: true}
  rage_in_force: {hidden: true}
  melee_extra: {hidden: true, description: Damage added to every melee hit.}
  first_hit_extra: {hidden: true, description: Damage added to the turn's first weapon hit.}
  crit_dice: {hidden: true, description: Weapon dice added to a melee critical hit.}
  resist_bludgeoning: {hidden: true, max: 1}
  resist_piercing: {hidden: true, max: 1}
  resist_slashing: {hidden: true, max: 1}

  # Hidden working.
  top_slot: {name: Highest slot, hidden: true, formula: slots.highest(caster)}
  cantrip_dice: {hidden: true, formula: "1 + reached(level, 5, 11, 17)"}
  monk_style:
    description: 1 while Martial Arts applies.
    hidden: true
    formula: martial_arts_die and not gear.armor and not gear.shield and (gear.weapon.monk or not gear.weapon)
  weapon_mod:
    hidden: true
    formula: >-
      if gear.weapon.finesse or monk_style then max(str.mod, dex.mod)
      else if gear.weapon.ranged then dex.mod
      else str.mod
  weapon_die: {hidden: true, formula: "max(gear.weapon.die, monk_style * martial_arts_die)"}
  weapon_dice:
    hidden: true
    formula: if weapon_die then (max(1, gear.weapon.dice))d(weapon_die) else 1
  weapon_turn:
    hidden: true
    formula: >-
      turn_damage(target_ac,
      attack(attack_bonus, damage,
      count = actions * (if gear.weapon.loading then 1 else attacks) + bonus_attacks,
      crit_range = crit_range,
      crit_bonus = if crit_dice and weapon_die and not gear.weapon.ranged then (crit_dice)d(weapon_die) else 0),
      once = first_hit_extra, advantage = attack_advantage)
  # The monk's bonus strikes stand apart, since they cannot carry a Sneak Attack.
  unarmed_turn:
    hidden: true
    formula: >-
      if unarmed_strikes then turn_damage(target_ac,
      attack(weapon_mod + proficiency, 1d(martial_arts_die) + weapon_mod + melee_extra,
      count = unarmed_strikes, crit_range = crit_range, crit_bonus = (crit_dice)d(martial_arts_die)),
      advantage = attack_advantage) else 0
  cantrip_turn:
    hidden: true
    formula: >-
      if mean(ability.eldritch_blast.turn) > max(mean(ability.fire_bolt.turn), mean(ability.produce_flame.turn))
      then ability.eldritch_blast.turn
      else if mean(ability.produce_flame.turn) > mean(ability.fire_bolt.turn) then ability.produce_flame.turn
      else ability.fire_bolt.turn
  turn:
    description: The roll of one turn's damage against the target.
    hidden: true
    formula: >-
      if mean(cantrip_turn) > mean(weapon_turn) + mean(unarmed_turn) then cantrip_turn
      else weapon_turn + unarmed_turn
  turn_is_cantrip: {hidden: true, formula: mean(cantrip_turn) > mean(weapon_turn) + mean(unarmed_turn)}
  weapon_damage_type:
    hidden: true
    formula: >-
      if gear.weapon.slashing then 'slashing' else if gear.weapon.piercing then 'piercing' else 'bludgeoning'
  target_hit_chance: {hidden: true, formula: "clamp(21 + target_attack - ac, 1, 19) / 20"}
  damage_taken:
    description: The share of weapon damage that gets through, taking its three types equally.
    hidden: true
    formula: 1 - (resist_bludgeoning + resist_piercing + resist_slashing) / 6

tables:
  slots:
    match: step
    below: 0
    columns: [caster, highest, first, second, third, fourth, fifth, sixth, seventh, eighth, ninth]
    rows:
      - [1, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0]
      - [2, 1, 3, 0, 0, 0, 0, 0, 0, 0, 0]
      - [3, 2, 4, 2, 0, 0, 0, 0, 0, 0, 0]
      - [4, 2, 4, 3, 0, 0, 0, 0, 0, 0, 0]
      - [5, 3, 4, 3, 2, 0, 0, 0, 0, 0, 0]
      - [6, 3, 4, 3, 3, 0, 0, 0, 0, 0, 0]
      - [7, 4, 4, 3, 3, 1, 0, 0, 0, 0, 0]
      - [8, 4, 4, 3, 3, 2, 0, 0, 0, 0, 0]
      - [9, 5, 4, 3, 3, 3, 1, 0, 0, 0, 0]
      - [10, 5, 4, 3, 3, 3, 2, 0, 0, 0, 0]
      - [11, 6, 4, 3, 3, 3, 2, 1, 0, 0, 0]
      - [12, 6, 4, 3, 3, 3, 2, 1, 0, 0, 0]
      - [13, 7, 4, 3, 3, 3, 2, 1, 1, 0, 0]
      - [14, 7, 4, 3, 3, 3, 2, 1, 1, 0, 0]
      - [15, 8, 4, 3, 3, 3, 2, 1, 1, 1, 0]
      - [16, 8, 4, 3, 3, 3, 2, 1, 1, 1, 0]
      - [17, 9, 4, 3, 3, 3, 2, 1, 1, 1, 1]
      - [18, 9, 4, 3, 3, 3, 3, 1, 1, 1, 1]
      - [19, 9, 4, 3, 3, 3, 3, 2, 1, 1, 1]
      - [20, 9, 4, 3, 3, 3, 3, 2, 2, 1, 1]

checks:
  d20_test:
    name: Save or skill check
    groups: [saves, skills]
    inputs: {difficulty: 15, advantage: 0}
    roll: rating + (if advantage > 0 then 2d20kh1 else if advantage < 0 then 2d20kl1 else 1d20)
    outcomes: {success: roll >= difficulty}
  ability_check:
    groups: [abilities]
    rating: value.mod + untrained_bonus
    inputs: {difficulty: 15, advantage: 0}
    roll: rating + (if advantage > 0 then 2d20kh1 else if advantage < 0 then 2d20kl1 else 1d20)
    outcomes: {success: roll >= difficulty}

combat:
  damage: turn
  stats: {target_ac: foe.ac, target_advantage_given: foe.advantage_given}
  initiative: 1d20 + initiative
  tiers: {slots_1: 1, slots_2: 2, slots_3: 3, slots_4: 4, slots_5: 5, slots_6: 6, slots_7: 7, slots_8: 8, slots_9: 9}
  concentration: rage_in_force or 1d20 + save_con >= max(10, floor(damage_just_taken / 2))
  types:
    bludgeoning: 1 - foe.resist_bludgeoning / 2
    piercing: 1 - foe.resist_piercing / 2
    slashing: 1 - foe.resist_slashing / 2
  type: if turn_is_cantrip then 0 else weapon_damage_type

class_rules:
  # What a class has unless it says otherwise, and what a character with no class has.
  values:
    hit_die: 8
    hit_points: classfirst * (floor(own.hit_die / 2) - 1) + classlevel * (floor(own.hit_die / 2) + 1)
    caster: classlevel
    attacks: if classlevel >= 5 then 2 else 1
  multi:
    first_only: [trained]
    combine: {attacks: max, hit_die: first, unarmored_bonus: max}

# A class that casts picks from its lists, up to the spell level that it would reach alone.
learning:
  picks:
    - {label: A spell, count: if own.caster < 1 then 0 else if level == 1 then 4 else 1}
  max_level: slots.highest(own.caster)

classes:
  barbarian:
    description: A furious warrior who shrugs off blows.
    requires: not has.sprite
    multiclass: str >= 13
    values:
      hit_die: 12
      caster: 0
      attacks: if classlevel >= 5 then 2 else 1
      unarmored_bonus: con.mod
    trained: {save: [str, con]}
    skills: {count: 2, from: [animal_handling, athletics, intimidation, nature, perception, survival]}
    features:
      - {level: 1, abilities: [rage, unarmored_defense]}
      - {level: 2, abilities: [reckless_attack]}
      - {level: 5, abilities: [extra_attack]}
      - {level: 9, abilities: [brutal_critical]}
    gear: [greataxe, {name: handaxe, count: 2, equipped: false}, {name: javelin, count: 4, equipped: false}]
    default_subclass: berserker
    sample: {str: 16, dex: 14, con: 14, int: 8, wis: 12, cha: 10}
    sample_choices: {skills: [athletics, survival]}
  berserker:
    parent: barbarian
    at_level: 3
    features:
      - {level: 3, abilities: [frenzy]}

  bard:
    description: A performer whose magic lifts allies.
    multiclass: cha >= 13
    values: {hit_die: 8, caster: classlevel, attacks: 1}
    formulas: {casting_mod: cha.mod}
    trained: {save: [dex, cha]}
    skills:
      count: 3
      from: [acrobatics, animal_handling, arcana, athletics, deception, history, insight, intimidation,
        investigation, medicine, nature, perception, performance, persuasion, religion, sleight_of_hand,
        stealth, survival]
    lists: [bard, bard_cantrips]
    features:
      - {level: 1, abilities: [bardic_inspiration]}
      - {level: 2, abilities: [jack_of_all_trades, song_of_rest]}
    gear: [rapier, leather_armor, {name: dagger, equipped: false}]
    default_subclass: lore
    sample: {str: 8, dex: 14, con: 14, int: 10, wis: 12, cha: 16}
    sample_choices: {skills: [performance, persuasion, deception], picks: [cure_wounds]}
  lore:
    parent: bard
    at_level: 3
    features:
      - {level: 3, abilities: [cutting_words]}

  cleric:
    description: An armored priest and healer.
    multiclass: wis >= 13
    values: {hit_die: 8, caster: classlevel, attacks: 1}
    formulas: {casting_mod: wis.mod}
    trained: {save: [wis, cha]}
    skills: {count: 2, from: [history, insight, medicine, persuasion, religion]}
    lists: [cleric, cleric_cantrips]
    features:
      - {level: 1, abilities: [cure_wounds]}
      - {level: 2, abilities: [channel_divinity]}
    gear: [mace, scale_mail, shield, {name: light_crossbow, equipped: false}]
    default_subclass: life
    sample: {str: 14, dex: 12, con: 14, int: 8, wis: 16, cha: 10}
    sample_choices: {skills: [insight, medicine]}
  life:
    parent: cleric
    at_level: 1
    features:
      - {level: 1, abilities: [disciple_of_life]}
      - {level: 8, abilities: [divine_strike]}

  druid:
    description: A priest of the wild who takes the shapes of beasts.
    multiclass: wis >= 13
    values: {hit_die: 8, caster: classlevel, attacks: 1}
    formulas: {casting_mod: wis.mod}
    trained: {save: [int, wis]}
    skills:
      count: 2
      from: [arcana, animal_handling, insight, medicine, nature, perception, religion, survival]
    lists: [druid, druid_cantrips]
    features:
      - {level: 1, abilities: [produce_flame, cure_wounds]}
      - {level: 2, abilities: [wild_shape]}
    gear: [scimitar, leather_armor, shield]
    default_subclass: land
    sample: {str: 8, dex: 14, con: 14, int: 12, wis: 16, cha: 10}
    sample_choices: {skills: [nature, perception]}
  land:
    parent: druid
    at_level: 2
    features:
      - {level: 2, abilities: [natural_recovery]}

  fighter:
    description: A master of arms who attacks more often than anyone.
    multiclass: str >= 13 or dex >= 13
    values:
      hit_die: 10
      caster: 0
      attacks: 1 + reached(classlevel, 5, 11, 20)
    trained: {save: [str, con]}
    skills:
      count: 2
      from: [acrobatics, animal_handling, athletics, history, insight, intimidation, perception, survival]
    features:
      - {level: 1, abilities: [second_wind, fighting_style_defence]}
      - {level: 2, abilities: [action_surge]}
      - {level: 5, abilities: [extra_attack]}
    gear: [chain_mail, longsword, shield, {name: light_crossbow, equipped: false}]
    default_subclass: champion
    sample: {str: 16, dex: 14, con: 14, int: 8, wis: 12, cha: 10}
    sample_choices: {skills: [athletics, perception]}
  champion:
    parent: fighter
    at_level: 3
    features:
      - {level: 3, abilities: [improved_critical]}

  monk:
    description: A swift, unarmored martial artist.
    multiclass: dex >= 13 and wis >= 13
    values:
      hit_die: 8
      caster: 0
      attacks: if classlevel >= 5 then 2 else 1
      unarmored_bonus: if gear.shield then 0 else wis.mod
    trained: {save: [str, dex]}
    skills: {count: 2, from: [acrobatics, athletics, history, insight, religion, stealth]}
    features:
      - {level: 1, abilities: [unarmored_defense, martial_arts]}
      - {level: 2, abilities: [flurry_of_blows]}
      - {level: 5, abilities: [extra_attack]}
    gear: [shortsword, {name: dart, count: 10, equipped: false}]
    default_subclass: open_hand
    sample: {str: 12, dex: 16, con: 14, int: 10, wis: 14, cha: 8}
    sample_choices: {skills: [acrobatics, stealth]}
  open_hand:
    name: Open Hand
    parent: monk
    at_level: 3
    features:
      - {level: 3, abilities: [open_hand_technique]}

  paladin:
    description: A sworn knight who heals and smites.
    multiclass: str >= 13 and cha >= 13
    values:
      hit_die: 10
      caster: floor(classlevel / 2)
      attacks: if classlevel >= 5 then 2 else 1
    formulas: {casting_mod: cha.mod}
    trained: {save: [wis, cha]}
    skills: {count: 2, from: [athletics, insight, intimidation, medicine, persuasion, religion]}
    lists: [paladin]
    features:
      - {level: 1, abilities: [lay_on_hands]}
      - {level: 2, abilities: [divine_smite, cure_wounds]}
      - {level: 5, abilities: [extra_attack]}
      - {level: 11, abilities: [improved_divine_smite]}
    gear: [chain_mail, longsword, shield, {name: javelin, count: 5, equipped: false}]
    default_subclass: devotion
    sample: {str: 16, dex: 10, con: 14, int: 8, wis: 12, cha: 14}
    sample_choices: {skills: [athletics, persuasion]}
  devotion:
    parent: paladin
    at_level: 3
    features:
      - {level: 3, abilities: [sacred_weapon]}

  ranger:
    description: A hunter of the borderlands, with a little magic.
    multiclass: dex >= 13 and wis >= 13
    values:
      hit_die: 10
      caster: floor(classlevel / 2)
      attacks: if classlevel >= 5 then 2 else 1
    formulas: {casting_mod: wis.mod}
    trained: {save: [str, dex]}
    skills:
      count: 3
      from: [animal_handling, athletics, insight, investigation, nature, perception, stealth, survival]
    lists: [ranger]
    features:
      - {level: 1, abilities: [favored_enemy]}
      - {level: 2, abilities: [fighting_style_archery]}
      - {level: 5, abilities: [extra_attack]}
    gear: [longbow, scale_mail, {name: shortsword, count: 2, equipped: false}]
    default_subclass: hunter
    sample: {str: 12, dex: 16, con: 14, int: 10, wis: 14, cha: 8}
    sample_choices: {skills: [perception, stealth, survival], picks: [cure_wounds]}
  hunter:
    parent: ranger
    at_level: 3
    features:
      - {level: 3, abilities: [colossus_slayer]}

  rogue:
    description: A skilled sneak who strikes once, and hard.
    multiclass: dex >= 13
    values: {hit_die: 8, caster: 0, attacks: 1}
    trained: {save: [dex, int]}
    skills:
      count: 4
      from: [acrobatics, athletics, deception, insight, intimidation, investigation, perception, performance,
        persuasion, sleight_of_hand, stealth]
    features:
      - {level: 1, abilities: [sneak_attack]}
      - {level: 2, abilities: [cunning_action]}
      - {level: 5, abilities: [uncanny_dodge]}
      - {level: 7, abilities: [evasion]}
    gear: [rapier, leather_armor, {name: shortbow, equipped: false}, {name: dagger, count: 2, equipped: false}]
    default_subclass: thief
    sample: {str: 8, dex: 16, con: 14, int: 14, wis: 12, cha: 10}
    sample_choices: {skills: [stealth, perception, sleight_of_hand, investigation]}
  thief:
    parent: rogue
    at_level: 3
    features:
      - {level: 3, abilities: [fast_hands]}

  sorcerer:
    description: A born caster who bends spells to need.
    multiclass: cha >= 13
    values: {hit_die: 6, caster: classlevel, attacks: 1}
    formulas: {casting_mod: cha.mod}
    trained: {save: [con, cha]}
    skills: {count: 2, from: [arcana, deception, insight, intimidation, persuasion, religion]}
    lists: [sorcerer, sorcerer_cantrips]
    features:
      - {level: 1, abilities: [fire_bolt]}
      - {level: 2, abilities: [font_of_magic]}
      - {level: 3, abilities: [metamagic]}
    gear: [light_crossbow, {name: dagger, count: 2, equipped: false}]
    default_subclass: draconic
    sample: {str: 8, dex: 14, con: 14, int: 10, wis: 12, cha: 16}
    sample_choices: {skills: [arcana, persuasion]}
  draconic:
    parent: sorcerer
    at_level: 1
    features:
      - {level: 1, abilities: [draconic_resilience]}

  warlock:
    description: A caster whose power is on loan from a patron.
    multiclass: cha >= 13
    values: {hit_die: 8, caster: classlevel, attacks: 1}
    formulas: {casting_mod: cha.mod}
    trained: {save: [wis, cha]}
    skills: {count: 2, from: [arcana, deception, history, intimidation, investigation, nature, religion]}
    lists: [warlock, warlock_cantrips]
    features:
      - {level: 1, abilities: [eldritch_blast]}
      - {level: 2, abilities: [agonizing_blast]}
    gear:
      - light_crossbow
      - leather_armor
      - {name: quarterstaff, equipped: false}
      - {name: dagger, count: 2, equipped: false}
    default_subclass: fiend
    sample: {str: 8, dex: 14, con: 14, int: 10, wis: 12, cha: 16}
    sample_choices: {skills: [arcana, deception]}
  fiend:
    parent: warlock
    at_level: 1
    features:
      - {level: 1, abilities: [dark_ones_blessing]}

  wizard:
    description: A scholar with the widest choice of spells.
    multiclass: int >= 13
    values: {hit_die: 6, caster: classlevel, attacks: 1}
    formulas: {casting_mod: int.mod}
    trained: {save: [int, wis]}
    skills: {count: 2, from: [arcana, history, insight, investigation, medicine, religion]}
    lists: [wizard, wizard_cantrips]
    learning:
      picks:
        - {label: A spell, count: if level == 1 then 6 else 2}
    features:
      - {level: 1, abilities: [fire_bolt, arcane_recovery]}
    gear: [quarterstaff]
    default_subclass: evocation
    sample: {str: 8, dex: 14, con: 14, int: 16, wis: 12, cha: 10}
    sample_choices: {skills: [arcana, investigation]}
  evocation:
    parent: wizard
    at_level: 2
    features:
      - {level: 2, abilities: [sculpt_spells]}

# `modifiers` always hold. `effects` hold inside `using(...)`: the stat `burst` uses the abilities tagged burst,
# and `effective_hp` those tagged guard. With `scales_with`, `level` is the level in that class.
abilities:
  extra_attack: {name: Extra Attack, description: More attacks for one action. The class value `attacks` counts them.}
  unarmored_defense:
    name: Unarmored Defense
    description: Out of armor, a second score adds to AC.
    modifiers:
      - {stat: ac, set: "10 + dex.mod + max(0, class.unarmored_bonus)", when: not gear.armor}
  fighting_style_defence:
    name: "Fighting Style: Defense"
    modifiers:
      - {stat: ac, add: 1, when: gear.armor}
  fighting_style_archery:
    name: "Fighting Style: Archery"
    modifiers:
      - {stat: attack_bonus, add: 2, when: gear.weapon.ranged}

  rage:
    description: Harder blows with Strength, and half damage from weapons. Heavy armor stops both.
    scales_with: barbarian
    tags: [burst, guard]
    uses: if level >= 20 then 99 else 2 + reached(level, 3, 6, 12, 17)
    recharge: long rest
    values:
      damage: 2 + reached(level, 9, 16)
    effects:
      - {stat: melee_extra, add: ability.rage.damage, when: weapon_mod == str.mod and not gear.armor.heavy}
      - {stat: resist_bludgeoning, add: 1, when: not gear.armor.heavy}
      - {stat: resist_piercing, add: 1, when: not gear.armor.heavy}
      - {stat: resist_slashing, add: 1, when: not gear.armor.heavy}
      - {stat: rage_in_force, set: 1}
    # Nobody concentrates on a spell in a rage, so it counts as the one sustained move.
    move: {target: self, takes: bonus, lasts: 10, sustained: true}
  reckless_attack:
    name: Reckless Attack
    description: Advantage on melee attacks with Strength, at the price of giving it to foes.
    effects:
      - {stat: attack_advantage, add: 1, when: weapon_mod == str.mod and not gear.weapon.ranged}
      - {stat: advantage_given, add: 1}
    move: {target: self, takes: nothing}
  brutal_critical:
    name: Brutal Critical
    scales_with: barbarian
    modifiers:
      - {stat: crit_dice, add: "1 + reached(level, 13, 17)"}
  frenzy:
    description: A bonus attack each turn of a rage, paid for in exhaustion. A night's sleep pays for one frenzy.
    uses: 1
    recharge: long rest
    effects:
      - {stat: bonus_attacks, set: 1, when: not gear.weapon.ranged and not unarmed_strikes}
    move: {target: self, takes: bonus, lasts: 9, when: rage_in_force}

  bardic_inspiration:
    name: Bardic Inspiration
    description: Gives an ally a die to add to one roll.
    scales_with: bard
    uses: max(1, cha.mod)
    recharge: long rest
    values:
      die: 6 + 2 * reached(level, 5, 10, 15)
  jack_of_all_trades:
    name: Jack of All Trades
    modifiers:
      - {stat: untrained_bonus, set: floor(proficiency / 2)}
  song_of_rest:
    name: Song of Rest
    description: Allies heal an extra die on a short rest.
    scales_with: bard
    values:
      die: 6 + 2 * reached(level, 9, 13, 17)
  cutting_words: {name: Cutting Words, description: Takes an inspiration die off a foe's roll.}

  channel_divinity:
    name: Channel Divinity
    scales_with: cleric
    tags: [magic]
    uses: 1 + reached(level, 6, 18)
    recharge: short rest
  disciple_of_life:
    name: Disciple of Life
    tags: [magic]
    modifiers:
      - {stat: healing, add: 2 + top_slot, when: top_slot and has.cure_wounds}
  divine_strike:
    name: Divine Strike
    scales_with: cleric
    tags: [magic]
    modifiers:
      - {stat: first_hit_extra, add: if level >= 14 then 2d8 else 1d8}

  wild_shape: {name: Wild Shape, tags: [magic], uses: 2, recharge: short rest}
  natural_recovery:
    name: Natural Recovery
    description: Regains some levels of slots on a short rest.
    scales_with: druid
    tags: [magic]
    uses: 1
    recharge: long rest
    values: {slot_levels: ceil(level / 2)}

  second_wind:
    name: Second Wind
    description: Heals oneself as a bonus action.
    scales_with: fighter
    uses: 1
    recharge: short rest
    values: {healing: 1d10 + level}
    move: {target: self, takes: bonus, heal: ability.second_wind.healing}
  action_surge:
    name: Action Surge
    description: One more action this turn.
    scales_with: fighter
    tags: [burst]
    uses: if level >= 17 then 2 else 1
    recharge: short rest
    effects:
      - {stat: actions, add: 1}
    move: {target: self, takes: nothing}
  improved_critical:
    name: Improved Critical
    modifiers:
      - {stat: crit_range, add: -1}

  martial_arts:
    name: Martial Arts
    description: Unarmored and with a monk weapon or none, Dexterity, a growing die and a bonus strike.
    scales_with: monk
    modifiers:
      - {stat: martial_arts_die, add: "4 + 2 * reached(level, 5, 11, 17)"}
      - {stat: unarmed_strikes, add: 1, when: monk_style}
  flurry_of_blows:
    name: Flurry of Blows
    description: Two bonus strikes in place of one.
    scales_with: monk
    tags: [burst]
    uses: level
    recharge: short rest
    effects:
      - {stat: unarmed_strikes, add: 1, when: monk_style}
    move: {target: self, takes: bonus}
  open_hand_technique: {name: Open Hand Technique, description: A flurry can trip or push.}

  lay_on_hands:
    name: Lay on Hands
    description: Each use heals one hit point.
    scales_with: paladin
    tags: [magic]
    uses: 5 * level
    recharge: long rest
    move: {target: ally, heal: 5 * level, uses: 5 * level, revives: true}
  divine_smite:
    name: Divine Smite
    description: Spends a slot for more damage on a melee hit.
    tags: [magic, burst]
    effects:
      - {stat: first_hit_extra, add: "(min(5, 1 + top_slot))d8", when: top_slot and not gear.weapon.ranged}
    move:
      takes: hit
      tier: 1
      when: not (gear.weapon.ranged or turn_is_cantrip)
      damage: ((1 + critical) * min(5, 1 + tier))d8
  improved_divine_smite:
    name: Improved Divine Smite
    tags: [magic]
    modifiers:
      - {stat: damage, add: 1d8, when: gear.weapon and not gear.weapon.ranged}
  sacred_weapon:
    name: Sacred Weapon
    description: Takes an action, then adds Charisma to weapon attacks for a minute.
    tags: [magic]
    uses: 1
    recharge: short rest
    effects:
      - {stat: attack_bonus, add: "max(1, cha.mod)", when: gear.weapon}
    move: {target: self, lasts: 10}

  favored_enemy: {name: Favored Enemy, description: Tracks and knows chosen kinds of foe.}
  colossus_slayer:
    name: Colossus Slayer
    description: More damage once a turn to a wounded foe.
    modifiers:
      - {stat: first_hit_extra, add: 1d8}

  sneak_attack:
    name: Sneak Attack
    description: More damage once a turn with a finesse or ranged weapon.
    scales_with: rogue
    modifiers:
      - {stat: sneak_dice, add: ceil(level / 2)}
      - {stat: first_hit_extra, add: (sneak_dice)d6, when: gear.weapon.finesse or gear.weapon.ranged}
  cunning_action: {name: Cunning Action, description: "Dashes, disengages or hides as a bonus action."}
  uncanny_dodge: {name: Uncanny Dodge, description: Halves one hit as a reaction.}
  evasion: {description: "A Dexterity save for half takes none, or half on a failure."}
  fast_hands: {name: Fast Hands, description: Uses an object or a tool as a bonus action.}

  font_of_magic:
    name: Font of Magic
    description: Each use is a sorcery point.
    scales_with: sorcerer
    tags: [magic]
    uses: level
    recharge: long rest
  metamagic: {description: Spends sorcery points to reshape a spell., tags: [magic]}
  draconic_resilience:
    name: Draconic Resilience
    scales_with: sorcerer
    modifiers:
      - {stat: hp, add: level}
      - {stat: ac, set: 13 + dex.mod, when: not gear.armor}

  agonizing_blast:
    name: Agonizing Blast
    description: Adds Charisma to each beam of Eldritch Blast.
    tags: [magic]
  dark_ones_blessing:
    name: Dark One's Blessing
    description: Temporary hit points for each foe felled.
    scales_with: warlock
    tags: [magic]
    values:
      temporary_hp: max(1, cha.mod + level)

  arcane_recovery:
    name: Arcane Recovery
    description: Regains some levels of slots on a short rest.
    scales_with: wizard
    tags: [magic]
    uses: 1
    recharge: long rest
    values: {slot_levels: ceil(level / 2)}
  sculpt_spells: {name: Sculpt Spells, description: Spares allies caught in a blast., tags: [magic]}

  # Peoples' abilities.
  darkvision: {description: Sees in the dark.}
  dwarven_toughness:
    name: Dwarven Toughness
    modifiers:
      - {stat: hp, add: level}
  lucky: {description: Rerolls a natural 1. The odds here leave it out.}
  savage_attacks:
    name: Savage Attacks
    modifiers:
      - {stat: crit_dice, add: 1}

  # Spells that the combat stats read. `spell_attack` and `casting_mod` are those of the class that gave the spell.
  fire_bolt:
    name: Fire Bolt
    tags: [magic]
    lists: [sorcerer_cantrips, wizard_cantrips]
    values:
      damage: (cantrip_dice)d10
      turn: turn_damage(target_ac, attack(spell_attack, ability.fire_bolt.damage, count = actions))
  produce_flame:
    name: Produce Flame
    tags: [magic]
    lists: [druid_cantrips]
    values:
      damage: (cantrip_dice)d8
      turn: turn_damage(target_ac, attack(spell_attack, ability.produce_flame.damage, count = actions))
  eldritch_blast:
    name: Eldritch Blast
    tags: [magic]
    lists: [warlock_cantrips]
    values:
      damage: 1d10 + has.agonizing_blast * max(0, cha.mod)
      turn: >-
        turn_damage(target_ac, attack(spell_attack, ability.eldritch_blast.damage, count = actions * cantrip_dice))
  cure_wounds:
    name: Cure Wounds
    level: 1
    tags: [magic]
    lists: [bard, cleric, druid, paladin, ranger]
    modifiers:
      - {stat: healing, add: (top_slot)d8 + casting_mod, when: top_slot}

  # A selection of other spells.
  mage_armor:
    name: Mage Armor
    level: 1
    tags: [magic]
    lists: [sorcerer, wizard]
    effects:
      - {stat: ac, set: 13 + dex.mod, when: not gear.armor}
    move: {target: self, takes: rest, tier: 1, when: not gear.armor and ac < 13 + dex.mod}
  hunters_mark:
    name: Hunter's Mark
    level: 1
    tags: [magic]
    lists: [ranger]
    effects:
      - {stat: damage, add: 1d6}
    move: {target: self, takes: bonus, tier: 1, lasts: 600, sustained: true, one_a_turn: spell}
  guidance: {tags: [magic], lists: [cleric_cantrips, druid_cantrips]}
  light: {tags: [magic], lists: [bard_cantrips, cleric_cantrips, sorcerer_cantrips, wizard_cantrips]}
  mage_hand:
    name: Mage Hand
    tags: [magic]
    lists: [bard_cantrips, sorcerer_cantrips, warlock_cantrips, wizard_cantrips]
  mending:
    tags: [magic]
    lists: [bard_cantrips, cleric_cantrips, druid_cantrips, sorcerer_cantrips, wizard_cantrips]
  minor_illusion:
    name: Minor Illusion
    tags: [magic]
    lists: [bard_cantrips, sorcerer_cantrips, warlock_cantrips, wizard_cantrips]
  prestidigitation: {tags: [magic], lists: [bard_cantrips, sorcerer_cantrips, warlock_cantrips, wizard_cantrips]}
  resistance: {tags: [magic], lists: [cleric_cantrips, druid_cantrips]}
  sacred_flame: {name: Sacred Flame, tags: [magic], lists: [cleric_cantrips]}
  vicious_mockery: {name: Vicious Mockery, tags: [magic], lists: [bard_cantrips]}
  bless: {level: 1, tags: [magic], lists: [cleric, paladin]}
  charm_person: {name: Charm Person, level: 1, tags: [magic], lists: [bard, druid, sorcerer, warlock, wizard]}
  detect_magic:
    name: Detect Magic
    level: 1
    tags: [magic]
    lists: [bard, cleric, druid, paladin, ranger, sorcerer, wizard]
  healing_word: {name: Healing Word, level: 1, tags: [magic], lists: [bard, cleric, druid]}
  hellish_rebuke: {name: Hellish Rebuke, level: 1, tags: [magic], lists: [warlock]}
  magic_missile: {name: Magic Missile, level: 1, tags: [magic], lists: [sorcerer, wizard]}
  sleep: {level: 1, tags: [magic], lists: [bard, sorcerer, wizard]}
  hold_person: {name: Hold Person, level: 2, tags: [magic], lists: [bard, cleric, druid, sorcerer, warlock, wizard]}
  invisibility: {level: 2, tags: [magic], lists: [bard, sorcerer, warlock, wizard]}
  lesser_restoration:
    name: Lesser Restoration
    level: 2
    tags: [magic]
    lists: [bard, cleric, druid, paladin, ranger]
  misty_step: {name: Misty Step, level: 2, tags: [magic], lists: [sorcerer, warlock, wizard]}
  counterspell: {level: 3, tags: [magic], lists: [sorcerer, warlock, wizard]}
  daylight: {level: 3, tags: [magic], lists: [cleric, druid, paladin, ranger, sorcerer]}
  dispel_magic:
    name: Dispel Magic
    level: 3
    tags: [magic]
    lists: [bard, cleric, druid, paladin, sorcerer, warlock, wizard]
  fireball: {level: 3, tags: [magic], lists: [sorcerer, wizard]}
  revivify: {level: 3, tags: [magic], lists: [cleric, paladin]}
  banishment: {level: 4, tags: [magic], lists: [cleric, paladin, sorcerer, warlock, wizard]}
  freedom_of_movement: {name: Freedom of Movement, level: 4, tags: [magic], lists: [bard, cleric, druid, ranger]}
  polymorph: {level: 4, tags: [magic], lists: [bard, druid, sorcerer, wizard]}
  cone_of_cold: {name: Cone of Cold, level: 5, tags: [magic], lists: [sorcerer, wizard]}
  hold_monster: {name: Hold Monster, level: 5, tags: [magic], lists: [bard, sorcerer, warlock, wizard]}
  raise_dead: {name: Raise Dead, level: 5, tags: [magic], lists: [bard, cleric, paladin]}
  tree_stride: {name: Tree Stride, level: 5, tags: [magic], lists: [druid, ranger]}
  disintegrate: {level: 6, tags: [magic], lists: [sorcerer, wizard]}
  heal: {level: 6, tags: [magic], lists: [cleric, druid]}
  true_seeing: {name: True Seeing, level: 6, tags: [magic], lists: [bard, cleric, sorcerer, warlock, wizard]}
  plane_shift: {name: Plane Shift, level: 7, tags: [magic], lists: [cleric, druid, sorcerer, warlock, wizard]}
  teleport: {level: 7, tags: [magic], lists: [bard, sorcerer, wizard]}
  dominate_monster: {name: Dominate Monster, level: 8, tags: [magic], lists: [bard, sorcerer, warlock, wizard]}
  earthquake: {level: 8, tags: [magic], lists: [cleric, druid, sorcerer]}
  foresight: {level: 9, tags: [magic], lists: [bard, druid, warlock, wizard]}
  true_resurrection: {name: True Resurrection, level: 9, tags: [magic], lists: [cleric, druid]}
  wish: {level: 9, tags: [magic], lists: [sorcerer, wizard]}

peoples:
  human:
    modifiers:
      - {stat: str, add: 1}
      - {stat: dex, add: 1}
      - {stat: con, add: 1}
      - {stat: int, add: 1}
      - {stat: wis, add: 1}
      - {stat: cha, add: 1}
  hill_dwarf:
    name: Hill Dwarf
    stats: {speed: 25}
    modifiers: [{stat: con, add: 2}, {stat: wis, add: 1}]
    abilities: [darkvision, dwarven_toughness]
  high_elf:
    name: High Elf
    modifiers: [{stat: dex, add: 2}, {stat: int, add: 1}]
    trained: {skill: [perception]}
    abilities: [darkvision]
  lightfoot_halfling:
    name: Lightfoot Halfling
    stats: {speed: 25}
    modifiers: [{stat: dex, add: 2}, {stat: cha, add: 1}]
    abilities: [lucky]
  half_orc:
    name: Half-Orc
    modifiers: [{stat: str, add: 2}, {stat: con, add: 1}]
    trained: {skill: [intimidation]}
    abilities: [darkvision, savage_attacks]
  sprite:
    description: Tiny and quick, and never a barbarian.
    modifiers: [{stat: dex, add: 2}, {stat: cha, add: 2}, {stat: str, add: -2}]
  golem:
    description: Living stone, with no magic. A golem wizard casts nothing.
    stats: {magic: 0}
    forbids: [magic]
    modifiers: [{stat: str, add: 2}, {stat: con, add: 2}]

# A weapon rolls `dice` (1 unless given) of `die` sides. `monk` marks those that work with Martial Arts,
# and `two_handed` the melee weapons that need both hands. One that is not `slashing` or `piercing` is bludgeoning.
items:
  club: {slot: weapon, values: {die: 4, monk: 1}}
  dagger: {slot: weapon, values: {die: 4, finesse: 1, monk: 1, piercing: 1}}
  handaxe: {slot: weapon, values: {die: 6, monk: 1, slashing: 1}}
  javelin: {slot: weapon, values: {die: 6, monk: 1, piercing: 1}}
  mace: {slot: weapon, values: {die: 6, monk: 1}}
  quarterstaff: {slot: weapon, values: {die: 6, monk: 1}}
  spear: {slot: weapon, values: {die: 6, monk: 1, piercing: 1}}
  shortsword: {slot: weapon, values: {die: 6, finesse: 1, monk: 1, piercing: 1}}
  scimitar: {slot: weapon, values: {die: 6, finesse: 1, slashing: 1}}
  rapier: {slot: weapon, values: {die: 8, finesse: 1, piercing: 1}}
  battleaxe: {slot: weapon, values: {die: 8, slashing: 1}}
  longsword: {slot: weapon, values: {die: 8, slashing: 1}}
  warhammer: {slot: weapon, values: {die: 8}}
  glaive: {slot: weapon, values: {die: 10, two_handed: 1, slashing: 1}, requires: not has.shield}
  greataxe: {slot: weapon, values: {die: 12, two_handed: 1, slashing: 1}, requires: not has.shield}
  greatsword: {slot: weapon, values: {dice: 2, die: 6, two_handed: 1, slashing: 1}, requires: not has.shield}
  maul: {slot: weapon, values: {dice: 2, die: 6, two_handed: 1}, requires: not has.shield}
  dart: {slot: weapon, values: {die: 4, ranged: 1, finesse: 1, piercing: 1}}
  shortbow: {slot: weapon, values: {die: 6, ranged: 1, piercing: 1}, requires: not has.shield}
  longbow: {slot: weapon, values: {die: 8, ranged: 1, piercing: 1}, requires: not has.shield}
  hand_crossbow: {slot: weapon, values: {die: 6, ranged: 1, loading: 1, piercing: 1}}
  light_crossbow: {slot: weapon, values: {die: 8, ranged: 1, loading: 1, piercing: 1}, requires: not has.shield}
  heavy_crossbow: {slot: weapon, values: {die: 10, ranged: 1, loading: 1, piercing: 1}, requires: not has.shield}

  leather_armor: {slot: armor, values: {ac: 11 + dex.mod}}
  studded_leather: {slot: armor, values: {ac: 12 + dex.mod}}
  chain_shirt: {slot: armor, values: {ac: "13 + min(2, dex.mod)"}}
  scale_mail: {slot: armor, values: {ac: "14 + min(2, dex.mod)"}}
  breastplate: {slot: armor, values: {ac: "14 + min(2, dex.mod)"}}
  half_plate: {slot: armor, values: {ac: "15 + min(2, dex.mod)"}}
  chain_mail: {slot: armor, values: {ac: 16, heavy: 1}}
  splint: {slot: armor, values: {ac: 17, heavy: 1}}
  plate: {slot: armor, values: {ac: 18, heavy: 1}}
  shield: {slot: shield, modifiers: [{stat: ac, add: 2}]}

# The words that `rules.draft` understands, and then those that an import looks for in a class's page or table.
phrases:
  hit_die: {say: ["d{number} hit die", "hit die d{number}"], sets: {values.hit_die: "{number}"}}
  full_caster: {say: [full caster, full casting], sets: {values.caster: classlevel}}
  half_caster: {say: [half caster, half casting], sets: {values.caster: floor(classlevel / 2)}}
  third_caster: {say: [third caster, one-third caster], sets: {values.caster: floor(classlevel / 3)}}
  no_casting: {say: [no casting, no spells, non-caster], sets: {values.caster: 0}}
  casting_score: {say: ["casts with {stat}", "with {stat}"], sets: {formulas.casting_mod: "{stat}.mod"}}
  saves: {say: ["trained in {stats} saves", "{stats} saves"], sets: {trained.save: "{stats}"}}
  extra_attack:
    say: ["extra attack at level {number}"]
    sets:
      values.attacks: if classlevel >= {number} then 2 else 1
  one_attack: {say: [one attack, no extra attack], sets: {values.attacks: 1}}
  gate:
    say: ["needs {stat} {number} to multiclass"]
    sets: {multiclass: "{stat} >= {number}"}
  gate_of_both:
    say: ["needs {stat} and {stat2} {number} to multiclass"]
    sets: {multiclass: "{stat} >= {number} and {stat2} >= {number}"}
  gate_of_either:
    say: ["needs {stat} or {stat2} {number} to multiclass"]
    sets: {multiclass: "{stat} >= {number} or {stat2} >= {number}"}

  page_hit_die:
    found_in: line
    after: [hit dice, hit die, hit point die, hit point dice]
    say: ["1d{number} {words}", "d{number} {words}"]
    sets: {values.hit_die: "{number}"}
    asks: "What is its hit die? A page says so in a line such as `Hit Dice: 1d10`."
  page_saves:
    found_in: line
    after: [saving throws, saving throw, saving throw proficiencies, saves]
    group: abilities
    say: ["{stat}"]
    adds: {trained.save: "{stat}"}
    asks: "Which saves is it trained in? A page says so in a line such as `Saving Throws: Strength, Wisdom`."
  page_skill_count:
    found_in: line
    after: &skill_labels [skills, skill proficiencies]
    say: ["{words} {number} {words} from the following", "{words} {number} {words} from",
      "{words} any {number} {words}", "{words} {number} skills of your choice", "{words} {number} of your choice",
      "choose {number} of the following", "choose {number} skills", "choose {number}"]
    sets: {skills.count: "{number}"}
  page_skills: {found_in: line, after: *skill_labels, group: skills, say: ["{stat}"], adds: {skills.from: "{stat}"}}
  page_gate:
    <<: &gate
      found_in: text
      after: [ability score minimum, "multiclassing {words}", "multiclass {words}", "{words} multiclassing",
        as a multiclass character]
      group: abilities
    say: ["{stat} score of {words} {number}", "{stat} of {words} {number}", "{stat} {number}", "{number} {stat}",
      "{number} in {stat}"]
    sets: {multiclass: "{stat} >= {number}"}
  page_gate_of_both:
    <<: *gate
    say: ["{stat} and {stat2} {words} {number}", "{number} in {words} {stat} and {stat2}"]
    sets: {multiclass: "{stat} >= {number} and {stat2} >= {number}"}
  page_gate_of_either:
    <<: *gate
    say: ["{stat} or {stat2} {words} {number}", "{number} in {words} {stat} or {stat2}"]
    sets: {multiclass: "{stat} >= {number} or {stat2} >= {number}"}
  page_gate_of_each:
    <<: *gate
    say: ["{stat} {words} {number} and {stat2} {words} {number2}", "{number} {stat} and {number2} {stat2}"]
    sets: {multiclass: "{stat} >= {number} and {stat2} >= {number2}"}
  page_gate_of_one:
    <<: *gate
    say: ["{stat} {words} {number} or {stat2} {words} {number2}", "{number} {stat} or {number2} {stat2}"]
    sets: {multiclass: "{stat} >= {number} or {stat2} >= {number2}"}
  page_casting_score:
    found_in: text
    after: [spellcasting ability, spellcasting modifier, casting ability]
    group: abilities
    say: ["{stat}"]
    sets: {formulas.casting_mod: "{stat}.mod"}
    when: top_slot
    asks: "Which score does it cast with? A page says so under the heading `Spellcasting Ability`."
  page_proficiency:
    found_in: column
    say: [proficiency bonus, proficiency, prof bonus, prof. bonus, prof, prof., pb]
    stats: [proficiency]
  page_slots:
    found_in: column
    say: ["{number}", "{number} level", "{number} level {words} slots", "level {number} {words} slots",
      "{words} slots {words} {number}", "{words} spell level {number}"]
    stats: [slots_1, slots_2, slots_3, slots_4, slots_5, slots_6, slots_7, slots_8, slots_9]
    tries: [full_caster, half_caster, third_caster, no_casting]
    asks: What kind of caster is it?
    adds:
      modifiers:
        stat: top_slot
        set: >-
          max(slots_1 > 0, 2 * (slots_2 > 0), 3 * (slots_3 > 0), 4 * (slots_4 > 0), 5 * (slots_5 > 0),
          6 * (slots_6 > 0), 7 * (slots_7 > 0), 8 * (slots_8 > 0), 9 * (slots_9 > 0))
        when: classes == 1
  page_extra_attack:
    found_in: feature
    say: [extra attack, extra attack improvement]
    abilities: [extra_attack]
    sets: {values.attacks: "1 + reached(classlevel, {levels})"}
    when: attacks > 1
    asks: Does it attack twice? Its table lists no Extra Attack.
  page_unarmored_defense_with_no_shield:
    <<: &unarmored
      found_in: feature
      after: [unarmored defense, unarmoured defence, unarmored defence]
      group: abilities
      abilities: [unarmored_defense]
    say: ["wielding a shield, {words} 10 + your dexterity modifier + your {stat} modifier"]
    sets: {values.unarmored_bonus: "if gear.shield then 0 else {stat}.mod"}
  page_unarmored_defense:
    <<: *unarmored
    say: ["10 + your dexterity modifier + your {stat} modifier", "10 + dexterity modifier + {stat} modifier"]
    sets: {values.unarmored_bonus: "{stat}.mod"}

goals:
  nobody_is_paper:
    description: The frailest class has at least half the hit points of the toughest.
    require: lowest(hp) >= 0.5 * highest(hp)
  wizards_are_frail:
    description: A wizard never has more hit points than a cleric.
    builds: [wizard]
    require: hp <= of('cleric', hp)
  weapons_beat_cantrips:
    description: Up to level 10, a class that lives by its weapon outdoes the wizard's cantrip.
    builds: [barbarian, fighter, monk, paladin, ranger, rogue]
    levels: 1-10
    require: dpr > of('wizard', dpr)
  nobody_runs_away_with_it:
    description: No class deals much more than twice the middle damage, turn after turn.
    require: highest(dpr) <= 2.25 * median(dpr)

locales:
  en:
    stats/group/abilities: Ability scores
    stats/group/benchmarks: Against a typical monster
    stats/group/counters: Class counters
    stats/group/saves: Saving throws
