"""Step 5: the logits of each unit's actions, given its task."""

import numpy as np

from ...core import constants as c
from ...core.actions import get_unit_action_mask
from ...core.routes import Headings
from ..arrays import MOVE_ACTIONS, Floats, clamp, get_destinations
from .context import TurnContext
from .tasks import BUILD, TaskAssignments

BEST_ACTION_LOGIT, TIED_PATH_LOGIT, OFF_PATH_LOGIT, DEFAULT_LOGIT = 2.0, 1.6, -1.0, -4.0
CARGO_LOSS_PENALTY = 2.0  # for an off-path move into a city with a full cargo; doubles by uranium
FULL_CONGESTION = 3  # the congestion of a cell that has blocked a move on several turns
REFERENCE_VALUE_PER_TURN = 0.08  # a task with this value leaves its unit's logits unscaled

# By [bit mask of the directions that start a shortest route, action].
_BASE_LOGITS = np.full((16, c.UNIT_ACTIONS), DEFAULT_LOGIT, np.float32)
_BASE_LOGITS[:, c.STAY] = 0
_BASE_LOGITS[:, MOVE_ACTIONS] = np.where(
    np.arange(16)[:, None] >> np.arange(4) & 1, TIED_PATH_LOGIT, OFF_PATH_LOGIT
)


def compute_unit_logits(
    context: TurnContext, tasks: TaskAssignments, first_moves: Headings
) -> Floats:
    """By [unit, action]. Logits scale with the task's value, which gives priority in conflicts."""
    travel, action_mask = context.settings.travel, get_unit_action_mask(context.game, context.team)
    can_build = (tasks.type_id == BUILD.id) & action_mask[:, c.BUILD]
    arrival_actions = np.where(can_build, c.BUILD, c.STAY)
    best = np.where(first_moves.steps, c.FIRST_MOVE + first_moves.first_step, arrival_actions)
    logits = _BASE_LOGITS[first_moves.first_steps]
    logits[np.arange(len(best)), best] = BEST_ACTION_LOGIT

    move_logits = logits[:, MOVE_ACTIONS]
    destinations = get_destinations(context.size)[context.units.cell, MOVE_ACTIONS]
    enters_city = context.own_tiles[destinations]
    congestion = np.minimum(context.congestion[destinations] / FULL_CONGESTION, 1)
    congestion *= context.opponent_distance[destinations] <= 1
    penalty = travel.dodge * ~context.vacant[destinations] + travel.dodge_again * congestion
    move_logits -= penalty * ~enters_city
    scale = clamp(tasks.value_per_turn / REFERENCE_VALUE_PER_TURN, 0.2, 1.5)
    logits[:, : c.BUILD + 1] *= scale[:, None]

    cargo_fraction = np.minimum(context.units.load / c.TILE_COST, 1)
    cargo_loss = CARGO_LOSS_PENALTY * (1 + context.research_progress) * cargo_fraction
    move_logits -= (enters_city & (move_logits < 0)) * cargo_loss[:, None]
    logits[~action_mask] = -np.inf
    return logits
