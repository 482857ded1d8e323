"""The command line. It exits with 0, with 1 where a goal fails and with 2 on bad input."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Sequence

from rpglab.cli import terminal
from rpglab.errors import Error

BAD_INPUT = 2
OWN_FAULT = 3
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> None:
    """Runs one command, by default that of `sys.argv`, and exits with its code."""
    terminal.prepare()
    try:
        from rpglab.cli.commands import app  # here, so that an early Ctrl-C is caught too

        with warnings.catch_warnings():
            warnings.showwarning = terminal.show_warning
            # Given a list, typer leaves the `*` of a formula alone, which on Windows it expands to file names.
            app(list(sys.argv[1:] if arguments is None else arguments), prog_name="rpglab")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except (Error, OSError) as problem:
        terminal.note(f"Error: {problem}")
        sys.exit(BAD_INPUT)
    except Exception as fault:
        if os.environ.get("RPGLAB_TRACEBACK"):
            raise
        terminal.note(
            f"Error: {type(fault).__name__}: {fault}\n"
            "This is a fault in rpglab. To see where, set RPGLAB_TRACEBACK=1 and run the command again."
        )
        sys.exit(OWN_FAULT)
