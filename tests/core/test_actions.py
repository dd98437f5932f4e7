import pickle
from random import Random

import numpy as np
import pytest

from lamplighter import Game
from lamplighter.core import constants as c
from lamplighter.core.actions import (
    JointAction,
    count_free_unit_slots,
    create_idle_action,
    format_commands,
    get_actionable_tiles,
    get_tile_action_mask,
    get_unit_action_mask,
    parse_commands,
    step_game,
)
from lamplighter.core.observations import encode_observation
from tests.core.fuzz_bot import FuzzBot


@pytest.fixture(scope="module")
def turns():
    """The state and the commands of each turn of three fuzzed games."""
    result = []
    for seed, size in (1, 12), (3, 16), (2, 24):
        game, rng = Game(seed, size), Random(seed)
        bots = [FuzzBot(team, rng, 0.1) for team in (0, 1)]
        while not game.over:
            commands = [bot.act(game) for bot in bots]
            result.append((game.copy(), commands))
            game.step(*commands)
    return result


def sample_action(game, team, rng, *, include_illegal):
    unit_mask, tile_mask = get_unit_action_mask(game, team), get_tile_action_mask(game, team)
    if include_illegal:
        # A transfer without a receiver has no command text, so transfers stay masked.
        unit_mask[:, : c.FIRST_TRANSFER] = unit_mask[:, c.PILLAGE] = tile_mask[:] = True
    masks = unit_mask, tile_mask
    return JointAction(*((mask * rng.random(mask.shape)).argmax(axis=1) for mask in masks))


def get_snapshot(game):
    counters = game.turn, game.last_ids, game.fuel_gathered, game.fuel_wasted
    return game.observation(), game.dropped, game.blocked, counters


@pytest.mark.parametrize("include_illegal", [False, True])
def test_step_game_matches_formatted_step(turns, include_illegal):
    rng, rejected_count, blocked_count = np.random.default_rng(0), 0, 0
    for game, _ in turns:
        actions = [sample_action(game, t, rng, include_illegal=include_illegal) for t in (0, 1)]
        actual, expected = game.copy(), game.copy()
        step_game(actual, *actions)
        expected.step(*(format_commands(game, team, actions[team]) for team in (0, 1)))
        assert get_snapshot(actual) == get_snapshot(expected)
        rejected_count += len(actual.dropped)
        blocked_count += len(actual.blocked)
    assert rejected_count > 0
    assert blocked_count > 0


def test_parse_commands_inverts_format_commands(turns):
    rng = np.random.default_rng(0)
    for game, _ in turns:
        action = sample_action(game, 1, rng, include_illegal=False)
        spawns = np.flatnonzero(action.tiles >= c.TILE_WORKER)
        parsed = parse_commands(game, 1, format_commands(game, 1, action))
        action.tiles[spawns[count_free_unit_slots(game, 1) :]] = c.TILE_WAIT
        assert parsed.units.tolist() == action.units.tolist()
        assert parsed.tiles.tolist() == action.tiles.tolist()


def test_parsed_fuzzed_commands_are_legal(turns):
    for game, commands in turns:
        clone = game.copy()
        step_game(clone, *(parse_commands(game, team, commands[team]) for team in (0, 1)))
        assert clone.dropped == ()


def test_tile_mask_matches_engine(turns):
    for game, _ in turns:
        for index, row in enumerate(get_tile_action_mask(game, 0)):
            for tile_action, is_legal in enumerate(row):
                clone, action = game.copy(), create_idle_action(game, 0)
                action.tiles[index] = tile_action
                step_game(clone, action, create_idle_action(game, 1))
                assert is_legal == (not clone.dropped)


def test_pruned_tile_mask_matches_training_mask(turns):
    for game, _ in turns:
        observation = encode_observation(game, 0, prune_actions=True)
        is_tile = observation["action_mask"][:, c.UNIT_ACTIONS]
        order = observation["actor_cells"][is_tile].argsort()
        mask = get_tile_action_mask(game, 0, pruned=True)
        has_choice = mask.sum(axis=1) > 1
        assert (
            sorted(observation["actor_cells"][is_tile])
            == get_actionable_tiles(game, 0)[has_choice].tolist()
        )
        assert np.array_equal(
            observation["action_mask"][is_tile][order, c.UNIT_ACTIONS :], mask[has_choice]
        )


def test_pruning_removes_carts_and_completed_research():
    game = Game.from_observation(["rp 0 200", "c 0 c_1 0 23", "ct 0 c_1 0 0 0"], 12, 0)
    assert get_tile_action_mask(game, 0).tolist() == [[True, True, True, True]]
    assert get_tile_action_mask(game, 0, pruned=True).tolist() == [[True, False, True, False]]


@pytest.mark.parametrize(
    ("units", "tiles", "error", "message"),
    [
        ([0, 0], [0], ValueError, "expected 1 unit actions"),
        ([0], [[0]], ValueError, "expected 1 tile actions"),
        ([11], [0], ValueError, "11 is not a unit action"),
        ([0], [-1], ValueError, "-1 is not a tile action"),
        ([c.FIRST_TRANSFER], [0], ValueError, "u_2 has no receiver"),
        ([0.5], [0], TypeError, "must be an integer array"),
    ],
)
def test_invalid_action_raises_and_leaves_state_unchanged(units, tiles, error, message):
    game, action = Game(7), JointAction(np.array(units), np.array(tiles))
    with pytest.raises(error, match=message):
        format_commands(game, 1, action)
    with pytest.raises(error, match=message):
        step_game(game, JointAction(np.int32([c.STAY]), np.int8([c.TILE_RESEARCH])), action)
    assert get_snapshot(game) == get_snapshot(Game(7))


def test_step_game_raises_on_terminal_state():
    game = Game.from_observation([], 12, 5)
    with pytest.raises(ValueError, match="ended on turn 5"):
        step_game(game, create_idle_action(game, 0), create_idle_action(game, 1))


def test_parse_commands_rejects_a_single_string():
    with pytest.raises(TypeError, match="list of commands"):
        parse_commands(Game(7), 0, "m u_1 n")


def test_joint_action_is_picklable():
    assert type(pickle.loads(pickle.dumps(create_idle_action(Game(7), 0)))) is JointAction
