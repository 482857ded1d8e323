"""Every notebook reads well without being run, and runs with its own inputs and with others."""

import ast
import base64
import json
import re
import runpy
from io import BytesIO
from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from lab import write_notebook
from notebook_inputs import RERUNS
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
TOOL = runpy.run_path(str(ROOT / "tools" / "refresh_notebooks.py"))
LARGEST = 500_000
ABSOLUTE_PATH = re.compile(r"(?<![\w.:/<)])/(?:home|Users|root|tmp|var|usr|opt|work)/|\b[A-Z]:\\\\")

MOST_LINES = 6
# Each figure is laid out and drawn, so its faults show. Making its pixels too would double the time.
QUICK_PICTURES = """
%matplotlib inline
from matplotlib.figure import Figure

def drawn(figure):
    figure.draw_without_rendering()
    return b"no pixels"

get_ipython().display_formatter.formatters["image/png"].for_type(Figure, drawn)
"""
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def panel_cells(notebook):
    return [cell for cell in code_cells(notebook) if "widgets." in cell.source]


def printed(notebook):
    outputs = (output for cell in code_cells(notebook) for output in cell.outputs)
    return "\n".join(output.get("text") or output.data.get("text/plain", "") for output in outputs)


def question_of(notebook):
    return re.match(r"# (.*\?)\n", notebook.cells[0].source)[1]


def input_names(notebook):
    """The names that the cell of inputs sets. It may set only plain values."""
    statements = ast.parse(TOOL["inputs_cell"](notebook).source).body
    return {statement.targets[0].id: ast.literal_eval(statement.value) for statement in statements}.keys()


def check_outputs(notebook):
    for cell in code_cells(notebook):
        kinds = [output.get("name", output.output_type) for output in cell.outputs]
        assert not {"stderr", "error"} & set(kinds), cell.source
        for output in cell.outputs:
            # A notebook that is not yet trusted hides an SVG.
            assert "image/svg+xml" not in output.get("data", ()), cell.source
    assert "\\n" not in printed(notebook)


def pictured(notebook):
    """The cells that show a picture."""
    return [
        cell.source
        for cell in code_cells(notebook)
        if any("image/png" in output.get("data", ()) for output in cell.outputs)
    ]


@each_notebook
def test_the_stored_notebook_reads_well(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert "The prose describes the inputs as they are stored." in notebook.cells[0].source
    assert notebook.cells[1] is TOOL["inputs_cell"](notebook)
    assert notebook.cells[-1].cell_type == "markdown"
    assert [
        cell.source for cell in code_cells(notebook)[1:] if len(cell.source.split("\n")) > MOST_LINES
    ] == []
    counts = [cell.execution_count for cell in code_cells(notebook)]
    assert counts == list(range(1, len(counts) + 1)), "Run `make notebooks`."
    check_outputs(notebook)
    assert pictured(notebook)
    assert path.stat().st_size < LARGEST
    assert "widgets" not in notebook.metadata
    words = re.sub(r'"image/png": "[^"]*"', "", json.dumps(notebook))
    assert TOOL["LIVE_WIDGET"] not in words
    assert not ABSOLUTE_PATH.findall(words)


def test_the_index_gives_each_notebook_with_its_question():
    index = (ROOT / "notebooks" / "README.md").read_text(encoding="utf-8")
    listed = re.findall(r"\]\((.*\.ipynb)\) \| (.*) \|", index)
    assert listed == [(path.name, question_of(nbformat.read(path, as_version=4))) for path in NOTEBOOKS]
    assert len(listed) <= 10


@each_notebook
def test_links_lead_to_files(path):
    cells = nbformat.read(path, as_version=4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert [link for link in re.findall(r"\]\((.*?)\)", prose) if not (path.parent / link).is_file()] == []


def test_each_stored_panel_has_the_yellow_band_that_calls_it_a_picture():
    panels = [cell for path in NOTEBOOKS for cell in panel_cells(nbformat.read(path, as_version=4))]
    assert panels
    for cell in panels:
        (output,) = cell.outputs
        still = Image.open(BytesIO(base64.b64decode(output.data["image/png"]))).convert("RGB")
        assert still.getpixel((2, 2)) == pytest.approx((255, 243, 205), abs=12), cell.source


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    """One for all, since starting it and importing take as long as a notebook does."""
    manager = AsyncKernelManager(kernel_name="python3")
    set_up = tmp_path_factory.mktemp("kernel") / "set-up.ipynb"
    write_notebook(set_up, QUICK_PICTURES)
    TOOL["executed"](set_up, manager)
    yield manager
    if manager.has_kernel:
        run_sync(manager.shutdown_kernel)(now=True)


@each_notebook
def test_the_notebook_runs(path, kernel):
    notebook = TOOL["executed"](path, kernel)
    check_outputs(notebook)
    # A panel turns a fault into a message, and then has no picture.
    assert pictured(notebook) == pictured(nbformat.read(path, as_version=4))
    for cell in panel_cells(notebook):
        panel, after = cell.outputs
        assert TOOL["LIVE_WIDGET"] in panel.data
        assert "This panel is not running" in after.data["text/html"]


@each_notebook
def test_the_notebook_runs_with_other_inputs(path, kernel):
    for rerun in RERUNS[path.stem]:
        assert rerun.inputs.keys() == input_names(nbformat.read(path, as_version=4))
        notebook = TOOL["executed"](path, kernel, rerun.inputs)
        check_outputs(notebook)
        assert pictured(notebook)
        for words in rerun.says:
            assert words in printed(notebook)
