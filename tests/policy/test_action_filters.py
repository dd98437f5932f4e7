import numpy as np
import pytest

from lamplighter.core import constants as c
from lamplighter.core.actions import (
    get_actionable_tiles,
)
from lamplighter.policy.action_filters import apply_action_filters
from lamplighter.policy.arrays import ActionLogits
from tests.policy.games import OPPONENT_TILES, make_game, make_resources, make_unit, step_units


def get_filtered_masks(game):
    logits = ActionLogits(
        np.zeros((game.unit_counts[0], c.UNIT_ACTIONS)),
        np.zeros((len(get_actionable_tiles(game, 0)), c.TILE_ACTIONS)),
    )
    apply_action_filters(game, 0, logits)
    return np.isinf(logits.units), np.isinf(logits.tiles)


@pytest.mark.parametrize("turn", [28, 29, 30, 37, 39])
@pytest.mark.parametrize("wood", [0, 4, 12, 16])
@pytest.mark.parametrize("fuel", [0, 500])
def test_a_move_is_masked_if_and_only_if_it_is_fatal(turn, wood, fuel):
    game = make_game(
        turn=turn,
        resources=make_resources(7, 5),
        tiles={(4, 5): 0} | OPPONENT_TILES,
        fuel=(fuel, 5000),
        units=[make_unit(5, 5, (wood, 0, 0))],
    )
    for action in range(c.BUILD):
        next_game = game.copy()
        step_units(next_game, [action])
        while next_game.unit_counts[0] and next_game.units(0)["cooldown"][0] >= 1:
            next_game.step([], [])
        assert get_filtered_masks(game)[0][0, action] == (next_game.unit_counts[0] == 0)


def test_a_build_that_depletes_its_city_on_the_last_night_is_masked():
    def is_build_masked(fuel):
        units = [make_unit(1, 0, (100, 0, 0))]
        game = make_game(turn=350, tiles={(0, 0): 0} | OPPONENT_TILES, fuel=fuel, units=units)
        return get_filtered_masks(game)[0][0, c.BUILD]

    assert [is_build_masked(fuel) for fuel in (229, 230, 359, 360)] == [False, True, True, False]


@pytest.mark.parametrize(
    ("points", "resource", "useless"),
    [(0, "coal", False), (50, "coal", True), (50, "uranium", False), (200, "uranium", True)],
)
def test_research_is_masked_when_it_can_unlock_nothing(points, resource, useless):
    game = make_game(
        resources=make_resources(5, 5, name=resource), tiles={(0, 0): 0}, research=(points, 0)
    )
    assert get_filtered_masks(game)[1][0, c.TILE_RESEARCH] == useless
