"""The package loads its parts on first use, and is otherwise like any other."""

import ast
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import rpglab

HEAVY = {"numpy", "pandas", "pydantic"}


def run_python(*arguments):
    ended = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=False)
    assert ended.returncode == 0, ended.stderr
    return ended


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_waits_for_no_heavy_library(option):
    log = run_python("-X", "importtime", "-m", "rpglab", option).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & HEAVY


def test_completion_offers_names_that_are_not_loaded_yet():
    code = "import sys, rpglab; print(*dir(rpglab), *sys.modules)"
    words = set(run_python("-c", code).stdout.split())
    assert {"load", "Party", "plots", "widgets", "errors", "dice"} <= words
    assert not words & HEAVY


def test_modules_are_there_after_a_bare_import():
    code = "import rpglab; rpglab.errors.BuildError, rpglab.dice.weights, rpglab.plots.curves, rpglab.widgets.studio"
    run_python("-c", code)


def test_a_star_import_gives_every_public_name():
    run_python("-c", "from rpglab import *; assert roll('2d6').mean() == 7; load, Party, Error")


def test_a_pickle_opens_in_a_process_that_has_imported_nothing(tmp_path):
    file = tmp_path / "pickled"
    file.write_bytes(pickle.dumps((rpglab.roll, rpglab.load({"stats": {"hp": 7}}).build())))
    code = (
        "import pickle, sys; roll, build = pickle.load(open(sys.argv[1], 'rb'));"
        "print(roll('d4').max(), build.value('hp'))"
    )
    assert run_python("-c", code, file).stdout == "4 7\n"


@pytest.mark.parametrize("name", ["laod", "_repr_html_", "no.such", ""])
def test_an_unknown_name_is_an_attribute_error(name):
    with pytest.raises(AttributeError, match="has no attribute"):
        getattr(rpglab, name)


def test_type_checkers_see_the_names_that_python_loads():
    tree = ast.parse(Path(rpglab.__file__).read_bytes())
    branch = next(node for node in tree.body if isinstance(node, ast.If))
    declared = {(line.module, alias.asname) for line in branch.body for alias in line.names}
    modules = {("rpglab", name) for name in ("dice", "errors", "plots", "widgets")}
    loaded = {
        (f"rpglab.{module}", name) for module, names in rpglab._NAMES_BY_MODULE.items() for name in names
    }
    assert declared == loaded | modules
