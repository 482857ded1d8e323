"""Run notebooks and store them so that they read well unexecuted.

    python tools/refresh_notebooks.py [NOTEBOOK...]

With no argument it refreshes everything in notebooks/. A notebook that fails is left as it was. Where Chromium is
installed, a panel's still is a photograph of the whole panel; otherwise it is the panel's plot.
"""

import base64
import os
import sys
import tempfile
from io import BytesIO
from pathlib import Path

import nbformat
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests" / "support"))

from lab import CHROMIUM, browser_page, serving  # noqa: E402

FOLDER = ROOT / "notebooks"
LIVE_WIDGET = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def executed(path: Path, kernel: AsyncKernelManager | None = None) -> nbformat.NotebookNode:
    """The notebook, run in an empty folder, so that what it saves is thrown away.

    A kernel that is given is cleared first, and left running for the next notebook.
    """
    notebook = nbformat.read(path, as_version=4)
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
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        if kernel is None:
            return client.execute(cwd=folder, env=environment)
        notebook.cells.insert(0, nbformat.v4.new_code_cell(f"__import__('os').chdir({folder!r})\n%reset -f"))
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
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(notebook, Path(folder, "page.ipynb"))
        with serving(Path(folder), voila) as address, browser_page(width=1000, height=1200) as page:
            page.goto(address)
            page.wait_for_function(
                f"document.querySelectorAll('.rl-editor .rl-columns').length === {len(panels)}"
                " && !document.querySelector('.rl-stale')"
            )
            for output, panel in zip(panels, page.locator(".rl-editor").all(), strict=True):
                output.data["image/png"] = base64.b64encode(panel.screenshot()).decode()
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


def stored(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """The notebook with nothing that depends on the machine, and with stills in place of live widgets."""
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [
                output
                for output in cell.outputs
                if LIVE_WIDGET not in output.get("data", {}) or "image/png" in output.data
            ]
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
