"""The Traits panel: cards against a budget, conditions, and the ratings and odds that they give."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

import ipywidgets as ui

from rpglab.analysis.odds import odds_table
from rpglab.engine import (
    Attempt,
    Build,
    Ruleset,
    card_id,
    card_name,
    compiled_of,
    lacks_its_action,
    resolved_of,
    state_of,
    ways_to_take,
)
from rpglab.errors import Error
from rpglab.markup import escaped
from rpglab.plots.chances import odds
from rpglab.schema.models.ruleset import RulesetSpec
from rpglab.text import number_text, titled
from rpglab.widgets.character import CharacterPanel, OriginRow, under_rules
from rpglab.widgets.charts import Sketch
from rpglab.widgets.controls import (
    Buttons,
    Chips,
    Menu,
    Notice,
    Options,
    Widget,
    box,
    html,
    offer,
    prose,
    reveal,
    styled,
)
from rpglab.widgets.forms.catalogue import Catalogue
from rpglab.widgets.forms.groups import Form
from rpglab.widgets.forms.summaries import summary
from rpglab.widgets.goals import Goals
from rpglab.widgets.ratings import budget_html, ratings_html, rolled_stats, success_chances
from rpglab.widgets.session import Session

_TAKE_CARDS = "Take cards"
_EDIT_CARDS = "Edit cards"
_SETTINGS = "Knobs and budgets"


class TraitPanel(CharacterPanel):
    """A hand of cards, or the forms that edit them, beside the odds that the hand gives and the goals."""

    def __init__(self, session: Session, build: Build | None = None) -> None:
        super().__init__(session, build)
        notice = self.notice
        self._budget = notice.on(ui.Dropdown(), lambda name: self.change(budget=name))
        self._meter = html("budget")
        self._problems = html("problems")
        self._catalogue = Catalogue(session, notice, "traits")
        self._settings = Form(session, notice, RulesetSpec, ["knobs", "budgets"])
        self._pages = {
            _TAKE_CARDS: self._make_hand_page(),
            _EDIT_CARDS: box(
                "stack",
                box("buttons", *self._catalogue.buttons),
                self._catalogue.question,
                self._catalogue.listing,
                self._catalogue.form,
            ),
            _SETTINGS: box("page", self._settings.widget),
        }
        self._page = notice.on(
            styled(ui.ToggleButtons(options=list(self._pages)), "pages"), lambda _: self.show()
        )
        self._odds = self._make_odds()
        self._nothing_rolled = html(
            "remarks",
            "Nothing is rolled until the game has a check and an action. Add them in the Classes panel.",
        )
        self._goals = Goals()
        self.widget = box(
            "columns",
            box(
                "stack middle",
                box("line", self._starts.widget, html("label", "Budget"), self._budget),
                self._meter,
                self._problems,
                self._trouble.widget,
                notice.widget,
                self._page,
                *self._pages.values(),
            ),
            box("stack result", self._nothing_rolled, self._odds, self._goals.widget),
        )

    def _make_hand_page(self) -> Widget:
        self._estate = OriginRow(self, "estate")
        self._conditions = Chips(
            self.notice, "Conditions", partial(self._add_condition, 1), partial(self._add_condition, -1)
        )
        # A card that was clicked, and is not taken until its action is chosen from the menu.
        self._pending_card: str | None = None
        self._action_menu = Menu(self.notice, "In which action?", self._toggle)
        self._cards = Buttons(self.notice, self._toggle, "cards")
        self._no_cards = html("remarks", "This game has no cards yet. Add one under Edit cards.")
        return box(
            "stack",
            self._estate.widget,
            self._conditions.widget,
            self._action_menu.widget,
            self._cards.widget,
            self._no_cards,
        )

    def _make_odds(self) -> Widget:
        self._plotted = self.notice.on(ui.Dropdown(), lambda _: self.show())
        self._table_fault = Notice()
        self._difficulty = self._table_fault.on(
            styled(ui.Text(placeholder="The check's own"), "code"),
            lambda _: self._show_table(self.current_build()),
        )
        self._choosers = box(
            "choosers", html("label", "Plot"), self._plotted, html("label", "Difficulty"), self._difficulty
        )
        self._sketch = Sketch(250)
        self.image = self._sketch.image
        # The title and the numbers in the picture. Drawing is slow, and most clicks change neither.
        self._drawn: object = None
        self._table = html("ratings")
        return box("stack", self._choosers, self._table_fault.widget, self.image, self._table)

    def blank(self) -> Build:
        """A game that requires a class starts from one, since this panel has no way to take it."""
        rules = self.session.rules
        return rules.default_builds()[0] if compiled_of(rules).spec.class_rules.required else super().blank()

    def trial(self, rules: Ruleset) -> None:
        try:
            build = under_rules(self._build, rules)
        except Error:
            return  # A card that is held may be renamed or deleted. The panel then says so.
        build.sheet()

    def _toggle(self, card: str) -> None:
        """Drop a card that is held, and take any other."""
        build = self.current_build()
        held = resolved_of(build).cards
        self._pending_card = None
        if card in held:
            self.change(traits=[each for each in held if each != card])
        elif lacks_its_action(compiled_of(build), card):
            self._pending_card = card
            self.show()
        else:
            self.change(traits=[*held, card])
            self._plot_what_moved(build)

    def _plot_what_moved(self, before: Build) -> None:
        """Plot an action that the last card moved, unless the plotted one is such."""
        old, new = success_chances(before), success_chances(self.current_build())
        moved = [stat for _, stat in self._plotted.options if new[stat] != old[stat]]
        if moved and self._plotted.value not in moved:
            self._plotted.value = moved[0]
            self.show()

    def _add_condition(self, step: int, condition: str) -> None:
        count = resolved_of(self.current_build()).conditions().get(condition, 0) + step
        self.change(conditions={condition: count or None})

    def _show_budget(self, build: Build) -> None:
        budgets = compiled_of(build).spec.budgets
        chosen = state_of(build).character.budget
        options: list[tuple[str, str | None]] = [("The usual", None)]
        options += [(f"{titled(name)}, {number_text(points)}", name) for name, points in budgets.items()]
        if chosen is not None and chosen not in budgets:
            options.append((str(chosen), chosen))
        offer(self._budget, options, chosen)
        who = f" <small>{escaped(build.name)}</small>" if build.path else ""
        self._meter.value = budget_html(build) + who

    def _show_conditions(self, build: Build) -> None:
        compiled = compiled_of(build)
        held = []
        for condition, count in resolved_of(build).conditions().items():
            name = compiled.names.of("conditions", condition)
            held.append((f"{count} {name}" if count > 1 else name, condition))
        self._conditions.show(held, self.named("conditions", compiled.spec.conditions))

    def _show_cards(self, build: Build) -> None:
        """A button for each card, followed by one for each action that it is held with."""
        compiled = compiled_of(build)
        held = resolved_of(build).cards
        options, tips = [], []
        for card, entry in compiled.spec.traits.items():
            cost = number_text(entry.cost).replace("-", "−")
            with_actions = [taken for taken in held if taken != card and card_id(compiled, taken) == card]
            for taken in (card, *with_actions):
                options.append((f"{card_name(compiled, taken)}\xa0·\xa0{cost}", taken))
                tips.append(summary(compiled, "traits", card))
        self._cards.show(options, tips, lit=held)
        reveal(self._no_cards, not options)

    def _actions_on_offer(self, build: Build) -> Options:
        """The ways to take the pending card that are not held yet, each labelled with its action."""
        compiled = compiled_of(build)
        card = self._pending_card
        if card is None or not lacks_its_action(compiled, card):
            return []
        ways = zip(compiled.spec.actions, ways_to_take(compiled, card), strict=True)
        held = resolved_of(build).cards
        return [(compiled.names.of("stats", action), taken) for action, taken in ways if taken not in held]

    def _show_table(self, build: Build) -> None:
        self._table.value = ratings_html(build, self._difficulty.value.strip())

    def _hands_to_plot(self, build: Build, stat: str) -> dict[str, Build]:
        """No cards; the hand under the saved rules, if its odds differ there; and the hand itself."""
        hands = {"No cards": build.change(check=False, traits=[], later_traits=[], conditions=None)}
        if self.session.saved is not build.rules:
            with suppress(Error):  # the saved rules may lack a card that the build has
                as_saved = under_rules(build, self.session.saved)
                if not odds_table(as_saved, actions=stat).equals(odds_table(build, actions=stat)):
                    hands["Saved rules"] = as_saved
        return hands | {"This hand": build}

    def _plot(self, build: Build, stat: str) -> None:
        table = odds_table(self._hands_to_plot(build, stat), actions=stat)
        title = compiled_of(build).names.of("stats", stat)
        content = (title, table.to_numpy().tolist())
        if content != self._drawn:
            self._sketch.draw(lambda axes: odds(table, ax=axes[0], title=title))
            self._drawn = content

    def _show_odds(self, build: Build) -> None:
        stats = rolled_stats(build)
        reveal(self._odds, stats)
        reveal(self._nothing_rolled, not stats)
        # The plot sets the chance against the difficulty.
        plottable = [stat for stat in stats if Attempt(compiled_of(build), stat).takes_difficulty]
        plotted = offer(self._plotted, self.named("stats", plottable), self._plotted.value)
        reveal(self._choosers, plotted)
        reveal(self.image, plotted)
        if plotted:
            self._plot(build, plotted)
        with self._table_fault.guard():
            self._show_table(build)

    def show(self) -> None:
        for title, page in self._pages.items():
            reveal(page, title == self._page.value)
        super().show()
        if self._page.value == _EDIT_CARDS:
            self._catalogue.show()
        elif self._page.value == _SETTINGS:
            self._settings.show(())
        self._goals.show(self.session.rules)

    def show_build(self, build: Build) -> None:
        self._show_budget(build)
        self._problems.value = "".join(
            f'<div class="rl-error">{prose(text)}</div>' for text in build.problems
        )
        self._estate.show(build)
        self._show_conditions(build)
        self._show_cards(build)
        self._action_menu.show(self._actions_on_offer(build))
        self._show_odds(build)
