# yaml-language-server: $schema=ruleset.schema.json
# The line above lets an editor complete and check this file. Change anything below, then try:
#   rpglab table $file
#   rpglab check $file
format: 1
name: $name

settings:
  max_level: 10

# Named constants. Each is a slider in the editor.
knobs:
  hp_per_vitality: {value: 3, min: 1, max: 6, step: 1}

# A lone number is a default. Text is a formula, which may read stats, knobs, `level` and `class.<value>`.
stats:
  vitality: 5
  might: 5
  hp:
    name: Hit points
    formula: class.toughness + vitality * hp_per_vitality
    binds: health
  damage: 1d6 + might   # dice make it a roll; tables and plots show its mean

class_rules:
  # What a class has unless it says otherwise. `classlevel` is the level in that class.
  values:
    toughness: 3 * classlevel
  # This allows builds such as "warrior 3 / mage 2". Remove it for one class each.
  multi:
    max_classes: 2

classes:
  warrior:
    values:
      toughness: 5 * classlevel
    stats:
      might: 5 + level
  rogue:
    modifiers:
      - {stat: damage, add: 2 * floor(classlevel / 2)}
  mage:
    values:
      toughness: 2 * classlevel
    modifiers:
      # Between braces, a formula with a comma needs quotes.
      - {stat: damage, add: "max(0, 2 * classlevel - 5)"}

# What must stay true as the numbers change: for each class alone, at every level.
goals:
  nobody_is_paper:
    description: The frailest class has at least half the hit points of the toughest.
    require: lowest(hp) >= 0.5 * highest(hp)
