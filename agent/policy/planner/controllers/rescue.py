"""Emergency refuelling of a city, if the units in range can cover its whole deficit.

A partial delivery saves nothing, so this controller selects the units jointly and bids only for
those.
"""

from collections.abc import Iterator

import numpy as np

from ....core import constants as c
from ....core.arrivals import forecast_deliveries
from ....core.routes import Stops
from ...arrays import Floats, Ints
from ..context import TurnContext
from ..controller import Controller
from ..coordinator import ValueWeights
from ..tasks import RESCUE, Bids
from .cargo import DELIVERY_GRACE_TURNS

VALUE_PER_TILE = 10  # above every other task's value for the same city
HARVEST_FRACTION = 0.6  # of the resources adjacent to a tile, which other units may mine too
UNMINED_WOOD_WEIGHT = 0.5  # relative to wood in a cargo
COST_PER_TURN = 0.03  # of a unit's time, in city tiles


class RescueController(Controller):
    def propose_tasks(self, context: TurnContext, weights: ValueWeights) -> Iterator[Bids]:
        if not context.endangered_tiles.any():
            return
        arrivals = context.routes.stops(context.endangered_tiles)
        targets = np.full(context.unit_count, c.NONE)  # existing deliveries are not counted
        stays_to_mine = np.zeros(context.unit_count, bool)
        city, on_time, *_ = forecast_deliveries(
            context.game, context.team, arrivals, targets, stays_to_mine, 0, DELIVERY_GRACE_TURNS
        )
        cell, income = arrivals.cell, context.harvest.fuel[arrivals.cell]
        stay_turns = np.minimum(
            context.turns_until_next_day - np.maximum(arrivals.turns - 1, 0),
            HARVEST_FRACTION * context.max_harvest.fuel[cell] / np.maximum(income, 1),
        )
        mined_wood = UNMINED_WOOD_WEIGHT * stay_turns * context.harvest.by_resource[c.WOOD][cell]
        cost = (arrivals.load + mined_wood) / c.TILE_COST + COST_PER_TURN * (arrivals.turns + 2)

        # Before the last night, a refuelled city will need refuelling again.
        tile_counts, deficits = context.cities["tiles"], context.city_fuel.short_tonight
        max_cost = tile_counts * (
            1 if context.is_last_cycle else context.settings.rescue.early_worth
        )
        is_selected = np.zeros(len(city), bool)
        for index in sorted(np.unique(city), key=lambda index: -max_cost[index]):
            is_free = ~np.isin(arrivals.unit, arrivals.unit[is_selected])
            rows = np.flatnonzero(on_time & (city == index) & is_free)
            selected = _select_arrivals(arrivals, rows, stay_turns * income, cost, deficits[index])
            is_selected[selected] = cost[selected].sum() < max_cost[index]
        value = VALUE_PER_TILE * tile_counts[city] * is_selected
        yield Bids(RESCUE, arrivals, value, arrivals.turns)


def _select_arrivals(
    arrivals: Stops, rows: Ints, mined_fuel: Floats, cost: Floats, deficit: float
) -> list[int]:
    """Greedily picks `rows` by fuel per cost until they cover `deficit`. Empty if they cannot."""
    selected, mined_fuel = [], mined_fuel.copy()
    while deficit > 0:
        useful_fuel = np.minimum(arrivals.fuel[rows] + mined_fuel[rows], deficit)
        if not useful_fuel.any():
            return []
        best = rows[np.argmax(useful_fuel / cost[rows])]
        selected.append(best)
        deficit -= arrivals.fuel[best] + mined_fuel[best]
        rows = rows[arrivals.unit[rows] != arrivals.unit[best]]
        mined_fuel[arrivals.cell == arrivals.cell[best]] = 0  # a tile mines once per turn
    return selected
