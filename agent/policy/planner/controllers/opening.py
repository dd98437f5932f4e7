"""Executes the opening: sends a worker to a distant forest, or prefers research to workers."""

from collections.abc import Iterator

import numpy as np

from ....core import constants as c
from ...arrays import ActionLogits, Floats
from ..context import TurnContext
from ..controller import Controller
from ..coordinator import ValueWeights
from ..tasks import OPENING, Bids, TaskAssignments

OPENING_VALUE = 30  # above every other task's value
RUSH_PENALTY = 50  # in logits


class OpeningController(Controller):
    def propose_tasks(self, context: TurnContext, weights: ValueWeights) -> Iterator[Bids]:
        target_mask = context.opening.target_mask
        if target_mask is None or context.unit_count < 2:
            return
        arrivals = context.routes.stops(target_mask & context.vacant)
        value = np.full_like(arrivals.turns, OPENING_VALUE)
        single_slot = np.full_like(arrivals.cell, 2 * context.size**2 - 1)
        yield Bids(OPENING, arrivals, value, arrivals.turns, slots=single_slot)

    def adjust_logits(
        self,
        context: TurnContext,
        weights: ValueWeights,
        tasks: TaskAssignments,
        logits: ActionLogits,
    ) -> None:
        enforce_research_rush(context, logits.tiles)


def enforce_research_rush(context: TurnContext, tile_logits: Floats) -> None:
    """In the `rush` opening, penalizes waiting and building workers until coal. In place."""
    is_rushing = context.opening.name == "rush" and context.turns_until_unlock[c.COAL] > 0
    if is_rushing and context.unit_count >= context.settings.rush.crew:
        tile_logits[:, [c.TILE_WAIT, c.TILE_WORKER]] -= RUSH_PENALTY
