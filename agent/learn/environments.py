"""The environments of self-play and evaluation: one for each map size."""

import os
from functools import partial

from ..core.game import SIZES
from ..env import RewardFunction, VectorEnv, compute_share_reward
from .config import TrainingConfig
from .device import HAS_CUDA, allocate_pinned

# On a CPU the network needs every core, and stepping takes a thousandth of the time.
THREAD_COUNT = max(min(os.cpu_count() or 1, 16) - 2, 1) if HAS_CUDA else 1


def create_reward_function(config: TrainingConfig) -> RewardFunction:
    return partial(compute_share_reward, discount=config.discount)


def create_environments(config: TrainingConfig, game_count: int, seed: int) -> list[VectorEnv]:
    """Divides `game_count` by `size_fractions`, with at least two games of each size in use."""
    shares = zip(SIZES, config.self_play.size_fractions, config.max_actors, strict=True)
    return [
        VectorEnv(
            2 * max(round(game_count * fraction / 2), 1),
            size,
            seed * 64 + size,
            THREAD_COUNT,
            reward_function=create_reward_function(config),
            max_actors=max_actors,
            random_symmetry=True,
            prune_actions=True,
            allocate=allocate_pinned,
        )
        for size, fraction, max_actors in shares
        if fraction
    ]
