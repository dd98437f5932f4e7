import numpy as np
import pytest
import torch

from lamplighter import read_replay
from lamplighter.env import ReplayDataset
from lamplighter.learn.demonstrations import Demonstrations
from lamplighter.learn.model import TorchModel
from lamplighter.policy.nn.weights import decode_weights
from lamplighter.policy.strategy import load_strategy
from tests.learn.samples import make_config
from tests.replay.samples import get_fixture_path


def test_native_prediction_matches_the_forward_pass():
    model = TorchModel(decode_weights(load_strategy("lamplighter").weights), torch.float32)
    observations = ReplayDataset(get_fixture_path("cli")).get_batch(range(0, 150, 7)).observation
    tensors = {name: torch.from_numpy(array) for name, array in observations.items()}
    actual, expected = model.predict(tensors), model.forward(tensors)
    assert torch.allclose(actual.log_probs.exp(), expected.log_probs.exp(), atol=0.05)
    assert torch.allclose(actual.values, expected.values, atol=0.1)


def test_demonstrations_imitate_only_selected_teams_and_value_both():
    replay = read_replay(get_fixture_path("cli"))
    demonstrations = Demonstrations(replay.size, make_config())
    for turn_fraction in 1, 0.5:
        demonstrations.add_replay(replay, turn_fraction, [False, True], [True, False])
    assert len(demonstrations) == 75 + 38
    batch = demonstrations.get_batch(np.arange(75))
    assert batch["actor_count"].reshape(-1, 2).any(0).tolist() == [False, True]
    assert batch["global_features"][:, -1].tolist() == [255, 0] * 75
    assert batch["results"].tolist() == [1, -1] * 75
    tiles = replay.result().tiles
    final_reward = 0.5 + (tiles[0] - tiles[1]) / (sum(tiles) + 4)
    assert batch["returns"][-2:] == pytest.approx([final_reward, -final_reward])
    assert batch["returns"][0] == pytest.approx(final_reward * 0.997**74, abs=0.1)
