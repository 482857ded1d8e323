"""The two calls that import a designer's tables: one shows what would happen, and one does it."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias, TypedDict, Unpack

import pandas as pd

from rpglab.arguments import as_list, require_flag
from rpglab.engine import Ruleset, load
from rpglab.errors import RulesetError, RulesetWarning, listed, suggest
from rpglab.exchange.spreadsheets.kinds import KINDS
from rpglab.exchange.spreadsheets.options import ColumnName, ImportOptions
from rpglab.exchange.spreadsheets.running import ImportOutcome, run_import
from rpglab.exchange.spreadsheets.telling import preview_frame, summary, warning_text
from rpglab.schema.readers.files import file_path
from rpglab.schema.readers.layers import RulesetSource
from rpglab.text import printable

Files: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
ColumnNames: TypeAlias = ColumnName | Iterable[ColumnName] | None


class ImportKeywords(TypedDict, total=False):
    """The keywords that `import_table` and `preview_import` share."""

    into: Ruleset | RulesetSource | None
    kind: str | None
    name: str | None
    sheet: str | None
    encoding: str | None
    key: ColumnNames
    columns: ColumnNames
    skip: ColumnNames
    rename: Mapping[Any, str] | None
    skip_rows: int | str | Iterable[int | str] | None
    layout: str | None
    growth: bool


def work_out(file: Files, **keywords: Unpack[ImportKeywords]) -> ImportOutcome:
    """An import with its problems in the outcome, and with nothing said."""
    known = list(ImportKeywords.__annotations__)
    for keyword in keywords:
        if keyword not in known:
            raise RulesetError(f"An import has no option `{keyword}`.{suggest(keyword, known)}")
    options = ImportOptions.checked(dict.fromkeys(known) | dict(keywords), KINDS)
    paths = list(dict.fromkeys(file_path(each, "classes.xlsx") for each in as_list(file)))
    if not paths:
        raise RulesetError("The list of files is empty. Name at least one.")
    into = keywords.get("into")
    base = into if into is None or isinstance(into, Ruleset) else load(into)
    return run_import(paths, base, options)


def _tell(text: str) -> None:
    """A script's output may be another program's input, whereas a notebook shows the error stream in red."""
    if text:
        print(printable(text), file=sys.stdout if "ipykernel" in sys.modules else sys.stderr)


def import_table(
    file: Files,
    *,
    into: Ruleset | RulesetSource | None = None,
    kind: str | None = None,
    name: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    key: ColumnNames = None,
    columns: ColumnNames = None,
    skip: ColumnNames = None,
    rename: Mapping[Any, str] | None = None,
    skip_rows: int | str | Iterable[int | str] | None = None,
    layout: str | None = None,
    growth: bool = False,
    quiet: bool = False,
) -> Ruleset:
    """Makes a ruleset from a designer's tables, or adds them to one.

    It prints what each table was taken for, which `preview_import` shows in full. What is assumed or left out comes
    as a `RulesetWarning`. A file that `into` has had before is synced: the rules follow it, and keep what was written
    by hand. No file is written. See docs/spreadsheets.md.

    Args:
        file: A CSV file, an .xlsx or .ods workbook, a Markdown page, or a list of them.
        into: The ruleset to add the tables to, or anything that `load` takes. By default a new one is made.
        kind: "class_table", "class_list", "enemies", "deck", "items", "moves", "experience" or "roster". It is
            needed only if the headings do not show it.
        name: The class of a table that has no `class` column, the id of a table of enemies, or the stat in a wide
            table. By default the sheet or the file gives it, and a lone table of enemies is `enemies`.
        sheet: The one sheet of a workbook to read. By default all visible sheets are read.
        encoding: That of a text file, such as "cp1252". By default it is UTF-8, or else is guessed with a warning.
        key: The column that names the rows, and any more that tell apart rows of one name. Here and below,
            a column is a heading or a number from 1.
        columns: The only columns to read, beside those that the table cannot do without.
        skip: Columns to leave out.
        rename: New headings for columns, as in `{"Might": "Attack"}`.
        skip_rows: Rows to leave out, each by its number in the file, a range such as "40-45", or one of its cells.
        layout: "long" for rows such as `id, stat, value`, or "wide" for a column for each class.
        growth: Whether a list of classes or a roster holds growth rates, which are percentages.
        quiet: Whether to print nothing.

    Returns:
        A new ruleset, which holds the numbers themselves. `into` stays as it is. Keep the result with `save`.

    Raises:
        Error: A file cannot be read, its headings do not show its kind, or cells that are used are faulty. The
            message lists each kind of fault with its rows.

    Example:
        >>> import rpglab
        >>> from pathlib import Path
        >>> _ = Path("monk.csv").write_text("Level,Hit Points\\n1,8\\n2,13\\n")
        >>> rules = rpglab.import_table("monk.csv", quiet=True)
        >>> rules.build("monk 2").value("hit_points")
        13
    """
    require_flag("quiet", quiet)
    outcome = work_out(
        file,
        into=into,
        kind=kind,
        name=name,
        sheet=sheet,
        encoding=encoding,
        key=key,
        columns=columns,
        skip=skip,
        rename=rename,
        skip_rows=skip_rows,
        layout=layout,
        growth=growth,
    )
    if outcome.rules is None:
        raise RulesetError(listed(outcome.problems))
    if not quiet:
        _tell(summary(outcome))
    if text := warning_text(outcome):
        warnings.warn(text, RulesetWarning, stacklevel=2)
    if not quiet:
        _tell("\n".join(outcome.closing_notes))
    return outcome.rules


def preview_import(file: Files, **options: Unpack[ImportKeywords]) -> pd.DataFrame:
    """Shows what `import_table` would do with each column, and changes nothing.

    Args:
        file: A CSV file, an .xlsx or .ods workbook, a Markdown page, or a list of them.
        **options: Those of `import_table`, such as `into`, `kind`, `skip` and `rename`.

    Returns:
        A row for each column: its `table`, the table's `kind`, its `number`, its heading as `column`, its
        `first_cell`, whether it is `used`, and what it `becomes` or why it is left out. A note under the rows says
        what would change, or what would stop the import. `attrs["problems"]` lists the latter.

    Raises:
        Error: A file cannot be read, or an option names a column or a row that is not there.

    Example:
        >>> import rpglab
        >>> from pathlib import Path
        >>> _ = Path("shop.csv").write_text("Name,Price,Maker\\nSword,100,Ann\\n")
        >>> rpglab.preview_import("shop.csv")["becomes"].tolist()
        ['the item', "the item's price", 'left out: it holds words']
    """
    return preview_frame(work_out(file, **options))
