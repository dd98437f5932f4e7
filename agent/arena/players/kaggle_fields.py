"""The fields of Kaggle's observation and configuration that the kit protocol lacks."""

from typing import Any

from ...core.constants import GAME_TURNS
from ...core.game import Game
from ...hosts.clock import EPISODE_SECONDS, TURN_SECONDS


def get_kaggle_fields(
    game: Game, team: int, turn_seconds: float, remaining_overage: float
) -> dict[str, dict[str, Any]]:
    observation = {
        "remainingOverageTime": remaining_overage,
        "reward": game.tile_counts[team] * 10_000 + game.unit_counts[team] if game.turn else 0,
        "globalUnitIDCount": game.last_ids[0],
        "globalCityIDCount": game.last_ids[1],
    }
    configuration = {
        "actTimeout": turn_seconds,
        # Not enforced here. Scaled with the turn time for agents that budget against it.
        "runTimeout": EPISODE_SECONDS * max(turn_seconds / TURN_SECONDS, 1),
        "episodeSteps": GAME_TURNS + 1,
        "mapType": "random",
        "width": game.size,
        "height": game.size,
        "seed": game.seed,
        "annotations": True,
        "loglevel": 0,
    }
    return {"observation": observation, "configuration": configuration}
