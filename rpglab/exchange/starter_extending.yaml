# yaml-language-server: $schema=ruleset.schema.json
# The line above lets an editor complete and check this file. After a change, try:
#   rpglab diff $old $file
#   rpglab check $file
format: 1
name: $name

# All of that ruleset holds here. Below, write only what is new or different; `null` deletes an entry.
extends: $base

# For example, without the # signs:
$example

# What must stay true as the numbers change: for each default build, at every level.
goals:
  nobody_falls_behind:
    description: Nobody has less than the least that anyone had before these changes.
    require: $goal
