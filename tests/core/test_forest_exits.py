import networkx as nx
import numpy as np
import pytest

from lamplighter.core import constants as c
from lamplighter.core.forest_exits import find_forest_exits
from tests.policy.games import OPPONENT_TILES, make_game, make_random_game, make_resources


def get_coordinates(mask, size=12):
    return {(cell % size, cell // size) for cell in np.flatnonzero(mask).tolist()}


def test_transfer_tile_is_where_the_wall_is_one_tile_thick():
    thick = dict.fromkeys([(0, 2), (0, 3), (1, 2), (1, 3), (2, 1), (2, 2), (3, 1)], 0)
    exits = find_forest_exits(
        make_game(resources=make_resources(0, 0), tiles=thick | {(2, 0): 0} | OPPONENT_TILES), 0, 1
    )
    assert get_coordinates(exits.transfer_tiles) == {(2, 0)}
    assert get_coordinates(exits.inside) == {(1, 0)}
    assert get_coordinates(exits.outside) == {(3, 0)}
    assert exits.enclosed_wood[3] == 20 - 4  # full cargoes in the forest, minus its build sites


@pytest.mark.parametrize("seed", range(60))
def test_enclosed_wood_matches_networkx_node_removal(seed):
    game = make_random_game(seed)
    exits, cells, units = find_forest_exits(game, 0, 2), game.cells.ravel(), game.units(0)
    free = cells["owner"] == c.NONE
    loads = 2 * cells["amount"] * (cells["resource"] == c.WOOD) / 100
    np.add.at(loads, units["cell"], units["cargo"][:, c.WOOD] / 100)
    graph = nx.convert_node_labels_to_integers(nx.grid_2d_graph(game.size, game.size))
    graph.remove_edges_from([edge for edge in graph.edges if not free[list(edge)].any()])
    graph.remove_nodes_from(np.flatnonzero(~free & ~exits.transfer_tiles))

    def compute_excess(removed_cells):
        components = map(
            list, nx.connected_components(nx.restricted_view(graph, removed_cells, []))
        )
        return sum(
            max(loads[component].sum() - free[component].sum(), 0) for component in components
        )

    # Building on a site consumes one full cargo, so only the remainder counts as enclosed.
    sites = np.flatnonzero(free & (loads == 0))
    for site in sites[
        np.argsort(-exits.enclosed_wood[sites])[[0, 1, -1] if len(sites) > 1 else []]
    ]:
        region = list(nx.node_connected_component(graph, site))
        before = max(loads[region].sum() - free[region].sum() + 1, 0)
        other_excess = compute_excess(region)
        assert exits.enclosed_wood[site] == pytest.approx(
            compute_excess([site]) - other_excess - before, abs=0.02
        )
