"""The calibration of the network's win probability.

python -m tests.benchmarks.calibration REPLAY...

Pass complete games that the network was not trained on.
"""

import sys

import numpy as np

from lamplighter import read_replay
from lamplighter.policy.nn.evaluator import EvaluationRequest, NetworkEvaluator
from lamplighter.policy.strategy import load_strategy

SAMPLE_INTERVAL = 20  # turns
BIN_EDGES = [0.5, 0.6, 0.7, 0.8, 0.9, 1.01]


def iterate_predictions(replay, evaluator):
    """Yields the turn, team 0's win probability, its tile lead, and whether it won."""
    winner = replay.result().winner
    for game in replay.simulate():
        if winner is not None and game.turn % SAMPLE_INTERVAL == 0 and not game.over:
            probability = evaluator.compute_win_probability(
                *evaluator.evaluate([EvaluationRequest(game, team) for team in (0, 1)])
            )
            yield game.turn, probability, game.tile_counts[0] - game.tile_counts[1], winner == 0


def main(files):
    evaluator = NetworkEvaluator(load_strategy("lamplighter").weights)
    rows = [row for file in files for row in iterate_predictions(read_replay(file), evaluator)]
    turn, probability, lead, won = np.array(rows).T
    confidence, correct = np.maximum(probability, 1 - probability), (probability > 0.5) == won
    print(f"{len(files)} games\n\n| the favourite's mean chance | it won | positions |")
    print("| --- | --- | --- |")
    bins = np.digitize(confidence, BIN_EDGES)
    for bin_index in np.unique(bins):
        in_bin = bins == bin_index
        print(
            f"| {confidence[in_bin].mean():.0%} | {correct[in_bin].mean():.0%} | {in_bin.sum()} |"
        )

    tile_correct = np.where(lead == 0, 0.5, (lead > 0) == won)
    for name, turns in [("On turn 80", turn == 80), ("From turn 80 on", turn >= 80)]:
        network, baseline = correct[turns].mean(), tile_correct[turns].mean()
        print(f"{name}: network {network:.0%}, tile count {baseline:.0%}")


if __name__ == "__main__":
    main(sys.argv[1:])
