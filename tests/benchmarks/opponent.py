"""The opponent model's log-loss on each team in some replays, with and without calibration.

python -m tests.benchmarks.opponent REPLAY...
"""

import sys
from collections import defaultdict
from itertools import pairwise

import numpy as np

from lamplighter import read_replay
from lamplighter.hosts.threads import limit_thread_count
from lamplighter.policy.nn.evaluator import EvaluationRequest, NetworkEvaluator, log_softmax
from lamplighter.policy.search.opponent_model import (
    OpponentModel,
    apply_probability_floor,
    compute_observable_probabilities,
    infer_actions,
)
from lamplighter.policy.strategy import load_strategy


def compute_log_losses(replay, team, evaluator):
    """A game's mean log-loss: of the network, with the probability floor, and calibrated."""
    games, model, rows = list(replay.states()), OpponentModel(team), []
    evaluations = evaluator.evaluate([EvaluationRequest(game, team) for game in games[:-1]])
    for (game, next_game), (log_probs, *_) in zip(pairwise(games), evaluations, strict=True):
        actions = infer_actions(game, next_game, team)
        units = np.flatnonzero((game.units(team)["cooldown"] < 1) & (actions >= 0))
        model.observe(game, log_probs)
        floored = log_softmax(apply_probability_floor(log_probs))
        variants = log_probs, floored, model.predict_actions(game, log_probs)
        rows.append(
            [
                compute_observable_probabilities(variant)[units, actions[units]]
                for variant in variants
            ]
        )
    return -np.log(np.concatenate(rows, axis=1).clip(1e-9)).mean(axis=1)


if __name__ == "__main__":
    limit_thread_count()
    evaluator, by_name = NetworkEvaluator(load_strategy("lamplighter").weights), defaultdict(list)
    for replay in map(read_replay, sys.argv[1:]):
        for team, name in enumerate(replay.teams):
            if name != "lamplighter":
                by_name[name].append(compute_log_losses(replay, team, evaluator))
    print("| opponent | games | the network | with a floor | corrected | games improved |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, games in by_name.items():
        means = " | ".join(f"{loss:.2f}" for loss in np.mean(games, axis=0))
        print(f"| {name} | {len(games)} | {means} | {sum(g[2] < g[:2].min() for g in games)} |")
