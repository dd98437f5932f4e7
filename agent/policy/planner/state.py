"""Steps 1 and 8: the planner's state between turns."""

import numpy as np

from ...core.assignment_history import AssignmentHistory, PreviousAssignments
from ...core.constants import NONE
from ...core.game import Game
from ..arrays import Floats, Ints
from ..config.settings import Settings
from .opening_classifier import OpeningClassifier
from .openings import Opening, clear_finished_target, draw_opening
from .tasks import TaskAssignments

CONGESTION_DECAY = 0.85  # per turn
TIE_BREAK_SCALE = 0.002


class PlannerState:
    """Only `observe` and `commit` change it. They replace its arrays and never write to them."""

    previous: PreviousAssignments  # set by `observe`

    def __init__(self, team: int, settings: Settings, seed: int = 0) -> None:
        self._team, self._settings = team, settings
        self._rng = np.random.default_rng(abs(seed))
        self._committed_turn = NONE
        self._history = AssignmentHistory()
        self.opening, self.opening_classifier = Opening(), OpeningClassifier()
        self.congestion: Floats = np.zeros(0, np.float32)  # by cell: decayed count of blocked moves
        self.tie_break_noise: Floats = np.zeros(0, np.float32)  # by cell: a factor near 1

    def observe(self, game: Game) -> None:
        """Discards the history unless `game` is one turn after the last `commit`."""
        if game.turn == 0:
            self.opening = draw_opening(game, self._team, self._settings, self._rng)
            self.opening_classifier = OpeningClassifier()
        self.opening = clear_finished_target(self.opening, game, self._team)
        self.opening_classifier.update(game, 1 - self._team)

        cell_count = game.size**2
        if game.turn != self._committed_turn + 1 or len(self.congestion) != cell_count:
            self._history, self.congestion = AssignmentHistory(), np.zeros(cell_count, np.float32)
            self.tie_break_noise = 1 + TIE_BREAK_SCALE * self._rng.random(cell_count, np.float32)
        self.previous = self._history.get_previous_assignments(game, self._team)
        self.congestion = self.congestion * CONGESTION_DECAY + self.previous.blocked

    def commit(
        self, game: Game, tasks: TaskAssignments, route_lengths: Ints, unit_actions: Ints
    ) -> None:
        """A second call on the same turn replaces the first."""
        self._history.record_assignments(
            game, self._team, tasks.type_id, tasks.target, route_lengths, unit_actions
        )
        self._committed_turn = game.turn
