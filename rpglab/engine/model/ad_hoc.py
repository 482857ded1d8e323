"""A formula typed outside the ruleset: a query, a build's own score, a check's input."""

from __future__ import annotations

from collections.abc import Iterable

from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.records import BoundFormula, Key
from rpglab.engine.model.references import checked
from rpglab.errors import Error, FormulaError, listed
from rpglab.formula.parse import parse
from rpglab.schema.models.fields import formula_text
from rpglab.schema.readers.shapes import KeyPath
from rpglab.text import fold

_REMEMBERED = 10_000


def ad_hoc_formula(
    compiled: CompiledRules,
    typed: object,
    path: KeyPath = (),
    feeds: Key | None = None,
    *,
    names: Iterable[str] = (),
) -> BoundFormula:
    """Equal formulas give the same site, so that builds which share one are worked out together."""
    try:
        formula = parse(formula_text(typed))
    except (Error, ValueError) as problem:
        kind = type(problem) if isinstance(problem, Error) else FormulaError
        raise kind(compiled.document.located(path, str(problem))) from None
    sites: dict[object, BoundFormula] = compiled.caches.setdefault("typed", {})
    if (key := (formula.text, path, feeds, local := frozenset(map(fold, names)))) not in sites:
        site = BoundFormula(formula, path, None, feeds, local)
        if problems := checked(compiled, site):
            raise FormulaError(listed(problems))
        if len(sites) > _REMEMBERED:
            sites.clear()
        sites[key] = site
    return sites[key]
