"""Step 6: masks or penalizes the actions that exact calculation shows to be mistakes."""

import numpy as np

from ..core import constants as c
from ..core.actions import create_idle_action, step_game
from ..core.forecasts import new_tile, takings
from ..core.game import Game
from ..core.moves import get_unsafe_move_mask
from ..core.phase import is_first_night_turn, is_last_cycle
from ..core.selection import select_joint_action
from .arrays import ActionLogits, Mask, count_researched_resources, get_destinations
from .logit_trace import StageCallback, ignore_stage

DEATH_PENALTY = 15  # in logits; finite, since a unit may have no safe move


def apply_action_filters(
    game: Game, team: int, logits: ActionLogits, on_stage: StageCallback = ignore_stage
) -> None:
    """Sets the logits of certain mistakes to -inf, in place. Every unit keeps an action."""
    if len(logits.tiles) and not _is_research_useful(game, team):
        logits.tiles[:, c.TILE_RESEARCH] = -np.inf
        on_stage("useless research", logits)
    if is_last_cycle(game.turn) and is_first_night_turn(game.turn):
        logits.units[_get_unsafe_build_mask(game, team), c.BUILD] = -np.inf
        on_stage("unsafe build", logits)

    move_logits, is_unsafe = logits.units[:, : c.BUILD], get_unsafe_move_mask(game, team)
    has_safe_move = (np.isfinite(move_logits) > is_unsafe).any(axis=1, keepdims=True)
    move_logits[is_unsafe & has_safe_move] = -np.inf
    on_stage("unsafe move", logits)


def penalize_depleted_cities(game: Game, team: int, logits: ActionLogits) -> None:
    """Simulates the turn, and penalizes ending it in a city that runs out of fuel. In place.

    `apply_action_filters` permits any city that adjacent units could refuel, even if they do not.
    """
    if game.over or not game.night:
        return
    next_game, action = game.copy(), select_joint_action(game, team, logits)
    reply = create_idle_action(game, 1 - team)
    step_game(next_game, *((reply, action) if team else (action, reply)))
    is_lost = ((game.cells["owner"] == team) & (next_game.cells["owner"] != team)).ravel()
    destinations = get_destinations(game.size)[game.units(team)["cell"]]
    logits.units[:, : c.BUILD] -= DEATH_PENALTY * is_lost[destinations]


def _is_research_useful(game: Game, team: int) -> bool:
    """Whether the map still has a resource that `team` has not researched."""
    count = count_researched_resources(game, team)
    return count < len(c.RESEARCH_NEEDED) and bool(game.cells["resource"].max() >= count)


def _get_unsafe_build_mask(game: Game, team: int) -> Mask:
    """By unit: whether a tile on its cell would deplete a city that has fuel for the last night."""
    cells = game.units(team)["cell"]
    neighbours, tiles, fuel, upkeep = (field.ravel()[cells] for field in new_tile(game, team))
    income = takings(game, team, 1).fuel[cells]
    current_upkeep = upkeep - c.TILE_UPKEEP + 2 * c.NEIGHBOUR_DISCOUNT * neighbours
    survives_without_tile = (tiles > 1) & (fuel >= current_upkeep * c.NIGHT_TURNS)
    return np.asarray(survives_without_tile & (fuel < (upkeep - income) * c.NIGHT_TURNS))
