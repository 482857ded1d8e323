"""Reads the manual's pages, and runs their examples as a reader would.

A page's blocks run in order, in one namespace and one folder. The words after a block's opening fence say how:

    python             Runs. A comment that is a number or a literal, as in `x.mean()  # 7/2`, states that line's value.
    sh                 Its `rpglab` lines run, but not `rpglab lab`. Each must exit with 0, or as `exit=1` says.
    text output        What the block before it printed, with the value of a last Python expression.
    yaml               Loads as a ruleset, unless it is marked `not-a-ruleset`.
    ... file=NAME      Is written to that file first. `append=NAME` adds to one.
"""

import ast
import io
import re
import shlex
from contextlib import redirect_stdout
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import rpglab
from rpglab.cli import main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "rulesets" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

_FENCED = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_STATED = re.compile(r"  # (Fraction\(\d+, \d+\)|-?\d[\d./]*)(?::|$)")
_STATED_WHOLE = re.compile(r"  # (\[.*\]|\(.*\)|\{.*\}|'.*'|True|False)$")


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    language: str
    marks: dict[str, str]
    text: str

    @property
    def place(self):
        return f"{self.page.name}, line {self.line}"


def blocks(page):
    text = page.read_text(encoding="utf-8")
    for found in _FENCED.finditer(text):
        language, *marks = found[1].split() or ["text"]
        line = text.count("\n", 0, found.start()) + 1
        yield Block(page, line, language, dict(mark.partition("=")[::2] for mark in marks), found[2])


def prose(page):
    return _FENCED.sub("", page.read_text(encoding="utf-8"))


def code_words(page):
    """The words that a page sets as code."""
    code = [*re.findall(r"`([^`]+)`", prose(page)), *(block.text for block in blocks(page))]
    return set(re.findall(r"\w+", " ".join(code)))


def anchors(page):
    """Those that GitHub gives to the page's headings."""
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each relative link, as a path and an anchor."""
    for target in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]+`", "", prose(page))):
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page.resolve(), anchor


def _run_python(block, namespace):
    lines = [""] * block.line + block.text.splitlines()  # so that a traceback has the page's line numbers
    value = None
    for statement in ast.parse("\n".join(lines)).body:
        if not isinstance(statement, ast.Expr):
            exec(compile(ast.Module([statement], []), block.page, "exec"), namespace)  # noqa: S102
            value = None
            continue
        value = eval(compile(ast.Expression(statement.value), block.page, "eval"), namespace)  # noqa: S307
        if stated := _STATED.search(lines[statement.end_lineno - 1]):
            assert stated[1] in (str(value), repr(value)), f"{block.place}: {value!r} is not {stated[1]}"
        elif stated := _STATED_WHOLE.search(lines[statement.end_lineno - 1]):
            wanted = eval(stated[1], {"Fraction": Fraction})  # noqa: S307
            assert value == wanted, f"{block.place}: {value!r} is not {stated[1]}"
    if value is not None:
        print(repr(value))


def _run_shell(block):
    for line in block.text.splitlines():
        words = shlex.split(line, comments=True)
        if words[:1] != ["rpglab"] or words[1] == "lab":
            continue
        code = 0
        try:
            main(words[1 : words.index(">") if ">" in words else None])
        except SystemExit as stop:
            code = stop.code or 0
        assert code == int(block.marks.get("exit", 0)), f"{block.place}: `{line}` exits with {code}"


def _write(block):
    default = f"line-{block.line}.{block.language}"
    file = Path(block.marks.get("file") or block.marks.get("append") or default)
    file.parent.mkdir(exist_ok=True)
    with file.open("a" if "append" in block.marks else "w", encoding="utf-8") as stream:
        stream.write(block.text)
    if block.language == "yaml" and "not-a-ruleset" not in block.marks:
        rpglab.load(file)


def run(page):
    """Runs a page's examples in the current folder."""
    namespace, printed = {}, io.StringIO()
    for block in blocks(page):
        if "output" in block.marks:
            got = [line.rstrip() for line in printed.getvalue().splitlines()]
            assert got == block.text.splitlines(), f"{block.place}: the output is\n{printed.getvalue()}"
            continue
        with redirect_stdout(printed := io.StringIO()):
            if block.language == "python":
                _run_python(block, namespace)
            elif block.language == "sh":
                _run_shell(block)
            elif block.language in ("yaml", "json", "csv", "markdown"):
                _write(block)
            else:
                assert block.language == "text", f"{block.place}: nothing checks a `{block.language}` block"
