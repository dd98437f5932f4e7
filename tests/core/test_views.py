import numpy as np
import pytest

from lamplighter import Game
from lamplighter.core import constants as c
from lamplighter.core.actions import (
    get_actionable_tiles,
    get_tile_action_mask,
    get_unit_action_mask,
)
from lamplighter.core.views import decode_logits, encode_views
from lamplighter.policy.arrays import get_destinations
from tests.policy.games import make_random_game


@pytest.mark.parametrize("seed", range(24))
def test_decoded_logits_are_masked_and_point_at_the_transformed_cells(seed):
    game, team, symmetry = make_random_game(seed), seed // 8 % 2, seed % 8
    plain, views = (encode_views([(game, team, index)]) for index in (0, symmetry))
    cells = np.arange(game.size**2).reshape(game.size, game.size)
    original_cells = np.rot90(cells.T if symmetry >= 4 else cells, symmetry).ravel()
    features = plain.spatial_features.reshape(game.size**2, -1)[original_cells]
    assert np.array_equal(views.spatial_features.reshape(features.shape), features)

    # The logit of staying or moving is the original index of the destination.
    logits = np.zeros((len(views.actor_cells), c.UNIT_ACTIONS + c.TILE_ACTIONS), np.float32)
    logits[:, : c.BUILD] = original_cells[get_destinations(game.size)[views.actor_cells]]
    logits[:, c.UNIT_ACTIONS :] = original_cells[views.actor_cells, None]
    units, tiles = decode_logits(game, team, symmetry, logits)
    unit_mask = get_unit_action_mask(game, team)
    tile_mask = get_tile_action_mask(game, team, pruned=True)
    assert np.array_equal(np.isfinite(units), unit_mask)
    assert np.array_equal(np.isfinite(tiles), tile_mask)
    is_move = unit_mask[:, : c.BUILD] & (game.units(team)["cooldown"] < 1)[:, None]
    destinations = get_destinations(game.size)[game.units(team)["cell"]]
    assert np.array_equal(units[:, : c.BUILD][is_move], destinations[is_move])
    has_choice = tile_mask.sum(axis=1) > 1
    assert np.array_equal(tiles[has_choice, 0], get_actionable_tiles(game, team)[has_choice])


@pytest.mark.parametrize(
    ("requests", "message"),
    [
        ([], "must not be empty"),
        ([(Game(1, 12), 2, 0)], "team must be"),
        ([(Game(1, 12), 0, 8)], "symmetry must be"),
        ([(Game(1, 12), 0, 0), (Game(1, 16), 0, 0)], "one size"),
    ],
)
def test_invalid_requests_are_rejected(requests, message):
    with pytest.raises(ValueError, match=message):
        encode_views(requests)
