import numpy as np
import pytest

from lamplighter.core import constants as c
from lamplighter.core.assignment_history import AssignmentHistory
from tests.policy.games import OPPONENT_TILES, make_game, make_unit

EAST = c.FIRST_MOVE + 1


def test_history_tracks_units_across_deaths_and_spawns():
    tiles = {(x, 9): 0 for x in range(4)} | OPPONENT_TILES
    units = [make_unit(0, 0), make_unit(0, 2, (50, 0, 0)), make_unit(0, 4, (50, 0, 0))]
    game, history = make_game(turn=30, tiles=tiles, units=units), AssignmentHistory()
    history.record_assignments(
        game, 0, *np.array([[1, 2, 3], [10, 20, 30], [4, 5, 6], [c.STAY, EAST, EAST]])
    )
    game.step(["m u_3 e", "bw 0 9"], [])
    task, target, steps, blocked = history.get_previous_assignments(game, 0)
    assert (task.tolist(), target.tolist(), steps.tolist()) == ([2, 3, 0], [20, 30, -1], [5, 6, 0])
    assert np.flatnonzero(blocked).tolist() == [2 * 12 + 1]


@pytest.mark.parametrize(
    "targets",
    [np.array([144]), np.array([1, 2]), np.array([1.0]), np.array([1], np.int32), [1], None],
)
def test_history_rejects_invalid_arrays(targets):
    valid = np.zeros(1, np.int64)
    with pytest.raises((ValueError, TypeError)):
        AssignmentHistory().record_assignments(
            make_game(units=[make_unit(0, 0)]), 0, valid, targets, valid, valid
        )
