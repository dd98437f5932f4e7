import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from lamplighter import InputError, play
from lamplighter.env import commands_to_actions, encode_observation
from lamplighter.policy.roster import make_bot
from lamplighter.policy.strategy import load_strategy
from lamplighter.replay.verify import find_mismatch
from tests.arena.bots import write_bot


def make_env(**options):
    return gymnasium.make("lamplighter/Lux-v0", **options)


def test_it_passes_check_env():
    with make_env(size=12, opponent="planner", render_mode="rgb_array") as env:
        check_env(env.unwrapped)
        env.reset(seed=0)
        image = env.render()
    assert image.shape[2] == 3
    assert len(np.unique(image)) > 20


@pytest.mark.parametrize("team", [0, 1])
def test_a_bot_that_plays_through_it_gets_the_same_game_as_play(team):
    bot = make_bot(load_strategy("baseline"), team, 0)
    expected = play(*("baseline", "idle")[:: 1 - 2 * team], seed=7, size=12)
    with make_env(opponent="idle", team=team) as env:
        observation, info = env.reset(options={"map_seed": 7})
        terminated = False
        while not terminated:
            game = env.unwrapped.get_game()
            for name, array in encode_observation(game, team).items():
                assert np.array_equal(observation[name], array)
            actions = commands_to_actions(game, team, bot.act(game))
            padded = np.pad(actions, (0, env.action_space.shape[0] - len(actions)))
            observation, reward, terminated, _, info = env.step(padded)
            assert info["illegal_action_count"] == 0
        replay = env.unwrapped.get_replay()
        with pytest.raises(RuntimeError, match="call reset"):
            env.step(padded)
    assert replay.fingerprints == expected.fingerprints
    assert find_mismatch(replay) is None
    assert replay.teams[team] == "agent"
    assert reward == info["result"] == (1 if expected.result().winner == team else -1)


def test_illegal_actions_are_counted_and_bad_arrays_are_named():
    with make_env(opponent="idle", max_actors=4) as env:
        env.reset(seed=0)
        assert env.step(np.array([5, 0, 9, 9]))[4]["illegal_action_count"] == 2
        with pytest.raises(ValueError, match=r"shape \(4,\), not \(3,\)"):
            env.step(np.zeros(3, int))


def test_an_external_opponents_crash_is_a_win(tmp_path):
    write_bot(tmp_path, "assert observation.step < 2; return []")
    with make_env(opponent=str(tmp_path)) as env:
        env.reset(seed=0)
        steps = [env.step(env.action_space.sample())[1:3] for _ in range(3)]
    assert steps == [(0, False), (0, False), (1, True)]


def test_an_unknown_opponent_is_named():
    with pytest.raises(InputError, match="did you mean planner"):
        make_env(opponent="planer")
