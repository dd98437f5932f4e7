"""Collects self-play experience into buffers that stay on the device."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray

from ..env import VectorEnv
from .config import SelfPlayConfig
from .model import Tensors, TorchModel
from .sampler import ActionSampler


class RolloutCollector:
    """One environment's rollout. The opponent is team 1 in the last games, the learner all else.

    The arrays are team 0's, by [step, game, ...]; team 1's are their negatives. A last axis of two
    holds the shaped value and the expected result.
    """

    def __init__(
        self,
        env: VectorEnv,
        learner: TorchModel,
        opponent: TorchModel,
        config: SelfPlayConfig,
        seed: int,
    ) -> None:
        game_count, length = env.game_count, config.rollout_length
        self.mirror_game_count = game_count - round(game_count * config.opponent_fraction)
        self.learner_view_count = split = game_count + self.mirror_game_count
        players = [(learner, slice(0, split)), (opponent, slice(split, 2 * game_count))]
        self.sampler = ActionSampler(env, players, seed)
        self.buffer: Tensors = {
            name: tensor[:split].expand(length, split, *tensor.shape[1:]).clone()
            for name, tensor in self.sampler.get_tensors().items()
        }
        self.values = np.zeros((length + 1, game_count, 2), np.float32)
        self.rewards = np.zeros((length, game_count, 2), np.float32)
        self.terminated = np.zeros((length, game_count), bool)
        self.truncated = np.zeros((length, game_count), bool)

        is_full_game = np.arange(game_count) < game_count * config.full_game_fraction
        self._thresholds = np.where(is_full_game, np.inf, config.adjudication_threshold)
        # One early reset of each game makes every rollout cover all phases of the game.
        rng = np.random.default_rng(seed)
        self._steps_to_reset = rng.integers(config.stagger_turns + 1, size=game_count)

    def start_step(self, step: int) -> None:
        """The step after the last only estimates the values from which the returns bootstrap."""
        self.sampler.start(partial(self._store, step) if step < len(self.rewards) else None)

    def finish_step(self, step: int) -> None:
        actions, team_values = self.sampler.wait()
        values, mirror = self.values[step], slice(self.mirror_game_count)
        values[:] = team_values[0]
        values[mirror] = (team_values[0, mirror] - team_values[1, mirror]) / 2
        if step == len(self.rewards):
            return
        self._steps_to_reset -= 1
        truncate = (abs(values[:, 1]) > self._thresholds) | (self._steps_to_reset == 0)
        _, rewards, terminated, truncated, info = self.sampler.env.step(actions, truncate)
        self.rewards[step, :, 0], self.rewards[step, :, 1] = rewards[0], info["result"][0]
        self.terminated[step], self.truncated[step] = terminated, truncated
        self.start_step(step + 1)

    def expand_to_views(self, array: NDArray[np.float32], sign: int = -1) -> torch.Tensor:
        """From [step, game] to the buffer's [step, view]. Team 1 gets `sign` times team 0's."""
        views = np.concatenate([array, sign * array[:, : self.mirror_game_count]], axis=1)
        return torch.from_numpy(views).to(self.buffer["actions"].device)

    def _store(self, step: int) -> None:
        for name, tensor in self.sampler.get_tensors().items():
            self.buffer[name][step] = tensor[: self.learner_view_count]


def collect_rollout(collectors: Sequence[RolloutCollector]) -> int:
    """Interleaves the collectors, so that one steps while the others infer. Counts positions."""
    for collector in collectors:
        collector.start_step(0)
    for step in range(len(collectors[0].values)):
        for collector in collectors:
            collector.finish_step(step)
    return sum(collector.terminated.size for collector in collectors)
