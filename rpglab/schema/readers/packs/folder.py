"""Finds a pack's files, puts them in order, and gathers their entries."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from rpglab.errors import Error, LimitError, RulesetError, listed
from rpglab.schema.readers.files import read_source_text
from rpglab.schema.readers.locales import locale_of, read_locale
from rpglab.schema.readers.packs.entries import Pack, PackEntry, Placed, listed_values, value_of
from rpglab.schema.readers.packs.patches import patched
from rpglab.schema.readers.parsing import Parsed, parse_text
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold, loose

MAX_PACK_FILES = 50_000
# The kinds that make a sheet. A fault in one of these stops the load.
SHEET_KINDS = ("stat", "archetype", "item", "equipslot")
# The kinds that only fights need. A faulty one is left out with a warning, so that the sheets can still be had.
_FIGHT_KINDS = ("action", "character", "statuseffect")
_SETTINGS = {"stats.exp_curve": "exp_curve", "stats.leveling": "leveling"}
# Finds each `"Kind": "..."` in a file that has not been parsed.
_KIND = re.compile(r"""(?i)["'“]\s*kind\s*["'”]\s*:\s*["'“]\s*([^"'”]*?)\s*["'”]""")


def _files(folder: Path) -> list[Path]:
    """The JSON and `.properties` files at any depth, but for hidden ones."""
    found = []
    seen = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        seen += len(names) + 1
        if seen > MAX_PACK_FILES:
            raise LimitError(
                f"{folder.name} has more than the limit of {MAX_PACK_FILES:,} files. Name the pack's own folder."
            )
        wanted = (name for name in names if name.lower().endswith((".json", ".properties")))
        found += [Path(parent, name) for name in sorted(wanted) if not name.startswith(".")]
    return found


def _entries(data: Any) -> Iterator[tuple[KeyPath, Any]]:
    """The entries of `Items`, or of a bare list, or the file's only one; each with its path."""
    key = next((key for key in data if loose(key) == "items"), None) if isinstance(data, dict) else None
    at = () if key is None else (key,)
    entries = data if key is None else data[key] or []
    if isinstance(entries, list):
        yield from (((*at, index), entry) for index, entry in enumerate(entries))
    else:
        yield at, entries


class _FolderReader:
    """Reads a folder into a `Pack`. The folder may hold several packs, each with a manifest."""

    def __init__(self, folder: Path, assumed_encoding: str | None) -> None:
        self.folder = folder
        self.assumed_encoding = assumed_encoding
        self.pack = Pack()
        self.remarks = self.pack.remarks
        # The data of each manifest.json, by its folder.
        self.manifests: dict[Path, Any] = {}

    def name(self, path: Path) -> str:
        """What messages call a file."""
        return path.relative_to(self.folder).as_posix()

    def home(self, path: Path) -> Path:
        """The folder of the pack to which a file belongs."""
        return next((parent for parent in path.parents if parent in self.manifests), self.folder)

    def patched_kind(self, path: Path) -> str | None:
        """The kind in a patch's name, such as patches/items.json or patches/item/a.json. None if it is no patch."""
        parts = self.name(path.with_suffix("")).lower().split("/")
        if "patches" not in parts[:-1]:
            return None
        names = [part.removesuffix("s") for part in parts[parts.index("patches") + 1 :]]
        return next((name for name in names if loose(name) in (*SHEET_KINDS, *_FIGHT_KINDS)), names[-1])

    def in_order(self, files: list[Path]) -> list[Path]:
        """Each pack after those that it depends on, and patches last."""
        by_id = {fold(str(value_of(data, "id"))): home for home, data in self.manifests.items()}
        needs: dict[Path, list[Path]] = {}
        for home, manifest in self.manifests.items():
            # A dependency may name a version, as in `core>=1.2`.
            depends = listed_values(value_of(manifest, "depends"))
            ids = [fold(re.split("[<>=]", str(typed))[0]) for typed in depends]
            needs[home] = [by_id[name] for name in ids if name in by_id]
        try:
            order = [self.folder, *TopologicalSorter(needs).static_order()]
        except CycleError as cycle:
            loop = " → ".join(home.name for home in reversed(cycle.args[1]))
            raise RulesetError(f"The packs' `depends` go in a circle: {loop}. Remove one.") from None
        return sorted(
            files, key=lambda path: (self.patched_kind(path) is not None, order.index(self.home(path)))
        )

    def parse(self, path: Path, text: str) -> Parsed:
        parsed = parse_text(text, self.name(path))
        self.remarks.problems += parsed.problems
        return parsed

    def read_manifest(self, path: Path) -> None:
        manifest = self.parse(path, read_source_text(path, self.assumed_encoding)).data
        self.manifests[path.parent] = manifest
        for key in ("name", "description"):
            text = value_of(manifest, key)
            if path.parent == self.folder and isinstance(text, str):
                self.pack.data[key] = text

    def read_locale(self, path: Path) -> None:
        code = locale_of(path)
        if code:
            self.pack.data["locales"].setdefault(code, {}).update(read_locale(path, self.assumed_encoding))
        else:
            self.remarks.skip("text in no known language", self.name(path))

    def read_settings(self, path: Path, text: str) -> None:
        settings = value_of(self.parse(path, text).data, "settings")
        for typed, key in _SETTINGS.items():
            value = value_of(settings, loose(typed))
            if value:
                self.pack.data["settings"][key] = value
                self.pack.places["settings", key] = self.name(path)

    def read(self, path: Path) -> None:
        """Adds what a file says, or notes why it has no part in the rules."""
        if path.suffix.lower() == ".properties":
            self.read_locale(path)
            return
        text = read_source_text(path, self.assumed_encoding)
        if path.name.lower() == "collection.json":
            self.read_settings(path, text)
            return
        # A game's other files need not be parsed, and cannot stop the load.
        kinds = _KIND.findall(text) or listed_values(self.patched_kind(path))
        if any(loose(kind) in SHEET_KINDS for kind in kinds):
            self.add_entries(path, self.parse(path, text))
        elif any(loose(kind) in _FIGHT_KINDS for kind in kinds):
            self.read_for_fights(path, text)
        else:
            self.skip_kind(kinds[0] if kinds else None, path)

    def read_for_fights(self, path: Path, text: str) -> None:
        try:
            parsed = parse_text(text, self.name(path))
        except Error as problem:
            faults = [str(problem)]
        else:
            faults = list(parsed.problems)
        if faults:
            self.remarks.warnings.append(f"{self.name(path)} is left out. {listed(faults)}")
        else:
            self.add_entries(path, parsed)

    def skip_kind(self, kind: object, path: Path) -> None:
        self.remarks.skip(f"the kind `{kind}`" if kind else "files with no `Kind`", self.name(path))

    def add_entries(self, path: Path, parsed: Parsed) -> None:
        files_kind = value_of(parsed.data, "kind") or self.patched_kind(path)
        for at, entry in _entries(parsed.data):
            kind = value_of(entry, "kind") or files_kind
            if loose(str(kind)) in (*SHEET_KINDS, *_FIGHT_KINDS):
                self.add_entry(loose(str(kind)), Placed.of(entry, self.name(path), parsed, at), path)
            else:
                self.skip_kind(kind, path)

    def add_entry(self, kind: str, body: Placed, path: Path) -> None:
        """An entry replaces that of another pack, and a patch changes it."""
        faults = self.remarks.problems if kind in SHEET_KINDS else self.remarks.warnings
        typed_id = value_of(body.plain(), "id")
        identifier = str(typed_id).strip() if isinstance(typed_id, str | int) else ""
        if not identifier:
            faults.append(f'{body.place}: This entry has no id. Give it one, as in `"Id": "hp"`.')
            return
        entries = self.pack.entries[kind]
        earlier = entries.get(fold(identifier))
        home = self.home(path)
        if self.patched_kind(path) is not None:
            if earlier:
                earlier.body = patched(earlier.body, body, self.remarks)
            else:
                self.remarks.skip(f"the patch of `{identifier}`", body.file)
        elif earlier and earlier.home == home:
            faults.append(
                f"{body.place}: `{identifier}` is given twice, first in {earlier.body.place}. Keep one."
            )
        else:
            entries[fold(identifier)] = PackEntry(earlier.identifier if earlier else identifier, home, body)


def gather(folder: Path, assumed_encoding: str | None) -> Pack:
    """A folder's entries, settings and locales. The faults of all files that cannot be read are reported together."""
    reader = _FolderReader(folder, assumed_encoding)
    files = _files(folder)
    manifests = [path for path in files if path.name.lower() == "manifest.json"]
    for path in manifests:
        reader.read_manifest(path)
    unread = []
    for path in reader.in_order([path for path in files if path not in manifests]):
        try:
            reader.read(path)
        except Error as problem:
            unread.append(str(problem))
    if unread:
        raise RulesetError(listed([*unread, *reader.remarks.problems]))
    return reader.pack
