"""Bids for building a city tile: move to a site, mine there if necessary, and build by day."""

from collections.abc import Iterator

import numpy as np

from ....core import constants as c
from ....core.arrivals import forecast_build_turns
from ....core.forecasts import new_tile
from ...arrays import Floats, clamp
from ..context import MAX_STAY_TURNS, TurnContext
from ..controller import Controller
from ..coordinator import ValueWeights
from ..tasks import BUILD, Bids

LAST_BUILD_TURN = c.GAME_TURNS - c.NIGHT_TURNS
FULL_BONUS_AMOUNTS = np.array(c.MINING_RATE, np.float32)[:, None] * 15  # 15 turns of mining
FULL_PENALTY_LOADS = 6  # enclosed wood, in full cargoes


class BuildingController(Controller):
    def propose_tasks(self, context: TurnContext, weights: ValueWeights) -> Iterator[Bids]:
        game, team, clusters = context.game, context.team, context.clusters
        if not len(clusters.amount) and context.units.load.max(initial=0) < c.TILE_COST:
            return
        building = context.settings.building
        neighbours, tiles, fuel, upkeep = (field.ravel() for field in new_tile(game, team))

        # The value of a tile on each cell. Its builder can stay and mine from it.
        fuel = fuel + np.minimum(context.harvest.fuel * c.NIGHT_TURNS, context.max_harvest.fuel)
        required_fuel = upkeep * context.remaining_night_turns
        coverage = np.minimum(fuel / required_fuel + weights.fuel_coverage, 1)
        tile_value = (
            weights.new_tile
            + weights.adjacent_tile * neighbours
            + building.lasting * coverage**2
            - building.overreach / 10 * (1 - coverage) * np.minimum(tiles - 1, 10)
            + _compute_resource_bonus(context, weights)
            - _compute_enclosure_penalty(context)
        )
        if context.is_last_cycle:
            tile_value *= coverage**2

        # The turns until each unit could build there.
        is_site = (clusters.distance <= 2) | (neighbours > 0)
        is_site[context.units.cell] = True
        arrivals = context.routes.stops(is_site & context.vacant & (clusters.distance > 0))
        site, missing_load = arrivals.cell, c.TILE_COST - arrivals.load
        turns = forecast_build_turns(game, team, arrivals, MAX_STAY_TURNS, LAST_BUILD_TURN)

        # A tile built at dawn without fuel is lost at nightfall, possibly with its builder.
        value, dawn_turns = tile_value[site], weights.phase_rules.dawn_build_turns
        lacks_fuel = (fuel < upkeep * c.NIGHT_TURNS)[site]
        is_short_lived = lacks_fuel & (turns >= dawn_turns.start) & (turns < dawn_turns.stop)
        is_stranded = turns + 2 * context.safe_cell_distance[site] > dawn_turns.stop
        unit_loss = np.float32(weights.unit_loss) * is_stranded
        value -= is_short_lived * (building.dusk * value + unit_loss)
        net_penalty = context.harvest_penalty - context.harvest_bonus
        value -= arrivals.paid + missing_load * net_penalty[site]
        yield Bids(BUILD, arrivals, value, turns, slots=site)


def _compute_resource_bonus(context: TurnContext, weights: ValueWeights) -> Floats:
    """By cell. A tile adjacent to a resource is refuelled in place, and blocks the opponent."""
    building = context.settings.building
    bonuses = np.array([building.by_wood, building.by_coal, building.by_uranium], np.float32)
    availability = clamp(1 - context.turns_until_unlock / building.foresight)
    amounts = np.minimum(context.max_harvest.by_resource / FULL_BONUS_AMOUNTS, 1)
    # The rounding of a BLAS product would depend on the processor.
    bonus = ((bonuses * availability)[:, None] * amounts).sum(axis=0)
    bonus *= 1 + building.frontier * weights.response.frontier * context.threat
    return np.asarray(bonus)


def _compute_enclosure_penalty(context: TurnContext) -> Floats:
    """By cell. Cargo that crosses a city becomes fuel, so an enclosed forest yields no tiles."""
    building = context.settings.building
    if not context.has_wood:
        return np.zeros(1, np.float32)
    cluster_penalty = building.gate / np.maximum(context.free_perimeter_counts, 1)
    penalty = cluster_penalty[context.clusters.nearest] * context.near_wood
    if context.forest_exits:
        enclosed = np.minimum(context.forest_exits.enclosed_wood / FULL_PENALTY_LOADS, 1)
        penalty += building.door * context.research_progress * enclosed * (1 - context.threat)
    return np.asarray(penalty)
