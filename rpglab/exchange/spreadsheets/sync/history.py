"""A ruleset taken back to just before the imports that a new one replaces."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from rpglab.engine import CompiledRules
from rpglab.exchange.spreadsheets.sync.records import Data, laid_on, taken_out, with_values
from rpglab.schema.models.imports import ImportRecord


@dataclass(frozen=True)
class ImportHistory:
    """Imports lie on top of each other, so all that came after a replaced one is taken out with it."""

    # The records that stay as they are; those that are taken out; and of the latter, those that are replaced.
    earlier: list[ImportRecord]
    undone: list[ImportRecord]
    replaced: list[ImportRecord]
    # The data as it is; without the undone imports; and with them laid on again, but not what was done to them by hand.
    current: Data
    before: Data
    as_imported: Data

    @classmethod
    def of(cls, compiled: CompiledRules, is_replaced: Callable[[ImportRecord], bool]) -> ImportHistory:
        records = [record for record in compiled.spec.imports if record.file]
        replaced = list(filter(is_replaced, records))
        first = records.index(replaced[0]) if replaced else len(records)
        # What follows from all the tables together is worked out anew by every import.
        layers = [*records[first:], *(record for record in compiled.spec.imports if not record.file)]
        current = with_values(compiled.document.data, {("imports",): None})
        before = current
        for record in reversed(layers):
            before = taken_out(before, record)
        as_imported = before
        for record in layers:
            as_imported = laid_on(as_imported, record)
        return cls(records[:first], records[first:], replaced, current, before, as_imported)

    @property
    def replaces_a_first_table(self) -> bool:
        return any(record.began for record in self.replaced)

    @property
    def kept(self) -> list[ImportRecord]:
        """The records of the tables that are not read now."""
        return [record for record in (*self.earlier, *self.undone) if record not in self.replaced]
