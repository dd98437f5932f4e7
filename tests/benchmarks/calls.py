"""Every public Python call, on turn 200 of a small and of a large game between planners.

python -m tests.benchmarks.calls
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import Timer

import lamplighter
from lamplighter.core import forecasts, paths, routes
from lamplighter.hosts.threads import limit_thread_count
from lamplighter.policy import roster, strategy

SEED = 300_000
CALLS = [
    "Game(seed, size)",
    "Game.from_observation(lines, size, 200)",
    "game.copy()",
    "game.copy().step(*commands)",
    "game.observation()",
    "game.cells",
    "game.units(0)",
    "distance((1, 2), (3, 4))",
    "distance_field(wood)",
    "Routes(game, 0).turns",
    "mining_yield(game)",
    "city_fuel(game)",
    "new_tile(game, 0)",
    "load_strategy('lamplighter')",
    "write_replay(replay, path)",
    "read_replay(path)",
    "list(replay.states())",
    "play('baseline', 'baseline', seed=seed, size=size)",
]


def build_namespace(size, path):
    replay = lamplighter.play("planner", "planner", seed=SEED, size=size)
    game = list(replay.states())[200]
    namespace = {name: getattr(lamplighter, name) for name in lamplighter.__all__}
    for module in forecasts, paths, routes, roster, strategy:
        namespace |= vars(module)
    wood, lines, commands = game.cells["resource"] == 0, game.observation(), replay.commands[200]
    namespace |= {"seed": SEED, "size": size, "path": path, "replay": replay, "game": game}
    return namespace | {"wood": wood, "lines": lines, "commands": commands}


def measure_microseconds(call, namespace):
    timer = Timer(call, globals=namespace)
    call_count = max(int(0.02 / timer.timeit(1)), 1)
    return min(timer.repeat(3, call_count)) / call_count * 1e6


if __name__ == "__main__":
    limit_thread_count()
    with TemporaryDirectory() as directory:
        namespaces = [build_namespace(size, Path(directory, f"{size}.json")) for size in (12, 32)]
        print("| µs a call | 12×12 | 32×32 |\n| --- | --- | --- |")
        for call in CALLS:
            times = (
                float(f"{measure_microseconds(call, namespace):.2g}") for namespace in namespaces
            )
            print(f"| `{call}` | {' | '.join(f'{time:,g}' for time in times)} |")
