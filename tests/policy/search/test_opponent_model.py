import numpy as np
import pytest

from lamplighter import Game
from lamplighter.core import constants as c
from lamplighter.core.actions import get_unit_action_mask
from lamplighter.policy.nn.evaluator import log_softmax
from lamplighter.policy.search.opponent_model import (
    OpponentModel,
    compute_collision_probabilities,
    infer_actions,
)
from tests.policy.games import make_game, make_unit


def get_uniform_log_probs(game, team=1):
    return log_softmax(np.where(get_unit_action_mask(game, team), 0, -np.inf))


def test_actions_are_inferred_from_two_observations():
    units = [
        make_unit(1, 1, (50, 0, 0)),
        make_unit(3, 3, (100, 0, 0)),
        make_unit(5, 5),
        make_unit(1, 2, (50, 0, 0)),
    ]
    before = make_game(turn=30, units=units, tiles={(11, 11): 1})
    after = before.copy()
    after.step(["m u_1 e", "bcity u_2", "t u_4 u_1 wood 5"], [])
    moved = c.FIRST_MOVE + c.EAST
    assert infer_actions(before, after, 0).tolist() == [moved, c.NONE, c.NONE, c.STAY]

    before = make_game(units=units)
    after = before.copy()
    after.step(["bcity u_2"], [])
    assert infer_actions(before, after, 0).tolist() == [c.STAY, c.BUILD, c.STAY, c.STAY]


@pytest.mark.parametrize("calibrates", [True, False])
def test_a_stationary_opponent_is_predicted_to_stay(calibrates):
    game, model = Game(1, 12), OpponentModel(1, calibrates)
    for _ in range(25):
        log_probs = get_uniform_log_probs(game)
        model.observe(game, log_probs)
        probabilities = np.exp(model.predict_actions(game, log_probs))
        game.step([], [])
    assert probabilities.sum() == pytest.approx(1)
    assert (probabilities[0, c.STAY] > 0.9) == calibrates
    assert np.array_equal(probabilities > 0, np.isfinite(log_probs))


def test_the_collision_probability_covers_every_opponent_unit():
    units = [make_unit(5, 5), make_unit(6, 5, team=1, cooldown=1), make_unit(4, 4, team=1)]
    game = make_game(units=units)
    north, east, south, west = compute_collision_probabilities(
        game, 0, get_uniform_log_probs(game)
    )[0]
    assert (north, east, south, west) == pytest.approx((0.2, 1, 0, 0.2))
