"""Measures the search's CPU time outside the network: python -m tests.benchmarks.search

`lamplighter` plays itself at the default budget, through the opening of one game per size.
"""

from collections import Counter
from time import thread_time
from unittest.mock import patch

from lamplighter import Game
from lamplighter.policy import hybrid_bot
from lamplighter.policy.roster import make_bot
from lamplighter.policy.search.sequential_halving import run_sequential_halving
from lamplighter.policy.strategy import load_strategy

SEED, SIZES, TURNS = 1, (12, 32), 60


def measure_search(size):
    totals = Counter()

    def run_timed_search(generator, prediction, rollouts, *arguments):
        network = rollouts.evaluator

        class TimedEvaluator:
            def evaluate_views(self, views):
                start, outputs = thread_time(), network.evaluate_views(views)
                totals.update(network=thread_time() - start, views=len(views.global_features))
                return outputs

        rollouts.evaluator, start = TimedEvaluator(), thread_time()
        result = run_sequential_halving(generator, prediction, rollouts, *arguments)
        totals.update(search=thread_time() - start)
        return result

    game = Game(SEED, size)
    bots = [make_bot(load_strategy("lamplighter"), team, seed=team) for team in (0, 1)]
    with patch.object(hybrid_bot, "run_sequential_halving", run_timed_search):
        while game.turn < TURNS and not game.over:
            game.step(*(bot.act(game) for bot in bots))
    return totals


if __name__ == "__main__":
    for size in SIZES:
        totals = measure_search(size)
        print(
            f"{size}×{size}: {1000 * totals['search'] / totals['views']:.2f} ms a view, "
            f"{1 - totals['network'] / totals['search']:.0%} outside the network"
        )
