"""Distance fields against networkx, and the planner's time and memory in self-play.

python -m tests.benchmarks.planner
"""

import resource
from time import perf_counter
from timeit import repeat

import numpy as np

from lamplighter import Game
from lamplighter.core.paths import distance_field
from lamplighter.policy.roster import make_bot
from lamplighter.policy.strategy import load_strategy

SEEDS = range(100_000, 100_005)


def measure_self_play(size):
    seconds = []
    for seed in SEEDS:
        game = Game(seed, size)
        bots = [make_bot(load_strategy("planner"), team, seed) for team in (0, 1)]
        while not game.over:
            start = perf_counter()
            commands = [bot.act(game) for bot in bots]
            seconds.append((perf_counter() - start) / 2)
            game.step(*commands)
    return f"| {size}×{size} | {1000 * np.mean(seconds):.2f} | {1000 * max(seconds):.1f} |"


def measure_distance_fields(size):
    """networkx gets a prebuilt graph, and uses its fastest search."""
    import networkx as nx  # after the planner's memory is measured

    blocked = np.random.default_rng(size).random((size, size)) < 0.15
    sources = (Game(SEEDS[0], size).cells["resource"] == 1) & ~blocked
    graph = nx.grid_2d_graph(size, size)
    graph.remove_nodes_from([cell for cell in graph if blocked[cell]])
    source_cells = [cell for cell in graph if sources[cell]]

    def run_networkx_bfs():
        layers = enumerate(nx.bfs_layers(graph, source_cells))
        return {cell: steps for steps, layer in layers for cell in layer}

    core_microseconds = min(repeat(lambda: distance_field(sources, blocked), number=1000)) * 1e3
    bfs_microseconds = min(repeat(run_networkx_bfs, number=20)) / 20 * 1e6
    dijkstra_microseconds = min(
        repeat(lambda: nx.multi_source_dijkstra_path_length(graph, source_cells), number=20)
    )
    dijkstra_microseconds *= 1e6 / 20
    speedups = [f"{t / core_microseconds:.0f}×" for t in (bfs_microseconds, dijkstra_microseconds)]
    return f"| {size}×{size} | {core_microseconds:.1f} | {' | '.join(speedups)} |"


if __name__ == "__main__":
    print("| planner in self-play | ms a turn | slowest |\n| --- | --- | --- |")
    print("\n".join(measure_self_play(size) for size in (12, 16, 24, 32)))
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB\n")
    print("| distance field | µs | networkx bfs_layers | multi_source_dijkstra_path_length |")
    print("| --- | --- | --- | --- |")
    print("\n".join(measure_distance_fields(size) for size in (12, 32)))
