"""One build at each stage from typed choices to problems. The public `Build` is a thin cover over this."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from functools import cached_property

from rpglab.arguments import glimpse, is_number
from rpglab.audience import advice
from rpglab.engine.character.card_costs import points_spent
from rpglab.engine.character.legality import mending_scores, problems_of
from rpglab.engine.character.levelling import levels_of
from rpglab.engine.character.picks import Picking
from rpglab.engine.character.resolving import resolve_choices
from rpglab.engine.character.skills import with_skills
from rpglab.engine.evaluation.evaluator import Evaluator
from rpglab.engine.evaluation.quantities import evaluator_for
from rpglab.engine.evaluation.rows import Rows
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.problems import Problem
from rpglab.engine.views.problem_text import problem_text, problem_texts
from rpglab.errors import BuildError, listed
from rpglab.schema.models.characters import Character
from rpglab.schema.models.fields import read_number
from rpglab.text import joined


class BuildState:
    """A character's choices under some rules, resolved. It may break the rules, and then has `problems`."""

    def __init__(self, compiled: CompiledRules, character: Character, asked: Character | None = None) -> None:
        self.compiled = compiled
        self.character = character
        # The choices before samples were filled in. A change starts from these, so that later levels get samples too.
        self.asked = asked or character
        # Whether its list of gear came of `equip` and `take_off` on the starting kit, rather than being given whole.
        self.follows_kit = False
        # `misfits` is about the skills and picks that were chosen, and that the resolved build is without.
        self._unpicked, self.misfits = with_skills(
            compiled, resolve_choices(compiled, character), character.skills
        )
        self.resolved = self._unpicked
        if character.picks:
            self.resolved = self.picking.resolved
            self.misfits += self.picking.refusals.values()

    def under(self, compiled: CompiledRules) -> BuildState:
        """The same build under other rules, for a caller who knows that they would resolve it just as these did."""
        state = copy.copy(self)
        state.compiled = compiled
        for name in list(vars(state)):
            if isinstance(getattr(BuildState, name, None), cached_property):
                delattr(state, name)
        return state

    @cached_property
    def picking(self) -> Picking:
        return Picking(self.compiled, self._unpicked, self.character.picks)

    @cached_property
    def points(self) -> float:
        return points_spent(self.compiled, self.resolved)

    @cached_property
    def problems(self) -> list[Problem]:
        return [*problems_of(self.compiled, self.resolved), *self.misfits]

    def problem_texts(self) -> list[str]:
        return problem_texts(self.compiled, self.problems)

    def problems_new_since(self, earlier: BuildState) -> list[Problem]:
        """The problems that a change has brought. One that reads as it did before is not new."""
        known = earlier.problem_texts()
        return [problem for problem in self.problems if problem_text(self.compiled, problem) not in known]

    def refuse_any(self, problems: Sequence[Problem]) -> None:
        """Raises if there are problems, and says which scores would mend them if some would."""
        if problems:
            raise BuildError(listed(problem_texts(self.compiled, problems)) + self._way_out(problems))

    def _way_out(self, problems: Sequence[Problem]) -> str:
        """A last line for a refusal, with its line break; or nothing."""
        scores = mending_scores(self.compiled, self.resolved, problems)
        if not scores:
            return advice(python="\nTo keep the build as it is, pass check=False.")
        typed = {stat: repr(text) if read_number(text) is None else text for stat, text in scores.items()}
        entries = ", ".join(f'"{stat}": {text}' for stat, text in typed.items())
        labelled = joined(f"{self.compiled.names.of('stats', stat)} {text}" for stat, text in scores.items())
        return advice(
            python=f"\nTo pass, build it with stats={{{entries}}}.",
            screen=f"\nIt would pass with these Scores: {labelled}.",
        )

    def checked_level(self, level: int | None) -> int:
        """A `level=` argument as one of the build's levels. None stands for its own."""
        levels = levels_of(self.compiled, self.resolved)
        if level is None:
            return levels[-1]
        if not is_number(level) or level not in levels:
            raise BuildError(
                f"{self.resolved.name} has the levels {levels[0]} to {levels[-1]}, and no level {glimpse(level)}."
            )
        return int(level)

    def evaluator(self, level: int | None = None, *, tracing: bool = False) -> Evaluator:
        """An evaluator of one row: the build at its own level, or at an earlier one."""
        return evaluator_for(
            self.compiled, Rows.of(self.resolved, level=self.checked_level(level)), tracing=tracing
        )
