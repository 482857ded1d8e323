"""One import from start to end: the tables are found, mapped and written, and the result is merged with the rules."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from rpglab.engine import Ruleset, compiled_of, load, new_sample
from rpglab.errors import Error, RulesetError
from rpglab.exchange.spreadsheets.files import FoundTable, find_tables
from rpglab.exchange.spreadsheets.kinds import KINDS
from rpglab.exchange.spreadsheets.level_caps import fit_level_caps
from rpglab.exchange.spreadsheets.mapping import MappedTable
from rpglab.exchange.spreadsheets.options import ImportOptions
from rpglab.exchange.spreadsheets.remarks import Remarks
from rpglab.exchange.spreadsheets.sync.history import ImportHistory
from rpglab.exchange.spreadsheets.sync.keeping import (
    clash_text,
    edits_between,
    in_files_order,
    warn_of_new_links,
    with_hand_work,
)
from rpglab.exchange.spreadsheets.sync.merging import Merger
from rpglab.exchange.spreadsheets.sync.records import (
    Data,
    laid_on,
    lost_entries,
    made_by,
    recorded,
    with_values,
)
from rpglab.exchange.spreadsheets.target import Import
from rpglab.exchange.starter import is_example, without_example
from rpglab.schema.models.imports import ImportRecord
from rpglab.text import first_of_many, fold, joined, titled

# The order of a new ruleset's file. What is long and seldom read comes last.
_SECTION_ORDER = (
    "name",
    "settings",
    "stats",
    "functions",
    "classes",
    "abilities",
    "items",
    "traits",
    "builds",
    "enemies",
)
_RECORD_NOTE = (
    "rpglab keeps this copy of what it imported. Change the rules themselves, and leave the copy as it is."
)
_SAMPLE_KEYS = ("sample", "sample_choices")


@dataclass
class ImportOutcome:
    """All that an import found. `rules` is None if there are problems."""

    base: Ruleset | None
    # In the order of the files, each with its mapping if it got one.
    tables: list[tuple[FoundTable, MappedTable | None]] = field(default_factory=list)
    rules: Ruleset | None = None
    is_sync: bool = False
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    closing_notes: list[str] = field(default_factory=list)


class _Step(NamedTuple):
    """One table to write: afresh from its file if it is `found`, and otherwise again from its record."""

    record: ImportRecord
    found: FoundTable | None = None

    @property
    def rank(self) -> int:
        return KINDS[self.found.kind].rank if self.found and self.found.kind else -1


def _steps(history: ImportHistory, fresh: list[_Step]) -> list[_Step]:
    """Each table keeps its place among the imports, and a new one comes before those that may use it."""
    waiting = sorted(fresh, key=lambda step: step.rank)
    steps = []
    for record in history.undone:
        if record not in history.replaced:
            steps.append(_Step(record))
            continue
        own = [
            step
            for step in waiting
            if (fold(step.record.file), step.record.sheet) == (fold(record.file), record.sheet)
        ]
        if own:
            steps.append(own[0])
            waiting.remove(own[0])
    for step in waiting:
        later = (at for at, each in enumerate(steps) if each.rank > step.rank)
        steps.insert(next(later, len(steps)), step)
    return steps


def _warn_of_damaged_cells(mapped: MappedTable) -> None:
    """Among numbers, a damaged cell stops the import. Among words it would pass for a description or a tag."""
    for column in mapped.roles.values():
        for row, fault in column.faults.items():
            message = f"{fault} Until then it is read as it stands."
            mapped.into.warnings.add_at(column.places[row], message, column.title)


class _Importer:
    """Holds what the stages of one import share."""

    def __init__(self, paths: Sequence[Path], base: Ruleset | None, options: ImportOptions) -> None:
        self.paths = paths
        self.options = options
        self.outcome = ImportOutcome(base)
        self.warnings = Remarks()
        self.found = find_tables(paths, options, self.warnings)
        self.readable = [each for each in self.found if each.kind]
        self.is_first = base is None
        self.base = load({}) if base is None else base
        if any(each.kind in ("class_table", "class_list") for each in self.found) and is_example(self.base):
            self.warnings.add(
                "The example game of `rpglab new` was unchanged, "
                "so its classes, stats, knob and goal make way for yours."
            )
            self.base = without_example(self.base)
            self.is_first = True
        self.mappings: dict[int, MappedTable] = {}
        self.history = ImportHistory.of(compiled_of(self.base), self._replaces)

    def _replaces(self, record: ImportRecord) -> bool:
        """Whether this import takes the place of an earlier one. Another `sheet` or `name` is another table."""
        name = self.options.name
        is_same_file = fold(record.file) in (fold(path.name) for path in self.paths)
        is_same_sheet = self.options.sheet is None or record.sheet in (
            each.table.title for each in self.found
        )
        is_same_name = not (name and record.name) or fold(name) == fold(record.name)
        return is_same_file and is_same_sheet and is_same_name

    def run(self) -> ImportOutcome:
        history = self.history
        self.outcome.is_sync = bool(history.replaced)
        is_new = self.is_first or history.replaces_a_first_table
        into = Import(
            compiled_of(self.base),
            history.before,
            is_new=is_new,
            is_alone=is_new and not any(record.began for record in history.kept) and len(self.readable) == 1,
            has_several_files=len(self.paths) > 1,
            warnings=self.warnings,
        )
        self._note_unreadable(into)
        fresh = [_Step(self._about(each, began=is_new), each) for each in self.readable]
        records = list(history.earlier)
        just_read: set[str] = set()
        for step in _steps(history, fresh):
            records.append(self._write(step, into))
            just_read.update(into.levels)

        into.begin("")
        first_file = next((record.file for record in records if record.began), None)
        if first_file and not into.get("name"):
            into.put(("name",), titled(Path(first_file).stem))
        fit_level_caps(into, records, just_read)
        if not into.problems:
            try:
                self.outcome.rules = self._merged(into, records)
            except Error as problem:
                into.problems.add(self._refusal(problem))
        return self._finished(into)

    def _about(self, found: FoundTable, *, began: bool) -> ImportRecord:
        table = found.table
        return ImportRecord(
            file=table.path.name, sheet=table.title, name=self.options.name or "", began=began
        )

    def _note_unreadable(self, into: Import) -> None:
        """A sheet that is not understood stops the import only if its file has no other."""
        for each in self.found:
            has_other = any(other.table.path == each.table.path for other in self.readable)
            if not each.kind and has_other:
                message = f"This table is left out. To read it, name its `sheet`. {each.doubt}"
                into.warnings.add(f"{each.table.place}: {message}")
            elif not each.kind:
                into.problems.add(f"{each.table.place}: {each.doubt}")

    def _write(self, step: _Step, into: Import) -> ImportRecord:
        into.begin(step.found.table.label if step.found else step.record.file)
        if step.found is None:
            merger = Merger()
            if lost := [f"`{entry}`" for entry in lost_entries(into.data, step.record)]:
                into.warnings.add(f"What {step.record.file} gave {first_of_many(lost)} goes with it.")
            into.data = laid_on(into.data, step.record, merger)
            for clash in merger.clashes:
                into.warnings.add(clash_text(clash, f"{step.record.file} has it, which was imported later"))
            return recorded(step.record, into.before, into.data)
        self._apply(step.found, into)
        about = step.record.model_copy(update={"levels": into.levels, "top_level": into.top_level})
        return recorded(about, into.before, into.data)

    def _apply(self, found: FoundTable, into: Import) -> None:
        table = found.table
        kind = KINDS[str(found.kind)]
        for place, message in table.problems:
            into.problems.add_at(place, message)
        for place, message in table.warnings:
            into.warnings.add_at(place, message)
        try:
            mapped = self.mappings[id(found)] = MappedTable.proposed(table, kind, self.options, into)
            if table.places:
                kind.apply(mapped)
        except RulesetError as problem:
            into.problems.add(str(problem))
        if not into.problems:
            _warn_of_damaged_cells(mapped)

    def _ruleset(self, result: Data) -> Ruleset:
        if self.outcome.base is not None:
            return self.base.edit(edits_between(self.history.current, result))
        sections = [*_SECTION_ORDER, *(section for section in result if section not in _SECTION_ORDER)]
        return load({section: result[section] for section in sections if section in result})

    def _add_samples(self, into: Import, records: list[ImportRecord]) -> None:
        """A class that an import has made is judged on the same terms as the others, so it needs a sample too."""
        names = [name for name in made_by(records, "classes") if into.get("classes", name)]
        if not (names and into.get("point_buy")):
            return
        result = with_hand_work(self.history, into.data, Remarks())
        as_read: dict[tuple[str, ...], Any] = {
            ("classes", name, key): into.get("classes", name, key) for name in names for key in _SAMPLE_KEYS
        }
        kept = {path: value for path, value in as_read.items() if path[1] in result["classes"]}
        # The result proper gives the same warnings.
        with warnings.catch_warnings(action="ignore"):
            compiled = compiled_of(self._ruleset(with_values(result, kept)))
        for name in names:
            sample = new_sample(compiled, name) if name in compiled.classes.by_id else None
            for path, value in sample.changes.items() if sample else ():
                into.put(tuple(map(str, path)), value)

    def _merged(self, into: Import, records: list[ImportRecord]) -> Ruleset:
        self._add_samples(into, records)
        closing = recorded(ImportRecord(), into.before, into.data)
        result = in_files_order(
            with_hand_work(self.history, into.data, into.warnings), self.history.current, records
        )
        warn_of_new_links(self.history, result, into.warnings)
        kept = [*records, closing] if closing.wrote else records
        imports: list[dict[str, Any]] = [record.model_dump(exclude_defaults=True) for record in kept]
        imports[0] = {"note": _RECORD_NOTE} | imports[0]
        return self._ruleset(result | {"imports": imports})

    def _refusal(self, problem: Error) -> str:
        files = joined(path.name for path in self.paths)
        if not self.outcome.is_sync:
            return f"{files}: {problem}"
        others = list(dict.fromkeys(record.file for record in self.history.kept))
        together = (
            f" If {first_of_many(others, 'or')} has changed too, import them together." if others else ""
        )
        return (
            f"{files}: {problem}\nIf the file has lost or renamed something that other rules read, change those "
            f"first, or put the old heading back with `rename`.{together} Nothing has been changed."
        )

    def _finished(self, into: Import) -> ImportOutcome:
        outcome = self.outcome
        if outcome.rules is not None:
            for conclude in into.conclusions:
                conclude(outcome.rules)
        outcome.tables = [(each, self.mappings.get(id(each))) for each in self.found]
        outcome.problems = into.problems.texts()
        if outcome.problems and any(each.table.has_siblings for each in self.readable):
            outcome.problems[-1] += "\nTo import the sound sheets meanwhile, name each in turn with `sheet`."
        outcome.warnings = into.warnings.texts()
        outcome.closing_notes = into.closing_notes
        return outcome


def run_import(paths: Sequence[Path], base: Ruleset | None, options: ImportOptions) -> ImportOutcome:
    """Works an import out. It raises only if a file cannot be read, or an option names what is not there."""
    return _Importer(paths, base, options).run()
