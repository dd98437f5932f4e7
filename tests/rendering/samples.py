"""Games for the rendering tests."""

from lamplighter.core.constants import CART, RESOURCE_NAMES
from tests.policy.games import make_game, make_unit


def create_sample_game(turn):
    """Has every sprite: each resource level, a concave city, roads, cargo, carts and stacks."""
    resources = [
        (name, x, y, amount)
        for y, name in enumerate(RESOURCE_NAMES)
        for x, amount in enumerate([59, 60, 160, 280, 420], 1)
    ]
    ring = {(x, y): 0 for x in (1, 2, 3) for y in (5, 6, 7) if (x, y) != (2, 6)}
    block = {(x, y): 1 for x in (4, 5) for y in (7, 8)}
    units = [
        make_unit(8, 1),
        make_unit(9, 1, (45, 0, 0)),
        make_unit(10, 1, (30, 30, 40)),
        make_unit(8, 3, (0, 0, 100), team=1),
        make_unit(10, 3, (500, 1000, 0), team=1, kind=CART),
        *[make_unit(1, 5)] * 2,
        *[make_unit(5, 8, team=1)] * 12,
    ]
    return make_game(
        turn=turn,
        resources=[*resources, ("wood", 1, 3, 500), ("wood", 2, 3, 500), ("wood", 1, 4, 500)],
        tiles=ring | block | {(10, 10): 1},
        units=units,
        roads={(6, 8): 0.75, (7, 8): 3, (7, 9): 6, (8, 6): 1.5},
    )
