import numpy as np

from lamplighter.core import constants as c
from lamplighter.policy.nn.evaluator import Evaluator

OWN_TILE_CHANNEL, OPPONENT_TILE_CHANNEL = 19, 34


class FakeEvaluator(Evaluator):
    """A unit builds if it can, and otherwise stays. The value is the lead in city tiles."""

    def __init__(self):
        self.view_counts = []

    def evaluate_views(self, views):
        self.view_counts.append(len(views.spatial_features))
        logits = np.full((len(views.actor_cells), c.UNIT_ACTIONS + c.TILE_ACTIONS), -9, np.float32)
        logits[:, [c.STAY, c.BUILD, c.UNIT_ACTIONS + c.TILE_WAIT]] = 0, 9, 0
        counts = np.count_nonzero(views.spatial_features, axis=(1, 2))
        lead = counts[:, OWN_TILE_CHANNEL] - counts[:, OPPONENT_TILE_CHANNEL]
        return logits, np.outer(lead, [0.1, 0.2]).astype(np.float32)
