import json
import threading
from functools import partial

import pytest

from lamplighter import Arena, InputError, play, read_replay
from tests.arena.bots import write_bot

turn_count = 0


def count_turns(observation):
    global turn_count
    assert observation.step == turn_count
    turn_count += 1
    print("counted", turn_count)


def crash_on_turn_5(observation, configuration):
    return {}["u_9"] if observation.step == 5 else []


def test_a_callable_receives_what_a_kaggle_file_receives(tmp_path):
    calls = []

    def agent(observation, configuration):
        calls.append([observation, configuration])
        return [f"m u_{observation.player + 1} {'nsew'[observation.step % 4]}"]

    write_bot(
        tmp_path,
        """
        del configuration["__raw_path__"]
        if observation.step < 2: print(__import__("json").dumps([observation, configuration]))
        return [f"m u_{observation.player + 1} {'nsew'[observation.step % 4]}"]
        """,
    )
    replay = play("idle", agent, seed=7, size=12)
    expected = play("idle", f"kaggle:{tmp_path}/agent.py", seed=7, size=12)
    assert (replay.teams[1], replay.commands) == ("agent", expected.commands)
    assert calls[:2] == [json.loads(expected.logs[turn][1]) for turn in (0, 1)]


def test_an_exception_is_raised_with_its_traceback_and_its_game():
    with pytest.raises(KeyError, match="team 0 on turn 5, with seed=7 and size=12") as raised:
        play(crash_on_turn_5, "idle", seed=7, size=12)
    assert raised.traceback[-1].name == "crash_on_turn_5"
    with pytest.raises(TypeError, match="a list of strings, not 'm u_1 n'"):
        play(lambda observation: "m u_1 n", "idle")
    with pytest.raises(InputError, match="a string, a path or a callable, not 7"):
        play(7, "idle")


def test_the_arena_plays_a_new_copy_in_each_game_and_logs_its_prints(tmp_path):
    with Arena(1, out=tmp_path, keep="all") as arena:
        match = arena.match(count_turns, count_turns, 4, size=12)
        assert (match.bot, match.draws) == ("count_turns", 4)
        replay = read_replay(tmp_path / match.results[0].replay_path)
        assert replay.logs[2] == ("counted 3\n", "counted 3\n")

        with pytest.raises(KeyError) as raised:
            arena.match(partial(crash_on_turn_5), lambda observation: [], 2, size=12)
        assert 'return {}["u_9"]' in str(raised.value.__cause__)

        lock = threading.Lock()
        with pytest.raises(InputError, match="cannot be sent to the workers"):
            arena.match(lambda observation: [str(lock)], "idle", 2)
