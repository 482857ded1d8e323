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
from rpglab.schema.readers.layers import RULES, Layer, bundled, shipped, spelt_layer, with_table_files
from rpglab.schema.readers.nodes import without_comments
from rpglab.schema.readers.parsing import CURLY_QUOTES, parse_text
from rpglab.schema.readers.shapes import Shape, Speller, id_key, matching
from rpglab.text import fold, loose

# The longest mapping that is written on one line, and the longest text in a list that is.
_SHORT_LINE = 60
_SHORT_TEXT = 40


def is_json(path: Path) -> bool:
    """Whether a file is JSON and not YAML, by its ending. Any other ending is refused."""
    if path.suffix.lower() not in (".yaml", ".yml", ".json"):
        raise RulesetError(f"`{path.name}` must end in .yaml or .json.")
    return path.suffix.lower() == ".json"


def _yaml(like: str = "") -> YAML:
    """A writer that indents as the given text does."""
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 4096  # so that no long formula is folded
    # The first key inside a mapping, and the first dash of a list, past any comments and empty lines.
    nested = re.search(r"(?m)^[^\s#].*:[ \t]*(?:#.*)?\n(?:\s*#.*\n|\s*\n)*( +)[^\s#-]", like)
    dashed = re.search(r"(?m)^( *)[^\s#-].*:[ \t]*(?:#.*)?\n(?:\s*#.*\n|\s*\n)*\1( *)- ", like)
    offset = len(dashed[2]) if dashed else 2
    yaml.indent(mapping=len(nested[1]) if nested else 2, sequence=offset + 2, offset=offset)
    yaml.representer.add_representer(type(None), _represent_null)
    yaml.representer.add_representer(str, _represent_text)
    return yaml


def _represent_null(representer: Any, _: None) -> Any:
    """Written out, since an empty value that deletes looks like a slip."""
    return representer.represent_scalar("tag:yaml.org,2002:null", "null")


def _represent_text(representer: Any, text: str) -> Any:
    """In quotes, where it would be read back as something else without them."""
    style = '"' if re.search(f"^[{CURLY_QUOTES}]|[\xa0\x85\u2028\u2029]|^\\?|\\?$", text) else None
    return representer.represent_scalar("tag:yaml.org,2002:str", text, style)


def dumped(data: Any, *, as_json: bool, like: str = "") -> str:
    """Data as JSON, or as YAML that is indented as the text `like` is."""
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
        inner = list(value)
        copied = CommentedSeq(map(_unshared, value))
    else:
        return value
    is_flat = not any(isinstance(entry, dict | list) for entry in inner)
    is_row = isinstance(value, list) and not any(
        isinstance(entry, str) and len(entry) > _SHORT_TEXT for entry in inner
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
        # In how many places each list and mapping stands, by its `id`.
        self._uses: Counter[int] = Counter()
        self._count(root)

    def _count(self, node: Any) -> None:
        if isinstance(node, dict | list):
            self._uses.update([id(node), *(id(parent) for parent in getattr(node, "merge", ()))])
            for child in node.values() if isinstance(node, dict) else node:
                self._count(child)

    def rewritten(self, node: Any, wanted: Any, shape: Shape) -> Any:
        """The node, changed in place where that is safe, or another that says `wanted`."""
        if same(Speller().spell(node, shape), wanted):
            return node
        if self._uses[id(node)] > 1:
            # Other places share this one through an alias, and must stay as they are.
            node = copy.copy(node)
            node.yaml_set_anchor(None)
        if shape.kind in ("model", "section") and isinstance(wanted, dict) and isinstance(node, dict | list):
            return self._rewritten_mapping(node, wanted, shape)
        if isinstance(wanted, list) and isinstance(node, list):
            return self._rewritten_list(node, wanted, shape)
        if not isinstance(node, dict | list) and node is not None:
            return _in_short_form(wanted, shape)
        return _unshared(wanted)

    def _rewritten_list(self, node: list[Any], wanted: list[Any], shape: Shape) -> list[Any]:
        inner = shape.child(0)
        # The entries that are gone are deleted first, so that the others keep their comments.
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

    def _rewritten_mapping(self, node: Any, wanted: dict[str, Any], shape: Shape) -> Any:
        """The node is a mapping, or a list of entries that each have an id."""
        is_list = isinstance(node, list)
        if is_list and None in wanted.values():
            return _unshared(wanted)  # a list of entries has no way to delete one
        missing = dict(wanted)
        for at in reversed(range(len(node))) if is_list else list(node):
            key = shape.key(node[at][id_key(node[at])] if is_list else at)
            if key is None:
                continue  # an entry's id
            key = matching(missing, key)
            if key not in missing:
                del node[at]
                continue
            entry = node[at]
            own = id_key(entry) if shape.kind == "section" and shape.child(key).kind == "model" else None
            bare = entry if own is None else {name: inner for name, inner in entry.items() if name != own}
            value = missing.pop(key)
            if not same(Speller().spell(bare, shape.child(key)), value):
                node[at] = self.rewritten(entry, value, shape.child(key))
        for key, value in missing.items():
            if is_list:
                node.append({"id": key} | _unshared(value))
            else:
                node[key] = _unshared(value)
        return node


def _in_short_form(wanted: Any, shape: Shape) -> Any:
    """The lone value that stands for all of `wanted`, as `3` does for `{value: 3}`; or else `wanted` in full."""
    if isinstance(wanted, dict | list):
        for short in wanted.values() if isinstance(wanted, dict) else wanted:
            if not isinstance(short, dict | list) and _stands_for(short, wanted, shape):
                return short
    return _unshared(wanted)


def _stands_for(short: Any, wanted: Any, shape: Shape) -> bool:
    spelt = Speller().spell(short, shape)
    if isinstance(spelt, dict):
        spelt = {key: value for key, value in spelt.items() if value is not None}
    return same(spelt, wanted)


def _with_folded_keys(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    return {fold(str(key)): _with_folded_keys(value) for key, value in data.items()}


def destination_path(destination: str | os.PathLike[str]) -> Path:
    """The full path of a file to be written, which may not be among the bundled rulesets."""
    path = file_path(destination, "my-rules.yaml")
    if shipped("rulesets") in path.parents:
        raise RulesetError(
            f"{path.name} would go among the bundled rulesets. Save it in a folder of your own."
        )
    return path


def _own_tree(text: str, name: str) -> Any:
    """A YAML file's tree, with its comments, order and quotes."""
    try:
        # A file of nothing but comments needs a key to hang them on.
        return _yaml().load(text) or _yaml().load(f"{text}\nformat: {FORMAT}\n")
    except (YAMLError, ValueError) as problem:
        mark = getattr(problem, "problem_mark", None)
        place = f"{name}, line {mark.line + 1}" if mark else name
        raise RulesetError(
            f"{place}: This layout cannot be kept. "
            "Nothing was written. Save as .json, or put that value in quotes."
        ) from None


def _check_replaceable(document: Document, path: Path) -> None:
    """Refuses to write over a file if something in it would be lost."""
    if path in document.inherited_files:
        raise RulesetError(f"This ruleset extends {path.name}, so it cannot replace it. Choose another name.")
    if is_json(path) and path == document.own.path and path.exists():
        on_disk = read_source_text(path, document.assumed_encoding)
        if without_comments(on_disk) != on_disk:
            raise RulesetError(f"Saving would lose the comments in {path.name}. Choose another name.")


def _content(wanted: dict[str, Any], own: Layer, *, as_json: bool) -> str:
    """The text of a file that says `wanted`, in the layout of the loaded file if that is of the same kind."""
    if own.text and own.path and as_json == (own.path.suffix.lower() == ".json"):
        root = json.loads(own.text) if as_json else _own_tree(own.text, own.path.name)
        if isinstance(root, CommentedMap) and not any(RULES.key(key) == "format" for key in root):
            root.insert(0, "format", FORMAT)
        return dumped(_Rewriter(root).rewritten(root, wanted, RULES), as_json=as_json, like=own.text)
    if len(own.extends) == 1:
        wanted = wanted | {"extends": wanted["extends"][0]}
    root = _unshared(wanted)
    root.fa.set_block_style()
    return dumped(root, as_json=as_json)


def _check_reads_back(content: str, wanted: dict[str, Any], base: dict[str, Any], name: str) -> None:
    """Refuses content that would load as another ruleset than `wanted` does."""
    read_back = spelt_layer(parse_text(content, name), name).data
    loaded, meant = (_with_folded_keys(merged(base, data, RULES, [])) for data in (read_back, wanted))
    if loaded != meant:
        raise RulesetError(
            f"This change cannot be written into the layout of {name}, probably because of a `<<` in it. "
            "Nothing was written. Save as .json, or write that entry out in full."
        )


def save(document: Document, destination: str | os.PathLike[str]) -> Path:
    """Writes a ruleset as YAML or JSON, in UTF-8, and returns the full path."""
    path = destination_path(destination)
    as_json = is_json(path)
    _check_replaceable(document, path)
    base = document.base
    own = document.own
    if own.path and (own.path.is_dir() or shipped("rulesets") in own.path.parents):
        # A pack or a bundled ruleset is not copied: the new file extends it.
        base = merged(base, own.data, RULES, [])
        own = Layer({}, extends=(own.path,))

    wanted: dict[str, Any] = {"format": FORMAT}
    if own.extends:
        wanted["extends"] = [extended_name(parent, path.parent) for parent in own.extends]
    patch = difference(base, document.data, RULES, own.data)
    wanted |= with_table_files(patch, lambda file: _relative(Path(file), path.parent))

    content = _content(wanted, own, as_json=as_json)
    _check_reads_back(content, wanted, base, path.name)
    write_atomically(path, content)
    return path
