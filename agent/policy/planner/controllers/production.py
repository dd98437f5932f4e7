"""Sets the city tiles' logits: build a worker near resources, or research."""

import numpy as np

from ....core import constants as c
from ....core.actions import get_actionable_tiles
from ...arrays import ActionLogits
from ..context import TurnContext
from ..controller import Controller
from ..coordinator import ValueWeights
from ..tasks import TaskAssignments, is_idle_task

DEFAULT_TILE_LOGITS = (-2, 0, 2, -4)  # wait, research, worker, cart
RESEARCH_FIRST_LOGIT = -0.5  # of a worker, when research has priority
SURPLUS_LOGIT = -7  # of a worker, when many units are idle
FINAL_HARVEST_TURNS = 60  # in the last turns, no worker is surplus
DISTANCE_PENALTY = 0.1  # per step from the nearest resource
UNSAFE_SPAWN_PENALTY = 4  # on a tile whose city is about to run out of fuel


class ProductionController(Controller):
    def adjust_logits(
        self,
        context: TurnContext,
        weights: ValueWeights,
        tasks: TaskAssignments,
        logits: ActionLogits,
    ) -> None:
        if not len(logits.tiles):
            return
        tiles = get_actionable_tiles(context.game, context.team)
        distance = np.minimum(context.clusters.distance[tiles], 10)
        frontier_bonus = context.settings.production.frontier / (
            1 + context.opponent_distance[tiles]
        )
        depletion_turn = context.city_fuel.dark_turn[context.cells["city"][tiles]]
        is_unsafe = (depletion_turn <= context.turn + 1) & (context.harvest.fuel[tiles] == 0)
        logits.tiles[:] = DEFAULT_TILE_LOGITS
        logits.tiles[:, c.TILE_WORKER] = (
            _get_worker_logit(context, weights, tasks)
            - DISTANCE_PENALTY * distance
            + frontier_bonus
            - UNSAFE_SPAWN_PENALTY * is_unsafe
        )


def _get_worker_logit(context: TurnContext, weights: ValueWeights, tasks: TaskAssignments) -> float:
    production, research = context.settings.production, context.game.research[context.team]
    idle_count = np.count_nonzero(is_idle_task(tasks.type_id))
    if idle_count > production.idle and context.remaining_turns > FINAL_HARVEST_TURNS:
        return SURPLUS_LOGIT
    target_count = production.crew + production.per_cell * context.clusters.cell_count.sum()
    has_enough_workers = context.unit_count > target_count * weights.response.worker_count
    is_near_unlock = any(
        0 < required - research <= production.last_push for required in c.RESEARCH_NEEDED
    )
    if (has_enough_workers or is_near_unlock) and context.unit_count:
        return RESEARCH_FIRST_LOGIT
    return DEFAULT_TILE_LOGITS[c.TILE_WORKER]
