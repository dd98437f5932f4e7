import json

import numpy as np
import pytest

from lamplighter import Game
from lamplighter.core.actions import get_actionable_tiles, get_unit_action_mask
from lamplighter.core.constants import WOOD
from lamplighter.policy.config.settings import PARAMETER_SPECS
from lamplighter.policy.roster import make_bot
from lamplighter.policy.strategy import load_strategy
from tests.policy.games import (
    OPPONENT_TILES,
    make_game,
    make_random_game,
    make_resources,
    make_unit,
    run_turns,
)

pytestmark = pytest.mark.filterwarnings("error")
FULL_CARGO = (100, 0, 0)


def create_bot(name, team, seed=0):
    return make_bot(load_strategy(name), team, seed)


@pytest.mark.parametrize("name", ["planner", "baseline"])
@pytest.mark.parametrize("seed", range(60))
def test_random_states_get_legal_commands_and_explanations(name, seed):
    game, bots = make_random_game(seed), [create_bot(name, team) for team in (0, 1)]
    for _ in range(3):
        before = game.observation()
        commands = [bot.act(game) for bot in bots]
        explanation = json.loads(json.dumps(bots[0].explain(), allow_nan=False))
        assert game.observation() == before
        assert [entry["id"] for entry in explanation["units"]] == game.units(0)["id"].tolist()
        assert [entry["cell"] for entry in explanation["tiles"]] == get_actionable_tiles(
            game, 0
        ).tolist()
        assert all(entry["reason"] for entry in explanation["units"] + explanation["tiles"])
        if game.over:
            break
        game.step(*commands)
        assert not game.dropped


@pytest.mark.parametrize("seed", range(40))
def test_extreme_settings_mask_only_illegal_actions(seed):
    rng = np.random.default_rng(seed)
    extremes = {
        name: (spec.low, spec.high)[rng.integers(2)] for name, spec in PARAMETER_SPECS.items()
    }
    game = make_random_game(100 + seed)
    bot = make_bot(load_strategy("planner").changed(extremes), 0, 0)
    bot.act(game)
    plan = bot._decision.plan
    assert np.array_equal(np.isfinite(plan.logits.units), get_unit_action_mask(game, 0))
    assert np.isfinite(plan.logits.tiles).all()


@pytest.mark.parametrize(("size", "planner_team"), [(12, 0), (16, 1), (24, 0)])
def test_planner_beats_the_baseline(size, planner_team):
    game = Game(1, size)
    bots = [create_bot("planner" if team == planner_team else "baseline", team) for team in (0, 1)]
    while not game.over:
        game.step(*(bot.act(game) for bot in bots))
        assert not game.dropped
    assert game.winner == planner_team


def test_play_is_determined_by_the_seed():
    def play_commands(seed):
        game, planner, command_history = Game(4, 16), create_bot("planner", 0, seed), []
        for _ in range(60):
            command_history.append(planner.act(game))
            game.step(command_history[-1], [])
            assert not game.blocked
        return command_history

    assert play_commands(1) == play_commands(1) != play_commands(2)


def test_a_team_without_workers_builds_one():
    game = make_game(
        turn=85,
        resources=make_resources(3, 3),
        tiles={(2, 3): 0} | OPPONENT_TILES,
        research=(49, 0),
    )
    planner = create_bot("planner", 0)
    assert planner.act(game) == ["bw 2 3"]
    assert planner.explain()["stance"] == "no workers left, day"


def test_a_team_without_a_city_builds_one():
    game = make_game(
        turn=205, resources=make_resources(3, 3), research=(200, 0), units=[make_unit(0, 0)]
    )
    run_turns(game, 20)
    assert game.tile_counts[0] >= 1


def test_a_worker_expands_when_its_cluster_is_exhausted():
    tiles = {(0, 0): 0} | OPPONENT_TILES
    game = make_game(turn=80, resources=make_resources(7, 2), tiles=tiles, units=[make_unit(0, 0)])
    run_turns(game, 25)
    assert (game.cells["owner"][:, 5:] == 0).any()


def test_an_empty_worker_reaches_a_city_before_night():
    game = make_game(turn=20, tiles={(0, 0): 0} | OPPONENT_TILES, units=[make_unit(3, 1)])
    run_turns(game, 20)
    assert game.unit_counts[0] == 1


def test_fuel_is_delivered_to_the_city_that_can_survive():
    large_city = {(0, y): 0 for y in range(12)}
    tiles = large_city | {(5, 5): 0, (6, 5): 0} | OPPONENT_TILES
    game = make_game(turn=346, tiles=tiles, fuel=(0, 5000), units=[make_unit(2, 5, (0, 40, 0))])
    run_turns(game, 14)
    assert game.tile_counts[0] == 2


def test_a_worker_waits_at_coal_that_is_about_to_be_researched():
    tiles = {(x, 0): 0 for x in range(4)} | OPPONENT_TILES
    game = make_game(
        turn=42,
        resources=make_resources(2, 4, name="coal"),
        tiles=tiles,
        fuel=500,
        research=(45, 0),
        units=[make_unit(x, 0) for x in range(4)],
    )
    run_turns(game, 11)
    assert game.research[0] >= 50
    assert game.units(0)["cargo"].sum() > 0


def make_enclosed_forest_game(turn):
    enclosure = [(x, y) for x in range(4, 9) for y in range(4, 9) if {x, y} & {4, 8}]
    return make_game(
        turn=turn,
        size=32,
        resources=make_resources(5, 5, 3, 3),
        tiles=dict.fromkeys(enclosure, 0) | {(31, 31): 1},
        fuel=10**5,
        research=(200, 0),
    )


def test_a_safe_forest_is_conserved_and_harvested_before_the_last_night():
    tile_gains = []
    for seed in range(8):  # the gain varies from 1 to 8 with the tie-break noise
        game = make_enclosed_forest_game(200)
        run_turns(game, 100, seed=seed)
        assert game.cells["amount"].sum() > 3000
        before = game.tile_counts[0]
        run_turns(game, 60, seed=seed)
        assert game.cells["amount"].sum() < 500
        tile_gains.append(game.tile_counts[0] - before)
    assert np.mean(tile_gains) >= 4


def test_wood_is_exported_from_an_enclosed_forest():
    game = make_enclosed_forest_game(200)
    before = game.tile_counts[0]
    run_turns(game, 30)
    assert game.tile_counts[0] >= before + 6
    assert (game.cells["resource"] == WOOD).sum() == 9


@pytest.mark.parametrize(("resource", "builds"), [("wood", False), ("coal", True)])
def test_the_last_exit_of_a_forest_is_not_built_on(resource, builds):
    enclosure = [(0, 2), (0, 3), (1, 2), (1, 3), (2, 0), (2, 1), (2, 2), (3, 1)]
    game = make_game(
        turn=200,
        size=32,
        resources=make_resources(0, 0, name=resource),
        tiles=dict.fromkeys(enclosure, 0) | {(31, 31): 1},
        fuel=10**5,
        research=(200, 0),
        units=[make_unit(3, 0, FULL_CARGO)],
    )
    assert ("bcity u_1" in create_bot("planner", 0).act(game)) == builds


def test_a_unit_routes_around_a_blocking_opponent():
    game = make_game(
        resources=make_resources(8, 5), units=[make_unit(2, 5), make_unit(3, 5, team=1)]
    )
    run_turns(game, 16)
    assert game.units(0)["x"][0] >= 6


def test_the_baseline_builds_by_day_and_returns_at_dawn():
    def get_commands(turn):
        units = [make_unit(2, 0, FULL_CARGO)]
        return create_bot("baseline", 0).act(make_game(turn=turn, tiles={(0, 0): 0}, units=units))

    assert get_commands(20) == ["bcity u_1", "r 0 0"]
    assert get_commands(21) == ["m u_1 w", "r 0 0"]
