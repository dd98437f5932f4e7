"""Draws a game's opening, and finds the cells to which it sends a worker."""

from typing import NamedTuple

import numpy as np

from ...core import constants as c
from ...core.game import Game
from ...core.map_analysis import find_resource_clusters
from ..arrays import Mask, get_distances
from ..config.settings import OPENINGS, Settings

MAX_RACE_DISTANCE = 11  # the steps that a worker covers before the first night
LAST_OPENING_TURN = 50


class Opening(NamedTuple):
    name: str = "steady"
    target_mask: Mask | None = None  # by cell; None if no worker has to be sent


def draw_opening(game: Game, team: int, settings: Settings, rng: np.random.Generator) -> Opening:
    """For turn 0. An opening without a target on this map plays like `steady`."""
    weights = np.array([settings.opening_weight(name, game.size) for name in OPENINGS])
    owner = game.cells["owner"].ravel()
    if not weights.any() or team not in owner or 1 - team not in owner:
        return Opening()
    name = OPENINGS[rng.choice(len(OPENINGS), p=weights / weights.sum())]

    start_cells = [np.argmax(owner == team), np.argmax(owner == 1 - team)]
    own_distance, opponent_distance = get_distances(game.size)[start_cells]
    clusters = find_resource_clusters(game)
    perimeter, start_clusters = clusters.distance == 1, clusters.nearest[start_cells]
    if name == "raid":
        opponent_perimeter = perimeter & (clusters.nearest == start_clusters[1])
        return Opening(name, opponent_perimeter & (opponent_distance < own_distance // 2))
    if name == "race" and perimeter.any():
        # Of the forests that we reach no later than the opponent, maximize amount * distance.
        distance = np.full(len(clusters.amount), np.inf)
        own_half = perimeter & (own_distance <= opponent_distance)
        np.minimum.at(distance, clusters.nearest[own_half], own_distance[own_half])
        is_eligible = (clusters.resource == c.WOOD) & (distance <= MAX_RACE_DISTANCE)
        score = np.where(is_eligible, distance, 0) * clusters.amount
        score[start_clusters] = 0
        if score.any():
            return Opening(name, perimeter & (clusters.nearest == score.argmax()))
    return Opening(name)


def clear_finished_target(opening: Opening, game: Game, team: int) -> Opening:
    """`opening` without its target, once a unit has reached it or LAST_OPENING_TURN has passed."""
    if opening.target_mask is not None and (
        game.turn > LAST_OPENING_TURN or opening.target_mask[game.units(team)["cell"]].any()
    ):
        return Opening(opening.name)
    return opening
