"""The view model's frames, one for each turn. static/view-model.js documents the fields."""

from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.constants import NIGHT_TURNS, NONE, RESOURCE_NAMES
from ..core.forecasts import city_fuel
from ..core.game import Game
from ..core.paths import distance_field
from ..core.phase import get_cycle_index, get_cycle_turn, get_phase
from ..replay.model import Replay
from .hints import ExplanationsByTurn


def build_frames(
    replay: Replay,
    explanations_by_turn: ExplanationsByTurn,
    win_probabilities: dict[int, float],
    start_index: int = 0,
) -> Iterator[dict[str, Any]]:
    for game, next_game in pairwise(chain(islice(replay.states(), start_index, None), [None])):
        assert game is not None
        explanations = explanations_by_turn.get(game.turn, (None, None))
        yield {
            "turn": game.turn,
            "phase": get_phase(game.turn),
            "cycleIndex": get_cycle_index(game.turn),
            "cycleTurn": get_cycle_turn(game.turn),
            "board": _serialize_board(game),
            "totals": _compute_totals(game),
            "nearestTeams": _find_nearest_teams(game),
            "commands": replay.commands[game.turn] if next_game else ([], []),
            "rejectedCommands": next_game.dropped if next_game else (),
            "blockedUnitIds": next_game.blocked if next_game else (),
            "logs": replay.logs.get(game.turn, ("", "")),
            "explanations": explanations,
            "winProbability": win_probabilities.get(game.turn),
        }


def _serialize_board(game: Game) -> dict[str, list[tuple[float, ...]]]:
    cells, cities = game.cells.ravel(), game.cities
    units = np.concatenate([game.units(0), game.units(1)])
    resource_cells = np.flatnonzero(cells["resource"] != NONE)
    road_cells = np.flatnonzero((cells["road"] > 0) & (cells["city"] == NONE))
    tile_cells = np.flatnonzero(cells["city"] != NONE)
    cooldowns = np.maximum(cells["ready_turn"][tile_cells] - game.turn, 0)
    # Rounded down, so that a city shown with "1.0" has the fuel for a whole night.
    nights_of_fuel = 10 * cities["fuel"] // (NIGHT_TURNS * np.maximum(cities["upkeep"], 1)) / 10
    return {
        "resources": _zip_columns(
            resource_cells, cells["resource"][resource_cells], cells["amount"][resource_cells]
        ),
        "roads": _zip_columns(road_cells, cells["road"][road_cells]),
        "tiles": _zip_columns(tile_cells, cells["city"][tile_cells], cooldowns),
        "cities": _zip_columns(
            *(cities[name] for name in ("id", "team", "fuel", "upkeep", "tiles")),
            nights_of_fuel,
            city_fuel(game).dark_turn,
        ),
        "units": _zip_columns(
            *(units[name] for name in ("id", "team", "kind", "cell", "cooldown")), *units["cargo"].T
        ),
    }


def _zip_columns(*columns: NDArray[Any]) -> list[tuple[float, ...]]:
    return list(zip(*(column.tolist() for column in columns), strict=True))


def _compute_totals(game: Game) -> dict[str, Any]:
    cells, cities = game.cells, game.cities
    return {
        "tiles": game.tile_counts,
        "units": game.unit_counts,
        "fuel": [int(cities["fuel"][cities["team"] == team].sum()) for team in (0, 1)],
        "research": game.research,
        "resources": [
            int(cells["amount"][cells["resource"] == kind].sum())
            for kind in range(len(RESOURCE_NAMES))
        ],
    }


def _find_nearest_teams(game: Game) -> str:
    """Returns a character for each cell: the team with the nearest unit, or "-" for a tie."""
    distances = []
    for team in 0, 1:
        units, sources = game.units(team), np.zeros(game.cells.shape, bool)
        sources[units["y"], units["x"]] = True
        distances.append(distance_field(sources, game.cells["owner"] == 1 - team))
    nearest_teams = np.where(
        distances[0] < distances[1], b"0", np.where(distances[1] < distances[0], b"1", b"-")
    )
    return nearest_teams.tobytes().decode()
