"""What a ruleset remembers of the files that were imported into it."""

from __future__ import annotations

import json
from typing import Annotated

from pydantic import AfterValidator

from rpglab.schema.models.fields import Count, Model, OwnKey, Words


def _json_text(text: str) -> str:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        raise ValueError(
            "This record of an import is damaged. Change the rules above, and not this copy. "
            "If you delete the record, all that it holds counts as written by hand."
        ) from None
    return text


# As text, the copy loads quickly, and is not taken for the rules by a reader or by a renaming.
JsonText = Annotated[Words, AfterValidator(_json_text)]


class ImportRecord(Model):
    """What one imported table wrote, so that importing it again can tell that from what was written by hand."""

    note: Words = ""
    """A word to whoever reads the ruleset's file."""
    file: Words = ""
    """The file's name. The record with none holds what follows from all the tables, such as the top level."""
    sheet: Words = ""
    name: Words = ""
    """The `name` that the import was given."""
    began: bool = False
    """The ruleset was made from this table."""
    levels: dict[OwnKey, Count] = {}
    """For each of its classes, the last level of its table, or 0 if it has no table."""
    top_level: Count = 0
    """The highest level that the table speaks of."""
    wrote: dict[OwnKey, JsonText] = {}
    """By section and id, what it wrote."""
    replaced: dict[OwnKey, JsonText] = {}
    """By section and id, what stood there before."""
