"""Builds game states for the tests of the core and the policy."""

import numpy as np
from scipy.ndimage import label

from lamplighter import Game
from lamplighter.core.actions import create_idle_action, step_game
from lamplighter.core.constants import RESOURCE_NAMES
from lamplighter.policy.roster import make_bot
from lamplighter.policy.strategy import load_strategy

OPPONENT_TILES = {(11, 11): 1}


def make_game(
    *,
    turn=0,
    size=12,
    resources=(),
    tiles=OPPONENT_TILES,
    fuel=5000,
    units=(),
    research=(0, 0),
    roads=(),
):
    """`resources` are (name, x, y, amount), `tiles` {(x, y): team}, and `units` from `make_unit`.

    `fuel` is per city, as one number or a pair by team. `roads` is {(x, y): level}.
    """
    lines = [f"rp {team} {points}" for team, points in enumerate(research)]
    lines += ["r {} {} {} {}".format(*resource) for resource in resources]
    lines += [line.format(id=unit_id) for unit_id, line in enumerate(units, 1)]
    city_id = 0
    for team in 0, 1:
        owned = np.zeros((size + 2, size + 2), bool)
        for (x, y), owner in tiles.items():
            owned[y, x] = owner == team
        labels, city_count = label(owned)
        for city_label in range(1, city_count + 1):
            city_id += 1
            ys, xs = (labels == city_label).nonzero()
            adjacency_count = int(owned[ys + 1, xs].sum() + owned[ys, xs + 1].sum())
            city_fuel = np.broadcast_to(fuel, 2)[team]
            lines.append(f"c {team} c_{city_id} {city_fuel} {23 * len(xs) - 10 * adjacency_count}")
            lines += [f"ct {team} c_{city_id} {x} {y} 0" for x, y in zip(xs, ys, strict=True)]
    roads = dict(roads) | dict.fromkeys(tiles, 6)
    lines += [f"ccd {x} {y} {level}" for (x, y), level in roads.items()]
    lines.sort(key=lambda line: ["rp", "r", "u", "c", "ct", "ccd"].index(line.split()[0]))
    return Game.from_observation([*lines, "D_DONE"], size, turn)


def make_unit(x, y, cargo=(0, 0, 0), *, team=0, kind=0, cooldown=0):
    return f"u {kind} {team} u_{{id}} {x} {y} {cooldown} {cargo[0]} {cargo[1]} {cargo[2]}"


def make_resources(x, y, width=2, height=2, amount=500, name="wood"):
    return [(name, x + i, y + j, amount) for i in range(width) for j in range(height)]


def make_random_game(seed):
    """Any density from an empty map to a full one, with roads and up to 200 units per team."""
    rng = np.random.default_rng(seed)
    size = int(rng.choice([12, 16, 32]))
    resource_density, own_density, opponent_density = (
        rng.choice([0, 0.02, 0.15, 1]) for _ in range(3)
    )
    densities = np.array(
        [resource_density, own_density, opponent_density, rng.choice([1e-9, 1, 1])]
    )
    cell_types = rng.choice(4, (size, size), p=densities / densities.sum())
    cells_by_type = [
        [(int(x), int(y)) for x, y in np.argwhere(cell_types == kind)] for kind in range(4)
    ]
    units, occupied = [], set()
    for team in 0, 1:
        valid_cells = cells_by_type[0] + cells_by_type[3] + cells_by_type[1 + team]
        for _ in range(rng.choice([0, 1, 5, 30, 200]) if valid_cells else 0):
            x, y = valid_cells[rng.integers(len(valid_cells))]
            if (x, y) in occupied and cell_types[x, y] != 1 + team:
                continue
            occupied.add((x, y))
            cargo = rng.multinomial(rng.choice([0, 3, 50, 100]), [0.8, 0.15, 0.05])
            kind, cooldown = int(rng.random() < 0.1), rng.choice([0, 0, 0.5, 1, 3])
            cargo *= cell_types[x, y] != 1 + team
            units.append(make_unit(x, y, cargo, team=team, kind=kind, cooldown=cooldown))
    return make_game(
        turn=int(rng.choice([0, 29, 30, 39, 350, 359, *rng.integers(360, size=4)])),
        size=size,
        resources=[
            (rng.choice(RESOURCE_NAMES), x, y, rng.choice([1, 30, 400]))
            for x, y in cells_by_type[0]
        ],
        tiles=dict.fromkeys(cells_by_type[1], 0) | dict.fromkeys(cells_by_type[2], 1),
        fuel=rng.choice([0, 100, 10**5], 2),
        units=units,
        research=rng.choice([0, 49, 50, 199, 200], 2),
        roads={cell: rng.choice([0.75, 2, 6]) for cell in cells_by_type[3] if rng.random() < 0.2},
    )


def run_turns(game, turns, name="planner", seed=0):
    """Team 0 plays `name`, and team 1 sends no commands."""
    bot = make_bot(load_strategy(name), 0, seed)
    for _ in range(turns):
        game.step(bot.act(game), [])
        assert not game.dropped


def step_units(game, actions):
    """Steps `game` with `actions` for the units of team 0. All other actors are idle."""
    action = create_idle_action(game, 0)._replace(units=np.array(actions))
    step_game(game, action, create_idle_action(game, 1))
