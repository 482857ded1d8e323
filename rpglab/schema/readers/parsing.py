"""YAML or JSON, as people type it, to plain data that remembers the line of every key."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.resources import files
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
# A line up to the colon after its key.
_KEY = r"[ \t]*(?:- +)*[^\s:#'\"\[{][^:#\n]*"
CURLY_QUOTES = "“”„«‘’"


@dataclass(frozen=True)
class Parsed:
    """A file's data with its keys as they were typed, and the line of each, counted from 1."""

    data: Any
    lines: dict[KeyPath, int]
    # Faults that did not stop the reading, each with its file and line.
    problems: tuple[str, ...] = ()
    # The same data and lines in a form that any parser reads alike.
    text: str = ""


def scalar_value(node: YamlNode) -> Any:
    """The null, truth value or number that a bare scalar spells, or else its text. `no` and `on` are text."""
    text = node.text
    if not node.bare or node.tag == "tag:yaml.org,2002:str":
        return text
    if text.lower() in _WORDS and text in (text.lower(), text.upper(), text.title()):
        return _WORDS[text.lower()]
    if text[:1].isalpha():
        return text  # Most scalars are keys and ids, which need not wait for the two patterns.
    if re.fullmatch(r"[-+]?[0-9]{1,40}", text):
        return int(text)
    is_decimal = re.fullmatch(
        r"[-+]?(?:[0-9]{1,40}\.?[0-9]{0,40}|\.[0-9]{1,40})(?:[eE][-+]?[0-9]{1,2})?", text
    )
    return float(text) if is_decimal else text


def _could_be_decimal(left: YamlNode, right: YamlNode) -> bool:
    """Whether two numbers have only a comma between them, as in `0,5`."""
    return (
        (left.line, left.column + len(left.text) + 1) == (right.line, right.column)
        and left.bare
        and right.bare
        and bool(re.fullmatch(r"[-+−–]?\d+,\d+", f"{left.text},{right.text}"))
    )


class _NodeReader:
    """Turns nodes into plain data, and notes where YAML reads something other than the author meant."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text
        self.lines: dict[KeyPath, int] = {}
        self.problems: list[str] = []
        # What must stand in quotes to mean what it says: by line and first column, its end and its text.
        self.quoted: dict[tuple[int, int], tuple[int, str]] = {}

    @cached_property
    def typed_lines(self) -> list[str]:
        return self.text.split("\n")

    def _note(self, node: YamlNode, message: str) -> None:
        self.problems.append(f"{self.name}, line {node.line + 1}: {message}")

    def read(self, node: YamlNode, path: KeyPath) -> Any:
        """The data of the node at a path."""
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
        self._mark_curly_quotes(node)
        return scalar_value(node)

    def _mark_curly_quotes(self, node: YamlNode) -> None:
        """Marks text between curly quotes, which YAML does not know, to be put in straight ones."""
        if node.bare and node.text and node.text[0] in CURLY_QUOTES and node.line < len(self.typed_lines):
            rest = self.typed_lines[node.line][node.column :]
            pair = r"(?:[“”„«]([^“”«»]*)[“”»]|[‘’]([^‘]*?)’)(?=\s*(?:[,\]}:#]|$))"
            found = re.match(pair, rest)
            if found and len(found[0]) >= len(node.text):
                self.quoted[node.line, node.column] = node.column + found.end(), found[1] or found[2] or ""

    def _check_list(self, node: YamlNode) -> None:
        """Notes the commas in a bracketed list that may not be meant to separate its entries."""
        if not node.flow or self._note_split_formula(node.children):
            return
        pairs = list(pairwise(node.children))
        # In `[1,2,3]` every comma separates. Only `[1,2, 3]` leaves a doubt.
        if not any(left.line == right.line and self._follows_space(right) for left, right in pairs):
            return
        for left, right in pairs:
            if _could_be_decimal(left, right):
                self._note(
                    left,
                    f"`{left.text},{right.text}` could be one number or two. "
                    f"Write `{left.text}.{right.text}` or `{left.text}, {right.text}`.",
                )

    def _follows_space(self, node: YamlNode) -> bool:
        return self.typed_lines[node.line][node.column - 1 : node.column] == " "

    def _note_split_formula(self, values: list[YamlNode]) -> bool:
        """Notes the first value between brackets that a comma cut short, and says whether there is one."""
        for node in values:
            if node.bare and node.text.count("(") > node.text.count(")"):
                self._note(node, f"YAML ends `{node.text}` at the comma. Put the whole formula in quotes.")
                return True
        return False

    def _mapping(self, node: YamlNode, path: KeyPath) -> dict[str, Any]:
        result: dict[str, Any] = {}
        inherited: dict[str, Any] = {}
        keys, values = node.children[::2], node.children[1::2]
        has_split_formula = node.flow and self._note_split_formula(values)
        for key, value, before in zip(keys, values, [node, *values], strict=False):
            self._mark_curly_quotes(key)
            if key.kind != "scalar":
                self._note(key, "A key must be plain text. If this is a formula, put it in quotes.")
            elif key.text == "<<" and key.bare:
                inherited = self._merged_in(key, value, path) | inherited
            elif node.flow and value.bare and not value.text:
                # YAML reads `{a: 0,5}` as `a: 0` and a key `5` with no value.
                if _could_be_decimal(before, key):
                    end = key.column + len(key.text)
                    self.quoted[before.line, before.column] = end, f"{before.text},{key.text}"
                elif not has_split_formula:
                    self._note_missing_value(key)
            elif key.text in result:
                first = self.lines[*path, key.text]
                self._note(key, f"`{key.text}` is given twice, first on line {first}. Keep one.")
            else:
                self.lines[*path, key.text] = key.line + 1
                result[key.text] = self.read(value, (*path, key.text))
        return inherited | result

    def _merged_in(self, key: YamlNode, value: YamlNode, path: KeyPath) -> dict[str, Any]:
        """What a `<<` key brings. Of several mappings, the earliest counts."""
        found = self.read(value, path)
        brought: dict[str, Any] = {}
        for other in found if isinstance(found, list) else [found]:
            if isinstance(other, dict):
                brought = other | brought
            else:
                self._note(key, "`<<` takes a mapping, such as an alias.")
        return brought

    def _note_missing_value(self, key: YamlNode) -> None:
        if re.search("[:：]", key.text):
            fix = "Put a plain colon and a space after the key."
        else:
            fix = "If the comma before it belongs to one, put that in quotes."
        self._note(key, f"`{key.text}` has no value. {fix}")

    def with_quotes(self) -> str:
        """The text with straight quotes around all that was marked as needing them."""
        lines = list(self.typed_lines)
        for (line, start), (end, text) in sorted(self.quoted.items(), reverse=True):
            lines[line] = lines[line][:start] + json.dumps(text, ensure_ascii=False) + lines[line][end:]
        return "\n".join(lines)


def node_data(node: YamlNode, text: str) -> Any:
    """The data of one node of a text that has no faults."""
    return _NodeReader("", text).read(node, ())


def _advice(problem: str, line: str) -> tuple[str, bool]:
    """What to tell the author of a line that YAML refuses, and whether quotes would mend it."""
    if re.match(r"\s*\t", line):
        return "YAML does not allow tabs. Indent with spaces.", False
    starts_with_sign = re.search(r"[:\-\[{,]\s*[@`%*&!|>]", line)
    goes_on_after_quotes = re.search(r": *['\"].*['\"] *\S", line)
    if starts_with_sign or goes_on_after_quotes or line.count(": ") > 1:
        return "YAML trips over a sign in this line. If it is a formula or text, put it in quotes.", True
    return (
        f"This is not valid YAML ({problem}). In this line and the one above, check the indentation, "
        "the brackets and the space after each colon."
    ), False


def _faulty_line(problem: yaml.MarkedYAMLError, text: str) -> int:
    """The index of the line to blame. What is never closed is blamed where it opens."""
    mark = problem.context_mark if "end of stream" in str(problem.problem) else problem.problem_mark
    return min(mark.line if mark else 0, text.rstrip().count("\n"))


def _parse_yaml(text: str, name: str, problems: list[str]) -> tuple[list[YamlNode], str]:
    """The documents, and the text from which they were read.

    Where quotes would mend a line, it goes on as if they were there, to find the other faults too.
    """
    last_mended = None
    while True:
        try:
            return yaml_documents(text, name), text
        except yaml.MarkedYAMLError as problem:
            if "nesting depth" in str(problem.problem):
                raise too_big(name) from None
            index = _faulty_line(problem, text)
            if index == last_mended:
                raise RulesetError(listed(problems)) from None
            lines = text.split("\n")
            line = lines[index]
            advice, needs_quotes = _advice(str(problem.problem), line)
            problems.append(f"{name}, line {index + 1}: {advice}\n    {line.strip()[:120]}".rstrip())
            key_and_value = re.fullmatch(rf"({_KEY}: +)([^\s\[{{].*?)(\s+#.*)?", line[:1000])
            if not key_and_value or not needs_quotes or len(problems) == _MOST_SYNTAX_FAULTS:
                raise RulesetError(listed(problems)) from None
            lines[index] = key_and_value[1] + json.dumps(key_and_value[2], ensure_ascii=False)
            text = "\n".join(lines)
            last_mended = index
        except yaml.YAMLError:
            control = re.search("[\0-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]", text)
            index = text.count("\n", 0, control.start() if control else 0)
            raise RulesetError(
                f"{name}, line {index + 1}: There is an invisible control character here. Type the line again."
            ) from None


def _parse_json(text: str, name: str) -> list[YamlNode]:
    try:
        return json_documents(text, name)
    except json.JSONDecodeError as problem:
        if re.match(f"[{CURLY_QUOTES}']", text[problem.pos :]):
            fix = 'Use straight double quotes: ".'
        else:
            fix = "Look for a missing comma, quote or bracket."
        raise RulesetError(
            f"{name}, line {problem.lineno}: This is not valid JSON ({problem.msg}). {fix}"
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
    if name.lower().endswith(".json"):
        text = strict_json(text)
        documents = _parse_json(text, name)
    else:
        documents, text = _parse_yaml(_plain_spaces(text), name, problems)
    filled = [node for node in documents if node.kind != "scalar" or node.text]
    first, *others = filled or [YamlNode("mapping", 0)]
    if others:
        problems.append(
            f"{name}, line {others[0].line + 1}: A `---` above starts a second document. Remove it."
        )
    reader = _NodeReader(name, text)
    data = reader.read(first, ())
    if reader.quoted:
        again = parse_text(reader.with_quotes(), name)
        return Parsed(again.data, again.lines, (*problems, *again.problems), again.text)
    return Parsed(data, reader.lines, (*problems, *reader.problems), text)


def packaged_data(package: str, name: str) -> Any:
    """The data of a YAML file that is a part of rpglab's own code. It is shared, so it must not be changed."""
    return parse_text(files(package).joinpath(name).read_text(encoding="utf-8"), name).data
