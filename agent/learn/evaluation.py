"""Plays the network in training against fixed reference weights, without the planner or search."""

import numpy as np
import torch
from torch import Tensor

from ..core.constants import GAME_TURNS
from ..policy.nn.weights import Weights
from .config import TrainingConfig
from .device import SELF_PLAY_DTYPE, synchronize_device
from .environments import create_environments
from .model import TorchModel
from .sampler import ActionSampler

EVALUATION_SEED = 1 << 63  # above every training seed


class ReferenceMatch:
    """The candidate is team 0 in the first half of each size's games, and team 1 in the rest."""

    def __init__(self, candidate: Weights, reference: Weights, config: TrainingConfig) -> None:
        self._candidate = TorchModel(candidate, SELF_PLAY_DTYPE)
        reference_model = TorchModel(reference, SELF_PLAY_DTYPE)
        game_count = config.self_play.evaluation_game_count
        self._samplers = []
        for env in create_environments(config, game_count, EVALUATION_SEED):
            half = env.game_count // 2
            players = [
                (self._candidate, slice(0, half)),
                (reference_model, slice(half, 3 * half)),
                (self._candidate, slice(3 * half, 4 * half)),
            ]
            # Benchmarking kernels for these shapes would take longer than the matches.
            with torch.backends.cudnn.flags(enabled=True, benchmark=False):
                sampler = ActionSampler(env, players, 0, config.self_play.evaluation_temperature)
            self._samplers.append(sampler)

    def play(self, parameters: Tensor) -> dict[str, float]:
        """Returns the candidate's score and the game count, by map size and in total."""
        self._candidate.load(parameters)
        synchronize_device()
        results = [np.full(sampler.env.game_count, np.nan) for sampler in self._samplers]
        for sampler in self._samplers:
            sampler.env.reset()
            sampler.start()
        for _ in range(GAME_TURNS):
            for sampler, result in zip(self._samplers, results, strict=True):
                if np.isnan(result).any():
                    _, _, terminated, _, info = sampler.env.step(sampler.wait()[0])
                    is_first_end = terminated & np.isnan(result)
                    result[is_first_end] = info["result"][0, is_first_end]
                    sampler.start()
        scores = {}
        for sampler, result in zip(self._samplers, results, strict=True):
            sampler.wait()
            result[len(result) // 2 :] *= -1
            scores[f"_{sampler.env.size}"] = (1 + result) / 2
        scores[""] = np.concatenate(list(scores.values()))
        return {f"score{suffix}": float(score.mean()) for suffix, score in scores.items()} | {
            f"game_count{suffix}": len(score) for suffix, score in scores.items()
        }
