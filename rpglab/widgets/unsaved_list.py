"""The list of unsaved work, as a table."""

from __future__ import annotations

import json
from typing import Any

from rpglab.audience import place_words
from rpglab.markup import escaped
from rpglab.widgets.controls.basics import message_html, table_html
from rpglab.widgets.forms.fields import text_of
from rpglab.widgets.work.characters import title_of
from rpglab.widgets.work.session import Session


def _value_html(value: Any) -> str:
    if value is None:
        return "—"
    is_nested = isinstance(value, dict | list)
    text = json.dumps(value, ensure_ascii=False).replace('"', "") if is_nested else text_of(value)
    return f"<code>{escaped(text)}</code>"


def unsaved_html(session: Session) -> str:
    """Drafts and characters come first, since Save alone does not write them."""
    work = session.unsaved
    rows: list[tuple[str, str, str]] = []
    for unit, draft in work.drafts.items():
        now = _value_html(draft.value) + message_html("broken", draft.message)
        rows.append((f"⚠ {place_words(draft.field)}", _value_html(work.baseline.get(unit)), now))
    if work.class_line:
        rows.append(("⚠ Draft", "—", f"{_value_html(work.class_line)} is not applied yet"))
    for character in work.characters:
        rows.append((title_of(session.rules, character), "—", "not kept as a named build"))
    for path, before, after in work.changes:
        rows.append((place_words(path), _value_html(before), _value_html(after)))
    if not rows:
        return "<small>All is saved.</small>"
    return table_html(["What", "Saved", "Now"], [(escaped(what), saved, now) for what, saved, now in rows])
