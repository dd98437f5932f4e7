"""Bids for mining, including at coal or uranium that is about to be researched."""

from collections.abc import Iterator

import numpy as np

from ....core import constants as c
from ..context import FUEL_VALUES, TurnContext
from ..controller import Controller
from ..coordinator import ValueWeights
from ..tasks import MINE, Bids

CAPACITY = c.CAPACITY[c.WORKER]


class MiningController(Controller):
    def propose_tasks(self, context: TurnContext, weights: ValueWeights) -> Iterator[Bids]:
        if not len(context.clusters.amount):
            return
        mining, units, harvest = context.settings.mining, context.units, context.harvest
        is_available = (context.turns_until_unlock <= mining.foresight).astype(np.float32)
        rate = is_available @ harvest.by_resource
        fuel_rate = (is_available * FUEL_VALUES) @ harvest.by_resource
        arrivals = context.routes.stops((rate > 0) & context.vacant)
        unit, cell = arrivals.unit, arrivals.cell
        rate, fuel_rate = rate[cell], fuel_rate[cell]

        max_amount = (is_available @ context.max_harvest.by_resource)[cell]
        amount = np.minimum(CAPACITY - arrivals.load, max_amount)
        load, fuel = arrivals.load + amount, arrivals.fuel + amount * fuel_rate / rate
        turns, is_eligible = arrivals.turns, (units.load < weights.phase_rules.full_load)[unit]
        if unlock_turns := (context.turns_until_unlock * is_available).max():
            turns = np.maximum(turns, unlock_turns * (harvest.pieces[cell] < rate))
            is_eligible &= ~context.predict_starvation(arrivals, np.full_like(turns, unlock_turns))

        # A cargo has the higher of its values as material and as fuel that a city can still use.
        max_deficit = (context.city_fuel.short_to_end * context.is_own_city).max(initial=0)
        usable_fuel = np.minimum(fuel, max_deficit + mining.spare * context.remaining_night_turns)
        fuel_value = usable_fuel * (mining.as_fuel * weights.fuel)
        fuel_value = fuel_value * (1 + mining.contested * context.threat[cell])
        value = np.maximum(load * (mining.as_material / CAPACITY), fuel_value)
        bonus = (load - units.load[unit]) * context.harvest_bonus[cell]
        value += bonus - amount * context.harvest_penalty[cell] - arrivals.paid

        # A displaced idle worker would have to enter a city, and lose its cargo.
        value -= weights.displacement_penalty * context.idle_wood[cell] * (cell != units.cell[unit])
        duration = turns + amount / rate + mining.haul
        yield Bids(MINE, arrivals, value * is_eligible, duration, slots=cell)
