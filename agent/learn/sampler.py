"""Samples the actions of one environment's games asynchronously, on the device."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch.utils.dlpack import from_dlpack

from ..env import ACTION_COUNT, VectorEnv
from .device import DEVICE, Stream, allocate_pinned
from .model import Tensors, TorchModel


class ActionSampler:
    """A view is one team of one game. Views are the environment's [team, game], flattened.

    Each of `players` is a model and the views that it plays. While one sampler's stream infers,
    the CPU is free to step another's environment. The constructor resets `env`.
    """

    def __init__(
        self,
        env: VectorEnv,
        players: Sequence[tuple[TorchModel, slice]],
        seed: int,
        temperature: float = 1.0,
    ) -> None:
        self.env, self.stream = env, Stream()
        self._players = [(model, views) for model, views in players if views.start < views.stop]
        self._temperature = temperature
        self._generator = torch.Generator(DEVICE).manual_seed(seed)
        view_count, rows = 2 * env.game_count, (2 * env.game_count, env.max_actors)
        self._host_observations = {
            name: from_dlpack(array).flatten(0, 1) for name, array in env.reset()[0].items()
        }
        self._observations = {name: x.to(DEVICE) for name, x in self._host_observations.items()}
        self._noise = torch.ones(*rows, ACTION_COUNT, device=DEVICE)
        self._actions = torch.zeros(rows, dtype=torch.uint8, device=DEVICE)
        self._log_probs = torch.zeros(rows, device=DEVICE)
        self._values = torch.zeros(view_count, 2, device=DEVICE)
        self._host_actions = allocate_pinned(env.action_shape, "uint8")
        self._host_values = allocate_pinned((2, env.game_count, 2), "float32")
        self._replay_inference = self.stream.capture(self._infer)

    def get_tensors(self) -> Tensors:
        """The latest observations, actions and log-probabilities, by view, on the device."""
        return self._observations | {"actions": self._actions, "log_probs": self._log_probs}

    def start(self, callback: Callable[[], None] | None = None) -> None:
        """Starts on the current observations. `callback` then runs on the same stream."""

        def run() -> None:
            for name, observation in self._observations.items():
                observation.copy_(self._host_observations[name], non_blocking=True)
            self._noise.exponential_(generator=self._generator)
            self._replay_inference()
            for host, tensor in (
                (self._host_actions, self._actions),
                (self._host_values, self._values),
            ):
                torch.from_numpy(host).view_as(tensor).copy_(tensor, non_blocking=True)
            if callback:
                callback()

        self.stream.launch(run)

    def wait(self) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
        """Returns the actions, and the values by [team, game, (value, expected result)]."""
        self.stream.synchronize()
        return self._host_actions, self._host_values

    def _infer(self) -> None:
        for model, views in self._players:
            output = model.predict({name: x[views] for name, x in self._observations.items()})
            gumbel_noise = -self._noise[views].clamp(min=1e-20).log()
            actions = output.log_probs.add(gumbel_noise, alpha=self._temperature).argmax(-1)
            self._actions[views] = actions
            self._log_probs[views] = output.get_log_probs(actions)
            self._values[views, 0] = output.values[:, 0]
            self._values[views, 1] = (output.values[:, 1] / 2).tanh()
