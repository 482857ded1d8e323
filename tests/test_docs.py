"""The manual's examples run, its links lead somewhere, its limits are the code's, and it covers all that is public.

How to mark up an example is in support/manual.py.
"""

import inspect
import json
import re
from importlib import import_module

import manual
import matplotlib.pyplot as plt
import pytest
from manual import PAGES, ROOT

import rpglab
from rpglab import plots, widgets

DOCS = ROOT / "docs"
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())

# The start of each row of limits.md, and the constant that sets it.
LIMITS = {
    "Bytes in a file": "schema.readers.files.MAX_FILE_BYTES",
    "Nesting in a file": "schema.readers.nodes.MAX_NESTING",
    "Keys and values": "schema.readers.nodes.MAX_VALUES",
    "Files in a chain": "schema.readers.sources.MAX_EXTENDS_DEPTH",
    "Cells in a spreadsheet": "schema.readers.grids.MAX_VALUES",
    "Bytes that a workbook": "schema.readers.workbooks.MAX_UNPACKED_BYTES",
    "Files in a pack": "schema.readers.packs.folder.MAX_PACK_FILES",
    "Rows in an exported": "exchange.export._SHEET_ROWS",
    "Columns in an exported": "exchange.export._SHEET_COLUMNS",
    "Characters in a cell": "exchange.export._CELL_LENGTH",
    "Characters in a formula": "formula.parse.MAX_LENGTH",
    "Nesting in a formula": "formula.parse.MAX_NESTING",
    "Parts of a function": "engine.compiler.functions.MAX_FUNCTION_PARTS",
    "Terms in a roll": "formula.symbols.MAX_ROLL_TERMS",
    "Nesting in a roll": "formula.symbols.MAX_ROLL_DEPTH",
    "Dice in a pool": "dice.limits.MAX_DICE",
    "Attacks in a turn": "dice.limits.MAX_ATTACKS",
    "Outcomes": "dice.limits.MAX_OUTCOMES",
    "Size of an outcome": "dice.limits.MAX_MAGNITUDE",
    "Digits": "dice.limits.MAX_DIGITS",
    "Megabytes": "dice.limits.MAX_MEGABYTES",
    "`explode_depth`": "dice.limits.MAX_DEPTH",
    "Cases that `let`s": "formula.rolling.cases.MAX_CASES",
    "Steps of one look": "dice.limits.MAX_POOL_STEPS",
    "Questions about": "dice.limits.MAX_QUESTIONS",
    "Rolls of a named pool": "formula.rolling.chains.MAX_LAID_OUT",
    "Ways to deal": "dice.limits.MAX_CASES",
    "Estimated steps in one": "dice.limits.MAX_STEPS",
    "Estimated steps in a whole": "dice.limits.MAX_TOTAL_STEPS",
    "Samples": "dice.limits.MAX_SAMPLES",
    "Dice in a Roll20 group": "formula.dialects.roll20.MAX_SPELT_OUT",
    "Numbers in an AnyDice": "formula.dialects.anydice.values.MAX_SEQUENCE",
    "Characters in a build": "engine.model.path_reading.MAX_PATH_LENGTH",
    "`ranks`": "schema.models.entities.MAX_RANKS",
    "Totals of a check": "analysis.odds.MAX_UNASKED_TOTALS",
    "Levels": "schema.models.ruleset.MAX_LEVEL",
    "Picks": "engine.character.pick_rules.MAX_PICKS",
    "Characters in a draft": "engine.drafts.MAX_LENGTH",
    "Lines in a script": "party.script_reading.MAX_LINES",
    "Times that a script": "party.script_replay.MAX_REPEATS",
    "Cases in a goal": "analysis.goals.cases.MAX_CASES",
    "Candidates": "analysis.tuning.tuner.MAX_CANDIDATES",
    "Numbers that `tune`": "analysis.tuning.dials.MAX_DIALS",
    "Values of one number": "analysis.tuning.ranges.MAX_VALUES",
    "Difficulties": "analysis.odds.MAX_DIFFICULTIES",
    "Cells in a table": "analysis.search.splits.MAX_CELLS",
    "Orders": "analysis.search.orders.MAX_ORDERS",
    "Kinds of partial split": "analysis.search.growing.MAX_STATES",
    "Estimated steps of that merging": "analysis.search.merging.MAX_STEPS",
    "Estimated seconds": "analysis.search.ranking.MAX_SECONDS",
    "Kinds of hand": "analysis.deck.search.MAX_STATES",
    "Hands of the cards": "analysis.deck.costs.MAX_COST_CASES",
    "Sets of cards": "analysis.deck.synergy.MAX_SETS",
    "Builds that `strongest`": "analysis.strongest.strongest.MAX_LISTED",
    "Values along": "plots.drawing.cells.MAX_SIDE",
    "Panels of `small_multiples`": "plots.bands.MAX_PANELS",
    "`max_rounds`": "combat.endings.MAX_ROUNDS",
    "Fighters in one": "combat.sides.MAX_FIGHTERS",
    "Fights and rests": "combat.sides.MAX_STAGES",
    "`runs`": "combat.encounter.MAX_RUNS",
    "Rows of an `encounter_table`": "combat.encounter_table.MAX_TABLE_CELLS",
    "Fights in a day": "engine.evaluation.fighting.day.MAX_DAY_FIGHTS",
    "Rounds in a day": "engine.evaluation.fighting.day.MAX_DAY_ROUNDS",
    "Lasting effects": "engine.evaluation.fighting.day.MAX_BOOSTS",
    "Ways to time": "engine.evaluation.fighting.schedules.MAX_SCHEDULES",
    "`health`": "combat.solvers.MAX_CONDITIONS",
    "Moves": "combat.solvers.MAX_MOVES",
    "Damage totals": "combat.solvers.MAX_TOTALS",
    "Steps of work": "combat.solvers.MAX_WORK",
    "Rolls in the Dice": "widgets.panels.dice.MOST_ROLLS",
    "Stats plotted": "widgets.panels.charts.MOST_STATS",
    "Edits": "widgets.work.steps.MAX_UNDO",
}
# Past these the work goes on in another way.
NOT_LIMITS = {"plots.differences.MAX_STRIPS"}


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    yield tmp_path
    plt.close("all")


@each_page
def test_examples_run_and_give_what_the_page_says(page, empty_folder):
    manual.run(page)


@pytest.mark.parametrize(
    "text",
    [
        "```python\n1 + 1  # 3\n```",
        "```python\nprint(2)\n```\n```text output\n3\n```",
        "```sh\nrpglab odds 2d\n```",
        "```sh exit=1\nrpglab odds 2d6\n```",
        "```yaml\nstast: {}\n```",
        "```py\nnever_run()\n```",
    ],
)
def test_a_wrong_example_is_caught(text, empty_folder):
    page = empty_folder / "page.md"
    page.write_text(text, encoding="utf-8")
    with pytest.raises((AssertionError, rpglab.Error)):
        manual.run(page)


@each_page
def test_links_lead_somewhere(page):
    broken = [
        f"{path.name}#{anchor}"
        for path, anchor in manual.links(page)
        if not path.exists() or (anchor and anchor not in manual.anchors(path))
    ]
    assert not broken


def test_the_readme_leads_to_every_page():
    linked = {path for path, _ in manual.links(ROOT / "README.md")}
    assert not {page.resolve() for page in DOCS.glob("*.md")} - linked


def test_the_architecture_page_names_files_that_exist():
    named = re.findall(r"`([\w/]+(?:\.py|/))`", manual.prose(DOCS / "architecture.md"))
    paths = [
        path.as_posix() for folder in ("rpglab", "tests", "rulesets") for path in (ROOT / folder).rglob("*")
    ]
    assert len(named) > 40
    assert not [name for name in named if not any(f"/{name}" in path for path in paths)]


def test_stated_limits_are_those_of_the_code():
    rows = re.findall(
        r"^\| (.+) \| (\d[\d,]*)(?:\^(\d+))? \|$", manual.prose(DOCS / "limits.md"), re.MULTILINE
    )
    stated, actual = {}, {}
    for what, number, power in rows:
        start = next((start for start in LIMITS if what.startswith(start)), what)
        stated[start] = int(number.replace(",", "")) ** int(power or 1)
    for start, constant in LIMITS.items():
        module, _, name = constant.rpartition(".")
        actual[start] = getattr(import_module(f"rpglab.{module}"), name)
    assert stated == actual


def test_every_limit_is_stated():
    package = ROOT / "rpglab"
    constants = {
        ".".join([*file.relative_to(package).with_suffix("").parts, name])
        for file in package.rglob("*.py")
        for name in re.findall(r"^(_?MAX_\w+) *[=:]", file.read_text(encoding="utf-8"), re.MULTILINE)
    }
    assert constants - set(LIMITS.values()) == NOT_LIMITS


@pytest.fixture(scope="module")
def mentioned():
    return set().union(*(manual.code_words(page) for page in PAGES if page.parent == DOCS))


def options(function):
    """The names that a caller can give only as keywords."""
    parameters = inspect.signature(function).parameters.values() if inspect.isroutine(function) else ()
    return {parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY}


@pytest.mark.parametrize("module", [rpglab, plots, widgets], ids=lambda module: module.__name__)
def test_exported_names_and_their_options_are_in_the_manual(module, mentioned):
    names = set(module.__all__).union(*(options(getattr(module, name)) for name in module.__all__))
    assert not names - mentioned


def public_members(thing):
    """Its own, without those that it inherits from other libraries."""
    ours = [kind for kind in type(thing).__mro__ if kind.__module__.startswith("rpglab")]
    names = {name for kind in ours for name in [*vars(kind), *inspect.get_annotations(kind)]}
    return {name for name in names | set(getattr(thing, "__dict__", ())) if not name.startswith("_")}


def test_public_members_are_on_their_own_pages():
    rules = rpglab.load("classic-d20")
    build = rules.build("fighter 1", sample=True)
    examples = [
        (rules, "rulesets builds homebrew moves"),
        (build, "builds"),
        (build.sheet(), "builds"),
        (build.explain("hp"), "builds"),
        (rules.draft("Warden: d10 hit die"), "homebrew"),
        (rpglab.roll("1d6"), "dice"),
        (rpglab.Attack(bonus=1, damage="1d6"), "dice"),
        (rpglab.duel(build, build), "fights"),
        (rpglab.encounter(build, build, runs=1), "fights"),
        (rpglab.Party({"hero": build}), "parties"),
        (rpglab.patch_notes(rules, rules, builds=[build], columns=["hp"]), "tuning"),
        (widgets.dice_editor(), "studio"),
        (rpglab.Error(), "rulesets"),
        (rpglab.RulesetWarning(), "rulesets"),
    ]
    exported = {kind for name in rpglab.__all__ if inspect.isclass(kind := getattr(rpglab, name))}
    assert exported <= {type(thing) for thing, _ in examples}

    missing = []
    for thing, pages in examples:
        words = set().union(*(manual.code_words(DOCS / f"{page}.md") for page in pages.split()))
        members = public_members(thing)
        names = members.union(*(options(getattr(type(thing), name, None)) for name in members))
        missing += [f"{type(thing).__name__}: {name}" for name in sorted(names - words)]
    assert not missing


def test_every_key_of_the_format_is_in_the_manual(mentioned):
    keys = set()

    def note_keys(node):
        keys.update(key for key in node.get("properties", ()) if re.fullmatch("[a-z_]+", key))
        return node

    json.loads((DOCS / "ruleset.schema.json").read_bytes(), object_hook=note_keys)
    assert "max_level" in keys
    assert not keys - mentioned
