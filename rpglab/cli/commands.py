"""The commands and their options. Each imports what it needs, so that `--help` does not wait for it."""

from __future__ import annotations

import re
from enum import StrEnum
from typing import Annotated

import typer

from rpglab.cli.terminal import emit, note, say
from rpglab.errors import Error, listed, suggest

app = typer.Typer(
    help="A workbench for balancing role-playing games. Start with `rpglab lab`.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_TAKES_ANY_WORD = {"ignore_unknown_options": True}
_RULESET = "A bundled name such as srd51, a YAML or JSON file, or a pack folder."


class Format(StrEnum):
    """The choices of `--format`: text for people, and three file formats for programs."""

    text = "text"
    csv = "csv"
    json = "json"
    markdown = "markdown"


# Several commands share these parameters. The first is the ruleset to work on.
RulesetArgument = Annotated[str, typer.Argument(metavar="RULESET", help=_RULESET)]
# How to write the result.
FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to write the result.")
]
# Which stats or formulas to show.
ColumnsOption = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="STAT", help="A stat or formula to show. Repeat it for more."),
]
GoalsOption = Annotated[
    list[str] | None, typer.Option("--goal", metavar="GOAL", help="Only this goal. Repeat it for more.")
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace the output if it is there already.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"rpglab {version('rpglab')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass  # typer reads the options that come before any command from this signature


@app.command(context_settings=_TAKES_ANY_WORD)
def lab(
    words: Annotated[list[str] | None, typer.Argument(metavar="[FOLDER] [JUPYTER OPTIONS]")] = None,
    as_app: Annotated[
        bool,
        typer.Option("--app", help="Serve the studio as a plain page. Name a RULESET in place of FOLDER."),
    ] = False,
) -> None:
    """Open the notebooks in JupyterLab.

    They are copied to FOLDER, by default rpglab-notebooks, and none is ever overwritten. Other options, such as
    --no-browser or --port 8899, go to Jupyter.
    """
    from rpglab.cli.lab import open_lab, serve_studio, split_words

    named, options = split_words(words or [])
    if as_app:
        serve_studio(named, options)
    else:
        open_lab(named, options)


@app.command()
def table(
    ruleset: RulesetArgument,
    builds: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[BUILD]...", help='Such as "fighter 3 / wizard 2". By default, each class alone.'
        ),
    ] = None,
    stats: Annotated[
        list[str] | None, typer.Option("--stat", metavar="NAME=VALUE", help="A score, such as con=14.")
    ] = None,
    sample: Annotated[
        bool, typer.Option("--sample", help="Give each BUILD its class's sample scores.")
    ] = False,
    columns: ColumnsOption = None,
    format: FormatOption = Format.text,
) -> None:
    """Show builds' stats, level by level."""
    from rpglab import compare, load
    from rpglab.cli.building import make_builds
    from rpglab.cli.layout import build_tables_text
    from rpglab.exchange.export import as_text

    made = make_builds(load(ruleset), builds or [], stats or [], sample=sample)
    frame = compare(made, columns or None)
    if format is Format.text:
        say(build_tables_text(frame, compact=not columns))
    else:
        emit(as_text(frame, format))


@app.command(context_settings=_TAKES_ANY_WORD)
def odds(
    words: Annotated[list[str], typer.Argument(metavar="EXPR", help="A roll, such as 4d6kh3 or 2d6+1.")],
    dialect: Annotated[
        str | None, typer.Option(metavar="TOOL", help="Read it as roll20, foundry, avrae or anydice does.")
    ] = None,
    format: FormatOption = Format.text,
) -> None:
    """Show the exact odds of a roll, or of each output of an AnyDice program."""
    import pandas as pd

    from rpglab.dice.distribution import notes_on
    from rpglab.exchange.export import as_text
    from rpglab.formula.roll import named_rolls, rolls_in

    # Unknown options get this far, so that a roll may start with a minus sign.
    if options := [word for word in words if re.match("--[a-z]{2}", word)]:
        raise Error(f"There is no option `{options[0]}`.{suggest(options[0], ['--dialect', '--format'])}")
    rolls = rolls_in(" ".join(words), dialect)
    if format is Format.text:
        say("\n\n".join(map(repr, rolls)))
    elif len(rolls) == 1:
        emit(as_text(rolls[0], format))
        for remark in notes_on(rolls[0]):
            note(remark)
    else:
        frames = {name: each.to_frame() for name, each in named_rolls(rolls).items()}
        emit(as_text(pd.concat(frames, names=["roll"]).reset_index("roll").reset_index(drop=True), format))


@app.command()
def check(
    ruleset: RulesetArgument,
    goals: GoalsOption = None,
    format: FormatOption = Format.text,
) -> None:
    """Test a ruleset's goals, and exit with 1 if any fails."""
    import rpglab
    from rpglab.analysis.goals.verdicts import judge_goals
    from rpglab.cli.layout import goals_text
    from rpglab.engine import compiled_of
    from rpglab.exchange.export import as_text

    rules = rpglab.load(ruleset)
    if not any(compiled_of(rules).document.data.values()):
        raise Error(f"{ruleset} is empty, so there is nothing to check. Is it the file that you meant?")
    judged = judge_goals(rules, goals or None)
    if format is not Format.text:
        emit(as_text(judged.table, format))
    elif not judged.verdicts and not judged.faults:
        say(f"{rules.name} loads, and has no `goals` to test.")
    else:
        has_levels = compiled_of(rules).classes.top_level() > 1
        say(goals_text(judged, with_levels=has_levels))
    if judged.faults:
        raise Error(listed(fault.message for fault in judged.faults.values()))
    raise typer.Exit(0 if judged.table["passed"].all() else 1)


@app.command()
def tune(
    ruleset: RulesetArgument,
    numbers: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NUMBER]...",
            help='A knob, or a path such as "tables.enemies.*.hp". Give its values as in fury=2,2.5,3 or '
            "fury=2..3:0.25, if you like.",
        ),
    ] = None,
    scale: Annotated[
        list[str] | None,
        typer.Option(metavar="STAT", help="Tune a percentage on this for each class. Repeat it for more."),
    ] = None,
    goals: GoalsOption = None,
    seed: Annotated[int, typer.Option(help="What a search draws its random steps from.")] = 0,
    file: Annotated[
        str | None, typer.Option("-o", "--output", metavar="FILE.yaml", help="Write the mended ruleset.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Find the smallest change that meets the goals, and exit with 1 if there is none."""
    from rpglab import load
    from rpglab.cli.tuning import run_tune

    options = {"scale": scale or None, "goals": goals or None, "seed": seed}
    raise typer.Exit(0 if run_tune(load(ruleset), numbers or [], options, file, force=force) else 1)


@app.command()
def fight(
    ruleset: RulesetArgument,
    foes: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FOE]...",
            help='An encounter, or enemies such as ogre=2. Several encounters, with any "short rest" or "long rest", '
            "are a series. By default, a table of all encounters.",
        ),
    ] = None,
    party: Annotated[
        list[str] | None,
        typer.Option(
            "--party",
            metavar="BUILD",
            help='A member, such as "fighter 3". Repeat it for more. By default, the ruleset\'s own party.',
        ),
    ] = None,
    level: Annotated[
        str | None,
        typer.Option("--level", "--levels", help="The party's level. A range, such as 1-10, gives a table."),
    ] = None,
    runs: Annotated[int | None, typer.Option(help="How often to fight: 10,000, or 1,000 in a table.")] = None,
    seed: Annotated[int, typer.Option(help="What the dice are drawn from.")] = 0,
    log: Annotated[bool, typer.Option("--log", help="Also tell one fight, turn by turn.")] = False,
    picture: Annotated[
        str | None, typer.Option("-o", "--output", metavar="FILE.png", help="Write a heat map of the table.")
    ] = None,
    format: FormatOption = Format.text,
) -> None:
    """Fight a party against enemies, and say how often it wins."""
    from rpglab import load
    from rpglab.cli.fighting import run_fight

    options = {"seed": seed} if runs is None else {"seed": seed, "runs": runs}
    run_fight(load(ruleset), foes or [], party or [], level, options, log=log, picture=picture, format=format)


@app.command()
def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help=_RULESET)],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The changed ruleset.")],
    builds: Annotated[
        list[str] | None,
        typer.Option(
            "--build",
            metavar="BUILD",
            help="Compare this in place of the default builds. Repeat it for more.",
        ),
    ] = None,
    columns: ColumnsOption = None,
    format: FormatOption = Format.text,
) -> None:
    """Show what changed between two rulesets.

    As text or Markdown, these are patch notes. As CSV or JSON, there is a row for each number that differs.
    """
    import rpglab
    from rpglab.analysis.changes.patch_notes import notes_on
    from rpglab.exchange.export import as_text

    rules = rpglab.load(old), rpglab.load(new)
    if format is Format.text:
        say(notes_on(*rules, builds or None, columns or None).as_text(markdown=False))
    elif format is Format.markdown:
        emit(rpglab.patch_notes(*rules, builds=builds or None, columns=columns or None))
    else:
        emit(as_text(rpglab.diff(*rules, builds=builds or None, columns=columns or None), format))


@app.command()
def report(
    ruleset: RulesetArgument,
    file: Annotated[
        str, typer.Option("-o", "--output", metavar="FILE.html", help="The page to write.")
    ] = "report.html",
    against: Annotated[
        str | None, typer.Option(metavar="OLD", help="Add what has changed since this ruleset.")
    ] = None,
) -> None:
    """Write one page of curves, odds, findings and goals."""
    from rpglab import load
    from rpglab.report.page import write_report

    rules = load(ruleset)
    old_rules = None if against is None else load(against)
    path = write_report(rules, file, against=old_rules)
    note(f"Wrote {path}.")


@app.command()
def review(
    ruleset: RulesetArgument,
    name: Annotated[str, typer.Argument(metavar="CLASS", help="The class or subclass to look at.")],
    level: Annotated[
        int | None, typer.Option(help="Where to search. By default, a little over half way.")
    ] = None,
    file: Annotated[
        str | None,
        typer.Option("-o", "--output", metavar="FILE.html", help="Also write it as a page, with pictures."),
    ] = None,
) -> None:
    """Say how one class stands against the others, and what players could make of it."""
    import rpglab
    from rpglab.report.page import page_path

    path = page_path(file, "review.html") if file else None
    page = rpglab.review(rpglab.load(ruleset), name, level=level)
    say(repr(page))
    if path:
        note(f"Wrote {page.save(path)}.")


@app.command()
def new(
    file: Annotated[str, typer.Argument(metavar="FILE", help="The ruleset to write, such as my-game.yaml.")],
    base: Annotated[
        str | None,
        typer.Option("--from", metavar="RULESET", help="Extend this, in place of starting afresh."),
    ] = None,
) -> None:
    """Start a commented ruleset."""
    from rpglab.exchange.starter import new_ruleset

    path = new_ruleset(file, base)
    note(f"Wrote {path}.")


@app.command("import")
def import_(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="CSV files, .xlsx or .ods workbooks, or Markdown pages."),
    ],
    output: Annotated[
        str | None,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE.yaml",
            help="By default the file of --into, or else named after FILE.",
        ),
    ] = None,
    into: Annotated[
        str | None, typer.Option(metavar="RULESET", help="Add the tables to this ruleset, changing its file.")
    ] = None,
    preview: Annotated[
        bool, typer.Option("--preview", help="Show what each column would become, and write nothing.")
    ] = False,
    kind: Annotated[
        str | None,
        typer.Option(help="class_table, class_list, enemies, deck, items, moves, experience or roster."),
    ] = None,
    name: Annotated[
        str | None,
        typer.Option(help="The name of a lone class, of the table of enemies, or of a wide table's stat."),
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="Read only this sheet of a workbook.")] = None,
    key: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="The column that names the rows.")
    ] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Read only such columns.")
    ] = None,
    skip: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Leave a column out.")] = None,
    rename: Annotated[
        list[str] | None, typer.Option(metavar="OLD=NEW", help="Give a column another heading.")
    ] = None,
    skip_rows: Annotated[
        list[str] | None, typer.Option(metavar="ROWS", help="Leave rows out: 7, 40-45, or what a cell says.")
    ] = None,
    layout: Annotated[
        str | None,
        typer.Option(help="long for rows of id, stat and value; wide for a column for each class."),
    ] = None,
    growth: Annotated[bool, typer.Option("--growth", help="Read percentages as growth rates.")] = False,
    encoding: Annotated[str | None, typer.Option(help="The text file's encoding, such as cp1252.")] = None,
    force: ForceOption = False,
) -> None:
    """Make a ruleset from tables, add them to one, or bring one up to date with them."""
    from rpglab import load
    from rpglab.cli.importing import import_and_save, new_headings, show_preview
    from rpglab.exchange.spreadsheets.importing import ImportKeywords

    keywords = ImportKeywords(
        into=None if into is None else load(into),
        kind=kind,
        name=name,
        sheet=sheet,
        encoding=encoding,
        key=key,
        columns=column,
        skip=skip,
        rename=new_headings(rename or []),
        skip_rows=skip_rows,
        layout=layout,
        growth=growth,
    )
    if preview:
        show_preview(files, keywords)
    else:
        import_and_save(files, keywords, output, force=force)
