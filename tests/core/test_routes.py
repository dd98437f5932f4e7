import networkx as nx
import numpy as np
import pytest

from lamplighter.core import constants as c
from lamplighter.core.routes import Routes
from tests.policy.games import OPPONENT_TILES, make_game, make_resources, make_unit


def follow_path(game, path):
    """Simulates `path`. Returns the elapsed turns and the unit, or None if the unit dies."""
    game, start, remaining = game.copy(), game.turn, path[1:]
    while len(game.units(0)) and (remaining or game.units(0)["cooldown"][0] >= 1):
        commands = []
        if game.units(0)["cooldown"][0] < 1:
            step = remaining.pop(0) - game.units(0)["cell"][0]
            commands = ["m u_1 " + {-game.size: "n", 1: "e", game.size: "s", -1: "w"}[step]]
        game.step(commands, [])
        assert not game.dropped
    return (game.turn - start, game.units(0)[0]) if len(game.units(0)) else None


@pytest.mark.parametrize("seed", range(10))
def test_turns_by_day_agree_with_networkx(seed):
    rng = np.random.default_rng(seed)
    terrain = rng.choice(4, (12, 12), p=[0.5, 0.15, 0.2, 0.15])  # plain, own, opponent, road
    terrain[5, 5] = 0
    graph = nx.grid_2d_graph(12, 12)
    game = make_game(
        tiles={
            position: terrain[position] - 1 for position in graph if terrain[position] in (1, 2)
        },
        roads={position: 2 for position in graph if terrain[position] == 3},
        units=[make_unit(5, 5)],
    )
    graph.remove_nodes_from([position for position in graph if terrain[position] == 2])
    lengths = nx.single_source_dijkstra_path_length(
        graph, (5, 5), weight=lambda start, end, edge: 1 if terrain[end] else 2
    )
    expected = np.full((12, 12), np.inf)
    for (x, y), turns in lengths.items():
        expected[y, x] = turns
    actual = Routes(game, 0).turns.reshape(12, 12)
    assert np.array_equal(np.minimum(actual, c.DAY_TURNS), np.minimum(expected, c.DAY_TURNS))


@pytest.mark.parametrize("seed", range(12))
def test_routes_match_engine(seed):
    rng = np.random.default_rng(seed)
    game = make_game(
        turn=int(rng.integers(15, 40)),
        resources=make_resources(2, 6) + make_resources(8, 1, name="coal"),
        research=(50 * (seed % 2), 0),
        tiles={(6, 6): 0, (6, 7): 0, (4, 3): 1, (5, 3): 1},
        roads={(x, 4): rng.choice([0.75, 1.5, 3]) for x in range(12)},
        units=[make_unit(5, 5, (rng.choice([9, 30, 90]), 0, 0), kind=seed // 9, cooldown=seed % 2)],
    )
    routes = Routes(game, 0)
    arrivals = routes.stops(game.cells["owner"].ravel() == c.NONE)
    assert len(arrivals.cell)
    for cell, turns, load in zip(arrivals.cell, arrivals.turns, arrivals.load, strict=True):
        elapsed_turns, final_unit = follow_path(game, routes.path(0, cell))
        assert (elapsed_turns, final_unit["cargo"].sum()) == (turns, load)


def test_route_length_is_limited_by_cargo_fuel():
    def get_max_distance(cargo):
        turns = Routes(make_game(turn=30, units=[make_unit(0, 0, cargo)]), 0).turns[0, :12]
        return np.isfinite(turns).sum() - 1

    assert [get_max_distance((wood, 0, 0)) for wood in (15, 16, 32, 40)] == [0, 1, 2, 11]
    assert get_max_distance((0, 10, 0)) == 11


def test_arrival_is_stranded_without_a_nearby_safe_cell():
    game = make_game(turn=20, resources=make_resources(0, 0, 1, 1), units=[make_unit(3, 0)])
    arrivals = Routes(game, 0).stops(np.arange(144) < 12)
    assert sorted(arrivals.cell[arrivals.stranded == 0]) == [0, 1, 2, 3, 4, 5]


def test_safe_cell_threshold_is_an_argument():
    game = make_game(resources=make_resources(0, 0, 1, 1), units=[make_unit(3, 0)])
    assert Routes(game, 0).to_haven[0] == 0
    assert Routes(game, 0, safe_harvest_fuel=81).to_haven[0] > 0
    assert Routes(game, 0, safe_harvest_turns=5, safe_harvest_fuel=81).to_haven[0] == 0


def test_a_detour_keeps_cargo_out_of_a_city():
    game = make_game(tiles={(1, 0): 0} | OPPONENT_TILES, units=[make_unit(0, 0, (100, 0, 0))])
    assert Routes(game, 0).path(0, 2) == [0, 1, 2]
    assert Routes(game, 0).load[0, 2] == 0
    assert Routes(game, 0, detour=0.1).path(0, 2) == [0, 12, 13, 14, 2]


def test_delays_limits_and_headings():
    game = make_game(units=[make_unit(0, 0)])
    assert Routes(game, 0, np.full((12, 12), 4)).turns[0, 2] == 10
    assert np.isfinite(Routes(game, 0, max_steps=[2]).turns).sum() == 6
    headings = Routes(game, 0).headings(np.array([13]))
    assert (headings.first_steps[0], headings.steps[0]) == (1 << c.EAST | 1 << c.SOUTH, 2)


@pytest.mark.parametrize(
    "invalid_call",
    [
        lambda game: Routes(game, 2),
        lambda game: Routes(game, 0, [1, 2]),
        lambda game: Routes(game, 0, np.full(144, np.nan)),
        lambda game: Routes(game, 0, detour=-1),
        lambda game: Routes(game, 0, safe_harvest_turns=-1),
        lambda game: Routes(game, 0, tie_break_weight=np.nan),
        lambda game: Routes(game, 0, max_steps=[1, 1]),
        lambda game: Routes(game, 0).path(1, 0),
        lambda game: Routes(game, 0).path(0, 144),
        lambda game: Routes(game, 0).stops(np.ones(3, bool)),
        lambda game: Routes(game, 0).headings(np.array([-1])),
        lambda game: Routes(game, 0).turns_to(np.array([2**40])),
    ],
)
def test_invalid_arguments_raise(invalid_call):
    with pytest.raises(ValueError, match=r"must|expected|there is no|got"):
        invalid_call(make_game(units=[make_unit(0, 0)]))
