"""Step 6 with a network: blends its logits with the planner's, and applies the action filters."""

import numpy as np

from ..core.constants import STAY
from .action_filters import apply_action_filters, penalize_depleted_cities
from .arrays import MOVE_ACTIONS, ActionLogits, Floats, Mask
from .logit_trace import NETWORK, PLANNER, StageCallback, ignore_stage
from .nn.evaluator import Evaluation
from .planner.controllers.opening import enforce_research_rush
from .planner.plan import Plan
from .planner.tasks import RESCUE
from .search.opponent_model import compute_collision_probabilities

OVERRIDE_WEIGHT = 10  # outweighs both the network and the search
IDLE_OVERRIDE_WEIGHT = 2  # outweighs all but a very confident network


def compute_planner_weights(plan: Plan, idle_override_mask: Mask) -> Floats:
    """By unit: the weight of the planner's logits.

    `network.vetoes = false` turns off the overrides for idle units and for RESCUE.
    """
    network = plan.context.settings.network
    weights = network.planner_weight + IDLE_OVERRIDE_WEIGHT * (idle_override_mask & network.vetoes)
    for task_type in plan.allocation.task_types.values():
        if task_type.overrides_network and (network.vetoes or task_type is not RESCUE):
            weights = np.where(plan.tasks.type_id == task_type.id, OVERRIDE_WEIGHT, weights)
    return np.asarray(weights, np.float64)


def blend_logits(
    plan: Plan,
    planner_weights: Floats,
    evaluation: Evaluation,
    prediction: Evaluation | None,
    on_stage: StageCallback = ignore_stage,
) -> ActionLogits:
    """`evaluation` is the network's output for our team, and `prediction` for the opponent."""
    game, team, settings = plan.context.game, plan.context.team, plan.context.settings
    network = settings.network

    on_stage(NETWORK, ActionLogits(evaluation.unit_log_probs, evaluation.tile_logits))
    units = evaluation.unit_log_probs + _scale_logits(plan.logits.units, planner_weights[:, None])
    tiles = evaluation.tile_logits + _scale_logits(plan.logits.tiles, network.tile_weight)
    logits = ActionLogits(units, tiles)
    on_stage(PLANNER, logits)

    units[:, STAY] -= network.restlessness
    on_stage("stay penalty", logits)
    if prediction and (collision_penalty := settings.opponent.caution):
        probabilities = compute_collision_probabilities(game, team, prediction.unit_log_probs)
        units[:, MOVE_ACTIONS] -= collision_penalty * probabilities
        on_stage("collision risk", logits)
    enforce_research_rush(plan.context, tiles)  # again, so that it holds for any tile_weight
    on_stage("research rush", logits)

    if network.vetoes:
        apply_action_filters(game, team, logits, on_stage)
        penalize_depleted_cities(game, team, logits)
        on_stage("depleted city", logits)
    return logits


def _scale_logits(logits: Floats, weight: Floats | float) -> Floats:
    """Keeps -inf, which a `weight` of 0 would turn into NaN."""
    is_excluded = logits == -np.inf
    return np.where(is_excluded, -np.inf, weight * np.where(is_excluded, 0, logits))
