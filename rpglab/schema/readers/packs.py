"""A folder of a game's own JSON files, each `{"Kind": ..., "Items": [...]}`, read as one layer."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any, NamedTuple

from rpglab.errors import Error, LimitError, RulesetError, did_you_mean, listed
from rpglab.schema.models.fields import is_random
from rpglab.schema.readers.files import read_source_text
from rpglab.schema.readers.layers import RULES, Layer, located
from rpglab.schema.readers.locales import locale_of, read_locale
from rpglab.schema.readers.parsing import Parsed, parse_text
from rpglab.schema.readers.shapes import KeyPath, Speller, folded
from rpglab.text import first_of_many, fold, joined, loose

MAX_PACK_FILES = 50_000
# The top level of a pack, unless one of its classes goes higher.
_TOP_LEVEL = 99
# The ruleset's section for each `Kind`, and its names for the keys of an item.
_SECTIONS = {"stat": "stats", "archetype": "classes", "item": "items", "equipslot": "slots"}
_ITEM_KEYS = {"equip": "slot", "archetypes": "classes"}
# What only the game itself needs: pictures, prices and menus.
_GAME_KEYS = ("id", "kind", "sprite", "icon", "cost", "itemtype", "itemaction", "verb")
_SETTINGS = {"stats.exp_curve": "exp_curve", "stats.leveling": "leveling"}
# Finds each `"Kind": "..."` in a file that has not been parsed.
_KIND = re.compile(r"""(?i)["'“]\s*kind\s*["'”]\s*:\s*["'“]\s*([^"'”]*?)\s*["'”]""")


def _get(data: Any, key: str) -> Any:
    """The value of a key, however it is spelt. None if it is missing, or if the data is no mapping."""
    if not isinstance(data, Mapping):
        return None
    return next((value for typed, value in data.items() if loose(typed) == key), None)


def _as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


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


class _EntryOwner(NamedTuple):
    """An entry's id as it was first spelt, and the folder of the pack that last gave the entry."""

    identifier: str
    home: Path


@dataclass
class _Pack:
    """Gathers a folder's files into one ruleset's data. The folder may hold several packs, each with a manifest."""

    folder: Path
    assumed_encoding: str | None
    data: dict[str, Any] = field(default_factory=lambda: defaultdict(dict))
    places: dict[KeyPath, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # What was left out, and the files in which it stands.
    skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    # By section and folded id.
    owners: dict[tuple[str, str], _EntryOwner] = field(default_factory=dict)
    # The data of each manifest.json, by its folder.
    manifests: dict[Path, Any] = field(default_factory=dict)

    def name(self, path: Path) -> str:
        """What messages call a file."""
        return path.relative_to(self.folder).as_posix()

    def parse(self, path: Path, text: str) -> Parsed:
        parsed = parse_text(text, self.name(path))
        self.problems += parsed.problems
        return parsed

    def home(self, path: Path) -> Path:
        """The folder of the pack to which a file belongs."""
        return next((parent for parent in path.parents if parent in self.manifests), self.folder)

    def in_order(self, files: list[Path]) -> list[Path]:
        """Each pack after those that it depends on, and patches last."""
        by_id = {fold(str(_get(data, "id"))): home for home, data in self.manifests.items()}
        needs: dict[Path, list[Path]] = {}
        for home, manifest in self.manifests.items():
            # A dependency may name a version, as in `core>=1.2`.
            ids = [fold(re.split("[<>=]", str(typed))[0]) for typed in _as_list(_get(manifest, "depends"))]
            needs[home] = [by_id[name] for name in ids if name in by_id]
        try:
            order = [self.folder, *TopologicalSorter(needs).static_order()]
        except CycleError as cycle:
            loop = " → ".join(home.name for home in reversed(cycle.args[1]))
            raise RulesetError(f"The packs' `depends` go in a circle: {loop}. Remove one.") from None
        return sorted(files, key=lambda path: (self.is_patch(path), order.index(self.home(path))))

    def is_patch(self, path: Path) -> bool:
        return "patches" in self.name(path).lower().split("/")

    def read(self, path: Path) -> None:
        """Adds what a file says, or notes why it has no part in the rules."""
        name = self.name(path)
        if path.suffix.lower() == ".properties":
            if code := locale_of(path):
                self.data["locales"].setdefault(code, {}).update(read_locale(path, self.assumed_encoding))
            else:
                self.skipped["text in no known language"].append(name)
            return
        text = read_source_text(path, self.assumed_encoding)
        if path.name.lower() == "collection.json":
            self.add_settings(name, self.parse(path, text))
            return
        # A patch may leave its kind to the name of its file, as in patches/items.json.
        patched = [path.stem.removesuffix("s")] if self.is_patch(path) else []
        # A game's other files need not be parsed, and cannot stop the load.
        kinds = _KIND.findall(text) or patched
        if not any(loose(kind) in _SECTIONS for kind in kinds):
            self.skipped[f"the kind `{kinds[0]}`" if kinds else "files with no `Kind`"].append(name)
            return
        parsed = self.parse(path, text)
        for at, entry in _entries(parsed.data):
            kind = _get(entry, "kind") or _get(parsed.data, "kind") or (patched and patched[0])
            if section := _SECTIONS.get(loose(str(kind))):
                self.add_entry(section, entry, path, parsed, at)
            else:
                self.skipped[f"the kind `{kind}`" if kind else "files with no `Kind`"].append(name)

    def add_settings(self, name: str, parsed: Parsed) -> None:
        settings = _get(parsed.data, "settings")
        for typed, key in _SETTINGS.items():
            if value := _get(settings, loose(typed)):
                self.data["settings"][key] = value
                self.places["settings", key] = name

    def add_entry(self, section: str, entry: Any, path: Path, parsed: Parsed, at: KeyPath) -> None:
        """Adds the entry that stands at `at` in a file. It replaces that of another pack; a patch changes it."""
        name = self.name(path)
        place = f"{name}, line {parsed.lines[at]}"
        typed_id = _get(entry, "id")
        identifier = str(typed_id).strip() if isinstance(typed_id, str | int) else ""
        if not identifier:
            self.problems.append(f'{place}: This entry has no id. Give it one, as in `"Id": "hp"`.')
            return
        owner = self.owners.get((section, fold(identifier)))
        is_patch = self.is_patch(path)
        if is_patch and not owner:
            self.skipped[f"the patch of `{identifier}`"].append(name)
            return
        if owner and owner.home == self.home(path) and not is_patch:
            first = self.places[section, fold(identifier)]
            self.problems.append(f"{place}: `{identifier}` is given twice, first in {first}. Keep one.")
            return
        identifier = owner.identifier if owner else identifier
        self.owners[section, fold(identifier)] = _EntryOwner(identifier, self.home(path))
        if section == "slots":
            spelt = {"accepts": _get(entry, "accepts")}
            self.places[section, fold(identifier)] = place
        else:
            spelt = self.spell_entry((section, identifier), entry, name, parsed, at)
        self.data[section][identifier] = (self.data[section][identifier] if is_patch else {}) | spelt

    def spell_entry(self, path: tuple[str, str], entry: Any, name: str, parsed: Parsed, at: KeyPath) -> Any:
        """An entry in the ruleset's spelling, without the keys that a ruleset lacks. Notes each key's line."""
        shape = RULES.child(path[0]).child(path[1])
        known = {}
        typed_as = {}
        for typed, value in entry.items():
            key = _ITEM_KEYS.get(loose(typed), typed) if path[0] == "items" else typed
            # An editor writes out the fields that it leaves empty.
            is_unset = value in (None, "") or (loose(key) == "maxlevel" and value == 0)
            if shape.key(key) and not is_unset:
                known[key] = _with_rand(value)
                typed_as[key] = typed
            elif not shape.key(key) and loose(key) not in _GAME_KEYS:
                hint = did_you_mean(key, shape.keys()).strip()
                self.skipped[f"the key `{typed}` ({hint})" if hint else f"the key `{typed}`"].append(name)
        speller = Speller()
        spelt = speller.spell(known, shape, path)
        for key_path, inside in speller.typed_at.items():
            typed_path = (*at, *(typed_as[str(key)] for key in inside[:1]), *inside[1:])
            self.places[key_path] = f"{name}, line {parsed.lines[typed_path]}"
        self.problems += [located(self.places, *problem) for problem in speller.problems]
        return spelt

    def fit_slots(self) -> None:
        """Slots that accept the same types are one slot that holds several items."""
        names: dict[frozenset[str], str] = {}
        sizes: dict[str, int] = defaultdict(int)
        for slot, entry in self.data.pop("slots", {}).items():
            types = frozenset(fold(str(kind)) for kind in _as_list(entry["accepts"]) or [slot])
            sizes[names.setdefault(types, slot)] += 1
        if not sizes:
            return
        self.data["settings"]["slots"] = dict(sizes)
        for name, item in self.data.get("items", {}).items():
            kind = item.get("slot")
            if not isinstance(kind, str):
                continue
            fitting = [slot for types, slot in names.items() if fold(kind) in types]
            fitting = fitting or [slot for slot in sizes if fold(slot) == fold(kind)]
            item["slot"] = fitting[0] if fitting else kind
            if len(fitting) != 1:
                message = (
                    f"`{kind}` fits {joined(fitting)}. Here it goes only in {fitting[0]}."
                    if fitting
                    else f"No slot accepts `{kind}`. Here any number of these can be worn."
                )
                self.warnings.append(located(self.places, ("items", name, "slot"), message))

    def mark_rolled(self) -> None:
        """In a pack a random stat is drawn, wherever its dice come from."""
        stats = self.data.get("stats", {})
        formulas = [
            (name, stat.get(key))
            for name, stat in stats.items()
            for key in ("formula", "default", "min", "max")
        ]
        for entity in (*self.data.get("classes", {}).values(), *self.data.get("items", {}).values()):
            formulas += entity.get("stats", {}).items()
            for modifier in filter(None, entity.get("modifiers", ())):
                texts = [value for key, value in modifier.items() if key != "type"]
                formulas += [(modifier.get("stat"), text) for text in texts]
        random = {fold(str(name)) for name, text in formulas if is_random(text)}
        for name, stat in stats.items():
            if fold(name) in random:
                stat.setdefault("rolled", True)

    def skipped_lines(self) -> str:
        """A line of a message for each thing that was left out."""
        return "".join(f"\n- {what}: {_first_few(names)}" for what, names in self.skipped.items())

    def finish(self) -> Layer:
        """The layer, once every file has been read."""
        self.fit_slots()
        self.mark_rolled()
        caps = (str(entry.get("max_level")) for entry in self.data.get("classes", {}).values())
        top = max([_TOP_LEVEL, *(int(cap) for cap in caps if re.fullmatch(r"\d{1,9}", cap))])
        self.data["settings"] |= {"round": True, "lenient": True, "max_level": top}
        for key in ("name", "description"):
            text = _get(self.manifests.get(self.folder), key)
            if isinstance(text, str):
                self.data[key] = text
        if self.skipped:
            self.warnings.insert(
                0, f"{self.folder.name}: These have no part in the rules here:{self.skipped_lines()}"
            )
        places = {folded(path): place for path, place in self.places.items()}
        return Layer(dict(self.data), places, tuple(self.problems), tuple(self.warnings), self.folder)


def _entries(data: Any) -> Iterator[tuple[KeyPath, Any]]:
    """The entries of `Items`, or of a bare list, or the file's only one; each with its path."""
    key = next((key for key in data if loose(key) == "items"), None) if isinstance(data, dict) else None
    at = () if key is None else (key,)
    entries = data if key is None else data[key] or []
    if isinstance(entries, list):
        yield from (((*at, index), entry) for index, entry in enumerate(entries))
    else:
        yield at, entries


def _with_rand(value: Any) -> Any:
    """Packs also write `rand` as `rnd`."""
    if isinstance(value, dict):
        return {key: _with_rand(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_with_rand(inner) for inner in value]
    return re.sub(r"\brnd(?=\s*\()", "rand", value) if isinstance(value, str) else value


def _first_few(names: list[str]) -> str:
    unique = list(dict.fromkeys(names))
    return first_of_many(unique, most=4)


def read_pack(folder: Path, assumed_encoding: str | None) -> Layer:
    """All that a pack's folder says about the rules. The faults of all its files are reported together."""
    pack = _Pack(folder, assumed_encoding)
    files = _files(folder)
    manifests = [path for path in files if path.name.lower() == "manifest.json"]
    pack.manifests = {
        path.parent: pack.parse(path, read_source_text(path, assumed_encoding)).data for path in manifests
    }
    unread = []
    for path in pack.in_order([path for path in files if path not in manifests]):
        try:
            pack.read(path)
        except Error as problem:
            unread.append(str(problem))
    if unread:
        raise RulesetError(listed([*unread, *pack.problems]))
    if not pack.owners and not pack.problems:
        rulesets = [path.name for path in sorted(folder.glob("*.y*ml"))]
        fix = f"Name a file in it, such as {rulesets[0]}." if rulesets else "Name a pack's folder, or a file."
        raise RulesetError(
            f"The folder {folder.name} has no JSON file whose `Kind` is stat, archetype or item. {fix}"
            + pack.skipped_lines()
        )
    return pack.finish()
