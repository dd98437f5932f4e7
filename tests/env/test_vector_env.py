import tracemalloc

import numpy as np
import pytest

from lamplighter import Game, read_replay, write_replay
from lamplighter.core import constants as c
from lamplighter.core.observations import encode_observation_batch
from lamplighter.env import VectorEnv, actions_to_commands, encode_observation
from lamplighter.replay.verify import find_mismatch
from tests.core.symmetries import get_action_permutation

WAIT = c.UNIT_ACTIONS + c.TILE_WAIT
SPAWN_WORKER = c.UNIT_ACTIONS + c.TILE_WORKER


def choose_building_actions(env, observations):
    """Random, but it builds and spawns when it can, so that the games become crowded."""
    actions = env.sample_legal_actions()
    actions[observations["action_mask"][..., c.BUILD]] = c.BUILD
    return actions


def run_turns(env, turn_count):
    observations, _ = env.reset()
    for _ in range(turn_count):
        observations, *outputs = env.step(choose_building_actions(env, observations))
        yield observations, *outputs


def get_idle_actions(observations):
    return observations["action_mask"].argmax(-1)


def assert_equal_arrays(actual, expected):
    assert actual.keys() == expected.keys()
    for name in expected:
        assert np.array_equal(actual[name], expected[name]), name


@pytest.mark.parametrize("size", [12, 32])
def test_steps_match_the_engine_and_the_public_conversions(size):
    env = VectorEnv(4, size, seed=1)
    observations, info = env.reset()
    games = [env.get_game(index) for index in range(4)]
    ended_count = 0
    for _ in range(200):
        for index, game in enumerate(games):
            assert info["turn"][index] == game.turn
            for team in 0, 1:
                actual = {name: array[team, index] for name, array in observations.items()}
                assert_equal_arrays(actual, encode_observation(game, team))
        actions = choose_building_actions(env, observations)
        observations, rewards, terminated, truncated, info = env.step(actions)
        for index, game in enumerate(games):
            game.step(*(actions_to_commands(game, team, actions[team, index]) for team in (0, 1)))
            assert not game.dropped
            assert terminated[index] == game.over
            assert rewards[:, index].tolist() == {0: [1, -1], 1: [-1, 1], None: [0, 0]}[game.winner]
            if game.over:
                ended_count += 1
                games[index] = Game(env.get_game(index).seed, size)
        assert not truncated.any()
        assert not info["illegal_action_count"].any()
    assert ended_count


def test_outputs_that_bypass_the_cache_equal_those_that_do_not():
    small, large = (
        VectorEnv(game_count, 32, thread_count=2, random_symmetry=True).reset()[0]
        for game_count in (40, 80)
    )
    assert small["spatial_features"].nbytes < 4 << 20 < large["spatial_features"].nbytes
    assert_equal_arrays({name: array[:, :40] for name, array in large.items()}, small)


def test_results_depend_on_the_seed_and_not_on_the_thread_count():
    def play(seed, thread_count):
        with VectorEnv(100, seed=seed, thread_count=thread_count) as env:
            *_, (observations, *_) = run_turns(env, 60)
        return observations

    expected = play(5, 1)
    assert_equal_arrays(play(5, 3), expected)
    assert not np.array_equal(play(6, 1)["spatial_features"], expected["spatial_features"])
    assert_equal_arrays(VectorEnv(3, seed=1).reset(seed=2)[0], VectorEnv(3, seed=2).reset()[0])


@pytest.mark.parametrize(
    "options", [{}, {"random_symmetry": True, "prune_actions": True, "max_actors": 3}]
)
def test_every_game_is_a_replay_that_verifies(options, tmp_path):
    env = VectorEnv(48, seed=2, **options)
    results = {}
    for _, rewards, terminated, _, _ in run_turns(env, 150):
        results |= {index: rewards[0, index] for index in np.flatnonzero(terminated)}
    assert results
    verbs = set()
    for index in range(env.game_count):
        replay = env.get_replay(index)
        assert replay.last_state().observation() == env.get_game(index).observation()
        verbs |= {line.split()[0] for turn in replay.commands for line in turn[0] + turn[1]}
    assert verbs - {"p"} == {"m", "bcity", "t", "r", "bw", *([] if options else ["bc"])}
    assert "p" in verbs or options
    for index, result in list(results.items())[:5]:
        write_replay(env.get_replay(index, previous=True), tmp_path / "game.json")
        replay = read_replay(tmp_path / "game.json")
        assert find_mismatch(replay) is None
        assert replay.result().finished
        assert replay.result().winner == {1: 0, -1: 1, 0: None}[result]


def test_a_symmetry_transforms_observations_and_actions_alike():
    env = VectorEnv(64, seed=3, random_symmetry=True)
    *_, (observations, *_) = run_turns(env, 25)
    games = [env.get_game(index) for index in range(env.game_count)]
    actions = env.sample_legal_actions()
    symmetries = set()
    for index, game in enumerate(games):
        (symmetry,) = (
            symmetry
            for symmetry in range(8)
            if all(
                np.array_equal(array, observations[name][:, index])
                for name, array in encode_observation_batch(
                    [game, game], [0, 1], symmetry=symmetry
                ).items()
            )
        )
        symmetries.add(symmetry)
        original = np.argsort(get_action_permutation(symmetry))[actions[:, index]]
        game.step(*(actions_to_commands(game, team, original[team]) for team in (0, 1)))
    env.step(actions)
    assert len(symmetries) == 8
    for index, game in enumerate(games):
        assert game.observation() == env.get_game(index).observation()


@pytest.mark.parametrize(
    ("dtype", "action"),
    [("i8", -1), ("i8", 257), ("i1", 15), ("u2", c.BUILD), (">i4", 1 << 24), ("u8", WAIT)],
)
def test_an_illegal_action_is_dropped_and_counted(dtype, action):
    env = VectorEnv(2)
    actions = np.asfortranarray(get_idle_actions(env.reset()[0]).astype(dtype))
    actions[1, 0, 0] = actions[0, 1, -1] = action  # a worker, and a padding row
    assert actions_to_commands(env.get_game(0), 1, actions[1, 0]) == []
    assert env.step(actions)[4]["illegal_action_count"].tolist() == [[0, 0], [1, 0]]
    assert env.get_replay(0).commands == [([], [])]


def test_spawns_beyond_the_unit_cap_are_dropped():
    lines = ["c 0 c_1 0 46", "ct 0 c_1 0 0 0", "ct 0 c_1 1 0 0", "u 0 0 u_1 0 0 2 0 0 0"]
    game = Game.from_observation(lines, 12, 0)
    assert encode_observation(game, 0)["actor_count"] == 2
    assert actions_to_commands(game, 0, [SPAWN_WORKER, SPAWN_WORKER]) == ["bw 0 0"]


def test_truncation_replaces_a_game_without_playing_or_rewarding_it():
    env = VectorEnv(2, reward_function=lambda transition: transition.current.tile_count)
    env.reset()
    env.step(env.sample_legal_actions())
    _, rewards, terminated, truncated, info = env.step(env.sample_legal_actions(), [True, False])
    assert rewards.tolist() == [[0, 1], [0, 1]]
    assert (terminated.tolist(), truncated.tolist()) == ([False, False], [True, False])
    assert info["turn"].tolist() == [0, 2]
    assert len(env.get_replay(0, previous=True).commands) == 1
    assert not env.step(env.sample_legal_actions())[3].any()


def test_a_reward_function_sees_the_final_state_and_not_the_next_game():
    env = VectorEnv(32, reward_function=lambda t: t.current.research - t.previous.research)
    totals, ended_count = np.zeros((2, 32)), 0
    for _, rewards, terminated, _, _ in run_turns(env, 90):
        totals += rewards
        for index in np.flatnonzero(terminated):
            final_state = env.get_replay(index, previous=True).last_state()
            assert tuple(totals[:, index]) == final_state.research
            totals[:, index], ended_count = 0, ended_count + 1
    assert ended_count


def test_stepping_allocates_no_arrays():
    env = VectorEnv(512)
    env.reset()
    tracemalloc.start()
    for _ in range(20):
        env.step(env.sample_legal_actions())
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 4096  # one float for each team and game


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 13}, "12, 16, 24 or 32, not 13"),
        ({"game_count": 0}, r"game_count must be between 1 and \d+, not 0"),
        ({"game_count": 10**12}, "game_count must be between"),
        ({"thread_count": -1}, "thread_count must be between"),
        ({"max_actors": 0}, "max_actors must be between 1 and 2048, not 0"),
        ({"allocate": lambda shape, dtype: np.empty(1, dtype)}, r"shape \(2, 1, 12, 12, 40\)"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        VectorEnv(**{"game_count": 1} | options)


def test_bad_calls_are_named_and_change_nothing():
    env = VectorEnv(3)
    with pytest.raises(RuntimeError, match="reset"):
        env.sample_legal_actions()
    observations, _ = env.reset()
    actions = env.sample_legal_actions()
    with pytest.raises(ValueError, match=r"shape \(2, 3, 144\), not \(3, 144\)"):
        env.step(actions[0])
    with pytest.raises(TypeError, match="dtype integer, not float64"):
        env.step(actions * 1.0)
    with pytest.raises(ValueError, match=r"truncate must have the shape \(3,\), not \(\)"):
        env.step(actions, True)
    with pytest.raises(IndexError, match="between 0 and 2, not 3"):
        env.get_replay(3)
    with pytest.raises(ValueError, match="no game has ended"):
        env.get_replay(0, previous=True)
    with pytest.raises(ValueError, match="read-only"):
        observations["actor_count"][:] = 0
    assert env.get_game(0).turn == 0

    env = VectorEnv(3, reward_function=lambda transition: transition.terminated)
    env.reset()
    with pytest.raises(ValueError, match=r"return the shape \(2, 3\), by .*, not \(3,\)"):
        env.step(actions)
