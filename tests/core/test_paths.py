import networkx as nx
import numpy as np
import pytest

from lamplighter.core import constants as c
from lamplighter.core.paths import direction, distance, distance_field


def test_distance_and_direction():
    assert distance((1, 7), (4, 2)) == 8
    targets = [(5, 0), (9, 6), (4, 9), (0, 4), (5, 5), (7, 7)]
    expected = [c.NORTH, c.EAST, c.SOUTH, c.WEST, c.CENTER, c.SOUTH]
    assert [direction((5, 5), target) for target in targets] == expected


@pytest.mark.parametrize("touch", [False, True])
@pytest.mark.parametrize("seed", range(20))
def test_distance_fields_agree_with_networkx(seed, touch):
    rng = np.random.default_rng(seed)
    shape = tuple(rng.integers(1, 33, 2))
    sources, blocked = rng.random(shape) < 0.02, rng.random(shape) < 0.3
    graph = nx.grid_2d_graph(*shape).to_directed()
    graph.remove_edges_from(
        [
            (start, end)
            for start, end in graph.edges
            if (blocked[start] and not sources[start]) or (blocked[end] and not touch)
        ]
    )
    expected = np.full(shape, np.inf)
    for steps, layer in enumerate(nx.bfs_layers(graph, [n for n in graph if sources[n]])):
        for cell in layer:
            expected[cell] = steps
    assert np.array_equal(distance_field(sources, blocked, touch=touch), expected)


def test_distance_field_accepts_lists_and_strided_arrays():
    assert distance_field([[True, False, False]]).tolist() == [[0, 1, 2]]
    assert distance_field(np.array([[True, False, False]] * 2).T).tolist() == [
        [0, 0],
        [1, 1],
        [2, 2],
    ]


@pytest.mark.parametrize(
    ("sources", "blocked"),
    [
        (None, None),
        ([(3, 4)], None),
        (np.ones(4, bool), None),
        (np.ones((0, 3), bool), None),
        (np.ones((3, 3), bool), np.ones((3, 4), bool)),
    ],
)
def test_distance_field_rejects_invalid_grids(sources, blocked):
    with pytest.raises(ValueError, match="shape"):
        distance_field(sources, blocked)
