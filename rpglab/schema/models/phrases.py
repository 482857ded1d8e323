"""A phrase of the one-line drafts or of a class's page, as a ruleset supplies it."""

from __future__ import annotations

import re
from typing import Annotated, Any, Literal, Self

from pydantic import model_validator

from rpglab.schema.models.fields import AbilityId, Condition, GroupId, Id, Keyword, Model, StatId, Words
from rpglab.schema.models.references import Form, RefersTo
from rpglab.text import joined

# What a blank can stand for: a number, or entries of a section. The plural takes a list.
SECTIONS = {
    **dict.fromkeys(("stat", "stats"), "stats"),
    **dict.fromkeys(("item", "items"), "items"),
    **dict.fromkeys(("ability", "abilities"), "abilities"),
    **dict.fromkeys(("people", "peoples"), "peoples"),
    **dict.fromkeys(("class", "classes"), "classes"),
}
# A blank, as its kind and the digit that tells two of a kind apart: `{stat2}`.
BLANK = re.compile(r"\{([a-z]+)(\d?)\}")
PhrasePath = Annotated[str, RefersTo(None, Form.PHRASE_PATH)]
# The blank that stands for any words, or none, and is not kept.
ANY_WORDS = "{words}"
# By where a phrase is found, the blank that the class's table fills.
TABLE_BLANKS = {"feature": "{levels}", "column": "{column}"}
# Where on a class's page, or in its table, a phrase can be found.
PAGE_PLACES = ("line", "text", "feature", "column")
# The keys that mean something only in some places.
_PLACES_OF_KEYS = {
    "after": ("line", "text", "feature"),
    "when": PAGE_PLACES,
    "asks": PAGE_PLACES,
    "note": PAGE_PLACES,
    "abilities": ("feature",),
    "stats": ("column",),
    "tries": ("column",),
}


class Phrase(Model):
    """Words that a one-line draft or an imported page may use of a class, and the change that they stand for."""

    say: tuple[Words, ...]
    """Ways to say it, with blanks such as `{number}`, `{stat}` or `{items}`. A second of a kind is `{stat2}`."""
    sets: dict[PhrasePath, Any] = {}
    """Paths inside the class, and their values. Both may use the blanks."""
    adds: dict[PhrasePath, Any] = {}
    """Paths of lists, and the entry to append to each."""
    about: Annotated[Literal["class", "ruleset"], Keyword] = "class"
    group: GroupId | None = None
    """The group of stats from which its `{stat}` blanks are filled. By default any stat will do."""
    found_in: Annotated[Literal["draft", "line", "text", "feature", "column"], Keyword] = "draft"
    """Where it is looked for: in drafts, in a page's labelled line or running text, or in a class table."""
    after: tuple[Words, ...] = ()
    """The labels or headings that it follows on a page. For a feature, the names whose description must say it."""
    abilities: tuple[AbilityId, ...] = ()
    """What the class is granted in place of the feature."""
    stats: tuple[StatId, ...] = ()
    """The stats that such columns show. `{number}` says which, counted from 1."""
    tries: tuple[Annotated[Id, RefersTo("phrases")], ...] = ()
    """Other phrases. The class gets the one under which `stats` come closest to the columns."""
    when: Condition | None = None
    """The phrase counts only for a class of which this is true at its last level."""
    asks: Words = ""
    """The question for an import that does not find it, or whose columns none of `tries` matches."""
    note: Words = ""
    """What an import that finds it says that it has assumed."""

    @model_validator(mode="after")
    def _fills_its_blanks(self) -> Self:
        used = {found[0] for found in BLANK.finditer(repr([self.sets, self.adds]))}
        used.discard(TABLE_BLANKS.get(self.found_in, ""))
        if len(self.stats) > 1:
            used.add("{number}")
        for wording in self.say:
            found_blanks = [found for found in BLANK.finditer(wording) if found[0] != ANY_WORDS]
            blanks = [found[0] for found in found_blanks]
            for found in found_blanks:
                if found[1] != "number" and found[1] not in SECTIONS:
                    raise ValueError(
                        f"`{found[0]}` is not a kind of blank. Use number, words, {', '.join(SECTIONS)}."
                    )
            if len(set(blanks)) < len(blanks) or used - set(blanks):
                raise ValueError(
                    f"`{wording}` must have each of {', '.join(sorted(used | set(blanks)))} once."
                )
        has_words = self.say and all(wording.replace(ANY_WORDS, "").strip() for wording in self.say)
        if not has_words or not (self.sets or self.adds or self.abilities or self.stats):
            raise ValueError("A phrase needs words in `say`, and `sets` or `adds`.")
        return self

    @model_validator(mode="after")
    def _suits_its_place(self) -> Self:
        for key, places in _PLACES_OF_KEYS.items():
            if getattr(self, key) and self.found_in not in places:
                raise ValueError(f"`{key}` needs `found_in` to be {joined(places, 'or')}.")
        if self.found_in in ("line", "text") and not self.after:
            raise ValueError("Say in `after` which labels or headings of a page this phrase follows.")
        if self.found_in != "draft" and self.about != "class":
            raise ValueError("Only a phrase of drafts can be about the ruleset. Remove `about`.")
        if self.tries and not self.stats:
            raise ValueError("`tries` needs `stats`, which are compared with the columns.")
        return self
