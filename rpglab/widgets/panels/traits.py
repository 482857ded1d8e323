"""The Traits panel: cards against a budget, conditions, and the ratings and odds that they give."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import ipywidgets as ui
from matplotlib.axes import Axes

from rpglab.analysis.odds import odds_table
from rpglab.engine import (
    Attempt,
    Build,
    Ruleset,
    build_from,
    card_id,
    card_name,
    card_ranks,
    compiled_of,
    lacks_its_action,
    points_spent,
    resolved_of,
    state_of,
    ways_to_take,
)
from rpglab.errors import Error
from rpglab.formula.show import shown
from rpglab.formula.tree import Node, Number
from rpglab.markup import escaped
from rpglab.plots.chances import odds
from rpglab.schema.models.ruleset import RulesetSpec
from rpglab.text import number_text, titled
from rpglab.widgets.controls.basics import (
    Parts,
    Widget,
    box,
    html,
    labelled,
    make,
    message_html,
    offer,
    reveal,
)
from rpglab.widgets.controls.choosers import Buttons, Chips
from rpglab.widgets.controls.notices import Dialogue, Notice
from rpglab.widgets.controls.text_boxes import LineBox, text_box
from rpglab.widgets.forms.catalogue import Catalogue
from rpglab.widgets.forms.groups import ModelForm
from rpglab.widgets.forms.summaries import summary
from rpglab.widgets.panels.character import CharacterPanel, OriginRow
from rpglab.widgets.panels.charts import Sketch, mark_threshold
from rpglab.widgets.panels.goals import Goals
from rpglab.widgets.panels.ranks import RankLines, card_label
from rpglab.widgets.panels.ratings import (
    budget_html,
    difficulties,
    ratings_html,
    rolled_stats,
    success_chances,
)
from rpglab.widgets.work.characters import has_choices
from rpglab.widgets.work.session import Session

_TAKE_CARDS = "Take cards"
_EDIT_CARDS = "Edit cards"
_SETTINGS = "Knobs and budgets"


def _whose(build: Build) -> str:
    """Whose odds these are, in a game where that depends on more than cards."""
    compiled = compiled_of(build)
    if not compiled.classes.roots:
        return ""
    return build.path or f"This character has no {compiled.names.class_word}. Take one in Builds."


class TraitPanel(CharacterPanel):
    """A hand of cards, or the forms that edit them, beside the odds that the hand gives and the goals."""

    def __init__(self, session: Session, dialogue: Dialogue) -> None:
        super().__init__(session, dialogue)
        self._budget = dialogue.on(
            make(ui.Dropdown), lambda name: self.change("the change of budget", budget=name)
        )
        self._meter = html("budget")
        self._problems = html("problems")
        self._catalogue = Catalogue(session, dialogue, "traits")
        self._settings: Parts[tuple[str, ...], ModelForm] = Parts(
            box("page"), lambda keys: ModelForm(session, dialogue, (), RulesetSpec, keys)
        )
        self._pages = {
            _TAKE_CARDS: self._make_hand_page(),
            _EDIT_CARDS: box("stack", self._catalogue.buttons, self._catalogue.listing, self._catalogue.form),
            _SETTINGS: self._settings.widget,
        }
        self._page = dialogue.on(
            make(ui.ToggleButtons, "pages", options=list(self._pages)), lambda _: self.show()
        )
        self._odds = self._make_odds()
        self._nothing_rolled = html(
            "remarks",
            "Nothing is rolled until the game has a check and an action. Add them in the Classes panel.",
        )
        self._goals = Goals(dialogue)
        self.widget = box(
            "columns",
            box(
                "stack middle",
                self.top_line(),
                labelled("Budget", self._budget),
                self._meter,
                self._page,
                *self._pages.values(),
                # These come and go with a click on a card, so they stand below the cards.
                self._problems,
                self._trouble.widget,
            ),
            box("stack result", self._nothing_rolled, self._odds, self._goals.widget),
        )

    def _make_hand_page(self) -> Widget:
        dialogue = self.dialogue
        self._estate = OriginRow(self, "estate")
        self._cards = Buttons(dialogue, self._toggle, "cards")
        self._ranks = RankLines(dialogue, self._step_rank)
        self._no_cards = html("remarks", "This game has no cards yet. Add one under Edit cards.")
        self._with_actions = Chips(dialogue, "With an action", self._toggle, self._toggle)
        self._conditions = Chips(
            dialogue, "Conditions", partial(self._add_condition, 1), partial(self._add_condition, -1)
        )
        return box(
            "stack",
            self._estate.widget,
            self._cards.widget,
            self._no_cards,
            self._ranks.widget,
            self._with_actions.widget,
            self._conditions.widget,
        )

    def _make_odds(self) -> Widget:
        self._plotted = self.dialogue.on(make(ui.Dropdown), lambda _: self.show())
        self._table_fault = Notice()
        self._difficulty = self._table_fault.on(
            text_box(LineBox, "code"), lambda _: self._show_odds(self.session.build)
        )
        self._choosers = box(
            "choosers", html("label", "Plot"), self._plotted, html("label", "Difficulty"), self._difficulty
        )
        self._sketch = Sketch(self.dialogue, 265)
        self.image = self._sketch.image
        # The title, the difficulty and the numbers in the picture. Drawing is slow, and most clicks change none.
        self._drawn: object = None
        self._table = html("ratings")
        return box("stack", self._choosers, self._table_fault.widget, self._sketch.widget, self._table)

    def trial(self, rules: Ruleset) -> None:
        try:
            build = build_from(rules, self.session.step.character)
        except Error:
            return  # A card that is held may be renamed or deleted. The hand then follows.
        build.sheet()
        points_spent(compiled_of(build), resolved_of(build))

    def _toggle(self, card: str) -> None:
        """Drop a card that is held, with all its ranks, and take any other."""
        build = self.session.build
        compiled = compiled_of(build)
        held = resolved_of(build).cards
        name = card_name(compiled, card)
        if card in held:
            self.change(f"dropping {name}", traits=[each for each in held if each != card])
        elif lacks_its_action(compiled, card):
            ways = zip(compiled.spec.actions, ways_to_take(compiled, card), strict=True)
            answers = {
                self.title("stats", action): partial(self._toggle, way)
                for action, way in ways
                if way not in held
            }
            self.dialogue.ask(f"{name} in which action?", answers)
        else:
            self.change(f"taking {name}", traits=[*held, card])
            self._plot_what_moved(build)

    def _step_rank(self, card: str, step: int) -> None:
        """Buy a held card's next rank, or give up its highest. A click that comes too late for that does nothing."""
        build = self.session.build
        compiled = compiled_of(build)
        resolved = resolved_of(build)
        held = list(resolved.cards)
        if card not in held:
            return
        name = card_name(compiled, card)
        if step < 0:
            # The last one goes, so that the card's line keeps its place.
            del held[max(place for place, each in enumerate(held) if each == card)]
            self.change(f"lowering {name}", traits=held)
        elif resolved.held("traits").count(card) < card_ranks(compiled, card):
            self.change(f"raising {name}", traits=[*held, card])
            self._plot_what_moved(build)

    def _plot_what_moved(self, before: Build) -> None:
        """Plot an action that the last card moved, unless the plotted one is such."""
        old, new = success_chances(before), success_chances(self.session.build)
        moved = [stat for _, stat in self._plotted.options if new[stat] != old[stat]]
        if moved and self._plotted.value not in moved:
            self._plotted.value = moved[0]
            self.show()

    def _add_condition(self, step: int, condition: str) -> None:
        count = resolved_of(self.session.build).conditions().get(condition, 0) + step
        self.change(
            f"the change to {self.title('conditions', condition)}", conditions={condition: count or None}
        )

    def _show_budget(self, build: Build) -> None:
        budgets = compiled_of(build).spec.budgets
        chosen = state_of(build).character.budget
        options: list[tuple[str, str | None]] = [("The usual", None)]
        options += [(f"{titled(name)}, {number_text(points)}", name) for name, points in budgets.items()]
        if chosen is not None and chosen not in budgets:
            options.append((str(chosen), chosen))
        offer(self._budget, options, chosen)
        self._meter.value = f"{budget_html(build)} <small>{escaped(_whose(build))}</small>"

    def _show_conditions(self, build: Build) -> None:
        held = resolved_of(build).conditions()
        chips = [(self.title("conditions", condition), condition, count) for condition, count in held.items()]
        self._conditions.show(chips, self.named("conditions", compiled_of(build).spec.conditions))

    def _show_cards(self, build: Build) -> None:
        """A button for each card, in a place that stays; and below them those held with ranks or an action."""
        compiled = compiled_of(build)
        cards = compiled.spec.traits
        held = resolved_of(build).cards
        options = [(card_label(build, card), card) for card in cards]
        tips = [summary(compiled, "traits", card) for card in cards]
        self._cards.show(options, tips, lit={card_id(compiled, taken) for taken in held})
        reveal(self._no_cards, not options)
        self._with_actions.show(
            (card_name(compiled, taken), taken, 1)
            for taken in held
            if taken not in cards and card_ranks(compiled, taken) == 1
        )
        self._ranks.show(build)

    def _show_table(self, build: Build) -> dict[str, Node]:
        """Fill in the table and the box's default, and return the difficulties that the chances are for."""
        typed = self._difficulty.value.strip()
        self._table.value = ""
        usual: dict[str, Node] = {}
        with self._table_fault.guard():
            usual = difficulties(build)
            texts = set(map(shown, usual.values()))
            self._difficulty.placeholder = (
                f"{texts.pop()}, by default" if len(texts) == 1 else "Each check's own"
            )
            try:
                against = difficulties(build, typed) if typed else usual
                self._table.value = ratings_html(build, success_chances(build, typed), against)
            except Error:
                # While the box is faulty, the table still follows the cards, and says that it is for the default.
                self._table.value = ratings_html(build, success_chances(build), usual)
                raise
            return against
        return usual

    def _hands_to_plot(self, build: Build, stat: str) -> dict[str, Build]:
        """No cards; the hand under the saved rules, if its odds differ there; and the hand itself."""
        hands = {"No cards": build.change(check=False, traits=[], later_traits=[], conditions=None)}
        if self.session.saved is not build.rules:
            with suppress(Error):  # the saved rules may lack a card that the build has
                as_saved = build_from(self.session.saved, state_of(build).character)
                if not odds_table(as_saved, actions=stat).equals(odds_table(build, actions=stat)):
                    hands["Saved rules"] = as_saved
        return hands | {"This hand": build}

    def _plot(self, build: Build, stat: str, difficulty: Node | None) -> None:
        table = odds_table(self._hands_to_plot(build, stat), actions=stat)
        title = compiled_of(build).names.of("stats", stat)

        def plot(axes: Sequence[Axes]) -> None:
            odds(table, ax=axes[0], title=title)
            if difficulty is not None:
                place = difficulty.value if isinstance(difficulty, Number) else None
                mark_threshold(axes[0], place, f"Difficulty {shown(difficulty)}")

        content = (title, difficulty, table.to_numpy().tolist())
        if content != self._drawn:
            self._drawn = None
            self._sketch.draw(plot, table)
            self._drawn = content

    def _show_odds(self, build: Build) -> None:
        stats = rolled_stats(build)
        reveal(self._odds, stats)
        reveal(self._nothing_rolled, not stats)
        # The plot sets the chance against the difficulty.
        plottable = [stat for stat in stats if Attempt(compiled_of(build), stat).takes_difficulty]
        plotted = offer(self._plotted, self.named("stats", plottable), self._plotted.value)
        reveal(self._choosers, plotted)
        against = self._show_table(build)
        if plotted:
            self._plot(build, plotted, against.get(plotted))
        else:
            self._sketch.hide()
            self._drawn = None

    def show(self) -> None:
        for title, page in self._pages.items():
            reveal(page, title == self._page.value)
        super().show()
        if self._page.value == _EDIT_CARDS:
            self._catalogue.show()
        elif self._page.value == _SETTINGS:
            self._settings.only(("knobs", "budgets")).show()
        self._goals.show(self.session.rules, {})

    def leave(self) -> None:
        self._goals.task.pause()

    def show_build(self, build: Build) -> None:
        self._show_budget(build)
        # The line by the meter says that a class is lacking, which is no fault before anything is done.
        problems = build.problems if has_choices(self.session.step.character) else []
        self._problems.value = "".join(message_html("error", text) for text in problems)
        self._estate.show(build)
        self._show_conditions(build)
        self._show_cards(build)
        self._show_odds(build)
