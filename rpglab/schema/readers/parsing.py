"""YAML or JSON, as people type it, to plain data that remembers the line of every key."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

import yaml

from rpglab.errors import RulesetError, listed
from rpglab.schema.readers.nodes import (
    MAX_NESTING,
    YamlNode,
    json_documents,
    strict_json,
    too_big,
    yaml_documents,
)
from rpglab.schema.readers.shapes import KeyPath

_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_MOST_SYNTAX_FAULTS = 20
_KEY = r"[ \t]*(?:- +)*[^\s:#'\"\[{][^:#\n]*"
CURLY_QUOTES = "“”„«‘’"


@dataclass(frozen=True)
class Parsed:
    data: Any
    lines: dict[KeyPath, int]
    # Faults that did not stop the reading, each with its file and line.
    problems: tuple[str, ...] = ()
    # The same data and lines in a form that any parser reads alike.
    text: str = ""


def _scalar(node: YamlNode) -> Any:
    text = node.text
    if not node.bare or node.tag == "tag:yaml.org,2002:str":
        return text
    if text.lower() in _WORDS and text in (text.lower(), text.upper(), text.title()):
        return _WORDS[text.lower()]
    if re.fullmatch(r"[-+]?[0-9]{1,40}", text):
        return int(text)
    is_decimal = re.fullmatch(
        r"[-+]?(?:[0-9]{1,40}\.?[0-9]{0,40}|\.[0-9]{1,40})(?:[eE][-+]?[0-9]{1,2})?", text
    )
    return float(text) if is_decimal else text


def _touch(left: YamlNode, right: YamlNode) -> bool:
    """Whether two numbers have only a comma between them."""
    return (
        (left.line, left.column + len(left.text) + 1) == (right.line, right.column)
        and left.bare
        and right.bare
        and bool(re.fullmatch(r"[-+−–]?\d+,\d+", f"{left.text},{right.text}"))
    )


class _NodeReader:
    def __init__(self, name: str, text: str) -> None:
        self.name, self.typed = name, text.split("\n")
        self.lines: dict[KeyPath, int] = {}
        self.problems: list[str] = []
        # What must stand in quotes to mean what it says: by line and first column, its end and its text.
        self.quoted: dict[tuple[int, int], tuple[int, str]] = {}

    def _note(self, node: YamlNode, message: str) -> None:
        self.problems.append(f"{self.name}, line {node.line + 1}: {message}")

    def read(self, node: YamlNode, path: KeyPath) -> Any:
        if len(path) > MAX_NESTING:
            raise too_big(self.name)
        self.lines.setdefault(path, node.line + 1)
        if node.tag and not node.tag.startswith("tag:yaml.org"):
            self._note(node, "YAML reads a value that starts with `!` as a tag. Put it in quotes.")
        if node.kind == "mapping":
            return self._mapping(node, path)
        if node.kind == "list":
            self._check_list(node)
            return [self.read(child, (*path, index)) for index, child in enumerate(node.children)]
        self._straighten(node)
        return _scalar(node)

    def _straighten(self, node: YamlNode) -> None:
        if node.bare and node.text and node.text[0] in CURLY_QUOTES and node.line < len(self.typed):
            rest = self.typed[node.line][node.column :]
            pair = r"(?:[“”„«]([^“”«»]*)[“”»]|[‘’]([^‘]*?)’)(?=\s*(?:[,\]}:#]|$))"
            if (found := re.match(pair, rest)) and len(found[0]) >= len(node.text):
                self.quoted[node.line, node.column] = node.column + found.end(), found[1] or found[2] or ""

    def _check_list(self, node: YamlNode) -> None:
        if self._was_split(node, node.children) or not node.flow:
            return
        pairs = list(pairwise(node.children))
        tight = [pair for pair in pairs if _touch(*pair)]
        spaced = any(
            a.line == b.line and self.typed[b.line][b.column - 1 : b.column] == " " for a, b in pairs
        )
        for left, right in tight if spaced else ():
            self._note(
                left,
                f"`{left.text},{right.text}` could be one number or two. "
                f"Write `{left.text}.{right.text}` or `{left.text}, {right.text}`.",
            )

    def _was_split(self, parent: YamlNode, values: list[YamlNode]) -> bool:
        for node in values if parent.flow else ():
            if node.bare and node.text.count("(") > node.text.count(")"):
                self._note(node, f"YAML ends `{node.text}` at the comma. Put the whole formula in quotes.")
                return True
        return False

    def _mapping(self, node: YamlNode, path: KeyPath) -> dict[str, Any]:
        result: dict[str, Any] = {}
        inherited: dict[str, Any] = {}
        keys, values = node.children[::2], node.children[1::2]
        split = self._was_split(node, values)
        for key, value, before in zip(keys, values, [node, *values], strict=False):
            self._straighten(key)
            if key.kind != "scalar":
                self._note(key, "A key must be plain text. If this is a formula, put it in quotes.")
            elif key.text == "<<" and key.bare:
                found = self.read(value, path)
                for other in found if isinstance(found, list) else [found]:
                    if not isinstance(other, dict):
                        self._note(key, "`<<` takes a mapping, such as an alias.")
                    inherited = (other if isinstance(other, dict) else {}) | inherited
            elif node.flow and value.bare and not value.text:
                if _touch(before, key):
                    end = key.column + len(key.text)
                    self.quoted[before.line, before.column] = end, f"{before.text},{key.text}"
                elif not split:
                    fix = "If the comma before it belongs to one, put that in quotes."
                    if re.search("[:：]", key.text):
                        fix = "Put a plain colon and a space after the key."
                    self._note(key, f"`{key.text}` has no value. {fix}")
            elif key.text in result:
                first = self.lines[*path, key.text]
                self._note(key, f"`{key.text}` is given twice, first on line {first}. Keep one.")
            else:
                self.lines[*path, key.text] = key.line + 1
                result[key.text] = self.read(value, (*path, key.text))
        return inherited | result

    def with_quotes(self) -> str:
        lines = list(self.typed)
        for (line, start), (end, text) in sorted(self.quoted.items(), reverse=True):
            lines[line] = lines[line][:start] + json.dumps(text, ensure_ascii=False) + lines[line][end:]
        return "\n".join(lines)


def _advice(problem: str, line: str) -> str:
    if re.match(r"\s*\t", line):
        return "YAML does not allow tabs. Indent with spaces."
    if (
        re.search(r"[:\-\[{,]\s*[@`%*&!|>]", line)
        or line.count(": ") > 1
        or re.search(r": *['\"].*['\"] *\S", line)
    ):
        return "YAML trips over a sign in this line. If it is a formula or text, put it in quotes."
    return (
        f"This is not valid YAML ({problem}). In this line and the one above, check the indentation, "
        "the brackets and the space after each colon."
    )


def _yaml_documents(text: str, name: str, problems: list[str]) -> tuple[list[YamlNode], str]:
    """Where quotes would mend a line, it goes on as if they were there, to find the other faults too."""
    while True:
        try:
            return yaml_documents(text, name), text
        except yaml.MarkedYAMLError as problem:
            if "nesting depth" in str(problem.problem):
                raise too_big(name) from None
            lines = text.split("\n")
            mark = problem.context_mark if "end of stream" in str(problem.problem) else problem.problem_mark
            number = min(mark.line if mark else 0, len(text.rstrip().split("\n")) - 1)
            advice = _advice(str(problem.problem), line := lines[number])
            if problems and problems[-1].startswith(f"{name}, line {number + 1}:"):
                raise RulesetError(listed(problems)) from None
            problems.append(f"{name}, line {number + 1}: {advice}\n    {line.strip()[:120]}".rstrip())
            found = re.fullmatch(rf"({_KEY}: +)([^\s\[{{].*?)(\s+#.*)?", line[:1000])
            if not found or "in quotes" not in advice or len(problems) == _MOST_SYNTAX_FAULTS:
                raise RulesetError(listed(problems)) from None
            lines[number] = found[1] + json.dumps(found[2], ensure_ascii=False)
            text = "\n".join(lines)
        except yaml.YAMLError:
            control = re.search("[\0-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]", text)
            number = text.count("\n", 0, control.start() if control else 0)
            raise RulesetError(
                f"{name}, line {number + 1}: There is an invisible control character here. Type the line again."
            ) from None


def _plain_spaces(text: str) -> str:
    """Text pasted from a web page or a word processor has other spaces, where YAML needs plain ones."""
    text = re.sub("[\u2028\u2029\x85]|(?<=[:,-])[\xa0\t]", " ", text)
    return re.sub(
        r"(?m)^[ \xa0\u3000]+|(?<![ \t\xa0])[ \t\xa0]++(?=#|$)", lambda found: " " * len(found[0]), text
    )


@lru_cache(maxsize=64)
def parse_text(text: str, name: str) -> Parsed:
    """YAML or JSON, by the name's ending. The result is shared, so it must not be changed."""
    problems: list[str] = []
    if not name.lower().endswith(".json"):
        documents, text = _yaml_documents(_plain_spaces(text), name, problems)
    else:
        try:
            documents = json_documents(text := strict_json(text), name)
        except json.JSONDecodeError as problem:
            curly = re.match(f"[{CURLY_QUOTES}']", text[problem.pos :])
            raise RulesetError(
                f"{name}, line {problem.lineno}: This is not valid JSON ({problem.msg}). "
                + (
                    'Use straight double quotes: ".'
                    if curly
                    else "Look for a missing comma, quote or bracket."
                )
            ) from None
    first, *others = [node for node in documents if node.kind != "scalar" or node.text] or [
        YamlNode("mapping", 0)
    ]
    if others:
        problems.append(
            f"{name}, line {others[0].line + 1}: A `---` above starts a second document. Remove it."
        )
    data = (reader := _NodeReader(name, text)).read(first, ())
    if reader.quoted:
        again = parse_text(reader.with_quotes(), name)
        return Parsed(again.data, again.lines, (*problems, *again.problems), again.text)
    return Parsed(data, reader.lines, (*problems, *reader.problems), text)
