import numpy as np
import pytest

from lamplighter.env import Statistics, Transition, compute_share_reward


def test_the_share_reward_matches_a_worked_example():
    tiles, units = np.int32([[3, 3, 2], [3, 1, 4]]), np.int32([[2, 8, 9], [1, 0, 0]])
    statistics = Statistics(tiles, units, 0 * tiles, 0 * tiles)
    results = np.float32([[1, 0, -1], [-1, 0, 1]])
    transition = Transition(statistics, statistics, results, np.array([True, False, True]))
    expected = np.array([0 + 0.5, 0.1 * 4 / 10, -2 / 10 - 0.5])
    assert compute_share_reward(transition, 0.9) == pytest.approx(np.stack([expected, -expected]))
