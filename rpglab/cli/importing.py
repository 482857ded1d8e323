"""Where `rpglab import` writes, and what it says of the rules that it replaced."""

from __future__ import annotations

from pathlib import Path

from rpglab.analysis.changes.rule_changes import rule_changes
from rpglab.engine import Ruleset, compiled_of
from rpglab.errors import Error
from rpglab.exchange.starter import is_example
from rpglab.schema.readers.files import file_path
from rpglab.schema.readers.layers import shipped
from rpglab.schema.readers.sources import shell_word
from rpglab.text import counted

_MOST_LISTED = 8


def own_file(rules: Ruleset | None) -> Path | None:
    """The file that a ruleset came from, if it is the user's to change."""
    path = compiled_of(rules).document.own.path if rules else None
    return path if path and path.is_file() and shipped("rulesets") not in path.parents else None


def destination(first_file: str, output: str | None, base: Ruleset | None, *, force: bool) -> Path:
    """The file to write: `output`, or else that of the base ruleset, or else one named after the first table."""
    own = own_file(base)
    if own and output is None:
        return own
    path = file_path(output or f"{file_path(first_file, 'classes.csv').stem}.yaml", "my-game.yaml")
    if path.exists() and path != own and not force:
        raise Error(
            f"{path} is there already. Add to it with `--into {shell_word(output or path.name)}`, "
            "name another file with `-o`, or replace all of it with `--force`."
        )
    return path


def replacement_lines(old: Ruleset, new: Ruleset) -> list[str]:
    """A line for each rule that was there and is now different. The example game's going is told elsewhere."""
    changes = [change for change in rule_changes(old, new) if change.before is not None]
    if is_example(old) and new.classes != old.classes:
        changes = [change for change in changes if change.path.startswith("tables.")]
    lines = [
        f"  {path}: " + (f"removed (was {before})" if after is None else f"{before} → {after}")
        for path, before, after in changes[:_MOST_LISTED]
    ]
    if len(changes) > len(lines):
        lines.append(f"  and {len(changes) - len(lines):,} more")
    return [f"This replaced {counted(len(changes), 'value')}:", *lines] if changes else []
