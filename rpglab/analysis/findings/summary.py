"""A whole game's verdict, in a few sentences: who is strong and who is weak, even where nobody is out of line."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rpglab.analysis.findings.measuring import ranks_of
from rpglab.analysis.findings.verdicts import ordinal
from rpglab.analysis.wording import levels_text
from rpglab.engine import Ruleset, compiled_of, default_builds_by_entry
from rpglab.text import first_of_many, joined, number_text, percent_text

# So many builds that are out of line get a sentence each. The rest share one.
_MOST_TOLD = 2


def figure_text(value: float, *, is_chance: bool = False) -> str:
    """A number to about three figures, which is as many as a reader takes in."""
    if is_chance:
        return percent_text(value)
    if abs(value) >= 10_000:
        return f"{value:,.0f}"
    decimals = 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2
    return number_text(round(value, decimals) or value)


@dataclass(frozen=True)
class _Race:
    """How the builds compare in one stat. Each mapping is by build."""

    label: str
    figures: dict[str, str]
    ranks: dict[str, int]
    median: str

    def holders(self, rank: int) -> list[str]:
        return [build for build, own in self.ranks.items() if own == rank]

    def place(self, build: str) -> str:
        """`2nd`, `joint 2nd` or `last`."""
        rank = self.ranks[build]
        joint = "joint " if len(self.holders(rank)) > 1 else ""
        return joint + ("last" if rank == max(self.ranks.values()) else ordinal(rank))


def _levels_of(band: str) -> range:
    first, _, last = band.partition("-")
    return range(int(first), int(last or first) + 1)


def _shared_rows(standings: pd.DataFrame) -> pd.DataFrame:
    """The bands that all builds reach, since a mean over other levels would not be comparable."""
    present = standings.groupby("levels")["build"].transform("nunique")
    return standings[present == standings["build"].nunique()]


def _race(rows: pd.DataFrame, label: str, is_chance: bool) -> _Race:
    widths = rows["levels"].map(lambda band: len(_levels_of(band)))
    by_build = rows["build"]
    totals = (rows["value"] * widths).groupby(by_build, sort=False).sum()
    means = (totals / widths.groupby(by_build, sort=False).sum()).round(9)
    # The table's own ranks say whether more is better.
    highest = rows.groupby("levels")["value"].transform("max")
    sign = 1 if (rows.loc[rows["rank"] == 1, "value"] == highest[rows["rank"] == 1]).all() else -1
    figures = {str(build): figure_text(mean, is_chance=is_chance) for build, mean in means.items()}
    # Builds whose figures read alike tie, so that a gap too small to print decides nothing.
    shown = means.groupby(list(figures.values())).transform("mean")
    ranks = dict(zip(figures, ranks_of(shown.to_numpy(), sign), strict=True))
    return _Race(label, figures, ranks, figure_text(float(means.median()), is_chance=is_chance))


def _races(rows: pd.DataFrame, standings: pd.DataFrame) -> list[_Race]:
    """One for each stat in which the builds differ."""
    labels, chances = standings.attrs.get("labels", {}), standings.attrs.get("chances", [])
    races = [
        _race(own, labels.get(stat, str(stat)), stat in chances)
        for stat, own in rows.groupby("stat", sort=False)
    ]
    return [race for race in races if len(set(race.ranks.values())) > 1]


def _mean_places(races: list[_Race]) -> dict[str, float]:
    """By build. Builds that tie share the places that they take up, so that a tie for last place is not flattered."""
    return {
        build: round(
            float(
                np.mean(
                    [race.ranks[build] + (len(race.holders(race.ranks[build])) - 1) / 2 for race in races]
                )
            ),
            9,
        )
        for build in races[0].ranks
    }


def _at_one_end(races: list[_Race], builds: list[str], is_strong: bool) -> str:
    """The sentence on those who rank best, or worst."""
    end = "strongest" if is_strong else "weakest"
    subject = f"{first_of_many(builds)} {'is' if len(builds) == 1 else 'are'} the {end}"
    build = builds[0]
    if len(races) == 1:
        race = races[0]
        return f"{subject}, with {race.label} {race.figures[build]} against a median of {race.median}."
    if len(builds) > 1:
        highest = min(race.ranks[each] for race in races for each in builds)
        if is_strong or highest == 1:
            return f"{subject} on the whole, by their average rank."
        nobody = "neither" if len(builds) == 2 else "none"
        limit = f"{nobody} ranks above {ordinal(highest)} in any stat that is compared"
        return f"{subject} on the whole: of {len(races[0].ranks)}, {limit}."
    stats_by_place: dict[str, list[str]] = {}
    for race in sorted(races, key=lambda race: race.ranks[build], reverse=not is_strong):
        stats_by_place.setdefault(race.place(build), []).append(race.label)
    places = [f"{place} in {joined(stats)}" for place, stats in stats_by_place.items()]
    listing = joined(places) if len(places) == len(races) else "; ".join(places)
    return f"{subject} on the whole: of {len(races[0].ranks)}, it is {listing.removesuffix('.')}."


def _out_of_line(found: pd.DataFrame, words: str) -> list[str]:
    sentences = list(found["sentence"][:_MOST_TOLD])
    rest = list(found["build"][_MOST_TOLD:])
    if rest:
        sentences.append(f"{first_of_many(rest)} {'is' if len(rest) == 1 else 'are'} also {words}.")
    return sentences


def _leaders(races: list[_Race], when: str) -> str:
    """Who is best at what."""
    leads: dict[tuple[str, ...], list[str]] = {}
    for race in races:
        first = race.holders(1)
        leads.setdefault(tuple(first), []).append(f"{race.label} ({race.figures[first[0]]})")
    parts = [
        f"{first_of_many(builds, most=2)} {'leads' if len(builds) == 1 else 'lead'} in {joined(stats)}"
        for builds, stats in leads.items()
    ]
    return f"{when}{'; '.join(parts)}."


def verdict_sentences(
    rules: Ruleset, standings_frame: pd.DataFrame, findings_frame: pd.DataFrame
) -> list[str]:
    """Say who is strong and who is weak.

    A build that `findings` calls too strong or too weak is named as that. Failing such a one, the strongest and the
    weakest are those with the best and the worst average rank in the stats of the standings.

    Args:
        rules: The ruleset.
        standings_frame: What `standings` gives for it.
        findings_frame: What `findings` gives for it, with no `focus`.

    Returns:
        At least one sentence of plain text. Those on the strong come first, and then those on the weak.
    """
    are_classes = any(entry.section == "classes" for entry in default_builds_by_entry(rules))
    noun, nouns = ("class", "classes") if are_classes else ("build", "builds")
    if len(rules.default_builds()) < 2:
        return [f"There is only one {noun}, so there is nobody to compare it with."]
    if standings_frame.empty:
        return [f"The game has no stat by which to compare its {nouns}."]
    # Without the labels, which pandas would copy at every step.
    rows = _shared_rows(pd.DataFrame(standings_frame.to_dict("list")))
    races = _races(rows, standings_frame)
    too_strong, too_weak = (
        findings_frame[findings_frame["kind"] == kind] for kind in ("too_strong", "too_weak")
    )
    strong, weak = _out_of_line(too_strong, "too strong"), _out_of_line(too_weak, "too weak")
    if not races:
        return [*strong, *weak] or [
            f"The {nouns} come out alike, on average, in all that they are judged by."
        ]

    places = _mean_places(races)
    best, worst = min(places.values()), max(places.values())
    called = {*too_strong["build"], *too_weak["build"]}
    first, last = (
        [each for each in places if places[each] == end and each not in called] for end in (best, worst)
    )
    if best == worst:
        strong = strong or (
            [] if called else [f"No {noun} is ahead on the whole: each gives up what another has."]
        )
    else:
        strong = strong or ([_at_one_end(races, first, is_strong=True)] if first else [])
        weak = weak or ([_at_one_end(races, last, is_strong=False)] if last else [])
    sentences = [*strong, *weak]
    if not called:
        sentences.append(f"No {noun} is far enough from the others to be called too strong or too weak.")
    if len(races) > 1:
        levels = [level for band in rows["levels"].unique() for level in _levels_of(band)]
        when = f"On average over {levels_text(levels)}, " if len(levels) > 1 else ""
        if len(levels) == 1 and compiled_of(rules).classes.top_level() > 1:
            when = f"At {levels_text(levels)}, "
        sentences.append(_leaders(races, when))
    return sentences
