import numpy as np
import pytest
import torch

from lamplighter.learn.advantages import compute_advantages, sample_by_priority


def test_gae_matches_a_worked_example():
    rewards, values = np.float32([1, 2, 4, 3, 0, 1]), np.float32([8, 4, 2, 6, 10, 20, 40])
    terminated, truncated = np.arange(6) == 2, np.arange(6) == 4
    # The TD errors are 1 + 2 - 8, 2 + 1 - 4, 4 - 2, 3 + 5 - 6, none, and 1 + 20 - 20.
    expected = [-5 + (-1 + 2 / 4) / 4, -1 + 2 / 4, 2, 2, 0, 1]
    assert compute_advantages(rewards, values, terminated, truncated, 0.5, 0.5).tolist() == expected


def test_priority_sampling_prefers_high_priorities_and_keeps_sums_unbiased():
    generator = torch.Generator().manual_seed(0)
    priorities = torch.tensor([1000.0, 8, 4, 2, 1, 1, 1, 0])
    counts, totals = torch.zeros(2, len(priorities))
    for _ in range(4000):
        indices, weights = sample_by_priority(priorities, 4, generator)
        counts[indices] += 1
        totals[indices] += weights
    assert counts[0] == 4000 > counts[2] > counts[3] > counts[4] > counts[7] == 0
    assert (totals / 4000).tolist() == pytest.approx([1] * 7 + [0], abs=0.12)


def test_sampling_everything_gives_unit_weights():
    indices, weights = sample_by_priority(torch.tensor([3.0, 0, 1]), 3, torch.Generator())
    assert weights[indices.argsort()].tolist() == [1, 0, 1]
