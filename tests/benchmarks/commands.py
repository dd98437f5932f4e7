"""Whole commands, start-up included, and the agent's turn.

python -m tests.benchmarks.commands
"""

import subprocess
import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

from lamplighter import Game
from lamplighter.hosts.threads import limit_thread_count
from lamplighter.policy.roster import make_bot
from lamplighter.policy.strategy import load_strategy
from tests.arena.bots import LAMPLIGHTER

SEED = 300_000
MAIN = Path(__file__).parents[2] / "main.py"


def time_command(command, **options):
    start = perf_counter()
    subprocess.run(command, check=True, capture_output=True, text=True, **options)
    return perf_counter() - start


def time_commands(size, directory):
    game = Game(SEED, size)
    first_turn = f"0\n{size} {size}\n{game.observation_text()}"
    yield "`main.py`, to its first answer", time_command([sys.executable, MAIN], input=first_turn)
    for name, arguments in {
        "`--help`": "--help",
        "`play`": f"play --seed {SEED} --size {size} --out game.json",
        "`match`, 20 games": f"match planner baseline --games 20 --seed {SEED} --size {size}",
        "`tournament`, 24 games": f"tournament planner baseline idle --games 8 --size {size}",
        "`verify`": "verify game.json",
        "`inspect`": "inspect game.json",
        "`convert`": "convert game.json --to kaggle --out episode.json",
        "`view`": "view game.json --out page.html",
        "`bundle`": "bundle",
    }.items():
        yield name, time_command([*LAMPLIGHTER, *arguments.split()], cwd=directory)


def time_turns(size, search_budget):
    """The mean and the 99th percentile in milliseconds, over one game of self-play."""
    times, strategy = [], load_strategy("lamplighter").changed({"lookahead.think": search_budget})
    game = Game(SEED + 1, size)
    bots = [make_bot(strategy, team, team) for team in (0, 1)]
    while not game.over:
        commands = []
        for bot in bots:
            start = perf_counter()
            commands.append(bot.act(game))
            times.append(1000 * (perf_counter() - start))
        game.step(*commands)
    return np.mean(times), np.percentile(times, 99)


def main():
    with TemporaryDirectory() as directory:
        small, large = (dict(time_commands(size, directory)) for size in (12, 32))
    print("| seconds | 12×12 | 32×32 |\n| --- | --- | --- |")
    for name in small:
        print(f"| {name} | {small[name]:.2f} | {large[name]:.2f} |")
    limit_thread_count()
    print("\n| `lamplighter`, ms a turn | mean | 99% under |\n| --- | --- | --- |")
    for search_budget, size in product((0, 1), (12, 32)):
        mean, percentile_99 = time_turns(size, search_budget)
        print(f"| `--think {search_budget}`, {size}×{size} | {mean:.1f} | {percentile_99:.1f} |")


if __name__ == "__main__":
    main()
