"""A submission against Kaggle's `runTimeout`, at half speed and against a slow opponent.

python -m tests.benchmarks.episode_time [--size N] [--cpu N] [--submission main.py]

Takes up to 20 minutes. A busy process shares the submission's core, except during the opponent's
turns. The opponent has the same search budget, which keeps the game even and the search active.
"""

import os
import signal
import subprocess
import sys
import time
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from kaggle_environments import make
from kaggle_environments.errors import DeadlineExceeded

from lamplighter.cli.bundle import KAGGLE_SEARCH_BUDGET
from lamplighter.hosts.kaggle import Agent
from tests.benchmarks.hosts import SEED, extract_submission

OPPONENT_SECONDS = 2.5


def create_opponent(directory, busy_process):
    strategy = directory / "opponent.toml"
    strategy.write_text(f"lookahead.think = {KAGGLE_SEARCH_BUDGET}")
    agent = Agent(strategy)

    def act(observation, configuration):
        deadline = time.monotonic() + OPPONENT_SECONDS
        busy_process.send_signal(signal.SIGSTOP)
        commands = agent(observation)
        time.sleep(max(deadline - time.monotonic(), 0))
        busy_process.send_signal(signal.SIGCONT)
        return commands

    return act


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=32)
    parser.add_argument("--cpu", type=int, default=0)
    parser.add_argument("--submission", help="an unpacked main.py; default: a new bundle")
    options = parser.parse_args()
    with TemporaryDirectory() as directory:
        submission = options.submission or extract_submission("lamplighter", Path(directory))
        os.sched_setaffinity(0, {options.cpu})
        env = make("lux_ai_2021", {"seed": SEED, "width": options.size, "height": options.size})
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy_process:
            start = time.monotonic()
            try:
                env.run([str(submission), create_opponent(Path(directory), busy_process)])
            except DeadlineExceeded as error:
                print(error)
            finally:
                busy_process.kill()
        durations = [step[0]["duration"] for step in env.logs if step]
        print(
            f"{len(durations)} turns in {time.monotonic() - start:.0f} s of "
            f"{env.configuration.runTimeout}; the submission took {sum(durations):.0f} s, "
            f"at most {max(durations):.2f} s a turn; {[seat.status for seat in env.state]}"
        )
