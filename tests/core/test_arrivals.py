import numpy as np
import pytest

from lamplighter.core.arrivals import forecast_build_turns, forecast_deliveries, predict_starvation
from lamplighter.core.routes import Routes
from tests.policy.games import OPPONENT_TILES, make_game, make_resources, make_unit


def get_arrivals(game, *cells):
    return Routes(game, 0).stops(np.isin(np.arange(144), cells))


@pytest.mark.parametrize("turn", [0, 24, 25, 26, 28, 29, 33, 344, 345, 346])
@pytest.mark.parametrize("wood", [0, 70])
def test_build_turn_forecast_matches_engine(turn, wood):
    game = make_game(
        turn=turn, resources=make_resources(1, 0), units=[make_unit(0, 0, (wood, 0, 0))]
    )
    (forecast,) = forecast_build_turns(game, 0, get_arrivals(game, 0), 20, 350)
    while not game.over and game.units(0)["cargo"].sum() < 100:
        game.step([], [])
    assert forecast == (np.inf if game.over else game.turn - turn)


def test_build_turn_is_infinite_with_insufficient_resources():
    game = make_game(
        resources=make_resources(1, 0, 1, 1, amount=30), units=[make_unit(0, 0, (60, 0, 0))]
    )
    assert forecast_build_turns(game, 0, get_arrivals(game, 0), 20, 350).tolist() == [np.inf]


@pytest.mark.parametrize("cargo", [(0, 0, 0), (19, 0, 0), (20, 0, 0), (0, 4, 0), (0, 5, 0)])
def test_starvation_prediction_matches_engine(cargo):
    game = make_game(turn=20, tiles={(9, 0): 0} | OPPONENT_TILES, units=[make_unit(0, 0, cargo)])
    departure_turns, distances = np.float32([15]), Routes(game, 0).to_haven
    (forecast,) = predict_starvation(game, 0, get_arrivals(game, 0), departure_turns, distances, 1)
    for _ in range(15):
        game.step([], [])
    assert forecast == (game.unit_counts[0] == 0)


def test_committed_fuel_counts_only_earlier_deliveries():
    units = [
        make_unit(2, 0, (0, 10, 0)),
        make_unit(0, 2, (30, 0, 0)),
        make_unit(5, 0, (7, 0, 0)),
        make_unit(1, 0),
    ]
    game = make_game(tiles={(0, 0): 0} | OPPONENT_TILES, fuel=0, units=units)
    forecast = forecast_deliveries(
        game, 0, get_arrivals(game, 0), np.array([0, 0, -1, -1]), np.zeros(4, bool), 20, 1
    )
    assert forecast.committed_fuel.tolist() == [0, 100, 130, 0]
    assert forecast.available_fuel.tolist() == [137, 0]
    assert forecast.on_time.all()
