"""Step 7 with search: compares candidates by rollouts against sampled replies."""

from contextlib import suppress
from math import log, sqrt
from random import Random
from typing import NamedTuple

import numpy as np

from ...core.constants import SYMMETRY_COUNT
from ..arrays import Floats
from ..config.settings import Lookahead
from ..nn.evaluator import Evaluation, compute_utilities
from .candidates import Candidate, CandidateGenerator
from .rollouts import VALUE_ONLY_COST, Rollouts, sample_action

SCREENING_FRACTION = 0.25  # of the budget, for one-ply evaluations
EVALUATIONS_PER_TURN = 1.3  # of a rollout: ours, and sometimes the opponent's
MAX_ROLLOUT_TURNS = 16
# A further candidate gains more than a second rollout does, so the first round is wide.
FIRST_ROUND_COUNT, LATER_ROUND_COUNT = 8, 3
MAX_CANDIDATES = 100
PRUNING_MARGIN = 0.1  # the utility by which a candidate may trail after one round


class Round(NamedTuple):
    candidates: list[Candidate]
    utilities: Floats


class SearchResult(NamedTuple):
    best: Candidate
    greedy: Candidate
    rounds: list[Round]  # of rollouts, without the one-ply evaluation


def run_sequential_halving(
    generator: CandidateGenerator,
    prediction: Evaluation,
    rollouts: Rollouts,
    budget: float,
    settings: Lookahead,
    rng: Random,
) -> SearchResult:
    """`budget` is in evaluations. On a timeout, returns the best of the last complete round."""
    count = min(int(SCREENING_FRACTION * budget / VALUE_ONLY_COST), MAX_CANDIDATES)
    candidates = generator.get_top_candidates(count, settings.doubt)
    greedy_candidate, seed = candidates[0], rng.getrandbits(32)
    rounds: list[Round] = []

    def evaluate_candidates(turns: int, sample: int) -> Floats:
        reply = sample_action(generator.game, 1 - generator.team, prediction, seed + sample)
        actions = [candidate.action for candidate in candidates]
        values = rollouts.simulate(actions, reply, turns, seed, sample)
        return compute_utilities(values).mean(axis=0)

    def get_priors() -> Floats:
        return np.array([settings.faith * candidate.logit_sum for candidate in candidates])

    if len(candidates) == 1 or generator.game.over:
        return SearchResult(greedy_candidate, greedy_candidate, rounds)
    with suppress(TimeoutError):
        # 1. Rank by one-ply evaluation. The greedy candidate stays first.
        gains = evaluate_candidates(1, SYMMETRY_COUNT - 1) + get_priors()
        gains -= gains[0]
        order = 1 + np.argsort(-gains[1:], kind="stable")
        improvements = [candidates[i] for i in order if gains[i] > 0]
        candidates = [greedy_candidate, *(candidates[i] for i in order)]

        # 2. Add the combination of all improving overrides.
        combined = _combine_overrides(generator, improvements)
        if all(combined.get_key() != candidate.get_key() for candidate in candidates):
            candidates.insert(2, combined)

        # 3. Run rounds of rollouts, each against a new reply, and prune after each.
        turns = min(round(1.8 * sqrt(budget / min(len(candidates), 5))), MAX_ROLLOUT_TURNS)
        totals = np.zeros(len(candidates))
        for round_count in range(1, SYMMETRY_COUNT + 1):
            max_rollouts = int((budget - rollouts.work) / (turns * EVALUATIONS_PER_TURN))
            if len(candidates) < 2 or (max_rollouts < 2 and round_count > 1):
                break
            preferred_count = LATER_ROUND_COUNT if rounds else FIRST_ROUND_COUNT
            count = max(max_rollouts // 2, min(max_rollouts, preferred_count), 2)
            candidates, totals = candidates[:count], totals[:count]
            rounds.append(Round(candidates, evaluate_candidates(turns, round_count - 1)))
            totals += rounds[-1].utilities + get_priors()
            # Gumbel noise breaks near-ties, so that an opponent cannot prepare a fixed line.
            noise = np.array([-log(-log(rng.random())) for _ in candidates])
            order = np.argsort(-totals - round_count * settings.whim * noise, kind="stable")
            order = order[totals[order] >= totals[order[0]] - PRUNING_MARGIN * sqrt(round_count)]
            candidates, totals = [candidates[i] for i in order], totals[order]
    return SearchResult(candidates[0], greedy_candidate, rounds)


def _combine_overrides(generator: CandidateGenerator, ranked: list[Candidate]) -> Candidate:
    """Applies each actor's override from the first of the `ranked` candidates that has one."""
    overrides = [override for candidate in reversed(ranked) for override in candidate.overrides]
    return generator.force_actions({override[:2]: override for override in overrides}.values())
