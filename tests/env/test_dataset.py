import shutil

import numpy as np
import pytest

from lamplighter import read_replay
from lamplighter.env import ReplayDataset, actions_to_commands, encode_observation
from tests.core.symmetries import get_action_permutation, get_cell_permutation
from tests.replay.samples import get_fixture_path


@pytest.fixture(scope="module")
def replay():
    return read_replay(get_fixture_path("cli"))


def test_samples_are_the_replays_observations_and_commands(replay):
    dataset = ReplayDataset(replay)
    assert len(dataset) == 2 * len(replay.commands)
    states, move_count = list(replay.states()), 0
    for index, (observation, mask, action, result) in enumerate(dataset):
        game, team = states[index // 2], index % 2
        for name, array in encode_observation(game, team).items():
            assert np.array_equal(observation[name], array)
        assert mask[np.arange(len(action)), action].all()
        assert result == (1 if team == replay.result().winner else -1)
        moves = [line for line in actions_to_commands(game, team, action) if line[0] != "t"]
        assert set(moves) <= set(replay.commands[game.turn][team])
        move_count += len(moves)
    assert move_count > 50


@pytest.mark.parametrize("symmetry", range(8))
def test_a_symmetry_moves_features_actors_and_actions_together(replay, symmetry):
    dataset = ReplayDataset(replay, max_actors=16)
    indices = np.arange(len(dataset))
    original, transformed = dataset.get_batch(indices), dataset.get_batch(indices, symmetry)
    cells, actions = get_cell_permutation(symmetry, replay.size), get_action_permutation(symmetry)
    before, after = (
        sample.observation["spatial_features"].reshape(len(indices), len(cells), -1)
        for sample in (original, transformed)
    )
    is_actor = np.arange(16) < original.observation["actor_count"][:, None]
    assert np.array_equal(after[:, cells], before)
    assert np.array_equal(transformed.mask[..., actions], original.mask)
    assert np.array_equal(transformed.action, actions[original.action])
    assert np.array_equal(
        transformed.observation["actor_cells"][is_actor],
        cells[original.observation["actor_cells"][is_actor]],
    )


def test_it_reads_directories_and_filters_by_size(replay, tmp_path):
    shutil.copy(get_fixture_path("cli"), tmp_path / "1.json.xz")
    assert len(ReplayDataset([tmp_path, str(tmp_path / "1.json.xz")])) == 4 * len(replay.commands)
    assert len(ReplayDataset(tmp_path, size=32 if replay.size == 12 else 12)) == 0


def test_an_unfinished_game_has_no_result(replay):
    assert ReplayDataset(replay.until(3)).get_batch(range(6)).result.tolist() == [0] * 6
