"""Starts JupyterLab on the notebooks, or Voila on the studio, in this interpreter."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from rpglab.cli.terminal import note
from rpglab.engine import load
from rpglab.errors import Error
from rpglab.schema.readers.files import file_path
from rpglab.schema.readers.layers import shipped
from rpglab.text import counted

TOUR = "01-tour.ipynb"
DEFAULT_FOLDER = "rpglab-notebooks"
# Jupyter's options that take no value, so that a word after one of them is ours.
_SWITCHES = {"--no-browser", "--allow-root", "--debug", "--token", "--autoreload", "--custom-css", "-y"}
# The same for every ruleset: its name comes through the environment, and is never part of the code.
STUDIO_CELL = """\
import os

import rpglab
import rpglab.widgets

os.chdir(os.environ["RPGLAB_FOLDER"])
name = os.environ["RPGLAB_RULESET"]
rpglab.widgets.studio(rpglab.load(name) if name else None)"""


def sorted_words(words: Sequence[str]) -> tuple[str | None, list[str]]:
    """The folder or ruleset, if one is named, and the options for the server."""
    own, options = [], []
    for before, word in zip(["", *words], words, strict=False):
        is_value = before.startswith("-") and "=" not in before and before not in _SWITCHES
        if word.startswith("-") or is_value:
            options.append(word)
        else:
            own.append(word)
    if own[1:]:
        raise Error(f"`lab` takes one folder, or with `--app` one ruleset. Leave out `{own[1]}`.")
    return (own[0] if own else None), options


def copy_notebooks(folder: Path) -> int:
    """Copies those that the folder lacks, and says how many."""
    source, copied = shipped("notebooks"), 0
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for file in sorted(source.rglob("*")):
            name = file.relative_to(source)
            hidden = any(part.startswith((".", "__")) for part in name.parts)
            if file.is_file() and not hidden and not os.path.lexists(target := folder / name):
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("xb") as stream:
                    stream.write(file.read_bytes())
                copied += 1
    except OSError as problem:
        why = "It is a file" if folder.is_file() else problem.strerror
        raise Error(f"The notebooks cannot be copied to {folder}: {why}. Name another folder.") from None
    return copied


def _unless_given(defaults: dict[str, str], options: list[str]) -> list[str]:
    """Jupyter refuses a setting that comes twice, whether by its full name or by its short one."""
    given = {option.partition("=")[0].lstrip("-").rpartition(".")[2].replace("-", "_") for option in options}
    kept = [f"--{key}={value}" for key, value in defaults.items() if key.rpartition(".")[2] not in given]
    return [*kept, *options]


def _prefer_this_kernel() -> None:
    # A `python3` kernel in the user's own Jupyter folder may belong to a Python without rpglab.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"


def open_lab(typed: str | None, options: list[str]) -> None:
    folder = file_path(typed or ("." if Path(TOUR).is_file() else DEFAULT_FOLDER), DEFAULT_FOLDER)
    if copied := copy_notebooks(folder):
        note(f"Copied {counted(copied, 'file')} to {folder}.")
    defaults = {"ServerApp.root_dir": str(folder), "LabApp.default_url": f"/lab/tree/{TOUR}"}
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        defaults["ServerApp.allow_root"] = "True"
    _prefer_this_kernel()
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(_unless_given(defaults, options))  # type: ignore[no-untyped-call]


def serve_studio(ruleset: str | None, options: list[str]) -> None:
    if find_spec("voila") is None:
        raise Error("`--app` needs Voila. Install it with `pip install voila`, or leave out `--app`.")
    if ruleset is not None:
        load(ruleset)  # A faulty one is refused here, where its message can be seen.
    os.environ.update(RPGLAB_RULESET=ruleset or "", RPGLAB_FOLDER=str(Path.cwd()))
    _prefer_this_kernel()
    from voila.app import Voila

    cell = {"cell_type": "code", "id": "studio", "source": STUDIO_CELL, "metadata": {}}
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {
            "title": "rpglab studio",
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        },
        "cells": [cell | {"outputs": [], "execution_count": None}],
    }
    # Voila serves files from the notebook's folder, so the notebook gets one to itself.
    with TemporaryDirectory(prefix="rpglab-") as folder:
        (page := Path(folder, "studio.ipynb")).write_text(json.dumps(notebook), encoding="utf-8")
        Voila.launch_instance([str(page), *_unless_given({"Voila.ip": "127.0.0.1"}, options)])
