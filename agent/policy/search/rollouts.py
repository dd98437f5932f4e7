"""Simulates candidate actions on the engine, with the network's policy for both teams."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from time import monotonic
from typing import NamedTuple

import numpy as np

from ...core.actions import JointAction
from ...core.constants import SYMMETRY_COUNT
from ...core.game import Game
from ...core.rollouts import RolloutBatch
from ...core.selection import select_joint_action
from ..arrays import Floats
from ..nn.evaluator import Evaluation, Evaluator, compute_utilities

VALUE_ONLY_COST = 0.6  # of a view without actors, relative to one with them
REPEAT_TEMPERATURE = 0.5  # once the symmetries are used up, a greedy policy would repeat its games
OPPONENT_VIEW_RADIUS = 3  # the opponent is assumed to react only to changes this near its units


class ActionValues(NamedTuple):
    """By [reply, action], for the team that acts. Each is a mean over the rollout's turns."""

    utilities: Floats  # from about -1 to 1
    win_probabilities: Floats


@dataclass
class Rollouts:
    """Counts its `work` in evaluations, and raises TimeoutError past `deadline`.

    All the actions of one call get the same symmetry and noise, so their differences vary less
    than their values. `game` must not be over.
    """

    evaluator: Evaluator
    game: Game
    team: int
    stay_penalty: float = 0
    deadline: float = inf
    work: float = 0

    def evaluate_actions(
        self, actions: Sequence[JointAction], replies: Sequence[JointAction], turns: int
    ) -> ActionValues:
        """Rolls each action out against each reply. The replies take turns at the symmetries."""
        values = np.array(
            [self.simulate(actions, reply, turns, 0, i) for i, reply in enumerate(replies)]
        )
        compute_probabilities = np.vectorize(self.evaluator.calibration.compute_probability)
        return ActionValues(
            compute_utilities(values).mean(axis=1),
            compute_probabilities(values[..., 1].astype(float)).mean(axis=1),
        )

    def simulate(
        self, actions: Sequence[JointAction], reply: JointAction, turns: int, seed: int, sample: int
    ) -> Floats:
        """The values by [turn, action, (value, win logit)]. `sample` counts from 0 per `seed`."""
        batch = RolloutBatch(
            self.game,
            self.team,
            actions,
            reply,
            symmetry=(seed + sample) % SYMMETRY_COUNT,
            opponent_radius=OPPONENT_VIEW_RADIUS,
            stay_penalty=self.stay_penalty,
            temperature=0 if sample < SYMMETRY_COUNT else REPEAT_TEMPERATURE,
            seed=seed + sample,
        )
        values = np.empty((turns, len(actions), 2), np.float32)
        for turn in range(turns):
            if monotonic() > self.deadline:
                raise TimeoutError
            has_policy = turn < turns - 1
            views = batch.encode_views(has_policy=has_policy)
            if views is None:
                values[turn:] = batch.get_values(None)
                break
            logits, view_values = self.evaluator.evaluate_views(views)
            self.work += len(view_values) * (1 if len(logits) else VALUE_ONLY_COST)
            values[turn] = batch.get_values(view_values)
            if has_policy:
                batch.step(logits)
        return values


def sample_action(game: Game, team: int, evaluation: Evaluation, seed: int) -> JointAction:
    """Samples the units' actions from `evaluation`. The city tiles take their likeliest."""
    logits = evaluation.unit_log_probs, evaluation.tile_logits
    return select_joint_action(game, team, logits, temperature=1, seed=seed)
