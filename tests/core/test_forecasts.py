import networkx as nx
import numpy as np
import pytest

from lamplighter import Game
from lamplighter.core import constants as c
from lamplighter.core.forecasts import city_fuel, mining_yield, new_tile, night_turns
from lamplighter.core.map_analysis import find_resource_clusters
from tests.policy.games import OPPONENT_TILES, make_game, make_unit


def test_night_turns_counts_within_the_game():
    spans = [(0, 360), (0, 30), (35, 75), (355, 999), (-5, 31), (50, 10)]
    assert [night_turns(*span) for span in spans] == [90, 0, 10, 5, 1, 0]


def test_mining_yield_matches_engine():
    resources = [("wood", 1, 0, 500), ("wood", 0, 1, 7), ("coal", 1, 1, 300), ("uranium", 2, 1, 9)]
    game = make_game(resources=resources, research=(200, 0), units=[make_unit(1, 1)])
    forecast = mining_yield(game)[:, 1, 1]
    assert mining_yield(game, 10)[:, 1, 1].tolist() == [207, 50, 9]
    game.step([], [])
    assert forecast.tolist() == game.units(0)["cargo"][0].tolist() == [27, 5, 2]


@pytest.mark.parametrize("turn", [0, 33, 39, 325])
@pytest.mark.parametrize("fuel", [0, 35, 36, 360, 1000, 10**6])
def test_depletion_turn_matches_engine(turn, fuel):
    game = make_game(turn=turn, tiles={(0, 0): 0, (0, 1): 0} | OPPONENT_TILES, fuel=(fuel, 10**6))
    forecast = city_fuel(game)
    assert forecast.short_tonight[0] == max(36 * min(40 - turn % 40, 10) - fuel, 0)
    assert forecast.short_to_end[0] == max(36 * night_turns(turn, 360) - fuel, 0)
    while not game.over:
        game.step([], [])
    assert forecast.dark_turn[0] == game.turn - (game.tile_counts[0] == 0)


def test_new_tile_forecast_matches_engine():
    tiles = dict.fromkeys([(0, 0), (1, 0), (0, 1), (2, 1)], 0) | {(1, 2): 1}
    game = make_game(tiles=tiles, fuel=70, units=[make_unit(1, 1, (100, 0, 0))])
    forecast = [plane[1, 1] for plane in new_tile(game, 0)]
    game.step(["bcity u_1"], [])
    (city,) = game.cities[game.cities["team"] == 0]
    assert forecast == [3, city["tiles"], city["fuel"], city["upkeep"]]


@pytest.mark.parametrize("seed", range(5))
def test_clusters_agree_with_networkx(seed):
    game = Game(seed)
    resource, clusters = game.cells["resource"], find_resource_clusters(game)
    graph = nx.strong_product(nx.path_graph(game.size), nx.path_graph(game.size))
    expected = [
        sorted(y * game.size + x for y, x in component)
        for kind in (c.WOOD, c.COAL, c.URANIUM)
        for component in nx.connected_components(
            graph.subgraph(n for n in graph if resource[n] == kind)
        )
    ]
    components = [
        np.flatnonzero((clusters.nearest == i) & (clusters.distance == 0)).tolist()
        for i in range(len(clusters.amount))
    ]
    assert sorted(components) == sorted(expected)
    assert clusters.amount.tolist() == [game.cells["amount"].ravel()[p].sum() for p in components]


def test_invalid_arguments_raise():
    with pytest.raises(ValueError, match="turns"):
        mining_yield(Game(0), -1)
    with pytest.raises(ValueError, match="team"):
        new_tile(Game(0), 5)
