"""Generalized advantage estimation, and the choice of the samples to train on."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor


def compute_advantages(
    rewards: NDArray[np.float32],
    values: NDArray[np.float32],
    terminated: NDArray[np.bool_],
    truncated: NDArray[np.bool_],
    discount: float,
    gae_lambda: float,
) -> NDArray[np.float32]:
    """GAE by [step, ...]. `values` has one more step than the other arrays.

    A truncated step was not played: its advantage is 0, and earlier steps bootstrap from its value.
    """
    discounts = np.float32(discount) * ~terminated
    advantages = rewards + discounts * values[1:] - values[:-1]
    next_advantage = np.zeros_like(values[0])
    for step in reversed(range(len(rewards))):
        advantages[step] += gae_lambda * discounts[step] * next_advantage
        advantages[step] *= ~truncated[step]
        next_advantage = advantages[step]
    return np.asarray(advantages)


def sample_by_priority(
    priorities: Tensor, count: int, generator: torch.Generator
) -> tuple[Tensor, Tensor]:
    """Returns `count` shuffled indices, and importance weights that keep sums unbiased.

    This is priority sampling (Duffield, Lund and Thorup, 2007). Priority 0 gets weight 0.
    """
    device = priorities.device
    keys = priorities / (1 - torch.rand(len(priorities), generator=generator, device=device))
    top_keys, order = torch.cat([keys, keys.new_full((1,), -1)]).topk(count + 1)
    indices = order[torch.randperm(count, generator=generator, device=device)]
    weights = (top_keys[-1] / priorities[indices]).clamp(min=1)
    return indices, torch.where(priorities[indices] > 0, weights, 0)
