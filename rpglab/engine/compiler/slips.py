"""What loads, but probably does not mean what it says."""

from __future__ import annotations

from difflib import get_close_matches

from rpglab.engine.compiler.context import Compiler
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.errors import suggest
from rpglab.text import fold


def _warn_of_class_values(compiled: CompiledRules) -> None:
    read = {name.id for site in compiled.sites for name in site.formula.names}
    wanted = [name for name in compiled.class_values if f"class.{name}" in read or f"own.{name}" in read]
    for name, sites in compiled.class_values.items():
        if name not in wanted:
            site = next(iter(sites.values()))
            close = suggest(name, wanted)
            fix = close if "Did you" in close else f" Read it in a stat as `class.{name}`, or remove it."
            message = f"Nothing reads the class value `{site.path[-1]}`.{fix}"
            compiled.warn_once(("unread", name), compiled.document.located(site.path, message))


def _warn_of_lists(compiled: CompiledRules) -> None:
    """A list with nothing on it may be a draft. One that is nearly another's name is probably a slip."""
    known = {fold(name) for ability in compiled.rules.abilities.values() for name in ability.lists}
    for owner, entry in compiled.rules.classes.items():
        for name in (*entry.lists, *(name for picks in entry.learning.picks or () for name in picks.lists)):
            if fold(name) not in known and (close := get_close_matches(fold(name), known, 1, 0.75)):
                message = f"No ability is on the list `{name}`. Did you mean `{close[0]}`?"
                compiled.warn_once(("list", name), compiled.document.located(("classes", owner), message))


def _warn_of_training(compiler: Compiler) -> None:
    compiled, read = compiler.compiled, set[str]()
    for site in compiled.sites:
        for name in site.formula.names:
            if name.id.startswith("trained."):
                read.add(name.id.partition(".")[2].replace(".", "_"))
            elif name.id == "trained" and site.feeds:
                rolled = (stat for stat, check in compiled.check_of.items() if site.feeds == ("check", check))
                read |= set(map(fold, (site.feeds[-1], *rolled, *compiled.rules.actions)))
    for stat, (tags, path) in compiler.trained_stats.items():
        if read and read.isdisjoint(tags):
            message = (
                f"This trains `{stat}`, and nothing reads that. Use `trained` in a stat called "
                f"`{stat}` or `{path[-1]}_{stat}`, or `trained.{stat}` anywhere."
            )
            compiled.warn_once(("untrained", stat), compiled.document.located(path, message))


def warn_of_slips(compiler: Compiler) -> None:
    _warn_of_class_values(compiler.compiled)
    _warn_of_lists(compiler.compiled)
    _warn_of_training(compiler)
