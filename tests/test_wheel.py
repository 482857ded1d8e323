"""The wheel carries all that the package reads, and works away from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).resolve().parent.parent
USE = """
import sys, rpglab
from rpglab.schema.readers.layers import shipped
print(rpglab.__file__)
print(rpglab.load("srd51").build("fighter 2").sheet()["hp"])
print(shipped("notebooks"))
print(sorted({"matplotlib", "ipywidgets"} & set(sys.modules)))
"""


def test_the_wheel_is_whole_and_runs_on_its_own(tmp_path):
    wheel = zipfile.ZipFile(
        next(iter(WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])))
    )
    wheel.extractall(site := tmp_path / "site")
    for folder, packed in (
        ("rpglab", "rpglab"),
        ("rulesets", "rpglab/rulesets"),
        ("notebooks", "rpglab/notebooks"),
    ):
        files = (path.relative_to(ROOT / folder) for path in (ROOT / folder).rglob("*") if path.is_file())
        wanted = {
            f"{packed}/{f.as_posix()}"
            for f in files
            if not any(p.startswith((".", "__pyc")) for p in f.parts)
        }
        assert wanted - set(wheel.namelist()) == set()
    environment = os.environ | {"PYTHONPATH": str(site)}
    run = subprocess.run(
        [sys.executable, "-c", USE], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    package = site / "rpglab"
    assert run.stdout.splitlines() == [
        str(package / "__init__.py"),
        "16",
        str(package / "notebooks"),
        "[]",
    ], run.stderr
