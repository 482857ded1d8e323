"""YAML or JSON text as a tree of nodes that know their lines."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import yaml

from rpglab.errors import LimitError
from rpglab.text import encodable

MAX_NESTING = 50
MAX_VALUES = 500_000

# libyaml, where it is installed, reads many times faster.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_JSON_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_JSON_COMMENT = re.compile(rf"({_JSON_STRING})|//.*|/\*(?s:.*?)(?:\*/|\Z)")
_JSON_LAST_COMMA = re.compile(rf"({_JSON_STRING})|,(?=\s*+[\]}}])")
_JSON_TOKEN = re.compile(rf"{_JSON_STRING}|[\[\]{{}}\n]|[^\s\[\]{{}},:]+")


@dataclass(slots=True)
class YamlNode:
    """A value as it was typed, and where. JSON is read into these too, so that one reader serves both."""

    kind: Literal["scalar", "list", "mapping"]
    # Both count from 0.
    line: int
    column: int = 0
    text: str = ""
    # Whether it is a scalar with no quotes.
    bare: bool = False
    # Whether it is a YAML collection in brackets.
    flow: bool = False
    tag: str | None = None
    # A mapping's keys and values alternate.
    children: list[YamlNode] = field(default_factory=list)
    # Its first character in the text, with any anchor or tag, and the one after its last. `save` edits by these.
    # A collection without brackets ends only where the next thing starts.
    start: int = 0
    end: int = 0
    anchor: str | None = None
    # An alias is a copy of its anchor's node, in which only `start` and `end` are its own.
    is_alias: bool = False


class _Tree:
    """Grows node by node, and stops as soon as it passes a limit."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.size = 0
        # The collections that have started and not ended, inside a list of the documents.
        self.open = [YamlNode("list", 0)]

    def add(self, node: YamlNode, size: int = 1) -> None:
        """Puts a node into the innermost open collection. An alias counts as `size` values."""
        self.size += size
        if self.size > MAX_VALUES or len(self.open) > MAX_NESTING:
            raise too_big(self.name)
        self.open[-1].children.append(node)

    def start(self, collection: YamlNode) -> None:
        """Adds a list or a mapping, into which the next nodes go."""
        self.add(collection)
        self.open.append(collection)


def too_big(name: str) -> LimitError:
    """The refusal of data that is nested too deeply or has too many values."""
    return LimitError(
        f"{name} is beyond the limits of {MAX_NESTING} levels of nesting and {MAX_VALUES:,} keys and values, "
        "with every alias counted in full. Flatten it, split it, or use fewer aliases."
    )


def yaml_documents(text: str, name: str) -> list[YamlNode]:
    """The root of each document, with every alias followed. Raises yaml.YAMLError."""
    tree = _Tree(name)
    # Each anchor's node, and how many values it holds.
    anchors: dict[str, tuple[YamlNode, int]] = {}
    # Each open collection's anchor, and the size of the tree before it.
    started: list[tuple[str | None, int]] = []
    event: Any
    for event in yaml.parse(text, _LOADER):
        mark = event.start_mark
        start, end = mark.index, event.end_mark.index
        if isinstance(event, yaml.ScalarEvent):
            node = YamlNode(
                "scalar", mark.line, mark.column, event.value, bare=not event.style, tag=event.tag
            )
            node.start, node.end = start, end
            tree.add(node)
            if event.anchor:
                node.anchor = event.anchor
                anchors[event.anchor] = node, 1
        elif isinstance(event, yaml.CollectionStartEvent):
            started.append((event.anchor, tree.size))
            kind: Any = "mapping" if isinstance(event, yaml.MappingStartEvent) else "list"
            node = YamlNode(kind, mark.line, mark.column, flow=bool(event.flow_style), tag=event.tag)
            node.start = start
            tree.start(node)
        elif isinstance(event, yaml.CollectionEndEvent):
            node = tree.open.pop()
            node.end = end
            anchor, size_before = started.pop()
            if anchor:
                node.anchor = anchor
                anchors[anchor] = node, tree.size - size_before
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise yaml.MarkedYAMLError(problem=f"no `&{event.anchor}` ends above", problem_mark=mark)
            node, size = anchors[event.anchor]
            tree.add(replace(node, start=start, end=end, is_alias=True), size)
    return tree.open[0].children


def _blanked(found: re.Match[str]) -> str:
    """A string as it is, and any other match as spaces, so that lines and columns stay."""
    return found[1] or re.sub(".", " ", found[0])


def strict_json(text: str) -> str:
    """The text with spaces in place of comments and of commas that end a list."""
    return _JSON_LAST_COMMA.sub(_blanked, _JSON_COMMENT.sub(_blanked, text))


def json_documents(text: str, name: str) -> list[YamlNode]:
    """The root of a JSON text, in a list as `yaml_documents` gives it. Raises json.JSONDecodeError."""
    try:
        # `json` checks the text, but tells neither lines nor repeated keys, so the tokens are read below.
        json.loads(text, parse_int=str)
    except RecursionError:
        raise too_big(name) from None
    tree = _Tree(name)
    line = 0
    for found in _JSON_TOKEN.finditer(text):
        token = found[0]
        start, end = found.span()
        if token == "\n":
            line += 1
        elif token in ("[", "{"):
            tree.start(YamlNode("list" if token == "[" else "mapping", line, start=start))
        elif token in ("]", "}"):
            tree.open.pop().end = end
        elif token[0] == '"':
            tree.add(YamlNode("scalar", line, text=encodable(json.loads(token)), start=start, end=end))
        else:
            tree.add(YamlNode("scalar", line, text=token, bare=True, start=start, end=end))
    return tree.open[0].children
