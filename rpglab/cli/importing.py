"""`rpglab import`: where it writes, and how it shows a preview."""

from __future__ import annotations

from pathlib import Path

from rpglab.cli.terminal import note, say
from rpglab.engine import Ruleset, compiled_of
from rpglab.errors import Error
from rpglab.exchange.spreadsheets.importing import ImportKeywords, import_table, work_out
from rpglab.exchange.spreadsheets.telling import heading_line, preview_rows, verdict_lines
from rpglab.schema.readers.files import file_path
from rpglab.schema.readers.layers import shipped
from rpglab.schema.readers.sources import shell_word
from rpglab.text import aligned_rows, titled

_LONGEST_CELL = 24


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


def new_headings(typed: list[str]) -> dict[str, str]:
    """Those that `--rename OLD=NEW` gives."""
    for text in typed:
        if not all(part.strip() for part in text.rpartition("=")):
            raise Error(f"`--rename` takes the old heading and the new, as in `Might=Attack`, not `{text}`.")
    return {old: new for old, _, new in (text.rpartition("=") for text in typed)}


def import_and_save(files: list[str], keywords: ImportKeywords, output: str | None, *, force: bool) -> None:
    base = keywords["into"]
    path = destination(files[0], output, base if isinstance(base, Ruleset) else None, force=force)
    rules = import_table(files, **keywords)
    if base is None and output:
        rules = rules.edit({"name": titled(path.stem.replace("-", " "))})
    note(f"Wrote {rules.save(path, overwrite=force)}.")


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_CELL else f"{text[: _LONGEST_CELL - 1]}…"


def show_preview(files: list[str], keywords: ImportKeywords) -> None:
    outcome = work_out(files, **keywords)
    lines = []
    for found, mapped in outcome.tables:
        rows = [
            ("", str(number or ""), heading, _shortened(cell), becomes)
            for number, heading, cell, _, becomes in preview_rows(found, mapped)
        ]
        lines += [
            heading_line(found, mapped),
            *aligned_rows([("", "", "Column", "First cell", "Becomes"), *rows]),
            "",
        ]
    say("\n".join([*lines, *verdict_lines(outcome), "Nothing was written."]))
