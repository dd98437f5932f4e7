"""Searches one position for a better action than the played one, and estimates the loss.

Each result is a function of the position alone, so the distribution over processes has no effect.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ...core.actions import JointAction
from ...core.game import Game
from ...core.selection import select_joint_action
from ...policy.action_filters import apply_action_filters
from ...policy.arrays import ActionLogits, Floats
from ...policy.nn.evaluator import (
    Evaluation,
    EvaluationRequest,
    NetworkEvaluator,
    average_evaluations,
    log_softmax,
)
from ...policy.search.candidates import ActionOverride, CandidateGenerator
from ...policy.search.rollouts import Rollouts, sample_action
from ...policy.strategy import load_strategy
from ...replay.model import Pair
from .position import Position

ROOT_SYMMETRIES = 0, 5
MIN_LOG_PROB = -12.0
PLAYED_LOGIT = 30.0  # outweighs the network, but not a forced action
CHANGE_PENALTY = 0.005  # in win probability per changed actor: a smaller correction is clearer
MAX_COMBINED_OVERRIDES = 4

SCREENING_OVERRIDE_COUNT = 3
SEARCH_OVERRIDE_COUNT = 20
FINALIST_COUNT = 4
# Disjoint ranges of sample indices: the loss is estimated on samples that did not select it.
ONE_PLY_SAMPLES, SELECTION_SAMPLES, ESTIMATION_SAMPLES = range(2), range(2, 6), range(8, 20)
SELECTION_TURNS, ESTIMATION_TURNS = 6, 10


class Alternative(NamedTuple):
    overrides: list[ActionOverride]  # of the played action, the most important first
    gain: float  # in win probability
    standard_error: float


@cache
def load_evaluator() -> NetworkEvaluator:
    weights = load_strategy("lamplighter").weights
    assert weights is not None
    return NetworkEvaluator(weights)


def evaluate_state(game: Game) -> Pair[Evaluation]:
    requests = [EvaluationRequest(game, team, i) for i in ROOT_SYMMETRIES for team in (0, 1)]
    evaluations = load_evaluator().evaluate(requests)
    return average_evaluations(evaluations[::2]), average_evaluations(evaluations[1::2])


class PositionSearch:
    """`suggestions` are overrides to try in addition to the network's."""

    def __init__(
        self,
        position: Position,
        evaluations: Pair[Evaluation],
        suggestions: Sequence[ActionOverride] = (),
    ) -> None:
        self._position, self._suggestions = position, suggestions
        own, self._prediction = evaluations[position.team], evaluations[1 - position.team]
        self._log_probs = ActionLogits(own.unit_log_probs.copy(), log_softmax(own.tile_logits))
        apply_action_filters(position.game, position.team, self._log_probs)
        self._regrets = []  # by [actor type][actor, action]: the log-odds against the played action
        logits = []
        for log_probs, played in zip(self._log_probs, position.played, strict=True):
            clipped, actors = log_probs.clip(MIN_LOG_PROB), np.arange(len(played))
            self._regrets.append(clipped - clipped[actors, played][:, None])
            clipped[actors, played] = PLAYED_LOGIT
            logits.append(clipped)
        self._generator = CandidateGenerator(position.game, position.team, ActionLogits(*logits))

    def screen_position(self) -> float:
        """Returns the largest one-ply gain among a few actions, against the real reply."""
        actions = self._generate_actions(SCREENING_OVERRIDE_COUNT)
        return float(self._sample_gains(actions, 1, range(1)).max()) if actions else 0.0

    def select_alternative(self) -> Alternative | None:
        """The result's gain is a maximum of noisy estimates, and therefore biased upward."""
        actions = self._generate_actions(SEARCH_OVERRIDE_COUNT)
        if not actions:
            return None
        scores = self._score_actions(actions, self._sample_gains(actions, 1, ONE_PLY_SAMPLES))
        order = np.argsort(-scores, kind="stable")
        differences = [self._position.find_overrides(action) for action in actions]
        # By override: the best score of an action that has it and at most one displaced actor.
        single_scores = {
            override: float(scores[i])
            for i in order[::-1]
            for override in differences[i]
            if len(differences[i]) <= 2
        }
        singles = [differences[i][0] for i in order if scores[i] > 0 and len(differences[i]) == 1]
        by_actor = {override[:2]: override for override in singles[:MAX_COMBINED_OVERRIDES][::-1]}
        combined = self._generator.force_actions(by_actor.values()).action
        # The first action has the policy's support, which a one-ply value may not reflect yet.
        ranked = [actions[order[0]], actions[0], combined, *(actions[i] for i in order)]
        finalists = self._remove_duplicates(ranked)[:FINALIST_COUNT]
        gains = self._sample_gains(finalists, SELECTION_TURNS, SELECTION_SAMPLES)
        best = int(self._score_actions(finalists, gains).argmax())
        overrides = self._position.find_overrides(finalists[best])
        overrides.sort(key=lambda x: (single_scores.get(x, 0), self._get_regret(x)), reverse=True)
        return _create_alternative(overrides, gains[:, best])

    def estimate_alternative(self, overrides: list[ActionOverride]) -> Alternative:
        action = self._position.apply_overrides(overrides)
        gains = self._sample_gains([action], ESTIMATION_TURNS, ESTIMATION_SAMPLES)
        return _create_alternative(overrides, gains[:, 0])

    def _get_regret(self, override: ActionOverride) -> float:
        return float(self._regrets[override.actor_type][override.actor, override.action])

    def _generate_actions(self, override_count: int) -> list[JointAction]:
        """Returns single overrides by descending regret, the suggestions and the greedy action."""
        game, team, played = self._position.game, self._position.team, self._position.played
        overrides = [
            ActionOverride(actor_type, actor, action)
            for actor_type, log_probs in enumerate(self._log_probs)
            for actor, action in np.argwhere(log_probs > MIN_LOG_PROB).tolist()
            if action != played[actor_type][actor]
        ]
        overrides.sort(key=self._get_regret, reverse=True)
        overrides = [*overrides[:override_count], *self._suggestions[:override_count]]
        actions = [self._generator.force_actions([override]).action for override in overrides]
        return self._remove_duplicates([*actions, select_joint_action(game, team, self._log_probs)])

    def _remove_duplicates(self, actions: Iterable[JointAction]) -> list[JointAction]:
        """Also removes the played action."""
        by_overrides = {tuple(self._position.find_overrides(action)): action for action in actions}
        return [action for overrides, action in by_overrides.items() if overrides]

    def _sample_gains(self, actions: list[JointAction], turns: int, samples: range) -> Floats:
        """By [sample, action]: the win probability less the played action's, in paired rollouts.

        Even samples use the real reply, and odd ones draw a reply from the network.
        """
        position, evaluator = self._position, load_evaluator()
        game, team = position.game, position.team
        rollouts = Rollouts(evaluator, game, team)
        win_logits = []
        for sample in samples:
            reply = position.reply
            if sample % 2:
                reply = sample_action(game, 1 - team, self._prediction, sample)
            values = rollouts.simulate([position.played, *actions], reply, turns, game.turn, sample)
            win_logits.append(values[turns // 2 :, :, 1])  # the later turns show the consequences
        compute_probabilities = np.vectorize(evaluator.calibration.compute_probability)
        probabilities = compute_probabilities(np.array(win_logits, float)).mean(axis=1)
        return np.asarray(probabilities[:, 1:] - probabilities[:, :1])

    def _score_actions(self, actions: list[JointAction], gains: Floats) -> Floats:
        change_counts = [len(self._position.find_overrides(action)) for action in actions]
        return np.asarray(gains.mean(axis=0) - CHANGE_PENALTY * np.array(change_counts))


def _create_alternative(overrides: list[ActionOverride], gains: Floats) -> Alternative:
    standard_error = gains.std(ddof=1) / np.sqrt(len(gains))
    return Alternative(overrides, float(gains.mean()), float(standard_error))
