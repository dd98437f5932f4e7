"""How the openings differ, and how often each is classified correctly by turn 40.

python -m tests.benchmarks.openings [BOT] [--games N]

Two openings meet in each game, without search, until both teams have coal.
"""

from argparse import ArgumentParser
from collections import defaultdict

import numpy as np

from lamplighter import Game
from lamplighter.arena.equilibrium import apply_opening_weights
from lamplighter.core.game import SIZES
from lamplighter.hosts.threads import limit_thread_count
from lamplighter.policy.arrays import get_distances
from lamplighter.policy.config.settings import OPENINGS
from lamplighter.policy.planner.opening_classifier import OpeningClassifier
from lamplighter.policy.roster import make_bot
from lamplighter.policy.strategy import load_strategy

LAST_TURN = 120


def measure_openings(strategy, seed, size, openings):
    """By team: the turn of coal, the minimum distance to the opponent's start, and the class."""
    game, mixes = Game(seed, size), np.eye(len(OPENINGS))[list(openings)]
    bots = [
        make_bot(apply_opening_weights(strategy, size, mixes[team]), team, seed) for team in (0, 1)
    ]
    start_distances = [get_distances(size)[game.units(team)["cell"][0]] for team in (0, 1)]
    classifiers, coal_turns, min_distances = (
        [OpeningClassifier(), OpeningClassifier()],
        [LAST_TURN] * 2,
        [99, 99],
    )
    while not game.over and game.turn < max(coal_turns):
        for team in 0, 1:
            classifiers[team].update(game, team)
            if game.research[team] >= 50:
                coal_turns[team] = min(coal_turns[team], game.turn)
            if game.turn <= 40:
                min_distances[team] = start_distances[1 - team][game.units(team)["cell"]].min(
                    initial=min_distances[team]
                )
        game.step(*(bot.act(game) for bot in bots))
    return zip(
        coal_turns,
        min_distances,
        (classifier.opening_name for classifier in classifiers),
        strict=True,
    )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("bot", nargs="?", default="lamplighter")
    parser.add_argument("--games", type=int, default=40, help="for each opening")
    parser.add_argument("--seed", type=int, default=410_000)
    options = parser.parse_args()
    limit_thread_count()
    strategy = load_strategy(options.bot).changed({"lookahead.think": 0, "network.cells": 1})
    rows = defaultdict(list)
    for game_index in range(options.games):
        order = np.random.default_rng(game_index).permutation(len(OPENINGS))
        for pair in order.reshape(-1, 2):
            games = measure_openings(
                strategy, options.seed + game_index, SIZES[game_index % len(SIZES)], pair
            )
            for opening, row in zip(pair, games, strict=True):
                rows[OPENINGS[opening]].append(row)

    class_headers = " | ".join(f"seen as {name}" for name in OPENINGS)
    print(f"| opening | turn of coal | steps from the enemy's first tile | {class_headers} |")
    print("| --- " * (3 + len(OPENINGS)) + "|")
    for name in OPENINGS:
        coal_turns, min_distances, classifications = zip(*rows[name], strict=True)
        counts = " | ".join(str(classifications.count(opening_name)) for opening_name in OPENINGS)
        medians = f"{np.median(coal_turns):.0f} | {np.median(min_distances):.0f}"
        print(f"| `{name}` | {medians} | {counts} |")
