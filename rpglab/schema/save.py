"""Writes what a ruleset adds to those it extends, by editing the text of the file it came from."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rpglab.errors import Error, RulesetError
from rpglab.schema.document import Document, RenamedKey
from rpglab.schema.extending import as_users_own
from rpglab.schema.merge import difference, merged, same
from rpglab.schema.models.ruleset import FORMAT
from rpglab.schema.readers.files import SourceFile, file_path, with_plain_line_ends
from rpglab.schema.readers.layers import RULES, shipped, spelt_layer, with_table_files
from rpglab.schema.readers.parsing import parse_text
from rpglab.schema.readers.shapes import Shape
from rpglab.schema.saving.kinds import FileKind
from rpglab.schema.saving.overwriting import write_safely
from rpglab.schema.saving.paths import extended_name, file_name
from rpglab.schema.saving.revisions import Reviser
from rpglab.schema.saving.typed_lines import edited_text
from rpglab.schema.saving.writing import dumped
from rpglab.text import fold


def is_json(path: Path) -> bool:
    """Whether a file is JSON and not YAML, by its ending. Any other ending is refused."""
    if path.suffix.lower() not in (".yaml", ".yml", ".json"):
        raise RulesetError(f"`{path.name}` must end in .yaml or .json.")
    return path.suffix.lower() == ".json"


def destination_path(destination: str | os.PathLike[str]) -> Path:
    """The full path of a file to be written, which may not be among the bundled rulesets."""
    path = file_path(destination, "my-rules.yaml")
    if shipped("rulesets") in path.parents:
        raise RulesetError(
            f"{path.name} would go among the bundled rulesets. Save it in a folder of your own."
        )
    return path


def can_keep_text(source: SourceFile, path: Path) -> bool:
    """Whether a file is in the same language, YAML or JSON, as the one to be written."""
    return is_json(path) == (source.path.suffix.lower() == ".json")


def _with_folded_keys(data: Any) -> Any:
    if isinstance(data, list):
        return list(map(_with_folded_keys, data))
    if not isinstance(data, dict):
        return data
    return {fold(str(key)): _with_folded_keys(value) for key, value in data.items()}


def _check_reads_back(
    content: str, target: dict[str, Any], base: dict[str, Any], shape: Shape, name: str
) -> None:
    """Refuses content that would not load as the target, so that no layout can make the editor spoil a file."""
    try:
        layer = spelt_layer(parse_text(with_plain_line_ends(content), name), name, shape)
        loaded = merged(base, layer.data, shape, [])
        is_faithful = not layer.problems and same(_with_folded_keys(loaded), _with_folded_keys(target))
    except Error:
        is_faithful = False
    if not is_faithful:
        other = "YAML" if name.lower().endswith(".json") else "JSON"
        raise RulesetError(
            f"This change cannot be written into the layout of {name}. Nothing was written. "
            f"Save it as {other}, or lay out the changed entry more plainly."
        )


def revised_content(
    source: SourceFile,
    target: dict[str, Any],
    base: dict[str, Any],
    shape: Shape,
    renamed: Sequence[RenamedKey] = (),
) -> str:
    """A file's text, edited so that it gives `target` when it is laid over `base`."""
    reviser = Reviser(renamed)
    revision = reviser.revise(source.parsed.data, target, base, shape)
    if revision.is_changed and not source.text.endswith("\n"):
        # The last line may get a line end, which a `|` block would count as a part of its text.
        revision = reviser.revise(parse_text(source.text + "\n", source.path.name).data, target, base, shape)
    content = edited_text(source, revision)
    _check_reads_back(content, target, base, shape, source.path.name)
    return content


def _new_content(target: dict[str, Any], base: dict[str, Any], kept: dict[str, Any], path: Path) -> str:
    patch = difference(base, target, RULES, kept)
    if len(patch.get("extends", ())) == 1:
        patch["extends"] = patch["extends"][0]
    content = dumped(patch, as_json=is_json(path))
    _check_reads_back(content, target, base, RULES, path.name)
    return content


def path_to_save(document: Document, destination: str | os.PathLike[str]) -> Path:
    """The full path of a file that this ruleset may be saved as."""
    path = destination_path(destination)
    if path in document.inherited_files:
        raise RulesetError(f"This ruleset extends {path.name}, so it cannot replace it. Choose another name.")
    is_json(path)  # Refuses any other ending than those of YAML and JSON.
    return path


def save(document: Document, destination: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
    """Writes a ruleset as YAML or JSON, in UTF-8, and returns the full path."""
    path = path_to_save(document, destination)
    document = as_users_own(document)
    base = document.base
    own = document.own
    extends = [extended_name(parent, path.parent) for parent in own.extends]

    def as_written(data: dict[str, Any]) -> dict[str, Any]:
        rest = {key: value for key, value in data.items() if key != "format"}
        return with_table_files(rest, lambda file: file_name(file, path.parent))

    target: dict[str, Any] = {"format": own.data.get("format") or FORMAT}
    typed = own.source.parsed.data if own.source else {}
    if extends or any(RULES.key(key) == "extends" and value == [] for key, value in typed.items()):
        target["extends"] = extends
    target |= as_written(document.data)
    if own.source and can_keep_text(own.source, path):
        content = revised_content(own.source, target, as_written(base), RULES, document.renamed)
    else:
        content = _new_content(target, as_written(base), own.data, path)
    write_safely(path, content, FileKind.RULESET, own.source, overwrite=overwrite)
    return path
