import copy
import pickle
from random import Random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lamplighter import Game
from lamplighter.core import constants as c
from lamplighter.core.actions import (
    JointAction,
    format_commands,
    get_actionable_tiles,
    get_unit_action_mask,
)
from tests.core.fuzz_bot import FuzzBot

PROPERTY_SETTINGS = settings(max_examples=300, deadline=None, derandomize=True, database=None)


def make_game(*lines, turn=0):
    """Returns a 12×12 game in which each team has a distant city, so that it is not terminal."""
    cities = ["c 0 c_90 999 23", "c 1 c_91 999 23", "ct 0 c_90 0 11 0", "ct 1 c_91 11 11 0"]
    return Game.from_observation([*cities, *lines], 12, turn)


def generate_fuzzed_turns(seed, size):
    game, rng = Game(seed, size), Random(seed)
    bots = [FuzzBot(team, rng, 0.2) for team in (0, 1)]
    while not game.over:
        commands = [bot.act(game) for bot in bots]
        yield game, commands
        game.step(*commands)


def test_a_copy_is_independent():
    game = Game(7)
    for clone in (game.copy(), copy.copy(game), copy.deepcopy(game)):
        clone.step(["r {x} {y}".format(x=clone.units(0)["x"][0], y=clone.units(0)["y"][0])], [])
        assert (clone.turn, clone.research, clone.seed) == (1, (1, 0), 7)
    assert game.observation() == Game(7).observation()


@pytest.mark.parametrize("protocol", [0, pickle.HIGHEST_PROTOCOL])
def test_a_pickled_game_has_the_same_state_and_plays_the_same(protocol):
    for game, commands in generate_fuzzed_turns(1, 12):
        clone, restored = game.copy(), pickle.loads(pickle.dumps(game, protocol))
        for _ in range(2):
            for name in "seed", "turn", "dropped", "blocked", "last_ids", "fuel_gathered":
                assert getattr(restored, name) == getattr(clone, name)
            assert restored.observation() == clone.observation()
            if not clone.over:
                clone.step(*commands)
                restored.step(*commands)


def test_no_field_overflows_in_arithmetic():
    game = Game(7, 16)
    units = game.units(1)
    assert (units["y"] * game.size + units["x"]).tolist() == units["cell"].tolist() == [206]
    for array in game.cells, units, game.get_unit_table(), game.cities:
        assert {array[name].dtype.name for name in array.dtype.names} <= {"int64", "float64"}


def test_units_and_cities_convert_to_data_frames():
    game = make_game("u 0 0 u_1 3 4 1.5 10 20 30", "u 1 1 u_2 5 6 0 0 0 500")
    units = pd.DataFrame(game.get_unit_table())
    assert " ".join(units) == "id kind team x y cell cooldown wood coal uranium"
    assert units.to_numpy().tolist() == [
        [1, 0, 0, 3, 4, 51, 1.5, 10, 20, 30],
        [2, 1, 1, 5, 6, 77, 0, 0, 0, 500],
    ]
    assert pd.DataFrame(game.cities).to_dict("records")[1] == {
        "id": 91,
        "team": 1,
        "fuel": 999,
        "upkeep": 23,
        "tiles": 1,
    }


def test_arrays_are_read_only_and_outlive_the_game():
    cells = Game(7, 12).cells
    assert cells.shape == (12, 12)
    assert (cells["owner"] >= 0).sum() == 2
    with pytest.raises(ValueError, match="read-only"):
        cells["amount"][0, 0] = 1


def test_rejected_commands_have_team_and_reason():
    game = make_game("u 0 0 u_1 0 0 0 0 0 0", "u 0 1 u_2 5 5 2 0 0 0")
    game.step(["m u_1 n", "dc 1 1", "m u_1 e", "m u_1 s"], ["m u_2 e"])
    assert game.dropped == (
        (0, "m u_1 n", "leads off the map"),
        (0, "m u_1 s", "already has a command this turn"),
        (1, "m u_2 e", "still cooling down"),
    )


def test_collisions_cascade_but_swaps_pass():
    positions = [(0, 0), (1, 0), (3, 0), (5, 5), (6, 5)]
    game = make_game(*(f"u 0 0 u_{i} {x} {y} 0 0 0 0" for i, (x, y) in enumerate(positions, 1)))
    game.step(["m u_1 e", "m u_2 e", "m u_3 w", "m u_4 e", "m u_5 w"], [])
    assert sorted(game.blocked) == [1, 2, 3]
    assert game.units(0)["x"].tolist() == [0, 1, 3, 6, 5]


def test_wood_regrows_as_in_doubles():
    for start in range(1, 801, 100):
        amounts = np.arange(start, start + 100)
        game = make_game(*(f"r wood {i % 10} {i // 10} {wood}" for i, wood in enumerate(amounts)))
        game.step([], [])
        expected = np.where(amounts < 500, np.ceil(np.minimum(amounts * 1.025, 500)), amounts)
        assert game.cells["amount"][:10, :10].ravel().tolist() == expected.tolist()


def test_fuel_gathered_and_wasted():
    wood_lines = ["r wood 4 5 400", "r wood 6 5 400", "u 0 0 u_1 5 5 0 97 0 0"]
    game = make_game(*wood_lines, "c 0 c_1 9 23", "ct 0 c_1 0 0 0", turn=30)
    game.step([], [])
    assert (game.fuel_gathered, game.fuel_wasted) == ((4, 0), (1 + 9, 0))


def test_failed_step_leaves_state_unchanged():
    game = Game(7)
    for commands in ("m u_1 n", ["m u_1 n", 3], None):
        with pytest.raises(TypeError):
            game.step([], commands)
    assert game.observation() == Game(7).observation()


def test_step_raises_on_terminal_state():
    game = Game(7)
    while not game.over:
        game.step([], [])
    with pytest.raises(ValueError, match="ended on turn"):
        game.step([], [])


@pytest.mark.parametrize("size", [0, 8, 13, 64, "12"])
def test_invalid_size_raises(size):
    with pytest.raises(ValueError, match="12, 16, 24 or 32"):
        Game(1, size)


def test_any_integer_is_a_valid_seed():
    assert Game(np.int64(5)).observation() == Game(5).observation()
    assert Game(10**400).tile_counts == (1, 1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("r wood 12 0 5", "not between 0 and 11"),
        ("r gold 1 1 5", "not a resource"),
        ("r wood 0 11 5", "already holds"),
        ("u 0 0 u_1 1 1 0 60 60 0", "at most 100"),
        ("u 0 0 u_1 1 1 nan 0 0 0", "multiple of 0.25"),
        ("ct 0 c_7 1 1 0", "no such city"),
        ("c 0 c_7 0 23", "no tile of city c_7"),
        ("12 12", "no such line"),
    ],
)
def test_invalid_observation_error_names_the_cause(line, cause):
    with pytest.raises(ValueError, match=cause):
        make_game(line)


@pytest.mark.parametrize(("seed", "size"), [(1, 12), (2, 24)])
def test_invariants_hold_and_observation_round_trips(seed, size):
    for game, commands in generate_fuzzed_turns(seed, size):
        cells = game.cells.ravel()
        non_city_cells = [
            cell for t in (0, 1) for cell in game.units(t)["cell"] if cells["owner"][cell] < 0
        ]
        assert len(set(non_city_cells)) == len(non_city_cells)
        assert game.tile_counts == tuple((cells["owner"] == team).sum() for team in (0, 1))
        assert game.cities["tiles"].tolist() == np.bincount(cells["city"] + 1)[1:].tolist()

        rebuilt, clone = Game.from_observation(game.observation(), size, game.turn), game.copy()
        if rebuilt.last_ids == game.last_ids:
            rebuilt.step(*commands)
            clone.step(*commands)
        assert rebuilt.observation() == clone.observation()


def test_every_unmasked_action_formats_to_a_legal_command():
    rng = np.random.default_rng(0)
    for game, _ in generate_fuzzed_turns(3, 16):
        mask = get_unit_action_mask(game, 0)
        actions = (mask * rng.random(mask.shape)).argmax(axis=1)
        tiles = get_actionable_tiles(game, 0)
        commands = format_commands(
            game, 0, JointAction(actions, np.full(len(tiles), c.TILE_RESEARCH))
        )
        assert len(commands) == (actions != c.STAY).sum() + len(tiles)
        clone = game.copy()
        clone.step(commands, [])
        assert clone.dropped == ()


PROTOCOL_TOKENS = (
    "r u c ct ccd rp m t p bw bc bcity wood coal u_1 u_2 c_1 c_90 n 0 1 2 11 -1 0.25 1e9"
)
TOKENS = st.sampled_from(PROTOCOL_TOKENS.split()) | st.text(max_size=4)
LINES = st.lists(st.lists(TOKENS, max_size=10).map(" ".join), max_size=6)


@PROPERTY_SETTINGS
@given(LINES)
def test_arbitrary_command_is_executed_or_rejected(commands):
    game = Game(1, 12)
    game.step(commands, commands)
    assert game.turn == 1
    assert all(dropped.command in commands for dropped in game.dropped)


@PROPERTY_SETTINGS
@given(st.integers(0, 60), st.integers(0, 9), TOKENS)
def test_corrupted_observation_is_rejected_or_playable(row, column, token):
    lines = [line.split() for line in Game(1, 12).observation()]
    tokens = lines[row % len(lines)]
    tokens[column % len(tokens)] = token
    try:
        game = Game.from_observation(map(" ".join, lines), 12, 35)
    except ValueError:
        return
    game.step(["m u_1 n"], ["p u_2"])
    assert Game.from_observation(game.observation(), 12, 36).observation() == game.observation()


def test_state_holds_maximum_units_and_cities():
    cities = [f"c {i % 2} c_{i + 1} 5000 23" for i in range(1024)]
    tiles = [f"ct {i % 2} c_{i + 1} {i % 32} {i // 32} 0" for i in range(1024)]
    units = [f"u 1 {i % 2} u_{i + 1} {i % 2} 0 0 2000 0 0" for i in range(2048)]
    game = Game.from_observation([*cities, *tiles, *units], 32, 30)
    game.step(["bw 0 0"], [])
    assert (game.unit_counts, len(game.observation())) == ((1024, 1024), 3 + 2048 + 3 * 1024)
    with pytest.raises(ValueError, match="at most 1024 units"):
        Game.from_observation([*units, "u 0 0 u_9999 0 0 0 0 0 0"], 32, 0)
