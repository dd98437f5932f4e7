"""Forecasts for units that arrive at a target cell, and mine there for up to `max_stay_turns`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .game import Game
from .routes import Stops

_Floats = NDArray[np.float32]

class DeliveryForecast(NamedTuple):
    """By arrival, except for `available_fuel`."""

    city: NDArray[np.int64]  # an index into `Game.cities`
    on_time: NDArray[np.bool_]  # before the city runs out of fuel, and before the game ends
    committed_fuel: _Floats  # fuel that other units deliver before this one could
    available_fuel: _Floats  # by city: the most that can be delivered on time or mined from it

def forecast_build_turns(
    game: Game, team: int, arrivals: Stops, max_stay_turns: int, last_build_turn: int
) -> _Floats:
    """Returns the turns until each unit can build, or infinity if after `last_build_turn`.

    Underestimates by up to 2 turns if the unit pays night upkeep while it fills its cargo.
    """

def predict_starvation(
    game: Game,
    team: int,
    arrivals: Stops,
    departure_turns: _Floats,
    safe_cell_distance: _Floats,
    max_safe_distance: float,
) -> NDArray[np.bool_]:
    """Returns whether each unit runs out of fuel if it waits until `departure_turns` from now.

    A unit on a cell whose `safe_cell_distance` is at most `max_safe_distance` never does.
    """

def forecast_deliveries(
    game: Game,
    team: int,
    arrivals: Stops,
    targets: NDArray[np.int64],
    stays_to_mine: NDArray[np.bool_],
    max_stay_turns: int,
    grace_turns: int,
) -> DeliveryForecast:
    """Forecasts fuel deliveries for `arrivals`, which must be on the team's city tiles.

    By unit, `targets` is the tile that it is delivering to, or -1, and `stays_to_mine` is whether
    it then mines there. An arrival up to `grace_turns` after the depletion turn is on time.
    """
