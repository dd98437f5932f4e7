"""The fallback task: idle on a cell that is safe at night, without mining a conserved forest."""

from collections.abc import Iterator

import numpy as np

from ....core import constants as c
from ..context import TurnContext
from ..controller import Controller
from ..coordinator import ValueWeights
from ..tasks import SHELTER, Bids

SHELTER_VALUE = 0.02  # below every productive task's value
HALF_VALUE_LOAD = 25  # depositing this load in a city halves the value
CITY_MINED_AMOUNT = 400  # a worker on a city tile never fills up, so it mines without limit


class ShelterController(Controller):
    def propose_tasks(self, context: TurnContext, weights: ValueWeights) -> Iterator[Bids]:
        is_safe = context.safe_cell_distance == 0
        arrivals = context.routes.stops(is_safe & (context.own_tiles | context.vacant))
        cell, in_city = arrivals.cell, context.own_tiles[arrivals.cell]
        free_capacity = np.maximum(c.CAPACITY[c.WORKER] - arrivals.load, 0)
        mined_amount = np.where(in_city, CITY_MINED_AMOUNT, free_capacity)
        penalty = (arrivals.paid + mined_amount * context.harvest_penalty[cell]) / SHELTER_VALUE
        penalty += in_city * (context.near_wood[cell] + arrivals.load / HALF_VALUE_LOAD)
        slots = np.where(in_city, c.NONE, cell)
        yield Bids(SHELTER, arrivals, SHELTER_VALUE / (1 + penalty), arrivals.turns, slots)
