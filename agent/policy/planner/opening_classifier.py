"""Classifies a team's first 40 turns as one of our own openings."""

from ...core.game import Game
from ..arrays import Ints, get_distances

LAST_OBSERVED_TURN = 40
LAST_POSITION_TURN = 24  # later, every opening has distant workers
MIN_RACE_DISTANCE = 4  # of a worker from its team's first tile
MIN_RUSH_FORGONE_WORKERS = 5
OPENINGS_BY_PRIORITY = ("rush", "raid", "race", "steady")


class OpeningClassifier:
    """Reports `steady` unless it has been updated from turn 0."""

    def __init__(self) -> None:
        self._detected = {"steady"}
        self._start_cells: Ints | None = None  # the other team's first tile, then this team's
        self._free_unit_slots = self._unit_count = self._research = self._forgone_workers = 0

    @property
    def opening_name(self) -> str:
        return next(name for name in OPENINGS_BY_PRIORITY if name in self._detected)

    def update(self, game: Game, team: int) -> None:
        """Observes one turn of `team`, whose opening is being classified."""
        if game.turn == 0:
            self._start_cells = (game.cells["owner"].ravel() == [[1 - team], [team]]).argmax(axis=1)
        if self._start_cells is None or game.turn > LAST_OBSERVED_TURN:
            return
        if game.turn <= LAST_POSITION_TURN:
            distances = get_distances(game.size)[self._start_cells]
            other_start_distance, start_distance = distances[:, game.units(team)["cell"]]
            if (other_start_distance < start_distance).any():
                self._detected.add("raid")
            if (start_distance >= MIN_RACE_DISTANCE).any():
                self._detected.add("race")
        self._update_forgone_workers(game, team)
        if self._forgone_workers >= MIN_RUSH_FORGONE_WORKERS:
            self._detected.add("rush")

    def _update_forgone_workers(self, game: Game, team: int) -> None:
        """Counts the research actions that were taken while a unit slot was free."""
        unit_count, research = game.unit_counts[team], game.research[team]
        unused_slots = self._free_unit_slots - max(unit_count - self._unit_count, 0)
        self._forgone_workers += max(min(research - self._research, unused_slots), 0)
        self._unit_count, self._research = unit_count, research
        self._free_unit_slots = game.tile_counts[team] - unit_count
