"""The costs with which the planner runs the core's route search."""

from ...core.constants import TILE_COST
from ...core.game import Game
from ...core.routes import Routes
from ..arrays import Floats, Ints, Mask
from ..config.settings import Travel
from .state import PlannerState

# A cell is safe at night if mining there yields SAFE_HARVEST_FUEL in SAFE_HARVEST_TURNS.
SAFE_HARVEST_TURNS = 4
SAFE_HARVEST_FUEL = 80
TIE_BREAK_WEIGHT = TILE_COST  # between equally fast routes: the cargo that offsets a penalty of 1


def compute_delays(
    state: PlannerState, unit_cells: Ints, opponent_cells: Ints, own_tiles: Mask, travel: Travel
) -> Floats:
    """By cell: the expected wait before entering it, in turns."""
    delays = state.congestion * travel.friction
    delays[unit_cells[unit_cells == state.previous.target]] += travel.past_friend
    delays[opponent_cells] += travel.past_enemy
    delays[own_tiles] = 0
    return delays


def find_routes(
    game: Game, team: int, delays: Floats, radii: Ints, harvest_penalty: Floats, travel: Travel
) -> Routes:
    return Routes(
        game,
        team,
        delays,
        travel.detour,
        radii,
        harvest_penalty,
        travel.toll,
        safe_harvest_turns=SAFE_HARVEST_TURNS,
        safe_harvest_fuel=SAFE_HARVEST_FUEL,
        tie_break_weight=TIE_BREAK_WEIGHT,
    )
