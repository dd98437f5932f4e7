"""Bids for refuelling a city, by delivering cargo or by mining from one of its tiles.

Fuel has the highest value where a small amount keeps many tiles through the night, and none beyond
the upkeep of the remaining nights. A city without a winning bid runs out of fuel.
"""

from collections.abc import Iterator

import numpy as np

from ....core import constants as c
from ....core.arrivals import forecast_deliveries
from ...arrays import Floats, clamp, compute_power
from ..context import MAX_STAY_TURNS, TurnContext
from ..controller import Controller
from ..coordinator import ValueWeights
from ..tasks import DELIVER, MINE_FROM_CITY, Bids

DELIVERY_GRACE_TURNS = 1  # a move on the depletion turn deposits the cargo before upkeep is due


class CargoController(Controller):
    def propose_tasks(self, context: TurnContext, weights: ValueWeights) -> Iterator[Bids]:
        if not len(context.clusters.amount) and not context.units.load.any():
            return
        cargo, previous, cities = context.settings.cargo, context.previous, context.cities
        arrivals = context.routes.stops(context.own_tiles)
        tile, stays_to_mine = arrivals.cell, previous.task == MINE_FROM_CITY.id
        targets = np.where(stays_to_mine | (previous.task == DELIVER.id), previous.target, c.NONE)
        max_stay = min(context.turns_until_next_day, MAX_STAY_TURNS)
        city, on_time, committed_fuel, available_fuel = forecast_deliveries(
            context.game,
            context.team,
            arrivals,
            targets,
            stays_to_mine,
            max_stay,
            DELIVERY_GRACE_TURNS,
        )
        urgency_bonus, base_value = _compute_fuel_values(context, weights, available_fuel)
        urgency_bonus, base_value = urgency_bonus[city], base_value[city]

        # The deficits that remain when each unit arrives.
        extra_upkeep = weights.extra_upkeep * (context.remaining_turns > c.NIGHT_TURNS)
        capacity = (cities["upkeep"].astype("f4") + extra_upkeep) * context.remaining_night_turns
        capacity -= cities["fuel"].astype("f4")
        night_deficit = np.maximum(context.city_fuel.short_tonight[city] - committed_fuel, 0)
        total_deficit = np.maximum(capacity[city] - committed_fuel, 0)

        def compute_value(fuel: Floats) -> Floats:
            bonus = urgency_bonus * np.minimum(fuel, night_deficit)
            value: Floats = bonus + base_value * np.minimum(fuel, total_deficit)
            return value * on_time

        cost = weights.material * arrivals.load + arrivals.paid
        duration = arrivals.turns + cargo.unloading
        yield Bids(DELIVER, arrivals, compute_value(arrivals.fuel) - cost, duration)

        income = context.harvest.fuel[tile]
        deficit = np.where(night_deficit > arrivals.fuel, night_deficit, total_deficit)
        stay_turns = clamp((deficit - arrivals.fuel) / np.maximum(income, 1), 1, cargo.shift)
        mined_fuel = np.minimum(stay_turns * income, context.max_harvest.fuel[tile])
        wood_cost = context.harvest_penalty * cargo.felling + weights.material
        cost += stay_turns * (wood_cost * context.harvest.by_resource[c.WOOD])[tile]
        value = (cargo.tending * compute_value(arrivals.fuel + mined_fuel) - cost) * (income > 0)
        yield Bids(MINE_FROM_CITY, arrivals, value, arrivals.turns + stay_turns, slots=tile)


def _compute_fuel_values(
    context: TurnContext, weights: ValueWeights, available_fuel: Floats
) -> tuple[Floats, Floats]:
    """By city, per unit of fuel: the bonus if it is needed next night, and the base value."""
    cargo, deficit = context.settings.cargo, context.city_fuel.short_tonight
    tile_count, upkeep = context.cities["tiles"].astype("f4"), context.cities["upkeep"].astype("f4")
    turns_left = context.city_fuel.dark_turn - context.turn
    coverage = available_fuel / np.maximum(deficit, 1) + (deficit == 0)
    viability = compute_power(np.minimum(coverage + turns_left / cargo.hope_turns, 1), 3)
    urgency = 1 - cargo.leisure * np.minimum(turns_left / c.DAY_TURNS, 1)
    city_value = weights.surviving_tile * tile_count * urgency * viability
    urgent_value = city_value / (deficit + cargo.slack * turns_left + 1)
    efficiency = compute_power(10 * tile_count / np.maximum(upkeep, 1), cargo.thrift)
    base_value = weights.fuel * efficiency * viability
    return np.maximum(urgent_value - base_value, 0), base_value
