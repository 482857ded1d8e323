"""Changes to a candidate's classes and its people. Each is followed by what a player would then mend."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice, permutations

from rpglab.analysis.strongest.candidate import Candidate, Scores
from rpglab.analysis.strongest.changes import Change, Changes
from rpglab.analysis.strongest.terms import picks_of
from rpglab.engine import NO_CLASS, Build, evaluator_at, resolved_of, scores_to_pass
from rpglab.errors import Error
from rpglab.schema.models.fields import read_number
from rpglab.text import fold, number_text

# A new class is tried with each number of levels up to this, and with half or all of another's.
_LONGEST_DIP = 6


class Shapes:
    """It learns which picks serve each class, and brings those along when it adds the class to another build."""

    def __init__(self, changes: Changes) -> None:
        self.changes = changes
        self.terms = changes.terms
        self.compiled = changes.compiled
        self._good_picks: dict[str, list[str]] = {}
        self._needs = cache(self._scores_needed)

    def learn_from(self, candidate: Candidate) -> None:
        for owner in dict.fromkeys(pick.owner for pick in candidate.picks):
            own = [pick.ability for pick in candidate.picks if pick.owner == owner]
            self._good_picks[owner] = own + [
                name for name in self._good_picks.get(owner, ()) if name not in own
            ]

    # Mending.

    def _for_sale(self, least: float) -> str:
        """The cheapest score that is at least so high, or else the highest."""
        costs = self.compiled.growth.score_costs
        return number_text(next((score for score in costs if score >= least), max(costs)))

    def _scores_needed(self, name: str, is_mixed: bool, people: str | None, scores: Scores) -> dict[str, str]:
        record = self.compiled.classes[name]
        resolved = self.terms.resolved(Candidate(people=people, scores=scores))
        needed: dict[str, float] = {}
        for gate in filter(None, (record.requires, record.multiclass if is_mixed else None)):
            with suppress(Error):
                needed |= (
                    scores_to_pass(evaluator_at(self.compiled, resolved, [1]), gate.tree) if resolved else {}
                )
        return {stat: self._for_sale(score) for stat, score in needed.items() if stat in self.terms.scores}

    def _with_gates_passed(self, candidate: Candidate) -> Candidate:
        raised: dict[str, str] = {}
        for name in candidate.classes if self.terms.scores else ():
            raised |= self._needs(name, len(candidate.classes) > 1, candidate.people, candidate.scores)
            candidate = candidate.with_scores(raised)
        return self.changes.within_budget(
            candidate, [stat for stat in self.terms.scores if stat not in raised]
        )

    def _with_subclasses_begun(self, candidate: Candidate) -> Candidate:
        chosen = []
        for name, levels in candidate.classes.items():
            options = self.terms.subclass_options(name, levels)
            chosen.append(next((each for each in options if each in candidate.subclasses), options[0]))
        return candidate._replace(subclasses=tuple(sorted(filter(None, chosen))))

    def _with_what_fits(self, candidate: Candidate) -> Candidate:
        """Without the skills that its new classes do not offer."""
        while candidate.skills and self.terms.resolved(candidate) is None:
            candidate = candidate._replace(skills=candidate.skills[:-1])
        return candidate

    def mended(self, candidate: Candidate, grown: Sequence[str] = ()) -> Candidate:
        """`grown` are the classes that have gained levels, and may have picks to spend."""
        candidate = self._with_what_fits(self._with_gates_passed(self._with_subclasses_begun(candidate)))
        owners = {NO_CLASS, *candidate.path}
        wanted = [(pick.owner, pick.ability) for pick in candidate.picks if pick.owner in owners]
        held = {ability for _, ability in wanted}
        for owner in grown:
            wanted += [(owner, name) for name in self._good_picks.get(owner, ()) if name not in held]
        if "picks" in self.terms.closed:
            return candidate
        return self.terms.with_picks_placed(candidate._replace(picks=()), tuple(wanted))

    def _with_new_points_spent(self, candidate: Candidate, before: Candidate) -> Candidate:
        """Improvements that other levels have brought go to the scores that it has, each as far as the cap allows."""
        terms = self.terms
        new = terms.improvement_points(candidate) - terms.improvement_points(before)
        if new <= 0:
            return candidate
        bought = [each for each in candidate.scores if each not in terms.cheapest_scores]
        bought.sort(key=lambda score: -terms.cost_of_scores((score,)))
        stats = dict.fromkeys(
            stat for stat, _ in (*candidate.improve, *bought) if stat in terms.menu.improvable
        )
        return candidate._replace(improve=(*candidate.improve, *((stat, new) for stat in stats)))

    def with_gear_allowed(self, candidate: Candidate) -> Candidate:
        on_offer, _ = self.terms.gear_on_offer(candidate)
        return candidate._replace(
            gear=candidate.gear and tuple(item for item in candidate.gear if item in on_offer)
        )

    # Starting points.

    def from_build(self, build: Build) -> Candidate:
        """The candidate that comes closest to a build, with just those of its choices that are searched."""
        terms, menu = self.terms, self.terms.menu
        resolved = resolved_of(build)
        own = {stat: formula.text for stat, formula in resolved.stats.items()}
        scores = next((each for each in reversed(terms.score_sets) if dict(each).items() <= own.items()), ())
        if terms.score_costs:
            bases = {
                stat: read_number(own.get(stat, self.compiled.stats[stat].base.text)) for stat in terms.scores
            }
            bought = {stat: self._for_sale(base) for stat, base in bases.items() if base is not None}
            scores = tuple((dict(terms.cheapest_scores) | bought).items())
        skills = {skill for skill, _ in resolved.skills}
        candidate = Candidate(
            resolved.path,
            tuple(resolved.subclasses.values()),
            next((name for name in resolved.held("peoples") if name in menu.peoples), None),
            scores,
            skills=tuple(name for name in menu.skills if fold(name) in skills),
            picks=tuple(pick for pick in picks_of(resolved) if pick.ability in menu.abilities),
        )
        if terms.items and not resolved.has_starting_gear:
            candidate = candidate._replace(gear=terms.searched_gear_of(resolved))
        candidate = self.mended(candidate)
        points = terms.improvement_points(candidate)
        improve = (
            (stat, most or points)
            for stat, most in resolved.improvements
            if points and stat in menu.improvable
        )
        return self.with_gear_allowed(candidate._replace(improve=tuple(improve)))

    def paths_from(self, first: str, beside: Sequence[str] = ()) -> tuple[str, ...]:
        """A path with as much of one class as may be, beside the included ones and any that it needs to fill up.

        `beside` are further levels that it must have.
        """
        terms, classes = self.terms, self.compiled.classes
        levels = Counter({classes.root(name): classes.begins_at(name) for name in terms.request.included})
        levels.update(beside)
        others = [name for name in terms.request.classes if name != first]
        for name in [first, *others][: classes.start.min_classes]:
            levels[name] = max(levels[name], 1)
        for name in (first, *levels, *others):
            levels[name] += max(min(terms.level - levels.total(), classes.top_level(name) - levels[name]), 0)
        return tuple(sorted(levels.elements(), key=lambda name: name != first))[: terms.level]

    # Changes.

    def _with_levels_moved(
        self, giver: str, taker: str, count: int, candidate: Candidate
    ) -> Candidate | None:
        held = candidate.classes
        if held[giver] < count or held[taker] + count > self.compiled.classes.top_level(taker):
            return None
        path = list(candidate.path)
        places = [place for place, name in enumerate(path) if name == giver][-count:]
        for place in reversed(places):
            del path[place]
        end = max((place + 1 for place, name in enumerate(path) if name == taker), default=len(path))
        if held[giver] == count and not held[taker]:
            end = places[0]
        path[end:end] = [taker] * count
        changed = candidate._replace(path=tuple(path))
        if not self.terms.has_its_classes(self._with_subclasses_begun(changed)):
            return None
        changed = self._with_new_points_spent(self.mended(changed, [taker]), candidate)
        return self.with_gear_allowed(changed) if held[giver] == count else changed

    def _in_order(self, path: tuple[str, ...], candidate: Candidate) -> Candidate | None:
        return self.mended(candidate._replace(path=path)) if Counter(path) == candidate.classes else None

    def _orders(self, path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        is_scored_early = self.terms.is_scored_early
        for name, count in Counter(path).items():
            rest = tuple(each for each in path if each != name)
            for place in range(len(rest) + 1) if is_scored_early else (0, len(rest)):
                yield rest[:place] + (name,) * count + rest[place:]
            if self.terms.is_timed:
                yield (name, *rest) + (name,) * (count - 1)
                yield (name,) * (count - 1) + (*rest, name)
        for place in range(len(path) - 1) if is_scored_early else ():
            yield (*path[:place], path[place + 1], path[place], *path[place + 2 :])

    def _with_subclass(self, name: str, subclass: str | None, candidate: Candidate) -> Candidate:
        others = [each for each in candidate.subclasses if self.compiled.classes.root(each) != name]
        return self.mended(candidate._replace(subclasses=(*others, *filter(None, [subclass]))), [name])

    def _has_choice_of_subclass(self, name: str) -> bool:
        classes = self.compiled.classes
        return any(each != classes.default_subclasses.get(name) for each in classes.subclasses[name])

    def within_classes(self, candidate: Candidate) -> list[Change]:
        """The changes that keep its classes. A mix must not fall back to one of them before it has been improved."""
        held = candidate.classes
        found: list[Change] = [
            partial(self._with_subclass, name, subclass)
            for name, levels in held.items()
            for subclass in self.terms.subclass_options(name, levels)
            if self._has_choice_of_subclass(name)
        ]
        if self.terms.has_own_path:
            return found
        for giver in held:
            counts = sorted(count for count in {1, 2, 3, held[giver] - 2} if 0 < count < held[giver])
            found += [
                partial(self._with_levels_moved, giver, taker, count)
                for taker in held
                if taker != giver
                for count in counts
            ]
        orders = dict.fromkeys(self._orders(candidate.path))
        return found + [partial(self._in_order, path) for path in orders if path != candidate.path]

    def fewer_classes(self, candidate: Candidate) -> list[Change]:
        held = {} if self.terms.has_own_path else candidate.classes
        return [
            partial(self._with_levels_moved, giver, taker, held[giver])
            for giver, taker in permutations(held, 2)
        ]

    def other_classes(self, candidate: Candidate) -> list[Change]:
        """The changes that bring a class, or drop one."""
        held = candidate.classes
        takers = (
            []
            if self.terms.has_own_path
            else [name for name in self.terms.request.classes if name not in held]
        )
        return self.fewer_classes(candidate) + [
            partial(self._with_levels_moved, giver, taker, count)
            for giver, levels in held.items()
            for taker in takers
            for count in sorted({*range(1, _LONGEST_DIP + 1), levels // 2, levels} - {0})
        ]

    def _of_people(self, people: str | None, candidate: Candidate) -> Candidate:
        picks = tuple(pick for pick in candidate.picks if pick.owner != NO_CLASS or not candidate.path)
        return self.mended(candidate._replace(people=people, picks=picks))

    def _of_people_with_picks(self, people: str | None, way: int, candidate: Candidate) -> Candidate | None:
        """`way` is the number of a way to spend the people's own picks."""
        ways = self.changes.ways_to_fill(self._of_people(people, candidate), NO_CLASS)
        return next(islice(ways, way, None), None)

    def _with_scores_swapped(
        self, first: str, second: str, people: str | None, candidate: Candidate
    ) -> Candidate | None:
        other = {first: second, second: first}
        scores = dict(candidate.scores)
        swapped = tuple((stat, scores[other.get(stat, stat)]) for stat in scores)
        improve = tuple((other.get(stat, stat), points) for stat, points in candidate.improve)
        if any(stat not in self.terms.menu.improvable for stat, _ in improve):
            return None
        return self._of_people(people, candidate._replace(scores=swapped, improve=improve))

    def other_main_scores(self, candidate: Candidate, peoples: Iterable[str]) -> list[Change]:
        """The dearest score changes places with another, perhaps with a people that suits that."""
        terms = self.terms
        costs = {
            stat: terms.cost_of_scores(((stat, text),))
            for stat, text in candidate.scores
            if stat in terms.scores
        }
        main = max(costs, key=costs.__getitem__, default="")
        options = dict.fromkeys([candidate.people, *peoples])
        return [
            partial(self._with_scores_swapped, main, other, people)
            for other in costs
            if other != main
            for people in options
        ]

    def peoples(self, candidate: Candidate, peoples: Iterable[str | None]) -> list[Change]:
        """Each other people, with its own picks unspent and in some of the ways to spend them."""
        found: list[Change] = []
        for people in peoples:
            if people == candidate.people:
                continue
            found.append(partial(self._of_people, people))
            if people in self.compiled.growth.people_picks:
                ways = self.changes.ways_to_fill(self._of_people(people, candidate), NO_CLASS)
                found += [partial(self._of_people_with_picks, people, way) for way, _ in enumerate(ways)]
        return found
