"""A submission's slowest turns on both official hosts, on 32×32 with every core busy.

python -m tests.benchmarks.hosts [--games N] [--spinners N]
"""

import os
import subprocess
import sys
import tarfile
from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from kaggle_environments import make

from tests.arena.bots import LAMPLIGHTER, OFFICIAL_COMMAND

SEED = 300_000

# The official CLI reports no turn times, so this proxy measures them.
PROXY_SCRIPT = """\
import subprocess, sys, time

start = time.monotonic()
bot = subprocess.Popen([sys.executable, "main.py"], stdin=-1, stdout=-1, text=True)
for line in sys.stdin:
    start = start or time.monotonic()
    print(line, end="", file=bot.stdin, flush=True)
    if line.strip() == "D_DONE":
        answer = bot.stdout.readline() + bot.stdout.readline()
        with open("seconds", "a") as log:
            print(time.monotonic() - start, file=log)
        print(answer, end="", flush=True)
        start = None
"""


def extract_submission(bot, directory):
    archive = directory / f"{bot}.tar.gz"
    subprocess.run([*LAMPLIGHTER, "bundle", bot, "--out", archive], check=True, capture_output=True)
    with tarfile.open(archive) as files:
        files.extractall(directory / bot, filter="data")
    return directory / bot / "main.py"


def time_official_cli(bot, opponent, seed):
    proxy, log = bot.with_name("relay.py"), bot.with_name("seconds")
    proxy.write_text(PROXY_SCRIPT)
    log.unlink(missing_ok=True)
    options = ["--seed", seed, "--width", 32, "--height", 32, "--python", sys.executable]
    command = [str(argument) for argument in (OFFICIAL_COMMAND, proxy, opponent, *options)]
    subprocess.run(command, cwd=bot.parent.parent, check=True, capture_output=True)
    return [float(line) for line in log.read_text().split()]


def time_kaggle_environments(bot, opponent, seed):
    env = make("lux_ai_2021", {"seed": seed, "width": 32, "height": 32, "loglevel": 0})
    env.run([str(bot), str(opponent)])
    return [step[0]["duration"] for step in env.logs if step]


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2, help="on each host")
    parser.add_argument("--spinners", type=int, default=os.cpu_count(), help="busy processes")
    options = parser.parse_args()
    with TemporaryDirectory() as directory, ExitStack() as stack:
        bots = [extract_submission(name, Path(directory)) for name in ("lamplighter", "planner")]
        for _ in range(options.spinners):
            stack.callback(subprocess.Popen([sys.executable, "-c", "while True: pass"]).kill)
        print(
            "| host | turns | first, s | slowest, s | over 3 s |\n| --- | --- | --- | --- | --- |"
        )
        for name, host in (
            ("`lux-ai-2021`", time_official_cli),
            ("kaggle-environments", time_kaggle_environments),
        ):
            for seed in range(SEED, SEED + options.games):
                times = host(*bots, seed)
                columns = f"{times[0]:.2f} | {max(times):.2f} | {sum(time > 3 for time in times)}"
                print(f"| {name} | {len(times)} | {columns} |", flush=True)
