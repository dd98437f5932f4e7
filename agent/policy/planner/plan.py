"""Step 5: from bids to task assignments and the planner's logits."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...core.actions import get_actionable_tiles
from ...core.constants import TILE_ACTIONS
from ...core.routes import Headings
from ..arrays import ActionLogits, freeze_arrays
from .allocator import Allocation, allocate_tasks
from .context import TurnContext
from .controller import Controller
from .coordinator import ValueWeights
from .logits import compute_unit_logits
from .tasks import Bids, TaskAssignments


class Plan(NamedTuple):
    """The planner's output for one turn. `tasks` and `logits` are read-only."""

    context: TurnContext
    weights: ValueWeights
    allocation: Allocation
    first_moves: Headings  # by unit, towards its target
    logits: ActionLogits

    @property
    def tasks(self) -> TaskAssignments:
        return self.allocation.tasks


def build_plan(
    context: TurnContext,
    weights: ValueWeights,
    bids: Sequence[Bids],
    controllers: Iterable[Controller],
) -> Plan:
    allocation = allocate_tasks(context, weights, bids)
    tasks = allocation.tasks
    freeze_arrays(tasks)
    first_moves = context.routes.headings(tasks.target)
    tile_count = len(get_actionable_tiles(context.game, context.team))
    logits = ActionLogits(
        compute_unit_logits(context, tasks, first_moves),
        np.zeros((tile_count, TILE_ACTIONS), np.float32),
    )
    for controller in controllers:
        controller.adjust_logits(context, weights, tasks, logits)
    freeze_arrays(logits)
    return Plan(context, weights, allocation, first_moves, logits)
