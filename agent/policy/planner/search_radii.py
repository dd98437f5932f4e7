"""The radius of each unit's route search. Long-range searches rotate, which bounds the cost."""

import numpy as np

from ...core import constants as c
from ...core.assignment_history import PreviousAssignments
from ...core.game import Game
from ...core.unit_arrays import UnitArrays
from ..arrays import Ints, Mask, get_distances
from ..config.settings import Travel
from .tasks import IDLE, SHELTER

IDLE_SEARCH_INTERVAL = 2  # turns between an idle unit's searches
LARGE_UNIT_COUNT = 40  # above it, some unit is near every target, so searches shrink by half
EXPORT_RADIUS = 9  # for a worker with a full cargo of wood to build with
RESCUE_RADIUS = 8


def compute_search_radii(
    game: Game,
    units: UnitArrays,
    previous: PreviousAssignments,
    endangered_tiles: Mask,
    is_exporting: bool,
    travel: Travel,
) -> Ints:
    """By unit, in steps. A radius always includes the unit's previous target."""
    turn, unit_count = game.turn, len(units.id)
    reduction = 1 if unit_count <= LARGE_UNIT_COUNT else 2
    long_radius, interval = travel.far_steps // reduction, IDLE_SEARCH_INTERVAL * reduction
    is_scheduled = units.id % interval == turn % interval
    is_active = units.ready & (is_scheduled | (previous.task != SHELTER.id))
    radii = np.where(is_active, travel.near_steps, travel.resting_steps)
    if is_exporting:
        radii[is_scheduled & (units.wood == c.TILE_COST)] = EXPORT_RADIUS
    first_index = turn * travel.scouts
    for index in range(first_index, first_index + min(travel.scouts, unit_count)):
        radii[-index % unit_count] = long_radius
    radii[(previous.task == IDLE.id) & (is_scheduled | (previous.target == c.NONE))] = long_radius
    radii = np.maximum(previous.steps + 1, radii)
    if endangered_tiles.any():
        # All nearby units must reach the city on the same turn, so that their fuel can be summed.
        distances = get_distances(game.size)[endangered_tiles].min(axis=0)[units.cell]
        radii = np.maximum(radii, np.where(distances <= RESCUE_RADIUS, RESCUE_RADIUS, 0))
    return np.asarray(radii)
