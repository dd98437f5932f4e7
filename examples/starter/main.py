"""A starter bot: mine until full, then refuel a city that needs it, or else build a tile."""

import numpy as np

from lamplighter import Game
from lamplighter.core import constants as c
from lamplighter.core.commands import (
    format_build_city,
    format_build_worker,
    format_move,
    format_research,
)
from lamplighter.core.forecasts import city_fuel, new_tile, takings
from lamplighter.core.paths import direction, distance_field
from lamplighter.core.routes import Routes


def choose_tile_commands(game, team):
    free_unit_slots = game.tile_counts[team] - game.unit_counts[team]
    is_ready = (game.cells["owner"] == team) & (game.cells["ready_turn"] <= game.turn)
    return [
        format_build_worker(x, y) if index < free_unit_slots else format_research(x, y)
        for index, (y, x) in enumerate(np.argwhere(is_ready))
    ]


def choose_unit_commands(game, team):
    cells, units = game.cells.ravel(), game.units(team)  # a cell's index is y * size + x
    is_own, is_vacant = cells["owner"] == team, cells["owner"] == c.NONE
    is_buildable = is_vacant & (cells["resource"] == c.NONE)
    income = takings(game, team, turns=3).pieces
    deficit = np.zeros(len(cells))  # the fuel that a tile's city lacks for the next night
    deficit[is_own] = city_fuel(game).short_tonight[cells["city"][is_own]]
    steps_to_income = distance_field(income.reshape(game.size, -1) > 0).ravel()

    # The value of each cell, for a unit with free cargo space and for a full one.
    mining_value = is_vacant * np.minimum(income, 100)
    neighbours = new_tile(game, team).neighbours.ravel()
    delivery_value = is_buildable * (1 + neighbours / 2) / (1 + steps_to_income)
    delivery_value += (deficit > 0) * (deficit < 400) * (game.turn % c.CYCLE_TURNS > 20)

    is_occupied = np.zeros(len(cells), bool)
    is_occupied[np.concatenate([units["cell"], game.units(1 - team)["cell"]])] = True
    routes = Routes(game, team, delays=6 * (is_occupied & ~is_own), detour=0.1)
    is_claimed, commands = np.zeros(len(cells), bool), []
    for index in np.flatnonzero(units["cooldown"] < 1):
        unit = units[index]
        is_full = unit["cargo"].sum() >= c.TILE_COST
        value = (delivery_value if is_full else mining_value) * ~is_claimed
        target = np.argmax(value / (routes.turns[index] + 2))
        is_claimed[target] = True
        path = routes.path(index, target)  # empty if the unit would not survive the route
        if len(path) > 1 and (is_own[path[1]] or not is_occupied[path[1]]):
            is_occupied[unit["cell"]], is_occupied[path[1]] = False, True
            y, x = divmod(path[1], game.size)
            commands.append(format_move(unit["id"], direction((unit["x"], unit["y"]), (x, y))))
        elif is_full and is_buildable[unit["cell"]]:
            commands.append(format_build_city(unit["id"]))
    return commands


def agent(observation, configuration):  # Kaggle calls the file's last function on each turn
    lines = observation.updates[2:] if observation.step == 0 else observation.updates
    game = Game.from_observation(lines, observation.width, observation.step)
    team = observation.player
    return choose_tile_commands(game, team) + choose_unit_commands(game, team)
