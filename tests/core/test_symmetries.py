import numpy as np
import pytest

from lamplighter.core import constants as c
from lamplighter.policy.arrays import get_destinations
from tests.core.symmetries import (
    get_action_permutation,
    get_cell_permutation,
    get_inverse_cell_permutation,
)


def test_the_eight_symmetries_are_distinct():
    assert (
        len(
            {
                get_inverse_cell_permutation(symmetry, 12).tobytes()
                for symmetry in range(c.SYMMETRY_COUNT)
            }
        )
        == 8
    )


@pytest.mark.parametrize("symmetry", range(c.SYMMETRY_COUNT))
def test_moves_commute_with_symmetries(symmetry):
    cells, actions, destinations = (
        get_cell_permutation(symmetry, 12),
        get_action_permutation(symmetry),
        get_destinations(12),
    )
    assert np.array_equal(cells[destinations], destinations[cells][:, actions[: c.BUILD]])
    transfers = actions[c.FIRST_TRANSFER : c.PILLAGE] - c.FIRST_TRANSFER
    assert np.array_equal(transfers, actions[c.FIRST_MOVE : c.BUILD] - c.FIRST_MOVE)
