"""Candidate joint actions: the greedy one, and those that override one actor's action."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ...core.actions import JointAction
from ...core.game import Game
from ...core.selection import select_joint_action, sum_logits
from ..arrays import ActionLogits

FORCED_ACTION_BONUS = 100  # in logits; makes selection take the action wherever it is feasible


class ActionOverride(NamedTuple):
    actor_type: int  # 0 for a unit, 1 for a city tile
    actor: int
    action: int


class Candidate(NamedTuple):
    action: JointAction
    logit_sum: float
    overrides: tuple[ActionOverride, ...]

    def get_key(self) -> bytes:
        """Equal for candidates with the same action."""
        return self.action.units.tobytes() + self.action.tiles.tobytes()


@dataclass(frozen=True)
class CandidateGenerator:
    game: Game
    team: int
    logits: ActionLogits

    def get_top_candidates(self, count: int, max_logit_gap: float) -> list[Candidate]:
        """The greedy candidate, then others within `max_logit_gap` of it. At most `count`."""
        greedy = self.force_actions(())
        gaps: list[tuple[float, int, int, int]] = []
        for actor_type, actions in enumerate(greedy.action):
            logits = self.logits[actor_type]
            selected = logits[np.arange(len(actions)), actions].clip(-FORCED_ACTION_BONUS)
            gap = selected[:, None] - logits
            gap[np.arange(len(actions)), actions] = np.inf
            actors, alternatives = np.nonzero(gap <= max_logit_gap)
            gaps += zip(
                gap[actors, alternatives].tolist(),
                repeat(actor_type),
                actors.tolist(),
                alternatives.tolist(),
            )
        candidates = {greedy.get_key(): greedy}
        for _, *override in sorted(gaps)[: 2 * count]:
            if len(candidates) == count:
                break
            candidate = self.force_actions([ActionOverride(*override)])
            if candidate.logit_sum >= greedy.logit_sum - max_logit_gap:
                candidates.setdefault(candidate.get_key(), candidate)
        return list(candidates.values())

    def force_actions(self, overrides: Iterable[ActionOverride]) -> Candidate:
        overrides = tuple(overrides)
        biased = self.logits.copy()
        for actor_type, actor, action in overrides:
            biased[actor_type][actor, action] += FORCED_ACTION_BONUS
        joint_action = select_joint_action(self.game, self.team, biased)
        logit_sum = sum_logits(self.logits, joint_action, -FORCED_ACTION_BONUS)
        return Candidate(joint_action, logit_sum, overrides)
