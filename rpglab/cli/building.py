"""Builds from the words of a command, refused in the command line's terms."""

from __future__ import annotations

import shlex
from typing import Any

from rpglab.engine import Build, Ruleset, compiled_of, mending_scores, state_of
from rpglab.errors import BuildError, listed


def _scores(rules: Ruleset, options: list[str]) -> dict[str, str]:
    """The `--stat` options, by the id of each stat."""
    stat_index = compiled_of(rules).names.index["stats"]
    scores = {}
    for typed in options:
        name, _, value = typed.partition("=")
        if not value.strip():
            raise BuildError(f"`--stat` takes a name and a value, as in `--stat con=14`, not `{typed}`.")
        stat = stat_index.find(name.strip())
        if stat in scores:
            raise BuildError(f"`--stat` gives `{stat}` twice. Keep one.")
        scores[stat] = value.strip()
    return scores


def _require_legal(build: Build) -> Build:
    """Gives the build back, or refuses it with the options that would mend it."""
    if not build.problems:
        return build
    fix = ""
    state = state_of(build)
    if scores := mending_scores(state.compiled, state.resolved, state.problems):
        options = (word for stat, score in scores.items() for word in ("--stat", f"{stat}={score}"))
        fix = f"\nTo pass, use {shlex.join(options)}"
    raise BuildError(listed(build.problems) + fix)


def make_builds(rules: Ruleset, paths: list[str], stats: list[str], *, sample: bool) -> list[Build]:
    """A build for each path, or the default builds if there is none."""
    choices: dict[str, Any] = {"stats": _scores(rules, stats)} if stats else {}
    if not paths:
        return rules.default_builds(**choices)
    if sample:
        choices["sample"] = True
    return [_require_legal(rules.build(path, check=False, **choices)) for path in paths]
