# MZ's bounds on the eight parameters. It has no upper ones.
stats:
  mhp: {min: 1}
  mmp: {min: 0}
  atk: {min: 0}
  def: {min: 0}
  mat: {min: 0}
  mdf: {min: 0}
  agi: {min: 0}
  luk: {min: 0}
