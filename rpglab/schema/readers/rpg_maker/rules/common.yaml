# What holds in both MV and MZ. A project's own data is laid over this.
description: An RPG Maker project, by the engine's own rules and without its plugins and events.

settings:
  judged_by: [mhp, atk, def, mat, mdf, agi]

knobs:
  tp_in_a_fight:
    name: TP to spend in a fight
    description: Fights do not follow how TP is gained. Everyone has this much at the start, and gains none.
    value: 0
    min: 0
    max: 100
    step: 5

stats:
  # The engine rounds these eight after all that changes them. So classes, enemies, gear and traits all go to the
  # hidden stats below, and each of these only rounds and bounds its own.
  mhp: {name: Max HP, group: parameters, formula: "parameter(mhp_raw, mhp_buffs)", binds: health}
  mmp: {name: Max MP, group: parameters, formula: "parameter(mmp_raw, mmp_buffs)", pool: true}
  atk: {name: Attack, group: parameters, formula: "parameter(atk_raw, atk_buffs)"}
  def: {name: Defense, group: parameters, formula: "parameter(def_raw, def_buffs)"}
  mat: {name: M.Attack, group: parameters, formula: "parameter(mat_raw, mat_buffs)"}
  mdf: {name: M.Defense, group: parameters, formula: "parameter(mdf_raw, mdf_buffs)"}
  agi: {name: Agility, group: parameters, formula: "parameter(agi_raw, agi_buffs)"}
  luk: {name: Luck, group: parameters, formula: "parameter(luk_raw, luk_buffs)"}

  hit: {name: Hit rate, group: rates}
  eva: {name: Evasion rate, group: rates}
  cri: {name: Critical rate, group: rates}
  cev: {name: Critical evasion, group: rates, hide_zero: true}
  mev: {name: Magic evasion, group: rates, hide_zero: true}
  mrf: {name: Magic reflection, hidden: true}
  cnt: {name: Counterattack, hidden: true}
  hrg: {name: HP regeneration, hidden: true}
  mrg: {name: MP regeneration, hidden: true}
  trg: {name: TP regeneration, hidden: true}

  tgr: {name: Target rate, default: 1, hidden: true, better: neither}
  grd: {name: Guard effect, default: 1, hidden: true}
  rec: {name: Recovery effect, default: 1, hidden: true}
  pha: {name: Pharmacology, default: 1, hidden: true}
  mcr: {name: MP cost rate, default: 1, hidden: true, better: lower}
  tcr: {name: TP charge rate, default: 1, hidden: true}
  pdr: {name: Physical damage taken, default: 1, hidden: true, better: lower}
  mdr: {name: Magical damage taken, default: 1, hidden: true, better: lower}
  fdr: {name: Floor damage taken, default: 1, hidden: true, better: lower}
  exr: {name: Experience rate, default: 1, hidden: true}

  mhp_raw: {hidden: true}
  mmp_raw: {hidden: true}
  atk_raw: {hidden: true}
  def_raw: {hidden: true}
  mat_raw: {hidden: true}
  mdf_raw: {hidden: true}
  agi_raw: {hidden: true}
  luk_raw: {hidden: true}
  mhp_buffs: {hidden: true}
  mmp_buffs: {hidden: true}
  atk_buffs: {hidden: true}
  def_buffs: {hidden: true}
  mat_buffs: {hidden: true}
  mdf_buffs: {hidden: true}
  agi_buffs: {hidden: true}
  luk_buffs: {hidden: true}

  tp: {name: TP, formula: tp_in_a_fight, pool: true, recharge: short rest, hidden: true}
  is_actor: {name: Is an actor, formula: classes > 0, hidden: true, better: neither}
  top_level: {name: Top level, formula: level, hidden: true}
  actor_level: {name: Level reached, formula: "min(level, top_level)", hidden: true}
  attack_times: {name: Extra attacks, min: 0, hidden: true}
  attack_element_rate: {name: Rate of the attack's element, default: 1, hidden: true}
  weapons_held: {name: Weapons held, hidden: true, better: neither}
  dual_wield: {name: Dual wield, hidden: true}
  guards: {name: Guards, hidden: true}
  guard_rate: {name: Damage that passes the guard, formula: "guards ? 1 / (2 * grd) : 1", hidden: true, better: lower}

functions:
  parameter:
    description: A buff is worth a quarter, and two are the most that count.
    of: [raw, buffs]
    formula: round(raw * (1 + 0.25 * clamp(buffs, -2, 2)))
  experience_for:
    of: [reached, basis, extra, acceleration_a, acceleration_b]
    formula: >-
      round(basis * (reached - 1) ^ (0.9 + acceleration_a / 250) * reached * (reached + 1)
      / (6 + reached ^ 2 / 50 / acceleration_b) + (reached - 1) * extra)
  lands:
    description: The chance that a skill neither misses nor is evaded.
    of: [success, evasion]
    formula: clamp(success, 0, 1) * (1 - clamp(evasion, 0, 1))
  luck_rate:
    description: What the two fighters' luck does to the chance of a state.
    of: [mine, theirs]
    formula: max(1 + (mine - theirs) / 1000, 0)
  scatter:
    description: What variance adds to an amount, or takes from it.
    of: [amount, variance]
    formula: let amp = floor(amount * variance / 100) in rand(0, amp) + rand(0, amp) - amp
  strike:
    description: The damage of one hit. A critical hit triples it.
    of: [base, rate, landing, critical, variance]
    formula: >-
      let amount = max(base, 0) * rate in
      if chance(100 * landing)
      then (if chance(100 * critical)
      then round(3 * amount) + scatter(3 * amount, variance)
      else round(amount) + scatter(amount, variance))
      else 0
  recovery:
    description: The healing of one hit. The engine counts it as damage below 0, and so rounds a half down.
    of: [base, rate, landing, critical, variance]
    formula: >-
      let amount = max(base, 0) * rate in
      if chance(100 * landing)
      then (if chance(100 * critical)
      then ceil(3 * amount - 0.5) + scatter(3 * amount, variance)
      else ceil(amount - 0.5) + scatter(amount, variance))
      else 0

combat:
  damage: 0
  initiative: agi + rand(0, floor(5 + agi / 4) - 1)
  initiative_each_round: true
  experience: each
