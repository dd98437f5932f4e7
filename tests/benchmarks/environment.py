"""VectorEnv's speed beside its peers', in turns a second with both teams' observations.

python -m tests.benchmarks.environment [LUX_PYTHON_ENV_GYM]

LUX_PYTHON_ENV_GYM is a checkout of glmcdona/LuxPythonEnvGym; its dependencies must be importable.
Every environment plays random actions, and its time includes choosing them and resetting games.
kaggle-environments replays VectorEnv's games instead, and its resets are not timed.
"""

import contextlib
import io
import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import gymnasium

from lamplighter.env import VectorEnv
from tests.benchmarks.engine import time_kaggle

GAME_COUNT = 1024
ROUND_COUNT = 3
SECONDS = 1.5  # per environment and round


def measure_rate(play_turns):
    start, turn_count = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < SECONDS:
        turn_count += play_turns()
    return turn_count / elapsed


def create_vector_env(size, game_count=GAME_COUNT, thread_count=1):
    env = VectorEnv(game_count, size, seed=1, thread_count=thread_count)
    env.reset()

    def play_turns():
        env.step(env.sample_legal_actions())
        return game_count

    for _ in range(120):  # until the games' phases differ
        play_turns()
    return lambda: measure_rate(play_turns)


def create_gymnasium_env(size):
    env = gymnasium.make("lamplighter/Lux-v0", size=size, opponent="idle")
    env.reset(seed=1)
    actions = env.action_space.sample()

    def play_turns():
        if env.step(actions)[2]:
            env.reset()
        return 1

    return lambda: measure_rate(play_turns)


def create_kaggle_env(size):
    env = VectorEnv(4, size, seed=1)
    env.reset()
    for _ in range(360):
        env.step(env.sample_legal_actions())
    replays = [env.get_replay(index, previous=True) for index in range(env.game_count)]
    turn_count = sum(len(replay.commands) for replay in replays)
    return lambda: turn_count / time_kaggle(replays)


def create_lux_python_env_gym(size):
    from examples.agent_policy import AgentPolicy
    from luxai2021.env.lux_env import LuxEnvironment
    from luxai2021.game.constants import LuxMatchConfigs_Default

    def sample_action():
        return random.randrange(learner.action_space.n)

    learner = AgentPolicy("train")
    model = SimpleNamespace(predict=lambda *_, **__: (sample_action(), None))
    config = LuxMatchConfigs_Default | {"width": size, "height": size}
    env = LuxEnvironment(config, learner, AgentPolicy("inference", model))

    def play_turns():
        with contextlib.redirect_stdout(io.StringIO()):
            env.reset()
            while not env.step(sample_action())[2]:
                pass
        return env.game.state["turn"]

    return lambda: measure_rate(play_turns)


def main(peer_directory=None):
    for size in 12, 32:
        timers = {
            "VectorEnv": create_vector_env(size),
            "VectorEnv, 2 threads": create_vector_env(size, thread_count=2),
            "VectorEnv, 16 games": create_vector_env(size, game_count=16),
            "Lux-v0 against idle": create_gymnasium_env(size),
            "kaggle-environments": create_kaggle_env(size),
        }
        if peer_directory:
            sys.path.insert(0, peer_directory)
            timers["LuxPythonEnvGym"] = create_lux_python_env_gym(size)
        rounds = [{name: timer() for name, timer in timers.items()} for _ in range(ROUND_COUNT)]
        rates = {name: max(rates[name] for rates in rounds) for name in timers}
        for name, rate in rates.items():
            ratio = rates["VectorEnv"] / rate
            print(f"{size}×{size} {name:22} {rate:9,.0f} turns/s   VectorEnv is {ratio:.3g}×")


if __name__ == "__main__":
    arguments = [str(Path(argument).resolve()) for argument in sys.argv[1:]]
    with TemporaryDirectory() as directory, contextlib.chdir(directory):  # a peer writes a log
        main(*arguments)
