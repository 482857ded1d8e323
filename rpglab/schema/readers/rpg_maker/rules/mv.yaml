# MV's bounds on the eight parameters.
stats:
  mhp: {min: 1, max: "is_actor ? 9999 : 999999"}
  mmp: {min: 0, max: 9999}
  atk: {min: 1, max: 999}
  def: {min: 1, max: 999}
  mat: {min: 1, max: 999}
  mdf: {min: 1, max: 999}
  agi: {min: 1, max: 999}
  luk: {min: 1, max: 999}
