"""The planner's overrides, against a stub network that prefers to stay."""

import numpy as np
import pytest

from lamplighter.core import constants as c
from lamplighter.core.actions import get_actionable_tiles, get_unit_action_mask
from lamplighter.policy.nn.evaluator import Evaluation, NetworkEvaluator, log_softmax
from lamplighter.policy.roster import make_bot
from lamplighter.policy.strategy import load_strategy
from tests.policy.games import (
    OPPONENT_TILES,
    make_game,
    make_random_game,
    make_resources,
    make_unit,
)

pytestmark = pytest.mark.filterwarnings("error")
NETWORK_ONLY = {"network.planner_weight": 0, "network.tile_weight": 0, "network.vetoes": False}
CITY = {(x, y): 0 for x in (1, 2) for y in (1, 2, 3)} | OPPONENT_TILES  # upkeep 68


@pytest.fixture
def stationary_network(monkeypatch):
    def evaluate_request(game, team, symmetry):
        units = np.where(get_unit_action_mask(game, team), 0.0, -np.inf)
        units[:, c.STAY] = 3
        tiles = np.zeros((len(get_actionable_tiles(game, team)), c.TILE_ACTIONS))
        tiles[:, c.TILE_WAIT] = 9
        return Evaluation(log_softmax(units), tiles, 0, 0)

    monkeypatch.setattr(
        NetworkEvaluator,
        "evaluate",
        lambda _, requests: [evaluate_request(*request) for request in requests],
    )


def create_bot(settings=(), team=0):
    overrides = {"network.cells": 1, "lookahead.think": 0, **dict(settings)}
    return make_bot(load_strategy("lamplighter").changed(overrides), team, 0)


def run_until(game, last_turn, settings=()):
    game, bot = game.copy(), create_bot(settings)
    while game.turn < last_turn and not game.over:
        game.step(bot.act(game), [])
        assert not game.dropped
    return game


def make_last_cycle_game(fuel, units, resources=()):
    return make_game(turn=340, tiles=CITY, fuel=(fuel, 5000), units=units, resources=resources)


@pytest.mark.usefixtures("stationary_network")
class TestWithStationaryNetwork:
    def test_two_cargoes_that_cover_the_deficit_together_refuel_a_city(self):
        game = make_last_cycle_game(
            500, [make_unit(5, 1, (100, 0, 0)), make_unit(6, 3, (100, 0, 0))]
        )
        assert run_until(game, 360).tile_counts[0] == 6
        assert run_until(game, 360, {"rescue.turns": 0}).tile_counts[0] == 0

    def test_a_rescue_uses_no_more_cargo_than_needed(self):
        game = run_until(
            make_last_cycle_game(600, [make_unit(5, 1, (100, 0, 0)), make_unit(4, 3, (0, 10, 0))]),
            350,
        )
        assert game.cities["fuel"][0] == 700
        assert game.units(0)["cargo"].tolist() == [[100, 0, 0], [0, 0, 0]]

    def test_a_rescue_outbids_a_delivery_to_a_large_city(self):
        tiles = {(x, y): 0 for x in range(9) for y in range(9)} | OPPONENT_TILES  # upkeep 423
        game = make_game(
            turn=358, tiles=tiles, fuel=(800, 5000), units=[make_unit(9, 1, (100, 0, 0))]
        )
        bot = create_bot()
        bot.act(game)
        assert bot.explain()["units"][0]["job"] == "rescue"

    def test_an_insufficient_rescue_is_not_started(self):
        game = make_last_cycle_game(
            400, [make_unit(5, 1, (100, 0, 0)), make_unit(6, 3, (100, 0, 0))]
        )
        assert run_until(game, 350).cities["fuel"][0] == 400

    def test_an_empty_worker_refuels_a_city_by_mining_from_it(self):
        game = make_last_cycle_game(500, [make_unit(1, 1)], make_resources(3, 3, 1, 1))
        assert run_until(game, 360).tile_counts[0] == 6
        assert run_until(game, 360, NETWORK_ONLY).tile_counts[0] == 0

    def test_a_worker_leaves_a_city_that_will_not_be_refuelled(self):
        units = [make_unit(5, 5), make_unit(4, 5, (100, 0, 0))]
        tiles = {(5, 5): 0} | OPPONENT_TILES
        game = make_game(
            turn=30, tiles=tiles, fuel=(0, 5000), units=units, resources=make_resources(7, 5, 1, 1)
        )
        assert run_until(game, 31, {"network.planner_weight": 0}).unit_counts[0] == 2
        assert run_until(game, 31, NETWORK_ONLY).unit_counts[0] == 1

    def test_an_idle_worker_is_overridden_until_it_reaches_a_distant_forest(self):
        game = make_game(units=[make_unit(1, 1)], tiles=CITY, resources=make_resources(8, 7))
        assert run_until(game, 4).units(0)["cell"] == game.units(0)["cell"]
        assert run_until(game, 29).units(0)["cargo"].sum() > 0
        assert run_until(game, 29, NETWORK_ONLY).units(0)["cell"] == game.units(0)["cell"]

    def test_a_worker_that_blocks_the_opponent_is_not_idle(self):
        game = make_game(
            units=[make_unit(4, 4), make_unit(4, 5, team=1)],
            tiles=CITY,
            resources=make_resources(8, 7),
        )
        assert run_until(game, 20).units(0)["cell"] == game.units(0)["cell"]

    def test_the_explanation_marks_a_planner_override(self):
        bot = create_bot()
        bot.act(make_last_cycle_game(300, [make_unit(5, 1, (0, 40, 0)), make_unit(9, 9)]))
        rescuer, other = bot.explain()["units"]
        assert rescuer["job"] == "rescue"
        assert rescuer["reason"].endswith("insists; save the city from going dark at (2, 1)")
        assert "insists" not in other["reason"]


@pytest.mark.parametrize("seed", range(30))
def test_random_states_get_legal_commands(seed):
    game = make_random_game(seed)
    bots = [create_bot({"network.patience": 1, "rescue.turns": 40}, team) for team in (0, 1)]
    for _ in range(3):
        commands = [bot.act(game) for bot in bots]
        assert len(bots[0].explain()["units"]) == game.unit_counts[0]
        if game.over:
            break
        game.step(*commands)
        assert not game.dropped
