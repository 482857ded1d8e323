format: 1
name: Trait deck
description: >-
  No classes and no levels: a character is an average person plus trait cards, and a rating is a pool of d6.
  The costs, budgets, weights and difficulties are ours, as are most of the cards and actions. So are these house
  rules: dice are summed against a difficulty, what a half step does, Strong and Very strong exclude each other,
  nobody starts with more than two flaws, and three wounds fell a character.

settings:
  max_level: 1
  budget: standard
  max_flaws: 2   # With no limit, a specialist's flaws pay for all its cards on any budget.

knobs:
  half_step:
    description: What the + in 2d6+ does.
    value: extra_die
    choices: [extra_die, d3, pip, reroll]
  setting:
    description: The age of the world. It decides which weapon a Shooter starts with.
    value: medieval
    choices: [medieval, frontier, modern]
  wounds_to_fall:
    description: How many wounds put a character out of a fight.
    value: 3
    min: 1
    max: 10
    step: 1

budgets: {survival: 4, standard: 12, epic: 20}

stats:
  strength: {default: 2, group: attributes}
  agility: {default: 2, group: attributes}
  endurance: {default: 2, group: attributes}
  will: {default: 2, group: attributes}
  intellect: {default: 2, group: attributes}
  focus: {default: 2, group: attributes, description: "The mind's agility: reaction, initiative and attention."}

# An estate is shared by the whole party, and moves the average.
estates:
  mercenaries:
    description: Hardened by years of campaigning.
    stats: {strength: 2.5, endurance: 2.5}
  scholars:
    description: Raised among books.
    stats: {intellect: 3, strength: 1.5}
  vampires:
    description: Stronger and quicker than the living, and ruled by thirst.
    stats: {strength: 3, agility: 3, will: 1.5}

checks:
  test:
    groups: [attributes]
    ceiling: 4.5
    inputs: {difficulty: 7}
    rolls:  # a rating between two half steps rolls as the lower
      dice: floor(max(rating, 0))
      half: rating > 0 and rating - dice >= 0.5
    # To read the highest die:  (dice)d6kh1 + half
    # To count successes:       (dice)d6cs>=4 + (half)d6cs>=6
    roll: >-
      if not half then (dice)d6
      else if dice == 0 and (half_step == 'extra_die' or half_step == 'reroll') then 2d6kl1
      else ((dice)d6+)
    outcomes:
      success: rating > 0 and roll >= difficulty
    otherwise: failure

tables:
  difficulties:
    description: The difficulties met in play. Cards are priced against these.
    columns: [task, difficulty]
    rows:
      - [easy, 5]
      - [routine, 7]
      - [tricky, 9]
      - [hard, 12]
      - [heroic, 15]

# A weight is how often the action comes up. Each attribute's actions weigh 5 in all.
actions:
  melee: {base: strength, weight: 3}
  climbing: {base: strength, weight: 2}
  shooting: {base: agility, weight: 3, needs_item: true}
  stealth: {base: agility, weight: 2}
  marching: {base: endurance, weight: 2}
  recovery: {base: endurance, weight: 2}
  swimming: {base: endurance, weight: 1}
  courage: {base: will, weight: 3}
  intimidation: {base: will, weight: 2}
  first_aid: {base: intellect, weight: 2}
  lore: {base: intellect, weight: 2}
  repair: {base: intellect, weight: 1}
  initiative: {base: focus, weight: 2}
  noticing: {base: focus, weight: 2}
  tracking: {base: focus, weight: 1}

# Ordinary items give no bonus.
items:
  bow: {enables: shooting}
  rifle: {enables: shooting}
  automatic_weapon: {enables: shooting}

traits:
  # Attributes: half a step in everything that rests on one.
  strong: {cost: 5, modifiers: {stat: strength, add: 0.5}}
  very_strong: {cost: 10, modifiers: {stat: strength, add: 1}, excludes: strong}
  agile: {cost: 5, modifiers: {stat: agility, add: 0.5}}
  hardy: {cost: 5, modifiers: {stat: endurance, add: 0.5}}
  resolute: {cost: 5, modifiers: {stat: will, add: 0.5}}
  clever: {cost: 5, modifiers: {stat: intellect, add: 0.5}}
  genius: {cost: 10, modifiers: {stat: intellect, add: 1}, excludes: clever}
  alert: {cost: 5, modifiers: {stat: focus, add: 0.5}}

  # Peoples trade one attribute for another.
  elf:
    cost: 0
    modifiers: [{stat: agility, add: 0.5}, {stat: strength, add: -0.5}]
    excludes: [dwarf, orc]
  dwarf:
    cost: 3
    modifiers: [{stat: endurance, add: 0.5}, {stat: agility, add: -0.5}]
    excludes: orc
  orc:
    cost: 1
    modifiers: [{stat: strength, add: 0.5}, {stat: intellect, add: -0.5}]

  # Flaws pay for other cards.
  weak: {cost: -3, modifiers: {stat: strength, add: -0.5}, excludes: [strong, very_strong]}
  clumsy: {cost: -2, modifiers: {stat: agility, add: -0.5}, excludes: agile}
  sickly: {cost: -4, modifiers: {stat: endurance, add: -0.5}, excludes: hardy}
  timid: {cost: -4, modifiers: {stat: will, add: -0.5}, excludes: resolute}
  slow_witted: {cost: -3, modifiers: {stat: intellect, add: -0.5}, excludes: [clever, genius]}
  absent_minded: {cost: -4, modifiers: {stat: focus, add: -0.5}, excludes: alert}
  short_sighted:
    cost: -2
    modifiers: [{stat: shooting, add: -0.5}, {stat: noticing, add: -0.5}]
  lame:
    cost: -2
    modifiers: [{stat: marching, add: -0.5}, {stat: climbing, add: -0.5}]

  # Skills: half a step in one action.
  # A way to shoot at all measures at about 11 points, but only the first one does, so each costs less.
  shooter:
    cost: 6
    modifiers: {stat: shooting, add: 0.5}
    gear:
      - {name: bow, when: "setting == 'medieval'"}
      - {name: rifle, when: "setting == 'frontier'"}
      - {name: automatic_weapon, when: "setting == 'modern'"}
  fighter: {cost: 3, modifiers: {stat: melee, add: 0.5}}
  climber: {cost: 3, modifiers: {stat: climbing, add: 0.5}}
  sneak: {cost: 2, modifiers: {stat: stealth, add: 0.5}}
  wanderer: {cost: 2, modifiers: {stat: marching, add: 0.5}}
  survivor: {cost: 2, modifiers: {stat: recovery, add: 0.5}}
  swimmer: {cost: 1, modifiers: {stat: swimming, add: 0.5}}
  brave: {cost: 3, modifiers: {stat: courage, add: 0.5}}
  menacing: {cost: 2, modifiers: {stat: intimidation, add: 0.5}}
  medic: {cost: 3, modifiers: {stat: first_aid, add: 0.5}}
  well_read: {cost: 2, modifiers: {stat: lore, add: 0.5}}
  mechanic: {cost: 1, modifiers: {stat: repair, add: 0.5}}
  quick: {cost: 2, modifiers: {stat: initiative, add: 0.5}}
  lookout: {cost: 2, modifiers: {stat: noticing, add: 0.5}}
  tracker: {cost: 1, modifiers: {stat: tracking, add: 0.5}}
  experienced:
    description: Half a step in one action, named when the card is taken, as in experienced:shooting.
    cost: 3
    modifiers: {stat: chosen, add: 0.5}

  # Items with a bonus to an attribute work for anyone.
  good_bow: {cost: 6, modifiers: {stat: shooting, add: 0.5}, enables: shooting}
  good_sword: {cost: 3, modifiers: {stat: melee, add: 0.5}}
  soft_boots: {cost: 2, modifiers: {stat: stealth, add: 0.5}}
  spyglass: {cost: 2, modifiers: {stat: noticing, add: 0.5}}

  # Items with a bonus to a skill do nothing without it.
  first_aid_kit: {cost: 1, modifiers: {stat: first_aid, add: 0.5, when: has.medic}}
  climbing_gear: {cost: 1, modifiers: {stat: climbing, add: 0.5, when: has.climber}}
  toolbox: {cost: 1, modifiers: {stat: repair, add: 0.5, when: has.mechanic}}
  hound: {cost: 1, modifiers: {stat: tracking, add: 0.5, when: has.tracker}}

# Conditions are temporary, and count each time that they are held: two wounds are -1.
conditions:
  blessed: {modifiers: {stat: all_actions, add: 0.5}}
  wound: {modifiers: {stat: all_actions, add: -0.5}}
  terrain: {name: Bad terrain, modifiers: {stat: shooting, add: -0.5}}
  range: {name: Long range, modifiers: {stat: shooting, add: -0.5}}
  poor_sight: {modifiers: {stat: shooting, add: -0.5}}

combat:
  description: "House rule: both roll melee, the lower total takes a wound, and a tie does nothing."
  contest: melee
  condition: wound
  health: wounds_to_fall
  party: [brawler, archer, healer]

enemies:
  ruffian: {description: An average person with a grudge.}
  soldier: {traits: [strong, fighter]}
  ogre: {stats: {strength: 4}}

encounters:
  tavern_brawl: {enemies: {ruffian: 3}}
  angry_mob: {enemies: {ruffian: 6}}
  patrol: {enemies: {soldier: 2}}
  ogre_den: {enemies: {ogre: 1}}

goals:
  every_action_has_a_specialist:
    description: The standard budget buys 3d6+ in any one action.
    hands: {budgets: standard}
    require: rating >= 3.5
  specialists_are_alike:
    description: On an epic budget, no specialist is more than a die behind another.
    hands: {budgets: epic}
    require: highest(rating) - lowest(rating) <= 1
  survival_is_harsh:
    description: On a survival budget, the average specialist stays under four dice.
    hands: {budgets: survival}
    require: average(rating) < 4
  nobody_is_helpless:
    description: Every sample character has at least a die in each of the six attributes.
    require: min(strength, agility, endurance, will, intellect, focus) >= 1

builds:
  commoner:
    description: The average person.
  archer:
    traits: [elf, agile, good_bow, "experienced:shooting", lame]
  brawler:
    traits: [orc, strong, fighter, good_sword, menacing, short_sighted]
  healer:
    traits: [clever, medic, first_aid_kit, well_read, brave, weak]
  scout:
    traits: [alert, sneak, tracker, hound, shooter, timid]
  castaway:
    budget: survival
    traits: [swimmer, survivor, brave, clumsy]
  champion:
    budget: epic
    traits: [very_strong, fighter, good_sword, brave, hardy, absent_minded]
