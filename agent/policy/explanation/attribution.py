"""Finds the step that decided each action, and the scores of its alternatives."""

from collections import defaultdict
from collections.abc import Iterator
from math import inf
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ...core.actions import get_tile_action_mask
from ..decision import Decision
from ..logit_trace import LogitTrace
from ..search.candidates import Candidate
from ..search.sequential_halving import SearchResult

UNIT, TILE = 0, 1  # actor types: the indices of a JointAction's fields
COLLISION, SEARCH = "collision", "search"
TIE_TOLERANCE = 1e-4  # in logits; selection rounds them to float32
MAX_SCORED_ACTIONS = 3


class Attribution(NamedTuple):
    action: int
    step: str  # a stage of the LogitTrace, COLLISION or SEARCH
    overruled: int | None  # the best action before that step; None for the first stage
    scores: dict[int, float]  # rounded logits below the best, of the likeliest actions
    search_gains: dict[int, float]


def attribute_actions(
    decision: Decision, trace: LogitTrace, actor_type: int
) -> Iterator[Attribution]:
    """Yields one Attribution per unit, or per actionable tile."""
    context, search, names = decision.plan.context, decision.search, list(trace)
    logits = np.array([stage[actor_type] for stage in trace.values()])  # by [stage, actor, action]
    if actor_type == TILE:
        logits = np.where(get_tile_action_mask(context.game, context.team), logits, -inf)
    actions = decision.action[actor_type].tolist()
    greedy_actions = search.greedy.action[actor_type].tolist() if search else actions
    is_best = logits[:, range(len(actions)), actions] >= logits.max(axis=2) - TIE_TOLERANCE
    best_actions = logits.argmax(axis=2).T.tolist()
    # The number of stages up to the last one in which another action was better.
    stage_counts = (~is_best.T * np.arange(1, len(names) + 1)).max(axis=1).tolist()
    gains = _compute_search_gains(search, actor_type) if search else {}
    steps, rankings = [*names, COLLISION], np.argsort(-logits[-1], kind="stable").tolist()
    scores = (
        np.round(logits[-1] - logits[-1].max(axis=1, keepdims=True).astype(float), 1) + 0
    ).tolist()
    legal_counts = (logits[-1] > -inf).sum(axis=1).tolist()
    for actor, (action, stage) in enumerate(zip(actions, stage_counts, strict=True)):
        step, overruled = steps[stage], best_actions[actor][stage - 1] if stage else None
        if action != greedy_actions[actor]:
            step, overruled = SEARCH, greedy_actions[actor]
        listed_scores = {
            index: scores[actor][index]
            for rank, index in enumerate(rankings[actor][: legal_counts[actor]])
            if rank < MAX_SCORED_ACTIONS or index in (action, overruled)
        }
        yield Attribution(action, step, overruled, listed_scores, gains.get(actor, {}))


def _compute_search_gains(search: SearchResult, actor_type: int) -> dict[int, dict[int, float]]:
    """By actor and action: the gain over the greedy candidate, in the rounds that had both.

    An action of the best candidate has that one's gain, and any other that of its best candidate.
    """
    differences = defaultdict(list)
    candidates: dict[bytes, Candidate] = {}
    for round_candidates, utilities in search.rounds:
        keys = [candidate.get_key() for candidate in round_candidates]
        if search.greedy.get_key() in keys:
            baseline = utilities[keys.index(search.greedy.get_key())]
            candidates.update(zip(keys, round_candidates, strict=True))
            for key, utility in zip(keys, utilities, strict=True):
                differences[key].append(utility - baseline)
    means = {key: fmean(values) for key, values in differences.items()}
    greedy_actions = search.greedy.action[actor_type]
    gains: dict[int, dict[int, float]] = {}
    for key in sorted(means, key=lambda key: (key == search.best.get_key(), means[key])):
        actions = candidates[key].action[actor_type]
        for actor in np.flatnonzero(actions != greedy_actions).tolist():
            gains.setdefault(actor, {int(greedy_actions[actor]): 0})
            gains[actor][int(actions[actor])] = means[key]
    return gains
