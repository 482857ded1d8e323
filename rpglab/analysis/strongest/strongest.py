"""The strongest whole builds, over all that a player chooses."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from rpglab.analysis.columns import query_reads, stats_named_in
from rpglab.analysis.findings.measuring import MEAN_CHANCE
from rpglab.analysis.key_stats import sign_of
from rpglab.analysis.search.frontier import best
from rpglab.analysis.search.space import require_level
from rpglab.analysis.strongest.answers import best_rows, unspent
from rpglab.analysis.strongest.candidate import Candidate
from rpglab.analysis.strongest.listing import every_candidate
from rpglab.analysis.strongest.scoring import Scorer
from rpglab.analysis.strongest.searching import BuildSearch
from rpglab.analysis.strongest.shapes import Shapes
from rpglab.analysis.strongest.terms import Request, Terms
from rpglab.analysis.wording import levels_text
from rpglab.arguments import as_list, glimpse, is_number, require_whole
from rpglab.engine import (
    BoundFormula,
    Build,
    CompiledRules,
    Query,
    Rows,
    Ruleset,
    ad_hoc_formula,
    build_from,
    compiled_of,
    evaluator_for,
    number_column,
    path_by_id,
    queries,
    query,
    read_choices,
    reads_of,
    require_ruleset,
    resolve_choices,
    resolved_of,
    result_table,
)
from rpglab.errors import BuildError, Error, RulesetWarning, listed
from rpglab.formula.functions import tidy
from rpglab.formula.notation import spelt
from rpglab.noted_frame import with_note
from rpglab.schema.models.goals import level_range
from rpglab.text import counted, joined, number_text

MAX_LISTED = 20_000
"""With no more candidates than this, all are tried."""
# In the units of `Scorer.work`. It keeps the largest bundled game within twenty seconds, unless it plans days.
_WORK_OF_A_SEARCH = 13_000
# How many levels of another class an included one starts with.
_FIRST_DIP = 2


def _scored_levels(over: object, level: int | None, top: int) -> range | None:
    if over is None:
        return None
    try:
        levels = over if isinstance(over, range) and over.step == 1 and over else level_range(str(over))
    except ValueError:
        raise BuildError(f'`over` takes a range of levels, such as "5-11", not {glimpse(over)}.') from None
    if str(over).strip().endswith("+"):
        levels = range(levels.start, max(level or top, levels.start) + 1)
    if level not in (None, levels[-1]):
        raise BuildError(
            f"`over` ends at level {levels[-1]}, and the build's is {level}. Make the two agree."
        )
    return levels


def _request(
    rules: Ruleset,
    choices: Mapping[str, Any],
    over: object,
    classes: Iterable[str] | None,
    include: str | Iterable[str],
    max_classes: int | None,
) -> Request:
    compiled = compiled_of(rules)
    tree = compiled.classes
    find = compiled.names.index["classes"].find
    if max_classes is not None:
        require_whole("max_classes", max_classes, least=1)
    included = [find(name) for name in as_list(include)]
    allowed = (
        tree.roots if classes is None else [tree.root(find(name)) for name in (*as_list(classes), *included)]
    )
    most = min(max_classes or len(tree.roots), tree.multi.max_classes or len(tree.roots))
    if tree.roots and not allowed:
        raise BuildError("`classes` is empty. Name some, or leave it out for all.")
    if len(set(map(tree.root, included))) > most:
        raise BuildError(f"`include` names more classes than the {most} that a build may have here.")

    given = read_choices(compiled, choices)
    level = given.level
    if given.experience is not None and tree.roots and not (given.path or level):
        raise BuildError("The level that `experience` brings depends on the class. Give a `level` too.")
    if level is None and (given.experience is not None or any(sign.isdigit() for sign in given.path)):
        level = build_from(rules, given).level
    top = max(map(tree.top_level, allowed)) if allowed and not tree.can_mix else tree.top_level()
    levels = _scored_levels(over, level, top)
    level = levels[-1] if levels else level or (build_from(rules, given).level if given.path else top)
    levels = levels or range(level, level + 1)
    for each in (levels[0], level):
        require_level(compiled, each, tree.roots)
    given = given.model_copy(update={"level": level})
    start = resolve_choices(compiled, given)
    return Request(rules, given, start, levels, list(dict.fromkeys(allowed)), included, most)


def _objective(compiled: CompiledRules, typed: str | None) -> Query:
    if typed is not None:
        return query(compiled, typed)
    weights = {
        name: action.weight for name, action in compiled.spec.actions.items() if name in compiled.check_of
    }
    if not sum(weights.values()):
        raise BuildError(
            "Name a stat or a formula to make as high as possible. This game has no actions to go by."
        )
    terms = " + ".join(f"{number_text(weight)} * success({name!r})" for name, weight in weights.items())
    found = query(compiled, f"({terms}) / {number_text(sum(weights.values()))}")
    return found._replace(name=MEAN_CHANCE, label="Mean chance of success")


def _best_of_two_classes(terms: Terms, objective: Query, where: str | None) -> Iterator[Build]:
    """`best` is exact over the splits, so that starting from its answer makes sure of doing no worse."""
    request = terms.request
    if terms.has_own_path or terms.is_scored_early or min(request.max_classes, len(request.classes)) < 2:
        return
    choices = request.given.model_dump(by_alias=True, exclude_unset=True)
    tree = terms.compiled.classes
    needed = [f"classlevel.{spelt(tree.root(name))} >= {tree.begins_at(name)}" for name in request.included]
    condition = " and ".join([*needed, *([f"({where})"] if where else [])]) or None
    options: dict[str, Any] = {"where": condition, "top": 1, "max_classes": 2, "classes": request.classes}
    # It refuses some choices that only a whole build can have. There is then nothing on the same terms to beat.
    with suppress(Error), warnings.catch_warnings():
        warnings.simplefilter("ignore", RulesetWarning)
        table = best(
            request.rules,
            objective.formula.text if objective.formula else objective.name,
            **options,
            **choices,
        )
        builds = [request.rules.build(path, check=False, **choices) for path in table["build"]]
        yield from builds


def _first_paths(shapes: Shapes) -> Iterator[str]:
    """Each class with each of its subclasses; and each included class with a dip into every other."""
    terms = shapes.terms
    request = terms.request
    if terms.has_own_path or not request.classes:
        yield path_by_id(request.start.path, request.start.named_subclasses)
        return
    included = list(map(terms.compiled.classes.root, request.included))
    for name in request.classes:
        dips = [shapes.paths_from(main, [name] * _FIRST_DIP) for main in included if name not in included]
        for path in (shapes.paths_from(name), *dips):
            if len(path) != terms.level:
                continue
            for option in terms.subclass_options(path[0], path.count(path[0])):
                yield path_by_id(path, {path[0]: option} if option else {})


def _starts(shapes: Shapes, others: Iterable[Build]) -> list[Candidate]:
    """The sample build of each first path, as near as the terms allow."""
    request = shapes.terms.request
    characters = (
        request.given.model_copy(update={"path": path, "sample": True}) for path in _first_paths(shapes)
    )
    samples = [build_from(request.rules, character) for character in characters]
    starts = map(shapes.from_build, (*samples, *others))
    return list(filter(shapes.terms.has_its_classes, starts))


def _rate_candidates(scorer: Scorer, seed: int, others: Iterable[Build], effort: float) -> bool:
    """Lists or searches, and says whether it could list."""
    terms = scorer.terms
    most_listed = round(min(effort, 1) * MAX_LISTED)
    listed_candidates = every_candidate(terms, most_listed)
    candidates = list(filter(terms.is_affordable, listed_candidates or ()))
    can_list = listed_candidates is not None and scorer.work_for(candidates) <= 2 * most_listed
    total = scorer.work_for(candidates) if can_list else effort * _WORK_OF_A_SEARCH
    shape = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}"
    with tqdm(total=total, desc="Searching", delay=2, bar_format=shape, leave=False) as bar:
        scorer.on_work = lambda done: bar.update(min(done, total - bar.n))
        if can_list:
            scorer.rate(candidates)
        else:
            search = BuildSearch(scorer, total, seed)
            search.run(_starts(search.shapes, others))
    return can_list


def _what_was_chosen(terms: Terms) -> Iterator[str]:
    compiled, menu, request = terms.compiled, terms.menu, terms.request
    # By kind of choice: the options that were searched, and whether it is worth saying if there were none.
    kinds = {
        "classes": (request.classes and not terms.has_own_path, False),
        "scores": (terms.scores or len(terms.score_sets) > 1, terms.cheapest_scores),
        "people": (menu.peoples, compiled.spec.peoples and "people" not in terms.closed),
        "improvements": (menu.improvable, compiled.growth.improvable and "improve" not in terms.closed),
        "picks": (menu.abilities, False),
        "skills": (menu.skills, compiled.names.index["skills"].by_fold and "skills" not in terms.closed),
        "gear": (terms.items, False),
        "cards": (menu.cards, compiled.cards and "traits" not in terms.closed),
    }
    chosen = [kind for kind, (options, _) in kinds.items() if options]
    idle = [kind for kind, (options, exists) in kinds.items() if exists and not options]
    yield f"It chose {joined(chosen)}." if chosen else "There was nothing to choose."
    if idle:
        yield f"Nothing here reads {joined(idle, 'or')}."
    if len(terms.score_sets) > 1:
        yield "This game has no `point_buy`, so the scores are the defaults or those of some class's sample."
    if terms.items and not compiled.growth.wealth:
        yield "It has no `settings.wealth`, so gear is free."
    elif terms.items and terms.is_scored_early:
        yield f"Gear is bought at level {request.levels[0]}."
    elif (
        not terms.items
        and "gear" not in terms.closed
        and any(each.gear for each in compiled.entities.values())
    ):
        yield "Each build has its starting gear."
    if terms.scores and terms.given_scores_cost:
        yield f"The given scores count as {counted(terms.given_scores_cost, 'point')}."


def _note(scorer: Scorer, where: str | None, seed: int, *, is_exact: bool, is_empty: bool) -> str:
    terms = scorer.terms
    levels = terms.request.levels
    tried = f"{len(scorer.ratings):,} {'build' if len(scorer.ratings) == 1 else 'builds'}"
    lines = [
        f"Exact: every build that could differ was tried, {tried} in all."
        if is_exact
        else f"A search of {tried} from seed {seed}. It is not exact: a stronger build may exist.",
        " ".join(_what_was_chosen(terms)),
    ]
    if len(levels) > 1:
        proviso = ", and `where` holds at the last" if where else ""
        lines.append(f"Each number is the mean over {levels_text(levels)}{proviso}.")
    if is_empty:
        lines.append(f"None that was tried is legal and has `{where}`.")
    if scorer.failures:
        first = next(iter(scorer.failures.values()))
        lines.append(
            f"Left out: {counted(len(scorer.failures), 'legal build')} that could not be worked out. {first}"
        )
    return "\n".join(lines)


def _table(
    scorer: Scorer, rows: Sequence[Candidate], objective: Query, others: Sequence[Query]
) -> pd.DataFrame:
    """The numbers are worked out again from real builds, which are what the user gets."""
    terms = scorer.terms
    levels = terms.request.levels
    builds = [terms.build(candidate) for candidate in rows]
    wanted = list({each.name: each for each in (objective, *others)}.values())
    table = pd.DataFrame(columns=["build", *(each.name for each in wanted)])
    if builds:
        at_the_end = Rows.along([(resolved_of(build), [build.level]) for build in builds])
        table = result_table(evaluator_for(terms.compiled, at_the_end), wanted, {"build": builds})
    if builds and len(levels) > 1:
        along = evaluator_for(terms.compiled, Rows.along([(resolved_of(build), levels) for build in builds]))
        values = number_column(along, objective.work, objective.name).reshape(len(builds), -1)
        table[objective.name] = tidy(np.mean(values, axis=1))
    table["left unspent" if "unspent" in table else "unspent"] = [
        unspent(scorer, *pair) for pair in zip(rows, builds, strict=True)
    ]
    return table


def _refuse_for_lack_of_builds(scorer: Scorer) -> None:
    terms = scorer.terms
    if scorer.failures:
        raise next(iter(scorer.failures.values()))
    reasons = [
        problem for candidate in list(scorer.ratings)[:1] for problem in terms.build(candidate).problems
    ]
    example = f" One that was tried has this against it: {listed(reasons)}" if reasons else ""
    raise BuildError(f"No legal build of level {terms.level} was found on these terms. Loosen them.{example}")


def strongest(
    rules: Ruleset,
    objective: str | None = None,
    *,
    where: str | None = None,
    level: int | None = None,
    over: str | range | None = None,
    include: str | Iterable[str] = (),
    classes: Iterable[str] | None = None,
    max_classes: int | None = None,
    columns: str | Iterable[str] = (),
    top: int = 5,
    seed: int = 0,
    effort: float = 1,
    **choices: Any,
) -> pd.DataFrame:
    """The strongest whole builds, over all that a player chooses.

    That is classes, subclasses and their order; scores within `point_buy`; people, improvements, picks and skills;
    gear within training and `wealth`; and cards within the budget. See docs/strongest.md.

    Args:
        rules: The ruleset.
        objective: A stat or a formula. Higher is better, unless a stat says `better: lower`. In a game with actions it
            may be left out, and is then the `mean chance` of success over the actions, by their weight.
        where: A condition that a build must meet at its level, such as `"hp >= 80"`.
        level: The builds' level. By default, the top one.
        over: A range of levels, such as `"5-11"`. The objective is then its mean over these, and order matters.
        include: A class or subclass that every build must have, or several.
        classes: The only classes to use. By default, all.
        max_classes: The most classes in one build. By default, as many as the game allows.
        columns: Further stats or formulas to show, at the builds' level.
        top: How many builds to give at most.
        seed: What a search draws its random steps from.
        effort: How much work a search may do, as a multiple of the usual. Less is quicker, and may find less.
        **choices: `path`, or any keyword of `Ruleset.build`, which then stays as given. With `stats`, the other scores
            are still bought with what is left. `gear=[]` or `picks=[]` means none.

    Returns:
        A row for each `build`, the best first, with the objective under its own name. Each is a legal `Build`, which
        `rpglab.guide` shows level by level. `unspent` is what it has left, since no gain was found in spending it.
        `attrs["exact"]` says whether every build was tried. The note under the table says what was chosen.

    Raises:
        Error: If an argument is faulty, or no legal build is found. If just `where` is never met, the table is empty.

    Example:
        >>> import rpglab
        >>> table = rpglab.strongest(rpglab.load("srd51"), "hp", level=1)
        >>> table.loc[0, "build"], int(table.loc[0, "hp"]), table.attrs["exact"]
        (<Build Barbarian 1>, 16, False)
    """
    require_ruleset("strongest", rules)
    require_whole("top", top, least=1)
    require_whole("seed", seed, least=0)
    if not (is_number(effort) and 0 < effort < np.inf):
        raise BuildError(f"`effort` must be a number above 0, such as 0.5, and is {glimpse(effort)}.")
    compiled = compiled_of(rules)
    wanted = _objective(compiled, objective)
    condition: BoundFormula | None = None if where is None else ad_hoc_formula(compiled, where, ("where",))
    others = stats_named_in(compiled, condition) + queries(compiled, columns)
    request = _request(rules, {**choices, "level": level}, over, classes, include, max_classes)
    terms = Terms(request, [*query_reads(compiled, wanted), *reads_of(compiled, condition)])

    scorer = Scorer(terms, wanted, sign_of(compiled, wanted) or 1, condition)
    was_listed = _rate_candidates(scorer, int(seed), _best_of_two_classes(terms, wanted, where), effort)
    rows = best_rows(scorer, int(top))
    if not rows and scorer.first_legal(scorer.ratings) is None:
        _refuse_for_lack_of_builds(scorer)
    is_exact = was_listed and not scorer.failures
    note = _note(scorer, where, int(seed), is_exact=is_exact, is_empty=not rows)
    return with_note(_table(scorer, rows, wanted, others), note, exact=is_exact, seed=int(seed))
