"""Reinforcement learning environments and a dataset, in NumPy. docs/environment.md is the guide."""

from importlib.util import find_spec

from ..core.constants import ACTION_COUNT
from ..core.observations import (
    Statistics,
    actions_to_commands,
    commands_to_actions,
    encode_observation,
)
from .dataset import ReplayDataset, Sample
from .rewards import (
    RewardFunction,
    Transition,
    compute_result_reward,
    compute_share_reward,
    get_transitions,
)
from .vector_env import VectorEnv

__all__ = [
    "ACTION_COUNT",
    "ReplayDataset",
    "RewardFunction",
    "Sample",
    "Statistics",
    "Transition",
    "VectorEnv",
    "actions_to_commands",
    "commands_to_actions",
    "compute_result_reward",
    "compute_share_reward",
    "encode_observation",
    "get_transitions",
]

if find_spec("gymnasium"):
    import gymnasium

    gymnasium.register("lamplighter/Lux-v0", f"{__name__}.gymnasium_env:LuxEnv")
