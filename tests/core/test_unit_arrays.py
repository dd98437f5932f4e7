import numpy as np
import pytest

from lamplighter.core import constants as c
from lamplighter.core.unit_arrays import get_unit_arrays
from tests.policy.games import make_random_game


@pytest.mark.parametrize("seed", range(20))
def test_unit_arrays_match_game_units(seed):
    game = make_random_game(seed)
    arrays, units = get_unit_arrays(game, 1), game.units(1)
    assert arrays.id.tolist() == units["id"].tolist()
    assert arrays.load.tolist() == units["cargo"].sum(axis=1).tolist()
    assert arrays.wood.tolist() == units["cargo"][:, c.WOOD].tolist()
    assert arrays.fuel.tolist() == (units["cargo"] @ c.FUEL_VALUE).tolist()
    assert arrays.ready.tolist() == (units["cooldown"] < 1).tolist()
    cells, first_indices = np.unique(units["cell"], return_index=True)
    assert np.flatnonzero(arrays.occupant != c.NONE).tolist() == cells.tolist()
    assert arrays.occupant[cells].tolist() == first_indices.tolist()
