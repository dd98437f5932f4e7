"""The mistakes that need no network."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...core import constants as c
from ...core.actions import count_free_unit_slots, get_actionable_tiles
from ...core.forecasts import city_fuel
from ...core.game import Game
from ...core.phase import count_turns_until_next_day
from ...policy.arrays import count_researched_resources, get_destinations
from ...policy.search.candidates import ActionOverride
from .model import RuleMistake
from .position import TILE, UNIT, Position

CITY_LOST, UNIT_LOST, IDLE_TILE = "city-lost", "unit-lost", "idle-tile"
BLOCKED_MOVE, ILLEGAL_COMMAND = "blocked-move", "illegal-command"
RULE_KINDS = CITY_LOST, UNIT_LOST, IDLE_TILE, BLOCKED_MOVE, ILLEGAL_COMMAND

# A mistake, and the action that avoids it if there is one.
type Detection = tuple[RuleMistake, ActionOverride | None]


def find_rule_mistakes(positions: Sequence[Position], states: Sequence[Game]) -> list[Detection]:
    """`positions` are one team's, by turn. `states` has at least one more turn."""
    detections: list[Detection] = []
    idle_tiles: dict[int, RuleMistake] = {}  # of the previous turn, by cell
    for turn, position in enumerate(positions):
        next_game = states[turn + 1]
        if position.game.night:
            detections += _find_lost_cities(position, next_game)
            detections += _find_lost_units(positions, states, turn)
        previous_idle_tiles, idle_tiles = idle_tiles, {}
        for cell, override in _find_idle_tiles(position):
            if mistake := previous_idle_tiles.get(cell):
                mistake.turn_count += 1
            else:
                mistake, _ = _create_detection(position, IDLE_TILE, "", override)
                detections.append((mistake, override))
            idle_tiles[cell] = mistake
            mistake.description = _describe_idle_tile(mistake)
        detections += _find_failed_commands(position, next_game)
    return detections


def _create_detection(
    position: Position, kind: str, description: str, override: ActionOverride
) -> Detection:
    changes = [position.create_change(override)]
    return RuleMistake(position.game.turn, position.team, kind, description, changes), override


def _find_lost_cities(position: Position, next_game: Game) -> Iterator[Detection]:
    """Yields each city that one unit's move would have kept, as simulated on the engine."""
    game, team = position.game, position.team
    is_lost = (game.cells["owner"] == team) & (next_game.cells["owner"] != team)
    units, city_indices = game.units(team), game.cells["city"].ravel()
    destinations = get_destinations(game.size)[units["cell"]]
    dawn_turn = min(game.turn + count_turns_until_next_day(game.turn), c.GAME_TURNS)
    for city_index in np.unique(game.cells["city"][is_lost]):
        is_entry = (city_indices[destinations] == city_index) & (units["cooldown"] < 1)[:, None]
        is_entry[:, c.FIRST_MOVE :] &= destinations[:, c.FIRST_MOVE :] != units["cell"][:, None]
        rescues = []
        for actor, action in np.argwhere(is_entry).tolist():
            override = ActionOverride(UNIT, actor, action)
            outcome = position.simulate_turn(position.apply_overrides([override]))
            index = outcome.cells["city"].flat[destinations[actor, action]]
            if index != c.NONE and action != position.played.units[actor]:
                rescues.append((int(city_fuel(outcome).dark_turn[index]), override))
        if rescues:
            depletion_turn, override = max(rescues)
            city_id, tile_count = game.cities[["id", "tiles"]][city_index].tolist()
            duration = "all night" if depletion_turn >= dawn_turn else f"to turn {depletion_turn}"
            description = (
                f"c_{city_id} ({tile_count} tile{'s' * (tile_count > 1)}) ran out of fuel;"
                f" u_{units['id'][override.actor]} could have fuelled it {duration}"
            )
            yield _create_detection(position, CITY_LOST, description, override)


def _find_lost_units(
    positions: Sequence[Position], states: Sequence[Game], turn: int
) -> Iterator[Detection]:
    """Yields each unit lost on `turn` that could reach a surviving tile with its last action."""
    team = positions[turn].team
    for unit_id in np.setdiff1d(states[turn].units(team)["id"], states[turn + 1].units(team)["id"]):
        is_shelter = states[turn + 1].cells["owner"] == team
        for position in positions[turn::-1]:
            is_shelter &= position.game.cells["owner"] == team
            units = position.game.units(team)
            actors = np.flatnonzero((units["id"] == unit_id) & (units["cooldown"] < 1)).tolist()
            if not actors:
                continue
            destinations = get_destinations(position.game.size)[units["cell"][actors[0]]]
            if actions := np.flatnonzero(is_shelter.flat[destinations]).tolist():
                description = f"u_{unit_id} was lost on turn {turn}; a city was within one step"
                override = ActionOverride(UNIT, actors[0], actions[0])
                yield _create_detection(position, UNIT_LOST, description, override)
            break


def _find_idle_tiles(position: Position) -> Iterator[tuple[int, ActionOverride]]:
    """Yields the cell of each ready tile that could build a worker by day, or usefully research."""
    game, team, actions = position.game, position.team, position.played.tiles
    spawn_count = np.count_nonzero((actions == c.TILE_WORKER) | (actions == c.TILE_CART))
    free_slot_count = 0 if game.night else count_free_unit_slots(game, team) - spawn_count
    has_locked_resource = game.cells["resource"].max() >= count_researched_resources(game, team)
    cells = get_actionable_tiles(game, team).tolist()
    for index, actor in enumerate(np.flatnonzero(actions == c.TILE_WAIT).tolist()):
        if index < free_slot_count:
            yield cells[actor], ActionOverride(TILE, actor, c.TILE_WORKER)
        elif has_locked_resource:
            yield cells[actor], ActionOverride(TILE, actor, c.TILE_RESEARCH)


def _describe_idle_tile(mistake: RuleMistake) -> str:
    change, count = mistake.changes[0], mistake.turn_count
    return f"the tile at {change.x}, {change.y} was idle for {count} turn{'s' * (count > 1)}"


def _find_failed_commands(position: Position, next_game: Game) -> Iterator[Detection]:
    turn, team = position.game.turn, position.team
    for actor, unit_id in enumerate(position.game.units(team)["id"].tolist()):
        if unit_id in next_game.blocked:
            change = position.create_change(ActionOverride(UNIT, actor, c.STAY))
            description = f"a collision cancelled the move of u_{unit_id}"
            yield RuleMistake(turn, team, BLOCKED_MOVE, description, [change]), None
    for sender, command, reason in next_game.dropped:
        if sender == team:
            description = f'"{command}" was rejected: {reason}'
            yield RuleMistake(turn, team, ILLEGAL_COMMAND, description, []), None
