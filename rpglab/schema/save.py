"""Writes what a ruleset adds to those it extends, keeping the comments and order of the file it came from."""

from __future__ import annotations

import copy
import io
import json
import os
import re
from collections import Counter
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError

from rpglab.errors import RulesetError
from rpglab.schema.document import Document
from rpglab.schema.merge import difference, merged, same
from rpglab.schema.models.ruleset import FORMAT
from rpglab.schema.readers.files import file_path, read_source_text, write_atomically
from rpglab.schema.readers.layers import RULES, bundled, shipped, spelt_layer, with_table_files
from rpglab.schema.readers.nodes import without_comments
from rpglab.schema.readers.parsing import CURLY_QUOTES, parse_text
from rpglab.schema.readers.shapes import Shape, Speller, id_key, matching
from rpglab.text import fold, loose

_SHORT_LINE = 60


def is_json(path: Path) -> bool:
    if path.suffix.lower() not in (".yaml", ".yml", ".json"):
        raise RulesetError(f"`{path.name}` must end in .yaml or .json.")
    return path.suffix.lower() == ".json"


def _yaml(like: str = "") -> YAML:
    """A writer that indents as the given text does."""
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    nested = re.search(r"(?m)^[^\s#].*:[ \t]*(?:#.*)?\n(?:\s*#.*\n|\s*\n)*( +)[^\s#-]", like)
    dashed = re.search(r"(?m)^( *)[^\s#-].*:[ \t]*(?:#.*)?\n(?:\s*#.*\n|\s*\n)*\1( *)- ", like)
    offset = len(dashed[2]) if dashed else 2
    yaml.indent(mapping=len(nested[1]) if nested else 2, sequence=offset + 2, offset=offset)
    yaml.representer.add_representer(
        type(None), lambda r, _: r.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    yaml.representer.add_representer(str, _text)
    return yaml


def _text(representer: Any, text: str) -> Any:
    """In quotes, where it would be read back as something else without them."""
    style = '"' if re.search(f"^[{CURLY_QUOTES}]|[\xa0\x85\u2028\u2029]|^\\?|\\?$", text) else None
    return representer.represent_scalar("tag:yaml.org,2002:str", text, style)


def dumped(data: Any, *, as_json: bool, like: str = "") -> str:
    if as_json:
        return json.dumps(data, indent=2, ensure_ascii=False) + "\n"
    stream = io.StringIO()
    _yaml(like).dump(data, stream)
    return stream.getvalue()


def _unshared(value: Any) -> Any:
    """A copy in which nothing stands twice, since YAML would write that as an alias. Short things take one line."""
    if isinstance(value, dict):
        inner = list(value.values())
        copied: Any = CommentedMap((str(key), _unshared(entry)) for key, entry in value.items())
    elif isinstance(value, list | tuple):
        inner, copied = list(value), CommentedSeq(map(_unshared, value))
    else:
        return value
    is_flat = not any(isinstance(entry, dict | list) for entry in inner)
    is_row = isinstance(value, list) and not any(
        isinstance(entry, str) and len(entry) > 40 for entry in inner
    )
    if is_flat and (is_row or (len(inner) > 1 and len(str(value)) <= _SHORT_LINE)):
        copied.fa.set_flow_style()
    return copied


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another Windows drive
        return path.as_posix()


def extended_name(path: Path, folder: Path) -> str:
    """What a file in the folder writes after `extends`."""
    names = bundled()
    if path in names.values():
        return path.stem
    relative = _relative(path, folder)
    return f"./{relative}" if loose(relative) in map(loose, names) else relative


class _Rewriter:
    """Changes a file's own tree, as little as it can, until it says what is wanted."""

    def __init__(self, root: Any) -> None:
        self._uses: Counter[int] = Counter()
        self._count(root)

    def _count(self, node: Any) -> None:
        if isinstance(node, dict | list):
            self._uses.update([id(node), *(id(parent) for parent in getattr(node, "merge", ()))])
            for child in node.values() if isinstance(node, dict) else node:
                self._count(child)

    def rewritten(self, node: Any, wanted: Any, shape: Shape) -> Any:
        if same(Speller().spell(node, shape), wanted):
            return node
        if self._uses[id(node)] > 1:
            # Other places share this one through an alias, and must stay as they are.
            node = copy.copy(node)
            node.yaml_set_anchor(None)
        if shape.kind in ("model", "section") and isinstance(wanted, dict) and isinstance(node, dict | list):
            return self._mapping(node, wanted, shape)
        if isinstance(wanted, list) and isinstance(node, list):
            return self._list(node, wanted, shape)
        if not isinstance(node, dict | list) and node is not None:
            for short in (
                wanted.values() if isinstance(wanted, dict) else wanted if isinstance(wanted, list) else ()
            ):
                if not isinstance(short, dict | list) and _says(Speller().spell(short, shape), wanted):
                    return short
        return _unshared(wanted)

    def _list(self, node: list[Any], wanted: list[Any], shape: Shape) -> list[Any]:
        inner = shape.child(0)
        for index in reversed(range(len(node))):
            if len(node) > len(wanted) and Speller().spell(node[index], inner) not in wanted:
                del node[index]
        while len(node) > len(wanted):
            del node[len(node) - 1]
        for index, entry in enumerate(wanted):
            if index < len(node):
                node[index] = self.rewritten(node[index], entry, inner)
            else:
                node.append(_unshared(entry))
        return node

    def _mapping(self, node: Any, wanted: dict[str, Any], shape: Shape) -> Any:
        listed = isinstance(node, list)
        if listed and None in wanted.values():
            return _unshared(wanted)  # a list of entries has no way to delete one
        missing = dict(wanted)
        for at in reversed(range(len(node))) if listed else list(node):
            key = shape.key(node[at][id_key(node[at])] if listed else at)
            if key is None:
                continue  # an entry's id
            if (key := matching(missing, key)) not in missing:
                del node[at]
                continue
            entry = node[at]
            own = id_key(entry) if shape.kind == "section" and shape.child(key).kind == "model" else None
            bare = entry if own is None else {k: v for k, v in entry.items() if k != own}
            if not same(Speller().spell(bare, shape.child(key)), value := missing.pop(key)):
                node[at] = self.rewritten(entry, value, shape.child(key))
        for key, value in missing.items():
            if listed:
                node.append({"id": key} | _unshared(value))
            else:
                node[key] = _unshared(value)
        return node


def _says(spelt: Any, wanted: Any) -> bool:
    return same(
        {k: v for k, v in spelt.items() if v is not None} if isinstance(spelt, dict) else spelt, wanted
    )


def _comparable(data: Any) -> Any:
    return (
        {fold(str(key)): _comparable(value) for key, value in data.items()}
        if isinstance(data, dict)
        else data
    )


def destination_path(destination: str | os.PathLike[str]) -> Path:
    path = file_path(destination, "my-rules.yaml")
    if shipped("rulesets") in path.parents:
        raise RulesetError(
            f"{path.name} would go among the bundled rulesets. Save it in a folder of your own."
        )
    return path


def _own_tree(text: str, name: str) -> Any:
    try:
        # A file of nothing but comments needs a key to hang them on.
        return _yaml().load(text) or _yaml().load(f"{text}\nformat: {FORMAT}\n")
    except (YAMLError, ValueError) as problem:
        mark = getattr(problem, "problem_mark", None)
        raise RulesetError(
            f"{name}{f', line {mark.line + 1}' if mark else ''}: This layout cannot be kept. "
            "Nothing was written. Save as .json, or put that value in quotes."
        ) from None


def save(document: Document, destination: str | os.PathLike[str]) -> Path:
    path, own = destination_path(destination), document.own
    as_json = is_json(path)
    if path in document.inherited_files:
        raise RulesetError(f"This ruleset extends {path.name}, so it cannot replace it. Choose another name.")
    if as_json and path == own.path and path.exists():
        on_disk = read_source_text(path, document.assumed_encoding)
        if without_comments(on_disk) != on_disk:
            raise RulesetError(f"Saving would lose the comments in {path.name}. Choose another name.")
    base, extends, text, kept = document.base, own.extends, own.text, own.data
    if own.path and (own.path.is_dir() or shipped("rulesets") in own.path.parents):
        base, extends, text, kept = merged(base, own.data, RULES, []), (own.path,), None, {}

    patch = difference(base, document.data, RULES, kept)
    wanted: dict[str, Any] = {"format": FORMAT}
    if extends:
        wanted["extends"] = [extended_name(parent, path.parent) for parent in extends]
    wanted |= with_table_files(patch, lambda file: _relative(Path(file), path.parent))

    if text and own.path and is_json(path) == (own.path.suffix.lower() == ".json"):
        root = json.loads(text) if as_json else _own_tree(text, own.path.name)
        if isinstance(root, CommentedMap) and not any(RULES.key(key) == "format" for key in root):
            root.insert(0, "format", FORMAT)
        root = _Rewriter(root).rewritten(root, wanted, RULES)
    else:
        root, text = _unshared(wanted | ({"extends": wanted["extends"][0]} if len(extends) == 1 else {})), ""
        root.fa.set_block_style()
    content = dumped(root, as_json=as_json, like=text)

    read_back = spelt_layer(parse_text(content, path.name), path.name).data
    if _comparable(merged(base, read_back, RULES, [])) != _comparable(merged(base, wanted, RULES, [])):
        raise RulesetError(
            f"This change cannot be written into the layout of {path.name}, probably because of a `<<` in it. "
            "Nothing was written. Save as .json, or write that entry out in full."
        )
    write_atomically(path, content)
    return path
