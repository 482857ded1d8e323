"""Builds from the words of a command, refused in the command line's terms."""

from __future__ import annotations

import shlex
from ast import literal_eval
from typing import Any

from rpglab.engine.build import Build
from rpglab.engine.character.legality import mending_scores
from rpglab.engine.ruleset import Ruleset
from rpglab.errors import BuildError, listed


def _scores(rules: Ruleset, options: list[str]) -> dict[str, str]:
    scores = {}
    for typed in options:
        name, _, value = typed.partition("=")
        if not value.strip():
            raise BuildError(f"`--stat` takes a name and a value, as in `--stat con=14`, not `{typed}`.")
        if (stat := rules._compiled.index["stats"].find(name.strip())) in scores:
            raise BuildError(f"`--stat` gives `{stat}` twice. Keep one.")
        scores[stat] = value.strip()
    return scores


def _legal(build: Build) -> Build:
    if not build.problems:
        return build
    fix = ""
    if keyword := mending_scores(build._compiled, build._resolved, build._broken):
        scores = literal_eval(keyword.removeprefix("stats="))
        options = (word for stat, score in scores.items() for word in ("--stat", f"{stat}={score}"))
        fix = f"\nTo pass, use {shlex.join(options)}"
    raise BuildError(listed(build.problems) + fix)


def built(rules: Ruleset, paths: list[str], stats: list[str], *, sample: bool) -> list[Build]:
    choices: dict[str, Any] = {"stats": _scores(rules, stats)} if stats else {}
    if not paths:
        return rules.default_builds(**choices)
    return [
        _legal(rules.build(path, check=False, **choices | ({"sample": True} if sample else {})))
        for path in paths
    ]
