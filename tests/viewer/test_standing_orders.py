"""Standing orders, on the engine. Units without an order stay, unless they must make way."""

import random
from collections import Counter

import numpy as np
import pytest

from lamplighter import Game, InputError, read_replay
from lamplighter.core.actions import create_idle_action, format_commands
from lamplighter.viewer.orders import Order
from lamplighter.viewer.turn_orders import TurnOrders
from tests.viewer.samples import OLD_SHOWCASE_PATH

SIZE = 12


def get_cell(x, y):
    return y * SIZE + x


def make_game(turn, units, cities=(), wood=()):
    """`units` are (x, y, wood[, cooldown[, team]]), and `cities` (fuel, *tiles) of team 0."""
    lines = [f"r wood {x} {y} 500" for x, y in wood]
    for unit_id, (x, y, load, *rest) in enumerate(units, 1):
        cooldown, team = (*rest, 0, 0)[:2]
        lines.append(f"u 0 {team} u_{unit_id} {x} {y} {cooldown} {load} 0 0")
    for city_id, (fuel, *tiles) in enumerate([*cities, (9999, (11, 11))], 1):
        team = int(city_id > len(cities))
        adjacent_count = sum(abs(x - u) + abs(y - v) == 1 for x, y in tiles for u, v in tiles)
        lines.append(f"c {team} c_{city_id} {fuel} {23 * len(tiles) - 5 * adjacent_count}")
        lines += [f"ct {team} c_{city_id} {x} {y} 0" for x, y in tiles]
        lines += [f"ccd {x} {y} 6" for x, y in tiles]
    return Game.from_observation(lines, SIZE, turn)


def step(game, orders, opponent_commands=()):
    action = orders.override_action(create_idle_action(game, 0))
    game.step(format_commands(game, 0, action), opponent_commands)
    assert not game.dropped
    return orders.create_next_turn(game)


def get_unit_cell(game, unit_id):
    return dict(game.units(0)[["id", "cell"]].tolist()).get(unit_id)


def run_order(game, name, x, y, unit_id=1, orders=None):
    """Plays until the order is complete, and returns the unit's cells by turn."""
    orders = orders or TurnOrders(game, 0)
    orders.set_unit_order(unit_id, Order(name, get_cell(x, y)))
    cells = []
    while unit_id in orders.units and orders.itineraries[unit_id].actions:
        orders = step(game, orders)
        assert not orders.notices
        cells.append(get_unit_cell(game, unit_id))
    return cells


def test_feed_delivers_at_the_nearest_tile_of_the_city():
    game = make_game(20, [(1, 6, 100)], [(0, (4, 4), (4, 5), (4, 6))])
    assert run_order(game, "feed", 4, 4)[-1] == get_cell(4, 6)
    assert (game.turn, game.cities["fuel"][0]) == (25, 100)


def test_feed_does_not_wait_for_a_full_load_at_night():
    game = make_game(31, [(3, 4, 96)], [(30, (4, 4))], wood=[(3, 4)])
    assert run_order(game, "feed", 4, 4) == [get_cell(4, 4)]


def test_feed_fills_up_by_day():
    game = make_game(0, [(4, 4, 0)], [(0, (4, 4))], wood=[(1, 4)])
    run_order(game, "feed", 4, 4)
    assert game.cities["fuel"][0] == 100


@pytest.mark.parametrize("load", [0, 100])
def test_build_goes_round_its_own_city(load):
    wall = [(x, 2) for x in range(1, 7)]
    game = make_game(0, [(3, 3, load)], [(0, *wall)], wood=[(3, 4), (2, 3)])
    assert not {get_cell(*tile) for tile in wall} & set(run_order(game, "settle", 3, 1))
    assert game.cells["owner"][1, 3] == 0


@pytest.mark.parametrize("turn", [22, 27, 33])
def test_build_waits_for_day_if_the_tile_would_not_survive(turn):
    game = make_game(turn, [(5, 5, 100)], wood=[(5, 5)])
    run_order(game, "settle", 5, 2)
    assert 40 < game.turn < 50
    assert game.cells["owner"][2, 5] == 0


def test_build_at_nightfall_goes_ahead_if_the_tile_survives():
    game = make_game(27, [(5, 5, 100)], wood=[(5, 4), (4, 5)])
    assert len(run_order(game, "settle", 5, 5)) == 1


def test_an_empty_worker_spends_the_night_in_its_city_and_then_fetches_wood():
    game = make_game(24, [(9, 9, 0)], [(300, (9, 9))], wood=[(2, 9)])
    cells = run_order(game, "settle", 4, 7)
    assert set(cells[:16]) == {get_cell(9, 9)}
    assert game.cells["owner"][7, 4] == 0


def test_go_avoids_a_cell_that_another_order_holds():
    game = make_game(0, [(5, 6, 40), (5, 5, 40)])
    orders = TurnOrders(game, 0)
    orders.set_unit_order(2, Order("go", get_cell(5, 5)))
    with pytest.raises(InputError, match=r"u_1 cannot go to \(5, 5\): u_2 holds that cell"):
        orders.set_unit_order(1, Order("go", get_cell(5, 5)))
    cells = run_order(game, "go", 5, 4, orders=orders)
    assert (len(cells), cells[-1]) == (7, get_cell(5, 4))


def test_go_avoids_an_opponents_unit():
    game = make_game(0, [(0, 0, 40), (1, 0, 0, 0, 1)])
    assert run_order(game, "go", 2, 0)[::2] == [12, 13, 14, 2]


def test_go_leaves_its_cell_to_survive_the_night_and_returns():
    game = make_game(15, [(5, 5, 0)], [(999, (5, 8))])
    orders = TurnOrders(game, 0)
    orders.set_unit_order(1, Order("go", get_cell(5, 5)))
    while game.turn < 50:
        orders = step(game, orders)
        assert not orders.notices
    assert get_unit_cell(game, 1) == get_cell(5, 5)


def test_a_blocked_move_is_shown_before_and_after_the_turn():
    game = make_game(0, [(5, 5, 0), (4, 5, 0, 1)])
    orders = TurnOrders(game, 0)
    orders.set_unit_order(1, Order("west"))
    assert orders.blockers == {1: 2}
    assert step(game, orders).notices == ["u_1 did not move west: blocked by u_2."]


@pytest.mark.parametrize(
    ("name", "cell", "message"),
    [
        ("settle", (5, 4), "no safe way there with 100 resources"),
        ("feed", (0, 0), "before the city goes dark on turn 30"),
        ("go", (9, 0), "no safe way there"),
    ],
)
def test_an_infeasible_order_is_refused_and_keeps_the_previous_one(name, cell, message):
    orders = TurnOrders(make_game(25, [(5, 5, 0)], [(999, (5, 5)), (0, (0, 0))]), 0)
    if name == "go":  # in the last night, no day follows
        orders = TurnOrders(make_game(345, [(5, 5, 0)], [(999, (5, 5))]), 0)
    orders.set_unit_order(1, Order("stay"))
    with pytest.raises(InputError, match=message):
        orders.set_unit_order(1, Order(name, get_cell(*cell)))
    assert orders.units == {1: Order("stay")}


def test_an_order_is_cancelled_on_the_turn_that_it_becomes_infeasible():
    game = make_game(0, [(0, 5, 100), (5, 5, 100, 0, 1)], wood=[(5, 6)])
    orders = TurnOrders(game, 0)
    orders.set_unit_order(1, Order("settle", get_cell(5, 5)))
    orders = step(game, orders, ["bcity u_2"])
    assert not orders.units
    assert orders.notices == [
        "Order cancelled. u_1 cannot build at (5, 5): the opponent has built there."
    ]


def test_a_blocked_unit_is_released_while_it_can_still_reach_shelter():
    game = make_game(10, [(5, 5, 0), (6, 5, 0, 0, 1)], [(999, (1, 5))], wood=[(7, 5)])
    game = Game.from_observation(  # the opponent's city leaves (6, 5) as the only way to the wood
        [
            *game.observation()[:-1],
            "c 1 c_9 9999 69",
            *(f"ct 1 c_9 {tile} 0" for tile in ("7 4", "8 5", "7 6")),
        ],
        SIZE,
        10,
    )
    orders = TurnOrders(game, 0)
    orders.set_unit_order(1, Order("mine", get_cell(7, 5)))
    while orders.units:
        assert orders.blockers == {1: 2}
        orders = step(game, orders)
    assert orders.notices == ["Order cancelled. u_1 cannot wait for u_2 to move."]
    assert run_order(game, "go", 1, 5)[-1] == get_cell(1, 5)


def test_random_orders_complete_or_say_why_not_and_kill_no_worker():
    rng, outcomes = random.Random(0), Counter()
    states = list(read_replay(OLD_SHOWCASE_PATH).states())
    for start in (states[turn] for turn in (50, 72, 140, 151) for _ in range(10)):
        game, name = start.copy(), rng.choice(["settle", "feed"])
        orders = TurnOrders(game, 0)
        unit_id, x, y = rng.choice(game.units(0)[["id", "x", "y"]].tolist())
        rows, columns = np.indices(game.cells.shape).reshape(2, -1)
        is_target = orders.legal_orders.target_masks[name] & (abs(rows - y) + abs(columns - x) <= 8)
        is_target[game.units(1)["cell"]] = False  # here, the opponent's units never leave
        target = int(rng.choice(np.flatnonzero(is_target)))
        try:
            orders.set_unit_order(unit_id, Order(name, target))
        except InputError:
            continue
        while unit_id in orders.units and not game.over:
            orders = step(game, orders)
            assert get_unit_cell(game, unit_id) is not None
        if orders.notices:
            outcomes["cancelled"] += 1
            continue
        outcomes[name, start.night] += 1
        city_indices = game.cells["city"].ravel()
        assert city_indices[get_unit_cell(game, unit_id)] == city_indices[target] >= 0
    # The other units go on mining, which can use up what an itinerary counts on.
    assert outcomes["cancelled"] <= 4
    assert min(outcomes[name, night] for name in ("settle", "feed") for night in (False, True)) >= 5
