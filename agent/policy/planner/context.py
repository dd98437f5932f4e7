"""Step 2: the analysis of one turn, computed once for all controllers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core import constants as c
from ...core.arrivals import predict_starvation
from ...core.assignment_history import PreviousAssignments
from ...core.forecasts import CityFuel, Takings, city_fuel, night_turns, takings
from ...core.forest_exits import ForestExits, find_forest_exits
from ...core.game import Game
from ...core.map_analysis import ResourceClusters, compute_occupancy, find_resource_clusters
from ...core.phase import (
    Phase,
    count_remaining_turns,
    count_turns_until_next_day,
    get_phase,
    is_last_cycle,
)
from ...core.routes import Routes, Stops
from ...core.unit_arrays import UnitArrays, get_unit_arrays
from ..arrays import Floats, Ints, Mask, freeze_arrays
from ..config.settings import Rescue, Settings
from .openings import Opening
from .routing import compute_delays, find_routes
from .search_radii import compute_search_radii
from .state import PlannerState
from .tasks import is_idle_task
from .wood_conservation import compute_harvest_penalty

FUEL_VALUES = np.array(c.FUEL_VALUE, np.float32)
RESEARCH_RATE = 0.08  # points per tile and turn: a tile acts once in 10 turns, mostly to research
MAX_STAY_TURNS = 20  # the horizon of a harvest forecast
WOOD_DOUBLING_TURNS = 150  # in which a forest regrows its present amount
MAX_SAFE_DISTANCE = 1  # a unit this near a safe cell is not predicted to starve


class TurnContext(NamedTuple):
    """Immutable, and valid after the game steps. Its arrays are read-only."""

    game: Game  # a private copy; do not step it
    team: int
    settings: Settings
    size: int
    research_progress: float  # 0 until coal, 1 from uranium: wood turns from fuel into material
    turns_until_unlock: Floats  # by resource: the estimated turns until it is researched
    opening: Opening
    opponent_opening: str

    turn: int
    phase: Phase
    is_last_cycle: bool
    turns_until_next_day: int
    remaining_turns: int
    remaining_night_turns: int  # at least 1

    # By unit, in the order of `Game.units`.
    unit_count: int
    units: UnitArrays
    previous: PreviousAssignments
    routes: Routes
    opponent_unit_cells: Ints

    # By city, in the order of `Game.cities`.
    cities: NDArray[np.void]
    is_own_city: Mask
    city_fuel: CityFuel

    # By cluster.
    clusters: ResourceClusters
    free_perimeter_counts: Floats  # perimeter cells without a city tile
    has_wood: bool

    # By cell, y * size + x.
    cells: NDArray[np.void]  # the fields of `Game.cells`
    own_tiles: Mask
    opponent_tiles: Mask
    vacant: Mask  # no city tile and no opponent unit
    endangered_tiles: Mask  # own tiles that qualify for emergency refuelling
    perimeter: Mask  # adjacent to a resource
    near_wood: Mask  # wood can be mined from it
    opponent_distance: Floats
    threat: Floats  # 1 at the opponent, falling to 0 at `prices.alert_steps`
    safe_cell_distance: NDArray[np.float32]  # to a cell on which a worker survives the night
    harvest: Takings  # of one worker in one turn
    max_harvest: Takings  # of one worker in MAX_STAY_TURNS
    harvest_penalty: Floats  # per unit of wood mined there, in city tiles
    harvest_bonus: Floats  # likewise, where the opponent could take the wood
    idle_wood: Floats  # the wood in the cargo of an idle unit there
    forest_exits: ForestExits | None  # None until coal, and without wood
    congestion: Floats
    tie_break_noise: Floats

    def predict_starvation(self, arrivals: Stops, departure_turns: Floats) -> Mask:
        """By arrival: whether the cargo runs out if the unit stays until `departure_turns`."""
        return predict_starvation(
            self.game,
            self.team,
            arrivals,
            np.asarray(departure_turns, np.float32),
            self.safe_cell_distance,
            MAX_SAFE_DISTANCE,
        )


def build_context(game: Game, team: int, settings: Settings, state: PlannerState) -> TurnContext:
    """`state` must have observed `game`. Neither is modified."""
    game = game.copy()  # a Game's arrays are views of its state
    turn, cell_count, remaining_turns = game.turn, game.size**2, count_remaining_turns(game.turn)
    units, previous = get_unit_arrays(game, team), state.previous
    opponent_unit_cells = game.units(1 - team)["cell"].astype(np.int64)
    own_tiles, opponent_tiles, vacant, opponent_distance = compute_occupancy(game, team)
    cells, cities, fuel_forecast = game.cells.ravel(), game.cities, city_fuel(game)
    is_endangered = _find_endangered_cities(turn, cities, fuel_forecast, settings.rescue)
    endangered_tiles = own_tiles & is_endangered[cells["city"]]
    clusters, harvest = find_resource_clusters(game), takings(game, team, 1)
    perimeter = clusters.distance == 1
    research_progress = _compute_research_progress(game, team)

    has_wood = c.WOOD in clusters.resource[:1].tolist()  # clusters are sorted by resource
    forest_exits = None
    net_penalty: Floats = np.zeros(cell_count, np.float32)
    if has_wood:
        net_penalty = compute_harvest_penalty(game, team, opponent_distance, settings.forestry)
        if research_progress:
            growth_factor = 1 + max(remaining_turns - c.DAY_TURNS, 0) / WOOD_DOUBLING_TURNS
            forest_exits = find_forest_exits(game, team, growth_factor)
    harvest_penalty = np.maximum(net_penalty, 0)
    idle_wood = np.zeros(cell_count, np.float32)
    idle_wood[units.cell] = units.wood * is_idle_task(previous.task)

    travel = settings.travel
    delays = compute_delays(state, units.cell, opponent_unit_cells, own_tiles, travel)
    radii = compute_search_radii(
        game, units, previous, endangered_tiles, forest_exits is not None, travel
    )
    routes = find_routes(game, team, delays, radii, harvest_penalty, travel)

    context = TurnContext(
        game=game,
        team=team,
        settings=settings,
        size=game.size,
        research_progress=research_progress,
        turns_until_unlock=_estimate_turns_until_unlock(game, team),
        opening=state.opening,
        opponent_opening=state.opening_classifier.opening_name,
        turn=turn,
        phase=get_phase(turn, settings.phases.dawn),
        is_last_cycle=is_last_cycle(turn),
        turns_until_next_day=count_turns_until_next_day(turn),
        remaining_turns=remaining_turns,
        remaining_night_turns=max(night_turns(turn, c.GAME_TURNS), 1),
        unit_count=len(units.id),
        units=units,
        previous=previous,
        routes=routes,
        opponent_unit_cells=opponent_unit_cells,
        cities=cities,
        is_own_city=cities["team"] == team,
        city_fuel=fuel_forecast,
        clusters=clusters,
        free_perimeter_counts=count_by_cluster(clusters, perimeter & ~(own_tiles | opponent_tiles)),
        has_wood=has_wood,
        cells=cells,
        own_tiles=own_tiles,
        opponent_tiles=opponent_tiles,
        vacant=vacant,
        endangered_tiles=endangered_tiles,
        perimeter=perimeter,
        near_wood=harvest.by_resource[c.WOOD] > 0,
        opponent_distance=opponent_distance,
        threat=np.maximum(1 - opponent_distance / settings.prices.alert_steps, 0),
        safe_cell_distance=routes.to_haven,
        harvest=harvest,
        max_harvest=takings(game, team, MAX_STAY_TURNS),
        harvest_penalty=harvest_penalty,
        harvest_bonus=harvest_penalty - net_penalty,
        idle_wood=idle_wood,
        forest_exits=forest_exits,
        congestion=state.congestion,
        tie_break_noise=state.tie_break_noise,
    )
    freeze_arrays(context)
    return context


def count_by_cluster(clusters: ResourceClusters, cells: Mask) -> Floats:
    """By cluster: the number of `cells` whose nearest cluster it is."""
    return np.bincount(clusters.nearest[cells], minlength=len(clusters.amount)).astype(np.float32)


def _compute_research_progress(game: Game, team: int) -> float:
    coal, uranium = c.RESEARCH_NEEDED[c.COAL :]
    return min(max(game.research[team] - coal, 0) / (uranium - coal), 1)


def _estimate_turns_until_unlock(game: Game, team: int) -> Floats:
    points, rate = game.research[team], RESEARCH_RATE * (game.tile_counts[team] + 1)
    return np.array([max(required - points, 0) / rate for required in c.RESEARCH_NEEDED], "f4")


def _find_endangered_cities(
    turn: int, cities: NDArray[np.void], fuel_forecast: CityFuel, rescue: Rescue
) -> Mask:
    """By city, followed by False for the city index -1: large enough, and about to be depleted."""
    horizon = turn + min(rescue.turns, count_turns_until_next_day(turn))
    is_endangered = np.zeros(len(cities) + 1, bool)
    is_endangered[:-1] = (fuel_forecast.dark_turn < horizon) & (cities["tiles"] >= rescue.tiles)
    return is_endangered
