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
    numbers,
    remark_on,
    resolved_of,
    state_of,
)
from rpglab.errors import Error
from rpglab.markup import escaped
from rpglab.plots.chances import odds
from rpglab.schema.models.ruleset import RulesetSpec
from rpglab.text import counted, number_text, titled
from rpglab.widgets.catalogue import Catalogue, summary
from rpglab.widgets.character import CharacterPanel, OriginRow, remade
from rpglab.widgets.charts import Sketch
from rpglab.widgets.controls import (
    Buttons,
    Chips,
    Menu,
    Notice,
    box,
    html,
    offer,
    prose,
    reveal,
    styled,
)
from rpglab.widgets.forms import Form
from rpglab.widgets.goals import Goals
from rpglab.widgets.session import Session


def meter(build: Build) -> str:
    spent, budget = build.points, resolved_of(build).budget
    if budget is None:
        return f"<b>{counted(spent, 'point')}</b> spent, with no budget"
    share = min(1, max(0, spent / budget)) if budget > 0 else float(spent > budget)
    rest = f"{number_text(abs(budget - spent))} {'over' if spent > budget else 'left'}"
    return (
        f'<div class="rl-meter{" rl-over" * (spent > budget)}"><div style="width:{share:.0%}"></div></div>'
        f"<b>{number_text(spent)} of {counted(budget, 'point')}</b>, {rest}"
    )


def rolled(build: Build) -> list[str]:
    """The stats that have a check: the actions first."""
    compiled = compiled_of(build)
    stats = [stat for stat in compiled.shown_stats if stat in compiled.check_of]
    return sorted(stats, key=lambda stat: stat not in compiled.spec.actions)


def takes_difficulty(build: Build, stat: str) -> bool:
    return Attempt(compiled_of(build), stat).takes_difficulty


def chances(build: Build, difficulty: str = "") -> dict[str, float]:
    """The chance of success in all that the build can roll. An empty difficulty means each check's own."""
    evaluator, found = state_of(build).evaluator(), {}
    for stat in rolled(build):
        inputs = {"difficulty": difficulty} if difficulty and takes_difficulty(build, stat) else {}
        found[stat] = float(numbers(evaluator, Attempt.of(compiled_of(build), stat, inputs).chance, stat))
    return found


def ratings(build: Build, difficulty: str) -> str:
    compiled, sheet, rows = compiled_of(build), build.sheet(), []
    for stat, chance in chances(build, difficulty).items():
        rows.append(
            f"<tr><td>{escaped(compiled.names.of('stats', stat))}</td><td><b>{number_text(build.rating(stat))}</b></td>"
            f"<td>{escaped(remark_on(sheet, stat))}</td><td>{chance:.1%}</td>"
            f'<td><div class="rl-meter"><div style="width:{chance:.0%}"></div></div></td></tr>'
        )
    return (
        f"<table><tr><th></th><th>Rating</th><th></th><th>Success</th><th></th></tr>{''.join(rows)}</table>"
    )


class TraitPanel(CharacterPanel):
    def __init__(self, session: Session, build: Build | None = None) -> None:
        super().__init__(session, build)
        notice = self.notice
        self._mode = notice.on(
            styled(ui.ToggleButtons(options=["Take cards", "Edit cards", "Knobs and budgets"]), "pages"),
            lambda _: self.show(),
        )
        self._budget = notice.on(ui.Dropdown(), lambda name: self.change(budget=name))
        self._estate = OriginRow(self, "estate")
        self._meter, self._problems = html("budget"), html("problems")
        self._cards = Buttons(notice, self._toggle, "cards")
        self._no_cards = html("remarks", "This game has no cards yet. Add one under Edit cards.")
        self._asking: str | None = None
        self._choice = Menu(
            notice, "In which action?", lambda action: self._toggle(f"{self._asking}:{action}")
        )
        self._conditions = Chips(notice, "Conditions", partial(self._count, 1), partial(self._count, -1))
        self._catalogue = catalogue = Catalogue(session, notice, "traits")
        self._settings = Form(session, notice, RulesetSpec, ["knobs", "budgets"])
        self._pages = [
            box(
                "stack",
                self._estate.widget,
                self._conditions.widget,
                self._choice.widget,
                self._cards.widget,
                self._no_cards,
            ),
            box(
                "stack",
                box("buttons", *catalogue.buttons),
                catalogue.question,
                catalogue.listing,
                catalogue.form,
            ),
            box("page", self._settings.widget),
        ]
        self._action = notice.on(ui.Dropdown(), lambda _: self.show())
        self._table_said = Notice()
        self._difficulty = self._table_said.on(
            styled(ui.Text(placeholder="The check's own"), "code"),
            lambda _: self._show_table(self.current_build()),
        )
        self._sketch, self._table, self._goals = Sketch(250), html("ratings"), Goals()
        self.image = self._sketch.image
        self._drawn: object = None
        self._odds = box(
            "stack",
            box(
                "choosers", html("label", "Plot"), self._action, html("label", "Difficulty"), self._difficulty
            ),
            self._table_said.widget,
            self.image,
            self._table,
        )
        self._nothing = html(
            "remarks",
            "Nothing is rolled until the game has a check and an action. Add them in the Classes panel.",
        )
        self.widget = box(
            "columns",
            box(
                "stack middle",
                box("line", self._starts.widget, html("label", "Budget"), self._budget),
                self._meter,
                self._problems,
                self._trouble.widget,
                notice.widget,
                self._mode,
                *self._pages,
            ),
            box("stack result", self._nothing, self._odds, self._goals.widget),
        )

    def blank(self) -> Build:
        """A game that requires a class starts from one, since this panel has no way to take it."""
        rules = self.session.rules
        return rules.default_builds()[0] if compiled_of(rules).spec.class_rules.required else super().blank()

    def trial(self, rules: Ruleset) -> None:
        try:
            build = remade(self._build, rules)
        except Error:
            return  # A card that is held may be renamed or deleted. The panel then says so.
        build.sheet()

    def _toggle(self, card: str) -> None:
        build = self.current_build()
        held, self._asking = resolved_of(build).cards, None
        if card in held:
            self.change(traits=[each for each in held if each != card])
        elif lacks_its_action(compiled_of(build), card):
            self._asking = card
            self.show()
        else:
            self.change(traits=[*held, card])
            self._follow(build)

    def _follow(self, before: Build) -> None:
        """Plot an action that the last card moved, unless the plotted one is such."""
        old, new = chances(before), chances(self.current_build())
        moved = [stat for _, stat in self._action.options if new[stat] != old[stat]]
        if moved and self._action.value not in moved:
            self._action.value = moved[0]
            self.show()

    def _count(self, step: int, condition: str) -> None:
        held = resolved_of(self.current_build()).conditions().get(condition, 0)
        self.change(conditions={condition: held + step or None})

    def _show_hand(self, build: Build) -> None:
        compiled, resolved = compiled_of(build), resolved_of(build)
        self._estate.show(build)
        held = resolved_of(build).conditions()
        self._conditions.show(
            [
                (f"{count} " * (count > 1) + compiled.names.of("conditions", name), name)
                for name, count in held.items()
            ],
            self.named("conditions", compiled.spec.conditions),
        )
        cards = [
            card
            for name in compiled.spec.traits
            for card in (
                name,
                *(taken for taken in resolved.cards if taken != name == card_id(compiled, taken)),
            )
        ]
        costs = [
            number_text(compiled.spec.traits[card_id(compiled, card)].cost).replace("-", "−")
            for card in cards
        ]
        self._cards.show(
            [
                (f"{card_name(compiled, card)}\xa0·\xa0{cost}", card)
                for card, cost in zip(cards, costs, strict=True)
            ],
            (summary(compiled, "traits", card_id(compiled, card)) for card in cards),
            resolved.cards,
        )
        reveal(self._no_cards, not cards)
        free = [
            action for action in compiled.spec.actions if f"{self._asking}:{action}" not in resolved.cards
        ]
        self._choice.show(self.named("stats", free if self._asking in compiled.spec.traits else ()))

    def _show_table(self, build: Build) -> None:
        self._table.value = ratings(build, self._difficulty.value.strip())

    def _plot(self, build: Build, stat: str) -> None:
        rules, saved = build.rules, self.session.saved
        builds = {"No cards": build.change(check=False, traits=[], later_traits=[], conditions=None)}
        with suppress(Error):  # the saved rules may lack a card that the build has
            if saved is not rules and not odds_table(old := remade(build, saved), actions=stat).equals(
                odds_table(build, actions=stat)
            ):
                builds["Saved rules"] = old
        table = odds_table(builds | {"This hand": build}, actions=stat)
        title = compiled_of(rules).names.of("stats", stat)
        if (drawn := (title, table.to_numpy().tolist())) != self._drawn:
            self._sketch.draw(lambda axes: odds(table, ax=axes[0], title=title))
            self._drawn = drawn

    def show(self) -> None:
        for place, page in enumerate(self._pages):
            reveal(page, place == self._mode.index)
        super().show()
        if self._mode.index == 1:
            self._catalogue.show()
        elif self._mode.index == 2:
            self._settings.show(())
        self._goals.show(self.session.rules)

    def show_build(self, build: Build) -> None:
        compiled, budget = compiled_of(build), state_of(build).character.budget
        budgets = [
            (f"{titled(name)}, {number_text(points)}", name) for name, points in compiled.spec.budgets.items()
        ]
        own = [(str(budget), budget)] * (budget is not None and budget not in compiled.spec.budgets)
        offer(self._budget, [("The usual", None), *budgets, *own], budget)
        self._meter.value = meter(build) + f" <small>{escaped(build.name)}</small>" * bool(build.path)
        self._problems.value = "".join(
            f'<div class="rl-error">{prose(text)}</div>' for text in build.problems
        )
        self._show_hand(build)
        stats = rolled(build)
        reveal(self._odds, stats)
        reveal(self._nothing, not stats)
        plotted = offer(
            self._action,
            self.named("stats", (s for s in stats if takes_difficulty(build, s))),
            self._action.value,
        )
        reveal(self._odds.children[0], plotted)
        reveal(self.image, plotted)
        if plotted:
            self._plot(build, plotted)
        with self._table_said.guard():
            self._show_table(build)
