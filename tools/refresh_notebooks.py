"""Run notebooks and store them so that they read well unexecuted.

    python tools/refresh_notebooks.py [NOTEBOOK...]

With no argument it refreshes everything in notebooks/. A notebook that fails is left as it was. Where Chromium is
installed, a panel's still is a photograph of the whole panel; otherwise it is the panel's plot. Either way it
says that it is a picture.
"""

import base64
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

import nbformat
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from PIL import Image

from rpglab.widgets.still import AFTER_PANEL, captioned

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests" / "support"))

from lab import CHROMIUM, browser_page, button, serving  # noqa: E402

FOLDER = ROOT / "notebooks"
SAMPLE_GAME = "sample-game"
PAGE_WIDTH = 1000
LIVE_WIDGET = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def inputs_cell(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """The one cell that holds the notebook's inputs."""
    (cell,) = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", ()))
    return cell


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A folder with the files that notebooks read, in which whatever they save is thrown away."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        shutil.copytree(FOLDER / SAMPLE_GAME, Path(folder, SAMPLE_GAME))
        yield Path(folder)


def executed(
    path: Path, kernel: AsyncKernelManager | None = None, inputs: Mapping[str, object] | None = None
) -> nbformat.NotebookNode:
    """The notebook, run in a scratch folder.

    A kernel that is given is cleared first, and left running for the next notebook. Any `inputs` take the place
    of all of the notebook's own.
    """
    notebook = nbformat.read(path, as_version=4)
    if inputs is not None:
        inputs_cell(notebook).source = "\n".join(f"{name} = {value!r}" for name, value in inputs.items())
    client = NotebookClient(
        notebook,
        km=kernel,
        kernel_name="python3",
        timeout=300,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    )
    # Whether a progress bar appears depends on the machine's speed, and a reader has no use for one.
    environment = os.environ | {"TQDM_DISABLE": "1"}
    with scratch_folder() as folder:
        if kernel is None:
            return client.execute(cwd=str(folder), env=environment)
        fresh_start = f"__import__('os').chdir({str(folder)!r})\n%reset -f"
        notebook.cells.insert(0, nbformat.v4.new_code_cell(fresh_start))
        try:
            client.execute(env=environment)
        finally:
            if client.kc:
                client.kc.stop_channels()
        del notebook.cells[0]
        return notebook


def photographed(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """The notebook with each panel's plot replaced by the whole panel, as Voila shows it."""
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
    panels = [output for output in outputs if {LIVE_WIDGET, "image/png"} <= set(output.get("data", ()))]
    if not panels or not CHROMIUM:
        return notebook
    voila = ["voila", "page.ipynb", "--no-browser", "--Voila.ip=127.0.0.1", "--port={port}"]
    with scratch_folder() as folder:
        nbformat.write(notebook, folder / "page.ipynb")
        with serving(folder, voila) as address, browser_page(width=PAGE_WIDTH, height=1200) as page:
            page.goto(address)
            page.wait_for_function(
                f"document.querySelectorAll('.rl-editor .rl-columns').length === {len(panels)}"
                " && !document.querySelector('.rl-stale')"
            )
            # Goals are checked in the background, and a still should show the verdict.
            button(page, "Stop").first.wait_for(state="hidden")
            for output, panel in zip(panels, page.locator(".rl-editor").all(), strict=True):
                photograph = captioned(panel.screenshot(), PAGE_WIDTH)
                output.data["image/png"] = base64.b64encode(photograph).decode()
                output.metadata = {}
    return notebook


def smaller(png: str) -> str:
    """A picture with a palette, which is a third of the size and looks the same for a plot."""
    picture = Image.open(BytesIO(base64.b64decode(png))).convert("RGBA")
    picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    packed = BytesIO()
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        packed, "png", optimize=True
    )
    return min(png, base64.b64encode(packed.getvalue()).decode(), key=len)


def needs_a_kernel(data: Mapping[str, str]) -> bool:
    """Whether an output is a widget with no still, or only serves a widget."""
    is_bare_widget = LIVE_WIDGET in data and "image/png" not in data
    return is_bare_widget or data.get("text/html") == AFTER_PANEL


def stored(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """The notebook with nothing that depends on the machine, and with stills in place of live widgets."""
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if not needs_a_kernel(output.get("data", {}))]
        for output in cell.get("outputs", ()):
            data = output.get("data", {})
            data.pop(LIVE_WIDGET, None)
            if "image/png" in data:
                data["image/png"] = smaller(data["image/png"])
    return notebook


def main(names: list[str]) -> int:
    failures = 0
    for path in [Path(name) for name in names] or sorted(FOLDER.glob("*.ipynb")):
        try:
            nbformat.write(stored(photographed(executed(path))), path)
        except (CellExecutionError, OSError) as problem:
            failures += 1
            print(f"{path.name} failed:\n{problem}", file=sys.stderr)
        else:
            print(f"{path.name}: {path.stat().st_size // 1000} kB")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
