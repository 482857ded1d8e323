"""A ruleset at work: compiling it, working out its numbers, and making and judging builds.

This file is the engine's door. Other packages import these names from here, and nothing from deeper in. They reach a
ruleset's or a build's insides through `compiled_of`, `resolved_of` and `state_of`. Only the names that `rpglab` itself
exports are public.
"""

from rpglab.engine.batch import BuildBatch, StatedPick
from rpglab.engine.build_steps import with_kit_followed, without_last_level
from rpglab.engine.character.allowances import (
    is_trained_in,
    points_on_scores,
    price_of,
    training_for,
    wealth_of,
)
from rpglab.engine.character.card_costs import cost_reads, points_paid, points_spent, rank_cost, ranks_bought
from rpglab.engine.character.cards import (
    card_id,
    card_name,
    card_ranks,
    find_budget,
    lacks_its_action,
    ranked_name,
    ways_to_take,
)
from rpglab.engine.character.choices import read_choices
from rpglab.engine.character.class_legality import broken_limits, people_problem
from rpglab.engine.character.experience import level_for, next_threshold
from rpglab.engine.character.gates import scores_to_pass
from rpglab.engine.character.gear import gear_after, seconds_on_offer
from rpglab.engine.character.holding_legality import may_hold
from rpglab.engine.character.legality import holding_problems, legal_rows, mending_scores, problems_of
from rpglab.engine.character.levelling import (
    NextLevel,
    level_taken_back,
    levels_of,
    may_level_without_class,
    next_levels,
    own_path,
    path_with_subclass,
    subclasses_on_offer,
)
from rpglab.engine.character.pick_rules import depends_on_holdings, highest_pick_level, is_on_offer
from rpglab.engine.character.picks import slots_of
from rpglab.engine.character.pools import find_pool
from rpglab.engine.character.resolving import (
    default_subclasses,
    find_improvement,
    resolve_choices,
    resolve_scores,
    with_holdings,
)
from rpglab.engine.character.skills import skills_on_offer
from rpglab.engine.character.varying import number_places, with_cards
from rpglab.engine.compiler.combat import fight_names, moment_names
from rpglab.engine.compiler.goals import FIGHT_NAMES, GOAL_CALLS, HAND_NAMES, row_names
from rpglab.engine.compiler.moves import find_move, tactics_entries
from rpglab.engine.compiler.pipeline import compile_on_trial
from rpglab.engine.compiler.tables import cell_node
from rpglab.engine.drafts import Draft
from rpglab.engine.enemies import enemy_reward
from rpglab.engine.evaluation.checks import Attempt
from rpglab.engine.evaluation.class_values import has_value
from rpglab.engine.evaluation.evaluator import Evaluator, Work
from rpglab.engine.evaluation.fighting.day import best_days, checked_shape
from rpglab.engine.evaluation.fighting.facing import (
    Facing,
    Use,
    amount_getting_through,
    reference_foe,
    require_fight_rules,
    with_bases,
)
from rpglab.engine.evaluation.holdings import granted, trains
from rpglab.engine.evaluation.improvements import improvement_points
from rpglab.engine.evaluation.lacking import warn_of_lacking_abilities, warn_unless_held
from rpglab.engine.evaluation.memory import View
from rpglab.engine.evaluation.modifiers import apply_modifier, times_counted
from rpglab.engine.evaluation.quantities import evaluator_at, evaluator_for, has_column
from rpglab.engine.evaluation.results import (
    Query,
    number_column,
    numbers,
    numbers_of,
    one_number,
    passes,
    queries,
    query,
    reported,
    result_table,
    stat_query,
)
from rpglab.engine.evaluation.rows import Rows
from rpglab.engine.evaluation.stacking import SIDES
from rpglab.engine.evaluation.stats import people_bonus
from rpglab.engine.evaluation.variation import NumberPlace, TableCell
from rpglab.engine.mentions.characters import character_without_missing, renamed_character
from rpglab.engine.mentions.places import section_named_at
from rpglab.engine.model.ad_hoc import ad_hoc_formula
from rpglab.engine.model.bestiary import RESTS, bestiary_of
from rpglab.engine.model.compiled_rules import CompiledRules
from rpglab.engine.model.dependencies import (
    Edge,
    depends_on_history,
    edges_of,
    fight_reads,
    modifier_edges,
    reached_from,
    reads_of,
    stat_edges,
)
from rpglab.engine.model.fight_rules import (
    DAMAGE_JUST_TAKEN,
    FOE,
    FOES_LEFT,
    HEALTH_LEFT,
    MOMENT_NAMES,
    PLAIN_ATTACK,
    ROUND_NUMBER,
    SHIELD_LEFT,
    CompiledMove,
)
from rpglab.engine.model.keys import ALL_ACTIONS, CHARACTER, CHOSEN, LEVEL, NO_CLASS, RANK, EntityId, Quantity
from rpglab.engine.model.name_index import NameIndex
from rpglab.engine.model.names import NOUNS
from rpglab.engine.model.path_writing import path_by_id, runs_text
from rpglab.engine.model.problems import PickSlot, ProblemKind
from rpglab.engine.model.records import BoundFormula, Combining, CompiledModifier, Grant
from rpglab.engine.model.references import RESERVED, is_pool_call, reference
from rpglab.engine.model.resolved_build import Holding, ResolvedBuild
from rpglab.engine.model.slots import second_slot_of, slot_of, slot_size
from rpglab.engine.model.warning_log import on_trial
from rpglab.engine.new_samples import classes_like, new_sample, samples_for_new_classes
from rpglab.engine.number_readers import numbers_deciding_legality, numbers_read_by, numbers_shaping
from rpglab.engine.phrases import FormulaPart, FoundPhrase, PhraseText, filled, filled_path
from rpglab.engine.ruleset import (
    Build,
    Ruleset,
    build_from,
    compiled_of,
    default_builds_by_entry,
    load,
    names_an_enemy,
    resolved_of,
    state_of,
    with_experience,
)
from rpglab.engine.several_builds import Builds, by_ruleset, evaluator_of, named_builds, require_ruleset
from rpglab.engine.views.abilities import gains
from rpglab.engine.views.explanation import Explanation
from rpglab.engine.views.problem_text import demand_text, problem_sentences, problem_text, problem_texts
from rpglab.engine.views.sheet import Sheet, page_of, remark_on

__all__ = [
    "ALL_ACTIONS",
    "CHARACTER",
    "CHOSEN",
    "DAMAGE_JUST_TAKEN",
    "FIGHT_NAMES",
    "FOE",
    "FOES_LEFT",
    "GOAL_CALLS",
    "HAND_NAMES",
    "HEALTH_LEFT",
    "LEVEL",
    "MOMENT_NAMES",
    "NOUNS",
    "NO_CLASS",
    "PLAIN_ATTACK",
    "RANK",
    "RESERVED",
    "RESTS",
    "ROUND_NUMBER",
    "SHIELD_LEFT",
    "SIDES",
    "Attempt",
    "BoundFormula",
    "Build",
    "BuildBatch",
    "Builds",
    "Combining",
    "CompiledModifier",
    "CompiledMove",
    "CompiledRules",
    "Draft",
    "Edge",
    "EntityId",
    "Evaluator",
    "Explanation",
    "Facing",
    "FormulaPart",
    "FoundPhrase",
    "Grant",
    "Holding",
    "NameIndex",
    "NextLevel",
    "NumberPlace",
    "PhraseText",
    "PickSlot",
    "ProblemKind",
    "Quantity",
    "Query",
    "ResolvedBuild",
    "Rows",
    "Ruleset",
    "Sheet",
    "StatedPick",
    "TableCell",
    "Use",
    "View",
    "Work",
    "ad_hoc_formula",
    "amount_getting_through",
    "apply_modifier",
    "best_days",
    "bestiary_of",
    "broken_limits",
    "build_from",
    "by_ruleset",
    "card_id",
    "card_name",
    "card_ranks",
    "cell_node",
    "character_without_missing",
    "checked_shape",
    "classes_like",
    "compile_on_trial",
    "compiled_of",
    "cost_reads",
    "default_builds_by_entry",
    "default_subclasses",
    "demand_text",
    "depends_on_history",
    "depends_on_holdings",
    "edges_of",
    "enemy_reward",
    "evaluator_at",
    "evaluator_for",
    "evaluator_of",
    "fight_names",
    "fight_reads",
    "filled",
    "filled_path",
    "find_budget",
    "find_improvement",
    "find_move",
    "find_pool",
    "gains",
    "gear_after",
    "granted",
    "has_column",
    "has_value",
    "highest_pick_level",
    "holding_problems",
    "improvement_points",
    "is_on_offer",
    "is_pool_call",
    "is_trained_in",
    "lacks_its_action",
    "legal_rows",
    "level_for",
    "level_taken_back",
    "levels_of",
    "load",
    "may_hold",
    "may_level_without_class",
    "mending_scores",
    "modifier_edges",
    "moment_names",
    "named_builds",
    "names_an_enemy",
    "new_sample",
    "next_levels",
    "next_threshold",
    "number_column",
    "number_places",
    "numbers",
    "numbers_deciding_legality",
    "numbers_of",
    "numbers_read_by",
    "numbers_shaping",
    "on_trial",
    "one_number",
    "own_path",
    "page_of",
    "passes",
    "path_by_id",
    "path_with_subclass",
    "people_bonus",
    "people_problem",
    "points_on_scores",
    "points_paid",
    "points_spent",
    "price_of",
    "problem_sentences",
    "problem_text",
    "problem_texts",
    "problems_of",
    "queries",
    "query",
    "rank_cost",
    "ranked_name",
    "ranks_bought",
    "reached_from",
    "read_choices",
    "reads_of",
    "reference",
    "reference_foe",
    "remark_on",
    "renamed_character",
    "reported",
    "require_fight_rules",
    "require_ruleset",
    "resolve_choices",
    "resolve_scores",
    "resolved_of",
    "result_table",
    "row_names",
    "runs_text",
    "samples_for_new_classes",
    "scores_to_pass",
    "second_slot_of",
    "seconds_on_offer",
    "section_named_at",
    "skills_on_offer",
    "slot_of",
    "slot_size",
    "slots_of",
    "stat_edges",
    "stat_query",
    "state_of",
    "subclasses_on_offer",
    "tactics_entries",
    "times_counted",
    "training_for",
    "trains",
    "warn_of_lacking_abilities",
    "warn_unless_held",
    "ways_to_take",
    "wealth_of",
    "with_bases",
    "with_cards",
    "with_experience",
    "with_holdings",
    "with_kit_followed",
    "without_last_level",
]
