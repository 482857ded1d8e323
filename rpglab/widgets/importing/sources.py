"""Tables that are uploaded, pasted or in the working folder, each as a file that an import can read."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ipywidgets as ui

from rpglab.engine import compiled_of
from rpglab.schema.readers.files import read_bytes
from rpglab.schema.readers.workbooks import WORKBOOK_ENDINGS
from rpglab.text import fold
from rpglab.widgets.controls.basics import box, labelled, make, reveal
from rpglab.widgets.controls.choosers import Buttons, Menu
from rpglab.widgets.controls.notices import Dialogue
from rpglab.widgets.controls.text_boxes import GrowingBox, LineBox, text_box
from rpglab.widgets.work.session import Session

_ENDINGS = (".csv", ".tsv", ".txt", ".md", *WORKBOOK_ENDINGS)
_MOST_FILES = 200
# The line under a Markdown table's headings.
_MARKDOWN_RULE = re.compile(r"(?m)^[ \t>]*\|? *:?-{2,}:? *\|")


class TableSources:
    def __init__(self, session: Session, dialogue: Dialogue, on_change: Callable[[], None]) -> None:
        self._session = session
        self._on_change = on_change
        # It removes itself along with this object.
        self._folder: TemporaryDirectory[str] | None = None
        self._copies = count()
        self._files: list[Path] = []
        self._pasted: Path | None = None
        self._upload = make(
            ui.FileUpload, "upload", accept=",".join(_ENDINGS), multiple=True, description="Upload"
        )
        dialogue.on(self._upload, self._take_uploads)
        self._nearby = Menu(dialogue, "Choose…", self._take_nearby)
        self._held = Buttons(dialogue, self._drop, "chips")
        self._text = dialogue.on(text_box(GrowingBox, "code paste"), self._take_pasted)
        self._text.placeholder = "Cells from a spreadsheet with their headings, or a Markdown page"
        self._name = dialogue.on(text_box(LineBox), self._take_pasted)
        self._name_row = labelled("Call it", self._name)
        self.widget = box(
            "stack",
            labelled("Files", self._upload, self._nearby.widget, self._held.widget),
            labelled("Or paste", self._text),
            self._name_row,
        )

    @property
    def files(self) -> tuple[Path, ...]:
        return (*self._files, *filter(None, [self._pasted]))

    def clear(self) -> None:
        self._files = []
        self._pasted = None
        self._text.value = self._name.value = ""

    def _copy(self, name: str, content: bytes) -> Path:
        """Each version has a folder of its own, since a worker may still be reading the last."""
        self._folder = self._folder or TemporaryDirectory(prefix="rpglab-")
        path = Path(self._folder.name, str(next(self._copies)), re.sub(r'[\\/:*?"<>|\0]', " ", name))
        path.parent.mkdir()
        path.write_bytes(content)
        return path

    def _add(self, *paths: Path) -> None:
        """A file takes the place of any with its name, as a newer version of it would."""
        names = {path.name for path in paths}
        self._files = [*(path for path in self._files if path.name not in names), *paths]
        self._on_change()

    def _drop(self, path: Path) -> None:
        self._files.remove(path)
        self._on_change()

    def _take_nearby(self, path: Path) -> None:
        """As it is now, so that what is applied is what was previewed."""
        self._add(self._copy(path.name, read_bytes(path)))

    def _take_uploads(self, uploads: Sequence[Any]) -> None:
        copies = [self._copy(upload["name"], bytes(upload["content"])) for upload in uploads]
        self._upload.value = ()
        self._add(*copies)

    def _unused_name(self) -> str:
        """An import under the name of an earlier one would replace it."""
        taken = {fold(Path(record.file).stem) for record in compiled_of(self._session.rules).spec.imports}
        names = ("Pasted" if number == 1 else f"Pasted {number}" for number in count(1))
        return next(name for name in names if fold(name) not in taken)

    def _take_pasted(self, _: str) -> None:
        text = self._text.value
        name = self._name.value.strip() or self._unused_name()
        ending = ".md" if _MARKDOWN_RULE.search(text) else ".csv"
        self._pasted = self._copy(name + ending, text.encode(errors="replace")) if text.strip() else None
        self._on_change()

    def show(self) -> None:
        nearby = sorted(path for path in Path.cwd().glob("*") if path.suffix.lower() in _ENDINGS)
        self._nearby.show([(path.name, path) for path in nearby[:_MOST_FILES]])
        self._held.show([(f"{path.name} ×", path) for path in self._files])
        self._name.placeholder = self._unused_name()
        reveal(self._name_row, self._pasted)
