import itertools

import numpy as np
import pytest

from lamplighter.core import constants as c
from lamplighter.core.actions import (
    format_commands,
    get_actionable_tiles,
    get_unit_action_mask,
)
from lamplighter.core.selection import select_joint_action
from lamplighter.policy.arrays import ActionLogits
from tests.policy.games import (
    OPPONENT_TILES,
    make_game,
    make_random_game,
    make_unit,
    step_units,
)


def make_random_logits(game, seed):
    rng = np.random.default_rng(seed)
    units = rng.normal(size=(game.unit_counts[0], c.UNIT_ACTIONS))
    return units, rng.normal(size=(len(get_actionable_tiles(game, 0)), c.TILE_ACTIONS))


def remove_opponent_units(game):
    lines = [line for line in game.observation() if line.split()[0::2][:2] != ["u", "1"]]
    return type(game).from_observation(lines, game.size, game.turn)


@pytest.mark.parametrize("seed", range(60))
def test_any_logits_give_legal_collision_free_commands(seed):
    game = remove_opponent_units(make_random_game(seed))
    units, tiles = make_random_logits(game, seed)
    units[units < -1], tiles[tiles < 0] = -np.inf, -np.inf
    commands = format_commands(game, 0, select_joint_action(game, 0, ActionLogits(units, tiles)))
    if not game.over:
        game.step(commands, [])
    assert (game.dropped, game.blocked) == ((), ())


@pytest.mark.parametrize("seed", range(5))
def test_selection_maximizes_over_collision_free_joint_actions(seed):
    game = make_game(
        tiles={(1, 1): 0} | OPPONENT_TILES,
        units=[make_unit(0, 0), make_unit(1, 0), make_unit(0, 1)],
    )
    units, tiles = make_random_logits(game, seed)
    totals = []
    for actions in itertools.product(*map(np.flatnonzero, get_unit_action_mask(game, 0))):
        next_game = game.copy()
        step_units(next_game, actions)
        totals += [] if next_game.blocked else [units[range(3), actions].sum()]
    assert units[
        range(3), select_joint_action(game, 0, ActionLogits(units, tiles)).units
    ].sum() == pytest.approx(max(totals))


def test_a_free_unit_slot_goes_to_the_tile_with_the_highest_gain():
    game = make_game(tiles={(0, 0): 0, (1, 0): 0} | OPPONENT_TILES, units=[make_unit(5, 5)])
    tiles = np.array([[0, 1, 2, 0], [0, 1, 3, 0]], float)
    action = select_joint_action(game, 0, ActionLogits(np.zeros((1, c.UNIT_ACTIONS)), tiles))
    assert action.tiles.tolist() == [c.TILE_RESEARCH, c.TILE_WORKER]


def test_sampled_actions_follow_the_softmax():
    game, probabilities = make_game(units=[make_unit(5, 5)]), [0.5, 0.3, 0.15, 0.04, 0.01]
    logits = np.full((1, c.UNIT_ACTIONS), -np.inf), np.zeros((0, c.TILE_ACTIONS))
    logits[0][0, : c.BUILD] = np.log(probabilities)
    actions = [
        select_joint_action(game, 0, logits, temperature=1, seed=seed).units[0]
        for seed in range(4000)
    ]
    assert np.bincount(actions) / 4000 == pytest.approx(probabilities, abs=0.02)


def test_a_unit_gets_the_same_noise_whatever_the_other_units():
    def sample_first_unit(units):
        logits = np.zeros((len(units), c.UNIT_ACTIONS)), np.zeros((0, c.TILE_ACTIONS))
        game = make_game(units=units)
        return [select_joint_action(game, 0, logits, temperature=1, seed=s).units[0] for s in seeds]

    seeds, first_unit = range(20), make_unit(5, 5)
    assert sample_first_unit([first_unit]) == sample_first_unit([first_unit, make_unit(1, 1)])
