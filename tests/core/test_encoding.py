import hashlib

import numpy as np
import pytest

from lamplighter import Game, read_replay
from lamplighter.core.observations import encode_observation, encode_observation_batch
from lamplighter.core.views import encode_views
from tests.replay.samples import get_fixture_path


@pytest.fixture
def games():
    return [game for game in read_replay(get_fixture_path("cli")).states() if not game.over]


def test_features_match_version_1_weights(games):
    first, second = (encode_observation_batch(games, [team] * len(games)) for team in (0, 1))
    arrays = first["spatial_features"], first["global_features"], second["global_features"]
    assert hashlib.sha256(b"".join(arrays)).hexdigest()[:16] == "d088132bb4df9642"


def test_play_and_training_see_the_same_features(games):
    views = encode_views((game, 1, 3) for game in games)
    observations = encode_observation_batch(games, [1] * len(games), symmetry=3)
    assert np.array_equal(views.spatial_features, observations["spatial_features"])
    assert np.array_equal(views.global_features, observations["global_features"])


def test_features_are_symmetric_on_a_mirrored_map():
    first, second = (encode_observation(Game(3, 16), team) for team in (0, 1))
    features, mirrored = first["spatial_features"], second["spatial_features"]
    assert np.array_equal(features, mirrored[::-1]) or np.array_equal(features, mirrored[:, ::-1])
    assert np.array_equal(first["global_features"], second["global_features"])


def test_a_batch_rejects_mixed_sizes():
    with pytest.raises(ValueError, match="one size"):
        encode_observation_batch([Game(1, 12), Game(1, 16)], [0, 0])
